//! Lifts of several tiles, stacks of characters, and crushing.

mod common;

use common::{Game, HEIGHT, ONE_WAY, SOLID, WALK, assert_near, for_each_setup};
use raygeom_character::{Character, Surface};
use raygeom_scene::{Aabb, Object, ObjectId, Vec2};

/// Adds a solid character at a point, with its object.
fn add_character(game: &mut Game, position: [f32; 2]) -> (Character, ObjectId) {
    let character = game.setup.character(position);
    let id =
        game.scene.insert(Object::new(game.setup.shape(), ()).with_pose(character.pose()).unwrap());
    (character.with_object(id), id)
}

fn move_character(game: &mut Game, (character, id): &mut (Character, ObjectId), run: f32) {
    character.move_by(&game.scene, game.setup.vector([run, -0.02])).unwrap();
    game.scene.set_pose(*id, character.pose()).unwrap();
}

#[test]
fn lift_of_tiles_carries_rider_in_every_direction() {
    for_each_setup(|game| {
        for layers in [SOLID, ONE_WAY] {
            for velocity in
                [[0.0, 0.1], [0.0, 0.9], [0.3, 0.5], [-0.5, 0.9], [0.2, -0.6]].map(Vec2::from)
            {
                let mut game = game.clone();
                let tiles = [-1.5, -1.0, -0.5, 0.0, 0.5, 1.0].map(|x| {
                    let corners =
                        [[x, -0.3], [x + 0.5, 0.0]].map(|corner| game.setup.vector(corner));
                    game.add(Aabb::from_points(corners).unwrap(), layers)
                });
                tiles.into_iter().for_each(|tile| game.place(tile, Vec2::ZERO, 0.0));
                game.land_at([0.07, 0.1]);
                for frame in (1..=40u8).map(f32::from) {
                    tiles.into_iter().for_each(|tile| game.place(tile, velocity * frame, 0.0));
                    assert!(
                        game.step(0.0) && !game.hero.is_on_wall(),
                        "layers {layers}, {velocity}, frame {frame}"
                    );
                }
                let offset = game.position() - velocity * 40.0;
                assert!(
                    offset.abs_diff_eq(Vec2::new(0.07, 0.0), 0.01),
                    "layers {layers}, {velocity}: {offset}"
                );
            }
        }
    });
}

#[test]
fn rising_tiles_catch_falling_body_on_seam() {
    for_each_setup(|game| {
        for height in (0..20u8).map(|step| 2.0 + 0.013 * f32::from(step)) {
            let mut game = game.clone();
            let tiles = [game.add_platform(ONE_WAY), game.add_platform(ONE_WAY)];
            game.hero.set_position(game.setup.point([0.1, height])).unwrap();
            for frame in (1..=20u8).map(f32::from) {
                game.place(tiles[0], [-3.0, 0.6 * frame], 0.0);
                game.place(tiles[1], [3.0, 0.6 * frame], 0.0);
                game.step(0.0);
            }
            assert!(
                game.position().abs_diff_eq(Vec2::new(0.1, 12.0), 0.003),
                "{}",
                game.position()
            );
        }
    });
}

#[test]
fn stack_rides_lift_in_every_move_order() {
    for_each_setup(|game| {
        for layers in [SOLID, ONE_WAY] {
            for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
                let mut game = game.clone();
                let lift = game.add_platform(layers);
                let mut stack =
                    [0.0, 1.0, 2.0].map(|level| add_character(&mut game, [0.0, level * HEIGHT]));
                // The lift waits, rises, sinks, and waits for those that move before their floors to catch up.
                for frame in 0..70u8 {
                    let height = 0.1 * f32::from(frame.clamp(2, 42) - 2)
                        - 0.1 * f32::from(frame.clamp(42, 62) - 42);
                    game.place(lift, [0.0, height], 0.0);
                    for index in order {
                        move_character(&mut game, &mut stack[index], 0.0);
                        let character = &stack[index].0;
                        assert!(
                            character.is_on_floor() && !character.is_crushed(),
                            "{order:?}, frame {frame}, {index}"
                        );
                    }
                }
                for (level, (character, _)) in [0.0, 1.0, 2.0].into_iter().zip(&stack) {
                    let position = game.setup.tiles(character.position());
                    assert!(
                        position.abs_diff_eq(Vec2::new(0.0, 2.0 + level * HEIGHT), 0.01),
                        "{order:?}: {position}"
                    );
                }
            }
        }
    });
}

#[test]
fn rider_does_not_block_walk_on_rising_lift() {
    for_each_setup(|mut game| {
        let lift = game.add_platform(SOLID);
        let mut lower = add_character(&mut game, [0.0, 0.0]);
        let mut upper = add_character(&mut game, [0.0, HEIGHT]);
        for frame in (0..20u8).map(f32::from) {
            game.place(lift, [0.0, 0.1 * frame], 0.0);
            move_character(&mut game, &mut lower, if frame > 0.0 { WALK } else { 0.0 });
            move_character(&mut game, &mut upper, 0.0);
        }
        assert_near(game.setup.tiles(upper.0.position()).x, 19.0 * WALK, 0.02);
    });
}

#[test]
fn stack_of_boxes_is_crushed_under_ceiling() {
    for_each_setup(|mut game| {
        // Capsules would slip off each other.
        game.setup.is_capsule = false;
        let lift = game.add_platform(SOLID);
        game.add_box([-9.0, 2.0 * HEIGHT + 0.5, 9.0, 9.0], SOLID);
        let mut stack = [0.0, HEIGHT].map(|height| add_character(&mut game, [0.0, height]));
        for frame in (0..25u8).map(f32::from) {
            game.place(lift, [0.0, 0.04 * frame], 0.0);
            stack.iter_mut().for_each(|member| move_character(&mut game, member, 0.0));
        }
        assert!(stack[0].0.is_crushed());
        assert_near(game.setup.tiles(stack[0].0.position()).y, 0.5, 0.05);
        assert!(game.setup.tiles(stack[1].0.position()).y < HEIGHT + 0.503);
    });
}

#[test]
fn crushed_body_stays_above_its_floor() {
    for_each_setup(|mut game| {
        let lift = game.add_platform(SOLID);
        game.add_box([-9.0, HEIGHT + 0.5, 9.0, 9.0], SOLID);
        game.land_at([0.0, 0.1]);
        // The lift goes most of the way through the body, and comes back.
        for height in (0..=40u8).chain((0..40).rev()).map(|step| 0.047 * f32::from(step)) {
            game.place(lift, [0.0, height], 0.0);
            game.step(0.0);
            assert_eq!(
                (game.floor(), game.hero.is_crushed()),
                (Some(lift), height > 0.5),
                "height {height}"
            );
            assert_near(game.position().y, height.min(0.5), 0.004);
        }
    });
}

#[test]
fn rider_carried_into_wall_reports_it() {
    for_each_setup(|mut game| {
        let platform = game.add_platform(SOLID);
        let wall = game.add_box([1.0, 0.1, 2.0, 9.0], SOLID);
        game.land_at([0.0, 0.1]);
        for frame in (1..=15u8).map(f32::from) {
            game.place(platform, [0.13 * frame, 0.0], 0.0);
            game.step(0.0);
            let contacts: Vec<_> = game
                .hero
                .contacts()
                .iter()
                .map(|contact| (contact.object, contact.surface))
                .collect();
            let expected = [(wall, Surface::Wall), (platform, Surface::Floor)];
            assert_eq!(contacts, expected[usize::from(frame < 5.0)..], "frame {frame}");
        }
    });
}

#[test]
fn floor_displacement_is_reported_until_takeoff() {
    for_each_setup(|mut game| {
        let platform = game.add_platform(SOLID);
        game.land_at([0.0, 0.1]);
        let velocity = Vec2::new(0.2, -0.05);
        for (frame, expected) in [(1.0, velocity), (2.0, velocity), (3.0, Vec2::ZERO)] {
            game.place(platform, velocity * frame, 0.0);
            game.velocity.y = if frame > 1.0 { 0.2 } else { 0.0 };
            game.step(0.0);
            let error = game.hero.floor_displacement() - game.setup.vector(expected);
            assert!(error.length() < game.setup.length(0.002), "frame {frame}: {error}");
        }
    });
}
