//! A coarse, conservative 1D depth buffer for occlusion culling. It affects speed, never results.
//!
//! The full turn is divided into bins of equal pseudo-angle. Each stores a lower bound, over the bin,
//! on the nearest [`wall`](super::wall)'s inverse depth. Anything below that bound is hidden.

use super::bearing::{BEARING_MARGIN, Bearing, FULL_TURN, QUARTER_TURN, direction_at};
use super::envelope::Envelope;
use super::order::Direction;
use super::wall::Wall;
use crate::fan::{Bins, BoxInverseDepth, MAX_INVERSE_DEPTH};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8, mask32x8};
use std::ops::Range;

pub(super) const BIN_COUNT: usize = 1024;
const LANES: usize = 8;
const BLOCK_COUNT: usize = BIN_COUNT / LANES;
const BIN_WIDTH: Bearing = FULL_TURN / BIN_COUNT as Bearing;

/// Bounds how far an inverse depth varies from a bin's centre, per unit of its gradient's L1 norm: on
/// the diamond, a bin extends 2 / `BIN_COUNT` from its centre along each axis. The extra 1% covers
/// over 300 `f32` rounding errors of that norm, and no computation here has more than six.
const SPREAD: f32 = 1.01 * 2.0 / BIN_COUNT as f32;

#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct BinBlock {
    /// The direction at the centre of each bin, as a point on the unit diamond.
    x: [f32; LANES],
    y: [f32; LANES],
    inv_depth: [f32; LANES],
}

pub(super) struct OcclusionBuffer {
    blocks: Box<[BinBlock; BLOCK_COUNT]>,
    /// Scratch for [`draw_envelope`](Self::draw_envelope): the minimum inverse depth in each bin.
    minima: Vec<[f32; LANES]>,
}

impl Default for OcclusionBuffer {
    fn default() -> Self {
        let block = |block: usize| {
            let center = |lane: usize| {
                let bearing = (block * LANES + lane) as Bearing * BIN_WIDTH + BIN_WIDTH / 2;
                (direction_at(bearing) / f64::from(QUARTER_TURN)).as_vec2()
            };
            let [x, y] = [0, 1].map(|axis| std::array::from_fn(|lane| center(lane)[axis]));
            BinBlock { x, y, inv_depth: [0.0; LANES] }
        };
        Self { blocks: Box::new(std::array::from_fn(block)), minima: Vec::new() }
    }
}

/// A wall's inverse depth as a linear function of direction, in `f32`.
struct InverseDepth {
    gradient: [f32; 2],
    /// The maximum deviation within a bin from the value at its centre.
    spread: f32,
    /// The constant term: the maximum inverse depth for a blind sector, and otherwise zero.
    base: f32,
}

impl InverseDepth {
    #[inline(always)]
    fn of(wall: &Wall) -> Self {
        let gradient = wall.gradient.as_vec2().into();
        let norm = wall.gradient.abs().element_sum() as f32;
        match (wall.owner.is_blind(), norm < MAX_INVERSE_DEPTH) {
            (false, true) => Self { gradient, spread: norm * SPREAD, base: 0.0 },
            (true, _) => Self { gradient: [0.0; 2], spread: 0.0, base: MAX_INVERSE_DEPTH },
            (false, false) => Self { gradient: [0.0; 2], spread: f32::INFINITY, base: 0.0 },
        }
    }

    /// Returns the inverse depth at the centre of each bin, plus `margin`.
    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, block: &BinBlock, margin: f32) -> f32x8<S> {
        let (x, y) = (f32x8::simd_from(simd, block.x), f32x8::simd_from(simd, block.y));
        x.mul_add(self.gradient[0], y.mul_add(self.gradient[1], self.base + margin))
    }
}

/// Returns the bins that may overlap an interval of bearings, which may extend past a full turn.
/// Indices are offset by one full turn, so that the margin cannot make them negative.
#[inline(always)]
fn bins_touched([from, to]: [Bearing; 2]) -> Range<usize> {
    let bin = |bearing: Bearing| (bearing + FULL_TURN) as u32 as usize / BIN_WIDTH as usize;
    bin(from - BEARING_MARGIN)..bin(to + BEARING_MARGIN) + 1
}

/// Returns the mask of a block's lanes that lie in `bins`. `block` may exceed `BLOCK_COUNT`.
#[inline(always)]
fn lane_mask<S: Simd>(simd: S, block: usize, bins: &Range<usize>) -> mask32x8<S> {
    let indices = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + (block * LANES) as i32;
    indices.simd_gt(bins.start as i32 - 1) & indices.simd_lt(bins.end as i32)
}

/// Returns the index and lane mask of each block that overlaps `bins`.
#[inline(always)]
fn blocks_of<S: Simd>(simd: S, bins: Range<usize>) -> impl Iterator<Item = (usize, mask32x8<S>)> {
    (bins.start / LANES..bins.end.div_ceil(LANES)).map(
        #[inline(always)]
        move |block| (block % BLOCK_COUNT, lane_mask(simd, block, &bins)),
    )
}

impl OcclusionBuffer {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.inv_depth = [0.0; LANES]);
    }

    #[inline(always)]
    pub fn may_show_box<S: Simd>(&self, simd: S, bins: Bins, seen: &BoxInverseDepth) -> bool {
        let end = bins.last as usize + 1 + usize::from(bins.last < bins.first) * BIN_COUNT;
        let BoxInverseDepth { slopes, offsets } = seen;
        let margins =
            [offsets[0] + slopes[0].abs() * SPREAD, offsets[1] + slopes[1].abs() * SPREAD];
        for (block, lanes) in blocks_of(simd, bins.first as usize..end) {
            let BinBlock { x, y, inv_depth } = self.blocks[block];
            let upper_bound = f32x8::simd_from(simd, x)
                .mul_add(slopes[0], margins[0])
                .min(f32x8::simd_from(simd, y).mul_add(slopes[1], margins[1]));
            if (upper_bound.simd_ge(f32x8::simd_from(simd, inv_depth)) & lanes).any_true() {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    pub fn may_show<S: Simd>(&self, simd: S, wall: &Wall) -> bool {
        let inv_depth = InverseDepth::of(wall);
        for (block, lanes) in blocks_of(simd, bins_touched(wall.bearings)) {
            let block = &self.blocks[block];
            let upper_bound = inv_depth.evaluate(simd, block, inv_depth.spread);
            if (upper_bound.simd_ge(f32x8::simd_from(simd, block.inv_depth)) & lanes).any_true() {
                return true;
            }
        }
        false
    }

    /// Rasterises a wall into the bins that it fully covers. Returns true if it may be visible.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, wall: &Wall) -> bool {
        let (inv_depth, bins) = (InverseDepth::of(wall), bins_touched(wall.bearings));
        let [from, to] = wall.bearings;
        // With the margins inverted, the wall fully covers every bin here but the first and last.
        let inner = bins_touched([from + 2 * BEARING_MARGIN, to - 2 * BEARING_MARGIN]);
        let (covered, mut shows) = (inner.start + 1..inner.end - 1, mask32x8::splat(simd, false));
        for index in bins.start / LANES..bins.end.div_ceil(LANES) {
            let block = &mut self.blocks[index % BLOCK_COUNT];
            let center = inv_depth.evaluate(simd, block, 0.0);
            let old = f32x8::simd_from(simd, block.inv_depth);
            shows |= (center + inv_depth.spread).simd_ge(old) & lane_mask(simd, index, &bins);
            let is_covered = lane_mask(simd, index, &covered);
            block.inv_depth = is_covered.select(old.max(center - inv_depth.spread), old).into();
        }
        shows.any_true()
    }

    /// Rasterises an envelope as one occluder, which also covers the bins in which its walls meet.
    #[inline(always)]
    pub fn draw_envelope<S: Simd>(&mut self, simd: S, envelope: &Envelope) {
        const NO_WALL: InverseDepth = InverseDepth { gradient: [0.0; 2], spread: 0.0, base: 0.0 };
        self.minima.clear();
        self.minima.resize(BLOCK_COUNT, [f32::INFINITY; LANES]);
        let (walls, mut end) = (envelope.walls(), Direction::START_OF_TURN);
        for piece in envelope.pieces() {
            if walls.compare(end, piece.from).is_ne() {
                self.update_minima(simd, [end.bearing(), piece.from.bearing()], &NO_WALL);
            }
            let inv_depth = InverseDepth::of(walls.get(piece.wall));
            self.update_minima(simd, [piece.from.bearing(), piece.to.bearing()], &inv_depth);
            end = piece.to;
        }
        if walls.compare(end, Direction::END_OF_TURN).is_ne() {
            self.update_minima(simd, [end.bearing(), FULL_TURN], &NO_WALL);
        }
        for (block, &minima) in self.blocks.iter_mut().zip(&self.minima) {
            block.inv_depth =
                f32x8::simd_from(simd, block.inv_depth).max(f32x8::simd_from(simd, minima)).into();
        }
    }

    #[inline(always)]
    fn update_minima<S: Simd>(&mut self, simd: S, bearings: [Bearing; 2], wall: &InverseDepth) {
        for (block, lanes) in blocks_of(simd, bins_touched(bearings)) {
            let old = f32x8::simd_from(simd, self.minima[block]);
            let lower_bound = wall.evaluate(simd, &self.blocks[block], -wall.spread);
            self.minima[block] = lanes.select(old.min(lower_bound), old).into();
        }
    }
}
