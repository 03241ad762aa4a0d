//! The top surface of the one-way objects, taken together.
//!
//! Objects that touch form one platform. Each test here depends only on their union, so it gives the same result
//! for a row of tiles as for a single shape with the same outline.

use crate::queries::one_ways;
use crate::settings::{Settings, Upright};
use raygeom_core::internal::{PlacedBody, with_geometry};
use raygeom_scene::{Aabb, Chord, ObjectId, Ray, Scene, ThickRay, Vec2};
use std::cell::RefCell;
use std::ops::RangeInclusive;

thread_local! {
    static CHORDS: RefCell<Vec<Chord>> = const { RefCell::new(Vec::new()) };
    static INCIDENT_IDS: RefCell<Vec<ObjectId>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct OneWaySurface<'a, T> {
    pub scene: &'a Scene<T>,
    pub settings: &'a Settings,
    pub upright: Upright,
}

/// An edge, or the tangent of a curve, measured from a point on it.
pub(crate) struct Face {
    pub origin: Vec2,
    /// The unit normal that faces up. The face runs along `normal.perp()`.
    pub normal: Vec2,
    /// The signed distances from `origin` to the ends.
    pub extent: RangeInclusive<f32>,
}

impl<T> OneWaySurface<'_, T> {
    /// Returns a point of `interval` that has no one-way solid above it, and that `accepts` passes. Each exposed
    /// part offers one point, which is the face's origin if it contains that.
    pub fn find_exposed_point(
        &self,
        face: &Face,
        interval: RangeInclusive<f32>,
        accepts: impl Fn(Vec2) -> bool,
    ) -> Option<Vec2> {
        let Upright { slop, width, .. } = self.upright;
        let tolerance = self.upright.tolerance();
        // The probe runs one slop above the face, so the thin tip of a ramp leaves a short part of it uncovered. A
        // part counts if it is longer than that of any ramp that the body could perceptibly sink into.
        let min_length = (width / 64.0).max(16.0 * slop);
        // The probe passes the ends of the face, to find a side that rises there.
        let start = (interval.start() - 2.0 * min_length).max(face.extent.start() - 2.0 * slop);
        let end = (interval.end() + 2.0 * min_length).min(face.extent.end() + 2.0 * slop);
        let min_length = min_length.min((end - start) / 2.0);
        let [from, to] = [start, end]
            .map(|offset| face.origin + (face.normal.perp() * offset + face.normal * slop));
        let probe = Ray::between(from, to).ok()?;
        CHORDS.with_borrow_mut(|chords| {
            one_ways(self.scene, self.settings).crossings_into(&probe, chords);
            let covered = chords.iter().filter(|chord| chord.exit > chord.enter);
            let covered = covered.map(|chord| [start + chord.enter, start + chord.exit]);
            let mut gap_start = start;
            let gaps = covered.chain([[end; 2]]).map(|[enter, exit]| {
                let gap = [gap_start, enter];
                gap_start = gap_start.max(exit);
                gap
            });
            gaps.filter(|[first, last]| last - first >= min_length)
                // A body that only touches the end of a gap is in the solid there.
                .map(|[first, last]| {
                    [
                        if first > start { first + slop } else { first },
                        if last < end { last - slop } else { last },
                    ]
                })
                .map(|[first, last]| [first.max(*interval.start()), last.min(*interval.end())])
                .filter(|[first, last]| first <= last)
                .map(|[first, last]| {
                    if first <= tolerance && -tolerance <= last {
                        0.0
                    } else {
                        first.midpoint(last)
                    }
                })
                .map(|offset| face.origin + face.normal.perp() * offset)
                .find(|&point| accepts(point))
        })
    }

    /// True if the platform continues from `point` into the body.
    pub fn enters_body_at(&self, point: Vec2, body: &PlacedBody<'_>) -> bool {
        let tolerance = self.upright.tolerance();
        let Ok(area) = Aabb::new(point - tolerance, point + tolerance) else { return false };
        let neighbourhood = PlacedBody::circle(point, tolerance);
        let mut enters_body = false;
        INCIDENT_IDS.with_borrow_mut(|ids| {
            one_ways(self.scene, self.settings).objects_in_into(&area, ids);
            for &id in ids.iter() {
                with_geometry(self.scene[id].world_shape(), |geometry| {
                    geometry.for_each_primitive_in(&area, |primitive| {
                        enters_body |= neighbourhood.separation(&primitive).gap <= 0.0
                            && body.separation(&primitive).gap < -f64::from(tolerance);
                    });
                });
            }
        });
        enters_body
    }

    /// Follows the surface from a point on it until it is above or below `target`, or ends. Returns the last point
    /// reached and its object, or `None` if the surface does not continue from `start`.
    pub fn trace(&self, start: Vec2, target: Vec2) -> Option<(ObjectId, Vec2)> {
        /// A gap or a ledge that is larger than a step breaks the surface.
        const STEPS_PER_WIDTH: f32 = 16.0;
        /// A body that moves further than this many steps in one move gets longer steps.
        const MAX_STEPS: f32 = 1024.0;
        /// The surface is followed over the character's floors, and over any slope up to the first gradient.
        const GRADIENT_LIMITS: [f32; 2] = [2.0, 16.0];
        let Upright { up, width, .. } = self.upright;
        let radius = 2.0 * self.upright.tolerance();
        let run = self.upright.sideways(target - start);
        let step_count = (run.abs() * STEPS_PER_WIDTH / width).ceil().clamp(1.0, MAX_STEPS);
        let gradient =
            libm::tanf(self.settings.max_slope).clamp(GRADIENT_LIMITS[0], GRADIENT_LIMITS[1]);
        let step_length = run.abs() / step_count;
        let query = one_ways(self.scene, self.settings);
        let find_surface = |point: Vec2, fraction: f32| {
            let margin = up * (step_length * fraction + 4.0 * radius) * gradient;
            // A thin ray could slip between two tiles that are rounded apart.
            let probe =
                ThickRay::new(Ray::between(point + margin, point - margin).ok()?, radius).ok()?;
            // A probe that started inside a tile could leave it, and hit an internal edge.
            let starts_outside = query.nearest(point + margin)?.distance > radius;
            starts_outside.then(|| query.sweep(&probe))?
        };
        let mut reached: Option<(ObjectId, Vec2)> = None;
        for step in 1..=step_count as u16 {
            let rise = reached.map_or(0.0, |(_, point)| (point - start).dot(up));
            let point = start + up.perp() * (run * f32::from(step) / step_count) + up * rise;
            // The shorter probes come first, so that a storey just above is not taken for this one.
            let hit =
                [0.0, 0.25, 1.0].into_iter().find_map(|fraction| find_surface(point, fraction));
            let Some(hit) = hit else { break };
            reached = Some((hit.object, hit.point));
        }
        reached
    }

    /// True if the surface leads from one point on it to another.
    pub fn connects(&self, start: Vec2, end: Vec2) -> bool {
        // The probe touches a slope up to its radius to one side.
        let tolerance = 16.0 * self.upright.tolerance();
        self.trace(start, end).is_some_and(|(_, point)| point.distance(end) <= tolerance)
    }
}
