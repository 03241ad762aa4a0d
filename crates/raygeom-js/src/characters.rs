//! Characters, which are known by the ids of the objects that stand for them.

use crate::output::{mask_of, number_of, write};
use crate::world::World;
use crate::{Outcome, attribute_to, cause};
use raygeom::character::Surface;
use raygeom::{Body, Character, ObjectId, Vec2};
use wasm_bindgen::prelude::*;

const NOT_A_CHARACTER: &str = "it is not a character";

impl World {
    fn character(&self, id: f64) -> Outcome<&Character> {
        self.characters.get(&self.live_id(id)?).ok_or_else(|| cause(NOT_A_CHARACTER))
    }

    fn character_mut(&mut self, id: f64) -> Outcome<&mut Character> {
        let id = self.live_id(id)?;
        self.characters.get_mut(&id).ok_or_else(|| cause(NOT_A_CHARACTER))
    }

    /// Stores a character and moves its object to it, or does neither.
    pub(crate) fn store_character(&mut self, id: ObjectId, character: Character) -> Outcome<()> {
        self.map.set_local_pose(id, character.pose()).map_err(attribute_to("position"))?;
        self.characters.insert(id, character);
        Ok(())
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(js_name = isCharacter)]
    pub fn is_character(&self, id: f64) -> bool {
        self.character(id).is_ok()
    }

    /// Checks that a flat shape can be a character's body.
    #[wasm_bindgen(js_name = checkBody)]
    pub fn check_body(shape: &[f64]) -> Outcome<()> {
        crate::shapes::body_of(shape).map(drop)
    }

    /// Makes an object a top-down character with the default settings.
    #[wasm_bindgen(js_name = makeCharacter)]
    pub fn make_character(&mut self, id: f64) -> Outcome<()> {
        let id = self.live_id(id)?;
        let object = &self.map.scene()[id];
        let character = Body::try_from(object.shape())
            .and_then(|body| Character::new(body, object.pose().position()));
        self.store_character(id, character.map_err(cause)?.top_down().with_object(id))
    }

    /// Sets a character's up direction. NaN makes it top-down.
    #[wasm_bindgen(js_name = setUp)]
    pub fn set_up(&mut self, id: f64, x: f32, y: f32) -> Outcome<()> {
        let character = self.character_mut(id)?;
        if x.is_nan() {
            character.set_top_down();
            return Ok(());
        }
        character.set_up([x, y]).map_err(cause)
    }

    /// Sets the setting with this index in `SETTING_NAMES` of `character.ts`.
    #[wasm_bindgen(js_name = setSetting)]
    pub fn set_setting(&mut self, id: f64, index: usize, value: f64) -> Outcome<()> {
        let character = self.character_mut(id)?;
        match index {
            0 => character.set_max_slope(value as f32).map_err(cause)?,
            1 => character.set_step_height(value as f32).map_err(cause)?,
            2 => character.set_snap_distance(value as f32).map_err(cause)?,
            3 => character.set_solid_layers(mask_of(value)),
            4 => character.set_one_way_layers(mask_of(value)),
            _ => character.set_soft_layers(mask_of(value)),
        }
        Ok(())
    }

    /// Writes the settings in that order, and then the up direction, which is NaN for a top-down character.
    #[wasm_bindgen(js_name = readSettings)]
    pub fn read_settings(&self, id: f64) -> Outcome<()> {
        let character = self.character(id)?;
        let numbers = [character.max_slope(), character.step_height(), character.snap_distance()];
        let masks = [character.solid_layers(), character.one_way_layers(), character.soft_layers()];
        let up = character.up().unwrap_or(Vec2::NAN).as_dvec2().to_array();
        write(
            numbers
                .map(f64::from)
                .into_iter()
                .chain(masks.map(|mask| mask as i64 as f64))
                .chain(up),
        );
        Ok(())
    }

    #[wasm_bindgen(js_name = moveCharacter)]
    pub fn move_character(&mut self, id: f64, x: f32, y: f32, drops_through: bool) -> Outcome<()> {
        // The scene can still reject the new pose, so a copy moves.
        let mut character = self.character(id)?.clone();
        if drops_through {
            character.drop_through();
        }
        let motion = self.map.frame().direction_to_scene(character.position(), [x, y]);
        character.move_by(self.map.scene(), motion).map_err(cause)?;
        self.store_character(self.live_id(id)?, character)
    }

    /// Writes the position, what is left of a velocity, the floor's displacement, and whether it is on a floor, on a wall, on a ceiling and crushed.
    #[wasm_bindgen(js_name = readCharacter)]
    pub fn read_character(&self, id: f64, velocity_x: f32, velocity_y: f32) -> Outcome<()> {
        let character = self.character(id)?;
        let (frame, position) = (self.map.frame(), character.position());
        let velocity = frame.direction_to_scene(position, [velocity_x, velocity_y]);
        let vectors = [character.remaining_velocity(velocity), character.floor_displacement()];
        let vectors =
            vectors.map(|vector| frame.direction_to_file(position, vector).as_dvec2().to_array());
        let flags = [
            character.is_on_floor(),
            character.is_on_wall(),
            character.is_on_ceiling(),
            character.is_crushed(),
        ];
        write(
            frame
                .to_file(position)
                .into_iter()
                .chain(vectors.into_iter().flatten())
                .chain(flags.map(f64::from)),
        );
        Ok(())
    }

    /// Returns each contact's object, point and normal, and 0 for a floor, 1 for a wall or 2 for a ceiling.
    pub fn contacts(&self, id: f64) -> Outcome<Vec<f64>> {
        let contacts = self.character(id)?.contacts().iter().flat_map(|contact| {
            let [x, y] = self.map.frame().to_file(contact.point);
            let normal =
                self.map.frame().direction_to_file(contact.point, contact.normal).as_dvec2();
            let surface = match contact.surface {
                Surface::Floor => 0.0,
                Surface::Wall => 1.0,
                Surface::Ceiling => 2.0,
            };
            [number_of(contact.object), x, y, normal.x, normal.y, surface]
        });
        Ok(contacts.collect())
    }
}
