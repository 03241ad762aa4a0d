//! The check before a file is overwritten: it must be raygeom's own output, and not an input.

use crate::error::{Error, ErrorKind};
use crate::picture::is_picture;
use crate::scene_file::is_scene_file;
use crate::source::{decode, read_bytes};
use std::io;
use std::path::Path;

/// A kind of file that raygeom writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A scene file.
    Scene,
    /// An SVG picture.
    Picture,
}

impl Output {
    /// Checks that writing to `path` would lose nothing but an earlier file of this kind.
    ///
    /// # Errors
    /// If `path` is one of `inputs`, or holds anything else, such as a map, a user's own drawing, or a scene file of a
    /// newer version. The error's kind is [`io::ErrorKind::AlreadyExists`].
    pub fn check_overwrite<'a>(
        self,
        path: &Path,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<(), Error> {
        let (has_own_format, description): (fn(&str) -> bool, _) = match self {
            Self::Scene => (is_scene_file, "a scene file that this raygeom can read"),
            Self::Picture => (is_picture, "a picture that raygeom drew"),
        };
        let is_replaceable = |text: &str| text.trim().is_empty() || has_own_format(text);
        let cause = if inputs.into_iter().any(|input| is_same_file(path, input)) {
            "it is the input; choose another name".to_owned()
        } else if path.is_file()
            && !read_bytes(path).is_ok_and(|bytes| is_replaceable(&decode(&bytes)))
        {
            format!(
                "it already exists, and is not {description}; choose another name, or remove it"
            )
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorKind::Io(io::ErrorKind::AlreadyExists), cause).in_file(path))
    }
}

/// True if two paths name one regular file, through any kind of link.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    // Opening a pipe to identify it could block.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}
