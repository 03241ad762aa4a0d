//! Closest-point queries on an outline.

use super::Outline;
use crate::edge::Edge;
use crate::exact::{cross, vector};
use glam::Vec2;

impl Outline<'_> {
    /// Returns the nearest point and its distance. Ties go to the lowest edge index.
    pub(crate) fn nearest_point(&self, point: Vec2) -> (Vec2, f64) {
        if self.contains(point) {
            return (point, 0.0);
        }
        self.nearest_edge_point(point)
    }

    /// Returns the nearest point on an edge and its distance, even from inside a solid.
    pub(crate) fn nearest_edge_point(&self, point: Vec2) -> (Vec2, f64) {
        let (mut nearest, mut min_distance, mut nearest_edge) = (point, f64::INFINITY, 0);
        let mut runs = self.runs_nearest_first(point);
        while let Some(run) = runs.next(|_, distance| f64::from(distance) <= min_distance) {
            for edge in run.edges() {
                let (candidate, distance) = edge.nearest_point(point);
                if (distance, edge.index) < (min_distance, nearest_edge) {
                    (nearest, min_distance, nearest_edge) = (candidate, distance, edge.index);
                }
            }
        }
        (nearest, min_distance)
    }
}

impl Edge {
    fn nearest_point(&self, point: Vec2) -> (Vec2, f64) {
        let (along, from_start) = (vector(self.start, self.end), vector(self.start, point));
        let (direction, from_end) = (along.rounded(), vector(self.end, point).rounded());
        if direction.dot(from_start.rounded()) <= 0.0 {
            (self.start, from_start.rounded().length())
        } else if direction.dot(from_end) >= 0.0 {
            (self.end, from_end.length())
        } else {
            let lateral_offset = cross(along, from_start) / direction.length();
            let projection = point.as_dvec2() - direction.normalize().perp() * lateral_offset;
            (self.round_onto(projection), lateral_offset.abs())
        }
    }
}
