//! A character's body and settings, and the measures that follow from them.

use crate::{Contact, Surface};
use raygeom_scene::{Body, GeometryError, Object, ObjectId, Vec2};
use std::f32::consts::FRAC_PI_2;

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "serde", serde(remote = "Self"))]
pub(crate) struct Settings {
    pub body: Body,
    /// A unit vector, or `None` for a top-down character.
    pub up: Option<Vec2>,
    /// In radians.
    pub max_slope: f32,
    /// `None` stands for the default, which depends on the body and on `up`.
    pub step_height: Option<f32>,
    pub snap_distance: Option<f32>,
    pub solid_layers: u64,
    pub one_way_layers: u64,
    pub soft_layers: u64,
    /// The character's own object in the scene.
    pub object: Option<ObjectId>,
}

impl Settings {
    pub fn new(body: Body) -> Self {
        Self {
            body,
            up: Some(Vec2::Y),
            max_slope: 50f32.to_radians(),
            step_height: None,
            snap_distance: None,
            solid_layers: u64::MAX,
            one_way_layers: 0,
            soft_layers: 0,
            object: None,
        }
    }

    #[cfg(feature = "serde")]
    fn validate(&self) -> Result<(), GeometryError> {
        use raygeom_core::internal::check_finite_length;
        check_finite_length("step_height", self.step_height.unwrap_or_default())?;
        check_finite_length("snap_distance", self.snap_distance.unwrap_or_default())?;
        check_slope(self.max_slope)?;
        if self.up.is_none_or(Vec2::is_normalized) {
            Ok(())
        } else {
            Err(GeometryError::ZeroDirection)
        }
    }

    pub fn is_one_way<T>(&self, object: &Object<T>) -> bool {
        object.layers() & self.one_way_layers != 0
    }

    /// True if the object is solid or one-way.
    pub fn is_obstacle<T>(&self, object: &Object<T>) -> bool {
        object.layers() & (self.solid_layers | self.one_way_layers) != 0
            && object.layers() & self.soft_layers == 0
    }

    /// Returns the body's size along a unit direction.
    pub fn size_along(&self, direction: Vec2) -> f32 {
        (self.body.support_point(direction) - self.body.support_point(-direction)).dot(direction)
    }

    /// Returns the centre of the body's bounding box, relative to its position.
    pub fn center(&self) -> Vec2 {
        let corner = |sign: f32| {
            Vec2::new(
                self.body.support_point(Vec2::X * sign).x,
                self.body.support_point(Vec2::Y * sign).y,
            )
        };
        corner(-1.0).midpoint(corner(1.0))
    }
}

pub(crate) fn check_slope(radians: f32) -> Result<(), GeometryError> {
    if (0.0..FRAC_PI_2).contains(&radians) { Ok(()) } else { Err(GeometryError::Slope(radians)) }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Settings {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// Validates what the derived form reads.
#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Settings {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let settings = Self::deserialize(deserializer)?;
        settings.validate().map(|()| settings).map_err(serde::de::Error::custom)
    }
}

/// A surface faces up or down if `normal · up` is beyond this. It is the sine of about 3°, which is far more than
/// rounding can tilt a vertical side.
pub(crate) const MIN_FACING_SINE: f32 = 0.05;

/// The settings of a character that has an up direction, resolved for one move.
#[derive(Clone, Copy)]
pub(crate) struct Upright {
    pub up: Vec2,
    /// The least `normal · up` of a floor.
    min_floor_cosine: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub width: f32,
    pub height: f32,
    /// The middle of the bottom of the body's bounding box, relative to its position.
    pub feet_offset: Vec2,
    /// A bound on the scene's slop at this position: a gap or an overlap this small counts as touching.
    pub slop: f32,
}

impl Upright {
    pub fn new(settings: &Settings, up: Vec2, position: Vec2) -> Self {
        /// A slope that is drawn at exactly the maximum angle must stay a floor once its vertices are rounded.
        const COSINE_MARGIN: f32 = 1e-3;
        let side = up.perp();
        let [left, right, feet, head] =
            [side, -side, -up, up].map(|direction| settings.body.support_point(direction));
        let width = (left - right).dot(side);
        let height = (head - feet).dot(up);
        let magnitude = (position.abs() + feet.abs()).max_element() + width + height;
        Self {
            up,
            min_floor_cosine: libm::cosf(settings.max_slope) * (1.0 - COSINE_MARGIN),
            step_height: settings.step_height.unwrap_or(height / 4.0),
            snap_distance: settings.snap_distance.unwrap_or(height / 4.0),
            width,
            height,
            feet_offset: up * feet.dot(up) + side * left.midpoint(right).dot(side),
            slop: 2.0 * f32::EPSILON * magnitude,
        }
    }

    /// Returns the overlap with a one-way platform, or the gap in one, that counts as rounding error. It is several
    /// slops, since the body and each tile of a moving platform are rounded separately.
    pub fn tolerance(&self) -> f32 {
        4.0 * self.slop
    }

    /// Returns the step height, with a margin for rounding error.
    pub fn max_step(&self) -> f32 {
        self.step_height + 2.0 * self.slop
    }

    /// Returns a length that is tiny beside the body, but well above rounding error.
    pub fn probe_length(&self) -> f32 {
        (self.width / 256.0).max(2.0 * self.slop)
    }

    /// Returns the height along `up` of the lowest point of a body at `position`.
    pub fn feet_height(&self, position: Vec2) -> f32 {
        (position + self.feet_offset).dot(self.up)
    }

    pub fn surface(&self, normal: Vec2) -> Surface {
        match normal.dot(self.up) {
            cosine if cosine >= self.min_floor_cosine => Surface::Floor,
            cosine if cosine <= -self.min_floor_cosine => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    /// True if a motion has an upward part. With a slanted `up`, rounding can give a level motion a tiny one.
    pub fn is_jump(&self, motion: Vec2) -> bool {
        motion.dot(self.up) > 4.0 * f32::EPSILON * self.sideways(motion).abs()
    }

    /// Returns a contact, classified by its normal.
    pub fn contact(&self, object: ObjectId, point: Vec2, normal: Vec2) -> Contact {
        Contact { object, point, normal, surface: self.surface(normal) }
    }

    /// Returns the part of a vector that is perpendicular to `up`, as a signed length.
    pub fn sideways(&self, vector: Vec2) -> f32 {
        self.up.perp_dot(vector)
    }

    /// Returns how far a point is above the feet of a body at `position`.
    pub fn height_of(&self, point: Vec2, position: Vec2) -> f32 {
        (point - position - self.feet_offset).dot(self.up)
    }
}
