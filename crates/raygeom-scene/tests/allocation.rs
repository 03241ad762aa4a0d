//! Queries that run every frame allocate nothing. The test is alone in this program, so that no
//! other can allocate.

use raygeom_benches::adversary::Adversary;
use raygeom_scene::{Fan, Scene, View};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The first pass may grow buffers, and the harness's own thread may still be starting up, so one
/// clean pass is enough.
fn allocates_nothing(mut work: impl FnMut()) -> bool {
    (0..3).any(|_| {
        let region = Region::new(ALLOCATOR);
        work();
        region.change().allocations + region.change().reallocations == 0
    })
}

#[test]
fn casts_sweeps_views_and_scans_allocate_nothing() {
    let mut adversary = Adversary::new(1);
    let scene: Scene = (0..40).map(|_| adversary.object()).collect();
    let sweeps: Vec<_> = (0..2000).map(|_| adversary.thick_ray()).collect();
    let poses: Vec<_> = (0..50).map(|_| adversary.scan().1).collect();
    let first = scene.iter().next().unwrap().0;
    let query = || scene.query().excluding(first).skipping_started_inside().matching(|_, _| true);

    assert!(allocates_nothing(|| {
        for thick in &sweeps {
            assert_eq!(query().cast(thick.ray()).is_some(), query().is_blocked(thick.ray()));
            std::hint::black_box(query().sweep(thick));
        }
    }));
    let (mut hits, mut ids) = (Vec::new(), Vec::new());
    assert!(allocates_nothing(|| {
        for thick in &sweeps {
            query().cast_all_into(thick.ray(), &mut hits);
            query().sweep_all_into(thick, &mut hits);
            scene.query().objects_at_into(thick.ray().origin(), &mut ids);
            query().objects_in_into(&scene[first].world_shape().bounds(), &mut ids);
        }
    }));
    let (body, mut contacts, mut chords) = (adversary.body(), Vec::new(), Vec::new());
    let query_with_rules =
        || scene.query().allowing_touch().accepting(|hit, _| hit.normal.y > -0.9);
    assert!(allocates_nothing(|| {
        for ray in sweeps[..200].iter().map(|thick| thick.ray()) {
            let query = query_with_rules();
            std::hint::black_box((query.cast(ray), query.sweep_body(&body, ray)));
            std::hint::black_box(query.slide(&body, ray.origin(), ray.direction())).unwrap();
            query.contacts_into(&body, ray.origin(), &mut contacts);
            query.objects_overlapping_into(&body, ray.origin(), &mut ids);
            query.crossings_into(ray, &mut chords);
        }
    }));
    let viewpoints: Vec<_> = (0..50).map(|_| adversary.viewpoint()).collect();
    let (mut view, mut sightings) = (View::default(), Vec::new());
    assert!(allocates_nothing(|| {
        for viewpoint in &viewpoints {
            let position = scene.query().snap_to_outline(viewpoint.position(), 0.1);
            std::hint::black_box(position);
            scene.query().allowing_touch().view_into(viewpoint, &mut view);
            query().view_into(viewpoint, &mut view);
            view.objects_into(&mut sightings);
            assert_eq!(view.measures().objects, sightings.len());
        }
    }));
    for fan in [8, 1080].map(|beams| Fan::full_circle(beams).unwrap()) {
        let (mut hits, mut ranges) = (Vec::new(), Vec::new());
        assert!(allocates_nothing(|| query().scan(&fan, poses[0], &mut hits)));
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert!(pool.install(|| allocates_nothing(|| query().scan_ranges_batch(
            &fan,
            &poses,
            &mut ranges
        ))));
    }
    let ((fan, cloud), mut hits) = (adversary.cloud(), Vec::new());
    let (targets, mut visible) = (adversary.sight_targets(cloud[0].position()), Vec::new());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert!(pool.install(|| allocates_nothing(|| {
        query().scan_batch(&fan, &cloud, &mut hits);
        query().sight_matrix(&viewpoints, &targets, &mut visible);
    })));
}
