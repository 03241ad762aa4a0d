use glam::{DAffine2, DVec2};

/// A tile's number across all of a map's tilesets, with its flips in the top bits.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Gid(pub u32);

impl Gid {
    const HORIZONTAL: u32 = 1 << 31;
    const VERTICAL: u32 = 1 << 30;
    /// On a hexagonal map it turns the tile by 60° instead.
    const DIAGONAL: u32 = 1 << 29;
    const THIRD_TURN: u32 = 1 << 28;

    pub fn number(self) -> u32 {
        self.0 & (u32::MAX >> 4)
    }

    pub fn is_transposed(self) -> bool {
        self.0 & Self::DIAGONAL != 0
    }

    /// How far it is turned clockwise on a hexagonal map.
    pub fn hexagonal_degrees(self) -> f64 {
        60.0 * f64::from(self.is_transposed()) + 120.0 * f64::from(self.0 & Self::THIRD_TURN != 0)
    }

    /// The horizontal and vertical flips of an image within its box.
    pub fn mirror(self, size: DVec2) -> DAffine2 {
        let axes = DVec2::new(
            f64::from(self.0 & Self::HORIZONTAL != 0),
            f64::from(self.0 & Self::VERTICAL != 0),
        );
        DAffine2::from_scale_angle_translation(1.0 - 2.0 * axes, 0.0, axes * size)
    }
}
