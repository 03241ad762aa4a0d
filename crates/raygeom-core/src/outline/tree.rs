//! A 16-wide BVH over the edges of one large outline.
//!
//! Rings are split by edge index, not spatially, so every branch is a connected part of one ring or
//! a set of whole rings. The even-odd test can then get a branch's parity from its endpoints.

use super::EdgeRun;
use super::run::EDGES_PER_BLOCK;
use crate::Aabb;
use crate::box_block::{BoxBlock, WIDTH};
use alloc::boxed::Box;
use alloc::vec::Vec;
use arrayvec::ArrayVec;
use core::ops::Range;
use glam::Vec2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EdgeTree {
    /// Children come before their parent, so the root is the last.
    nodes: Box<[Node]>,
    bounds: Aabb,
    /// One past the last vertex of each ring. Empty for an open chain.
    ring_ends: Box<[u32]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Node {
    pub boxes: BoxBlock,
    pub branches: [Branch; WIDTH],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Branch {
    /// The indices of the branch's first and last vertices, which are equal for whole rings.
    pub ends: [u32; 2],
    pub content: Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Content {
    /// A leaf with this many edges, which fit in one SIMD block.
    Edges(u32),
    /// The index of a child node.
    Node(u32),
}

impl EdgeTree {
    /// Builds the BVH of a polyline, which must have more edges than fit in one block.
    pub fn over_chain(vertices: &[Vec2]) -> Self {
        let (mut builder, last) = (Builder::new(vertices), vertices.len() as u32 - 1);
        let root = builder.build_range(0..last, last);
        Self { nodes: builder.nodes.into(), bounds: root.bounds, ring_ends: Box::default() }
    }

    /// Builds the BVH of several rings, or of one ring with more edges than fit in one block.
    pub fn over_rings(vertices: &[Vec2], ring_ends: Box<[u32]>) -> Self {
        let (mut builder, mut rings, mut start) = (Builder::new(vertices), Vec::new(), 0);
        for &end in &ring_ends {
            rings.push(builder.build_range(start..end, start));
            start = end;
        }
        let root = builder.group_rings(&mut rings);
        Self { nodes: builder.nodes.into(), bounds: root.bounds, ring_ends }
    }

    #[inline]
    pub(super) fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    pub(super) fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub fn ring_ends(&self) -> &[u32] {
        &self.ring_ends
    }
}

impl Branch {
    const UNUSED: Self = Self { ends: [0; 2], content: Content::Edges(0) };

    /// Returns the edges of a leaf that holds `count` of them.
    #[inline]
    pub fn run<'a>(&self, vertices: &'a [Vec2], count: u32) -> EdgeRun<'a> {
        let [first, end] = self.ends;
        let starts = &vertices[first as usize..][..count as usize];
        EdgeRun { first_index: first, starts, end: vertices[end as usize] }
    }
}

/// A built branch and its bounds, not yet attached to a parent.
#[derive(Clone, Copy)]
struct Subtree {
    bounds: Aabb,
    branch: Branch,
}

struct Builder<'a> {
    vertices: &'a [Vec2],
    nodes: Vec<Node>,
}

impl<'a> Builder<'a> {
    fn new(vertices: &'a [Vec2]) -> Self {
        Self { vertices, nodes: Vec::new() }
    }

    /// Builds the subtree for a range of edges, the last of which ends at vertex `end`.
    fn build_range(&mut self, edges: Range<u32>, end: u32) -> Subtree {
        let ends = [edges.start, end];
        if edges.len() <= EDGES_PER_BLOCK {
            let count = edges.len() as u32;
            let branch = Branch { ends, content: Content::Edges(count) };
            let run = branch.run(self.vertices, count);
            return Subtree { bounds: Aabb::at(run.end).including(run.starts), branch };
        }
        let stride = items_per_child(edges.len().div_ceil(EDGES_PER_BLOCK)) * EDGES_PER_BLOCK;
        let children = edges.clone().step_by(stride).map(|start| match start + stride as u32 {
            next if next < edges.end => self.build_range(start..next, next),
            _ => self.build_range(start..edges.end, end),
        });
        let children = children.collect();
        self.push_node(children, ends)
    }

    /// Builds the levels above the rings, grouping them spatially since their order is arbitrary.
    fn group_rings(&mut self, rings: &mut [Subtree]) -> Subtree {
        if let [only] = *rings {
            return only;
        }
        let per_child = items_per_child(rings.len());
        partition_spatially(rings, per_child);
        let children = rings.chunks_mut(per_child).map(|group| self.group_rings(group)).collect();
        self.push_node(children, [0; 2])
    }

    fn push_node(&mut self, children: ArrayVec<Subtree, WIDTH>, ends: [u32; 2]) -> Subtree {
        let mut node = Node { boxes: BoxBlock::EMPTY, branches: [Branch::UNUSED; WIDTH] };
        for (lane, child) in children.into_iter().enumerate() {
            node.boxes.set(lane, child.bounds);
            node.branches[lane] = child.branch;
        }
        let (bounds, content) = (node.boxes.bounds(), Content::Node(self.nodes.len() as u32));
        self.nodes.push(node);
        Subtree { bounds, branch: Branch { ends, content } }
    }
}

/// Returns how many of `count` items (at least 2) go in each child of a node except the last. The
/// result is a power of `WIDTH`, so that the nodes below are full.
fn items_per_child(count: usize) -> usize {
    WIDTH.pow((count - 1).ilog(WIDTH))
}

/// Reorders the rings by median splits, so that each chunk of `size` is spatially compact.
fn partition_spatially(rings: &mut [Subtree], size: usize) {
    if rings.len() <= size {
        return;
    }
    let center = |ring: &Subtree| ring.bounds.center();
    let centers =
        rings.iter().fold(Aabb::at(center(&rings[0])), |all, ring| all.including(&[center(ring)]));
    let (axis, middle) = (centers.size().max_position(), rings.len().div_ceil(size) / 2 * size);
    rings.select_nth_unstable_by(middle, |a, b| center(a)[axis].total_cmp(&center(b)[axis]));
    let (low, high) = rings.split_at_mut(middle);
    partition_spatially(low, size);
    partition_spatially(high, size);
}
