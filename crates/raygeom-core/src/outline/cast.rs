//! A ray against any outline: concave, holed, self-crossing or open.

use super::{Outline, Topology, pad_limit};
use crate::edge::SidedEdge;
use crate::exact::Side;
use crate::leaf_test::LeafHit;
use crate::packed::Packing;
use crate::{Ray, ShapeHit};
use core::hint::cold_path;
use fearless_simd::{Level, dispatch};

/// The state of a cast, accumulated over the edges that the ray's line touches.
struct Crossings {
    nearest: Option<(SidedEdge, f64)>,
    nearest_distance: f32,
    second_distance: f32,
    starts_on_edge: bool,
    /// True if an odd number of edges is crossed behind the origin.
    is_odd: bool,
}

impl Crossings {
    const NONE: Self = Self {
        nearest: None,
        nearest_distance: f32::INFINITY,
        second_distance: f32::INFINITY,
        starts_on_edge: false,
        is_odd: false,
    };

    #[inline(always)]
    fn add(&mut self, ray: &Ray, sided: SidedEdge) {
        let time = sided.time(ray);
        self.starts_on_edge |= time == 0.0;
        if time <= 0.0 {
            self.is_odd ^= sided.is_crossed_just_to(Side::Left);
        } else if let Some(distance) = ray.distance_at(time) {
            self.second_distance = self.second_distance.min(distance.max(self.nearest_distance));
            if distance < self.nearest_distance {
                (self.nearest, self.nearest_distance) = (Some((sided, time)), distance);
            }
        }
    }

    /// True if the two nearest distances are within 1 ULP, so that rounding may have swapped them.
    fn is_tied(&self) -> bool {
        self.nearest.is_some() && self.second_distance <= self.nearest_distance.next_up()
    }
}

impl Outline<'_> {
    /// Returns the first hit, if it is no further than `limit`.
    pub(crate) fn cast(&self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        match dispatch!(Level::baseline(), simd => Packing::TOO_LARGE.cast_unpacked(simd, self, ray, false, limit))
        {
            LeafHit::Miss => None,
            LeafHit::Crossing(_, hit) | LeafHit::Other(hit) => Some(hit),
            LeafHit::Uncertain => self.cast_exactly(ray, limit),
        }
    }

    /// Casts with exact predicates, for a ray that the leaf test could not decide.
    pub fn cast_exactly(&self, ray: &Ray, limit: f32) -> Option<ShapeHit> {
        if self.topology == Topology::Convex && !self.has_bvh() {
            return self.cast_by_planes(ray, limit);
        }
        // The edge tree culls the edges behind the origin, so their crossings cannot be counted.
        if self.has_bvh() && self.contains(ray.origin()) {
            return Some(ShapeHit::inside(ray));
        }
        let mut crossings = Crossings::NONE;
        self.for_each_edge_met(ray, 0.0, limit, |sided| {
            crossings.add(ray, sided);
            crossings.nearest_distance.min(limit)
        });
        if crossings.starts_on_edge || (self.is_solid() && !self.has_bvh() && crossings.is_odd) {
            Some(ShapeHit::inside(ray))
        } else if crossings.is_tied() {
            cold_path();
            let first = self.meeting_after(ray, None, crossings.nearest_distance.next_up())?;
            first.junction.best().map(|spoke| spoke.hit).filter(|hit| hit.distance <= limit)
        } else {
            let (sided, time) = crossings.nearest?;
            sided.hit_at(ray, time, limit)
        }
    }

    /// Visits the edges that the ray's line touches: at least those that the ray meets from a
    /// little before `from` to a little past `limit`. Each visit returns the limit from then on.
    #[inline]
    pub(super) fn for_each_edge_met(
        &self,
        ray: &Ray,
        from: f32,
        mut limit: f32,
        mut visit: impl FnMut(SidedEdge) -> f32,
    ) {
        let mut runs = self.runs_along(ray, 0.0, from);
        while let Some(run) = runs.next(|_, distance| distance <= pad_limit(limit)) {
            run.for_each_near(ray, 0.0, |edge| {
                let sided = SidedEdge::new(edge, ray);
                if sided.touches_line() {
                    limit = visit(sided);
                }
            });
        }
    }
}
