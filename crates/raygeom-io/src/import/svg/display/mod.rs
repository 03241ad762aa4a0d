//! From a document's tree to a flat display list.

mod basic_shape;
pub(super) mod list;
mod marker;
pub(super) mod naming;
mod path;
mod server;
pub(super) mod viewport;
pub(super) mod walk;
