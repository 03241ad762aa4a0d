use crate::{FileError, Wording};
use std::fmt::{self, Display};

/// The reason that a [`Map`](crate::Map) rejected an argument. A rejected edit changes nothing.
///
/// `Display` gives the parameter, the index of the item if it is a list, and the cause with the value.
#[derive(Debug)]
pub struct MapError(Box<Details>);

#[derive(Debug)]
struct Details {
    parameter: &'static str,
    index: Option<usize>,
    cause: Cause,
}

#[derive(Debug)]
enum Cause {
    Text(String),
    /// An import option would resolve it.
    Import(FileError),
}

impl MapError {
    #[cold]
    pub(crate) fn new(parameter: &'static str, cause: impl Display) -> Self {
        Self(Box::new(Details { parameter, index: None, cause: Cause::Text(cause.to_string()) }))
    }

    pub(crate) fn from_import(parameter: &'static str, error: FileError) -> Self {
        Self(Box::new(Details { parameter, index: None, cause: Cause::Import(error) }))
    }

    /// Returns a function that attributes an error of the engine to a parameter.
    pub(crate) fn attribute_to<E: Display>(parameter: &'static str) -> impl Fn(E) -> Self {
        move |error| Self::new(parameter, error)
    }

    pub(crate) fn with_parameter(mut self, parameter: &'static str) -> Self {
        self.0.parameter = parameter;
        self
    }

    pub(crate) fn with_index(mut self, index: usize) -> Self {
        self.0.index = Some(index);
        self
    }

    /// Returns the name of the rejected parameter, such as `position`.
    pub fn parameter(&self) -> &'static str {
        self.0.parameter
    }

    /// Returns the index of the rejected item, if the call took a list.
    pub fn index(&self) -> Option<usize> {
        self.0.index
    }

    /// Returns the cause alone, for an application that has its own names for parameters. `wording` names any import
    /// option that would resolve it.
    pub fn into_cause(self, wording: Wording) -> String {
        match self.0.cause {
            Cause::Text(text) => text,
            Cause::Import(error) => error.worded(wording).to_string(),
        }
    }
}

impl Display for MapError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.parameter)?;
        self.0.index.iter().try_for_each(|index| write!(f, " {index}"))?;
        match &self.0.cause {
            Cause::Text(text) => write!(f, ": {text}"),
            Cause::Import(error) => write!(f, ": {error}"),
        }
    }
}

impl std::error::Error for MapError {}
