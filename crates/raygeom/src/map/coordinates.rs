//! Validated conversion from the source's coordinates to the scene's.

use super::{Map, MapError};
use crate::{Frame, GeometryError, MAX_COORDINATE, Pose, Vec2};
use glam::DVec2;
use std::f64::consts::TAU;

/// A position that is further than this from a map, in metres, is likely to be in another coordinate system.
const MAX_PLAUSIBLE_DISTANCE: f32 = 200_000.0;

#[inline]
pub(crate) fn convert_position(frame: &Frame, position: [f64; 2]) -> Result<Vec2, MapError> {
    let point = frame.to_scene(position);
    let is_valid = point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all()
        && (!frame.is_lon_lat() || position[0].abs() <= 360.0);
    if is_valid { Ok(point) } else { Err(create_position_error(frame, position)) }
}

#[cold]
fn create_position_error(frame: &Frame, [x, y]: [f64; 2]) -> MapError {
    let cause = match DVec2::new(x, y).is_finite() {
        false => "is not finite",
        true if frame.is_lon_lat() => "is not a longitude and a latitude near this map",
        true if frame.is_on_earth() => "is not a Mercator position near this map",
        true => "is over 1e12 from the map's origin",
    };
    MapError::new("position", format_args!("({x:?}, {y:?}) {cause}"))
}

/// Returns the scene's pose at `point` whose heading is in radians from the source's +x, or from east.
#[inline]
pub(crate) fn convert_pose(
    frame: &Frame,
    point: Vec2,
    heading: f64,
) -> Result<Pose, GeometryError> {
    let east =
        if frame.is_on_earth() { get_angle(frame.direction_to_scene(point, Vec2::X)) } else { 0.0 };
    // The remainder would turn an infinity into NaN, which the error would then misreport.
    let heading = if heading.is_finite() { heading % TAU } else { heading };
    Pose::new(point, (heading + east) as f32)
}

/// Returns the angle of a direction at `point` of the scene, in radians from the source's +x, or from east.
pub(crate) fn get_heading(frame: &Frame, point: Vec2, direction: Vec2) -> f64 {
    get_angle(frame.direction_to_file(point, direction))
}

fn get_angle(direction: Vec2) -> f64 {
    libm::atan2(direction.y.into(), direction.x.into())
}

impl<T> Map<T> {
    /// Returns a hint if a position seems to be in another coordinate system: lon/lat for a projected map that is far
    /// from there, or latitude before longitude.
    pub fn diagnose_position(&self, [x, y]: [f64; 2]) -> Option<&'static str> {
        if !(x.abs() <= 180.0 && y.abs() <= 180.0) {
            return None;
        }
        let bounds = self.scene.bounds()?;
        let margin = bounds.size().max_element().max(MAX_PLAUSIBLE_DISTANCE);
        let is_near = |position| {
            let offset = (self.frame.to_scene(position) - bounds.center()).abs();
            offset.cmple(bounds.size() / 2.0 + margin).all()
        };
        if is_near([x, y]) {
            None
        } else if self.frame.is_lon_lat() {
            is_near([y, x])
                .then_some("it seems to have its latitude first, but longitude must come first")
        } else {
            Some("it looks like lon/lat, but the map is not in lon/lat")
        }
    }
}
