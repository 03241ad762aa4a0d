//! The seeded scenes and rays that every speed figure is measured on.

mod generated;
mod maps;
mod pieces;

pub use pieces::{Piece, pieces_of};

use crate::oracle::edges_of;
use anyhow::{Context, Result};
use fastrand::Rng;
use raygeom::random::{random_direction, random_point};
use raygeom_scene::{BuildOptions, Object, Ray, Scene, Shape, Vec2};
use std::path::Path;

/// Public maps as people have them, opened with the default options.
pub const REAL_MAPS: [&str; 6] =
    ["berlin-map", "den520d", "tb3", "stata", "utrecht-map", "floor-plan"];

/// Scenes of small convex pieces, which every peer takes as they are.
pub const CONVEX_PIECES: [&str; 7] =
    ["eight", "scatter-1k", "scatter-100k", "scatter-1m", "mixed", "berlin", "utrecht"];

/// Scenes that are each made to expose one weakness.
pub const SPECIAL_CASES: [&str; 11] = [
    "concave",
    "tile-lines",
    "outlier",
    "parallel-300",
    "parallel-3000",
    "parallel-3000-turned",
    "walls-flat-boxes",
    "walls-hulls",
    "walls-polylines",
    "walls-thin-boxes",
    "outline-100k",
];

/// How many rays a workload has, apart from `parallel-3000-turned`.
pub const RAYS: usize = 131_072;

/// A scene and the rays to cast at it.
pub struct Workload {
    /// Its name.
    pub name: String,
    /// The shapes, in world coordinates.
    pub shapes: Vec<Shape>,
    /// What a user who gives no options gets: those of the opened file, or of `Scene::build`.
    pub options: BuildOptions,
    /// The rays. Each starts in free space.
    pub rays: Vec<Shot>,
    /// How far beams and views reach.
    pub range: f32,
}

/// A ray in the form that every contender starts from.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    /// Where it starts.
    pub origin: Vec2,
    /// Its direction, of unit length.
    pub direction: Vec2,
    /// How far it goes.
    pub range: f32,
}

impl Shot {
    /// As raygeom's ray.
    pub fn ray(&self) -> Ray {
        let ray = Ray::new(self.origin, self.direction);
        ray.and_then(|ray| ray.with_max_distance(self.range)).expect("workloads hold valid rays")
    }
}

/// A workload before its rays are drawn.
struct Plan {
    shapes: Vec<Shape>,
    /// The least and the greatest corner of the area in which rays start.
    field: [Vec2; 2],
    range: f32,
    aim: Aim,
}

/// How rays are drawn.
#[derive(Clone, Copy)]
enum Aim {
    /// From anywhere in the field, in any direction.
    Anywhere,
    /// From within this distance of a vertex, since most of the field is far from everything.
    NearVertex(f32),
    /// From one point of the field to another.
    BetweenPoints,
    /// From a point with whole coordinates, along an axis or a diagonal.
    AlongLattice,
}

impl Workload {
    /// A workload from one of the three lists, or `scatter-10k`. Files are looked for in `scenes`
    /// and the folders below it.
    pub fn named(name: &str, scenes: Option<&Path>) -> Result<Self> {
        let rng = &mut Rng::with_seed(7);
        let (plan, options) = match maps::find(name) {
            Some(map) => map.open(scenes.context("this workload needs --scenes")?)?,
            None => (generated::plan(name, rng)?, BuildOptions::default()),
        };
        // The convex pieces stand for scenes that a program makes, even those that come from a file.
        let options = if REAL_MAPS.contains(&name) { options } else { BuildOptions::default() };
        // Among turned walls, a ray takes the peers a thousand times as long as elsewhere.
        let rays = plan.draw_rays(rng, if name.ends_with("-turned") { RAYS / 32 } else { RAYS });
        Ok(Self { name: name.to_owned(), shapes: plan.shapes, options, rays, range: plan.range })
    }

    /// Whether the workload of this name is read from a file.
    pub fn needs_file(name: &str) -> bool {
        maps::find(name).is_some()
    }

    /// The radius of a swept circle, and of a shooter.
    pub fn body_radius(&self) -> f32 {
        0.003 * self.range
    }
}

impl Plan {
    fn draw_rays(&self, rng: &mut Rng, count: usize) -> Vec<Shot> {
        let [min, max] = self.field;
        let vertices: Vec<_> = match self.aim {
            Aim::NearVertex(_) => self.shapes.iter().flat_map(edges_of).map(|[v, _]| v).collect(),
            _ => Vec::new(),
        };
        let propose = || {
            let (origin, direction) = (random_point(rng, min, max), random_direction(rng));
            let shot = Shot { origin, direction, range: self.range };
            match self.aim {
                Aim::Anywhere => shot,
                Aim::NearVertex(reach) => {
                    let vertex = vertices[rng.usize(..vertices.len())];
                    let offset = random_direction(rng) * reach * rng.f32().sqrt();
                    Shot { origin: vertex + offset, ..shot }
                }
                Aim::BetweenPoints => {
                    let end = random_point(rng, min, max);
                    let (direction, range) = (end - origin).normalize_and_length();
                    Shot { origin, direction, range }
                }
                Aim::AlongLattice => {
                    let direction = (direction * 1.3).round().normalize();
                    Shot { origin: origin.floor(), direction, ..shot }
                }
            }
        };
        let scene = scene_of(&self.shapes);
        let is_free = |shot: &Shot| !scene.is_blocked(&Shot { range: 0.0, ..*shot }.ray());
        std::iter::repeat_with(propose).filter(is_free).take(count).collect()
    }
}

/// A scene of copies of the shapes, with the default options.
pub fn scene_of(shapes: &[Shape]) -> Scene {
    shapes.iter().map(|shape| Object::new(shape.clone(), ())).collect()
}
