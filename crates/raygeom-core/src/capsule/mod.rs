//! The capsule: every point within a radius of a segment.

mod cast;
mod meet;

use crate::circle::unchecked_circle;
use crate::edge::Edge;
use crate::error::check_point;
use crate::exact::{cross, difference_of_products, dot, filtered_difference, vector};
use crate::{Aabb, Circle, GeometryError};
use glam::{DVec2, Vec2};

/// A solid capsule: a segment with a radius. Convert it to a [`Shape`](crate::Shape) to cast rays
/// at it, or to a [`Body`](crate::Body) to sweep it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    pub(crate) ends: [Vec2; 2],
    radius: f32,
}

/// Creates a capsule without validation, from the parts of a valid one.
#[inline(always)]
pub fn unchecked_capsule(ends: [Vec2; 2], radius: f32) -> Capsule {
    Capsule { ends, radius }
}

impl Capsule {
    /// Creates the capsule of all points within `radius` of the segment from `start` to `end`.
    /// Equal endpoints give a circle, and a zero radius gives a segment.
    ///
    /// # Errors
    /// If the radius is negative, a number is not finite, or part of the capsule is beyond ±10¹².
    pub fn new(
        start: impl Into<Vec2>,
        end: impl Into<Vec2>,
        radius: f32,
    ) -> Result<Self, GeometryError> {
        let (start, end) = (check_point("start", start)?, check_point("end", end)?);
        let caps = [Circle::new(start, radius)?, Circle::new(end, radius)?];
        Ok(Self { ends: caps.map(|cap| cap.center()), radius })
    }

    /// Returns the start of the capsule's segment, which is the centre of its first cap.
    #[inline]
    pub fn start(&self) -> Vec2 {
        self.ends[0]
    }

    /// Returns the end of the capsule's segment, which is the centre of its second cap.
    #[inline]
    pub fn end(&self) -> Vec2 {
        self.ends[1]
    }

    /// Returns the radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Returns the cap circles, at the start and at the end.
    #[inline(always)]
    pub fn caps(&self) -> [Circle; 2] {
        [unchecked_circle(self.ends[0], self.radius), unchecked_circle(self.ends[1], self.radius)]
    }

    #[inline(always)]
    pub(crate) fn is_circle(&self) -> bool {
        self.ends[0] == self.ends[1]
    }

    pub(crate) fn axis(&self) -> Edge {
        Edge { index: 0, start: self.ends[0], end: self.ends[1] }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let [first, last] = self.caps();
        first.bounds().union(&last.bounds())
    }

    /// Returns the cap nearest to `point`, or `None` if a flat side is nearer.
    fn nearest_cap(&self, point: Vec2) -> Option<Circle> {
        let ([start, end], [first, last]) = (self.ends, self.caps());
        if dot(vector(start, end), vector(start, point)) <= 0.0 {
            Some(first)
        } else {
            (dot(vector(start, end), vector(end, point)) >= 0.0).then_some(last)
        }
    }

    /// Returns (e × p)² - r²(e·e), where e is the axis and p the point's offset from its start. The
    /// sign is exact, and positive outside the infinite band between the two flat sides.
    fn band_power_of(&self, point: Vec2) -> f64 {
        let (e, p) = (vector(self.start(), self.end()), vector(self.start(), point));
        let (e_cross_p, r) = (cross(e, p), self.caps()[0].radius_vector());
        let at_boundary = r.rounded().length_squared() * e.rounded().length_squared();
        filtered_difference(e_cross_p * e_cross_p, at_boundary)
            .unwrap_or_else(|| difference_of_products([e, p, e, p], [r, r.perp(), e, e.perp()]))
    }

    /// Returns a value with an exact sign: positive outside, zero on the boundary, negative inside.
    pub(crate) fn power_of(&self, point: Vec2) -> f64 {
        self.nearest_cap(point).map_or_else(|| self.band_power_of(point), |cap| cap.power_of(point))
    }

    pub(crate) fn contains(&self, point: Vec2) -> bool {
        point.is_finite() && self.power_of(point) <= 0.0
    }

    /// True if the capsule intersects the box: the axis does, a cap does, or a corner is inside.
    pub(crate) fn overlaps(&self, area: &Aabb) -> bool {
        self.caps().iter().any(|cap| cap.contains(cap.center().clamp(area.min(), area.max())))
            || (!self.is_circle()
                && (self.axis().overlaps(area)
                    || area.corners().iter().any(|&corner| self.contains(corner))))
    }

    pub(crate) fn nearest_point(&self, point: Vec2) -> DVec2 {
        match self.nearest_cap(point) {
            Some(cap) => cap.nearest_point(point),
            None if self.contains(point) => point.as_dvec2(),
            None => {
                let normal = vector(self.start(), self.end()).rounded().perp().normalize();
                let offset = normal.dot(vector(self.start(), point).rounded());
                point.as_dvec2() - normal * (offset - f64::from(self.radius).copysign(offset))
            }
        }
    }
}

impl From<Circle> for Capsule {
    #[inline(always)]
    fn from(circle: Circle) -> Self {
        Self { ends: [circle.center(); 2], radius: circle.radius() }
    }
}
