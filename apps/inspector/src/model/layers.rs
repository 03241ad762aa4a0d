//! The document's layers, which exist whether or not anything is on them.

use super::Item;
use std::collections::{BTreeMap, BTreeSet};

/// The layers' names by their bits of the mask. There is always at least one, and every item's are among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layers {
    pub names: BTreeMap<u32, String>,
    /// The bit that each layer of an imported map went to, by its name there, which renaming leaves alone.
    pub imported: BTreeMap<String, u32>,
    /// The layers of that map whose skipped objects have been taken too.
    pub taken: BTreeSet<String>,
}

/// Returns the bits of a mask that are set.
pub fn bits_of(mask: u64) -> impl Iterator<Item = u32> {
    (0..64 - mask.leading_zeros()).filter(move |bit| mask >> bit & 1 == 1)
}

impl Layers {
    /// Returns the layers of a file's items. `others` are the names and masks that it lists beside them.
    pub fn of<'a>(items: impl Iterator<Item = &'a Item>, others: &[(String, u64)]) -> Self {
        let mut names = BTreeMap::<u32, String>::new();
        for object in items.map(Item::object) {
            // A label names its object's first layer.
            for (place, bit) in bits_of(object.layers()).enumerate() {
                let name = names.entry(bit).or_default();
                if place == 0 && name.is_empty() {
                    name.clone_from(&object.data().layer);
                }
            }
        }
        names.extend(
            others.iter().flat_map(|(name, mask)| bits_of(*mask).map(|bit| (bit, name.clone()))),
        );
        if names.is_empty() {
            names.insert(0, String::new());
        }
        let imported = names.iter().map(|(&bit, name)| (name.clone(), bit)).collect();
        Self { names, imported, taken: BTreeSet::new() }
    }

    /// Returns the names and masks that a file must list beside these items, for [`Self::of`] to give every layer back.
    pub fn beside_labels<'a>(&self, items: impl Iterator<Item = &'a Item>) -> Vec<(String, u64)> {
        let labelled = Self::of(items, &[]).names;
        if labelled == self.names {
            return Vec::new();
        }
        let mut masks = BTreeMap::<String, u64>::new();
        for (bit, name) in &self.names {
            *masks.entry(name.clone()).or_default() |= 1 << bit;
        }
        masks.into_iter().collect()
    }

    pub fn mask(&self) -> u64 {
        self.names.keys().fold(0, |mask, bit| mask | 1 << bit)
    }

    /// Returns the name of a mask's first layer.
    pub fn name_of(&self, mask: u64) -> &str {
        self.names.get(&mask.trailing_zeros()).map_or("", String::as_str)
    }

    /// Returns what to call a layer in the panels.
    pub fn title(&self, bit: u32) -> String {
        let name = self.name_of(1 << bit);
        format!("{:.24} #{}", if name.is_empty() { "Layer" } else { name }, bit + 1)
    }

    /// Adds a layer and returns its bit, unless all 64 are used.
    pub fn add(&mut self, name: &str) -> Option<u32> {
        let bit = Some(self.mask().trailing_ones()).filter(|&bit| bit < 64)?;
        self.names.insert(bit, name.to_owned());
        Some(bit)
    }
}
