//! `raygeom demo`: what the tree is worth, on a small scene and on a larger one.

use crate::output::{Cell, Format, Table};
use anyhow::{Result, ensure};
use fastrand::Rng;
use raygeom::random::{eight_polygons, random_point, scattered_polygons};
use raygeom::{ConvexHull, Hit, Object, Query, Ray, Scene, Vec2};
use std::io::{self, Write};
use std::time::Instant;

const RAYS: usize = 130_000;

#[derive(clap::Args)]
pub struct Args {
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

struct Outcome {
    polygons: usize,
    hits: usize,
    tree_ms: f64,
    linear_ms: f64,
}

pub fn run(args: &Args) -> Result<()> {
    let mut rng = Rng::with_seed(1);
    let scenes = [eight_polygons(&mut rng), scattered_polygons(&mut rng, 1000)];
    let outcomes = scenes.into_iter().map(|(polygons, size)| race(polygons, size, &mut rng));
    let outcomes = outcomes.collect::<Result<Vec<_>>>()?;

    if args.format == Format::Json {
        let mut table = Table::start(
            args.format,
            &["polygons", "rays", "hits", "tree_ms", "linear_ms", "speed_up"],
        )?;
        for Outcome { polygons, hits, tree_ms, linear_ms } in outcomes {
            let counts = [polygons, RAYS, hits].map(|count| Cell::Count(count as u64));
            table.row(
                &[counts, [tree_ms, linear_ms, linear_ms / tree_ms].map(Cell::Double)].concat(),
            )?;
        }
        return Ok(table.finish()?);
    }
    let mut out = io::stdout().lock();
    writeln!(out, "130,000 rays between random points, on one thread\n")?;
    writeln!(out, "polygons      hits   with the tree   without it   speed-up")?;
    for Outcome { polygons, hits, tree_ms, linear_ms } in outcomes {
        let speed_up = linear_ms / tree_ms;
        writeln!(
            out,
            "{polygons:>8}{hits:>10}{tree_ms:>13.1} ms{linear_ms:>10.1} ms{speed_up:>10.1}×"
        )?;
    }
    Ok(writeln!(out, "\nBoth ways gave the same hits, bit for bit.")?)
}

fn race(polygons: Vec<ConvexHull>, size: Vec2, rng: &mut Rng) -> Result<Outcome> {
    let objects = polygons.into_iter().map(|hull| Object::new(hull, ()));
    let scene = Scene::build(objects);
    let mut point = || random_point(rng, Vec2::ZERO, size);
    let rays = (0..RAYS).map(|_| Ray::between(point(), point())).collect::<Result<Vec<_>, _>>()?;
    let (by_tree, tree_ms) = time(&scene.query(), &rays);
    let (by_scan, linear_ms) = time(&scene.query().linear(), &rays);
    ensure!(by_tree == by_scan, "the tree and the linear scan disagree, which is a bug in raygeom");
    Ok(Outcome {
        polygons: scene.len(),
        hits: by_tree.iter().flatten().count(),
        tree_ms,
        linear_ms,
    })
}

fn time(query: &Query<'_>, rays: &[Ray]) -> (Vec<Option<Hit>>, f64) {
    // Filled first, so that the time is not that of the system handing out memory.
    let mut hits = vec![None; rays.len()];
    let start = Instant::now();
    for (ray, hit) in rays.iter().zip(&mut hits) {
        *hit = query.cast(ray);
    }
    (hits, start.elapsed().as_secs_f64() * 1e3)
}
