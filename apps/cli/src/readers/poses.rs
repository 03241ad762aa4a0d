use super::header::Kind;
use super::pose_at;
use super::records::{Records, Source};
use anyhow::Result;
use raygeom::{Map, MapPose};

/// A file of a sensor's poses.
pub struct PoseFile {
    pub records: Records,
    columns: [usize; 3],
}

impl PoseFile {
    pub fn new(source: Source, map: &'static Map) -> Result<Self> {
        const KNOWN: [&str; 3] = ["x", "y", "heading"];
        let kind = Kind {
            noun: "pose",
            expected: "x,y,heading, with the heading in degrees",
            fewest_numbers: 3,
            keeps_other_columns: false,
            is_lon_lat: map.frame().is_lon_lat(),
        };
        let (records, columns) =
            Records::new(source, kind, map, |header| match header.columns(KNOWN)? {
                [Some(x), Some(y), Some(heading)] => Ok([x, y, heading]),
                _ => Err(header.unexpected(kind)),
            })?;
        records.note_other_columns(&KNOWN);
        Ok(Self { records, columns })
    }

    /// See [`Records::read_batch`]. Each pose is turned further by `degrees`.
    pub fn read_batch(
        &mut self,
        poses: &mut Vec<MapPose<'static>>,
        count: usize,
        degrees: f64,
    ) -> Result<()> {
        let [x, y, heading] = self.columns;
        self.records.read_batch(poses, count, |row| {
            let (position, heading) = (row.position_in([x, y])?, row.number::<f64>(heading)?);
            pose_at(position, heading + degrees)
        })
    }
}
