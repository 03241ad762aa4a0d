//! CSS: from sheets and attributes to the computed style of an element.

mod cascade;
mod condition;
pub(super) mod length;
pub(super) mod paint;
mod selector;
mod sheet;
pub(super) mod style;
pub(super) mod transform;
pub(super) mod value;
