//! The 16-wide BVH node.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{mask32x16, u32x16};
use raygeom_core::internal::{BoxBlock, unchecked_aabb};
use raygeom_core::{Aabb, Vec2};

pub(crate) use raygeom_core::internal::WIDTH;

/// An index into the flat array of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct NodeId(pub u32);

impl NodeId {
    /// The root exists even in an empty BVH.
    pub const ROOT: Self = Self(0);
}

/// One of the caller's boxes, as a node stores it: a key in the low 30 bits, and two flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leaf(pub u32);

impl Leaf {
    /// Set in every leaf, and in no node id.
    const LEAF_BIT: u32 = 1 << 31;
    /// Set if the box is itself the shape, so that a ray's hit follows from the node alone.
    const SOLID_BIT: u32 = 1 << 30;
    /// Every key is below this.
    pub const KEY_LIMIT: u32 = Self::SOLID_BIT;

    #[inline(always)]
    pub fn new(key: u32, is_solid: bool) -> Self {
        Self(Self::LEAF_BIT | (u32::from(is_solid) * Self::SOLID_BIT) | key)
    }

    #[inline(always)]
    pub fn is_solid(self) -> bool {
        self.0 & Self::SOLID_BIT != 0
    }

    #[inline(always)]
    pub fn key(self) -> u32 {
        self.0 % Self::KEY_LIMIT
    }
}

/// The content of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Child {
    Node(NodeId),
    Leaf(Leaf),
}

/// Up to sixteen children, with their boxes in structure-of-arrays form for one SIMD test.
///
/// The lanes in use come first.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Node {
    pub(crate) boxes: BoxBlock,
    pub(crate) children: [u32; WIDTH],
    /// The root is its own parent.
    pub(crate) parent: NodeId,
    len: u32,
    /// The number of leaves in this subtree.
    pub(crate) leaves: u32,
    /// How many of those leaves were inserted since the subtree was last built.
    pub(crate) insertions: u32,
    /// The union of the layer masks of those leaves.
    pub(crate) layers: u64,
    /// Fills the last cache line.
    padding: [u64; 5],
}

impl Node {
    pub(crate) const fn empty(parent: NodeId) -> Self {
        Self {
            boxes: BoxBlock::EMPTY,
            children: [u32::MAX; WIDTH],
            parent,
            len: 0,
            leaves: 0,
            insertions: 0,
            layers: 0,
            padding: [0; 5],
        }
    }

    /// Returns the children's boxes.
    #[inline(always)]
    pub fn boxes(&self) -> &BoxBlock {
        &self.boxes
    }

    /// Returns a mask of the lane that holds the leaf with this key, if there is one.
    #[inline(always)]
    pub(crate) fn lanes_with_key<S: Simd>(&self, simd: S, key: u32) -> mask32x16<S> {
        (u32x16::simd_from(simd, self.children) | Leaf::SOLID_BIT).simd_eq(Leaf::new(key, true).0)
    }

    /// Returns the leaf in a lane that is known to hold one.
    #[inline(always)]
    pub(crate) fn leaf(&self, lane: usize) -> Leaf {
        Leaf(self.children[lane % WIDTH])
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub(crate) fn child(&self, lane: usize) -> Child {
        match self.children[lane % WIDTH] {
            id @ ..Leaf::LEAF_BIT => Child::Node(NodeId(id)),
            leaf => Child::Leaf(Leaf(leaf)),
        }
    }

    #[inline]
    pub(crate) fn lanes(&self) -> impl Iterator<Item = (Child, Aabb)> {
        (0..self.len()).map(|lane| (self.child(lane), self.boxes.get(lane)))
    }

    /// Returns the union of the children's boxes. The node must not be empty.
    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        self.boxes.bounds()
    }

    pub(crate) fn holds_only_leaves(&self) -> bool {
        self.children.iter().all(|&child| child >= Leaf::LEAF_BIT)
    }

    /// Returns the lane of a child node that this node is known to hold.
    #[inline]
    pub(crate) fn lane_of_node(&self, id: NodeId) -> usize {
        self.find_lane(|child| child == id.0)
    }

    /// Returns the lane of a leaf that this node is known to hold.
    #[inline]
    pub(crate) fn lane_of_key(&self, key: u32) -> usize {
        self.find_lane(|child| child | Leaf::SOLID_BIT == Leaf::new(key, true).0)
    }

    /// Building a bit mask vectorises, where `position` would branch on each lane.
    #[inline(always)]
    fn find_lane(&self, is_match: impl Fn(u32) -> bool) -> usize {
        let matches = (0..WIDTH).map(|lane| u32::from(is_match(self.children[lane])) << lane);
        matches.sum::<u32>().trailing_zeros() as usize
    }

    #[inline]
    pub(crate) fn set_lane(&mut self, lane: usize, child: Child, bounds: Aabb) {
        let (Child::Node(NodeId(bits)) | Child::Leaf(Leaf(bits))) = child;
        self.children[lane] = bits;
        self.boxes.set(lane, bounds);
    }

    #[inline]
    pub(crate) fn push(&mut self, child: Child, bounds: Aabb) {
        self.set_lane(self.len(), child, bounds);
        self.len += 1;
    }

    /// Removes a child by moving the last one into its lane.
    pub(crate) fn swap_remove(&mut self, lane: usize) {
        self.len -= 1;
        let last = self.len();
        self.set_lane(lane, self.child(last), self.boxes.get(last));
        self.boxes.clear(last);
        self.children[last] = u32::MAX;
    }
}

/// Returns the inverted box that is the identity of `union`.
#[inline]
pub(crate) fn empty_box() -> Aabb {
    unchecked_aabb(Vec2::INFINITY, Vec2::NEG_INFINITY)
}

/// The 2D counterpart of surface area: a random line hits a box with a probability proportional to its perimeter.
#[inline]
pub(crate) fn half_perimeter(bounds: &Aabb) -> f32 {
    bounds.size().element_sum()
}
