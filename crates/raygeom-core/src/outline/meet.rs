//! A ray's meetings with an outline, in exact order.

use super::Outline;
use crate::Ray;
use crate::edge::SidedEdge;
use crate::exact::Side;
use crate::junction::Junction;
use crate::meeting::{Cover, Meeting};
use crate::time::Time;

impl Outline<'_> {
    /// Returns a meeting if the ray's origin is in or on the shape. An unbounded ray ends up
    /// outside, so it is inside just after the origin if it crosses an odd number of edges.
    pub(crate) fn meeting_at_origin(&self, ray: &Ray) -> Option<Meeting> {
        if !self.contains(ray.origin()) {
            return None;
        }
        let (unbounded, mut after, mut is_on_edge) =
            (ray.unbounded_from(ray.origin()), Cover::default(), false);
        self.for_each_edge_met(&unbounded, 0.0, f32::INFINITY, |sided| {
            let (arrival, departure) = sided.times(&unbounded);
            let departs_later = departure.is_some_and(|time| time.rounded > 0.0);
            is_on_edge |= sided.time(&unbounded) == 0.0;
            if arrival.rounded > 0.0 {
                self.toggle_parity(&mut after, sided);
            } else if departs_later {
                after.collinear_edges += 1;
            }
            f32::INFINITY
        });
        // A zero-length ray on the boundary has no direction, so it cannot enter.
        if is_on_edge && ray.max_time() == 0.0 {
            after = Cover::default();
        }
        Some(Meeting { junction: Junction::new(Time::start(ray)), before: Cover::default(), after })
    }

    /// Returns the first meeting after `last`, or after the origin. One past `limit` may be wrong.
    pub(crate) fn meeting_after(
        &self,
        ray: &Ray,
        last: Option<&Meeting>,
        limit: f32,
    ) -> Option<Meeting> {
        let (passed, before) = last
            .map_or((Time::start(ray), Cover::default()), |last| (last.junction.time, last.after));
        let mut next: Option<Meeting> = None;
        self.for_each_edge_met(ray, passed.distance(ray), limit, |sided| {
            let (arrival, departure) = sided.times(ray);
            for (time, is_arrival) in [(Some(arrival), true), (departure, false)] {
                let is_ahead =
                    |time: &Time| ray.reaches(time.rounded) && time.compare(&passed, ray).is_gt();
                let Some(time) = time.filter(is_ahead) else { continue };
                let order = next.as_ref().map(|next| time.compare(&next.junction.time, ray));
                let meeting = match &mut next {
                    Some(_) if order.is_some_and(|order| order.is_gt()) => continue,
                    Some(meeting) if order.is_some_and(|order| order.is_eq()) => meeting,
                    _ => next.insert(Meeting {
                        junction: Junction::new(time),
                        before,
                        after: before,
                    }),
                };
                // Equal times can round differently. Keeping the least ignores edge order.
                if time.rounded < meeting.junction.time.rounded {
                    meeting.junction.time = time;
                }
                if is_arrival {
                    meeting.junction.add_edge(ray, sided);
                    meeting.after.collinear_edges += u32::from(sided.is_end_on());
                    self.toggle_parity(&mut meeting.after, sided);
                } else {
                    meeting.after.collinear_edges -= 1;
                }
            }
            next.as_ref().map_or(limit, |next| next.junction.time.distance(ray).min(limit))
        });
        next
    }

    /// Updates the even-odd parity of two lines offset infinitesimally left and right of the ray.
    fn toggle_parity(&self, cover: &mut Cover, sided: SidedEdge) {
        cover.left ^= self.is_solid() && sided.is_crossed_just_to(Side::Left);
        cover.right ^= self.is_solid() && sided.is_crossed_just_to(Side::Right);
    }
}
