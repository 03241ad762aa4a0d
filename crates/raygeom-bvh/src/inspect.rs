//! Read-only views of the BVH, for tools.

use crate::Bvh;
use crate::node::{Child, NodeId};
use crate::query::Closest;
use crate::traverse::Visitor;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use raygeom_core::{Aabb, Ray};

/// The bounding box of one node or one object in a BVH, for visualisation and debugging.
///
/// `K` identifies an object: a `u32` key in a [`Bvh`], or an `ObjectId` in a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TreeBox<K = u32> {
    /// The bounding box of the node or the object.
    pub bounds: Aabb,
    /// The number of nodes above the box, which is 0 for the root.
    pub depth: u32,
    /// The object that the box belongs to, or `None` for a node's box.
    pub object: Option<K>,
}

/// The size and depth of a BVH.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TreeStats {
    /// The number of objects in the BVH.
    pub objects: usize,
    /// The number of nodes in the BVH, including the root. Objects do not count as nodes.
    pub nodes: usize,
    /// The number of nodes above the deepest object, or 0 for an empty BVH.
    pub depth: u32,
}

/// The BVH nodes and the objects that one ray cast visited, in order, for visualisation and
/// profiling.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trace<K = u32> {
    /// The BVH nodes whose children were tested against the ray, in traversal order.
    pub nodes: Vec<TreeBox<K>>,
    /// The objects whose boxes the traversal reached, in traversal order.
    pub objects: Vec<K>,
}

impl Bvh {
    /// Calls `descend` with the box of each node and object, depth first from the root.
    ///
    /// A node's children are visited only if `descend` returns true for the node, so a tool can
    /// stop at a depth, at the edge of its view, or at the size of a pixel.
    pub fn visit_boxes(&self, mut descend: impl FnMut(TreeBox) -> bool) {
        if let Some(bounds) = self.bounds() {
            self.visit_from(Child::Node(NodeId::ROOT), bounds, 0, &mut descend);
        }
    }

    fn visit_from(
        &self,
        child: Child,
        bounds: Aabb,
        depth: u32,
        descend: &mut impl FnMut(TreeBox) -> bool,
    ) {
        match child {
            Child::Leaf(leaf) => _ = descend(TreeBox { bounds, depth, object: Some(leaf.key()) }),
            Child::Node(id) if descend(TreeBox { bounds, depth, object: None }) => {
                for (child, bounds) in self.nodes[id].lanes() {
                    self.visit_from(child, bounds, depth + 1, descend);
                }
            }
            Child::Node(_) => {}
        }
    }

    /// Returns the BVH's object count, node count and depth. This traverses the whole BVH.
    pub fn stats(&self) -> TreeStats {
        let mut stats = TreeStats { objects: self.len(), ..TreeStats::default() };
        self.visit_boxes(|found| {
            stats.nodes += usize::from(found.object.is_none());
            stats.depth = stats.depth.max(found.depth);
            true
        });
        stats
    }

    /// Returns the nodes and objects that [`cast`](Self::cast) visits for this ray.
    ///
    /// `distance_to(key)` returns the distance at which the ray hits your shape, or `None` for a
    /// miss.
    pub fn trace(&self, ray: &Ray, distance_to: impl FnMut(u32) -> Option<f32>) -> Trace {
        let mut observed = Observed {
            visitor: Closest::new(ray.max_distance(), distance_to),
            nodes: Vec::new(),
            objects: Vec::new(),
        };
        self.traverse_ray(ray, 0.0, &mut observed);
        let Observed { nodes, objects, .. } = observed;
        let in_use = nodes.into_iter().filter(|&id| self.nodes[id].len() > 0);
        let copy = |id| TreeBox {
            bounds: self.nodes[id].bounds(),
            depth: self.nodes.depth(id),
            object: None,
        };
        Trace { nodes: in_use.map(copy).collect(), objects }
    }
}

/// A visitor that records the calls to another.
struct Observed<V> {
    visitor: V,
    nodes: Vec<NodeId>,
    objects: Vec<u32>,
}

impl<V: Visitor> Visitor for Observed<V> {
    fn limit(&self) -> f32 {
        self.visitor.limit()
    }

    fn visit(&mut self, key: u32, distance: f32) -> ControlFlow<()> {
        self.objects.push(key);
        self.visitor.visit(key, distance)
    }

    fn observe(&mut self, node: u32) {
        self.nodes.push(NodeId(node));
    }
}

/// Converts the key of a box.
pub fn map_tree_box<K>(found: TreeBox, convert: impl Fn(u32) -> K) -> TreeBox<K> {
    TreeBox { bounds: found.bounds, depth: found.depth, object: found.object.map(convert) }
}

/// Converts the keys of a trace.
pub fn map_trace<K>(trace: Trace, convert: impl Fn(u32) -> K) -> Trace<K> {
    Trace {
        nodes: trace.nodes.into_iter().map(|node| map_tree_box(node, &convert)).collect(),
        objects: trace.objects.into_iter().map(convert).collect(),
    }
}
