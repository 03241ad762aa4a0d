//! One straight edge, and the narrow phase of a thin ray on it.
//!
//! Every query computes such a hit in this module, which is why they all agree bit for bit.

mod cast;

pub use cast::PreparedEdge;
pub(crate) use cast::{SidedEdge, time_at_line};

use crate::Aabb;
use glam::{DVec2, Vec2};

/// An edge of an outline. Its two ends may be the same point.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The edge's index in its shape.
    pub index: u32,
    /// The first vertex.
    pub start: Vec2,
    /// The second vertex.
    pub end: Vec2,
}

impl Edge {
    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::at(self.start).including(&[self.end])
    }

    /// Rounds a point of the edge to `f32`, and clamps it to the edge's box. On a horizontal
    /// or vertical edge, the rounded point is then exactly on the edge.
    #[inline(always)]
    pub(crate) fn round_onto(&self, point: DVec2) -> Vec2 {
        // Adding zero turns -0 into 0, which `max` and `min` may choose between freely.
        point.as_vec2().max(self.start.min(self.end)).min(self.start.max(self.end)) + Vec2::ZERO
    }
}
