//! Ray cast against a capsule.
//!
//! The closest points of two disjoint segments include an endpoint. So a ray hits a capsule if and
//! only if it hits a cap, crosses the axis, or has an endpoint inside. Each test is exact.

use super::Capsule;
use crate::approach::Approach;
use crate::edge::SidedEdge;
use crate::exact::{cross, vector};
use crate::{Ray, ShapeHit};
use glam::DVec2;

impl Capsule {
    #[inline(always)]
    pub(crate) fn cast(&self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        if self.is_circle() { self.caps()[0].cast(ray, limit) } else { self.cast_full(ray, limit) }
    }

    #[cold]
    #[inline(never)]
    fn cast_full(self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        if self.contains(ray.origin()) {
            return Some(ShapeHit::inside(ray));
        }
        let caps = self.caps().into_iter().filter_map(|cap| match cap.approach(ray) {
            Approach::TouchesAt(time) if ray.reaches(time) => Some((time, cap)),
            _ => None,
        });
        let first_cap = caps.min_by(|a, b| a.0.total_cmp(&b.0));
        let side = self.band_entry(ray).filter(|&(time, _)| match first_cap {
            Some((cap_time, _)) => time <= cap_time && self.projects_onto_axis(ray, time),
            None => self.crosses_axis(ray) || ray.end().is_some_and(|end| self.contains(end)),
        });
        let Some((time, normal)) = side else { return first_cap?.1.cast(ray, limit) };
        Approach::TouchesAt(time.min(ray.max_time())).hit(ray, limit, |time, distance| {
            ShapeHit::outside(distance, ray.point_at_time(time).as_vec2(), normal, None)
        })
    }

    /// Returns the time and normal at which the ray enters the band between the two flat sides.
    fn band_entry(&self, ray: &Ray) -> Option<(f64, DVec2)> {
        let (axis, power) = (vector(self.start(), self.end()), self.band_power_of(ray.origin()));
        let lateral_offset = cross(axis, vector(self.start(), ray.origin()));
        // `gap` and `closing_speed` are both scaled by the axis length, which cancels.
        let gap = power / (lateral_offset.abs() + f64::from(self.radius) * axis.rounded().length());
        let closing_speed = cross(ray.vector(), axis) * lateral_offset.signum();
        (power > 0.0 && closing_speed > 0.0)
            .then(|| (gap / closing_speed, axis.rounded().perp() * lateral_offset.signum()))
    }

    /// True if the ray's point at `time` projects onto the axis between the cap centres.
    pub(super) fn projects_onto_axis(&self, ray: &Ray, time: f64) -> bool {
        let axis = vector(self.start(), self.end()).rounded();
        // Working relative to the ray's origin avoids losing precision far from (0, 0).
        let axial = |end| axis.dot(ray.velocity() * time - vector(ray.origin(), end).rounded());
        axial(self.start()) >= 0.0 && axial(self.end()) <= 0.0
    }

    fn crosses_axis(&self, ray: &Ray) -> bool {
        let sided = SidedEdge::new(self.axis(), ray);
        sided.touches_line() && (0.0..=ray.max_time()).contains(&sided.time(ray))
    }
}
