//! Reads rays, poses and points as scripts and spreadsheets write them, a batch at a time.

mod geojson;
mod header;
mod lines;
mod number;
mod points;
mod poses;
mod rays;
mod records;

pub use points::{Point, PointFile, Value};
pub use poses::PoseFile;
pub use rays::RayFile;
pub use records::Source;

use crate::tell;
use anyhow::{Result, anyhow};
use encoding_rs::WINDOWS_1252;
use raygeom::{Map, MapError, MapPoint, MapPose};
use std::sync::Once;

/// Returns the point at a position in the file's own coordinates, and warns once if it seems to be in other ones.
pub fn locate(map: &'static Map, [x, y]: [f64; 2]) -> Result<MapPoint<'static>> {
    static WARNING: Once = Once::new();
    let point = map.locate([x, y]).map_err(get_cause);
    let Some(hint) = map.diagnose_position([x, y]) else { return point };
    let point = point.map_err(|error| anyhow!("{error}; {hint}"))?;
    WARNING.call_once(|| tell(format_args!("warning: {x}, {y} is far from this map; {hint}")));
    Ok(point)
}

/// Returns the pose at a point, whose heading is in degrees from the file's +x or from east.
pub fn pose_at(point: MapPoint<'_>, degrees: f64) -> Result<MapPose<'_>> {
    MapPose::new(point, (degrees % 360.0).to_radians()).map_err(get_cause)
}

/// The line or the flag already identifies the parameter.
fn get_cause(error: MapError) -> anyhow::Error {
    anyhow!(error.into_cause(|_| None))
}

/// A cell that is not UTF-8 is taken as Windows-1252, which is what Excel writes in the West.
fn text_of(cell: &[u8]) -> String {
    str::from_utf8(cell).map_or_else(|_| WINDOWS_1252.decode(cell).0.into_owned(), str::to_owned)
}
