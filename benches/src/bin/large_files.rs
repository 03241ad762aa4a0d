//! Generates large maps, and times opening each at full size and at a tenth of it.

use anyhow::Result;
use fastrand::Rng;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

fn main() -> Result<()> {
    if let Some(path) = std::env::args_os().nth(1) {
        return measure(Path::new(&path));
    }
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let mut files = vec![buildings(folder, 50_000)?, buildings(folder, 500_000)?];
    for speckle in [0.01, 0.3] {
        files.extend([occupancy(folder, 1265, speckle)?, occupancy(folder, 4000, speckle)?]);
    }
    // A process each, so that each has a peak of its own.
    for file in files {
        anyhow::ensure!(
            Command::new(std::env::current_exe()?).arg(file).status()?.success(),
            "it did not open"
        );
    }
    Ok(())
}

fn measure(path: &Path) -> Result<()> {
    let start = Instant::now();
    let opened = raygeom_io::open(path)?;
    let (seconds, objects) = (start.elapsed().as_secs_f64(), opened.scene.len());
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).map_or("unknown", str::trim);
    println!(
        "{}: {objects} objects, {seconds:.2} s, peak {peak}",
        path.file_name().unwrap_or_default().display()
    );
    Ok(())
}

/// L-shaped buildings about 30 m apart, each with a few properties.
fn buildings(folder: &Path, count: usize) -> Result<PathBuf> {
    let (path, rng) = (folder.join(format!("buildings-{count}.geojson")), &mut Rng::with_seed(1));
    let mut out = BufWriter::new(File::create(&path)?);
    write!(out, r#"{{"type": "FeatureCollection", "features": ["#)?;
    let side = count.isqrt();
    for i in 0..count {
        let (lon, lat) =
            (5.0 + (i % side) as f64 * 4e-4 + rng.f64() * 1e-4, 52.0 + (i / side) as f64 * 2.5e-4);
        let corners = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2), (0, 0)];
        let ring = corners.map(|(x, y)| {
            format!("[{:.7}, {:.7}]", lon + f64::from(x) * 1e-4, lat + f64::from(y) * 6e-5)
        });
        let (comma, ring) = (if i == 0 { "" } else { "," }, ring.join(", "));
        write!(
            out,
            r#"{comma}{{"type": "Feature", "id": {i}, "properties": {{"building": "house", "height": 7.5}}, "#
        )?;
        writeln!(out, r#""geometry": {{"type": "Polygon", "coordinates": [[{ring}]]}}}}"#)?;
    }
    writeln!(out, "]}}")?;
    out.flush()?;
    Ok(path)
}

/// A grid of rooms, with a share of the other cells occupied at random.
fn occupancy(folder: &Path, side: usize, speckle: f32) -> Result<PathBuf> {
    let (name, rng) = (format!("occupancy-{side}-speckle-{speckle}"), &mut Rng::with_seed(1));
    let cells = (0..side * side).map(|i| {
        if i % side % 100 < 2 || i / side % 100 < 2 || rng.f32() < speckle { 0 } else { 254 }
    });
    fs::write(
        folder.join(format!("{name}.pgm")),
        format!("P5 {side} {side} 255\n").bytes().chain(cells).collect::<Vec<_>>(),
    )?;
    let path = folder.join(format!("{name}.yaml"));
    fs::write(
        &path,
        format!(
            "image: {name}.pgm\nresolution: 0.05\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
        ),
    )?;
    Ok(path)
}
