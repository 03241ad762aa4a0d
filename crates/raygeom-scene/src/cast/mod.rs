//! Casts of thin rays: the closest hit, any hit, and all hits.
//!
//! A cast traverses the BVH, runs the [`narrow_phase`] on each leaf, and hands the hits to a [`collector`],
//! which settles near [`ties`]. That finds the first touch. If a filter on hits rejects it, or touching is
//! allowed and it may be only a touch, the ray is followed again with exact predicates ([`entries`],
//! [`touching`]). A [`batch`] traverses the BVH in waves.

mod batch;
mod collector;
mod entries;
mod narrow_phase;
mod ties;
mod touching;

pub(crate) use ties::{Crossing, compare_crossings};

use crate::hit::sort_with_closest_first;
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Hit, Object, ObjectId, Query, Ray, Trace, Vec2};
use collector::{Any, Closest, Collector};
use narrow_phase::NarrowPhase;
use raygeom_bvh::internal::{Excluding, map_trace};
use raygeom_core::internal::{Slabs, with_geometry};
use std::collections::HashSet;

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns the ray's closest hit, or `None` for a miss. Does not allocate.
    ///
    /// By default, a ray that starts in or on an object hits it at distance 0. On a seam between
    /// adjacent objects, such as tiles, the hit is on an exposed edge and not on one buried between
    /// them. Any remaining tie goes to the lowest id.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.search().cast(ray)
    }

    /// True if the ray hits any object. For line of sight, pass a [`Ray::between`] two points.
    ///
    /// The search stops at the first hit that it finds, which need not be the closest.
    #[inline]
    pub fn is_blocked(&self, ray: &Ray) -> bool {
        self.search().is_blocked(ray)
    }

    /// Returns the first hit on each object along the ray. The closest hit comes first, and the
    /// rest are sorted by distance, then by id.
    pub fn cast_all(&self, ray: &Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.cast_all_into(ray, &mut hits);
        hits
    }

    /// Overwrites `hits` with the first hit on each object along the ray, closest first. This is
    /// [`cast_all`](Self::cast_all) with a reusable buffer.
    pub fn cast_all_into(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        self.search().cast_all(ray, hits);
    }

    /// Returns the BVH nodes and the objects that a cast of this ray visits, for visualisation and
    /// profiling.
    ///
    /// The trace is of the search for the first touch, so hit filters and
    /// [`allowing_touch`](Self::allowing_touch) do not affect it.
    pub fn trace(&self, ray: &Ray) -> Trace<ObjectId> {
        self.search().trace(ray)
    }
}

impl Search<'_> {
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        if self.counts_every_touch() {
            self.first_touch(ray)
        } else {
            self.apply_hit_rules(ray, self.first_touch(ray)?)
        }
    }

    #[inline]
    pub fn is_blocked(&self, ray: &Ray) -> bool {
        if self.counts_every_touch() { self.touches_any(ray) } else { self.cast(ray).is_some() }
    }

    #[inline(always)]
    fn counts_every_touch(&self) -> bool {
        !(self.hit_rules.allows_touch | self.hit_rules.has_filter)
    }

    /// Returns the closest hit, as if every touch counted.
    #[inline(never)]
    pub fn first_touch(&self, ray: &Ray) -> Option<Hit> {
        self.collect::<Closest>(ray)
    }

    /// True if there is any hit, as if every touch counted.
    #[inline(never)]
    pub fn touches_any(&self, ray: &Ray) -> bool {
        self.collect::<Any>(ray)
    }

    #[inline(always)]
    fn collect<C: Collector>(&self, ray: &Ray) -> C::Answer {
        with_simd!(self.level(), simd => {
            let mut collector = C::new(ray);
            let mut visitor = NarrowPhase { simd, search: self, ray, collector: &mut collector };
            let test = Excluding(Slabs::new(simd, ray, Vec2::ZERO), self.rules.last_excluded_key);
            self.traverse(simd, &test, &mut visitor);
            collector.answer(ray)
        })
    }

    /// Returns the closest hit, given the first touch. Most first touches cross an edge and pass the filter
    /// on hits, and are then the answer.
    #[inline(never)]
    fn apply_hit_rules(&self, ray: &Ray, touch: Hit) -> Option<Hit> {
        let is_crossed = |edge| {
            with_geometry(self.lookup.shape(touch.object), |shape| shape.is_crossed_by(ray, edge))
        };
        let allows_touch = self.hit_rules.allows_touch;
        if (!allows_touch || touch.edge.is_some_and(is_crossed)) && self.accepts(&touch) {
            Some(touch)
        } else if allows_touch {
            self.first_blocker(ray)
        } else {
            self.first_entry(ray)
        }
    }

    pub fn cast_all(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        hits.clear();
        if self.hit_rules.allows_touch {
            self.add_all_blockers(ray, hits);
        } else {
            self.for_each_along(ray, ray.max_distance(), &mut |key| {
                hits.extend(if self.hit_rules.has_filter {
                    self.first_entry_into(key, ray)
                } else {
                    self.cast_at(key, ray)
                });
                ray.max_distance()
            });
        }
        sort_with_closest_first(hits, self.cast(ray));
    }

    /// Returns the first touch on one object.
    fn cast_at(&self, key: u32, ray: &Ray) -> Option<Hit> {
        let hit = self.with_geometry(key, |geometry| geometry.cast(ray, ray.max_distance()))?;
        (!(hit.started_inside && self.hit_rules.skips_started_inside))
            .then(|| Hit::new(self.index.id(key), hit))
    }

    fn trace(&self, ray: &Ray) -> Trace<ObjectId> {
        let distance_to =
            |key| Some(self.passes_filters(key).then(|| self.cast_at(key, ray))??.distance);
        let mut trace = map_trace(self.index.bvh.trace(ray, distance_to), |key| self.index.id(key));
        let mut listed = HashSet::new();
        trace.objects.retain(|&id| listed.insert(id));
        trace
    }
}
