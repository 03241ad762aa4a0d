use crate::{Label, Value};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;

/// Which part of an SVG shape blocks rays, and whether closed GeoJSON lines are solid. See
/// [`Options::with_solid`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Solid {
    /// SVG fills are solid, and strokes are ignored. Closed GeoJSON lines are solid.
    Fill,
    /// SVG strokes are walls, and fills are ignored. Closed GeoJSON lines are walls.
    Stroke,
    /// SVG fills are solid, and strokes without a fill are walls. Closed GeoJSON lines are solid.
    Both,
}

/// Import options, which select the parts of a file that become solid objects.
///
/// With `Options::default()`, the file's own names and properties decide. The options are plain data: set a field, call
/// its `with_` method, or read them with `serde`.
///
/// ```
/// use raygeom_io::Options;
/// use std::io::ErrorKind;
///
/// let file = r#"{"raygeom": 1, "objects": [
///     {"box": [0, 0, 4, 1], "layer": "Walls"},
///     {"box": [0, 2, 1, 3], "layer": "Furniture"}
/// ]}"#;
/// let options = Options::default().with_layer("walls");
/// let no_files = |_: &_| Err(ErrorKind::NotFound.into());
/// let level = raygeom_io::open_bytes("level.json", file, &options, no_files)?;
/// assert_eq!(level.scene.len(), 1);
/// # Ok::<(), raygeom_io::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// If not empty, only these layers are imported. See [`with_layer`](Self::with_layer).
    pub layers: Vec<String>,
    /// Layers to import in addition. See [`with_extra_layer`](Self::with_extra_layer).
    pub extra_layers: Vec<String>,
    /// If not empty, an object must meet one of these. See [`with_property`](Self::with_property).
    pub conditions: Vec<Condition>,
    /// Whether fills or strokes block rays. See [`with_solid`](Self::with_solid).
    pub solid: Option<Solid>,
    /// The width of a bare image's pixels. See [`with_resolution`](Self::with_resolution).
    pub resolution: Option<f64>,
    /// Whether each tile is an object. See [`with_separate_tiles`](Self::with_separate_tiles).
    pub separate_tiles: bool,
    /// Whether unknown cells are solid. See [`with_unknown_cells`](Self::with_unknown_cells).
    pub unknown_cells: bool,
    /// Whether positions are plain x and y. See [`with_planar_coordinates`](Self::with_planar_coordinates).
    pub planar: bool,
    /// Whether a map with nothing solid opens. See [`allowing_empty`](Self::allowing_empty).
    pub allow_empty: bool,
    /// The Tiled project file. See [`with_tiled_project`](Self::with_tiled_project).
    pub tiled_project: Option<PathBuf>,
}

// Only a NaN resolution differs from itself, and that is invalid.
impl Eq for Options {}

impl Options {
    /// Imports everything on the layer with this name, ignoring case, and skips all layers that the
    /// options do not name. Call it again to select more layers.
    #[must_use]
    pub fn with_layer(mut self, name: impl Into<String>) -> Self {
        self.layers.push(name.into());
        self
    }

    /// Imports everything on the layer with this name, ignoring case, in addition to what would
    /// otherwise be imported.
    #[must_use]
    pub fn with_extra_layer(mut self, name: impl Into<String>) -> Self {
        self.extra_layers.push(name.into());
        self
    }

    /// Restricts the import to objects that have this property, with any value except false, `no`
    /// or empty text.
    ///
    /// With several calls to this method or [`with_property_value`](Self::with_property_value), an
    /// object needs to match only one. Naming an OpenStreetMap tag that is skipped by default, such
    /// as `highway`, also imports the features with that tag.
    #[must_use]
    pub fn with_property(mut self, name: impl Into<String>) -> Self {
        self.conditions.push(Condition { name: name.into(), value: None });
        self
    }

    /// Restricts the import to objects whose property `name` equals `value`.
    ///
    /// Text must match exactly. For a number or a boolean, `value` is parsed, so `"3.0"` matches 3.
    /// With several calls to this method or [`with_property`](Self::with_property), an object needs
    /// to match only one.
    #[must_use]
    pub fn with_property_value(
        mut self,
        name: impl Into<String>,
        value: impl Into<String>,
    ) -> Self {
        self.conditions.push(Condition { name: name.into(), value: Some(value.into()) });
        self
    }

    /// Imports each tile or cell as a separate object, which can be removed on its own and has its
    /// column and row in [`Label::cell`]. By default, matching neighbours are merged.
    #[must_use]
    pub fn with_separate_tiles(self) -> Self {
        Self { separate_tiles: true, ..self }
    }

    /// Opens a map in which nothing is solid as an empty scene, with a warning instead of an error.
    #[must_use]
    pub fn allowing_empty(self) -> Self {
        Self { allow_empty: true, ..self }
    }

    /// Sets the width of a pixel in world units, usually metres, so that a bare image opens as a
    /// ROS map.
    ///
    /// The image's bottom-left corner is at (0, 0), and the occupied and free thresholds are ROS's
    /// usual 0.65 and 0.196. Any other kind of file ignores the resolution, with a warning.
    #[must_use]
    pub fn with_resolution(self, resolution: f64) -> Self {
        Self { resolution: Some(resolution), ..self }
    }

    /// Whether they choose among the objects of any kind of file.
    pub(crate) fn selects_objects(&self) -> bool {
        !(self.layers.is_empty() && self.extra_layers.is_empty() && self.conditions.is_empty())
    }

    /// Whether a condition is about this property.
    pub(crate) fn names_property(&self, name: &str) -> bool {
        self.conditions.iter().any(|condition| condition.name.trim_start_matches("tags.") == name)
    }

    /// Whether a condition asks for the value `roof` or `carport`, which are otherwise left out.
    pub(crate) fn names_roofs(&self) -> bool {
        self.conditions
            .iter()
            .any(|condition| matches!(condition.value.as_deref(), Some("roof" | "carport")))
    }

    /// Whether a thing meets one of the conditions, or there are none.
    pub(crate) fn admits(&self, label: &Label) -> bool {
        self.conditions.is_empty()
            || self.conditions.iter().any(|condition| condition.is_met_by(label))
    }

    /// Sets whether fills, strokes or both block rays in an SVG file, and whether closed lines are
    /// solid in GeoJSON.
    ///
    /// By default, a stroked SVG shape is a wall and one that is only filled is solid. A closed
    /// GeoJSON line is a wall unless it is tagged as a building.
    #[must_use]
    pub fn with_solid(self, solid: Solid) -> Self {
        Self { solid: Some(solid), ..self }
    }

    /// Makes the unknown cells of a ROS map or an occupancy grid solid, and surrounds the grid with
    /// a solid border. By default, neither blocks rays.
    #[must_use]
    pub fn with_unknown_cells(self) -> Self {
        Self { unknown_cells: true, ..self }
    }

    /// Reads GeoJSON positions as plain x and y, even if they could be lon/lat or Mercator.
    #[must_use]
    pub fn with_planar_coordinates(self) -> Self {
        Self { planar: true, ..self }
    }

    /// Sets the Tiled project file that supplies the default properties of classes.
    ///
    /// By default, the nearest project in or above the map's folder is used.
    /// [`open_bytes`](crate::open_bytes) cannot search for one, so it needs this option.
    #[must_use]
    pub fn with_tiled_project(self, path: impl Into<PathBuf>) -> Self {
        Self { tiled_project: Some(path.into()), ..self }
    }
}

/// A property that an object must have to be imported. As text it is `key` or `key=value`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// The property's name or dotted path.
    pub name: String,
    /// The required value, or `None` for any value except false, `no` or empty text.
    pub value: Option<String>,
}

impl From<&str> for Condition {
    fn from(text: &str) -> Self {
        let mut parts = text.splitn(2, '=').map(|part| part.trim().to_owned());
        Self { name: parts.next().unwrap_or_default(), value: parts.next() }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.value.iter().try_for_each(|value| write!(f, "={value}"))
    }
}

impl Condition {
    fn is_met_by(&self, label: &Label) -> bool {
        let part_of_label = match &*self.name {
            "name" => &*label.name,
            "class" => &*label.class,
            "id" => &*label.id,
            _ => "",
        };
        match label.tag(&self.name) {
            Some(value) => self.is_met_by_value(&value),
            None => !part_of_label.is_empty() && self.is_met_by_value(&part_of_label.into()),
        }
    }

    fn is_met_by_value(&self, value: &Value) -> bool {
        match (&self.value, value) {
            (None, _) => value.is_set(),
            (Some(wanted), Value::Text(text)) => text == wanted,
            (Some(wanted), Value::Bool(flag)) => wanted.to_lowercase().parse() == Ok(*flag),
            (Some(wanted), Value::Integer(number)) if let Ok(wanted) = wanted.parse::<i64>() => {
                *number == wanted
            }
            (Some(wanted), _) => wanted.parse().is_ok_and(|wanted| value.as_f64() == Some(wanted)),
        }
    }
}
