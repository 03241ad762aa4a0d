//! The `raygeom` command.

mod cast;
mod convert;
mod demo;
mod hits;
mod info;
mod input;
mod names;
mod output;
mod overwrite;
mod progress;
mod readers;
mod scan;
mod sensor;
mod view;

use clap::Parser;
use raygeom::Printable;
use std::io::{self, Write};
use std::process::ExitCode;

/// Exact 2D ray casts, lidar scans and visibility polygons.
///
/// Data goes to standard output; messages and progress go to standard error.
#[derive(Parser)]
#[command(name = "raygeom", version)]
enum Command {
    /// Time 130,000 rays at built-in scenes, with the tree and without
    Demo(demo::Args),
    /// Cast rays at a scene
    Cast(cast::Args),
    /// Cast a fan of beams from one pose or many, as a lidar does
    Scan(scan::Args),
    /// Print the polygon that is visible from one place, or measure it from many
    View(view::Args),
    /// Say what is in a file, and what was skipped
    Info(info::Args),
    /// Turn a map into a scene file
    Convert(convert::Args),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Demo(args) => demo::run(&args),
        Command::Cast(args) => cast::run(&args),
        Command::Scan(args) => scan::run(&args),
        Command::View(args) => view::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Convert(args) => convert::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(is_closed_pipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            tell(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// A line on standard error, which may quote a file. Unlike `eprintln!`, it does not panic if that is closed.
fn tell(message: impl std::fmt::Display) {
    _ = writeln!(io::stderr(), "{}", Printable(message));
}
