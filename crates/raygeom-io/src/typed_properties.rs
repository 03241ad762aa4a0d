//! The `serde` form of a label's properties, which is kept from release to release.
//!
//! Each value is tagged with its type. The plain form that [`Value`] writes as JSON cannot be read back from a
//! format such as bincode, which does not describe itself.

use crate::{Properties, Value};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

type Entries = Vec<(String, Typed)>;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
enum Typed {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    List(Vec<Typed>),
    Group(Entries),
}

fn entries_of(properties: &Properties) -> Entries {
    properties.iter().map(|(name, value)| (name.to_owned(), value.into())).collect()
}

fn properties_of(entries: Entries) -> Properties {
    entries.into_iter().map(|(name, typed)| (name, typed.into_value())).collect()
}

impl From<&Value> for Typed {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Integer(number) => Self::Integer(*number),
            Value::Float(number) => Self::Float(*number),
            Value::Text(text) => Self::Text(text.clone()),
            Value::List(items) => Self::List(items.iter().map(Self::from).collect()),
            Value::Group(group) => Self::Group(entries_of(group)),
        }
    }
}

impl Typed {
    fn into_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(flag),
            Self::Integer(number) => Value::Integer(number),
            Self::Float(number) => Value::Float(number),
            Self::Text(text) => Value::Text(text),
            Self::List(items) => Value::List(items.into_iter().map(Self::into_value).collect()),
            Self::Group(entries) => Value::Group(properties_of(entries)),
        }
    }
}

pub(crate) fn serialize<S: Serializer>(
    properties: &Properties,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    entries_of(properties).serialize(serializer)
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Properties, D::Error> {
    Entries::deserialize(deserializer).map(properties_of)
}
