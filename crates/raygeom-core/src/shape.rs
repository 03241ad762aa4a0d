use crate::body::{PlacedBody, Sweep};
use crate::error::{check_point, check_vertex};
use crate::outline::{Outline, Topology};
use crate::{
    Aabb, Capsule, Circle, ConvexHull, Geometry, GeometryError, Polygon, Polyline, Pose, Ray,
    Segment, ShapeHit, ThickRay,
};
use glam::Vec2;

/// Any shape that a ray can hit. Create one from a specific shape with `Shape::from` or `into`.
///
/// A shape includes its boundary, and all but a polyline are solid. A [`Segment`] becomes a
/// polyline.
///
/// ```
/// use raygeom_core::{Circle, Ray, Shape};
///
/// let pillar = Shape::from(Circle::new([5.0, 0.0], 1.0)?);
/// let hit = pillar.cast(&Ray::new([0.0, 0.0], [1.0, 0.0])?).unwrap();
/// assert_eq!(hit.distance, 4.0);
/// assert!(pillar.contains(hit.point));
/// # Ok::<(), raygeom_core::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Shape {
    /// An axis-aligned box. Edge `i` starts at element `i` of [`corners`](Aabb::corners).
    Box(Aabb),
    /// A convex hull.
    Hull(ConvexHull),
    /// A polygon, which may be concave and have holes.
    Polygon(Polygon),
    /// A chain of segments with zero thickness.
    Polyline(Polyline),
    /// A solid circle.
    Circle(Circle),
    /// A solid capsule: a segment with a radius.
    Capsule(Capsule),
}

impl Shape {
    /// Returns the shape's axis-aligned bounding box.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        with_geometry(self, |geometry| match geometry {
            Geometry::Outline(outline) => outline.bounds(),
            Geometry::Round(capsule) => capsule.bounds(),
        })
    }

    /// Returns the ray's first hit on the shape, or `None` for a miss.
    pub fn cast(&self, ray: &Ray) -> Option<ShapeHit> {
        with_geometry(self, |geometry| geometry.cast(ray, ray.max_distance()))
    }

    /// Returns a swept circle's first hit on the shape, or `None` for a miss. The hit's distance is
    /// how far the circle's centre travels.
    pub fn sweep(&self, thick: &ThickRay) -> Option<ShapeHit> {
        if thick.radius() == 0.0 {
            return self.cast(thick.ray());
        }
        let sweep = Sweep::along(
            PlacedBody::circle(thick.ray().origin(), thick.radius()),
            thick.ray(),
            None,
        );
        with_geometry(self, |geometry| sweep.first_hit(&geometry))
    }

    /// True if the point is inside the shape or on its boundary.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        with_geometry(self, |geometry| geometry.contains(point.into()))
    }

    /// True if the shape overlaps or touches the box.
    pub fn overlaps(&self, area: &Aabb) -> bool {
        with_geometry(self, |geometry| match geometry {
            Geometry::Outline(outline) => outline.overlaps(area),
            Geometry::Round(capsule) => capsule.overlaps(area),
        })
    }

    /// Returns the shape's nearest point to `point` and its distance, or `(point, 0.0)` from
    /// inside. Ties go to the lowest edge index.
    ///
    /// Returns `None` if `point` is not finite or is beyond ±10¹².
    pub fn nearest_point(&self, point: impl Into<Vec2>) -> Option<(Vec2, f32)> {
        let point = check_point("point", point).ok()?;
        let (nearest, distance) = with_geometry(self, |geometry| match geometry {
            Geometry::Outline(outline) => outline.nearest_point(point),
            Geometry::Round(capsule) => {
                let nearest = capsule.nearest_point(point);
                (nearest.as_vec2(), nearest.distance(point.as_dvec2()))
            }
        });
        Some((nearest, distance as f32))
    }

    /// Returns the shape transformed by `pose`. A hull or a rotated box becomes the hull of its
    /// rounded vertices. Polygons and polylines keep their vertex indices.
    ///
    /// # Errors
    /// If a transformed coordinate is beyond ±10¹².
    pub fn posed(&self, pose: &Pose) -> Result<Self, GeometryError> {
        let apply = |point: &Vec2| pose.transform_point(*point);
        let apply_checked = |point: Vec2| check_vertex(apply(&point));
        Ok(match self {
            Self::Box(b) if pose.is_translation() => {
                Aabb::new(apply_checked(b.min())?, apply_checked(b.max())?)?.into()
            }
            Self::Box(b) => ConvexHull::from_corners(b.corners().iter().map(apply))?.into(),
            Self::Hull(hull) => ConvexHull::from_corners(hull.vertices().iter().map(apply))?.into(),
            Self::Polygon(polygon) => polygon.mapped(|point| apply(&point))?.into(),
            Self::Polyline(line) => Polyline::new(line.vertices().iter().map(apply))?.into(),
            Self::Circle(circle) => {
                Circle::new(apply_checked(circle.center())?, circle.radius())?.into()
            }
            Self::Capsule(capsule) => Capsule::new(
                apply_checked(capsule.start())?,
                apply_checked(capsule.end())?,
                capsule.radius(),
            )?
            .into(),
        })
    }
}

/// Calls `inspect` with the shape as an outline or a capsule, the only two forms that queries
/// handle. A callback is needed because a box stores no vertex array to borrow.
#[inline(always)]
pub fn with_geometry<R>(shape: &Shape, inspect: impl FnOnce(Geometry<'_>) -> R) -> R {
    let corners;
    inspect(match shape {
        Shape::Box(aabb) => {
            corners = aabb.corners();
            Geometry::Outline(Outline::of_box(&corners))
        }
        Shape::Hull(hull) => Geometry::Outline(hull.outline()),
        Shape::Polygon(polygon) => Geometry::Outline(polygon.outline()),
        Shape::Polyline(polyline) => Geometry::Outline(polyline.outline()),
        Shape::Circle(circle) => Geometry::Round((*circle).into()),
        Shape::Capsule(capsule) if capsule.radius() == 0.0 => {
            Geometry::Outline(Outline::new(&capsule.ends, Topology::Chain))
        }
        Shape::Capsule(capsule) => Geometry::Round(*capsule),
    })
}

macro_rules! shape_from {
    ($($kind:ident => $variant:ident),*) => {$(
        impl From<$kind> for Shape {
            #[inline]
            fn from(shape: $kind) -> Self {
                Self::$variant(shape.into())
            }
        }
    )*};
}

shape_from! {
    Aabb => Box, ConvexHull => Hull, Polygon => Polygon, Polyline => Polyline,
    Segment => Polyline, Circle => Circle, Capsule => Capsule
}
