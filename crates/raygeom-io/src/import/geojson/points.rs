//! Files of points to look from, in any form of GeoJSON that a map may have.

use super::geometry::{self, Kind, Part};
use super::text::{Collection, made_strict};
use crate::error::{Error, Result};
use crate::json::Members;
use crate::source::decode;

/// The points in a file.
#[derive(Debug)]
#[non_exhaustive]
pub struct Points {
    /// The name of their coordinate system, if the file gives one.
    pub crs: Option<String>,
    /// The position of each, and its feature as strict JSON.
    pub features: Vec<([f64; 2], String)>,
}

/// Reads GeoJSON in which each feature is one point.
///
/// # Errors
/// If the text is malformed, or a feature is not one point.
pub fn read_points(bytes: &[u8]) -> Result<Points> {
    let text = made_strict(&decode(bytes));
    let Collection { features, mut crs, .. } = Collection::of_sequence(&text)?;
    let mut point =
        |source: &str| match &geometry::of_feature(&Members::of(&text, source)?, source, &mut crs)?
            [..]
        {
            [Part { kind: Kind::Point, rings }] if !rings.is_empty() => {
                Ok((rings[0][0].into(), source.to_owned()))
            }
            parts if parts.iter().all(|part| part.rings.is_empty()) => {
                Err(Error::invalid("it has no geometry"))
            }
            _ => Err(Error::invalid("its geometry is not one point")),
        };
    let features = features.into_iter().enumerate().map(|(row, source)| {
        point(source).map_err(|error| error.at(format_args!("feature {row}")))
    });
    let features = features.collect::<Result<_>>()?;
    Ok(Points { crs, features })
}
