//! The values in a map's YAML file, read as loosely as the map server reads them.

use crate::error::{Error, Result};
use crate::printable::excerpt;
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Spanned};

type Entry = Option<Spanned<Value>>;

/// Any other key is passed over, whatever it holds.
#[derive(Default, Deserialize)]
pub(super) struct Yaml {
    pub image: Option<String>,
    resolution: Entry,
    origin: Entry,
    negate: Entry,
    mode: Entry,
    occupied_thresh: Entry,
    free_thresh: Entry,
}

/// A scalar as text.
fn word_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Yaml {
    /// Reads the first document that names an image. The parser bounds nesting and the copying of aliases.
    pub fn parse(text: &str) -> Result<Self> {
        // OpenCV starts its files with a directive that is not YAML. As a comment it keeps its line.
        let text = text.replacen("%YAML:", "#YAML:", 1);
        // YAML forbids indenting with tabs, but a map's file has too few levels for them to be ambiguous.
        let text = text.replace(['\t', '\0'], " ");
        let options = serde_saphyr::options! {
            duplicate_keys: DuplicateKeyPolicy::LastWins,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
            ignore_binary_tag_for_string: true,
            with_snippet: false,
        };
        let mut first = None;
        for document in serde_saphyr::iter_from_str_with_options::<Self>(&text, options) {
            match document.map_err(|error| Error::invalid(excerpt(&error.to_string()))) {
                Ok(yaml) if yaml.image.is_some() => return Ok(yaml),
                other => _ = first.get_or_insert(other),
            }
        }
        first.unwrap_or(Ok(Self::default()))
    }

    fn entry(&self, key: &str) -> Option<&Spanned<Value>> {
        match key {
            "resolution" => self.resolution.as_ref(),
            "origin" => self.origin.as_ref(),
            "negate" => self.negate.as_ref(),
            "mode" => self.mode.as_ref(),
            "occupied_thresh" => self.occupied_thresh.as_ref(),
            "free_thresh" => self.free_thresh.as_ref(),
            _ => None,
        }
    }

    pub fn error(&self, key: &str, cause: &str) -> Error {
        let error = Error::invalid(cause).at(key);
        match self.entry(key) {
            Some(entry) => error.at_line(entry.referenced.line()),
            None => error,
        }
    }

    pub fn word(&self, key: &str) -> Result<Option<String>> {
        match self.entry(key).map(|entry| &entry.value) {
            Some(Value::Array(_) | Value::Object(_)) => Err(self.error(key, "expected one value")),
            scalar => Ok(scalar.map(word_of)),
        }
    }

    /// It is false if it is missing.
    pub fn flag(&self, key: &str) -> Result<bool> {
        match self.word(key)?.map(|word| word.to_lowercase()).as_deref() {
            None | Some("false" | "no" | "off" | "n") => Ok(false),
            Some("true" | "yes" | "on" | "y") => Ok(true),
            Some(word) if let Ok(number @ (0.0 | 1.0)) = word.parse::<f64>() => Ok(number == 1.0),
            _ => Err(self.error(key, "expected 0 or 1")),
        }
    }

    pub fn number(&self, key: &str) -> Result<f64> {
        self.finite(key, &self.word(key)?.ok_or_else(|| self.error(key, "it is missing"))?)
    }

    /// The x, the y and the yaw. `map_saver` writes NaN as the yaw of a map that was given none.
    pub fn origin(&self) -> Result<[f64; 3]> {
        const KEY: &str = "origin";
        let is_nan =
            |word: &str| word.trim_start_matches(['-', '+', '.']).eq_ignore_ascii_case("nan");
        let list = &self.entry(KEY).ok_or_else(|| self.error(KEY, "it is missing"))?.value;
        let words: Vec<_> = list.as_array().into_iter().flatten().map(word_of).collect();
        match &words[..] {
            [x, y, yaw] if is_nan(yaw) => Ok([self.finite(KEY, x)?, self.finite(KEY, y)?, 0.0]),
            [x, y, yaw] => Ok([self.finite(KEY, x)?, self.finite(KEY, y)?, self.finite(KEY, yaw)?]),
            words => Err(self.error(KEY, &format!("expected 3 numbers, not {}", words.len()))),
        }
    }

    fn finite(&self, key: &str, word: &str) -> Result<f64> {
        let number =
            word.trim().replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
        number
            .ok_or_else(|| self.error(key, &format!("{:?} is not a finite number", excerpt(word))))
    }
}
