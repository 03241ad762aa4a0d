//! The calls that sweep a circle or any other body along a ray.

use crate::hit::sort_with_closest_first;
use crate::index::Mailbox;
use crate::search::Search;
use crate::{Body, Hit, Object, ObjectId, Query, Ray, ThickRay};
use raygeom_core::internal::{Impact, PlacedBody, Sweep, Ties};

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns a swept circle's first hit (a circle cast), or `None` for a miss.
    ///
    /// The hit's distance is how far the circle's centre travels, and its point is the point of
    /// contact.
    pub fn sweep(&self, thick: &ThickRay) -> Option<Hit> {
        self.search().sweep(thick)
    }

    /// Returns a swept circle's first hit on each object along its path. The closest hit comes
    /// first, and the rest are sorted by distance, then by id.
    pub fn sweep_all(&self, thick: &ThickRay) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.sweep_all_into(thick, &mut hits);
        hits
    }

    /// Overwrites `hits` with a swept circle's first hit on each object, closest first. This is
    /// [`sweep_all`](Self::sweep_all) with a reusable buffer.
    pub fn sweep_all_into(&self, thick: &ThickRay, hits: &mut Vec<Hit>) {
        let (search, ray) = (self.search(), thick.ray());
        if thick.radius() == 0.0 {
            search.cast_all(ray, hits);
        } else {
            search.sweep_all(PlacedBody::circle(ray.origin(), thick.radius()), ray, hits);
        }
    }

    /// Returns the first hit of a body whose origin moves along the ray (a shape cast), or `None`
    /// for a miss.
    ///
    /// The body does not rotate as it moves. The hit's distance is how far the body travels. Where
    /// two flat sides meet, the hit's point is the middle of their overlap.
    pub fn sweep_body(&self, body: &Body, ray: &Ray) -> Option<Hit> {
        self.search().sweep_body(body, ray)
    }

    /// Returns the first hit on each object for a body whose origin moves along the ray. The
    /// closest hit comes first, and the rest are sorted by distance, then by id.
    pub fn sweep_body_all(&self, body: &Body, ray: &Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.sweep_body_all_into(body, ray, &mut hits);
        hits
    }

    /// Overwrites `hits` with a swept body's first hit on each object, closest first. This is
    /// [`sweep_body_all`](Self::sweep_body_all) with a reusable buffer.
    pub fn sweep_body_all_into(&self, body: &Body, ray: &Ray, hits: &mut Vec<Hit>) {
        self.search().sweep_all(PlacedBody::new(body, ray.origin()), ray, hits);
    }
}

impl Search<'_> {
    pub fn sweep(&self, thick: &ThickRay) -> Option<Hit> {
        let ray = thick.ray();
        if thick.radius() == 0.0 {
            self.cast(ray)
        } else {
            self.sweep_placed(PlacedBody::circle(ray.origin(), thick.radius()), ray)
        }
    }

    fn sweep_body(&self, body: &Body, ray: &Ray) -> Option<Hit> {
        self.sweep_placed(PlacedBody::new(body, ray.origin()), ray)
    }

    #[inline(always)]
    fn sweep_placed(&self, body: PlacedBody<'_>, ray: &Ray) -> Option<Hit> {
        self.first_impact(&self.sweep_along(body, ray)).map(|(hit, _)| hit)
    }

    fn sweep_all(&self, body: PlacedBody<'_>, ray: &Ray, hits: &mut Vec<Hit>) {
        hits.clear();
        let sweep = &self.sweep_along(body, ray);
        self.for_each_near(
            &sweep.path,
            sweep.bounds.bounding_radius,
            sweep.max_distance,
            Some(Mailbox::default()),
            &mut |key| {
                let mut ties = Ties::new(sweep);
                self.add_impacts(key, sweep, &mut ties);
                hits.extend(ties.hit(sweep).map(|(id, hit, _)| Hit::new(id, hit)));
                sweep.max_distance
            },
        );
        sort_with_closest_first(hits, self.first_impact(sweep).map(|(hit, _)| hit));
    }

    #[inline(always)]
    fn sweep_along<'a>(&self, body: PlacedBody<'a>, ray: &Ray) -> Sweep<'a> {
        Sweep::along(body, ray, self.hit_rules.allows_touch.then(|| body.slop()))
    }

    /// Returns the closest hit, and its unrounded form.
    #[inline(always)]
    pub(super) fn first_impact(&self, sweep: &Sweep<'_>) -> Option<(Hit, Impact)> {
        let mut ties = Ties::new(sweep);
        self.find_impacts(sweep, &mut ties);
        ties.hit(sweep).map(|(id, hit, impact)| (Hit::new(id, hit), impact))
    }
}
