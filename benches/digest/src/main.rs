//! Prints a hash of the results of each query, on seeded scenes. Every processor must print the same.

mod inputs;

use inputs::{Random, mixed_scene, tangled_scene, tiled_scene};
use raygeom_character::Character;
use raygeom_scene::{
    Aabb, Body, Capsule, Fan, GeometryError, Pose, Query, Ray, Scene, ThickRay, Vec2, View,
    Viewpoint,
};
use std::collections::BTreeMap;
use std::fmt::Debug;

const ROUNDS: usize = 250;
const CROWD_ROUNDS: usize = 10;

/// The FNV-1a hash of each query's results, by its name.
#[derive(Default)]
struct Digest(BTreeMap<&'static str, u64>);

impl Digest {
    /// A float is printed with enough digits to tell it from every other, and a zero with its sign.
    fn add(&mut self, query: &'static str, result: impl Debug) {
        let hash = self.0.entry(query).or_insert(0xcbf2_9ce4_8422_2325);
        for byte in format!("{result:?}").bytes() {
            *hash = (*hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn add_rays(&mut self, query: &Query<'_>, rays: &[Ray]) {
        for ray in rays {
            let hit = query.cast(ray);
            self.add("cast", hit);
            self.add("is_blocked", query.is_blocked(ray));
            self.add("cast_all", query.cast_all(ray));
            self.add("crossings", query.crossings(ray));
            self.add(
                "bounce",
                hit.map(|hit| (query.point_before(ray, &hit), query.bounce(ray, &hit))),
            );
        }
        let (mut hits, mut blocked) = (Vec::new(), Vec::new());
        query.cast_batch(rays, &mut hits);
        query.is_blocked_batch(rays, &mut blocked);
        self.add("batches", (hits, blocked));
    }

    fn add_bodies(
        &mut self,
        query: &Query<'_>,
        ray: &Ray,
        motion: Vec2,
    ) -> Result<(), GeometryError> {
        let (thick, position) = (ThickRay::new(*ray, 0.5)?, ray.origin());
        let hit = query.sweep(&thick);
        self.add("sweep", (hit, query.sweep_all(&thick)));
        self.add("bounce_sweep", hit.map(|hit| query.bounce_sweep(&thick, &hit)));
        self.add(
            "advance",
            [(*ray).into(), thick].map(|shot: ThickRay| query.advance(shot, 9.0, |_| true)),
        );
        let capsule = Body::from(Capsule::new([0.0, -0.5], [0.25, 0.5], 0.5)?);
        for body in [capsule, Body::from(Aabb::new([-0.5, -1.0], [0.5, 1.0])?)] {
            self.add(
                "sweep_body",
                (query.sweep_body(&body, ray), query.sweep_body_all(&body, ray)),
            );
            self.add(
                "contacts",
                (query.contacts(&body, position), query.contacts_within(&body, position, 0.25)),
            );
            self.add("objects_overlapping", sorted(query.objects_overlapping(&body, position)));
            self.add("slide", query.slide(&body, position, motion));
        }
        Ok(())
    }

    /// Adds the queries that take many points at once: scans from a cloud of poses, and a sight matrix.
    fn add_crowds(
        &mut self,
        query: &Query<'_>,
        pose: Pose,
        random: &mut Random,
    ) -> Result<(), GeometryError> {
        let particle = |_| {
            Pose::new(pose.position() + random.position() / 64.0, pose.angle() + random.within(0.1))
        };
        let (cloud, mut hits) = ((0..80).map(particle).collect::<Result<Vec<_>, _>>()?, Vec::new());
        query.scan_batch(&Fan::new(9, 4.0)?, &cloud, &mut hits);
        self.add("cloud", hits);

        let (viewer, mut visible) = (Viewpoint::new(pose.position())?, Vec::new());
        let targets: Vec<_> = (0..600).map(|_| random.position()).collect();
        query.sight_matrix(&[viewer, viewer.with_cone(pose.angle(), 4.0)?], &targets, &mut visible);
        self.add("sight_matrix", visible);
        Ok(())
    }

    /// Adds the moves of a character, for which the scene's second layer is one-way or soft.
    fn add_character(&mut self, scene: &Scene, random: &mut Random) -> Result<(), GeometryError> {
        let hero =
            Character::new(Capsule::new([0.0, -0.25], [0.0, 0.25], 0.25)?, random.position())?;
        for mut hero in [hero.clone().with_one_way_layers(2), hero.with_soft_layers(2).top_down()] {
            for _ in 0..60 {
                hero.move_by(scene, [random.within(0.3), random.within(0.3) - 0.2])?;
                self.add("character", (hero.position(), hero.contacts()));
            }
        }
        Ok(())
    }

    fn add_surroundings(&mut self, query: &Query<'_>, pose: Pose) -> Result<(), GeometryError> {
        let position = pose.position();
        self.add("nearest", query.nearest(position));
        self.add("objects_at", sorted(query.objects_at(position)));
        self.add("objects_in", sorted(query.objects_in(&Aabb::new(position, position + 3.0)?)));

        let (mut hits, mut ranges) = (Vec::new(), Vec::new());
        for (sparse, dense) in [(12, 256), (40, 300)] {
            query.scan(&Fan::new(sparse, 4.0)?, pose, &mut hits);
            let fan = Fan::full_circle(dense)?.with_range(0.1, 30.0)?;
            query.scan_ranges_batch(&fan, &[pose], &mut ranges);
            self.add("scan", (&hits, &ranges));
        }

        let (all_round, mut view) = (Viewpoint::new(position)?.with_range(12.0)?, View::default());
        for viewpoint in [all_round, all_round.with_cone(pose.angle(), 2.0)?] {
            query.view_into(&viewpoint, &mut view);
            self.add("view", (view.outline(), view.sides().collect::<Vec<_>>()));
            self.add("objects_in_view", query.objects_in_view(&view));
            self.add("measures", (view.measures(), view.objects()));
        }
        let on_outline = query.nearest(position).map(|nearest| nearest.point);
        self.add(
            "snap",
            on_outline.map(|point| [0.0, 0.01].map(|error| query.snap_to_outline(point, error))),
        );
        Ok(())
    }
}

/// For the queries that promise no order.
fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}

fn digest() -> Result<Digest, GeometryError> {
    let (mut digest, mut random) = (Digest::default(), Random::default());
    for scene in [
        mixed_scene(&mut random, 12)?,
        mixed_scene(&mut random, 400)?,
        tiled_scene(&mut random)?,
        tangled_scene(&mut random)?,
    ] {
        let queries = [
            scene.query(),
            scene.query().allowing_touch(),
            scene.query().skipping_started_inside().layers(1),
        ];
        for query in queries.iter().cycle().take(3 * ROUNDS) {
            let pose = Pose::new(random.position(), random.within(7.0))?;
            let ray = |_| Ray::between(pose.position(), random.position());
            let rays = (0..4).map(ray).collect::<Result<Vec<_>, _>>()?;
            digest.add_rays(query, &rays);
            digest.add_bodies(query, &rays[0], random.position() / 8.0)?;
            digest.add_surroundings(query, pose)?;
        }
        for query in queries.iter().cycle().take(3 * CROWD_ROUNDS) {
            digest.add_character(&scene, &mut random)?;
            digest.add_crowds(
                query,
                Pose::new(random.position(), random.within(7.0))?,
                &mut random,
            )?;
        }
    }
    Ok(digest)
}

/// A line for each query. WebAssembly has nowhere to print, so there the host calls this.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen::prelude::wasm_bindgen)]
pub fn report() -> String {
    let digest = digest().expect("the inputs are valid");
    digest.0.iter().map(|(query, hash)| format!("{hash:016x} {query}\n")).collect()
}

fn main() {
    #[cfg(not(target_arch = "wasm32"))]
    print!("{}", report());
}
