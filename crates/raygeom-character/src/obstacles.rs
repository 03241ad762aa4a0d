//! The scene as one character meets it: solid objects, and one-way platforms from above.

use crate::one_way::OneWayFilter;
use crate::one_way_surface::OneWaySurface;
use crate::queries::{objects_on, one_ways, solids};
use crate::settings::{Settings, Upright};
use raygeom_scene::{GeometryError, Hit, Object, ObjectId, Query, Ray, Scene, Vec2};

pub(crate) struct Obstacles<'a, T> {
    pub scene: &'a Scene<T>,
    pub settings: &'a Settings,
    pub upright: Upright,
    /// A point of the one-way surface that the character is dropping through.
    pub dropped_from: Option<Vec2>,
    /// The characters that this one lifts, and that therefore do not block it.
    pub riders: &'a [Hit],
}

impl<T> Clone for Obstacles<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Obstacles<'_, T> {}

impl<T> Obstacles<'_, T> {
    /// Moves the body in a straight line up to its first hit that `accepts` passes, and returns where it stops.
    ///
    /// `peak` is the greatest height along `up` that the body's feet have had since it left its last floor.
    pub fn sweep(
        &self,
        [from, to]: [Vec2; 2],
        peak: f32,
        accepts: Option<&dyn Fn(&Hit) -> bool>,
    ) -> Result<(Vec2, Option<Hit>), GeometryError> {
        let Settings { solid_layers, one_way_layers, soft_layers, .. } = *self.settings;
        self.sweep_among(
            objects_on(self.scene, self.settings, solid_layers | one_way_layers, soft_layers),
            [from, to],
            peak,
            accepts,
        )
    }

    /// Sweeps as [`Self::sweep`] does, among the objects of a query.
    pub fn sweep_among(
        &self,
        query: Query<'_, T, impl Fn(ObjectId, &Object<T>) -> bool + Clone>,
        [from, to]: [Vec2; 2],
        peak: f32,
        accepts: Option<&dyn Fn(&Hit) -> bool>,
    ) -> Result<(Vec2, Option<Hit>), GeometryError> {
        if to == from {
            return Ok((from, None));
        }
        let path = Ray::between(from, to)?;
        let query = query.matching(|id, _| !self.is_rider(id));
        // A filter on hits makes every sweep slower.
        let hit = if self.settings.one_way_layers == 0 && accepts.is_none() {
            query.sweep_body(&self.settings.body, &path)
        } else {
            let filter = OneWayFilter {
                surface: self.one_way_surface(),
                path,
                peak: peak.max(self.upright.feet_height(from)),
                dropped_from: self.dropped_from,
            };
            let resolve = |hit: &Hit| {
                if self.settings.is_one_way(&self.scene[hit.object]) {
                    filter.resolve(hit)
                } else {
                    Some(*hit)
                }
            };
            let query = query.accepting(|hit, _| {
                accepts.is_none_or(|accepts| accepts(hit)) && resolve(hit).is_some()
            });
            query.sweep_body(&self.settings.body, &path).map(|hit| resolve(&hit).unwrap_or(hit))
        };
        Ok((hit.map_or(to, |hit| path.point_at(hit.distance)), hit))
    }

    pub fn one_way_surface(&self) -> OneWaySurface<'_, T> {
        OneWaySurface { scene: self.scene, settings: self.settings, upright: self.upright }
    }

    pub fn is_rider(&self, id: ObjectId) -> bool {
        self.riders.iter().any(|rider| rider.object == id)
    }

    /// Returns the normal of the top surface just beside a hit, on the side that has the sign of `side`. The surface
    /// may be that of a neighbouring object, if both are solid or both are one-way.
    pub fn find_top_normal(&self, hit: &Hit, side: f32) -> Option<Vec2> {
        let up = self.upright.up;
        let length = self.upright.probe_length();
        let point = hit.point + up.perp() * length.copysign(side);
        let ray = Ray::between(point + up * 4.0 * length, point - up * 4.0 * length).ok()?;
        let top = if self.settings.is_one_way(&self.scene[hit.object]) {
            one_ways(self.scene, self.settings).cast(&ray)
        } else {
            solids(self.scene, self.settings).cast(&ray)
        };
        top.filter(|top| !top.started_inside).map(|top| top.normal)
    }
}
