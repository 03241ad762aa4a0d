use crate::aabb::unchecked_aabb;
use crate::error::{check_point, check_radius, check_vertex};
use crate::exact::vector;
use crate::{Aabb, GeometryError, Ray, ShapeHit};
use glam::{DVec2, Vec2};

/// A solid circle. Convert it to a [`Shape`](crate::Shape) to cast rays at it, or to a
/// [`Body`](crate::Body) to sweep it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    center: Vec2,
    radius: f32,
}

/// Creates a circle without validation, from the centre and radius of a valid shape.
#[inline(always)]
pub(crate) fn unchecked_circle(center: Vec2, radius: f32) -> Circle {
    Circle { center, radius }
}

impl Circle {
    /// Creates a circle. A zero radius gives a point.
    ///
    /// # Errors
    /// If the radius is negative, a number is not finite, or part of the circle is beyond ±10¹².
    pub fn new(center: impl Into<Vec2>, radius: f32) -> Result<Self, GeometryError> {
        let (center, radius) = (check_point("center", center)?, check_radius(radius)?);
        check_vertex(center.abs() + radius)?;
        Ok(Self { center, radius })
    }

    /// Returns the centre.
    #[inline]
    pub fn center(&self) -> Vec2 {
        self.center
    }

    /// Returns the radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// Returns the bounding box, rounded outward.
    pub(crate) fn bounds(&self) -> Aabb {
        let (center, radius) = (self.center.as_dvec2(), f64::from(self.radius));
        let round_up = |exact: f64| match exact as f32 {
            below if f64::from(below) < exact => below.next_up(),
            rounded => rounded,
        };
        let round_both_up = |v: DVec2| Vec2::new(round_up(v.x), round_up(v.y));
        unchecked_aabb(Vec2::ZERO - round_both_up(radius - center), round_both_up(center + radius))
    }

    pub(crate) fn contains(&self, point: Vec2) -> bool {
        point.is_finite() && self.power_of(point) <= 0.0
    }

    pub(crate) fn nearest_point(&self, point: Vec2) -> DVec2 {
        if self.contains(point) {
            return point.as_dvec2();
        }
        let outward = vector(self.center, point).rounded().normalize();
        self.center.as_dvec2() + outward * f64::from(self.radius)
    }

    #[inline]
    pub(crate) fn cast(&self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        self.approach(ray).hit(ray, limit, |_, distance| {
            let normal = self.normal_at_entry(ray);
            let point = self.center.as_dvec2() + normal * f64::from(self.radius);
            ShapeHit::outside(distance, point.as_vec2(), normal, None)
        })
    }
}
