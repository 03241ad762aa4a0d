//! The rule for near ties: two hits whose distances are within 1 ULP, so that rounding may have swapped them.
//!
//! The hit that is truly nearer wins. Where several edges pass through the same point, an edge that the ray
//! can reach wins over a buried one, and then the lowest id. [`Entries`] applies that rule exactly to any
//! objects. Most ties are between walls that are drawn twice, which [`compare_crossings`] settles from the two
//! edges alone.

use super::collector::{Candidate, Closest};
use super::entries::Entries;
use crate::search::{HitRules, Search};
use crate::{ObjectId, Ray};
use raygeom_core::internal::PreparedEdge;
use std::cmp::Ordering;

/// An edge whose interior a ray crosses.
pub(crate) struct Crossing<'a> {
    pub edge: &'a PreparedEdge,
    pub object: ObjectId,
    /// True if another edge of the object may pass through the same point.
    pub may_share_point: bool,
}

/// Orders two crossings so that the winner is less, or returns `None` if that takes more than the two edges.
///
/// The loser can be forgotten: it is either truly further off, or collinear with the winner, which then
/// buries whatever the loser would.
#[inline(always)]
pub(crate) fn compare_crossings(ray: &Ray, a: Crossing<'_>, b: Crossing<'_>) -> Option<Ordering> {
    let (a_bits, b_bits) = (a.edge.hit(ray).distance.to_bits(), b.edge.hit(ray).distance.to_bits());
    if a_bits.abs_diff(b_bits) > 1 {
        return Some(a_bits.cmp(&b_bits));
    } else if a.object == b.object || a.may_share_point || b.may_share_point {
        return None;
    }
    let by_rank = (a_bits, a.object).cmp(&(b_bits, b.object));
    // A winner that was rounded to the greater distance would have to report the loser's.
    Some(a.edge.compare(b.edge, ray)?.then(by_rank))
        .filter(|&order| a_bits == b_bits || order == by_rank)
}

impl Closest {
    /// Returns the winner of a near tie between the best hit so far and a new one.
    #[inline(never)]
    pub(super) fn settle_tie(
        &mut self,
        search: &Search<'_>,
        ray: &Ray,
        old: Candidate,
        new: Candidate,
    ) -> Candidate {
        let rank = |candidate: &Candidate| (candidate.hit.distance.to_bits(), candidate.object);
        let order = match (new.crossed, old.crossed) {
            // Another leaf of the same object has given the same hit.
            _ if new.object == old.object => Some(Ordering::Equal),
            _ if new.hit.started_inside || old.hit.started_inside => {
                Some(rank(&new).cmp(&rank(&old)))
            }
            (Some(a), Some(b)) => compare_crossings(
                ray,
                Crossing {
                    edge: &a.prepare(ray.origin()),
                    object: new.object,
                    may_share_point: false,
                },
                Crossing {
                    edge: &b.prepare(ray.origin()),
                    object: old.object,
                    may_share_point: false,
                },
            ),
            _ => None,
        };
        match order {
            Some(Ordering::Less) => new,
            Some(_) => old,
            None => self.settle_seam(search, ray, old, new),
        }
    }

    #[cold]
    fn settle_seam(
        &mut self,
        search: &Search<'_>,
        ray: &Ray,
        old: Candidate,
        new: Candidate,
    ) -> Candidate {
        // The first touch is found before the filter on hits is applied.
        let search =
            Search { hit_rules: HitRules { has_filter: false, ..search.hit_rules }, ..*search };
        let entries = self.seam.get_or_insert_with(|| {
            let mut entries = Entries::default();
            search.add_entry(old.key, ray, &mut entries);
            entries
        });
        search.add_entry(new.key, ray, entries);
        entries.outside.hit().map_or(old, |(object, hit)| Candidate {
            object,
            hit,
            crossed: None,
            ..old
        })
    }
}
