//! Opens the inspector's window.

use raygeom_inspector::{Desktop, Inspector, SystemDialogs};
use std::path::PathBuf;
use std::process::ExitCode;

const USAGE: &str = "Usage: raygeom-inspector [FILE]

A polygon editor that shows why a ray hits. FILE is a scene file, or a Tiled, GeoJSON,
SVG, ROS or Moving AI map. Without one it opens a sample.";

pub fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let file = match &arguments[..] {
        [] => None,
        [flag] if flag == "-h" || flag == "--help" => return print(USAGE),
        [flag] if flag == "-V" || flag == "--version" => {
            return print(concat!("raygeom-inspector ", env!("CARGO_PKG_VERSION")));
        }
        [file] if !file.as_encoded_bytes().starts_with(b"-") => Some(PathBuf::from(file)),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    match if has_display() { run(file) } else { Err("there is no display".to_owned()) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: cannot open a window: {cause}");
            eprintln!(
                "The `raygeom` command casts rays and draws SVG pictures without one: try `raygeom --help`."
            );
            ExitCode::FAILURE
        }
    }
}

fn print(text: &str) -> ExitCode {
    println!("{text}");
    ExitCode::SUCCESS
}

fn has_display() -> bool {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_vendor = "apple"))
        || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

fn run(file: Option<PathBuf>) -> Result<(), String> {
    let viewport = egui::ViewportBuilder::default()
        .with_inner_size([1280.0, 800.0])
        .with_min_inner_size([360.0, 380.0]);
    let recovery = dirs::data_local_dir().map(|folder| folder.join("raygeom-inspector"));
    let mut inspector = Inspector::new(Box::new(Desktop::new(Box::new(SystemDialogs), recovery)));
    if let Some(file) = file {
        inspector.open(&std::path::absolute(&file).unwrap_or(file));
    }
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let outcome =
        eframe::run_native("raygeom-inspector", options, Box::new(|_| Ok(Box::new(inspector))));
    outcome.map_err(|error| error.to_string())
}
