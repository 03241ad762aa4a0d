//! `raygeom scan`. Poses go through in batches, so memory does not grow with their number.

use crate::cast::MOST_DRAWN;
use crate::hits::{HitArgs, HitTable};
use crate::output::is_closed;
use crate::progress::Progress;
use crate::readers::{PoseFile, Source};
use crate::sensor::SensorArgs;
use anyhow::{Context, Result};
use raygeom::{Fan, Map, MapHit, MapPose, Picture};
use std::io;
use std::path::{Path, PathBuf};

const BEAMS_PER_BATCH: usize = 1 << 16;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["at", "poses"]))]
pub struct Args {
    #[command(flatten)]
    sensor: SensorArgs,
    /// CSV with the header x,y,heading, in degrees; - reads standard input
    #[arg(long, value_name = "FILE")]
    poses: Option<PathBuf>,
    /// How many beams to cast
    #[arg(long, value_name = "N")]
    beams: usize,
    /// A hit nearer than this gets the distance -inf, as in ROS
    #[arg(long, value_name = "R", default_value_t = 0.0, allow_hyphen_values = true)]
    min_range: f32,
    #[command(flatten)]
    output: HitArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let sensor = &args.sensor;
    let mut fan = Fan::full_circle(args.beams).context("--beams")?;
    if sensor.fov != 360.0 {
        fan = Fan::new(args.beams, sensor.fov.to_radians() as f32).context("--fov")?;
    }
    let fan = fan.with_range(0.0, sensor.range).context("--range")?;
    let fan = fan.with_range(args.min_range, sensor.range).context("--min-range")?;
    let map = sensor.open(args.poses.as_deref())?;
    match (&args.poses, sensor.pose(map)?) {
        (Some(path), _) => scan_file(args, &fan, map, path),
        (None, pose) => scan_once(args, &fan, map, pose.context("--at or --poses is needed")?),
    }
}

fn scan_once(args: &Args, fan: &Fan, map: &'static Map, pose: MapPose<'_>) -> Result<()> {
    let (sensor, mut hits) = (&args.sensor, Vec::new());
    sensor.filters.create_query(map)?.scan(fan, &[pose], |hit| hits.push(hit));
    if let Some(mut picture) = sensor.picture(map, Some(pose.local().position())) {
        draw(&mut picture, fan, pose, &hits, MOST_DRAWN as usize);
        sensor.save(&picture)?;
    }
    let mut table = HitTable::start(&args.output, map)?;
    write_beams(&mut table, &hits, args.min_range)?;
    Ok(table.finish()?)
}

fn scan_file(args: &Args, fan: &Fan, map: &'static Map, path: &Path) -> Result<()> {
    /// The picture shows this many poses, which share its rays.
    const POSES_DRAWN: u64 = 32;
    let sensor = &args.sensor;
    let query = sensor.filters.create_query(map)?;
    let mut file = PoseFile::new(Source::open(path)?, map)?;
    let (mut table, mut picture) =
        (HitTable::start_poses(&args.output, map)?, sensor.picture(map, None));
    let mut progress = Progress::new(file.records.size(), "poses");
    let (mut poses, mut hits, mut count) = (Vec::new(), Vec::new(), 0);
    loop {
        table.flush()?;
        // The poses before a bad line are still scanned, so the output shows how far it got.
        let reading =
            file.read_batch(&mut poses, BEAMS_PER_BATCH.div_ceil(fan.beams()), sensor.heading);
        hits.clear();
        query.scan(fan, &poses, |hit| hits.push(hit));
        for (&pose, hits) in poses.iter().zip(hits.chunks(fan.beams())) {
            if let Some(picture) = picture.as_mut().filter(|_| count < POSES_DRAWN) {
                draw(picture, fan, pose, hits, (MOST_DRAWN / POSES_DRAWN) as usize);
            }
            write_beams(&mut table, hits, args.min_range)?;
            table.next_pose();
            count += 1;
        }
        progress.set(file.records.position(), count);
        let is_drawn = picture.is_none() || count >= POSES_DRAWN;
        if reading.is_err() || poses.is_empty() || (is_closed() && is_drawn) {
            table.finish()?;
            reading?;
            return picture.map_or(Ok(()), |picture| sensor.save(&picture));
        }
    }
}

fn write_beams(
    table: &mut HitTable<'_>,
    hits: &[Option<MapHit<'_>>],
    min_range: f32,
) -> io::Result<()> {
    hits.iter().zip(0..).try_for_each(|(hit, beam)| match hit {
        Some(hit) if hit.distance < min_range => table.too_near(beam, hit.object),
        _ => table.ray(beam, hit.as_slice()),
    })
}

/// Draws at most `most` of the beams, evenly spread.
fn draw(
    picture: &mut Picture<'_>,
    fan: &Fan,
    pose: MapPose<'_>,
    hits: &[Option<MapHit<'_>>],
    most: usize,
) {
    let drawn = fan.rays(pose.local()).zip(hits).step_by(fan.beams().div_ceil(most));
    drawn.for_each(|(ray, hit)| picture.add_ray(ray, hit.map(|hit| hit.local).as_slice()));
}
