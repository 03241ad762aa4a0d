//! The search for a sweep's first impacts. It works edge by edge, since a body often touches several at once.

use super::mtv::mtv_from;
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Hit, ObjectId, Vec2};
use fearless_simd::Simd;
use glam::DVec2;
use raygeom_bvh::internal::{Candidate, Visitor};
use raygeom_core::internal::{
    Geometry, Impact, Primitive, Slabs, Sweep, Ties, each_lane, unchecked_capsule,
};
use std::ops::ControlFlow::{self, Continue};

impl Search<'_> {
    /// Adds every impact that may be the first.
    #[inline(never)]
    pub(super) fn find_impacts(&self, sweep: &Sweep<'_>, ties: &mut Ties<ObjectId>) {
        let has_rules = self.hit_rules.has_filter | self.hit_rules.skips_started_inside;
        with_simd!(self.level(), simd => {
            let mut visitor = SweepVisitor { simd, search: self, sweep, ties, has_rules, needs_whole_shape: true };
            self.traverse(simd, &Slabs::new(simd, &sweep.path, sweep.bounds.half_extents + sweep.bounds.radius), &mut visitor);
        });
    }

    /// Adds the impacts on one whole object that pass the rules on hits.
    #[inline(never)]
    pub(super) fn add_impacts(&self, key: u32, sweep: &Sweep<'_>, ties: &mut Ties<ObjectId>) {
        let (id, center) = (self.index.id(key), sweep.path.origin());
        self.with_geometry(key, |geometry| {
            if self.hit_rules.skips_started_inside && sweep.starts_touching(&geometry) {
                return;
            }
            let contains_center = geometry.is_solid() && geometry.contains(center);
            if contains_center && let Some((point, impact)) = impact_from_inside(sweep, &geometry) {
                let primitive = Primitive::Round(unchecked_capsule([point; 2], 0.0));
                if self.accepts_impact(id, sweep, &primitive, &impact) {
                    return ties.add(sweep, || id, primitive, impact);
                }
            }
            // A body can reach a solid's edges from the inside only if it starts there, or a filter lets it in.
            let may_be_inside =
                geometry.is_solid() && (contains_center || self.hit_rules.has_filter);
            sweep.for_each_primitive_near(&geometry, ties.limit(), |primitive| {
                if let Some(impact) = sweep.impact(&primitive, ties.limit())
                    && !(may_be_inside && faces_inward(sweep, &geometry, &primitive, &impact))
                    && self.accepts_impact(id, sweep, &primitive, &impact)
                {
                    ties.add(sweep, || id, primitive, impact);
                }
                ties.limit()
            });
        });
    }

    fn accepts_impact(
        &self,
        id: ObjectId,
        sweep: &Sweep<'_>,
        primitive: &Primitive,
        impact: &Impact,
    ) -> bool {
        !self.hit_rules.has_filter || {
            let hit = Hit::new(id, sweep.hit(primitive, impact));
            let depth = impact.depth.filter(|_| sweep.allows_touch());
            self.accepts(&Hit {
                distance: depth.map_or(hit.distance, |depth| -depth as f32),
                ..hit
            })
        }
    }
}

/// The visitor that sweeps a body at each leaf.
struct SweepVisitor<'a, S> {
    simd: S,
    search: &'a Search<'a>,
    sweep: &'a Sweep<'a>,
    ties: &'a mut Ties<ObjectId>,
    /// True if a rule on hits can reject an impact.
    has_rules: bool,
    /// True if the current leaf cannot be swept edge by edge, because of a rule or because the body may start in it.
    needs_whole_shape: bool,
}

impl<S: Simd> Visitor for SweepVisitor<'_, S> {
    #[inline(always)]
    fn limit(&self) -> f32 {
        self.ties.limit()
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
    fn culls(&mut self, candidate: Candidate<'_, ()>) -> bool {
        self.needs_whole_shape =
            self.has_rules | candidate.bounds.contains(self.sweep.path.origin());
        false
    }

    #[inline(always)]
    fn visit(&mut self, key: u32, _: f32) -> ControlFlow<()> {
        let (search, sweep) = (self.search, self.sweep);
        let (block, id) = (&search.index.blocks[key as usize], || search.index.id(key));
        let candidates = block
            .sides(self.simd, &sweep.path, sweep.bounds.along(sweep.path.direction().perp()))
            .candidate_edges();
        if candidates == 0 || !search.passes_filters(key) || self.ties.can_skip(sweep, id) {
            return Continue(());
        }
        let leaf = &search.index.leaves[key as usize];
        match leaf.packing.edges(block) {
            Some(edges) if !(self.needs_whole_shape | leaf.is_split()) => {
                for lane in each_lane((candidates & edges.lanes).into()) {
                    let primitive = Primitive::Edge(edges.edge(lane));
                    if let Some(impact) = sweep.impact(&primitive, self.ties.limit()) {
                        self.ties.add(sweep, id, primitive, impact);
                    }
                }
            }
            _ => search.add_impacts(key, sweep, self.ties),
        }
        Continue(())
    }
}

/// Returns the contact point and the impact of a body whose centre is in a solid, unless it is free to move out.
fn impact_from_inside(sweep: &Sweep<'_>, geometry: &Geometry<'_>) -> Option<(Vec2, Impact)> {
    if !sweep.allows_touch() {
        return Some((sweep.path.origin(), Impact::from_inside(DVec2::Y, 0.0)));
    }
    let way = mtv_from(&sweep.body, geometry)?;
    sweep.moves_into(way.normal).then(|| (way.point, Impact::from_inside(way.normal, way.depth)))
}

/// True if the interior lies on the side of an edge that an impact's normal points to.
fn faces_inward(
    sweep: &Sweep<'_>,
    geometry: &Geometry<'_>,
    primitive: &Primitive,
    impact: &Impact,
) -> bool {
    let hit = sweep.hit(primitive, impact);
    let size = hit.point.abs().max_element().max(sweep.bounds.bounding_radius);
    // Unless touching is allowed, a hit that started inside does not have the edge's normal.
    (sweep.allows_touch() || !hit.started_inside)
        && geometry.is_solid_on_side(hit.point, hit.normal, size)
}
