//! Which features block sight, by their OpenStreetMap tags.

use crate::error::Error;
use crate::label::Label;
use crate::options::Solid;
use crate::printable::excerpt;
use crate::properties::Value;
use std::borrow::Cow;

/// What a feature's tags say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OsmRole {
    /// It is not from OpenStreetMap, or is some other structure. Its polygons are solid and its lines are walls.
    Untagged,
    /// A building or a like structure. It is solid even where an export wrote it as a closed line.
    Building,
    /// A wall or a fence. Where an export wrote it as a polygon, such as the park that it encloses, only
    /// the outline blocks.
    Barrier,
    /// It blocks nothing, for this reason.
    LeftOut(&'static str),
}

/// OpenStreetMap's primary keys, other than those of buildings and barriers.
#[rustfmt::skip]
const PRIMARY_KEYS: &[&str] = &[
    "highway", "area:highway", "railway", "aeroway", "aerialway", "route", "public_transport", "landuse", "landcover",
    "leisure", "natural", "amenity", "tourism", "military", "sport", "golf", "cemetery", "water", "waterway", "boundary",
    "place", "power", "man_made", "historic",
];

/// Keys that other tables have too, with the values that are OpenStreetMap's or Overture's.
#[rustfmt::skip]
const PRIMARY_VALUES: &[(&str, &[&str])] = &[
    ("type", &["route", "route_master", "boundary", "restriction", "associatedStreet"]),
    ("theme", &["transportation", "divisions"]),
    ("subtype", &["road", "rail"]),
];

/// The prefixes of a key whose feature is no longer, or not yet, what the key says.
const LIFECYCLE_PREFIXES: &[&str] =
    &["disused", "abandoned", "demolished", "razed", "removed", "was", "proposed", "planned"];

/// The values of `man_made` and `historic` that stand on the ground.
#[rustfmt::skip]
const STRUCTURES: &[&str] = &[
    "tower", "water_tower", "chimney", "silo", "storage_tank", "gasometer", "lighthouse", "windmill", "castle", "monument",
];

/// The properties in which exports put a feature's OpenStreetMap id.
const ID_KEYS: &[&str] = &["osm_id", "osm_way_id", "osmid"];

/// The other properties that a role may depend on.
#[rustfmt::skip]
const OTHER_KEYS: &[&str] = &[
    "building", "building:part", "building:levels", "building:min_level", "barrier", "height", "min_height", "area",
    "location", "parking", "tunnel", "is_underground", "fclass", "id", "@id", "tags", "source_tags", "other_tags",
];

/// A building part that starts this many metres up is above a viewer's head.
const MIN_CLEARANCE: f64 = 2.0;

/// True if a property can decide whether a feature is solid, so that a table's column of this name matters.
pub fn is_tag_key(key: &str) -> bool {
    [PRIMARY_KEYS, ID_KEYS, OTHER_KEYS].iter().any(|keys| keys.contains(&key))
        || PRIMARY_VALUES.iter().any(|(other, _)| *other == key)
        || has_lifecycle_prefix(key)
}

fn has_lifecycle_prefix(key: &str) -> bool {
    key.split_once(':').is_some_and(|(prefix, _)| LIFECYCLE_PREFIXES.contains(&prefix))
}

/// Refuses a table that may list footprints with their uses, or else OpenStreetMap's land use. `polygons` are the labels
/// of its polygons.
///
/// # Errors
/// If none has an id or a `building` tag, and some but not all would be left out.
pub fn check_table<'a>(polygons: impl Iterator<Item = &'a Label>) -> Result<(), Error> {
    let (mut solid_count, mut omitted_count, mut first_key) = (0, 0, None);
    for label in polygons {
        let tags = Tags::of(label);
        if tags.has_osm_id || tags.get("building").is_some() || tags.is_not_building {
            return Ok(());
        } else if OsmRole::of(label, |_| false).is_solid() {
            solid_count += 1;
        } else if let Some(key) = tags.list_primary_keys().first() {
            omitted_count += 1;
            first_key.get_or_insert_with(|| excerpt(key));
        }
    }
    first_key.filter(|_| solid_count > 0).map_or(Ok(()), |key| {
        Err(Error::invalid(format!(
            "tags such as {key:?} would leave out {omitted_count} of {} polygons, but no `building` column or OpenStreetMap id shows that they are not buildings",
            solid_count + omitted_count
        )))
    })
}

impl OsmRole {
    /// Returns the role of a feature. A tag that `is_asked_for` does not leave it out.
    ///
    /// A feature from OpenStreetMap is solid only if a tag says that it stands on the ground. Any other is solid.
    pub fn of(label: &Label, is_asked_for: impl Fn(&str) -> bool) -> Self {
        let tags = Tags::of(label);
        let primary_keys = tags.list_primary_keys();
        let is_from_osm = tags.has_osm_id || tags.is_not_building || !primary_keys.is_empty();
        // Asking for `name` must not bring in roads, so any tag counts only for a feature that has no primary key.
        let is_selected = || {
            let mut keys = tags.values.iter().map(|(key, _)| key);
            keys.any(|key| {
                is_asked_for(key) && (primary_keys.is_empty() || primary_keys.contains(key))
            })
        };
        let role = if tags.is_building() {
            Self::Building
        } else if tags.get("barrier").is_some() && !primary_keys.contains(&"barrier") {
            let is_thick = tags.is("area", &["yes"]) && primary_keys.is_empty();
            if is_thick { Self::Building } else { Self::Barrier }
        } else if !is_from_osm || tags.is_structure(&primary_keys) || is_selected() {
            Self::Untagged
        } else {
            return Self::LeftOut("roads, land use and the like");
        };
        let is_excluded =
            |keys: Vec<&str>| !keys.is_empty() && !keys.into_iter().any(&is_asked_for);
        if is_excluded(tags.list_underground_keys()) {
            Self::LeftOut("underground")
        } else if is_excluded(tags.list_overhead_keys()) {
            Self::LeftOut("roofs and raised parts")
        } else {
            role
        }
    }

    /// True if a polygon with this role is solid. Otherwise its rings are walls.
    pub fn fills_polygon(self, solid: Option<Solid>) -> bool {
        self != Self::Barrier || matches!(solid, Some(Solid::Fill | Solid::Both))
    }

    /// True if a line with this role and these vertices is the outline of a solid. Otherwise it is a wall.
    pub fn fills_line<P: PartialEq>(self, vertices: &[P], solid: Option<Solid>) -> bool {
        let is_closed = vertices.len() > 3 && vertices.first() == vertices.last();
        is_closed && solid.map_or(self == Self::Building, |solid| solid != Solid::Stroke)
    }

    pub(crate) fn is_solid(self) -> bool {
        !matches!(self, Self::LeftOut(_))
    }
}

struct Tags<'a> {
    /// The tags that do not say no. A feature has few, so a linear search is fast.
    values: Vec<(&'a str, Cow<'a, Value>)>,
    has_osm_id: bool,
    /// True for `building=no`.
    is_not_building: bool,
}

impl<'a> Tags<'a> {
    fn of(label: &'a Label) -> Self {
        // These are what pandas writes for a missing value.
        let is_missing =
            |value: &Value| matches!(value.as_str(), Some("nan" | "NaN" | "None" | "<NA>"));
        let values: Vec<_> =
            label.tags().filter(|(_, value)| value.is_set() && !is_missing(value)).collect();
        let is_osm_id =
            |id: &str| ["way/", "relation/", "node/"].iter().any(|kind| id.starts_with(kind));
        let has_osm_id = is_osm_id(&label.id)
            || values.iter().any(|(key, value)| {
                ID_KEYS.contains(key)
                    || (matches!(*key, "id" | "@id") && value.as_str().is_some_and(is_osm_id))
            });
        let is_not_building =
            label.tag("building").is_some_and(|value| value.as_str() == Some("no"));
        Self { values, has_osm_id, is_not_building }
    }

    fn get(&self, key: &str) -> Option<String> {
        self.values.iter().find(|(own, _)| *own == key).map(|(_, value)| value.to_string())
    }

    fn is(&self, key: &str, values: &[&str]) -> bool {
        self.get(key).is_some_and(|value| values.contains(&&*value))
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.trim_end_matches([' ', 'm']).parse().ok()
    }

    fn has_height(&self) -> bool {
        ["building:levels", "height"]
            .iter()
            .any(|key| self.number(key).is_some_and(|size| size > 0.0))
    }

    /// Geofabrik's extracts have one column, `fclass`, for the kind of feature.
    fn is_building(&self) -> bool {
        ["building", "building:part", "disused:building", "abandoned:building"]
            .iter()
            .any(|key| self.get(key).is_some())
            || self.is("fclass", &["building"])
    }

    fn is_structure(&self, primary_keys: &[&str]) -> bool {
        // A table of footprints may have a column for each building's use.
        let is_use = |key: &&str| ["landuse", "amenity", "man_made", "historic"].contains(key);
        self.is("man_made", STRUCTURES)
            || self.is("historic", STRUCTURES)
            || (self.has_height() && primary_keys.iter().all(is_use))
    }

    /// Returns the keys that show the feature to be from OpenStreetMap, and do not say that it is a building or a wall.
    fn list_primary_keys(&self) -> Vec<&'a str> {
        let is_primary = |key: &str, value: &Value| match key {
            "barrier" => self.is(key, &["kerb", "ditch", "cattle_grid", "entrance"]),
            _ if PRIMARY_KEYS.contains(&key) => is_osm_value(&value.to_string()),
            _ => {
                has_lifecycle_prefix(key)
                    || PRIMARY_VALUES
                        .iter()
                        .any(|(other, values)| *other == key && self.is(key, values))
            }
        };
        self.values
            .iter()
            .filter(|(key, value)| is_primary(key, value))
            .map(|(key, _)| *key)
            .collect()
    }

    fn list_underground_keys(&self) -> Vec<&'static str> {
        let is_car_park = self.is("amenity", &["parking"])
            || self.is("building", &["parking", "garage", "garages"]);
        // The last two are also used of what stands over a tunnel or a garage, which has a height.
        let is_low = !self.has_height();
        select_keys([
            ("location", self.is("location", &["underground", "underwater"])),
            ("is_underground", self.is("is_underground", &["true", "True", "yes", "1"])),
            ("tunnel", is_low && self.is("tunnel", &["yes", "culvert"])),
            ("parking", is_low && is_car_park && self.is("parking", &["underground"])),
        ])
    }

    /// Asking for `building` selects ordinary buildings too, so it does not include a roof.
    fn list_overhead_keys(&self) -> Vec<&'static str> {
        let is_at_least = |key, minimum| {
            self.is_building() && self.number(key).is_some_and(|value| value >= minimum)
        };
        select_keys([
            (
                "roof",
                self.is("building", &["roof", "carport"]) || self.is("building:part", &["roof"]),
            ),
            ("building:min_level", is_at_least("building:min_level", 1.0)),
            ("min_height", is_at_least("min_height", MIN_CLEARANCE)),
        ])
    }
}

fn select_keys<const N: usize>(conditions: [(&'static str, bool); N]) -> Vec<&'static str> {
    conditions.into_iter().filter(|(_, holds)| *holds).map(|(key, _)| key).collect()
}

/// Whether a value is written as OpenStreetMap's are, or is a list of such, as `osmnx` gives for a merged road.
/// Other tables have columns of the same names, such as a `place` of "Oslo" or a `water` of "yes".
fn is_osm_value(value: &str) -> bool {
    let first =
        value.trim_start_matches(['[', '"', '\'']).split(['"', '\'']).next().unwrap_or_default();
    !matches!(first, "" | "yes" | "true")
        && first.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'_' | b';' | b':'))
}
