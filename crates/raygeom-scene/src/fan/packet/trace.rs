//! The traversal of one packet.

use super::frustum::Frustum;
use super::rays::Packet;
use crate::Vec2;
use crate::fan::Fan;
use crate::index::{Leaf, Mailbox};
use crate::search::Search;
use crate::simd::with_simd;
use fearless_simd::prelude::*;
use raygeom_bvh::internal::{Visitor, traverse};
use raygeom_core::internal::{BoxBlock, EdgeBlock, Geometry, Outline, each_lane};
use std::ops::ControlFlow::{self, Break, Continue};

impl Search<'_> {
    /// Finds the candidates of one beam, and takes their number off `budget`. Breaks if that runs out, or if the
    /// rays diverge too much for a frustum.
    #[inline(never)]
    pub(super) fn trace_packet(
        &self,
        fan: &Fan,
        beam: usize,
        packet: &mut Packet,
        budget: &mut usize,
    ) -> ControlFlow<()> {
        with_simd!(self.level(), simd => {
            packet.set_beam(fan.directions[beam], fan.max_range);
            let Some(frustum) = &Frustum::new(simd, packet) else { return Break(()) };
            let mut tracer = Tracer { simd, search: self, frustum, packet, limit: 0.0, budget: *budget, mailbox: Mailbox::default() };
            tracer.update_limit()?;
            traverse(simd, &self.index.bvh, frustum, &mut tracer)?;
            *budget -= packet.candidates.len();
            Continue(())
        })
    }
}

struct Tracer<'a, S> {
    simd: S,
    search: &'a Search<'a>,
    frustum: &'a Frustum,
    packet: &'a mut Packet,
    /// The depth in the frustum beyond which no ray can have its nearest hit.
    limit: f32,
    budget: usize,
    mailbox: Mailbox,
}

impl<S: Simd> Visitor for Tracer<'_, S> {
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
        let (simd, search) = (self.simd, self.search);
        let leaf = &search.index.leaves[key as usize];
        if !(search.passes_filters(key) && self.mailbox.is_first_visit(leaf)) {
            return Continue(());
        }
        match leaf.packing.edges(&search.index.blocks[key as usize]) {
            Some(edges) => self.test_edges(leaf, &edges),
            None => search.with_geometry(key, |geometry| {
                simd.vectorize(
                    #[inline(always)]
                    || match geometry {
                        Geometry::Outline(outline) => self.test_outline(leaf, &outline),
                        Geometry::Round(capsule) => {
                            self.packet.test_round(simd, leaf.id, capsule);
                            self.update_limit()
                        }
                    },
                )
            }),
        }
    }
}

impl<S: Simd> Tracer<'_, S> {
    /// Breaks if the packet has exceeded its budget.
    #[inline(always)]
    fn update_limit(&mut self) -> ControlFlow<()> {
        self.limit = self.frustum.depth(self.packet.reach(self.simd, self.frustum.axis));
        if self.packet.candidates.len() <= self.budget { Continue(()) } else { Break(()) }
    }

    /// Returns a bit for each box that is in the frustum and within the limit.
    #[inline(always)]
    fn boxes_in_reach(&self, faces: [fearless_simd::f32x16<S>; 4]) -> u64 {
        let hits = self.frustum.test_boxes(faces);
        (hits.mask & hits.distances.simd_le(self.limit)).to_bitmask()
    }

    #[inline(always)]
    fn test_outline(&mut self, leaf: &Leaf, outline: &Outline<'_>) -> ControlFlow<()> {
        let mut runs = outline.runs_nearest_first(self.packet.center);
        while let Some(run) = runs.next(
            #[inline(always)]
            |bounds, _| self.boxes_in_reach(BoxBlock::splat(bounds).faces(self.simd)) != 0,
        ) {
            for edges in run.blocks() {
                self.test_edges(leaf, &edges)?;
            }
        }
        Continue(())
    }

    /// A ray from outside enters a simple ring through a front face. Any other edge is tested from both sides.
    #[inline(always)]
    fn test_edges(&mut self, leaf: &Leaf, edges: &EdgeBlock) -> ControlFlow<()> {
        let (x, y) = edges.vertices.offsets_from(self.simd, Vec2::ZERO);
        let (x, y) = (x.combine(x), y.combine(y));
        let (next_x, next_y) = (x.rotate_elements_left::<1>(), y.rotate_elements_left::<1>());
        let in_reach =
            self.boxes_in_reach([x.min(next_x), y.min(next_y), x.max(next_x), y.max(next_y)]);
        for lane in each_lane(in_reach & u64::from(edges.lanes)) {
            let (edge, winding) = (edges.edge(lane), leaf.packing.winding());
            for (ends, may_be_front) in
                [([edge.start, edge.end], winding >= 0.0), ([edge.end, edge.start], winding <= 0.0)]
            {
                if may_be_front && self.frustum.may_cross_rightward(ends[1] - ends[0]) {
                    self.packet.test_edge(self.simd, leaf.id, edge, ends);
                }
            }
        }
        self.update_limit()
    }
}
