//! The edits that concern layers.

use super::Editor;
use crate::model::{Command, Item};
use raygeom::Label;
use std::sync::Arc;

impl Editor {
    /// Shows the active layer, and returns the label and the mask for a new item on it.
    pub(super) fn show_active_layer(&mut self) -> (Label, u64) {
        let (mut label, mask) = (Label::default(), 1 << self.active_layer);
        self.document.layers().name_of(mask).clone_into(&mut label.layer);
        self.hidden_layers &= !mask;
        (label, mask)
    }

    /// Adds a layer, and makes it the active one.
    pub fn add_layer(&mut self) {
        let mut layers = self.document.layers().clone();
        let Some(bit) = layers.add("") else {
            return "A scene has at most 64 layers.".clone_into(&mut self.notice);
        };
        self.active_layer = bit;
        self.change("add layer", Vec::new(), Some(layers));
    }

    /// True if the active layer is empty, and is not the only one.
    pub fn can_delete_layer(&self) -> bool {
        self.document.counts().count() > 1
            && self.document.counts().any(|layer| layer == (self.active_layer, 0))
    }

    pub fn delete_layer(&mut self) {
        if self.can_delete_layer() {
            let mut layers = self.document.layers().clone();
            layers.names.remove(&self.active_layer);
            layers.imported.retain(|_, bit| *bit != self.active_layer);
            self.change("delete layer", Vec::new(), Some(layers));
        }
    }

    /// Renames the active layer, and with it the labels that name it.
    pub fn preview_layer_name(&mut self, name: &str) {
        let mut layers = self.document.layers().clone();
        layers.names.insert(self.active_layer, name.to_owned());
        let items =
            self.document.items().iter().map(|(&id, item)| (id, item, item.object().layers()));
        let renamed =
            items.filter(|(.., mask)| mask.trailing_zeros() == self.active_layer).filter_map(
                |(id, item, mask)| Some((id, Some(Arc::new(item.on_layers(mask, name).ok()?)))),
            );
        let command = Command::Edit(renamed.collect(), Some(layers.into()));
        self.history.preview(&mut self.document, "rename layer", command);
    }

    /// Puts the selection on one layer, and takes it off every other.
    pub fn move_selection_to(&mut self, bit: u32) {
        self.change_selection_layers("move to layer", |_| 1 << bit);
    }

    /// Puts the selection on one more layer, or takes it off one that is not its last.
    pub fn set_selection_layer(&mut self, bit: u32, is_on: bool) {
        let changed = |mask: u64| mask & !(1 << bit) | u64::from(is_on) << bit;
        self.change_selection_layers("set layers", |mask| {
            if changed(mask) == 0 { mask } else { changed(mask) }
        });
    }

    fn change_selection_layers(&mut self, name: &'static str, change: impl Fn(u64) -> u64) {
        let moved = self.selected().map(|(id, item)| {
            let mask = change(item.object().layers());
            (id, item.on_layers(mask, self.document.layers().name_of(mask)))
        });
        let moved: Vec<_> = moved.collect();
        self.perform(name, |editor, name| editor.preview(name, moved));
    }

    /// Returns the mask for a pasted item: the layer of its name, or else its own bits, or else the active layer.
    pub fn mask_for_pasted(&self, item: &Item) -> u64 {
        let (layers, name) = (self.document.layers(), &item.object().data().layer);
        let own = item.object().layers() & layers.mask();
        match layers.names.iter().find(|(_, known)| *known == name && !name.is_empty()) {
            Some((bit, _)) if own >> bit & 1 == 0 => 1 << bit,
            _ if own == 0 => 1 << self.active_layer,
            _ => own,
        }
    }

    /// Adds what a layer of the imported map had left out, on the layer that has the rest of it, or on a new one.
    pub fn take_layer(&mut self, name: &str, items: Vec<Item>) {
        let mut layers = self.document.layers().clone();
        layers.taken.insert(name.to_owned());
        let bit = match layers.imported.get(name) {
            Some(&bit) => bit,
            None if items.is_empty() => self.active_layer,
            None => layers.add(name).unwrap_or(self.active_layer),
        };
        self.hidden_layers &= !(1 << bit);
        let placed =
            items.iter().filter_map(|item| item.on_layers(1 << bit, layers.name_of(1 << bit)).ok());
        let changes = placed.map(|item| (self.document.new_id(), Some(Arc::new(item)))).collect();
        self.change("take layer", changes, Some(layers));
    }
}
