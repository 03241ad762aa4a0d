//! Items as a scene file has them, for saving, for recovery and for the clipboard.

use super::{Document, Item};
use raygeom::Frame;
use raygeom::{Extras, write_objects};
use std::io::{self, Write};
use std::sync::Arc;

/// It shares the items with the document, so it is quick to take, and can be written on another thread.
#[derive(Debug)]
pub struct Snapshot {
    pub items: Vec<Arc<Item>>,
    pub frame: Frame,
    pub extras: Arc<Extras>,
}

impl Snapshot {
    pub fn of(document: &Document) -> Self {
        let items: Vec<_> = document.items().values().cloned().collect();
        let others = document.layers().beside_labels(items.iter().map(Arc::as_ref));
        let mut extras = document.extras.clone();
        if extras.layers != others {
            Arc::make_mut(&mut extras).layers = others;
        }
        Self { items, frame: document.frame, extras }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let objects: Vec<_> = self.items.iter().map(|item| item.object()).collect();
        write_objects(out, &objects, &self.frame, &self.extras)
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(&mut bytes).map(|()| bytes)
    }
}
