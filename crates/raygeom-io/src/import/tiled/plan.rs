//! What is to be taken from a map, counted before any shape is made, and the making of those shapes.

use super::figure::{Figure, Figures};
use super::gid::Gid;
use super::layout::Layout;
use super::tileset::{Tile, Tilesets};
use crate::Label;
use crate::error::Result;
use crate::import::gather::{Gather, Layer};
use crate::import::grid;
use crate::limits::{LABEL_BYTES, OBJECTS, Tally, VERTICES};
use crate::printable::excerpt;
use glam::{DAffine2, DVec2, IVec2};
use raygeom_scene::{ConvexHull, Object};
use std::collections::HashMap;

/// The tiles that are taken from a layer, or from one chunk of it. The others are 0.
pub(super) struct Tiles<'m> {
    pub layer: Layer,
    pub layout: Layout,
    pub tilesets: &'m Tilesets,
    pub gids: Vec<u32>,
    pub width: usize,
    pub first_cell: IVec2,
    /// The layer's, in pixels.
    pub offset: DVec2,
}

enum Step<'m> {
    Tiles(Tiles<'m>),
    Object { layer: Layer, label: Label, figures: Figures, placement: DAffine2 },
    Region { layer: Layer, label: Label, figure: Figure, placement: DAffine2 },
}

pub(super) struct Plan<'m> {
    steps: Vec<Step<'m>>,
    objects: Tally,
    vertices: Tally,
    label_bytes: Tally,
}

impl<'m> Plan<'m> {
    pub fn new() -> Self {
        let [objects, vertices, label_bytes] = [&OBJECTS, &VERTICES, &LABEL_BYTES].map(Tally::new);
        Self { steps: Vec::new(), objects, vertices, label_bytes }
    }

    fn count(&mut self, figures: &Figures, label_bytes: usize, copies: usize) -> Result<()> {
        let objects = figures.len().max(1).saturating_mul(copies);
        let vertices: usize = figures.iter().map(|(figure, _)| figure.most_vertices()).sum();
        self.objects.add(objects)?;
        self.vertices.add(vertices.saturating_mul(copies))?;
        self.label_bytes.add(label_bytes.saturating_mul(objects))
    }

    /// Tiles that are merged are counted once that has been done.
    pub fn count_tiles(
        &mut self,
        tile: &Tile,
        copies: usize,
        layout: Layout,
        layer: Layer,
        gather: &Gather<'_>,
    ) -> Result<()> {
        if tile.figures.is_empty() && layout.placement().is_some() && !gather.options.separate_tiles
        {
            return Ok(());
        }
        self.count(&tile.figures, tile.label.text_bytes() + gather.name_bytes(layer), copies)
    }

    pub fn add_tiles(&mut self, tiles: Tiles<'m>) {
        self.steps.push(Step::Tiles(tiles));
    }

    pub fn add_object(
        &mut self,
        layer: Layer,
        label: Label,
        figures: Figures,
        placement: DAffine2,
        gather: &mut Gather<'_>,
    ) -> Result<()> {
        self.count(&figures, label.text_bytes() + gather.name_bytes(layer), 1)?;
        if gather.admits(layer, &label, 1) {
            self.steps.push(Step::Object { layer, label, figures, placement });
        }
        Ok(())
    }

    pub fn add_region(
        &mut self,
        layer: Layer,
        label: Label,
        figure: Figure,
        placement: DAffine2,
        gather: &Gather<'_>,
    ) -> Result<()> {
        self.objects.add(1)?;
        self.vertices.add(figure.most_vertices())?;
        self.label_bytes.add(label.text_bytes() + gather.name_bytes(layer))?;
        self.steps.push(Step::Region { layer, label, figure, placement });
        Ok(())
    }

    pub fn carry_out(self, gather: &mut Gather<'_>) -> Result<()> {
        self.steps.into_iter().try_for_each(|step| match step {
            Step::Tiles(tiles) => tiles.add_to(gather),
            Step::Object { layer, label, figures, placement } => {
                add_figures(&figures, placement, &label, layer, gather)
            }
            Step::Region { layer, label, figure, placement } => match figure.placed(placement) {
                Ok(shape) => {
                    let label = gather.on_layer(layer, label)?;
                    gather.add_region(layer, Object::new(shape, label))
                }
                Err(error) => {
                    gather.warn(format!("{}, so it is skipped", error.at(excerpt(&label.name))));
                    Ok(())
                }
            },
        })
    }
}

fn add_figures(
    figures: &Figures,
    placement: DAffine2,
    label: &Label,
    layer: Layer,
    gather: &mut Gather<'_>,
) -> Result<()> {
    for (figure, within) in figures.iter() {
        match figure.placed(placement * *within) {
            Ok(shape) => gather.add(layer, shape, label.clone())?,
            Err(error) => gather.skip_faulty(layer, &error.at(excerpt(&label.name))),
        }
    }
    Ok(())
}

impl Tiles<'_> {
    fn add_to(mut self, gather: &mut Gather<'_>) -> Result<()> {
        let layout = self.layout;
        // Tiles without shapes fill their cells. In a lattice, each one's number is replaced by that
        // of its kind, which is its position here counted from 1, and those of one kind are merged.
        let (mut kinds, mut kind_numbers) = (Vec::<&Label>::new(), HashMap::<usize, u32>::new());
        for (position, number) in
            self.gids.iter_mut().enumerate().filter(|(_, number)| **number != 0)
        {
            let gid = Gid(std::mem::take(number));
            let (tileset, tile) = self.tilesets.find(gid)?;
            if tile.figures.is_empty() && layout.placement().is_some() {
                *number = *kind_numbers.entry(tile.kind).or_insert_with(|| {
                    kinds.push(&tile.label);
                    kinds.len() as u32
                });
                continue;
            }
            let cell = self.first_cell.saturating_add(IVec2::new(
                (position % self.width) as i32,
                (position / self.width) as i32,
            ));
            let label = grid::label_at(&tile.label, cell.into());
            if tile.figures.is_empty() {
                let corners =
                    layout.staggered_corners(cell).map(|corner| (corner + self.offset).as_vec2());
                gather.add(self.layer, ConvexHull::from_points(corners)?, label)?;
            } else {
                let size = if tileset.fits_cells { layout.cell } else { tile.size };
                let anchor = DAffine2::from_translation(self.offset + layout.anchor(cell));
                add_figures(
                    &tile.figures,
                    anchor * tileset.fit(tile, layout.flip(gid, size), size),
                    &label,
                    self.layer,
                    gather,
                )?;
            }
        }
        let Some(lattice) = layout.placement() else { return Ok(()) };
        let placement = DAffine2::from_translation(self.offset)
            * lattice
            * DAffine2::from_translation(self.first_cell.as_dvec2());
        let blocks = grid::merge(self.gids, self.width, grid::longest_block(gather.options))?;
        grid::add_blocks(gather, &blocks, placement, self.first_cell.into(), |kind| {
            (self.layer, kinds[kind as usize - 1])
        })
    }
}
