//! The exact search for the first point at which a ray enters an object from outside.
//!
//! It follows the ray from one meeting with the outline to the next, so it sees every edge through a point,
//! and can go on past a hit that the filter on hits rejects.

use crate::search::Search;
use crate::{Hit, ObjectId, Ray};
use raygeom_core::internal::{FirstHit, inside_hit};

/// The closest entry into any of the objects added so far. Adding an object twice changes nothing.
#[derive(Default)]
pub(super) struct Entries {
    /// The lowest id that is hit at the origin.
    pub inside: Option<ObjectId>,
    pub outside: FirstHit<ObjectId>,
}

impl Entries {
    pub fn add_inside(&mut self, id: ObjectId) {
        self.inside = Some(self.inside.map_or(id, |lowest| lowest.min(id)));
    }

    /// Returns the distance beyond which no entry matters. An edge 1 ULP beyond the closest may still win.
    pub fn limit(&self, ray: &Ray) -> f32 {
        if self.inside.is_some() {
            0.0
        } else {
            self.outside.distance().min(ray.max_distance()).next_up()
        }
    }

    /// Returns the closest hit, if it is within the ray's maximum distance.
    pub fn hit(&self, ray: &Ray) -> Option<Hit> {
        let (id, hit) =
            self.inside.map(|id| (id, inside_hit(ray))).or_else(|| self.outside.hit())?;
        (hit.distance <= ray.max_distance()).then(|| Hit::new(id, hit))
    }
}

impl Search<'_> {
    /// Returns the closest entry that the filter on hits accepts.
    pub(super) fn first_entry(&self, ray: &Ray) -> Option<Hit> {
        let mut entries = Entries::default();
        self.for_each_near(ray, 0.0, entries.limit(ray), None, &mut |key| {
            self.add_entry(key, ray, &mut entries);
            entries.limit(ray)
        });
        entries.hit(ray)
    }

    /// Returns the first entry into one object that the filter on hits accepts.
    pub(super) fn first_entry_into(&self, key: u32, ray: &Ray) -> Option<Hit> {
        let mut entries = Entries::default();
        self.add_entry(key, ray, &mut entries);
        entries.hit(ray)
    }

    pub(super) fn add_entry(&self, key: u32, ray: &Ray, entries: &mut Entries) {
        let id = self.index.id(key);
        self.with_geometry(key, |geometry| {
            let mut meetings = geometry.meetings(ray);
            while let Some(meeting) = meetings.next_within(entries.limit(ray)) {
                let (time, mut is_found) = (meeting.junction.time, false);
                if time.is_start() {
                    if self.hit_rules.skips_started_inside {
                        return;
                    } else if self.accepts(&Hit::new(id, inside_hit(ray))) {
                        return entries.add_inside(id);
                    }
                } else if !meeting.before.is_touching() {
                    for spoke in meeting.junction.exposed_spokes() {
                        if self.accepts(&Hit::new(id, spoke.hit)) {
                            entries.outside.add(ray, time, spoke.owned_by(id));
                            is_found = true;
                        }
                    }
                }
                if is_found {
                    return;
                }
            }
        });
    }
}
