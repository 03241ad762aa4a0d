//! Edits, ids, filters and the order of hits.

use raygeom_scene::{
    Aabb, ConvexHull, EditError, Fan, GeometryError, Object, Pose, Query, Ray, Scene, Vec2,
};
use std::f32::consts::{FRAC_PI_2, PI};

fn tile(x: f32, y: f32) -> Aabb {
    Aabb::new([x, y], [x + 1.0, y + 1.0]).unwrap()
}

fn east() -> Ray {
    Ray::new([0.5, 0.5], [1.0, 0.0]).unwrap()
}

#[test]
fn no_ray_slips_between_tiles_that_touch_at_a_corner() {
    let scene = Scene::build([tile(0.0, 0.0), tile(1.0, 1.0)].map(|tile| Object::new(tile, ())));
    let hits = scene.query().cast_all(&Ray::between([0.0, 2.0], [2.0, 0.0]).unwrap());
    let found: Vec<_> = hits.iter().map(|hit| (hit.object.index(), hit.distance)).collect();
    assert_eq!(found, [(0, 2f32.sqrt()), (1, 2f32.sqrt())]);
}

#[test]
fn the_nearest_box_need_not_hold_the_nearest_shape() {
    let ramp = ConvexHull::from_points([[1.0, 4.0], [9.0, -4.0], [9.0, 4.0]]).unwrap();
    let scene = Scene::build([Object::new(ramp, "ramp"), Object::new(tile(2.0, 0.0), "tile")]);
    assert_eq!(*scene[scene.cast(&east()).unwrap().object].data(), "tile");
}

#[test]
fn filters_combine() {
    let objects =
        (0..8).map(|i| Object::new(tile(2.0 * i as f32, 0.0), i).with_layers(1 << (i % 2)));
    let scene = Scene::build(objects);
    let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    let seen = |query: Query<'_, i32>| {
        query.cast_all(&east()).iter().map(|hit| hit.object.index()).collect::<Vec<_>>()
    };
    assert_eq!(seen(scene.query().layers(2)), [1, 3, 5, 7]);
    assert_eq!(seen(scene.query().layers(1).skipping_started_inside()), [2, 4, 6]);
    assert_eq!(
        seen([5, 0, 7, 2, 3].iter().fold(scene.query(), |query, &i| query.excluding(ids[i]))),
        [1, 4, 6]
    );

    let query = scene
        .query()
        .matching(|_, object| *object.data() > 2)
        .layers(1)
        .matching(|id, _| id != ids[4]);
    assert_eq!(query.cast(&east()).unwrap().object, ids[6]);
    assert_eq!(query.nearest([0.0, 0.0]).unwrap().object, ids[6]);
    assert_eq!(query.objects_in(&scene.bounds().unwrap()), [ids[6]]);
    assert_eq!(query.trace(&east()).objects, ids[..7]);
}

#[test]
fn a_stale_id_is_refused_even_when_its_slot_is_used_again() {
    let mut scene = Scene::new();
    let old = scene.insert(Object::new(tile(3.0, 0.0), "old"));
    assert_eq!(scene.remove(old).unwrap().into_data(), "old");
    assert_eq!(scene.cast(&east()), None);
    let new = scene.insert(Object::new(tile(5.0, 0.0), "new"));
    assert_eq!(old.index(), new.index());
    assert!(
        scene.get(old).is_none() && scene.remove(old).is_none() && scene.data_mut(old).is_none()
    );
    assert_eq!(scene.set_pose(old, Pose::IDENTITY), Err(EditError::StaleId));
    assert_eq!(scene.cast(&east()).unwrap().object, new);
}

#[test]
fn moves_do_not_drift_and_a_refused_one_changes_nothing() {
    let mut scene = Scene::new();
    let id = scene.insert(Object::new(tile(3.1, 0.0), ()));
    let before = scene.cast(&east());
    for step in 0..1000 {
        scene.set_pose(id, Pose::new([step as f32 * 1e3, 0.3], step as f32).unwrap()).unwrap();
    }
    scene.set_pose(id, Pose::IDENTITY).unwrap();
    assert_eq!(scene.cast(&east()), before);

    scene.set_pose(id, Pose::new([9e11, 0.0], 0.0).unwrap()).unwrap();
    let refused = scene.replace_shape(id, tile(9e11, 0.0));
    std::assert_matches!(refused, Err(EditError::Geometry(GeometryError::OutOfRange(_))));
    assert_eq!(scene[id].shape().bounds(), tile(3.1, 0.0));
}

#[test]
fn a_scan_gives_ranges_as_ros_does() {
    let scene = Scene::build(
        [tile(4.0, -0.5), tile(-0.5, 0.25), tile(-20.0, -0.5)].map(|t| Object::new(t, ())),
    );
    let fan = Fan::full_circle(4).unwrap().with_range(0.5, 10.0).unwrap();
    let mut ranges = Vec::new();
    scene.query().scan_ranges(&fan, Pose::IDENTITY, &mut ranges);
    assert_eq!(ranges, [4.0, f32::NEG_INFINITY, f32::INFINITY, f32::INFINITY]);
}

#[test]
fn a_narrow_fan_includes_both_ends() {
    let (fan, pose) = (Fan::new(3, PI).unwrap(), Pose::new([0.0, 0.0], FRAC_PI_2).unwrap());
    assert_eq!(
        fan.rays(pose).map(|ray| ray.direction()).collect::<Vec<_>>(),
        [Vec2::X, Vec2::Y, Vec2::NEG_X]
    );
    assert!(
        Fan::new(0, 1.0).is_err() && Fan::new(2, 7.0).is_err() && fan.with_range(2.0, 1.0).is_err()
    );
}

#[test]
fn a_clockwise_fan_gives_the_same_ranges_backward() {
    let pillars = (1..20).map(|i| Vec2::from_angle(i as f32) * (2.0 + i as f32));
    let scene: Scene =
        pillars.map(|at| Object::new(Aabb::new(at, at + 1.0).unwrap(), ())).collect();
    let angles = || (0..720).map(|i| (0.5 * i as f32).to_radians());
    let [forward, mut backward] = [Fan::from_angles(angles()), Fan::from_angles(angles().rev())]
        .map(|fan| {
            let mut ranges = Vec::new();
            scene.query().scan_ranges(&fan.unwrap(), Pose::IDENTITY, &mut ranges);
            ranges
        });
    backward.reverse();
    assert_eq!(forward, backward);
    assert!(forward.iter().filter(|range| range.is_finite()).count() > 100);
}

#[test]
fn a_fan_needs_some_angles_and_finite_ones() {
    assert_eq!(Fan::from_angles([]), Err(GeometryError::BeamCount(0)));
    std::assert_matches!(
        Fan::from_angles([0.0, f32::NAN]),
        Err(GeometryError::InvalidNumber { name: "angle", .. })
    );
}

#[test]
fn a_predicate_may_itself_scan() {
    let scene: Scene = (1..30)
        .map(|i| Object::new(Aabb::new([i as f32, -9.0], [i as f32, 9.0]).unwrap(), ()))
        .collect();
    let (fan, mut ranges) = (Fan::full_circle(360).unwrap(), Vec::new());
    let is_beyond_the_first_wall = |_, object: &Object| {
        let mut ranges = Vec::new();
        scene.query().scan_ranges(&fan, Pose::IDENTITY, &mut ranges);
        object.shape().bounds().min().x > ranges[0]
    };
    scene.query().matching(is_beyond_the_first_wall).scan_ranges(&fan, Pose::IDENTITY, &mut ranges);
    assert_eq!(ranges[0], 2.0);
}

#[test]
fn a_query_can_exclude_all_but_one_of_many_objects() {
    let walls = (1..=50_000).map(|x| Aabb::new([x as f32, -1.0], [x as f32, 1.0]).unwrap());
    let scene: Scene = walls.map(|wall| Object::new(wall, ())).collect();
    let mut ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
    let last = ids.pop();
    let query = ids.into_iter().rev().fold(scene.query(), |query, id| query.excluding(id));
    assert_eq!(query.cast(&Ray::new([0.0, 0.0], [1.0, 0.0]).unwrap()).map(|hit| hit.object), last);
}
