//! How any contender is timed in each mode.

use crate::contender::{Answer, Character, Contender, time_each, timed};
use crate::mode::Mode;
use crate::tasks::Tasks;
use fastrand::Rng;
use raygeom::random::random_direction;
use raygeom_benches::workload::Workload;
use raygeom_scene::Vec2;
use std::time::Duration;

const FRAMES_PER_ROUND: usize = 12;
const RAYS_PER_FRAME: usize = 10_000;
const CHURN_EDITS: usize = 1_000_000;

/// A contender with its types hidden.
pub trait Entrant {
    fn name(&self) -> &'static str;
    /// One round, in nanoseconds a ray, an object or a frame, if it takes part.
    fn time(&mut self, mode: Mode) -> Option<f64>;
    /// The last round's answers, where the mode has any that can be compared.
    fn answers(&self) -> &[Answer];
}

pub fn enter<'a, C: Contender + 'a>(tasks: &'a Tasks<'a>) -> Box<dyn Entrant + 'a> {
    let offsets = vec![Vec2::ZERO; tasks.workload.shapes.len()];
    Box::new(Running::<C> {
        tasks,
        built: None,
        edited_in: None,
        answers: Vec::new(),
        rng: Rng::with_seed(3),
        offsets,
    })
}

struct Running<'a, C> {
    tasks: &'a Tasks<'a>,
    built: Option<C>,
    /// The mode that has edited `built`. Any other mode starts from a new scene.
    edited_in: Option<Mode>,
    answers: Vec<Answer>,
    /// Each contender draws the same moves, and adds them up here.
    rng: Rng,
    offsets: Vec<Vec2>,
}

impl<C: Contender> Entrant for Running<'_, C> {
    fn name(&self) -> &'static str {
        C::NAME
    }

    fn time(&mut self, mode: Mode) -> Option<f64> {
        let shapes = &self.tasks.workload.shapes;
        if !C::takes_part(mode, shapes.len()) {
            return None;
        }
        if self.edited_in.is_some_and(|edited_in| edited_in != mode) {
            (self.built, self.edited_in) = (None, None);
        }
        self.answers.clear();
        let (time, count) = match mode {
            Mode::Build => {
                self.built = None;
                let (shapes_to_build, options) = (C::shapes(shapes), self.tasks.workload.options);
                (timed(|| self.built = Some(C::build(shapes_to_build, options))), shapes.len())
            }
            Mode::Frame => (self.time_frames(mode, 10), FRAMES_PER_ROUND),
            Mode::FrameAll => (self.time_frames(mode, 1), FRAMES_PER_ROUND),
            _ => (self.time_rays(mode), self.tasks.shots(mode).len()),
        };
        Some(time.as_secs_f64() * 1e9 / count as f64)
    }

    fn answers(&self) -> &[Answer] {
        &self.answers
    }
}

impl<C: Contender> Running<'_, C> {
    fn time_rays(&mut self, mode: Mode) -> Duration {
        let built = self.built.get_or_insert_with(|| build(self.tasks.workload));
        if mode == Mode::Churned && self.edited_in.replace(mode).is_none() {
            built.churn(CHURN_EDITS);
        }
        let rays: Vec<_> = self.tasks.shots(mode).iter().map(C::ray).collect();
        self.answers.resize(rays.len(), None);
        let (answers, radius) = (&mut self.answers[..], self.tasks.workload.body_radius());
        match mode {
            Mode::Batch => built.time_batch(&rays, 1, answers),
            Mode::BatchOnTwoThreads => built.time_batch(&rays, 2, answers),
            Mode::Fan => built.time_dense_fans(&self.tasks.dense, &rays, answers),
            Mode::SparseFan => built.time_sparse_fans(&self.tasks.sparse, &rays, answers),
            Mode::View => {
                let time = built.time_views(&self.tasks.dense, &rays, answers);
                self.answers.clear();
                time
            }
            Mode::Filtered | Mode::AmongMoves => {
                let time = built.time_volleys(&rays, radius, mode == Mode::Filtered);
                (self.built, self.answers) = (None, Vec::new());
                time
            }
            Mode::Sweep => time_each(&rays, answers, |ray| built.sweep(ray, radius)),
            Mode::SweepBox => built.time_body_sweeps(
                Character::Box { half_size: Vec2::new(radius / 2.0, radius) },
                &rays,
                answers,
            ),
            Mode::SweepCapsule => {
                built.time_body_sweeps(Character::Capsule { radius: radius / 2.0 }, &rays, answers)
            }
            Mode::Cloud => built.time_clouds(&self.tasks.clouds, &rays, answers),
            Mode::SightMatrix => built.time_sight_matrix(&self.tasks.sight_lines, &rays, answers),
            Mode::Blocked => built.time_blocked(&rays, answers),
            _ => built.time_singles(&rays, answers),
        }
    }

    /// In each frame one object in `one_in` moves by a quarter of a unit, and then rays are cast.
    fn time_frames(&mut self, mode: Mode, one_in: u32) -> Duration {
        if self.edited_in.replace(mode).is_none() {
            self.offsets.fill(Vec2::ZERO);
        }
        let built = self.built.get_or_insert_with(|| build(self.tasks.workload));
        let mut answers = vec![None; RAYS_PER_FRAME];
        let frames = self.tasks.workload.rays.chunks(RAYS_PER_FRAME).take(FRAMES_PER_ROUND);
        let times = frames.map(|shots| {
            let mut moves = Vec::new();
            for (number, offset) in self.offsets.iter_mut().enumerate() {
                if self.rng.u32(..one_in) == 0 {
                    *offset += random_direction(&mut self.rng) * 0.25;
                    moves.push((number, *offset));
                }
            }
            let rays: Vec<_> = shots.iter().map(C::ray).collect();
            timed(|| built.shift(&moves)) + built.time_batch(&rays, 1, &mut answers)
        });
        times.sum()
    }
}

fn build<C: Contender>(workload: &Workload) -> C {
    C::build(C::shapes(&workload.shapes), workload.options)
}
