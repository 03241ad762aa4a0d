//! The BVH visitor that collects every potentially visible wall into the envelope.

use super::Viewpoint;
use super::end_on::EndOnEdges;
use super::envelope::Envelope;
use super::occlusion::{BIN_COUNT, OcclusionBuffer};
use super::round::FrontFace;
use super::wall::{Owner, Wall};
use crate::fan::{BinFinder, WedgeTest, Wedges, back_facing_edges};
use crate::index::Mailbox;
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Aabb, Capsule, ObjectId, Vec2};
use fearless_simd::prelude::*;
use glam::DVec2;
use raygeom_bvh::internal::{Candidate, Visitor};
use raygeom_core::internal::{
    Edge, Geometry, Outline, cross_about, each_lane, unchecked_aabb, unit_vector,
};
use std::ops::ControlFlow;

/// Walls narrower than a bin occlude nothing until they are merged. A merge waits for this many new
/// walls, or for as many as the envelope has pieces if that is more, which amortises its cost.
const MIN_WALLS_PER_MERGE: usize = 1536;

impl Search<'_> {
    pub(super) fn gather(
        &self,
        viewpoint: &Viewpoint,
        blind_sectors: &[[DVec2; 2]],
        envelope: &mut Envelope,
        end_on: &mut EndOnEdges,
        occlusion: &mut OcclusionBuffer,
    ) {
        with_simd!(self.level(), simd => {
            envelope.clear();
            end_on.clear();
            occlusion.clear();
            let wedge_test = WedgeTest { sensor: viewpoint.position(), finder: BinFinder::new(DVec2::X, BIN_COUNT) };
            let mut gatherer = Gatherer { simd, search: self, viewpoint, wedge_test, envelope, end_on, occlusion, box_distance: 0.0, mailbox: Mailbox::default() };
            gatherer.add_limits(blind_sectors);
            self.traverse(simd, &wedge_test, &mut gatherer);
            gatherer.merge();
        });
    }
}

struct Gatherer<'a, S> {
    simd: S,
    search: &'a Search<'a>,
    viewpoint: &'a Viewpoint,
    wedge_test: WedgeTest,
    envelope: &'a mut Envelope,
    end_on: &'a mut EndOnEdges,
    occlusion: &'a mut OcclusionBuffer,
    /// A lower bound on the distance to the current object.
    box_distance: f32,
    mailbox: Mailbox,
}

impl<S: Simd> Visitor<Wedges> for Gatherer<'_, S> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.viewpoint.range()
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
    fn culls(&mut self, candidate: Candidate<'_, Wedges>) -> bool {
        let (bins, seen) = candidate.extra.get(candidate.lane);
        !self.occlusion.may_show_box(self.simd, bins, &seen)
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, box_distance: f32) -> ControlFlow<()> {
        let Search { index, hit_rules, .. } = *self.search;
        let leaf = index.leaves[key as usize];
        if !(self.search.passes_filters(key) && self.mailbox.is_first_visit(&leaf)) {
            return ControlFlow::Continue(());
        }
        self.box_distance = if leaf.is_split() { 0.0 } else { box_distance };
        let viewer = self.viewpoint.position();
        let is_skipped = hit_rules.skips_started_inside
            && self.box_distance == 0.0
            && self.search.with_geometry(key, |geometry| geometry.contains(viewer));
        if is_skipped {
            return ControlFlow::Continue(());
        }
        match leaf.packing.edges(&index.blocks[key as usize]) {
            Some(edges) if !hit_rules.has_filter => {
                // Only a convex shape's back faces are hidden from every viewer, even one on its outline.
                let winding = if leaf.packing.is_convex() { leaf.packing.winding() } else { 0.0 };
                let (x, y) = edges.vertices.offsets_from(self.simd, viewer);
                let back_faces = back_facing_edges(x, y, winding);
                for lane in each_lane(u64::from(edges.lanes) & !back_faces) {
                    self.add_edge(leaf.id, edges.edge(lane));
                }
            }
            _ => self.add_unpacked(key),
        }
        self.merge_if_due();
        ControlFlow::Continue(())
    }
}

impl<S: Simd> Gatherer<'_, S> {
    #[inline(always)]
    fn offset_of(&self, point: Vec2) -> DVec2 {
        point.as_dvec2() - self.viewpoint.position().as_dvec2()
    }

    /// False for the linear scan: as the reference, it leaves the depth buffer blank and culls nothing.
    #[inline(always)]
    fn uses_occlusion(&self) -> bool {
        !self.search.rules.is_linear
    }

    #[inline(always)]
    fn merge_if_due(&mut self) {
        let threshold = MIN_WALLS_PER_MERGE.max(self.envelope.pieces().len());
        if self.envelope.new_count() >= threshold && self.uses_occlusion() {
            self.merge_and_draw();
        }
    }

    #[inline(never)]
    fn merge_and_draw(&mut self) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                self.merge();
                self.occlusion.draw_envelope(self.simd, self.envelope);
            },
        );
    }

    /// Merges the pending walls into the envelope, culling those that later walls have occluded.
    #[inline(always)]
    fn merge(&mut self) {
        let (simd, occlusion) = (self.simd, &*self.occlusion);
        self.envelope.queue_new(
            #[inline(always)]
            |wall| occlusion.may_show(simd, wall),
        );
        self.envelope.merge_new();
    }

    #[inline(always)]
    fn add_wall(&mut self, wall: Wall) {
        if !self.uses_occlusion() || self.occlusion.draw(self.simd, &wall) {
            self.envelope.add(wall);
        }
    }

    #[inline(never)]
    fn add_chain(&mut self, points: &[DVec2], owner: Owner) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                for pair in points.windows(2) {
                    if let Some(wall) = Wall::between(pair[0], pair[1], owner) {
                        self.add_wall(wall);
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn add_edge(&mut self, id: ObjectId, edge: Edge) {
        /// In radians, and far above an offset's relative rounding error of at most 2⁻⁵³.
        const ANGLE_MARGIN: f64 = 1.0 / (1 << 30) as f64;
        let (a, b) = (self.offset_of(edge.start), self.offset_of(edge.end));
        let owner = Owner::Object(id, Some(edge.index));
        if a.perp_dot(b).abs() < -ANGLE_MARGIN * a.dot(b) {
            self.add_edge_near_viewer(id, edge);
        } else if let Some(wall) = Wall::between(a, b, owner) {
            self.add_wall(wall);
        } else {
            self.end_on.add([a, b], id, edge.index);
        }
    }

    /// Adds an edge that subtends almost 180°, so that rounding its endpoints could move it to the
    /// other side of the viewer. Splitting it at its closest point keeps it on the correct side.
    #[cold]
    fn add_edge_near_viewer(&mut self, id: ObjectId, edge: Edge) {
        let (a, b) = (self.offset_of(edge.start), self.offset_of(edge.end));
        let area = cross_about(self.viewpoint.position(), edge.start, edge.end);
        let nearest = (a - b).perp() * (area / a.distance_squared(b));
        if area == 0.0 {
            self.end_on.add([nearest, a], id, edge.index);
            self.end_on.add([nearest, b], id, edge.index);
        } else {
            self.add_chain(&[a, nearest, b], Owner::Object(id, Some(edge.index)));
        }
    }

    /// Adds the virtual walls: blind sectors, the outside of the cone, and the box if there is no
    /// range.
    #[inline(always)]
    fn add_limits(&mut self, blind_sectors: &[[DVec2; 2]]) {
        for sector in blind_sectors {
            self.add_chain(sector, Owner::IntoSolid);
        }
        if let Some((start, width)) = self.viewpoint.outside_cone() {
            let mut sector =
                [0.0, 0.25, 0.5, 0.75, 1.0].map(|fraction| unit_vector(start + width * fraction));
            if width == std::f64::consts::TAU {
                sector[4] = sector[0];
            }
            self.add_chain(&sector, Owner::OutsideCone);
        }
        if self.viewpoint.range().is_infinite() {
            let corners = self.outer_bound().corners();
            let ring = [0, 1, 2, 3, 0].map(|corner| self.offset_of(corners[corner]));
            self.add_chain(&ring, Owner::OuterBound);
        }
    }

    fn outer_bound(&self) -> Aabb {
        let viewer = unchecked_aabb(self.viewpoint.position(), self.viewpoint.position());
        let all = self.search.index.bvh.bounds().map_or(viewer, |bounds| bounds.union(&viewer));
        let tenth = all.size().max_element() / 10.0;
        let margin = if tenth > 0.0 { tenth } else { 1.0 };
        // Expand by at least 1 ULP, so that the viewer is strictly inside.
        let min = (all.min() - margin).min(all.min().map(f32::next_down));
        let max = (all.max() + margin).max(all.max().map(f32::next_up));
        unchecked_aabb(min, max)
    }

    #[inline(never)]
    fn add_unpacked(&mut self, key: u32) {
        let (search, simd) = (self.search, self.simd);
        search.with_geometry(key, |geometry| {
            simd.vectorize(
                #[inline(always)]
                || match geometry {
                    Geometry::Outline(outline) => self.add_outline(search.index.id(key), &outline),
                    Geometry::Round(capsule) => self.add_capsule(search.index.id(key), &capsule),
                },
            );
        });
    }

    /// Adds an outline's edges. Runs of a long outline are culled by their boxes, like BVH nodes.
    #[inline(always)]
    fn add_outline(&mut self, id: ObjectId, outline: &Outline<'_>) {
        let viewer = self.viewpoint.position();
        let mut runs = outline.runs_nearest_first(viewer);
        while let Some(run) = runs.next(
            #[inline(always)]
            |bounds, distance| {
                distance <= self.viewpoint.range() && {
                    let (bins, seen) = self.wedge_test.test_box(self.simd, bounds);
                    self.occlusion.may_show_box(self.simd, bins, &seen)
                }
            },
        ) {
            for edge in run.edges() {
                if !self.search.hit_rules.has_filter
                    || self.search.accepts_edge(viewer, id, outline, edge)
                {
                    self.add_edge(id, edge);
                }
            }
            self.merge_if_due();
        }
    }

    /// Adds the chords of a circle or capsule. Most are only partly visible, so the chords are culled
    /// in groups, each by a proxy wall that spans the group's bearings and lies in front of it.
    #[inline(always)]
    fn add_chords(&mut self, points: &[DVec2], owner: Owner) {
        const CHORDS_PER_GROUP: usize = 12;
        for start in (0..points.len() - 1).step_by(CHORDS_PER_GROUP) {
            let group = &points[start..points.len().min(start + CHORDS_PER_GROUP + 1)];
            if let Some(chord) = Wall::between(group[0], group[group.len() - 1], owner) {
                let min_ratio = group
                    .iter()
                    .map(|point| chord.gradient.dot(*point))
                    .fold(1.0, |a, b| if b < a { b } else { a });
                let proxy = Wall { gradient: chord.gradient / min_ratio, ..chord };
                if min_ratio > 1e-3 && !self.occlusion.may_show(self.simd, &proxy) {
                    continue;
                }
            }
            for chord in group.windows(2) {
                if let Some(wall) = Wall::between(chord[0], chord[1], owner) {
                    self.envelope.add(wall);
                }
            }
        }
    }

    #[inline(always)]
    fn add_capsule(&mut self, id: ObjectId, capsule: &Capsule) {
        let (viewer, owner) = (self.viewpoint.position(), Owner::Object(id, None));
        // For a viewer on the boundary, a blind sector already covers all that the shape occludes.
        let is_touching = self.box_distance == 0.0 && Geometry::Round(*capsule).contains(viewer);
        let has_filter = self.search.hit_rules.has_filter;
        if is_touching || (has_filter && !self.search.accepts_capsule(viewer, id, capsule)) {
            return;
        }
        let front = FrontFace::new(capsule, self.viewpoint);
        thread_local!(static CHAINS: Scratch<Vec<DVec2>> = const { Scratch::new(Vec::new()) });
        with_scratch(&CHAINS, |points| {
            front.flatten(self.viewpoint, points);
            self.simd.vectorize(
                #[inline(always)]
                || self.add_chords(points, owner),
            );
        });
        // Most chords are narrower than a bin, so draw one occluder that lies behind them all.
        let [first, last] = front.ends();
        if let Some(chord) = Wall::between(first, last, owner)
            && self.uses_occlusion()
        {
            self.occlusion.draw(self.simd, &chord);
        }
    }
}
