//! A layer mask for each leaf, and for each node the union of the masks below it.
//!
//! A query on a few objects of a large scene can then skip every subtree that has none of them.

use crate::Bvh;
use crate::node::{Child, NodeId};

/// Returns a leaf's layer mask.
#[inline(always)]
pub fn layers(bvh: &Bvh, key: u32) -> u64 {
    bvh.layers[key as usize]
}

/// Changes a leaf's layer mask.
pub fn set_layers(bvh: &mut Bvh, key: u32, layers: u64) {
    bvh.layers[key as usize] = layers;
    if let Some(parent) = bvh.parents[key as usize] {
        bvh.update_layers_above(parent);
    }
}

impl Bvh {
    pub(crate) fn union_of_layers(&self, id: NodeId) -> u64 {
        self.nodes[id].lanes().fold(0, |union, (child, _)| union | self.layers_of(child))
    }

    pub(crate) fn layers_of(&self, child: Child) -> u64 {
        match child {
            Child::Node(id) => self.nodes[id].layers,
            Child::Leaf(leaf) => self.layers[leaf.key() as usize],
        }
    }

    /// Recomputes the mask of a node whose children have changed, and those of its ancestors.
    pub(crate) fn update_layers_above(&mut self, mut id: NodeId) {
        loop {
            let union = self.union_of_layers(id);
            let old = core::mem::replace(&mut self.nodes[id].layers, union);
            match self.nodes.parent(id) {
                Some(parent) if old != union => id = parent,
                _ => return,
            }
        }
    }

    /// Computes the masks of a subtree that has just been built.
    pub(crate) fn update_layers_below(&mut self, id: NodeId) {
        for lane in 0..self.nodes[id].len() {
            if let Child::Node(child) = self.nodes[id].child(lane) {
                self.update_layers_below(child);
            }
        }
        self.nodes[id].layers = self.union_of_layers(id);
    }
}
