//! The pieces that every shape is made of.

use crate::capsule::unchecked_capsule;
use crate::edge::Edge;
use crate::{Aabb, Capsule};
use glam::Vec2;

/// One edge of a shape, or a whole round shape.
#[derive(Clone, Copy, Debug)]
pub enum Primitive {
    /// A straight edge.
    Edge(Edge),
    /// A capsule or a circle.
    Round(Capsule),
}

impl Primitive {
    /// Returns the edge, or `None` for a round shape.
    #[inline(always)]
    pub fn edge(&self) -> Option<Edge> {
        match self {
            Self::Edge(edge) => Some(*edge),
            Self::Round(_) => None,
        }
    }

    /// True if the point lies exactly on the edge, or on the rim of the round shape.
    pub fn passes_through(&self, point: Vec2) -> bool {
        match self {
            Self::Edge(edge) => edge.overlaps(&Aabb::at(point)),
            Self::Round(capsule) => capsule.power_of(point) == 0.0,
        }
    }

    /// Returns the primitive as a segment and a radius, which is zero for an edge.
    #[inline(always)]
    pub fn as_capsule(&self) -> Capsule {
        match self {
            Self::Edge(edge) => unchecked_capsule([edge.start, edge.end], 0.0),
            Self::Round(capsule) => *capsule,
        }
    }
}
