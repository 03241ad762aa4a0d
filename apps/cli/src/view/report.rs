//! Views and their measures, as rows or as GeoJSON.

use crate::input::attribute_to;
use crate::output::{Cell, Columns, Format, Rows, Table, standard_output};
use crate::readers::{Point, Value};
use anyhow::{Context, Result};
use raygeom::{
    Frame, MEASURE_NAMES, Map, MapView, Measure, Measures, list_measures, make_json_printable,
};

use rayon::prelude::*;
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};

pub struct Report {
    sink: Sink,
    frame: Frame,
    count: u64,
}

enum Sink {
    Rows(Table),
    Features(BufWriter<Rows>, Columns),
}

impl Report {
    /// Without a format for rows, it writes GeoJSON. `titles` are the columns that are carried along.
    pub fn start(format: Option<Format>, map: &Map, titles: &[String]) -> Result<Self> {
        let names = column_names(titles);
        let sink = match format {
            Some(format) => Sink::Rows(Table::start(format, &names)?),
            None => {
                let mut out = standard_output();
                out.write_all(br#"{"type":"FeatureCollection","#)?;
                // Without this, a reader would take a projected map's metres for degrees.
                if let Some(name) = &map.report().crs {
                    let crs = serde_json::json!({"type": "name", "properties": {"name": name}});
                    write!(out, r#""crs":{},"#, make_json_printable(&crs.to_string()))?;
                }
                out.write_all(br#""features":["#)?;
                Sink::Features(out, Columns::new(Format::Json, &names)?)
            }
        };
        Ok(Self { sink, frame: *map.frame(), count: 0 })
    }

    /// How many views have been written.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Writes the view from each point, and gives their measures.
    pub fn add(&mut self, points: &[Point], views: &[MapView]) -> Result<Vec<Measures>> {
        let measures: Vec<_> = views.par_iter().map(MapView::measures).collect();
        let (first, frame) = (self.count, &self.frame);
        let cells = |i: usize| cells_of(first + i as u64, &points[i], &measures[i]);
        match &mut self.sink {
            Sink::Rows(table) => (0..points.len()).try_for_each(|i| table.row(&cells(i)))?,
            Sink::Features(out, columns) => {
                let feature = |(i, view)| {
                    feature(view, frame, columns, &cells(i))
                        .with_context(|| format!("point {}", first + i as u64))
                };
                let features: Vec<_> = views.par_iter().enumerate().map(feature).collect();
                for (number, feature) in (first..).zip(features) {
                    let feature = feature?;
                    out.write_all(if number == 0 { b"\n" } else { b",\n" })?;
                    out.write_all(&feature)?;
                }
            }
        }
        self.count += points.len() as u64;
        Ok(measures)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::Rows(table) => table.flush(),
            Sink::Features(out, _) => out.flush(),
        }
    }

    pub fn finish(mut self) -> Result<()> {
        if let Sink::Features(out, _) = &mut self.sink {
            out.write_all(b"\n]}\n")?;
        }
        Ok(self.flush()?)
    }
}

/// A column of the input whose name is taken gets `input_` before it.
fn column_names(titles: &[String]) -> Vec<String> {
    let mut names: Vec<_> =
        ["point", "x", "y"].into_iter().chain(MEASURE_NAMES).map(String::from).collect();
    let mut taken: HashSet<_> = names.iter().cloned().collect();
    for title in titles {
        let mut name = title.clone();
        // A GeoPackage and a database do not tell names apart by case.
        while !taken.insert(name.to_lowercase()) {
            name.insert_str(0, "input_");
        }
        names.push(name);
    }
    names
}

fn cells_of<'a>(number: u64, point: &'a Point, measures: &Measures) -> Vec<Cell<'a>> {
    let measures = list_measures(measures).map(|measure| match measure {
        Measure::Number(number) => Cell::Double(number),
        Measure::Count(count) => Cell::Count(count as u64),
        Measure::Flag(flag) => Cell::Flag(flag),
    });
    let others = point.others.iter().map(|value| match value {
        Value::Empty => Cell::Empty,
        Value::Literal(text) => Cell::Literal(text),
        Value::Text(text) => Cell::Text(text),
    });
    [Cell::Count(number)]
        .into_iter()
        .chain(point.position.map(Cell::Double))
        .chain(measures)
        .chain(others)
        .collect()
}

fn feature(
    view: &MapView,
    frame: &Frame,
    columns: &Columns,
    cells: &[Cell<'_>],
) -> Result<Vec<u8>> {
    let mut text = br#"{"type":"Feature","properties":"#.to_vec();
    columns.write(&mut text, cells)?;
    match &printed_ring(view, frame)?[..] {
        [] => text.extend(br#","geometry":null}"#),
        ring @ [first, ..] => {
            text.extend(br#","geometry":{"type":"Polygon","coordinates":[["#);
            ring.iter().try_for_each(|[x, y]| write!(text, "[{x},{y}],"))?;
            write!(text, "[{},{}]]]}}}}", first[0], first[1])?;
        }
    }
    Ok(text)
}

/// Returns a position as a reader gets it from the printed digits. A scene's own `f32` is printed with fewer.
pub fn round_for_printing(frame: &Frame, position: [f64; 2]) -> [f64; 2] {
    let round = |value: f64| (value as f32).to_string().parse().unwrap_or(f64::NAN);
    if frame.is_identity() { position.map(round) } else { position }
}

/// The outline as it is to be printed.
pub fn printed_ring(view: &MapView, frame: &Frame) -> Result<Vec<[f64; 2]>> {
    let outline = view.outline();
    let ring = if frame.is_identity() {
        outline.to_ring_by(|point| round_for_printing(frame, frame.to_file(point)))
    } else {
        outline.to_ring()
    };
    ring.map_err(attribute_to("--range"))
}
