use super::header::Kind;
use super::records::{Records, Source};
use super::{geojson, pose_at, text_of};
use anyhow::{Context, Result};
use glam::DVec2;
use raygeom::{Map, MapPose};

/// A place to look from, and the rest of its row.
pub struct Point {
    pub pose: MapPose<'static>,
    /// Its position as the file has it.
    pub position: [f64; 2],
    /// A value for each of the file's other columns.
    pub others: Vec<Value>,
}

/// A cell that is carried along.
#[derive(Clone)]
pub enum Value {
    Empty,
    /// A number, `true` or `false`, as it was written, which is the same in CSV and in JSON.
    Literal(String),
    Text(String),
}

impl Value {
    /// A code such as `007` is no number in JSON, and so stays text.
    fn of_cell(cell: &[u8]) -> Self {
        let text = text_of(cell);
        match text.parse::<serde_json::Number>() {
            _ if text.is_empty() => Self::Empty,
            Ok(_) => Self::Literal(text),
            Err(_) => Self::Text(text),
        }
    }
}

/// A file of points, in CSV or GeoJSON.
pub struct PointFile {
    /// The names of the other columns.
    pub titles: Vec<String>,
    rows: Rows,
}

enum Rows {
    Csv {
        records: Box<Records>,
        position: [usize; 2],
        heading: Heading,
        others: Vec<usize>,
    },
    /// The columns of GeoJSON are known only at its end, so it is read whole.
    GeoJson {
        points: std::vec::IntoIter<Point>,
        count: usize,
    },
}

/// Which way the viewers face, in degrees.
#[derive(Clone, Copy)]
struct Heading {
    added: f64,
    column: Option<usize>,
}

/// What follows the white space, the bracket of a JSON list and the record separator of a JSON sequence.
fn content_of(head: &[u8]) -> &[u8] {
    let is_prefix = |byte: &&u8| byte.is_ascii_whitespace() || b"[\x1e".contains(byte);
    &head[head.iter().take_while(is_prefix).count()..]
}

impl PointFile {
    /// Each viewer faces `degrees`, plus its row's own `heading` if that `has_cone` to turn.
    pub fn new(
        mut source: Source,
        map: &'static Map,
        degrees: f64,
        has_cone: bool,
    ) -> Result<Self> {
        while content_of(&source.head).is_empty()
            && source.read_more().with_context(|| source.name.clone())?
        {}
        if content_of(&source.head).starts_with(b"{") {
            let name = source.name.clone();
            let (titles, points) = geojson::read(source, map, degrees, has_cone).context(name)?;
            return Ok(Self {
                titles,
                rows: Rows::GeoJson { count: points.len(), points: points.into_iter() },
            });
        }
        let kind = Kind {
            noun: "point",
            expected: "x,y",
            fewest_numbers: 2,
            keeps_other_columns: true,
            is_lon_lat: map.frame().is_lon_lat(),
        };
        let (records, (position, column)) = Records::new(source, kind, map, |header| match header
            .columns(["x", "y", "heading"])?
        {
            [Some(x), Some(y), heading] => Ok(([x, y], heading.filter(|_| has_cone))),
            _ => Err(header.unexpected(kind)),
        })?;
        let all = &records.header.titles;
        let others: Vec<_> = (0..all.len())
            .filter(|column| !position.contains(column) && !all[*column].is_empty())
            .collect();
        let titles = others.iter().map(|&column| all[column].clone()).collect();
        let heading = Heading { added: degrees, column };
        Ok(Self {
            titles,
            rows: Rows::Csv { records: Box::new(records), position, heading, others },
        })
    }

    /// How much there is to read, if that is known, and how much has been read.
    pub fn progress(&self) -> (Option<u64>, u64) {
        match &self.rows {
            Rows::Csv { records, .. } => (records.size(), records.position()),
            Rows::GeoJson { points, count } => (Some(*count as u64), (count - points.len()) as u64),
        }
    }

    /// See [`Records::read_batch`].
    pub fn read_batch(&mut self, batch: &mut Vec<Point>, count: usize) -> Result<()> {
        match &mut self.rows {
            Rows::GeoJson { points, .. } => {
                *batch = points.take(count).collect();
                Ok(())
            }
            Rows::Csv { records, position, heading, others } => {
                records.read_batch(batch, count, |row| {
                    let place = row.position_in(*position)?;
                    let own = heading.column.map_or(Ok(0.0), |column| row.number::<f64>(column))?;
                    let position = [row.number(position[0])?, row.number(position[1])?];
                    row.sum_of_positions += DVec2::from(position);
                    Ok(Point {
                        pose: pose_at(place, heading.added + own)?,
                        position,
                        others: others
                            .iter()
                            .map(|&column| {
                                Value::of_cell(row.record.get(column).unwrap_or_default())
                            })
                            .collect(),
                    })
                })
            }
        }
    }
}
