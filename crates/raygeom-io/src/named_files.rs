//! The files that a map names: its tilesets, templates, project or image.

use crate::error::{Error, Result};
use crate::limits::FILE_BYTES;
use crate::printable::excerpt;
use crate::source::read_bytes;
use std::borrow::Cow;
use std::io;
use std::path::{Component, Path, PathBuf};

/// The caller's way to read a file.
pub(crate) type Read<'a> = &'a mut dyn FnMut(&Path) -> io::Result<Vec<u8>>;

pub(crate) type Decode = fn(&[u8]) -> Cow<'_, str>;

pub(crate) struct NamedFiles<'a> {
    /// Without it, they are read from the disk.
    read: Option<Read<'a>>,
    /// Turns a file into text. A program that never names the usual one does not link its tables of encodings.
    pub decode: Decode,
    /// Those that have been read.
    pub paths: Vec<PathBuf>,
}

impl<'a> NamedFiles<'a> {
    pub fn new(read: Option<Read<'a>>, decode: Decode) -> Self {
        Self { read, decode, paths: Vec::new() }
    }

    /// The file that another names, relative to that one's folder. Windows writes backslashes.
    pub fn beside(&self, file: &Path, name: &str) -> PathBuf {
        let path = file.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/"));
        // On a disk, `..` after a link does not lead back to where the link is.
        if self.read.is_some() { without_dots(&path) } else { path }
    }

    /// One name for a file, by whatever way it is reached.
    pub fn identity(&self, path: &Path) -> PathBuf {
        let on_disk = self.read.is_none().then(|| path.canonicalize().ok()).flatten();
        on_disk.unwrap_or_else(|| without_dots(path))
    }

    /// The files in a folder, in order. There is no list if the caller reads the files.
    pub fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        let on_disk = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let entries = self.read.is_none().then(|| on_disk.read_dir().ok())??;
        let mut paths: Vec<_> =
            entries.flatten().map(|entry| folder.join(entry.file_name())).collect();
        paths.sort();
        Some(paths)
    }

    pub fn read(&mut self, path: &Path, what: &str) -> Result<Vec<u8>> {
        let mut read = || match &mut self.read {
            Some(read) => {
                let bytes = read(path)?;
                FILE_BYTES.check(bytes.len()).map(|()| bytes)
            }
            // A device or a pipe might never end.
            None if !path.metadata()?.is_file() => Err(Error::invalid("it is not a plain file")),
            None => read_bytes(path),
        };
        let name = excerpt(&path.to_string_lossy());
        let bytes =
            read().map_err(|error| error.at(format_args!("cannot read the {what} {name}")))?;
        self.paths.push(path.to_owned());
        Ok(bytes)
    }
}

/// Turns `maps/../art/./a.tsx` into `art/a.tsx`, as an archive or a table of assets would have it.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}
