//! New, open, save and export, and the questions that keep them from losing work.

mod import;
mod unsaved;

pub use import::{ImportForm, get_default_options};

use crate::editor::Editor;
use crate::model::{Document, Item, Snapshot};
use crate::platform::{Choice, Platform, Purpose};
use crate::underlay::Placement;
use raygeom::{Extras, Options};
use raygeom::{Format, Frame, Opened, Report};
use raygeom_scene::{Scene, Vec2};
use std::path::{Path, PathBuf};
use unsaved::{Kept, Offer};

/// A way of leaving the document.
#[derive(Debug)]
pub enum Departure {
    New,
    /// The file is read first, so that a broken one asks no questions and loses nothing.
    Open(PathBuf, Options, Box<Opened>),
    Recover(Box<Offer>, Box<Opened>),
    Quit,
}

#[derive(Debug)]
pub enum Prompt {
    Unsaved(Departure),
    Recover(Vec<Offer>),
    /// Asks which of several maps to open. Each has its description.
    Which(Vec<(String, PathBuf)>),
    Import(ImportForm),
    /// Stands in for a system dialog.
    Path(Purpose, String),
    Failure(&'static str, String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Yes,
    Discard,
    /// Takes or discards one entry of a list.
    Choose(usize),
    DiscardOne(usize),
    Cancel,
}

/// What the rest of the inspector must do, once the files have done their part.
#[derive(Debug)]
pub enum Outcome {
    /// Starts afresh on another document.
    Replace(Box<Document>),
    Notice(String),
    /// Shows a picture under the scene, at these corners if they are known.
    Underlay(PathBuf, Option<[Vec2; 4]>),
    RestoreUnderlay(Placement),
    Export(PathBuf),
    Quit,
}

/// The file that the document came from.
#[derive(Debug, Default)]
struct Source {
    /// The scene file that Save writes to.
    path: Option<PathBuf>,
    /// The file of another kind that the document was made from, and then those that it names. They
    /// are never written to.
    imported: Vec<PathBuf>,
    report: Report,
    options: Options,
}

impl Source {
    fn of(path: PathBuf, opened: &Opened, options: Options) -> Self {
        let mut report = opened.report.clone();
        report.word_advice(import::control_for);
        if opened.format == Format::Scene {
            return Self { path: Some(path), report, ..Self::default() };
        }
        Self {
            path: None,
            imported: [path].into_iter().chain(opened.named_files.clone()).collect(),
            report,
            options,
        }
    }
}

#[derive(Debug)]
pub struct Files {
    pub platform: Box<dyn Platform>,
    /// The questions that are waiting. The last is the one shown.
    pub prompts: Vec<Prompt>,
    pub outcomes: Vec<Outcome>,
    source: Source,
    /// The revision that is on disk. Recovered work has none.
    saved: Option<u64>,
    /// True if that revision was only offered as a download, which may have been cancelled.
    is_save_unconfirmed: bool,
    kept: Option<Kept>,
    /// Where to go once the save that was asked for has succeeded.
    after_save: Option<Departure>,
}

impl Files {
    pub fn new(platform: Box<dyn Platform>) -> Self {
        let mut files = Self {
            platform,
            prompts: Vec::new(),
            outcomes: Vec::new(),
            source: Source::default(),
            saved: Some(0),
            is_save_unconfirmed: false,
            kept: None,
            after_save: None,
        };
        files.offer_left_overs(false);
        files
    }

    fn origin(&self) -> Option<&Path> {
        self.source.path.as_ref().or(self.source.imported.first()).map(PathBuf::as_path)
    }

    pub fn name(&self) -> String {
        self.origin()
            .and_then(Path::file_name)
            .map_or("Untitled".into(), |name| name.to_string_lossy().into_owned())
    }

    pub fn warnings(&self) -> &[String] {
        &self.source.report.warnings
    }

    pub fn is_unsaved(&self, editor: &Editor) -> bool {
        self.saved != Some(editor.history.revision())
    }

    fn is_downloaded(&self, editor: &Editor) -> bool {
        self.is_save_unconfirmed && !self.is_unsaved(editor)
    }

    pub fn fail(&mut self, title: &'static str, cause: impl ToString) {
        self.prompts.push(Prompt::Failure(title, cause.to_string()));
    }

    /// Opens a file, asking first if that would lose work. If it fails, it says why and keeps the document.
    pub fn open(&mut self, path: &Path, options: Options, editor: &Editor) {
        if let Some(opened) = self.read(path, &options) {
            self.depart(Departure::Open(path.to_owned(), options, opened), editor);
        }
    }

    /// The editor must not be in the middle of a gesture.
    pub fn depart(&mut self, departure: Departure, editor: &Editor) {
        if self.is_unsaved(editor) {
            self.prompts.retain(|prompt| !matches!(prompt, Prompt::Unsaved(_)));
            self.prompts.push(Prompt::Unsaved(departure));
        } else {
            self.go(departure, editor);
        }
    }

    /// Leaves the document, saved or not.
    fn go(&mut self, departure: Departure, editor: &Editor) {
        if self.is_downloaded(editor) {
            let picture = self.kept.take().and_then(|(_, picture, _)| picture);
            self.keep(editor, picture.as_ref());
            self.platform.set_copy_aside();
            self.kept = None;
        }
        (self.saved, self.is_save_unconfirmed) = (Some(0), false);
        match departure {
            Departure::New => {
                let ray = [Vec2::new(-20.0, -10.0), Vec2::new(20.0, 10.0)];
                self.outcomes.push(Outcome::Replace(
                    Document::new([], Frame::default(), Extras::default(), ray).into(),
                ));
                self.source = Source::default();
            }
            Departure::Open(path, options, opened) => {
                self.platform.remember(&path);
                // A grid's picture is the image that it names, or else the file itself.
                let image = opened.named_files.first().or(options.resolution.map(|_| &path));
                let underlay = image
                    .zip(opened.grid_corners)
                    .map(|(image, corners)| Outcome::Underlay(image.clone(), Some(corners)));
                self.source = Source::of(path, &opened, options);
                self.outcomes.push(Outcome::Replace(document_of(*opened).into()));
                let warning = self.source.report.warnings.first();
                self.outcomes
                    .extend(warning.map(|warning| Outcome::Notice(format!("Warning: {warning}."))));
                self.outcomes.extend(underlay);
            }
            Departure::Recover(offer, opened) => self.recover(*offer, *opened),
            Departure::Quit => {
                self.saved = Some(editor.history.revision());
                self.outcomes.push(Outcome::Quit);
            }
        }
    }

    pub fn answer(&mut self, answer: Answer, editor: &Editor) {
        match (self.prompts.pop(), answer) {
            (Some(Prompt::Unsaved(departure)), Answer::Yes) => {
                self.after_save = Some(departure);
                self.save(editor);
            }
            (Some(Prompt::Unsaved(departure)), Answer::Discard) => self.go(departure, editor),
            (Some(Prompt::Recover(mut offers)), Answer::Choose(number)) => {
                self.start_recovering(offers.remove(number), editor);
            }
            (Some(Prompt::Recover(offers)), Answer::DiscardOne(number)) => {
                self.discard(offers, number);
            }
            (Some(Prompt::Which(maps)), Answer::Choose(number)) => {
                self.open(&maps[number].1, get_default_options(), editor);
            }
            (Some(Prompt::Import(form)), Answer::Yes) => {
                self.open(&form.path, form.options, editor);
            }
            (Some(Prompt::Path(purpose, path)), Answer::Yes) => {
                self.use_file(purpose, Path::new(path.trim()), editor);
            }
            _ => self.after_save = None,
        }
    }

    pub fn save(&mut self, editor: &Editor) {
        match self.source.path.clone() {
            Some(path) => self.use_file(Purpose::Save, &path, editor),
            None => self.ask_for_file(Purpose::Save, editor),
        }
    }

    pub fn ask_for_file(&mut self, purpose: Purpose, editor: &Editor) {
        // A map may be JSON or SVG itself, so what is made from it gets a name of its own.
        let base = self.origin().unwrap_or(Path::new("scene"));
        let is_map = self.source.path.is_none()
            && !self.source.imported.is_empty()
            && !base.to_string_lossy().ends_with(".scene.json");
        let suggestion = match purpose {
            Purpose::Open | Purpose::Underlay => base.to_owned(),
            Purpose::Save => base.with_extension(if is_map { "scene.json" } else { "json" }),
            Purpose::Export => base.with_extension(if is_map { "scene.svg" } else { "svg" }),
        };
        match self.platform.choose(purpose, &suggestion) {
            Choice::File(path) => self.use_file(purpose, &path, editor),
            Choice::Cancelled => self.after_save = None,
            Choice::Unavailable => {
                self.prompts.push(Prompt::Path(purpose, suggestion.display().to_string()));
            }
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: &Path, editor: &Editor) {
        let departure = self.after_save.take();
        let is_target = |known: &PathBuf| self.platform.would_replace(known, path);
        let what = match (purpose, self.source.imported.iter().position(is_target)) {
            (Purpose::Open, _) => return self.open(path, get_default_options(), editor),
            (Purpose::Underlay, _) => {
                return self.outcomes.push(Outcome::Underlay(path.to_owned(), None));
            }
            (_, Some(0)) => "the file that this scene was imported from",
            (_, Some(_)) => "a part of the map",
            (Purpose::Export, None) if self.source.path.as_ref().is_some_and(is_target) => {
                "the scene itself"
            }
            (Purpose::Export, None) => return self.outcomes.push(Outcome::Export(path.to_owned())),
            (Purpose::Save, None) => {
                let snapshot = Snapshot::of(&editor.document);
                if self.write(path, &|out| snapshot.write(out)) {
                    (self.source.path, self.saved) =
                        (Some(path.to_owned()), Some(editor.history.revision()));
                    self.platform.remember(path);
                    self.is_save_unconfirmed = !self.platform.confirms_writes();
                    match departure {
                        // The file may be the one that was just saved, so it is read again.
                        Some(Departure::Open(path, options, _)) => {
                            self.open(&path, options, editor);
                        }
                        Some(departure) => self.go(departure, editor),
                        None => {}
                    }
                }
                return;
            }
        };
        self.fail(
            "Could not save the file",
            format!("{} is {what}. Choose another name.", self.platform.describe(path)),
        );
    }

    /// Returns whether it was written, and tells the user either way.
    pub fn write(
        &mut self,
        path: &Path,
        content: &dyn Fn(&mut dyn std::io::Write) -> std::io::Result<()>,
    ) -> bool {
        let outcome = self
            .platform
            .write(path, content)
            .map_err(|cause| self.fail("Could not save the file", cause));
        let verb = if self.platform.confirms_writes() { "Saved" } else { "Downloading" };
        self.outcomes.extend(
            outcome.map(|()| Outcome::Notice(format!("{verb} {}.", self.platform.describe(path)))),
        );
        outcome.is_ok()
    }
}

fn document_of(opened: Opened) -> Document {
    let (extras, ray) = (Extras::of(&opened), first_ray(&opened.scene));
    Document::new(opened.scene.into_iter().map(Item::from_object), opened.frame, extras, ray)
}

/// A ray toward an object on the right, from the clearest of a few places on the scene's left.
fn first_ray<T>(scene: &Scene<T>) -> [Vec2; 2] {
    let Some(bounds) = scene.bounds() else { return [Vec2::ZERO, Vec2::new(20.0, 10.0)] };
    let place = |x: f32, y: f32| bounds.min() + bounds.size() * Vec2::new(x, y);
    let clearance = |point: &Vec2| {
        scene.query().nearest(*point).map_or(0, |nearest| nearest.distance.to_bits())
    };
    let start = (0..15)
        .map(|i| place(0.1 + 0.1 * (i % 3) as f32, 0.3 + 0.1 * (i / 3) as f32))
        .max_by_key(clearance);
    let end = scene
        .query()
        .nearest(place(0.75, 0.55))
        .map(|nearest| scene[nearest.object].world_shape().bounds().center());
    [start, end].map(|point| point.unwrap_or(bounds.center()))
}
