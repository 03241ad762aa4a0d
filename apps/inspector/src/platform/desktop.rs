//! A desktop: the disk, the system's dialogs, and threads.

use super::recovery::{Orphan, Recovery};
use super::{Choice, Dialogs, Job, LeftOver, Platform, Purpose, Unsaved, put_first};
use raygeom::write_atomically;
use raygeom::{Opened, Options};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The inspector's platform when it has a window.
#[derive(Debug)]
pub struct Desktop {
    dialogs: Box<dyn Dialogs>,
    recovery: Option<Recovery>,
    orphans: Vec<Orphan>,
    failure: Option<String>,
    recent: Vec<PathBuf>,
    /// The file that lists those, one to a line.
    recent_list: Option<PathBuf>,
}

impl Desktop {
    /// Unsaved work is kept in `folder`, and looked for there. Recent files are listed beside it.
    pub fn new(dialogs: Box<dyn Dialogs>, folder: Option<PathBuf>) -> Self {
        let orphans = folder.as_deref().map_or(Vec::new(), Orphan::find_all);
        let start = |folder: &PathBuf| {
            Recovery::start(folder).map_err(|error| format!("{}: {error}", folder.display()))
        };
        let (recovery, recent_list) =
            (folder.as_ref().map(start), folder.map(|folder| folder.with_extension("recent")));
        let failure = recovery.as_ref().and_then(|recovery| recovery.as_ref().err().cloned());
        let listed =
            recent_list.as_ref().and_then(|list| fs::read_to_string(list).ok()).unwrap_or_default();
        let recent = listed.lines().map(PathBuf::from).collect();
        Self {
            dialogs,
            recovery: recovery.and_then(Result::ok),
            orphans,
            failure,
            recent,
            recent_list,
        }
    }

    fn take_orphans(&mut self, path: &Path) -> Vec<Orphan> {
        self.orphans.extract_if(.., |orphan| orphan.scene() == path).collect()
    }
}

/// Replaces each folder with the files in it, nearest first. A huge tree is cut short, and hidden names are left out.
fn with_folders_opened(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    const MOST_PATHS: usize = 20_000;
    let mut next = 0;
    while next < paths.len().min(MOST_PATHS) {
        let entries = fs::read_dir(&paths[next]).into_iter().flatten().flatten();
        let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        paths.extend(shown.map(|entry| entry.path()).take(MOST_PATHS.saturating_sub(paths.len())));
        next += 1;
    }
    paths.retain(|path| !path.is_dir());
    paths
}

impl Platform for Desktop {
    fn set_title(&self, ctx: &egui::Context, title: &str) {
        ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.to_owned()));
    }

    fn choose(&mut self, purpose: Purpose, suggestion: &Path) -> Choice {
        self.dialogs.choose(purpose, suggestion)
    }

    fn poll(&mut self, ctx: &egui::Context) -> Vec<PathBuf> {
        let dropped = |input: &egui::InputState| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        };
        with_folders_opened(ctx.input(dropped))
    }

    fn describe(&self, path: &Path) -> String {
        path.display().to_string()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }

    fn open(&self, path: &Path, options: &Options) -> Result<Opened, raygeom::FileError> {
        raygeom::open_with(path, options)
    }

    fn write(
        &mut self,
        path: &Path,
        content: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), String> {
        write_atomically(path, content).map_err(|error| error.to_string())
    }

    fn confirms_writes(&self) -> bool {
        true
    }

    fn would_replace(&self, known: &Path, other: &Path) -> bool {
        known
            .canonicalize()
            .is_ok_and(|known| other.canonicalize().is_ok_and(|other| known == other))
    }

    fn recent_files(&self) -> &[PathBuf] {
        &self.recent
    }

    fn remember(&mut self, path: &Path) {
        put_first(&mut self.recent, std::path::absolute(path).unwrap_or_else(|_| path.to_owned()));
        let lines: String = self
            .recent
            .iter()
            .filter_map(|path| path.to_str())
            .flat_map(|path| [path, "\n"])
            .collect();
        // The list is only a convenience, so failing to keep it is not worth a message.
        _ = self.recent_list.as_ref().map(|list| fs::write(list, lines));
    }

    fn keep(&mut self, unsaved: Option<Unsaved>) {
        if let Some(recovery) = &self.recovery {
            recovery.keep(unsaved);
        }
    }

    fn take_failure(&mut self) -> Option<String> {
        self.failure.take().or_else(|| self.recovery.as_ref()?.take_failure())
    }

    fn left_overs(&self) -> Vec<LeftOver> {
        self.orphans
            .iter()
            .map(|orphan| LeftOver { path: orphan.scene(), about: orphan.about.clone() })
            .collect()
    }

    fn adopt_left_over(&mut self, path: &Path) {
        self.take_orphans(path)
            .into_iter()
            .for_each(|orphan| orphan.hand_over(self.recovery.as_ref()));
    }

    fn discard_left_over(&mut self, path: &Path) {
        self.take_orphans(path).into_iter().for_each(Orphan::discard);
    }

    fn spawn(&mut self, mut job: Job) {
        std::thread::spawn(move || while job().is_continue() {});
    }
}
