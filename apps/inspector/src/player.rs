//! A character that is played with the arrow keys, to try a level where it is drawn.

use crate::editor::Editor;
use raygeom::Character;
use raygeom::YAxis;
use raygeom_scene::{Aabb, Body, Capsule, Shape, Vec2};

/// The simulation's fixed step, in seconds.
const TIME_STEP: f32 = 1.0 / 60.0;
/// In the body's heights and in seconds.
const WALKING_SPEED: f32 = 4.0;
const GRAVITY: f32 = 20.0;
const MAX_FALL_SPEED: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    /// In world units. The body is half as wide.
    pub height: f32,
    /// In the body's heights.
    pub jump_height: f32,
    pub max_slope_degrees: f32,
    pub is_capsule: bool,
    pub is_top_down: bool,
    pub one_way_layers: u64,
}

#[derive(Debug)]
pub struct Player {
    pub setup: Setup,
    /// The character, with the setup and the hidden layers that it was made for.
    playing: Option<(Character, Setup, u64)>,
    /// In the body's heights a second, with y up on the screen.
    velocity: Vec2,
    /// The time that has not been simulated yet, in seconds.
    lag: f32,
}

impl Setup {
    /// Returns the body, whose origin is at its centre.
    pub fn shape(&self) -> Option<Shape> {
        let half = Vec2::new(0.25, 0.5) * self.height;
        let core = Vec2::Y * (half.y - half.x);
        if self.is_capsule {
            Capsule::new(-core, core, half.x).map(Shape::from)
        } else {
            Aabb::new(-half, half).map(Shape::from)
        }
        .ok()
    }
}

/// Returns the factors from directions on the screen, with y up, to those of the world.
fn flip_of(editor: &Editor) -> Vec2 {
    Vec2::new(1.0, if editor.document.frame.y_axis() == YAxis::Up { 1.0 } else { -1.0 })
}

impl Player {
    pub fn new(height: f32) -> Self {
        let setup = Setup {
            height,
            jump_height: 1.5,
            max_slope_degrees: 50.0,
            is_capsule: true,
            is_top_down: false,
            one_way_layers: 0,
        };
        Self { setup, playing: None, velocity: Vec2::ZERO, lag: 0.0 }
    }

    pub fn character(&self) -> Option<&Character> {
        self.playing.as_ref().map(|(character, ..)| character)
    }

    pub fn drop_at(&mut self, position: Vec2, editor: &Editor) {
        let (setup, shown) = (self.setup, !editor.hidden_layers);
        let character = || {
            let character = Character::new(Body::try_from(&setup.shape()?).ok()?, position).ok()?;
            let character = character
                .with_up(Vec2::Y * flip_of(editor))
                .ok()?
                .with_max_slope(setup.max_slope_degrees.to_radians())
                .ok()?;
            let character = character
                .with_solid_layers(shown)
                .with_one_way_layers(setup.one_way_layers & shown);
            Some(if setup.is_top_down { character.top_down() } else { character })
        };
        (self.playing, self.velocity) =
            (character().map(|character| (character, setup, editor.hidden_layers)), Vec2::ZERO);
    }

    /// Plays for some seconds with the arrow keys' direction, whose y is up. Returns true unless it has come to rest.
    pub fn play(&mut self, editor: &mut Editor, keys: Vec2, seconds: f32) -> bool {
        if let Some((character, setup, hidden)) = &self.playing
            && (*setup, *hidden) != (self.setup, editor.hidden_layers)
        {
            self.drop_at(character.position(), editor);
        }
        let Some((character, setup, _)) = &mut self.playing else { return false };
        let (scene, scale, start) =
            (editor.document.scene(), flip_of(editor) * setup.height, character.position());
        // A frame that follows a rest takes one step, so that a short key press is not lost.
        self.lag = (self.lag + seconds).min(6.0 * TIME_STEP);
        while self.lag > 0.0 {
            self.lag -= TIME_STEP;
            self.velocity = match (setup.is_top_down, keys.y > 0.0 && character.is_on_floor()) {
                (true, _) => keys.normalize_or_zero() * WALKING_SPEED,
                (false, true) => {
                    Vec2::new(keys.x * WALKING_SPEED, (2.0 * GRAVITY * setup.jump_height).sqrt())
                }
                (false, false) => Vec2::new(
                    keys.x * WALKING_SPEED,
                    (self.velocity.y - GRAVITY * TIME_STEP).max(-MAX_FALL_SPEED),
                ),
            };
            if keys.y < 0.0 {
                character.drop_through();
            }
            _ = character.move_by(scene, self.velocity * scale * TIME_STEP);
            self.velocity = character.remaining_velocity(self.velocity * scale) / scale;
        }
        let lowest = scene
            .bounds()
            .map_or(0.0, |bounds| (bounds.min().y / scale.y).min(bounds.max().y / scale.y));
        if !setup.is_top_down && character.position().y / scale.y < lowest - 10.0 {
            "The character fell out of the level.".clone_into(&mut editor.notice);
            self.playing = None;
            return true;
        }
        let is_moving = keys != Vec2::ZERO
            || character.position() != start
            || !(setup.is_top_down || character.is_on_floor());
        if !is_moving {
            self.lag = 0.0;
        }
        is_moving
    }
}
