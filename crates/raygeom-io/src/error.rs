use crate::advice::{Advice, Wording, method_name};
use crate::printable::Printable;
use raygeom_scene::GeometryError;
use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

/// An error in opening or saving a file. `Display` gives the path, the location in the file, the
/// cause and any [`Advice`].
#[derive(Debug)]
pub struct Error {
    kind: ErrorKind,
    path: Option<PathBuf>,
    /// From the innermost place outward.
    places: Vec<String>,
    cause: String,
    advice: Option<Box<Advice>>,
}

/// The category of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Reading or writing a file failed with this I/O error.
    Io(io::ErrorKind),
    /// The content is malformed or inconsistent, or the options name a layer that the file lacks.
    Invalid,
    /// This build cannot read the file's format, its version or a feature that it uses.
    Unsupported,
    /// The file exceeds a size limit, such as 2 GiB or 16,000,000 objects. The message names the
    /// limit.
    TooLarge,
    /// The map has no solid objects with the given options. To open it anyway, use
    /// [`Options::allowing_empty`](crate::Options::allowing_empty).
    NothingSolid,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Returns the category of the error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Returns the path of the file at fault, or `None` if the error involves no file. It may be a
    /// file that the opened one refers to, such as a tileset.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Returns an import option that may let the file open, or `None` if there is no suggestion.
    pub fn advice(&self) -> Option<&Advice> {
        self.advice.as_deref()
    }

    /// Returns the error with its advice appended to the message, using `wording` to name the
    /// option.
    ///
    /// Without this call, the message names a method of [`Options`](crate::Options). After it,
    /// [`advice`](Self::advice) returns `None`.
    #[must_use]
    pub fn worded(mut self, wording: Wording) -> Self {
        self.cause.extend(self.advice.take().map(|advice| advice.clause(wording)));
        self
    }

    pub(crate) fn with_advice(self, advice: Advice) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    pub(crate) fn new(kind: ErrorKind, cause: impl Display) -> Self {
        Self { kind, path: None, places: Vec::new(), cause: cause.to_string(), advice: None }
    }

    pub(crate) fn invalid(cause: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, cause)
    }

    pub(crate) fn unsupported(cause: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn at_line(self, line: impl Display) -> Self {
        self.at(format_args!("line {line}"))
    }

    /// Adds the place round the ones known so far. Once a file is named, its places are complete.
    pub(crate) fn at(mut self, place: impl Display) -> Self {
        if self.path.is_none() {
            self.places.push(place.to_string());
        }
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", Printable(path.display()))?;
        }
        self.places.iter().rev().try_for_each(|place| write!(f, "{}: ", Printable(place)))?;
        let advice = self.advice().map_or_else(String::new, |advice| advice.clause(method_name));
        Printable(format_args!("{}{advice}", self.cause)).fmt(f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error.kind()), error)
    }
}

impl From<GeometryError> for Error {
    fn from(error: GeometryError) -> Self {
        Self::invalid(error)
    }
}
