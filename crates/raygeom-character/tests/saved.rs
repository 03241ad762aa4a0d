//! The `serde` form, in a format with field names and in one without.

mod common;

use common::{ONE_WAY, for_each_setup};
use raygeom_character::Character;
use raygeom_scene::Scene;

/// A scene, three characters in it, and where each ended after 50 more moves. Version 0.2.0 wrote the fixtures.
type Fixture = (Scene, Vec<Character>, Vec<[f32; 2]>);

#[test]
fn version_1_characters_resume() {
    let json: Fixture = serde_json::from_str(include_str!("fixtures/version-1.json")).unwrap();
    let binary: Fixture =
        postcard::from_bytes(include_bytes!("fixtures/version-1.postcard")).unwrap();
    for (scene, characters, expected) in [json, binary] {
        // They are standing, about to drop, and dropping.
        assert_eq!(
            characters.iter().map(Character::is_on_floor).collect::<Vec<_>>(),
            [true, true, false]
        );
        for (mut character, expected) in characters.into_iter().zip(expected) {
            assert_eq!((character.step_height(), character.one_way_layers()), (3.0, ONE_WAY));
            (0..50).for_each(|_| character.move_by(&scene, [1.0, -2.0]).unwrap());
            assert_eq!(character.position().to_array(), expected);
        }
    }
}

#[test]
fn character_round_trips_in_every_frame() {
    for_each_setup(|mut game| {
        let lift = game.add_platform(ONE_WAY);
        game.hero.set_position(game.setup.point([0.0, 1.0])).unwrap();
        for frame in 0..30u8 {
            // A value after the character shows that its end is found.
            let saved = (game.hero.clone(), frame);
            assert_eq!(
                saved,
                serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap()
            );
            assert_eq!(
                saved,
                postcard::from_bytes(&postcard::to_allocvec(&saved).unwrap()).unwrap()
            );
            game.place(lift, [0.0, 0.05 * f32::from(frame)], 0.0);
            if frame == 20 {
                game.hero.drop_through();
            }
            game.step(0.0);
        }
    });
}
