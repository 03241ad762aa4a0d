//! Times scans of a map in Rust, for the Python package's benchmark to stand beside.
//!
//! `scans MAP` answers each line `BEAMS RANGE X Y HEADING X Y HEADING ...` of its input with the seconds
//! that one thread takes to scan from those poses, over three quarters of a turn. One pose is scanned many
//! times, and gives the mean.

use anyhow::{Context, Result, bail};
use raygeom::{Fan, Map, MapPose};
use std::f32::consts::PI;
use std::hint::black_box;
use std::time::Instant;

const REPEATS_OF_ONE_POSE: u32 = 200;

fn main() -> Result<()> {
    let map = Map::open(std::env::args().nth(1).context("usage: scans MAP")?)?;
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let (query, mut ranges) = (map.scene().query(), Vec::new());
    for line in std::io::stdin().lines() {
        let numbers = line?.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
        let [beams, range, poses @ ..] = &numbers[..] else {
            bail!("a line starts with the beams and the range")
        };
        let fan = Fan::new(*beams as usize, 1.5 * PI)?.with_range(0.0, *range as f32)?;
        let pose = |&[x, y, heading]: &[f64; 3]| {
            MapPose::new(map.locate([x, y])?, heading).map(|pose| pose.local())
        };
        let poses = poses.as_chunks().0.iter().map(pose).collect::<Result<Vec<_>, _>>()?;
        ranges.resize(poses.len() * fan.beams(), 0.0);
        let start = Instant::now();
        let time = if let [pose] = poses[..] {
            (0..REPEATS_OF_ONE_POSE)
                .for_each(|_| query.scan_ranges(&fan, pose, black_box(&mut ranges)));
            start.elapsed() / REPEATS_OF_ONE_POSE
        } else {
            query.scan_ranges_batch(&fan, &poses, black_box(&mut ranges));
            start.elapsed()
        };
        println!("{}", time.as_secs_f64());
    }
    Ok(())
}
