//! One move of a character that has an up direction: it rises, then walks, then falls or snaps to the floor.
//!
//! Keeping the vertical and the sideways motion apart is what makes slopes behave. Gravity cannot become a creep
//! along a floor, and walking cannot become a climb up a wall.

use crate::obstacles::Obstacles;
use crate::settings::Upright;
use crate::{Contact, Surface};
use raygeom_scene::{GeometryError, Hit, Vec2};

/// A body that is still being deflected after this many hits in one phase stops where it is.
pub(crate) const MAX_HITS: usize = 16;

/// A fast walk is divided into at most this many strides, each of which ends by snapping to the floor.
const MAX_STRIDES: u8 = 8;

/// A character part of the way through a move.
pub(crate) struct Mover<'a, T> {
    pub obstacles: Obstacles<'a, T>,
    pub position: Vec2,
    pub floor: Option<Contact>,
    /// The greatest height along `up` that the feet, or the point of contact with a floor, have had.
    pub peak: f32,
    /// The surfaces that have been hit, in order.
    pub contacts: &'a mut Vec<Contact>,
}

impl<T> Mover<'_, T> {
    fn upright(&self) -> Upright {
        self.obstacles.upright
    }

    fn sweep(&self, from: Vec2, motion: Vec2) -> Result<(Vec2, Option<Hit>), GeometryError> {
        self.obstacles.sweep([from, from + motion], self.peak, None)
    }

    pub fn move_by(&mut self, motion: Vec2) -> Result<(), GeometryError> {
        let upright = self.upright();
        let (rise, run) = (motion.dot(upright.up), upright.sideways(motion));
        if upright.is_jump(motion) {
            self.floor = None;
            let ceiling = self.move_vertically(rise)?;
            self.contacts.extend(ceiling);
            return self.walk(run);
        }
        // Over half a step's height of walking, stairs of up to 45° drop by at most one step's height.
        let strides = if upright.step_height > 0.0 {
            (2.0 * run.abs() / upright.step_height).ceil()
        } else {
            1.0
        };
        let strides = (strides as u8).clamp(1, MAX_STRIDES);
        for _ in 0..strides {
            let start = self.position;
            self.walk(run / f32::from(strides))?;
            if let Some(old_floor) = self.floor.take() {
                self.snap(start, old_floor)?;
            }
        }
        if self.floor.is_none() {
            self.fall(-rise)?;
        }
        Ok(())
    }

    /// Moves sideways, along floors and up steps, until a wall stops the body. `run` is the signed distance.
    fn walk(&mut self, run: f32) -> Result<(), GeometryError> {
        let (upright, mut remaining) = (self.upright(), run.abs());
        let along = |normal: Vec2| normal.perp() * run.signum();
        let (mut direction, mut lift) =
            (along(self.floor.map_or(upright.up, |floor| floor.normal)), Vec2::ZERO);
        let mut has_met_ceiling = false;
        for _ in 0..MAX_HITS {
            let from = self.position;
            let (to, hit) = self.sweep(from, direction * remaining + lift)?;
            self.advance_to(to);
            let Some(hit) = hit else { break };
            remaining -= hit.distance;
            if remaining <= 0.0 {
                break;
            } else if upright.surface(hit.normal) == Surface::Floor {
                if self.is_high_step(&hit) {
                    self.contacts.push(Contact { surface: Surface::Wall, ..self.contact(&hit) });
                    break;
                }
                // Rounding could turn a path along a slope into it, so the path is lifted clear.
                (direction, lift) = (along(hit.normal), upright.up * upright.slop);
                self.floor = self.floor.map(|_| self.contact(&hit));
                continue;
            } else if upright.surface(hit.normal) == Surface::Ceiling
                && direction.dot(upright.up) > 0.0
                && !std::mem::replace(&mut has_met_ceiling, true)
            {
                // Just past a crest, a round body's floor is still the slope behind it, and the way on is along the ceiling.
                self.contacts.push(self.contact(&hit));
                (direction, lift) = (along(-hit.normal), hit.normal * upright.slop);
                continue;
            }
            let before_step = self.position;
            if !self.step_up(along(upright.up) * remaining)? {
                self.contacts.push(self.contact(&hit));
                break;
            }
            remaining -= upright.sideways(self.position - before_step).abs();
            (direction, lift) =
                (along(self.floor.map_or(upright.up, |floor| floor.normal)), Vec2::ZERO);
            if remaining <= upright.slop {
                break;
            }
        }
        Ok(())
    }

    /// True if a walking body has hit the corner of a step that is above its step height. The normal there can be a
    /// floor's if the body is round, but no slope leads up to the corner.
    fn is_high_step(&self, hit: &Hit) -> bool {
        let upright = self.upright();
        let rise = self.floor.map_or(0.0, |floor| (hit.point - floor.point).dot(upright.up));
        rise > upright.max_step() && {
            let approach = self.obstacles.find_top_normal(hit, upright.sideways(hit.normal));
            approach.is_none_or(|normal| upright.surface(normal) != Surface::Floor)
        }
    }

    /// Moves the body, and with it the point at which it touches the floor, from which steps are measured.
    fn advance_to(&mut self, position: Vec2) {
        if let Some(floor) = &mut self.floor {
            floor.point += position - self.position;
            self.peak = self.peak.max(floor.point.dot(self.obstacles.upright.up));
        }
        self.position = position;
    }

    /// Tries to go up, forward and down again onto a floor that is at most a step above the present one.
    fn step_up(&mut self, forward: Vec2) -> Result<bool, GeometryError> {
        let upright @ Upright { up, step_height, snap_distance, .. } = self.upright();
        let Some(floor) = self.floor.filter(|_| step_height > 0.0) else { return Ok(false) };
        // Raising the body for the attempt must not put it on a one-way platform that it has not been above.
        let is_reachable = |hit: &Hit| {
            !self.obstacles.settings.is_one_way(&self.obstacles.scene[hit.object])
                || (hit.point - floor.point).dot(floor.normal) <= upright.tolerance()
        };
        let has_one_ways = self.obstacles.settings.one_way_layers != 0;
        let sweep = |from: Vec2, motion: Vec2| {
            self.obstacles.sweep(
                [from, from + motion],
                self.peak,
                has_one_ways.then_some(&is_reachable),
            )
        };
        let max_step = upright.max_step();
        let rise = upright.height_of(floor.point, self.position).max(0.0) + max_step;
        let (raised, _) = sweep(self.position, up * rise)?;
        let (ahead, _) = sweep(raised, forward)?;
        if ahead == raised {
            return Ok(false);
        }
        let (landed, hit) = sweep(ahead, -up * (rise + snap_distance))?;
        let new_floor = hit.and_then(|hit| self.floor_at(&hit, landed));
        let new_floor = new_floor.filter(|new| (new.point - floor.point).dot(up) <= max_step);
        if new_floor.is_some() {
            (self.position, self.floor) = (landed, new_floor);
        }
        Ok(new_floor.is_some())
    }

    /// Brings a body that walked from `start` on a floor back down to one, unless it has left a ledge.
    fn snap(&mut self, start: Vec2, old_floor: Contact) -> Result<(), GeometryError> {
        let upright @ Upright { up, step_height, snap_distance, slop, .. } = self.upright();
        let (walked_to, hit_count) = (self.position, self.contacts.len());
        let (climb, run) =
            ((walked_to - start).dot(up).max(0.0), upright.sideways(walked_to - start).abs());
        // However fast the body crosses a crest, it may drop by what it has climbed, and by what the new floor
        // has fallen away. That part is limited to a slope of 2, or 63°.
        let reach = |length: f32, slope: f32| length + climb + run * slope.min(2.0) + 4.0 * slop;
        let floor = self.move_vertically(-reach(step_height.max(snap_distance), 2.0))?;
        let drop = (walked_to - self.position).dot(up);
        self.floor = floor.filter(|floor| {
            let is_stair = floor.normal.abs_diff_eq(old_floor.normal, 0.01);
            let length = if is_stair { step_height.max(snap_distance) } else { snap_distance };
            let slope = upright.sideways(floor.normal).abs() / floor.normal.dot(up);
            drop <= reach(length, if snap_distance > 0.0 { slope } else { 0.0 })
        });
        if self.floor.is_none() {
            self.position = walked_to;
            self.contacts.truncate(hit_count);
        } else if walked_to == start && self.position.distance(start) <= 4.0 * slop {
            // A body at rest between two surfaces must not wander by rounding error.
            self.position = start;
        }
        Ok(())
    }

    /// Falls by up to `distance`, and notes a floor even if the body only comes to touch it.
    fn fall(&mut self, distance: f32) -> Result<(), GeometryError> {
        let Upright { up, slop, .. } = self.upright();
        self.floor = self.move_vertically(-distance)?;
        if self.floor.is_none() {
            let (landed, hit) = self.sweep(self.position, -up * 4.0 * slop)?;
            self.floor = hit.and_then(|hit| self.floor_at(&hit, landed));
            self.position = if self.floor.is_some() { landed } else { self.position };
        }
        Ok(())
    }

    /// Moves up or down by a signed distance, sliding along walls. Returns the ceiling or floor that stops it.
    fn move_vertically(&mut self, rise: f32) -> Result<Option<Contact>, GeometryError> {
        let upright = self.upright();
        let (direction, mut remaining) = (upright.up * rise.signum(), rise.abs());
        let (mut motion, mut last_wall) = (direction * remaining, None);
        for _ in 0..MAX_HITS {
            let hit;
            (self.position, hit) = self.sweep(self.position, motion)?;
            let Some(hit) = hit else { break };
            let contact = self.contact(&hit);
            let stop = match contact.surface {
                Surface::Ceiling if rise > 0.0 => Some(contact),
                _ if rise < 0.0 => self.floor_at(&hit, self.position),
                _ => None,
            };
            let opposite_wall = last_wall.replace(contact).filter(|last: &Contact| {
                upright.sideways(last.normal) * upright.sideways(hit.normal) <= 0.0
            });
            if stop.is_some() {
                return Ok(stop);
            } else if let Some(opposite) = opposite_wall
                && hit.distance <= upright.slop
            {
                // Two walls that face each other hold the body as a level floor or ceiling would. The order in which
                // they were hit depends on their ids, so the contact that is further along counts.
                let is_further = (opposite.point - contact.point).dot(direction) > upright.slop;
                let Contact { object, point, .. } = if is_further { opposite } else { contact };
                return Ok(Some(upright.contact(object, point, -direction)));
            }
            self.contacts.push(contact);
            remaining *= 1.0 - (hit.distance / motion.length()).min(1.0);
            // Rounding could turn a path along a wall into it, so the path is moved clear.
            motion = (direction * remaining).reject_from_normalized(hit.normal)
                + hit.normal * upright.slop;
        }
        Ok(None)
    }

    /// Returns the floor that a hit from above is on, if any, for a body that it has stopped at `position`.
    ///
    /// On the corner of a ledge, a round body gets a tilted normal. What counts there is the ledge's own top, as
    /// long as the corner is within a step of the body's feet.
    fn floor_at(&self, hit: &Hit, position: Vec2) -> Option<Contact> {
        let upright = self.upright();
        let contact = self.contact(hit);
        let side = upright.sideways(hit.normal);
        let is_floor = contact.surface == Surface::Floor;
        let is_low = upright.height_of(hit.point, position) <= upright.max_step();
        if is_floor
            && !is_low
            && let Some(lower) = self.find_lower_hit(hit, position)
        {
            return self.floor_at(&lower, position).or(Some(contact));
        }
        if side != 0.0 && (is_floor || (is_low && hit.normal.dot(upright.up) > 0.0)) {
            let find_top = |side| {
                self.obstacles
                    .find_top_normal(hit, side)
                    .filter(|&top| upright.surface(top) == Surface::Floor)
            };
            if let Some(far) = find_top(-side) {
                // On a crest, the floor is the slope whose normal is closer to the hit's.
                let near = (is_floor && !far.abs_diff_eq(hit.normal, 1e-5))
                    .then(|| find_top(side))
                    .flatten();
                let normal =
                    near.filter(|near| near.dot(hit.normal) > far.dot(hit.normal)).unwrap_or(far);
                return Some(Contact { normal, surface: Surface::Floor, ..contact });
            }
        }
        is_floor.then_some(contact)
    }

    /// Returns a surface that also touches the body, more than a step below `hit`. A round body at the foot of a high
    /// step touches both its corner and the ground, and must measure the step from the ground.
    fn find_lower_hit(&self, hit: &Hit, position: Vec2) -> Option<Hit> {
        let upright = self.upright();
        let is_lower = |other: &Hit| {
            (hit.point - other.point).dot(upright.up)
                > upright.max_step().max(upright.probe_length())
        };
        let path = [position, position - upright.up * upright.tolerance()];
        self.obstacles.sweep(path, self.peak, Some(&is_lower)).ok()?.1
    }

    fn contact(&self, &Hit { object, point, normal, .. }: &Hit) -> Contact {
        self.upright().contact(object, point, normal)
    }
}
