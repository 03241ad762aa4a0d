//! The table of formats.

use crate::error::{Error, Result};
use crate::import::importer::{Importer, Input};
use crate::{foreign, import};
use std::fmt;

/// The format that a scene was read from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// raygeom's own scene file.
    Scene,
    /// A Tiled map, in XML or JSON, or a world of such maps.
    Tiled,
    /// A GeoJSON file, in longitude and latitude or in projected coordinates.
    GeoJson,
    /// An SVG drawing.
    Svg,
    /// A ROS occupancy map: a YAML file that refers to an image, or a bare image.
    Ros,
    /// A Moving AI benchmark grid.
    MovingAi,
    /// An in-memory [`OccupancyGrid`](crate::OccupancyGrid).
    Grid,
}

/// The importer, in a build that has the feature.
macro_rules! if_enabled {
    ($feature:literal, $importer:path) => {
        cfg_select! { feature = $feature => Some($importer), _ => None }
    };
}

/// A file is read by the first importer that recognises it. ROS comes last, since its test is the loosest.
const FORMATS: &[(Format, &str, Option<Importer>)] = &[
    (Format::Scene, "scene file", Some(import::scene::IMPORTER)),
    (Format::Tiled, "Tiled map", if_enabled!("tiled", import::tiled::IMPORTER)),
    (Format::GeoJson, "GeoJSON", if_enabled!("geojson", import::geojson::IMPORTER)),
    (Format::Svg, "SVG", if_enabled!("svg", import::svg::IMPORTER)),
    (Format::MovingAi, "Moving AI grid", if_enabled!("movingai", import::movingai::IMPORTER)),
    (Format::Ros, "ROS map", if_enabled!("ros", import::ros::IMPORTER)),
    (Format::Grid, "occupancy grid", None),
];

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(FORMATS.iter().find(|(format, ..)| format == self).ok_or(fmt::Error)?.1)
    }
}

/// Finds the importer for a file, or says what the file is instead.
pub(crate) fn recognise(input: &Input<'_>) -> Result<(Format, Importer)> {
    let built = || FORMATS.iter().filter_map(|&(format, _, importer)| Some((format, importer?)));
    if let Some(found) = built().find(|(_, importer)| (importer.recognises)(input)) {
        return Ok(found);
    }
    foreign::refuse_text(input)?;
    let names: Vec<_> = built().map(|(format, _)| format.to_string()).collect();
    Err(Error::unsupported(format!(
        "this is {}. The formats that raygeom opens are: {}",
        foreign::describe(input)?,
        names.join(", ")
    )))
}
