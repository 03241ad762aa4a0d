//! Opening Tiled maps and scene files.

use crate::output::convert_point;
use crate::world::World;
use crate::{Outcome, attribute_to, cause, read_file};
use raygeom::{Advice, Map, Options, Setting, open_utf8};
use serde_json::json;
use std::io;
use std::path::Path;
use wasm_bindgen::prelude::*;

/// Returns the option of `Scene.open` that follows a piece of advice.
pub fn get_option(advice: &Advice) -> Option<String> {
    let name = advice.name.as_ref().map_or("NAME".to_owned(), |name| format!("{name:?}"));
    (advice.setting == Setting::ExtraLayer).then(|| format!("addLayers: [{name}]"))
}

#[wasm_bindgen]
impl World {
    /// Replaces this world with a file's objects, and `regions` with its regions. Returns the rest as JSON.
    pub fn open(&mut self, regions: &mut World, path: &str, options: &str) -> Outcome<String> {
        let options: Options = serde_json::from_str(options).map_err(cause)?;
        let missing = || io::Error::new(io::ErrorKind::NotFound, "add it to the files");
        let read = |path: &Path| read_file(&path.to_string_lossy()).ok_or_else(missing);
        let bytes = read(Path::new(path)).map_err(cause)?;
        let opened = open_utf8(Path::new(path), bytes, &options, read);
        let mut map = Map::from(opened.map_err(|error| cause(error.worded(get_option)))?);
        map.report_mut().word_advice(get_option);

        let region_map = map.copy_regions();
        let labels = map.scene().iter().map(|(_, object)| object.data().to_json());
        let markers = map
            .markers()
            .iter()
            .map(|marker| (marker.label.to_json(), convert_point(marker.position)));
        let shapes = region_map.scene().iter().map(|(_, region)| {
            (region.data().to_json(), map.frame().shape_to_json(region.world_shape()))
        });
        let details = json!({
            "labels": labels.collect::<Vec<_>>(),
            "markers": markers.collect::<Vec<_>>(),
            "regions": shapes.collect::<Vec<_>>(),
            "tileSize": map.tile_size().map(|size| convert_point(size.as_dvec2().into())),
            "warnings": map.report().warnings,
            "report": map.report().to_string(),
        });
        self.map = map.map_data(drop);
        regions.map = region_map.map_data(drop);
        Ok(details.to_string())
    }

    #[wasm_bindgen(js_name = getLayerMask)]
    pub fn get_layer_mask(&self, names: Vec<String>) -> Outcome<f64> {
        Ok(self.map.get_layer_mask(&names).map_err(attribute_to("names"))? as f64)
    }
}
