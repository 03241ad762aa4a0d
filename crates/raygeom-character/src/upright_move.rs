//! The steps of one move of a character that has an up direction: it rides, may begin to drop, and then moves itself.

use crate::Contact;
use crate::obstacles::Obstacles;
use crate::platformer::Mover;
use crate::platforms::{PlatformRecord, record_platforms};
use crate::queries::{one_ways, solids};
use crate::ride::{Carrier, Ride};
use crate::settings::{Settings, Upright};
use crate::state::State;
use crate::support::Support;
use raygeom_scene::{GeometryError, Hit, Pose, Scene, Vec2};
use std::cell::RefCell;

thread_local! {
    static RIDERS: RefCell<Vec<Hit>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct UprightMove<'a, T> {
    pub scene: &'a Scene<T>,
    pub settings: &'a Settings,
    pub upright: Upright,
    /// The state and the floor that the last move left.
    pub state: State,
    pub floor: Option<Contact>,
}

impl<T> UprightMove<'_, T> {
    /// Returns the state after the move, and appends its contacts. `platforms` is updated only on success.
    pub fn run(
        &self,
        motion: Vec2,
        platforms: &mut Vec<PlatformRecord>,
        contacts: &mut Vec<Contact>,
    ) -> Result<State, GeometryError> {
        let state = RIDERS
            .with_borrow_mut(|riders| self.ride_and_move(motion, platforms, contacts, riders))?;
        record_platforms(self.scene, self.settings, self.upright, state.pose.position(), platforms);
        Ok(state)
    }

    fn ride_and_move(
        &self,
        motion: Vec2,
        platforms: &[PlatformRecord],
        contacts: &mut Vec<Contact>,
        riders: &mut Vec<Hit>,
    ) -> Result<State, GeometryError> {
        let Self { scene, settings, upright, .. } = *self;
        let start = self.state.pose.position();
        let carrier = self.find_carrier();
        let dropped_from = self.state.dropped_from.and_then(|support| {
            let motion = support.compute_motion(scene, upright.width)?;
            Some(Support::new(scene, support.object, support.point + motion.displacement))
        });
        let obstacles = Obstacles {
            scene,
            settings,
            upright,
            dropped_from: dropped_from.map(|from| from.point),
            riders: &[],
        };
        let descent = self.compute_descent(&obstacles)?;
        let mut ride = Ride {
            obstacles,
            carrier,
            platforms,
            start,
            descent,
            position: start,
            is_crushed: false,
            is_pinned: false,
            contacts,
        };
        riders.clear();
        ride.run(riders)?;
        let lag = ride.compute_lag();
        let Ride { position, is_crushed, is_pinned, .. } = ride;
        let state = State {
            is_crushed,
            floor_displacement: carrier.map_or(Vec2::ZERO, |carrier| carrier.motion.displacement),
            ..State::default()
        };
        // The point of contact goes along with the body.
        let floor =
            self.floor.map(|floor| Contact { point: floor.point + (position - start), ..floor });
        if let Some(carrier) = carrier.filter(|_| is_pinned) {
            // The support stays on the floor's surface, so that the body returns there once it has room.
            contacts.extend(floor);
            let point = carrier.floor.point + (position - start) + carrier.floor.normal * lag;
            let support = Some(Support::new(scene, carrier.floor.object, point));
            return Ok(State { pose: Pose::new(position, 0.0)?, support, ..state });
        }

        // A rider that is overlapped has yet to follow. It stops a jump, but not a walk.
        let rise = (position - start).dot(upright.up);
        riders.retain(|rider| rider.distance < rise && !upright.is_jump(motion));
        let mut mover = Mover {
            obstacles: Obstacles { riders, ..obstacles },
            position,
            // A floor that has risen past the body is lost. A snap would move the body to the next one at once.
            floor: floor.filter(|_| lag <= upright.tolerance()),
            peak: upright.feet_height(position) + descent,
            contacts,
        };
        let dropped_from = self.begin_drop(carrier, &mut mover)?.or(dropped_from);
        mover.move_by(motion)?;

        let Mover { position, floor, peak, .. } = mover;
        contacts.extend(floor);
        let is_falling = floor.is_none() && !upright.is_jump(motion);
        Ok(State {
            pose: Pose::new(position, 0.0)?,
            support: floor.map(|floor| Support::new(scene, floor.object, floor.point)),
            descent: if floor.is_some() {
                0.0
            } else {
                (peak - upright.feet_height(position)).max(0.0)
            },
            dropped_from: dropped_from
                .filter(|_| is_falling)
                .and_then(|from| self.follow_drop(&obstacles, from, position)),
            ..state
        })
    }

    fn find_carrier(&self) -> Option<Carrier> {
        let (support, floor) = self.state.support.zip(self.floor)?;
        let motion = support.compute_motion(self.scene, self.upright.width)?;
        let carrier = Carrier { floor, support_point: support.point + motion.displacement, motion };
        let is_valid =
            support.object == floor.object && self.settings.is_obstacle(&self.scene[floor.object]);
        is_valid.then_some(carrier)
    }

    /// Returns how far the peak of [`Obstacles::sweep`] is above the feet. It is at least the height of the point that
    /// the body rests on, which for a round body on the end of a platform is above them.
    fn compute_descent(&self, obstacles: &Obstacles<'_, T>) -> Result<f32, GeometryError> {
        let position = self.state.pose.position();
        let mut point = self.floor.map(|floor| floor.point);
        if self.state.is_teleported && self.settings.one_way_layers != 0 {
            let path = [position, position - self.upright.up * self.upright.tolerance()];
            let query = one_ways(self.scene, self.settings);
            point = obstacles.sweep_among(query, path, f32::INFINITY, None)?.1.map(|hit| hit.point);
        }
        Ok(point
            .map_or(0.0, |point| self.upright.height_of(point, position))
            .max(self.state.descent))
    }

    /// Takes the body off a one-way floor if a drop has been requested, and returns the point that it stood on.
    fn begin_drop(
        &self,
        carrier: Option<Carrier>,
        mover: &mut Mover<'_, T>,
    ) -> Result<Option<Support>, GeometryError> {
        /// The body sinks by this many tolerances, which puts it inside any other platform that it stands on too.
        const SINK_FACTOR: f32 = 4.0;
        let Self { scene, settings, upright, .. } = *self;
        let drops = |carrier: &Carrier| {
            self.state.is_drop_requested && settings.is_one_way(&scene[carrier.floor.object])
        };
        let Some(Carrier { floor, support_point, .. }) = carrier.filter(drops) else {
            return Ok(None);
        };
        let path =
            [mover.position, mover.position - upright.up * SINK_FACTOR * upright.tolerance()];
        mover.position = mover.obstacles.sweep_among(solids(scene, settings), path, 0.0, None)?.0;
        mover.floor = None;
        mover.peak = upright.feet_height(mover.position);
        mover.obstacles.dropped_from = Some(support_point);
        Ok(Some(Support::new(scene, floor.object, support_point)))
    }

    /// Moves the point of a drop along its surface to be under the body, or ends the drop if the body's centre is below it.
    fn follow_drop(
        &self,
        obstacles: &Obstacles<'_, T>,
        from: Support,
        position: Vec2,
    ) -> Option<Support> {
        let center =
            position + self.upright.feet_offset + self.upright.up * self.upright.height / 2.0;
        let (object, point) = obstacles
            .one_way_surface()
            .trace(from.point, center)
            .unwrap_or((from.object, from.point));
        ((center - point).dot(self.upright.up) > 0.0)
            .then(|| Support::new(self.scene, object, point))
    }
}
