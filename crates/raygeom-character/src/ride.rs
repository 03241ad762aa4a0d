//! The first part of a move, in which the body follows what has moved since its last one.
//!
//! Its floor carries it, solids push it out, and one-way platforms lift it, in that order.

use crate::Contact;
use crate::obstacles::Obstacles;
use crate::platformer::MAX_HITS;
use crate::platforms::{PlatformRecord, compute_catch_distance};
use crate::queries::solids;
use crate::settings::{MIN_FACING_SINE, Upright};
use crate::support::Motion;
use raygeom_core::internal::{PlacedBody, is_character_pose, with_geometry};
use raygeom_scene::{GeometryError, Hit, Object, Pose, Ray, Slide, Vec2};

/// The floor that the last move ended on, and its motion since.
#[derive(Clone, Copy)]
pub(crate) struct Carrier {
    /// The contact, at the body's position before the ride.
    pub floor: Contact,
    /// Where the point that the body stood on is now.
    pub support_point: Vec2,
    pub motion: Motion,
}

/// A character part of the way through a ride.
pub(crate) struct Ride<'a, T> {
    pub obstacles: Obstacles<'a, T>,
    pub carrier: Option<Carrier>,
    pub platforms: &'a [PlatformRecord],
    /// Where the last move ended.
    pub start: Vec2,
    /// How far the peak of [`Obstacles::sweep`] is above the feet.
    pub descent: f32,
    pub position: Vec2,
    pub is_crushed: bool,
    /// True if the floor crushes the body, which must then stay where it is.
    pub is_pinned: bool,
    /// The surfaces that have been hit, in order.
    pub contacts: &'a mut Vec<Contact>,
}

impl<'a, T> Ride<'a, T> {
    fn upright(&self) -> Upright {
        self.obstacles.upright
    }

    /// Moves the body. `riders` is overwritten with the characters above it, if anything can have lifted it.
    pub fn run(&mut self, riders: &'a mut Vec<Hit>) -> Result<(), GeometryError> {
        let carried =
            self.carrier.map_or(Vec2::ZERO, |carrier| carrier.support_point - carrier.floor.point);
        let has_scene_moved = carried != Vec2::ZERO
            || self.platforms.iter().any(|record| self.compute_motion(record).is_some())
            || self
                .push_out()
                .map(|slide| slide.position != self.start || !slide.contacts().is_empty())?;
        if has_scene_moved {
            self.find_riders(carried, riders)?;
            self.obstacles.riders = riders;
            self.carry(carried)?;
            self.resolve_overlaps()?;
        }
        if (has_scene_moved || self.find_one_way_floor().is_some()) && !self.is_pinned {
            self.lift_by_platforms()?;
        }
        Ok(())
    }

    /// Returns how far the floor has moved past the body's point of contact, along its normal.
    pub fn compute_lag(&self) -> f32 {
        self.carrier.map_or(0.0, |Carrier { floor, support_point, .. }| {
            ((support_point - floor.point) - (self.position - self.start)).dot(floor.normal)
        })
    }

    pub fn find_one_way_floor(&self) -> Option<Contact> {
        let Obstacles { scene, settings, .. } = self.obstacles;
        self.carrier
            .map(|carrier| carrier.floor)
            .filter(|floor| settings.is_one_way(&scene[floor.object]))
    }

    /// Finds the characters that the body would rise into. Each follows in its own move. One that is overlapped
    /// already is stuck under a ceiling, so it is left out and blocks the body.
    fn find_riders(&self, carried: Vec2, riders: &mut Vec<Hit>) -> Result<(), GeometryError> {
        let Obstacles { scene, settings, upright, .. } = self.obstacles;
        let rise = carried.dot(upright.up).max(0.0) + compute_catch_distance(upright);
        let path = Ray::new(self.start, upright.up)?.with_max_distance(rise)?;
        solids(scene, settings)
            .matching(|_, object| is_character_pose(&object.pose()))
            .sweep_body_all_into(&settings.body, &path, riders);
        riders
            .retain(|rider| !self.overlaps(&scene[rider.object], self.start, upright.tolerance()));
        Ok(())
    }

    /// True if a body at `position` penetrates an object by more than `tolerance`.
    fn overlaps(&self, object: &Object<T>, position: Vec2, tolerance: f32) -> bool {
        let body = PlacedBody::new(&self.obstacles.settings.body, position);
        with_geometry(object.world_shape(), |geometry| {
            let mut overlaps = geometry.is_solid() && geometry.contains(body.center());
            geometry.for_each_primitive_in(&body.bounds(0.0), |primitive| {
                overlaps = overlaps || body.separation(&primitive).gap < -f64::from(tolerance);
            });
            overlaps
        })
    }

    /// Moves the body with its floor by `carried`, along any solid in the way. `Query::slide` would first push the body
    /// out of what has moved into it, and so move it twice.
    fn carry(&mut self, carried: Vec2) -> Result<(), GeometryError> {
        let Some(carrier) = self.carrier else { return Ok(()) };
        let Obstacles { scene, settings, upright, .. } = self.obstacles;
        let mut remaining = carried;
        let mut last_normal = Vec2::ZERO;
        for _ in 0..MAX_HITS {
            let target = self.position + remaining;
            let query = solids(scene, settings).matching(|id, _| id != carrier.floor.object);
            let blocks = |hit: &Hit| !self.is_part_of_floor(&carrier, hit, target);
            let (position, hit) =
                self.obstacles.sweep_among(query, [self.position, target], 0.0, Some(&blocks))?;
            self.position = position;
            let Some(Hit { object, point, normal, .. }) = hit else { break };
            self.contacts.push(upright.contact(object, point, normal));
            remaining = (target - position).reject_from_normalized(normal);
            let enters_floor = remaining.dot(carrier.floor.normal)
                < carried.dot(carrier.floor.normal).min(0.0) - upright.slop;
            let is_wedged = remaining.dot(last_normal) < -upright.slop;
            if remaining.length() <= upright.slop || is_wedged || enters_floor {
                break;
            }
            // Rounding could turn a path along a surface into it, so the path is moved clear.
            remaining += normal * upright.slop;
            last_normal = normal;
        }
        Ok(())
    }

    /// True if a hit on the way to `target` is on another tile of the floor, which has moved ahead of the body.
    fn is_part_of_floor(&self, carrier: &Carrier, hit: &Hit, target: Vec2) -> bool {
        let Obstacles { scene, upright, .. } = self.obstacles;
        let object = &scene[hit.object];
        let tolerance = upright.tolerance() + carrier.motion.rotation_chord * upright.width;
        let can_have_moved =
            object.pose() != Pose::IDENTITY || scene[carrier.floor.object].pose() == Pose::IDENTITY;
        can_have_moved
            && (hit.point - carrier.support_point).dot(carrier.floor.normal) <= tolerance
            && (hit.started_inside || hit.normal.dot(upright.up) > -MIN_FACING_SINE)
            && !self.overlaps(object, target, tolerance)
    }

    fn push_out(&self) -> Result<Slide, GeometryError> {
        let Obstacles { scene, settings, .. } = self.obstacles;
        let query = solids(scene, settings).matching(|id, _| !self.obstacles.is_rider(id));
        query.slide(&settings.body, self.position, Vec2::ZERO)
    }

    /// Pushes the body out of the solids that overlap it, but never through a solid floor.
    fn resolve_overlaps(&mut self) -> Result<(), GeometryError> {
        let pushed = self.push_out()?;
        let upright = self.upright();
        let pushers = pushed.contacts().iter();
        self.contacts.extend(
            pushers.map(|pusher| upright.contact(pusher.object, pusher.point, pusher.normal)),
        );
        if let Some(carrier) = self.carrier.filter(|_| self.find_one_way_floor().is_none()) {
            let tolerance = upright.tolerance();
            let is_inside_floor = self.compute_lag() > tolerance;
            let moves_into_floor =
                (pushed.position - self.position).dot(carrier.floor.normal) < -tolerance;
            self.is_pinned = if pushed.is_crushed {
                is_inside_floor || moves_into_floor
            } else {
                is_inside_floor && moves_into_floor
            };
        }
        self.is_crushed = pushed.is_crushed || self.is_pinned;
        if !self.is_pinned {
            self.position = pushed.position;
        }
        Ok(())
    }
}
