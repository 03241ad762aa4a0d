//! Edges collinear with the viewer. They occlude nothing, but they label the sides of the polygon
//! that run along the outline on which the viewer stands.

use super::SideKind;
use super::order::by_angle;
use super::outline::Corner;
use crate::ObjectId;
use glam::DVec2;

#[derive(Clone, Copy)]
struct EndOnEdge {
    /// Offsets from the viewer, both in the same direction, nearer first.
    ends: [DVec2; 2],
    object: ObjectId,
    index: u32,
}

#[derive(Default)]
pub(super) struct EndOnEdges {
    edges: Vec<EndOnEdge>,
    is_sorted: bool,
}

impl EndOnEdges {
    pub fn clear(&mut self) {
        self.edges.clear();
        self.is_sorted = false;
    }

    /// Adds an edge, or a part of one. The viewer must not lie strictly between its endpoints.
    #[cold]
    pub fn add(&mut self, [a, b]: [DVec2; 2], object: ObjectId, index: u32) {
        if a != b {
            let ends = if a.length_squared() < b.length_squared() { [a, b] } else { [b, a] };
            self.edges.push(EndOnEdge { ends, object, index });
        }
    }

    /// Pushes the corners of a radial side that starts or ends at the viewer and has direction `dir`.
    /// The side is a wall wherever an edge lies along it, and occluding elsewhere.
    #[cold]
    pub fn push_side(&mut self, dir: DVec2, [start, end]: [DVec2; 2], corners: &mut Vec<Corner>) {
        let position = |point: DVec2| (point - start).dot(end - start);
        let oriented_ends = |edge: &EndOnEdge| {
            let [near, far] = edge.ends;
            if start == DVec2::ZERO { [near, far] } else { [far, near] }
        };
        let edges = self.in_direction(dir);
        edges.sort_unstable_by(|a, b| {
            let [from_a, from_b] = [a, b].map(|edge| position(oriented_ends(edge)[0]) + 0.0);
            from_a.total_cmp(&from_b).then((a.object, a.index).cmp(&(b.object, b.index)))
        });

        let mut cursor = start;
        for edge in edges {
            let [from, to] = oriented_ends(edge);
            if position(to) > position(cursor)
                && position(cursor).max(position(from)) < position(end)
            {
                if position(from) > position(cursor) {
                    corners.push((cursor, SideKind::Occluding));
                    cursor = from;
                }
                corners.push((cursor, SideKind::wall(edge.object, Some(edge.index), end - start)));
                cursor = to;
            }
        }
        if position(cursor) < position(end) {
            corners.push((cursor, SideKind::Occluding));
        }
    }

    fn in_direction(&mut self, direction: DVec2) -> &mut [EndOnEdge] {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.edges.sort_unstable_by(|a, b| by_angle(a.ends[1], b.ends[1]));
        }
        let first = self.edges.partition_point(|edge| by_angle(edge.ends[1], direction).is_lt());
        let end = self.edges.partition_point(|edge| by_angle(edge.ends[1], direction).is_le());
        &mut self.edges[first..end]
    }
}
