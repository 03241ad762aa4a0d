//! Tilesets: what each tile is, and where its shapes go when it is flipped and stretched.

use super::element::Element;
use super::figure::{Figure, Figures};
use super::gid::Gid;
use super::mark::{Mark, Marks};
use crate::error::{Error, ErrorKind, Result};
use crate::{Label, Properties};
use glam::{DAffine2, DVec2};
use std::collections::HashMap;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(Default)]
pub(super) struct Tile {
    /// What it is in a tile layer, where it has the defaults of its own class.
    pub mark: Mark,
    pub label: Label,
    /// What it says itself, for an object that shows it and may be of another class.
    pub own_marks: Marks,
    pub own_properties: Properties,
    /// A number that tiles share, across tilesets too, if their classes and properties agree.
    pub kind: usize,
    pub size: DVec2,
    /// Its collision shapes, each placed in the tile's image.
    pub figures: Figures,
}

impl Tile {
    /// Whether a collision polygon or polyline is all that marks it.
    pub fn is_slope(&self) -> bool {
        let is_outline =
            |(figure, _): &(Figure, _)| matches!(figure, Figure::Polygon(_) | Figure::Polyline(_));
        self.own_marks.explicit() == Mark::Unmarked && self.figures.iter().any(is_outline)
    }
}

pub(super) struct Tileset {
    tiles: HashMap<u32, Tile>,
    /// Stands for the tiles that the file says nothing about.
    plain: Tile,
    offset: DVec2,
    /// Where a tile object's position is, as shares of its width and height.
    pub alignment: Option<DVec2>,
    /// Whether tiles in layers are drawn at the size of the map's cells.
    pub fits_cells: bool,
    keeps_aspect: bool,
}

impl Tileset {
    pub fn new(element: &Element, tiles: HashMap<u32, Tile>, plain: Tile) -> Result<Self> {
        Ok(Self {
            tiles,
            plain,
            offset: element
                .child("tileoffset")
                .map_or(Ok(DVec2::ZERO), |offset| offset.pair(["x", "y"]))?,
            alignment: alignment(element.word("objectalignment")),
            fits_cells: element.word("tilerendersize") == "grid",
            keeps_aspect: element.word("fillmode") == "preserve-aspect-fit",
        })
    }

    /// From a tile's image to the box of `size` that it is drawn in, whose bottom-left corner is
    /// at (0, 0). The flip and the height are from [`Layout::flip`](super::layout::Layout::flip).
    pub fn fit(&self, tile: &Tile, (flip, height): (DAffine2, f64), size: DVec2) -> DAffine2 {
        let stretch = size / tile.size;
        let scale = if self.keeps_aspect { DVec2::splat(stretch.min_element()) } else { stretch };
        let centred =
            DAffine2::from_scale_angle_translation(scale, 0.0, (size - tile.size * scale) / 2.0);

        DAffine2::from_translation(self.offset * scale - DVec2::Y * height) * flip * centred
    }
}

fn alignment(name: &str) -> Option<DVec2> {
    let share = |low, high| {
        if name.contains(low) {
            0.0
        } else if name.contains(high) {
            1.0
        } else {
            0.5
        }
    };
    (!matches!(name, "" | "unspecified"))
        .then(|| DVec2::new(share("left", "right"), share("top", "bottom")))
}

/// A tileset, or why it could not be found.
type Found = std::result::Result<Rc<Tileset>, String>;

/// The tilesets of a map or a template.
pub(super) struct Tilesets {
    /// They are in the order of their first numbers.
    sets: Vec<(u32, Found)>,
    file: PathBuf,
}

impl Tilesets {
    pub fn new(mut sets: Vec<(u32, Found)>, file: &Path) -> Self {
        sets.sort_by_key(|(first, _)| *first);
        Self { sets, file: file.to_owned() }
    }

    pub fn find(&self, gid: Gid) -> Result<(&Tileset, &Tile)> {
        match self.sets[..self.sets.partition_point(|(first, _)| *first <= gid.number())].last() {
            Some((first, Ok(tileset))) => {
                Ok((tileset, tileset.tiles.get(&(gid.number() - first)).unwrap_or(&tileset.plain)))
            }
            Some((_, Err(fault))) => {
                Err(Error::new(ErrorKind::Io(NotFound), fault).in_file(&self.file))
            }
            None => Err(Error::invalid(format!("no tileset has the tile {}", gid.number()))),
        }
    }

    /// What is wrong with each that could not be found.
    pub fn missing(&self) -> impl Iterator<Item = &String> {
        self.sets.iter().filter_map(|(_, found)| found.as_ref().err())
    }
}
