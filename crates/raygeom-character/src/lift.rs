//! The last step of a ride, in which one-way platforms lift the body.

use crate::Surface;
use crate::obstacles::Obstacles;
use crate::platformer::MAX_HITS;
use crate::platforms::{PlatformRecord, compute_catch_distance};
use crate::queries::{one_ways, solids};
use crate::ride::Ride;
use crate::support::Motion;
use raygeom_scene::{GeometryError, Hit, Object, ObjectId, Vec2};

impl<T> Ride<'_, T> {
    /// Returns how a one-way object has moved near the body's feet, or `None` if it has not.
    pub fn compute_motion(&self, record: &PlatformRecord) -> Option<Motion> {
        let Obstacles { scene, upright, .. } = self.obstacles;
        record.compute_motion(scene, upright.up, self.start + upright.feet_offset)
    }

    /// True if an object has moved by `motion`. One that is not on record counts as static.
    fn has_motion(&self, id: ObjectId, motion: Motion) -> bool {
        let record = self.platforms.iter().find(|record| record.object == id);
        let actual = record.and_then(|record| self.compute_motion(record)).unwrap_or(Motion::NONE);
        actual.displacement.abs_diff_eq(motion.displacement, self.obstacles.upright.tolerance())
    }

    /// Puts the body back on top of each one-way platform that it has crossed from above, by its motion or by theirs.
    pub fn lift_by_platforms(&mut self) -> Result<(), GeometryError> {
        let platforms = self.platforms;
        let tolerance = self.obstacles.upright.tolerance();
        let max_distance = compute_catch_distance(self.obstacles.upright);
        for (index, record) in platforms.iter().enumerate() {
            let Some(motion) = self.compute_motion(record) else { continue };
            // Objects that move together are swept together, once.
            let mut earlier =
                platforms[..index].iter().filter_map(|other| self.compute_motion(other));
            if !earlier
                .any(|other| other.displacement.abs_diff_eq(motion.displacement, tolerance / 2.0))
                && (self.start + motion.displacement).distance(self.position) <= max_distance
            {
                self.lift(motion)?;
            }
        }
        self.lift(Motion::NONE)
    }

    /// Lifts the body by the one-way objects that have moved by `motion`. It sweeps the body in their frame.
    fn lift(&mut self, motion: Motion) -> Result<(), GeometryError> {
        /// A body that is still blocked by a solid after this many sidesteps is not lifted.
        const MAX_SIDESTEPS: usize = 4;
        /// The point of contact is within half a width of the feet, and a floor may be steep enough to triple that.
        const ROTATION_ARM: f32 = 1.5;
        let Obstacles { scene, settings, upright, .. } = self.obstacles;
        // The body does not rotate with the platform, so in that frame a corner of it may start below the surface. So
        // may the feet of a body that has been replaced with a larger one.
        let sunk_depth = self.find_one_way_floor().map_or(0.0, |floor| {
            let lowest_point = self.start + settings.body.support_point(-floor.normal);
            (floor.point - lowest_point).dot(floor.normal) / floor.normal.dot(upright.up)
        });
        // That margin would put a body back on the platform that it is dropping through.
        let dropped_from =
            self.obstacles.dropped_from.and_then(|point| one_ways(scene, settings).nearest(point));
        let is_dropping =
            dropped_from.is_some_and(|nearest| self.has_motion(nearest.object, motion));
        let rotation_depth =
            if is_dropping { 0.0 } else { ROTATION_ARM * upright.width * motion.rotation_chord };
        let margin = upright.tolerance() + sunk_depth.max(0.0) + rotation_depth;
        let from = self.start + motion.displacement + upright.up * margin;
        let (mut target, Some(platform)) = self.sweep_over_platform(motion, from, self.position)?
        else {
            return Ok(());
        };
        self.contacts.push(upright.contact(platform.object, platform.point, platform.normal));

        // A solid in the way moves the body along the platform. If there is no room for that, the platform passes.
        let sweep_solids =
            |path| self.obstacles.sweep_among(solids(scene, settings), path, 0.0, None);
        let (blocked_position, mut hit) = sweep_solids([self.position, target])?;
        let mut position = blocked_position;
        for _ in 0..MAX_SIDESTEPS {
            let Some(solid) = hit else { break };
            let tangent = platform.normal.perp();
            let shift =
                ((position - target).dot(solid.normal) + upright.slop) / tangent.dot(solid.normal);
            if !(0.0..=upright.width / 2.0).contains(&shift.abs()) {
                break;
            }
            target = self.sweep_over_platform(motion, target, target + tangent * shift)?.0;
            (position, hit) = sweep_solids([position, target])?;
        }
        self.position = if hit.is_some() { blocked_position } else { position };
        Ok(())
    }

    /// Moves the body over the one-way objects that have moved by `motion`, until it is at `to` or rests above it.
    /// Returns that position, and the last hit.
    fn sweep_over_platform(
        &self,
        motion: Motion,
        from: Vec2,
        to: Vec2,
    ) -> Result<(Vec2, Option<Hit>), GeometryError> {
        let Obstacles { scene, settings, upright, .. } = self.obstacles;
        let has_motion = |id: ObjectId, _: &Object<T>| self.has_motion(id, motion);
        let peak = upright.feet_height(from) + self.descent;
        let sweep = |path| {
            self.obstacles.sweep_among(
                one_ways(scene, settings).matching(has_motion),
                path,
                peak,
                None,
            )
        };
        let mut position = from;
        let mut target = to;
        let mut last_hit: Option<Hit> = None;
        for _ in 0..MAX_HITS {
            let hit;
            (position, hit) = sweep([position, target])?;
            let Some(hit @ Hit { normal, .. }) = hit else { break };
            let opposite = last_hit
                .filter(|last| upright.sideways(last.normal) * upright.sideways(normal) < 0.0);
            let direction = match opposite {
                _ if upright.surface(normal) == Surface::Floor => upright.up,
                // Between two steep faces, the way out of one is along the other.
                Some(last) => last.normal.perp(),
                None => normal,
            };
            let depth = (position - target).dot(normal).max(0.0) + upright.slop;
            target += direction * (depth / direction.dot(normal));
            last_hit = Some(hit);
        }
        let excess_height = (position - to).dot(upright.up).max(0.0);
        Ok((sweep([position, position - upright.up * excess_height])?.0, last_hit))
    }
}
