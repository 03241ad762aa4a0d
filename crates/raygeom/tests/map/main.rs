//! `Map`: its origin, edits, files and queries.

mod analysis;
mod edits;
mod files;
mod origin;
mod queries;

use raygeom::{AddOptions, Crs, Feature, Geometry, Label, Map, MapRay, ObjectId};

/// A position whose `f32` neighbours are half a metre apart.
const UTM: [f64; 2] = [648_123.37, 5_771_234.21];
const EAST: [f64; 2] = [1.0, 0.0];

fn create_box([x, y]: [f64; 2], width: f64) -> Geometry {
    Geometry::Box { min: [x, y], max: [x + width, y + width] }
}

fn create_feature(parts: impl Into<Vec<Geometry>>) -> Feature {
    Feature::from_parts(parts.into(), Label::default())
}

fn create_robot() -> Feature {
    create_feature([Geometry::Circle { center: [0.0; 2], radius: 0.3 }])
}

fn offset_position([x, y]: [f64; 2], dx: f64, dy: f64) -> [f64; 2] {
    [x + dx, y + dy]
}

fn create_lon_lat_map(features: Vec<Feature>) -> Map {
    let mut options = AddOptions::default();
    options.crs = Crs::named("EPSG:4326");
    let mut map = Map::new();
    map.add(features, &options).unwrap();
    map
}

/// Returns the first object east of a position, and the distance to it.
fn cast_east(map: &Map, position: [f64; 2]) -> Option<(ObjectId, f32)> {
    let hit = map.query().cast(&MapRay::new(map.locate(position).unwrap(), EAST).unwrap())?;
    Some((hit.object, hit.distance))
}

#[track_caller]
fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!(
        (actual - expected).abs() <= tolerance,
        "expected {expected} ± {tolerance}, got {actual}"
    );
}
