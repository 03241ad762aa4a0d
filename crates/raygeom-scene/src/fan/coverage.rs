//! Rasterisation in `f32`: which of sixteen beams hit an edge or a circle, and at what inverse depth.
//!
//! *Inverse depth* is one over the distance. On an edge it is linear in the beam's direction, so it needs
//! no division. It is only ever compared, and no result is computed from it.

use crate::{Capsule, Circle, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, mask32x16};
use glam::DVec2;
use raygeom_core::internal::Edge;

/// The error bound of a cross product with a rounded offset, relative to the size of its two terms.
/// Each term has at most three roundings of 2⁻²⁴ and their difference one. The bound is twice that.
const CROSS_ERROR: f32 = 4.0 * f32::EPSILON;

/// The error from underflow: 2⁻¹⁵⁰ for each of the two terms.
const CROSS_UNDERFLOW: f32 = f32::MIN_POSITIVE;

/// The inverse depth of a certain hit is too high by at most this fraction.
pub(super) const INVERSE_DEPTH_ERROR: f32 = 1.0 / (1 << 13) as f32;

/// The inverse depth given to a surface that is too near to compute one. It can be scaled without overflow.
pub(crate) const MAX_INVERSE_DEPTH: f32 = 1e30;

/// The inverse depth at which a surface counts as too near, so that no certain hit reaches the maximum.
const TOO_NEAR: f32 = MAX_INVERSE_DEPTH / 4.0;

/// Returns a bit for each edge of a simple ring that is certainly back-facing, given the offsets of its
/// vertices from the viewer. A `winding` of zero gives none.
#[inline(always)]
pub(crate) fn back_facing_edges<S: Simd>(x: f32x8<S>, y: f32x8<S>, winding: f32) -> u64 {
    let (next_x, next_y) = (x.rotate_elements_left::<1>(), y.rotate_elements_left::<1>());
    let (plus, minus) = (x * next_y, y * next_x);
    let error = (plus.abs() + minus.abs()).mul_add(CROSS_ERROR, CROSS_UNDERFLOW);
    ((plus - minus) * winding).simd_gt(error).to_bitmask()
}

pub(super) struct Coverage<S: Simd> {
    /// An upper bound on the inverse depth of each hit.
    pub inverse_depth: f32x16<S>,
    /// The beams that may hit the surface.
    pub possible: mask32x16<S>,
    /// The beams that certainly hit it, clear of its ends and not at a grazing angle.
    pub certain: mask32x16<S>,
}

/// A piece of outline, prepared for rasterisation from one sensor.
pub(super) trait Surface {
    /// Tests sixteen beams, whose directions have unit length to within rounding error.
    fn coverage<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Coverage<S>;
}

/// A bound on the inverse depth of a box: a beam enters it no sooner than it passes the near face on each axis.
pub(crate) struct BoxInverseDepth {
    /// For each axis, one over the offset of the near face.
    pub slopes: [f32; 2],
    /// Infinite for an axis on which the sensor is between the faces, and otherwise zero.
    pub offsets: [f32; 2],
}

impl BoxInverseDepth {
    /// Returns the bound multiplied by a factor.
    #[inline(always)]
    pub fn scaled(&self, factor: f32) -> Self {
        Self { slopes: [self.slopes[0] * factor, self.slopes[1] * factor], ..*self }
    }

    /// Returns an upper bound on the inverse depth along each beam, to within four roundings.
    #[inline(always)]
    pub fn inverse_depth<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> f32x16<S> {
        x.mul_add(self.slopes[0], self.offsets[0]).min(y.mul_add(self.slopes[1], self.offsets[1]))
    }
}

/// An edge from `first` to `last`, which are offsets from the sensor in the order of their bearings.
///
/// A beam d hits it if first × d and d × last are both positive. With e = last - first, that is
/// at the distance (first × last) / (d × e), so the inverse depth is d × e / (first × last).
pub(super) struct EdgeSurface {
    first: Vec2,
    last: Vec2,
    side_error: f32,
    /// The inverse depth is the dot product of the beam with this.
    gradient: Vec2,
    /// The error bound of that product. The gradient, the beam's length and the product's two steps are
    /// each rounded by 2⁻²⁴, which comes to under 2⁻²² of |x| + |y| of the gradient.
    inverse_depth_error: f32,
}

impl EdgeSurface {
    /// `first` and `last` are offsets, and `gradient` comes from the edge's `PreparedEdge`.
    #[inline(always)]
    pub fn new(first: Vec2, last: Vec2, gradient: DVec2) -> Self {
        let gradient = gradient.as_vec2();
        let size = gradient.abs().element_sum();
        let side_error = (first.abs() + last.abs()).element_sum() * CROSS_ERROR + CROSS_UNDERFLOW;
        let (gradient, inverse_depth_error) = if size < TOO_NEAR {
            (gradient, size * (2.0 * f32::EPSILON))
        } else {
            (Vec2::ZERO, MAX_INVERSE_DEPTH)
        };
        Self { first, last, side_error, gradient, inverse_depth_error }
    }
}

impl Surface for EdgeSurface {
    #[inline(always)]
    fn coverage<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Coverage<S> {
        let past_first = y.mul_sub(self.first.x, x * self.first.y);
        let before_last = x.mul_sub(self.last.y, y * self.last.x);
        let within = past_first.min(before_last);
        // Adding the error makes it an upper bound, which is then too high by up to twice that.
        let inverse_depth =
            x.mul_add(self.gradient.x, y.mul_add(self.gradient.y, self.inverse_depth_error));
        let is_accurate =
            inverse_depth.simd_gt(self.inverse_depth_error * (2.0 / INVERSE_DEPTH_ERROR));
        let certain = within.simd_gt(self.side_error) & is_accurate;
        Coverage { inverse_depth, possible: within.simd_ge(-self.side_error), certain }
    }
}

/// A circle that the sensor is outside of, in units of the distance to its centre.
///
/// A beam d enters it at the distance (1 - r²) / (d · c + √(r² - (d × c)²)). The inverse depth is computed
/// twice, as an upper and a lower bound.
pub(super) struct CircleSurface {
    center: Vec2,
    radius: f32,
    /// 1 / (1 - r²), converted back to world units, or `None` if the circle is too near.
    scale: Option<f32>,
}

impl CircleSurface {
    #[inline(always)]
    pub fn new(sensor: Vec2, circle: &Circle) -> Self {
        let (center, radius) =
            (circle.center().as_dvec2() - sensor.as_dvec2(), f64::from(circle.radius()));
        let distance = center.length();
        let power = center.length_squared() - radius * radius;
        // With the sensor almost on the rim, `power` has lost its digits to cancellation.
        let scale = Some((distance / power) as f32)
            .filter(|&scale| power > 1e-6 * radius * radius && scale < TOO_NEAR);
        Self { center: (center / distance).as_vec2(), radius: (radius / distance) as f32, scale }
    }
}

impl Surface for CircleSurface {
    #[inline(always)]
    fn coverage<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Coverage<S> {
        /// Twice the error of any term here: none exceeds 1, or has more than eight roundings of 2⁻²⁴.
        const ERROR: f32 = 8.0 * f32::EPSILON;
        let along = x.mul_add(self.center.x, y * self.center.y);
        let across = x.mul_sub(self.center.y, y * self.center.x).abs();
        let (outer, inner) = (self.radius + ERROR, self.radius - ERROR);
        let upper = along + ERROR + ((-across + outer) * (across + outer)).max(0.0).sqrt();
        let lower = along - ERROR + ((-across + inner) * (across + inner)).max(0.0).sqrt();
        let possible = across.simd_le(outer) & along.simd_ge(-ERROR);
        let Some(scale) = self.scale else {
            let (inverse_depth, certain) =
                (f32x16::splat(x.simd, MAX_INVERSE_DEPTH), mask32x16::splat(x.simd, false));
            return Coverage { inverse_depth, possible, certain };
        };
        let is_accurate = lower.simd_gt(upper * (1.0 - INVERSE_DEPTH_ERROR));
        Coverage {
            inverse_depth: upper * scale,
            possible,
            certain: across.simd_lt(inner) & along.simd_gt(ERROR) & is_accurate,
        }
    }
}

/// A capsule, for which no hit is certain. An unbounded beam from outside that hits it must hit a cap or
/// cross the axis.
pub(super) struct CapsuleSurface {
    caps: [CircleSurface; 2],
    axis: EdgeSurface,
    inverse_depth: f32,
}

impl CapsuleSurface {
    /// `min_distance` is a lower bound on the distance to the capsule.
    #[inline(always)]
    pub fn new(sensor: Vec2, capsule: &Capsule, min_distance: f32) -> Self {
        let ([first, last], start, end) = (capsule.caps(), capsule.start(), capsule.end());
        let axis = Edge { index: 0, start, end }.prepare(sensor);
        let (start, end) = if axis.area() < 0.0 { (end, start) } else { (start, end) };
        Self {
            caps: [CircleSurface::new(sensor, &first), CircleSurface::new(sensor, &last)],
            axis: EdgeSurface::new(start - sensor, end - sensor, axis.inverse_depth_gradient()),
            inverse_depth: min_distance.recip().min(MAX_INVERSE_DEPTH),
        }
    }
}

impl Surface for CapsuleSurface {
    #[inline(always)]
    fn coverage<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Coverage<S> {
        let in_caps = self.caps[0].coverage(x, y).possible | self.caps[1].coverage(x, y).possible;
        Coverage {
            inverse_depth: f32x16::splat(x.simd, self.inverse_depth),
            possible: in_caps | self.axis.coverage(x, y).possible,
            certain: mask32x16::splat(x.simd, false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use fearless_simd::{Level, dispatch};

    /// Returns the inverse depth, and whether the beam may hit and certainly hits the surface.
    fn cover(surface: &impl Surface, beam: Vec2) -> (f64, bool, bool) {
        dispatch!(Level::new(), simd => {
            let coverage = surface.coverage(f32x16::splat(simd, beam.x), f32x16::splat(simd, beam.y));
            (coverage.inverse_depth[0].into(), coverage.possible.any_true(), coverage.certain.any_true())
        })
    }

    /// Checks a coverage against the true inverse depth of a hit, and returns the relative error if the hit is certain.
    fn error_of(surface: &impl Surface, beam: Vec2, truth: Option<f64>) -> f64 {
        let (inverse_depth, possible, certain) = cover(surface, beam);
        assert!(if truth.is_some() { possible } else { !certain }, "{beam} {truth:?}");
        let Some(truth) = truth else { return 0.0 };
        assert!(inverse_depth >= truth, "{beam}: {inverse_depth} is under {truth}");
        if certain { 1.0 - truth / inverse_depth } else { 0.0 }
    }

    fn assert_bound_is_close(worst: f64) {
        let bound = f64::from(INVERSE_DEPTH_ERROR);
        assert!(bound / 3.0 < worst && worst <= bound, "{worst} against {bound}");
    }

    #[test]
    fn the_inverse_depth_of_an_edge_keeps_its_bound_at_grazing_angles_and_at_its_ends() {
        let (rng, mut worst) = (&mut Rng::with_seed(1), 0f64);
        for _ in 0..200_000 {
            let way = DVec2::from_angle(7.0 * rng.f64());
            let first = (way * 30.0).as_vec2();
            let last = first + (DVec2::from_angle(0.02 * rng.f64()).rotate(way) * 20.0).as_vec2();
            let (a, b) = (first.as_dvec2(), last.as_dvec2());
            let share = [0.0, 1.0, rng.f64()][rng.usize(..3)];
            let beam = a.lerp(b, share).normalize().as_vec2();
            let (d, area) = (beam.as_dvec2(), a.perp_dot(b));
            if area > 0.0 {
                let is_hit = a.perp_dot(d) >= 0.0 && d.perp_dot(b) >= 0.0;
                let truth = is_hit.then(|| d.normalize().perp_dot(b - a) / area);
                let face = Edge { index: 0, start: first, end: last }.prepare(Vec2::ZERO);
                let surface = EdgeSurface::new(first, last, face.inverse_depth_gradient());
                worst = worst.max(error_of(&surface, beam, truth));
            }
        }
        assert_bound_is_close(worst);
    }

    #[test]
    fn the_inverse_depth_of_a_circle_keeps_its_bound_near_its_tangents() {
        let (rng, mut worst) = (&mut Rng::with_seed(2), 0f64);
        for _ in 0..200_000 {
            let circle =
                Circle::new(Vec2::from_angle(7.0 * rng.f32()) * 10.0, 9.99 * rng.f32()).unwrap();
            let (center, radius) = (circle.center().as_dvec2(), f64::from(circle.radius()));
            let angle = (radius / 10.0).asin() * (1.0 - rng.f64().powi(8));
            let beam = DVec2::from_angle(angle).rotate(center).normalize().as_vec2();
            let d = beam.as_dvec2().normalize();
            let half_chord = (radius * radius - d.perp_dot(center).powi(2)).sqrt();
            let truth = (half_chord >= 0.0).then(|| (d.dot(center) - half_chord).recip());
            worst = worst.max(error_of(&CircleSurface::new(Vec2::ZERO, &circle), beam, truth));
        }
        assert_bound_is_close(worst);
    }
}
