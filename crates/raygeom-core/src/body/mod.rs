//! The narrow phase for bodies, which are convex shapes that move.
//!
//! A body is a convex *core* inflated by a radius: a point for a circle, a segment for a capsule,
//! and a polygon with radius 0 for a box or a hull. Each primitive of an obstacle is a segment and
//! a radius, so one routine handles every pair. The arithmetic is in `f64`, relative to the body's
//! position and with unnormalised normals, so it is exact on small integer coordinates.

mod bounds;
mod entry;
mod placed;
mod separation;
mod sweep;
mod ties;
mod touching;

pub use bounds::BodyBounds;
pub use placed::PlacedBody;
pub use separation::{Separation, offset_from_segment};
pub use sweep::{Impact, Sweep};
pub use ties::Ties;

use crate::angle::{snap_angle, unit_vector};
use crate::convexity::convex_winding;
use crate::error::check_finite;
use crate::{Aabb, Capsule, Circle, ConvexHull, GeometryError, Segment, Shape};
use alloc::vec::Vec;
use glam::{DVec2, Vec2};

/// A convex shape for sweeps, overlap tests and slides: a circle, capsule, box, hull or segment.
///
/// Create one from any of those with `Body::from`, or from a [`Shape`] with `Body::try_from`. The
/// shape is in local coordinates. Each query takes the world position of the body's origin, so one
/// body can be reused in every frame.
///
/// ```
/// use raygeom_core::{Aabb, Body};
///
/// let plank = Body::from(Aabb::new([-2.0, -0.5], [2.0, 0.5])?);
/// let upright = plank.with_angle(std::f32::consts::FRAC_PI_2)?;
/// assert_eq!(upright.support_point([0.0, 1.0]).y, 2.0);
/// # Ok::<(), raygeom_core::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// The core's unrotated vertices, counter-clockwise.
    local: Vec<Vec2>,
    /// The core's vertices after rotation by `angle`.
    corners: Vec<Corner>,
    radius: f32,
    angle: f32,
    extent: Extent,
}

/// A vertex of a core, and the side that runs from it to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Corner {
    point: DVec2,
    next: DVec2,
    side_length: f64,
}

impl Corner {
    /// Returns the side's outward normal, scaled by the side's length.
    #[inline(always)]
    fn normal(&self) -> DVec2 {
        (self.point - self.next).perp()
    }
}

/// The bounding volumes of a core, all centred on the mean of its vertices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Extent {
    center: DVec2,
    /// The radii of the smallest circle that contains the core, and the largest that it contains.
    outer_radius: f64,
    inner_radius: f64,
    /// The half extents of the smallest axis-aligned box that contains the core.
    half_size: DVec2,
}

impl Body {
    fn new(core: &[Vec2], radius: f32) -> Self {
        let mut local = core.to_vec();
        local.dedup();
        let mut body =
            Self { local, corners: Vec::new(), radius, angle: 0.0, extent: Extent::default() };
        body.set_rotation(DVec2::X);
        body
    }

    /// Returns the body with its rotation about its origin set to `angle` radians, from +x to +y.
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn with_angle(mut self, angle: f32) -> Result<Self, GeometryError> {
        self.set_angle(angle).map(|()| self)
    }

    /// Sets the body's rotation about its origin to `angle` radians, from +x to +y, without
    /// allocating.
    ///
    /// # Errors
    /// If the angle is not finite.
    pub fn set_angle(&mut self, angle: f32) -> Result<(), GeometryError> {
        self.angle = check_finite("angle", angle)?;
        self.set_rotation(unit_vector(snap_angle(angle)));
        Ok(())
    }

    /// Returns the body's rotation about its origin, in radians from +x to +y. The default is 0.
    pub fn angle(&self) -> f32 {
        self.angle
    }

    /// Returns the point of the rotated body that lies furthest along `direction`, relative to the
    /// body's origin. A zero direction gives an arbitrary point of the body.
    pub fn support_point(&self, direction: impl Into<Vec2>) -> Vec2 {
        let direction = direction.into().as_dvec2().normalize_or_zero();
        let vertex = PlacedBody::new(self, Vec2::ZERO).support_against(-direction);
        (vertex + direction * f64::from(self.radius)).as_vec2()
    }

    /// Returns the body's shape before its rotation.
    #[cfg(feature = "serde")]
    pub(crate) fn unrotated_shape(&self) -> Result<Shape, GeometryError> {
        Ok(match self.local[..] {
            [center] => Circle::new(center, self.radius)?.into(),
            [start, end] => Capsule::new(start, end, self.radius)?.into(),
            _ => ConvexHull::from_points(self.local.iter().copied())?.into(),
        })
    }

    fn set_rotation(&mut self, rotation: DVec2) {
        let count = self.local.len();
        let vertex = |i: usize| rotation.rotate(self.local[i % count].as_dvec2());
        self.corners.clear();
        self.corners.extend((0..count).map(|i| {
            let (point, next) = (vertex(i), vertex(i + 1));
            Corner { point, next, side_length: point.distance(next) }
        }));

        let corners = || self.corners.iter();
        let center = corners().map(|corner| corner.point).sum::<DVec2>() / count as f64;
        let side_distances = corners()
            .filter(|corner| corner.side_length > 0.0)
            .map(|corner| corner.normal().dot(corner.point - center) / corner.side_length);
        self.extent = Extent {
            center,
            outer_radius: corners().map(|corner| corner.point.distance(center)).fold(0.0, f64::max),
            half_size: corners()
                .map(|corner| (corner.point - center).abs())
                .fold(DVec2::ZERO, DVec2::max),
            inner_radius: side_distances.reduce(f64::min).map_or(0.0, |min| min.max(0.0)),
        };
    }
}

impl From<Circle> for Body {
    fn from(circle: Circle) -> Self {
        Capsule::from(circle).into()
    }
}

impl From<Capsule> for Body {
    fn from(capsule: Capsule) -> Self {
        Self::new(&capsule.ends, capsule.radius())
    }
}

impl From<Segment> for Body {
    fn from(segment: Segment) -> Self {
        Self::new(&segment.points(), 0.0)
    }
}

impl From<Aabb> for Body {
    fn from(aabb: Aabb) -> Self {
        if aabb.min().cmpeq(aabb.max()).any() {
            Self::new(&[aabb.min(), aabb.max()], 0.0)
        } else {
            Self::new(&aabb.corners(), 0.0)
        }
    }
}

impl From<ConvexHull> for Body {
    fn from(hull: ConvexHull) -> Self {
        Self::new(hull.vertices(), 0.0)
    }
}

/// Converts any convex shape, such as an imported object's. The error is [`GeometryError::NotConvex`] for a
/// polygon that is concave, has holes or has no area, and for a polyline of several segments.
impl TryFrom<&Shape> for Body {
    type Error = GeometryError;

    fn try_from(shape: &Shape) -> Result<Self, GeometryError> {
        match shape {
            Shape::Box(aabb) => Ok((*aabb).into()),
            Shape::Hull(hull) => Ok(hull.clone().into()),
            Shape::Circle(circle) => Ok((*circle).into()),
            Shape::Capsule(capsule) => Ok((*capsule).into()),
            Shape::Polygon(polygon)
                if polygon.rings().count() == 1 && convex_winding(polygon.vertices()).is_some() =>
            {
                ConvexHull::from_points(polygon.vertices().iter().copied()).map(Self::from)
            }
            Shape::Polyline(line) if line.vertices().len() <= 2 => {
                Ok(Self::new(line.vertices(), 0.0))
            }
            Shape::Polygon(_) | Shape::Polyline(_) => Err(GeometryError::NotConvex),
        }
    }
}
