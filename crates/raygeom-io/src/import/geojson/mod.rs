//! GeoJSON. It is read in `f64`, moved to a local origin, projected, and only then narrowed.

mod geometry;
mod points;
mod text;

pub use points::{Points, read_points};

use super::gather::{Gather, Layer};
use super::importer::{Importer, Input};
use crate::advice::{Advice, Setting};
use crate::contents::Contents;
use crate::crs::Crs;
use crate::error::{Error, Result};
use crate::frame::Origin;
use crate::framing::{extent, frame_on_earth, precision_warning};
use crate::json::Members;
use crate::named_files::NamedFiles;
use crate::osm::{OsmRole, check_table};
use crate::properties::ValueReader;
use crate::source::line_of;
use crate::{Frame, Label, Options, Properties, Solid, Value};
use geometry::{Kind, Part};
use glam::DVec2;
use raygeom_scene::{Polygon, Polyline, Pose, Shape, Vec2};
use text::Collection;

pub(crate) const IMPORTER: Importer = Importer { recognises, read };

struct Feature<'a> {
    source: &'a str,
    label: Label,
    role: OsmRole,
    parts: Vec<(Layer, Part)>,
}

fn recognises(input: &Input<'_>) -> bool {
    match &input.json {
        Some(file) => {
            let keys = ["features", "geometry", "geometries", "coordinates"];
            file.has("type") && keys.iter().any(|key| file.has(key))
        }
        // A record separator comes before each feature of a GeoJSON text sequence.
        None => {
            input.starts_with(&['{', '[', '\u{1e}'])
                && (input.has_key("coordinates") || input.text.contains("\"Feature"))
        }
    }
}

fn read(input: Input<'_>, options: &Options, _: &mut NamedFiles<'_>) -> Result<Contents> {
    match input.json {
        Some(members) => read_collection(Collection::of_members(members)?, options),
        None => read_collection(Collection::of_sequence(&text::made_strict(input.text))?, options),
    }
}

fn read_collection(
    Collection { text, features, mut crs }: Collection<'_>,
    options: &Options,
) -> Result<Contents> {
    let (mut gather, mut values) = (Gather::new(options), ValueReader::default());
    let read = |(source, row)| {
        read_feature(text, source, row, &mut values, &mut crs, &mut gather)
            .map_err(|error| error.at(format_args!("feature {row}")))
    };
    let features: Vec<_> = features.into_iter().zip(0..).map(read).collect::<Result<_>>()?;
    let advice = Advice::new(Setting::ExtraLayer, "takes every polygon and line on a layer");
    if !options.selects_objects() {
        let polygons = features
            .iter()
            .filter(|feature| feature.parts.iter().any(|(_, part)| part.kind == Kind::Polygon));
        check_table(polygons.map(|feature| &feature.label))
            .map_err(|error| error.with_advice(advice.clone()))?;
    }
    let frame = choose_frame(&features, crs.as_deref().and_then(Crs::named), &mut gather)?;
    gather.report.crs = crs;

    let mut reach = 0f32;
    for feature in features {
        let (source, row) = (feature.source, feature.label.row.unwrap_or_default());
        reach = reach.max(add_feature(feature, &frame, &mut gather).map_err(|error| {
            error.at_line(line_of(text, source)).at(format_args!("feature {row}"))
        })?);
    }
    precision_warning(reach.into(), &frame).into_iter().for_each(|warning| gather.warn(warning));
    gather.finish(frame, advice)
}

/// The frame about the middle of what is solid by default, so that it is the same under all options, and
/// a ferry route or a border does not draw it away from the buildings.
fn choose_frame(
    features: &[Feature<'_>],
    crs: Option<Crs<'_>>,
    gather: &mut Gather<'_>,
) -> Result<Frame> {
    let positions = |takes_all: bool| {
        let features = features.iter().filter(move |feature| takes_all || feature.role.is_solid());
        let parts = features.flat_map(|feature| &feature.parts).map(|(_, part)| part);
        let shapes = parts.filter(|part| part.kind != Kind::Point);
        shapes.flat_map(|part| part.rings.iter().flatten().copied())
    };
    let positions = positions(positions(false).next().is_none());
    if !gather.options.planar
        && let Some(frame) = frame_on_earth(positions.clone(), crs, &mut gather.report)?
    {
        return Ok(frame);
    }
    let middle = extent(positions).map(|(min, max)| min.midpoint(max).round());
    Ok(Frame::default().with_origin(middle.map_or(Origin::Same, |at| Origin::Offset(at.into()))))
}

/// Adds the parts that are taken, and gives how far they reach from the origin.
fn add_feature(feature: Feature<'_>, frame: &Frame, gather: &mut Gather<'_>) -> Result<f32> {
    let (Feature { label, role, parts, .. }, options, mut reach) = (feature, gather.options, 0f32);
    let role = if role.is_solid() || options.conditions.is_empty() {
        role
    } else {
        OsmRole::of(&label, |key| {
            options.names_property(key) || (key == "roof" && options.names_roofs())
        })
    };
    for (layer, Part { kind, rings }) in parts {
        let project =
            |ring: &Vec<DVec2>| ring.iter().map(|&at| frame.to_scene(at.into())).collect();
        let rings: Vec<Vec<Vec2>> = rings.iter().map(project).collect();
        match role {
            _ if kind == Kind::Point => add_marker(layer, rings[0][0], &label, gather)?,
            _ if !gather.takes(layer, 1) || !gather.admits(layer, &label, 1) => {}
            OsmRole::LeftOut(reason) if !gather.is_picked(layer) => gather.skip(layer, reason, 1),
            _ => {
                reach = rings.iter().flatten().map(|point| point.length()).fold(reach, f32::max);
                for shape in shapes_of(kind, role, rings, frame, options.solid)? {
                    gather.add(layer, shape, label.clone())?;
                }
            }
        }
    }
    Ok(reach)
}

fn add_marker(layer: Layer, point: Vec2, label: &Label, gather: &mut Gather<'_>) -> Result<()> {
    if Pose::new(point, 0.0).is_ok() {
        return gather.add_marker(layer, point, label.clone());
    }
    gather.skip(layer, "points that are too far from the rest", 1);
    Ok(())
}

fn shapes_of(
    kind: Kind,
    role: OsmRole,
    rings: Vec<Vec<Vec2>>,
    frame: &Frame,
    solid: Option<Solid>,
) -> Result<Vec<Shape>> {
    if frame.is_on_earth() && rings.iter().flatten().any(|point| point.is_nan()) {
        return Err(Error::unsupported(
            "the file spans more than half the earth; cut it to one region",
        )
        .with_advice(Advice::new(Setting::Planar, "takes plain x and y")));
    }
    let is_filled = if kind == Kind::Polygon {
        role.fills_polygon(solid)
    } else {
        role.fills_line(&rings[0], solid)
    };
    if is_filled {
        return Ok(vec![Polygon::from_rings(rings)?.into()]);
    }
    let wall = |mut ring: Vec<Vec2>| {
        if kind == Kind::Polygon && ring.first() != ring.last() {
            ring.push(ring[0]);
        }
        Ok(Polyline::new(ring)?.into())
    };
    rings.into_iter().map(wall).collect()
}

fn read_feature<'a>(
    text: &'a str,
    source: &'a str,
    row: u32,
    values: &mut ValueReader,
    crs: &mut Option<String>,
    gather: &mut Gather<'_>,
) -> Result<Feature<'a>> {
    let mut members = Members::of(text, source)?;
    let properties = match members.take_value("properties", values)? {
        Value::Group(properties) => properties,
        _ => Properties::default(),
    };
    let first_of = |keys: &[&str]| keys.iter().find_map(|key| properties.get(key)?.to_name());
    let id =
        members.take_value("id", values)?.to_name().or_else(|| first_of(&["id", "@id", "osm_id"]));
    let name = first_of(&["name", "Name", "NAME", "names.primary"]).or_else(|| id.clone());
    let class = first_of(&["class", "building", "type"]).unwrap_or_default();
    // In OpenStreetMap a numeric `layer` is a height, not a name.
    let own_layer = first_of(&["layer", "Layer"]).filter(|name| name.parse::<f64>().is_err());
    let own_layer = own_layer.map(|name| gather.layer(&name));

    let found = geometry::of_feature(&members, source, crs)?;
    if found.is_empty() {
        let layer = own_layer.unwrap_or_else(|| gather.layer("other"));
        gather.skip(layer, "features without geometry", 1);
    }
    let mut parts = Vec::with_capacity(found.len());
    for part in found {
        let layer = own_layer.unwrap_or_else(|| gather.layer(part.kind.layer()));
        if part.rings.is_empty() {
            gather.skip(layer, "empty geometries", 1);
        } else {
            parts.push((layer, part));
        }
    }
    let (name, id) = (name.unwrap_or_else(|| format!("feature {row}")), id.unwrap_or_default());
    let label = Label { name, class, id, row: Some(row), properties, ..Label::default() };
    Ok(Feature { source, role: OsmRole::of(&label, |_| false), label, parts })
}
