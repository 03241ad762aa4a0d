//! Which of many targets each of many viewers sees.
//!
//! Each viewer gets a depth buffer with one beam for each target, which ends at that target. A beam's direction is
//! rounded, but the buffer's error bounds allow for that, so every answer that it is certain of is the exact one.

use super::bearing::{BinFinder, BinTable};
use super::coverage::MAX_INVERSE_DEPTH;
use super::depth_buffer::DepthBuffer;
use crate::parallel::{chunk_size, in_chunks};
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Hit, MAX_COORDINATE, Object, ObjectId, Query, Ray, Vec2, Viewpoint};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, i32x8};
use glam::DVec2;
use raygeom_core::internal::{snap_angle, unit_vector};

thread_local! {
    static SIGHT_LINES: Scratch<SightLines> = Scratch::default();
}

impl<T: Sync, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool + Sync,
    H: Fn(&Hit, &Object<T>) -> bool + Sync,
{
    /// Overwrites `visible` with whether each viewer sees each target. The result for viewer `v`
    /// and target `t` is at `v * targets.len() + t`.
    ///
    /// A target is visible if it is within the viewer's range and cone, both inclusive, and
    /// [`is_blocked`](Self::is_blocked) is false for the [`Ray::between`] the viewer and the
    /// target. A target that is not finite or is beyond ±10¹² is never visible. With the `parallel`
    /// feature this runs on the current rayon pool.
    ///
    /// ```
    /// # use raygeom_scene::{Aabb, Object, Scene, Vec2, Viewpoint};
    /// let scene = Scene::build([Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, "pillar")]);
    /// let guards = [Viewpoint::new([0.0, 0.0])?.with_range(20.0)?.with_cone(0.0, 2.0)?];
    /// let thieves = [Vec2::new(9.0, 0.0), Vec2::new(9.0, 5.0), Vec2::new(-3.0, 0.0)];
    ///
    /// let mut visible = Vec::new();
    /// scene.query().sight_matrix(&guards, &thieves, &mut visible);
    /// assert_eq!(visible, [false, true, false]);
    /// # Ok::<(), raygeom_scene::GeometryError>(())
    /// ```
    pub fn sight_matrix(&self, viewers: &[Viewpoint], targets: &[Vec2], visible: &mut Vec<bool>) {
        visible.clear();
        visible.resize(viewers.len() * targets.len(), false);
        if !visible.is_empty() {
            let size = chunk_size(targets.len());
            in_chunks(viewers, visible, targets.len(), size..=size, |viewers, visible| {
                self.search().sight_matrix(viewers, targets, visible);
            });
        }
    }
}

/// One viewer's sight lines. The vectors, apart from `undecided`, have an element for each beam.
#[derive(Default)]
struct SightLines {
    targets: Vec<usize>,
    x: Vec<f32>,
    y: Vec<f32>,
    inverse_lengths: Vec<f32>,
    bins: Vec<i32>,
    table: BinTable,
    buffer: DepthBuffer,
    /// The targets that need a ray of their own.
    undecided: Vec<usize>,
}

impl Search<'_> {
    fn sight_matrix(&self, viewers: &[Viewpoint], targets: &[Vec2], visible: &mut [bool]) {
        with_scratch(&SIGHT_LINES, |lines| {
            for (viewer, visible) in viewers.iter().zip(visible.chunks_mut(targets.len())) {
                lines.aim(viewer, targets);
                if self.suits_depth_buffer(lines.targets.len() as f64)
                    && self.draw_sight_lines(viewer, lines)
                {
                    lines.read_buffer(visible);
                } else {
                    lines.undecided.extend(&lines.targets);
                }
                let ray_to = |&target: &usize| {
                    Some((target, Ray::between(viewer.position(), targets[target]).ok()?))
                };
                let rays = lines.undecided.iter().filter_map(ray_to);
                self.in_waves(rays, Self::is_blocked_batch, |target, is_blocked| {
                    visible[target] = !is_blocked;
                });
            }
        });
    }

    /// Returns false if the viewer is in or on an object.
    fn draw_sight_lines(&self, viewer: &Viewpoint, lines: &mut SightLines) -> bool {
        let SightLines { targets, x, y, inverse_lengths, bins, table, buffer, .. } = lines;
        let (count, padded) = (targets.len(), targets.len().next_multiple_of(8));
        let finder = BinFinder::new(DVec2::X, BinTable::bin_count(count));
        x.resize(padded, 1.0);
        y.resize(padded, 0.0);
        bins.resize(padded, 0);
        with_simd!(self.level(), simd => {
            for ((x, y), bins) in x.as_chunks().0.iter().zip(y.as_chunks().0).zip(bins.as_chunks_mut().0) {
                *bins = finder.bins::<_, _, i32x8<_>>(f32x8::simd_from(simd, *x), f32x8::simd_from(simd, *y), 0.0).into();
            }
        });
        table.sort(&bins[..count]);
        let beams = table
            .beams
            .iter()
            .map(|&beam| [x[beam as usize], y[beam as usize], inverse_lengths[beam as usize]]);
        buffer.reset_for_occlusion(viewer.position(), viewer.range().next_up(), beams);
        self.draw(table, finder, buffer).is_continue()
    }
}

impl SightLines {
    /// Makes a beam for each target in the viewer's range and cone.
    fn aim(&mut self, viewer: &Viewpoint, targets: &[Vec2]) {
        let Self { targets: selected, x, y, inverse_lengths, undecided, .. } = self;
        [&mut *x, y, inverse_lengths].into_iter().for_each(Vec::clear);
        [&mut *selected, undecided].into_iter().for_each(Vec::clear);
        let cone = viewer.cone().map(Cone::new);
        for (number, target) in targets.iter().enumerate() {
            let offset = target.as_dvec2() - viewer.position().as_dvec2();
            let length = offset.length();
            let is_valid = target.abs().cmple(Vec2::splat(MAX_COORDINATE)).all();
            if !(is_valid
                && length as f32 <= viewer.range()
                && cone.as_ref().is_none_or(|cone| cone.contains(offset, length)))
            {
                continue;
            }
            let inverse_length = length.recip();
            if inverse_length < MAX_INVERSE_DEPTH.into() {
                selected.push(number);
                x.push((offset.x * inverse_length) as f32);
                y.push((offset.y * inverse_length) as f32);
                inverse_lengths.push(inverse_length as f32);
            } else {
                undecided.push(number);
            }
        }
    }

    fn read_buffer(&mut self, visible: &mut [bool]) {
        for (rank, &beam) in self.table.beams.iter().enumerate() {
            let target = self.targets[beam as usize];
            match self.buffer.is_blocked(rank) {
                Some(is_blocked) => visible[target] = !is_blocked,
                None => self.undecided.push(target),
            }
        }
    }
}

/// A viewer's cone: the unit vectors at its heading, and at half its field of view.
struct Cone {
    axis: DVec2,
    half_width: DVec2,
}

impl Cone {
    fn new((heading, field_of_view): (f32, f32)) -> Self {
        Self {
            axis: unit_vector(snap_angle(heading)),
            half_width: unit_vector(snap_angle(field_of_view) / 2.0),
        }
    }

    /// True if the angle between the axis and an offset of this length is at most the half width.
    fn contains(&self, offset: DVec2, length: f64) -> bool {
        /// In radians. It covers the rounding of the two unit vectors, so that a target on the cone's edge is inside.
        const TOLERANCE: f64 = 1e-12;
        let folded = DVec2::new(self.axis.dot(offset), self.axis.perp_dot(offset).abs());
        // The cross product alone cannot tell a target straight behind from one on the edge of a very thin cone.
        folded.perp_dot(self.half_width) >= -TOLERANCE * length
            && (folded.x >= 0.0 || self.half_width.x <= 0.0)
    }
}
