use crate::error::check_point;
use crate::outline::{Outline, Topology};
use crate::{GeometryError, Ray, ShapeHit};
use glam::Vec2;

/// A line segment, endpoints included. The endpoints may be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment([Vec2; 2]);

impl Segment {
    /// Creates the segment between two points.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond ±10¹².
    pub fn new(start: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Self, GeometryError> {
        Ok(Self([check_point("start", start)?, check_point("end", end)?]))
    }

    /// Returns the start and end points.
    pub fn points(&self) -> [Vec2; 2] {
        self.0
    }

    /// Returns the ray's first hit on the segment, or `None` for a miss. For a collinear ray, the
    /// normal is opposite to the ray.
    pub fn cast(&self, ray: &Ray) -> Option<ShapeHit> {
        Outline::new(&self.0, Topology::Chain).cast(ray, ray.max_distance())
    }
}
