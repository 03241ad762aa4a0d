//! Sweeps, point queries and bounces, each against a plain reference.

use fastrand::Rng;
use glam::DVec2;
use raygeom_benches::adversary::Adversary;
use raygeom_benches::oracle::{ExactShape, RaySpec, edges_of};
use raygeom_benches::routes::assert_sweeps_agree;
use raygeom_scene::{
    Aabb, Circle, Object, ObjectId, Polygon, Polyline, Ray, Scene, Shape, ThickRay, Vec2,
};
use std::f32::consts::TAU;

fn scene_from(adversary: &mut Adversary, count: usize) -> Scene {
    (0..count).map(|_| Object::new(adversary.shape(), ())).collect()
}

/// Seeds whose scenes are about 24 units across and near (0, 0), where a fixed tolerance works.
fn plain_seeds(count: usize) -> impl Iterator<Item = u64> {
    (0..).filter(|seed| seed % 20 < 6).take(count)
}

fn distance_to_segment(point: DVec2, ends: [Vec2; 2]) -> f64 {
    let (a, along) = (ends[0].as_dvec2(), ends[1].as_dvec2() - ends[0].as_dvec2());
    let share = (point - a).dot(along) / along.length_squared();
    point.distance(a + along * if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) })
}

/// From a point outside the shape.
fn distance_to(shape: &Shape, point: DVec2) -> f64 {
    match shape {
        Shape::Circle(circle) => {
            point.distance(circle.center().as_dvec2()) - f64::from(circle.radius())
        }
        Shape::Capsule(capsule) => {
            distance_to_segment(point, [capsule.start(), capsule.end()])
                - f64::from(capsule.radius())
        }
        _ => edges_of(shape)
            .into_iter()
            .map(|ends| distance_to_segment(point, ends))
            .fold(f64::INFINITY, f64::min),
    }
}

fn holds(shape: &Shape, point: Vec2) -> bool {
    match ExactShape::new(shape) {
        Some(exact) => exact.distance(RaySpec::Toward(point, Vec2::X)) == Some(0.0),
        None => distance_to(shape, point.as_dvec2()) <= 0.0,
    }
}

fn ids_where(scene: &Scene, test: impl Fn(&Shape) -> bool) -> Vec<ObjectId> {
    scene.iter().filter(|(_, object)| test(object.world_shape())).map(|(id, _)| id).collect()
}

fn sorted(mut ids: Vec<ObjectId>) -> Vec<ObjectId> {
    ids.sort();
    ids
}

#[test]
fn a_sweep_stops_where_the_gap_first_closes() {
    let mut contacts = 0;
    for seed in plain_seeds(400) {
        let mut adversary = Adversary::new(seed);
        let shape = adversary.shape();
        for _ in 0..10 {
            let (ray, radius) =
                (adversary.ray().ray(), [0.01, 0.5, 1.0, 2.5][adversary.rng.usize(..4)]);
            let hit = shape.sweep(&ThickRay::new(ray, radius).unwrap());
            let center_at =
                |distance: f64| ray.origin().as_dvec2() + ray.direction().as_dvec2() * distance;
            let gap_at = |distance| distance_to(&shape, center_at(distance)) - f64::from(radius);
            if hit.is_some_and(|hit| hit.started_inside) {
                assert!(holds(&shape, ray.origin()) || gap_at(0.0) < 1e-9, "seed {seed}");
                continue;
            }
            // Stepping by the gap cannot jump over anything.
            let (mut gone, end) =
                (0.0, hit.map_or(ray.max_distance().min(80.0), |hit| hit.distance));
            assert!(!holds(&shape, ray.origin()));
            while gone < f64::from(end) {
                assert!(gap_at(gone) > -1e-4, "seed {seed}: it went through");
                gone += gap_at(gone).max(0.004);
            }
            if let Some(hit) = hit {
                let contact = center_at(hit.distance.into()) - (hit.normal * radius).as_dvec2();
                assert!(gap_at(hit.distance.into()).abs() < 1e-4, "seed {seed}: it stopped short");
                assert!(
                    contact.distance(hit.point.as_dvec2()) < 1e-4
                        && distance_to(&shape, contact).abs() < 1e-4
                );
                contacts += 1;
            }
        }
    }
    assert!(contacts > 1000);
}

#[test]
fn sweeps_and_nearest_points_agree_with_each_shape_at_every_scale() {
    for seed in 0..60 {
        let mut adversary = Adversary::new(seed);
        let scene = scene_from(&mut adversary, [7, 70][seed as usize / 20 % 2]);
        for _ in 0..40 {
            let radius = [0.0, 0.001, 1.0, 2.0][adversary.rng.usize(..4)] * adversary.scale();
            let thick = ThickRay::new(adversary.ray().ray(), radius).unwrap();
            assert_sweeps_agree(&scene, &thick);
            let point = adversary.point();
            assert_eq!(scene.query().nearest(point), scene.query().linear().nearest(point));
        }
    }
}

#[test]
fn point_and_box_queries_agree_with_the_oracle() {
    for seed in 0..20 {
        let mut adversary = Adversary::new(seed);
        let mut scene = scene_from(&mut adversary, 30);
        // Circles are not exact, so they are checked by distance below.
        ids_where(&scene, |shape| matches!(shape, Shape::Circle(_) | Shape::Capsule(_)))
            .into_iter()
            .for_each(|id| drop(scene.remove(id)));
        for _ in 0..12 {
            let point = adversary.point();
            assert_eq!(
                sorted(scene.query().objects_at(point)),
                ids_where(&scene, |shape| holds(shape, point))
            );

            let area = Aabb::from_points([point, adversary.point()]).unwrap();
            let sides = edges_of(&area.into());
            let overlaps = |shape: &Shape| {
                let exact = ExactShape::new(shape).unwrap();
                holds(shape, area.min())
                    || edges_of(shape).iter().any(|&[start, _]| area.contains(start))
                    || sides
                        .iter()
                        .any(|&[a, b]| a != b && exact.distance(RaySpec::Between(a, b)).is_some())
            };
            assert_eq!(
                sorted(scene.query().objects_in(&area)),
                ids_where(&scene, overlaps),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn the_nearest_point_is_the_nearest() {
    for seed in plain_seeds(30) {
        let mut adversary = Adversary::new(seed);
        let scene = scene_from(&mut adversary, 15);
        for point in (0..20).map(|_| adversary.point()) {
            let gap = |shape: &Shape| {
                if holds(shape, point) { 0.0 } else { distance_to(shape, point.as_dvec2()) }
            };
            let least =
                scene.iter().map(|(_, object)| gap(object.shape())).fold(f64::INFINITY, f64::min);
            let nearest = scene.query().nearest(point).unwrap();
            assert!((f64::from(nearest.distance) - least).abs() < 1e-5);
            assert!((nearest.point.distance(point) - nearest.distance).abs() < 1e-4);
            assert!(
                least == 0.0
                    || distance_to(scene[nearest.object].shape(), nearest.point.as_dvec2()).abs()
                        < 1e-4
            );
        }
    }
}

#[test]
fn a_circle_overlaps_a_box_by_its_shape() {
    let scene = Scene::build([Object::new(Circle::new([0.0, 0.0], 5.0).unwrap(), ())]);
    let count =
        |corner: [f32; 2]| scene.query().objects_in(&Aabb::new(corner, [9.0, 9.0]).unwrap()).len();
    assert_eq!((count([3.0, 4.0]), count([3.1, 4.0])), (1, 0));
}

#[test]
fn a_ball_bounces_without_sticking_or_leaving() {
    let corners = [[0.0, 0.0], [40.0, 3.0], [12.0, 9.0], [15.0, 30.0], [-3.0, 12.0], [0.0, 0.0]];
    let scene = Scene::build([Object::new(Polyline::new(corners).unwrap(), ())]);
    let (room, query) = (Shape::from(Polygon::new(corners).unwrap()), scene.query());
    let mut ball = ThickRay::new(Ray::new([5.0, 5.0], [35.0, -2.0]).unwrap(), 0.25).unwrap();
    let mut travelled = 0.0;
    for _ in 0..20_000 {
        let hit = query.sweep(&ball).expect("it escaped");
        ball = query.bounce_sweep(&ball, &hit).expect("it is stuck to the wall");
        let center = ball.ray().origin();
        assert!(room.contains(center) && (center.distance(hit.point) - 0.25).abs() < 1e-3);
        travelled += hit.distance;
    }
    assert!(travelled > 100_000.0);
}

#[test]
fn a_million_bounces_neither_escape_nor_stick() {
    for (seed, offset) in [(0, 0.0), (1, 0.0), (2, 1000.0), (3, -250_000.0)] {
        let rng = &mut Rng::with_seed(seed);
        // A star, whose points are narrow corners that trap a ray for many bounces.
        let corner = |i: u32| {
            offset
                + Vec2::from_angle(i as f32 * TAU / 26.0)
                    * [12.0, 50.0][i as usize % 2]
                    * (1.0 + rng.f32())
        };
        let corners: Vec<_> = (0..26).map(corner).collect();
        let room = Shape::from(Polygon::new(corners.clone()).unwrap());
        let walls = Polyline::new(corners.iter().chain(&corners[..1]).copied()).unwrap();
        let scene = Scene::build([Object::new(walls, ())]);
        for target in corners.iter().take(25) {
            // Each run starts straight at a corner.
            let (mut ray, mut travelled) =
                (Ray::new(Vec2::splat(offset), *target - offset).unwrap(), 0.0);
            for bounce in 1..=10_000 {
                let hit = scene.cast(&ray).expect("it escaped");
                ray = scene.query().bounce(&ray, &hit).expect("it is on the wall");
                travelled += hit.distance;
                if bounce % 1000 == 0 {
                    assert!(room.contains(ray.origin()) && std::mem::take(&mut travelled) > 100.0);
                }
            }
        }
    }
}
