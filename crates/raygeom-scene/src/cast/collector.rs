//! What a cast keeps of the hits that the narrow phase finds.

use super::entries::Entries;
use crate::search::Search;
use crate::{Hit, ObjectId, Ray, ShapeHit};
use raygeom_core::internal::Edge;
use std::ops::ControlFlow::{self, Break, Continue};

/// A ray's first hit on one object.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub key: u32,
    pub object: ObjectId,
    pub hit: ShapeHit,
    /// The edge, if the hit is a [`LeafHit::Crossing`](raygeom_core::internal::LeafHit).
    pub crossed: Option<Edge>,
}

/// The state of one ray's cast. A break ends the traversal.
pub(super) trait Collector {
    type Answer: Copy;

    fn new(ray: &Ray) -> Self;

    /// Returns the distance beyond which no hit matters.
    fn limit(&self) -> f32;

    /// Takes a hit within the limit.
    fn add(&mut self, search: &Search<'_>, ray: &Ray, hit: Candidate) -> ControlFlow<()>;

    fn answer(&self, ray: &Ray) -> Self::Answer;
}

/// Keeps the closest hit.
pub(super) struct Closest {
    /// 1 ULP beyond the best distance so far, because a hit there may still win a near tie.
    limit: f32,
    pub best: Option<Candidate>,
    /// The edges through the best hit's point, if a near tie has needed them.
    pub seam: Option<Entries>,
}

impl Collector for Closest {
    type Answer = Option<Hit>;

    #[inline(always)]
    fn new(ray: &Ray) -> Self {
        let bits = ray.max_distance().abs().to_bits() + 1;
        Self { limit: f32::from_bits(bits.min(f32::INFINITY.to_bits())), best: None, seam: None }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn add(&mut self, search: &Search<'_>, ray: &Ray, new: Candidate) -> ControlFlow<()> {
        // Distances are not negative, so adding 1 to their bits adds 1 ULP.
        let beyond_new = new.hit.distance.to_bits() + 1;
        self.limit = f32::from_bits(beyond_new.min(self.limit.to_bits()));
        match &self.best {
            Some(best) if best.hit.distance.to_bits() <= beyond_new => {
                std::hint::cold_path();
                self.best = Some(self.settle_tie(search, ray, *best, new));
            }
            _ => (self.best, self.seam) = (Some(new), None),
        }
        Continue(())
    }

    #[inline(always)]
    fn answer(&self, ray: &Ray) -> Option<Hit> {
        let best = self.best.as_ref().filter(|best| best.hit.distance <= ray.max_distance())?;
        Some(Hit::new(best.object, best.hit))
    }
}

/// Stops at the first hit.
pub(super) struct Any {
    limit: f32,
    is_hit: bool,
}

impl Collector for Any {
    type Answer = bool;

    #[inline(always)]
    fn new(ray: &Ray) -> Self {
        Self { limit: ray.max_distance().abs(), is_hit: false }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.limit
    }

    #[inline(always)]
    fn add(&mut self, _: &Search<'_>, _: &Ray, _: Candidate) -> ControlFlow<()> {
        self.is_hit = true;
        Break(())
    }

    #[inline(always)]
    fn answer(&self, _: &Ray) -> bool {
        self.is_hit
    }
}
