//! A map's queries, and the filters that all of them take.

mod casts;
mod inputs;
mod points;
mod sight;
mod view;

pub use casts::{MapFlight, MapHit};
pub use inputs::{MapPoint, MapPose, MapRay, MapViewpoint};
pub use points::MapNearest;
pub use sight::{Intervisibility, Targets};
pub use view::{MEASURE_NAMES, MapView, Measure, ViewOutline, list_measures};

use crate::{Label, Map, Object, ObjectId, Query, Vec2};
use std::borrow::Cow;
use std::fmt;

/// A facade of length L that is straight in lon/lat bends by about L²·tan(latitude) / 8R on the ground.
/// This many metres cover 200 m of facade at a latitude of 60°.
const SNAP_TOLERANCE_ON_EARTH: f32 = 0.002;

/// The filters of a [`MapQuery`], as plain data. By default there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filters {
    /// Only objects on at least one of the layers in this mask are seen. See [`Map::get_layer_mask`].
    pub layers: Option<u64>,
    /// Objects to ignore, with all of their parts.
    pub exclude: Vec<ObjectId>,
    /// Whether a touch is not a hit. The ends of thin rays, sensors, viewers and targets are then also snapped to any
    /// outline that they are within rounding error of.
    pub allow_touch: bool,
    /// Whether to ignore the objects that a query starts in or on, with all of their parts.
    pub skip_inside: bool,
    /// Whether to test every object instead of using the BVH. The results are the same.
    pub linear: bool,
}

/// A [`Map`] with filters, whose queries take and return the source's coordinates.
#[must_use]
pub struct MapQuery<'a, T = Label, F = fn(ObjectId, &Object<T>) -> bool> {
    pub(crate) map: &'a Map<T>,
    /// It has every filter but `skip_inside`, which depends on where a query starts.
    pub(crate) query: Query<'a, T, F>,
    allow_touch: bool,
    pub(crate) skip_inside: bool,
}

impl<T> Map<T> {
    /// Returns a query that sees every object.
    #[inline]
    pub fn query(&self) -> MapQuery<'_, T> {
        MapQuery { map: self, query: self.scene().query(), allow_touch: false, skip_inside: false }
    }

    /// Returns a query with these filters.
    #[inline(always)]
    pub fn query_with(&self, filters: &Filters) -> MapQuery<'_, T> {
        let Filters { layers, ref exclude, allow_touch, skip_inside, linear } = *filters;
        let mut query = self.scene().query();
        if let Some(mask) = layers {
            query = query.layers(mask);
        }
        if allow_touch {
            query = query.allowing_touch();
        }
        if linear {
            query = query.linear();
        }
        for part in exclude.iter().flat_map(|&id| self.parts.list(id)) {
            query = query.excluding(part);
        }
        MapQuery { map: self, query, allow_touch, skip_inside }
    }
}

impl<'a, T, F: Fn(ObjectId, &Object<T>) -> bool + Clone> MapQuery<'a, T, F> {
    /// Also ignores this object, with all of its parts.
    #[inline(always)]
    pub fn excluding(mut self, id: ObjectId) -> Self {
        self.query = self.query.excluding(id);
        if self.map.parts.secondary_count() > 0 {
            self.query = self.map.parts.list(id).skip(1).fold(self.query, Query::excluding);
        }
        self
    }

    /// Also ignores the parts that `predicate` rejects. It is given the id of a part's object, and the part.
    pub fn matching(
        self,
        predicate: impl Fn(ObjectId, &Object<T>) -> bool + Clone,
    ) -> MapQuery<'a, T, impl Fn(ObjectId, &Object<T>) -> bool + Clone> {
        let Self { map, query, allow_touch, skip_inside } = self;
        let query = query.matching(move |part, object| predicate(map.get_owner(part), object));
        MapQuery { map, query, allow_touch, skip_inside }
    }

    /// If touching is allowed, moves a point that is within rounding error of an outline to that outline.
    #[inline]
    fn snap(&self, point: Vec2) -> Vec2 {
        if !self.allow_touch {
            return point;
        }
        let tolerance = if self.map.frame().is_on_earth() { SNAP_TOLERANCE_ON_EARTH } else { 0.0 };
        self.query.snap_to_outline(point, tolerance)
    }

    /// True if the scene's query differs with the start, so that a batch must be split.
    #[inline]
    fn depends_on_start(&self) -> bool {
        self.skip_inside && self.map.parts.secondary_count() > 0
    }

    /// Returns the scene's query for a start in the parts that `find_containers` returns.
    #[inline(always)]
    fn resolve(
        &self,
        find_containers: impl FnOnce(Query<'a, T>) -> Vec<ObjectId>,
    ) -> Cow<'_, Query<'a, T, F>> {
        if self.skip_inside {
            Cow::Owned(self.skip_containers(find_containers))
        } else {
            Cow::Borrowed(&self.query)
        }
    }

    fn skip_containers(
        &self,
        find_containers: impl FnOnce(Query<'a, T>) -> Vec<ObjectId>,
    ) -> Query<'a, T, F> {
        // The scene skips the parts that contain the start, but does not know their siblings.
        let containers = if self.depends_on_start() {
            find_containers(self.map.scene().query())
        } else {
            Vec::new()
        };
        let parts = &self.map.parts;
        let siblings = containers.into_iter().flat_map(|container| {
            parts.list(parts.get_owner(container)).filter(move |&part| part != container)
        });
        siblings.fold(self.query.clone().skipping_started_inside(), Query::excluding)
    }

    #[inline(always)]
    fn resolve_at(&self, start: Vec2) -> Cow<'_, Query<'a, T, F>> {
        self.resolve(|query| query.objects_at(start))
    }

    /// Returns the objects that some parts belong to, in ascending order.
    fn list_owners(&self, mut parts: Vec<ObjectId>) -> Vec<ObjectId> {
        parts.iter_mut().for_each(|part| *part = self.map.get_owner(*part));
        parts.sort_unstable();
        parts.dedup();
        parts
    }
}

impl<T, F: Clone> Clone for MapQuery<'_, T, F> {
    fn clone(&self) -> Self {
        Self { query: self.query.clone(), ..*self }
    }
}

impl<T, F> fmt::Debug for MapQuery<'_, T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MapQuery")
            .field("query", &self.query)
            .field("skip_inside", &self.skip_inside)
            .finish_non_exhaustive()
    }
}
