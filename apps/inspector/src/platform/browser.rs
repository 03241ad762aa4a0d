//! A browser: files that were picked or dropped, downloads, and work between frames.
//!
//! `web/host.js` is the other half of this, and holds the files. The first part of a path names the group of files
//! that came together, and the rest is the file's place in that group.

use super::{Choice, Job, LeftOver, Platform, Purpose, Unsaved, put_first};
use crate::underlay::PICTURES;
use raygeom::{Opened, Options};
use std::cell::RefCell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_time::Instant;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(js_name = setTitle)]
    fn set_title(title: &str);
    fn pick(endings: Option<String>);
    #[wasm_bindgen(js_name = takeArrived)]
    fn take_arrived() -> Vec<String>;
    #[wasm_bindgen(js_name = readFile)]
    fn read_file(path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = projectOf)]
    fn project_of(path: &str) -> Option<String>;
    fn download(path: &str, content: &[u8]);
    fn keep(content: Option<&[u8]>, about: &str, files: Vec<String>);
    #[wasm_bindgen(js_name = setCopyAside)]
    fn set_copy_aside();
    #[wasm_bindgen(js_name = leftOvers)]
    fn left_overs() -> Vec<String>;
    #[wasm_bindgen(js_name = adoptLeftOver)]
    fn adopt_left_over(path: &str);
    #[wasm_bindgen(js_name = discardLeftOver)]
    fn discard_left_over(path: &str);
    #[wasm_bindgen(js_name = takeFailure)]
    fn take_failure() -> Option<String>;
}

/// How long jobs may work in each frame.
const JOB_TIME: Duration = Duration::from_millis(10);

thread_local! {
    static CONTEXT: RefCell<Option<egui::Context>> = const { RefCell::new(None) };
}

/// The page calls this when it has files or a failure to hand over.
#[wasm_bindgen]
pub fn wake() {
    CONTEXT.with_borrow(|ctx| ctx.iter().for_each(egui::Context::request_repaint));
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

/// Splits a path into its group and the rest.
fn split(path: &Path) -> (&Path, &Path) {
    let (group, rest) = path.to_str().and_then(|text| text.split_once('/')).unzip();
    (Path::new(group.unwrap_or("")), rest.map_or(path, Path::new))
}

/// The inspector's platform on a page.
pub struct Browser {
    recent: Vec<PathBuf>,
    jobs: Vec<Job>,
}

impl std::fmt::Debug for Browser {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Browser").field("recent", &self.recent).finish_non_exhaustive()
    }
}

impl Browser {
    /// Creates the platform, which asks `ctx` for a frame when the page has something for it.
    pub fn new(ctx: &egui::Context) -> Self {
        CONTEXT.set(Some(ctx.clone()));
        Self { recent: Vec::new(), jobs: Vec::new() }
    }
}

impl Platform for Browser {
    fn set_title(&self, _: &egui::Context, title: &str) {
        set_title(title);
    }

    fn choose(&mut self, purpose: Purpose, suggestion: &Path) -> Choice {
        if matches!(purpose, Purpose::Save | Purpose::Export) {
            return Choice::File(suggestion.to_owned());
        }
        pick((purpose == Purpose::Underlay).then(|| format!(".{}", PICTURES.join(",."))));
        Choice::Cancelled
    }

    fn poll(&mut self, ctx: &egui::Context) -> Vec<PathBuf> {
        let start = Instant::now();
        while !self.jobs.is_empty() && start.elapsed() < JOB_TIME {
            self.jobs.retain_mut(|job| job().is_continue());
            ctx.request_repaint();
        }
        take_arrived().into_iter().map(PathBuf::from).collect()
    }

    fn describe(&self, path: &Path) -> String {
        text_of(split(path).1)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let advice = "pick it together with the map, or drop the folder that holds both";
        read_file(&text_of(path)).ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, advice))
    }

    fn open(&self, path: &Path, options: &Options) -> Result<Opened, raygeom::FileError> {
        let (group, rest) = split(path);
        let project =
            project_of(&text_of(path)).map(|project| split(Path::new(&project)).1.to_owned());
        let options = project.into_iter().fold(options.clone(), Options::with_tiled_project);
        let read_named =
            |named: &Path| self.read(&group.join(named.strip_prefix("/").unwrap_or(named)));
        let mut opened =
            raygeom::open_bytes(rest, self.read(path).unwrap_or_default(), &options, read_named)?;
        opened
            .named_files
            .iter_mut()
            .for_each(|named| *named = group.join(named.strip_prefix("/").unwrap_or(named)));
        Ok(opened)
    }

    fn write(
        &mut self,
        path: &Path,
        content: &dyn Fn(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), String> {
        let mut bytes = Vec::new();
        content(&mut bytes).map_err(|error| error.to_string())?;
        download(&text_of(path), &bytes);
        Ok(())
    }

    fn confirms_writes(&self) -> bool {
        false
    }

    /// A download replaces nothing.
    fn would_replace(&self, _: &Path, _: &Path) -> bool {
        false
    }

    fn recent_files(&self) -> &[PathBuf] {
        &self.recent
    }

    fn remember(&mut self, path: &Path) {
        put_first(&mut self.recent, path.to_owned());
    }

    fn keep(&mut self, unsaved: Option<Unsaved>) {
        match unsaved {
            Some(Unsaved { snapshot, about, files }) => {
                let content = snapshot.to_bytes().expect("writing to memory cannot fail");
                keep(Some(&content), &about, files.iter().map(|path| text_of(path)).collect());
            }
            None => keep(None, "", Vec::new()),
        }
    }

    fn set_copy_aside(&mut self) {
        set_copy_aside();
    }

    fn take_failure(&mut self) -> Option<String> {
        take_failure()
    }

    fn left_overs(&self) -> Vec<LeftOver> {
        left_overs()
            .as_chunks()
            .0
            .iter()
            .map(|[path, about]| LeftOver { path: path.into(), about: about.clone() })
            .collect()
    }

    fn adopt_left_over(&mut self, path: &Path) {
        adopt_left_over(&text_of(path));
    }

    fn discard_left_over(&mut self, path: &Path) {
        discard_left_over(&text_of(path));
    }

    fn spawn(&mut self, job: Job) {
        self.jobs.push(job);
    }
}
