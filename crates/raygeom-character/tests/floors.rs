//! The up direction, slopes, steps and snapping.

mod common;

use common::{Game, HEIGHT, JUMP, SOLID, WALK, WIDTH, assert_near, for_each_setup};
use raygeom_character::{Character, Surface};
use raygeom_scene::{Aabb, Circle, GeometryError, Object, Pose, Scene, Vec2};

/// Adds ground, and on it a slope of separate tiles that rises from x = 0 to x = 12.
fn add_slope(game: &mut Game, degrees: f32) -> f32 {
    let slope = degrees.to_radians().tan();
    game.add_ground(-9..12);
    for x in (0..12u8).map(f32::from) {
        game.add_hull(
            &[[x, 0.0], [x + 1.0, 0.0], [x + 1.0, (x + 1.0) * slope], [x, x * slope]],
            SOLID,
        );
    }
    slope
}

#[test]
fn it_reports_floors_walls_and_ceilings_whichever_way_is_up() {
    for_each_setup(|mut game| {
        game.add_ground(-3..9);
        let (wall, ceiling) =
            (game.add_box([5.0, 0.0, 6.0, 9.0], SOLID), game.add_box([-3.0, 3.0, 5.0, 4.0], SOLID));
        game.land_at([0.0, 1.0]);
        assert_eq!(game.floor_normal(), Vec2::Y);
        assert!(
            !game.hero.is_on_wall() && !game.hero.is_on_ceiling() && game.velocity == Vec2::ZERO
        );

        assert_eq!(game.run(WALK, 50), 0);
        assert_near(game.position().x, 50.0 * WALK, 0.02);
        assert_eq!(game.velocity, Vec2::new(WALK, 0.0));
        game.run(WALK, 50);
        assert!(
            game.position().abs_diff_eq(Vec2::new(5.0 - WIDTH / 2.0, 0.0), 0.003)
                && game.velocity == Vec2::ZERO
        );
        let [first, last] = game.hero.contacts() else { panic!("{:?}", game.hero) };
        assert_eq!(
            (first.object, first.surface, last.surface),
            (wall, Surface::Wall, Surface::Floor)
        );
        game.assert_rests(WALK);

        game.velocity.y = JUMP;
        assert!((0..20).any(|_| !game.step(WALK) && game.hero.is_on_ceiling()));
        assert!(
            game.hero.contacts().iter().any(|contact| contact.object == ceiling)
                && game.velocity.y == 0.0
        );
        assert_near(game.position().y, 3.0 - HEIGHT, 0.003);
    });
}

#[test]
fn up_can_be_slanted() {
    for angle in (0..24u8).map(|step| f32::from(step) * 0.27) {
        let (pose, up) = (Pose::new(Vec2::ZERO, angle).unwrap(), Vec2::from_angle(angle).perp());
        let floor = Object::new(Aabb::new([-20.0, -1.0], [20.0, 0.0]).unwrap(), ())
            .with_pose(pose)
            .unwrap();
        let (scene, ball) = (Scene::build([floor]), Circle::new(Vec2::ZERO, 0.5).unwrap());
        let mut hero = Character::new(ball, up).unwrap().with_up(up * 3.0).unwrap();
        hero.move_by(&scene, -up).unwrap();
        for _ in 0..100 {
            hero.move_by(&scene, up.perp() * 0.1).unwrap();
            assert!(
                hero.floor().is_some_and(|floor| floor.normal.abs_diff_eq(up, 1e-5)),
                "{angle}"
            );
        }
        assert!(hero.position().abs_diff_eq(up * 0.5 + up.perp() * 10.0, 1e-3), "{angle}");
    }
}

#[test]
fn with_no_up_it_slides_along_every_surface_as_a_wall() {
    for_each_setup(|mut game| {
        game.add_ground(-3..9);
        game.add_box([5.0, 0.0, 6.0, 9.0], SOLID);
        let (mut hero, motion) =
            (game.setup.character([0.0, 0.5]).top_down(), game.setup.vector([0.1, -0.1]));
        (0..20).for_each(|_| hero.move_by(&game.scene, motion).unwrap());
        assert!(game.setup.tiles(hero.position()).abs_diff_eq(Vec2::new(2.0, 0.0), 0.01));
        assert!(hero.is_on_wall() && !hero.is_on_floor());
        assert_eq!(hero.remaining_velocity(motion), motion.with_y(0.0));
        (0..40).for_each(|_| hero.move_by(&game.scene, motion).unwrap());
        assert_eq!(hero.remaining_velocity(motion), Vec2::ZERO);
    });
}

#[test]
fn it_stands_still_on_a_gentle_slope_and_walks_along_it() {
    for_each_setup(|game| {
        for degrees in [5.0, 30.0, 45.0, 50.0] {
            let mut game = game.clone();
            let slope = add_slope(&mut game, degrees);
            game.land_at([6.3, 9.0]);
            assert_near(game.position().x, 6.3, 0.002);
            assert!(game.floor_normal().abs_diff_eq(Vec2::new(-slope, 1.0).normalize(), 1e-3));
            game.assert_rests(0.0);
            for run in [WALK, -WALK] {
                let start = game.position();
                assert_eq!(game.run(run, 50), 0, "{degrees}");
                assert_near(game.position().distance(start), 50.0 * WALK, 0.05);
            }
        }
    });
}

#[test]
fn it_slides_down_a_steep_slope_and_neither_climbs_it_nor_jitters_at_its_foot() {
    for_each_setup(|game| {
        for (degrees, max_slope) in [(52.0, 50f32), (60.0, 50.0), (80.0, 50.0), (30.0, 25.0)] {
            let mut game = game.clone();
            add_slope(&mut game, degrees);
            game.hero = game.hero.with_max_slope(max_slope.to_radians()).unwrap();
            game.land_at([2.0, 16.0]);
            assert!(
                game.position().x < 0.01 && game.position().y < 0.003,
                "{degrees}: {}",
                game.position()
            );
            game.run(WALK, 30);
            game.assert_rests(WALK);
            assert!(game.hero.is_on_wall() && game.position().y < 0.003);
            game.assert_rests(0.0);

            // Each jump into the slope ends at its foot again.
            for _ in 0..3 {
                game.velocity.y = JUMP;
                assert!(!game.step(WALK) && (0..200).any(|_| game.step(WALK)));
                assert!(game.position().y < 0.003, "{degrees}: {}", game.position());
            }
        }
    });
}

#[test]
fn it_can_jump_out_from_between_two_steep_slopes() {
    for_each_setup(|mut game| {
        game.add_line(&[[-3.0, 9.0], [0.0, 0.0], [4.0, 9.0]], SOLID);
        game.land_at([1.0, 7.0]);
        assert_eq!(game.floor_normal(), Vec2::Y);
        [0.0, WALK, -WALK].into_iter().for_each(|run| game.assert_rests(run));
    });
}

#[test]
fn it_walks_up_and_down_stairs_at_any_speed() {
    for_each_setup(|game| {
        for (rise, tread, speed) in
            [(0.25, 1.0, WALK), (0.4, 0.5, WALK), (0.4, 0.5, 0.01), (0.2, 0.25, 0.6)]
        {
            let mut game = game.clone();
            game.add_ground(-9..1);
            for step in (0..6u8).map(f32::from) {
                game.add_box([1.0 + step * tread, -1.0, 20.0, (step + 1.0) * rise], SOLID);
            }
            game.land_at([0.0, 0.1]);
            let frames = (12.0 / speed) as usize;
            assert_eq!(game.run(speed, frames), 0, "up {rise} {tread} {speed}");
            assert!(game.position().x > 10.0, "{rise} {tread} {speed}: {}", game.position());
            assert_near(game.position().y, 6.0 * rise, 0.003);
            assert_eq!(game.run(-speed, frames + frames / 8), 0, "down {rise} {tread} {speed}");
            assert_near(game.position().y, 0.0, 0.003);
        }
    });
}

#[test]
fn a_step_that_is_too_high_or_has_no_headroom_is_a_wall() {
    for_each_setup(|game| {
        for (height, setting, ceiling, is_climbed) in [
            (0.42, None, 9.0, false),
            (0.42, Some(0.5), 9.0, true),
            (0.2, Some(0.0), 9.0, false),
            (0.3, None, 1.8, false),
        ] {
            let mut game = game.clone();
            game.add_ground(-3..9);
            game.add_box([2.0, 0.0, 9.0, height], SOLID);
            game.add_box([-3.0, ceiling, 9.0, 10.0], SOLID);
            if let Some(tiles) = setting {
                game.hero = game.hero.with_step_height(game.setup.length(tiles)).unwrap();
            }
            game.land_at([0.0, 0.1]);
            assert_eq!(game.run(WALK, 80), 0);
            assert_eq!(game.position().x > 2.0, is_climbed, "{height} {setting:?}");
            if !is_climbed {
                game.assert_rests(WALK);
            }
        }
    });
}

#[test]
fn on_the_corner_of_a_ledge_it_is_on_the_floor() {
    for_each_setup(|mut game| {
        game.add_ground(-3..0);
        for overhang in [0.1, 0.3, 0.38] {
            game.land_at([overhang, 1.0]);
            assert_eq!(game.floor_normal(), Vec2::Y);
            assert_near(game.position().x, overhang, 0.002);
            game.assert_rests(0.0);
            assert_eq!(game.run(-WALK, 20), 0);
            assert_near(game.position().y, 0.0, 0.003);
        }
    });
}

#[test]
fn it_stays_on_the_floor_over_a_crest_unless_snapping_is_off() {
    for_each_setup(|mut game| {
        game.add_line(
            &[
                [-30.0, 0.0],
                [-6.0, 0.0],
                [0.0, 6.0],
                [6.0, 0.0],
                [8.0, 0.0],
                [14.0, -4.0],
                [60.0, -4.0],
            ],
            SOLID,
        );
        for speed in [0.02, WALK, 0.3, 0.9] {
            game.land_at([-8.0, 0.1]);
            assert_eq!(game.run(speed, (33.0 / speed) as usize), 0, "{speed}");
            assert_near(game.position().y, -4.0, 0.003);
        }
        game.hero = game.hero.with_snap_distance(0.0).unwrap();
        game.land_at([-8.0, 0.1]);
        assert!(game.run(0.9, 36) > 0);
    });
}

#[test]
fn it_is_not_snapped_when_it_jumps_or_leaves_a_ledge() {
    for_each_setup(|mut game| {
        game.add_ground(-3..2);
        game.add_box([2.0, -3.0, 30.0, -1.0], SOLID);
        game.land_at([0.0, 0.1]);
        game.velocity.y = 0.05;
        assert!((12..=15).contains(&game.run(0.0, 30)));
        assert!(game.run(WALK, 90) >= 10);
        assert_near(game.position().y, -1.0, 0.003);
    });
}

#[test]
fn invalid_settings_and_motions_are_refused() {
    let hero = || Character::new(Circle::new(Vec2::ZERO, 1.0).unwrap(), Vec2::ZERO).unwrap();
    assert_eq!(
        hero().with_up(Vec2::ZERO).unwrap_err().to_string(),
        "up is (0.0, 0.0), which is zero"
    );
    assert_eq!(hero().with_max_slope(45.0), Err(GeometryError::Slope(45.0)));
    assert_eq!(
        hero().with_step_height(-1.0).unwrap_err().to_string(),
        "step_height is -1.0, which is negative"
    );
    assert!(hero().with_snap_distance(f32::NAN).is_err());
    for motion in [Vec2::NAN, Vec2::INFINITY, Vec2::splat(1e13)] {
        let mut moved = hero();
        assert!(moved.move_by(&Scene::<()>::new(), motion).is_err() && moved == hero());
    }
    let saved = serde_json::to_string(&hero())
        .unwrap()
        .replace(r#""step_height":null"#, r#""step_height":-1"#);
    assert!(
        serde_json::from_str::<Character>(&saved).unwrap_err().to_string().contains("negative")
    );
}

#[test]
fn a_low_ceiling_does_not_slow_a_walk_off_a_crest() {
    for_each_setup(|mut game| {
        game.add_hull(&[[-1.0, 0.0], [1.0, 0.0], [0.0, 1.0]], SOLID);
        game.add_box([-3.0, 2.62, 3.0, 3.0], SOLID);
        game.land_at([0.03, 1.01]);
        let start = game.position().x;
        assert!(game.step(WALK));
        assert!(game.position().x - start > 0.8 * WALK, "{}", game.position());
    });
}

#[test]
fn step_above_step_height_blocks_round_body() {
    for_each_setup(|game| {
        for (step_height, is_climbed) in [(0.0, false), (0.05, false), (0.13, true)] {
            // The lower id wins a tie between the step's corner and the ground.
            for is_step_first in [false, true] {
                let mut game = game.clone();
                let mut boxes = [[-9.0, -1.0, 9.0, 0.0], [2.0, 0.0, 9.0, 0.12]];
                boxes.rotate_left(is_step_first.into());
                boxes.into_iter().for_each(|corners| _ = game.add_box(corners, SOLID));
                game.hero.set_step_height(game.setup.length(step_height)).unwrap();
                game.land_at([0.0, 0.1]);
                for run in [WALK, 0.0, WALK] {
                    assert_eq!(game.run(run, 40), 0);
                }
                assert_near(game.position().y, if is_climbed { 0.12 } else { 0.0 }, 0.003);
                assert_eq!(game.hero.is_on_wall(), !is_climbed);
            }
        }
    });
}

#[test]
fn short_ramp_is_climbed_with_zero_step_height() {
    for_each_setup(|mut game| {
        game.add_ground(-3..9);
        game.add_box([2.1, 0.0, 9.0, 0.07], SOLID);
        game.add_hull(&[[2.0, 0.0], [2.1, 0.0], [2.1, 0.07]], SOLID);
        game.hero.set_step_height(0.0).unwrap();
        game.land_at([0.0, 0.1]);
        assert_eq!(game.run(WALK, 60), 0);
        assert!(game.position().x > 4.0, "{}", game.position());
    });
}
