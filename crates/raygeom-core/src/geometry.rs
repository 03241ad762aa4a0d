//! A shape reduced to what queries need to know.

use crate::capsule::unchecked_capsule;
use crate::edge::SidedEdge;
use crate::exact::Side;
use crate::outline::Outline;
use crate::{Aabb, Capsule, Primitive, Ray, ShapeHit};
use glam::Vec2;

/// Every kind of shape is either straight edges or round.
#[derive(Clone, Copy, Debug)]
pub enum Geometry<'a> {
    /// Straight edges.
    Outline(Outline<'a>),
    /// A capsule, or a circle as a capsule of no length.
    Round(Capsule),
}

impl Geometry<'_> {
    /// Returns the exact first hit of a thin ray, if it is no further than `limit`.
    #[inline]
    pub fn cast(&self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        match self {
            Self::Outline(outline) => outline.cast(ray, limit),
            Self::Round(capsule) => capsule.cast(ray, limit),
        }
    }

    /// True if a ray that hits this edge crosses its interior, and does not end exactly on it.
    pub fn is_crossed_by(&self, ray: &Ray, edge: u32) -> bool {
        let Self::Outline(outline) = self else { return false };
        let sided = SidedEdge::new(outline.edge(edge), ray);
        sided.start_side != Side::On
            && sided.end_side != Side::On
            && (ray.end().is_none() || !sided.times(ray).0.is_end(ray))
    }

    /// True if the point is in or on the shape.
    pub fn contains(&self, point: Vec2) -> bool {
        match self {
            Self::Outline(outline) => outline.contains(point),
            Self::Round(capsule) => capsule.contains(point),
        }
    }

    /// Returns the primitive that a hit with this edge index is on. A round shape ignores the index.
    pub fn primitive(&self, edge: Option<u32>) -> Option<Primitive> {
        match self {
            Self::Outline(outline) => Some(Primitive::Edge(outline.edge(edge?))),
            Self::Round(capsule) => Some(Primitive::Round(*capsule)),
        }
    }

    /// Returns a round part of the interior that contains `point`, or `None` if `point` is outside.
    pub fn inscribed_primitive(&self, point: Vec2) -> Option<Primitive> {
        (self.is_solid() && self.contains(point)).then(|| match self {
            Self::Outline(outline) => {
                let radius = (outline.nearest_edge_point(point).1 as f32).next_down().max(0.0);
                Primitive::Round(unchecked_capsule([point; 2], radius))
            }
            Self::Round(capsule) => Primitive::Round(*capsule),
        })
    }

    /// False for a wall, which has no interior.
    pub fn is_solid(&self) -> bool {
        !matches!(self, Self::Outline(outline) if !outline.is_solid())
    }

    /// True if the interior lies on the side of an edge that `normal` points to. `point` is on the edge,
    /// to within the rounding error of coordinates of magnitude `size`.
    pub fn is_solid_on_side(&self, point: Vec2, normal: Vec2, size: f32) -> bool {
        self.is_solid() && self.contains(point + normal * (4.0 * f32::EPSILON * size))
    }

    /// Returns a box that contains every hit on the shape.
    #[inline]
    pub fn hit_bounds(&self) -> Aabb {
        match self {
            Self::Outline(outline) => outline.bounds(),
            // The margin is far more than the error of a circle's cast.
            Self::Round(capsule) => capsule.bounds().padded(capsule.radius() * 1e-6),
        }
    }

    /// Visits at least the primitives that overlap a box.
    pub fn for_each_primitive_in(&self, area: &Aabb, mut visit: impl FnMut(Primitive)) {
        match self {
            Self::Round(capsule) => visit(Primitive::Round(*capsule)),
            Self::Outline(outline) => {
                for run in outline.runs_in(*area) {
                    let near = run.edges().filter(|edge| edge.bounds().overlaps(area));
                    near.for_each(|edge| visit(Primitive::Edge(edge)));
                }
            }
        }
    }
}
