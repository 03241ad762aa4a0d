//! Overlap and contact queries for a stationary body.

use super::mtv::{Mtv, mtv_from, nearest_primitive, overlaps, touches};
use crate::search::Search;
use crate::{Aabb, Body, Hit, MAX_COORDINATE, Object, ObjectId, Query, Vec2};
use raygeom_core::internal::{
    Geometry, PlacedBody, Separation, check_length, check_point, with_geometry,
};

/// A contact between a body and an object: its point, normal and penetration depth.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The object that the body touches.
    pub object: ObjectId,
    /// The point on the object's outline that the body would touch after moving by
    /// `normal * depth`.
    pub point: Vec2,
    /// The unit direction of the minimum translation vector, which moves the body out of the
    /// object.
    pub normal: Vec2,
    /// The penetration depth, in world units. Zero if the two only touch, and minus the
    /// gap for a contact [within a margin](Query::contacts_within).
    pub depth: f32,
}

impl Contact {
    pub(super) fn new(object: ObjectId, mtv: Mtv) -> Self {
        // Adding zero turns -0 into 0, which prints better.
        let normal = mtv.normal.as_vec2() + Vec2::ZERO;
        Self { object, point: mtv.point, normal, depth: mtv.depth as f32 }
    }

    /// Returns the contact as a hit filter sees it, with minus the depth as its distance.
    pub(super) fn as_hit(&self) -> Hit {
        let Self { object, point, normal, depth } = *self;
        Hit { object, distance: 0.0 - depth, point, normal, edge: None, started_inside: true }
    }
}

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns the objects that a body at `position` touches or overlaps, sorted by id. With a
    /// circle as the body, this finds everything within a radius.
    ///
    /// If the query [allows touching](Self::allowing_touch), objects that are only touched are
    /// omitted. The result is empty if `position` is not finite or is beyond ±10¹².
    pub fn objects_overlapping(&self, body: &Body, position: impl Into<Vec2>) -> Vec<ObjectId> {
        let mut ids = Vec::new();
        self.objects_overlapping_into(body, position, &mut ids);
        ids
    }

    /// Overwrites `ids` with the objects that a body at `position` touches or overlaps. This is
    /// [`objects_overlapping`](Self::objects_overlapping) with a reusable buffer, and allocates
    /// only to grow it.
    pub fn objects_overlapping_into(
        &self,
        body: &Body,
        position: impl Into<Vec2>,
        ids: &mut Vec<ObjectId>,
    ) {
        self.search().objects_overlapping(body, position.into(), ids);
    }

    /// Returns a contact for each object that a body at `position`
    /// [overlaps](Self::objects_overlapping), sorted by id.
    ///
    /// `normal * depth` is the minimum translation vector, even from deep inside a solid. Each
    /// object is resolved separately, so the translation out of one tile may lead into the next.
    /// [`slide`](Self::slide) resolves all overlaps together.
    pub fn contacts(&self, body: &Body, position: impl Into<Vec2>) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.contacts_into(body, position, &mut contacts);
        contacts
    }

    /// Overwrites `contacts` with a contact for each object that a body at `position` overlaps.
    ///
    /// This is [`contacts`](Self::contacts) with a reusable buffer. It allocates only to grow that
    /// buffer or the thread's scratch buffers.
    pub fn contacts_into(
        &self,
        body: &Body,
        position: impl Into<Vec2>,
        contacts: &mut Vec<Contact>,
    ) {
        self.search().contacts(body, position.into(), 0.0, contacts);
    }

    /// True if a body at `position` touches or overlaps any object. Shape tests stop at the first
    /// overlap.
    ///
    /// If the query [allows touching](Self::allowing_touch), a touch does not count.
    pub fn overlaps_any(&self, body: &Body, position: impl Into<Vec2>) -> bool {
        self.search().overlaps_any(body, position.into())
    }

    /// Returns a contact for each object that a body at `position` overlaps or is within `margin`
    /// world units of, sorted by id.
    ///
    /// An overlap gives the penetration depth, as in [`contacts`](Self::contacts), and a gap gives
    /// a negative depth. An edge buried in a seam between adjacent objects gives no contact across
    /// a gap. A negative or NaN margin counts as 0.
    ///
    /// Use this for a body at rest on a slope, which lies within a few ULPs of the surface but
    /// touches it only half of the time.
    pub fn contacts_within(
        &self,
        body: &Body,
        position: impl Into<Vec2>,
        margin: f32,
    ) -> Vec<Contact> {
        let mut contacts = Vec::new();
        self.contacts_within_into(body, position, margin, &mut contacts);
        contacts
    }

    /// Overwrites `contacts` with a contact for each object within `margin` of a body at
    /// `position`.
    ///
    /// This is [`contacts_within`](Self::contacts_within) with a reusable buffer. It allocates only
    /// to grow that buffer or the thread's scratch buffers.
    pub fn contacts_within_into(
        &self,
        body: &Body,
        position: impl Into<Vec2>,
        margin: f32,
        contacts: &mut Vec<Contact>,
    ) {
        let margin =
            check_length("margin", margin).map_or(0.0, |margin| margin.min(MAX_COORDINATE));
        self.search().contacts(body, position.into(), margin.into(), contacts);
    }
}

impl Search<'_> {
    fn objects_overlapping(&self, body: &Body, position: Vec2, ids: &mut Vec<ObjectId>) {
        let Ok(position) = check_point("position", position) else { return ids.clear() };
        let body = PlacedBody::new(body, position);
        let test =
            |shape: &_| with_geometry(shape, |geometry| self.counts_as_overlap(&body, &geometry));
        self.collect_matching(&body.bounds(0.0), &test, ids);
    }

    fn overlaps_any(&self, body: &Body, position: Vec2) -> bool {
        let Ok(position) = check_point("position", position) else { return false };
        let (body, mut is_found) = (PlacedBody::new(body, position), false);
        self.for_each_in(&body.bounds(0.0), &mut |key| {
            is_found = is_found
                || self.with_geometry(key, |geometry| self.counts_as_overlap(&body, &geometry));
        });
        is_found
    }

    fn contacts(&self, body: &Body, position: Vec2, margin: f64, contacts: &mut Vec<Contact>) {
        contacts.clear();
        let Ok(position) = check_point("position", position) else { return };
        let body = PlacedBody::new(body, position);
        self.for_each_in(&body.bounds(margin), &mut |key| {
            let mtv = self.with_geometry(key, |geometry| {
                if margin > 0.0 && !overlaps(&body, &geometry, body.slop()) {
                    self.near_contact(&body, &geometry, margin)
                } else {
                    self.counts_as_overlap(&body, &geometry).then(|| mtv_from(&body, &geometry))?
                }
            });
            let contact = mtv.map(|mtv| Contact::new(self.index.id(key), mtv));
            contacts.extend(contact.filter(|contact| self.accepts(&contact.as_hit())));
        });
        contacts.sort_unstable_by_key(|contact| contact.object);
    }

    /// Returns the contact with the nearest point of a shape, if that is within `margin` and is not in a seam.
    fn near_contact(
        &self,
        body: &PlacedBody<'_>,
        geometry: &Geometry<'_>,
        margin: f64,
    ) -> Option<Mtv> {
        let (primitive, Separation { gap, normal }) = nearest_primitive(body, geometry, margin)
            .filter(|(_, nearest)| nearest.gap <= margin)?;
        let point = body.moved_by(normal * -gap).contact_point(&primitive, normal);
        // In a seam, the normal leads along or into the neighbouring object.
        let (outside, mut is_buried) =
            ((point.as_dvec2() + normal * 2.0 * body.slop()).as_vec2(), false);
        self.for_each_in(&Aabb::new(outside, outside).ok()?, &mut |key| {
            is_buried |=
                outside != point && self.with_geometry(key, |geometry| geometry.contains(outside));
        });
        (!is_buried).then_some(Mtv { normal, depth: 0.0 - gap, point })
    }

    fn counts_as_overlap(&self, body: &PlacedBody<'_>, geometry: &Geometry<'_>) -> bool {
        if self.hit_rules.allows_touch {
            overlaps(body, geometry, body.slop())
        } else {
            touches(body, geometry)
        }
    }
}
