//! Settings that change during play, and moves that are rejected.

mod common;

use common::{HEIGHT, SOFT, SOLID, WALK, assert_near, for_each_setup};
use raygeom_character::Character;
use raygeom_scene::{Aabb, Circle, Object, Scene, Vec2};

#[test]
fn gravity_flip_lands_on_ceiling() {
    for_each_setup(|mut game| {
        game.add_ground(-3..3);
        let ceiling = game.add_box([-3.0, 4.0, 3.0, 5.0], SOLID);
        game.land_at([0.0, 0.1]);
        game.hero.set_up(game.setup.vector(Vec2::NEG_Y)).unwrap();
        assert!(!game.hero.is_on_floor() && game.hero.is_on_ceiling());
        game.hero.move_by(&game.scene, game.setup.vector([0.0, 9.0])).unwrap();
        assert_eq!(game.floor(), Some(ceiling));
        assert_near(game.position().y, 4.0 - HEIGHT, 0.003);
    });
}

#[test]
fn small_change_of_up_keeps_floor() {
    for_each_setup(|mut game| {
        game.add_ground(-3..3);
        game.land_at([0.0, 0.1]);
        game.hero.set_up(game.setup.vector([0.1, 1.0])).unwrap();
        assert!(game.hero.is_on_floor());
    });
}

#[test]
fn dash_passes_through_layer_that_is_no_longer_solid() {
    const ENEMIES: u64 = SOFT;
    for_each_setup(|mut game| {
        game.add_ground(-3..9);
        game.add_box([1.0, 0.0, 2.0, 2.0], ENEMIES);
        game.land_at([0.0, 0.1]);
        for (layers, run, expected_x) in
            [(SOLID | ENEMIES, WALK, 0.6), (SOLID, WALK, 4.1), (SOLID | ENEMIES, -WALK, 2.4)]
        {
            game.hero.set_solid_layers(layers);
            game.run(run, 50);
            assert_near(game.position().x, expected_x, 0.02);
        }
    });
}

#[test]
fn floor_that_is_no_longer_solid_does_not_carry() {
    for_each_setup(|mut game| {
        let platform = game.add_platform(SOLID);
        game.land_at([0.0, 0.1]);
        game.hero.set_solid_layers(0);
        game.place(platform, [0.5, 0.0], 0.0);
        assert!(!game.step(0.0));
        assert_near(game.position().x, 0.0, 0.003);
    });
}

#[test]
fn invalid_setting_leaves_character_unchanged() {
    let original = Character::new(Circle::new(Vec2::ZERO, 1.0).unwrap(), Vec2::ZERO).unwrap();
    let mut character = original.clone();
    assert!(character.set_up(Vec2::ZERO).is_err());
    assert!(character.set_max_slope(2.0).is_err());
    assert!(character.set_step_height(-1.0).is_err());
    assert!(character.set_snap_distance(f32::NAN).is_err());
    assert_eq!(character, original);
}

#[test]
fn move_that_fails_partway_leaves_character_unchanged() {
    let scene = Scene::build([Object::new(Aabb::new([-100.0, -10.0], [100.0, 0.0]).unwrap(), ())]);
    let mut character =
        Character::new(Aabb::new([-1.0, 0.0], [1.0, 3.0]).unwrap(), Vec2::ZERO).unwrap();
    character.move_by(&scene, Vec2::NEG_Y).unwrap();
    character.drop_through();
    let original = character.clone();
    assert!(character.move_by(&scene, [-1e12, 0.0]).is_err());
    assert_eq!(character, original);
}
