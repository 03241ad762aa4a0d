//! A packet's frustum: two side planes and a rear plane that enclose all of its rays.
//!
//! ```text
//!                     ╱ left plane
//!        rear ┌──────╱
//!       plane │ ●───────────▶
//!             │   ●─────────▶  axis
//!             │ ●───────────▶
//!             └──────╲
//!                     ╲ right plane
//! ```

use super::rays::Packet;
use crate::Vec2;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use raygeom_bvh::internal::{BoxHits, BoxTest, Node};

/// The error bound of a plane test, relative to |x| + |y| of the offsets involved. An offset, its product
/// with a normal of up to 1.5 and their sum have a rounding of 2⁻²⁴ each, so this is over three times the error.
const PLANE_ERROR: f32 = 8.0 * f32::EPSILON;

/// The side planes open by this much more than the rays' slopes, whose error is under 12 · 2⁻²⁴. Every ray
/// therefore heads away from both planes, even after their normals are rounded.
const SLOPE_MARGIN: f32 = 1e-5;

pub(super) struct Frustum {
    /// The first ray's origin, from which all offsets are measured, and the greatest |x| + |y| of an origin's offset.
    center: Vec2,
    radius: f32,
    /// The first ray's direction.
    pub axis: Vec2,
    /// The outward normals of the left, right and rear planes, and each one's dot product with a point on its plane.
    normals: [Vec2; 3],
    offsets: [f32; 3],
}

impl Frustum {
    /// Returns the frustum of a packet, or `None` if a ray is more than about 45° from the first.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, packet: &Packet) -> Option<Self> {
        let (axis, zero) = (packet.direction(0), f32x16::splat(simd, 0.0));
        let (mut min_slope, mut max_slope, mut min_cosine) = (zero, zero, zero + 1.0);
        for block in packet.blocks() {
            let (x, y) = block.directions(simd);
            let cosine = x.mul_add(axis.x, y * axis.y);
            let slope = y.mul_sub(axis.x, x * axis.y) / cosine;
            (min_slope, max_slope, min_cosine) =
                (min_slope.min(slope), max_slope.max(slope), min_cosine.min(cosine));
        }
        if min_cosine.reduce_min() < 0.7 {
            return None;
        }
        let left = axis.perp() - axis * (max_slope.reduce_max() + SLOPE_MARGIN);
        let right = axis * (min_slope.reduce_min() - SLOPE_MARGIN) - axis.perp();
        let (normals, mut offsets) = ([left, right, -axis], [0.0; 3]);
        for (normal, offset) in normals.iter().zip(&mut offsets) {
            let mut max = zero;
            for block in packet.blocks() {
                let (x, y) = block.origins_from(simd, packet.center);
                max = max.max(x.mul_add(normal.x, y * normal.y));
            }
            *offset = max.reduce_max();
        }
        Some(Self { center: packet.center, radius: packet.radius, axis, normals, offsets })
    }

    /// Converts a distance along the axis from the centre into one from the rear plane, which is what box tests give.
    #[inline(always)]
    pub fn depth(&self, from_center: f32) -> f32 {
        (from_center + self.offsets[2]).max(0.0)
    }

    /// False if no ray can have the edge's start on its left and its end on its right.
    #[inline(always)]
    pub fn may_cross_rightward(&self, along_edge: Vec2) -> bool {
        along_edge.dot(self.normals[0]) <= 0.0 || along_edge.dot(self.normals[1]) >= 0.0
    }

    /// Tests boxes, given as min x, min y, max x and max y.
    #[inline(always)]
    pub fn test_boxes<S: Simd>(&self, [min_x, min_y, max_x, max_y]: [f32x16<S>; 4]) -> BoxHits<S> {
        let Vec2 { x, y } = self.center;
        let (is_used, faces) = (min_x.simd_le(max_x), [min_x - x, min_y - y, max_x - x, max_y - y]);
        let size = faces[2].max(-faces[0]) + faces[3].max(-faces[1]) + self.radius;
        let margin = size.mul_add(PLANE_ERROR, 1e-12);
        let mut outside = min_dot(faces, self.normals[0]) - self.offsets[0];
        for plane in 1..3 {
            outside = outside.max(min_dot(faces, self.normals[plane]) - self.offsets[plane]);
        }
        let depths = (min_dot(faces, self.axis) + self.offsets[2] - margin).max(0.0);
        BoxHits::new(depths, is_used & outside.simd_le(margin), ())
    }
}

/// Returns the minimum of `normal · point` over each box.
#[inline(always)]
fn min_dot<S: Simd>([min_x, min_y, max_x, max_y]: [f32x16<S>; 4], normal: Vec2) -> f32x16<S> {
    (min_x * normal.x).min(max_x * normal.x) + (min_y * normal.y).min(max_y * normal.y)
}

impl BoxTest for Frustum {
    type Extra = ();

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S> {
        self.test_boxes(node.boxes().faces(simd))
    }
}
