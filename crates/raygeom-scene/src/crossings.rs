//! Every entry and exit along a ray.

use crate::search::Search;
use crate::{Hit, Object, ObjectId, Query, Ray, Vec2};
use raygeom_core::internal::{Geometry, Meeting, Side, inside_hit};

/// An interval of a ray that lies inside one object. See [`Query::crossings`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Chord {
    /// The object that the ray passes through.
    pub object: ObjectId,
    /// The distance at which the ray enters the object, in world units, or 0 if it starts inside.
    pub enter: f32,
    /// The distance at which the ray exits the object, in world units, or the ray's maximum
    /// distance if it ends inside.
    pub exit: f32,
    /// The outward unit normal at the entry, or `None` if the ray starts inside.
    pub enter_normal: Option<Vec2>,
    /// The outward unit normal at the exit, or `None` if the ray ends inside or exits tangentially.
    pub exit_normal: Option<Vec2>,
}

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns every interval of the ray inside an object, sorted by entry distance, then by id.
    ///
    /// A concave object can give several chords. A polyline has no interior, so its chords have
    /// zero length. A boundary that the ray only touches also gives a chord, unless the query
    /// [allows touching](Self::allowing_touch). A [hit filter](Self::accepting) tests the entry.
    pub fn crossings(&self, ray: &Ray) -> Vec<Chord> {
        let mut chords = Vec::new();
        self.crossings_into(ray, &mut chords);
        chords
    }

    /// Overwrites `chords` with every interval of the ray inside an object. This is
    /// [`crossings`](Self::crossings) with a reusable buffer, and allocates only to grow it.
    pub fn crossings_into(&self, ray: &Ray, chords: &mut Vec<Chord>) {
        self.search().crossings(ray, chords);
    }
}

impl Search<'_> {
    fn crossings(&self, ray: &Ray, chords: &mut Vec<Chord>) {
        chords.clear();
        self.for_each_along(ray, ray.max_distance(), &mut |key| {
            self.with_geometry(key, |shape| {
                self.add_chords(self.index.id(key), &shape, ray, chords);
            });
            ray.max_distance()
        });
        // One object's chords can round to equal distances. Comparing the normals too makes the
        // result independent of traversal order.
        let bits = |normal: Option<Vec2>| normal.map(|normal| normal.to_array().map(f32::to_bits));
        chords.sort_unstable_by_key(|chord| {
            let normals = (bits(chord.enter_normal), bits(chord.exit_normal));
            (chord.enter.to_bits(), chord.object, chord.exit.to_bits(), normals)
        });
    }

    fn add_chords(
        &self,
        object: ObjectId,
        geometry: &Geometry<'_>,
        ray: &Ray,
        chords: &mut Vec<Chord>,
    ) {
        let (mut meetings, mut open_chord) = (geometry.meetings(ray), None::<Chord>);
        let mut sides_touched = [false; 2];
        while let Some(meeting) = meetings.next_within(ray.max_distance()) {
            let (time, hit) =
                (meeting.junction.time, meeting.junction.best().map(|spoke| spoke.hit));
            if time.is_start() && self.hit_rules.skips_started_inside {
                return;
            }
            let (enters, stays_inside) = if self.hit_rules.allows_touch {
                (
                    penetrates(&meeting, &mut sides_touched) && !time.is_end(ray),
                    meeting.after.is_interior(),
                )
            } else {
                (!meeting.before.is_touching(), meeting.after.is_touching() && geometry.is_solid())
            };
            let (distance, normal) =
                (hit.map_or(time.distance(ray), |hit| hit.distance), hit.map(|hit| hit.normal));
            if enters && self.accepts(&Hit::new(object, hit.unwrap_or(inside_hit(ray)))) {
                let enter = distance.min(ray.max_distance());
                let exit = ray.max_distance();
                open_chord =
                    Some(Chord { object, enter, exit, enter_normal: normal, exit_normal: None });
            }
            if let Some(chord) = open_chord.take_if(|_| !stays_inside) {
                let exit = distance.clamp(chord.enter, chord.exit);
                // A spoke's normal faces the ray, so at an exit it points inward.
                let exit_normal = normal.map(|normal| Vec2::ZERO - normal);
                chords.push(Chord { exit, exit_normal, ..chord });
            }
        }
        chords.extend(open_chord);
    }
}

/// True if the ray enters a solid or crosses a polyline here, as opposed to only touching it.
/// `sides_touched` records which sides, `[right, left]`, have had a spoke during this contact.
fn penetrates(meeting: &Meeting, sides_touched: &mut [bool; 2]) -> bool {
    if meeting.before.is_interior() {
        return false;
    }
    for spoke in meeting.junction.exposed_spokes().filter(|spoke| spoke.side != Side::On) {
        sides_touched[usize::from(spoke.side == Side::Left)] = true;
    }
    let penetrates = meeting.after.is_interior() || *sides_touched == [true; 2];
    if penetrates || !meeting.after.is_touching() {
        *sides_touched = [false; 2];
    }
    penetrates
}
