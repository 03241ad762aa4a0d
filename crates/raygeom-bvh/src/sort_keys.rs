//! The visiting order of a node's children.
//!
//! A child's *sort key* is the bits of its distance, which sort as the distance does, with its lane in the lowest
//! four bits. The minimum key then identifies the nearest child, with no sort. A lane that failed the box test,
//! or has been visited, has a key above infinity's.

use crate::node::WIDTH;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, mask32x16};

const LANE_BITS: i32 = WIDTH as i32 - 1;
/// Excludes the sign bit, because a distance may be -0.
const DISTANCE_BITS: i32 = i32::MAX - LANE_BITS;

/// The key of a lane that is not to be visited. It is the cut-off for an infinite limit.
pub(crate) const NONE: i32 = cut_off(f32::INFINITY);

/// Returns the lowest sort key that is beyond `limit`.
#[inline(always)]
pub(crate) const fn cut_off(limit: f32) -> i32 {
    (limit.to_bits().cast_signed() | LANE_BITS) + 1
}

/// Splits a sort key into its lane and its distance, which is rounded down by up to 15 ULPs.
#[inline(always)]
pub(crate) fn decode(sort_key: i32) -> (usize, f32) {
    ((sort_key & LANE_BITS) as usize, f32::from_bits((sort_key & DISTANCE_BITS) as u32))
}

#[derive(Clone, Copy)]
pub(crate) struct SortKeys<S: Simd>(pub i32x16<S>);

impl<S: Simd> SortKeys<S> {
    #[inline(always)]
    pub fn new(distances: f32x16<S>, mask: mask32x16<S>) -> Self {
        let lanes = i32x16::simd_from(
            distances.simd,
            [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
        );
        let keys = (distances.to_bits().cast_signed() & DISTANCE_BITS) | lanes;
        Self(mask.select(keys, i32x16::splat(distances.simd, NONE)))
    }

    #[inline(always)]
    pub fn without(self, lanes: mask32x16<S>) -> Self {
        Self(lanes.select(i32x16::splat(self.0.simd, NONE), self.0))
    }

    /// Returns a bit for each child that remains to be visited.
    #[inline(always)]
    pub fn before(self, cut_off: i32) -> u64 {
        self.0.simd_lt(cut_off).to_bitmask()
    }

    #[inline(always)]
    pub fn pop_min(&mut self) -> i32 {
        let min = self.0.reduce_min();
        *self = self.without(self.0.simd_eq(min));
        min
    }
}
