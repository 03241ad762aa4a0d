//! The area that a map covers, and a grid of sample points over it.

use super::{Map, MapError};
use crate::{Aabb, Frame, ObjectId};
use glam::DVec2;
use raygeom_io::internal::{is_border, map_bounds};

/// A parallelogram in the source's coordinates: a map's bounding box, or its grid of cells, which may be rotated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent([[f64; 2]; 4]);

impl Extent {
    /// Creates an extent from its corners, in order round it.
    pub fn new(corners: [[f64; 2]; 4]) -> Self {
        Self(corners)
    }

    /// Returns the bounding box of some positions, or `None` if there are none. In lon/lat, the longitudes of a box
    /// that crosses the 180th meridian run up to 360.
    pub fn enclose(
        positions: impl Iterator<Item = [f64; 2]> + Clone,
        frame: &Frame,
    ) -> Option<Self> {
        let mut bounds = enclose(positions.clone())?;
        if frame.is_lon_lat() && bounds[2] - bounds[0] > 180.0 {
            bounds = enclose(positions.map(|[x, y]| [x.rem_euclid(360.0), y]))?;
        }
        let [min_x, min_y, max_x, max_y] = bounds;
        Some(Self([[min_x, min_y], [max_x, min_y], [max_x, max_y], [min_x, max_y]]))
    }

    /// Returns the corners, in order round the extent.
    pub fn corners(&self) -> [[f64; 2]; 4] {
        self.0
    }

    /// Returns the position at these fractions of the two sides that meet at the first corner.
    pub fn interpolate(&self, fractions: [f64; 2]) -> [f64; 2] {
        let [first_side, second_side] = self.sides();
        (DVec2::from(self.0[0]) + (first_side * fractions[0] + second_side * fractions[1])).into()
    }

    fn sides(&self) -> [DVec2; 2] {
        [self.0[1], self.0[3]].map(|corner| DVec2::from(corner) - DVec2::from(self.0[0]))
    }
}

/// Returns the least x and y and the greatest x and y.
fn enclose(positions: impl Iterator<Item = [f64; 2]>) -> Option<[f64; 4]> {
    let boxes = positions.map(|[x, y]| [x, y, x, y]);
    boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

impl Map {
    /// Returns the local bounding box of the objects, without the border that stands for the area beyond a grid.
    pub fn get_local_bounds(&self) -> Option<Aabb> {
        map_bounds(&self.scene)
    }

    /// Returns the objects' least x and y and greatest x and y, or `None` if there are none. A grid's border is omitted.
    pub fn get_bounds(&self) -> Option<[f64; 4]> {
        enclose(
            self.get_local_bounds()?.corners().into_iter().map(|corner| self.frame.to_file(corner)),
        )
    }

    /// Returns the map's grid of cells if it has one. Otherwise it is the bounding box of the objects that have been
    /// given no pose or, if there are none, of all objects.
    pub fn get_extent(&self) -> Option<Extent> {
        if let Some(corners) = self.source.grid_corners {
            return Some(Extent(corners.map(|corner| self.frame.to_file(corner))));
        }
        let is_unposed = |id: ObjectId| self.get_placement(self.get_owner(id)).pose.is_none();
        let unposed =
            self.scene.iter().filter(|&(id, part)| is_unposed(id) && !is_border(part.data()));
        let bounds =
            unposed.map(|(_, part)| part.world_shape().bounds()).reduce(|a, b| a.union(&b));
        let corners = bounds.or_else(|| self.get_local_bounds())?.corners();
        Extent::enclose(corners.into_iter().map(|corner| self.frame.to_file(corner)), &self.frame)
    }
}

pub(crate) fn check_spacing(spacing: f64) -> Result<(), MapError> {
    if !(spacing > 0.0 && spacing.is_finite()) {
        return Err(MapError::new(
            "spacing",
            format_args!("expected a finite number above zero, not {spacing}"),
        ));
    }
    Ok(())
}

/// The centres of the square cells that cover an [`Extent`], row by row from its first corner.
///
/// [`MapQuery::is_free`](crate::MapQuery::is_free) tells which of them are in free space.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    corner: DVec2,
    /// From one cell to the next, along each side.
    steps: [DVec2; 2],
    counts: [u64; 2],
}

impl Grid {
    /// Creates a grid whose cells are `spacing` wide, in the unit of distance of `frame`. A side of the extent that is
    /// shorter than that gets one cell, at its middle.
    ///
    /// # Errors
    /// If `spacing` is not finite and positive, or there would be over `max_cell_count` cells.
    pub fn new(
        extent: &Extent,
        frame: &Frame,
        spacing: f64,
        max_cell_count: u64,
    ) -> Result<Self, MapError> {
        check_spacing(spacing)?;
        let middle = DVec2::from(extent.interpolate([0.5; 2]));
        let divide = |side: DVec2| {
            let locate = |position: DVec2| frame.to_scene(position.into()).as_dvec2();
            let length = if frame.is_on_earth() {
                locate(middle - side / 2.0).distance(locate(middle + side / 2.0))
            } else {
                side.length()
            };
            // These are the cells whose centres are strictly within the side.
            if length > spacing {
                (side / length * spacing, (length / spacing - 0.5).ceil())
            } else {
                (side, 1.0)
            }
        };
        let [(column_step, column_count), (row_step, row_count)] = extent.sides().map(divide);
        if column_count * row_count > max_cell_count as f64 {
            let cause = format!("{spacing} gives over {max_cell_count} cells, which is the limit");
            return Err(MapError::new("spacing", cause));
        }
        Ok(Self {
            corner: extent.0[0].into(),
            steps: [column_step, row_step],
            counts: [column_count as u64, row_count as u64],
        })
    }

    /// Returns the number of cells.
    pub fn cell_count(&self) -> u64 {
        self.counts[0] * self.counts[1]
    }

    /// Returns the centre of the cell with this index, in the source's coordinates.
    pub fn get_center(&self, index: u64) -> [f64; 2] {
        let column = (index % self.counts[0]) as f64 + 0.5;
        let row = (index / self.counts[0]) as f64 + 0.5;
        (self.corner + (self.steps[0] * column + self.steps[1] * row)).into()
    }
}
