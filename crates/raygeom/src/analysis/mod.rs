//! Geometry that robot simulators and city studies need beside a scene's queries.

mod facades;
mod footprint;
mod outlines;

pub use facades::{FacadePoint, FacadeSampler};
pub use footprint::Footprint;
pub use outlines::Outline;
