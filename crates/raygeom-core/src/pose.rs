use crate::angle::{snap_angle, unit_vector};
use crate::error::{check_finite, check_point};
use crate::{GeometryError, MAX_COORDINATE};
use glam::{DVec2, Vec2};

/// A rigid transform of an object or sensor: a rotation about the origin, then a translation.
///
/// ```
/// use raygeom_core::{Pose, Vec2};
///
/// let robot = Pose::new([10.0, 0.0], std::f32::consts::FRAC_PI_2)?;
/// assert_eq!(robot.transform_point([1.0, 0.0]), Vec2::new(10.0, 1.0));
/// assert_eq!(robot.inverse().transform_point([10.0, 1.0]), Vec2::new(1.0, 0.0));
/// # Ok::<(), raygeom_core::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    position: Vec2,
    /// -0 marks the pose of a character, and never leaves this type. See [`mark_as_character`].
    angle: f32,
    /// The cosine and sine of the angle.
    rotation: DVec2,
}

impl Pose {
    /// The pose with no rotation and no translation.
    pub const IDENTITY: Self = Self { position: Vec2::ZERO, angle: 0.0, rotation: DVec2::X };

    /// Creates a pose at `position`, rotated by `angle` radians from +x toward +y.
    ///
    /// An angle within rounding error of a multiple of π/2 rotates by exactly that multiple.
    ///
    /// # Errors
    /// If a number is not finite or the position is beyond ±10¹².
    pub fn new(position: impl Into<Vec2>, angle: f32) -> Result<Self, GeometryError> {
        let angle = check_finite("angle", angle)? + 0.0;
        let rotation = unit_vector(snap_angle(angle));
        Ok(Self { position: check_point("position", position)?, angle, rotation })
    }

    /// Returns the translation: the world position of the local origin.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Returns the rotation in radians from +x toward +y, as it was given and not wrapped.
    #[inline]
    pub fn angle(&self) -> f32 {
        self.angle + 0.0
    }

    /// Transforms a point from local to world space, in `f64` with one final rounding to `f32`.
    #[inline]
    pub fn transform_point(&self, local: impl Into<Vec2>) -> Vec2 {
        (self.rotation.rotate(local.into().as_dvec2()) + self.position.as_dvec2()).as_vec2()
    }

    /// Returns the inverse pose, which transforms from world to local space.
    ///
    /// The inverse's position is rounded to `f32`, so a round trip is accurate to about 1 ULP of
    /// that position. The position is also clamped to ±[`MAX_COORDINATE`].
    #[must_use]
    pub fn inverse(&self) -> Self {
        let rotation = DVec2::new(self.rotation.x, 0.0 - self.rotation.y);
        let position = Vec2::ZERO - rotation.rotate(self.position.as_dvec2()).as_vec2();
        let limit = Vec2::splat(MAX_COORDINATE);
        Self { position: position.clamp(-limit, limit), angle: 0.0 - self.angle, rotation }
    }

    pub(crate) fn is_translation(&self) -> bool {
        self.rotation == DVec2::X
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Returns the cosine and sine of a pose's angle.
#[inline(always)]
pub fn rotation_of(pose: &Pose) -> DVec2 {
    pose.rotation
}

/// Returns the pose's translation, marked as that of a character. It equals the unmarked translation.
///
/// A character lifts another that stands on it, but is crushed by a ceiling, and a pose is all that a game passes
/// from a character to its object in the scene. The mark is the sign of the zero angle, so stored scenes keep it
/// with no new field.
pub fn mark_as_character(pose: Pose) -> Pose {
    Pose { angle: -0.0, rotation: DVec2::X, ..pose }
}

/// True if the pose comes from [`mark_as_character`].
#[inline]
pub fn is_character_pose(pose: &Pose) -> bool {
    pose.angle.to_bits() == (-0f32).to_bits()
}
