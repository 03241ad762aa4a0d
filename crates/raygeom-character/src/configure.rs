//! A character's settings: a builder method, a setter and a getter for each.

use crate::crowd::Crowd;
use crate::settings::{Upright, check_slope};
use crate::{Character, Surface};
use raygeom_core::internal::{check_direction, check_finite_length};
use raygeom_scene::{GeometryError, ObjectId, Ray, Vec2};

impl Character {
    /// Sets the up direction, which need not be normalised. The default is +y. For a Tiled map, use
    /// `[0.0, -1.0]`.
    ///
    /// # Errors
    /// If the direction is zero or is not finite.
    pub fn with_up(mut self, up: impl Into<Vec2>) -> Result<Self, GeometryError> {
        self.set_up(up).map(|()| self)
    }

    /// Makes the character top-down, with no up direction. It then has no floor, slides along every
    /// surface as a wall, and passes through objects on one-way layers.
    #[must_use]
    pub fn top_down(mut self) -> Self {
        self.set_top_down();
        self
    }

    /// Sets the steepest slope that counts as a floor, in radians. The default is 50°.
    ///
    /// The character can stand and walk on a gentler slope, and slides down a steeper one.
    ///
    /// # Errors
    /// If the angle is negative, is NaN, or is at least π/2.
    pub fn with_max_slope(mut self, radians: f32) -> Result<Self, GeometryError> {
        self.set_max_slope(radians).map(|()| self)
    }

    /// Sets the highest step that the character walks up or down, in world units. The default is a
    /// quarter of the body's height.
    ///
    /// # Errors
    /// If the height is negative or is not finite.
    pub fn with_step_height(mut self, height: f32) -> Result<Self, GeometryError> {
        self.set_step_height(height).map(|()| self)
    }

    /// Sets how far a walking character is pulled down to stay on the floor, as over a crest, in
    /// world units. The default is a quarter of the body's height.
    ///
    /// # Errors
    /// If the distance is negative or is not finite.
    pub fn with_snap_distance(mut self, distance: f32) -> Result<Self, GeometryError> {
        self.set_snap_distance(distance).map(|()| self)
    }

    /// Sets the mask of layers that block the character. By default, every layer does unless it is
    /// one-way or soft.
    #[must_use]
    pub fn with_solid_layers(mut self, mask: u64) -> Self {
        self.set_solid_layers(mask);
        self
    }

    /// Sets the mask of layers for one-way platforms, which block the character only from above.
    /// The default is 0.
    ///
    /// An object on a one-way layer is one-way even if it is also on a solid layer.
    #[must_use]
    pub fn with_one_way_layers(mut self, mask: u64) -> Self {
        self.set_one_way_layers(mask);
        self
    }

    /// Sets the mask of layers for soft objects, such as other characters. The default is 0.
    ///
    /// A soft object does not block the character, but pushes it out of an overlap over a few
    /// moves.
    #[must_use]
    pub fn with_soft_layers(mut self, mask: u64) -> Self {
        self.set_soft_layers(mask);
        self
    }

    /// Sets the scene object that represents the character, so that the character does not collide
    /// with itself.
    ///
    /// After each move, pass the character's [`pose`](Self::pose) to [`Scene::set_pose`](raygeom_scene::Scene::set_pose) for that
    /// object.
    #[must_use]
    pub fn with_object(mut self, id: ObjectId) -> Self {
        self.settings.object = Some(id);
        self
    }

    /// Changes the [up direction](Self::with_up), as for a gravity flip. The character keeps its floor if that still
    /// faces up.
    ///
    /// # Errors
    /// If the direction is zero or is not finite.
    pub fn set_up(&mut self, up: impl Into<Vec2>) -> Result<(), GeometryError> {
        let up = Ray::new(Vec2::ZERO, check_direction("up", up.into())?)?.direction();
        self.replace_up(Some(up));
        Ok(())
    }

    /// Makes the character [top-down](Self::top_down), as for swimming or a ladder, until [`set_up`](Self::set_up).
    pub fn set_top_down(&mut self) {
        self.replace_up(None);
    }

    /// Changes the [maximum slope](Self::with_max_slope), in radians.
    ///
    /// # Errors
    /// If the angle is negative, is NaN, or is at least π/2.
    pub fn set_max_slope(&mut self, radians: f32) -> Result<(), GeometryError> {
        check_slope(radians)?;
        if std::mem::replace(&mut self.settings.max_slope, radians) != radians {
            self.classify_contacts();
        }
        Ok(())
    }

    /// Changes the [step height](Self::with_step_height), in world units.
    ///
    /// # Errors
    /// If the height is negative or is not finite.
    pub fn set_step_height(&mut self, height: f32) -> Result<(), GeometryError> {
        self.settings.step_height = Some(check_finite_length("step_height", height)?);
        Ok(())
    }

    /// Changes the [snap distance](Self::with_snap_distance), in world units.
    ///
    /// # Errors
    /// If the distance is negative or is not finite.
    pub fn set_snap_distance(&mut self, distance: f32) -> Result<(), GeometryError> {
        self.settings.snap_distance = Some(check_finite_length("snap_distance", distance)?);
        Ok(())
    }

    /// Changes the [solid layers](Self::with_solid_layers), as for a dash through enemies. The next move pushes the
    /// character out of anything that has become solid.
    pub fn set_solid_layers(&mut self, mask: u64) {
        self.settings.solid_layers = mask;
    }

    /// Changes the [one-way layers](Self::with_one_way_layers).
    pub fn set_one_way_layers(&mut self, mask: u64) {
        self.settings.one_way_layers = mask;
    }

    /// Changes the [soft layers](Self::with_soft_layers).
    pub fn set_soft_layers(&mut self, mask: u64) {
        self.settings.soft_layers = mask;
        if mask == 0 {
            self.state.crowd = Crowd::default();
        }
    }

    /// Returns the unit up direction, or `None` if the character is top-down.
    pub fn up(&self) -> Option<Vec2> {
        self.settings.up
    }

    /// Returns the steepest slope that counts as a floor, in radians.
    pub fn max_slope(&self) -> f32 {
        self.settings.max_slope
    }

    /// Returns the highest step that the character walks up or down, in world units.
    pub fn step_height(&self) -> f32 {
        self.resolve_lengths().step_height
    }

    /// Returns how far a walking character is pulled down to stay on the floor, in world units.
    pub fn snap_distance(&self) -> f32 {
        self.resolve_lengths().snap_distance
    }

    /// Returns the mask of layers that block the character, unless they are one-way or soft.
    pub fn solid_layers(&self) -> u64 {
        self.settings.solid_layers
    }

    /// Returns the mask of layers for one-way platforms.
    pub fn one_way_layers(&self) -> u64 {
        self.settings.one_way_layers
    }

    /// Returns the mask of layers for soft objects.
    pub fn soft_layers(&self) -> u64 {
        self.settings.soft_layers
    }

    /// Resolves the default lengths. A top-down character gets those that it would have with the default up direction.
    fn resolve_lengths(&self) -> Upright {
        Upright::new(&self.settings, self.settings.up.unwrap_or(Vec2::Y), self.position())
    }

    fn replace_up(&mut self, up: Option<Vec2>) {
        let old_up = std::mem::replace(&mut self.settings.up, up);
        if old_up != up {
            self.state.descent *= old_up.zip(up).map_or(0.0, |(old, new)| old.dot(new).max(0.0));
            self.classify_contacts();
        }
    }

    /// Classifies the last move's contacts again, and leaves a floor that no longer is one.
    fn classify_contacts(&mut self) {
        let upright = self.settings.up.map(|up| Upright::new(&self.settings, up, self.position()));
        for contact in &mut self.contacts {
            contact.surface =
                upright.map_or(Surface::Wall, |upright| upright.surface(contact.normal));
        }
        if self.floor().is_some_and(|floor| floor.surface != Surface::Floor) {
            self.state.support = None;
        }
    }
}
