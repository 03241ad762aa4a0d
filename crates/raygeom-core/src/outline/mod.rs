//! Open and closed edge sequences: the common form of boxes, hulls, polygons and polylines.

mod cast;
mod contain;
mod meet;
mod nearest;
mod run;
mod runs;
mod tree;

pub use run::{EdgeBlock, EdgeRun};

use crate::Aabb;
use crate::edge::Edge;
use alloc::boxed::Box;
use alloc::vec::Vec;
use glam::Vec2;
use tree::EdgeTree;

/// Up to this many vertices, a linear scan of the edges is faster than a BVH.
pub(crate) const MAX_VERTICES_WITHOUT_BVH: usize = 48;

/// The owned vertices of an outline, of which there is at least one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    vertices: Box<[Vec2]>,
    /// The edge BVH, present if there are many vertices or several rings.
    tree: Option<Box<EdgeTree>>,
}

impl Path {
    pub fn ring(vertices: Vec<Vec2>) -> Self {
        let is_long = vertices.len() > MAX_VERTICES_WITHOUT_BVH;
        let tree = is_long.then(|| EdgeTree::over_rings(&vertices, [vertices.len() as u32].into()));
        Self { vertices: vertices.into(), tree: tree.map(Box::new) }
    }

    pub fn rings(mut rings: Vec<Vec<Vec2>>) -> Self {
        if rings.len() == 1 {
            return Self::ring(rings.remove(0));
        }
        let ends = rings.iter().scan(0, |end, ring| {
            *end += ring.len() as u32;
            Some(*end)
        });
        let vertices = rings.concat();
        let tree = EdgeTree::over_rings(&vertices, ends.collect());
        Self { vertices: vertices.into(), tree: Some(Box::new(tree)) }
    }

    pub fn chain(vertices: Vec<Vec2>) -> Self {
        let is_long = vertices.len() > MAX_VERTICES_WITHOUT_BVH;
        let tree = is_long.then(|| Box::new(EdgeTree::over_chain(&vertices)));
        Self { vertices: vertices.into(), tree }
    }

    #[inline]
    pub fn vertices(&self) -> &[Vec2] {
        &self.vertices
    }

    pub fn each_ring(&self) -> impl Iterator<Item = &[Vec2]> {
        let ends = self.tree.as_ref().map_or(&[][..], |tree| tree.ring_ends());
        let only_end = ends.is_empty().then_some(self.vertices.len() as u32);
        let mut start = 0;
        ends.iter().copied().chain(only_end).map(move |end| {
            &self.vertices[core::mem::replace(&mut start, end as usize)..end as usize]
        })
    }

    #[inline]
    pub fn outline(&self, topology: Topology) -> Outline<'_> {
        Outline { tree: self.tree.as_deref(), ..Outline::new(&self.vertices, topology) }
    }
}

/// How an outline's edges are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    /// One counter-clockwise, convex ring with non-zero area.
    Convex,
    /// Arbitrary rings, whose interior is given by the even-odd rule.
    Rings,
    /// An open polyline, which has no interior.
    Chain,
}

/// A borrowed view of a shape's edges, on which the queries are implemented.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'a> {
    pub(crate) vertices: &'a [Vec2],
    pub(crate) tree: Option<&'a EdgeTree>,
    pub(crate) topology: Topology,
    /// The index of the edge that starts at the first vertex.
    pub(crate) first_edge: u32,
}

impl<'a> Outline<'a> {
    #[inline]
    pub(crate) fn new(vertices: &'a [Vec2], topology: Topology) -> Self {
        Self { vertices, tree: None, topology, first_edge: 0 }
    }

    /// Returns the outline of a box. A degenerate box becomes a segment: its lowest-indexed edge of
    /// non-zero length, which is the edge that a hit must report.
    #[inline]
    pub(crate) fn of_box(corners: &'a [Vec2; 4]) -> Self {
        let [min, _, max, _] = corners;
        if min.y == max.y {
            Self::new(&corners[..2], Topology::Chain)
        } else if min.x == max.x {
            Self { first_edge: 1, ..Self::new(&corners[1..3], Topology::Chain) }
        } else {
            Self::new(corners, Topology::Convex)
        }
    }

    /// True if the outline is closed, and so can have an interior.
    #[inline]
    pub fn is_solid(&self) -> bool {
        self.topology != Topology::Chain
    }

    #[inline]
    pub(crate) fn has_bvh(&self) -> bool {
        self.tree.is_some()
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Aabb {
        match self.tree {
            Some(tree) => tree.bounds(),
            None => Aabb::at(self.vertices[0]).including(self.vertices),
        }
    }

    /// Returns the number of edges.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.single_run().starts.len()
    }

    /// Visits every edge, in runs of consecutive edges.
    #[inline]
    pub fn for_each_run(&self, mut visit: impl FnMut(EdgeRun<'a>)) {
        match self.tree {
            Some(tree) => self.runs_in(tree.bounds()).for_each(visit),
            None => visit(self.single_run()),
        }
    }

    /// Visits every edge, one at a time.
    #[inline]
    pub fn for_each_edge(&self, mut visit: impl FnMut(Edge)) {
        self.for_each_run(|run| run.edges().for_each(&mut visit));
    }

    /// Returns the edge with this index.
    pub(crate) fn edge(&self, index: u32) -> Edge {
        let position = index - self.first_edge;
        let ends = self.tree.map_or(&[][..], EdgeTree::ring_ends);
        let ring = ends.partition_point(|&end| end <= position);
        let first = ring.checked_sub(1).map_or(0, |before| ends[before] as usize);
        let last = ends.get(ring).map_or(self.vertices.len(), |&end| end as usize) - 1;
        let next = if position as usize == last { first } else { position as usize + 1 };
        Edge { index, start: self.vertices[position as usize], end: self.vertices[next] }
    }

    /// Returns all edges as one run. The edges are valid only for a single ring or polyline.
    #[inline]
    pub(crate) fn single_run(&self) -> EdgeRun<'a> {
        let run = if self.is_solid() {
            EdgeRun::ring(self.vertices)
        } else {
            EdgeRun::chain(self.vertices)
        };
        EdgeRun { first_index: self.first_edge, ..run }
    }
}

/// Pads a distance limit so that rounding error cannot cull a box that holds a hit. Four epsilons
/// cover the mismatch between box and edge distances, and the fifth covers this product's rounding.
pub(crate) fn pad_limit(limit: f32) -> f32 {
    limit.next_up() * (1.0 + 5.0 * f32::EPSILON)
}
