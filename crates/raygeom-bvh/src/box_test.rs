//! The SIMD tests that a traversal applies to the boxes of a node.
//!
//! The tests work in `f32` and are conservative: they never reject a box that is truly touched, and
//! never give a distance greater than that reported for any hit inside the box.

use crate::node::Node;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16};
use raygeom_core::internal::Slabs;
use raygeom_core::{Aabb, Vec2};

/// The result of testing a node's boxes.
#[derive(Debug)]
pub struct BoxHits<S: Simd, Extra = ()> {
    /// A lower bound on the distance to each box.
    pub distances: f32x16<S>,
    /// The boxes that passed the test.
    pub mask: mask32x16<S>,
    /// Further results, which the visitor gets with each box.
    pub extra: Extra,
}

impl<S: Simd, Extra> BoxHits<S, Extra> {
    /// Creates the result.
    #[inline(always)]
    pub fn new(distances: f32x16<S>, mask: mask32x16<S>, extra: Extra) -> Self {
        Self { distances, mask, extra }
    }
}

/// A test of a query's shape against a node's boxes.
pub trait BoxTest {
    /// The type of [`BoxHits::extra`].
    type Extra: Copy;

    /// Tests a node's boxes.
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S, Self::Extra>;
}

/// The slab test, for a ray or for a box that is swept along one.
impl BoxTest for Slabs {
    type Extra = ();

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S> {
        let (entries, exits) = self.spans(simd, &node.boxes);
        BoxHits::new(entries, entries.simd_le(exits), ())
    }
}

/// A test that also masks out the leaf with this key. That saves a mispredicted branch in the visitor,
/// because a shooter's own box lies on the path of every shot.
#[derive(Clone, Copy, Debug)]
pub struct Excluding<T>(pub T, pub Option<u32>);

impl<T: BoxTest> BoxTest for Excluding<T> {
    type Extra = T::Extra;

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S, T::Extra> {
        let mut hits = self.0.test(simd, node);
        if let Some(key) = self.1 {
            hits.mask &= !node.lanes_with_key(simd, key);
        }
        hits
    }
}

/// The exact overlap test. Every box that overlaps this one is at distance zero.
impl BoxTest for Aabb {
    type Extra = ();

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S> {
        BoxHits::new(f32x16::splat(simd, 0.0), node.boxes.overlapping(simd, self), ())
    }
}

/// The distance from this point, which every box passes.
impl BoxTest for Vec2 {
    type Extra = ();

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S> {
        let distances = node.boxes.distances_from(simd, *self);
        BoxHits::new(distances, distances.simd_lt(f32::INFINITY), ())
    }
}
