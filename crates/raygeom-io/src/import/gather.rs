//! Collects what an importer takes, and accounts for what it does not.

use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{LABEL_BYTES, OBJECTS, Tally, VERTICES};
use crate::printable::excerpt;
use crate::{Frame, Label, LayerReport, Marker, Options, Report};
use raygeom_scene::{Object, Shape, Vec2};
use std::collections::HashMap;
use std::io;

/// A position in the report's layers.
#[derive(Clone, Copy)]
pub(crate) struct Layer(usize);

pub(crate) struct Gather<'a> {
    pub options: &'a Options,
    pub tile_size: Option<Vec2>,
    pub grid_corners: Option<[Vec2; 4]>,
    objects: Vec<Object<Label>>,
    markers: Vec<Marker>,
    regions: Vec<Object<Label>>,
    vertices: Tally,
    label_bytes: Tally,
    pub report: Report,
    layers: HashMap<String, Layer>,
    /// For each layer, whether the options name it.
    is_picked: Vec<bool>,
    /// The names in the options that nothing has had so far.
    unmet: Vec<&'a str>,
    masks_given: u32,
}

impl<'a> Gather<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            objects: Vec::new(),
            tile_size: None,
            grid_corners: None,
            markers: Vec::new(),
            regions: Vec::new(),
            vertices: Tally::new(&VERTICES),
            label_bytes: Tally::new(&LABEL_BYTES),
            report: Report::default(),
            layers: HashMap::new(),
            is_picked: Vec::new(),
            unmet: options.layers.iter().chain(&options.extra_layers).map(String::as_str).collect(),
            masks_given: 0,
        }
    }

    /// Whether only the layers that the options name are wanted.
    pub fn has_picks(&self) -> bool {
        !self.options.layers.is_empty()
    }

    /// Whether the options name this layer or group.
    pub fn picks(&mut self, name: &str) -> bool {
        let is_same = |pick: &str| pick.to_lowercase() == name.to_lowercase();
        self.unmet.retain(|pick| !is_same(pick));
        self.options.layers.iter().chain(&self.options.extra_layers).any(|pick| is_same(pick))
    }

    pub fn is_picked(&self, layer: Layer) -> bool {
        self.is_picked[layer.0]
    }

    /// The layer of this name, which is added to the report if it is new.
    pub fn layer(&mut self, name: &str) -> Layer {
        if let Some(&layer) = self.layers.get(name) {
            return layer;
        }
        let (layer, is_picked) = (Layer(self.layers.len()), self.picks(name));
        self.layers.insert(name.to_owned(), layer);
        self.report.layers.push(LayerReport { name: name.to_owned(), ..LayerReport::default() });
        self.is_picked.push(is_picked);
        layer
    }

    /// Whether the options allow a layer. If not, `count` things are noted as skipped.
    pub fn takes(&mut self, layer: Layer, count: usize) -> bool {
        let takes = self.is_picked[layer.0] || !self.has_picks();
        if !takes {
            self.skip(layer, "layer not chosen", count);
        }
        takes
    }

    /// Whether the options allow things with this label. If not, `count` of them are noted as skipped.
    pub fn admits(&mut self, layer: Layer, label: &Label, count: usize) -> bool {
        let admits = self.options.admits(label);
        if !admits {
            self.skip(layer, "without a chosen property", count);
        }
        admits
    }

    pub fn skip(&mut self, layer: Layer, reason: &str, count: usize) {
        let skipped = &mut self.report.layers[layer.0].skipped;
        match skipped.get_mut(reason) {
            Some(so_far) => *so_far += count,
            None if count > 0 => _ = skipped.insert(reason.to_owned(), count),
            None => {}
        }
    }

    /// Leaves out one thing that makes no sense, with a warning.
    pub fn skip_faulty(&mut self, layer: Layer, error: &Error) {
        self.warn(format!("{error}, so it is skipped"));
        self.skip(layer, "malformed", 1);
    }

    pub fn warn(&mut self, warning: impl Into<String>) {
        self.report.warn(warning.into());
    }

    pub fn warn_with(&mut self, warning: impl Into<String>, advice: Advice) {
        self.report.warn_with(warning.into(), advice);
    }

    /// Adds an object, whose label gets the layer's name.
    pub fn add(&mut self, layer: Layer, shape: impl Into<Shape>, label: Label) -> Result<()> {
        if self.report.layers[layer.0].mask == 0 {
            // Past 64 layers, the rest share the last bit.
            self.report.layers[layer.0].mask = 1 << self.masks_given.min(63);
            self.masks_given += 1;
        }
        let object = Object::new(shape, self.on_layer(layer, label)?);
        self.add_object(layer, object.with_layers(self.report.layers[layer.0].mask))
    }

    pub fn add_marker(&mut self, layer: Layer, position: Vec2, label: Label) -> Result<()> {
        OBJECTS.check(self.markers.len() + 1)?;
        let label = self.on_layer(layer, label)?;
        self.markers.push(Marker { position, label });
        self.report.layers[layer.0].markers += 1;
        Ok(())
    }

    /// Adds a shape that is not solid. Its label must name its layer already.
    pub fn add_region(&mut self, layer: Layer, region: Object<Label>) -> Result<()> {
        OBJECTS.check(self.regions.len() + 1)?;
        self.vertices.add(vertex_count(region.shape()))?;
        self.regions.push(region);
        self.report.layers[layer.0].regions += 1;
        Ok(())
    }

    /// Returns a label with its layer's name.
    pub fn on_layer(&mut self, layer: Layer, label: Label) -> Result<Label> {
        let label = Label { layer: self.report.layers[layer.0].name.clone(), ..label };
        self.label_bytes.add(label.text_bytes()).map(|()| label)
    }

    pub fn add_object(&mut self, layer: Layer, object: Object<Label>) -> Result<()> {
        self.vertices.add(vertex_count(object.shape()))?;
        self.reserve(1)?;
        self.report.layers[layer.0].objects += 1;
        self.report.layers[layer.0].mask |= object.layers();
        self.objects.push(object);
        Ok(())
    }

    /// The bytes that each object on a layer spends on that layer's name.
    pub fn name_bytes(&self, layer: Layer) -> usize {
        self.report.layers[layer.0].name.len()
    }

    /// Makes room for more objects, or refuses at once if they or their names would be too many.
    pub fn expect(&mut self, objects: usize, label_bytes: usize) -> Result<()> {
        self.label_bytes.expect(label_bytes)?;
        self.reserve(objects)
    }

    fn reserve(&mut self, objects: usize) -> Result<()> {
        OBJECTS.check(self.objects.len().saturating_add(objects))?;
        Ok(self.objects.try_reserve(objects).map_err(io::Error::from)?)
    }

    pub fn is_empty(&self) -> bool {
        self.objects.is_empty()
    }

    /// Gives what was taken. If that is nothing, the error has this advice.
    pub fn finish(self, frame: Frame, advice: Advice) -> Result<Contents> {
        let advice = if self.options.conditions.is_empty() {
            advice
        } else {
            Advice::new(Setting::Property, "keeps only what has that property")
        };
        let allows_empty = self.options.allow_empty;
        let mut contents = self.finish_even_if_empty(frame)?;
        if !contents.objects.is_empty() {
            return Ok(contents);
        } else if allows_empty {
            contents.report.warn_with("nothing in this file is solid".to_owned(), advice);
            return Ok(contents);
        }
        let Report { layers, warnings, .. } = &contents.report;
        let warnings: String =
            warnings.iter().map(|warning| format!(" Also, {warning}.")).collect();
        let found = listed(layers, |layer| format!("[{layer}]"));
        let cause = format!("nothing in this file is solid.{warnings} Found: {found}");
        Err(Error::new(ErrorKind::NothingSolid, cause).with_advice(advice))
    }

    pub fn list_layers(&self) -> String {
        listed(&self.report.layers, |layer| format!("{:?}", excerpt(&layer.name)))
    }

    pub fn finish_even_if_empty(self, frame: Frame) -> Result<Contents> {
        if let Some(pick) = self.unmet.first() {
            let names = self.list_layers();
            return Err(Error::invalid(format!(
                "there is no layer named {pick:?}; its layers are: {names}"
            )));
        }
        let Self { objects, report, markers, regions, tile_size, grid_corners, .. } = self;
        Ok(Contents {
            objects,
            frame,
            report,
            markers,
            regions,
            tile_size,
            grid_corners,
            ..Contents::default()
        })
    }
}

fn vertex_count(shape: &Shape) -> usize {
    match shape {
        Shape::Hull(hull) => hull.vertices().len(),
        Shape::Polygon(polygon) => polygon.vertices().len(),
        Shape::Polyline(polyline) => polyline.vertices().len(),
        _ => 4,
    }
}

fn listed(layers: &[LayerReport], describe: fn(&LayerReport) -> String) -> String {
    const MOST: usize = 30;
    let mut parts: Vec<_> = layers.iter().take(MOST).map(describe).collect();
    parts.extend((layers.len() > MOST).then(|| "and more".to_owned()));
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
