//! A feature's geometry, as points, lines and polygons in the file's own coordinates.

use super::text::read_crs;
use crate::error::{Error, Result};
use crate::json::{Members, parse_json};
use crate::limits::NESTING;
use crate::source::line_of;
use glam::DVec2;
use serde::de::{
    self, Deserialize, DeserializeOwned, Deserializer, IgnoredAny, SeqAccess, Visitor,
};
use serde_json::value::RawValue;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Point,
    Line,
    Polygon,
}

impl Kind {
    /// The layer for features that name none of their own.
    pub fn layer(self) -> &'static str {
        match self {
            Self::Point => "points",
            Self::Line => "lines",
            Self::Polygon => "polygons",
        }
    }
}

/// One point, line or polygon. No ring is empty, but an empty geometry has none.
pub(super) struct Part {
    pub kind: Kind,
    pub rings: Vec<Vec<DVec2>>,
}

type Ring = Vec<Position>;

/// The parts of a feature, or of a bare geometry, whose text is `source`.
pub(super) fn of_feature(
    members: &Members<'_>,
    source: &str,
    crs: &mut Option<String>,
) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    if members.has("coordinates") || members.has("geometries") {
        read(members.text, source, 0, &mut parts, crs)?;
    } else if let Some(geometry) = members.raw("geometry") {
        read(members.text, geometry, 0, &mut parts, crs)
            .map_err(|error| error.at("\"geometry\""))?;
    }
    Ok(parts)
}

/// Adds the parts of the geometry in `source`, which is a part of `text` and may be null.
fn read(
    text: &str,
    source: &str,
    depth: usize,
    parts: &mut Vec<Part>,
    crs: &mut Option<String>,
) -> Result<()> {
    NESTING.check(depth)?;
    if source == "null" {
        return Ok(());
    }
    let mut members = Members::of(text, source)?;
    read_crs(&mut members, crs)?;
    let (kind, shapes): (_, Vec<Vec<Ring>>) = match &*members
        .take::<String>("type")?
        .unwrap_or_default()
    {
        "Point" => (Kind::Point, vec![vec![vec![coordinates(&mut members)?]]]),
        "MultiPoint" => (
            Kind::Point,
            coordinates::<Ring>(&mut members)?.into_iter().map(|point| vec![vec![point]]).collect(),
        ),
        "LineString" => (Kind::Line, vec![vec![coordinates(&mut members)?]]),
        "MultiLineString" => (
            Kind::Line,
            coordinates::<Vec<Ring>>(&mut members)?.into_iter().map(|line| vec![line]).collect(),
        ),
        "Polygon" => (Kind::Polygon, vec![coordinates(&mut members)?]),
        "MultiPolygon" => (Kind::Polygon, coordinates(&mut members)?),
        "GeometryCollection" => {
            let list: Option<Vec<&RawValue>> =
                members.raw("geometries").map_or(Ok(None), |list| parse_json(text, list))?;
            return list
                .into_iter()
                .flatten()
                .try_for_each(|inner| read(text, inner.get(), depth + 1, parts, crs));
        }
        "" if members.members.is_empty() => return Ok(()),
        other => {
            let cause = format!("{:?} is not a type of geometry", format!("{other:.40}"));
            return Err(Error::invalid(cause).at_line(line_of(text, source)));
        }
    };
    if shapes.is_empty() {
        parts.push(Part { kind, rings: Vec::new() });
    }
    for rings in shapes {
        let rings = rings
            .into_iter()
            .map(|ring| ring.into_iter().filter_map(|position| position.0).collect::<Vec<_>>());
        parts.push(Part { kind, rings: rings.filter(|ring| !ring.is_empty()).collect() });
    }
    Ok(())
}

/// Coordinates that are null are empty.
fn coordinates<T: DeserializeOwned + Default>(members: &mut Members<'_>) -> Result<T> {
    match members.raw("coordinates") {
        Some(_) => Ok(members.take("coordinates")?.unwrap_or_default()),
        None => Err(Error::invalid("a geometry needs \"coordinates\"")),
    }
}

/// The x and y of a position that is not empty. Its height and its measure may be anything.
#[derive(Default)]
struct Position(Option<DVec2>);

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(None))
    }
}

impl<'de> Visitor<'de> for Position {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a position, such as [5.1, 52.1]")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Self, A::Error> {
        let Some(x) = numbers.next_element::<Option<f64>>()? else { return Ok(Self(None)) };
        let y = numbers.next_element::<Option<f64>>()?.flatten();
        let position =
            x.zip(y).ok_or_else(|| de::Error::custom("a position needs two finite numbers"))?;
        while numbers.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Self(Some(position.into())))
    }
}
