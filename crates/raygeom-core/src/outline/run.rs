use crate::Ray;
use crate::block::{VertexBlock, each_lane};
use crate::edge::{Edge, SidedEdge};
use fearless_simd::{Level, Simd, dispatch};
use glam::Vec2;

/// A block's eight vertices make this many edges of a run.
pub(super) const EDGES_PER_BLOCK: usize = 7;

/// One or more consecutive edges.
#[derive(Clone, Copy, Debug)]
pub struct EdgeRun<'a> {
    pub(crate) first_index: u32,
    /// The vertex at which each edge starts.
    pub(crate) starts: &'a [Vec2],
    /// The vertex at which the last edge ends.
    pub(crate) end: Vec2,
}

/// Consecutive edges, packed for SIMD.
#[derive(Clone, Copy, Debug)]
pub struct EdgeBlock {
    /// The vertices. The spare lanes repeat the last one.
    pub vertices: VertexBlock,
    /// A bit for each lane that starts an edge.
    pub lanes: u8,
    /// The index of the edge in lane 0.
    pub first_index: u32,
}

impl EdgeBlock {
    /// Returns the edge that starts in a lane.
    #[inline(always)]
    pub fn edge(&self, lane: u32) -> Edge {
        let (start, end) = (self.vertices.vertex(lane), self.vertices.vertex(lane + 1));
        Edge { index: self.first_index + lane, start, end }
    }
}

impl<'a> EdgeRun<'a> {
    #[inline]
    pub(crate) fn ring(vertices: &'a [Vec2]) -> Self {
        Self { first_index: 0, starts: vertices, end: vertices[0] }
    }

    /// A chain of one vertex has one edge, of no length.
    #[inline]
    pub(crate) fn chain(vertices: &'a [Vec2]) -> Self {
        let last = vertices.len() - 1;
        Self { first_index: 0, starts: &vertices[..last.max(1)], end: vertices[last] }
    }

    /// Iterates over the edges in order.
    #[inline]
    pub fn edges(self) -> impl Iterator<Item = Edge> + 'a {
        (0..self.starts.len()).map(move |position| self.edge(position))
    }

    #[inline(always)]
    pub(crate) fn edge(&self, position: usize) -> Edge {
        let (start, end) = (self.starts[position], self.vertex(position + 1));
        Edge { index: self.first_index + position as u32, start, end }
    }

    /// Iterates over the edges in order, seven at a time.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = EdgeBlock> + 'a {
        self.starts.chunks(EDGES_PER_BLOCK).enumerate().map(move |(number, starts)| {
            let first = number * EDGES_PER_BLOCK;
            EdgeBlock {
                vertices: VertexBlock::padded(starts, self.vertex(first + starts.len())),
                lanes: (1 << starts.len()) - 1,
                first_index: self.first_index + first as u32,
            }
        })
    }

    #[inline(always)]
    fn vertex(&self, position: usize) -> Vec2 {
        self.starts.get(position).copied().unwrap_or(self.end)
    }

    /// Visits, in order, the edges that may come within `radius` of the ray's line.
    ///
    /// The filter runs at the baseline SIMD level, because a shape has nowhere to cache the detected one.
    #[inline]
    pub(crate) fn for_each_near(self, ray: &Ray, radius: f32, mut visit: impl FnMut(Edge)) {
        for block in self.blocks() {
            let sides =
                dispatch!(Level::baseline(), simd => block.vertices.sides(simd, ray, radius));
            for lane in each_lane((sides.candidate_edges() & block.lanes).into()) {
                visit(block.edge(lane));
            }
        }
    }

    /// Returns a bit for each vertex that is left of the ray's line, including the run's end, or `None` if
    /// the filter is uncertain of any. The run must have fewer than 64 edges.
    #[inline(always)]
    pub(crate) fn left_vertices<S: Simd>(self, simd: S, ray: &Ray) -> Option<u64> {
        let count = self.starts.len();
        // The last block ends at the run's end and may overlap the one before, which avoids padding it.
        let (offset, last_block) = match self.starts.last_chunk() {
            Some(&[a, b, c, d, e, f, g]) => {
                (count - 7, VertexBlock([a, b, c, d, e, f, g, self.end]))
            }
            None => (0, VertexBlock::padded(self.starts, self.end)),
        };
        let sides = last_block.sides(simd, ray, 0.0);
        let (mut left, mut right) =
            (u64::from(sides.left) << offset, u64::from(sides.right) << offset);
        for (number, &vertices) in self.starts.as_chunks().0.iter().enumerate() {
            let sides = VertexBlock(vertices).sides(simd, ray, 0.0);
            left |= u64::from(sides.left) << (8 * number);
            right |= u64::from(sides.right) << (8 * number);
        }
        ((left | right).trailing_ones() as usize > count).then_some(left)
    }

    /// Returns the first edge that passes a test on the sides of its ends. Each vertex's side is computed once.
    #[inline(always)]
    pub(crate) fn find_sided(
        self,
        ray: &Ray,
        test: impl Fn(&SidedEdge) -> bool,
    ) -> Option<SidedEdge> {
        let mut start_side = ray.side(self.starts[0]);
        for edge in self.edges() {
            let sided = SidedEdge { edge, start_side, end_side: ray.side(edge.end) };
            if test(&sided) {
                return Some(sided);
            }
            start_side = sided.end_side;
        }
        None
    }
}
