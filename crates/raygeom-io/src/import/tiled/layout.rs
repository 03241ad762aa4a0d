//! How a map's cells are laid out, and where its objects and tiles are drawn.

use super::element::Element;
use super::gid::Gid;
use crate::error::{Error, Result};
use glam::{DAffine2, DMat2, DVec2, IVec2};

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// The size of the box round a cell, in pixels.
    pub cell: DVec2,
    orientation: Orientation,
}

#[derive(Clone, Copy)]
enum Orientation {
    Orthogonal,
    /// Each row is shifted right by `skew.x` pixels, and each column down by `skew.y`.
    Oblique {
        skew: DVec2,
    },
    /// The number of rows decides where the top corner is drawn.
    Isometric {
        rows: f64,
    },
    Staggered(Stagger),
}

/// Hexagons or diamonds, with every other row or column shifted by half a cell.
#[derive(Clone, Copy)]
struct Stagger {
    /// It is 0 if columns are shifted down, and 1 if rows are shifted right.
    axis: usize,
    /// It is 1 if the odd ones are shifted, and 0 if the even ones are.
    shifted_parity: i32,
    /// The length of a hexagon's level or upright sides, on the axis that they run along.
    side: DVec2,
    /// From the corner of a cell's box to the nearest vertices along each axis.
    inset: DVec2,
    is_hexagonal: bool,
}

impl Layout {
    pub fn of_map(map: &Element) -> Result<Self> {
        let cell = DVec2::new(map.required("tilewidth")?, map.required("tileheight")?);
        let orientation = match map.word("orientation") {
            "" | "orthogonal" => Orientation::Orthogonal,
            "oblique" => Orientation::Oblique { skew: map.pair(["skewx", "skewy"])? },
            "isometric" => Orientation::Isometric { rows: map.required("height")? },
            "staggered" | "hexagonal" => Orientation::Staggered(Stagger::of(map, cell)?),
            other => {
                return Err(Error::unsupported(format!(
                    "the orientation \"{other:.40}\" is not read; only orthogonal, oblique, isometric, staggered and hexagonal are"
                )));
            }
        };
        Ok(Self { cell, orientation })
    }

    /// The layout in which the collision shapes of a tileset's tiles are drawn.
    pub fn of_tileset(tileset: &Element) -> Result<Self> {
        Ok(match tileset.child("grid").filter(|grid| grid.word("orientation") == "isometric") {
            Some(grid) => Self {
                cell: grid.pair(["width", "height"])?,
                orientation: Orientation::Isometric { rows: 1.0 },
            },
            None => Self {
                cell: tileset.pair(["tilewidth", "tileheight"])?,
                orientation: Orientation::Orthogonal,
            },
        })
    }

    pub fn is_isometric(&self) -> bool {
        matches!(self.orientation, Orientation::Isometric { .. })
    }

    /// From columns and rows to drawn pixels, unless the cells are staggered.
    pub fn placement(&self) -> Option<DAffine2> {
        let half = self.cell / 2.0;
        match self.orientation {
            Orientation::Orthogonal => Some(DAffine2::from_scale(self.cell)),
            Orientation::Oblique { skew } => Some(DAffine2::from_cols(
                DVec2::new(self.cell.x, skew.y),
                DVec2::new(skew.x, self.cell.y),
                DVec2::ZERO,
            )),
            Orientation::Isometric { rows } => Some(DAffine2::from_cols(
                half,
                DVec2::new(-half.x, half.y),
                DVec2::new(rows * half.x, 0.0),
            )),
            Orientation::Staggered(_) => None,
        }
    }

    /// Where the bottom-left corner of a cell's tile is drawn.
    pub fn anchor(&self, cell: IVec2) -> DVec2 {
        if let Orientation::Staggered(stagger) = self.orientation {
            return stagger.top_left(cell) + DVec2::Y * stagger.size();
        }
        let placement = self.placement().unwrap_or_default();
        let from_first_corner = if self.is_isometric() {
            self.cell * DVec2::new(-0.5, 1.0)
        } else {
            placement.matrix2.y_axis
        };
        placement.transform_point2(cell.as_dvec2()) + from_first_corner
    }

    /// The vertices of a hexagon or a diamond, some of them twice. A cell of a lattice gets none.
    pub fn staggered_corners(&self, cell: IVec2) -> impl Iterator<Item = DVec2> {
        let stagger = if let Orientation::Staggered(stagger) = self.orientation {
            Some(stagger)
        } else {
            None
        };
        stagger.into_iter().flat_map(move |stagger| {
            stagger.corners().map(|corner| stagger.top_left(cell) + corner)
        })
    }

    /// Where a tile object's position is, as shares of its size, if its tileset does not say.
    pub fn usual_alignment(&self) -> DVec2 {
        DVec2::new(if self.is_isometric() { 0.5 } else { 0.0 }, 1.0)
    }

    /// Flips or turns an image as a tile's number says. Also gives the height of the box that it is
    /// then drawn in.
    pub fn flip(&self, gid: Gid, size: DVec2) -> (DAffine2, f64) {
        match self.orientation {
            Orientation::Staggered(Stagger { is_hexagonal: true, .. }) => {
                let turn =
                    DAffine2::from_mat2_translation(rotation(gid.hexagonal_degrees()), size / 2.0)
                        * DAffine2::from_translation(-size / 2.0);
                (turn * gid.mirror(size), size.y)
            }
            _ if gid.is_transposed() => {
                let transpose = DAffine2::from_cols(DVec2::Y, DVec2::X, DVec2::ZERO);
                (gid.mirror(DVec2::new(size.y, size.x)) * transpose, size.x)
            }
            _ => (gid.mirror(size), size.y),
        }
    }

    /// From objects' coordinates to drawn pixels. Along both isometric axes, a cell is as many of
    /// those as it is pixels high.
    fn projection(&self) -> DAffine2 {
        let units_per_cell = match self.orientation {
            Orientation::Isometric { .. } => DVec2::splat(self.cell.y),
            Orientation::Oblique { .. } => self.cell,
            _ => return DAffine2::IDENTITY,
        };
        self.placement().unwrap_or_default() * DAffine2::from_scale(units_per_cell.recip())
    }

    /// Places an upright image at an object's position, turned by its rotation.
    pub fn place_image(&self, position: DVec2, degrees: f64) -> DAffine2 {
        DAffine2::from_mat2_translation(
            rotation(degrees),
            self.projection().transform_point2(position),
        )
    }

    /// Places an object's figure, which lies flat on the grid and is turned once it is drawn.
    pub fn place_figure(&self, position: DVec2, degrees: f64) -> DAffine2 {
        self.place_image(position, degrees) * DAffine2::from_mat2(self.projection().matrix2)
    }
}

impl Stagger {
    fn of(map: &Element, cell: DVec2) -> Result<Self> {
        let (axis, is_hexagonal) =
            (usize::from(map.word("staggeraxis") != "x"), map.word("orientation") == "hexagonal");
        let length = map.number("hexsidelength")?.filter(|_| is_hexagonal).unwrap_or(0.0);
        let side = DVec2::AXES[axis] * length;
        // Tiled keeps to whole pixels, so a cell may be one less than its stated size.
        let inset = ((cell - side) / 2.0).trunc();
        Ok(Self {
            axis,
            shifted_parity: i32::from(map.word("staggerindex") != "even"),
            side,
            inset,
            is_hexagonal,
        })
    }

    fn size(&self) -> DVec2 {
        2.0 * self.inset + self.side
    }

    /// Along the staggered axis the cells interlock, and across it they stand side by side.
    fn top_left(&self, cell: IVec2) -> DVec2 {
        let (along, across) = (self.axis, 1 - self.axis);
        let is_shifted = cell[along].rem_euclid(2) == self.shifted_parity;
        let mut corner = cell.as_dvec2() * (self.inset + self.side);
        corner[across] = f64::from(cell[across]) * self.size()[across]
            + if is_shifted { self.inset[across] } else { 0.0 };
        corner
    }

    fn corners(&self) -> [DVec2; 8] {
        let (near, far, size) = (self.inset, self.inset + self.side, self.size());
        [
            (0.0, near.y),
            (near.x, 0.0),
            (far.x, 0.0),
            (size.x, near.y),
            (size.x, far.y),
            (far.x, size.y),
            (near.x, size.y),
            (0.0, far.y),
        ]
        .map(DVec2::from)
    }
}

/// Clockwise on the screen, where y is down. Quarter turns are exact, so boxes stay boxes.
fn rotation(degrees: f64) -> DMat2 {
    let unit = DVec2::from_angle(degrees.to_radians());
    let unit = if degrees % 90.0 == 0.0 { unit.round() } else { unit };
    DMat2::from_cols(unit, unit.perp())
}
