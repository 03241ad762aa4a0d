//! The wedge test: the range of bearings that a box covers, as seen from a sensor.

use super::bearing::{BinFinder, Bins};
use super::coverage::{BoxInverseDepth, MAX_INVERSE_DEPTH};
use crate::{Aabb, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};
use raygeom_bvh::internal::{BoxHits, BoxTest, Node};
use raygeom_core::internal::{BoxBlock, WIDTH};

/// Orders boxes by their distance from the sensor, and gives the wedge that each one covers.
#[derive(Clone, Copy)]
pub(crate) struct WedgeTest {
    pub sensor: Vec2,
    pub finder: BinFinder,
}

/// The bins that each of a node's boxes covers, and their [`BoxInverseDepth`]es in structure-of-arrays form.
#[derive(Clone, Copy)]
pub(crate) struct Wedges {
    first: [i32; WIDTH],
    last: [i32; WIDTH],
    slopes: [[f32; WIDTH]; 2],
    offsets: [[f32; WIDTH]; 2],
}

impl Wedges {
    /// Returns the boxes that may cover any of `bins`, which must not wrap around.
    #[inline(always)]
    pub(super) fn overlapping<S: Simd>(&self, simd: S, bins: Bins) -> mask32x16<S> {
        let (first, last) =
            (i32x16::simd_from(simd, self.first), i32x16::simd_from(simd, self.last));
        last.simd_lt(first) | !(last.simd_lt(bins.first) | first.simd_gt(bins.last))
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> (Bins, BoxInverseDepth) {
        let (lane, Self { first, last, slopes, offsets }) = (lane % WIDTH, self);
        let depth = BoxInverseDepth {
            slopes: [slopes[0][lane], slopes[1][lane]],
            offsets: [offsets[0][lane], offsets[1][lane]],
        };
        (Bins { first: first[lane], last: last[lane] }, depth)
    }
}

/// Returns the slope and the offset of a [`BoxInverseDepth`] for one axis, given the offsets of the two faces.
#[inline(always)]
fn near_face<S: Simd>(min: f32x16<S>, max: f32x16<S>) -> ([f32; WIDTH], [f32; WIDTH]) {
    let (zero, infinity) = (f32x16::splat(min.simd, 0.0), f32x16::splat(min.simd, f32::INFINITY));
    let gap = min.max(zero) + max.min(zero);
    let is_between = gap.abs().simd_lt(MAX_INVERSE_DEPTH.recip());
    (
        is_between.select(zero, f32x16::splat(min.simd, 1.0) / gap).into(),
        is_between.select(infinity, zero).into(),
    )
}

impl WedgeTest {
    /// Tests a single box.
    #[inline(always)]
    pub fn test_box<S: Simd>(&self, simd: S, bounds: &Aabb) -> (Bins, BoxInverseDepth) {
        self.test_boxes(simd, &BoxBlock::splat(bounds)).extra.get(0)
    }

    #[inline(always)]
    fn test_boxes<S: Simd>(&self, simd: S, boxes: &BoxBlock) -> BoxHits<S, Wedges> {
        let origin = self.sensor;
        let (faces, distances) = (boxes.faces(simd), boxes.distances_from(simd, origin));
        let (min_x, min_y) = (faces[0] - origin.x, faces[1] - origin.y);
        let (max_x, max_y) = (faces[2] - origin.x, faces[3] - origin.y);

        // The silhouette corners: the first and the last in counter-clockwise order.
        let (is_right, is_left) = (min_x.simd_gt(0.0), max_x.simd_lt(0.0));
        let (is_above, is_below) = (min_y.simd_gt(0.0), max_y.simd_lt(0.0));
        let first_x = (is_above | (is_left & !is_below)).select(max_x, min_x);
        let first_y = (is_left | (is_below & !is_right)).select(max_y, min_y);
        let last_x = (is_below | (is_left & !is_above)).select(max_x, min_x);
        let last_y = (is_right | (is_below & !is_left)).select(max_y, min_y);

        let [first, _]: [i32x16<S>; 2] = self.finder.bin_ranges(first_x, first_y);
        let [_, last]: [i32x16<S>; 2] = self.finder.bin_ranges(last_x, last_y);
        let contains_sensor = distances.simd_le(0.0);
        let first = contains_sensor.select(i32x16::splat(simd, 0), first);
        let last_bin = i32x16::splat(simd, self.finder.last_bin());
        let last = contains_sensor.select(last_bin, last);
        let (x, y) = (near_face(min_x, max_x), near_face(min_y, max_y));
        let wedges = Wedges {
            first: first.into(),
            last: last.into(),
            slopes: [x.0, y.0],
            offsets: [x.1, y.1],
        };
        BoxHits::new(distances, distances.simd_lt(f32::INFINITY), wedges)
    }
}

impl BoxTest for WedgeTest {
    type Extra = Wedges;

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S, Wedges> {
        self.test_boxes(simd, node.boxes())
    }
}
