//! A query with its type parameters erased.
//!
//! Everything below this point is compiled once, in this crate and with its optimisation settings,
//! rather than in the caller's crate for each `T` and each predicate.

use crate::id_set::IdSet;
use crate::index::{Index, Shapes};
use crate::{Hit, ObjectId, Shape, Vec2};
use fearless_simd::{Level, Simd};
use raygeom_bvh::internal::{BoxTest, Visitor, layers, level, traverse};
use raygeom_core::internal::Geometry;

/// The filters on objects that are plain data, and the choice of the linear scan.
#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub layers: Option<u64>,
    pub excluded: IdSet,
    /// The first key of the object that was excluded last.
    pub last_excluded_key: Option<u32>,
    /// True if a predicate is set.
    pub has_predicate: bool,
    pub is_linear: bool,
}

impl Rules {
    pub const NONE: Self = Self {
        layers: None,
        excluded: IdSet::new(),
        last_excluded_key: None,
        has_predicate: false,
        is_linear: false,
    };
}

/// The options that decide what counts as a hit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HitRules {
    pub skips_started_inside: bool,
    pub allows_touch: bool,
    /// True if a filter on hits is set.
    pub has_filter: bool,
}

/// Calls back into the typed query, for its predicate and its filter on hits.
pub(crate) trait Lookup: Shapes {
    fn matches(&self, _: ObjectId) -> bool {
        true
    }

    fn accepts(&self, _: &Hit) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub index: &'a Index,
    pub rules: &'a Rules,
    pub hit_rules: HitRules,
    pub lookup: &'a dyn Lookup,
    /// One more object to ignore, such as the robot that carries a lidar.
    pub carrier: Option<ObjectId>,
    /// True if there is a layer mask, a predicate or any object to ignore.
    pub filters_objects: bool,
}

impl<'a> Search<'a> {
    /// Creates a search with no filters. Skipping the setup of a `Query` is measurable in a small scene.
    #[inline(always)]
    pub fn unfiltered(index: &'a Index, lookup: &'a dyn Lookup) -> Self {
        static NO_RULES: Rules = Rules::NONE;
        Self {
            index,
            rules: &NO_RULES,
            hit_rules: HitRules::default(),
            lookup,
            carrier: None,
            filters_objects: false,
        }
    }

    #[inline(always)]
    pub fn level(&self) -> Level {
        level(&self.index.bvh)
    }

    /// True if a leaf's object passes the filters on objects.
    #[inline(always)]
    pub fn passes_filters(&self, key: u32) -> bool {
        !self.filters_objects || {
            let (id, rules) = (self.index.id(key), self.rules);
            rules.layers.is_none_or(|mask| mask & layers(&self.index.bvh, key) != 0)
                && !rules.excluded.contains(id)
                && self.carrier != Some(id)
                && (!rules.has_predicate || self.lookup.matches(id))
        }
    }

    /// True if a hit passes the filter on hits.
    #[inline]
    pub fn accepts(&self, hit: &Hit) -> bool {
        !self.hit_rules.has_filter || self.lookup.accepts(hit)
    }

    #[inline(always)]
    pub fn with_geometry<R>(&self, key: u32, inspect: impl FnOnce(Geometry<'_>) -> R) -> R {
        self.index.with_geometry(key, self.lookup, inspect)
    }

    /// Returns a leaf's object and shape, unless it fails the filters or is skipped for containing `origin`.
    pub fn filtered_shape(&self, key: u32, origin: Vec2) -> Option<(ObjectId, &Shape)> {
        let id = self.index.id(key);
        let shape = self.passes_filters(key).then(|| self.lookup.shape(id))?;
        (!(self.hit_rules.skips_started_inside && shape.contains(origin))).then_some((id, shape))
    }

    /// Visits the leaves that pass a box test or, in the linear scan, one leaf of every object.
    #[inline(always)]
    pub fn traverse<S: Simd, T: BoxTest>(
        &self,
        simd: S,
        test: &T,
        visitor: &mut impl Visitor<T::Extra>,
    ) {
        if self.rules.is_linear {
            _ = self.index.keys().try_for_each(|key| visitor.visit(key, 0.0));
        } else {
            _ = traverse(simd, &self.index.bvh, test, visitor);
        }
    }
}
