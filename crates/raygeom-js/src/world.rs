//! A scene with its characters, and the edits to it.

use crate::output::{SLOT_BITS, convert_point, id_of, mask_of, number_of};
use crate::shapes::{body_of, geometry_of};
use crate::{Outcome, attribute_to, cause};
use raygeom::{Character, Feature, Map, MapPoint, ObjectId, Scene};
use serde_json::json;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) map: Map<()>,
    /// Each character, under the id of the object that stands for it. It works in the scene's local coordinates.
    pub(crate) characters: BTreeMap<ObjectId, Character>,
}

impl World {
    pub(crate) fn live_id(&self, id: f64) -> Outcome<ObjectId> {
        id_of(id).filter(|&id| self.map.contains(id)).ok_or_else(|| cause("it is not in the scene"))
    }

    #[inline]
    pub(crate) fn locate(&self, argument: &str, x: f64, y: f64) -> Outcome<MapPoint<'_>> {
        self.map.locate([x, y]).map_err(attribute_to(argument))
    }
}

#[wasm_bindgen]
impl World {
    #[wasm_bindgen(constructor)]
    pub fn create() -> Self {
        Self { map: Scene::new().into(), characters: BTreeMap::new() }
    }

    pub fn copy(&self) -> Self {
        self.clone()
    }

    pub fn size(&self) -> usize {
        self.map.len()
    }

    pub fn ids(&self) -> Vec<f64> {
        self.map.ids().map(number_of).collect()
    }

    pub fn has(&self, id: f64) -> bool {
        id_of(id).is_some_and(|id| self.map.contains(id))
    }

    #[wasm_bindgen(js_name = hasOrigin)]
    pub fn has_origin(&self) -> bool {
        !self.map.frame().is_identity()
    }

    /// Returns an object's world shape, pose and layers, as JSON.
    pub fn describe(&self, id: f64) -> Outcome<String> {
        let id = self.live_id(id)?;
        let object = &self.map.scene()[id];
        let shape = self.map.frame().shape_to_json(object.world_shape());
        let [x, y, angle] = self.map.get_pose(id).unwrap_or_default();
        Ok(json!({"shape": shape, "position": convert_point([x, y]), "angle": angle as f32, "layers": object.layers() as i64}).to_string())
    }

    /// An `x` of NaN means that the object has no pose.
    pub fn add(&mut self, shape: &[f64], layers: f64, x: f64, y: f64, angle: f64) -> Outcome<f64> {
        if self.map.len() >= 1 << SLOT_BITS {
            return Err(cause(format_args!("a scene holds at most {} objects", 1 << SLOT_BITS)));
        }
        let mut feature = Feature::new(geometry_of(shape)?, ()).with_layers(mask_of(layers));
        feature.pose = (!x.is_nan()).then_some([x, y, angle]);
        self.map.insert(feature).map(number_of).map_err(|error| {
            attribute_to(if error.parameter() == "pose" { "position" } else { "shape" })(error)
        })
    }

    pub fn remove(&mut self, id: f64) -> bool {
        id_of(id).is_some_and(|id| {
            self.characters.remove(&id);
            self.map.remove(id)
        })
    }

    /// Places an object, or teleports a character. An angle of NaN keeps the present one.
    #[wasm_bindgen(js_name = setPose)]
    pub fn set_pose(&mut self, id: f64, x: f64, y: f64, angle: f64) -> Outcome<()> {
        let id = self.live_id(id)?;
        let Some(mut character) = self.characters.get(&id).cloned() else {
            let angle =
                if angle.is_nan() { self.map.get_pose(id).unwrap_or_default()[2] } else { angle };
            return self.map.set_poses(&[(id, [x, y, angle])]).map_err(attribute_to("position"));
        };
        if angle.abs() > 0.0 {
            return Err(cause("a character cannot turn"));
        }
        character.set_position(self.locate("position", x, y)?.local()).map_err(cause)?;
        self.store_character(id, character)
    }

    #[wasm_bindgen(js_name = setShape)]
    pub fn set_shape(&mut self, id: f64, shape: &[f64]) -> Outcome<()> {
        let id = self.live_id(id)?;
        let body = self.characters.contains_key(&id).then(|| body_of(shape)).transpose()?;
        self.map.set_geometry(id, &geometry_of(shape)?).map_err(attribute_to("shape"))?;
        if let Some((character, body)) = self.characters.get_mut(&id).zip(body) {
            character.set_body(body);
        }
        Ok(())
    }

    #[wasm_bindgen(js_name = setLayers)]
    pub fn set_layers(&mut self, id: f64, layers: f64) -> Outcome<()> {
        self.map.set_layers(self.live_id(id)?, mask_of(layers)).map_err(attribute_to("object"))
    }

    #[wasm_bindgen(js_name = centerOrigin)]
    pub fn center_origin(&mut self, id: f64) -> Outcome<()> {
        let id = self.live_id(id)?;
        if self.characters.contains_key(&id) {
            return Err(cause("a character keeps the origin of its shape"));
        }
        self.map.center_origin(id).map_err(attribute_to("object"))
    }

    pub fn optimize(&mut self) {
        self.map.optimize();
    }
}
