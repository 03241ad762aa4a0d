//! Visibility polygons whose sides and measures are worked out on paper.

#[expect(dead_code, reason = "the helpers for rays are not needed here")]
mod common;

use common::{boxed, floor, scene_of};
use raygeom_benches::lattice_views::assert_view_has_its_area;
use raygeom_benches::views::assert_view_holds;
use raygeom_scene::{
    Aabb, Capsule, Circle, Object, Polygon, Polyline, Scene, Shape, SideKind, Vec2, View, Viewpoint,
};
use std::f64::consts::{FRAC_PI_2, PI, SQRT_2};

fn wall<const N: usize>(points: [[f32; 2]; N]) -> Shape {
    Polyline::new(points).unwrap().into()
}

fn at(position: [f32; 2], range: f32) -> Viewpoint {
    Viewpoint::new(position).unwrap().with_range(range).unwrap()
}

#[track_caller]
fn assert_close(value: f64, expected: f64, share: f64) {
    assert!((value - expected).abs() <= share * expected.abs(), "{value} is not {expected}");
}

fn length_of(view: &View, is_counted: impl Fn(SideKind) -> bool) -> f64 {
    view.sides()
        .filter(|side| is_counted(side.kind))
        .map(|side| f64::from(side.start.distance(side.end)))
        .sum()
}

fn square_room() -> Shape {
    wall([[-4.0, -4.0], [4.0, -4.0], [4.0, 4.0], [-4.0, 4.0], [-4.0, -4.0]])
}

#[test]
fn the_view_in_a_room_is_its_four_corners() {
    let corners = Aabb::new([0.0, 0.0], [10.0, 6.0]).unwrap().corners();
    let scene = Scene::build([Object::new(
        Polyline::new(corners.into_iter().chain([Vec2::ZERO])).unwrap(),
        (),
    )]);
    let mut outline = scene.query().view(&Viewpoint::new([3.0, 3.0]).unwrap());
    let first = outline.iter().position(|&corner| corner == Vec2::ZERO).unwrap();
    outline.rotate_left(first);
    assert_eq!(outline, corners);
}

#[test]
fn arcs_keep_to_the_tolerance() {
    let viewpoint =
        Viewpoint::new([0.0, 0.0]).unwrap().with_range(100.0).unwrap().with_tolerance(0.5).unwrap();
    let outline = Scene::<()>::new().query().view(&viewpoint);
    assert_eq!(outline.len(), 32);
    assert!(outline.windows(2).all(|chord| chord[0].midpoint(chord[1]).length() >= 99.5));
}

#[test]
fn a_pillar_in_a_room_has_its_sides_and_its_shadow() {
    let scene = scene_of([square_room(), boxed([1.0, -1.0, 2.0, 1.0])]);
    let view = assert_view_holds(scene.query(), &at([0.0, 0.0], f32::INFINITY));
    let measures = view.measures();
    assert_eq!(measures.area, 49.0);
    assert_close(measures.perimeter, 26.0 + 6.0 * SQRT_2, 1e-15);
    assert_close(measures.occlusivity, 6.0 * SQRT_2, 1e-15);
    assert_close(measures.compactness, 4.0 * PI * 49.0 / measures.perimeter.powi(2), 1e-15);
    assert_eq!(measures.min_radial, 1.0);
    // A wall at distance h that fills a quarter turn adds 2h · asinh(1) to the integral.
    assert_close(measures.mean_radial, 2.0 * 13.0 * 1f64.asinh() / (2.0 * PI), 1e-15);
    assert_close(measures.max_radial, 4.0 * SQRT_2, 1e-15);
    // The shadow is a triangle of area 16 with its centroid at 8/3, less one of area 1 at 2/3.
    assert_close(measures.drift, 42.0 / 49.0, 1e-15);
    assert_eq!(measures.objects, 2);

    let [room, pillar] = view.objects()[..] else { panic!("{view:?}") };
    assert_eq!((room.object.index(), room.length), (0, 24.0));
    assert_eq!((pillar.object.index(), pillar.length, pillar.angle), (1, 2.0, FRAC_PI_2));
    let face = view.sides().find(|side| side.kind.object() == Some(pillar.object)).unwrap();
    assert!(
        matches!(face.kind, SideKind::Wall { edge: Some(3), normal: Vec2::NEG_X, .. }),
        "{face:?}"
    );
    let lit: f32 = view.triangles().map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0).sum();
    assert_eq!(lit, 49.0);
}

#[test]
fn a_cone_starts_at_the_viewer_and_has_sides_of_its_own() {
    let viewpoint = at([3.0, 1.0], 2.0).with_cone(0.3, 1.0).unwrap();
    let view = assert_view_holds(Scene::new().query(), &viewpoint);
    assert_eq!(view.outline()[0], Vec2::new(3.0, 1.0));
    assert_close(length_of(&view, |kind| kind == SideKind::Cone), 4.0, 1e-6);
    assert_close(length_of(&view, |kind| kind == SideKind::Range), 2.0, 1e-4);
    assert_eq!(view.measures().occlusivity, 0.0);
    assert_close(view.measures().min_radial, 2.0, 1e-4);
    assert_close(view.measures().mean_radial, 2.0, 1e-4);
}

#[test]
fn a_target_whose_centre_is_hidden_is_still_seen() {
    let scene = scene_of([
        wall([[2.0, -5.0], [2.0, 0.25]]),
        boxed([4.0, -1.0, 5.0, 1.0]),
        boxed([4.0, -3.0, 5.0, -2.0]),
    ]);
    let view = assert_view_holds(scene.query(), &at([0.0, 0.0], 20.0));
    let seen: Vec<_> = scene.iter().map(|(id, _)| view.sees(id)).collect();
    assert_eq!(seen, [true, true, false]);
    assert_eq!(view.objects()[1].length, 0.5);
}

#[test]
fn a_corner_on_the_cones_edge_makes_no_spike() {
    let viewpoint = at([-8.5, 6.5], f32::INFINITY).with_cone(0.0, FRAC_PI_2 as f32).unwrap();
    assert!(
        !assert_view_holds(scene_of([boxed([-5.0, 3.0, -4.0, 4.0])]).query(), &viewpoint)
            .is_empty()
    );
}

#[test]
fn of_two_walls_on_one_line_the_lower_id_is_seen() {
    let scene = scene_of([[-4.0, -3.0, -2.0, -2.0], [-3.0, -3.0, -1.0, -2.0]].map(boxed));
    let seen = assert_view_holds(scene.query(), &at([-1.5, 0.5], f32::INFINITY)).objects();
    assert_eq!([seen[0].length, seen[1].length], [2.0, 1.0]);
}

#[test]
fn a_wall_a_hair_from_the_viewer_hides_its_far_side() {
    for (hair, side) in [(-1e-17, 1.0), (1e-17, -1.0), (-1e-40, 1.0)] {
        let scene = scene_of([wall([[2.0, hair], [1.0, 1.0]])]);
        let view = assert_view_holds(scene.query(), &at([1.5, 0.5], 9.5));
        assert_close(view.measures().area, PI * 9.5 * 9.5 / 2.0, 1e-3);
        assert!(view.outline().iter().all(|point| side * (point.x + point.y - 2.0) > -1e-5));
        assert_close(view.measures().mean_radial, 9.5 / 2.0, 1e-3);
    }
}

#[test]
fn a_round_shape_a_hair_from_the_viewer_hides_its_far_side() {
    let circle = Circle::new([0.0, 0.0], 1.0).unwrap().into();
    let capsule = Capsule::new([-3.0, -1.0], [5.0, -1.0], 1.0).unwrap().into();
    for (shape, eye) in [(circle, [1.0, 1e-30]), (capsule, [0.3, 1e-30])] {
        let view = assert_view_holds(scene_of([shape]).query(), &at(eye, 2.0));
        assert_close(view.measures().area, 2.0 * PI, 1e-3);
    }
}

#[test]
fn a_capsule_has_no_shadows_within_its_own_outline() {
    let scene = scene_of([Capsule::new([-3.0, 4.0], [3.0, 4.0], 1.0).unwrap().into()]);
    let view = assert_view_holds(scene.query(), &at([0.0, 0.0], 10.0));
    assert_eq!(view.sides().filter(|side| side.kind == SideKind::Occluding).count(), 2);
    assert_close(view.objects()[0].angle, 2.0 * (0.6f64.asin() + 0.2f64.asin()), 1e-6);
}

#[test]
fn a_cone_too_narrow_for_f32_is_still_a_triangle() {
    for width in [1e-5, 1e-9, 1e-30] {
        let viewpoint = at([1e6, 2e6], 100.0).with_cone(1.0, width).unwrap();
        let view = assert_view_holds(Scene::new().query(), &viewpoint);
        assert_eq!(view.outline().len(), 3);
        assert_close(view.measures().max_radial, 100.0, 2e-3);
        assert!(view.measures().area > 0.0);
    }
}

#[test]
fn a_cone_of_no_width_and_a_range_of_zero_see_nothing() {
    for viewpoint in [at([1.0, 2.0], 9.0).with_cone(1.0, 0.0).unwrap(), at([1.0, 2.0], 0.0)] {
        assert!(assert_view_holds(floor().query(), &viewpoint).is_empty());
    }
}

#[test]
fn the_wall_under_a_torch_is_a_wall_as_far_as_it_goes() {
    let view = assert_view_holds(floor().query().allowing_touch(), &at([0.5, 0.0], 5.0));
    assert_close(view.measures().area, PI * 12.5, 1e-3);
    assert_close(view.measures().occlusivity, 8.0, 1e-6);
    assert_close(view.measures().min_radial, 5.0, 1e-3);
    assert_eq!(view.objects().iter().map(|seen| seen.length).collect::<Vec<_>>(), [1.0, 1.0]);
}

#[test]
fn a_viewer_between_two_corners_sees_both_ways_in_one_simple_polygon() {
    let scene = scene_of([[0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 2.0, 2.0]].map(boxed));
    let view = assert_view_holds(scene.query().allowing_touch(), &at([1.0, 1.0], 2.0));
    assert_close(view.measures().area, 2.0 * PI, 1e-3);
}

/// In cells of 0.05 the corners are rounded off the diagonals, to either side by turns.
#[test]
fn corners_that_are_in_line_but_for_rounding_let_no_spike_through() {
    for shift in 0..200 {
        let metres = |cells: f64| (0.05 * (cells + f64::from(shift)) - 3.7) as f32;
        let cell = |[x, y]: [f64; 2]| boxed([x, y + 7.0, x + 1.0, y + 8.0].map(metres));
        let scene = scene_of([[2.0, 1.0], [3.0, 4.0], [-2.0, 2.0]].map(cell));
        let all_round = at([metres(0.5), metres(7.5)], 10.0);
        // The first two cells leave a gap of no width at 45°, and the first lies just within this cone.
        let cone = all_round.with_cone(0.0, FRAC_PI_2 as f32).unwrap();
        for (viewpoint, long_sides) in [(all_round, 4), (cone, 2)] {
            let view = assert_view_holds(scene.query(), &viewpoint);
            let count = view.sides().filter(|side| side.start.distance(side.end) > 9.0).count();
            assert_eq!(count, long_sides, "{viewpoint:?}");
        }
    }
}

#[test]
fn a_view_is_open_only_if_it_has_no_range_and_sees_out() {
    let scene = scene_of([wall([[4.0, 1.0], [4.0, 4.0], [-4.0, 0.0], [4.0, -4.0], [4.0, -1.0]])]);
    let unlimited = at([0.0, 0.0], f32::INFINITY);
    let mut view = View::default();
    for (viewpoint, is_open) in [
        (unlimited.with_cone(3.0, 2.0).unwrap(), false),
        (at([0.0, 0.0], 100.0), false),
        (unlimited, true),
        (at([4.0, 2.0], f32::INFINITY), false),
    ] {
        scene.query().view_into(&viewpoint, &mut view);
        assert_eq!([view.is_open(), view.measures().is_open], [is_open; 2], "{viewpoint:?}");
    }
}

fn circle(center: [f32; 2], radius: f32) -> Shape {
    Circle::new(center, radius).unwrap().into()
}

#[test]
fn a_circle_or_its_shadow_may_meet_the_range_exactly() {
    let cone = at([0.0, 0.0], 3.0).with_cone(0.0, FRAC_PI_2 as f32).unwrap();
    let zigzag = wall([[2.0, -6.0], [-1.0, -6.0], [6.0, -4.0]]);
    let beyond = wall([[-5.0, -9.0], [-9.0, -5.0]]);
    // The last circle's tangents are 6 long and 2 · atan(1/2) apart, and the wall is hidden or out of range.
    let half_shadow = 0.5f64.atan();
    let lit_before_circle = 6.0 * 3.0 - 9.0 * (FRAC_PI_2 - half_shadow);
    for (shapes, viewpoint, area) in [
        (vec![circle([4.0, -3.0], 2.0)], cone, 9.0 * PI / 4.0),
        (vec![circle([4.0, 0.0], 2.0), zigzag], at([1.0, -4.0], 3.0), 22.09),
        (
            vec![circle([-3.0, -6.0], 3.0), beyond],
            at([0.0, 0.0], 10.0),
            100.0 * (PI - half_shadow) + lit_before_circle,
        ),
    ] {
        let view = assert_view_has_its_area(&shapes, &viewpoint, false);
        assert_close(view.measures().area, area, 1e-3);
    }
}

#[test]
fn a_sharp_corner_splits_a_cone_and_both_parts_stay() {
    let spike = Polygon::new([[3.0, -3.0], [4.0, -6.0], [6.0, -8.0]]).unwrap().into();
    let viewpoint = at([3.0, -3.0], 7.0).with_cone(PI as f32, 1.5 * PI as f32).unwrap();
    let hidden = 0.6f64.atan() - (1.0f64 / 3.0).atan();
    let view = assert_view_has_its_area(&[spike], &viewpoint, true);
    assert_close(view.measures().area, 24.5 * (1.5 * PI - hidden), 2e-4);
}

#[test]
fn a_viewer_at_the_tips_of_many_spikes_sees_between_them_all() {
    const COUNT: u16 = 500;
    for eye in [Vec2::ZERO, Vec2::new(3.0, -70.0)] {
        let toward = |i: f32| eye + Vec2::from_angle(i * 2.0 * PI as f32 / f32::from(COUNT)) * 5.0;
        let spike = |i: f32| Polygon::new([eye, toward(i), toward(i + 0.5)]).unwrap().into();
        let scene = scene_of((0..COUNT).map(|i| spike(i.into())));
        let view = assert_view_holds(scene.query().allowing_touch(), &at(eye.into(), 10.0));
        assert_close(view.measures().area, 50.0 * PI, 1e-3);
        assert_eq!(view.measures().objects, usize::from(COUNT));
    }
}

#[test]
fn a_viewer_in_a_hole_of_no_size_sees_nothing() {
    let outer = Aabb::new([-1.0, -1.0], [1.0, 1.0]).unwrap().corners();
    let scene = scene_of([Polygon::from_rings([outer.into(), vec![Vec2::ZERO]]).unwrap().into()]);
    assert!(assert_view_holds(scene.query().allowing_touch(), &at([0.0, 0.0], 5.0)).is_empty());
}

#[test]
fn a_filter_on_hits_decides_whether_the_solid_underfoot_blocks() {
    let (scene, torch) = (floor(), at([0.5, 0.0], 5.0));
    let query = || scene.query().allowing_touch();
    let unfiltered = assert_view_holds(query(), &torch);
    assert_eq!(assert_view_holds(query().accepting(|_, _| true), &torch), unfiltered);
    let through = assert_view_holds(query().accepting(|_, _| false), &torch);
    assert_close(through.measures().area, 25.0 * PI, 1e-3);
}
