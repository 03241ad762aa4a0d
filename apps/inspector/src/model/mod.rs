//! What the user drew, the commands that change it, and their history.

mod document;
mod figure;
mod history;
mod layers;
mod snapshot;

pub use document::{Body, Changes, Command, Document, Item, ItemId};
pub use figure::{Corner, Figure, Kind, about};
pub use history::{History, MOST_KEPT_ITEMS};
pub use layers::{Layers, bits_of};
pub use snapshot::Snapshot;
