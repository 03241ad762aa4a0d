//! `raygeom info`.

use crate::input::SceneArgs;
use crate::output::Format;
use anyhow::Result;
use raygeom::{Printable, Shape, make_json_printable};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

/// The summary names this many of the properties.
const MOST_LISTED: usize = 30;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    scene: SceneArgs,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<()> {
    let map = args.scene.open_quietly()?;
    let (scene, frame, report) = (map.scene(), map.frame(), map.report());
    let format = map.format().map_or_default(|format| format.to_string());
    let (mut shapes, mut vertices) = (BTreeMap::<_, usize>::new(), 0);
    for (_, object) in scene.iter() {
        let (kind, corners) = describe(object.shape());
        *shapes.entry(kind).or_default() += 1;
        vertices += corners;
    }
    let bounds = map.get_bounds();
    let tree = scene.stats();

    let mut out = io::stdout().lock();
    if args.format == Format::Json {
        let layers = report.layers.iter().map(|layer| {
            json!({"name": layer.name, "mask": layer.mask, "objects": layer.objects, "markers": layer.markers, "regions": layer.regions, "skipped": layer.skipped})
        });
        let markers = map.markers().iter().map(|marker| {
            let mut json = marker.label.to_json();
            [json["x"], json["y"]] = marker.position.map(Into::into);
            json
        });
        let regions = map.copy_regions();
        let regions = regions.scene().iter().map(|(_, region)| {
            let (mut json, bounds) = (region.data().to_json(), region.world_shape().bounds());
            json["bounds"] = [bounds.min(), bounds.max()]
                .map(|corner| frame.to_file(corner))
                .as_flattened()
                .into();
            json
        });
        let summary = json!({
            "format": format, "coordinates": frame.to_string(), "unit": report.unit, "objects": scene.len(),
            "shapes": shapes, "vertices": vertices, "bounds": bounds,
            "nodes": tree.nodes, "depth": tree.depth,
            "layers": layers.collect::<Vec<_>>(), "warnings": report.warnings,
            "tile_size": map.tile_size().map(|size| size.to_array()), "markers": markers.collect::<Vec<_>>(),
            "regions": regions.collect::<Vec<_>>(),
        });
        return Ok(writeln!(out, "{}", make_json_printable(&summary.to_string()))?);
    }
    writeln!(out, "format:      {format}\ncoordinates: {frame}")?;
    let kinds: Vec<_> = shapes.iter().map(|(kind, count)| format!("{kind}: {count}")).collect();
    let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
    writeln!(out, "objects:     {}{kinds}\nvertices:    {vertices}", scene.len())?;
    if let Some(bounds) = bounds {
        let show = |value: f64| {
            if frame.is_identity() { (value as f32).to_string() } else { format!("{value:.7}") }
        };
        let [min_x, min_y, max_x, max_y] = bounds.map(show);
        writeln!(out, "bounds:      {min_x}, {min_y} to {max_x}, {max_y}")?;
    }
    if let Some(size) = map.tile_size() {
        writeln!(out, "tile size:   {} × {}", size.x, size.y)?;
    }
    let labels = scene
        .iter()
        .map(|(_, object)| object.data())
        .chain(map.markers().iter().map(|marker| &marker.label));
    let properties: BTreeSet<_> =
        labels.flat_map(|label| label.properties.iter()).map(|(name, _)| name).collect();
    if !properties.is_empty() {
        let listed: Vec<_> =
            properties.iter().take(MOST_LISTED).map(|name| format!("{name:.60}")).collect();
        let more = if properties.len() > MOST_LISTED { ", and more" } else { "" };
        writeln!(out, "properties:  {}{more}", Printable(listed.join(", ")))?;
    }
    Ok(write!(out, "tree:        {} nodes, depth {}\n{report}", tree.nodes, tree.depth)?)
}

/// A shape's key in the scene file, and its number of vertices.
fn describe(shape: &Shape) -> (&'static str, usize) {
    match shape {
        Shape::Box(_) => ("box", 4),
        Shape::Hull(hull) => ("hull", hull.vertices().len()),
        Shape::Polygon(polygon) => ("polygon", polygon.vertices().len()),
        Shape::Polyline(polyline) => ("polyline", polyline.vertices().len()),
        Shape::Circle(_) => ("circle", 0),
        Shape::Capsule(_) => ("capsule", 0),
        _ => ("other", 0),
    }
}
