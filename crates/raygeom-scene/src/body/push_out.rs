//! The first step of a slide: moving the body out of everything that it overlaps, with bounded work.

use super::mtv::{Mtv, find_blocker, mtv_from, nearest_primitive, overlaps};
use super::mtv_search::find_mtv;
use super::{Contact, Slide};
use crate::search::{HitRules, Search};
use crate::{ObjectId, Ray};
use arrayvec::ArrayVec;
use glam::DVec2;
use raygeom_core::internal::{
    Geometry, PlacedBody, Primitive, Sweep, Ties, unchecked_capsule, with_geometry,
};

/// At most this many of the objects that push a body are reported, the deepest first.
pub(super) const MAX_PUSHERS: usize = 8;

/// A body that overlaps this many round objects is deep in a crowd, where a search for free space is in vain.
const MIN_CROWD: usize = 16;

fn is_round(geometry: Geometry<'_>) -> bool {
    matches!(geometry, Geometry::Round(_))
}

impl Search<'_> {
    /// Returns the minimum translation vector (MTV) out of an object, if the penetration depth
    /// exceeds `tolerance` and the hit filter accepts the contact.
    fn accepted_mtv(&self, key: u32, body: &PlacedBody<'_>, tolerance: f64) -> Option<Mtv> {
        let mtv = self.with_geometry(key, |geometry| {
            overlaps(body, &geometry, tolerance).then(|| mtv_from(body, &geometry))?
        });
        mtv.filter(|&mtv| self.accepts(&Contact::new(self.index.id(key), mtv).as_hit()))
    }

    /// Returns the part that the body penetrates most deeply, of the overlapped object with the lowest id.
    fn find_blocker(&self, body: &PlacedBody<'_>, tolerance: f64) -> Option<Primitive> {
        let mut lowest: Option<(ObjectId, Primitive)> = None;
        self.for_each_in(&body.bounds(0.0), &mut |key| {
            let id = self.index.id(key);
            if lowest.is_none_or(|(lowest_id, _)| id < lowest_id)
                && let Some(blocker) =
                    self.with_geometry(key, |geometry| find_blocker(body, &geometry, tolerance))
                && (!self.hit_rules.has_filter || self.accepted_mtv(key, body, tolerance).is_some())
            {
                lowest = Some((id, blocker));
            }
        });
        lowest.map(|(_, blocker)| blocker)
    }

    /// Returns the MTV out of all objects, and records the pushing ones in `slide`. Returns `None`
    /// if the body would have to cross a wall, or move further than its depth plus inner radius.
    pub(super) fn push_out(
        &self,
        body: &PlacedBody<'_>,
        tolerance: f64,
        slide: &mut Slide,
    ) -> Option<DVec2> {
        // Sorted by decreasing depth.
        let mut pushers = ArrayVec::<(u32, Mtv), { MAX_PUSHERS + 1 }>::new();
        let mut round_count = 0;
        self.for_each_in(&body.bounds(0.0), &mut |key| {
            let Some(mtv) = self.accepted_mtv(key, body, tolerance) else { return };
            round_count += usize::from(self.with_geometry(key, is_round));
            pushers.push((key, mtv));
            pushers.sort_unstable_by_key(|&(key, mtv)| (!mtv.depth.to_bits(), self.index.id(key)));
            pushers.truncate(MAX_PUSHERS);
        });
        let Some(&(_, deepest)) = pushers.first() else { return Some(DVec2::ZERO) };

        let mut probe = |mtv: DVec2| {
            let moved = body.moved_by(mtv);
            // Test the pushers first: they need no filter, and most failures still overlap one.
            let find_in_pusher = |&(key, _): &(u32, Mtv)| {
                self.with_geometry(key, |geometry| find_blocker(&moved, &geometry, tolerance))
            };
            (pushers.iter().find_map(find_in_pusher))
                .or_else(|| self.find_blocker(&moved, tolerance))
                .or_else(|| self.find_crossed_wall(body, mtv))
        };
        let max_length = deepest.depth + body.inner_radius();
        let mtv = Some(deepest.normal * deepest.depth).filter(|&mtv| probe(mtv).is_none()).or_else(
            || {
                (round_count < MIN_CROWD)
                    .then(|| find_mtv(body, max_length, tolerance, &mut probe))?
            },
        );
        for (key, own_mtv) in pushers {
            let pushed = mtv.map_or(Some(own_mtv), |mtv| {
                self.contact_after_push(key, &body.moved_by(mtv), own_mtv, tolerance)
            });
            slide.contacts.extend(pushed.map(|mtv| Contact::new(self.index.id(key), mtv)));
        }
        mtv
    }

    /// Returns a translation that eases the overlaps of a crushed body, if all of them are with round objects.
    ///
    /// A body in the middle of a crowd has no free space until it shoves its neighbours, which then move in their
    /// turn. So it may go into other round objects, though never into a straight edge, or with its centre.
    pub(super) fn ease_crowding(&self, body: &PlacedBody<'_>, slide: &Slide) -> DVec2 {
        let (mut push, radius) = (DVec2::ZERO, body.inner_radius());
        for &Contact { object, normal, depth, .. } in slide.contacts() {
            let shape = self.lookup.shape(object);
            if with_geometry(shape, is_round) {
                // The normals alone would spread upright capsules along a single line.
                let away = (normal + (body.center() - shape.bounds().center()).normalize_or_zero())
                    .normalize_or(normal);
                // Each of a pair goes half the way. Aiming for a small gap ends an overlap in finitely many slides.
                push += away.as_dvec2() * (f64::from(depth) / 2.0 + radius / 64.0);
            } else if f64::from(depth) > 2.0 * body.slop() {
                return DVec2::ZERO;
            }
        }
        let (mut eased, mut remaining) = (DVec2::ZERO, push.clamp_length_max(radius / 2.0));
        // The second sweep goes along the wall that stopped the first.
        for _ in 0..2 {
            if remaining == DVec2::ZERO {
                break;
            }
            let sweep = Sweep::by(body.moved_by(eased), remaining, body.slop());
            let mut ties = Ties::new(&sweep);
            self.for_each_in(&body.bounds(radius), &mut |key| {
                if !self.with_geometry(key, is_round) {
                    self.add_impacts(key, &sweep, &mut ties);
                }
            });
            let impact = ties.hit(&sweep).map(|(_, _, impact)| impact);
            let step = remaining * impact.as_ref().map_or(1.0, |impact| impact.time);
            eased += step;
            remaining =
                impact.map_or(DVec2::ZERO, |impact| (remaining - step).reject_from(impact.normal));
        }
        if self.find_crossed_wall(body, eased).is_none() { eased } else { DVec2::ZERO }
    }

    /// Returns the contact with an object after push-out, if the body still touches it. The MTV out
    /// of that object alone may lead into a neighbour, so its normal need not be the surface's.
    fn contact_after_push(
        &self,
        key: u32,
        body: &PlacedBody<'_>,
        own_mtv: Mtv,
        tolerance: f64,
    ) -> Option<Mtv> {
        let nearest =
            self.with_geometry(key, |geometry| nearest_primitive(body, &geometry, tolerance));
        let (primitive, separation) = nearest.filter(|(_, nearest)| nearest.gap <= tolerance)?;
        let point = body.contact_point(&primitive, separation.normal);
        Some(Mtv { normal: separation.normal, point, ..own_mtv })
    }

    /// Returns the primitive at which the body's centre would enter another object, if it moved by `mtv`.
    fn find_crossed_wall(&self, body: &PlacedBody<'_>, mtv: DVec2) -> Option<Primitive> {
        let center = body.center();
        let Ok(path) = Ray::between(center, body.moved_by(mtv).center()) else {
            // The edge of the coordinate range blocks the move, and no primitive stands for that.
            return Some(Primitive::Round(unchecked_capsule([center; 2], 0.0)));
        };
        let hit_rules = HitRules { skips_started_inside: true, ..self.hit_rules };
        let hit = Self { hit_rules, ..*self }.cast(&path)?;
        with_geometry(self.lookup.shape(hit.object), |geometry| geometry.primitive(hit.edge))
    }
}
