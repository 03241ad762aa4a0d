//! Advancing a projectile by one frame.
//!
//! The end of a frame's path is rounded to `f32`, which can put it beyond a thin wall that the exact ray stops
//! short of. So the segment that is tested is the one to that rounded end.

use crate::bounce::magnitude_and_ulp;
use crate::search::Search;
use crate::{GeometryError, Hit, Object, ObjectId, Query, Ray, ThickRay, Vec2};
use raygeom_core::internal::check_finite_length;

/// A projectile that is still ricocheting after this many hits in one call goes no further until the next.
const MAX_RICOCHETS: usize = 64;

/// A projectile's position and direction after a call to [`Query::advance`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flight {
    /// The projectile's new position, which is reachable along its path without touching any
    /// object.
    pub position: Vec2,
    /// The projectile's unit direction, after any ricochets.
    pub direction: Vec2,
    /// The hit that stopped the projectile, or `None` if it is still in flight. The hit's distance
    /// is measured from the last ricochet, if there was one.
    pub stopped_by: Option<Hit>,
}

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Advances a projectile by `length` world units, with ricochets. It never tunnels through a
    /// wall, even by rounding error.
    ///
    /// The projectile is a [`Ray`] or a [`ThickRay`], whose own maximum distance is ignored.
    /// `ricochets` is called for each hit, in order, and returns true to bounce off the surface or
    /// false to stop just short of it. A projectile that starts inside an object, or is stuck in a
    /// gap, always stops. After 64 ricochets in one call, the rest of `length` is dropped.
    ///
    /// ```
    /// # use raygeom_scene::{Object, Ray, Scene, Segment, Vec2};
    /// let scene = Scene::build([Object::new(Segment::new([4.0, -9.0], [4.0, 9.0])?, "steel")]);
    /// let bullet = Ray::new([0.0, 0.0], [1.0, 0.0])?;
    /// let flight = scene.query().advance(bullet, 6.0, |hit| *scene[hit.object].data() == "steel")?;
    /// assert!(flight.position.distance(Vec2::new(2.0, 0.0)) < 1e-5 && flight.stopped_by.is_none());
    /// let next_frame = Ray::new(flight.position, flight.direction)?;
    /// # Ok::<(), raygeom_scene::GeometryError>(())
    /// ```
    ///
    /// # Errors
    /// If the length is negative or is not finite, or the projectile would go beyond ±10¹².
    pub fn advance(
        &self,
        projectile: impl Into<ThickRay>,
        length: f32,
        mut ricochets: impl FnMut(&Hit) -> bool,
    ) -> Result<Flight, GeometryError> {
        let (thick, length) = (projectile.into(), check_finite_length("length", length)?);
        let ray =
            Ray::new(thick.ray().origin(), thick.ray().direction())?.with_max_distance(length)?;
        self.search().advance(ThickRay::new(ray, thick.radius())?, &mut ricochets)
    }
}

impl Search<'_> {
    fn advance(
        &self,
        mut leg: ThickRay,
        ricochets: &mut dyn FnMut(&Hit) -> bool,
    ) -> Result<Flight, GeometryError> {
        let at = |position, leg: &ThickRay, stopped_by| Flight {
            position,
            direction: leg.ray().direction(),
            stopped_by,
        };
        for _ in 0..MAX_RICOCHETS {
            let Some(hit) = self.sweep(&leg) else {
                return Ok(at(self.clear_end(&leg)?, &leg, None));
            };
            let Some(next) = ricochets(&hit).then(|| self.bounce(&leg, &hit)).flatten() else {
                let position = self.point_before(&leg, &hit).unwrap_or(leg.ray().origin());
                return Ok(at(position, &leg, Some(hit)));
            };
            leg = next;
        }
        Ok(at(leg.ray().origin(), &leg, None))
    }

    /// Returns a point within a few ULPs of the end of a leg that hits nothing, to which the way is clear.
    fn clear_end(&self, leg: &ThickRay) -> Result<Vec2, GeometryError> {
        let (start, radius) = (leg.ray().origin(), leg.radius());
        let end = leg.ray().point_at(leg.ray().max_distance());
        let rounded = ThickRay::new(Ray::between(start, end)?, radius)?;
        // A sweep is inexact, so ending clear does not prove that the next sweep starts clear.
        let at_end = ThickRay::new(Ray::between(end, end)?, radius)?;
        let hit = self.sweep(&rounded).or_else(|| (radius > 0.0).then(|| self.sweep(&at_end))?);
        let Some(hit) = hit else { return Ok(end) };
        // Only rounding has caused this hit. Stopping at it could stall a projectile that skims along a wall.
        let (_, ulp) = magnitude_and_ulp(end, &hit, radius);
        let away = if hit.started_inside { -leg.ray().direction() } else { hit.normal };
        let mut nudged = [1.0, 2.0, 4.0, 16.0].into_iter().map(|ulps| end + away * ulps * ulp);
        let clear = nudged.find(|&end| self.is_clear(start, end, radius));
        Ok(clear.or_else(|| self.point_before(&rounded, &hit)).unwrap_or(start))
    }
}
