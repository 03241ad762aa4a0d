use super::data::count_cells;
use super::element::Element;
use super::layout::Layout;
use super::library::Library;
use super::tileset::Tilesets;
use crate::error::Result;
use crate::limits::CELLS;
use std::path::{Path, PathBuf};

/// A map whose tilesets have been read, and whose layers have not.
pub(super) struct Map {
    pub root: Element,
    pub path: PathBuf,
    pub layout: Layout,
    pub tilesets: Tilesets,
    pub is_infinite: bool,
    /// How many cells all its layers have.
    pub cells: usize,
}

impl Map {
    pub fn new(root: Element, path: &Path, library: &mut Library<'_, '_>) -> Result<Self> {
        let layout = Layout::of_map(&root)?;
        let is_infinite = matches!(root.word("infinite"), "1" | "true");
        let cells = count_cells(&root, is_infinite)?;
        CELLS.check(cells)?;
        let tilesets = library.tilesets_of(&root, path)?;
        Ok(Self { root, path: path.to_owned(), layout, tilesets, is_infinite, cells })
    }
}
