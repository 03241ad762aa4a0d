//! Conservative bounds on a body, for the broad phase.

use super::placed::PlacedBody;
use glam::Vec2;

/// Conservative bounds on a body, about its rounded [centre](PlacedBody::center).
#[derive(Clone, Copy, Debug)]
pub struct BodyBounds {
    /// The half extents of an axis-aligned box that contains the core.
    pub half_extents: Vec2,
    /// The radius by which that box is inflated to contain the body.
    pub radius: f32,
    /// The radius of the bounding circle.
    pub bounding_radius: f32,
}

impl BodyBounds {
    /// Returns the bounds of a body whose centre is uncertain by up to `error`.
    #[inline(always)]
    pub(super) fn new(body: &PlacedBody<'_>, error: f64) -> Self {
        /// Covers the rounding error here and in the unit directions passed to `along`.
        const ROUNDING: f32 = 4.0 * f32::EPSILON;
        let bounding_radius = (body.bounding_radius() + error) as f32;
        let margin = bounding_radius * ROUNDING + f32::MIN_POSITIVE;
        Self {
            half_extents: body.extent.half_size.as_vec2(),
            radius: (body.radius + error) as f32 + margin,
            bounding_radius: bounding_radius + margin,
        }
    }

    /// Returns an upper bound on the body's half extent along a unit direction.
    #[inline(always)]
    pub fn along(&self, direction: Vec2) -> f32 {
        let box_extent = self.half_extents.dot(direction.abs()) + self.radius;
        if box_extent < self.bounding_radius { box_extent } else { self.bounding_radius }
    }
}
