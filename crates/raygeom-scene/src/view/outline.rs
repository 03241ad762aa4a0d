//! Builds the polygon from an envelope, joining the visible walls with shadow edges and arcs.

use super::end_on::EndOnEdges;
use super::envelope::Envelope;
use super::segments::{Endpoint, MIN_ANGLE, VisibleSegments, is_within_rounding, snap_to};
use super::wall::{Owner, Wall};
use super::{SideKind, Viewpoint};
use glam::DVec2;
use std::f64::consts::TAU;

/// A vertex as an offset from the viewer, and the kind of the side that starts there.
pub(super) type Corner = (DVec2, SideKind);

#[derive(Default)]
pub(super) struct Tracer {
    segments: VisibleSegments,
    corners: Vec<Corner>,
}

impl Tracer {
    /// Returns the polygon's corners, counter-clockwise. Consecutive corners may coincide.
    pub fn trace(
        &mut self,
        envelope: &Envelope,
        end_on: &mut EndOnEdges,
        viewpoint: &Viewpoint,
    ) -> &[Corner] {
        let (walls, range) = (envelope.walls(), f64::from(viewpoint.range()));
        self.segments.find(walls, envelope.pieces(), range);
        let scale = f64::from(viewpoint.position().abs().max_element());
        while self.segments.drop_spikes(walls, scale) {}
        self.corners.clear();
        if self.segments.all.is_empty() && range.is_finite() {
            self.push_arc(viewpoint, DVec2::X, TAU);
        }
        for i in 0..self.segments.all.len() {
            let segment = self.segments.all[i];
            let next = *self.segments.all.get(i + 1).unwrap_or(&self.segments.all[0]);
            let (wall, next_owner) = (walls.get(segment.wall), walls.get(next.wall).owner);
            if !wall.owner.is_blind() {
                self.corners.push((segment.ends[0], kind_of(wall)));
            }
            let (leaving, arriving) = ((segment.ends[1], wall.owner), (next.ends[0], next_owner));
            let has_gap =
                segment.is_followed_by_arc && !is_within_rounding(leaving, arriving, scale);
            let sweep =
                (has_gap && range.is_finite()).then(|| sweep(leaving.0, arriving.0)).flatten();
            if let Some(sweep) = sweep {
                let at_range =
                    |end: DVec2| (snap_to(end.normalize() * range, end), Owner::OuterBound);
                self.push_radial(end_on, leaving, at_range(leaving.0));
                let start = self.corners.len();
                self.push_arc(viewpoint, leaving.0.normalize(), sweep);
                self.corners[start].0 = at_range(leaving.0).0;
                self.push_radial(end_on, at_range(arriving.0), arriving);
            } else {
                self.push_radial(end_on, leaving, arriving);
            }
        }
        &self.corners
    }

    /// Pushes the start of each chord of an arc of the range circle. `from` is a unit vector.
    fn push_arc(&mut self, viewpoint: &Viewpoint, from: DVec2, sweep: f64) {
        let range = f64::from(viewpoint.range());
        self.corners.push((from * range, SideKind::Range));
        let directions = viewpoint.flatten(range, from, sweep);
        self.corners.extend(directions.map(|unit| (unit * range, SideKind::Range)));
    }

    /// Pushes the start of the radial side that joins one wall's endpoint to another's.
    #[inline(always)]
    fn push_radial(&mut self, end_on: &mut EndOnEdges, from: Endpoint, to: Endpoint) {
        let position = |(end, owner): Endpoint| if owner.is_blind() { DVec2::ZERO } else { end };
        let ends = [position(from), position(to)];
        match (from, to) {
            _ if ends[0] == ends[1] => {}
            ((_, Owner::OutsideCone), _) | (_, (_, Owner::OutsideCone)) => {
                self.corners.push((ends[0], SideKind::Cone));
            }
            ((direction, Owner::IntoSolid), _) | (_, (direction, Owner::IntoSolid)) => {
                end_on.push_side(direction, ends, &mut self.corners);
            }
            _ => self.corners.push((ends[0], SideKind::Occluding)),
        }
    }
}

#[inline(always)]
fn kind_of(wall: &Wall) -> SideKind {
    match wall.owner {
        Owner::Object(object, edge) => SideKind::wall(object, edge, wall.ends[1] - wall.ends[0]),
        _ => SideKind::Range,
    }
}

/// Returns the counter-clockwise angle from `from` to `to`, or `None` if it is negligible. An angle
/// near 2π cannot be mistaken for 0, because the walls in the remainder span over [`MIN_ANGLE`].
fn sweep(from: DVec2, to: DVec2) -> Option<f64> {
    let angle = libm::atan2(from.perp_dot(to), from.dot(to));
    (angle.abs() > MIN_ANGLE / 2.0).then_some(if angle < 0.0 { angle + TAU } else { angle })
}
