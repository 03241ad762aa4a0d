//! raygeom, through the scene's public API, returning whole hits.

use crate::contender::{Answer, Character, Contender, blocked_answer, time_each, timed};
use crate::mode::Mode;
use crate::tasks::{POSES_PER_CLOUD, Scans, SightLines};
use fastrand::Rng;
use raygeom::random::random_point;
use raygeom_benches::workload::Shot;
use raygeom_scene::{
    Aabb, Body, BuildOptions, Capsule, Circle, Hit, Object, ObjectId, Pose, Ray, Scene, Shape,
    Split, ThickRay, Vec2, View, Viewpoint,
};
use std::hint::black_box;
use std::marker::PhantomData;
use std::time::Duration;

/// One way of using raygeom.
pub trait Setting {
    const NAME: &'static str;
    const IS_LINEAR: bool = false;

    fn options(defaults: BuildOptions) -> BuildOptions {
        defaults
    }
}

pub struct Defaults;
pub struct Perimeter;
pub struct Linear;

impl Setting for Defaults {
    const NAME: &'static str = "raygeom";
}

impl Setting for Perimeter {
    const NAME: &'static str = "raygeom-perimeter";

    fn options(defaults: BuildOptions) -> BuildOptions {
        defaults.with_split(Split::Perimeter)
    }
}

impl Setting for Linear {
    const NAME: &'static str = "raygeom-linear";
    const IS_LINEAR: bool = true;
}

pub struct Raygeom<S> {
    scene: Scene,
    ids: Vec<ObjectId>,
    hits: Vec<Option<Hit>>,
    setting: PhantomData<S>,
}

/// The whole hit is shown to `black_box`, so that no part of it can be left uncomputed.
fn answer(hit: &Option<Hit>) -> Answer {
    black_box(hit).as_ref().map(|hit| (hit.distance, hit.normal))
}

impl<S> Raygeom<S> {
    fn list_ids(&mut self) {
        if self.ids.is_empty() {
            self.ids = self.scene.iter().map(|(id, _)| id).collect();
        }
    }
}

impl<S: Setting> Contender for Raygeom<S> {
    const NAME: &'static str = S::NAME;
    type Shapes = Vec<Object>;
    type Ray = Ray;

    fn takes_part(mode: Mode, objects: usize) -> bool {
        !S::IS_LINEAR || (mode == Mode::Single && matches!(objects, 8 | 1000))
    }

    fn shapes(shapes: &[Shape]) -> Vec<Object> {
        shapes.iter().map(|shape| Object::new(shape.clone(), ())).collect()
    }

    fn ray(shot: &Shot) -> Ray {
        shot.ray()
    }

    fn build(objects: Vec<Object>, defaults: BuildOptions) -> Self {
        let scene = Scene::build_with(objects, S::options(defaults));
        Self { scene, ids: Vec::new(), hits: Vec::new(), setting: PhantomData }
    }

    #[inline]
    fn cast(&self, ray: &Ray) -> Answer {
        if S::IS_LINEAR {
            answer(&self.scene.query().linear().cast(ray))
        } else {
            answer(&self.scene.cast(ray))
        }
    }

    fn is_blocked(&self, ray: &Ray) -> bool {
        self.scene.is_blocked(ray)
    }

    fn sweep(&self, ray: &Ray, radius: f32) -> Answer {
        answer(&self.scene.query().sweep(&ThickRay::new(*ray, radius).expect("valid")))
    }

    fn time_body_sweeps(
        &self,
        character: Character,
        rays: &[Ray],
        answers: &mut [Answer],
    ) -> Duration {
        let body = match character {
            Character::Box { half_size } => Aabb::new(-half_size, half_size).map(Body::from),
            Character::Capsule { radius } => {
                Capsule::new([0.0, -radius], [0.0, radius], radius).map(Body::from)
            }
        };
        let body = body.expect("valid");
        time_each(rays, answers, |ray| answer(&self.scene.query().sweep_body(&body, ray)))
    }

    /// Eight shooters step to the next eight origins, which is not timed, and then each fires. The
    /// mask takes in the map and the shooters, so they can hit each other. A volley is so short
    /// that the time to read the clock is taken off.
    ///
    /// Without the filter, the shooters step to another volley's origins, out of the way.
    fn time_volleys(&mut self, rays: &[Ray], radius: f32, is_filtered: bool) -> Duration {
        const MAP: u64 = 0b01;
        const SHOOTERS: u64 = 0b10;
        let body = Circle::new(Vec2::ZERO, radius).expect("valid");
        let shooters: [_; 8] =
            std::array::from_fn(|_| self.scene.insert(Object::new(body, ()).with_layers(SHOOTERS)));
        let volleys = rays.chunks(shooters.len());
        let times = volleys.clone().zip(volleys.rev()).map(|(rays, others)| {
            for (&shooter, ray) in shooters.iter().zip(if is_filtered { rays } else { others }) {
                let pose = Pose::new(ray.origin(), 0.0).expect("valid");
                self.scene.set_pose(shooter, pose).expect("valid");
            }
            let clock_alone = timed(|| ());
            let volley = timed(|| {
                for (&shooter, ray) in shooters.iter().zip(rays) {
                    if is_filtered {
                        answer(
                            &self.scene.query().layers(MAP | SHOOTERS).excluding(shooter).cast(ray),
                        );
                    } else {
                        answer(&self.scene.cast(ray));
                    }
                }
            });
            volley.saturating_sub(clock_alone)
        });
        times.sum()
    }

    fn shift(&mut self, moves: &[(usize, Vec2)]) {
        self.list_ids();
        for &(number, offset) in moves {
            self.scene
                .set_pose(self.ids[number], Pose::new(offset, 0.0).expect("valid"))
                .expect("valid");
        }
    }

    /// Objects are thrown anywhere, taken out and put back, and at last sent home.
    fn churn(&mut self, edits: usize) {
        self.list_ids();
        let (rng, bounds) = (&mut Rng::with_seed(5), self.scene.bounds().expect("not empty"));
        let mut out: Vec<Object> = Vec::new();
        for _ in 0..edits.saturating_sub(self.ids.len()) {
            let position = rng.usize(..self.ids.len());
            match rng.u32(..4) {
                0 if self.ids.len() > 1 => {
                    out.extend(self.scene.remove(self.ids.swap_remove(position)))
                }
                1 if !out.is_empty() => {
                    self.ids.push(self.scene.insert(out.swap_remove(rng.usize(..out.len()))))
                }
                _ => {
                    let home = self.scene[self.ids[position]].shape().bounds().center();
                    let offset = random_point(rng, bounds.min(), bounds.max()) - home;
                    self.shift(&[(position, offset)]);
                }
            }
        }
        self.ids.extend(out.into_iter().map(|object| self.scene.insert(object)));
        rng.shuffle(&mut self.ids);
        self.shift(&(0..self.ids.len()).map(|number| (number, Vec2::ZERO)).collect::<Vec<_>>());
    }

    fn time_batch(&mut self, rays: &[Ray], threads: usize, answers: &mut [Answer]) -> Duration {
        let Self { scene, hits, .. } = self;
        hits.resize(rays.len(), None);
        let mut run = || timed(|| scene.query().cast_batch(rays, hits));
        let time = match threads {
            1 => run(),
            _ => rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .expect("threads")
                .install(run),
        };
        answers.iter_mut().zip(&self.hits).for_each(|(slot, hit)| *slot = answer(hit));
        time
    }

    fn time_sparse_fans(&mut self, scans: &Scans, _: &[Ray], answers: &mut [Answer]) -> Duration {
        let Scans { fan, poses, .. } = scans;
        let times = poses.iter().zip(answers.chunks_mut(fan.beams())).map(|(&pose, answers)| {
            let time = timed(|| self.scene.query().scan(fan, pose, &mut self.hits));
            answers.iter_mut().zip(&self.hits).for_each(|(slot, hit)| *slot = answer(hit));
            time
        });
        times.sum()
    }

    fn time_clouds(&mut self, scans: &Scans, _: &[Ray], answers: &mut [Answer]) -> Duration {
        let Scans { fan, poses, .. } = scans;
        let mut ranges = vec![0.0; POSES_PER_CLOUD * fan.beams()];
        let clouds = poses.chunks(POSES_PER_CLOUD).zip(answers.chunks_mut(ranges.len()));
        let times = clouds.map(|(poses, answers)| {
            let time = timed(|| self.scene.query().scan_ranges_batch(fan, poses, &mut ranges));
            for (slot, &range) in answers.iter_mut().zip(&ranges) {
                *slot = range.is_finite().then_some((range, Vec2::ZERO));
            }
            time
        });
        times.sum()
    }

    fn time_sight_matrix(&self, lines: &SightLines, _: &[Ray], answers: &mut [Answer]) -> Duration {
        let viewers = lines.viewers.iter().map(|&point| Viewpoint::new(point).expect("valid"));
        let (viewers, mut sees) = (viewers.collect::<Vec<_>>(), vec![false; answers.len()]);
        let time = timed(|| self.scene.query().sight_matrix(&viewers, &lines.targets, &mut sees));
        answers.iter_mut().zip(sees).for_each(|(slot, sees)| *slot = blocked_answer(!sees));
        time
    }

    fn time_views(&mut self, scans: &Scans, _: &[Ray], _: &mut [Answer]) -> Duration {
        let mut view = View::default();
        timed(|| {
            for pose in &scans.poses {
                let viewpoint = Viewpoint::new(pose.position())
                    .and_then(|viewpoint| viewpoint.with_range(scans.fan.max_range()));
                self.scene.query().view_into(&viewpoint.expect("valid"), black_box(&mut view));
            }
        })
    }
}
