//! A copy of unsaved work, kept on disk in case the process is killed.
//!
//! Each running inspector has a folder, and holds a lock on a file in it. A folder whose lock is
//! free was left by one that died.

use super::Unsaved;
use raygeom::write_atomically;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;

const LOCK: &str = "lock";
const SCENE: &str = "scene.json";
/// Holds [`Unsaved::about`].
const ABOUT: &str = "origin";

#[derive(Debug)]
pub struct Recovery {
    folder: PathBuf,
    sender: Option<mpsc::Sender<Option<Unsaved>>>,
    writer: Option<JoinHandle<()>>,
    failure: Arc<Mutex<Option<String>>>,
}

impl Recovery {
    pub fn start(base: &Path) -> io::Result<Self> {
        fs::create_dir_all(base)?;
        let folder = tempfile::Builder::new().prefix("unsaved-").tempdir_in(base)?.keep();
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        let (sender, receiver) = mpsc::channel();
        let failure = Arc::<Mutex<Option<String>>>::default();
        let (report, own_folder) = (failure.clone(), folder.clone());
        let writer = std::thread::spawn(move || {
            while let Ok(first) = receiver.recv() {
                // Only the newest matters, if several came in during the last write.
                let outcome = write(&folder, receiver.try_iter().last().unwrap_or(first));
                if let (Err(error), Ok(mut report)) = (outcome, report.lock()) {
                    *report = Some(error.to_string());
                }
            }
            drop(lock);
            if !folder.join(SCENE).exists() {
                _ = fs::remove_dir_all(folder);
            }
        });
        Ok(Self { folder: own_folder, sender: Some(sender), writer: Some(writer), failure })
    }

    /// Writes the copy in the background, or removes it.
    pub fn keep(&self, unsaved: Option<Unsaved>) {
        if let Some(sender) = &self.sender {
            _ = sender.send(unsaved);
        }
    }

    /// Why the copy could not be written, once.
    pub fn take_failure(&self) -> Option<String> {
        self.failure.lock().ok()?.take()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.sender = None;
        _ = self.writer.take().map(JoinHandle::join);
    }
}

fn write(folder: &Path, unsaved: Option<Unsaved>) -> Result<(), Box<dyn std::error::Error>> {
    let Some(Unsaved { snapshot, about, .. }) = unsaved else {
        _ = fs::remove_file(folder.join(SCENE));
        return Ok(());
    };
    write_atomically(&folder.join(ABOUT), |out| out.write_all(about.as_bytes()))?;
    Ok(write_atomically(&folder.join(SCENE), |out| snapshot.write(out))?)
}

/// Work that an inspector left behind. It is locked, so that no other one offers it too.
#[derive(Debug)]
pub struct Orphan {
    folder: PathBuf,
    lock: File,
    pub about: String,
}

impl Orphan {
    pub fn find_all(base: &Path) -> Vec<Self> {
        let orphans = fs::read_dir(base).into_iter().flatten().flatten().filter_map(|entry| {
            let folder = entry.path();
            let lock = File::open(folder.join(LOCK)).ok().filter(|lock| lock.try_lock().is_ok())?;
            let orphan = Self {
                about: fs::read_to_string(folder.join(ABOUT)).unwrap_or_default(),
                folder,
                lock,
            };
            if orphan.scene().exists() {
                return Some(orphan);
            }
            orphan.discard();
            None
        });
        orphans.collect()
    }

    pub fn scene(&self) -> PathBuf {
        self.folder.join(SCENE)
    }

    pub fn discard(self) {
        drop(self.lock);
        _ = fs::remove_dir_all(self.folder);
    }

    /// Hands the copy over to the running inspector's own folder, so that there is never none.
    pub fn hand_over(self, recovery: Option<&Recovery>) {
        if recovery
            .is_some_and(|recovery| fs::rename(self.scene(), recovery.folder.join(SCENE)).is_ok())
        {
            self.discard();
        }
    }
}
