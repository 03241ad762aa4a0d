//! The centres of a grid's cells, wherever they are in free space.

use super::report::round_for_printing;
use crate::input::attribute_to;
use crate::readers::{Point, pose_at};
use anyhow::{Context, Result};
use raygeom::{Grid, Map, MapQuery};
use std::ops::Range;

/// At some ten thousand views a second, more than this would take days.
const MAX_CELL_COUNT: u64 = 10_000_000_000;

pub struct FreeCells {
    map: &'static Map,
    grid: Grid,
    heading: f64,
    /// The indices of the cells that have not been tested yet.
    pub remaining: Range<u64>,
}

impl FreeCells {
    pub fn new(map: &'static Map, spacing: f64, heading: f64) -> Result<Self> {
        let extent = map.get_extent().context("--grid: the scene is empty, so it has no extent")?;
        let grid = Grid::new(&extent, map.frame(), spacing, MAX_CELL_COUNT)
            .map_err(attribute_to("--grid"))?;
        Ok(Self { map, grid, heading, remaining: 0..grid.cell_count() })
    }

    /// Refills `points` with up to `count` more. It is empty at the end.
    pub fn read_batch(
        &mut self,
        query: &MapQuery<'_>,
        points: &mut Vec<Point>,
        count: usize,
    ) -> Result<()> {
        points.clear();
        while points.len() < count
            && let Some(index) = self.remaining.next()
        {
            let center = self.map.locate(self.grid.get_center(index))?;
            if query.is_free(center, 0.0) {
                let position = round_for_printing(self.map.frame(), center.position());
                points.push(Point {
                    pose: pose_at(center, self.heading)?,
                    position,
                    others: Vec::new(),
                });
            }
        }
        Ok(())
    }
}
