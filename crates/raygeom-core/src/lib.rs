#![doc = include_str!("../README.md")]
//!
//! ## Where to start
//!
//! To read how it works, start with the slab test in [`Aabb`] and the cast in [`ConvexHull`].

#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod aabb;
mod angle;
mod approach;
mod block;
mod body;
mod box_block;
mod capsule;
mod circle;
mod contour;
mod convexity;
mod disc;
mod edge;
mod error;
mod exact;
mod explain;
mod geometry;
mod hit;
mod hull;
mod junction;
mod leaf_test;
mod meeting;
mod outline;
mod packed;
mod plane;
mod polygon;
mod polyline;
mod pose;
mod primitive;
mod ray;
mod segment;
#[cfg(feature = "serde")]
mod serde;
mod shape;
mod simplicity;
mod slab;
mod slabs;
mod thick_ray;
mod time;

pub use aabb::Aabb;
pub use body::Body;
pub use capsule::Capsule;
pub use circle::Circle;
pub use contour::Contour;
pub use error::{GeometryError, MAX_COORDINATE};
pub use explain::Explanation;
pub use glam::Vec2;
pub use hit::ShapeHit;
pub use hull::ConvexHull;
pub use plane::{Crossing, Facing, Plane};
pub use polygon::Polygon;
pub use polyline::Polyline;
pub use pose::Pose;
pub use ray::Ray;
pub use segment::Segment;
pub use shape::Shape;
pub use slab::Span;
pub use thick_ray::ThickRay;

use geometry::Geometry;
use primitive::Primitive;

/// What the sibling crates need. It is outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    // Validation, and constructors that skip it.
    pub use crate::aabb::unchecked_aabb;
    pub use crate::capsule::unchecked_capsule;
    pub use crate::error::{
        check_direction, check_finite, check_finite_length, check_length, check_point, is_in_range,
    };
    pub use crate::ray::unchecked_ray;

    // Shapes as the queries read them, and the leaf test.
    pub use crate::block::{VertexBlock, each_lane};
    pub use crate::edge::{Edge, PreparedEdge};
    pub use crate::geometry::Geometry;
    pub use crate::leaf_test::{LeafHit, enter_box};
    pub use crate::outline::{EdgeBlock, Outline};
    pub use crate::packed::Packing;
    pub use crate::primitive::Primitive;
    pub use crate::shape::with_geometry;

    // A BVH node's boxes, and their slab test.
    pub use crate::box_block::{BoxBlock, WIDTH};
    pub use crate::slabs::Slabs;

    // A thin ray's meetings with a shape, and the rule for seams between shapes.
    pub use crate::exact::Side;
    pub use crate::hit::inside_hit;
    pub use crate::junction::{FirstHit, Spoke};
    pub use crate::meeting::Meeting;
    pub use crate::time::Time;

    // The narrow phase of bodies.
    pub use crate::body::{
        BodyBounds, Impact, PlacedBody, Separation, Sweep, Ties, offset_from_segment,
    };

    // The mark by which characters recognise each other's objects.
    pub use crate::pose::{is_character_pose, mark_as_character};

    // Angles and exact predicates, for fans and views.
    pub use crate::angle::{angle_of, snap_angle, unit_vector};
    pub use crate::exact::cross_about;
    pub use crate::pose::rotation_of;
}
