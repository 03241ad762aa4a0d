//! `raygeom cast`. Rays go through in batches, so memory does not grow with their number.

use crate::hits::{HitArgs, HitTable};
use crate::input::{FilterArgs, SceneArgs, Threads};
use crate::output::{Cell, Format, Table, is_closed, standard_output};
use crate::overwrite;
use crate::progress::Progress;
use crate::readers::{RayFile, Source};
use crate::sensor::parse_pair;
use crate::tell;
use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use raygeom::random::{random_direction, random_point};
use raygeom::{
    Aabb, Body, Chord, Circle, Map, MapHit, MapQuery, MapRay, Picture, Ray, Segment, ThickRay, Vec2,
};
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

const BATCH: usize = 16_384;
/// With `--all` or `--crossings` a ray may have any number of hits, so fewer rays are held at a time.
const BATCH_FOR_ALL: usize = 256;
/// Once so many hits are held, the rest of a batch waits until those have been printed.
const MOST_HELD: usize = 1 << 20;
/// A ray is drawn with this many of its hits, and its last.
const MOST_HITS_DRAWN: usize = 256;
/// More rays than this would only blot a picture out.
pub const MOST_DRAWN: u64 = 4096;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true).args(["rays", "random"]))]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// CSV with the header x,y,dx,dy[,max] or `x,y,to_x,to_y`; - reads standard input
    #[arg(long, value_name = "FILE")]
    rays: Option<PathBuf>,
    /// Cast N random rays from within the scene, and print a summary
    #[arg(long, value_name = "N")]
    random: Option<u64>,
    /// The seed for --random
    #[arg(long, value_name = "S", default_value_t = 1, conflicts_with = "rays")]
    seed: u64,
    /// Print every object along a ray, not only the closest
    #[arg(long)]
    all: bool,
    /// Sweep a circle of this radius; x and y are then the point of contact
    #[arg(long, value_name = "R", default_value_t = 0.0, allow_hyphen_values = true)]
    radius: f32,
    /// Sweep an upright box of this width and height, centred on the ray
    #[arg(long = "box", value_name = "W,H", value_parser = parse_box, allow_hyphen_values = true, conflicts_with = "radius")]
    swept_box: Option<Aabb>,
    /// Print where the ray enters and leaves each object
    #[arg(long, conflicts_with_all = ["all", "radius", "swept_box"])]
    crossings: bool,
    #[command(flatten)]
    filters: FilterArgs,
    #[command(flatten)]
    threads: Threads,
    /// Also draw the scene and the first 4,096 rays
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    output: HitArgs,
}

fn parse_box(text: &str) -> Result<Aabb> {
    let size = Vec2::from(parse_pair(text)?.map(|side| side as f32));
    ensure!(!size.cmplt(Vec2::ZERO).any(), "the width and the height cannot be negative");
    Ok(Aabb::new(size / -2.0, size / 2.0)?)
}

pub fn run(args: &Args) -> Result<()> {
    let circle = Circle::new(Vec2::ZERO, args.radius).context("--radius")?;
    args.threads.start()?;
    let map = args.scene.open()?;
    args.svg
        .iter()
        .try_for_each(|path| overwrite::check_picture(path, map, args.rays.as_deref()))?;
    let query = args.filters.create_query(map)?;
    let picture = args.svg.as_ref().map(|_| map.create_picture());
    // A box of no size is a thin ray, as a circle of no radius is.
    let body = args.swept_box.filter(|swept| swept.size() != Vec2::ZERO).map(Body::from);
    let body = body.or((args.radius > 0.0).then(|| circle.into()));
    let mut caster =
        Caster { args, query, body, picture, closest: Vec::new(), rays: 0, time: Duration::ZERO };
    match &args.rays {
        Some(path) => cast_file(&mut caster, map, path)?,
        None => cast_random(&mut caster, map, args.random.unwrap_or_default())?,
    }
    if let Some((path, picture)) = args.svg.as_ref().zip(caster.picture) {
        picture.save(path)?;
        if caster.rays > MOST_DRAWN {
            tell(format_args!("note: {} shows the first {MOST_DRAWN} rays", path.display()));
        }
    }
    Ok(())
}

fn cast_file(caster: &mut Caster<'_>, map: &'static Map, path: &Path) -> Result<()> {
    let mut file = RayFile::new(Source::open(path)?, map)?;
    let start = if caster.args.crossings { HitTable::start_chords } else { HitTable::start };
    let mut table = start(&caster.args.output, map)?;
    let (mut progress, mut batch) = (Progress::new(file.records.size(), "rays"), Vec::new());
    loop {
        table.flush()?;
        // The rays before a bad line are still cast, so the output shows how far it got.
        let reading = file.read_batch(&mut batch, caster.batch_size());
        caster.cast(&batch, |ray, found| match found {
            Found::Hits(hits) => table.ray(ray, hits),
            Found::Chords(chords) => table.chords(ray, chords),
        })?;
        progress.set(file.records.position(), caster.rays);
        let is_drawn = caster.picture.is_none() || caster.rays >= MOST_DRAWN;
        if reading.is_err() || batch.is_empty() || (is_closed() && is_drawn) {
            table.finish()?;
            return reading;
        }
    }
}

fn cast_random(caster: &mut Caster<'_>, map: &'static Map, count: u64) -> Result<()> {
    let (min, max) = map.get_local_bounds().map_or((Vec2::ZERO, Vec2::ONE), |b| (b.min(), b.max()));
    let mut rng = Rng::with_seed(caster.args.seed);
    let (mut progress, mut hits) = (Progress::new(Some(count), "rays"), 0);
    while caster.rays < count {
        let create_ray = |_| {
            let origin = map.locate(map.frame().to_file(random_point(&mut rng, min, max)))?;
            MapRay::new(origin, random_direction(&mut rng).as_dvec2().into())
        };
        let batch = (caster.rays..count).take(caster.batch_size()).map(create_ray);
        caster.cast(&batch.collect::<Result<Vec<_>, _>>()?, |_, found| {
            hits += match found {
                Found::Hits(hits) => hits.len(),
                Found::Chords(chords) => chords.len(),
            } as u64;
            Ok(())
        })?;
        progress.set(caster.rays, caster.rays);
    }
    drop(progress);

    let seconds = caster.time.as_secs_f64();
    let rate = if count == 0 { 0.0 } else { count as f64 / seconds };
    if caster.args.output.format == Format::Json {
        let mut table =
            Table::start(Format::Json, &["rays", "hits", "seconds", "rays_per_second"])?;
        table.row(&[
            Cell::Count(count),
            Cell::Count(hits),
            Cell::Double(seconds),
            Cell::Double(rate),
        ])?;
        return Ok(table.finish()?);
    }
    let time = seconds * 1e3;
    let mut out = standard_output();
    writeln!(out, "rays: {count}\nhits: {hits}\ntime: {time:.3} ms\nrays a second: {rate:.0}")?;
    Ok(out.flush()?)
}

/// What one ray gives.
enum Found<'a> {
    Hits(&'a [MapHit<'a>]),
    Chords(&'a [Chord]),
}

struct Caster<'a> {
    args: &'a Args,
    query: MapQuery<'a>,
    body: Option<Body>,
    picture: Option<Picture<'a>>,
    closest: Vec<Option<MapHit<'a>>>,
    /// How many rays have been cast, and how long the casting alone took.
    rays: u64,
    time: Duration,
}

impl Caster<'_> {
    fn batch_size(&self) -> usize {
        if self.args.all || self.args.crossings { BATCH_FOR_ALL } else { BATCH }
    }

    /// Casts a batch, and reports each ray's number and what it found, in order.
    fn cast(
        &mut self,
        rays: &[MapRay<'_>],
        mut report: impl FnMut(u64, Found<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let Self { args, query, body, picture, closest, rays: count, time } = self;
        let mut hand_on = |ray: &MapRay<'_>, found: Found<'_>| {
            if let Some(picture) = picture.as_mut().filter(|_| *count < MOST_DRAWN) {
                args.draw(picture, &ray.to_local(), &found);
            }
            *count += 1;
            report(*count - 1, found)
        };
        if args.crossings {
            return cast_lists(
                rays,
                time,
                |ray| query.crossings(ray),
                |ray, chords| hand_on(ray, Found::Chords(chords)),
            );
        }
        if args.all {
            let cast = |ray: &MapRay<'_>| match &body {
                Some(body) => query.sweep_all(body, ray),
                None => query.cast_all(ray),
            };
            return cast_lists(rays, time, cast, |ray, hits| hand_on(ray, Found::Hits(hits)));
        }
        let (each, start) = (rays.par_iter(), Instant::now());
        match &body {
            Some(body) => each.map(|ray| query.sweep(body, ray)).collect_into_vec(closest),
            None => {
                closest.clear();
                query.cast_batch(rays, |hit| closest.push(hit));
            }
        }
        *time += start.elapsed();
        rays.iter()
            .zip(closest)
            .try_for_each(|(ray, hit)| hand_on(ray, Found::Hits(hit.as_slice())))
    }
}

/// Casts rays that each give a list, in parallel, and reports the lists in order. It holds no more
/// than [`MOST_HELD`] items and a list for each thread.
fn cast_lists<T: Send>(
    rays: &[MapRay<'_>],
    time: &mut Duration,
    cast: impl Fn(&MapRay<'_>) -> Vec<T> + Sync,
    mut report: impl FnMut(&MapRay<'_>, &[T]) -> io::Result<()>,
) -> io::Result<()> {
    let (mut lists, held) =
        (rays.iter().map(|_| None).collect::<Vec<Option<Vec<T>>>>(), AtomicUsize::new(0));
    for next in 0..rays.len() {
        if lists[next].is_none() {
            let start = Instant::now();
            lists[next..].par_iter_mut().zip(&rays[next..]).enumerate().for_each(
                |(ahead, (list, ray))| {
                    if list.is_none() && (ahead == 0 || held.load(Ordering::Relaxed) < MOST_HELD) {
                        held.fetch_add(list.insert(cast(ray)).len(), Ordering::Relaxed);
                    }
                },
            );
            *time += start.elapsed();
        }
        let list = lists[next].take().unwrap_or_default();
        held.fetch_sub(list.len(), Ordering::Relaxed);
        report(&rays[next], &list)?;
    }
    Ok(())
}

impl Args {
    /// A swept box is drawn where it stops, and a chord by a line that is drawn over the ray's own.
    fn draw(&self, picture: &mut Picture<'_>, ray: &Ray, found: &Found<'_>) {
        match found {
            Found::Hits(hits) => {
                let (first, rest) = hits.split_at(hits.len().min(MOST_HITS_DRAWN));
                let thick = ThickRay::new(*ray, self.radius).expect("the radius has been checked");
                picture.add_ray(
                    thick,
                    &first.iter().chain(rest.last()).map(|hit| hit.local).collect::<Vec<_>>(),
                );
                let stop = ray.point_at(hits.last().map_or(ray.max_distance(), |hit| hit.distance));
                let placed = self
                    .swept_box
                    .and_then(|swept| Aabb::new(swept.min() + stop, swept.max() + stop).ok());
                placed.into_iter().for_each(|placed| picture.add_outline(placed));
            }
            Found::Chords(chords) => {
                picture.add_ray(*ray, &[]);
                let line = |chord: &Chord| {
                    Segment::new(ray.point_at(chord.enter), ray.point_at(chord.exit)).ok()
                };
                chords
                    .iter()
                    .take(MOST_HITS_DRAWN)
                    .filter_map(line)
                    .for_each(|line| picture.add_outline(line));
            }
        }
    }
}
