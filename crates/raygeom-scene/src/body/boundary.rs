//! The boundary of a Minkowski difference: the translations that leave a body touching an edge.
//!
//! The minimum translation out of several edges ends on one piece of it, or where two intersect.

use glam::DVec2;
use raygeom_core::internal::offset_from_segment;

/// A piece of the boundary, relative to the body's position.
#[derive(Clone, Copy)]
pub(super) enum Boundary {
    Side([DVec2; 2]),
    /// An arc's centre and radius. The arc is treated as a full circle.
    Arc(DVec2, f64),
}

impl Boundary {
    /// Converts a piece from `PlacedBody::for_each_boundary`.
    pub fn new(ends: [DVec2; 2], radius: f64) -> Self {
        if radius > 0.0 { Self::Arc(ends[0], radius) } else { Self::Side(ends) }
    }

    /// Returns the piece's closest point to the origin.
    pub fn nearest(&self) -> DVec2 {
        match *self {
            Self::Side(ends @ [start, end]) => {
                let (distance, away) = offset_from_segment(DVec2::ZERO, ends, start.distance(end));
                away.normalize_or_zero() * -distance
            }
            Self::Arc(center, radius) => center - center.normalize_or(DVec2::NEG_Y) * radius,
        }
    }

    /// Returns the points at which two pieces intersect.
    pub fn intersections(&self, other: &Self) -> impl Iterator<Item = DVec2> + use<> {
        let on_side = |[start, end]: [DVec2; 2], fraction: f64| {
            (0.0..=1.0).contains(&fraction).then(|| start + (end - start) * fraction)
        };
        let points = match (*self, *other) {
            (Self::Side(first @ [a, b]), Self::Side([c, d])) => {
                let divisor = (b - a).perp_dot(d - c);
                let on_second = on_side([c, d], (c - a).perp_dot(b - a) / divisor);
                [on_second.and(on_side(first, (c - a).perp_dot(d - c) / divisor)), None]
            }
            (Self::Side(ends @ [a, b]), Self::Arc(center, radius))
            | (Self::Arc(center, radius), Self::Side(ends @ [a, b])) => {
                let (along, offset) = (b - a, center - a);
                let (length_squared, across) = (along.length_squared(), along.perp_dot(offset));
                let root = f64::sqrt(radius * radius * length_squared - across * across);
                [-root, root].map(|root| on_side(ends, (along.dot(offset) + root) / length_squared))
            }
            (Self::Arc(a, first), Self::Arc(b, second)) => {
                // The intersections lie on a line perpendicular to the one between the centres.
                let length_squared = a.distance_squared(b);
                let fraction = 0.5 + (first * first - second * second) / (2.0 * length_squared);
                let root = f64::sqrt(first * first / length_squared - fraction * fraction);
                [-root, root].map(|root| Some(a + (b - a) * fraction + (b - a).perp() * root))
            }
        };
        // Disjoint pieces give the square root of a negative number, or 0/0.
        points.into_iter().flatten().filter(|point| point.is_finite())
    }
}
