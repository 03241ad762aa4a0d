//! Occupancy grids, from a ROS map's image or from memory.

use super::gather::Gather;
use super::grid::{Terrain, add_terrain};
use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::frame::Origin;
use crate::limits::CELLS;
use crate::{Frame, Options};
use glam::{DAffine2, DVec2};

/// The shares of full occupancy at which ROS's tools take a cell as occupied, and as free.
pub(super) const USUAL_OCCUPIED: f64 = 0.65;
pub(super) const USUAL_FREE: f64 = 0.196;

/// The state of one cell of an [`OccupancyGrid`]. A `bool`, or an `i8` from a ROS message, converts
/// into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Occupancy {
    /// The cell is empty, and blocks nothing.
    Free,
    /// The cell is solid.
    Occupied,
    /// The cell has not been observed. It is on the layer `unknown`, which is not solid by default:
    /// see [`Options::with_unknown_cells`].
    Unknown,
    /// The cell's occupancy is between the free and occupied thresholds. It is on the layer
    /// `partial`, which is not solid by default: see [`Options::with_extra_layer`].
    Partial,
}

impl Occupancy {
    /// The class of a known share of full occupancy. As in Nav2, each threshold belongs to its own
    /// class, and free wins if they overlap.
    pub(super) fn of_share(share: f32, free: f64, occupied: f64) -> Self {
        match share {
            _ if share <= free as f32 => Self::Free,
            _ if share >= occupied as f32 => Self::Occupied,
            _ => Self::Partial,
        }
    }
}

impl From<bool> for Occupancy {
    fn from(is_occupied: bool) -> Self {
        if is_occupied { Self::Occupied } else { Self::Free }
    }
}

/// Converts a cell of ROS's `OccupancyGrid` message: 0 to 19 is free, 20 to 64 is partial, 65 to
/// 100 is occupied, and any other value is unknown.
impl From<i8> for Occupancy {
    fn from(percent: i8) -> Self {
        match percent {
            0..=100 => Self::of_share(f32::from(percent) / 100.0, USUAL_FREE, USUAL_OCCUPIED),
            _ => Self::Unknown,
        }
    }
}

/// An in-memory grid of square cells, which [`open`](Self::open) converts to a scene.
///
/// With the default cell size and origin, the cell in column c and row r covers c to c + 1 in x and
/// r to r + 1 in y.
///
/// ```
/// use raygeom_io::{OccupancyGrid, Options};
/// use raygeom_scene::Ray;
///
/// let grid = OccupancyGrid::new(3, [false, false, true, true, true, true]).with_cell_size(16.0);
/// let opened = grid.open(&Options::default())?;
/// let hit = opened.scene.cast(&Ray::new([8.0, 8.0], [1.0, 0.0])?);
/// assert_eq!(hit.map(|hit| hit.distance), Some(24.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct OccupancyGrid {
    width: usize,
    /// Each is an [`Occupancy`], as a number.
    cells: Vec<u8>,
    cell_size: f64,
    origin: DVec2,
    angle: f64,
}

/// Which end of a grid its first row is at.
#[derive(Clone, Copy)]
pub(crate) enum FirstRow {
    AtOrigin,
    /// As in an image, whose origin is its bottom-left corner.
    AtTop,
}

impl OccupancyGrid {
    /// Creates a grid from cells in row-major order, with `width` cells in each row. Row 0 is at
    /// the origin.
    ///
    /// A cell is an [`Occupancy`], a `bool` (true if occupied) or an `i8` from a ROS message.
    pub fn new(width: usize, cells: impl IntoIterator<Item: Into<Occupancy>>) -> Self {
        let cells = cells.into_iter().map(|cell| cell.into() as u8).collect();
        Self { width, cells, cell_size: 1.0, origin: DVec2::ZERO, angle: 0.0 }
    }

    /// Sets the width and height of each cell, in world units. The default is 1.
    #[must_use]
    pub fn with_cell_size(self, cell_size: f64) -> Self {
        Self { cell_size, ..self }
    }

    /// Places the outer corner of the first cell at `position`, and rotates the grid about it by
    /// `angle` radians from +x toward +y. The defaults are (0, 0) and 0.
    ///
    /// If the position is too large for `f32` precision, the scene is measured from it instead, and
    /// the resulting [`Frame`] converts between the two.
    #[must_use]
    pub fn with_origin(self, position: [f64; 2], angle: f64) -> Self {
        Self { origin: position.into(), angle, ..self }
    }

    pub(crate) fn into_contents(self, options: &Options, first_row: FirstRow) -> Result<Contents> {
        self.validate()?;
        let height = self.cells.len().checked_div(self.width).unwrap_or(0) as f64;
        let offset = self.local_origin(height);
        let (scale, shift) = match first_row {
            FirstRow::AtOrigin => (DVec2::ONE, DVec2::ZERO),
            FirstRow::AtTop => (DVec2::new(1.0, -1.0), DVec2::new(0.0, -height)),
        };
        let corner = self.origin - offset.unwrap_or_default();
        let placement =
            DAffine2::from_scale_angle_translation(scale * self.cell_size, self.angle, corner)
                * DAffine2::from_translation(shift);

        let unknown = (!options.unknown_cells).then_some("unknown cells");
        let terrains = [
            Terrain::new("occupied", None),
            Terrain { surrounds_grid: true, ..Terrain::new("unknown", unknown) },
            Terrain::new("partial", Some("cells between the thresholds")),
        ];
        let [has_unknown, has_partial] =
            [Occupancy::Unknown, Occupancy::Partial].map(|kind| self.cells.contains(&(kind as u8)));
        let terrains = &terrains[..if has_partial { 3 } else { 2 }];
        let mut gather = Gather::new(options);
        add_terrain(&mut gather, self.cells, self.width, placement, terrains)?;

        let frame = Frame::default()
            .with_origin(offset.map_or(Origin::Same, |offset| Origin::Offset(offset.into())));
        let advice = Advice::new(Setting::UnknownCells, "takes the unknown cells");
        if options.selects_objects() {
            return gather.finish(frame, advice);
        }
        // A map of open ground is still a map, but one of free and unknown cells may mean those as walls.
        if gather.is_empty() && has_unknown {
            gather.warn_with("no cell is occupied, so nothing blocks rays", advice);
        }
        gather.finish_even_if_empty(frame)
    }

    fn validate(&self) -> Result<()> {
        let (count, width, size) = (self.cells.len(), self.width, self.cell_size);
        CELLS.check(count.max(width))?;
        let cause = match () {
            () if !count.is_multiple_of(width) => {
                format!("{count} cells do not fill rows of {width}")
            }
            () if !(size > 0.0 && size.is_finite()) => {
                format!("the size of a cell must be above zero, and is {size}")
            }
            () if !(self.origin.is_finite() && self.angle.is_finite()) => {
                "the origin is not finite".to_owned()
            }
            () => return Ok(()),
        };
        Err(Error::invalid(cause))
    }

    /// The position that becomes the scene's (0, 0), if a step of `f32` at the origin is over a
    /// hundredth of a cell and the grid lies well away from zero.
    fn local_origin(&self, height: f64) -> Option<DVec2> {
        let (distance, extent) =
            (self.origin.abs().max_element(), height.max(self.width as f64) * self.cell_size);
        let is_far =
            distance * f64::from(f32::EPSILON) > self.cell_size / 100.0 && distance > 2.0 * extent;
        is_far.then_some(self.origin)
    }
}
