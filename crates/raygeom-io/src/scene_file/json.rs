//! Shapes and labels as JSON, for the scene file and for the front ends.

use crate::{Frame, Label};
use raygeom_scene::{Polygon, Shape, Vec2};
use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};

/// A shape, and the function that converts each of its points.
pub(super) struct ShapeJson<'a, F>(pub &'a Shape, pub F);

#[derive(Serialize)]
#[serde(untagged)]
enum RoundJson<N> {
    Circle { center: [N; 2], radius: f32 },
    Capsule { start: [N; 2], end: [N; 2], radius: f32 },
}

impl<N: Serialize, F: Fn(Vec2) -> [N; 2]> Serialize for ShapeJson<'_, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(shape, convert) = self;
        let convert_all = |points: &[Vec2]| points.iter().copied().map(convert).collect::<Vec<_>>();
        let mut map = serializer.serialize_map(None)?;
        match shape {
            Shape::Box(aabb) => {
                map.serialize_entry("box", [aabb.min(), aabb.max()].map(convert).as_flattened())?;
            }
            Shape::Hull(hull) => map.serialize_entry("hull", &convert_all(hull.vertices()))?,
            Shape::Polyline(line) => {
                map.serialize_entry("polyline", &convert_all(line.vertices()))?;
            }
            Shape::Polygon(polygon) => {
                let rings: Vec<_> = polygon.rings().map(convert_all).collect();
                map.serialize_entry("polygon", &rings[0])?;
                if rings.len() > 1 {
                    map.serialize_entry("holes", &rings[1..])?;
                }
            }
            Shape::Circle(circle) => {
                let center = convert(circle.center());
                map.serialize_entry(
                    "circle",
                    &RoundJson::Circle { center, radius: circle.radius() },
                )?;
            }
            Shape::Capsule(capsule) => {
                let [start, end] = [capsule.start(), capsule.end()].map(convert);
                map.serialize_entry(
                    "capsule",
                    &RoundJson::Capsule { start, end, radius: capsule.radius() },
                )?;
            }
            other => return Err(S::Error::custom(format!("JSON has no form for {other:?}"))),
        }
        map.end()
    }
}

impl Frame {
    /// Returns a shape of the scene as the JSON of a scene file, such as `{"box": [0, 0, 4, 1]}`, but in the source's
    /// coordinates. In lon/lat or Mercator a box becomes a polygon.
    pub fn shape_to_json(&self, shape: &Shape) -> serde_json::Value {
        let polygon = match shape {
            Shape::Box(aabb) if self.is_on_earth() => {
                Polygon::new(aabb.corners()).ok().map(Shape::from)
            }
            _ => None,
        };
        serde_json::json!(ShapeJson(polygon.as_ref().unwrap_or(shape), |point| self.to_file(point)))
    }
}

pub(super) struct LabelJson<'a> {
    pub label: &'a Label,
    pub omits_empty_fields: bool,
}

impl Serialize for LabelJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Label { name, class, layer, id, row, cell, properties } = self.label;
        let is_written = |is_empty: bool| !(is_empty && self.omits_empty_fields);
        let mut map = serializer.serialize_map(None)?;
        for (key, text) in [("name", name), ("class", class), ("layer", layer), ("id", id)] {
            if is_written(text.is_empty()) {
                map.serialize_entry(key, text)?;
            }
        }
        if is_written(row.is_none()) {
            map.serialize_entry("row", row)?;
        }
        if is_written(cell.is_none()) {
            map.serialize_entry("cell", cell)?;
        }
        if is_written(properties.is_empty()) {
            map.serialize_entry("properties", properties)?;
        }
        map.end()
    }
}

impl Label {
    /// Returns the label as a JSON object with a key for each field, and the properties as plain JSON values.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::json!(LabelJson { label: self, omits_empty_fields: false })
    }
}
