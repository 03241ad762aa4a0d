//! Top-down building: split a group of leaves into parts, and make each part a child.

mod median;
mod perimeter;

use crate::edit::LeafData;
use crate::node::{Child, Leaf, Node, NodeId, WIDTH, empty_box};
use crate::{BuildOptions, Bvh, Split};
use alloc::vec;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use raygeom_core::Aabb;

/// A leaf that is waiting to be placed in a node.
#[derive(Clone, Copy)]
pub(crate) struct Item {
    pub bounds: Aabb,
    pub leaf: Leaf,
}

/// The groups that become the children of one node.
type Parts<'a> = ArrayVec<&'a mut [Item], WIDTH>;

#[inline]
fn bounds_of(items: &[Item]) -> Aabb {
    items.iter().fold(empty_box(), |all, item| all.union(&item.bounds))
}

impl Bvh {
    /// Builds a BVH with the default options. Each box's key is its index in `boxes`.
    ///
    /// # Panics
    /// If there are 2³⁰ boxes or more.
    pub fn build(boxes: impl IntoIterator<Item = Aabb>) -> Self {
        Self::build_with(boxes, BuildOptions::default())
    }

    /// Builds a BVH with the given options. Each box's key is its index in `boxes`.
    ///
    /// # Panics
    /// If there are 2³⁰ boxes or more.
    pub fn build_with(boxes: impl IntoIterator<Item = Aabb>, options: BuildOptions) -> Self {
        let item = |(bounds, key)| Item { bounds, leaf: Leaf::new(key, false) };
        let mut items: Vec<_> = boxes.into_iter().zip(0..).map(item).collect();
        let count = items.len();
        assert!(count < Leaf::KEY_LIMIT as usize, "a BVH holds under 2³⁰ boxes");
        let mut bvh = Self {
            parents: vec![None; count],
            layers: vec![0; count],
            is_inserted: vec![false; count],
            ..Self::with_options(options)
        };
        let bottom_nodes = count / options.objects_per_leaf().max(options.children_per_node());
        bvh.nodes.all.reserve(bottom_nodes + bottom_nodes / 4);
        bvh.build_subtree(NodeId::ROOT, &mut items, options.built_height(count));
        bvh.nodes.all.shrink_to_fit();
        bvh
    }

    /// Builds a subtree at an empty node, in at most `height` levels. Returns how many it used.
    pub(crate) fn build_subtree(&mut self, id: NodeId, items: &mut [Item], height: u32) -> u32 {
        let mut node = Node::empty(self.nodes[id].parent);
        node.leaves = items.len() as u32;
        let mut levels_below = 0;
        for part in self.split(items, height) {
            if let [Item { bounds, leaf }] = *part {
                node.push(Child::Leaf(leaf), bounds);
                self.set_parent(id, Child::Leaf(leaf));
            } else {
                let child = self.nodes.add(id);
                levels_below = levels_below.max(self.build_subtree(child, part, height - 1));
                node.push(Child::Node(child), self.nodes[child].bounds());
            }
        }
        self.nodes[id] = node;
        levels_below + 1
    }

    fn split<'a>(&self, items: &'a mut [Item], height: u32) -> Parts<'a> {
        if items.len() <= self.options.objects_per_leaf() {
            return items.chunks_mut(1).collect();
        }
        // Unbalanced splits use up height. With none to spare, median splits keep within the limit.
        let has_spare_height = height > self.options.min_height(items.len());
        match self.options.split() {
            Split::Perimeter if has_spare_height => perimeter::split(items, &self.options),
            _ => median::split(items, &self.options),
        }
    }
}

/// Builds a BVH whose keys follow the order of its nodes, so that data stored by key has the BVH's
/// locality. Also returns the key of each leaf.
pub fn build_in_tree_order(leaves: &[LeafData], options: BuildOptions) -> (Bvh, Vec<u32>) {
    let mut bvh = Bvh::build_with(leaves.iter().map(|leaf| leaf.bounds), options);
    let (mut keys, mut key) = (vec![0; bvh.len()], 0);
    for (node, id) in bvh.nodes.all.iter_mut().zip(0..) {
        for lane in 0..node.len() {
            if let Child::Leaf(leaf) = node.child(lane) {
                let position = leaf.key() as usize;
                node.children[lane] = Leaf::new(key, leaves[position].is_solid).0;
                bvh.layers[key as usize] = leaves[position].layers;
                (keys[position], bvh.parents[key as usize]) = (key, Some(NodeId(id)));
                key += 1;
            }
        }
    }
    bvh.update_layers_below(NodeId::ROOT);
    (bvh, keys)
}
