use crate::contents::Contents;
use crate::error::{Error, Result};
use crate::frame::Origin;
use crate::json::{Members, parse_json};
use crate::limits::OBJECTS;
use crate::projection::Projection;
use crate::properties::ValueReader;
use crate::source::line_of;
use crate::{Frame, Label, LayerReport, Marker, Report, Value, YAxis};
use raygeom_scene::{
    Aabb, Capsule, Circle, ConvexHull, Object, Polygon, Polyline, Pose, Shape, Vec2,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// The newest version that is read.
const VERSION: u64 = 3;

type Points = Vec<[f32; 2]>;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum YAxisName {
    Up,
    Down,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OriginKeys {
    Offset([f64; 2]),
    LonLat([f64; 2]),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a circle with a center and a radius")]
struct CircleKeys {
    center: [f32; 2],
    radius: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a capsule with a start, an end and a radius")]
struct CapsuleKeys {
    start: [f32; 2],
    end: [f32; 2],
    radius: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a pose with a position and an angle")]
struct PoseKeys {
    position: [f32; 2],
    angle: f32,
}

pub(crate) fn read(mut file: Members<'_>) -> Result<Contents> {
    let text = file.text;
    // Before anything else, since a newer file may hold what this version would call a mistake.
    let version = match file.take_whole("raygeom")? {
        Some(version @ 1..=VERSION) => version,
        Some(0) => return Err(Error::invalid("there is no format version 0")),
        Some(newer) => {
            return Err(Error::unsupported(format!(
                "\"raygeom\": format version {newer} is newer than version {VERSION}, the newest that this raygeom reads; upgrade raygeom"
            )));
        }
        None => return Err(Error::invalid("a scene file needs the key \"raygeom\", its version")),
    };
    let frame = read_frame(&mut file, version)?;
    let list = file
        .take_raw("objects")
        .ok_or_else(|| Error::invalid("there is no list of \"objects\""))?;
    let list: Vec<&RawValue> = parse_json(text, list).map_err(|error| error.at("\"objects\""))?;
    OBJECTS.check(list.len())?;

    let mut reader = Reader { text, report: Report::default(), values: ValueReader::default() };
    let tile_size = reader.optional::<[f32; 2]>(&mut file, "tile_size").map(Vec2::from);
    let tile_size = tile_size.filter(|size| size.is_finite());
    let grid_corners = reader
        .optional::<[[f32; 2]; 4]>(&mut file, "grid_corners")
        .map(|corners| corners.map(Vec2::from));
    let grid_corners =
        grid_corners.filter(|corners| corners.iter().all(|corner| corner.is_finite()));
    reader.report.crs = reader.optional(&mut file, "crs");
    let markers = file.take_raw("markers").map_or(Vec::new(), |list| reader.markers(list));
    let regions = file.take_raw("regions").map_or(Vec::new(), |list| reader.regions(list));
    let masks = reader.optional(&mut file, "layer_masks").unwrap_or_default();
    file.warn_of_rest(&mut reader.report);
    let mut anchors = BTreeMap::new();
    let mut objects = Vec::with_capacity(list.len());
    for (number, raw) in list.into_iter().enumerate() {
        let (object, anchor) =
            reader.object(raw.get()).map_err(|error| error.at(format_args!("object {number}")))?;
        objects.push(object);
        anchors.extend(anchor.map(|anchor| (number, anchor)));
    }
    let report =
        Report { layers: named_layers(&objects, &markers, &regions, masks), ..reader.report };
    Ok(Contents { objects, frame, report, markers, regions, tile_size, grid_corners, anchors })
}

/// Whether a text is a scene file of a version that this release reads.
pub(crate) fn is_scene_file(text: &str) -> bool {
    Members::of(text, text).is_ok_and(|mut file| {
        file.has("objects") && matches!(file.take_whole("raygeom"), Ok(Some(1..=VERSION)))
    })
}

fn read_frame(file: &mut Members<'_>, version: u64) -> Result<Frame> {
    let y_axis = match file.take("y_axis")? {
        Some(YAxisName::Down) => YAxis::Down,
        Some(YAxisName::Up) | None => YAxis::Up,
    };
    // In a file of an earlier version, this key is one of the user's own.
    let projection = match if version < 3 { None } else { file.take("projection")? } {
        Some(Projection::Mercator(mercator)) if !mercator.is_valid() => {
            let cause = "the radius must be above zero, and the eccentricity from 0 to 0.1";
            return Err(Error::invalid(cause).at("\"projection\""));
        }
        other => other.unwrap_or_default(),
    };
    let origin = match file.take("origin")? {
        Some(OriginKeys::LonLat([_, lat])) if lat.abs() > 90.0 => {
            return Err(
                Error::invalid(format!("the latitude {lat} is beyond ±90")).at("\"origin\"")
            );
        }
        Some(OriginKeys::LonLat(origin)) => Origin::OnEarth(origin, projection),
        Some(OriginKeys::Offset(origin)) => Origin::Offset(origin),
        None => Origin::Same,
    };
    Ok(Frame::new(y_axis).with_origin(origin))
}

struct Reader<'a> {
    /// The whole file.
    text: &'a str,
    report: Report,
    values: ValueReader,
}

impl<'a> Reader<'a> {
    /// Returns an object, and its anchor if it has one.
    fn object(&mut self, part: &'a str) -> Result<(Object<Label>, Option<[f64; 2]>)> {
        let text = self.text;
        let on_its_line = |error: Error| error.at_line(line_of(text, part));
        let mut keys = Members::of(text, part)?;
        let label = self.label(&mut keys)?;
        let layers = keys.take_whole("layers")?.unwrap_or(1);
        let pose: PoseKeys = keys.take("pose")?.unwrap_or_default();
        let anchor = self.optional(&mut keys, "anchor");
        let shape = ShapeKeys::take(&mut keys)?.into_shape(&keys).map_err(on_its_line)?;
        keys.warn_of_rest(&mut self.report);
        let posed = Pose::new(pose.position, pose.angle)
            .and_then(|pose| Object::new(shape, label).with_pose(pose));
        Ok((posed.map_err(|error| on_its_line(error.into()))?.with_layers(layers), anchor))
    }

    fn label(&mut self, keys: &mut Members<'a>) -> Result<Label> {
        let small = |value: &Value| i32::try_from(value.as_i64()?).ok();
        Ok(Label {
            name: keys.take("name")?.unwrap_or_default(),
            class: keys.take("class")?.unwrap_or_default(),
            layer: keys.take("layer")?.unwrap_or_default(),
            id: self.optional_with(keys, "id", |id| id.to_name()).unwrap_or_default(),
            row: self.optional_with(keys, "row", |row| row.as_i64()?.try_into().ok()),
            cell: self.optional_with(keys, "cell", |cell| match cell {
                Value::List(ref cell) if let [column, row] = &cell[..] => {
                    Some([small(column)?, small(row)?])
                }
                _ => None,
            }),
            properties: self
                .optional_with(keys, "properties", |value| {
                    if let Value::Group(group) = value { Some(group) } else { None }
                })
                .unwrap_or_default(),
        })
    }

    fn markers(&mut self, list: &'a str) -> Vec<Marker> {
        let marker = |raw: &'a RawValue| {
            let mut keys = Members::of(raw.get(), raw.get()).ok()?;
            let position = Pose::new(keys.take::<[f32; 2]>("point").ok()??, 0.0).ok()?.position();
            let label = self.label(&mut keys).ok()?;
            keys.warn_of_rest(&mut self.report);
            Some(Marker { position, label })
        };
        let list = serde_json::from_str::<Vec<&RawValue>>(list).ok();
        list.and_then(|list| list.into_iter().map(marker).collect()).unwrap_or_else(|| {
            self.warn_of_form("markers");
            Vec::new()
        })
    }

    fn regions(&mut self, list: &'a str) -> Vec<Object<Label>> {
        let Ok(list) = serde_json::from_str::<Vec<&RawValue>>(list) else {
            self.warn_of_form("regions");
            return Vec::new();
        };
        let region = |(number, raw): (usize, &'a RawValue)| {
            let warn = |error: Error| {
                format!("{}, so it is skipped", error.at(format_args!("region {number}")))
            };
            Some(self.object(raw.get()).map_err(|error| self.report.warn(warn(error))).ok()?.0)
        };
        list.into_iter().enumerate().filter_map(region).collect()
    }

    fn optional<T: DeserializeOwned>(&mut self, keys: &mut Members<'a>, key: &str) -> Option<T> {
        let value = serde_json::from_str(keys.take_raw(key)?);
        value.inspect_err(|_| self.warn_of_form(key)).ok()
    }

    fn optional_with<T>(
        &mut self,
        keys: &mut Members<'a>,
        key: &str,
        convert: impl FnOnce(Value) -> Option<T>,
    ) -> Option<T> {
        let value = self.values.read(keys.take_raw(key)?).ok().and_then(convert);
        if value.is_none() {
            self.warn_of_form(key);
        }
        value
    }

    /// Version 1 lets a file have keys of its own, so one that has an optional key's name, but not
    /// its form, is no error.
    fn warn_of_form(&mut self, key: &str) {
        self.report
            .warn(format!("the key {key:?} does not have the documented form, and is ignored"));
    }
}

struct ShapeKeys {
    aabb: Option<[f32; 4]>,
    polygon: Option<Points>,
    holes: Vec<Points>,
    hull: Option<Points>,
    polyline: Option<Points>,
    circle: Option<CircleKeys>,
    capsule: Option<CapsuleKeys>,
}

impl ShapeKeys {
    fn take(keys: &mut Members<'_>) -> Result<Self> {
        Ok(Self {
            aabb: keys.take("box")?,
            polygon: keys.take("polygon")?,
            holes: keys.take("holes")?.unwrap_or_default(),
            hull: keys.take("hull")?,
            polyline: keys.take("polyline")?,
            circle: keys.take("circle")?,
            capsule: keys.take("capsule")?,
        })
    }

    fn into_shape(self, rest: &Members<'_>) -> Result<Shape> {
        const SHAPES: &str = "box, polygon, hull, polyline, circle or capsule";
        let Self { aabb, polygon, holes, hull, polyline, circle, capsule } = self;
        if polygon.is_none() && !holes.is_empty() {
            return Err(Error::invalid("only a polygon can have holes"));
        }
        let shapes = [
            aabb.map(|[x0, y0, x1, y1]| Aabb::new([x0, y0], [x1, y1]).map(Shape::from)),
            polygon
                .map(|ring| Polygon::from_rings([ring].into_iter().chain(holes)).map(Shape::from)),
            hull.map(|points| ConvexHull::from_points(points).map(Shape::from)),
            polyline.map(|points| Polyline::new(points).map(Shape::from)),
            circle.map(|keys| Circle::new(keys.center, keys.radius).map(Shape::from)),
            capsule.map(|keys| Capsule::new(keys.start, keys.end, keys.radius).map(Shape::from)),
        ];
        let mut shapes = shapes.into_iter().flatten();
        match (shapes.next(), shapes.next()) {
            (Some(shape), None) => Ok(shape?),
            (None, _) => Err(Error::invalid(match rest.members.first() {
                Some((key, _)) => format!("unknown shape {key:?}; expected {SHAPES}"),
                None => format!("there is no shape; expected {SHAPES}"),
            })),
            _ => Err(Error::invalid("there is more than one shape; give each its own object")),
        }
    }
}

fn named_layers(
    objects: &[Object<Label>],
    markers: &[Marker],
    regions: &[Object<Label>],
    masks: Vec<(String, u64)>,
) -> Vec<LayerReport> {
    let mut layers = BTreeMap::<&str, LayerReport>::new();
    for object in objects.iter().filter(|object| !object.data().layer.is_empty()) {
        let layer = layers.entry(&object.data().layer).or_default();
        layer.mask |= object.layers();
        layer.objects += 1;
    }
    for marker in markers.iter().filter(|marker| !marker.label.layer.is_empty()) {
        layers.entry(&marker.label.layer).or_default().markers += 1;
    }
    for region in regions.iter().filter(|region| !region.data().layer.is_empty()) {
        layers.entry(&region.data().layer).or_default().regions += 1;
    }
    for (name, mask) in &masks {
        layers.entry(name).or_default().mask = *mask;
    }
    let named =
        layers.into_iter().map(|(name, layer)| LayerReport { name: name.to_owned(), ..layer });
    let mut layers: Vec<_> = named.collect();
    layers.sort_by_key(|layer| layer.mask);
    layers
}
