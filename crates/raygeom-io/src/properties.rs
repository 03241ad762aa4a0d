//! The custom properties of an object, a tile, a feature or a marker.

use crate::limits::Tally;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};
use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

/// The value of a custom property. `Display` gives text unquoted, and any other value as JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// A null element of a list. A property whose whole value is null is omitted instead.
    Null,
    /// A boolean.
    Bool(bool),
    /// An integer. A JSON integer that fits `u64` but not `i64` is stored as [`Text`](Self::Text),
    /// so that no digit is lost.
    Integer(i64),
    /// A floating-point number.
    Float(f64),
    /// A string. Tiled's colour and file properties are also stored as text.
    Text(String),
    /// A list of values, such as a JSON array.
    List(Vec<Value>),
    /// Nested properties: a JSON object, or an instance of a Tiled class.
    Group(Properties),
}

impl Value {
    /// Returns the value of a boolean, or `None` for any other type.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(flag) = *self { Some(flag) } else { None }
    }

    /// Returns the value of an integer, or of a whole float such as `3.0` within ±2⁵³. Otherwise
    /// returns `None`.
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Integer(number) => Some(number),
            Self::Float(number) => whole_number(number),
            _ => None,
        }
    }

    /// Returns the value of an integer or a float, or `None` for any other type.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Integer(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Returns the string of a text value, or `None` for any other type.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Whether it is anything but false, `no` or empty. Tables give every row every column, and
    /// OpenStreetMap says `building=no` of what is not one.
    pub(crate) fn is_set(&self) -> bool {
        self.as_bool() != Some(false)
            && !matches!(self.as_str(), Some("" | "no" | "false" | "False"))
    }

    /// About how many bytes a full copy would take.
    pub(crate) fn weight(&self) -> usize {
        size_of::<Entry>()
            + match self {
                Self::Text(text) => text.len(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                Self::Group(group) => group.weight(),
                _ => 0,
            }
    }

    /// A number or a text that is not empty, which can serve as a name.
    pub(crate) fn to_name(&self) -> Option<String> {
        let is_name = matches!(self, Self::Integer(_) | Self::Float(_) | Self::Text(_));
        is_name.then(|| self.to_string()).filter(|name| !name.is_empty())
    }
}

/// Beyond 2⁵³ an `f64` no longer holds every whole number, so it may not be the one that was meant.
pub(crate) fn whole_number(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() <= (1u64 << 53) as f64).then_some(number as i64)
}

/// Floats are compared by their bits, so that every value is equal to itself.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Integer(a), Self::Integer(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Group(a), Self::Group(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
value_from!(bool => Bool, i32 => Integer, i64 => Integer, f64 => Float, &str => Text, String => Text);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            other => f.write_str(&serde_json::to_string(other).map_err(|_| fmt::Error)?),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Bool(flag) => flag.serialize(serializer),
            Self::Integer(number) => number.serialize(serializer),
            Self::Float(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Group(group) => group.serialize(serializer),
        }
    }
}

type Entry = (Arc<str>, Value);

/// The custom properties of an object or a marker: a map from names to values, sorted by name.
/// Clones share their storage, so cloning is cheap.
///
/// ```
/// use raygeom_io::{Properties, Value};
///
/// let properties = Properties::from_iter([("damage", Value::from(3)), ("lethal", true.into())]);
/// assert_eq!(properties.get("damage").and_then(Value::as_i64), Some(3));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(Arc<[Entry]>);

impl Properties {
    /// Returns the value of the property with this name, or `None` if there is none. A dotted path
    /// such as `body.mass` looks inside a [group](Value::Group).
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.own(name).or_else(|| match name.split_once('.') {
            Some((outer, inner)) if let Some(Value::Group(group)) = self.own(outer) => {
                group.get(inner)
            }
            _ => None,
        })
    }

    fn own(&self, name: &str) -> Option<&Value> {
        let position = self.0.binary_search_by(|(key, _)| (**key).cmp(name)).ok()?;
        Some(&self.0[position].1)
    }

    /// Iterates over the names and values, sorted by name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// Returns the number of properties. A group counts as one.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// True if there are no properties.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The [`merged`](Self::merged) properties. If that takes a copy, its bytes are counted.
    pub(crate) fn over(&self, inherited: &Self, copied: &mut Tally) -> crate::error::Result<Self> {
        if self.is_empty() || inherited.is_empty() {
            return Ok(if self.is_empty() { inherited } else { self }.clone());
        }
        copied.add(self.weight() + inherited.weight()).map(|()| self.merged(inherited))
    }

    /// These, and those of `inherited` that they do not replace. Groups of one name are merged in their turn.
    pub(crate) fn merged(&self, inherited: &Self) -> Self {
        let own = self.0.iter().map(|(name, value)| match (value, inherited.own(name)) {
            (Value::Group(own), Some(Value::Group(base))) => {
                (name.clone(), Value::Group(own.merged(base)))
            }
            _ => (name.clone(), value.clone()),
        });
        inherited.0.iter().cloned().chain(own).collect()
    }

    fn weight(&self) -> usize {
        self.0.iter().map(|(_, value)| value.weight()).sum()
    }
}

/// Collects names and values. If a name repeats, the last value wins. Null values are omitted.
impl<K: Into<Arc<str>>> FromIterator<(K, Value)> for Properties {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        let mut entries: Vec<Entry> =
            entries.into_iter().map(|(name, value)| (name.into(), value)).collect();
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        entries.retain(|(_, value)| *value != Value::Null);
        if entries.is_empty() { Self::default() } else { Self(entries.into()) }
    }
}

impl Serialize for Properties {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Properties {
    /// Parses a table that is given as a JSON list of objects, and returns the properties of each row.
    ///
    /// # Errors
    /// If `json` is not a valid JSON list.
    pub fn parse_rows(json: &str) -> Result<Vec<Self>, crate::Error> {
        let get_properties =
            |row| if let Value::Group(group) = row { group } else { Self::default() };
        match ValueReader::default().read(json).map_err(crate::Error::invalid)? {
            Value::List(rows) => Ok(rows.into_iter().map(get_properties).collect()),
            _ => Err(crate::Error::invalid("the table is not a JSON list")),
        }
    }
}

/// Reads values from JSON. The rows of a table repeat their names, so it keeps one copy of each.
#[derive(Default)]
pub(crate) struct ValueReader {
    names: HashSet<Arc<str>>,
}

impl ValueReader {
    pub fn read(&mut self, json: &str) -> serde_json::Result<Value> {
        self.deserialize(&mut serde_json::Deserializer::from_str(json))
    }

    fn shared(&mut self, name: String) -> Arc<str> {
        self.names.get(&*name).cloned().unwrap_or_else(|| {
            let name = Arc::<str>::from(name);
            self.names.insert(name.clone());
            name
        })
    }
}

impl<'de> DeserializeSeed<'de> for &mut ValueReader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut ValueReader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(i64::try_from(number).map_or_else(|_| number.to_string().into(), Value::Integer))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| list.next_element_seed(&mut *self).transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some(name) = map.next_key()? {
            entries.push((self.shared(name), map.next_value_seed(&mut *self)?));
        }
        Ok(Value::Group(entries.into_iter().collect()))
    }
}
