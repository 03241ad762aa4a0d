//! Tie-breaking: which edge a sweep reports when the body touches several at once.
//!
//! A body that lands on a seam also touches the endpoints of the internal edges buried there. Those
//! are rejected by the seam rule in `junction.rs`, for a ray from the body's centre to the vertex.

use super::separation::Feature;
use super::sweep::{Impact, Sweep};
use crate::exact::{Side, vector};
use crate::junction::occludes;
use crate::time::TIME_ERROR;
use crate::{Aabb, Primitive, ShapeHit};
use arrayvec::ArrayVec;
use core::ptr;
use glam::{DVec2, Vec2};

/// Beyond this many ties, only the first by time, owner and edge are kept. That order is
/// independent of traversal order, and keeps an object's edges together.
const MAX_TIES: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Tie<K> {
    owner: K,
    primitive: Primitive,
    impact: Impact,
}

impl<K: Copy + Ord> Tie<K> {
    #[inline(always)]
    fn id(&self) -> (K, Option<u32>) {
        (self.owner, self.primitive.edge().map(|edge| edge.index))
    }

    /// Returns a sort key. Times are non-negative, so their bits sort in numeric order.
    #[inline(always)]
    fn key(&self) -> impl Ord + use<K> {
        (self.impact.time.to_bits(), self.id())
    }
}

/// The earliest impacts of a sweep, which may be added in any order and more than once. `K`
/// identifies the object that each belongs to, and the lowest wins a tie.
#[derive(Debug)]
pub struct Ties<K> {
    ties: ArrayVec<Tie<K>, MAX_TIES>,
    first_time: f64,
    limit: f32,
}

impl<K: Copy + Ord> Ties<K> {
    /// Returns an empty set for a sweep.
    #[inline(always)]
    pub fn new(sweep: &Sweep<'_>) -> Self {
        let limit = sweep.max_distance.next_up();
        Self { ties: ArrayVec::new(), first_time: f64::INFINITY, limit }
    }

    /// Returns the distance beyond which no impact can change the result.
    #[inline(always)]
    pub fn limit(&self) -> f32 {
        self.limit
    }

    /// True if `owner` can be skipped, because the body starts inside it or inside a lower one.
    #[inline(always)]
    pub fn can_skip(&self, sweep: &Sweep<'_>, owner: impl FnOnce() -> K) -> bool {
        self.first_time == 0.0 && sweep.slop.is_none() && {
            let owner = owner();
            self.ties.iter().any(|tie| tie.owner <= owner)
        }
    }

    /// Adds an impact. `owner` is called only if the impact is the earliest or ties with it.
    #[inline(always)]
    pub fn add(
        &mut self,
        sweep: &Sweep<'_>,
        owner: impl FnOnce() -> K,
        primitive: Primitive,
        impact: Impact,
    ) {
        let is_among_first = impact.time <= self.first_time * (1.0 + TIME_ERROR);
        if !is_among_first {
            return;
        }
        let new = Tie { owner: owner(), primitive, impact };
        if impact.time * (1.0 + TIME_ERROR) < self.first_time {
            self.ties.clear();
            self.ties.push(new);
        } else {
            self.add_tied(new);
        }
        if impact.time < self.first_time {
            self.first_time = impact.time;
            // An impact within the slop has time 0, so it can still tie.
            let distance = sweep.distance(&impact).max(sweep.slop.unwrap_or(0.0) as f32);
            self.limit = self.limit.min(f32::from_bits(distance.to_bits() + 1));
        }
    }

    fn add_tied(&mut self, new: Tie<K>) {
        let is_duplicate = self.ties.iter().any(|tie| tie.key() == new.key());
        if !is_duplicate && self.ties.try_push(new).is_err() {
            let last = self.ties.iter_mut().max_by_key(|tie| tie.key());
            last.into_iter().filter(|last| new.key() < last.key()).for_each(|last| *last = new);
        }
    }

    /// Returns the winner's owner, hit and unrounded impact, with the earliest time of all ties.
    #[inline(always)]
    pub fn hit(&mut self, sweep: &Sweep<'_>) -> Option<(K, ShapeHit, Impact)> {
        let (tie, hit) = match &self.ties[..] {
            [] => return None,
            [only] => (*only, sweep.hit(&only.primitive, &only.impact)),
            _ => self.break_tie(sweep)?,
        };
        (hit.distance <= sweep.max_distance).then_some((tie.owner, hit, tie.impact))
    }

    #[inline(never)]
    fn break_tie(&mut self, sweep: &Sweep<'_>) -> Option<(Tie<K>, ShapeHit)> {
        let last_time = self.first_time * (1.0 + TIME_ERROR);
        self.ties.retain(|tie| tie.impact.time <= last_time);
        let offset = sweep.velocity * self.first_time;
        let margin = sweep.slop.unwrap_or(0.0).max(1e-12 * offset.abs().max_element());
        let feature_of =
            |tie: &Tie<K>| sweep.body.feature(&tie.primitive, offset, tie.impact.normal, margin);
        let rank = |tie: &Tie<K>| {
            (sweep.distance(&tie.impact).to_bits(), tie.id(), tie.impact.time.to_bits())
        };
        let mut tie = self.ties.iter().min_by_key(|tie| rank(tie))?;
        let mut feature = feature_of(tie);
        // Unless touching is allowed, a hit from inside reports no edge, so none can be buried.
        let reports_edge = self.first_time > 0.0 || sweep.slop.is_some();
        if reports_edge && feature.vertex.is_some() {
            let mut contacts = ArrayVec::<(&Tie<K>, Feature), MAX_TIES>::new();
            for other in &self.ties {
                let at = if ptr::eq(other, tie) { feature } else { feature_of(other) };
                contacts.push((other, at));
            }
            let center = sweep.body.position + sweep.body.extent.center + offset;
            let is_buried = |(tie, feature): &(&Tie<K>, Feature)| {
                let mut others = contacts.iter().filter(|(other, _)| !ptr::eq(*other, *tie));
                others.any(|(other, at)| {
                    is_buried_by((&tie.primitive, feature), (&other.primitive, at), center)
                })
            };
            (tie, feature) =
                *contacts.iter().min_by_key(|contact| (is_buried(contact), rank(contact.0)))?;
        }
        let impact = Impact { time: self.first_time, ..tie.impact };
        Some((Tie { impact, ..*tie }, sweep.hit_at(&tie.primitive, &impact, feature.point)))
    }
}

type Contact<'a> = (&'a Primitive, &'a Feature);

/// True if a contact at a vertex is hidden by another edge through that vertex.
fn is_buried_by(contact: Contact<'_>, other: Contact<'_>, center: DVec2) -> bool {
    let (Some(edge), Some(other_edge), Some(vertex)) =
        (contact.0.edge(), other.0.edge(), contact.1.vertex)
    else {
        return false;
    };
    if other.1.vertex != Some(vertex) {
        return other.1.vertex.is_none() && other_edge.overlaps(&Aabb::at(vertex));
    }
    let spoke_of = |start: Vec2, end: Vec2| {
        let spoke = vector(vertex, if start == vertex { end } else { start });
        let to_left = (vertex.as_dvec2() - center).perp_dot(spoke.rounded());
        (spoke, Side::from_flags(to_left > 0.0, to_left < 0.0))
    };
    let ((spoke, side), (other_spoke, other_side)) =
        (spoke_of(edge.start, edge.end), spoke_of(other_edge.start, other_edge.end));
    if side == other_side { occludes(other_spoke, spoke, side) } else { side == Side::On }
}
