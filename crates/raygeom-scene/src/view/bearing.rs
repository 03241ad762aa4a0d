//! Fixed-point pseudo-angles, which order directions without trigonometry.

use glam::DVec2;

/// A pseudo-angle: a direction's position on the diamond |x| + |y| = 1, counter-clockwise from +x.
/// Each side of the diamond spans [`QUARTER_TURN`] units.
pub(super) type Bearing = i32;

pub(super) const QUARTER_TURN: Bearing = 1 << 27;
pub(super) const FULL_TURN: Bearing = 4 * QUARTER_TURN;

/// Bearings that differ by more than this margin are ordered correctly: each is rounded to the
/// nearest integer, and its other errors total under a quarter of a unit.
pub(super) const BEARING_MARGIN: Bearing = 1;

/// Returns the pseudo-angle in quarter turns (0 to 4), to within 2⁻⁵⁰, or NaN for a zero offset.
#[inline(always)]
pub(super) fn quarter_turns(offset: DVec2) -> f64 {
    // Adding zero converts -0 to 0, so that the +x axis maps to 0 and not to 4.
    2.0 - (1.0 + offset.x / offset.abs().element_sum()).copysign(offset.y + 0.0)
}

#[inline(always)]
pub(super) fn bearing_of(offset: DVec2) -> Bearing {
    /// Magic-number rounding: adding this constant leaves the bearing in the low mantissa bits, which
    /// is faster than a saturating `as` cast.
    const SHIFT: f64 = (3u64 << 51) as f64 / QUARTER_TURN as f64;
    (quarter_turns(offset) + SHIFT).to_bits() as Bearing
}

/// Returns the point of the diamond at a bearing, scaled by [`QUARTER_TURN`].
#[inline(always)]
pub(super) fn direction_at(bearing: Bearing) -> DVec2 {
    let before_half_turn = f64::from(2 * QUARTER_TURN - bearing);
    let x = before_half_turn.abs() - f64::from(QUARTER_TURN);
    DVec2::new(x, (f64::from(QUARTER_TURN) - x.abs()).copysign(before_half_turn))
}
