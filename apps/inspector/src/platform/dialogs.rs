//! Asking the user for a file. Tests put their own answers in.

use super::{Choice, Purpose};
use crate::underlay::PICTURES;
use std::fmt::Debug;
use std::path::Path;
use std::time::{Duration, Instant};

/// Something that asks for a file.
pub trait Dialogs: Debug {
    /// Asks, starting from `suggestion`.
    fn choose(&mut self, purpose: Purpose, suggestion: &Path) -> Choice;
}

/// The system's own dialogs.
#[derive(Debug)]
pub struct SystemDialogs;

impl Dialogs for SystemDialogs {
    fn choose(&mut self, purpose: Purpose, suggestion: &Path) -> Choice {
        const READABLE: [&str; 10] =
            ["json", "tmx", "tmj", "world", "geojson", "svg", "yaml", "yml", "map", "xml"];
        let mut dialog = rfd::FileDialog::new();
        if let Some(folder) = suggestion.parent().filter(|folder| folder.is_dir()) {
            dialog = dialog.set_directory(folder);
        }
        let name = suggestion.file_name().unwrap_or_default().to_string_lossy();
        let start = Instant::now();
        let file = match purpose {
            Purpose::Open => dialog
                .add_filter("Scenes and maps", &READABLE)
                .add_filter("All files", &["*"])
                .pick_file(),
            Purpose::Underlay => dialog.add_filter("Pictures", &PICTURES).pick_file(),
            Purpose::Save => {
                dialog.add_filter("Scene file", &["json"]).set_file_name(name).save_file()
            }
            Purpose::Export => {
                dialog.add_filter("SVG picture", &["svg"]).set_file_name(name).save_file()
            }
        };
        match file {
            Some(file) => Choice::File(file),
            // A desktop without a file portal answers as if cancelled, but sooner than a person can.
            None if start.elapsed() < Duration::from_millis(300) => Choice::Unavailable,
            None => Choice::Cancelled,
        }
    }
}
