//! Exact test for a simple ring: one that neither crosses nor touches itself.

use crate::Aabb;
use crate::block::each_lane;
use crate::convexity::leftmost_vertex;
use crate::edge::Edge;
use crate::exact::{Side, orientation};
use crate::outline::{EdgeRun, MAX_VERTICES_WITHOUT_BVH};
use arrayvec::ArrayVec;
use glam::Vec2;

/// Returns the winding of a simple ring (`Left` is counter-clockwise), or `None` if the ring is not
/// simple or is large enough to have a BVH.
///
/// All pairs of non-adjacent edges are tested. If an edge folds back along its neighbour, either an
/// endpoint touches a third edge or the ring is a zero-area triangle.
pub(crate) fn simple_winding(ring: &[Vec2]) -> Option<Side> {
    let (count, run) = (ring.len(), EdgeRun::ring(ring));
    let mut earlier_boxes = ArrayVec::<Aabb, MAX_VERTICES_WITHOUT_BVH>::new();
    for (position, edge) in run.edges().enumerate() {
        // Few boxes overlap, so collect them in a bitmask without branching.
        let bounds = edge.bounds();
        let candidates = earlier_boxes
            .iter()
            .rfold(0, |set, other| 2 * set + u64::from(other.overlaps(&bounds)));
        let neighbours = 1 << position >> 1 | u64::from(position == count - 1);
        if each_lane(candidates & !neighbours).any(|i| intersect(edge, run.edge(i as usize))) {
            return None;
        }
        earlier_boxes.try_push(bounds).ok()?;
    }
    // The leftmost vertex is on the convex hull, so its orientation is the ring's winding.
    let corner = leftmost_vertex(ring);
    let side =
        orientation(ring[(corner + count - 1) % count], ring[corner], ring[(corner + 1) % count]);
    (side != Side::On).then_some(side)
}

/// True if two edges intersect, given that their bounding boxes overlap.
#[inline]
fn intersect(a: Edge, b: Edge) -> bool {
    let is_on_one_side = |edge: Edge, line: Edge| {
        let side = orientation(line.start, line.end, edge.start);
        side != Side::On && side == orientation(line.start, line.end, edge.end)
    };
    !is_on_one_side(a, b) && !is_on_one_side(b, a)
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    fn winding(points: &[[i8; 2]]) -> Option<Side> {
        let ring: Vec<_> = points.iter().map(|&[x, y]| Vec2::new(x.into(), y.into())).collect();
        simple_winding(&ring)
    }

    #[test]
    fn a_u_shape_is_simple_from_any_vertex_and_in_either_winding() {
        let mut ring = [[0, 0], [3, 0], [3, 2], [2, 2], [2, 1], [1, 1], [1, 2], [0, 2]];
        for _ in 0..ring.len() {
            ring.rotate_left(1);
            assert_eq!(winding(&ring), Some(Side::Left));
            ring.reverse();
            assert_eq!(winding(&ring), Some(Side::Right));
            ring.reverse();
        }
    }

    #[test]
    fn a_ring_that_crosses_or_touches_itself_or_has_no_area_is_not_simple() {
        let bow_tie = [[0, 0], [2, 2], [2, 0], [0, 2]];
        let pinched = [[0, 0], [4, 0], [4, 2], [2, 0], [0, 2]];
        let spiked = [[0, 0], [4, 0], [2, 0], [2, 2]];
        let flat = [[0, 0], [1, 1], [2, 2]];
        for ring in [&bow_tie[..], &pinched, &spiked, &flat, &flat[..2], &flat[..1]] {
            assert_eq!(winding(ring), None, "{ring:?}");
        }
    }
}
