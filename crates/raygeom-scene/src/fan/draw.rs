//! The traversal that draws every object that may be visible into the depth buffer.

use super::bearing::{BinFinder, BinTable, Bins};
use super::coverage::{CapsuleSurface, CircleSurface, EdgeSurface, back_facing_edges};
use super::depth_buffer::{DepthBuffer, Target};
use super::wedge::{WedgeTest, Wedges};
use crate::index::{Leaf, Mailbox};
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Capsule, Vec2};
use fearless_simd::i32x8;
use fearless_simd::prelude::*;
use raygeom_bvh::internal::{BoxHits, BoxTest, Candidate, Node, Visitor, traverse};
use raygeom_core::internal::{EdgeBlock, Geometry, Outline, each_lane};
use std::cell::Cell;
use std::hint::select_unpredictable;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

/// Drawing costs about the same for each visible edge, however few beams hit it. It is faster than waves from
/// about this many beams per full turn.
const MIN_BEAMS_PER_TURN: f64 = 256.0;

impl Search<'_> {
    /// True if the depth buffer can serve this query, and pays at this density of beams.
    pub(super) fn suits_depth_buffer(&self, beams_per_turn: f64) -> bool {
        beams_per_turn >= MIN_BEAMS_PER_TURN && !(self.rules.is_linear || self.hit_rules.has_filter)
    }

    /// Draws the scene into a buffer that has been reset. Breaks if the sensor is in or on an object.
    #[inline(never)]
    pub(super) fn draw(
        &self,
        table: &BinTable,
        finder: BinFinder,
        buffer: &mut DepthBuffer,
    ) -> ControlFlow<()> {
        with_simd!(self.level(), simd => {
            let wedges = WedgeTest { sensor: buffer.origin, finder };
            let test = &BeamTest { table, wedges, ranks: Cell::new([0, table.beams.len() as u32]) };
            traverse(simd, &self.index.bvh, test, &mut Drawing { simd, search: self, test, buffer, mailbox: Mailbox::default() })
        })
    }
}

/// The start and the end of a range of ranks.
type Ranks = [u32; 2];

/// The wedge test, restricted to the beams that reach the parent box. No others can reach its children.
struct BeamTest<'a> {
    table: &'a BinTable,
    wedges: WedgeTest,
    /// The beams that may reach the current box. The visitor sets this before a node is tested.
    ranks: Cell<Ranks>,
}

impl BoxTest for BeamTest<'_> {
    type Extra = (Wedges, Ranks);

    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node) -> BoxHits<S, Self::Extra> {
        let BoxHits { distances, mask, extra: wedges, .. } = self.wedges.test(simd, node);
        let ranks @ [start, end] = self.ranks.get();
        let bins = self.table.bins_of(start as usize..end as usize);
        BoxHits::new(distances, mask & wedges.overlapping(simd, bins), (wedges, ranks))
    }
}

struct Drawing<'a, S> {
    simd: S,
    search: &'a Search<'a>,
    test: &'a BeamTest<'a>,
    buffer: &'a mut DepthBuffer,
    mailbox: Mailbox,
}

impl<S: Simd> Visitor<(Wedges, Ranks)> for Drawing<'_, S> {
    /// Most of the boxes that pass the test are then culled as occluded.
    const PREFETCHES: bool = false;

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.buffer.range
    }

    #[inline(always)]
    fn layers(&self) -> Option<u64> {
        self.search.rules.layers
    }

    /// A box that contains the sensor is never culled, since the sensor may be inside its object.
    #[inline(always)]
    fn culls(&mut self, candidate: Candidate<'_, (Wedges, Ranks)>) -> bool {
        let (wedges, parent_ranks) = candidate.extra;
        let (bins, bound) = wedges.get(candidate.lane);
        let ranks = self.ranks_within(bins, *parent_ranks);
        let Some(ranks) = self.buffer.reaching(self.simd, ranks, &bound) else { return true };
        self.test.ranks.set([ranks.start as u32, ranks.end as u32]);
        false
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, mut distance: f32) -> ControlFlow<()> {
        let (search, sensor) = (self.search, self.sensor());
        let leaf = &search.index.leaves[key as usize];
        if !(search.passes_filters(key) && self.mailbox.is_first_visit(leaf)) {
            return Continue(());
        }
        if leaf.is_split() {
            // The whole object is drawn now, so the bounds of this one leaf do not apply.
            self.test.ranks.set([0, self.test.table.beams.len() as u32]);
            distance = 0.0;
        }
        if distance == 0.0 && search.with_geometry(key, |geometry| geometry.contains(sensor)) {
            return if search.hit_rules.skips_started_inside { Continue(()) } else { Break(()) };
        }
        match leaf.packing.edges(&search.index.blocks[key as usize]) {
            Some(edges) => {
                self.draw_edges(leaf, &edges, leaf.packing.is_solid() && !leaf.packing.is_convex());
            }
            None => search.with_geometry(key, |geometry| {
                self.simd.vectorize(
                    #[inline(always)]
                    || match geometry {
                        Geometry::Outline(outline) => self.draw_outline(leaf, &outline),
                        Geometry::Round(capsule) => self.draw_round(leaf, capsule, distance),
                    },
                );
            }),
        }
        Continue(())
    }
}

impl<S: Simd> Drawing<'_, S> {
    #[inline(always)]
    fn sensor(&self) -> Vec2 {
        self.test.wedges.sensor
    }

    /// Returns the ranks of the beams in some bins, clipped to another range unless either wraps around.
    #[inline(always)]
    fn ranks_within(&self, bins: Bins, [start, end]: Ranks) -> Range<usize> {
        let (turn, start, end) = (self.buffer.turn(), start as usize, end as usize);
        let ranks = self.test.table.ranks(bins, turn);
        if ranks.end.max(end) <= turn { ranks.start.max(start)..ranks.end.min(end) } else { ranks }
    }

    /// A capsule has no exact SIMD test. The beams that may hit it become uncertain, unless they end before
    /// `min_distance`.
    #[inline(always)]
    fn draw_round(&mut self, leaf: &Leaf, capsule: Capsule, min_distance: f32) {
        let (simd, sensor, target) = (self.simd, self.sensor(), Target::Round(capsule));
        let ([first, last], [start, end]) = (capsule.caps(), self.test.ranks.get());
        let ranks = start as usize..end as usize;
        if first == last {
            self.buffer.draw(simd, ranks, &CircleSurface::new(sensor, &first), leaf.id, target);
        } else {
            self.buffer.draw(
                simd,
                ranks,
                &CapsuleSurface::new(sensor, &capsule, min_distance),
                leaf.id,
                target,
            );
        }
    }

    /// The boxes of a long outline's own BVH are culled as the scene's are.
    #[inline(always)]
    fn draw_outline(&mut self, leaf: &Leaf, outline: &Outline<'_>) {
        let mut runs = outline.runs_nearest_first(self.sensor());
        while let Some(run) = runs.next(
            #[inline(always)]
            |bounds, _| {
                let (bins, bound) = self.test.wedges.test_box(self.simd, bounds);
                let ranks = self.ranks_within(bins, self.test.ranks.get());
                self.buffer.reaching(self.simd, ranks, &bound).is_some()
            },
        ) {
            for edges in run.blocks() {
                self.draw_edges(leaf, &edges, outline.is_solid());
            }
        }
    }

    #[inline(always)]
    fn draw_edges(&mut self, leaf: &Leaf, edges: &EdgeBlock, may_be_concave: bool) {
        let (simd, sensor, box_ranks) = (self.simd, self.sensor(), self.test.ranks.get());
        let (x, y) = edges.vertices.offsets_from(simd, sensor);
        let [first_bins, last_bins]: [i32x8<S>; 2] = self.test.wedges.finder.bin_ranges(x, y);
        let offset = |lane: usize| Vec2::new(x[lane], y[lane]);

        for lane in
            each_lane(u64::from(edges.lanes) & !back_facing_edges(x, y, leaf.packing.winding()))
        {
            let edge = edges.edge(lane).prepare(sensor);
            let (start, end) = (lane as usize % 8, (lane as usize + 1) % 8);
            let (first, last) = select_unpredictable(edge.area() < 0.0, (end, start), (start, end));
            let ranks = self
                .ranks_within(Bins { first: first_bins[first], last: last_bins[last] }, box_ranks);
            if !ranks.is_empty() {
                let surface =
                    EdgeSurface::new(offset(first), offset(last), edge.inverse_depth_gradient());
                self.buffer.draw(
                    simd,
                    ranks,
                    &surface,
                    leaf.id,
                    Target::Edge { edge, may_be_concave },
                );
            }
        }
    }
}
