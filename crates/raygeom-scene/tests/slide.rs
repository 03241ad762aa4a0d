//! Sliding: on paper, and at random through generated levels.

mod common;

use common::{boxed, floor, ray, scene_of};
use fastrand::Rng;
use raygeom_benches::slides::{BodyKind, drive_at_random, ride_stacks_at_random, slide_at_random};
use raygeom_scene::{
    Aabb, Body, Capsule, Circle, ConvexHull, Object, Polyline, Pose, Scene, Shape, Vec2,
};

/// A box, a circle and a capsule that are one unit wide and stand on their origins.
fn bodies() -> [Body; 3] {
    [
        Aabb::new([-0.5, 0.0], [0.5, 1.0]).unwrap().into(),
        Circle::new([0.0, 0.5], 0.5).unwrap().into(),
        Capsule::new([0.0, 0.5], [0.0, 1.0], 0.5).unwrap().into(),
    ]
}

/// Squares, slopes, posts and walls on a grid, each an object of its own.
fn tile_level(tile: f32, offset: f32) -> Scene {
    let rng = &mut Rng::with_seed(1);
    let cells = (0..900).map(|cell| Vec2::new((cell % 30) as f32, (cell / 30) as f32));
    scene_of(cells.filter_map(|cell| {
        let mut corners =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| (cell + corner) * tile + offset);
        corners.rotate_left(rng.usize(..4));
        Some(match (cell.y as u32 % 6, rng.u32(..40)) {
            (0, ..34) | (_, ..3) => Shape::from(Aabb::from_points(corners).unwrap()),
            (1, ..12) => ConvexHull::from_points(corners.into_iter().take(3)).unwrap().into(),
            (_, 38) => Circle::new(corners[0], tile / 2.0).unwrap().into(),
            (_, 39) => Polyline::new(corners.into_iter().take(2)).unwrap().into(),
            _ => return None,
        })
    }))
}

#[test]
fn bodies_neither_sink_nor_stick_nor_snag() {
    for (tile, offset) in [(1.0, 0.0), (16.0, 1000.0), (0.3, -5.0)] {
        for kind in BodyKind::ALL {
            let tally = slide_at_random(&tile_level(tile, offset), tile, kind, 10_000).unwrap();
            assert!(tally.touched > 2000 && tally.pushed > 100 && tally.crushed > 0, "{tally:?}");
        }
    }
}

#[test]
fn characters_neither_sink_nor_stick_nor_jitter() {
    for (tile, offset) in [(1.0, 0.0), (16.0, 1000.0), (0.3, -5.0), (32.0, 100_000.0)] {
        for kind in BodyKind::ALL {
            let seen = drive_at_random(&tile_level(tile, offset), tile, kind, 20_000).unwrap();
            assert!(seen.on_level > 2000 && seen.riding > 500 && seen.resting > 100, "{seen:?}");
            assert!(seen.dropped > 3 && seen.teleported > 30, "{seen:?}");
        }
    }
}

#[test]
fn stacked_characters_ride_lifts() {
    for (tile, offset) in [(1.0, 0.0), (16.0, 1000.0), (32.0, 100_000.0)] {
        for kind in BodyKind::ALL {
            let activity =
                ride_stacks_at_random(&tile_level(tile, offset), tile, kind, 10_000).unwrap();
            assert!(activity.riding > 500 && activity.crushed > 0, "{activity:?}");
        }
    }
}

#[test]
fn a_crowd_of_hard_discs_comes_apart_without_entering_a_wall() {
    let (rng, disc) = (&mut Rng::with_seed(1), Circle::new(Vec2::ZERO, 8.0).unwrap());
    let mut scene = scene_of([boxed([-500.0, -40.0, 500.0, -28.0])]);
    let discs: Vec<_> = (0..20)
        .map(|_| {
            let position = Vec2::from_angle(7.0 * rng.f32()) * 20.0 * rng.f32();
            scene
                .insert(Object::new(disc, ()).with_pose(Pose::new(position, 0.0).unwrap()).unwrap())
        })
        .collect();
    let mut crushed = 0;
    for _ in 0..120 {
        crushed = 0;
        for &id in &discs {
            let slide = scene
                .query()
                .excluding(id)
                .slide(&disc.into(), scene[id].pose().position(), Vec2::ZERO)
                .unwrap();
            scene.set_pose(id, Pose::new(slide.position, 0.0).unwrap()).unwrap();
            crushed += usize::from(slide.is_crushed);
            assert!(slide.position.y > -20.0001, "{slide:?}");
        }
    }
    assert_eq!(crushed, 0);
}

/// A filter on objects is called for each one that a query tests, which counts the work without a clock.
#[test]
fn the_work_of_a_push_out_grows_no_faster_than_the_crowd() {
    let work = |count: usize| {
        let (rng, calls) = (&mut Rng::with_seed(2), std::cell::Cell::new(0));
        let capsule = |center: Vec2| {
            Capsule::new(center - Vec2::Y * 8.0, center + Vec2::Y * 8.0, 8.0).unwrap()
        };
        let scene = scene_of(
            (0..count)
                .map(|_| capsule(Vec2::from_angle(7.0 * rng.f32()) * 20.0 * rng.f32()).into()),
        );
        let query = scene.query().matching(|_, _| {
            calls.set(calls.get() + 1);
            true
        });
        assert!(query.slide(&capsule(Vec2::ZERO).into(), Vec2::ZERO, Vec2::X).unwrap().is_crushed);
        calls.get()
    };
    assert!(work(2000) <= 20 * work(200));
}

#[test]
fn a_body_that_has_landed_on_a_slope_has_a_contact_within_a_margin() {
    let (rng, mut missed) = (&mut Rng::with_seed(3), 0);
    let scene = scene_of([ConvexHull::from_points([[0.0, 0.0], [90.0, 0.0], [90.0, 37.0]])
        .unwrap()
        .into()]);
    for body in bodies().iter().cycle().take(300) {
        let landed = scene
            .query()
            .slide(body, [20.0 + 60.0 * rng.f32(), 40.0], [0.0, -40.0])
            .unwrap()
            .position;
        missed += usize::from(scene.query().contacts(body, landed).is_empty());
        let [contact] = scene.query().contacts_within(body, landed, 0.01)[..] else {
            panic!("{landed}")
        };
        assert!(
            contact.depth.abs() < 1e-4
                && contact.normal.abs_diff_eq(Vec2::new(-37.0, 90.0).normalize(), 1e-6)
        );
    }
    assert!(missed > 50, "{missed}");
}

#[test]
fn contacts_within_a_margin_have_their_gaps_and_leave_out_seams() {
    let scene = scene_of(
        [[-2.0, -1.0, 0.55, 0.0], [0.55, -1.0, 2.0, 0.0], [-2.0, 0.0, -0.5625, 3.0]].map(boxed),
    );
    let contacts = |margin| {
        let found = scene.query().contacts_within(&bodies()[0], Vec2::ZERO, margin);
        found
            .iter()
            .map(|contact| (contact.object.index(), contact.normal, contact.depth))
            .collect::<Vec<_>>()
    };
    assert_eq!(contacts(0.1), [(0, Vec2::Y, 0.0), (2, Vec2::X, -0.0625)]);
    assert_eq!(contacts(0.06), [(0, Vec2::Y, 0.0)]);
    assert_eq!(contacts(f32::NAN), contacts(0.0));
}

#[test]
fn a_body_walks_over_seams_and_stops_in_a_corner() {
    let mut scene = floor();
    scene.insert(Object::new(boxed([2.0, 0.0, 3.0, 2.0]), ()));
    for body in bodies() {
        let slide = scene.query().slide(&body, [0.5, 0.25], [5.0, -5.0]).unwrap();
        let normals: Vec<_> = slide.contacts().iter().map(|contact| contact.normal).collect();
        assert!(slide.position.distance(Vec2::new(1.5, 0.0)) < 1e-9, "{slide:?}");
        assert_eq!(normals[..2], [Vec2::Y, Vec2::NEG_X]);
        assert!(
            scene.query().allowing_touch().sweep_body(&body, &ray([1.5, 0.0, -1.0, 0.0])).is_none()
        );
    }
}

#[test]
fn a_door_pushes_a_body_along_the_floor_until_it_is_crushed() {
    for body in bodies() {
        let pushed_by = |door_at: f32| {
            let scene = scene_of(
                [[-9.0, -1.0, 9.0, 0.0], [2.0, 0.0, 3.0, 9.0], [-9.0, 0.0, door_at, 9.0]]
                    .map(boxed),
            );
            scene.query().slide(&body, [(door_at + 0.25).min(1.5), 0.0], Vec2::ZERO).unwrap()
        };
        let slide = pushed_by(0.0);
        assert_eq!((slide.position, slide.is_crushed), (Vec2::new(0.5, 0.0), false));
        assert_eq!((slide.contacts()[0].normal, slide.contacts()[0].depth), (Vec2::X, 0.25));
        assert!(!pushed_by(1.0).is_crushed);
        assert_eq!(
            (pushed_by(1.25).position, pushed_by(1.25).is_crushed),
            (Vec2::new(1.5, 0.0), true)
        );
    }
}

#[test]
fn a_body_that_has_sunk_across_a_seam_is_pushed_up_and_not_sideways() {
    for body in bodies() {
        let slide = floor().query().slide(&body, [0.5625, -0.25], Vec2::ZERO).unwrap();
        assert_eq!(slide.position, Vec2::new(0.5625, 0.0));
        assert!(slide.contacts().iter().all(|contact| contact.normal == Vec2::Y), "{slide:?}");
    }
}

#[test]
fn a_one_way_platform_is_jumped_through_and_landed_on() {
    let slope = Polyline::new([[-8.0, 1.0], [8.0, 5.0]]).unwrap();
    for (platform, body) in
        [boxed([-8.0, 2.0, 8.0, 3.0]), slope.into()].iter().flat_map(|p| bodies().map(|b| (p, b)))
    {
        let scene = scene_of([platform.clone()]);
        let query = scene.query().accepting(|hit, _| hit.normal.y > 0.7 && hit.distance > -0.01);
        let travel = |from: Vec2, step: f32, frames: u32| {
            (0..frames).fold(from, |at, _| query.slide(&body, at, [0.0, step]).unwrap().position)
        };
        let (top, halfway) = (travel(Vec2::ZERO, 0.125, 32), travel(Vec2::ZERO, 0.125, 22));
        assert_eq!((top, halfway), (Vec2::new(0.0, 4.0), Vec2::new(0.0, 2.75)));
        assert_eq!(travel(halfway, -0.125, 22), Vec2::ZERO, "a jump that falls short drops back");
        assert!(travel(top, -0.125, 16).y > 2.9, "{platform:?} {body:?}");
    }
}
