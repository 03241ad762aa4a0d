//! Writing a file whole or not at all.

use crate::error::{Error, Result};
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Writes a file atomically, so that a crash or a full disk leaves the old one as it was.
///
/// # Errors
/// If the file cannot be written, or `write` fails.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, write).map_err(|error| Error::from(error).at("cannot save").in_file(path))
}

#[cfg(not(target_family = "wasm"))]
fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    use std::fs;
    // A symbolic link is kept, and its target is replaced or created.
    let target = fs::canonicalize(path).unwrap_or_else(|_| match fs::read_link(path) {
        Ok(missing) if !path.exists() => path.with_file_name(missing),
        _ => path.to_owned(),
    });
    match fs::metadata(&target) {
        // A pipe or a device has no content to protect, and must not be renamed over.
        Ok(old) if !old.is_file() => write_buffered(fs::File::create(&target)?, write),
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => {
            let mut draft = atomic_write_file::AtomicWriteFile::open(&target)?;
            write_buffered(&mut draft, write)?;
            draft.commit()
        }
    }
}

#[cfg(target_family = "wasm")]
fn replace(_: &Path, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn write_buffered(
    out: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out)?;
    out.flush()
}
