//! Reading a map: which of several files it is, the options, and taking what they left out.

use super::{Files, Outcome, Prompt};
use crate::editor::Editor;
use crate::model::{Document, Item};
use crate::underlay::is_picture;
use raygeom::{Advice, Label, LayerReport, Opened, Options, Setting};
use raygeom_scene::{Object, Vec2};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Returns the options with which a map is first read. The editor can show one that has nothing solid.
pub fn get_default_options() -> Options {
    Options::default().allowing_empty()
}

/// The form that asks how to read a map.
#[derive(Debug)]
pub struct ImportForm {
    pub path: PathBuf,
    pub options: Options,
    /// The text of the conditions, as it is being typed.
    pub conditions: String,
    /// The names of the map's layers, if it has been read.
    pub layers: Vec<String>,
    /// Why it did not open, if it did not.
    pub problem: String,
}

impl Files {
    /// Reads a file. If that fails it says why and, where an option might help, offers the options.
    pub(super) fn read(&mut self, path: &Path, options: &Options) -> Option<Box<Opened>> {
        let error = match self.platform.open(path, options) {
            Ok(opened) => return Some(opened.into()),
            Err(error) => error,
        };
        if error.advice().is_some() || *options != get_default_options() {
            self.ask_for_options(path, options.clone(), error.worded(option_for).to_string());
        } else {
            self.fail("Could not open the file", error);
        }
        None
    }

    fn ask_for_options(&mut self, path: &Path, mut options: Options, problem: String) {
        options.resolution = is_picture(path).then_some(options.resolution.unwrap_or(0.05));
        let is_source = self.source.imported.first().is_some_and(|source| source == path);
        let layers = self
            .source
            .report
            .layers
            .iter()
            .filter(|_| is_source)
            .map(|layer| layer.name.clone())
            .collect();
        self.prompts.push(Prompt::Import(ImportForm {
            path: path.to_owned(),
            conditions: options
                .conditions
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join("; "),
            options,
            layers,
            problem,
        }));
    }

    pub fn is_imported(&self) -> bool {
        !self.source.imported.is_empty()
    }

    /// Asks for the options with which to read the present map again.
    pub fn reimport(&mut self) {
        if let Some(path) = self.source.imported.first().cloned() {
            self.ask_for_options(&path, self.source.options.clone(), String::new());
        }
    }

    /// Asks for the options with which to read a picture as a robot's map.
    pub fn import_picture(&mut self, path: &Path) {
        self.ask_for_options(path, get_default_options(), String::new());
    }

    /// Opens the map among files that came together, or asks which. A picture alone goes under the scene.
    pub fn receive(&mut self, paths: &[PathBuf], editor: &Editor) {
        const MOST_TRIED: usize = 100;
        let best = paths.iter().map(|path| rank_as_map(path)).min();
        let mut likely: Vec<_> =
            paths.iter().filter(|path| Some(rank_as_map(path)) == best).cloned().collect();
        likely.sort();
        // A map and its tileset may both end in .json. If none opens, the first says why.
        if likely.len() > 1 && best > Some(1) {
            let opens = |path: &&PathBuf| self.platform.open(path, &get_default_options()).is_ok();
            let maps: Vec<_> = likely.iter().take(MOST_TRIED).filter(opens).cloned().collect();
            likely = if maps.is_empty() { likely[..1].to_vec() } else { maps };
        }
        match &likely[..] {
            [] => {}
            [path] if is_picture(path) => self.outcomes.push(Outcome::Underlay(path.clone(), None)),
            [path] => self.open(path, get_default_options(), editor),
            _ => {
                let choices = likely.into_iter().map(|path| (self.platform.describe(&path), path));
                self.prompts.push(Prompt::Which(choices.collect()));
            }
        }
    }

    /// Returns the layers of the map that left something out, and that have not been taken since.
    pub fn skipped_layers<'a>(
        &'a self,
        document: &'a Document,
    ) -> impl Iterator<Item = &'a LayerReport> {
        let layers = self.source.report.layers.iter();
        layers.filter(|layer| {
            !layer.skipped.is_empty() && !document.layers().taken.contains(&layer.name)
        })
    }

    /// Adds what was left out of one layer of the imported map.
    pub fn take_layer(&mut self, name: &str, editor: &mut Editor) {
        let Some(path) = self.source.imported.first().cloned() else { return };
        let mut with_layer = self.source.options.clone();
        with_layer.extra_layers.push(name.to_owned());
        let read = |options: &Options| self.platform.open(&path, options);
        let items = match (read(&self.source.options), read(&with_layer)) {
            (Ok(before), Ok(after)) => added_items(&before, after, name, &editor.document),
            (Err(error), _) | (_, Err(error)) => {
                return self.fail("Could not take the layer", error.worded(|_| None));
            }
        };
        if items.is_empty() {
            editor.notice = format!("Nothing more on the layer {name:?} can block a ray.");
        }
        editor.take_layer(name, items);
    }
}

/// Returns the objects of a layer that a second reading of a map has and the first has not, in the document's frame.
fn added_items(before: &Opened, after: Opened, layer: &str, document: &Document) -> Vec<Item> {
    // A geographic map's origin follows what is taken. Its objects then differ by their labels alone.
    let has_moved = after.frame != before.frame;
    let identity = |object: &Object<Label>| {
        let (label, bounds) = (object.data(), object.world_shape().bounds());
        let corners =
            [bounds.min(), bounds.max()].map(|corner| corner.to_array().map(f32::to_bits));
        (label.name.clone(), label.row, (!has_moved).then_some(corners))
    };
    let is_on_layer = |object: &Object<Label>| object.data().layer == layer;
    let mut known = HashMap::<_, usize>::new();
    for (_, object) in before.scene.iter().filter(|(_, object)| is_on_layer(object)) {
        *known.entry(identity(object)).or_default() += 1;
    }
    let is_new = |object: &Object<Label>| {
        let count = known.entry(identity(object)).or_default();
        std::mem::replace(count, count.saturating_sub(1)) == 0
    };
    let placed = |item: Item| {
        if after.frame == document.frame {
            return Some(item);
        }
        let mut figure = item.figure().clone();
        let convert =
            |point: &mut Vec2| *point = document.frame.to_scene(after.frame.to_file(*point));
        figure.rings.iter_mut().flatten().for_each(convert);
        item.with_figure(figure).ok()
    };
    after
        .scene
        .into_iter()
        .filter(is_on_layer)
        .filter(is_new)
        .map(Item::from_object)
        .filter_map(placed)
        .collect()
}

/// Among files that came together, the map is likely to have the lowest rank.
fn rank_as_map(path: &Path) -> u8 {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "world" => 0,
        "tmx" | "tmj" | "geojson" | "yaml" | "yml" | "map" => 1,
        "json" | "xml" => 2,
        "svg" => 3,
        "tsx" | "tsj" | "tx" | "tj" | "tiled-project" => 5,
        _ if is_picture(path) => 6,
        _ => 4,
    }
}

/// Returns the field of the import options that follows a piece of advice.
fn option_for(advice: &Advice) -> Option<String> {
    let field = match advice.setting {
        Setting::Property => "Keep only",
        Setting::UnknownCells => "Unknown cells are solid",
        Setting::Resolution => "Width of a pixel",
        Setting::Planar => "Plain x and y",
        _ => return None,
    };
    Some(format!("the import option \"{field}\""))
}

/// Returns the control that follows a piece of advice, once a map is open.
pub(super) fn control_for(advice: &Advice) -> Option<String> {
    match advice.setting {
        Setting::ExtraLayer | Setting::UnknownCells => {
            Some("Take, in the list of layers,".to_owned())
        }
        _ => option_for(advice).map(|option| format!("in the File menu, {option}")),
    }
}
