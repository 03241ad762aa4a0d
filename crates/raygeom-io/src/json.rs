//! Reading JSON a level at a time, so that errors can name their place.

use crate::error::{Error, Result};
use crate::printable::excerpt;
use crate::properties::{Value, ValueReader};
use crate::report::Report;
use crate::source::{line_of, parse_whole};
use serde::Deserialize;
use serde::de::{DeserializeOwned, MapAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// Parses `part` of the JSON file `text`. An error gives its line in the whole file.
pub(crate) fn parse_json<'a, T: Deserialize<'a>>(text: &str, part: &'a str) -> Result<T> {
    serde_json::from_str(part).map_err(|error| json_error(text, part, &error))
}

pub(crate) fn json_error(text: &str, part: &str, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let line = part.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    // Python writes these, though JSON has no such words.
    let special = ["NaN", "Infinity"].into_iter().find(|word| rest.starts_with(word));
    let cause = match (error.classify(), special) {
        (Category::Eof, _) => "the file ends too soon; it may have been cut short".to_owned(),
        (Category::Syntax, Some(word)) => format!("{word} is not a finite number"),
        _ => excerpt(message),
    };
    let line = line_of(text, part) + error.line().saturating_sub(1);
    let is_whole = part.len() == text.len();
    let column = if is_whole { format!(", column {}", error.column()) } else { String::new() };
    Error::invalid(cause).at(format!("line {line}{column}"))
}

/// The members of a JSON object, still as text, so that an error can name its key and its line.
pub(crate) struct Members<'a> {
    /// The whole file.
    pub text: &'a str,
    pub members: Vec<(Cow<'a, str>, &'a RawValue)>,
}

impl<'a> Members<'a> {
    pub fn of(text: &'a str, part: &'a str) -> Result<Self> {
        let Pairs(members) = parse_json(text, part)?;
        Ok(Self { text, members })
    }

    pub fn raw(&self, key: &str) -> Option<&'a str> {
        self.members.iter().find(|(name, _)| name == key).map(|(_, value)| value.get())
    }

    /// A member that is a whole number, even one that is written as `3.0`.
    pub fn take_whole(&mut self, key: &str) -> Result<Option<u64>> {
        match self.raw(key).and_then(parse_whole) {
            Some(number) => Ok(self.take_raw(key).map(|_| number)),
            None => self.take(key),
        }
    }

    /// A member of any type. It is null if there is none.
    pub fn take_value(&mut self, key: &str, reader: &mut ValueReader) -> Result<Value> {
        let Some(part) = self.take_raw(key) else { return Ok(Value::Null) };
        reader
            .read(part)
            .map_err(|error| json_error(self.text, part, &error).at(format_args!("{key:?}")))
    }

    pub fn take_raw(&mut self, key: &str) -> Option<&'a str> {
        let position = self.members.iter().position(|(name, _)| name == key)?;
        Some(self.members.remove(position).1.get())
    }

    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let Some(part) = self.take_raw(key) else { return Ok(None) };
        parse_json(self.text, part).map_err(|error| error.at(format_args!("{key:?}")))
    }

    /// The member `type`, by which GeoJSON and Tiled say what an object is.
    pub fn kind(&self) -> Option<&'a str> {
        self.raw("type").map(|kind| kind.trim_matches('"'))
    }

    pub fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    pub fn warn_of_rest(&self, report: &mut Report) {
        for (key, _) in &self.members {
            report
                .warn(format!("the key {:?} is unknown or repeated, and is ignored", excerpt(key)));
        }
    }
}

struct Pairs<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Pairs<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Pairs(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Pairs<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object in braces")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
