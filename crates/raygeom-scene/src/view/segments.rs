//! The visible segments of walls: an envelope's pieces, clipped to the range.
//!
//! Every endpoint is computed from the walls that meet there. The envelope's own representation of
//! that direction is never used, because it may come from a hidden wall.

use super::envelope::Piece;
use super::order::Walls;
use super::wall::{Owner, Wall};
use glam::DVec2;

/// Walls and gaps narrower than this angle, in radians, are dropped. Rounding the offsets can open
/// cracks of about 10⁻¹⁶, and `f32` cannot resolve angles under about 10⁻⁷.
pub(super) const MIN_ANGLE: f64 = 1e-10;

/// An endpoint of a visible segment, and the owner of its wall.
pub(super) type Endpoint = (DVec2, Owner);

#[derive(Clone, Copy)]
pub(super) struct VisibleSegment {
    pub wall: u32,
    /// Offsets from the viewer. For a blind sector, only their directions are meaningful.
    pub ends: [DVec2; 2],
    /// True if the view extends to its range between this segment and the next.
    pub is_followed_by_arc: bool,
}

#[derive(Default)]
pub(super) struct VisibleSegments {
    /// In counter-clockwise order about the viewer.
    pub all: Vec<VisibleSegment>,
}

impl VisibleSegments {
    /// Drops each segment seen only through a gap as narrow as rounding error. Returns true if any
    /// was dropped. With a cell size such as 0.05, corners that should be collinear are not quite,
    /// and the spikes between them would inflate the perimeter.
    pub fn drop_spikes(&mut self, walls: &Walls, scale: f64) -> bool {
        /// A spike may end on a corner or a seam, and so have several segments at its tip.
        const MAX_TIP_SEGMENTS: usize = 4;
        let (count, segments) = (self.all.len(), &mut self.all);
        if count < 3 {
            return false;
        }
        let end_of = |segment: &VisibleSegment, end: usize| {
            (segment.ends[end], walls.get(segment.wall).owner)
        };
        let mut kept = 0usize;
        for i in 0..count {
            let (segment, before) = (segments[i], kept.checked_sub(1).unwrap_or(count - 1));
            let from = end_of(&segments[before], 1);
            let is_closed_by = |ahead: usize| {
                let to = end_of(&segments[(i + ahead) % count], 0);
                let depth = segment.ends[0].length().max(segment.ends[1].length());
                let is_nearer =
                    |(end, owner): Endpoint| owner.is_blind() || 1.001 * end.length() < depth;
                is_within_rounding(from, to, scale) && is_nearer(from) && is_nearer(to)
            };
            let may_be_tip =
                is_narrow(from.0, segment.ends[1]) && !walls.get(segment.wall).owner.is_blind();
            if may_be_tip && (1..=MAX_TIP_SEGMENTS.min(count - 2)).any(is_closed_by) {
                segments[before].is_followed_by_arc |= segment.is_followed_by_arc;
            } else {
                segments[kept] = segment;
                kept += 1;
            }
        }
        segments.truncate(kept);
        kept < count
    }

    /// Computes the pieces' endpoints, clips them to the range, and joins the pieces of one edge.
    pub fn find(&mut self, walls: &Walls, pieces: &[Piece], range: f64) {
        self.all.clear();
        let Some(last) = pieces.last() else { return };
        let (mut before, mut starts_with_gap) = (Junction::of(walls, last, &pieces[0]), false);
        for (piece, next) in pieces.iter().zip(pieces[1..].iter().chain(&pieces[..1])) {
            let (wall, after) = (walls.get(piece.wall), Junction::of(walls, piece, next));
            let unclipped = [before.points[1], after.points[0]];
            let clipped =
                if wall.owner.is_blind() { Some(unclipped) } else { clip(wall, unclipped, range) };
            if before.has_gap || clipped.is_none_or(|ends| ends[0] != unclipped[0]) {
                self.mark_gap(&mut starts_with_gap);
            }
            if let Some(ends) = clipped {
                let segment = VisibleSegment { wall: piece.wall, ends, is_followed_by_arc: false };
                self.push_segment(walls, segment);
                if ends[1] != unclipped[1] {
                    self.mark_gap(&mut starts_with_gap);
                }
            }
            before = after;
        }
        if starts_with_gap {
            self.mark_gap(&mut starts_with_gap);
        }
        if let [first, .., last] = &mut self.all[..]
            && last.try_extend(walls, first)
        {
            self.all.remove(0);
        }
    }

    fn mark_gap(&mut self, starts_with_gap: &mut bool) {
        *self.all.last_mut().map_or(starts_with_gap, |last| &mut last.is_followed_by_arc) = true;
    }

    #[inline(always)]
    fn push_segment(&mut self, walls: &Walls, segment: VisibleSegment) {
        let [from, to] = segment.ends;
        let is_sliver = from.perp_dot(to) <= MIN_ANGLE * from.dot(to);
        if !self.all.last_mut().is_some_and(|last| last.try_extend(walls, &segment)) && !is_sliver {
            self.all.push(segment);
        }
    }
}

impl VisibleSegment {
    /// Extends `self` over `next` and returns true if both are consecutive parts of one edge. An edge
    /// is split in two if it crosses the +x axis, or passes very near the viewer.
    #[inline(always)]
    fn try_extend(&mut self, walls: &Walls, next: &Self) -> bool {
        let owner = walls.get(self.wall).owner;
        let is_same_edge =
            matches!(owner, Owner::Object(_, Some(_))) && owner == walls.get(next.wall).owner;
        let continues = (self.wall == next.wall || is_same_edge) && !self.is_followed_by_arc;
        if continues {
            (self.ends[1], self.is_followed_by_arc) = (next.ends[1], next.is_followed_by_arc);
        }
        continues
    }
}

/// The end point of one piece and the start point of the next.
struct Junction {
    points: [DVec2; 2],
    /// True if the pieces are separated by directions that have no wall.
    has_gap: bool,
}

impl Junction {
    #[inline(always)]
    fn of(walls: &Walls, piece: &Piece, next: &Piece) -> Self {
        let (wall, next_wall) = (walls.get(piece.wall), walls.get(next.wall));
        let (end, start) = (wall.ends[1], next_wall.ends[0]);
        let project = |wall: &Wall, point: DVec2| {
            if wall.owner.is_blind() { point } else { snap_to(wall.point_toward(point), point) }
        };
        let has_gap = !walls.coincide(piece.to, next.from);
        let points = if has_gap || end == start {
            [end, start]
        } else {
            let ends_at_vertex = walls.coincide(piece.to, walls.end(piece.wall, 1));
            let starts_at_vertex = walls.coincide(next.from, walls.end(next.wall, 0));
            match (ends_at_vertex, starts_at_vertex) {
                (true, true) => [end, start],
                (true, false) => [end, project(next_wall, end)],
                (false, true) => [project(wall, start), start],
                (false, false) if piece.wall == next.wall => [project(wall, DVec2::X); 2],
                (false, false) => [wall.crossing(next_wall); 2],
            }
        };
        Self { points, has_gap }
    }
}

/// True if a gap's angle is small enough that it may be treated as closed. Far from the origin, a gap
/// of a few ULPs can still reveal a large area, so width alone is not enough.
#[inline(always)]
fn is_narrow(from: DVec2, to: DVec2) -> bool {
    const MAX_RADIANS: f64 = 1e-4;
    (0.0..MAX_RADIANS * from.dot(to)).contains(&from.perp_dot(to))
}

/// True if the gap from one segment to a later one is narrow, and at most a few ULPs wide at the
/// nearer of its two corners. `scale` is the magnitude of the viewer's coordinates.
#[inline(always)]
pub(super) fn is_within_rounding(from: Endpoint, to: Endpoint, scale: f64) -> bool {
    let (sine, cosine) = (from.0.perp_dot(to.0), from.0.dot(to.0));
    is_narrow(from.0, to.0) && {
        let corners = [from, to].into_iter().filter(|(_, owner)| !owner.is_blind());
        let nearer = corners.map(|(end, _)| end.length()).reduce(f64::min);
        nearer.is_some_and(|distance| {
            sine / cosine * distance <= 3.0 * f64::from(f32::EPSILON) * (scale + distance)
        })
    }
}

/// Snaps `point` to `vertex` if they differ only by rounding error.
#[inline(always)]
pub(super) fn snap_to(point: DVec2, vertex: DVec2) -> DVec2 {
    let tolerance = 1e-11 * vertex.abs().element_sum();
    if (point - vertex).abs().element_sum() <= tolerance { vertex } else { point }
}

/// Clips the part of a wall from `a` to `b` to the range circle. Returns `None` if it is outside.
#[inline(always)]
fn clip(wall: &Wall, [a, b]: [DVec2; 2], range: f64) -> Option<[DVec2; 2]> {
    let is_within = |end: DVec2| end.length_squared() <= range * range;
    if is_within(a) && is_within(b) {
        return Some([a, b]);
    }
    // The gradient points at the closest point of the wall's line, and has length 1 / distance.
    let nearest = wall.gradient / wall.gradient.length_squared();
    let along = (wall.ends[1] - wall.ends[0]).normalize();
    let half_chord = (range * range - nearest.length_squared()).sqrt();
    let point_at = |position: f64| wall.snapped(nearest + along * position);
    // Both the tests and the clipped points use the position along the line, so the result stays
    // between `a` and `b` even if an endpoint is within rounding error of the circle.
    let (from, to) = (along.dot(a), along.dot(b));
    (from < half_chord && to > -half_chord).then(|| {
        let start = if is_within(a) || from >= -half_chord { a } else { point_at(-half_chord) };
        let end = if is_within(b) || to <= half_chord { b } else { point_at(half_chord) };
        [start, end]
    })
}
