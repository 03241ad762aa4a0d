//! Positions that are computed in `f64` to lie on an outline, and then rounded as the outline was.

#[expect(dead_code, reason = "the helpers for rays are not needed here")]
mod common;

use common::{boxed, scene_of};
use fastrand::Rng;
use glam::DVec2;
use raygeom_benches::adversary::Adversary;
use raygeom_benches::views::assert_view_holds;
use raygeom_scene::{Capsule, Circle, Polygon, Polyline, Ray, Scene, Shape, Vec2, Viewpoint};
use std::f64::consts::{PI, TAU};

/// A plan's place in the scene: turned by any angle, scaled and moved.
struct Site {
    turn: DVec2,
    scale: f64,
    offset: DVec2,
}

impl Site {
    fn round(&self, point: impl Into<DVec2>) -> Vec2 {
        (self.turn.rotate(point.into()) * self.scale + self.offset).as_vec2()
    }

    fn polygon(&self, rings: &[&[[f64; 2]]]) -> Shape {
        let round = |ring: &&[[f64; 2]]| ring.iter().map(|&p| self.round(p)).collect::<Vec<_>>();
        Polygon::from_rings(rings.iter().map(round)).unwrap().into()
    }

    fn house(&self, [x0, y0, x1, y1]: [f64; 4]) -> Shape {
        self.polygon(&[&[[x0, y0], [x1, y0], [x1, y1], [x0, y1]]])
    }

    /// An ULP of the largest coordinate that a plan of 40 units can have.
    fn ulp(&self) -> f64 {
        (self.offset.abs().max_element() + 40.0 * self.scale) * f64::from(f32::EPSILON)
    }

    /// Snaps a point of the plan, and asserts that it moves little and then sees `angle` radians.
    #[track_caller]
    fn assert_sees(&self, scene: &Scene, point: impl Into<DVec2>, angle: f64) -> Vec2 {
        let (query, given) = (scene.query().allowing_touch(), self.round(point));
        let snapped = query.snap_to_outline(given, 0.0);
        assert!(snapped.as_dvec2().distance(given.as_dvec2()) <= 8.0 * self.ulp(), "{given}");
        let viewpoint = Viewpoint::new(snapped).unwrap().with_range(self.scale as f32).unwrap();
        let area = assert_view_holds(query, &viewpoint).measures().area;
        let seen = 2.0 * area / (self.scale * self.scale);
        // Within a range of one unit, the outline is out of place by at most that move on each side.
        let slack = 1e-3 + 2.0 * 16.0 * self.ulp() / self.scale;
        assert!(seen >= angle - slack, "{given} sees {seen} radians from {snapped}");
        snapped
    }
}

/// Runs a check on 200 sites at each of several scales and distances from the origin.
fn at_every_scale(mut check: impl FnMut(&Site, &mut Rng)) {
    let rng = &mut Rng::with_seed(1);
    let placements = [(1.0, 0.0), (1.0, 300.0), (1.0, 2e4), (1e-3, 1.0), (1e-30, 0.0), (1e8, 1e11)];
    for (scale, distance) in placements {
        for _ in 0..200 {
            let [turn, way] = [(); 2].map(|()| DVec2::from_angle(rng.f64() * TAU));
            check(&Site { turn, scale, offset: way * distance }, rng);
        }
    }
}

#[track_caller]
fn assert_in_sight(scene: &Scene, a: Vec2, b: Vec2) {
    assert!(!scene.query().allowing_touch().is_blocked(&Ray::between(a, b).unwrap()), "{a} {b}");
}

#[test]
fn every_point_of_a_facade_sees_outward_and_along_it() {
    at_every_scale(|site, rng| {
        // The facade passes through the site's origin, where a point's own ULP can be tiny.
        let scene = scene_of([site.house([-20.0, -9.0, 20.0, 0.0])]);
        let places = [-20.0, 20.0, 0.0, 1e-3 * rng.f64(), 20.0 * rng.f64(), -20.0 * rng.f64()];
        let points = places.map(|x| site.assert_sees(&scene, [x, 0.0], PI));
        points.iter().for_each(|&a| points.iter().for_each(|&b| assert_in_sight(&scene, a, b)));
    });
}

#[test]
fn a_snapped_viewer_measures_only_the_directions_out_of_the_facade() {
    at_every_scale(|site, rng| {
        let scene = scene_of([site.house([-20.0, -9.0, 20.0, 0.0])]);
        let (query, tolerance) = (scene.query().allowing_touch(), 0.05 * site.scale as f32);
        for (off, tolerance) in [(0.0, 0.0), (0.08 * rng.f64() - 0.04, tolerance)] {
            let snapped = query.snap_to_outline(site.round([9.0 * rng.f64(), off]), tolerance);
            let viewpoint = Viewpoint::new(snapped).unwrap().with_range(5.0 * site.scale as f32);
            let view = assert_view_holds(query.clone(), &viewpoint.unwrap());
            let measures = view.measures();
            for radial in [measures.min_radial, measures.mean_radial] {
                assert!((radial / site.scale - 5.0).abs() < 0.01, "{snapped}: {measures:?}");
            }
            assert_eq!(view.objects()[0].angle, 0.0);
        }
    });
}

#[test]
fn a_terrace_is_one_facade_and_its_party_walls_see_nothing() {
    let mut pairs = 0;
    at_every_scale(|site, rng| {
        let houses = [[0.0, -9.0, 7.0, 0.0], [7.0, -9.0, 15.0, 0.0], [15.0, -9.0, 20.0, 0.0]];
        let scene = scene_of(houses.map(|house| site.house(house)));
        let [a, b] = [7.0 * rng.f64(), 15.0 + 5.0 * rng.f64()]
            .map(|x| site.assert_sees(&scene, [x, 0.0], PI));
        // A point that is exactly on the outline stays there, and a rounded joint may hide it.
        if [a, b].iter().all(|&point| scene.query().objects_at(point).is_empty()) {
            assert_in_sight(&scene, a, b);
            pairs += 1;
        }
        site.assert_sees(&scene, [7.0, 0.0], PI);
        let query = scene.query().allowing_touch();
        let buried = query.snap_to_outline(site.round([7.0, -1.0 - 7.0 * rng.f64()]), 0.0);
        assert_eq!(query.view(&Viewpoint::new(buried).unwrap()), []);
    });
    assert!(pairs > 1190, "{pairs}");
}

#[test]
fn points_at_and_near_inner_corners_see_outward() {
    at_every_scale(|site, rng| {
        let yard: &[_] = &[[0.0, 0.0], [12.0, 0.0], [12.0, 5.0]];
        let block = site.polygon(&[&[[-5.0, -5.0], [20.0, -5.0], [20.0, 9.0], [-5.0, 9.0]], yard]);
        // The wing's corners lie on the block's facade only to within rounding.
        let scene = scene_of([block, site.house([3.0, 9.0, 8.0, 14.0])]);
        for ulps in [0.0, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0] {
            let step = ulps * rng.f64() * site.ulp() / site.scale;
            site.assert_sees(&scene, [step, 0.0], 5f64.atan2(12.0));
            site.assert_sees(&scene, [12.0, step], PI / 2.0);
            site.assert_sees(&scene, [8.0 + step, 9.0], PI / 2.0);
            site.assert_sees(&scene, [3.0, 9.0 + step], PI / 2.0);
        }
    });
}

#[test]
fn every_point_of_a_rim_sees_outward() {
    at_every_scale(|site, rng| {
        let radius = (3.3 * site.scale) as f32;
        let circle = Circle::new(site.round([0.0, 15.0]), radius).unwrap();
        let capsule = Capsule::new(site.round([0.0, 0.0]), site.round([9.0, 0.0]), radius).unwrap();
        let scene = scene_of([circle.into(), capsule.into()]);
        let outward = DVec2::from_angle(rng.f64() * TAU) * 3.3;
        site.assert_sees(&scene, outward + DVec2::new(0.0, 15.0), PI);
        site.assert_sees(&scene, [-outward.x.abs(), outward.y], PI);
        let [a, b] = [(); 2].map(|()| site.assert_sees(&scene, [9.0 * rng.f64(), 3.3], PI));
        assert_in_sight(&scene, a, b);
    });
}

#[test]
fn points_on_a_thin_wall_see_each_other_whichever_way_it_is_drawn() {
    at_every_scale(|site, rng| {
        let [start, end] = [[-9.0, 1.0], [9.0, 1.0]].map(|end| site.round(end));
        let wall = |ends: [Vec2; 2]| Shape::from(Polyline::new(ends).unwrap());
        for scene in [
            scene_of([wall([start, end])]),
            scene_of([wall([start, end]), wall([end, start])]),
            scene_of([Capsule::new(start, end, 0.0).unwrap().into()]),
            scene_of([wall([start, end]), site.house([-9.0, 1.0, 9.0, 5.0])]),
        ] {
            let [a, b] =
                [(); 2].map(|()| site.assert_sees(&scene, [16.0 * rng.f64() - 8.0, 1.0], PI));
            assert_in_sight(&scene, a, b);
        }
    });
}

#[test]
fn a_point_beyond_rounding_stays_unless_the_tolerance_reaches_it() {
    at_every_scale(|site, rng| {
        let scene = scene_of([site.house([0.0, -9.0, 20.0, 0.0])]);
        let (x, depth) = (5.0 + 10.0 * rng.f64(), 8.0 * site.ulp());
        let [inside, outside] = [-depth, depth].map(|y| site.round([x, y / site.scale]));
        assert_eq!(scene.query().snap_to_outline(inside, 0.0), inside);
        assert_eq!(scene.query().snap_to_outline(outside, 0.0), outside);
        let snapped = scene.query().snap_to_outline(inside, depth as f32);
        assert_ne!(scene.query().allowing_touch().view(&Viewpoint::new(snapped).unwrap()), []);
    });
}

#[test]
fn a_long_level_floor_has_no_error_in_height() {
    let scene = scene_of([boxed([-1e6, -1.0, 1e6, 0.0])]);
    for point in [[5.0, 0.0], [5.0, 1e-3], [5.0, -1e-3]] {
        assert_eq!(scene.query().snap_to_outline(point, 0.0), Vec2::from(point));
    }
}

#[test]
fn objects_that_are_filtered_out_neither_attract_nor_block() {
    let scene = scene_of([[0.0, 0.0, 1.0, 1.0], [-5.0, -5.0, 5.0, 5.0]].map(boxed));
    let (house, inside) = (scene.iter().next().unwrap().0, Vec2::new(1f32.next_down(), 0.5));
    assert_eq!(scene.query().excluding(house).snap_to_outline(inside, 0.0), inside);
    assert_eq!(scene.query().skipping_started_inside().snap_to_outline(inside, 0.0), inside);

    let slanted = Polygon::new([[0.0, 0.0], [30.0, 10.0], [0.0, 30.0]]).unwrap().into();
    let scene = scene_of([boxed([-50.0, -50.0, 50.0, 50.0]), slanted]);
    let (district, window) = (scene.iter().next().unwrap().0, Vec2::new(12.9, 4.3));
    assert_eq!(scene.query().snap_to_outline(window, 0.0), window);
    let query = scene.query().excluding(district);
    let viewpoint = Viewpoint::new(query.snap_to_outline(window, 0.0)).unwrap();
    assert_ne!(query.allowing_touch().view(&viewpoint), []);
}

#[test]
fn bad_numbers_change_nothing() {
    let scene = scene_of([boxed([0.0, 0.0, 1.0, 1.0])]);
    assert!(scene.query().snap_to_outline(Vec2::NAN, 0.0).is_nan());
    assert_eq!(scene.query().snap_to_outline(Vec2::MAX, f32::INFINITY), Vec2::MAX);
    for tolerance in [f32::NAN, -1.0] {
        assert_eq!(scene.query().snap_to_outline([0.5, 0.9], tolerance), Vec2::new(0.5, 0.9));
    }
}

#[test]
fn every_route_snaps_to_the_same_point() {
    let mut moved = 0;
    for seed in 0..200 {
        let mut adversary = Adversary::new(seed);
        let scene: Scene = (0..30).map(|_| adversary.object()).collect();
        for _ in 0..50 {
            let point = scene.query().nearest(adversary.point()).unwrap().point;
            let tolerance = adversary.pick(&[0.0, 0.0, 0.01]) * adversary.scale();
            let snapped = scene.query().snap_to_outline(point, tolerance);
            assert_eq!(snapped, scene.query().linear().snap_to_outline(point, tolerance));
            moved += usize::from(snapped != point);
        }
    }
    assert!(moved > 500, "{moved}");
}
