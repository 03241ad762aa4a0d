//! What differs between a desktop and a browser: files, dialogs, a place for unsaved work, and threads.

#[cfg(target_arch = "wasm32")]
mod browser;
#[cfg(not(target_arch = "wasm32"))]
mod desktop;
#[cfg(not(target_arch = "wasm32"))]
mod dialogs;
#[cfg(not(target_arch = "wasm32"))]
mod recovery;

#[cfg(target_arch = "wasm32")]
pub use browser::Browser;
#[cfg(not(target_arch = "wasm32"))]
pub use {desktop::Desktop, dialogs::Dialogs, dialogs::SystemDialogs};

use crate::model::Snapshot;
use raygeom::{Opened, Options};
use std::fmt::Debug;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

/// What a file is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To open.
    Open,
    /// To save the scene in.
    Save,
    /// To draw an SVG picture in.
    Export,
    /// To show under the scene.
    Underlay,
}

/// The answer to a file dialog.
#[derive(Clone, Debug)]
pub enum Choice {
    /// This file.
    File(PathBuf),
    /// Never mind, or the files will arrive later.
    Cancelled,
    /// The system has no dialog to show, so the inspector should ask by itself.
    Unavailable,
}

/// Unsaved work, to be kept in case the inspector stops.
#[derive(Debug)]
pub struct Unsaved {
    pub snapshot: Snapshot,
    /// What else is needed to go on with it. The platform only stores this.
    pub about: String,
    /// The files that it was made from, and its picture.
    pub files: Vec<PathBuf>,
}

/// Unsaved work that an earlier run, or an earlier document of this one, left behind.
#[derive(Clone, Debug)]
pub struct LeftOver {
    /// The scene file that holds it.
    pub path: PathBuf,
    /// See [`Unsaved::about`].
    pub about: String,
}

/// Long work, of which each call does a few milliseconds.
pub type Job = Box<dyn FnMut() -> ControlFlow<()> + Send>;

/// What the inspector runs on. A path names one file, even if others have the same name.
pub trait Platform: Debug {
    /// Names the window or the tab.
    fn set_title(&self, ctx: &egui::Context, title: &str);

    /// Asks for a file, starting from `suggestion`.
    fn choose(&mut self, purpose: Purpose, suggestion: &Path) -> Choice;
    /// It is called once a frame, and gives the files that were dropped or picked since the last.
    fn poll(&mut self, ctx: &egui::Context) -> Vec<PathBuf>;
    /// Returns a path as the user knows it.
    fn describe(&self, path: &Path) -> String;
    /// Reads a whole file.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
    /// Opens a scene or a map, with the files that it names.
    fn open(&self, path: &Path, options: &Options) -> Result<Opened, raygeom::FileError>;
    /// Writes a file whole or not at all.
    fn write(
        &mut self,
        path: &Path,
        content: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), String>;
    /// True if a write that succeeds is known to have reached the user's disk. A download may be cancelled unseen.
    fn confirms_writes(&self) -> bool;
    /// Whether writing to the second would replace the first.
    fn would_replace(&self, known: &Path, other: &Path) -> bool;

    /// The files that were last opened or saved, the latest first.
    fn recent_files(&self) -> &[PathBuf];
    /// Puts a file at the head of those.
    fn remember(&mut self, path: &Path);

    /// Keeps a copy of the document's unsaved work, or drops that copy.
    fn keep(&mut self, unsaved: Option<Unsaved>);
    /// Leaves the present copy behind as a left-over one. It is called only if writes are not confirmed.
    fn set_copy_aside(&mut self) {}
    /// Returns why a copy could not be kept, once.
    fn take_failure(&mut self) -> Option<String>;
    /// Returns every copy that is left over.
    fn left_overs(&self) -> Vec<LeftOver>;
    /// Makes one of them the document's own copy.
    fn adopt_left_over(&mut self, path: &Path);
    /// Deletes one of them.
    fn discard_left_over(&mut self, path: &Path);

    /// Runs a job to its end without holding up the frames.
    fn spawn(&mut self, job: Job);
}

/// Puts a file at the head of a short list.
fn put_first(recent: &mut Vec<PathBuf>, path: PathBuf) {
    const MOST_RECENT: usize = 10;
    recent.retain(|other| *other != path);
    recent.insert(0, path);
    recent.truncate(MOST_RECENT);
}
