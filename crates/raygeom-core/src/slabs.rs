//! The SIMD slab test: one ray against sixteen boxes, in `f32`.
//!
//! The test is conservative. It never rejects a box that is truly touched, and the span that it gives for
//! a box contains the rounded distance of every hit inside that box.

use crate::Ray;
use crate::box_block::{BoxBlock, SLACK, WIDTH};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x16};
use glam::Vec2;

/// A ray, prepared for the slab test.
///
/// The distance to a face is (face - origin) / direction = face · scale + shift, which is one fused
/// multiply-add. Each array has an element for the near x, near y, far x and far y faces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slabs {
    scales: [f32; 4],
    shifts: [f32; 4],
    /// Where each row of faces starts in a flattened [`BoxBlock`].
    row_starts: [u8; 4],
}

impl Slabs {
    /// Prepares a ray, or a box of this half size that is swept along it.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, ray: &Ray, half_size: Vec2) -> Self {
        let Vec2 { x, y } = half_size * (1.0 + SLACK) + 1e-12;
        let (origin, direction) = (ray.origin(), ray.direction());
        let origins = f32x4::simd_from(simd, [origin.x, origin.y, origin.x, origin.y]);
        let directions =
            f32x4::simd_from(simd, [direction.x, direction.y, direction.x, direction.y]);
        let outward = f32x4::simd_from(simd, [-1.0, -1.0, 1.0, 1.0]);

        // A ray that is parallel to a face would give 0 · ∞, so each component of the direction is
        // clamped to at least 10⁻²⁵. That tilts the ray out of the smallest margin, 10⁻¹², only after
        // 10¹³ units, which is beyond any scene.
        let scales = outward.mul_add(SLACK, 1.0).copysign(directions) / directions.abs().max(1e-25);
        // The three roundings of origin · scale are each like moving the origin by 2⁻²⁴ of itself.
        // The faces move outward by 8 · 2⁻²⁴ of it.
        let margins = origins.abs().mul_add(SLACK / 2.0, f32x4::simd_from(simd, [x, y, x, y]));
        let shifts = margins.copysign(directions).mul_sub(outward, origins) * scales;

        // For a positive direction, the near rows are min x and min y, and the far ones max x and max y.
        // A negative component swaps that axis's near and far rows, which are two rows apart.
        const POSITIVE: [usize; 4] = [0, 1, 2, 3];
        let positive = u32::from_le_bytes(POSITIVE.map(|row| (row * WIDTH) as u8));
        let is_negative = u32::from(direction.x.is_sign_negative())
            | u32::from(direction.y.is_sign_negative()) << 8;
        let row_starts = (positive ^ (is_negative * 0x1_0001 * (2 * WIDTH as u32))).to_le_bytes();
        Self { scales: scales.into(), shifts: shifts.into(), row_starts }
    }

    /// Returns a lower bound on where the ray enters each box, which is zero if it starts inside, and an
    /// upper bound on where it leaves. For a miss, the entry is beyond the exit.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, simd: S, boxes: &BoxBlock) -> (f32x16<S>, f32x16<S>) {
        let entries = self.distances(simd, boxes, 0).max(self.distances(simd, boxes, 1)).max(0.0);
        (entries, self.distances(simd, boxes, 2).min(self.distances(simd, boxes, 3)))
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, boxes: &BoxBlock, face: usize) -> f32x16<S> {
        // The mask changes nothing, but removes the bounds check.
        let start = usize::from(self.row_starts[face]) & (3 * WIDTH);
        f32x16::from_slice(simd, &boxes.0.as_flattened()[start..][..WIDTH])
            .mul_add(self.scales[face], self.shifts[face])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Aabb, Span};
    use fearless_simd::{Level, dispatch};

    fn spans_at_each_level(ray: &Ray, radius: f32, bounds: &Aabb) -> [Span; 2] {
        [Level::baseline(), Level::try_detect().unwrap_or(Level::baseline())].map(|level| {
            dispatch!(level, simd => {
                let (entries, exits) = Slabs::new(simd, ray, Vec2::splat(radius)).spans(simd, &BoxBlock::splat(bounds));
                Span { entry: entries[0], exit: exits[0] }
            })
        })
    }

    /// Each box has a corner within rounding of the ray, where the exact slab test says which way it goes.
    #[test]
    fn the_margin_covers_a_corner_on_the_ray_and_little_more() {
        let (rng, mut hits) = (&mut fastrand::Rng::with_seed(1), 0);
        for scale in [1e-3, 1.0, 1e10].repeat(10_000) {
            let origin = (Vec2::new(rng.f32(), rng.f32()) - 0.5) * scale;
            let ray = Ray::new(origin, Vec2::from_angle(7.0 * rng.f32())).unwrap();
            let corner = origin + ray.direction() * scale;
            let outward = ray.direction().perp().signum() * if rng.bool() { scale } else { -scale };
            let beside =
                |gap: f32| Aabb::at(corner + outward * gap).including(&[corner + outward * 0.01]);
            if let Some(exact) = beside(0.0).span(&ray) {
                for span in spans_at_each_level(&ray, 0.0, &beside(0.0)) {
                    assert!(span.entry < exact.entry && exact.exit < span.exit, "{ray:?}");
                }
                hits += 1;
            }
            for span in spans_at_each_level(&ray, 0.0, &beside(2.0 * SLACK)) {
                assert!(span.exit < span.entry, "{ray:?}");
            }
        }
        assert!(hits > 10_000, "{hits}");
    }

    /// A box whose far corner is exactly a radius behind the origin touches the body before it moves.
    #[test]
    fn the_radius_reaches_a_box_behind_the_origin() {
        let rng = &mut fastrand::Rng::with_seed(2);
        for _ in 0..10_000 {
            let ray = Ray::new(Vec2::ZERO, Vec2::from_angle(1.5 * rng.f32())).unwrap();
            let radius = 0.1 + 100.0 * rng.f32();
            let behind = Aabb::at(Vec2::splat(-radius));
            for span in spans_at_each_level(&ray, radius, &behind) {
                assert!(span.entry == 0.0 && span.exit >= 0.0, "{ray:?} {radius}");
            }
            for span in spans_at_each_level(&ray, 0.9999 * radius, &behind) {
                assert!(span.exit < span.entry, "{ray:?} {radius}");
            }
        }
    }
}
