//! Many random rays, with the tree and without, a few at a time.

use crate::editor::{Editor, query_shown};
use crate::model::Body;
use crate::platform::Job;
use fastrand::Rng;
use raygeom::random::{random_direction, random_point};
use raygeom_scene::{Aabb, BuildOptions, Hit, Query, Ray, Scene, Vec2};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use web_time::Instant;

/// How many of the rays are kept, to be drawn.
const SAMPLE: usize = 400;
/// About how many shapes a linear scan tests in one step.
const TESTS_PER_STEP: usize = 500_000;
const MOST_RAYS_PER_STEP: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub rays: usize,
    /// The share of the scene's width and height over which the origins spread.
    pub spread: f32,
    /// The rays' length, as a share of the scene's diagonal.
    pub length: f32,
}

#[derive(Debug)]
pub struct Outcome {
    pub rays: usize,
    pub hits: usize,
    pub with_tree: Duration,
    pub without_tree: Duration,
    pub routes_agree: bool,
    /// Some rays from start to end, and whether each hit.
    pub sample: Vec<([Vec2; 2], bool)>,
}

#[derive(Debug, Default)]
struct Progress {
    /// The tree's pass is over almost at once, so this is the share of the linear one that is done.
    share: f32,
    outcome: Option<Outcome>,
}

/// The document's revision, its hidden layers and its tree's options.
type Subject = (u64, u64, BuildOptions);

#[derive(Debug)]
pub struct Experiment {
    pub setup: Setup,
    pub outcome: Option<Outcome>,
    /// The job ends once this is dropped.
    run: Option<Arc<Mutex<Progress>>>,
    /// What the run or the outcome is of.
    subject: Option<(Setup, Subject)>,
}

impl Default for Experiment {
    fn default() -> Self {
        Self {
            setup: Setup { rays: 130_000, spread: 1.0, length: 0.5 },
            outcome: None,
            run: None,
            subject: None,
        }
    }
}

impl Experiment {
    /// Gives the job, for the platform to run.
    pub fn start(&mut self, scene: Arc<Scene<Body>>, hidden_layers: u64) -> Job {
        self.cancel();
        let (setup, progress) = (self.setup, Arc::downgrade(self.run.insert(Arc::default())));
        let [mut tree, mut scan] = [(); 2].map(|()| Pass::new(rays(scene.bounds(), setup)));
        Box::new(move || {
            let query = query_shown(&scene, hidden_layers);
            let scanned = (TESTS_PER_STEP / scene.len().max(1)).clamp(1, MOST_RAYS_PER_STEP);
            let is_done = !tree.step(&query, MOST_RAYS_PER_STEP)
                && !scan.step(&query.clone().linear(), scanned);
            let outcome = is_done.then(|| Outcome {
                rays: setup.rays,
                hits: tree.hits,
                with_tree: tree.time,
                without_tree: scan.time,
                routes_agree: tree.digest.finish() == scan.digest.finish(),
                sample: rays(scene.bounds(), setup)
                    .take(SAMPLE)
                    .map(|ray| drawn(&query, &ray))
                    .collect(),
            });
            let latest = Progress { share: scan.cast as f32 / setup.rays as f32, outcome };
            let is_wanted = progress
                .upgrade()
                .is_some_and(|shared| shared.lock().map(|mut shared| *shared = latest).is_ok());
            if is_wanted && !is_done { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }

    /// Stops a run, and forgets the last outcome.
    pub fn cancel(&mut self) {
        (self.run, self.outcome) = (None, None);
    }

    /// Cancels the run or forgets the outcome, if the scene or the setup has changed since it began.
    pub fn forget_if_outdated(&mut self, editor: &Editor) {
        let subject =
            (editor.history.revision(), editor.hidden_layers, editor.document.scene().options());
        if self.subject.replace((self.setup, subject)) != Some((self.setup, subject)) {
            self.cancel();
        }
    }

    /// Collects a finished run, and returns whether there was one.
    pub fn poll(&mut self) -> bool {
        let Some(outcome) = self.run.as_ref().and_then(|run| run.lock().ok()?.outcome.take())
        else {
            return false;
        };
        (self.run, self.outcome) = (None, Some(outcome));
        true
    }

    /// While a run is going, the share of it that is done.
    pub fn progress(&self) -> Option<f32> {
        Some(self.run.as_ref()?.lock().ok()?.share)
    }
}

fn rays(bounds: Option<Aabb>, setup: Setup) -> impl Iterator<Item = Ray> {
    let (center, size) =
        bounds.map_or((Vec2::ZERO, Vec2::splat(20.0)), |bounds| (bounds.center(), bounds.size()));
    let (half, mut rng) = (size * setup.spread / 2.0, Rng::with_seed(1));
    (0..setup.rays).flat_map(move |_| {
        let origin = random_point(&mut rng, center - half, center + half);
        Ray::new(origin, random_direction(&mut rng))?
            .with_max_distance(size.length() * setup.length)
    })
}

fn drawn(query: &Query<'_, Body>, ray: &Ray) -> ([Vec2; 2], bool) {
    let hit = query.cast(ray);
    ([ray.origin(), hit.map_or(ray.point_at(ray.max_distance()), |hit| hit.point)], hit.is_some())
}

/// All the rays, by one route.
struct Pass<R> {
    rays: R,
    cast: usize,
    hits: usize,
    time: Duration,
    /// Of every bit of every hit, so that the routes can be compared without keeping them all.
    digest: DefaultHasher,
}

impl<R: Iterator<Item = Ray>> Pass<R> {
    fn new(rays: R) -> Self {
        Self { rays, cast: 0, hits: 0, time: Duration::ZERO, digest: DefaultHasher::new() }
    }

    /// Casts up to `count` more rays, and returns whether there were any.
    fn step(&mut self, query: &Query<'_, Body>, count: usize) -> bool {
        let batch: Vec<_> = self.rays.by_ref().take(count).collect();
        let (mut hits, start) = (Vec::with_capacity(batch.len()), Instant::now());
        hits.extend(batch.iter().map(|ray| query.cast(ray)));
        self.time += if batch.is_empty() { Duration::ZERO } else { start.elapsed() };
        for hit in hits {
            self.hits += usize::from(hit.is_some());
            let numbers =
                |hit: &Hit| [hit.distance, hit.point.x, hit.point.y, hit.normal.x, hit.normal.y];
            hit.map(|hit| (hit.object, hit.edge, numbers(&hit).map(f32::to_bits)))
                .hash(&mut self.digest);
        }
        self.cast += batch.len();
        !batch.is_empty()
    }
}
