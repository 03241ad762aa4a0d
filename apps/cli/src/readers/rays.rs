use super::get_cause;
use super::header::{Header, Kind};
use super::records::{Records, Source};
use anyhow::{Context, Result, bail};
use raygeom::{Map, MapRay};

const KNOWN: [&str; 7] = ["x", "y", "dx", "dy", "to_x", "to_y", "max"];
const RAYS: Kind = Kind {
    noun: "ray",
    expected: "x,y,dx,dy with an optional max, or x,y,to_x,to_y",
    fewest_numbers: 4,
    keeps_other_columns: false,
    is_lon_lat: false,
};

/// A file of rays.
pub struct RayFile {
    pub records: Records,
    columns: Columns,
}

struct Columns {
    origin: [usize; 2],
    aim: Aim,
    max: Option<usize>,
}

#[derive(Clone, Copy)]
enum Aim {
    Direction([usize; 2]),
    Target([usize; 2]),
}

impl RayFile {
    pub fn new(source: Source, map: &'static Map) -> Result<Self> {
        let (records, columns) = Records::new(source, RAYS, map, Columns::of)?;
        records.note_other_columns(&KNOWN);
        Ok(Self { records, columns })
    }

    /// See [`Records::read_batch`].
    pub fn read_batch(&mut self, rays: &mut Vec<MapRay<'static>>, count: usize) -> Result<()> {
        self.records.read_batch(rays, count, |row| self.columns.parse(row))
    }
}

impl Columns {
    fn of(header: &Header) -> Result<Self> {
        match header.columns(KNOWN)? {
            [Some(x), Some(y), Some(dx), Some(dy), None, None, max] => {
                Ok(Self { origin: [x, y], aim: Aim::Direction([dx, dy]), max })
            }
            [Some(x), Some(y), None, None, Some(to_x), Some(to_y), max] => {
                Ok(Self { origin: [x, y], aim: Aim::Target([to_x, to_y]), max })
            }
            [_, _, Some(_), Some(_), Some(_), Some(_), _] => {
                bail!("the header has both dx,dy and to_x,to_y; remove one pair")
            }
            _ => Err(header.unexpected(RAYS)),
        }
    }

    fn parse(&self, row: &mut Records) -> Result<MapRay<'static>> {
        let origin = row.position_in(self.origin)?;
        let ray = match self.aim {
            Aim::Target(columns) => MapRay::between(origin, row.position_in(columns)?),
            Aim::Direction([dx, dy]) => MapRay::new(origin, [row.number(dx)?, row.number(dy)?])?,
        };
        match self.max.filter(|&max| row.record.get(max).is_some_and(|cell| !cell.is_empty())) {
            Some(max) => {
                ray.with_max_distance(row.number(max)?).map_err(get_cause).context("column max")
            }
            None => Ok(ray),
        }
    }
}
