//! The slab test: a ray against a box.
//!
//! A box is the intersection of two slabs. A ray is inside from the latest entry to the first exit.
//!
//! ```text
//!               │  x slab  │    ↗
//!      ─────────┼──────────┼──●─────  y exit
//!               │          │╱
//!       y slab  │   box    ●  x exit, the earliest
//!               │        ╱ │
//!      ─────────┼──────●───┼────────  y entry, the latest
//!               │    ╱     │
//!               │  ╱       │
//!      x entry  ●╱         │
//!             ╱ │          │
//! ```

use crate::{Aabb, Ray};

/// The interval of a ray's line inside a slab or a box, as signed distances from the ray's origin.
///
/// The distances are in world units and are not clamped: a negative one lies behind the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Span {
    /// The distance at which the ray's line enters the slab or box. Negative if behind the origin.
    pub entry: f32,
    /// The distance at which the ray's line exits the slab or box. Negative if behind the origin.
    pub exit: f32,
}

/// A [`Span`] measured in multiples of the ray's direction.
#[derive(Clone, Copy)]
struct Times {
    entry: f64,
    exit: f64,
}

impl Aabb {
    /// True if the ray hits the box. The test is exact.
    pub fn is_hit_by(&self, ray: &Ray) -> bool {
        self.times_inside(ray).is_some()
    }

    /// Returns the distance at which the ray hits the box, or `None` for a miss. The distance is 0
    /// if the ray starts in or on the box.
    pub fn distance_along(&self, ray: &Ray) -> Option<f32> {
        let Times { entry, .. } = self.times_inside(ray)?;
        if entry > 0.0 { ray.distance_at(entry) } else { Some(0.0) }
    }

    /// Returns the distances at which the ray's line enters and exits the box, or `None` if the ray
    /// misses. They are not clamped to the ray, so the entry is negative from inside the box.
    pub fn span(&self, ray: &Ray) -> Option<Span> {
        self.times_inside(ray).map(|times| times.to_span(ray))
    }

    /// Returns the intervals of the ray's line in the x slab and the y slab, even for a miss.
    ///
    /// A line parallel to a slab gives -∞ to ∞ if it is inside the slab, and `None` otherwise.
    pub fn slab_spans(&self, ray: &Ray) -> [Option<Span>; 2] {
        [0, 1].map(|axis| self.times_in_slab(ray, axis).map(|times| times.to_span(ray)))
    }

    fn times_inside(&self, ray: &Ray) -> Option<Times> {
        let (x, y) = (self.times_in_slab(ray, 0)?, self.times_in_slab(ray, 1)?);
        let latest_entry = x.entry.max(y.entry);
        let earliest_exit = x.exit.min(y.exit);

        let exit_is_not_behind = earliest_exit >= 0.0;
        let exit_is_not_before_entry = if within_rounding_error(latest_entry, earliest_exit) {
            // The ray is within rounding error of a corner, so use exact orientation tests.
            self.straddles(|corner| ray.side(corner))
        } else {
            latest_entry <= earliest_exit
        };
        let entry_is_in_range = latest_entry <= 0.0 || self.is_reached(ray, latest_entry);

        (exit_is_not_behind && exit_is_not_before_entry && entry_is_in_range)
            .then_some(Times { entry: latest_entry.min(earliest_exit), exit: earliest_exit })
    }

    fn times_in_slab(&self, ray: &Ray, axis: usize) -> Option<Times> {
        let origin = f64::from(ray.origin()[axis]);
        let to_min = f64::from(self.min()[axis]) - origin;
        let to_max = f64::from(self.max()[axis]) - origin;
        let velocity = ray.velocity()[axis];

        if velocity == 0.0 {
            // Dividing would give 0/0 for a ray that runs along a face.
            let always = Times { entry: f64::NEG_INFINITY, exit: f64::INFINITY };
            return (to_min <= 0.0 && 0.0 <= to_max).then_some(always);
        }
        let (at_min, at_max) = (to_min / velocity, to_max / velocity);
        Some(Times { entry: at_min.min(at_max), exit: at_min.max(at_max) })
    }

    /// True if `entry` passes the far clip. For a segment, an exact bounding box test confirms it.
    fn is_reached(&self, ray: &Ray, entry: f64) -> bool {
        ray.distance_at(entry).is_some_and(|distance| distance <= ray.max_distance())
            && ray.end().is_none_or(|end| Self::at(end).including(&[ray.origin()]).overlaps(self))
    }
}

/// True if two times are within their rounding error. Each has three roundings of 2⁻⁵³: the offset,
/// the velocity and their quotient.
fn within_rounding_error(a: f64, b: f64) -> bool {
    (a - b).abs() <= 4.0 * f64::EPSILON * a.abs()
}

impl Times {
    fn to_span(self, ray: &Ray) -> Span {
        Span { entry: (self.entry * ray.speed()) as f32, exit: (self.exit * ray.speed()) as f32 }
    }
}
