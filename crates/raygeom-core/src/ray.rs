use crate::GeometryError;
use crate::error::{check_length, check_point, check_vector};
use crate::exact::{ExactVector, Side, vector};
use crate::time::TIME_ERROR;
use glam::{DVec2, Vec2};

/// A ray with an origin, a direction and an optional maximum distance.
///
/// The direction may have any length and is used exactly. Results are distances in world units.
///
/// ```
/// use raygeom_core::{Aabb, Ray};
///
/// let wall = Aabb::new([4.0, -1.0], [5.0, 1.0])?;
/// let ray = Ray::new([0.0, 0.0], [10.0, 0.0])?;
/// assert_eq!(wall.distance_along(&ray), Some(4.0));
/// assert!(!wall.is_hit_by(&ray.with_max_distance(3.0)?));
/// assert!(wall.is_hit_by(&Ray::between([0.0, 0.0], [4.0, 0.0])?));
/// # Ok::<(), raygeom_core::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec2,
    /// The exact direction. In this crate, *time* is the parameter t in `origin + t * vector`.
    vector: ExactVector,
    /// The rounded unit direction, for conservative filters and the normal of a hit from inside.
    unit: Vec2,
    /// The length of `vector`, which is the distance per unit of time.
    speed: f64,
    /// 1 for a segment, which ends exactly at `vector.head`, 0 for a point, and otherwise infinity.
    max_time: f32,
    max_distance: f32,
}

impl Ray {
    /// Creates a ray with no maximum distance. `direction` need not be normalised.
    ///
    /// # Errors
    /// If a number is not finite, the origin is beyond ±10¹² or the direction is zero.
    #[inline]
    pub fn new(origin: impl Into<Vec2>, direction: impl Into<Vec2>) -> Result<Self, GeometryError> {
        let (origin, direction) = (check_point("origin", origin)?, direction.into());
        if check_vector("direction", direction, direction.is_finite())? == Vec2::ZERO {
            return Err(GeometryError::ZeroDirection);
        }
        Ok(Self::unbounded(origin, vector(Vec2::ZERO, direction)))
    }

    /// Creates a ray that is exactly the segment from `start` to `end`, so that line of sight is
    /// symmetric.
    ///
    /// Equal points give a zero-length ray along +x, which acts as a point test.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond ±10¹².
    #[inline]
    pub fn between(start: impl Into<Vec2>, end: impl Into<Vec2>) -> Result<Self, GeometryError> {
        let (start, end) = (check_point("start", start)?, check_point("end", end)?);
        if start == end {
            return Ok(Self { max_time: 0.0, max_distance: 0.0, ..Self::new(start, Vec2::X)? });
        }
        let ray = Self::unbounded(start, vector(start, end));
        Ok(Self { max_time: 1.0, max_distance: ray.speed as f32, ..ray })
    }

    #[inline]
    fn unbounded(origin: Vec2, vector: ExactVector) -> Self {
        Self::with_length(origin, vector, vector.rounded().length())
    }

    #[inline(always)]
    fn with_length(origin: Vec2, vector: ExactVector, speed: f64) -> Self {
        let unit = (vector.rounded() / speed).as_vec2();
        Self { origin, vector, unit, speed, max_time: f32::INFINITY, max_distance: f32::INFINITY }
    }

    /// Limits the ray to hits whose reported distance is at most `max_distance`, in world units.
    ///
    /// The limit may be infinite, and replaces any earlier one. A ray made by
    /// [`between`](Self::between) still stops at its end.
    ///
    /// # Errors
    /// If the distance is negative or NaN.
    #[inline]
    pub fn with_max_distance(self, max_distance: f32) -> Result<Self, GeometryError> {
        let length = (f64::from(self.max_time) * self.speed) as f32;
        Ok(Self { max_distance: check_length("max_distance", max_distance)?.min(length), ..self })
    }

    /// Returns the point where the ray starts.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// Returns the end point given to [`between`](Self::between), or `None` for a ray made by
    /// [`new`](Self::new), even one with a maximum distance.
    #[inline]
    pub fn end(&self) -> Option<Vec2> {
        let end = if self.max_time == 0.0 { self.origin } else { self.vector.head };
        self.max_time.is_finite().then_some(end)
    }

    /// Returns the unnormalised direction given to [`new`](Self::new), or `None` for a ray made by
    /// [`between`](Self::between).
    #[inline]
    pub fn given_direction(&self) -> Option<Vec2> {
        self.max_time.is_infinite().then_some(self.vector.head)
    }

    /// Returns the direction, normalised and rounded to `f32`.
    #[inline]
    pub fn direction(&self) -> Vec2 {
        self.unit
    }

    /// Returns the maximum hit distance, which is infinite for an unbounded ray.
    #[inline]
    pub fn max_distance(&self) -> f32 {
        self.max_distance
    }

    /// Returns the point `distance` world units along the ray, rounded to `f32`. The ray's maximum
    /// distance does not limit it.
    #[inline]
    pub fn point_at(&self, distance: f32) -> Vec2 {
        self.point_at_time(f64::from(distance) / self.speed).as_vec2()
    }

    /// Returns an unbounded ray from `origin` with this ray's direction.
    #[inline(always)]
    pub(crate) fn unbounded_from(&self, origin: Vec2) -> Self {
        Self { origin, max_time: f32::INFINITY, max_distance: f32::INFINITY, ..*self }
    }

    #[inline(always)]
    pub(crate) fn max_time(&self) -> f64 {
        self.max_time.into()
    }

    #[inline(always)]
    pub(crate) fn vector(&self) -> ExactVector {
        self.vector
    }

    #[inline(always)]
    pub(crate) fn velocity(&self) -> DVec2 {
        self.vector.rounded()
    }

    #[inline(always)]
    pub(crate) fn speed(&self) -> f64 {
        self.speed
    }

    #[inline(always)]
    pub(crate) fn point_at_time(&self, time: f64) -> DVec2 {
        self.origin.as_dvec2() + self.velocity() * time
    }

    /// Returns the exact side of the ray's line that `point` lies on.
    #[inline(always)]
    pub(crate) fn side(&self, point: Vec2) -> Side {
        Side::of(self.vector, vector(self.origin, point))
    }

    /// Corrects a time within rounding error of a segment's end, so that it compares exactly with
    /// 1. `lies_beyond` is the exact test of whether the event is past the given endpoint.
    #[inline(always)]
    pub(crate) fn correct_near_end(
        &self,
        time: f64,
        lies_beyond: impl FnOnce(Vec2) -> bool,
    ) -> f64 {
        if self.max_time != 1.0 || (time - 1.0).abs() > TIME_ERROR {
            time
        } else if lies_beyond(self.vector.head) {
            time.max(1f64.next_up())
        } else {
            time.min(1.0)
        }
    }

    /// Returns the distance to report for a positive `time`, or `None` if past a segment's end.
    #[inline(always)]
    pub(crate) fn distance_at(&self, time: f64) -> Option<f32> {
        self.reaches(time).then_some(self.rounded_distance(time))
    }

    #[inline(always)]
    pub(crate) fn reaches(&self, time: f64) -> bool {
        time <= f64::from(self.max_time)
    }

    #[inline(always)]
    pub(crate) fn rounded_distance(&self, time: f64) -> f32 {
        round_distance(time * self.speed)
    }
}

/// Rounds a distance to a positive `f32`. Zero is reserved for contact at the origin.
#[inline(always)]
pub(crate) fn round_distance(distance: f64) -> f32 {
    const MIN_SUBNORMAL: f64 = f32::from_bits(1) as f64;
    (if distance > MIN_SUBNORMAL { distance } else { MIN_SUBNORMAL }) as f32
}

/// Creates a ray without validation, such as a beam of a fan. `speed` must be the direction's
/// length in `f64`, which a scan computes for many beams at once.
#[inline(always)]
pub fn unchecked_ray(origin: Vec2, direction: Vec2, speed: f64, max_distance: f32) -> Ray {
    Ray { max_distance, ..Ray::with_length(origin, vector(Vec2::ZERO, direction), speed) }
}
