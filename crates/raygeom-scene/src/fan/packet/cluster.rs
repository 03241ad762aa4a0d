//! Grouping sensors by position and heading.

use super::PACKET_SIZE;
use crate::Sensor;
use glam::Vec4;
use raygeom_core::internal::rotation_of;

/// Orders the sensors by median splits, so that each chunk of [`PACKET_SIZE`] is close in position and heading.
/// No beam is longer than `reach`.
pub(super) fn sort(sensors: &mut [(usize, Sensor)], reach: f32) {
    if sensors.len() <= PACKET_SIZE {
        return;
    }
    // A difference in heading weighs as much as it moves the end of a typical beam, an eighth of the longest.
    let coordinates = |(_, sensor): &(usize, Sensor)| {
        Vec4::from((sensor.pose.position(), rotation_of(&sensor.pose).as_vec2() * (reach / 8.0)))
    };
    let (min, max) = sensors
        .iter()
        .map(coordinates)
        .fold((Vec4::MAX, Vec4::MIN), |(min, max), point| (min.min(point), max.max(point)));
    let (axis, middle) =
        ((max - min).max_position(), sensors.len().div_ceil(PACKET_SIZE) / 2 * PACKET_SIZE);
    sensors.select_nth_unstable_by(middle, |a, b| {
        coordinates(a)[axis].total_cmp(&coordinates(b)[axis])
    });
    let (low, high) = sensors.split_at_mut(middle);
    sort(low, reach);
    sort(high, reach);
}
