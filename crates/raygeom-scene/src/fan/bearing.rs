//! Angular bins, which give the beams that point between two directions.
//!
//! A *bearing* is a pseudo-angle. It rises from 0 to 1 over a full turn, as the angle does, but needs only a
//! division: it is the distance around the diamond |x| + |y| = 1. The turn is cut into bins of equal bearing,
//! and a table gives the number of beams before each bin.

use super::directions::LANES;
use fearless_simd::prelude::*;
use glam::DVec2;
use std::ops::Range;

/// A bound on the error in the difference between an offset's bearing and a beam's.
///
/// An offset, the heading and their products are rounded, which rotates a vector by under 8 · 2⁻²⁴
/// radians, and a beam's own direction adds one more. A bearing changes at most a quarter as fast as
/// the angle. Its own five roundings are each at most 2⁻²⁴, so one bearing is off by under half of this.
const MARGIN: f32 = 1.0 / (1 << 20) as f32;

/// The bins from `first` to `last`, both included. If `last` is less, the range wraps around.
#[derive(Clone, Copy)]
pub(crate) struct Bins {
    pub first: i32,
    pub last: i32,
}

/// Beams sorted by bin. A beam's *rank* is its position in that order.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct BinTable {
    /// The beam of each rank.
    pub beams: Vec<u32>,
    /// For each bin, and for the end of the turn, the number of beams in earlier bins.
    beams_before: Vec<u32>,
    /// The bin of each rank, padded to whole SIMD vectors with the last bin.
    bins: Vec<i32>,
}

impl BinTable {
    /// Returns the number of bins for this many beams, which is a power of two. Bins that are finer than the
    /// beams let a short edge fall between two beams, and be skipped.
    pub fn bin_count(beams: usize) -> usize {
        (2 * beams).max(256).next_power_of_two()
    }

    /// Fills the table by a stable counting sort, given the bin of each beam.
    pub fn sort(&mut self, bins: &[i32]) {
        let bin_count = Self::bin_count(bins.len());
        self.beams_before.clear();
        self.beams_before.resize(bin_count + 1, 0);
        bins.iter().for_each(|&bin| self.beams_before[bin as usize] += 1);
        let mut total = 0;
        for count in &mut self.beams_before {
            total += *count;
            *count = total;
        }
        self.beams.resize(bins.len(), 0);
        self.bins.clear();
        self.bins.resize(bins.len().next_multiple_of(LANES), bin_count as i32 - 1);
        for (beam, &bin) in bins.iter().enumerate().rev() {
            let rank = &mut self.beams_before[bin as usize];
            *rank -= 1;
            (self.beams[*rank as usize], self.bins[*rank as usize]) = (beam as u32, bin);
        }
    }

    /// Returns the bins that cover some ranks, which is all the bins if the ranks wrap around.
    #[inline(always)]
    pub fn bins_of(&self, ranks: Range<usize>) -> Bins {
        match self.bins.get(ranks) {
            Some(bins @ [first, ..]) => Bins { first: *first, last: bins[bins.len() - 1] },
            _ => Bins { first: 0, last: i32::MAX },
        }
    }

    /// Returns the ranks of the beams in some bins. If the bins wrap around, the range continues past
    /// `turn`, which stands for rank 0 again.
    #[inline(always)]
    pub fn ranks(&self, bins: Bins, turn: usize) -> Range<usize> {
        let end = self.beams_before[bins.last as usize + 1] as usize;
        self.beams_before[bins.first as usize] as usize
            ..end + usize::from(bins.last < bins.first) * turn
    }
}

/// Finds the bins of offsets from a sensor.
#[derive(Clone, Copy)]
pub(crate) struct BinFinder {
    /// The direction of bearing 0, scaled up so that no product underflows.
    zero: [f32; 2],
    bin_count: i32,
}

impl BinFinder {
    /// Creates a finder whose bins start at the unit direction `zero`. Their number must be a power of two.
    #[inline(always)]
    pub fn new(zero: DVec2, bin_count: usize) -> Self {
        /// Offsets range from 2⁻¹⁴⁹ to 2⁴², so this scale keeps their products normal numbers.
        const SCALE: f64 = (1u64 << 60) as f64;
        Self { zero: (zero * SCALE).as_vec2().into(), bin_count: bin_count as i32 }
    }

    pub fn last_bin(&self) -> i32 {
        self.bin_count - 1
    }

    /// Returns the first and the last bin that each non-zero offset may be in.
    #[inline(always)]
    pub fn bin_ranges<S: Simd, F, I>(&self, x: F, y: F) -> [I; 2]
    where
        F: SimdFloat<S, Element = f32>,
        I: SimdInt<S, Element = i32> + SimdCvtTruncate<F>,
    {
        [self.bins(x, y, -MARGIN), self.bins(x, y, MARGIN)]
    }

    /// Returns the bin of each non-zero offset, after adding `shift` to its bearing.
    #[inline(always)]
    pub fn bins<S: Simd, F, I>(&self, x: F, y: F, shift: f32) -> I
    where
        F: SimdFloat<S, Element = f32>,
        I: SimdInt<S, Element = i32> + SimdCvtTruncate<F>,
    {
        let ([cos, sin], count) = (self.zero, self.bin_count as f32);
        let (ahead, left) = (x.mul_add(cos, y * sin), y.mul_sub(cos, x * sin));
        let half_turn = (ahead / (ahead.abs() + left.abs())).mul_add(0.25, 0.25);
        // A full turn is added, so that the shift cannot make the bearing negative.
        let bins: I = (-half_turn.copysign(left) + 1.5).mul_add(count, shift * count).to_int();
        bins & self.last_bin()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fan::directions::SortedBeams;
    use crate::{Fan, Pose};
    use fearless_simd::{Level, dispatch, f32x8, i32x8};

    /// Every beam of these fans lies on the border between two bins, where the margin decides.
    #[test]
    fn a_point_on_a_beam_is_in_that_beams_bins_at_any_heading_and_scale() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let on_diamond = |i: u16| (f64::from(i) / 128.0).atan2(1.0 - f64::from(i) / 128.0) as f32;
        let mut fan = Fan::from_angles((0..=128).map(on_diamond)).unwrap();
        fan.sorted = SortedBeams::starting_at(DVec2::X, &fan.directions, 512.0);
        for scale in [2f32.powi(-100), 1.0, 2f32.powi(40)].repeat(200) {
            let pose = Pose::new([0.0, 0.0], 7.0 * rng.f32()).unwrap();
            for (rank, offset) in
                fan.rays(pose).map(|ray| ray.given_direction().unwrap() * scale).enumerate()
            {
                let bins = dispatch!(Level::new(), simd => {
                    let (x, y) = (f32x8::splat(simd, offset.x), f32x8::splat(simd, offset.y));
                    let [earliest, latest]: [i32x8<_>; 2] = fan.sorted.bin_finder(&pose).bin_ranges(x, y);
                    Bins { first: earliest[0], last: latest[0] }
                });
                let ranks = fan.sorted.table.ranks(bins, fan.beams());
                assert!(ranks.contains(&rank) || ranks.contains(&(rank + fan.beams())), "{pose:?}");
                assert!(ranks.len() <= 3, "{ranks:?}");
            }
        }
    }
}
