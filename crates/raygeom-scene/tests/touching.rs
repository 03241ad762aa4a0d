//! Thin rays on seams, with touching allowed, with a filter on hits, and their crossings.

mod common;

use common::{boxed, floor, ray, scene_of};
use raygeom_benches::adversary::Adversary;
use raygeom_benches::oracle::{ExactShape, RaySpec, first_block};
use raygeom_benches::routes::assert_routes_agree;
use raygeom_scene::{
    Capsule, Circle, Fan, Object, Polygon, Polyline, Pose, Ray, Scene, Shape, Vec2, Viewpoint,
};

fn wall(points: &[[f32; 2]]) -> Shape {
    Polyline::new(points.iter().copied()).unwrap().into()
}

fn circle(center: [f32; 2], radius: f32) -> Shape {
    Circle::new(center, radius).unwrap().into()
}

fn blocked_at(scene: &Scene, ray: Ray) -> Option<f32> {
    scene.query().allowing_touch().cast(&ray).map(|hit| hit.distance)
}

fn is_close(distance: f32, truth: f64) -> bool {
    (f64::from(distance) - truth).abs() <= 1e-6 * truth + 3e-45
}

/// Tiles and other shapes with straight edges, and their exact forms.
fn straight_scene(adversary: &mut Adversary) -> (Scene, Vec<ExactShape>) {
    let shapes: Vec<_> =
        (0..12).map(|i| if i < 8 { adversary.tile() } else { adversary.shape() }).collect();
    let is_short =
        |shape: &Shape| (1..20).contains(&raygeom_benches::oracle::edges_of(shape).len());
    let shapes: Vec<_> = shapes.into_iter().filter(is_short).collect();
    let exact = shapes.iter().filter_map(ExactShape::new).collect();
    (scene_of(shapes), exact)
}

#[test]
fn a_beam_of_a_scan_passes_a_circle_that_it_only_touches() {
    let scene = Scene::build([Object::new(Circle::new([5.0, 1.0], 1.0).unwrap(), ())]);
    for fan in [32, 512].map(|beams| Fan::full_circle(beams).unwrap()) {
        let mut ranges = Vec::new();
        scene.query().scan_ranges(&fan, Pose::IDENTITY, &mut ranges);
        assert_eq!(ranges[0], 5.0);
        scene.query().allowing_touch().scan_ranges(&fan, Pose::IDENTITY, &mut ranges);
        assert_eq!(ranges[0], f32::INFINITY);
    }
}

#[test]
fn a_ray_that_lands_on_a_seam_gets_the_floors_normal() {
    for numbers in [[2.0, 1.0, -1.0, -1.0], [0.0, 1.0, 1.0, -1.0], [1.0, 1.0, 0.0, -1.0]] {
        let hit = floor().cast(&ray(numbers)).unwrap();
        assert_eq!((hit.point, hit.normal, hit.object.index()), (Vec2::X, Vec2::Y, 0));
    }
}

#[test]
fn rays_at_the_seams_of_tiles_name_edges_in_the_open() {
    let mut ties = 0;
    for seed in 0..40 {
        let mut adversary = Adversary::new(seed);
        let scene = scene_of((0..20).map(|_| adversary.tile()));
        for _ in 0..150 {
            let ray = adversary.ray().ray();
            assert_routes_agree(&scene, &ray);
            let hits = scene.query().cast_all(&ray);
            ties += usize::from(
                matches!(hits[..], [a, b, ..] if a.distance > 0.0 && a.distance == b.distance),
            );
        }
    }
    assert!(ties > 500, "{ties}");
}

#[test]
fn touching_agrees_with_the_oracle() {
    let mut changed = 0;
    for seed in 0..60 {
        let mut adversary = Adversary::new(seed);
        let (scene, exact) = straight_scene(&mut adversary);
        for _ in 0..50 {
            let spec = adversary.ray();
            let truth = first_block(&exact.iter().collect::<Vec<_>>(), spec);
            let distance = blocked_at(&scene, spec.ray());
            assert_eq!(distance.is_some(), truth.is_some(), "seed {seed}: {spec:?}");
            assert!(
                distance.zip(truth).is_none_or(|(a, b)| is_close(a, b)),
                "seed {seed}: {spec:?}"
            );
            changed += usize::from(distance != scene.cast(&spec.ray()).map(|hit| hit.distance));
        }
    }
    assert!(changed > 300, "{changed}");
}

#[test]
fn sight_is_symmetric_when_touching_is_allowed() {
    let mut outcomes = [0; 2];
    for seed in 0..400 {
        let mut adversary = Adversary::new(seed);
        let scene = scene_of((0..4).map(|_| adversary.shape()));
        for _ in 0..100 {
            let RaySpec::Between(a, b) = adversary.ray() else { continue };
            let is_blocked =
                |from, to| blocked_at(&scene, Ray::between(from, to).unwrap()).is_some();
            assert_eq!(is_blocked(a, b), is_blocked(b, a), "seed {seed}: {a:?} {b:?}");
            outcomes[usize::from(is_blocked(a, b))] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 3000), "{outcomes:?}");
}

#[test]
fn a_ray_runs_along_a_floor_but_not_down_its_seam() {
    assert_eq!(blocked_at(&floor(), ray([-1.0, 0.0, 1.0, 0.0])), None);
    assert_eq!(blocked_at(&floor(), ray([1.0, 2.0, 0.0, -1.0])), Some(2.0));
    assert_eq!(blocked_at(&floor(), ray([1.0, -0.5, 0.0, 1.0])), Some(0.0));
}

#[test]
fn a_ray_along_a_floor_gets_the_normal_of_the_wall_that_stops_it() {
    let mut scene = floor();
    let wall = scene.insert(raygeom_scene::Object::new(wall(&[[1.0, 0.0], [0.0, 1.0]]), ()));
    let hit = scene.query().allowing_touch().cast(&ray([-1.0, 0.0, 1.0, 0.0])).unwrap();
    assert_eq!((hit.object, hit.distance), (wall, 2.0));
}

#[test]
fn a_ray_does_not_pass_between_things_that_meet() {
    let tiles = scene_of([[0.0, 1.0, 1.0, 2.0], [1.0, 0.0, 2.0, 1.0]].map(boxed));
    assert_eq!(blocked_at(&tiles, ray([0.0, 0.0, 1.0, 1.0])), Some(2f32.sqrt()));
    let circles = scene_of([circle([-1.0, 0.0], 1.0), circle([1.0, 0.0], 1.0)]);
    assert_eq!(blocked_at(&circles, ray([0.0, -3.0, 0.0, 1.0])), Some(3.0));
    assert_eq!(blocked_at(&circles, ray([-5.0, 1.0, 1.0, 0.0])), None);
    let bar = Capsule::new([-1.0, 1.0], [3.0, 1.0], 1.0).unwrap();
    let bar_on_ball = scene_of([bar.into(), circle([2.0, -1.0], 1.0)]);
    assert_eq!(blocked_at(&bar_on_ball, ray([-5.0, 0.0, 1.0, 0.0])), Some(7.0));
}

#[test]
fn a_ray_along_a_wall_crosses_a_z_but_not_a_u() {
    let pieces =
        |last| [[[1.0, 1.0], [1.0, 0.0]], [[1.0, 0.0], [3.0, 0.0]], [[3.0, 0.0], [3.0, last]]];
    let along = |last| {
        blocked_at(&scene_of(pieces(last).map(|ends| wall(&ends))), ray([0.0, 0.0, 1.0, 0.0]))
    };
    assert_eq!((along(-1.0), along(1.0)), (Some(3.0), None));
}

#[test]
fn corners_see_each_other() {
    let scene = scene_of([[0.0, 0.0, 1.0, 1.0], [3.0, 2.0, 4.0, 3.0]].map(boxed));
    assert_eq!(blocked_at(&scene, Ray::between([1.0, 1.0], [3.0, 2.0]).unwrap()), None);
    assert_eq!(blocked_at(&scene, Ray::between([0.0, 0.0], [1.0, 1.0]).unwrap()), Some(0.0));
}

#[test]
fn a_viewer_on_an_outline_sees_outward() {
    let outer = vec![[-1.0, -1.0], [11.0, -1.0], [11.0, 11.0], [-1.0, 11.0]];
    let inner = vec![[0.0, 0.0], [10.0, 0.0], [10.0, 4.0], [4.0, 4.0], [4.0, 9.0], [0.0, 9.0]];
    let room = scene_of([Polygon::from_rings([outer, inner]).unwrap().into()]);
    let area_from = |scene: &Scene, at: [f32; 2], range: f32| {
        let viewpoint = Viewpoint::new(at).unwrap().with_range(range).unwrap();
        let outline = scene.query().allowing_touch().view(&viewpoint);
        (0..outline.len())
            .map(|i| outline[i].perp_dot(outline[(i + 1) % outline.len()]) / 2.0)
            .sum::<f32>()
    };
    assert_eq!(area_from(&room, [4.0, 4.0], 99.0), 60.0);
    assert_eq!(area_from(&room, [0.0, 0.0], 99.0), 60.0);
    assert_eq!(area_from(&room, [10.0, 4.0], 99.0), 40.0);
    assert_eq!(area_from(&room, [8.0, 8.0], 99.0), 0.0);
    for (scene, at) in [(floor(), [1.0, 0.0]), (scene_of([circle([0.0, 0.0], 5.0)]), [3.0, 4.0])] {
        assert!((area_from(&scene, at, 1.0) - std::f32::consts::FRAC_PI_2).abs() < 1e-3);
    }
}

#[test]
fn crossings_agree_with_the_oracle() {
    let mut count = 0;
    for seed in 0..40 {
        let mut adversary = Adversary::new(seed);
        let (scene, exact) = straight_scene(&mut adversary);
        for _ in 0..30 {
            let spec = adversary.ray();
            let closed = scene.query().crossings(&spec.ray());
            let open = scene.query().allowing_touch().crossings(&spec.ray());
            assert!(closed.is_sorted_by_key(|chord| chord.enter));
            for ((id, object), exact) in scene.iter().zip(&exact) {
                let shape = object.world_shape();
                let is_wall = match shape {
                    Shape::Box(aabb) => aabb.size().min_element() == 0.0,
                    Shape::Hull(hull) => hull.vertices().len() < 3,
                    _ => matches!(shape, Shape::Polyline(_)),
                };
                let agree = |chords: Vec<_>, truth: Vec<[f64; 2]>| {
                    let same = |(chord, [enter, exit]): (&&raygeom_scene::Chord, &[f64; 2])| {
                        is_close(chord.enter, *enter)
                            && is_close(chord.exit, if is_wall { *enter } else { *exit })
                    };
                    let are_same =
                        chords.len() == truth.len() && chords.iter().zip(&truth).all(same);
                    assert!(are_same, "{shape:?} {spec:?} {chords:?} {truth:?}");
                };
                agree(
                    closed.iter().filter(|chord| chord.object == id).collect(),
                    exact.chords(spec),
                );
                // A chord with no length that is left when touching is allowed is a wall's.
                let long =
                    open.iter().filter(|chord| chord.object == id && chord.exit > chord.enter);
                let mut truth = exact.interior_chords(spec);
                if truth.iter().all(|[enter, exit]| exit - enter > 1e-5 * exit + 1e-44) {
                    agree(long.collect(), std::mem::take(&mut truth));
                }
                let is_crossed = open.iter().any(|chord| chord.object == id);
                assert_eq!(is_crossed, first_block(&[exact], spec).is_some(), "{shape:?} {spec:?}");
            }
            count += closed.len();
        }
    }
    assert!(count > 2000, "{count}");
}

#[test]
fn crossings_of_round_shapes_have_outward_normals_and_are_clipped() {
    let bar = Capsule::new([10.0, -2.0], [10.0, 2.0], 1.0).unwrap();
    let scene =
        scene_of([circle([0.0, -3.0], 5.0), bar.into(), wall(&[[14.0, -1.0], [14.0, 1.0]])]);
    let along = |ray: Ray| -> Vec<_> {
        let chords = scene.query().crossings(&ray);
        chords.iter().map(|c| (c.enter, c.exit, c.enter_normal, c.exit_normal)).collect()
    };
    let (left, right) = (Some(Vec2::NEG_X), Some(Vec2::X));
    let through_circle = (2.0, 10.0, Some(Vec2::new(-0.8, 0.6)), Some(Vec2::new(0.8, 0.6)));
    assert_eq!(
        along(ray([-6.0, 0.0, 1.0, 0.0])),
        [through_circle, (15.0, 17.0, left, right), (20.0, 20.0, left, right)]
    );
    let inside = ray([10.0, 0.0, 0.0, 1.0]);
    assert_eq!(along(inside), [(0.0, 3.0, None, Some(Vec2::Y))]);
    assert_eq!(along(inside.with_max_distance(1.5).unwrap()), [(0.0, 1.5, None, None)]);
    assert_eq!(along(ray([11.0, -9.0, 0.0, 1.0])), [(7.0, 11.0, right, None)]);
}

#[test]
fn a_rejected_hit_does_not_end_the_search_even_within_its_object() {
    let scene =
        scene_of([wall(&[[0.0, -1.0], [2.0, 1.0], [4.0, -1.0]]), boxed([6.0, -1.0, 7.0, 1.0])]);
    let across = ray([0.0, 0.0, 1.0, 0.0]);
    let first = |filter: fn(f32, Vec2) -> bool| {
        let query = scene.query().accepting(move |hit, _| filter(hit.distance, hit.normal));
        query.cast(&across).map(|hit| hit.distance)
    };
    assert_eq!(first(|_, normal| normal.y > 0.0), Some(1.0));
    assert_eq!(first(|_, normal| normal.y < 0.0), Some(3.0));
    assert_eq!(first(|_, normal| normal.y == 0.0), Some(6.0));
    assert_eq!(first(|distance, _| distance > 6.0), None, "a solid is not hit from inside");
}

/// The ray slides along a floor and under a ceiling whose end the filter rejects. Just there it also
/// touches a corner that is buried in the floor, which neither stops it nor ends the search.
#[test]
fn a_buried_corner_beside_a_rejected_edge_hides_nothing_further_on() {
    let peak: Shape = Polygon::new([[2.0, -1.0], [4.0, -1.0], [3.0, 0.0]]).unwrap().into();
    for floors in 1..8 {
        let floor = std::iter::repeat_n(boxed([1.0, -1.0, 5.0, 0.0]), floors);
        let others = [boxed([3.0, 0.0, 4.0, 1.0]), peak.clone(), circle([20.0, -0.6], 1.0)];
        let scene = scene_of(floor.chain(others));
        let query = scene.query().allowing_touch().accepting(|hit, _| hit.normal.y > 0.1);
        let hit = query.cast(&Ray::new([0.0, 0.0], [1.0, 0.0]).unwrap());
        assert_eq!(hit.map(|hit| hit.object.index()), Some(floors + 2), "{floors}");
    }
}
