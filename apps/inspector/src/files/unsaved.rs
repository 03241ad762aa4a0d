//! The copy that is kept of unsaved work, and recovering it.

use super::{Departure, Files, Outcome, Prompt, Source, get_default_options};
use crate::editor::Editor;
use crate::model::{Command, Snapshot};
use crate::platform::{LeftOver, Unsaved};
use crate::underlay::Placement;
use raygeom::{Format, Opened, Options};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use web_time::SystemTime;

/// For this long, a copy that was downloaded is still offered at the start, in case the download was cancelled.
const DOUBTFUL_SECONDS: u64 = 3600;

/// What is kept beside the scene.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct About {
    origin: Option<PathBuf>,
    import_options: Options,
    imported_layers: BTreeMap<String, u32>,
    taken_layers: BTreeSet<String>,
    picture: Option<Placement>,
    objects: Option<usize>,
    /// In seconds since 1970.
    time: Option<u64>,
    was_downloaded: bool,
}

/// A copy that can be recovered.
#[derive(Debug)]
pub struct Offer {
    pub description: String,
    path: PathBuf,
    about: About,
}

/// What the kept copy holds: a revision, the picture, and whether that revision was downloaded.
pub(super) type Kept = (u64, Option<Placement>, bool);

fn now() -> u64 {
    SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).map_or(0, |time| time.as_secs())
}

impl Files {
    fn offer_of(&self, LeftOver { path, about }: LeftOver) -> Offer {
        // The first releases kept only the path that the work came from.
        let origin = (!about.is_empty()).then(|| PathBuf::from(&about));
        let about = serde_json::from_str(&about).unwrap_or(About { origin, ..About::default() });
        let age = about.time.map(|time| match now().saturating_sub(time) / 60 {
            0 => "just now".to_owned(),
            minutes @ ..120 => format!("{minutes} min ago"),
            minutes @ ..2880 => format!("{} hours ago", minutes / 60),
            minutes => format!("{} days ago", minutes / 1440),
        });
        let parts = [
            Some(
                about
                    .origin
                    .as_ref()
                    .map_or("A new scene".to_owned(), |origin| self.platform.describe(origin)),
            ),
            about
                .objects
                .map(|count| format!("{count} object{}", if count == 1 { "" } else { "s" })),
            age,
            about.was_downloaded.then(|| "a download was started".to_owned()),
        ];
        Offer {
            description: parts.into_iter().flatten().collect::<Vec<_>>().join(", "),
            path,
            about,
        }
    }

    /// Lists every copy, the latest first. Unless the user `has_asked`, old downloads alone are no reason to.
    pub fn offer_left_overs(&mut self, has_asked: bool) {
        let mut offers: Vec<_> =
            self.platform.left_overs().into_iter().map(|copy| self.offer_of(copy)).collect();
        offers.sort_by_key(|offer| Reverse((offer.about.time, offer.path.clone())));
        let is_doubtful = |about: &About| {
            !about.was_downloaded || about.time > Some(now().saturating_sub(DOUBTFUL_SECONDS))
        };
        if offers.iter().any(|offer| has_asked || is_doubtful(&offer.about)) {
            self.prompts.push(Prompt::Recover(offers));
        } else if has_asked {
            self.outcomes.push(Outcome::Notice("There is no unsaved work to recover.".to_owned()));
        }
    }

    pub(super) fn start_recovering(&mut self, offer: Offer, editor: &Editor) {
        if let Some(opened) = self.read(&offer.path, &get_default_options()) {
            self.depart(Departure::Recover(offer.into(), opened), editor);
        }
    }

    pub(super) fn discard(&mut self, mut offers: Vec<Offer>, number: usize) {
        self.platform.discard_left_over(&offers.remove(number).path);
        self.prompts.extend((!offers.is_empty()).then_some(Prompt::Recover(offers)));
    }

    pub(super) fn recover(&mut self, Offer { path, about, .. }: Offer, opened: Opened) {
        let original = about.origin.as_ref().and_then(|origin| {
            self.platform.open(origin, &about.import_options.clone().allowing_empty()).ok()
        });
        // A source that can no longer be read is treated as a map, and so is never written to.
        self.source = match (about.origin, original) {
            (origin, Some(original)) if original.format == Format::Scene => {
                Source { path: origin, ..Source::default() }
            }
            (Some(origin), Some(original)) => {
                Source::of(origin, &original, about.import_options.allowing_empty())
            }
            (origin, _) => Source { imported: origin.into_iter().collect(), ..Source::default() },
        };
        let mut document = super::document_of(opened);
        let mut layers = document.layers().clone();
        (layers.imported, layers.taken) = (about.imported_layers, about.taken_layers);
        layers.imported.retain(|_, bit| layers.names.contains_key(bit));
        document.apply(Command::Edit(Vec::new(), Some(layers.into())));
        self.outcomes.push(Outcome::Replace(document.into()));
        self.outcomes.extend(about.picture.map(Outcome::RestoreUnderlay));
        (self.saved, self.kept) = (None, None);
        self.platform.adopt_left_over(&path);
    }

    pub fn keep_recovery_in_step(&mut self, editor: &mut Editor, picture: Option<&Placement>) {
        if let Some(cause) = self.platform.take_failure() {
            editor.notice = format!("Unsaved work is not being kept: {cause}.");
        }
        self.keep(editor, picture);
    }

    pub(super) fn keep(&mut self, editor: &Editor, picture: Option<&Placement>) {
        let was_downloaded = self.is_downloaded(editor);
        let wanted = (self.is_unsaved(editor) || was_downloaded)
            .then(|| (editor.history.revision(), picture.cloned(), was_downloaded));
        if wanted == self.kept {
            return;
        }
        let unsaved = wanted.is_some().then(|| {
            let (document, origin) = (&editor.document, self.origin());
            let about = About {
                origin: origin
                    .map(|path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned())),
                import_options: self.source.options.clone(),
                imported_layers: document.layers().imported.clone(),
                taken_layers: document.layers().taken.clone(),
                picture: picture.cloned(),
                objects: Some(document.items().len()),
                time: Some(now()),
                was_downloaded,
            };
            let files = self
                .source
                .imported
                .iter()
                .chain(&self.source.path)
                .chain(picture.map(|picture| &picture.path));
            // JSON cannot hold a path that is not Unicode. The work itself is kept all the same.
            let about = serde_json::to_string(&about).unwrap_or_default();
            Unsaved { snapshot: Snapshot::of(document), about, files: files.cloned().collect() }
        });
        self.kept = wanted;
        self.platform.keep(unsaved);
    }
}
