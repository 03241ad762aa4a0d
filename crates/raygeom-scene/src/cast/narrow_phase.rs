//! The narrow phase of a thin ray: the leaf test, and the exact cast where that is uncertain.
//!
//! A box is its own narrow phase. Its node already holds its faces, so its vertices are never loaded.

use super::collector::{Candidate, Collector};
use crate::search::Search;
use crate::{Aabb, Ray};
use fearless_simd::Simd;
use raygeom_bvh::internal::Visitor;
use raygeom_core::internal::{Geometry, LeafHit, enter_box};
use std::ops::ControlFlow::{self, Continue};

/// The visitor that casts a ray at each leaf, and hands the hits to a collector.
pub(super) struct NarrowPhase<'a, S, C> {
    pub simd: S,
    pub search: &'a Search<'a>,
    pub ray: &'a Ray,
    pub collector: &'a mut C,
}

impl<S: Simd, C: Collector> NarrowPhase<'_, S, C> {
    #[inline(always)]
    fn collect(&mut self, key: u32, leaf_hit: LeafHit) -> ControlFlow<()> {
        let Self { search, ray, .. } = *self;
        let (hit, crossed) = match leaf_hit {
            LeafHit::Crossing(edge, hit) => (hit, Some(edge)),
            LeafHit::Other(hit)
                if !(hit.started_inside && search.hit_rules.skips_started_inside) =>
            {
                (hit, None)
            }
            _ => return Continue(()),
        };
        self.collector.add(
            search,
            ray,
            Candidate { key, object: search.index.id(key), hit, crossed },
        )
    }
}

impl<S: Simd, C: Collector> Visitor for NarrowPhase<'_, S, C> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.collector.limit()
    }

    #[inline(always)]
    fn layers(&self) -> Option<u64> {
        self.search.rules.layers
    }

    #[inline(always)]
    fn prefetch(&self, key: u32) {
        self.search.index.prefetch(self.simd, key);
    }

    #[inline(always)]
    fn visit_solid_box(&mut self, key: u32, bounds: &Aabb) -> Option<ControlFlow<()>> {
        let hit = enter_box(bounds, self.ray)?;
        let counts = hit.distance <= self.limit() && self.search.passes_filters(key);
        Some(if counts { self.collect(key, LeafHit::Other(hit)) } else { Continue(()) })
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, box_distance: f32) -> ControlFlow<()> {
        let (search, ray, limit) = (self.search, self.ray, self.limit());
        let block = &search.index.blocks[key as usize];
        let sides = block.sides(self.simd, ray, 0.0);
        if sides.candidate_edges() == 0 || !search.passes_filters(key) {
            return Continue(());
        }
        let leaf = &search.index.leaves[key as usize];
        let is_outside = (box_distance > 0.0) & !leaf.is_split();
        // Each arm collects for itself, because merging the two hits would pass them through memory.
        match leaf.packing.cast(block, sides, ray, is_outside, limit) {
            LeafHit::Uncertain => {
                self.collect(key, search.cast_unpacked(self.simd, key, ray, is_outside, limit))
            }
            hit => self.collect(key, hit),
        }
    }
}

impl Search<'_> {
    /// Casts at a shape that is too large to pack, or at one that the leaf test could not decide. This is
    /// out of line so that the traversal keeps its registers.
    #[inline(never)]
    fn cast_unpacked<S: Simd>(
        &self,
        simd: S,
        key: u32,
        ray: &Ray,
        is_outside: bool,
        limit: f32,
    ) -> LeafHit {
        let packing = self.index.leaves[key as usize].packing;
        self.with_geometry(key, |geometry| {
            let hit = match geometry {
                Geometry::Outline(outline) => {
                    match simd.vectorize(
                        #[inline(always)]
                        || packing.cast_unpacked(simd, &outline, ray, is_outside, limit),
                    ) {
                        LeafHit::Uncertain => outline.cast_exactly(ray, limit),
                        hit => return hit,
                    }
                }
                Geometry::Round(_) => geometry.cast(ray, limit),
            };
            hit.map_or(LeafHit::Miss, LeafHit::Other)
        })
    }
}
