//! Convex hull construction and ray casting.
//!
//! A hull is the intersection of half-planes. A ray is inside from its last inward plane crossing
//! to its first outward one, and hits if the midpoint of the two is in the hull. Rounding error
//! misclassifies that midpoint for a grazing ray, so the cast finds the same two planes with an
//! exact orientation test of each vertex against the ray:
//!
//! ```text
//!                 left ●───────● left
//!                     ╱         ╲
//!     ray ──────────▶◆ entry     ◇ exit
//!                   ╱             ╲
//!            right ●───────────────● right
//! ```
//!
//! In counter-clockwise order, the entry edge runs from left to right and the exit edge from right
//! to left. Adjacent edges agree on the side of their shared vertex, so the cast is watertight.

use crate::convexity::{is_strictly_convex, leftmost_vertex};
use crate::edge::SidedEdge;
use crate::error::check_points;
use crate::exact::{Side, orientation};
use crate::outline::{EdgeRun, Outline, Path, Topology};
use crate::{Aabb, GeometryError, Plane, Ray, ShapeHit};
use alloc::vec::Vec;
use glam::Vec2;

/// The convex hull of a set of points. A degenerate hull is a segment or a point.
#[derive(Clone, Debug, PartialEq)]
pub struct ConvexHull(Path);

impl ConvexHull {
    /// Computes the hull of points in any order. Duplicate and collinear points are allowed.
    ///
    /// # Errors
    /// If there are no points, or a coordinate is not finite or is beyond ±10¹².
    pub fn from_points(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self, GeometryError> {
        Ok(Self(Path::ring(monotone_chain(check_points(points)?))))
    }

    /// Returns the vertices, counter-clockwise (with y up) from the one with the least x, then y.
    #[inline]
    pub fn vertices(&self) -> &[Vec2] {
        self.0.vertices()
    }

    /// Returns the bounding planes: plane `i` contains edge `i`. A zero-area hull has none.
    pub fn planes(&self) -> impl Iterator<Item = Plane> {
        let has_area = self.vertices().len() > 2;
        let edges = EdgeRun::ring(self.vertices()).edges().filter(move |_| has_area);
        edges.map(|edge| Plane { start: edge.start, end: edge.end })
    }

    /// Returns the hull's bounding box.
    pub fn bounds(&self) -> Aabb {
        self.outline().bounds()
    }

    /// True if the point is inside the hull or on its boundary. The test is exact.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        self.outline().contains(point.into())
    }

    /// Returns the ray's first hit on the hull, or `None` for a miss.
    pub fn cast(&self, ray: &Ray) -> Option<ShapeHit> {
        self.outline().cast(ray, ray.max_distance())
    }

    /// Computes the hull of points that probably form one already, such as a transformed hull's
    /// vertices. The points are sorted only if they are no longer strictly convex.
    pub(crate) fn from_corners(
        corners: impl IntoIterator<Item = Vec2>,
    ) -> Result<Self, GeometryError> {
        let mut corners = check_points(corners)?;
        if !is_strictly_convex(&corners) {
            return Ok(Self(Path::ring(monotone_chain(corners))));
        }
        let first = leftmost_vertex(&corners);
        corners.rotate_left(first);
        Ok(Self(Path::ring(corners)))
    }

    /// Returns the hull's edges. A zero-area hull has no planes, so it is treated as a polyline.
    #[inline]
    pub(crate) fn outline(&self) -> Outline<'_> {
        self.0.outline(if self.vertices().len() > 2 { Topology::Convex } else { Topology::Chain })
    }
}

impl Outline<'_> {
    /// Casts a ray against a convex, counter-clockwise ring.
    pub(crate) fn cast_by_planes(&self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        let entry = self.single_run().find_sided(ray, SidedEdge::runs_rightward)?;
        cast_convex(
            entry,
            || self.single_run().find_sided(ray, SidedEdge::runs_leftward),
            ray,
            limit,
        )
    }
}

/// Casts a ray against a convex shape, given the entry and exit edges of the ray's line.
#[inline(always)]
pub(crate) fn cast_convex(
    entry: SidedEdge,
    exit: impl FnOnce() -> Option<SidedEdge>,
    ray: &Ray,
    limit: f32,
) -> Option<ShapeHit> {
    let entry_time = entry.time(ray);
    let entry_is_ahead = entry_time > 0.0;
    if entry_is_ahead {
        return entry.hit_at(ray, entry_time, limit);
    }
    let exit_is_behind = exit()?.time(ray) < 0.0;
    if exit_is_behind { None } else { Some(ShapeHit::inside(ray)) }
}

/// Computes the hull by Andrew's monotone chain: sort the points, then build the lower and upper
/// chains, dropping every point that is not a left turn.
fn monotone_chain(mut points: Vec<Vec2>) -> Vec<Vec2> {
    // Adding zero makes -0 sort as 0.
    let order = |a: f32, b: f32| (a + 0.0).total_cmp(&(b + 0.0));
    points.sort_unstable_by(|a, b| order(a.x, b.x).then(order(a.y, b.y)));
    points.dedup();
    if points.len() <= 2 {
        return points;
    }
    let mut hull = Vec::with_capacity(points.len() + 1);
    add_chain(&mut hull, points.iter());
    add_chain(&mut hull, points.iter().rev());
    hull
}

fn add_chain<'a>(hull: &mut Vec<Vec2>, points: impl Iterator<Item = &'a Vec2>) {
    let first = hull.len();
    for &point in points {
        while matches!(hull[first..], [.., a, b] if orientation(a, b, point) != Side::Left) {
            hull.pop();
        }
        hull.push(point);
    }
    // The other chain starts with this one's last point.
    hull.pop();
}
