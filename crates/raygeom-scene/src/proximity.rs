//! Point, box and nearest-point queries.

use crate::search::Search;
use crate::{Aabb, Hit, Object, ObjectId, Query, Shape, Vec2};
use fearless_simd::dispatch;
use raygeom_bvh::internal::Visitor;
use raygeom_core::internal::check_point;
use std::ops::ControlFlow;

/// The closest point in a scene to a query point. See [`Query::nearest`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The object that the closest point belongs to.
    pub object: ObjectId,
    /// The closest point, which is the query point itself if that is in or on the object.
    pub point: Vec2,
    /// The distance from the query point, in world units.
    pub distance: f32,
}

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns the objects that contain the point, outline included, in unspecified order.
    ///
    /// The result is empty if the point is not finite or is beyond ±10¹².
    pub fn objects_at(&self, point: impl Into<Vec2>) -> Vec<ObjectId> {
        let mut ids = Vec::new();
        self.objects_at_into(point, &mut ids);
        ids
    }

    /// Overwrites `ids` with the objects that contain the point. This is
    /// [`objects_at`](Self::objects_at) with a reusable buffer, and allocates only to grow it.
    pub fn objects_at_into(&self, point: impl Into<Vec2>, ids: &mut Vec<ObjectId>) {
        self.search().objects_at(point.into(), ids);
    }

    /// Returns the objects whose shapes touch or overlap the box, in unspecified order.
    pub fn objects_in(&self, area: &Aabb) -> Vec<ObjectId> {
        let mut ids = Vec::new();
        self.objects_in_into(area, &mut ids);
        ids
    }

    /// Overwrites `ids` with the objects that touch or overlap the box. This is
    /// [`objects_in`](Self::objects_in) with a reusable buffer, and allocates only to grow it.
    pub fn objects_in_into(&self, area: &Aabb, ids: &mut Vec<ObjectId>) {
        self.search().collect_matching(area, &|shape| shape.overlaps(area), ids);
    }

    /// Returns the closest point to `point` on any object, computed in `f64`. The lowest id wins a
    /// tie.
    ///
    /// Returns `None` if no object passes the filters, or the point is not finite or is beyond
    /// ±10¹².
    pub fn nearest(&self, point: impl Into<Vec2>) -> Option<Nearest> {
        self.search().nearest(point.into())
    }
}

impl Search<'_> {
    pub fn objects_at(&self, point: Vec2, found: &mut Vec<ObjectId>) {
        match Aabb::new(point, point) {
            Ok(area) if !self.hit_rules.skips_started_inside => {
                self.collect_matching(&area, &|shape| shape.contains(point), found);
            }
            _ => found.clear(),
        }
    }

    pub fn collect_matching(
        &self,
        area: &Aabb,
        test: &dyn Fn(&Shape) -> bool,
        found: &mut Vec<ObjectId>,
    ) {
        found.clear();
        self.for_each_in(area, &mut |key| {
            let id = self.index.id(key);
            found.extend(test(self.lookup.shape(id)).then_some(id));
        });
        // The order is unspecified, but must not depend on traversal order.
        found.sort_unstable();
    }

    fn nearest(&self, point: Vec2) -> Option<Nearest> {
        let mut visitor =
            NearestVisitor { search: self, from: check_point("point", point).ok()?, best: None };
        dispatch!(self.level(), simd => self.traverse(simd, &point, &mut visitor));
        visitor.best
    }
}

struct NearestVisitor<'a> {
    search: &'a Search<'a>,
    from: Vec2,
    best: Option<Nearest>,
}

impl Visitor for NearestVisitor<'_> {
    fn limit(&self) -> f32 {
        self.best.map_or(f32::INFINITY, |best| best.distance)
    }

    fn layers(&self) -> Option<u64> {
        self.search.rules.layers
    }

    fn visit(&mut self, key: u32, _: f32) -> ControlFlow<()> {
        if let Some((object, shape)) = self.search.filtered_shape(key, self.from)
            && let Some((point, distance)) = shape.nearest_point(self.from)
            && self.best.is_none_or(|best| (distance, object) < (best.distance, best.object))
        {
            self.best = Some(Nearest { object, point, distance });
        }
        ControlFlow::Continue(())
    }
}
