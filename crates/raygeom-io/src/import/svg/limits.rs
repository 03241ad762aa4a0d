//! The limits that only a drawing has.

use crate::limits::Limit;

pub(super) const SVG_ELEMENTS: Limit = Limit::new(1_000_000, "elements once copies are made");
pub(super) const COPIED_SEGMENTS: Limit =
    Limit::new(5_000_000, "path segments in copies and markers");
pub(super) const SVG_VERTICES: Limit = Limit::new(20_000_000, "vertices in the drawing");
/// A copied curve is counted as one segment, but may become hundreds of vertices.
pub(super) const EXCESS_VERTICES: Limit =
    Limit::new(1_000_000, "vertices beyond 100 for each byte of the file");
pub(super) const VERTICES_PER_BYTE: u64 = 100;
pub(super) const STYLE_STEPS: Limit = Limit::new(100_000_000, "steps in applying the styles");
/// Matching recurses into a selector's parts.
pub(super) const SELECTOR_BYTES: Limit =
    Limit::new(2000, "bytes in a CSS selector and those that it is nested in");
/// The clipping crate holds every crossing in memory, and n edges can make n²/2 of them.
pub(super) const CROSSINGS: Limit = Limit::new(1_000_000, "crossings of edges in one shape");
pub(super) const CLIPPING_STEPS: Limit = Limit::new(2_000_000_000, "steps in clipping shapes");
