//! Flattens the front-facing part of a circle or a capsule into a chain of chords.
//!
//! The chain ends at the true tangent points, so flattening does not move the shadow edges.

use super::Viewpoint;
use super::wall::cross;
use crate::Capsule;
use arrayvec::ArrayVec;
use glam::DVec2;

/// A point on the boundary, as an offset from the viewer, and the outward unit normal there.
#[derive(Clone, Copy)]
struct RimPoint {
    point: DVec2,
    normal: DVec2,
}

/// The front-facing boundary, counter-clockwise about the viewer: arc, straight side, arc.
pub(super) struct FrontFace {
    /// Each arc's centre and endpoints. There is only one arc if no straight side is visible.
    arcs: ArrayVec<(DVec2, [RimPoint; 2]), 2>,
    radius: f64,
}

impl FrontFace {
    /// The viewer must be outside the shape.
    pub fn new(capsule: &Capsule, viewpoint: &Viewpoint) -> Self {
        let viewer = viewpoint.position().as_dvec2();
        let (a, b) = (capsule.start().as_dvec2() - viewer, capsule.end().as_dvec2() - viewer);
        let area = cross(a, b);
        let (first, last) = if area < 0.0 { (b, a) } else { (a, b) };
        let axis = (last - first).normalize_or_zero();
        let axis_distance = if a == b { 0.0 } else { area.abs() / a.distance(b) };
        let nearer = if a.length_squared() <= b.length_squared() { a } else { b };
        let faces_side = axis.dot(first) < 0.0 && axis.dot(last) > 0.0;

        // Shrink the radius if needed, so that rounding error cannot put the viewer inside.
        let margin = (a.abs() + b.abs()).element_sum() / (1u64 << 44) as f64;
        let distance = if faces_side { axis_distance } else { nearer.length() };
        let radius = f64::from(capsule.radius()).min(distance - margin).max(0.0);
        let arcs = if axis_distance > radius {
            let on_side =
                |center| RimPoint { point: center + axis.perp() * radius, normal: axis.perp() };
            [
                (first, [tangent(first, radius, -1.0), on_side(first)]),
                (last, [on_side(last), tangent(last, radius, 1.0)]),
            ]
            .into()
        } else {
            ArrayVec::from_iter([(nearer, [-1.0, 1.0].map(|side| tangent(nearer, radius, side)))])
        };
        Self { arcs, radius }
    }

    /// Returns the tangent points. The shape occludes at least what the chord between them does.
    pub fn ends(&self) -> [DVec2; 2] {
        let (first, last) = (self.arcs[0].1[0], self.arcs[self.arcs.len() - 1].1[1]);
        [first.point, last.point]
    }

    /// Overwrites `points` with the vertices of the chain.
    pub fn flatten(&self, viewpoint: &Viewpoint, points: &mut Vec<DVec2>) {
        points.clear();
        for &(center, [from, to]) in &self.arcs {
            // As the sight line rotates counter-clockwise, the normal rotates clockwise.
            let sweep =
                -libm::atan2(from.normal.perp_dot(to.normal).abs(), from.normal.dot(to.normal));
            let normals = viewpoint.flatten(self.radius, from.normal, sweep);
            points.push(from.point);
            points.extend(normals.map(|normal| center + normal * self.radius));
            points.push(to.point);
        }
    }
}

/// Returns the tangent point of a circle: the clockwise one if `side` is -1, the other if it is 1.
///
/// With the centre c at distance d, the tangent is √(d² - r²) long. The point is computed from that
/// length, because c + r · normal suffers cancellation for a viewer near the circle.
fn tangent(center: DVec2, radius: f64, side: f64) -> RimPoint {
    let distance_sq = center.length_squared();
    let (length, lateral) = ((distance_sq - radius * radius).max(0.0).sqrt(), center.perp() * side);
    RimPoint {
        point: (center * length + lateral * radius) * (length / distance_sq),
        normal: (lateral * length - center * radius) / distance_sq,
    }
}
