//! Inserting, removing and moving leaves. Each edit touches one path from the root.

use crate::Bvh;
use crate::build::Item;
use crate::node::{Child, Leaf, Node, NodeId, WIDTH, half_perimeter};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use raygeom_core::Aabb;
use raygeom_core::internal::each_lane;

/// Everything that a BVH stores about a leaf. The public API sets only the box.
#[derive(Clone, Copy, Debug)]
pub struct LeafData {
    /// The leaf's box.
    pub bounds: Aabb,
    /// True if the box is itself the shape, so that a ray's hit follows from the node alone.
    pub is_solid: bool,
    /// The layer mask, by which traversals cull subtrees.
    pub layers: u64,
}

impl From<Aabb> for LeafData {
    fn from(bounds: Aabb) -> Self {
        Self { bounds, is_solid: false, layers: 0 }
    }
}

/// Inserts a leaf and returns its key. See [`Bvh::insert`].
pub fn insert_leaf(bvh: &mut Bvh, data: LeafData) -> u32 {
    let key = bvh.free_keys.pop().unwrap_or_else(|| {
        assert!(bvh.parents.len() + 1 < Leaf::KEY_LIMIT as usize, "a BVH holds under 2³⁰ boxes");
        bvh.parents.push(None);
        bvh.layers.push(0);
        bvh.is_inserted.push(false);
        bvh.parents.len() as u32 - 1
    });
    bvh.layers[key as usize] = data.layers;
    bvh.attach(Leaf::new(key, data.is_solid), data.bounds);
    key
}

/// Gives a leaf a new box, and returns the old one. See [`Bvh::replace`].
pub fn replace_leaf(bvh: &mut Bvh, key: u32, bounds: Aabb, is_solid: bool) -> Option<Aabb> {
    let (parent, lane) = bvh.find(key)?;
    let (old, leaf) = (bvh.nodes[parent].boxes.get(lane), Leaf::new(key, is_solid));
    if bvh.fits_among_siblings(parent, lane, &bounds) {
        bvh.nodes[parent].set_lane(lane, Child::Leaf(leaf), bounds);
        bvh.refit(parent);
    } else {
        bvh.detach(parent, lane);
        bvh.attach(leaf, bounds);
    }
    Some(old)
}

impl Bvh {
    /// Adds a box and returns its key. The keys of removed boxes are reused before new ones are
    /// issued.
    ///
    /// # Panics
    /// If the BVH would hold 2³⁰ boxes.
    pub fn insert(&mut self, bounds: Aabb) -> u32 {
        insert_leaf(self, bounds.into())
    }

    /// Removes the box with this key and returns it, or `None` if the key is not in use. The next
    /// insertion reuses the key.
    pub fn remove(&mut self, key: u32) -> Option<Aabb> {
        let (parent, lane) = self.find(key)?;
        let old = self.nodes[parent].boxes.get(lane);
        self.detach(parent, lane);
        self.parents[key as usize] = None;
        self.free_keys.push(key);
        Some(old)
    }

    /// Moves or resizes the box with this key, and returns the old box. If the key is not in use,
    /// returns `None` and changes nothing.
    pub fn replace(&mut self, key: u32, bounds: Aabb) -> Option<Aabb> {
        replace_leaf(self, key, bounds, false)
    }

    /// True if a moved leaf is still close enough to its siblings for a refit. The leaf's own old box is
    /// ignored, or a slow drift would stretch the node without limit.
    fn fits_among_siblings(&self, parent: NodeId, lane: usize, bounds: &Aabb) -> bool {
        /// The factor by which the leaf may grow its siblings' box on each axis. A limit on the perimeter
        /// would let it drift far across long parallel walls, whose length dominates the perimeter.
        const MAX_GROWTH: f32 = 1.5;
        let mut siblings = self.nodes[parent];
        siblings.swap_remove(lane);
        let around = siblings.bounds();
        siblings.len() > 0 && around.union(bounds).size().cmple(MAX_GROWTH * around.size()).all()
    }

    /// Descends through the children whose boxes grow least, until it finds a free lane or another leaf.
    fn attach(&mut self, leaf: Leaf, bounds: Aabb) {
        let (mut id, layers) = (NodeId::ROOT, self.layers[leaf.key() as usize]);
        self.is_inserted[leaf.key() as usize] = true;
        loop {
            let has_room = self.nodes[id].len() < self.capacity_of(id);
            let cheapest = self.choose_lane(id, &bounds);
            let node = &mut self.nodes[id];
            node.leaves += 1;
            node.layers |= layers;
            node.insertions = node.insertions.saturating_add(1);
            let Some((lane, growth)) = cheapest else { break };
            let old = node.boxes.get(lane);
            id = match node.child(lane) {
                // A leaf that would grow a child's perimeter by half becomes its sibling instead.
                Child::Node(_) if has_room && growth > 0.5 * half_perimeter(&old) => break,
                Child::Leaf(_) if has_room => break,
                Child::Node(child) => {
                    node.boxes.set(lane, old.union(&bounds));
                    child
                }
                // A child node would put this node over the options' limit on children.
                Child::Leaf(_) if node.len() > self.options.children_per_node() => {
                    let height = self.rebuild(id, Some(Item { bounds, leaf }));
                    return self.rebalance(id, height);
                }
                sibling @ Child::Leaf(_) => {
                    let pair = self.nodes.add(id);
                    self.nodes[id].set_lane(lane, Child::Node(pair), old.union(&bounds));
                    self.nodes[pair].push(sibling, old);
                    self.nodes[pair].leaves = 1;
                    self.nodes[pair].layers = self.layers_of(sibling);
                    self.set_parent(pair, sibling);
                    pair
                }
            };
        }
        self.nodes[id].push(Child::Leaf(leaf), bounds);
        self.set_parent(id, Child::Leaf(leaf));
        self.rebalance(id, 1);
    }

    /// Returns the lane that `bounds` would grow least, and that growth. A tie goes to the child with the fewest
    /// leaves, or coincident boxes would all take one path and force a rebuild every few insertions.
    fn choose_lane(&self, id: NodeId, bounds: &Aabb) -> Option<(usize, f32)> {
        let node = &self.nodes[id];
        let (tied_lanes, growths) = find_least_growth(node, bounds);
        let mut lanes = each_lane(tied_lanes).map(|lane| lane as usize);
        let count_leaves = |&lane: &usize| match node.child(lane) {
            Child::Node(child) => self.nodes[child].leaves,
            Child::Leaf(_) => 1,
        };
        // A single lane needs no count, which would be a cache miss.
        let lane = if tied_lanes.is_power_of_two() {
            lanes.next()
        } else {
            lanes.min_by_key(count_leaves)
        }?;
        Some((lane, growths[lane]))
    }

    /// Returns how many children the options allow a node.
    pub(crate) fn capacity_of(&self, id: NodeId) -> usize {
        let for_leaves =
            if self.nodes[id].holds_only_leaves() { self.options.objects_per_leaf() } else { 0 };
        for_leaves.max(self.options.children_per_node())
    }

    fn detach(&mut self, parent: NodeId, lane: usize) {
        let was_inserted = self.is_inserted[self.nodes[parent].leaf(lane).key() as usize];
        self.nodes[parent].swap_remove(lane);
        self.update_layers_above(parent);
        let mut next = Some(parent);
        while let Some(id) = next {
            let node = &mut self.nodes[id];
            node.leaves -= 1;
            node.insertions = node.insertions.saturating_sub(was_inserted.into());
            next = self.nodes.parent(id);
        }
        match self.nodes.parent(parent) {
            // An only child replaces its parent.
            Some(grandparent) if self.nodes[parent].len() == 1 => {
                let (only, bounds) = (self.nodes[parent].child(0), self.nodes[parent].bounds());
                let lane = self.nodes[grandparent].lane_of_node(parent);
                self.nodes[grandparent].set_lane(lane, only, bounds);
                self.set_parent(grandparent, only);
                self.nodes.release(parent);
                self.refit(grandparent);
            }
            _ => self.refit(parent),
        }
    }

    /// Recomputes the boxes of a changed node and of its ancestors.
    fn refit(&mut self, mut id: NodeId) {
        while let Some(parent) = self.nodes.parent(id) {
            let (lane, bounds) = (self.nodes[parent].lane_of_node(id), self.nodes[id].bounds());
            if self.nodes[parent].boxes.get(lane) == bounds {
                break;
            }
            self.nodes[parent].boxes.set(lane, bounds);
            id = parent;
        }
    }
}

/// Returns a bit mask of the lanes whose half perimeter `bounds` would grow least, and every lane's growth.
fn find_least_growth(node: &Node, bounds: &Aabb) -> (u64, [f32; WIDTH]) {
    /// Breaks ties toward the smallest box, among those that contain `bounds` already.
    const SIZE_WEIGHT: f32 = 1.0 / 64.0;
    dispatch!(Level::baseline(), simd => {
        let ([min_x, min_y, max_x, max_y], min, max) = (node.boxes.faces(simd), bounds.min(), bounds.max());
        let before = (max_x - min_x) + (max_y - min_y);
        let after = (max_x.max(max.x) - min_x.min(min.x)) + (max_y.max(max.y) - min_y.min(min.y));
        let (growths, is_used) = (after - before, min_x.simd_le(max_x));
        let costs = is_used.select(growths + before * SIZE_WEIGHT, f32x16::splat(simd, f32::INFINITY));
        let cheapest = is_used & costs.simd_eq(costs.reduce_min());
        (cheapest.to_bitmask(), growths.into())
    })
}
