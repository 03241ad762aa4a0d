//! Which features of a table are solid. The rules are those of a GeoJSON file.

use super::{Feature, Geometry, MapError, MapMarker};
use crate::{Label, Properties};
use raygeom_io::internal::{OsmRole, check_table};
use std::collections::BTreeMap;

/// What [`select_solids`] removed from a table's features.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TableSelection {
    /// The table's points, each with the label of its feature.
    pub markers: Vec<MapMarker>,
    /// The number of features that block nothing, keyed by the reason.
    pub skipped: BTreeMap<&'static str, usize>,
}

fn as_point(geometry: &Geometry) -> Option<[f64; 2]> {
    match geometry {
        Geometry::Polyline(points) if points.len() == 1 => Some(points[0]),
        _ => None,
    }
}

/// Reduces the features of a table to what blocks rays, by the OpenStreetMap tags of each row. `tags` needs only the
/// columns that [`is_tag_key`](crate::is_tag_key) accepts, and may be empty.
///
/// Roads, land use and what is underground lose their parts. A fenced area becomes its outline, and a building's closed
/// line becomes solid. Points become markers, unless the table has nothing but points.
///
/// # Errors
/// If the tags could be the uses of buildings: they would leave out some polygons, and there is no `building` column or id.
pub fn select_solids(
    features: &mut [Feature],
    tags: Vec<Properties>,
) -> Result<TableSelection, MapError> {
    let create_label = |properties| {
        let mut label = Label::default();
        label.properties = properties;
        label
    };
    let labels: Vec<_> = tags.into_iter().map(create_label).collect();
    let has_polygon =
        |feature: &Feature| feature.parts.iter().any(|part| matches!(part, Geometry::Polygon(_)));
    let polygons = labels.iter().zip(&*features).filter(|(_, feature)| has_polygon(feature));
    check_table(polygons.map(|(label, _)| label)).map_err(|error| MapError::new("tags", error))?;

    let mut selection = TableSelection::default();
    let has_shapes =
        features.iter().flat_map(|feature| &feature.parts).any(|part| as_point(part).is_none());
    for (row, feature) in features.iter_mut().enumerate() {
        let role = labels.get(row).map_or(OsmRole::Untagged, |label| OsmRole::of(label, |_| false));
        let mut is_skipped = false;
        for part in std::mem::take(&mut feature.parts) {
            match (as_point(&part), part) {
                (Some(position), _) if has_shapes => {
                    selection.markers.push(MapMarker { position, label: feature.data.clone() });
                }
                _ if matches!(role, OsmRole::LeftOut(_)) => is_skipped = true,
                (_, Geometry::Polygon(rings)) if !role.fills_polygon(None) => {
                    feature.parts.extend(rings.into_iter().map(close_ring).map(Geometry::Polyline));
                }
                (_, Geometry::Polyline(ring)) if role.fills_line(&ring, None) => {
                    feature.parts.push(Geometry::Polygon(vec![ring]));
                }
                (_, part) => feature.parts.push(part),
            }
        }
        if let (OsmRole::LeftOut(reason), true) = (role, is_skipped) {
            *selection.skipped.entry(reason).or_default() += 1;
        }
    }
    Ok(selection)
}

fn close_ring(mut ring: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if ring.first() != ring.last() {
        ring.push(ring[0]);
    }
    ring
}
