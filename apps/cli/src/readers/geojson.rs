//! Points and their properties from GeoJSON.

use super::points::{Point, Value};
use super::records::Source;
use super::{locate, pose_at};
use anyhow::{Context, Result, bail};
use raygeom::{Crs, Map, read_points};
use serde_json::Value as Json;
use std::collections::HashMap;
use std::io::Read;

/// The names of the properties in the order in which they turn up, and the points.
pub(super) fn read(
    source: Source,
    map: &'static Map,
    degrees: f64,
    has_cone: bool,
) -> Result<(Vec<String>, Vec<Point>)> {
    let Source { mut head, mut rest, .. } = source;
    rest.read_to_end(&mut head)?;
    let (file, mut titles) = (read_points(&head)?, Titles::default());
    let (frame, crs) = (map.frame(), map.report().crs.as_deref());
    let is_stray = !frame.is_lon_lat()
        && file.features.iter().any(|(position, _)| map.diagnose_position(*position).is_some());
    // A map in degrees is taken as lon/lat even if it names a projected system.
    let is_geographic = |name: &&str| Crs::named(name).is_none_or(|crs| crs.is_geographic());
    let of_map = if frame.is_lon_lat() { crs.filter(is_geographic).or(Some(LON_LAT)) } else { crs };
    check_crs(
        file.crs.as_deref().filter(|name| Some(*name) != crs).or(is_stray.then_some(LON_LAT)),
        of_map,
    )?;
    let mut point = |(position, text): ([f64; 2], String)| {
        let feature: Json = serde_json::from_str(&text)?;
        let own = match &feature["properties"]["heading"] {
            heading if has_cone && !heading.is_null() => {
                heading.as_f64().context("its heading is not a number")?
            }
            _ => 0.0,
        };
        let pose = pose_at(locate(map, position)?, degrees + own)?;
        anyhow::Ok(Point { pose, position, others: titles.values_of(&feature) })
    };
    let rows = file.features.into_iter().enumerate();
    let points =
        rows.map(|(row, feature)| point(feature).with_context(|| format!("feature {row}")));
    let points = points.collect::<Result<_>>()?;
    Ok((titles.in_order, points))
}

/// What GeoJSON is in, unless it names another system.
const LON_LAT: &str = "EPSG:4326";

/// Refuses points in another system than the map's. A change of datum needs grids that raygeom does not have.
fn check_crs(of_points: Option<&str>, of_map: Option<&str>) -> Result<()> {
    let Some((of_points, of_map)) = of_points.zip(of_map) else { return Ok(()) };
    let systems = Crs::named(of_points).zip(Crs::named(of_map));
    if of_points != of_map && !systems.is_some_and(|(points, map)| points.agrees_with(&map)) {
        bail!(
            "the points are in {of_points:.80}, but the map is in {of_map:.80}; convert them in QGIS, or with GDAL's ogr2ogr -t_srs"
        );
    }
    Ok(())
}

#[derive(Default)]
struct Titles {
    in_order: Vec<String>,
    columns: HashMap<String, usize>,
}

impl Titles {
    /// A feature's own `id` is a column too, unless a property has that name.
    fn values_of(&mut self, feature: &Json) -> Vec<Value> {
        let id = feature.get("id").map(|id| ("id", id));
        let properties = feature["properties"].as_object().into_iter().flatten();
        let mut values = Vec::new();
        for (title, value) in
            id.into_iter().chain(properties.map(|(title, value)| (title.as_str(), value)))
        {
            let column = *self.columns.entry(title.to_owned()).or_insert_with(|| {
                self.in_order.push(title.to_owned());
                self.in_order.len() - 1
            });
            values.resize(values.len().max(column + 1), Value::Empty);
            values[column] = match value {
                Json::Null => Value::Empty,
                Json::Bool(_) | Json::Number(_) => Value::Literal(value.to_string()),
                Json::String(text) => Value::Text(text.clone()),
                Json::Array(_) | Json::Object(_) => Value::Text(value.to_string()),
            };
        }
        values
    }
}
