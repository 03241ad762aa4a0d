//! One-way platforms, and platforms that move.

mod common;

use common::{HEIGHT, JUMP, ONE_WAY, SOLID, WALK, assert_near, for_each_setup};
use raygeom_scene::Vec2;

#[test]
fn a_one_way_platform_holds_only_from_above() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        let ledge = game.add_box([-2.0, 1.0, 2.0, 1.3], ONE_WAY | SOLID);
        game.land_at([-4.0, 0.1]);
        assert_eq!(game.run(WALK, 57), 0);
        assert!(game.position().abs_diff_eq(Vec2::ZERO, 0.03) && !game.hero.is_on_wall());

        // The first jump falls just short, and must not be lifted the rest of the way.
        for (speed, is_on_ledge) in [(0.133, false), (JUMP, true)] {
            game.velocity.y = speed;
            game.run(0.0, 90);
            assert_eq!(game.floor() == Some(ledge), is_on_ledge);
        }
        assert_near(game.position().y, 1.3, 0.003);
        game.assert_rests(0.0);
    });
}

#[test]
fn a_walker_stays_on_a_one_way_slope() {
    for_each_setup(|game| {
        for (slope, is_tiled) in [(0.3, false), (0.577, true), (1.0, false), (1.0, true)] {
            let mut game = game.clone();
            if is_tiled {
                for x in (0..20u8).map(f32::from) {
                    game.add_hull(
                        &[[x, x * slope], [x + 1.0, x * slope], [x + 1.0, (x + 1.0) * slope]],
                        ONE_WAY,
                    );
                }
            } else {
                game.add_line(&[[0.0, 0.0], [20.0, 20.0 * slope]], ONE_WAY);
            }
            game.land_at([3.0, 5.0]);
            for run in [WALK, -WALK, 0.013, -0.013] {
                assert_eq!(game.run(run, 200), 0, "{slope} {run}");
            }
            assert_near(game.position().x, 3.0, 0.2);
            game.assert_rests(0.0);
        }
    });
}

#[test]
fn it_slides_down_a_steep_one_way_slope() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        game.add_line(&[[0.0, 0.0], [4.0, 8.0]], ONE_WAY);
        game.land_at([3.0, 9.0]);
        assert!(game.position().x < 0.0, "{}", game.position());
    });
}

#[test]
fn a_platform_carries_its_rider_in_every_direction() {
    for_each_setup(|game| {
        for layers in [SOLID, ONE_WAY] {
            for velocity in
                [[0.0, 0.25], [0.0, -0.25], [0.0, 0.9], [0.0, -0.9], [0.3, 0.0], [-0.11, 0.07]]
                    .map(Vec2::from)
            {
                let mut game = game.clone();
                let lift = game.add_platform(layers);
                game.land_at([1.0, 0.1]);
                for frame in (1..=100u8).map(f32::from) {
                    game.place(lift, velocity * frame, 0.0);
                    assert!(game.step(0.0), "{layers} {velocity} {frame}");
                }
                assert!(
                    game.position().abs_diff_eq(velocity * 100.0 + Vec2::X, 0.01),
                    "{velocity}: {}",
                    game.position()
                );
            }
        }
    });
}

#[test]
fn a_rising_one_way_platform_takes_the_rider_of_a_sinking_lift() {
    for_each_setup(|mut game| {
        let (lift, ledge) = (game.add_platform(SOLID), game.add_platform(ONE_WAY));
        game.place(ledge, [0.0, -0.01], 0.0);
        game.land_at([1.0, 0.1]);
        assert_eq!(game.floor(), Some(lift));
        game.place(lift, [0.0, -0.9], 0.0);
        game.place(ledge, [0.0, 0.1], 0.0);
        game.step(0.0);
        assert_eq!(game.floor(), Some(ledge));
        assert_near(game.position().y, 0.1, 0.003);
    });
}

#[test]
fn a_rider_that_a_ceiling_pushes_through_a_one_way_lift_falls_without_a_snap() {
    for_each_setup(|mut game| {
        let lift = game.add_platform(ONE_WAY);
        game.add_box([-9.0, -1.0, 9.0, -0.3], SOLID);
        game.add_box([-9.0, HEIGHT + 0.05, 9.0, 3.0], SOLID);
        game.land_at([1.0, 0.01]);
        game.place(lift, [0.0, 0.15], 0.0);
        assert!(!game.step(0.0));
        assert_near(game.position().y, 0.05, 0.02);
        game.run(0.0, 30);
        assert_near(game.position().y, -0.3, 0.003);
    });
}

#[test]
fn a_rising_platform_catches_a_character_that_falls_onto_it() {
    for_each_setup(|game| {
        for (layers, height) in [SOLID, ONE_WAY]
            .into_iter()
            .flat_map(|layers| (0..20u8).map(move |step| (layers, step)))
        {
            let mut game = game.clone();
            let lift = game.add_platform(layers);
            game.hero
                .set_position(game.setup.point([0.0, 2.0 + 0.013 * f32::from(height)]))
                .unwrap();
            for frame in (1..=30u8).map(f32::from) {
                game.place(lift, [0.0, 0.25 * frame], 0.0);
                game.step(0.0);
            }
            assert_eq!(game.floor(), Some(lift));
            assert_near(game.position().y, 7.5, 0.003);
        }
    });
}

#[test]
fn a_turning_platform_carries_its_rider() {
    for_each_setup(|game| {
        for layers in [SOLID, ONE_WAY] {
            let mut game = game.clone();
            let plank = game.add_platform(layers);
            game.land_at([2.0, 0.1]);
            for frame in (1..=628u16).map(f32::from) {
                let angle = 0.6 * (frame * 0.02).sin();
                game.place(plank, Vec2::ZERO, angle);
                assert!(game.step(0.0), "{layers} {frame}");
                assert_near(game.position().dot(Vec2::from_angle(angle)), 2.0, 0.45);
            }
            assert_near(game.position().x, 2.0, 0.1);
        }
    });
}

#[test]
fn it_drops_through_one_platform_on_request() {
    for_each_setup(|game| {
        for descent in [0.0, 0.05] {
            let mut game = game.clone();
            let (lift, neighbour) =
                (game.add_platform(ONE_WAY), game.add_box([3.0, -0.3, 4.0, 0.0], ONE_WAY));
            let (lower, ground) = (
                game.add_line(&[[-9.0, -9.0], [9.0, -9.0]], ONE_WAY),
                game.add_box([-9.0, -21.0, 9.0, -20.0], SOLID),
            );
            game.land_at([if descent == 0.0 { 3.0 } else { 0.0 }, 0.1]);
            assert!([Some(lift), Some(neighbour)].contains(&game.floor()));
            game.hero.drop_through();
            for frame in (1..=100u8).map(f32::from) {
                game.place(lift, [0.0, -descent * frame], 0.0);
                game.step(0.0);
            }
            assert_eq!(game.floor(), Some(lower));
            for _ in 0..2 {
                game.hero.drop_through();
                game.run(0.0, 100);
                assert_eq!(game.floor(), Some(ground));
            }
        }
    });
}

#[test]
fn a_solid_lift_crushes_against_a_ceiling_and_a_one_way_lift_lets_through() {
    for_each_setup(|game| {
        for layers in [SOLID, ONE_WAY] {
            let mut game = game.clone();
            let lift = game.add_platform(layers);
            game.add_box([-9.0, 3.0, 9.0, 4.0], SOLID);
            game.land_at([0.0, 0.1]);
            for frame in (1..=40u8).map(f32::from) {
                game.place(lift, [0.0, 0.045 * frame], 0.0);
                game.step(0.0);
                assert_eq!(
                    game.hero.is_crushed(),
                    layers == SOLID && 0.045 * frame + HEIGHT > 3.0,
                    "{frame}"
                );
                assert!(game.position().y + HEIGHT < 3.003);
            }
        }
    });
}

#[test]
fn a_platform_does_not_carry_its_rider_through_a_wall_or_after_it_is_gone() {
    for_each_setup(|mut game| {
        let platform = game.add_platform(SOLID);
        game.add_line(&[[1.0, 0.1], [1.0, 9.0]], SOLID);
        game.land_at([0.0, 0.1]);
        for frame in (1..=10u8).map(f32::from) {
            game.place(platform, [0.3 * frame, 0.0], 0.0);
            assert!(game.step(0.0));
        }
        assert_near(game.position().x, 0.6, 0.003);
        game.scene.remove(platform);
        assert!(!game.step(0.0));
    });
}
