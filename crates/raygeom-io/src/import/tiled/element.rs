//! One tree for both of Tiled's syntaxes. It has the XML's shape, and JSON is bent to fit.

use crate::error::{Error, Result};
use crate::import::xml;
use crate::json::{Members, parse_json};
use crate::limits::NESTING;
use crate::printable::excerpt;
use crate::source::parse_whole;
use serde_json::value::RawValue;
use std::str::FromStr;

#[derive(Default)]
pub(super) struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The JSON members that are null, a list or an object, where an attribute would be a scalar.
    non_scalars: Vec<String>,
}

impl Element {
    pub fn parse(text: &str) -> Result<Self> {
        if text.trim_start().starts_with('{') {
            Self::from_json("", text, text, 0)
        } else {
            Ok(Self::from_xml(xml::parse(text)?.root_element()))
        }
    }

    fn from_xml(node: roxmltree::Node<'_, '_>) -> Self {
        Self {
            tag: node.tag_name().name().to_owned(),
            attributes: node
                .attributes()
                .map(|attribute| (attribute.name().to_owned(), attribute.value().to_owned()))
                .collect(),
            children: node
                .children()
                .filter(roxmltree::Node::is_element)
                .map(Self::from_xml)
                .collect(),
            text: node.text().unwrap_or_default().trim().to_owned(),
            non_scalars: Vec::new(),
        }
    }

    fn from_json(tag: &str, text: &str, part: &str, depth: usize) -> Result<Self> {
        NESTING.check(depth)?;
        let mut element = Self::named(tag);
        let nested = |tag: &str, part: &str| Self::from_json(tag, text, part, depth + 1);
        let list = |tag: &str, part: &str| -> Result<Vec<Self>> {
            parse_json::<Vec<&RawValue>>(text, part)?
                .into_iter()
                .map(|item| nested(tag, item.get()))
                .collect()
        };
        for (key, value) in Members::of(text, part)?.members {
            let (key, value) = (&*key, value.get());
            match (key, value.as_bytes()[0]) {
                ("data", b'[') => element.text = value[1..value.len() - 1].to_owned(),
                ("data", b'"') => element.text = parse_json(text, value)?,
                ("layers", b'[') => element
                    .children
                    .extend(list("layer", value)?.into_iter().map(Self::with_tag_from_type)),
                ("tilesets" | "tiles" | "objects" | "chunks", b'[') => {
                    element.children.extend(list(&key[..key.len() - 1], value)?);
                }
                ("properties", b'[') => element
                    .children
                    .push(Self { children: list("property", value)?, ..Self::named(key) }),
                ("polygon" | "polyline", b'[') => {
                    let points = list("", value)?
                        .into_iter()
                        .map(|point| format!("{},{} ", point.word("x"), point.word("y")));
                    element.children.push(Self {
                        attributes: vec![("points".into(), points.collect())],
                        ..Self::named(key)
                    });
                }
                ("value", b'[') => element.children.extend(list("item", value)?),
                ("value", b'{') => element.attributes.push((key.to_owned(), value.to_owned())),
                ("ellipse" | "point" | "capsule", b't') => element.children.push(Self::named(key)),
                ("properties" | "tiles" | "tileproperties", b'{') if value.contains(':') => {
                    return Err(Error::unsupported(
                        "this is the JSON of Tiled 1.1 or older, which the json1 plugin also writes; export it with a newer Tiled and without that plugin",
                    ));
                }
                ("objectgroup" | "object" | "tileset" | "tileoffset" | "grid" | "text", b'{') => {
                    element.children.push(nested(key, value)?);
                }
                (_, b'"') => element.attributes.push((key.to_owned(), parse_json(text, value)?)),
                (_, b'{' | b'[' | b'n') => element.non_scalars.push(key.to_owned()),
                _ => element.attributes.push((key.to_owned(), value.to_owned())),
            }
        }
        Ok(element)
    }

    fn named(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    /// In JSON a layer's `type` is its tag, where for anything else it is the class.
    fn with_tag_from_type(mut self) -> Self {
        self.tag = self.word("type").replace("tilelayer", "layer");
        self.attributes.retain(|(key, _)| key != "type");
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    /// An attribute, or nothing.
    pub fn word(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// Its kind and its name, for messages.
    pub fn place(&self, kind: &str) -> String {
        format!("{kind} {:?}", excerpt(self.word("name")))
    }

    pub fn class(&self) -> Option<&str> {
        [self.word("class"), self.word("type")].into_iter().find(|class| !class.is_empty())
    }

    fn parsed<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let invalid = |value| Error::invalid(format!("{:?} is not a valid {key}", excerpt(value)));
        self.get(key).map(|value| parse(value.trim()).ok_or_else(|| invalid(value))).transpose()
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        // JavaScript writes NaN as null, so null does not mean the default.
        if self.non_scalars.iter().any(|own| own == key) {
            return Err(Error::invalid(format!("{key} is null or otherwise not a number")));
        }
        self.parsed(key, |value| value.parse().ok())
    }

    pub fn whole<T: FromStr + TryFrom<i64>>(&self, key: &str) -> Result<Option<T>> {
        self.parsed(key, parse_whole)
    }

    pub fn required_whole<T: FromStr + TryFrom<i64>>(&self, key: &str) -> Result<T> {
        self.whole(key)?.ok_or_else(|| missing(key))
    }

    pub fn required(&self, key: &str) -> Result<f64> {
        self.number(key)?.ok_or_else(|| missing(key))
    }

    /// Two attributes as a vector. A missing one is 0.
    pub fn pair(&self, [x, y]: [&str; 2]) -> Result<glam::DVec2> {
        Ok(glam::DVec2::new(self.number(x)?.unwrap_or(0.0), self.number(y)?.unwrap_or(0.0)))
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// How many elements it is, with all those inside it.
    pub fn count(&self) -> usize {
        1 + self.children.iter().map(Self::count).sum::<usize>()
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }
}

fn missing(key: &str) -> Error {
    Error::invalid(format!("{key} is missing"))
}
