//! The one-dimensional depth buffer: the nearest surface so far on each beam from one point.
//!
//! A beam is marked uncertain if it passes a vertex, grazes an edge, or has a near tie that two edges alone cannot
//! settle. Unless something clearly nearer is drawn over that mark, the beam is cast as a ray at the end.

use super::Fan;
use super::coverage::{BoxInverseDepth, Coverage, INVERSE_DEPTH_ERROR, MAX_INVERSE_DEPTH, Surface};
use super::directions::{LANES, WorldDirections};
use crate::cast::{Crossing, compare_crossings};
use crate::{Capsule, Hit, ObjectId, Pose, Ray, Vec2};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use raygeom_core::internal::{Geometry, PreparedEdge, each_lane, unchecked_ray};
use std::hint::black_box;
use std::ops::Range;

/// One surface is clearly nearer than another if its inverse depth is greater by this factor. Twice the
/// error leaves ample room for the rounding of the reported distances.
const CLEARLY: f32 = 1.0 + 2.0 * INVERSE_DEPTH_ERROR;

/// The marks that are not an index into [`DepthBuffer::drawn`].
const NOTHING: u32 = u32::MAX;
const UNCERTAIN: u32 = u32::MAX - 1;

/// Sixteen beams of consecutive rank.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct BeamBlock {
    x: [f32; LANES],
    y: [f32; LANES],
    inverse_depth: [f32; LANES],
    marks: [u32; LANES],
    speed: [f64; LANES],
}

impl BeamBlock {
    /// Returns the beams that may reach a box, whose bound has been scaled by [`CLEARLY`].
    #[inline(always)]
    fn reaching<S: Simd>(&self, simd: S, bound: &BoxInverseDepth) -> mask32x16<S> {
        let at_box =
            bound.inverse_depth(f32x16::simd_from(simd, self.x), f32x16::simd_from(simd, self.y));
        at_box.simd_ge(f32x16::simd_from(simd, self.inverse_depth))
    }
}

/// What a beam can hit.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// A concave solid can have several edges at one distance, which only its own cast can order.
    Edge {
        edge: PreparedEdge,
        may_be_concave: bool,
    },
    Round(Capsule),
}

#[derive(Default)]
pub(super) struct DepthBuffer {
    pub origin: Vec2,
    /// No beam is longer than this.
    pub range: f32,
    /// A certain hit raises its beam's inverse depth to at least this. Infinity ends the beam at any hit.
    min_after_hit: f32,
    blocks: Vec<BeamBlock>,
    drawn: Vec<(ObjectId, Target)>,
}

impl DepthBuffer {
    /// Prepares to find the closest hit on each beam of a scan.
    #[inline(always)]
    pub fn reset_for_scan(&mut self, fan: &Fan, pose: Pose) {
        self.reset(pose.position(), fan.max_range, fan.beams(), 0.0);
        let at_range = fan.max_range.abs().recip().min(MAX_INVERSE_DEPTH);
        for (block, local) in self.blocks.iter_mut().zip(&fan.sorted.directions) {
            let WorldDirections { x, y, speed } = local.rotated(&pose);
            *block = BeamBlock {
                x,
                y,
                speed,
                inverse_depth: [at_range; LANES],
                marks: [NOTHING; LANES],
            };
        }
        self.disable_spare_lanes(fan.beams());
    }

    /// Prepares to find any hit on each of some beams, given the x, the y and the inverse length of each rank.
    #[inline(always)]
    pub fn reset_for_occlusion(
        &mut self,
        origin: Vec2,
        range: f32,
        beams: impl ExactSizeIterator<Item = [f32; 3]>,
    ) {
        let count = beams.len();
        self.reset(origin, range, count, f32::INFINITY);
        self.blocks.iter_mut().for_each(|block| block.marks = [NOTHING; LANES]);
        for (rank, [x, y, inverse_length]) in beams.enumerate() {
            let (block, lane) = (&mut self.blocks[rank / LANES], rank % LANES);
            (block.x[lane], block.y[lane], block.inverse_depth[lane]) = (x, y, inverse_length);
        }
        self.disable_spare_lanes(count);
    }

    #[inline(always)]
    fn reset(&mut self, origin: Vec2, range: f32, beams: usize, min_after_hit: f32) {
        (self.origin, self.range, self.min_after_hit) = (origin, range, min_after_hit);
        self.drawn.clear();
        self.blocks.resize(beams.div_ceil(LANES), BeamBlock::zeroed());
    }

    /// No surface is as near as an infinite inverse depth, so those lanes fail every test.
    #[inline(always)]
    fn disable_spare_lanes(&mut self, beams: usize) {
        self.blocks[(beams - 1) / LANES].inverse_depth[(beams - 1) % LANES + 1..]
            .fill(f32::INFINITY);
    }

    /// Returns the rank that stands for rank 0 again, in a range that wraps around.
    #[inline(always)]
    pub fn turn(&self) -> usize {
        self.blocks.len() * LANES
    }

    #[inline(always)]
    fn wrapped(&self, block: usize) -> usize {
        block.min(block.wrapping_sub(self.blocks.len()))
    }

    /// Trims a range of ranks to start at the first beam that may reach a box, and to end with the last block
    /// that has such a beam. Returns `None` if the box is occluded.
    #[inline(always)]
    pub fn reaching<S: Simd>(
        &self,
        simd: S,
        ranks: Range<usize>,
        bound: &BoxInverseDepth,
    ) -> Option<Range<usize>> {
        let bound = bound.scaled(CLEARLY);
        let ranks = self.trim_start(simd, ranks, &bound).filter(|ranks| !ranks.is_empty())?;
        Some(ranks.start..self.trimmed_end(simd, ranks, &bound))
    }

    #[inline(always)]
    fn trim_start<S: Simd>(
        &self,
        simd: S,
        ranks: Range<usize>,
        bound: &BoxInverseDepth,
    ) -> Option<Range<usize>> {
        let (turn, Range { mut start, mut end }) = (self.turn(), ranks);
        loop {
            let blocks = self.blocks.get(start / LANES..end.min(turn).div_ceil(LANES))?;
            if let Some(first) = first_reaching(simd, blocks, start % LANES, bound) {
                return Some(start / LANES * LANES + first..end);
            } else if end <= turn {
                return None;
            }
            (start, end) = (0, end - turn);
        }
    }

    /// A range that wraps around keeps its end.
    #[inline(always)]
    fn trimmed_end<S: Simd>(&self, simd: S, ranks: Range<usize>, bound: &BoxInverseDepth) -> usize {
        let second = ranks.start / LANES + 1;
        let Some(mut blocks) = self.blocks.get(second..ranks.end.div_ceil(LANES)) else {
            return ranks.end;
        };
        while let [earlier @ .., last] = blocks
            && !last.reaching(simd, bound).any_true()
        {
            blocks = earlier;
        }
        ranks.end.min((second + blocks.len()) * LANES)
    }

    /// Draws a target on these beams, and on the rest of their blocks.
    #[inline(always)]
    pub fn draw<S: Simd>(
        &mut self,
        simd: S,
        ranks: Range<usize>,
        surface: &impl Surface,
        id: ObjectId,
        target: Target,
    ) {
        let mark = self.drawn.len() as u32;
        self.drawn.push((id, target));
        // A range that wraps almost all the way around must not reach its first block again.
        let first = ranks.start / LANES;
        for number in first..ranks.end.div_ceil(LANES).min(first + self.blocks.len()) {
            let number = self.wrapped(number);
            let block = &mut self.blocks[number];
            let Coverage { inverse_depth, possible, certain } = surface
                .coverage(f32x16::simd_from(simd, block.x), f32x16::simd_from(simd, block.y));
            let old = f32x16::simd_from(simd, block.inverse_depth);
            let matters = possible & (inverse_depth * CLEARLY).simd_ge(old);
            let wins = certain & inverse_depth.simd_gt(old * CLEARLY);
            block.marks =
                wins.select(u32x16::splat(simd, mark), u32x16::simd_from(simd, block.marks)).into();
            let if_hit =
                inverse_depth.max(wins.select(f32x16::splat(simd, self.min_after_hit), old));
            block.inverse_depth = matters.select(if_hit, old).into();
            if (matters & !wins).any_true() {
                std::hint::cold_path();
                self.settle_ties(
                    number,
                    (matters & !wins).to_bitmask(),
                    certain.to_bitmask(),
                    mark,
                );
            }
        }
    }

    /// Decides the lanes of a block in which a new target is neither clearly nearer nor clearly further.
    #[inline(never)]
    fn settle_ties(&mut self, block: usize, lanes: u64, certain_lanes: u64, mark: u32) {
        for lane in each_lane(lanes).map(|lane| lane as usize % LANES) {
            let old_mark = self.blocks[block].marks[lane];
            let order = match (self.crossing(mark), self.crossing(old_mark)) {
                (Some(new), Some(old)) if certain_lanes >> lane & 1 == 1 => {
                    compare_crossings(&self.ray(&self.blocks[block], lane), new, old)
                }
                _ => None,
            };
            self.blocks[block].marks[lane] =
                order.map_or(UNCERTAIN, |order| if order.is_lt() { mark } else { old_mark });
        }
    }

    #[inline(always)]
    fn crossing(&self, mark: u32) -> Option<Crossing<'_>> {
        match self.drawn.get(mark as usize)? {
            &(object, Target::Edge { ref edge, may_be_concave }) => {
                Some(Crossing { edge, object, may_share_point: may_be_concave })
            }
            (_, Target::Round(_)) => None,
        }
    }

    #[inline(always)]
    fn ray(&self, block: &BeamBlock, lane: usize) -> Ray {
        let direction = Vec2::new(block.x[lane], block.y[lane]);
        unchecked_ray(self.origin, direction, block.speed[lane], self.range)
    }

    /// Calls `output` with each beam's index and hit, given the beam of each rank. Uncertain beams go to `cast`.
    ///
    /// Each case makes its own call, because merging their hits would pass them through memory.
    #[inline(always)]
    pub fn for_each_hit(
        &self,
        beams: &[u32],
        cast: impl Fn(&Ray) -> Option<Hit>,
        output: &mut impl FnMut(usize, Option<Hit>),
    ) {
        let drawn = &self.drawn[..];
        for (block, beams) in self.blocks.iter().zip(beams.chunks(LANES)) {
            for (lane, &beam) in (0..LANES).zip(beams) {
                let (beam, mark) = (beam as usize, block.marks[lane]);
                match drawn.get(mark as usize) {
                    Some((id, Target::Edge { edge, .. })) => {
                        output(beam, Some(Hit::new(*id, edge.hit(&self.ray(block, lane)))));
                    }
                    Some(&(id, Target::Round(circle))) => {
                        let hit =
                            Geometry::Round(circle).cast(&self.ray(block, lane), f32::INFINITY);
                        output(beam, hit.map(|hit| Hit::new(id, hit)));
                    }
                    None if mark == NOTHING => output(beam, None),
                    None => output(beam, cast(&self.ray(block, lane))),
                }
            }
        }
    }

    /// Returns whether the beam of a rank is blocked, or `None` if that is uncertain.
    #[inline(always)]
    pub fn is_blocked(&self, rank: usize) -> Option<bool> {
        let mark = self.blocks[rank / LANES].marks[rank % LANES];
        (mark != UNCERTAIN).then_some(mark != NOTHING)
    }
}

/// Returns the position of the first beam in some blocks that may reach a box, ignoring the first `skipped`.
#[inline(always)]
fn first_reaching<S: Simd>(
    simd: S,
    blocks: &[BeamBlock],
    skipped: usize,
    bound: &BoxInverseDepth,
) -> Option<usize> {
    let (first, rest) = blocks.split_first()?;
    let reaching = first.reaching(simd, bound).to_bitmask() & u64::MAX << skipped;
    if reaching != 0 {
        return Some(reaching.trailing_zeros() as usize);
    }
    let mut number = 0;
    while !rest.get(number)?.reaching(simd, bound).any_true() {
        number += 1;
    }
    // Without `black_box`, the compiler merges this test into the loop and builds a bit mask in every iteration.
    let reaching = black_box(&rest[number]).reaching(simd, bound).to_bitmask();
    Some((number + 1) * LANES + reaching.trailing_zeros() as usize)
}
