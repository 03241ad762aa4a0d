//! From cells to a few rectangles.

use super::gather::{Gather, Layer};
use crate::error::Result;
use crate::limits::OBJECTS;
use crate::{Label, Options};
use glam::{DAffine2, DVec2, IVec2};
use raygeom_scene::{Aabb, Object, Polygon, Scene, Shape, Vec2};
use std::collections::HashSet;

/// Cells from the first corner up to the second, as columns and rows, that are all of one kind.
#[derive(Clone, Copy)]
pub(super) struct Block {
    corners: [[i32; 2]; 2],
    pub kind: u32,
}

/// Covers the cells that are not 0, row by row, with blocks of one kind each: from the first cell
/// not yet covered, as far right as possible and then as far down. No block is more than `longest`
/// cells wide or high.
pub(super) fn merge<K: Copy + Default + PartialEq + Into<u32>>(
    mut cells: Vec<K>,
    width: usize,
    longest: usize,
) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for start in 0..cells.len() {
        let kind = cells[start];
        if kind == K::default() {
            continue;
        }
        let (column, row) = (start % width, start / width);
        let length = cells[start..(row + 1) * width]
            .iter()
            .take(longest)
            .take_while(|&&cell| cell == kind)
            .count();
        let mut rows = 0;
        while rows < longest
            && let Some(run) =
                cells.get_mut(start + rows * width..).and_then(|rest| rest.get_mut(..length))
            && run.iter().all(|&cell| cell == kind)
        {
            run.fill(K::default());
            rows += 1;
        }
        let corners = [[column, row], [column + length, row + rows]]
            .map(|corner| corner.map(|part| part as i32));
        blocks.push(Block { corners, kind: kind.into() });
        OBJECTS.check(blocks.len())?;
    }
    Ok(blocks)
}

/// How many cells wide or high the options let a block be.
pub(super) fn longest_block(options: &Options) -> usize {
    if options.separate_tiles { 1 } else { usize::MAX }
}

/// The label of one tile, from that of its kind.
pub(super) fn label_at(kind: &Label, [column, row]: [i32; 2]) -> Label {
    Label { name: format!("tile at {column}, {row}"), cell: Some([column, row]), ..kind.clone() }
}

/// Adds the blocks, with `placement` from columns and rows to the scene. `first_cell` is the map's own
/// column and row for the first of those, and `describe` gives each kind's layer and label.
pub(super) fn add_blocks<'k>(
    gather: &mut Gather<'_>,
    blocks: &[Block],
    placement: DAffine2,
    first_cell: [i32; 2],
    describe: impl Fn(u32) -> (Layer, &'k Label),
) -> Result<()> {
    let label_bytes = |block: &Block| {
        let (layer, label) = describe(block.kind);
        gather.name_bytes(layer) + label.text_bytes()
    };
    gather.expect(blocks.len(), blocks.iter().map(label_bytes).fold(0, usize::saturating_add))?;
    for (block, shape) in blocks.iter().zip(shapes_of(blocks, placement)) {
        let (layer, label) = describe(block.kind);
        let cell = [0, 1].map(|axis| first_cell[axis].saturating_add(block.corners[0][axis]));
        let is_one_cell = block.corners[1] == block.corners[0].map(|part| part + 1);
        let is_separate = gather.options.separate_tiles && is_one_cell;
        let label = if is_separate { label_at(label, cell) } else { label.clone() };
        gather.add(layer, shape?, label)?;
    }
    Ok(())
}

fn shapes_of(blocks: &[Block], placement: DAffine2) -> impl Iterator<Item = Result<Shape>> {
    // A corner of the grid is rounded by itself, so all the blocks that share it agree on it.
    let place = move |[column, row]: [i32; 2]| {
        placement.transform_point2(DVec2::new(column.into(), row.into())).as_vec2()
    };
    let is_upright = placement.matrix2.x_axis.y == 0.0 && placement.matrix2.y_axis.x == 0.0;
    let junctions: HashSet<_> =
        blocks.iter().filter(|_| !is_upright).flat_map(Block::four_corners).collect();
    blocks.iter().map(move |block| {
        Ok(if is_upright {
            Aabb::from_points(block.corners.map(place))?.into()
        } else {
            // A slanted side is rounded at its ends only, and would part by a hair from a
            // neighbour's corner that lies along it. So each such corner is a vertex of both.
            Polygon::new(block.rim().filter(|point| junctions.contains(point)).map(place))?.into()
        })
    })
}

/// Adds the cells that are true as regions.
fn add_regions(
    gather: &mut Gather<'_>,
    cells: Vec<bool>,
    width: usize,
    placement: DAffine2,
    layer: Layer,
) -> Result<()> {
    shapes_of(&merge(cells, width, usize::MAX)?, placement).try_for_each(|shape| {
        let label = gather.on_layer(layer, Label::default())?;
        gather.add_region(layer, Object::new(shape?, label))
    })
}

impl Block {
    fn four_corners(&self) -> [[i32; 2]; 4] {
        let [[left, top], [right, bottom]] = self.corners;
        [[left, top], [right, top], [right, bottom], [left, bottom]]
    }

    /// Every corner of the grid on its outline, in order.
    fn rim(&self) -> impl Iterator<Item = [i32; 2]> {
        let [[left, top], [right, bottom]] = self.corners;
        let there =
            (left..right).map(move |x| [x, top]).chain((top..bottom).map(move |y| [right, y]));
        let back = (left + 1..=right).rev().map(move |x| [x, bottom]);
        there.chain(back).chain((top + 1..=bottom).rev().map(move |y| [left, y]))
    }
}

/// A kind of cell that is a layer of its own.
pub(super) struct Terrain {
    pub layer: &'static str,
    /// Why it is skipped unless it is picked, if it is.
    pub passable: Option<&'static str>,
    /// Whether what lies beyond the grid is of this kind too.
    pub surrounds_grid: bool,
}

impl Terrain {
    pub const fn new(layer: &'static str, passable: Option<&'static str>) -> Self {
        Self { layer, passable, surrounds_grid: false }
    }
}

/// The class of the four blocks that stand for what lies beyond a grid.
const OUTSIDE: &str = "outside the grid";

/// A border of four blocks round a grid. It is not endless, since that would leave the scene without
/// useful bounds, but no sensor that is on the map's scale gets beyond it.
fn border([width, height]: [i32; 2], kind: u32) -> [Block; 4] {
    const LEAST_CELLS: i32 = 1000;
    let margin = width.max(height).max(LEAST_CELLS);
    let (right, bottom) = (width + margin, height + margin);
    [
        [[-margin, -margin], [right, 0]],
        [[-margin, 0], [0, height]],
        [[width, 0], [right, height]],
        [[-margin, height], [right, bottom]],
    ]
    .map(|corners| Block { corners, kind })
}

/// Whether an object is part of the border that stands for the unknown beyond an occupancy grid.
pub fn is_border(label: &Label) -> bool {
    label.class == OUTSIDE
}

/// The bounds of a scene, without the [border](is_border) round an occupancy grid.
pub fn map_bounds(scene: &Scene<Label>) -> Option<Aabb> {
    let inside = scene.iter().map(|(_, object)| object).filter(|object| !is_border(object.data()));
    let bounds = inside.map(|object| object.world_shape().bounds());
    bounds.reduce(|all, one| all.union(&one))
}

/// Adds a grid in which 0 is free and any other cell is a position in `terrains`, counted from 1.
pub(super) fn add_terrain(
    gather: &mut Gather<'_>,
    mut cells: Vec<u8>,
    width: usize,
    placement: DAffine2,
    terrains: &[Terrain],
) -> Result<()> {
    let (mut layers, mut surrounding, label) = (Vec::new(), None, Label::default());
    for (terrain, kind) in terrains.iter().zip(1..) {
        let (layer, count) =
            (gather.layer(terrain.layer), cells.iter().filter(|&&cell| cell == kind).count());
        let passable = terrain.passable.filter(|_| !gather.has_picks() && !gather.is_picked(layer));
        passable.iter().for_each(|reason| gather.skip(layer, reason, count));
        if passable.is_some() || !gather.takes(layer, count) || !gather.admits(layer, &label, count)
        {
            // Unknown cells block nothing, but they are not known to be free either.
            if terrain.surrounds_grid && count > 0 {
                add_regions(
                    gather,
                    cells.iter().map(|&cell| cell == kind).collect(),
                    width,
                    placement,
                    layer,
                )?;
            }
            cells.iter_mut().for_each(|cell| *cell = if *cell == kind { 0 } else { *cell });
        } else if terrain.surrounds_grid {
            surrounding = Some(layer);
        }
        layers.push(layer);
    }
    gather.tile_size = Some(Vec2::splat(placement.matrix2.x_axis.length() as f32));
    let size = [width, cells.len().checked_div(width).unwrap_or(0)].map(|count| count as i32);
    let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
    gather.grid_corners =
        Some(corners.map(|corner| {
            placement.transform_point2(corner * IVec2::from(size).as_dvec2()).as_vec2()
        }));
    let mut blocks = merge(cells, width, longest_block(gather.options))?;
    // The border is of the kind 0, which no cell's block has.
    blocks.extend(surrounding.iter().flat_map(|_| border(size, 0)));
    let outside = Label { class: OUTSIDE.to_owned(), ..Label::default() };
    add_blocks(gather, &blocks, placement, [0, 0], |kind| match surrounding {
        Some(layer) if kind == 0 => (layer, &outside),
        _ => (layers[kind as usize - 1], &label),
    })
}
