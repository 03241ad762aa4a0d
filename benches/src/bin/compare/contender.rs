//! What each library has to offer to be compared.

use crate::mode::Mode;
use crate::tasks::{Scans, SightLines};
use raygeom_benches::workload::Shot;
use raygeom_scene::{BuildOptions, Shape, Vec2};
use std::time::{Duration, Instant};

/// A ray's distance and normal, or none for a miss.
pub type Answer = Option<(f32, Vec2)>;

/// Returns the answer of a query that says only whether a ray is blocked.
pub fn blocked_answer(is_blocked: bool) -> Answer {
    is_blocked.then_some((0.0, Vec2::ZERO))
}

/// A character that is as tall as the swept circle, and half as wide.
#[derive(Clone, Copy)]
pub enum Character {
    Box {
        half_size: Vec2,
    },
    /// Its axis reaches a radius above and below its origin.
    Capsule {
        radius: f32,
    },
}

pub trait Contender: Sized {
    const NAME: &'static str;
    /// The shapes and a ray in the library's own form. Making them is not timed.
    type Shapes;
    type Ray;

    fn takes_part(mode: Mode, objects: usize) -> bool;
    fn shapes(shapes: &[Shape]) -> Self::Shapes;
    fn ray(shot: &Shot) -> Self::Ray;
    /// `defaults` are the options that a user of raygeom gets for these shapes. A peer has its own.
    fn build(shapes: Self::Shapes, defaults: BuildOptions) -> Self;
    fn cast(&self, ray: &Self::Ray) -> Answer;

    fn is_blocked(&self, ray: &Self::Ray) -> bool {
        self.cast(ray).is_some()
    }

    fn sweep(&self, _ray: &Self::Ray, _radius: f32) -> Answer {
        unreachable!("{} takes no part in sweeps", Self::NAME);
    }

    fn time_body_sweeps(&self, _: Character, _rays: &[Self::Ray], _: &mut [Answer]) -> Duration {
        unreachable!("{} takes no part in sweeps", Self::NAME);
    }

    /// Casts each ray from the middle of a shooter of this radius, whom it must leave out.
    fn time_volleys(&mut self, _rays: &[Self::Ray], _radius: f32, _is_filtered: bool) -> Duration {
        unreachable!("{} takes no part in filtered casts", Self::NAME);
    }

    /// Sets objects, by number, at offsets from where they were built, ready to be cast at.
    fn shift(&mut self, _moves: &[(usize, Vec2)]) {
        unreachable!("{} takes no part in frames", Self::NAME);
    }

    /// Moves, inserts and removes at random, and ends with the scene that it began with.
    fn churn(&mut self, _edits: usize) {
        unreachable!("{} takes no part in churn", Self::NAME);
    }

    fn time_singles(&self, rays: &[Self::Ray], answers: &mut [Answer]) -> Duration {
        time_each(rays, answers, |ray| self.cast(ray))
    }

    fn time_batch(
        &mut self,
        rays: &[Self::Ray],
        _threads: usize,
        answers: &mut [Answer],
    ) -> Duration {
        self.time_singles(rays, answers)
    }

    fn time_dense_fans(
        &mut self,
        scans: &Scans,
        beams: &[Self::Ray],
        answers: &mut [Answer],
    ) -> Duration {
        self.time_sparse_fans(scans, beams, answers)
    }

    fn time_sparse_fans(
        &mut self,
        _: &Scans,
        beams: &[Self::Ray],
        answers: &mut [Answer],
    ) -> Duration {
        self.time_singles(beams, answers)
    }

    fn time_clouds(&mut self, _: &Scans, beams: &[Self::Ray], answers: &mut [Answer]) -> Duration {
        self.time_singles(beams, answers)
    }

    fn time_blocked(&self, rays: &[Self::Ray], answers: &mut [Answer]) -> Duration {
        time_each(rays, answers, |ray| blocked_answer(self.is_blocked(ray)))
    }

    fn time_sight_matrix(
        &self,
        _: &SightLines,
        rays: &[Self::Ray],
        answers: &mut [Answer],
    ) -> Duration {
        self.time_blocked(rays, answers)
    }

    /// A library that has no views stands in for them with dense fans.
    fn time_views(
        &mut self,
        scans: &Scans,
        beams: &[Self::Ray],
        answers: &mut [Answer],
    ) -> Duration {
        self.time_dense_fans(scans, beams, answers)
    }
}

pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

#[inline]
pub fn time_each<R>(rays: &[R], answers: &mut [Answer], cast: impl Fn(&R) -> Answer) -> Duration {
    timed(|| rays.iter().zip(answers).for_each(|(ray, answer)| *answer = cast(ray)))
}
