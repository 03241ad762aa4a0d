//! Helpers for tests that write a file and open it.

#![allow(dead_code, reason = "each test program uses only some")]

use raygeom_io::{Error, Label, Opened, Options, Value};
use raygeom_scene::Ray;
use std::fs;

/// Writes the files into a fresh folder and opens the first.
pub fn open_files(files: &[(&str, &[u8])], options: &Options) -> Result<Opened, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    raygeom_io::open_with(folder.path().join(files[0].0), options)
}

pub fn open_with(text: &str, options: &Options) -> Opened {
    open_files(&[("file", text.as_bytes())], options).unwrap()
}

pub fn open(text: &str) -> Opened {
    open_with(text, &Options::default())
}

#[track_caller]
pub fn assert_refused(text: &str, expected: &str) {
    let message =
        open_files(&[("bad", text.as_bytes())], &Options::default()).unwrap_err().to_string();
    assert!(message.contains("bad: ") && message.contains(expected), "{message}");
}

/// Each object's min x, min y, max x and max y.
pub fn bounds(opened: &Opened) -> Vec<[f32; 4]> {
    let boxes = opened.scene.iter().map(|(_, object)| object.world_shape().bounds());
    boxes.map(|b| [b.min().x, b.min().y, b.max().x, b.max().y]).collect()
}

pub fn names(opened: &Opened) -> Vec<&str> {
    opened.scene.iter().map(|(_, object)| object.data().name.as_str()).collect()
}

pub fn distance(opened: &Opened, origin: [f32; 2], direction: [f32; 2]) -> Option<f32> {
    opened.scene.cast(&Ray::new(origin, direction).unwrap()).map(|hit| hit.distance)
}

#[track_caller]
pub fn assert_warns(opened: &Opened, expected: &str) {
    let warnings = &opened.report.warnings;
    assert!(warnings.iter().any(|warning| warning.contains(expected)), "{warnings:?}");
}

pub fn labels(opened: &Opened) -> Vec<&Label> {
    opened.scene.iter().map(|(_, object)| object.data()).collect()
}

/// Each object's properties, as JSON.
pub fn properties(opened: &Opened) -> Vec<String> {
    labels(opened).iter().map(|label| Value::Group(label.properties.clone()).to_string()).collect()
}
