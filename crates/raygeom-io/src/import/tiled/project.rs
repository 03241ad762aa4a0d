//! The classes in a project file, whose members are the defaults of custom properties.

use super::mark::Marks;
use crate::error::{Error, Result};
use crate::json::parse_json;
use crate::limits::{Limit, NESTING};
use crate::printable::excerpt;
use crate::properties::{Properties, Value, ValueReader};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::HashMap;

/// A class may have two members of another class, and so on, which doubles its size at each level.
const CLASS_BYTES: Limit = Limit::new(1 << 16, "bytes in the defaults of one class");
const PROJECT_BYTES: Limit = Limit::new(1 << 24, "bytes in the defaults of all classes");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProjectKeys<'a> {
    #[serde(borrow, default)]
    property_types: Vec<TypeKeys<'a>>,
}

/// A class or, without members, an enum.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TypeKeys<'a> {
    name: String,
    use_as: Option<Vec<String>>,
    #[serde(borrow, default)]
    members: Vec<MemberKeys<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MemberKeys<'a> {
    name: String,
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default)]
    property_type: String,
    #[serde(borrow)]
    value: Option<&'a RawValue>,
}

#[derive(Default)]
pub(super) struct Class {
    pub members: Properties,
    pub marks: Marks,
    /// The kinds of thing that may have this class. Without a list, all may.
    use_as: Option<Vec<String>>,
}

#[derive(Default)]
pub(super) struct Project {
    classes: HashMap<String, Class>,
    /// Stands for a class that the project does not have.
    no_class: Class,
    bytes: usize,
}

impl Project {
    pub fn parse(text: &str) -> Result<Self> {
        let ProjectKeys { property_types } = parse_json(text, text)?;
        let by_name = property_types.iter().map(|keys| (&*keys.name, keys)).collect();
        let mut project = Self::default();
        for keys in &property_types {
            let outcome = project.define(&keys.name, &by_name, 0);
            outcome.map_err(|error| error.at(format_args!("class {:?}", excerpt(&keys.name))))?;
        }
        Ok(project)
    }

    /// Defines a class, after the classes of its members.
    fn define(
        &mut self,
        name: &str,
        all: &HashMap<&str, &TypeKeys<'_>>,
        depth: usize,
    ) -> Result<()> {
        NESTING.check(depth)?;
        let Some(keys) = all.get(name).filter(|_| !self.classes.contains_key(name)) else {
            return Ok(());
        };
        let (mut members, mut bytes) = (Vec::new(), 0);
        for member in &keys.members {
            self.define(&member.property_type, all, depth + 1)?;
            let text = member.value.map_or("null", RawValue::get);
            let value = match ValueReader::default().read(text).map_err(Error::invalid)? {
                Value::Integer(number) if member.kind == "float" => Value::Float(number as f64),
                Value::Group(own) => Value::Group(
                    own.merged(&self.class(&member.property_type, &["property"]).members),
                ),
                other => other,
            };
            bytes += value.weight();
            CLASS_BYTES.check(bytes)?;
            members.push((&*member.name, value));
        }
        self.bytes += bytes;
        PROJECT_BYTES.check(self.bytes)?;
        let members: Properties = members.into_iter().collect();
        let class =
            Class { marks: Marks::of_properties(&members), members, use_as: keys.use_as.clone() };
        self.classes.insert(name.to_owned(), class);
        Ok(())
    }

    /// The class of this name, if it may be used as one of `kinds`, such as `tile`. Otherwise an empty one.
    pub fn class(&self, name: &str, kinds: &[&str]) -> &Class {
        let is_allowed = |uses: &Vec<String>| uses.iter().any(|kind| kinds.contains(&&**kind));
        let class = self.classes.get(name);
        class.filter(|class| class.use_as.as_ref().is_none_or(is_allowed)).unwrap_or(&self.no_class)
    }
}
