use crate::index::Shapes;
use crate::search::{HitRules, Lookup, Rules, Search};
use crate::{Hit, Object, ObjectId, Scene, Shape};
use std::fmt;

/// A borrowed scene with filters applied, created by [`Scene::query`]. Every kind of query is a
/// method of this type.
///
/// A `Query` is cheap to create and can be reused and cloned. `F` and `H` are the types of its
/// [object filter](Self::matching) and its [hit filter](Self::accepting).
///
/// ```
/// use raygeom_scene::{Aabb, Object, Ray, Scene};
///
/// const GLASS: u64 = 0b01;
/// const WALLS: u64 = 0b10;
/// let scene = Scene::build([
///     Object::new(Aabb::new([2.0, -1.0], [3.0, 1.0])?, "window").with_layers(GLASS),
///     Object::new(Aabb::new([6.0, -1.0], [7.0, 1.0])?, "wall").with_layers(WALLS),
/// ]);
/// let ray = Ray::new([0.0, 0.0], [1.0, 0.0])?;
/// assert_eq!(scene.query().cast_all(&ray).len(), 2);
/// assert_eq!(scene.query().layers(WALLS).cast(&ray).unwrap().distance, 6.0);
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[must_use]
pub struct Query<'a, T = (), F = fn(ObjectId, &Object<T>) -> bool, H = fn(&Hit, &Object<T>) -> bool>
{
    scene: &'a Scene<T>,
    rules: Rules,
    hit_rules: HitRules,
    filters_objects: bool,
    predicate: F,
    hit_filter: H,
}

impl<'a, T> Query<'a, T> {
    #[inline]
    pub(crate) fn new(scene: &'a Scene<T>) -> Self {
        Self {
            scene,
            rules: Rules::NONE,
            hit_rules: HitRules::default(),
            filters_objects: false,
            predicate: |_, _| true,
            hit_filter: |_, _| true,
        }
    }
}

impl<'a, T, F, H> Query<'a, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Restricts the query to objects that are on at least one of the layers in `mask`.
    ///
    /// A later call replaces the mask. An object whose layer mask is 0 is found only by queries
    /// that set no mask.
    #[inline]
    pub fn layers(mut self, mask: u64) -> Self {
        self.rules.layers = Some(mask);
        self.filters_objects = true;
        self
    }

    /// Excludes one object from the query, such as the shooter. Call it again to exclude more; up
    /// to four need no allocation.
    #[inline(always)]
    pub fn excluding(mut self, id: ObjectId) -> Self {
        self.rules.excluded = self.rules.excluded.with(id);
        self.rules.last_excluded_key = self.scene.key_of(id);
        self.filters_objects = true;
        self
    }

    /// Adds an object filter, which restricts the query to objects for which `predicate` returns
    /// true.
    ///
    /// With several calls, an object must pass every predicate. Which objects the predicate is
    /// called for, and how often, is unspecified. To use a closure that cannot be cloned, pass a
    /// reference to it.
    // The result must not hold the scene's lifetime in its predicate's type, or the scene would stay
    // borrowed until the query is dropped.
    pub fn matching<P: Fn(ObjectId, &Object<T>) -> bool + Clone>(
        self,
        predicate: P,
    ) -> Query<'a, T, impl Fn(ObjectId, &Object<T>) -> bool + Clone + use<T, F, H, P>, H>
    where
        F: Clone,
    {
        let Self { scene, rules, hit_rules, predicate: earlier, hit_filter, .. } = self;
        Query {
            scene,
            rules: Rules { has_predicate: true, ..rules },
            hit_rules,
            filters_objects: true,
            predicate: move |id, object: &Object<T>| earlier(id, object) && predicate(id, object),
            hit_filter,
        }
    }

    /// Adds a hit filter, which restricts the query to hits for which `filter` returns true.
    ///
    /// The search continues past a rejected hit, including to later edges of the same object. With
    /// several calls, a hit must pass every filter.
    ///
    /// ```
    /// # use raygeom_scene::{Object, Ray, Scene, Segment};
    /// let scene = Scene::build([Object::new(Segment::new([-5.0, 2.0], [5.0, 2.0])?, "one-way mirror")]);
    /// let query = scene.query().accepting(|hit, object| {
    ///     *object.data() != "one-way mirror" || hit.normal.y > 0.0
    /// });
    /// assert!(query.cast(&Ray::new([0.0, 0.0], [0.0, 1.0])?).is_none());
    /// assert!(query.cast(&Ray::new([0.0, 9.0], [0.0, -1.0])?).is_some());
    /// # Ok::<(), raygeom_scene::GeometryError>(())
    /// ```
    ///
    /// A filter is not enough for one-way platforms that slope or move. `raygeom-character` handles
    /// those.
    ///
    /// Contacts, slides, and sweeps that allow touching pass an overlap to the filter as a hit with
    /// `started_inside` set. Its normal is that of the minimum translation vector, and its distance
    /// is minus the penetration depth. Queries that give no normal, such as overlap tests, do not
    /// call the filter. Which hits it is called for, and how often, is unspecified.
    pub fn accepting<A: Fn(&Hit, &Object<T>) -> bool + Clone>(
        self,
        filter: A,
    ) -> Query<'a, T, F, impl Fn(&Hit, &Object<T>) -> bool + Clone + use<T, F, H, A>>
    where
        H: Clone,
    {
        let Self { scene, rules, hit_rules, filters_objects, predicate, hit_filter: earlier } =
            self;
        Query {
            scene,
            rules,
            hit_rules: HitRules { has_filter: true, ..hit_rules },
            filters_objects,
            predicate,
            hit_filter: move |hit: &Hit, object: &Object<T>| {
                earlier(hit, object) && filter(hit, object)
            },
        }
    }

    /// Lets rays and bodies touch an object without hitting it. By default, a touch is a hit.
    ///
    /// A body then hits only where it would begin to overlap, so at rest on a floor it can slide or
    /// leave. A body that starts overlapped may move out, but no deeper. A thin ray hits only where
    /// it would enter a solid, cross a polyline, or be touched on both sides at once, as in the
    /// seam between two tiles. A viewer on an outline sees outward. Overlaps, contacts and
    /// crossings omit objects that are only touched.
    ///
    /// For a body, an overlap of up to 2 to 4 ULPs of its coordinates counts as touching. Rays and
    /// viewers have no such margin: see [`snap_to_outline`](Self::snap_to_outline).
    pub fn allowing_touch(mut self) -> Self {
        self.hit_rules.allows_touch = true;
        self
    }

    /// Ignores the objects that the query starts in or on, instead of hitting them at distance 0.
    pub fn skipping_started_inside(mut self) -> Self {
        self.hit_rules.skips_started_inside = true;
        self
    }

    /// Makes the query test every object instead of traversing the BVH. The results are identical,
    /// so this is a slow reference for tests and benchmarks.
    pub fn linear(mut self) -> Self {
        self.rules.is_linear = true;
        self
    }

    #[inline]
    pub(crate) fn search(&self) -> Search<'_> {
        Search {
            index: &self.scene.index,
            rules: &self.rules,
            hit_rules: self.hit_rules,
            lookup: self,
            carrier: None,
            filters_objects: self.filters_objects,
        }
    }
}

impl<T, F: Clone, H: Clone> Clone for Query<'_, T, F, H> {
    fn clone(&self) -> Self {
        let (predicate, hit_filter) = (self.predicate.clone(), self.hit_filter.clone());
        Self { rules: self.rules.clone(), predicate, hit_filter, ..*self }
    }
}

impl<T, F, H> Shapes for Query<'_, T, F, H> {
    fn shape(&self, id: ObjectId) -> &Shape {
        self.scene[id].world_shape()
    }
}

impl<T, F, H> Lookup for Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    fn accepts(&self, hit: &Hit) -> bool {
        (self.hit_filter)(hit, &self.scene[hit.object])
    }

    fn matches(&self, id: ObjectId) -> bool {
        (self.predicate)(id, &self.scene[id])
    }
}

impl<T, F, H> fmt::Debug for Query<'_, T, F, H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("rules", &self.rules)
            .field("hit_rules", &self.hit_rules)
            .finish_non_exhaustive()
    }
}
