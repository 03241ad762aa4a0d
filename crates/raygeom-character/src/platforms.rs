//! Where the one-way objects near a character were when its last move ended.
//!
//! A scene holds only the present. Without this record, a platform that has risen into the body could not be told
//! from one that the body is passing through.

use crate::queries::one_ways;
use crate::settings::{Settings, Upright};
use crate::support::Motion;
use raygeom_scene::{Aabb, MAX_COORDINATE, ObjectId, Pose, Scene, Vec2};
use std::cell::RefCell;

thread_local! {
    static NEARBY_IDS: RefCell<Vec<ObjectId>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct PlatformRecord {
    pub object: ObjectId,
    pose: Pose,
    /// The corners of the object's bounding box, which also follow a change of shape.
    bounds: [Vec2; 2],
}

impl PlatformRecord {
    /// Returns how the object has moved since, near `point`, or `None` if it has not.
    pub fn compute_motion<T>(&self, scene: &Scene<T>, up: Vec2, point: Vec2) -> Option<Motion> {
        let object = scene.get(self.object)?;
        if object.pose().angle() != self.pose.angle() {
            return Motion::between(self.pose, object.pose(), point);
        }
        let bounds = object.world_shape().bounds();
        let min_shift = bounds.min() - self.bounds[0];
        let max_shift = bounds.max() - self.bounds[1];
        // If the box has changed its size, the side that faces up counts.
        let displacement = min_shift.midpoint(max_shift) + (max_shift - min_shift) * 0.5 * up;
        (displacement != Vec2::ZERO).then_some(Motion { displacement, ..Motion::NONE })
    }
}

/// Returns how far a one-way platform may move toward a body between two moves, and still catch it.
pub(crate) fn compute_catch_distance(upright: Upright) -> f32 {
    upright.width.max(upright.height)
}

/// Overwrites `records` with the one-way objects that could reach a body at `position` before its next move.
pub(crate) fn record_platforms<T>(
    scene: &Scene<T>,
    settings: &Settings,
    upright: Upright,
    position: Vec2,
    records: &mut Vec<PlatformRecord>,
) {
    records.clear();
    if settings.one_way_layers == 0 {
        return;
    }
    let feet = position + upright.feet_offset;
    let half_size = compute_catch_distance(upright) + upright.width / 2.0;
    let limit = Vec2::splat(MAX_COORDINATE);
    let corners = [-half_size, half_size].map(|offset| (feet + offset).clamp(-limit, limit));
    let Ok(area) = Aabb::from_points(corners) else { return };
    NEARBY_IDS.with_borrow_mut(|ids| {
        one_ways(scene, settings).objects_in_into(&area, ids);
        records.extend(ids.iter().map(|&id| {
            let bounds = scene[id].world_shape().bounds();
            PlatformRecord {
                object: id,
                pose: scene[id].pose(),
                bounds: [bounds.min(), bounds.max()],
            }
        }));
    });
}
