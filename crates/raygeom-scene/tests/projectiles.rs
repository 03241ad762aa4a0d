//! Bullets that are advanced frame by frame stay on their own side of every wall.

use fastrand::Rng;
use raygeom_scene::{Circle, Object, Polygon, Polyline, Ray, Scene, Shape, ThickRay, Vec2};

/// The room's walls have no thickness, and its corners are from blunt to sharp.
#[test]
fn five_million_frames_in_a_closed_room_have_no_escape() {
    let rng = &mut Rng::with_seed(1);
    for (offset, radius, frames) in
        [(100_000.0, 0.0, 4_000_000), (100_000.0, 2.0, 500_000), (0.0, 0.0, 500_000)]
    {
        let corners = [
            [0.0, 0.0],
            [200.0, 0.0],
            [417.3, 31.7],
            [190.1, 77.7],
            [140.9, 160.3],
            [0.0, 123.4],
            [0.0, 0.0],
        ];
        let corners = corners.map(|corner| Vec2::from(corner) + offset);
        let (room, pillar) = (
            Shape::from(Polygon::new(corners).unwrap()),
            Shape::from(Circle::new(Vec2::splat(50.0 + offset), 9.0).unwrap()),
        );
        let scene = Scene::build([
            Object::new(Polyline::new(corners).unwrap(), ()),
            Object::new(pillar.clone(), ()),
        ]);
        let (mut ricochets, mut stalls) = (0, 0);
        for _ in 0..frames / 1000 {
            let (mut position, mut direction) =
                (Vec2::splat(90.0 + offset), Vec2::from_angle(7.0 * rng.f32()));
            let speed = 1.0 + 40.0 * rng.f32();
            for _ in 0..1000 {
                let bullet = ThickRay::new(Ray::new(position, direction).unwrap(), radius).unwrap();
                let count = |_: &_| {
                    ricochets += 1;
                    true
                };
                let flight = scene.query().advance(bullet, speed, count).unwrap();
                assert!(
                    room.contains(flight.position) && !pillar.contains(flight.position),
                    "{bullet:?} {speed}"
                );
                stalls += usize::from(
                    flight.stopped_by.is_some()
                        || flight.position == position && flight.direction == direction,
                );
                (position, direction) = (flight.position, flight.direction);
            }
        }
        assert!(ricochets > frames / 20 && stalls == 0, "{ricochets} {stalls}");
    }
}

#[test]
fn a_bullet_whose_end_rounds_onto_a_wall_stays_short_of_it() {
    let scene = Scene::build([Object::new(
        Polyline::new([[100_000.0, -9.0], [100_000.0, 9.0]]).unwrap(),
        (),
    )]);
    let bullet = Ray::new([99_990.0, 0.0], Vec2::X).unwrap();
    assert_eq!(bullet.point_at(9.999).x, 100_000.0);
    let flight = scene.query().advance(bullet, 9.999, |_| panic!("it does not get there")).unwrap();
    assert!((99_999.9..100_000.0).contains(&flight.position.x) && flight.stopped_by.is_none());

    let flight = scene
        .query()
        .advance(Ray::new(flight.position, flight.direction).unwrap(), 5.0, |_| false)
        .unwrap();
    assert!(
        flight.position.x < 100_000.0
            && flight.stopped_by.is_some_and(|hit| hit.normal == Vec2::NEG_X)
    );
    assert!(
        [f32::NAN, f32::INFINITY, -1.0]
            .iter()
            .all(|&length| scene.query().advance(bullet, length, |_| true).is_err())
    );
}
