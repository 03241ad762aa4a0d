use crate::properties::{Properties, Value};
use raygeom_scene::Vec2;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// An imported object's name, class, layer, id and properties, for tracing a hit back to its file.
///
/// A field that the file does not give is empty or `None`. `Label` implements `serde`'s traits, so
/// with the `serde` feature of `raygeom-scene` a whole imported scene can be saved for rollback.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Label {
    /// The object's name in the file or, if it has none, its id or its location in the file.
    pub name: String,
    /// The object's class or type in the file, or empty if it has none.
    pub class: String,
    /// The name of the layer that the object came from.
    pub layer: String,
    /// The id of the GeoJSON feature, Tiled object or SVG element, or empty if it has none. This is
    /// not the scene's `ObjectId`.
    pub id: String,
    /// The index of the object's feature in a GeoJSON file, from 0, or `None` if it came from no
    /// feature.
    ///
    /// Use it to join hits to a table of that file. All parts of one feature have the same row.
    pub row: Option<u32>,
    /// The column and row of the object's tile or cell, or `None` if the object is not a tile or
    /// was merged from several.
    pub cell: Option<[i32; 2]>,
    /// The object's custom properties in the file, such as Tiled properties or OpenStreetMap tags.
    #[serde(with = "crate::typed_properties")]
    pub properties: Properties,
}

impl Label {
    /// Creates a label with this name, and every other field empty.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// Its properties, and then the tags where exports of OpenStreetMap put them: in a group `tags` or
    /// `source_tags`, or in GDAL's `other_tags`, which is text such as `"height"=>"9","layer"=>"1"`.
    pub(crate) fn tags(&self) -> impl Iterator<Item = (&str, Cow<'_, Value>)> {
        let groups = ["tags", "source_tags"].into_iter().filter_map(|name| {
            match self.properties.get(name)? {
                Value::Group(tags) => Some(tags),
                _ => None,
            }
        });
        let own = [&self.properties].into_iter().chain(groups).flat_map(Properties::iter);
        let text = self.properties.get("other_tags").and_then(Value::as_str).unwrap_or_default();
        let pairs =
            text.trim_matches('"').split("\",\"").filter_map(|pair| pair.split_once("\"=>\""));
        own.map(|(key, value)| (key, Cow::Borrowed(value)))
            .chain(pairs.map(|(key, value)| (key, Cow::Owned(value.into()))))
    }

    /// A property by its name or its path, or else one of the [`tags`](Self::tags).
    pub(crate) fn tag(&self, key: &str) -> Option<Cow<'_, Value>> {
        let in_tags = || Some(self.tags().find(|(own, _)| *own == key)?.1);
        self.properties.get(key).map(Cow::Borrowed).or_else(in_tags)
    }

    /// The bytes of text that each copy of it takes.
    pub(crate) fn text_bytes(&self) -> usize {
        self.name.len() + self.class.len() + self.layer.len() + self.id.len()
    }
}

/// A labelled point in a map, such as a spawn point. Markers block nothing, and are not in the
/// scene.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Marker {
    /// The marker's position, in scene coordinates.
    pub position: Vec2,
    /// The marker's name, class, layer and properties in the file.
    pub label: Label,
}

impl Marker {
    /// Creates a marker at `position`, in scene coordinates.
    pub fn new(position: impl Into<Vec2>, label: Label) -> Self {
        Self { position: position.into(), label }
    }
}
