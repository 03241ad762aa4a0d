//! The traversal loop of every single query: depth first, nearest child first.

use crate::Bvh;
use crate::box_test::BoxTest;
use crate::node::{Child, Node, NodeId};
use crate::prefetch::{MAX_CACHED_NODES, prefetch_node};
use crate::sort_keys::{SortKeys, cut_off, decode};
use arrayvec::ArrayVec;
use core::ops::ControlFlow::{self, Continue};
use fearless_simd::prelude::*;
use raygeom_core::Aabb;
use raygeom_core::internal::each_lane;

/// The stack holds at most one frame per level, and `allowed_height` keeps a BVH within 48 levels.
pub(crate) const MAX_LEVELS: usize = 56;

/// The callbacks of a traversal. `Extra` is that of the [`BoxTest`].
pub trait Visitor<Extra = ()> {
    /// True if a BVH too large for the cache should prefetch the children that pass the box test.
    const PREFETCHES: bool = true;

    /// Returns the distance beyond which boxes are culled. It is not negative, and may shrink.
    fn limit(&self) -> f32;

    /// Handles a leaf, given a lower bound on the distance to its box. A break ends the traversal.
    fn visit(&mut self, key: u32, distance: f32) -> ControlFlow<()>;

    /// Handles a leaf whose box is itself the shape, or returns `None` to have it visited like any other.
    #[inline(always)]
    fn visit_solid_box(&mut self, _key: u32, _bounds: &Aabb) -> Option<ControlFlow<()>> {
        None
    }

    /// Returns a layer mask, if subtrees that have no leaf on any of its layers should be culled.
    #[inline(always)]
    fn layers(&self) -> Option<u64> {
        None
    }

    /// Returns true to cull a node or a leaf that is about to be visited.
    #[inline(always)]
    fn culls(&mut self, _candidate: Candidate<'_, Extra>) -> bool {
        false
    }

    /// Hints that a leaf is likely to be visited soon. Only a BVH too large for the cache calls this.
    #[inline(always)]
    fn prefetch(&self, _key: u32) {}

    /// Reports each node whose boxes are tested.
    #[inline(always)]
    fn observe(&mut self, _node: u32) {}
}

/// A box that is about to be visited.
#[derive(Debug)]
pub struct Candidate<'a, Extra> {
    /// The box.
    pub bounds: Aabb,
    /// The box's lane in `extra`.
    pub lane: usize,
    /// The further results of the test on its parent node.
    pub extra: &'a Extra,
}

/// A node, and those of its children that remain to be visited.
#[derive(Clone, Copy)]
struct Frame<'a, S: Simd> {
    node: &'a Node,
    sort_keys: SortKeys<S>,
}

/// The [`BoxHits::extra`] of each frame on the stack, and then of the current node. They are large, so they
/// are kept apart from the frames, which get copied. A zero-sized `Extra` has one entry for all, at no cost.
struct ExtraStack<Extra>(ArrayVec<Extra, MAX_LEVELS>);

impl<Extra> ExtraStack<Extra> {
    /// Sets the entry at `depth`, and drops those above it.
    #[inline(always)]
    fn set(&mut self, depth: usize, extra: Extra) {
        if size_of::<Extra>() > 0 || self.0.is_empty() {
            self.0.truncate(depth);
            self.0.push(extra);
        }
    }

    #[inline(always)]
    fn get(&self, depth: usize) -> &Extra {
        &self.0[if size_of::<Extra>() > 0 { depth } else { 0 }]
    }
}

/// Visits every leaf whose box passes `test` within the visitor's limit.
#[inline(always)]
pub fn traverse<S: Simd, T: BoxTest, V: Visitor<T::Extra>>(
    simd: S,
    bvh: &Bvh,
    test: &T,
    visitor: &mut V,
) -> ControlFlow<()> {
    let nodes = &bvh.nodes.all[..];
    let prefetches = V::PREFETCHES && nodes.len() > MAX_CACHED_NODES;
    let mut stack = ArrayVec::<Frame<'_, S>, MAX_LEVELS>::new();
    let mut extras = ExtraStack(ArrayVec::new());
    let (mut id, mut cut) = (NodeId::ROOT, cut_off(visitor.limit()));
    loop {
        visitor.observe(id.0);
        let node = &nodes[id.0 as usize];
        let hits = test.test(simd, node);
        let mut frame = Frame { node, sort_keys: SortKeys::new(hits.distances, hits.mask) };
        extras.set(stack.len(), hits.extra);
        if prefetches {
            frame.prefetch(bvh, cut, visitor);
        }
        // Visit leaves, and pop finished frames, until the next child is a node.
        id = loop {
            while frame.sort_keys.before(cut) == 0 {
                let Some(parent) = stack.pop() else { return Continue(()) };
                frame = parent;
            }
            let sort_key = frame.sort_keys.pop_min();
            let lane = decode(sort_key).0;
            let bounds = frame.node.boxes.get(lane);
            if visitor.culls(Candidate { bounds, lane, extra: extras.get(stack.len()) }) {
                continue;
            }
            match frame.node.child(lane) {
                Child::Leaf(_) => {
                    visit_leaf(frame.node, sort_key, visitor)?;
                    cut = cut_off(visitor.limit());
                }
                Child::Node(id) => {
                    if visitor.layers().is_none_or(|mask| mask & nodes[id.0 as usize].layers != 0) {
                        break id;
                    }
                }
            }
        };
        // Always pushing, and then dropping a finished frame, avoids a branch that is often mispredicted.
        let depth = stack.len();
        stack.push(frame);
        stack.truncate(depth + usize::from(frame.sort_keys.before(cut) != 0));
    }
}

/// Visits the leaf of `node` that has this sort key.
#[inline(always)]
pub(crate) fn visit_leaf<Extra>(
    node: &Node,
    sort_key: i32,
    visitor: &mut impl Visitor<Extra>,
) -> ControlFlow<()> {
    let (lane, distance) = decode(sort_key);
    let leaf = node.leaf(lane);
    if leaf.is_solid()
        && let Some(flow) = visitor.visit_solid_box(leaf.key(), &node.boxes.get(lane))
    {
        return flow;
    }
    visitor.visit(leaf.key(), distance)
}

impl<S: Simd> Frame<'_, S> {
    /// Prefetches the children that may be visited, so that their cache misses overlap.
    #[inline(always)]
    fn prefetch<Extra>(&self, bvh: &Bvh, cut: i32, visitor: &impl Visitor<Extra>) {
        for lane in each_lane(self.sort_keys.before(cut)) {
            match self.node.child(lane as usize) {
                Child::Leaf(leaf) => visitor.prefetch(leaf.key()),
                Child::Node(id) => prefetch_node(self.sort_keys.0.simd, bvh, id),
            }
        }
    }
}
