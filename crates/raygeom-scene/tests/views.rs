//! Visibility polygons against line of sight, a reference area, the linear scan and an exact test for simplicity.

use glam::DVec2;
use raygeom_benches::adversary::Adversary;
use raygeom_benches::lattice_views::assert_lattice_view_holds;
use raygeom_benches::routes::{edit_at_random, every_level, every_option};
use raygeom_benches::views::assert_view_holds;
use raygeom_bvh::internal::set_level;
use raygeom_scene::internal::bvh_mut;
use raygeom_scene::{
    Aabb, Object, Polygon, Polyline, Query, Ray, Scene, Shape, SideKind, Vec2, View, ViewSide,
    Viewpoint,
};
use std::f32::consts::TAU;

/// Runs a check on views in scenes of every placement, with every kind of tree and at each SIMD level.
fn check_everywhere(
    seeds: u64,
    mut check: impl FnMut(&Scene, Query<'_>, &Viewpoint, &mut Adversary),
) {
    for seed in 0..seeds {
        let mut adversary = Adversary::new(seed);
        let (count, only_tiles) =
            (adversary.pick(&[0, 1, 5, 12, 12, 20, 40, 80]), adversary.rng.u8(..4) == 0);
        let options = adversary.pick(&every_option());
        let object =
            |_| if only_tiles { Object::new(adversary.tile(), ()) } else { adversary.object() };
        let mut scene = Scene::build_with((0..count).map(object), options);
        let mut ids = scene.iter().map(|(id, _)| id).collect();
        for level in every_level() {
            set_level(bvh_mut(&mut scene), level);
            for query in [
                scene.query(),
                scene.query().skipping_started_inside(),
                scene.query().allowing_touch(),
            ] {
                check(&scene, query, &adversary.viewpoint(), &mut adversary);
            }
            edit_at_random(&mut scene, &mut ids, &mut adversary);
        }
    }
}

fn view_of(query: &Query<'_>, viewpoint: &Viewpoint) -> View {
    let mut view = View::default();
    query.view_into(viewpoint, &mut view);
    view
}

fn distance_to(side: &ViewSide, point: Vec2) -> f64 {
    let (start, along) = (side.start.as_dvec2(), side.end.as_dvec2() - side.start.as_dvec2());
    let share = (point.as_dvec2() - start).dot(along) / along.length_squared();
    point.as_dvec2().distance(start + along * share.clamp(0.0, 1.0))
}

/// Two steps of `f32` anywhere in the field, and the furthest that a chord strays from its arc.
fn tolerance(eye: Vec2, adversary: &Adversary) -> f64 {
    let size = eye.abs().max_element() + 40.0 * adversary.scale();
    2.0 * f64::from(size.next_up() - size) + 0.002 * f64::from(adversary.scale())
}

#[test]
fn every_view_is_simple_and_the_same_by_every_route() {
    let mut vertices = 0;
    check_everywhere(600, |_, query, viewpoint, adversary| {
        let view = match adversary.rng.u8(..6) {
            0 => assert_view_holds(query.layers(adversary.layers()), viewpoint),
            1 => assert_view_holds(query.accepting(|hit, _| hit.normal.y > -0.5), viewpoint),
            _ => assert_view_holds(query, viewpoint),
        };
        vertices += view.outline().len();
    });
    assert!(vertices > 100_000, "{vertices}");
}

#[test]
fn views_on_lattices_have_the_area_of_the_reference() {
    let lit = (0..20_000).filter(|&seed| !assert_lattice_view_holds(seed).is_empty()).count();
    assert!(lit > 12_000, "{lit}");
}

#[test]
fn a_point_is_in_the_view_exactly_when_the_segment_to_it_is_clear() {
    let mut outcomes = [0; 2];
    check_everywhere(300, |scene, query, viewpoint, adversary| {
        let (view, eye) = (view_of(&query, viewpoint), viewpoint.position());
        let seen = Polygon::new(view.outline().iter().copied()).ok().map(Shape::from);
        let all = Aabb::from_points(
            scene.bounds().into_iter().flat_map(|bounds| bounds.corners()).chain([eye]),
        )
        .unwrap();
        let (heading, width) = viewpoint.cone().unwrap();
        for _ in 0..40 {
            let distance = 30.0 * adversary.rng.f32().powi(2) * adversary.scale();
            let point = eye + Vec2::from_angle(adversary.rng.f32() * TAU) * distance;
            let (offset, tolerance) =
                (point.as_dvec2() - eye.as_dvec2(), tolerance(eye, adversary));
            let is_on_border = view.sides().any(|side| distance_to(&side, point) <= tolerance);
            let has_bound = viewpoint.range().is_infinite() && !all.contains(point);
            if is_on_border || has_bound || offset.length() <= tolerance {
                continue;
            }
            let is_clear = |turn: f64| {
                let way = DVec2::from_angle(turn).rotate(offset.normalize());
                let is_in_cone =
                    DVec2::from_angle(heading.into()).angle_to(way).abs() <= f64::from(width) / 2.0;
                let ray =
                    Ray::new(eye, way.as_vec2()).unwrap().with_max_distance(offset.length() as f32);
                is_in_cone
                    && offset.length() <= viewpoint.range().into()
                    && !query.is_blocked(&ray.unwrap())
            };
            // A view leaves out shadows and gaps that have no width once rounded.
            let turn = (tolerance / offset.length()).min(0.3);
            if [-turn, turn].iter().all(|&turn| is_clear(turn) == is_clear(0.0)) {
                let is_in_view = seen.as_ref().is_some_and(|seen| seen.contains(point));
                assert_eq!(
                    is_in_view,
                    is_clear(0.0),
                    "{point} from {viewpoint:?}: {:?}",
                    view.outline()
                );
                outcomes[usize::from(is_in_view)] += 1;
            }
        }
    });
    assert!(outcomes.iter().all(|&count| count > 10_000), "{outcomes:?}");
}

#[test]
fn a_ray_at_the_middle_of_a_wall_side_hits_that_object() {
    let mut count = 0;
    check_everywhere(600, |scene, query, viewpoint, adversary| {
        let (eye, tolerance) = (viewpoint.position(), tolerance(viewpoint.position(), adversary));
        for side in view_of(&query, viewpoint).sides() {
            let SideKind::Wall { object, edge, normal, .. } = side.kind else { continue };
            let [start, end] = [side.start, side.end].map(|end| end.as_dvec2() - eye.as_dvec2());
            // On a lattice, the very middle often has a point or an end-on wall before it, which views ignore.
            let middle = start.lerp(end, 0.501_234);
            // Rounding may have moved a narrow side off its middle's sight line, and a ray only grazes
            // the wall that the viewer stands on.
            let is_narrow = start.perp_dot(end) <= 2.0 * tolerance * middle.length();
            if is_narrow || -normal.as_dvec2().dot(middle) <= tolerance {
                continue;
            }
            let ray = Ray::new(eye, middle.normalize().as_vec2()).unwrap();
            let hit = query.cast(&ray).unwrap_or_else(|| panic!("{viewpoint:?} {side:?}"));
            let is_round =
                |id| matches!(scene[id].world_shape(), Shape::Circle(_) | Shape::Capsule(_));
            // A chord lies within its arc, and something else may lie between the two.
            if hit.object != object && (is_round(hit.object) || is_round(object)) {
                assert!(
                    distance_to(&side, hit.point) <= tolerance || is_round(hit.object),
                    "{viewpoint:?} {side:?} {hit:?}"
                );
                continue;
            }
            assert_eq!((hit.object, hit.edge), (object, edge), "{viewpoint:?} {side:?} {hit:?}");
            // Along a curve, a side that has been moved by the tolerance is turned by up to its root.
            let slack = if is_round(object) {
                (tolerance / f64::from(adversary.scale())) as f32 * 2.0
            } else {
                1e-6
            };
            assert!(hit.normal.dot(normal) > 1.0 - slack, "{viewpoint:?} {side:?} {hit:?}");
            count += 1;
        }
    });
    assert!(count > 10_000, "{count}");
}

/// These have more walls than are merged at one time, and most are narrower than a bin.
#[test]
fn crowded_views_are_the_same_by_every_route() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let spike = |i: u16| {
        Vec2::from_angle(f32::from(i) * TAU / 3000.0)
            * if i.is_multiple_of(2) { 40.0 } else { 10.0 }
    };
    let star = Scene::build([Object::new(Polygon::new((0..3000).map(spike)).unwrap(), ())]);
    let mut point = || Vec2::new(rng.f32(), rng.f32()) * 400.0 - 200.0;
    let cell = |corner: Vec2| Object::new(Aabb::new(corner, corner + 0.25).unwrap(), ());
    let dust: Scene = (0..20_000).map(|_| cell((point() * 4.0).round() / 4.0)).collect();
    let sticks: Scene = (0..1500)
        .map(|_| Object::new(Polyline::new([point() + 300.0, point() + 300.0]).unwrap(), ()))
        .collect();
    for scene in [star, dust, sticks] {
        for eye in [[60.125, 3.125], [-40.125, 55.125]] {
            assert!(
                assert_view_holds(scene.query(), &Viewpoint::new(eye).unwrap()).outline().len()
                    > 100
            );
        }
    }
}

#[test]
fn a_batch_gives_each_view_and_reuses_its_buffers() {
    let mut adversary = Adversary::new(2);
    let scene: Scene = (0..15).map(|_| adversary.object()).collect();
    let mut views = Vec::new();
    for count in [50, 7, 0] {
        let viewpoints: Vec<_> = (0..count).map(|_| adversary.viewpoint()).collect();
        scene.query().view_batch(&viewpoints, &mut views);
        let singly: Vec<_> =
            viewpoints.iter().map(|viewpoint| view_of(&scene.query(), viewpoint)).collect();
        assert_eq!(views, singly);
    }
}
