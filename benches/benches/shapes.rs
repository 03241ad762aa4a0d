//! One ray against one shape.

use criterion::{Criterion, criterion_group, criterion_main};
use fastrand::Rng;
use raygeom::random::{random_direction, random_point};
use raygeom_scene::{Aabb, Circle, ConvexHull, Object, Polygon, Polyline, Ray, Scene, Shape, Vec2};
use std::f32::consts::TAU;

/// Rays from round the unit disc toward its middle, of which about two in three hit it.
fn rays() -> impl Iterator<Item = Ray> {
    let rng = &mut Rng::with_seed(1);
    let ray = |_| {
        let origin = random_direction(rng) * (1.05 + rng.f32());
        Ray::new(origin, random_point(rng, Vec2::splat(-1.5), Vec2::splat(1.5)) - origin).unwrap()
    };
    (0..4096).map(ray).collect::<Vec<_>>().into_iter().cycle()
}

/// A ring whose radius swings by `waves` every few vertices and again seven times a turn.
fn ring(count: u32, waves: f32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |i| {
        let angle = i as f32 * TAU / count as f32;
        let dent = (1.0 + (7.0 * angle).sin()) / 2.0 + (i % 2) as f32 * 8.0 / count as f32;
        Vec2::from_angle(angle) * (1.0 - waves * dent)
    })
}

fn slab_test(c: &mut Criterion) {
    let (aabb, mut rays) = (Aabb::new([-0.7, -0.7], [0.7, 0.7]).unwrap(), rays());
    c.bench_function("slab test", |b| b.iter(|| aabb.distance_along(&rays.next().unwrap())));
}

fn hull_cast(c: &mut Criterion) {
    for count in [4, 8, 32] {
        let (hull, mut rays) = (ConvexHull::from_points(ring(count, 0.0)).unwrap(), rays());
        c.bench_function(&format!("hull cast/{count}"), |b| {
            b.iter(|| hull.cast(&rays.next().unwrap()))
        });
    }
}

/// Through a scene, so that small shapes take the vector route.
fn shape_in_scene(c: &mut Criterion) {
    let mut shapes: Vec<(String, Shape)> =
        vec![("circle".into(), Circle::new(Vec2::ZERO, 1.0).unwrap().into())];
    for count in [8, 16] {
        shapes.push((
            format!("convex {count}"),
            ConvexHull::from_points(ring(count, 0.0)).unwrap().into(),
        ));
    }
    for count in [8, 16, 1000, 10_000, 100_000] {
        shapes.push((format!("concave {count}"), Polygon::new(ring(count, 0.3)).unwrap().into()));
    }
    shapes.push(("polyline 100000".into(), Polyline::new(ring(100_000, 0.3)).unwrap().into()));
    for (name, shape) in shapes {
        let (scene, mut rays) = (Scene::build([Object::new(shape, ())]), rays());
        c.bench_function(&format!("one shape/{name}"), |b| {
            b.iter(|| scene.cast(&rays.next().unwrap()))
        });
    }
}

criterion_group!(shapes, slab_test, hull_cast, shape_in_scene);
criterion_main!(shapes);
