//! Ray parameters (*times*) that can be compared exactly.

use crate::Ray;
use crate::exact::{ExactVector, Side, difference_of_products, dot, orientation, vector};
use core::cmp::Ordering;
use glam::Vec2;

/// The relative error bound of a rounded time: a quotient of two values, each within 2⁻²⁹.
pub(crate) const TIME_ERROR: f64 = 1.0 / (1 << 28) as f64;

/// A ray parameter, with the geometry that defines it so that near ties can be resolved exactly.
#[derive(Clone, Copy, Debug)]
pub struct Time {
    /// The approximate value, whose sign is exact.
    pub(crate) rounded: f64,
    source: Source,
}

#[derive(Clone, Copy, Debug)]
enum Source {
    /// The orthogonal projection of a point onto the ray's line.
    Projection(Vec2),
    /// The intersection with an edge, directed from the ray's left to its right.
    Crossing(ExactVector),
    /// The intersection with a curve, which is irrational in general and has no exact order.
    Curve,
}

impl Time {
    /// A time later than any other.
    pub const NEVER: Self = Self { rounded: f64::MAX, source: Source::Curve };

    pub(crate) fn start(ray: &Ray) -> Self {
        Self { rounded: 0.0, source: Source::Projection(ray.origin()) }
    }

    /// Returns the time of a vertex that lies on the ray's line.
    #[inline]
    pub(crate) fn at_vertex(ray: &Ray, vertex: Vec2) -> Self {
        let velocity = ray.velocity();
        let axis = usize::from(velocity.x.abs() < velocity.y.abs());
        let time_from = |point| vector(point, vertex).rounded()[axis] / velocity[axis];
        let rounded = ray.correct_near_end(time_from(ray.origin()), |end| time_from(end) > 0.0);
        Self { rounded, source: Source::Projection(vertex) }
    }

    /// Returns the time of the ray's closest approach to `point`.
    pub(crate) fn at_projection(ray: &Ray, point: Vec2) -> Self {
        let ahead_of = |from| dot(ray.vector(), vector(from, point));
        let time = ahead_of(ray.origin()) / ray.velocity().length_squared();
        let rounded = ray.correct_near_end(time, |end| ahead_of(end) > 0.0);
        Self { rounded, source: Source::Projection(point) }
    }

    pub(crate) fn at_crossing(rounded: f64, left_end: Vec2, right_end: Vec2) -> Self {
        Self { rounded, source: Source::Crossing(vector(left_end, right_end)) }
    }

    pub(crate) fn at_curve(rounded: f64) -> Self {
        Self { rounded, source: Source::Curve }
    }

    /// True if the time can be [compared](Self::compare) exactly.
    pub fn is_exact(&self) -> bool {
        !matches!(self.source, Source::Curve)
    }

    /// True if the time is zero, at the ray's origin.
    pub fn is_start(&self) -> bool {
        self.rounded == 0.0
    }

    /// True if the ray is a segment and the time is exactly at its end.
    pub fn is_end(&self, ray: &Ray) -> bool {
        self.is_exact()
            && ray.end().is_some_and(|end| self.compare(&Self::at_vertex(ray, end), ray).is_eq())
    }

    /// Returns the distance to report for this time.
    pub fn distance(&self, ray: &Ray) -> f32 {
        if self.is_start() { 0.0 } else { ray.rounded_distance(self.rounded) }
    }

    /// Compares two times on the same ray. The order is exact unless either is on a curve.
    pub fn compare(&self, other: &Self, ray: &Ray) -> Ordering {
        use Source::{Crossing, Curve, Projection};
        let by_sign = |value: f64| (value + 0.0).total_cmp(&0.0);
        let difference = self.rounded - other.rounded;
        if difference.abs() >= 2.0 * TIME_ERROR * self.rounded.abs() {
            return by_sign(difference);
        }
        let on_line =
            |edge: ExactVector, point| orientation(edge.tail, edge.head, point) == Side::On;
        // Each time is a fraction with a positive denominator (see `time_at_line`), so compare by
        // cross-multiplying. A projection is the crossing of the perpendicular through its point.
        let compare_lines = |[(a, on_a), (b, on_b)]: [(ExactVector, Vec2); 2]| {
            let (to_a, to_b) = (vector(ray.origin(), on_a), vector(ray.origin(), on_b));
            by_sign(difference_of_products([a, to_a, b, ray.vector()], [b, to_b, a, ray.vector()]))
        };
        match (self.source, other.source) {
            (Curve, _) | (_, Curve) => by_sign(difference),
            (Projection(a), Projection(b)) => by_sign(dot(ray.vector(), vector(b, a))),
            (Crossing(a), Crossing(b)) if on_line(a, b.tail) && on_line(a, b.head) => {
                Ordering::Equal
            }
            (Crossing(a), Crossing(b)) => compare_lines([(a, a.tail), (b, b.tail)]),
            (Crossing(_), Projection(_)) => other.compare(self, ray).reverse(),
            (Projection(a), Crossing(b)) if on_line(b, a) && ray.side(a) == Side::On => {
                Ordering::Equal
            }
            (Projection(a), Crossing(b)) => {
                compare_lines([(ray.vector().perp().reversed(), a), (b, b.tail)])
            }
        }
    }
}
