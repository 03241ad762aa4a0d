#![doc = include_str!("../README.md")]
//!
//! ## Where to start
//!
//! [`open`] reads any file, [`Options`] chooses what is solid, and [`Picture`] draws a scene.

// The importers share helpers, and a build that leaves some importers out leaves some helpers idle.
#![cfg_attr(
    not(all(
        feature = "tiled",
        feature = "geojson",
        feature = "svg",
        feature = "ros",
        feature = "movingai"
    )),
    allow(dead_code, unused_variables, unused_imports, unused_mut)
)]

mod advice;
mod atomic;
mod contents;
mod crs;
mod error;
mod foreign;
mod formats;
mod frame;
mod framing;
mod import;
mod json;
mod label;
mod limits;
mod named_files;
mod open;
mod opened;
mod options;
mod osm;
mod picture;
mod printable;
mod projection;
mod properties;
mod replace;
mod report;
mod scene_file;
mod source;
pub mod svg;
mod typed_properties;

pub use advice::{Advice, Setting, Wording};
pub use atomic::write_atomically;
pub use crs::Crs;
pub use error::{Error, ErrorKind};
pub use formats::Format;
pub use frame::{Frame, YAxis};
#[cfg(feature = "geojson")]
pub use import::geojson::{Points, read_points};
pub use import::occupancy::{Occupancy, OccupancyGrid};
pub use label::{Label, Marker};
pub use open::{open, open_bytes, open_utf8, open_with};
pub use opened::Opened;
pub use options::{Condition, Options, Solid};
pub use osm::is_tag_key;
pub use picture::Picture;
pub use printable::{Printable, make_json_printable};
pub use properties::{Properties, Value};
pub use replace::{Output, is_same_file};
pub use report::{LayerReport, Report};
pub use scene_file::{Extras, save, write, write_objects};

/// What the sibling crates need. It is outside the compatibility promise.
#[doc(hidden)]
pub mod internal {
    pub use crate::advice::create_unloaded_layer_error;
    pub use crate::framing::{
        center_frame, create_offset_frame, frame_on_earth, get_x_period, precision_warning, unit_of,
    };
    pub use crate::import::grid::{is_border, map_bounds};
    pub use crate::opened::{find_layer_mask, get_map_build_options};
    pub use crate::osm::{OsmRole, check_table};
}
