//! Arrangements of objects that are hard for an index, against the linear scan.

use fastrand::Rng;
use raygeom_benches::oracle::edges_of;
use raygeom_benches::routes::{
    assert_cloud_agrees, assert_routes_agree, assert_scan_agrees, assert_sight_agrees,
    assert_sweeps_agree,
};
use raygeom_scene::{
    Aabb, Circle, Fan, Object, Polygon, Polyline, Pose, Ray, Scene, Shape, ThickRay, Vec2,
    Viewpoint,
};

fn point_in(rng: &mut Rng, side: f32) -> Vec2 {
    Vec2::new(rng.f32(), rng.f32()) * side
}

fn wall(start: Vec2, end: Vec2) -> Object {
    Object::new(Polyline::new([start, end]).unwrap(), ())
}

/// Runs each kind of query from all over a square of side 100, and from round about it.
fn assert_queries_agree(scene: &Scene, rng: &mut Rng) {
    for _ in 0..300 {
        let origin = point_in(rng, 140.0) - 20.0;
        let ray = Ray::new(origin, point_in(rng, 100.0) - origin).unwrap();
        assert_routes_agree(scene, &ray);
        assert_sweeps_agree(scene, &ThickRay::new(ray, 10.0 * rng.f32().powi(4)).unwrap());
    }
    let [sparse, dense] = [30, 1000].map(|beams| Fan::full_circle(beams).unwrap());
    for _ in 0..10 {
        let pose = Pose::new(point_in(rng, 100.0), rng.f32()).unwrap();
        assert_scan_agrees(&scene.query().skipping_started_inside(), &dense, pose);
        let particle =
            |_| Pose::new(pose.position() + point_in(rng, 1.0), 0.05 * rng.f32()).unwrap();
        let cloud: Vec<_> = (0..130).map(particle).map(|pose| (pose, None)).collect();
        assert_cloud_agrees(&scene.query(), &sparse, &cloud);
        let targets: Vec<_> = (0..500).map(|_| point_in(rng, 100.0)).collect();
        assert_sight_agrees(&scene.query(), &[Viewpoint::new(pose.position()).unwrap()], &targets);
    }
}

#[test]
fn circles_of_every_size() {
    let rng = &mut Rng::with_seed(3);
    let mut circle = || Circle::new(point_in(rng, 100.0), 6.0 * rng.f32().powi(3)).unwrap();
    let scene: Scene = (0..200).map(|_| Object::new(circle(), ())).collect();
    assert_queries_agree(&scene, rng);
}

/// Drawings often have a line on top of a filled shape's edge, exactly or to within rounding.
#[test]
fn edges_on_top_of_each_other() {
    let rng = &mut Rng::with_seed(4);
    let mut objects = Vec::new();
    for number in 0..30 {
        let corner = point_in(rng, 100.0);
        let points = (0..4).map(|_| corner + point_in(rng, 9.0));
        let shape: Shape = match number % 2 {
            0 => Polygon::new(points).unwrap().into(),
            _ => Aabb::from_points(points).unwrap().into(),
        };
        for [start, end] in edges_of(&shape) {
            objects.extend([
                wall(start, end),
                wall(end, start),
                wall(start.map(f32::next_up), end),
            ]);
        }
        objects.push(Object::new(shape, ()));
    }
    rng.shuffle(&mut objects);
    assert_queries_agree(&Scene::build(objects), rng);
}

#[test]
fn long_slanted_walls_that_move_and_go() {
    let rng = &mut Rng::with_seed(5);
    let mut scene: Scene =
        (0..60).map(|_| wall(point_in(rng, 100.0), point_in(rng, 100.0))).collect();
    let bounds = scene.bounds();
    assert_eq!(
        bounds,
        scene.iter().map(|(_, wall)| wall.shape().bounds()).reduce(|a, b| a.union(&b))
    );
    assert_queries_agree(&scene, rng);
    assert_eq!(scene.query().objects_in(&bounds.unwrap()).len(), 60);
    let mut boxes = Vec::new();
    scene.visit_boxes(|found| {
        boxes.extend(found.object.map(|id| (id, found.bounds)));
        true
    });
    boxes.sort_by_key(|&(id, _)| id);
    assert!(scene.iter().map(|(id, wall)| (id, wall.shape().bounds())).eq(boxes));

    for (number, id) in scene.iter().map(|(id, _)| id).enumerate().collect::<Vec<_>>() {
        match number % 3 {
            0 => _ = scene.remove(id).unwrap(),
            _ => {
                scene
                    .set_pose(id, Pose::new(point_in(rng, 9.0), 0.3 * rng.f32()).unwrap())
                    .unwrap();
            }
        }
    }
    assert_queries_agree(&scene, rng);
    assert_eq!(scene.query().objects_in(&scene.bounds().unwrap()).len(), 40);
}

/// With one box each, about half of the walls would be tested.
#[test]
fn a_ray_among_slanted_parallel_walls_tests_few_of_them() {
    let start = |number: u16| Vec2::new(f32::from(number), -f32::from(number));
    let scene: Scene =
        (0..1000).map(|number| wall(start(number), start(number) + 1000.0)).collect();
    let ray = Ray::new(start(500) + Vec2::new(480.5, 480.0), [1.0, -1.0]).unwrap();
    let tested = scene.query().trace(&ray).objects.len();
    assert!((1..100).contains(&tested), "{tested}");
}

#[test]
fn a_sight_matrix_includes_the_edges_of_its_range_and_cone_and_no_invalid_target() {
    let viewer = Viewpoint::new([1.0, 1.0]).unwrap().with_range(5.0).unwrap();
    let viewers = [viewer, viewer.with_cone(0.0, std::f32::consts::FRAC_PI_2).unwrap()];
    let targets =
        [[1.0, 1.0], [4.0, 5.0], [4.0, 5.001], [3.0, 3.0], [3.0, -1.001], [f32::NAN, 0.0]];
    let mut visible = Vec::new();
    Scene::<()>::new().query().sight_matrix(&viewers, &targets.map(Vec2::from), &mut visible);
    assert_eq!(visible[..6], [true, true, false, true, true, false]);
    assert_eq!(visible[6..], [true, false, false, true, false, false]);
}
