use crate::edge::time_at_line;
use crate::error::check_point;
use crate::exact::{Side, cross, vector};
use crate::hit::unit_normal;
use crate::{GeometryError, Ray};
use glam::Vec2;

/// A half-plane: a directed line with an inside and an outside.
///
/// The line is stored as two points, not as a rounded normal, so that side tests are exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub(crate) start: Vec2,
    pub(crate) end: Vec2,
}

/// The direction in which a ray crosses a [`Plane`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facing {
    /// The ray passes from the outside of the plane to its inside.
    Inward,
    /// The ray passes from the inside of the plane to its outside.
    Outward,
}

/// The intersection of a ray with a [`Plane`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Crossing {
    /// The distance from the ray's origin, in world units.
    pub distance: f32,
    /// The point where the ray crosses the plane.
    pub point: Vec2,
    /// The direction in which the ray crosses the plane.
    pub facing: Facing,
}

impl Plane {
    /// Creates the plane through two points. Looking from `start` to `end` with y up, the inside is
    /// on the left, as for the edges of a counter-clockwise polygon.
    ///
    /// # Errors
    /// If the points are equal, or a coordinate is not finite or is beyond ±10¹².
    pub fn through(start: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Self, GeometryError> {
        let (start, end) = (check_point("start", start)?, check_point("end", end)?);
        if start == end { Err(GeometryError::ZeroDirection) } else { Ok(Self { start, end }) }
    }

    /// Returns the two points that define the plane.
    pub fn points(&self) -> [Vec2; 2] {
        [self.start, self.end]
    }

    /// Returns the outward unit normal.
    pub fn normal(&self) -> Vec2 {
        unit_normal(vector(self.end, self.start).rounded().perp())
    }

    /// Returns the signed distance from the plane to `point`: positive outside, negative inside,
    /// and NaN if the point is not finite.
    pub fn signed_distance(&self, point: impl Into<Vec2>) -> f32 {
        let (point, along) = (point.into(), vector(self.start, self.end));
        if !point.is_finite() {
            return f32::NAN;
        }
        (cross(vector(self.start, point), along) / along.rounded().length()) as f32
    }

    /// Returns whether the ray's line crosses the plane inward or outward, or `None` if they are
    /// exactly parallel.
    pub fn facing(&self, ray: &Ray) -> Option<Facing> {
        match Side::of(vector(self.start, self.end), ray.vector()) {
            Side::Left => Some(Facing::Inward),
            Side::Right => Some(Facing::Outward),
            Side::On => None,
        }
    }

    /// Returns where the ray crosses the plane, or `None` if the ray is parallel to the plane,
    /// points away from it or ends before it.
    pub fn crossing(&self, ray: &Ray) -> Option<Crossing> {
        let facing = self.facing(ray)?;
        let time = time_at_line(ray, self.start, self.end);
        let distance = if time > 0.0 { ray.distance_at(time)? } else { 0.0 };
        let point = ray.point_at_time(time).as_vec2();
        let is_in_range = time >= 0.0 && distance <= ray.max_distance();
        is_in_range.then_some(Crossing { distance, point, facing })
    }
}
