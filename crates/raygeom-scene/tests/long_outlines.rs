//! Outlines with trees of several levels, against rational arithmetic and against their edges one by one.

use fastrand::Rng;
use raygeom_benches::oracle::{ExactShape, RaySpec, edges_of};
use raygeom_benches::routes::{assert_routes_agree, assert_scan_agrees};
use raygeom_benches::views::assert_view_holds;
use raygeom_scene::{
    Aabb, Fan, Object, Polygon, Polyline, Pose, Ray, Scene, Shape, ThickRay, Vec2, Viewpoint,
};
use std::f32::consts::TAU;

/// A point of a lattice, on which rays often go through vertices and along edges.
fn point(rng: &mut Rng, half_size: i16) -> Vec2 {
    Vec2::new(rng.i16(-half_size..=half_size).into(), rng.i16(-half_size..=half_size).into())
}

/// A ragged ring, which crosses itself here and there.
fn ring(rng: &mut Rng, center: Vec2, radius: f32, count: usize) -> Vec<Vec2> {
    let on_circle = (0..count).map(|i| radius * Vec2::from_angle(i as f32 * TAU / count as f32));
    on_circle.map(|vertex| center + vertex.round() + point(rng, 3)).collect()
}

/// A leaf has seven edges and a node eight branches. Each count fills a level or starts the next.
fn outlines() -> Vec<Shape> {
    let (rng, mut shapes) = (&mut Rng::with_seed(1), Vec::new());
    for edges in [56, 57, 448, 449, 3585] {
        shapes.push(Polygon::new(ring(rng, Vec2::ZERO, 70.0, edges)).unwrap().into());
        shapes.push(Polyline::new(ring(rng, Vec2::ZERO, 70.0, edges + 1)).unwrap().into());
    }
    for rings in [2, 8, 9, 65, 513] {
        let rings = (0..rings).map(|i| {
            let (center, count) = (point(rng, 80), [60, 1, 3, 7, 8, 4, 2, 3, 4, 5][i % 10]);
            ring(rng, center, 20.0 / (1 + i / 8) as f32, count)
        });
        shapes.push(Polygon::from_rings(rings).unwrap().into());
    }
    shapes
}

fn rays() -> impl Iterator<Item = Ray> {
    let mut rng = Rng::with_seed(2);
    (0..120).filter_map(move |i| {
        let (origin, end, direction) =
            (point(&mut rng, 90), point(&mut rng, 90), point(&mut rng, 2));
        if i % 2 == 0 { Ray::between(origin, end) } else { Ray::new(origin, direction) }.ok()
    })
}

fn walls_of(shape: &Shape) -> Vec<Shape> {
    edges_of(shape).into_iter().map(|ends| Polyline::new(ends).unwrap().into()).collect()
}

#[test]
fn casts_and_containment_are_exact() {
    for shape in outlines() {
        let (exact, mut hits) = (ExactShape::new(&shape).unwrap(), 0);
        for ray in rays() {
            let hit = shape.cast(&ray);
            assert_eq!(exact.judge(RaySpec::of(&ray), hit), Ok(()), "{ray:?}");
            assert_eq!(shape.contains(ray.origin()), hit.is_some_and(|hit| hit.started_inside));
            hits += usize::from(hit.is_some_and(|hit| !hit.started_inside));
        }
        assert!(hits >= 10, "{hits}");
    }
}

#[test]
fn from_outside_an_outline_is_as_near_as_its_nearest_edge() {
    for shape in outlines() {
        let walls = walls_of(&shape);
        let least = |measure: &dyn Fn(&Shape) -> Option<f32>| {
            walls.iter().filter_map(measure).reduce(f32::min)
        };
        for ray in rays().filter(|ray| !shape.contains(ray.origin())) {
            let thick = ThickRay::new(ray, 1.5).unwrap();
            let sweep = |shape: &Shape| Some(shape.sweep(&thick)?.distance);
            assert_eq!(sweep(&shape), least(&sweep), "{ray:?}");

            let nearest = walls.iter().filter_map(|wall| wall.nearest_point(ray.origin()));
            let first_of_nearest = nearest.min_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(shape.nearest_point(ray.origin()), first_of_nearest, "{ray:?}");

            let area = Aabb::new(ray.origin(), ray.origin() + 6.0).unwrap();
            assert_eq!(shape.overlaps(&area), walls.iter().any(|wall| wall.overlaps(&area)));
        }
    }
}

/// The second ring's box is nearer, so it is searched first.
#[test]
fn the_lowest_of_equally_near_edges_gives_the_nearest_point() {
    let left = [[-25.0, 0.0], [-25.0, 100.0], [-30.0, 200.0], [-100.0, 200.0]];
    let right = [[25.0, 0.0], [25.0, 100.0], [10.0, 200.0], [100.0, 200.0]];
    let shape = Shape::from(Polygon::from_rings([left, right]).unwrap());
    assert_eq!(shape.nearest_point([0.0, -1.0]).unwrap().0, Vec2::new(-25.0, 0.0));
}

#[test]
fn scans_agree_with_single_casts() {
    for shape in outlines() {
        let scene = Scene::build([Object::new(shape, ())]);
        for ray in rays().take(12) {
            assert_routes_agree(&scene, &ray);
            let pose = Pose::new(ray.origin(), 0.0).unwrap();
            for beams in [40, 400] {
                assert_scan_agrees(&scene.query(), &Fan::full_circle(beams).unwrap(), pose);
            }
        }
    }
}

#[test]
fn a_view_from_outside_is_the_view_among_the_same_edges_as_walls() {
    for shape in outlines() {
        let walls = Scene::build(walls_of(&shape).into_iter().map(|wall| Object::new(wall, ())));
        let whole = Scene::build([Object::new(shape.clone(), ())]);
        for ray in rays().filter(|ray| !shape.contains(ray.origin())).take(12) {
            let viewpoint = Viewpoint::new(ray.origin()).unwrap().with_range(50.0).unwrap();
            let [area, expected] = [&whole, &walls]
                .map(|scene| assert_view_holds(scene.query(), &viewpoint).measures().area);
            assert!((area - expected).abs() <= 1e-6 * expected, "{ray:?}: {area}, {expected}");
        }
    }
}
