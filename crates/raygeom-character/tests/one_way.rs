//! What a one-way platform holds, and dropping through one.

mod common;

use common::{GRAVITY, Game, ONE_WAY, SOLID, WALK, assert_near, for_each_setup};
use raygeom_scene::{Aabb, Capsule, ObjectId, Polygon, Vec2};

/// Adds triangular tiles whose top rises from (0, 0) by `slope`, and a ground far below.
fn add_slope_tiles(game: &mut Game, slope: f32) -> ObjectId {
    for x in (-40..40i8).map(f32::from) {
        game.add_hull(
            &[
                [x, x * slope],
                [x, x * slope - 0.3],
                [x + 1.0, (x + 1.0) * slope - 0.3],
                [x + 1.0, (x + 1.0) * slope],
            ],
            ONE_WAY,
        );
    }
    game.add_box([-200.0, -51.0, 200.0, -50.0], SOLID)
}

fn teleport(game: &mut Game, position: [f32; 2]) {
    game.hero.set_position(game.setup.point(position)).unwrap();
    game.velocity = Vec2::ZERO;
}

#[test]
fn lower_and_internal_corners_give_no_support() {
    for_each_setup(|mut game| {
        game.add_ground(-9..19);
        (0..8u8).map(f32::from).for_each(|x| _ = game.add_box([x, 3.0, x + 1.0, 4.0], ONE_WAY));
        for (start, run) in
            [([-0.1, 3.3], 0.0), ([1.5, 3.93], WALK), ([-0.3, 3.95], 0.0), ([-0.6, 3.95], WALK)]
        {
            teleport(&mut game, start);
            game.run(run, 60);
            assert_near(game.position().y, 0.0, 0.003);
        }
    });
}

#[test]
fn lower_end_of_tilted_plank_gives_no_support_from_inside() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        game.add_hull(&[[0.0, 3.0], [4.0, 6.0], [4.15, 5.8], [0.15, 2.8]], ONE_WAY);
        teleport(&mut game, [0.3, 3.03]);
        game.run(0.0, 60);
        assert_near(game.position().y, 0.0, 0.003);
    });
}

#[test]
fn end_of_platform_holds_body_that_falls_from_above() {
    for_each_setup(|mut game| {
        let ledge = game.add_box([-3.0, -1.0, 0.0, 0.0], ONE_WAY);
        for height in [0.02, 0.3, 2.0] {
            game.land_at([0.25, height]);
            assert_eq!(game.floor(), Some(ledge));
            game.assert_rests(0.0);
        }
        // A save may hold that position.
        let position = game.hero.position();
        game.hero = game.setup.character(game.setup.tiles(position));
        game.assert_rests(0.0);
        assert_eq!(game.run(-WALK, 20), 0);
        assert_near(game.position().y, 0.0, 0.003);
    });
}

#[test]
fn walker_crosses_narrow_gaps_between_planks() {
    for_each_setup(|mut game| {
        (0..12u8).map(f32::from).for_each(|x| _ = game.add_box([x, -0.2, x + 0.7, 0.0], ONE_WAY));
        game.land_at([0.85, 0.5]);
        assert_eq!(game.run(WALK, 140), 0);
        assert!(game.position().x > 10.0, "{}", game.position());
    });
}

#[test]
fn round_platform_holds_only_from_above() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        for x in [-4.0, -2.0, 0.0, 2.0] {
            let [start, end] = [x, x + 2.0].map(|x| game.setup.point([x, 3.0]));
            game.add(Capsule::new(start, end, game.setup.length(0.5)).unwrap(), ONE_WAY);
        }
        game.land_at([-3.0, 4.0]);
        assert_eq!(game.run(WALK, 80), 0);
        assert_near(game.position().y, 3.5, 0.003);
        teleport(&mut game, [-0.4, 3.45]);
        game.run(WALK, 60);
        assert_near(game.position().y, 0.0, 0.003);
    });
}

#[test]
fn drop_leaves_tiled_slope_at_any_position_and_speed() {
    for_each_setup(|game| {
        for slope in [0.0, 0.5, 1.0] {
            let mut game = game.clone();
            let ground = add_slope_tiles(&mut game, slope);
            for x in [0.0, 0.1, 0.5, 0.85] {
                for run in [0.0, WALK, -WALK, -0.3, -0.9] {
                    game.land_at([x, 1.5]);
                    game.hero.drop_through();
                    assert!((0..200).any(|_| game.step(run)));
                    assert_eq!(game.floor(), Some(ground), "slope {slope}, x {x}, run {run}");
                }
            }
        }
    });
}

#[test]
fn drop_follows_surface_over_hill() {
    for_each_setup(|mut game| {
        let ground = game.add_box([-99.0, -31.0, 99.0, -30.0], SOLID);
        game.add_line(&[[-1.0, 0.0], [0.5, 0.0], [2.0, -0.7], [6.0, -4.7], [40.0, -4.7]], ONE_WAY);
        game.land_at([0.0, 0.1]);
        game.hero.drop_through();
        assert!((0..200).any(|_| game.step(0.3)));
        assert_eq!(game.floor(), Some(ground));
    });
}

#[test]
fn drop_ends_on_lower_storey_of_same_polygon() {
    for_each_setup(|game| {
        for depth in [0.5, 3.0] {
            let mut game = game.clone();
            let outline = [
                [-3.0, 0.0],
                [3.0, 0.0],
                [3.0, -0.2],
                [-2.0, -0.2],
                [-2.0, -depth],
                [3.0, -depth],
                [3.0, -4.0],
                [-3.0, -4.0],
            ];
            game.add(Polygon::new(outline.map(|point| game.setup.point(point))).unwrap(), ONE_WAY);
            game.land_at([1.0, 0.1]);
            game.hero.drop_through();
            assert!((0..200).any(|_| game.step(0.0)));
            assert_near(game.position().y, -depth, 0.003);
        }
    });
}

#[test]
fn assigning_current_position_does_not_change_passage() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        (1..9u8)
            .map(f32::from)
            .for_each(|y| _ = game.add_box([-1.0, y / 2.0, 1.0, y / 2.0 + 0.5], ONE_WAY));
        game.velocity.y = 0.22;
        let mut assigned = game.clone();
        for frame in 0..70 {
            assigned.hero.set_position(assigned.hero.position()).unwrap();
            assert_eq!(
                (assigned.step(0.0), assigned.position()),
                (game.step(0.0), game.position()),
                "frame {frame}"
            );
        }
    });
}

#[test]
fn body_teleported_into_platform_falls_through() {
    for_each_setup(|mut game| {
        game.add_box([-3.0, -1.0, 3.0, 0.0], ONE_WAY);
        game.land_at([0.0, 0.1]);
        teleport(&mut game, [0.0, -0.2]);
        assert!(!game.step(0.0));
        assert_near(game.position().y, -0.2 - GRAVITY, 0.003);
    });
}

#[test]
fn larger_body_is_pushed_out_of_one_way_floor() {
    for_each_setup(|mut game| {
        game.add_box([-3.0, -1.0, 3.0, 0.0], ONE_WAY);
        game.land_at([0.0, 0.1]);
        game.hero.set_body(
            Aabb::from_points([[-0.4, -0.5], [0.4, 1.6]].map(|corner| game.setup.vector(corner)))
                .unwrap(),
        );
        assert!(game.step(0.0));
        assert_near(game.position().y, 0.5, 0.003);
    });
}

#[test]
fn platform_that_rises_by_changing_shape_lifts_rider() {
    for_each_setup(|mut game| {
        let piston = game.add_box([-3.0, -1.0, 3.0, 0.0], ONE_WAY);
        game.land_at([0.0, 0.1]);
        for top in (1..=20u8).map(|frame| 0.1 * f32::from(frame)) {
            let corners = [[-3.0, -1.0], [3.0, top]].map(|corner| game.setup.point(corner));
            game.scene.replace_shape(piston, Aabb::from_points(corners).unwrap()).unwrap();
            assert!(game.step(0.0));
            assert_near(game.position().y, top, 0.003);
        }
    });
}

#[test]
fn sloped_ceiling_moves_rider_along_one_way_lift() {
    for_each_setup(|mut game| {
        let lift = game.add_platform(ONE_WAY);
        game.add_hull(&[[0.0, 3.0], [1.0, 2.0], [1.0, 3.0]], SOLID);
        game.land_at([0.3, 0.1]);
        for frame in (1..=60u8).map(f32::from) {
            game.place(lift, [0.0, 0.05 * frame], 0.0);
            assert!(game.step(0.0), "frame {frame}");
        }
        assert!(game.position().abs_diff_eq(Vec2::new(-0.4, 3.0), 0.06), "{}", game.position());
    });
}
