//! The property tests at a size too long for CI. It panics, with the seed, at the first fault.

use clap::Parser;
use raygeom_benches::adversary::Adversary;
use raygeom_benches::lattice_views::assert_lattice_view_holds;
use raygeom_benches::oracle::ExactShape;
use raygeom_benches::routes::{
    assert_batch_agrees, assert_cloud_agrees, assert_filter_holds, assert_routes_agree,
    assert_rules_agree, assert_scan_agrees, assert_sight_agrees, assert_sweeps_agree, bits,
    edit_at_random, every_level, every_option,
};
use raygeom_benches::views::assert_view_holds;
use raygeom_bvh::internal::{set_level, validate};
use raygeom_scene::Scene;
use raygeom_scene::internal::bvh_mut;
use rayon::prelude::*;
use std::time::Instant;

/// Adversarial rays on the index against the linear scan and the oracle, edits under validation, and
/// views against a reference area. Set the other counts to 0 to run one part alone.
#[derive(Parser)]
struct Args {
    /// Rays to cast on both the index and the linear scan
    #[arg(long, default_value_t = 100_000_000)]
    rays: u64,
    /// How many of those the rational oracle also judges, against every shape
    #[arg(long, default_value_t = 1_000_000)]
    judged: u64,
    /// Edits to make
    #[arg(long, default_value_t = 10_000_000)]
    edits: u64,
    /// Views on lattices to compare with the reference area
    #[arg(long, default_value_t = 1_000_000)]
    views: u64,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

const RAYS_PER_SCENE: u64 = 10_000;
const EDITS_PER_SCENE: u64 = 20_000;
const EDITS_PER_CHECK: u64 = 250;

fn main() {
    let args = Args::parse();
    let (start, scenes) = (Instant::now(), args.rays.div_ceil(RAYS_PER_SCENE));
    let judged = args.judged.div_ceil(scenes.max(1)).min(RAYS_PER_SCENE);
    let hits: u64 = (0..scenes)
        .into_par_iter()
        .map(|i| named(args.seed + i, |seed| cast_rays(seed, judged)))
        .sum();
    let (rays, judged) = (scenes * RAYS_PER_SCENE, scenes * judged);
    println!(
        "{rays} rays ({hits} hits), {judged} of them judged by the oracle: no fault, {:.0?}",
        start.elapsed()
    );

    let (start, scenes) = (Instant::now(), args.edits.div_ceil(EDITS_PER_SCENE));
    (0..scenes).into_par_iter().for_each(|i| named(args.seed + i, edit));
    let edits = scenes * EDITS_PER_SCENE;
    println!("{edits} edits, validated every {EDITS_PER_CHECK}: no fault, {:.0?}", start.elapsed());

    let (start, views) = (Instant::now(), args.views);
    let is_lit = |&i: &u64| !named(args.seed + i, assert_lattice_view_holds).is_empty();
    let lit = (0..views).into_par_iter().filter(is_lit).count();
    println!("{views} views on lattices ({lit} not empty): no fault, {:.0?}", start.elapsed());
}

fn named<R>(seed: u64, check: impl FnOnce(u64) -> R + std::panic::UnwindSafe) -> R {
    std::panic::catch_unwind(move || check(seed))
        .unwrap_or_else(|_| panic!("the fault is at --seed {seed}"))
}

fn scene_from(adversary: &mut Adversary, counts: &[usize]) -> Scene {
    let rng = &mut adversary.rng;
    let (options, level) =
        (rng.choice(every_option()).unwrap(), rng.choice(every_level()).unwrap());
    let count = *rng.choice(counts).unwrap();
    let mut scene = Scene::build_with((0..count).map(|_| adversary.object()), options);
    set_level(bvh_mut(&mut scene), level);
    scene
}

fn cast_rays(seed: u64, judged: u64) -> u64 {
    let mut adversary = Adversary::new(seed);
    let scene = scene_from(&mut adversary, &[3, 8, 12, 20, 30, 70]);
    let shapes = scene.iter().map(|(_, object)| object.world_shape());
    let exact: Vec<_> = shapes.filter_map(|shape| Some((shape, ExactShape::new(shape)?))).collect();
    // Many rays start on something. Every other one skips that, so as to go on to a real hit.
    let queries = [scene.query(), scene.query().skipping_started_inside()];
    let linear = queries.clone().map(|query| query.linear());
    let mut hits = 0;
    for number in 0..RAYS_PER_SCENE {
        let spec = adversary.ray();
        let (ray, filter) = (spec.ray(), number as usize % 2);
        let hit = queries[filter].cast(&ray);
        assert_eq!(
            hit.as_ref().map(bits),
            linear[filter].cast(&ray).as_ref().map(bits),
            "{spec:?}"
        );
        hits += u64::from(hit.is_some());
        if number < judged {
            assert_routes_agree(&scene, &ray);
            check_other_queries(&scene, &mut adversary);
            for (shape, exact) in &exact {
                assert_eq!(
                    exact.judge(spec, shape.cast(&ray)),
                    Ok(()),
                    "{spec:?} {shape:?} {:?}",
                    shape.cast(&ray)
                );
            }
        }
    }
    hits
}

fn edit(seed: u64) {
    let mut adversary = Adversary::new(seed);
    let mut scene = scene_from(&mut adversary, &[0, 30, 300, 3000]);
    let mut ids = scene.iter().map(|(id, _)| id).collect();
    for _ in 0..EDITS_PER_SCENE / EDITS_PER_CHECK {
        (0..EDITS_PER_CHECK).for_each(|_| edit_at_random(&mut scene, &mut ids, &mut adversary));
        assert_eq!(validate(bvh_mut(&mut scene)), Ok(()));
        assert_routes_agree(&scene, &adversary.ray().ray());
        check_other_queries(&scene, &mut adversary);
    }
}

/// A sweep, a filtered query and, since they take long, only now and then scans, batches, a view, a
/// sight matrix and the queries of a body.
fn check_other_queries(scene: &Scene, adversary: &mut Adversary) {
    assert_sweeps_agree(scene, &adversary.thick_ray());
    let mask = adversary.layers();
    let is_on_layers = |id| scene[id].layers() & mask != 0;
    assert_filter_holds(scene, &scene.query().layers(mask), is_on_layers, &adversary.thick_ray());
    if adversary.rng.u32(..8) == 0 {
        assert_rules_agree(scene, &adversary.body(), &adversary.ray().ray());
        assert_view_holds(scene.query().allowing_touch(), &adversary.viewpoint());
        let (fan, pose) = adversary.scan();
        assert_scan_agrees(&scene.query().skipping_started_inside(), &fan, pose);
        assert_scan_agrees(&scene.query().layers(mask), &fan, pose);
        let (fan, poses) = adversary.cloud();
        let cloud: Vec<_> = poses.into_iter().map(|pose| (pose, None)).collect();
        let viewer = adversary.viewpoint();
        let targets = adversary.sight_targets(viewer.position());
        for query in [scene.query().layers(mask), scene.query().allowing_touch()] {
            assert_cloud_agrees(&query, &fan, &cloud);
            assert_sight_agrees(&query, &[viewer], &targets);
        }
        let rays: Vec<_> = (0..40).map(|_| adversary.ray().ray()).collect();
        assert_batch_agrees(&scene.query().skipping_started_inside(), &rays);
    }
}
