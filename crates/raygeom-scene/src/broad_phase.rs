//! The broad phase of the queries that take one object at a time: the candidates along a ray, or in a box.

use crate::index::Mailbox;
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Aabb, Ray, Vec2};
use raygeom_bvh::internal::Visitor;
use raygeom_core::internal::Slabs;
use std::ops::ControlFlow;

/// Calls a function for each leaf that passes the filters. The function returns the new limit.
struct Each<'a, V> {
    search: &'a Search<'a>,
    limit: f32,
    /// If there is one, each object is visited at most once.
    mailbox: Option<Mailbox>,
    visit: V,
}

impl<V: FnMut(u32) -> f32> Visitor for Each<'_, V> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn layers(&self) -> Option<u64> {
        self.search.rules.layers
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, _: f32) -> ControlFlow<()> {
        let leaf = &self.search.index.leaves[key as usize];
        if self.search.passes_filters(key)
            && self.mailbox.as_mut().is_none_or(|mailbox| mailbox.is_first_visit(leaf))
        {
            self.limit = (self.visit)(key);
        }
        ControlFlow::Continue(())
    }
}

impl Search<'_> {
    /// Visits, once each, at least the objects that pass the filters and that a ray hits within `limit`.
    /// Each visit returns the new limit.
    pub fn for_each_along(&self, ray: &Ray, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        self.for_each_near(ray, 0.0, limit, Some(Mailbox::default()), visit);
    }

    /// Visits at least the objects that pass the filters and come within `radius` of a ray before `limit`.
    /// Without a mailbox it never allocates, but may visit an object more than once.
    pub fn for_each_near(
        &self,
        ray: &Ray,
        radius: f32,
        limit: f32,
        mailbox: Option<Mailbox>,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        let mut each = Each { search: self, limit, mailbox, visit };
        with_simd!(self.level(), simd => self.traverse(simd, &Slabs::new(simd, ray, Vec2::splat(radius)), &mut each));
    }

    /// Visits, once each, at least the objects that pass the filters and overlap a box.
    pub fn for_each_in(&self, area: &Aabb, visit: &mut dyn FnMut(u32)) {
        let visit = |key| {
            visit(key);
            0.0
        };
        let mut each = Each { search: self, limit: 0.0, mailbox: Some(Mailbox::default()), visit };
        with_simd!(self.level(), simd => self.traverse(simd, area, &mut each));
    }
}
