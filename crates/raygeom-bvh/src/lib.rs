#![doc = include_str!("../README.md")]
#![no_std]

extern crate alloc;

mod box_test;
mod build;
mod bvh;
mod edit;
mod inspect;
mod layers;
mod node;
mod options;
mod prefetch;
mod query;
mod rebalance;
mod sort_keys;
mod traverse;
mod validate;
mod wavefront;

pub use bvh::Bvh;
pub use inspect::{Trace, TreeBox, TreeStats};
pub use options::{BuildOptions, OptionsError, Split};
pub use raygeom_core::{Aabb, GeometryError, Ray, ThickRay, Vec2};

/// What the sibling crates need. It is outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    // Leaves with layer masks, and solid boxes.
    pub use crate::build::build_in_tree_order;
    pub use crate::edit::{LeafData, insert_leaf, replace_leaf};
    pub use crate::layers::{layers, set_layers};

    // Traversal, for the scene's queries.
    pub use crate::box_test::{BoxHits, BoxTest, Excluding};
    pub use crate::bvh::level;
    pub use crate::inspect::{map_trace, map_tree_box};
    pub use crate::node::Node;
    pub use crate::prefetch::{prefetch, prefetch_parent};
    pub use crate::traverse::{Candidate, Visitor, traverse};
    pub use crate::wavefront::{WAVE_SIZE, Wave, WaveVisitor};

    // For tests.
    pub use crate::bvh::set_level;
    pub use crate::validate::validate;
}
