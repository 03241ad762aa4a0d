#![doc = include_str!("../README.md")]
//!
//! ## Where to start
//!
//! [`Scene`] holds and edits the objects, and [`Query`] has the filters and every kind of query.

mod body;
mod bounce;
mod broad_phase;
mod cast;
mod crossings;
mod fan;
mod hit;
mod id;
mod id_set;
mod index;
mod object;
mod parallel;
mod projectile;
mod proximity;
mod query;
mod scene;
mod scratch;
mod search;
#[cfg(feature = "serde")]
mod serde;
mod simd;
mod slots;
mod snap;
mod view;

pub use body::{Contact, Slide};
pub use crossings::Chord;
pub use fan::{Fan, Sensor};
pub use hit::Hit;
pub use id::ObjectId;
pub use object::Object;
pub use projectile::Flight;
pub use proximity::Nearest;
pub use query::Query;
pub use raygeom_bvh::{BuildOptions, OptionsError, Split, Trace, TreeBox, TreeStats};
pub use raygeom_core::{
    Aabb, Body, Capsule, Circle, Contour, ConvexHull, Crossing, Explanation, Facing, GeometryError,
    MAX_COORDINATE, Plane, Polygon, Polyline, Pose, Ray, Segment, Shape, ShapeHit, Span, ThickRay,
    Vec2,
};
pub use scene::{EditError, Iter, Scene};
pub use view::{Measures, SideKind, Sighting, View, ViewSide, Viewpoint};

/// What the sibling crates need. It is outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::scene::{bvh_mut, retire_free_ids};
    pub use crate::view::make_simple;
}
