//! A fan's beams in the order of their bearings, sixteen at a time.

use super::beam_direction;
use super::bearing::{BinFinder, BinTable};
use crate::{Pose, Vec2};
use glam::DVec2;
use raygeom_core::internal::{angle_of, rotation_of, unit_vector};
use std::f64::consts::TAU;

pub(super) const LANES: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SortedBeams {
    pub table: BinTable,
    /// The direction of each rank.
    pub directions: Vec<LocalDirections>,
    /// Roughly how many beams a full turn would have at this spacing.
    pub beams_per_turn: f64,
    /// The direction of bearing 0 at a heading of zero.
    zero: DVec2,
}

impl SortedBeams {
    /// Puts bearing 0 in the middle of the widest gap between beams, so that few ranges wrap around.
    pub fn new(directions: &[DVec2]) -> Self {
        let mut angles: Vec<f64> =
            directions.iter().map(|&direction| angle_of(direction)).collect();
        angles.sort_by(f64::total_cmp);
        angles.push(angles[0] + TAU);
        let gaps = angles.windows(2).map(|pair| (pair[1] - pair[0], pair[0]));
        let (widest_gap, gap_start) =
            gaps.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a fan has a beam");
        let beams_per_turn = (directions.len() - 1) as f64 * TAU / (TAU - widest_gap).max(1e-6);
        Self::starting_at(unit_vector(gap_start + widest_gap / 2.0), directions, beams_per_turn)
    }

    pub fn starting_at(zero: DVec2, directions: &[DVec2], beams_per_turn: f64) -> Self {
        let bearing = |&direction: &DVec2| {
            let (ahead, left) = (zero.dot(direction), zero.perp_dot(direction));
            0.5 - (0.25 + 0.25 * ahead / (ahead.abs() + left.abs())).copysign(left)
        };
        // Sorting within each bin too keeps a narrow fan's neighbouring beams in one SIMD vector.
        let mut sorted: Vec<(f64, u32)> = directions.iter().map(bearing).zip(0..).collect();
        sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let count = BinTable::bin_count(sorted.len()) as f64;
        let bins: Vec<_> =
            sorted.iter().map(|(bearing, _)| (bearing * count).min(count - 1.0) as i32).collect();
        let mut table = BinTable::default();
        table.sort(&bins);
        table.beams = sorted.into_iter().map(|(_, beam)| beam).collect();
        let block = |beams: &[u32]| {
            LocalDirections::new(beams.iter().map(|&beam| directions[beam as usize]))
        };
        Self {
            directions: table.beams.chunks(LANES).map(block).collect(),
            table,
            beams_per_turn,
            zero,
        }
    }

    #[inline(always)]
    pub fn bin_finder(&self, pose: &Pose) -> BinFinder {
        BinFinder::new(
            rotation_of(pose).rotate(self.zero),
            BinTable::bin_count(self.table.beams.len()),
        )
    }
}

/// Sixteen directions at a heading of zero.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct LocalDirections {
    x: [f64; LANES],
    y: [f64; LANES],
}

/// Sixteen directions exactly as they are cast, and their lengths, which are 1 to within rounding error.
pub(super) struct WorldDirections {
    pub x: [f32; LANES],
    pub y: [f32; LANES],
    pub speed: [f64; LANES],
}

impl LocalDirections {
    /// Any spare lanes point along +x.
    fn new(directions: impl Iterator<Item = DVec2>) -> Self {
        let mut block = Self { x: [1.0; LANES], y: [0.0; LANES] };
        for (lane, direction) in directions.enumerate() {
            (block.x[lane], block.y[lane]) = direction.into();
        }
        block
    }

    /// Each local array is filled by a loop of its own, which is the form that the compiler vectorises.
    #[inline(always)]
    pub fn rotated(&self, pose: &Pose) -> WorldDirections {
        let (mut x, mut y, mut speed) = ([0.0; LANES], [0.0; LANES], [0.0; LANES]);
        for lane in 0..LANES {
            let local = DVec2::new(self.x[lane], self.y[lane]);
            (x[lane], y[lane]) = beam_direction(rotation_of(pose), local).into();
        }
        for lane in 0..LANES {
            speed[lane] = Vec2::new(x[lane], y[lane]).as_dvec2().length();
        }
        WorldDirections { x, y, speed }
    }
}
