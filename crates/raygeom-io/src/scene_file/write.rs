use super::json::{LabelJson, ShapeJson};
use crate::atomic::{write_atomically, write_buffered};
use crate::frame::Origin;
use crate::printable::make_json_printable;
use crate::projection::Projection;
use crate::{Error, Frame, Label, Marker, YAxis};
use raygeom_scene::{Object, Pose, Scene, Shape, Vec2};
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

/// Saves a scene and its frame as a raygeom scene file, from which [`open`](crate::open) restores
/// every coordinate exactly.
///
/// The save is atomic: if it fails or is interrupted, an existing file is left intact. To save a
/// map's markers and regions too, use [`Opened::save`](crate::Opened::save).
///
/// # Errors
/// If the file cannot be written.
pub fn save(path: impl AsRef<Path>, scene: &Scene<Label>, frame: &Frame) -> Result<(), Error> {
    save_objects(path.as_ref(), objects_of(scene), frame, &Extras::default())
}

/// Writes a scene and its frame to any writer, as the JSON text of a raygeom scene file.
///
/// # Errors
/// If the writer fails.
pub fn write(out: impl Write, scene: &Scene<Label>, frame: &Frame) -> io::Result<()> {
    write_buffered(out, |out| write_objects(out, &objects_of(scene), frame, &Extras::default()))
}

/// What a scene file holds besides its objects and its frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extras {
    /// See [`Opened::markers`](crate::Opened::markers).
    pub markers: Vec<Marker>,
    /// See [`Opened::regions`](crate::Opened::regions).
    pub regions: Vec<Object<Label>>,
    /// See [`Opened::tile_size`](crate::Opened::tile_size).
    pub tile_size: Option<Vec2>,
    /// See [`Opened::grid_corners`](crate::Opened::grid_corners).
    pub grid_corners: Option<[Vec2; 4]>,
    /// The name and the mask of each layer that the objects' labels do not give, such as an empty one.
    pub layers: Vec<(String, u64)>,
    /// See [`Report::crs`](crate::Report::crs).
    pub crs: Option<String>,
    /// See [`Opened::anchors`](crate::Opened::anchors).
    pub anchors: BTreeMap<usize, [f64; 2]>,
}

pub(crate) fn objects_of(scene: &Scene<Label>) -> Vec<&Object<Label>> {
    scene.iter().map(|(_, object)| object).collect()
}

/// Saves a scene file of objects that are not in a scene.
pub(crate) fn save_objects(
    path: &Path,
    objects: Vec<&Object<Label>>,
    frame: &Frame,
    extras: &Extras,
) -> Result<(), Error> {
    write_atomically(path, |out| write_objects(out, &objects, frame, extras))
}

/// The lowest version that holds a file, so that an older release either reads the same geometry or
/// refuses the file by name.
fn version_of(objects: &[&Object<Label>], frame: &Frame) -> u64 {
    match frame.origin {
        Origin::OnEarth(_, projection) if projection != Projection::Degrees => 3,
        _ if objects.iter().any(|object| matches!(object.shape(), Shape::Capsule(_))) => 2,
        _ => 1,
    }
}

/// Writes the text of a scene file of objects that need not be in a scene.
///
/// # Errors
/// If the writer fails.
pub fn write_objects(
    out: &mut dyn Write,
    objects: &[&Object<Label>],
    frame: &Frame,
    extras: &Extras,
) -> io::Result<()> {
    write!(out, "{{\"raygeom\": {}, ", version_of(objects, frame))?;
    if frame.y_axis() == YAxis::Down {
        write!(out, "\"y_axis\": \"down\", ")?;
    }
    match frame.origin {
        Origin::Same => {}
        Origin::Offset(origin) => write!(out, "\"origin\": {{\"offset\": {origin:?}}}, ")?,
        Origin::OnEarth(origin, projection) => {
            write!(out, "\"origin\": {{\"lon_lat\": {origin:?}}}, ")?;
            if projection != Projection::Degrees {
                write!(out, "\"projection\": {}, ", serde_json::to_string(&projection)?)?;
            }
        }
    }
    if let Some(crs) = &extras.crs {
        write!(out, "\"crs\": {}, ", make_json_printable(&serde_json::to_string(crs)?))?;
    }
    if let Some(size) = extras.tile_size {
        write!(out, "\"tile_size\": {}, ", serde_json::to_string(&size.to_array())?)?;
    }
    if let Some(corners) = extras.grid_corners {
        write!(
            out,
            "\"grid_corners\": {}, ",
            serde_json::to_string(&corners.map(|corner| corner.to_array()))?
        )?;
    }
    if !extras.layers.is_empty() {
        write!(
            out,
            "\"layer_masks\": {}, ",
            make_json_printable(&serde_json::to_string(&extras.layers)?)
        )?;
    }
    let anchored_objects = objects.iter().enumerate();
    let anchored_objects =
        anchored_objects.map(|(index, object)| (object, extras.anchors.get(&index)));
    write_list(
        out,
        "objects",
        anchored_objects.map(|(object, anchor)| ObjectJson::new(object, anchor)),
    )?;
    if !extras.markers.is_empty() {
        out.write_all(b", ")?;
        let markers = extras.markers.iter().map(|marker| MarkerJson {
            point: marker.position.to_array(),
            label: LabelJson { label: &marker.label, omits_empty_fields: true },
        });
        write_list(out, "markers", markers)?;
    }
    if !extras.regions.is_empty() {
        out.write_all(b", ")?;
        write_list(
            out,
            "regions",
            extras.regions.iter().map(|region| ObjectJson::new(region, None)),
        )?;
    }
    writeln!(out, "}}")
}

/// Writes one item to a line, which keeps the differences between versions of a file small.
fn write_list(
    out: &mut dyn Write,
    key: &str,
    items: impl Iterator<Item: Serialize>,
) -> io::Result<()> {
    write!(out, "\"{key}\": [")?;
    for (index, item) in items.enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        out.write_all(make_json_printable(&serde_json::to_string(&item)?).as_bytes())?;
    }
    out.write_all(b"\n]")
}

#[derive(Serialize)]
struct MarkerJson<'a> {
    point: [f32; 2],
    #[serde(flatten)]
    label: LabelJson<'a>,
}

#[derive(Serialize)]
struct PoseJson {
    position: [f32; 2],
    angle: f32,
}

#[derive(Serialize)]
struct ObjectJson<'a> {
    #[serde(flatten)]
    shape: ShapeJson<'a, fn(Vec2) -> [f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pose: Option<PoseJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<&'a [f64; 2]>,
    #[serde(flatten)]
    label: LabelJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<u64>,
}

impl<'a> ObjectJson<'a> {
    fn new(object: &'a Object<Label>, anchor: Option<&'a [f64; 2]>) -> Self {
        let pose = Some(object.pose()).filter(|&pose| pose != Pose::IDENTITY);
        Self {
            shape: ShapeJson(object.shape(), Vec2::into),
            pose: pose
                .map(|pose| PoseJson { position: pose.position().into(), angle: pose.angle() }),
            anchor,
            label: LabelJson { label: object.data(), omits_empty_fields: true },
            layers: Some(object.layers()).filter(|&mask| mask != 1),
        }
    }
}
