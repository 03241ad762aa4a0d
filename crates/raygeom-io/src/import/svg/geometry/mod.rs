//! Flattening and clipping, in page coordinates. Nothing here knows about SVG's elements.

mod edges;
pub(super) mod flatten;
pub(super) mod overlay;
pub(super) mod region;
pub(super) mod rounding;
pub(super) mod wall;

pub(super) use edges::{Boxes, Work};
pub(super) use i_overlay::core::fill_rule::FillRule;
