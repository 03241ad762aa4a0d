//! Custom properties, with their types.

use super::element::Element;
use super::project::Project;
use crate::error::Result;
use crate::limits::{LABEL_BYTES, Tally};
use crate::properties::ValueReader;
use crate::source::parse_whole;
use crate::{Properties, Value};

/// Reads properties, and counts what inheriting them copies.
pub(super) struct PropertyReader {
    pub project: Project,
    pub copied_bytes: Tally,
}

impl PropertyReader {
    pub fn new(project: Project) -> Self {
        Self { project, copied_bytes: Tally::new(&LABEL_BYTES) }
    }

    /// The properties that an element sets itself.
    pub fn own(&mut self, element: &Element) -> Result<Properties> {
        let properties =
            element.all("properties").flat_map(|properties| properties.all("property"));
        properties.map(|property| Ok((property.word("name"), self.value_of(property)?))).collect()
    }

    /// A value that does not fit its type is kept as text.
    fn value_of(&mut self, property: &Element) -> Result<Value> {
        // Text of several lines is the element's content.
        let text = property.get("value").unwrap_or(&property.text);
        let typed = match property.word("type") {
            "bool" => text.parse().ok().map(Value::Bool),
            "int" | "object" => parse_whole(text).map(Value::Integer),
            "float" => {
                text.parse().ok().filter(|number: &f64| number.is_finite()).map(Value::Float)
            }
            // In JSON, the members of a class are plain JSON too.
            "class" if text.starts_with('{') => ValueReader::default().read(text).ok(),
            "class" => Some(Value::Group(self.own(property)?)),
            "list" => {
                let items = property.all("item").map(|item| self.value_of(item));
                Some(Value::List(items.collect::<Result<_>>()?))
            }
            _ => None,
        };
        Ok(match typed {
            // A file has only the members that differ from the class's defaults.
            Some(Value::Group(changed)) => {
                let class = self.project.class(property.word("propertytype"), &["property"]);
                Value::Group(changed.over(&class.members, &mut self.copied_bytes)?)
            }
            other => other.unwrap_or_else(|| text.into()),
        })
    }
}
