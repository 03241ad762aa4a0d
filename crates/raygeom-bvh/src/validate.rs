//! Checks every invariant of a BVH, for tests.

use crate::Bvh;
use crate::node::{Child, NodeId};
use crate::traverse::MAX_LEVELS;

/// Returns the first invariant that the BVH breaks, as an error.
pub fn validate(bvh: &Bvh) -> Result<(), &'static str> {
    validate_node(bvh, NodeId::ROOT)?;
    let stats = bvh.stats();
    let peak = bvh.parents.len();
    ensure(stats.depth <= bvh.options.allowed_height(peak), "the tree is too deep")?;
    ensure(stats.depth as usize <= MAX_LEVELS, "the stack could overflow")?;
    ensure(bvh.parents.iter().flatten().count() == bvh.len(), "a key has a parent but no lane")?;
    ensure(bvh.len() + bvh.free_keys.len() == peak, "a key is lost")?;
    ensure(stats.nodes.max(1) + bvh.nodes.free.len() == bvh.nodes.all.len(), "a node is lost")?;
    ensure(bvh.nodes.free.iter().all(|&id| bvh.nodes[id].len() == 0), "a free node is not empty")
}

fn validate_node(bvh: &Bvh, id: NodeId) -> Result<(), &'static str> {
    let node = &bvh.nodes[id];
    ensure(id == NodeId::ROOT || node.len() >= 2, "a node has fewer than two children")?;
    ensure(node.len() <= bvh.capacity_of(id), "a node has too many children")?;
    ensure(node.layers == bvh.union_of_layers(id), "a node's layer mask is wrong")?;
    let mut leaves = 0;
    for (child, bounds) in node.lanes() {
        leaves += match child {
            Child::Leaf(leaf) => {
                ensure(bvh.parents[leaf.key() as usize] == Some(id), "a key's parent is wrong")?;
                1
            }
            Child::Node(below) => {
                ensure(bvh.nodes[below].parent == id, "a node's parent is wrong")?;
                ensure(bvh.nodes[below].bounds() == bounds, "a box is not tight")?;
                validate_node(bvh, below)?;
                bvh.nodes[below].leaves
            }
        };
    }
    ensure(node.leaves == leaves, "a node's count of leaves is wrong")
}

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}
