//! Layer names and their masks.

use super::{Map, MapError};
use crate::LayerReport;
use raygeom_io::internal::{create_unloaded_layer_error, find_layer_mask};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(super) struct Layers {
    /// Each layer's name and mask. Clones of a map share them.
    pub named: Arc<Vec<(String, u64)>>,
    /// The bits that objects were given directly, which need have no names.
    pub used_mask: u64,
}

impl Layers {
    pub fn new(used_mask: u64) -> Self {
        Self { named: Arc::default(), used_mask }
    }

    pub fn import(&mut self, reports: &[LayerReport]) {
        self.named =
            Arc::new(reports.iter().map(|layer| (layer.name.clone(), layer.mask)).collect());
        // A layer of which nothing was left out is really empty, so a filter on it is valid.
        let is_empty = |layer: &&LayerReport| {
            layer.mask == 0 && layer.skipped.is_empty() && layer.markers + layer.regions == 0
        };
        for layer in reports.iter().filter(is_empty) {
            self.set_mask(&layer.name, self.choose_mask(&layer.name).unwrap_or(0));
        }
    }

    /// Returns the mask of the layer with exactly this name or, if there is none, the lowest free bit.
    pub fn choose_mask(&self, name: &str) -> Result<u64, MapError> {
        let existing = self.named.iter().find(|layer| layer.0 == name && layer.1 != 0);
        let used_mask = self.named.iter().fold(self.used_mask, |used, (_, mask)| used | mask);
        let mask = existing.map(|(_, mask)| *mask).or(1u64.checked_shl(used_mask.trailing_ones()));
        mask.ok_or_else(|| {
            MapError::new("layer", format_args!("{name:?} would exceed the limit of 64 layers"))
        })
    }

    pub fn set_mask(&mut self, name: &str, mask: u64) {
        let named = Arc::make_mut(&mut self.named);
        match named.iter_mut().find(|layer| layer.0 == name) {
            Some(layer) => layer.1 = mask,
            None => named.push((name.to_owned(), mask)),
        }
    }
}

impl<T> Map<T> {
    /// Returns each layer's name and mask. The mask is 0 for a layer of the file that was not loaded.
    pub fn layers(&self) -> &[(String, u64)] {
        &self.layers.named
    }

    /// Returns the mask that selects the layers with these names, ignoring case.
    ///
    /// # Errors
    /// If the map has no layer with one of the names, or the import loaded nothing from it.
    pub fn get_layer_mask(&self, names: &[impl AsRef<str>]) -> Result<u64, MapError> {
        let layers = || self.layers().iter().map(|(name, mask)| (name.as_str(), *mask));
        names.iter().map(AsRef::as_ref).try_fold(0, |union, name| {
            match find_layer_mask(layers(), name) {
                Some(0) => Err(MapError::from_import("layer", create_unloaded_layer_error(name))),
                Some(mask) => Ok(union | mask),
                None => {
                    let names: Vec<_> = layers().map(|(name, _)| name).collect();
                    Err(MapError::new(
                        "layer",
                        format_args!("there is no layer named {name:?}; the layers are {names:?}"),
                    ))
                }
            }
        })
    }
}
