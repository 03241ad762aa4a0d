//! Ray casts that allow touching: the ray is blocked only where both its sides are touched at once.
//!
//! This rule covers entering a solid, crossing a polyline, running along a seam, and passing
//! between two tiles that share a corner. Each object adds the intervals where it touches the ray's
//! left or right, and a sweep along the ray finds where left and right intervals overlap.
//!
//! A polyline edge collinear with the ray is on neither side, but extends the interval of the side
//! that it came from. Otherwise a ray could leak through a Z-shaped wall.

use super::entries::Entries;
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::{Hit, ObjectId, Ray};
use raygeom_core::internal::{Meeting, Side, Spoke, Time, inside_hit};
use std::cell::Cell;

thread_local! {
    static TOUCHES: Scratch<Vec<Touch>> = Scratch::default();
}

/// A point or an interval of the ray that one object touches.
struct Touch {
    owner: ObjectId,
    from: Time,
    to: Time,
    /// Which sides are touched, as `[left, right]`. Neither is set for a collinear polyline edge.
    sides: [bool; 2],
    /// The touching edge, if the touch is a single point past the origin.
    spoke: Option<Spoke>,
}

/// One object's contribution to blocking the ray.
enum Blocker {
    AtOrigin(ObjectId),
    /// A blocker past the origin. It is buried if the ray was already touched on the spoke's side.
    Ahead {
        time: Time,
        spoke: Spoke<ObjectId>,
        is_buried: bool,
    },
}

impl Blocker {
    fn hit(&self, ray: &Ray) -> Hit {
        match *self {
            Self::AtOrigin(id) => Hit::new(id, inside_hit(ray)),
            Self::Ahead { spoke, .. } => Hit::new(spoke.owner, spoke.hit),
        }
    }

    fn add_to(self, entries: &mut Entries, ray: &Ray) {
        match self {
            Self::AtOrigin(id) => entries.add_inside(id),
            Self::Ahead { time, spoke, is_buried: false } => entries.outside.add(ray, time, spoke),
            Self::Ahead { .. } => {}
        }
    }
}

impl Search<'_> {
    pub(super) fn first_blocker(&self, ray: &Ray) -> Option<Hit> {
        with_scratch(&TOUCHES, |touches| {
            touches.clear();
            let (mut entries, mut count_at_last_sweep) = (Entries::default(), 0);
            let limit = Cell::new(entries.limit(ray));
            let shorten_to = |distance: f32| limit.set(limit.get().min(distance.next_up()));
            self.for_each_along(ray, limit.get(), &mut |key| {
                self.add_touches(key, ray, &limit, touches, &mut |touches, curve| {
                    if let Some(blocker) = curve {
                        shorten_to(blocker.hit(ray).distance);
                        blocker.add_to(&mut entries, ray);
                    }
                    // More touches can only block the ray earlier, so periodic sweeps tighten the
                    // limit. Doubling the count between sweeps amortises their cost.
                    if touches.len() >= 2 * count_at_last_sweep.max(1) {
                        count_at_last_sweep = touches.len();
                        self.for_each_certain_blocker(ray, touches, shorten_to);
                    }
                });
                limit.get()
            });
            self.for_each_blocker(ray, touches, |blocker| blocker.add_to(&mut entries, ray));
            entries.hit(ray)
        })
    }

    pub(super) fn add_all_blockers(&self, ray: &Ray, hits: &mut Vec<Hit>) {
        with_scratch(&TOUCHES, |touches| {
            touches.clear();
            let limit = Cell::new(ray.max_distance());
            self.for_each_along(ray, limit.get(), &mut |key| {
                self.add_touches(key, ray, &limit, touches, &mut |_, curve| {
                    hits.extend(curve.map(|blocker| blocker.hit(ray)));
                });
                limit.get()
            });
            self.for_each_blocker(ray, touches, |blocker| hits.push(blocker.hit(ray)));
        });
        hits.retain(|hit| hit.distance <= ray.max_distance());
        hits.sort_unstable_by_key(|hit| (hit.object, hit.distance.to_bits(), hit.edge));
        hits.dedup_by_key(|hit| hit.object);
    }

    /// Adds an object's touches, calling `report` after each meeting. A curve crossing has no exact
    /// time to sort by, so it is passed to `report` as a blocker instead.
    fn add_touches(
        &self,
        key: u32,
        ray: &Ray,
        limit: &Cell<f32>,
        touches: &mut Vec<Touch>,
        report: &mut dyn FnMut(&mut [Touch], Option<Blocker>),
    ) {
        let owner = self.index.id(key);
        self.with_geometry(key, |geometry| {
            let mut meetings = geometry.meetings(ray);
            let mut next = meetings.next_within(limit.get());
            while let Some(Meeting { junction, before, after }) = next {
                let time = junction.time;
                if time.is_start() && self.hit_rules.skips_started_inside {
                    return;
                }
                let sides = [after.left, after.right];
                let interval = Touch { owner, from: time, to: time, sides, spoke: None };
                let mut curve = None;
                for spoke in junction.exposed_spokes().filter(|_| !time.is_end(ray)) {
                    let is_exposed = spoke.side != Side::On && before.is_exposed_on(spoke.side);
                    if !(is_exposed && self.accepts(&Hit::new(owner, spoke.hit))) {
                        continue;
                    } else if time.is_exact() {
                        let sides = [spoke.side == Side::Left, spoke.side == Side::Right];
                        touches.push(Touch { sides, spoke: Some(spoke), ..interval });
                    } else {
                        let spoke = spoke.owned_by(owner);
                        curve = Some(Blocker::Ahead { time, spoke, is_buried: false });
                    }
                }
                if after.is_touching() && !after.is_interior() {
                    next = meetings.next_within(f32::INFINITY);
                    let to = next.map_or(Time::NEVER, |next| next.junction.time);
                    touches.push(Touch { to, ..interval });
                    report(touches, curve);
                    next = next.filter(|next| next.junction.time.distance(ray) <= limit.get());
                } else {
                    touches.extend((time.is_start() && after.is_interior()).then_some(interval));
                    report(touches, curve);
                    next = meetings.next_within(limit.get());
                }
            }
        });
    }

    /// Visits the distances of the blockers that later touches cannot invalidate. Without a hit
    /// filter, that is all of them. With one, the opposite edge may be rejected and the accepted
    /// edge later prove buried. Of two accepted edges on opposite sides, one is always exposed.
    fn for_each_certain_blocker(&self, ray: &Ray, touches: &mut [Touch], visit: impl Fn(f32)) {
        let mut previous: Option<(Time, Side)> = None;
        self.for_each_blocker(ray, touches, |blocker| {
            let is_certain = match &blocker {
                Blocker::Ahead { time, spoke, .. } if self.hit_rules.has_filter => {
                    previous.replace((*time, spoke.side)).is_some_and(|(other, side)| {
                        side != spoke.side && other.compare(time, ray).is_eq()
                    })
                }
                _ => true,
            };
            if is_certain {
                visit(blocker.hit(ray).distance);
            }
        });
    }

    /// Visits a blocker for each touch that begins where both sides of the ray are touched.
    fn for_each_blocker(&self, ray: &Ray, touches: &mut [Touch], mut visit: impl FnMut(Blocker)) {
        touches.sort_unstable_by(|a, b| a.from.compare(&b.from, ray));
        let extend = |end: &mut Option<Time>, to: Time| {
            *end = Some(end.filter(|end| end.compare(&to, ray).is_gt()).unwrap_or(to));
        };
        // The end times of the current left and right intervals, and of the collinear one.
        let (mut side_ends, mut collinear_end) = ([None; 2], None);
        for group in touches.chunk_by(|a, b| a.from.compare(&b.from, ray).is_eq()) {
            let time = group[0].from;
            let is_live =
                |end: Option<Time>| end.is_some_and(|end| end.compare(&time, ray).is_ge());
            let was_touched = side_ends.map(is_live);
            for touch in group {
                for side in (0..2).filter(|&side| touch.sides[side]) {
                    extend(&mut side_ends[side], touch.to);
                }
                if touch.sides == [false; 2] {
                    extend(&mut collinear_end, touch.to);
                }
            }
            if side_ends.map(is_live) == [true; 2] {
                let blockers =
                    group.iter().filter_map(|touch| self.blocker_of(touch, ray, was_touched));
                blockers.for_each(&mut visit);
                continue;
            }
            for end in side_ends.iter_mut().filter(|end| is_live(**end)) {
                collinear_end.into_iter().for_each(|collinear_end| extend(end, collinear_end));
            }
        }
    }

    fn blocker_of(&self, touch: &Touch, ray: &Ray, was_touched: [bool; 2]) -> Option<Blocker> {
        let Some(spoke) = touch.spoke else {
            let blocker = Blocker::AtOrigin(touch.owner);
            let is_inside = touch.from.is_start() && touch.sides != [false; 2];
            return (is_inside && self.accepts(&blocker.hit(ray))).then_some(blocker);
        };
        let is_buried = was_touched == touch.sides;
        Some(Blocker::Ahead { time: touch.from, spoke: spoke.owned_by(touch.owner), is_buried })
    }
}
