//! Keeps an edited BVH shallow and fast by rebuilding subtrees.
//!
//! A small subtree is rebuilt once about half of its leaves come from insertions, which is amortised constant
//! work per insertion and level. A leaf that has been removed again does not count, so bullets trigger no rebuild.
//!
//! A subtree that is too tall for its size is rebuilt too, as in a scapegoat tree (Galperin and
//! Rivest, 1993), which bounds the depth even when boxes arrive in sorted order.

use crate::Bvh;
use crate::build::Item;
use crate::node::{Child, NodeId};
use alloc::vec::Vec;

/// The largest subtree that is rebuilt for its insertions alone, so that no edit stalls a frame.
const MAX_LEAVES_TO_REBUILD: u32 = 4096;

impl Bvh {
    /// Rebalances the ancestors of a subtree, `height` levels tall, that has just gained a leaf.
    pub(crate) fn rebalance(&mut self, mut id: NodeId, mut height: u32) {
        if let Some(degraded) = self.nodes.ancestors(id).filter(|&id| self.is_degraded(id)).last() {
            (id, height) = (degraded, self.rebuild(degraded, None));
        }
        while self.nodes.depth(id) + height > self.options.allowed_height(self.len()) {
            let is_too_tall = |&(above, height): &(NodeId, u32)| {
                height > self.options.allowed_height(self.nodes[above].leaves as usize)
            };
            let scapegoat = self.nodes.ancestors(id).zip(height..).find(is_too_tall);
            id = scapegoat.map_or(NodeId::ROOT, |(above, _)| above);
            height = self.rebuild(id, None);
        }
    }

    fn is_degraded(&self, id: NodeId) -> bool {
        let node = &self.nodes[id];
        node.leaves <= MAX_LEAVES_TO_REBUILD && node.insertions > node.leaves / 2 + 8
    }

    /// Rebuilds a subtree in place, and returns its height.
    pub(crate) fn rebuild(&mut self, id: NodeId, new_item: Option<Item>) -> u32 {
        let mut items = Vec::with_capacity(self.nodes[id].leaves as usize);
        self.collect_and_release(id, &mut items);
        items.extend(new_item);
        items.iter().for_each(|item| self.is_inserted[item.leaf.key() as usize] = false);
        let height = self.options.built_height(items.len());
        let height = self.build_subtree(id, &mut items, height);
        self.update_layers_below(id);
        height
    }

    /// Collects the leaves below a node, and frees the nodes in between.
    fn collect_and_release(&mut self, id: NodeId, items: &mut Vec<Item>) {
        let node = self.nodes[id];
        for (child, bounds) in node.lanes() {
            match child {
                Child::Leaf(leaf) => items.push(Item { bounds, leaf }),
                Child::Node(below) => {
                    self.collect_and_release(below, items);
                    self.nodes.release(below);
                }
            }
        }
    }
}
