//! The public queries, each a small visitor for [`traverse`].

use crate::Bvh;
use crate::traverse::{Visitor, traverse};
use core::ops::ControlFlow;
use fearless_simd::dispatch;
use raygeom_core::internal::{Slabs, check_point};
use raygeom_core::{Aabb, Ray, ThickRay, Vec2};

impl Bvh {
    /// Returns the key and distance of the closest hit within the ray's maximum distance, or `None`
    /// for a miss. Ties go to the lowest key.
    ///
    /// `distance_to(key)` casts the ray at your shape, and returns the distance in world units or
    /// `None` for a miss. The hit must lie in that key's box. A NaN or negative distance counts as
    /// a miss.
    pub fn cast(
        &self,
        ray: &Ray,
        distance_to: impl FnMut(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let mut closest = Closest::new(ray.max_distance(), distance_to);
        self.traverse_ray(ray, 0.0, &mut closest);
        closest.found()
    }

    /// Returns the key and distance of a swept circle's first hit, or `None` for a miss. Ties go to
    /// the lowest key.
    ///
    /// `distance_to(key)` sweeps the circle at your shape, and returns how far its centre travels
    /// or `None` for a miss. The point of contact must lie in that key's box.
    pub fn sweep(
        &self,
        thick: &ThickRay,
        distance_to: impl FnMut(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let mut closest = Closest::new(thick.ray().max_distance(), distance_to);
        self.traverse_ray(thick.ray(), thick.radius(), &mut closest);
        closest.found()
    }

    /// Returns the key and distance of the shape nearest to `point`. Ties go to the lowest key.
    ///
    /// `distance_to(key)` returns the distance from the point to your shape, or `None` to skip it.
    /// The result is `None` if no shape gives a distance, or the point is not finite or is beyond
    /// ±10¹².
    pub fn nearest(
        &self,
        point: impl Into<Vec2>,
        distance_to: impl FnMut(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let (point, mut closest) =
            (check_point("point", point).ok()?, Closest::new(f32::INFINITY, distance_to));
        dispatch!(self.level, simd => _ = traverse(simd, self, &point, &mut closest));
        closest.found()
    }

    /// True if `is_hit(key)` returns true for any box along the ray. Traversal stops at the first
    /// such box.
    pub fn is_blocked(&self, ray: &Ray, mut is_hit: impl FnMut(u32) -> bool) -> bool {
        let mut is_blocked = false;
        self.traverse_ray(
            ray,
            0.0,
            &mut Each(ray.max_distance(), |key| {
                is_blocked = is_hit(key);
                if is_blocked { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }),
        );
        is_blocked
    }

    /// Calls `visit` with the key of every box that the ray touches, in unspecified order.
    ///
    /// A box that the ray misses by only a rounding error may be visited too.
    pub fn for_each_along(&self, ray: &Ray, mut visit: impl FnMut(u32)) {
        self.is_blocked(ray, |key| {
            visit(key);
            false
        });
    }

    /// Calls `visit` with the key of every box that overlaps or touches `area`, in unspecified
    /// order.
    pub fn for_each_overlapping(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        let mut each = Each(0.0, |key| {
            visit(key);
            ControlFlow::Continue(())
        });
        dispatch!(self.level, simd => _ = traverse(simd, self, area, &mut each));
    }

    #[inline]
    pub(crate) fn traverse_ray(&self, ray: &Ray, radius: f32, visitor: &mut impl Visitor) {
        dispatch!(self.level, simd => _ = traverse(simd, self, &Slabs::new(simd, ray, Vec2::splat(radius)), visitor));
    }
}

pub(crate) struct Closest<F> {
    distance_to: F,
    key: Option<u32>,
    limit: f32,
}

impl<F> Closest<F> {
    fn found(&self) -> Option<(u32, f32)> {
        self.key.map(|key| (key, self.limit))
    }

    pub fn new(limit: f32, distance_to: F) -> Self {
        Self { distance_to, key: None, limit }
    }
}

impl<F: FnMut(u32) -> Option<f32>> Visitor for Closest<F> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, _: f32) -> ControlFlow<()> {
        if let Some(distance) = (self.distance_to)(key)
            && distance >= 0.0
            && (distance, key) < (self.limit, self.key.unwrap_or(u32::MAX))
        {
            // `abs` turns -0 into 0, since the traversal compares bits.
            (self.key, self.limit) = (Some(key), distance.abs());
        }
        ControlFlow::Continue(())
    }
}

/// A visitor with a fixed limit, which calls a function for each key.
struct Each<F>(f32, F);

impl<F: FnMut(u32) -> ControlFlow<()>> Visitor for Each<F> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.0
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, _: f32) -> ControlFlow<()> {
        (self.1)(key)
    }
}
