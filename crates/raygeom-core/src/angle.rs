//! Trigonometry that keeps multiples of π/2 exact.
//!
//! π/2 is not representable, so a plain cosine would tilt a beam that should be axis-aligned.

use core::f64::consts::FRAC_PI_2;
use glam::DVec2;

/// Returns n if `radians` equals n·π/2 within the relative error `precision`.
fn quarter_turns(radians: f64, precision: f64) -> Option<f64> {
    let quarters = libm::round(radians / FRAC_PI_2);
    ((radians - quarters * FRAC_PI_2).abs() <= precision * radians.abs()).then_some(quarters)
}

/// Converts an angle to `f64`, snapping it to a multiple of π/2 if within `f32` rounding error.
pub fn snap_angle(radians: f32) -> f64 {
    let radians = f64::from(radians);
    quarter_turns(radians, f32::EPSILON.into()).map_or(radians, |quarters| quarters * FRAC_PI_2)
}

/// Returns (cos, sin), computed by `libm` so that every platform gives the same bits.
pub fn unit_vector(radians: f64) -> DVec2 {
    match quarter_turns(radians, 4.0 * f64::EPSILON) {
        Some(quarters) => {
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y][quarters as i64 as usize % 4]
        }
        None => {
            let (sin, cos) = libm::sincos(radians);
            DVec2::new(cos, sin)
        }
    }
}

/// Returns the angle from +x, in [-π, π]. Unlike `DVec2::to_angle`, it is platform-independent.
pub fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}
