//! The point of an object that a character stands on, which it follows when the object moves.

use raygeom_scene::{ObjectId, Pose, Scene, Vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Support {
    pub object: ObjectId,
    /// The point in world space, when the object had this pose.
    pub point: Vec2,
    pose: Pose,
}

impl Support {
    pub fn new<T>(scene: &Scene<T>, object: ObjectId, point: Vec2) -> Self {
        Self { object, point, pose: scene[object].pose() }
    }

    /// Returns how the point has moved since. It is `None` if the object has been removed, or has been
    /// given a new shape or origin that leaves the point more than `tolerance` from it.
    pub fn compute_motion<T>(&self, scene: &Scene<T>, tolerance: f32) -> Option<Motion> {
        let object = scene.get(self.object)?;
        if self.pose == object.pose() {
            return Some(Motion::NONE);
        }
        let motion = Motion::between(self.pose, object.pose(), self.point)?;
        let (_, distance) = object.world_shape().nearest_point(self.point + motion.displacement)?;
        (distance <= tolerance).then_some(motion)
    }
}

/// The motion of an object near one of its points.
#[derive(Clone, Copy)]
pub(crate) struct Motion {
    pub displacement: Vec2,
    /// How far rotation has moved another point relative to this one, per unit of distance between them.
    pub rotation_chord: f32,
}

impl Motion {
    pub const NONE: Self = Self { displacement: Vec2::ZERO, rotation_chord: 0.0 };

    /// Returns the motion from one pose to another, near the world point `point` of the first.
    pub fn between(old: Pose, new: Pose, point: Vec2) -> Option<Self> {
        // Working with differences keeps the precision of a small motion far from the origin.
        let rotation = Pose::new(Vec2::ZERO, new.angle() - old.angle()).ok()?;
        let arm = point - old.position();
        Some(Self {
            displacement: (new.position() - old.position()) + (rotation.transform_point(arm) - arm),
            rotation_chord: rotation.transform_point(Vec2::X).distance(Vec2::X),
        })
    }
}
