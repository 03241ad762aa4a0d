//! Wavefront traversal: many unrelated rays advance through the BVH together, one step per round.
//!
//! A single traversal spends about half of its time on two mispredicted branches: whether any child is left,
//! and whether the next one is a node or a leaf. In a wave those questions only set bits in masks. Each kind
//! of step has its own loop over the rays that need it, so the CPU overlaps the steps of different rays.

use crate::Bvh;
use crate::box_test::BoxTest;
use crate::node::{Leaf, Node, NodeId, WIDTH};
use crate::prefetch::{MAX_CACHED_NODES, prefetch_node};
use crate::sort_keys::{NONE, SortKeys, cut_off, decode};
use crate::traverse::{MAX_LEVELS, Visitor, visit_leaf};
use alloc::boxed::Box;
use alloc::vec;
use core::ops::ControlFlow::{Break, Continue};
use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};
use raygeom_core::internal::{Slabs, each_lane};
use raygeom_core::{Ray, Vec2};

/// The most rays in a wave, so that a set of rays is one `u64`.
pub const WAVE_SIZE: usize = u64::BITS as usize;

/// The callbacks of a wave.
pub trait WaveVisitor {
    /// Returns the visitor of the ray with this index. Its `culls` and `observe` are not called, and
    /// every ray must have the same `layers`.
    fn for_ray(&mut self, ray: usize) -> impl Visitor;
}

/// For each ray, a node and those of its children that remain to be visited.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Frames {
    sort_keys: [[i32; WIDTH]; WAVE_SIZE],
    nodes: [NodeId; WAVE_SIZE],
}

/// A power of two, so that indexing with `% LEVELS` needs no bounds check.
const LEVELS: usize = (1 + MAX_LEVELS).next_power_of_two();

/// The traversal state of a wave, which can be reused. Each array has an element for each ray.
#[derive(Debug)]
#[repr(C, align(64))]
pub struct Wave {
    slabs: [Slabs; WAVE_SIZE],
    /// The lowest sort key that is beyond the ray's limit.
    cut_offs: [i32; WAVE_SIZE],
    /// The level of the frame on top of the stack.
    depths: [i32; WAVE_SIZE],
    /// The child to visit next, as a node stores it, with that node and its sort key.
    children: [u32; WAVE_SIZE],
    parents: [NodeId; WAVE_SIZE],
    sort_keys: [i32; WAVE_SIZE],
    /// A bit for each sibling of that child that remains to be visited.
    siblings: [i32; WAVE_SIZE],
    /// The stacks, level by level. Level 0 has no children, so that popping an empty stack needs no branch.
    frames: Box<[Frames; LEVELS]>,
}

impl Default for Wave {
    fn default() -> Self {
        let empty =
            Frames { sort_keys: [[NONE; WIDTH]; WAVE_SIZE], nodes: [NodeId::ROOT; WAVE_SIZE] };
        Self {
            frames: vec![empty; LEVELS].try_into().expect("it has that many levels"),
            slabs: [Slabs::default(); WAVE_SIZE],
            cut_offs: [0; WAVE_SIZE],
            depths: [0; WAVE_SIZE],
            children: [0; WAVE_SIZE],
            sort_keys: [0; WAVE_SIZE],
            siblings: [0; WAVE_SIZE],
            parents: [NodeId::ROOT; WAVE_SIZE],
        }
    }
}

/// Sets of rays, by their next step.
#[derive(Clone, Copy, Default)]
struct Round {
    at_nodes: u64,
    at_leaves: u64,
    unfinished: u64,
}

/// Iterates over a set of rays. `% WAVE_SIZE` changes no index, but removes bounds checks.
#[inline(always)]
fn each_ray(rays: u64) -> impl Iterator<Item = usize> {
    each_lane(rays).map(|ray| ray as usize % WAVE_SIZE)
}

impl Wave {
    /// Traverses the BVH for 1 to [`WAVE_SIZE`] rays, as [`traverse`](crate::internal::traverse) would for each.
    #[inline(always)]
    pub fn traverse<S: Simd>(
        &mut self,
        simd: S,
        bvh: &Bvh,
        rays: &[Ray],
        visitor: &mut impl WaveVisitor,
    ) {
        let (nodes, all) = (&bvh.nodes.all[..], u64::MAX >> (WAVE_SIZE - rays.len()));
        (self.children, self.depths) = ([NodeId::ROOT.0; WAVE_SIZE], [0; WAVE_SIZE]);
        (self.cut_offs, self.sort_keys) = ([0; WAVE_SIZE], [0; WAVE_SIZE]);
        for (index, ray) in rays.iter().enumerate() {
            self.slabs[index] = Slabs::new(simd, ray, Vec2::ZERO);
            self.cut_offs[index] = cut_off(visitor.for_ray(index).limit());
        }
        let layers = visitor.for_ray(0).layers();
        let mut round = Round { at_nodes: all, at_leaves: 0, unfinished: all };
        while round.unfinished != 0 {
            if nodes.len() > MAX_CACHED_NODES {
                for ray in each_ray(round.at_leaves) {
                    visitor.for_ray(ray).prefetch(Leaf(self.children[ray]).key());
                }
                for ray in each_ray(round.at_nodes) {
                    prefetch_node(simd, bvh, NodeId(self.children[ray]));
                }
            }
            for ray in each_ray(round.at_nodes) {
                let node = &nodes[self.children[ray] as usize];
                if layers.is_none_or(|mask| mask & node.layers != 0) {
                    self.test_node(simd, ray, node);
                }
            }
            for ray in each_ray(round.at_leaves) {
                self.visit_leaf(ray, &nodes[self.parents[ray].0 as usize], visitor.for_ray(ray));
            }
            for ray in each_ray(round.unfinished) {
                self.pop_nearest_child(simd, nodes, ray);
            }
            round = self.next_round(simd);
        }
    }

    /// Writes the node's frame above the stack, which grows to include it only if a child is within the limit.
    #[inline(always)]
    fn test_node<S: Simd>(&mut self, simd: S, ray: usize, node: &Node) {
        let hits = self.slabs[ray].test(simd, node);
        let sort_keys = SortKeys::new(hits.distances, hits.mask);
        let frames = &mut self.frames[(self.depths[ray] + 1) as usize % LEVELS];
        (frames.sort_keys[ray], frames.nodes[ray]) =
            (sort_keys.0.into(), NodeId(self.children[ray]));
        self.depths[ray] += i32::from(sort_keys.before(self.cut_offs[ray]) != 0);
    }

    #[inline(always)]
    fn visit_leaf(&mut self, ray: usize, parent: &Node, mut visitor: impl Visitor) {
        match visit_leaf(parent, self.sort_keys[ray], &mut visitor) {
            Continue(()) => self.cut_offs[ray] = cut_off(visitor.limit()),
            Break(()) => (self.depths[ray], self.cut_offs[ray]) = (0, 0),
        }
    }

    /// Leaves every decision to [`next_round`](Self::next_round). Deciding here puts flags in partial
    /// registers, whose false dependencies serialise the rays and double the time of a cast.
    #[inline(always)]
    fn pop_nearest_child<S: Simd>(&mut self, simd: S, nodes: &[Node], ray: usize) {
        let frames = &mut self.frames[self.depths[ray] as usize % LEVELS];
        let mut sort_keys = SortKeys(i32x16::simd_from(simd, frames.sort_keys[ray]));
        let (sort_key, parent) = (sort_keys.pop_min(), frames.nodes[ray]);
        frames.sort_keys[ray] = sort_keys.0.into();
        (self.sort_keys[ray], self.parents[ray]) = (sort_key, parent);
        self.children[ray] = nodes[parent.0 as usize].children[decode(sort_key).0];
        self.siblings[ray] = sort_keys.before(self.cut_offs[ray]) as i32;
    }

    /// Pops finished frames, and groups the rays by their next step.
    ///
    /// A ray whose limit has shrunk may have popped a child beyond it, and then skips a round. A finished
    /// ray stays finished, because its stack is empty and its last child was beyond its limit.
    #[inline(always)]
    fn next_round<S: Simd>(&mut self, simd: S) -> Round {
        let mut round = Round::default();
        for first in (0..WAVE_SIZE).step_by(16) {
            let rays = first..first + 16;
            // A true lane is -1, so adding the mask pops a frame.
            let is_finished = i32x16::from_slice(simd, &self.siblings[rays.clone()]).simd_eq(0);
            let depths = i32x16::from_slice(simd, &self.depths[rays.clone()]);
            let depths = (depths + is_finished.to_vector()).max(0);
            depths.store_slice(&mut self.depths[rays.clone()]);

            let cut_offs = i32x16::from_slice(simd, &self.cut_offs[rays.clone()]);
            let within_limit =
                i32x16::from_slice(simd, &self.sort_keys[rays.clone()]).simd_lt(cut_offs);
            // A leaf has its sign bit set.
            let is_leaf = u32x16::from_slice(simd, &self.children[rays]).cast_signed().simd_lt(0);
            round.at_nodes |= (within_limit & !is_leaf).to_bitmask() << first;
            round.at_leaves |= (within_limit & is_leaf).to_bitmask() << first;
            round.unfinished |= (within_limit | depths.simd_gt(0)).to_bitmask() << first;
        }
        round
    }
}
