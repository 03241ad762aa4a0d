//! Continuing a ray from a hit without self-intersection.
//!
//! A hit point is rounded, so half the time it lies on or behind the wall, and a ray from there
//! sticks or tunnels. No fixed offset is safe in a tight corner either. So each candidate point is
//! verified by an exact cast from the original ray's origin.

use crate::search::Search;
use crate::{Hit, Object, ObjectId, Query, Ray, ThickRay, Vec2};

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns a point just short of a ray's hit, from which a new ray can start without
    /// self-intersection. Returns `None` if the ray started inside.
    ///
    /// The segment from the ray's origin to the point hits nothing in this query. The point is
    /// usually a few ULPs from the hit, and at worst is the ray's origin. `hit` must come from this
    /// query's [`cast`](Self::cast).
    pub fn point_before(&self, ray: &Ray, hit: &Hit) -> Option<Vec2> {
        self.search().point_before(&(*ray).into(), hit)
    }

    /// Returns the ray reflected at `hit`, which must be its closest hit in this query.
    ///
    /// The new ray starts just short of the surface, at [`point_before`](Self::point_before), and
    /// has the remaining maximum distance. A ray that enters a gap that closes to nothing, as
    /// between two tangent circles, is reversed. Returns `None` if the ray started inside an
    /// object, or was already stuck in such a gap.
    pub fn bounce(&self, ray: &Ray, hit: &Hit) -> Option<Ray> {
        self.search().bounce(&(*ray).into(), hit).map(|thick| *thick.ray())
    }

    /// Returns a position for a swept circle's centre just short of its hit, where the circle is
    /// free to move on. Returns `None` if the circle started inside.
    ///
    /// `hit` must come from this query's [`sweep`](Self::sweep).
    pub fn point_before_sweep(&self, thick: &ThickRay, hit: &Hit) -> Option<Vec2> {
        self.search().point_before(thick, hit)
    }

    /// Returns the swept circle reflected at `hit`, which must come from this query's
    /// [`sweep`](Self::sweep).
    ///
    /// The new sweep starts just short of the surface, and has the remaining maximum distance. A
    /// circle that enters a gap no wider than itself is reversed. Returns `None` if the circle
    /// started inside an object, or was already stuck in such a gap.
    pub fn bounce_sweep(&self, thick: &ThickRay, hit: &Hit) -> Option<ThickRay> {
        self.search().bounce(thick, hit)
    }
}

/// Returns the magnitude of the values at a hit, and 1 to 2 ULPs of that magnitude.
pub(crate) fn magnitude_and_ulp(center: Vec2, hit: &Hit, radius: f32) -> (f32, f32) {
    let magnitude = center.abs().max_element().max(hit.distance).max(radius);
    (magnitude, (magnitude * f32::EPSILON).max(f32::MIN_POSITIVE))
}

impl Search<'_> {
    pub fn bounce(&self, thick: &ThickRay, hit: &Hit) -> Option<ThickRay> {
        /// The sine of about 8°. A ray escapes any wider corner within two dozen reflections.
        const NARROW: f32 = 0.14;
        let (incoming, radius) = (thick.ray().direction(), thick.radius());
        let from = self.point_before(thick, hit)?;
        let toward = |direction: Vec2, range: f32| {
            ThickRay::new(Ray::new(from, direction).ok()?.with_max_distance(range).ok()?, radius)
                .ok()
        };
        let range_left = (thick.ray().max_distance() - hit.distance).max(0.0);
        let (outgoing, grazing_sine) = (incoming.reflect(hit.normal), -incoming.dot(hit.normal));
        if grazing_sine > NARROW {
            return toward(outgoing, range_left);
        }

        // A grazing hit barely deflects a ray, so between two surfaces it would bounce in place.
        // Tangent curves stay within rounding error of each other for about √(magnitude · ULP).
        let center = hit.point + hit.normal * radius;
        let (magnitude, ulp) = magnitude_and_ulp(center, hit, radius);
        let probe_range = 2.0 * from.distance(center) + 4.0 * magnitude.sqrt() * ulp.sqrt();
        let is_pinched = self.sweep(&toward(outgoing, probe_range)?).is_some_and(|next| {
            let is_opposite = next.normal.dot(hit.normal) < 0.0
                && next.normal.perp_dot(hit.normal).abs() < NARROW;
            let narrows_ahead = incoming.dot(next.normal + hit.normal) <= 0.0;
            // A ray too shallow to be deflected in `f32` may instead hit the same surface again.
            let is_undeflected = grazing_sine <= f32::EPSILON;
            (is_undeflected || (is_opposite && narrows_ahead))
                && next.distance * grazing_sine <= 16.0 * ulp
        });
        match (is_pinched, hit.distance > probe_range) {
            (true, true) => toward(-incoming, range_left),
            (true, false) if grazing_sine <= f32::EPSILON => None,
            _ => toward(outgoing, range_left),
        }
    }

    pub fn point_before(&self, thick: &ThickRay, hit: &Hit) -> Option<Vec2> {
        if hit.started_inside {
            return None;
        }
        let (ray, radius) = (thick.ray(), thick.radius());
        let center = hit.point + hit.normal * radius;
        let (_, ulp) = magnitude_and_ulp(center, hit, radius);
        let steps = std::iter::successors(Some(ulp), |step| Some(step * 2.0));
        // Moving off the wall suits a grazing ray, and straight back suits a narrow corner's tip.
        let directions = [hit.normal - ray.direction(), -ray.direction()];
        let mut candidates = steps
            .take_while(|&step| step < hit.distance)
            .flat_map(|step| directions.map(|direction| center + direction * step));
        let clear = candidates.find(|&point| self.is_clear(ray.origin(), point, radius));
        Some(clear.unwrap_or(ray.origin()))
    }

    /// True if a circle touches nothing on its way between two points.
    pub fn is_clear(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        let is_free =
            |start| match Ray::between(start, to).and_then(|path| ThickRay::new(path, radius)) {
                Ok(path) if radius == 0.0 => !self.is_blocked(path.ray()),
                Ok(path) => self.sweep(&path).is_none(),
                Err(_) => false,
            };
        // A sweep is inexact, so ending clear does not prove that the next sweep starts clear.
        is_free(from) && (radius == 0.0 || is_free(to))
    }
}
