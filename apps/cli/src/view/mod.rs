//! `raygeom view`. Points go through in batches, so memory does not grow with their number.

mod grid;
mod report;

use crate::input::attribute_to;
use crate::output::{Cell, Format, Table, is_closed};
use crate::progress::Progress;
use crate::readers::{Point, PointFile, Source, pose_at};
use crate::sensor::SensorArgs;
use crate::tell;
use anyhow::{Context, Result, ensure};
use grid::FreeCells;
use raygeom::{Map, MapPose, MapView, MapViewpoint};
use rayon::prelude::*;
use report::{Report, printed_ring};
use std::path::PathBuf;

const BATCH: usize = 512;
/// A picture has fewer pixels than this.
const MOST_DRAWN: u64 = 4_000_000;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["at", "points", "grid"]))]
pub struct Args {
    #[command(flatten)]
    sensor: SensorArgs,
    /// Measure the view from each point of a CSV file with x,y or a GeoJSON file; - reads standard input
    #[arg(long, value_name = "FILE")]
    points: Option<PathBuf>,
    /// Measure the view from points this far apart, all over the free space
    #[arg(long, value_name = "SPACING", allow_hyphen_values = true)]
    grid: Option<f64>,
    /// How far a chord may stray from an arc [default: 1/10,000 of the arc's radius]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    tolerance: Option<f64>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: ViewFormat,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum ViewFormat {
    /// CSV with a header
    #[default]
    Csv,
    /// JSON Lines: an object for each row
    Json,
    /// One collection of the polygons, with their measures
    Geojson,
}

impl ViewFormat {
    fn of_rows(self) -> Option<Format> {
        match self {
            Self::Csv => Some(Format::Csv),
            Self::Json => Some(Format::Json),
            Self::Geojson => None,
        }
    }
}

impl Args {
    fn viewpoint<'a>(&self, pose: MapPose<'a>) -> Result<MapViewpoint<'a>> {
        let viewpoint = MapViewpoint::new(pose)
            .with_range(self.sensor.range.into())
            .map_err(attribute_to("--range"))?;
        let viewpoint = viewpoint
            .with_field_of_view(self.sensor.fov.to_radians())
            .map_err(attribute_to("--fov"))?;
        self.tolerance
            .into_iter()
            .try_fold(viewpoint, MapViewpoint::with_tolerance)
            .map_err(attribute_to("--tolerance"))
    }
}

/// Where many viewers come from.
enum Viewers {
    File(PointFile),
    Grid(FreeCells),
}

pub fn run(args: &Args) -> Result<()> {
    let sensor = &args.sensor;
    // The flags are checked before a large map is read.
    args.viewpoint(
        pose_at(Map::<()>::new().locate([0.0; 2])?, sensor.heading).context("--heading")?,
    )?;
    let map = sensor.open(args.points.as_deref())?;
    let viewers = match (&args.points, args.grid) {
        (Some(path), _) => Viewers::File(PointFile::new(
            Source::open(path)?,
            map,
            sensor.heading,
            sensor.fov < 360.0,
        )?),
        (_, Some(spacing)) => Viewers::Grid(FreeCells::new(map, spacing, sensor.heading)?),
        _ => {
            return view_once(
                args,
                map,
                sensor.pose(map)?.context("--at, --points or --grid is needed")?,
            );
        }
    };
    view_many(args, map, viewers)
}

fn view_once(args: &Args, map: &'static Map, pose: MapPose<'static>) -> Result<()> {
    let sensor = &args.sensor;
    let query = sensor.filters.create_query(map)?;
    let view = query.view(&args.viewpoint(pose)?);
    let holder = query.objects_at(pose.point()).into_iter().min();
    if let Some(id) = holder.filter(|_| view.local().is_empty()) {
        let (place, hint) = if sensor.filters.allow_touch {
            ("in", "")
        } else {
            ("in or on", "; --allow-touch sees outward from an outline")
        };
        tell(format_args!(
            "note: --at is {place} object {}, so nothing is in sight{hint}",
            id.index()
        ));
    }
    if view.local().is_open() {
        tell("note: the view is open, so it ends at a box round the whole scene; give a --range");
    }
    if let Some(mut picture) = sensor.picture(map, Some(view.local().position())) {
        picture.add_view(view.local().position(), view.local().outline());
        sensor.save(&picture)?;
    }
    let Some(format) = args.format.of_rows() else {
        let mut report = Report::start(None, map, &[])?;
        report.add(
            &[Point { pose, position: sensor.at.unwrap_or_default(), others: Vec::new() }],
            &[view],
        )?;
        return report.finish();
    };
    let (ring, mut table) = (printed_ring(&view, map.frame())?, Table::start(format, &["x", "y"])?);
    ring.iter().try_for_each(|point| table.row(&point.map(Cell::Double)))?;
    Ok(table.finish()?)
}

fn view_many(args: &Args, map: &'static Map, mut viewers: Viewers) -> Result<()> {
    let (sensor, mut picture) = (&args.sensor, args.sensor.picture(map, None));
    let query = sensor.filters.create_query(map)?;
    let (titles, total) = match &viewers {
        Viewers::File(file) => (&file.titles[..], file.progress().0),
        Viewers::Grid(grid) => {
            let count = grid.remaining.end;
            ensure!(
                picture.is_none() || count <= MOST_DRAWN,
                "--grid: {count} cells are too many for --svg, which draws up to {MOST_DRAWN}"
            );
            (&[][..], Some(count))
        }
    };
    let (mut report, mut progress) =
        (Report::start(args.format.of_rows(), map, titles)?, Progress::new(total, "views"));
    let (mut points, mut views, mut areas) = (Vec::new(), Vec::new(), Vec::new());
    let mut open_views = 0;
    loop {
        report.flush()?;
        // The points before a bad line still get their rows, so the output shows how far it got.
        let (reading, position) = match &mut viewers {
            Viewers::File(file) => (file.read_batch(&mut points, BATCH), file.progress().1),
            Viewers::Grid(grid) => {
                (grid.read_batch(&query, &mut points, BATCH), grid.remaining.start)
            }
        };
        views.resize_with(points.len(), MapView::default);
        points.par_iter().zip(&mut views).try_for_each(|(point, view)| {
            args.viewpoint(point.pose).map(|viewpoint| query.view_into(&viewpoint, view))
        })?;
        let measures = report.add(&points, &views)?;
        open_views += views.iter().filter(|view| view.local().is_open()).count();
        if picture.is_some() {
            areas.extend(
                views
                    .iter()
                    .zip(measures)
                    .map(|(view, measures)| (view.local().position(), measures.area)),
            );
        }
        progress.set(position, report.count());
        if reading.is_err() || points.is_empty() || (is_closed() && picture.is_none()) {
            report.finish()?;
            reading?;
            break;
        }
    }
    drop(progress);
    if open_views > 0 {
        tell(format_args!(
            "note: {open_views} of the views are open, so they end at a box round the whole scene; give a --range"
        ));
    }
    if let Some(picture) = &mut picture {
        let title =
            if map.frame().is_on_earth() { "Area in sight, in m²" } else { "Area in sight" };
        picture.colour_by(title, args.grid.map(|spacing| spacing as f32), areas);
        sensor.save(picture)?;
    }
    Ok(())
}
