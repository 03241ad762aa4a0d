//! The SIMD orientation filter: which side of a ray each of eight vertices is on.

use crate::Ray;
use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::Vec2;

/// The error bound of the filter, relative to |x| + |y| of the vertex's offset from the ray's origin.
///
/// The filter computes a difference of two products. Each product has a rounded direction, a rounded offset
/// and a rounding of its own, and the difference has one more, so the error is at most 4 · 2⁻²⁴ of that
/// size. The bound is twice as much.
const SIDE_ERROR: f32 = 4.0 * f32::EPSILON;

/// The error from underflow: a direction that is off by 2⁻¹⁵⁰, times an offset of up to 2 · 10¹², twice.
const SIDE_UNDERFLOW: f32 = 1e-32;

/// Eight vertices in one cache line. Edge `i` runs from lane `i` to lane `(i + 1) % 8`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct VertexBlock(pub [Vec2; 8]);

/// Bit masks of the vertices that are certainly left of a ray's line, and certainly right of it.
#[derive(Clone, Copy, Debug)]
pub struct Sides {
    pub(crate) left: u8,
    pub(crate) right: u8,
}

impl VertexBlock {
    /// Creates a block from up to eight vertices, with `padding` in the spare lanes.
    #[inline(always)]
    pub(crate) fn padded(vertices: &[Vec2], padding: Vec2) -> Self {
        let mut block = Self([padding; 8]);
        for (lane, vertex) in block.0.iter_mut().enumerate() {
            *vertex = *vertices.get(lane).unwrap_or(&padding);
        }
        block
    }

    /// Returns the vertex in `lane % 8`.
    #[inline(always)]
    pub fn vertex(&self, lane: u32) -> Vec2 {
        self.0[lane as usize % 8]
    }

    /// Returns the x and the y of each vertex's offset from a point.
    #[inline(always)]
    pub fn offsets_from<S: Simd>(&self, simd: S, point: Vec2) -> (f32x8<S>, f32x8<S>) {
        let [low, high]: [[f32; 8]; 2] = bytemuck::cast(self.0);
        let (x, y) = f32x8::simd_from(simd, low).deinterleave(f32x8::simd_from(simd, high));
        (x - point.x, y - point.y)
    }

    /// Returns the vertices that are certainly more than `radius` to either side of the ray's line.
    #[inline(always)]
    pub fn sides<S: Simd>(&self, simd: S, ray: &Ray, radius: f32) -> Sides {
        let ((x, y), direction) = (self.offsets_from(simd, ray.origin()), ray.direction());
        let margin = (x.abs() + y.abs()).mul_add(SIDE_ERROR, radius + SIDE_UNDERFLOW);
        let to_left = y * direction.x - x * direction.y;
        Sides {
            left: to_left.simd_gt(margin).to_bitmask() as u8,
            right: (-to_left).simd_gt(margin).to_bitmask() as u8,
        }
    }
}

impl Sides {
    /// Returns a bit for each edge that the ray may touch, because its ends are not both on one side.
    #[inline(always)]
    pub fn candidate_edges(self) -> u8 {
        !((self.left & self.left.rotate_right(1)) | (self.right & self.right.rotate_right(1)))
    }
}

/// Iterates over the positions of the set bits, lowest first.
#[inline(always)]
pub fn each_lane(mut lanes: u64) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros())?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::Side;
    use fearless_simd::{Level, dispatch};

    /// The vertices are a few ULPs to either side of the line, so the filter only just decides some.
    #[test]
    fn a_sure_side_is_the_exact_side() {
        let (rng, mut sure, mut unsure) = (&mut fastrand::Rng::with_seed(1), 0, 0);
        for scale in [1e-30, 1e-3, 1.0, 1e11].repeat(5000) {
            let mut point = || (Vec2::new(rng.f32(), rng.f32()) - 0.5) * scale;
            let (origin, target) = (point(), point());
            let ray = Ray::between(origin, target).unwrap();
            let across = (target - origin).perp() * SIDE_ERROR;
            let block =
                VertexBlock(core::array::from_fn(|_| target + across * (4.0 * rng.f32() - 2.0)));
            let sides = dispatch!(Level::baseline(), simd => block.sides(simd, &ray, 0.0));
            for (lanes, side) in [(sides.left, Side::Left), (sides.right, Side::Right)] {
                assert!(each_lane(lanes.into()).all(|lane| ray.side(block.vertex(lane)) == side));
            }
            sure += (sides.left | sides.right).count_ones();
            unsure += (sides.left | sides.right).count_zeros();
        }
        assert!(sure > 10_000 && unsure > 10_000, "{sure} and {unsure}");
    }
}
