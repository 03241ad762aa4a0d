//! Every route gives the same bits, whatever the index has been through.

use raygeom_benches::adversary::Adversary;
use raygeom_benches::routes::{
    Bits, assert_batch_agrees, assert_cloud_agrees, assert_filter_holds, assert_routes_agree,
    assert_rules_agree, assert_scan_agrees, assert_sight_agrees, assert_sweeps_agree, bits,
    edit_at_random, every_level, every_option,
};
use raygeom_bvh::internal::{set_level, validate};
use raygeom_scene::internal::bvh_mut;
use raygeom_scene::{
    Aabb, BuildOptions, Fan, Hit, Object, ObjectId, Polygon, Pose, Query, Ray, Scene, Sensor, Vec2,
    Viewpoint,
};

/// These make a BVH of one node, a small one, and one that is crowded.
const OBJECT_COUNTS: [usize; 3] = [5, 30, 120];

fn adversarial_scene(adversary: &mut Adversary, count: usize, options: BuildOptions) -> Scene {
    Scene::build_with((0..count).map(|_| adversary.object()), options)
}

/// Runs a check on scenes of every placement and size, at each SIMD level: as they were built, after a few
/// edits, and after many. Many of them have objects with several leaves.
fn check_everywhere(mut check: impl FnMut(&Scene, &mut Adversary)) {
    let mut with_split_objects = 0;
    for seed in 0..20 {
        for count in OBJECT_COUNTS {
            let mut adversary = Adversary::new(seed);
            let mut scene = adversarial_scene(&mut adversary, count, BuildOptions::default());
            let mut ids = scene.iter().map(|(id, _)| id).collect();
            for edits in [0, 8, 80] {
                (0..edits).for_each(|_| edit_at_random(&mut scene, &mut ids, &mut adversary));
                with_split_objects += usize::from(bvh_mut(&mut scene).len() > scene.len());
                for level in every_level() {
                    set_level(bvh_mut(&mut scene), level);
                    check(&scene, &mut adversary);
                }
            }
        }
    }
    assert!(with_split_objects >= 60, "{with_split_objects}");
}

fn all_bits(hits: impl IntoIterator<Item = Option<Hit>>) -> Vec<Option<Bits>> {
    hits.into_iter().map(|hit| hit.as_ref().map(bits)).collect()
}

#[test]
fn casts_agree_with_the_shapes() {
    check_everywhere(|scene, adversary| {
        (0..25).for_each(|_| assert_routes_agree(scene, &adversary.ray().ray()));
    });
}

#[test]
fn sweeps_agree_with_the_shapes() {
    check_everywhere(|scene, adversary| {
        (0..15).for_each(|_| assert_sweeps_agree(scene, &adversary.thick_ray()));
    });
}

#[test]
fn bodies_touching_and_filters_on_hits_agree_with_the_linear_scan() {
    check_everywhere(|scene, adversary| {
        (0..2).for_each(|_| assert_rules_agree(scene, &adversary.body(), &adversary.ray().ray()));
    });
}

#[test]
fn filters_hold_for_casts_sweeps_and_the_nearest_point() {
    check_everywhere(|scene, adversary| {
        for mask in [1, 2, 3, 4, 0] {
            let excluded: Vec<ObjectId> =
                scene.iter().map(|(id, _)| id).filter(|_| adversary.rng.u32(..8) == 0).collect();
            let is_matched = |id: ObjectId| !id.index().is_multiple_of(7);
            let query =
                excluded.iter().fold(scene.query().layers(mask), |query, &id| query.excluding(id));
            let query = query.matching(|id, _| is_matched(id));
            let sees =
                |id| scene[id].layers() & mask != 0 && !excluded.contains(&id) && is_matched(id);
            assert_filter_holds(scene, &query, sees, &adversary.thick_ray());
        }
    });
}

/// The object that was excluded last is masked out in the box test, which covers only its first leaf.
#[test]
fn a_wide_mask_and_one_excluded_object_hold() {
    check_everywhere(|scene, adversary| {
        for mask in [3, u64::MAX] {
            let thick = adversary.thick_ray();
            let Some(first) = scene.cast(thick.ray()) else { continue };
            let is_on_layers = |id| scene[id].layers() & mask != 0;
            let query = scene.query().layers(mask);
            assert_filter_holds(scene, &query, is_on_layers, &thick);
            let query = scene.query().excluding(first.object);
            assert_filter_holds(scene, &query, |id| id != first.object, &thick);
        }
    });
}

#[test]
fn scans_agree_with_single_casts() {
    check_everywhere(|scene, adversary| {
        let ((fan, pose), mask) = (adversary.scan(), adversary.layers());
        assert_scan_agrees(&scene.query(), &fan, pose);
        assert_scan_agrees(&scene.query().skipping_started_inside(), &fan, pose);
        assert_scan_agrees(&scene.query().layers(mask), &fan, pose);
        assert_scan_agrees(&scene.query().allowing_touch(), &fan, pose);
        assert_scan_agrees(&scene.query(), &Fan::full_circle(24).unwrap(), pose);
    });
}

#[test]
fn clouds_of_poses_agree_with_single_casts() {
    check_everywhere(|scene, adversary| {
        let (fan, poses) = adversary.cloud();
        let first = scene.iter().next().map(|(id, _)| id);
        let carriers = adversary.pick(&[[None; 3], [None; 3], [first; 3], [None, None, first]]);
        let cloud: Vec<_> = poses.into_iter().zip(carriers.into_iter().cycle()).collect();
        assert_cloud_agrees(&any_query(scene, adversary), &fan, &cloud);
    });
}

#[test]
fn sight_matrices_agree_with_single_sight_lines() {
    check_everywhere(|scene, adversary| {
        let viewer = adversary.viewpoint();
        let viewers = [viewer, Viewpoint::new(viewer.position()).unwrap()];
        let targets = adversary.sight_targets(viewer.position());
        assert_sight_agrees(&any_query(scene, adversary), &viewers, &targets);
    });
}

/// Returns a query with one of the options. A rare layer leaves a crowded scene enough free space.
fn any_query<'a>(scene: &'a Scene, adversary: &mut Adversary) -> Query<'a> {
    let query = scene.query().layers(adversary.pick(&[u64::MAX, 2, 4]));
    match adversary.rng.u32(..4) {
        0 => query.allowing_touch(),
        1 => query.skipping_started_inside(),
        _ => query,
    }
}

/// A fan leaves out the edges of a simple ring that face away, and must keep those of any other ring.
#[test]
fn scans_of_rings_on_a_lattice_agree_with_single_casts() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let [sparse, dense] = [160, 320].map(|beams| Fan::full_circle(beams).unwrap());
    for vertices in [4, 5, 6, 10].repeat(500) {
        let mut point =
            |reach: i8| Vec2::new(rng.i8(-reach..=reach).into(), rng.i8(-reach..=reach).into());
        let ring = Polygon::new((0..vertices).map(|_| point(3))).unwrap();
        let scene = Scene::build([Object::new(ring, ())]);
        let pose = Pose::new(point(9) / 2.0, 0.0).unwrap();
        assert_scan_agrees(&scene.query(), &sparse, pose);
        assert_scan_agrees(&scene.query(), &dense, pose);
    }
}

#[test]
fn sparse_scans_with_gaps_and_repeats_agree_with_single_casts() {
    check_everywhere(|scene, adversary| {
        let (_, pose) = adversary.scan();
        let narrow = (0..20).map(|beam| 0.03 * (beam as f32 - 10.0));
        let two_bundles = (0..70).map(|beam| 0.03 * (beam / 2) as f32 + 3.0 * (beam % 2) as f32);
        let twice_round = (0..48).map(|beam| beam as f32 * std::f32::consts::TAU / 24.0);
        for angles in
            [Vec::from_iter(narrow), Vec::from_iter(two_bundles), Vec::from_iter(twice_round)]
        {
            assert_scan_agrees(&scene.query(), &Fan::from_angles(angles).unwrap(), pose);
        }
    });
}

/// Long strips in steps, as an occupancy grid gives for a slanted wall, each show only one end. A scan narrows
/// their beams down to those, also where the range goes round past its first beam.
#[test]
fn scans_among_stacked_strips_agree_with_single_casts() {
    let rng = &mut fastrand::Rng::with_seed(2);
    let strip = |step: i16, side: f32| {
        let corner = Vec2::new(f32::from(step), side * (3.0 + 0.05 * f32::from(step)));
        Object::new(Aabb::new(corner, corner + Vec2::new(12.0, 0.05)).unwrap(), ())
    };
    let scene = Scene::build((-40..40).flat_map(|step| [strip(step, 1.0), strip(step, -1.0)]));
    for fan in [Fan::full_circle(100), Fan::full_circle(1024), Fan::new(1080, 4.7)] {
        for _ in 0..50 {
            let position = Vec2::new(80.0 * rng.f32() - 40.0, 12.0 * rng.f32() - 6.0);
            let pose = Pose::new(position, 7.0 * rng.f32()).unwrap();
            assert_scan_agrees(&scene.query(), fan.as_ref().unwrap(), pose);
        }
    }
}

/// The counts make too few rays for a wave, part of one, a full one, and two.
#[test]
fn batches_agree_with_single_casts() {
    check_everywhere(|scene, adversary| {
        let count = adversary.pick(&[9, 40, 64, 65]);
        let rays: Vec<_> = (0..count).map(|_| adversary.ray().ray()).collect();
        let query = scene.query().skipping_started_inside().matching(|id, _| id.index() % 5 != 0);
        assert_batch_agrees(&query, &rays);
        assert_batch_agrees(&scene.query(), &rays);
        assert_batch_agrees(&scene.query().layers(adversary.layers()), &rays);
    });
}

#[test]
fn every_shape_of_tree_agrees_with_the_shapes_after_edits() {
    for (options, seed) in every_option().into_iter().zip(0..) {
        let mut adversary = Adversary::new(seed);
        let count = adversary.pick(&[0, 1, 12, 30, 100]);
        let mut scene = adversarial_scene(&mut adversary, count, options);
        let mut ids = scene.iter().map(|(id, _)| id).collect();
        for _ in 0..3 {
            let rays: Vec<_> = (0..50).map(|_| adversary.ray().ray()).collect();
            rays.iter().for_each(|ray| assert_routes_agree(&scene, ray));
            assert_batch_agrees(&scene.query(), &rays);
            (0..60).for_each(|_| edit_at_random(&mut scene, &mut ids, &mut adversary));
            assert_eq!(validate(bvh_mut(&mut scene)), Ok(()));
        }
    }
}

fn on_threads(count: usize, work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work);
}

#[test]
fn a_batch_of_scans_hides_from_each_sensor_only_its_own_carrier() {
    for seed in 0..20 {
        let mut adversary = Adversary::new(seed);
        let (scene, fan) = if seed % 2 == 0 {
            (adversarial_scene(&mut adversary, 30, BuildOptions::default()), adversary.scan().0)
        } else {
            (
                adversarial_scene(&mut adversary, 40, BuildOptions::default()),
                Fan::full_circle(24).unwrap(),
            )
        };
        let carried: Vec<_> = scene.iter().map(|(id, _)| (adversary.scan().1, id)).collect();
        let sensors: Vec<_> =
            carried.iter().map(|&(pose, id)| Sensor::new(pose).excluding(id)).collect();

        let (mut expected_hits, mut expected_ranges) = (Vec::new(), Vec::new());
        for &(pose, id) in &carried {
            let (query, mut ranges) = (scene.query().excluding(id).linear(), Vec::new());
            query.scan_ranges(&fan, pose, &mut ranges);
            expected_ranges.extend(ranges);
            expected_hits.extend(fan.rays(pose).map(|ray| query.cast(&ray)));
        }
        for threads in [1, 3] {
            let (mut hits, mut ranges) = (vec![None; 3], vec![0.0; 100_000]);
            on_threads(threads, || scene.query().scan_batch(&fan, &sensors, &mut hits));
            on_threads(threads, || scene.query().scan_ranges_batch(&fan, &sensors, &mut ranges));
            assert_eq!(all_bits(hits), all_bits(expected_hits.clone()));
            assert_eq!(ranges, expected_ranges);
        }
    }
}

#[test]
fn a_scene_too_large_for_the_cache_gives_the_same_answers_on_any_number_of_threads() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut point = || Vec2::new(rng.u16(..1000).into(), rng.u16(..1000).into());
    let tiles: Vec<_> = (0..50_000)
        .map(|_| point())
        .map(|corner| Object::new(Aabb::new(corner, corner + 1.0).unwrap(), ()))
        .collect();
    let rays: Vec<_> = (0..1100).map(|_| Ray::between(point(), point()).unwrap()).collect();
    let mut scene = Scene::build(tiles);
    let expected: Vec<_> = rays.iter().map(|ray| scene.query().linear().cast(ray)).collect();
    let binary = BuildOptions::default()
        .with_objects_per_leaf(1)
        .unwrap()
        .with_children_per_node(2)
        .unwrap();
    for options in [BuildOptions::default(), binary] {
        scene.rebuild(options);
        assert_eq!(rays.iter().map(|ray| scene.cast(ray)).collect::<Vec<_>>(), expected);
        for threads in [1, 3] {
            let mut hits = Vec::new();
            on_threads(threads, || scene.query().cast_batch(&rays, &mut hits));
            assert_eq!(hits, expected);
        }
    }
}
