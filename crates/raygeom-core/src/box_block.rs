//! Sixteen boxes in structure-of-arrays form, as BVH nodes store them.

use crate::Aabb;
use crate::aabb::unchecked_aabb;
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use glam::Vec2;

/// The number of boxes in a block, and so the most children of a BVH node.
pub const WIDTH: usize = 16;

/// 2⁻²⁰, which is the relative error of sixteen roundings in `f32`. No test of a block has more than eight.
pub(crate) const SLACK: f32 = 8.0 * f32::EPSILON;

/// The min x, min y, max x and max y of sixteen boxes.
///
/// An unused lane holds an inverted box, which fails every test.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BoxBlock(pub [[f32; WIDTH]; 4]);

impl BoxBlock {
    /// A block with no lane in use.
    pub const EMPTY: Self = {
        let (above, below) = ([f32::INFINITY; WIDTH], [f32::NEG_INFINITY; WIDTH]);
        Self([above, above, below, below])
    };

    /// Creates a block with one box in every lane.
    #[inline(always)]
    pub fn splat(bounds: &Aabb) -> Self {
        let (min, max) = (bounds.min(), bounds.max());
        Self([[min.x; WIDTH], [min.y; WIDTH], [max.x; WIDTH], [max.y; WIDTH]])
    }

    /// Returns the box in `lane % WIDTH`. The modulo removes the bounds check.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        let ([min_x, min_y, max_x, max_y], lane) = (&self.0, lane % WIDTH);
        unchecked_aabb(Vec2::new(min_x[lane], min_y[lane]), Vec2::new(max_x[lane], max_y[lane]))
    }

    /// Puts a box in a lane.
    #[inline]
    pub fn set(&mut self, lane: usize, bounds: Aabb) {
        let [min_x, min_y, max_x, max_y] = &mut self.0;
        (min_x[lane], min_y[lane]) = bounds.min().into();
        (max_x[lane], max_y[lane]) = bounds.max().into();
    }

    /// Marks a lane as unused.
    #[inline]
    pub fn clear(&mut self, lane: usize) {
        self.set(lane, Self::EMPTY.get(0));
    }

    /// Returns the union of the boxes in use, of which there must be one.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        // No face is NaN, so a plain comparison will do, and it vectorises where `min` does not.
        let min = |row| reduce_by_halves(row, |a, b| if a < b { a } else { b });
        let max = |row| reduce_by_halves(row, |a, b| if a > b { a } else { b });
        let [min_x, min_y, max_x, max_y] = self.0;
        unchecked_aabb(Vec2::new(min(min_x), min(min_y)), Vec2::new(max(max_x), max(max_y)))
    }

    /// Returns the four rows as SIMD vectors.
    #[inline(always)]
    pub fn faces<S: Simd>(&self, simd: S) -> [f32x16<S>; 4] {
        let [min_x, min_y, max_x, max_y] = self.0;
        [
            f32x16::simd_from(simd, min_x),
            f32x16::simd_from(simd, min_y),
            f32x16::simd_from(simd, max_x),
            f32x16::simd_from(simd, max_y),
        ]
    }

    /// Returns the boxes that overlap an area. The test is exact.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, simd: S, area: &Aabb) -> mask32x16<S> {
        let [min_x, min_y, max_x, max_y] = self.faces(simd);
        let in_x = min_x.simd_le(area.max().x) & max_x.simd_ge(area.min().x);
        let in_y = min_y.simd_le(area.max().y) & max_y.simd_ge(area.min().y);
        in_x & in_y
    }

    /// Returns a lower bound on the distance from a point to each box, and infinity in unused lanes.
    #[inline(always)]
    pub fn distances_from<S: Simd>(&self, simd: S, point: Vec2) -> f32x16<S> {
        /// A square that underflows can round up by 2⁻¹⁵⁰, whose root is less than this.
        const UNDERFLOW: f32 = 1e-22;
        let [min_x, min_y, max_x, max_y] = self.faces(simd);
        let dx = (min_x - point.x).max(-max_x + point.x).max(0.0);
        let dy = (min_y - point.y).max(-max_y + point.y).max(0.0);
        (dx * dx + dy * dy).sqrt().mul_sub(1.0 - SLACK, UNDERFLOW).max(0.0)
    }
}

/// A pairwise reduction takes a few SIMD steps, where a fold would take fifteen scalar ones.
#[inline(always)]
fn reduce_by_halves(row: [f32; WIDTH], pick: impl Fn(f32, f32) -> f32) -> f32 {
    let half: [f32; 8] = core::array::from_fn(|lane| pick(row[lane], row[lane + 8]));
    let [a, b, c, d] = core::array::from_fn(|lane| pick(half[lane], half[lane + 4]));
    pick(pick(a, c), pick(b, d))
}
