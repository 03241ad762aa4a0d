//! Exact convexity tests for rings.

use crate::exact::{Side, orientation};
use glam::Vec2;

/// Returns the winding of a convex ring (`Left` is counter-clockwise), or `None` if the ring is not
/// convex, has zero area or repeats a vertex. Collinear vertices are allowed.
pub(crate) fn convex_winding(ring: &[Vec2]) -> Option<Side> {
    let (mut turns_left, mut turns_right) = (false, false);
    for [a, b, c] in corners(ring) {
        if a == b {
            return None;
        }
        let side = orientation(a, b, c);
        (turns_left, turns_right) =
            (turns_left | (side == Side::Left), turns_right | (side == Side::Right));
    }
    (turns_left != turns_right && winds_once(ring))
        .then(|| Side::from_flags(turns_left, turns_right))
}

/// True if the ring is counter-clockwise and convex, with no collinear vertices.
pub(crate) fn is_strictly_convex(ring: &[Vec2]) -> bool {
    corners(ring).all(|[a, b, c]| orientation(a, b, c) == Side::Left) && winds_once(ring)
}

/// Returns the index of the first vertex with the least x, then y.
#[inline]
pub(crate) fn leftmost_vertex(ring: &[Vec2]) -> usize {
    (1..ring.len()).fold(0, |best, i| if precedes(ring[i], ring[best]) { i } else { best })
}

/// True if `a` is lexicographically before `b`: by x, then by y.
#[inline]
fn precedes(a: Vec2, b: Vec2) -> bool {
    (a.x < b.x) | ((a.x == b.x) & (a.y < b.y))
}

/// True if the ring's edges reverse lexicographic direction exactly twice. This rejects rings such
/// as a pentagram, which turn the same way at every vertex but wind more than once.
fn winds_once(ring: &[Vec2]) -> bool {
    corners(ring).filter(|&[a, b, c]| precedes(a, b) != precedes(b, c)).count() == 2
}

/// Yields `[previous, vertex, next]` for every vertex.
fn corners(ring: &[Vec2]) -> impl Iterator<Item = [Vec2; 3]> {
    let last = ring.len() - 1;
    let mut before = [ring[last.saturating_sub(1)], ring[last]];
    ring.iter().map(move |&next| {
        let [a, b] = before;
        before = [b, next];
        [a, b, next]
    })
}
