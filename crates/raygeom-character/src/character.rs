//! The character, and the steps of one move.

use crate::platforms::PlatformRecord;
use crate::queries::solids;
use crate::settings::{Settings, Upright};
use crate::state::State;
use crate::upright_move::UprightMove;
use crate::{Contact, Surface};
use raygeom_core::internal::mark_as_character;
use raygeom_scene::{Body, GeometryError, Pose, Scene, Vec2};

/// A kinematic character controller: a convex body that a game moves through a scene, one frame at
/// a time.
///
/// A character is plain data, and holds no reference to the scene. For rollback, clone or save the
/// character and the scene together.
///
/// ```
/// use raygeom_character::Character;
/// use raygeom_scene::{Aabb, Object, Scene};
///
/// let scene = Scene::build([Object::new(Aabb::new([-9.0, -1.0], [9.0, 0.0])?, "floor")]);
/// let mut hero = Character::new(Aabb::new([-0.5, 0.0], [0.5, 2.0])?, [0.0, 1.0])?;
/// hero.move_by(&scene, [0.0, -4.0])?;
/// assert!(hero.is_on_floor());
/// assert_eq!(hero.position().to_array(), [0.0, 0.0]);
/// assert_eq!(hero.remaining_velocity([3.0, -10.0]).to_array(), [3.0, 0.0]);
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub(crate) settings: Settings,
    pub(crate) state: State,
    /// The floor, if there is one, comes last.
    pub(crate) contacts: Vec<Contact>,
    pub(crate) platforms: Vec<PlatformRecord>,
}

impl Character {
    /// Creates a character with its body's origin at `position`. By default, up is +y and every
    /// layer is solid.
    ///
    /// # Errors
    /// If the position is not finite or is beyond ±10¹².
    pub fn new(body: impl Into<Body>, position: impl Into<Vec2>) -> Result<Self, GeometryError> {
        Ok(Self {
            settings: Settings::new(body.into()),
            state: State {
                pose: Pose::new(position, 0.0)?,
                is_teleported: true,
                ..State::default()
            },
            contacts: Vec::with_capacity(8),
            platforms: Vec::new(),
        })
    }

    /// Returns the character's collision shape, in local coordinates.
    pub fn body(&self) -> &Body {
        &self.settings.body
    }

    /// Replaces the character's collision shape, as for crouching. The next move pushes the new
    /// body out of its floor, and out of any solid that it overlaps.
    pub fn set_body(&mut self, body: impl Into<Body>) {
        self.settings.body = body.into();
    }

    /// Returns the world position of the body's origin.
    pub fn position(&self) -> Vec2 {
        self.state.pose.position()
    }

    /// Returns the character's position as a pose with no rotation, for [`Scene::set_pose`].
    ///
    /// Other characters recognise an object with this pose as a character, and lift it when it stands on them.
    pub fn pose(&self) -> Pose {
        mark_as_character(self.state.pose)
    }

    /// Teleports the character with no collision test, and clears its floor and its contacts.
    ///
    /// From inside a one-way platform, the character falls or rises through it.
    ///
    /// # Errors
    /// If the position is not finite or is beyond ±10¹².
    pub fn set_position(&mut self, position: impl Into<Vec2>) -> Result<(), GeometryError> {
        let pose = Pose::new(position, 0.0)?;
        // After a correction, the platforms near the body are still those on record.
        if pose.position().distance(self.position())
            > self.settings.size_along(self.settings.up.map_or(Vec2::X, Vec2::perp))
        {
            self.platforms.clear();
        }
        let teleported = State { pose, is_teleported: true, ..State::default() };
        // A fall or a drop goes on if the position is the same, as it is after most network corrections.
        let State { descent, dropped_from, .. } =
            if pose == self.state.pose { self.state } else { teleported };
        self.state = State { descent, dropped_from, ..teleported };
        self.contacts.clear();
        Ok(())
    }

    /// Makes the next move drop through the one-way platform that the character stands on. On any other floor, or
    /// in the air, this does nothing.
    ///
    /// The character leaves the whole connected surface underfoot. A lower storey of the same platform catches it.
    pub fn drop_through(&mut self) {
        self.state.is_drop_requested = true;
    }

    /// Moves the character by one frame's displacement in world units, gravity included. Move the
    /// scene's platforms before calling this.
    ///
    /// First the floor carries the character, and objects that have moved into it push it out. Then
    /// `motion` is applied. On a floor, the sideways part of `motion` is the distance walked along
    /// the floor, and any upward part is a jump.
    ///
    /// # Errors
    /// If the motion is not finite, or would take the character beyond ±10¹². The character is then unchanged.
    pub fn move_by<T>(
        &mut self,
        scene: &Scene<T>,
        motion: impl Into<Vec2>,
    ) -> Result<(), GeometryError> {
        let motion = raygeom_core::internal::check_point("motion", motion)?;
        Pose::new(self.position() + motion, 0.0)?;
        // The move appends its contacts, so that an error can leave the old ones.
        let old_contact_count = self.contacts.len();
        let result = self.compute_move(scene, motion);
        match result {
            Ok(_) => drop(self.contacts.drain(..old_contact_count)),
            Err(_) => self.contacts.truncate(old_contact_count),
        }
        self.state = result?;
        self.deduplicate_contacts();
        Ok(())
    }

    /// Returns the state after a move, and appends its contacts.
    fn compute_move<T>(&mut self, scene: &Scene<T>, motion: Vec2) -> Result<State, GeometryError> {
        let mut crowd = self.state.crowd;
        let motion = motion + crowd.push(scene, &self.settings, self.position());
        let state = match self.settings.up {
            Some(up) => UprightMove {
                scene,
                settings: &self.settings,
                upright: Upright::new(&self.settings, up, self.position()),
                state: self.state,
                floor: self.floor().copied(),
            }
            .run(motion, &mut self.platforms, &mut self.contacts)?,
            None => self.move_top_down(scene, motion)?,
        };
        Ok(State { crowd, ..state })
    }

    fn move_top_down<T>(&mut self, scene: &Scene<T>, motion: Vec2) -> Result<State, GeometryError> {
        let slide = solids(scene, &self.settings).slide(self.body(), self.position(), motion)?;
        let pose = Pose::new(slide.position, 0.0)?;
        self.contacts.extend(slide.contacts().iter().map(|contact| Contact {
            object: contact.object,
            point: contact.point,
            normal: contact.normal,
            surface: Surface::Wall,
        }));
        self.platforms.clear();
        Ok(State { pose, is_crushed: slide.is_crushed, ..State::default() })
    }

    /// Removes repeated contacts, and keeps the floor last.
    fn deduplicate_contacts(&mut self) {
        let floor = self.state.support.and_then(|_| self.contacts.pop());
        self.contacts.retain(|contact| {
            floor.is_none_or(|floor| {
                (floor.object, floor.surface) != (contact.object, contact.surface)
            })
        });
        self.contacts.dedup_by_key(|contact| (contact.object, contact.normal));
        self.contacts.extend(floor);
    }

    /// Returns the contact with the floor that the last move ended on, or `None` if the character
    /// is airborne or top-down.
    pub fn floor(&self) -> Option<&Contact> {
        self.state.support.and(self.contacts.last())
    }

    /// Returns how far the floor moved under the character before the last move, in world units. It is zero if the
    /// character was airborne.
    ///
    /// This is measured at the point of contact, so it includes rotation. To keep a platform's momentum, add it to
    /// the velocity after the move in which the character leaves the floor.
    pub fn floor_displacement(&self) -> Vec2 {
        self.state.floor_displacement
    }

    /// True if the last move ended on a floor, or with the character wedged between two walls.
    pub fn is_on_floor(&self) -> bool {
        self.floor().is_some()
    }

    /// True if the last move ran into a wall, slid along one, or was pushed by one.
    pub fn is_on_wall(&self) -> bool {
        self.contacts.iter().any(|contact| contact.surface == Surface::Wall)
    }

    /// True if the last move ran into a ceiling, or was pushed by one.
    pub fn is_on_ceiling(&self) -> bool {
        self.contacts.iter().any(|contact| contact.surface == Surface::Ceiling)
    }

    /// True if, in the last move, a solid overlapped the character and there was no free space
    /// nearby to push the character to.
    pub fn is_crushed(&self) -> bool {
        self.state.is_crushed
    }

    /// Returns what the last move touched: the objects that pushed the character, those that stopped or deflected
    /// it, and then its floor. Soft objects are not included.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// Returns `velocity` without the components that the last move's contacts block.
    ///
    /// A floor cancels falling, a ceiling cancels rising, and a wall cancels sideways motion into
    /// it. No speed is transferred between the vertical and sideways axes, so running up a slope
    /// never becomes a jump. A top-down character keeps the component that slides along the walls.
    pub fn remaining_velocity(&self, velocity: impl Into<Vec2>) -> Vec2 {
        let velocity = velocity.into();
        let Some(up) = self.settings.up else {
            let along = |contact: &Contact| velocity.reject_from_normalized(contact.normal);
            let is_free = |free: &Vec2| {
                self.contacts
                    .iter()
                    .all(|contact| free.dot(contact.normal) >= -1e-5 * velocity.length())
            };
            let opposing =
                self.contacts.iter().filter(|contact| contact.normal.dot(velocity) < 0.0);
            return [velocity]
                .into_iter()
                .chain(opposing.map(along))
                .find(is_free)
                .unwrap_or(Vec2::ZERO);
        };
        let (rise, sideways) = (velocity.dot(up), up.perp() * up.perp_dot(velocity));
        let is_held = if rise < 0.0 { self.is_on_floor() } else { self.is_on_ceiling() };
        let is_blocked = self
            .contacts
            .iter()
            .any(|contact| contact.surface == Surface::Wall && contact.normal.dot(sideways) < 0.0);
        (if is_held { Vec2::ZERO } else { up * rise })
            + if is_blocked { Vec2::ZERO } else { sideways }
    }
}
