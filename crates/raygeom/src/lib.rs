#![cfg_attr(feature = "map", doc = include_str!("../README.md"))]
//!
//! ## Where to start
//!
//! [`Scene`] holds objects, and [`Query`] has every kind of query. [`Character`] moves a body among them.

#[cfg(feature = "random")]
pub mod random;

pub use raygeom_character::{self as character, Character};
pub use raygeom_scene::{
    Aabb, Body, BuildOptions, Capsule, Chord, Circle, Contact, Contour, ConvexHull, Crossing,
    EditError, Explanation, Facing, Fan, Flight, GeometryError, Hit, Iter, MAX_COORDINATE,
    Measures, Nearest, Object, ObjectId, OptionsError, Plane, Polygon, Polyline, Pose, Query, Ray,
    Scene, Segment, Sensor, Shape, ShapeHit, SideKind, Sighting, Slide, Span, Split, ThickRay,
    Trace, TreeBox, TreeStats, Vec2, View, ViewSide, Viewpoint,
};

#[cfg(feature = "analysis")]
mod analysis;
#[cfg(feature = "map")]
mod map;
#[cfg(feature = "map")]
mod query;

#[cfg(feature = "analysis")]
pub use analysis::{FacadePoint, FacadeSampler, Footprint, Outline};
#[cfg(feature = "map")]
pub use map::{
    AddOptions, Added, Extent, Feature, Geometry, Grid, Map, MapError, MapMarker, MapState,
    ObjectState, Placement, TableSelection, select_solids, should_rebuild,
};
#[cfg(feature = "map")]
pub use query::{
    Filters, Intervisibility, MEASURE_NAMES, MapFlight, MapHit, MapNearest, MapPoint, MapPose,
    MapQuery, MapRay, MapView, MapViewpoint, Measure, Targets, ViewOutline, list_measures,
};
#[cfg(feature = "map")]
pub use raygeom_io::{
    Advice, Condition, Crs, Error as FileError, ErrorKind as FileErrorKind, Extras, Format, Frame,
    Label, LayerReport, Marker, Occupancy, OccupancyGrid, Opened, Options, Output, Picture,
    Printable, Properties, Report, Setting, Solid, Value, Wording, YAxis, is_same_file, is_tag_key,
    make_json_printable, open, open_bytes, open_utf8, open_with, save, svg, write,
    write_atomically, write_objects,
};
#[cfg(feature = "geojson")]
pub use raygeom_io::{Points, read_points};
