//! Slides bodies and plays characters at random through real levels. It fails at the first fault.

use anyhow::{Context, Error, Result};
use clap::Parser;
use raygeom_benches::slides::{BodyKind, drive_at_random, ride_stacks_at_random, slide_at_random};
use raygeom_scene::Scene;
use std::path::PathBuf;

/// Moves a circle, a box and a capsule at random through each level, among moving platforms: first by plain
/// slides, then as a character that jumps, drops and is teleported, and then as a stack of characters on a lift.
#[derive(Parser)]
struct Args {
    /// The levels
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// How many frames each body is moved for
    #[arg(long, default_value_t = 100_000)]
    frames: u32,
    /// The sizes of a tile to make the bodies for, in the levels' units
    #[arg(long, value_delimiter = ',', default_value = "16,32")]
    tiles: Vec<f32>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    for file in &args.files {
        let opened = raygeom_io::open(file)?;
        let level: Scene = opened.scene.into_iter().map(|object| object.map_data(drop)).collect();
        for (&tile, kind) in
            args.tiles.iter().flat_map(|tile| BodyKind::ALL.map(|kind| (tile, kind)))
        {
            let place = || format!("{}, with tiles of {tile}", file.display());
            let tally = slide_at_random(&level, tile, kind, args.frames)
                .map_err(Error::msg)
                .with_context(place)?;
            let activity = drive_at_random(&level, tile, kind, args.frames)
                .map_err(Error::msg)
                .with_context(place)?;
            let stacks = ride_stacks_at_random(&level, tile, kind, args.frames / 4)
                .map_err(Error::msg)
                .with_context(place)?;
            println!(
                "{}: {kind:?}, {} frames, no fault: {tally:?}, {activity:?}, {stacks:?}",
                place(),
                args.frames
            );
        }
    }
    Ok(())
}
