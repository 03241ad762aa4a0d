//! Input validation and its errors.

use alloc::vec::Vec;
use glam::Vec2;

/// The largest magnitude that a coordinate or a radius may have: 10¹².
///
/// The limit keeps every product in the SIMD code finite, which its error bounds rely on.
pub const MAX_COORDINATE: f32 = 1e12;

/// The reason that a constructor rejected its input.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// The number that was given for a parameter is not finite, is negative, or is beyond ±10¹².
    #[error("{name} is {value:?}, which is {}", describe_violation(&[*value]))]
    #[non_exhaustive]
    InvalidNumber {
        /// The parameter's name, such as `max_distance`.
        name: &'static str,
        /// The rejected value.
        value: f32,
    },
    /// The point or vector that was given for a parameter is not finite, is beyond ±10¹², or is zero.
    #[error("{name} is ({:?}, {:?}), which is {}", value.x, value.y, describe_violation(&value.abs().to_array()))]
    #[non_exhaustive]
    InvalidVector {
        /// The parameter's name, such as `origin`.
        name: &'static str,
        /// The rejected value.
        value: Vec2,
    },
    /// A coordinate of one of a shape's vertices is NaN or infinite.
    #[error("the coordinate {0} is not a finite number")]
    NotFinite(f32),
    /// A coordinate of a shape, after any pose, is beyond ±[`MAX_COORDINATE`], which is 10¹².
    #[error("the coordinate {0:e} is beyond ±1e12")]
    OutOfRange(f32),
    /// A ray's direction is (0, 0), or the two points that define a plane are equal.
    #[error("the direction is zero")]
    ZeroDirection,
    /// A viewpoint's range is negative.
    #[error("the range {0} is negative")]
    NegativeRange(f32),
    /// A radius is below zero.
    #[error("the radius {0} is negative")]
    NegativeRadius(f32),
    /// A shape, or one of a polygon's rings, was given no points.
    #[error("there are no points")]
    NoPoints,
    /// A minimum (the first value) exceeds its maximum (the second), in a box or a fan's range.
    #[error("the minimum {0} is above the maximum {1}")]
    Inverted(f32, f32),
    /// A field of view, in radians, is outside 0 to 2π.
    #[error("the field of view, {0} radians or {degrees:.1}°, is not from 0 to a full turn", degrees = .0.to_degrees())]
    FieldOfView(f32),
    /// A fan's number of beams is not from 1 to 2²⁰.
    #[error("a fan has from 1 to 1,048,576 beams, not {0}")]
    BeamCount(usize),
    /// A viewpoint's tolerance for flattening arcs is zero or negative.
    #[error("the tolerance {0} is not above zero")]
    Tolerance(f32),
    /// A shape cannot be converted to a [`Body`](crate::Body), because it is not convex.
    #[error("the shape is not convex")]
    NotConvex,
    /// A character's maximum slope, in radians, is negative or is at least π/2.
    #[error("the slope, {0} radians or {degrees:.1}°, is not from 0 to under a right angle", degrees = .0.to_degrees())]
    Slope(f32),
}

/// Returns the requirement that a rejected value's components violate.
fn describe_violation(components: &[f32]) -> &'static str {
    if components.iter().any(|component| !component.is_finite()) {
        "not finite"
    } else if components.iter().any(|&component| component < 0.0) {
        "negative"
    } else if components.iter().all(|&component| component == 0.0) {
        "zero"
    } else {
        "beyond ±1e12"
    }
}

#[inline]
fn check_number(name: &'static str, value: f32, is_valid: bool) -> Result<f32, GeometryError> {
    if is_valid { Ok(value) } else { Err(GeometryError::InvalidNumber { name, value }) }
}

#[inline]
pub(crate) fn check_vector(
    name: &'static str,
    value: Vec2,
    is_valid: bool,
) -> Result<Vec2, GeometryError> {
    if is_valid { Ok(value) } else { Err(GeometryError::InvalidVector { name, value }) }
}

/// Checks that the parameter `name` is finite.
#[inline]
pub fn check_finite(name: &'static str, value: f32) -> Result<f32, GeometryError> {
    check_number(name, value, value.is_finite())
}

/// True if both coordinates are within ±[`MAX_COORDINATE`].
#[inline]
pub fn is_in_range(point: Vec2) -> bool {
    point.x.abs() <= MAX_COORDINATE && point.y.abs() <= MAX_COORDINATE
}

/// Checks that both coordinates of the parameter `name` are within ±[`MAX_COORDINATE`].
#[inline]
pub fn check_point(name: &'static str, point: impl Into<Vec2>) -> Result<Vec2, GeometryError> {
    let point = point.into();
    check_vector(name, point, is_in_range(point))
}

/// Checks that the parameter `name` is finite and is not zero.
pub fn check_direction(name: &'static str, direction: Vec2) -> Result<Vec2, GeometryError> {
    check_vector(name, direction, direction.is_finite() && direction != Vec2::ZERO)
}

/// Checks that the parameter `name` is in [0, ∞], and converts -0 to 0.
#[inline]
pub fn check_length(name: &'static str, length: f32) -> Result<f32, GeometryError> {
    // Distances are also compared by bit pattern, where -0 would sort last.
    check_number(name, length, length >= 0.0).map(f32::abs)
}

/// Checks that the parameter `name` is in [0, ∞), and converts -0 to 0.
#[inline]
pub fn check_finite_length(name: &'static str, length: f32) -> Result<f32, GeometryError> {
    check_length(name, check_finite(name, length)?)
}

#[inline]
pub(crate) fn check_radius(radius: f32) -> Result<f32, GeometryError> {
    if radius < 0.0 {
        return Err(GeometryError::NegativeRadius(radius));
    }
    check_number("radius", radius, radius <= MAX_COORDINATE)
}

/// Checks a point that is one of many, or that was computed, and so has no parameter of its own.
#[inline]
pub(crate) fn check_vertex(vertex: Vec2) -> Result<Vec2, GeometryError> {
    match vertex.to_array().into_iter().find(|&value| !is_in_range(Vec2::splat(value))) {
        None => Ok(vertex),
        Some(value) if value.is_finite() => Err(GeometryError::OutOfRange(value)),
        Some(value) => Err(GeometryError::NotFinite(value)),
    }
}

/// Collects the points, checking that there is at least one and that each is valid.
pub(crate) fn check_points(
    points: impl IntoIterator<Item: Into<Vec2>>,
) -> Result<Vec<Vec2>, GeometryError> {
    let points: Vec<Vec2> = points.into_iter().map(Into::into).collect();
    points.iter().try_for_each(|&point| check_vertex(point).map(drop))?;
    if points.is_empty() { Err(GeometryError::NoPoints) } else { Ok(points) }
}
