//! Distance, penetration depth and contact point between a stationary body and a primitive.

use super::placed::{Obstacle, PlacedBody};
use crate::Primitive;
use crate::exact::{fast_max, fast_min};
use glam::{DVec2, Vec2};

/// Two directions count as parallel if the sine of their angle is below this value, which is far
/// above the rounding error of `f64` and far below the resolution of an `f32` normal.
const PARALLEL: f64 = 1e-10;

/// The signed distance between a body and a primitive, and its direction.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    /// The distance in world units or, if they overlap, minus the penetration depth.
    pub gap: f64,
    /// The unit normal, which points from the primitive toward the body.
    pub normal: DVec2,
}

/// The point and the feature of an obstacle that a body touches.
#[derive(Clone, Copy)]
pub(super) struct Feature {
    pub point: Vec2,
    /// The endpoint that is touched, or `None` if the contact includes part of the flat side.
    pub vertex: Option<Vec2>,
}

impl PlacedBody<'_> {
    /// Returns the body's signed distance from a primitive, and the normal.
    pub fn separation(&self, primitive: &Primitive) -> Separation {
        self.separation_from(&self.obstacle(primitive))
    }

    /// Returns the signed distance and the normal. Overlapping cores separate along a side normal
    /// of one of them, and the closest points of disjoint cores include a vertex of one of them.
    pub(super) fn separation_from(&self, obstacle: &Obstacle) -> Separation {
        let mut best = self.max_separation(obstacle);
        if best.gap >= 0.0 {
            let nearest = self.closest_features(obstacle);
            best = if nearest.gap > 0.0 { nearest } else { best };
        }
        Separation { gap: best.gap - obstacle.radius, ..best }
    }

    /// Returns the separation, but may underestimate a positive gap if neither shape has a radius.
    pub(super) fn separation_lower_bound(&self, obstacle: &Obstacle) -> Separation {
        let by_axes = (obstacle.radius == 0.0).then(|| self.max_separation(obstacle));
        by_axes.filter(|best| best.gap != 0.0).unwrap_or_else(|| self.separation_from(obstacle))
    }

    /// Runs the separating axis test on the two cores. The obstacle's normals win ties.
    fn max_separation(&self, &Obstacle { start, end, .. }: &Obstacle) -> Separation {
        let mut best: Option<Separation> = None;
        let mut consider = |normal: DVec2, scaled_gap: f64, length: f64| {
            if length > 0.0 && best.is_none_or(|best| scaled_gap / length > best.gap) {
                best = Some(Separation { gap: scaled_gap / length, normal: normal / length });
            }
        };
        let length = start.distance(end);
        for normal in [(end - start).perp(), (start - end).perp()] {
            consider(normal, normal.dot(self.support_against(normal) - start), length);
        }
        for corner in self.corners {
            let height_of = |point: DVec2| corner.normal().dot(point - corner.point);
            consider(-corner.normal(), height_of(start).min(height_of(end)), corner.side_length);
        }
        best.unwrap_or(Separation { gap: 0.0, normal: DVec2::Y })
    }

    fn closest_features(&self, &Obstacle { start, end, .. }: &Obstacle) -> Separation {
        let mut nearest = Separation { gap: f64::INFINITY, normal: DVec2::Y };
        let length = start.distance(end);
        for corner in self.corners {
            let (gap, away) = offset_from_segment(corner.point, [start, end], length);
            if gap < nearest.gap {
                nearest = Separation { gap, normal: away };
            }
        }
        for corner in self.corners.iter().filter(|corner| corner.side_length > 0.0) {
            for point in [start, end] {
                let side = [corner.point, corner.next];
                let (gap, away) = offset_from_segment(point, side, corner.side_length);
                if gap < nearest.gap {
                    nearest = Separation { gap, normal: -away };
                }
            }
        }
        Separation { normal: nearest.normal.normalize_or(DVec2::Y), ..nearest }
    }

    /// Visits pieces that cover the boundary of the Minkowski difference with a primitive, and may
    /// extend inside it. Each is a segment with radius 0, or a circle with both ends at its centre.
    pub fn for_each_boundary(&self, primitive: &Primitive, mut visit: impl FnMut([DVec2; 2], f64)) {
        let Obstacle { start, end, radius } = self.obstacle(primitive);
        if let Some(left) = (end - start).perp().try_normalize() {
            for normal in [left, -left] {
                let shift = normal * radius - self.support_against(normal);
                visit([start + shift, end + shift], 0.0);
            }
        }
        for corner in self.corners {
            for (point, other) in [(start, end), (end, start)] {
                // Only the endpoint nearer to a side can touch it, or both if they are parallel.
                let rounding = 1e-9 * corner.side_length * start.distance(end);
                if corner.side_length > 0.0 && corner.normal().dot(point - other) <= rounding {
                    let shift = point - corner.normal() * (radius / corner.side_length);
                    visit([shift - corner.point, shift - corner.next], 0.0);
                }
                if radius > 0.0 {
                    visit([point - corner.point; 2], radius);
                }
            }
        }
    }

    /// Returns the contact point on a primitive's surface, for a contact with this unit normal.
    pub fn contact_point(&self, primitive: &Primitive, normal: DVec2) -> Vec2 {
        self.feature(primitive, DVec2::ZERO, normal, 0.0).point
    }

    /// True if a contact with this normal includes part of the flat side, not just an endpoint.
    pub fn touches_side(&self, primitive: &Primitive, normal: DVec2) -> bool {
        self.feature(primitive, DVec2::ZERO, normal, 0.0).vertex.is_none()
    }

    /// Returns the contact after a translation by `offset`, for a normal of any length. A contact
    /// within `margin` of an endpoint snaps to it. Parallel sides give their overlap's midpoint.
    #[inline(always)]
    pub(super) fn feature(
        &self,
        primitive: &Primitive,
        offset: DVec2,
        normal: DVec2,
        margin: f64,
    ) -> Feature {
        let capsule = primitive.as_capsule();
        let Obstacle { start, end, .. } = self.obstacle(primitive);
        let on_surface = |point: DVec2| match primitive {
            Primitive::Edge(edge) => edge.round_onto(point),
            Primitive::Round(round) => {
                (point + normal.normalize() * f64::from(round.radius())).as_vec2()
            }
        };
        let at_end = |is_last: bool| {
            let vertex = capsule.ends[usize::from(is_last)];
            Feature { point: on_surface(vertex.as_dvec2()), vertex: Some(vertex) }
        };
        let (along, tolerance) = (end - start, PARALLEL * normal.abs().max_element());
        let (rise, size) = (normal.dot(along), along.abs().max_element());
        if rise.abs() >= tolerance * size {
            return at_end(rise > 0.0);
        }

        // Project the core's support points onto the edge, in units scaled by the edge's length.
        let heights = self.corners.iter().map(|corner| normal.dot(corner.point));
        let lowest = heights.fold(f64::INFINITY, fast_min) + tolerance * self.extent.outer_radius;
        let (mut first, mut last) = (f64::INFINITY, f64::NEG_INFINITY);
        for corner in self.corners {
            // An infinite penalty excludes every other vertex from both bounds, without a branch.
            let is_above = u64::from(normal.dot(corner.point) > lowest);
            let penalty = f64::from_bits(is_above * f64::INFINITY.to_bits());
            let projection = along.dot(corner.point + offset - start);
            (first, last) =
                (fast_min(projection + penalty, first), fast_max(projection - penalty, last));
        }
        let (length_squared, margin) = (along.length_squared(), margin * size);
        if (last <= margin) | (first >= length_squared - margin) {
            return at_end(last > margin);
        }
        let fraction =
            0.5 * (fast_max(first, 0.0) + fast_min(last, length_squared)) / length_squared;
        Feature { point: on_surface(capsule.start().as_dvec2() + along * fraction), vertex: None }
    }
}

/// Returns a point's distance from a segment, and an unnormalised direction from segment to point.
#[inline(always)]
pub fn offset_from_segment(point: DVec2, [start, end]: [DVec2; 2], length: f64) -> (f64, DVec2) {
    let (along, from_start, from_end) = (end - start, point - start, point - end);
    if along.dot(from_start) <= 0.0 {
        (from_start.length(), from_start)
    } else if along.dot(from_end) >= 0.0 {
        (from_end.length(), from_end)
    } else {
        let to_left = along.perp_dot(from_start);
        (to_left.abs() / length, along.perp() * to_left.signum())
    }
}
