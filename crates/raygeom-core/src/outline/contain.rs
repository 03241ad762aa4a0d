//! Exact point-in-outline and box overlap tests.

use super::tree::{Content, EdgeTree};
use super::{EdgeRun, Outline};
use crate::Aabb;
use crate::aabb::unchecked_aabb;
use crate::block::each_lane;
use crate::edge::Edge;
use crate::exact::{Side, orientation};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;

impl Outline<'_> {
    /// True if the point is on an edge, or inside a closed outline by the even-odd rule.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        if !point.is_finite() {
            return false;
        }
        let mut count = EvenOdd { point, is_on_edge: false, is_odd: false };
        match self.tree {
            Some(tree) => count.add_node(tree, self.vertices, tree.root()),
            None => count.add_run(self.single_run()),
        }
        count.is_on_edge || (self.is_solid() && count.is_odd)
    }

    /// True if the shape intersects the box. If no edge does, testing one corner decides.
    pub(crate) fn overlaps(&self, area: &Aabb) -> bool {
        self.runs_in(*area).any(|run| run.edges().any(|edge| edge.overlaps(area)))
            || self.contains(area.min())
    }
}

/// The parity of the edges crossed by a horizontal half-line from `point` toward +x.
struct EvenOdd {
    point: Vec2,
    is_on_edge: bool,
    is_odd: bool,
}

impl EvenOdd {
    fn straddles_y(&self, a: Vec2, b: Vec2) -> bool {
        (a.y > self.point.y) != (b.y > self.point.y)
    }

    fn add_run(&mut self, run: EdgeRun<'_>) {
        let point = self.point;
        for edge @ Edge { start, end, .. } in run.edges() {
            if (start.y.max(end.y) < point.y) | (start.y.min(end.y) > point.y) {
                continue;
            }
            self.is_on_edge |= edge.overlaps(&Aabb::at(point));
            self.is_odd ^= self.straddles_y(start, end)
                && (orientation(start, end, point) == Side::Left) == (end.y > start.y);
        }
    }

    fn add_node(&mut self, tree: &EdgeTree, vertices: &[Vec2], index: u32) {
        let (node, point) = (tree.node(index), self.point);
        let half_line = unchecked_aabb(point, Vec2::new(f32::MAX, point.y));
        let (contains_point, on_half_line) = dispatch!(Level::baseline(), simd => (
            node.boxes.overlapping(simd, &Aabb::at(point)).to_bitmask(),
            node.boxes.overlapping(simd, &half_line).to_bitmask(),
        ));
        // A connected run entirely to the right of the point crosses the half-line an odd number of
        // times if and only if its endpoints are on opposite sides of it.
        for lane in each_lane(on_half_line & !contains_point) {
            let [start, end] = node.branches[lane as usize].ends;
            self.is_odd ^= self.straddles_y(vertices[start as usize], vertices[end as usize]);
        }
        for lane in each_lane(contains_point) {
            let branch = &node.branches[lane as usize];
            match branch.content {
                Content::Edges(count) => self.add_run(branch.run(vertices, count)),
                Content::Node(child) => self.add_node(tree, vertices, child),
            }
        }
    }
}

impl Edge {
    /// True if the edge intersects the box. The separating axes are x, y and the edge's normal.
    #[inline]
    pub(crate) fn overlaps(&self, area: &Aabb) -> bool {
        self.bounds().overlaps(area)
            && area.straddles(|corner| orientation(self.start, self.end, corner))
    }
}
