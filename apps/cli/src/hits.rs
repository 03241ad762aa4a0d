//! The rows that `cast` and `scan` print.

use crate::names::NameColumns;
use crate::output::{Cell, Format, Table, position_cells};
use raygeom::{Chord, Map, MapHit, ObjectId};
use std::io;

/// How `cast` and `scan` print hits.
#[derive(clap::Args)]
pub struct HitArgs {
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Add each object's name, class and layer, and any of id, row, cell, properties or one property's name
    #[arg(long, value_name = "MORE,...", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    names: Option<Vec<String>>,
}

/// Rows about objects, with their labels at the end if those were asked for.
pub struct HitTable<'a> {
    table: Table,
    map: &'a Map,
    names: NameColumns,
    texts: Vec<String>,
    /// The number of the pose that the rows are for, if they have that column.
    pose: Option<u64>,
}

const HIT_COLUMNS: [&str; 9] =
    ["pose", "ray", "object", "distance", "x", "y", "normal_x", "normal_y", "inside"];

impl<'a> HitTable<'a> {
    pub fn start(args: &HitArgs, map: &'a Map) -> io::Result<Self> {
        Self::with_columns(args, map, &HIT_COLUMNS[1..])
    }

    pub fn start_poses(args: &HitArgs, map: &'a Map) -> io::Result<Self> {
        Ok(Self { pose: Some(0), ..Self::with_columns(args, map, &HIT_COLUMNS)? })
    }

    pub fn start_chords(args: &HitArgs, map: &'a Map) -> io::Result<Self> {
        Self::with_columns(args, map, &["ray", "object", "enter", "exit"])
    }

    fn with_columns(args: &HitArgs, map: &'a Map, columns: &[&str]) -> io::Result<Self> {
        let names = args
            .names
            .as_ref()
            .map_or(NameColumns::NONE, |wanted| NameColumns::new(wanted, columns, map));
        let titles: Vec<_> =
            columns.iter().copied().chain(names.titles.iter().map(String::as_str)).collect();
        Ok(Self {
            table: Table::start(args.format, &titles)?,
            map,
            names,
            texts: Vec::new(),
            pose: None,
        })
    }

    /// Writes the cells, and then those of the object's label.
    fn row(&mut self, cells: &[Cell<'_>], object: Option<ObjectId>) -> io::Result<()> {
        let Some(object) = object.filter(|_| !self.names.is_empty()) else {
            return self.table.row(cells);
        };
        let of_label = self.names.cells(self.map.scene()[object].data(), &mut self.texts);
        self.table.row(&cells.iter().copied().chain(of_label).collect::<Vec<_>>())
    }

    /// A row for each chord of a ray, or one row with only its number if it has none.
    pub fn chords(&mut self, ray: u64, chords: &[Chord]) -> io::Result<()> {
        if chords.is_empty() {
            return self.table.row(&[Cell::Count(ray)]);
        }
        chords.iter().try_for_each(|chord| {
            let object = Cell::Count(chord.object.index() as u64);
            self.row(
                &[Cell::Count(ray), object, Cell::Single(chord.enter), Cell::Single(chord.exit)],
                Some(chord.object),
            )
        })
    }

    /// A row for each hit of a ray, or one row with only its number if it missed.
    pub fn ray(&mut self, ray: u64, hits: &[MapHit<'_>]) -> io::Result<()> {
        if hits.is_empty() {
            return self.hit_row(ray, None, [Cell::Empty; 6]);
        }
        hits.iter().try_for_each(|hit| {
            let [x, y] = position_cells(self.map.frame(), hit.point());
            let [normal_x, normal_y] = hit.normal().to_array().map(Cell::Single);
            self.hit_row(
                ray,
                Some(hit.object),
                [
                    Cell::Single(hit.distance),
                    x,
                    y,
                    normal_x,
                    normal_y,
                    Cell::Flag(hit.local.started_inside),
                ],
            )
        })
    }

    /// The row of a beam that hits before the minimum range. Its distance is -∞, as in ROS.
    pub fn too_near(&mut self, ray: u64, object: ObjectId) -> io::Result<()> {
        let mut cells = [Cell::Empty; 6];
        cells[0] = Cell::Single(f32::NEG_INFINITY);
        self.hit_row(ray, Some(object), cells)
    }

    fn hit_row(
        &mut self,
        ray: u64,
        object: Option<ObjectId>,
        from_distance: [Cell<'a>; 6],
    ) -> io::Result<()> {
        let pose = Cell::Count(self.pose.unwrap_or(0));
        let number = object.map_or(Cell::Empty, |id| Cell::Count(id.index() as u64));
        let [distance, x, y, normal_x, normal_y, inside] = from_distance;
        let cells = [pose, Cell::Count(ray), number, distance, x, y, normal_x, normal_y, inside];
        self.row(&cells[usize::from(self.pose.is_none())..], object)
    }

    pub fn next_pose(&mut self) {
        self.pose = self.pose.map(|pose| pose + 1);
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.table.flush()
    }

    pub fn finish(self) -> io::Result<()> {
        self.table.finish()
    }
}
