//! The forms in which features are written: a collection, a list, or one after another.

use crate::error::{Error, Result};
use crate::json::{Members, json_error, parse_json};
use crate::limits::OBJECTS;
use crate::properties::ValueReader;
use crate::{Crs, Value};
use serde_json::value::RawValue;

pub(super) struct Collection<'a> {
    /// The whole file.
    pub text: &'a str,
    pub features: Vec<&'a str>,
    /// The name or the code in the legacy `crs` member.
    pub crs: Option<String>,
}

impl<'a> Collection<'a> {
    pub fn of_members(members: Members<'a>) -> Result<Self> {
        let mut collection = Self { text: members.text, features: Vec::new(), crs: None };
        collection.add_object(members.text, members)?;
        Ok(collection)
    }

    /// Reads any number of JSON values, each a feature, a collection or a list of features.
    pub fn of_sequence(text: &'a str) -> Result<Self> {
        let mut collection = Self { text, features: Vec::new(), crs: None };
        for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
            match value.map_err(|error| json_error(text, text, &error))?.get() {
                list if list.starts_with('[') => collection.add_list(list)?,
                object => collection.add_object(object, Members::of(text, object)?)?,
            }
        }
        Ok(collection)
    }

    fn add_object(&mut self, source: &'a str, mut members: Members<'a>) -> Result<()> {
        read_crs(&mut members, &mut self.crs)?;
        if let Some(list) = members.raw("features") {
            return self.add_list(list);
        }
        self.features.push(source);
        OBJECTS.check(self.features.len())
    }

    fn add_list(&mut self, list: &'a str) -> Result<()> {
        self.features
            .extend(parse_json::<Vec<&RawValue>>(self.text, list)?.into_iter().map(RawValue::get));
        OBJECTS.check(self.features.len())
    }
}

/// Reads the `crs` member of a collection, a feature or a geometry, where `PostGIS` writes it. All must agree.
pub(super) fn read_crs(members: &mut Members<'_>, crs: &mut Option<String>) -> Result<()> {
    let name = match members.take_value("crs", &mut ValueReader::default())? {
        Value::Group(crs) => {
            ["properties.name", "properties.code"].iter().find_map(|key| crs.get(key)?.to_name())
        }
        other => other.to_name(),
    };
    let Some(name) = name else { return Ok(()) };
    let first = crs.get_or_insert_with(|| name.clone());
    if *first == name
        || Crs::named(first).zip(Crs::named(&name)).is_some_and(|(a, b)| a.agrees_with(&b))
    {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "the crs {name:.80} differs from the earlier {first:.80}; convert the file to one system"
    )))
}

/// Turns the NaN and Infinity that Python writes into null, and a text sequence's record separators
/// into spaces. Every line keeps its number.
pub(super) fn made_strict(text: &str) -> String {
    const MENDS: [(&str, &str); 4] =
        [("NaN", "null"), ("-Infinity", "null"), ("Infinity", "null"), ("\u{1e}", " ")];
    let (mut strict, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(['"', 'N', 'I', '-', '\u{1e}']) {
        strict.push_str(&rest[..start]);
        rest = &rest[start..];
        let (old, new) =
            MENDS.into_iter().find(|(old, _)| rest.starts_with(old)).unwrap_or_else(|| {
                let kept = &rest[..if rest.starts_with('"') { length_of_string(rest) } else { 1 }];
                (kept, kept)
            });
        strict.push_str(new);
        rest = &rest[old.len()..];
    }
    strict + rest
}

/// The length of the string that a text starts with, with both its quotes.
fn length_of_string(text: &str) -> usize {
    let mut is_escaped = true;
    let end = text.bytes().position(|byte| {
        let is_end = !is_escaped && byte == b'"';
        is_escaped = !is_escaped && byte == b'\\';
        is_end
    });
    end.map_or(text.len(), |end| end + 1)
}
