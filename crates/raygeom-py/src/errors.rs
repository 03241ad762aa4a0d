//! The map's errors as Python's exceptions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use raygeom::{Advice, FileError, FileErrorKind, MapError, Setting};
use std::io;

/// Returns the keyword that follows a piece of advice: one of `raygeom.open` if `IS_FILE`, or else of `from_shapely`.
pub fn get_keyword<const IS_FILE: bool>(advice: &Advice) -> Option<String> {
    let name = advice.name.as_ref().map_or("NAME".to_owned(), |name| format!("{name:?}"));
    Some(match advice.setting {
        Setting::ExtraLayer => format!("add_layer={name}"),
        Setting::Property => format!("where={name}"),
        Setting::UnknownCells => "unknown=True".to_owned(),
        Setting::Resolution => "resolution=".to_owned(),
        Setting::Planar => if IS_FILE { "planar=True" } else { "geographic=False" }.to_owned(),
        _ => return None,
    })
}

pub fn get_cause(error: MapError) -> String {
    error.into_cause(get_keyword::<true>)
}

/// Returns a function that attributes an error to an argument.
pub fn create_value_error(argument: &str) -> impl Fn(MapError) -> PyErr {
    move |error| PyValueError::new_err(format!("{argument}: {}", get_cause(error)))
}

pub fn convert_file_error(error: FileError) -> PyErr {
    let error = error.worded(get_keyword::<true>);
    match error.kind() {
        FileErrorKind::Io(kind) => io::Error::new(kind, error.to_string()).into(),
        _ => PyValueError::new_err(error.to_string()),
    }
}
