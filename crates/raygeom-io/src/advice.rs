//! The option that would get past an error or a warning, as data for a front end to put in its own words.

use crate::printable::excerpt;

/// The import option that an [`Advice`] suggests. Each variant is a method of
/// [`Options`](crate::Options).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// Imports an additional layer:
    /// [`Options::with_extra_layer`](crate::Options::with_extra_layer).
    ExtraLayer,
    /// Filters objects by a property: [`Options::with_property`](crate::Options::with_property).
    Property,
    /// Makes a grid's unknown cells solid:
    /// [`Options::with_unknown_cells`](crate::Options::with_unknown_cells).
    UnknownCells,
    /// Gives the pixel size of a bare image:
    /// [`Options::with_resolution`](crate::Options::with_resolution).
    Resolution,
    /// Reads GeoJSON positions as plain x and y:
    /// [`Options::with_planar_coordinates`](crate::Options::with_planar_coordinates).
    Planar,
}

/// A suggested import option that may resolve an error or a warning.
///
/// It is structured, so that an application can present it as its own flag or keyword.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// The suggested option.
    pub setting: Setting,
    /// The layer or property name to pass to the option, or `None` if the advice is not about a
    /// particular one.
    pub name: Option<String>,
    /// What the option does, as a phrase to follow its name, such as "takes the unknown cells".
    pub effect: &'static str,
}

/// A function that returns an application's own name for a suggested option, such as `--planar`, or
/// `None` to omit the advice.
pub type Wording = fn(&Advice) -> Option<String>;

impl Advice {
    pub(crate) fn new(setting: Setting, effect: &'static str) -> Self {
        Self { setting, name: None, effect }
    }

    pub(crate) fn naming(self, name: &str) -> Self {
        Self { name: Some(excerpt(name)), ..self }
    }

    /// The text to append to the message.
    pub(crate) fn clause(&self, wording: Wording) -> String {
        wording(self).map_or_else(String::new, |option| format!("; {option} {}", self.effect))
    }
}

/// The wording for a Rust program, which `Display` uses.
pub(crate) fn method_name(advice: &Advice) -> Option<String> {
    let method = match advice.setting {
        Setting::ExtraLayer => "with_extra_layer",
        Setting::Property => "with_property",
        Setting::UnknownCells => "with_unknown_cells",
        Setting::Resolution => "with_resolution",
        Setting::Planar => "with_planar_coordinates",
    };
    let argument = advice.name.as_ref().map_or_else(String::new, |name| format!("({name:?})"));
    Some(format!("Options::{method}{argument}"))
}

/// Returns the error for a layer that an import left out, with the advice that loads it.
pub fn create_unloaded_layer_error(name: &str) -> crate::Error {
    let advice = if name.eq_ignore_ascii_case("unknown") {
        Advice::new(Setting::UnknownCells, "loads it")
    } else {
        Advice::new(Setting::ExtraLayer, "loads it").naming(name)
    };
    crate::Error::invalid(format!("nothing on the layer {:?} was loaded", excerpt(name)))
        .with_advice(advice)
}
