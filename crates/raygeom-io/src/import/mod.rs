//! The importers, and what they share.

#[cfg(feature = "geojson")]
pub(crate) mod geojson;
#[cfg(feature = "movingai")]
pub(crate) mod movingai;
#[cfg(feature = "ros")]
pub(crate) mod ros;
pub(crate) mod scene;
#[cfg(feature = "svg")]
pub(crate) mod svg;
#[cfg(feature = "tiled")]
pub(crate) mod tiled;

pub(crate) mod gather;
pub(crate) mod grid;
pub(crate) mod importer;
mod names;
pub(crate) mod occupancy;
#[cfg(any(feature = "svg", feature = "tiled"))]
mod xml;
