use crate::*;
use raygeom::{Condition, FileErrorKind, Options, Properties, select_solids};
use std::fs;
use std::io::ErrorKind;

/// Returns a map in UTM with a wall, a posed robot, a robot at the origin, a door that has slid, and a template.
fn create_edited_map() -> Map {
    let mut map = Map::new();
    map.insert(create_feature([create_box(offset_position(UTM, 20.0, 0.0), 50.0)])).unwrap();
    map.insert(create_robot().with_pose([UTM[0], UTM[1], 1.0])).unwrap();
    let [x, y] = map.frame().to_file([0.0, 0.0]);
    map.insert(create_robot().with_pose([x, y, 0.0])).unwrap();
    let door =
        map.insert(create_feature([create_box(offset_position(UTM, 5.0, 9.0), 1.0)])).unwrap();
    map.set_poses(&[(door, [0.5, 0.0, 0.0])]).unwrap();
    map.insert(create_robot()).unwrap();
    map
}

#[test]
fn reopened_map_takes_the_same_poses() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("map.json");
    let original = create_edited_map();
    original.save(&path).unwrap();
    let [expected, actual] = [original, Map::open(&path).unwrap()].map(|mut map| {
        let robot_pose = [UTM[0] + 3.0, UTM[1], 2.0];
        let poses = [[1.0, 0.0, 0.0], robot_pose, robot_pose, [0.0; 3], robot_pose];
        map.set_poses(&map.ids().zip(poses).collect::<Vec<_>>()).unwrap();
        map.list_outlines().collect::<Vec<_>>()
    });
    assert_eq!(actual, expected);
}

#[test]
fn restored_map_has_the_same_state() {
    let mut map = create_edited_map();
    map.insert(create_feature([create_box(UTM, 1.0), create_box(UTM, 2.0)])).unwrap();
    let mut file = Vec::new();
    map.write(&mut file).unwrap();
    let opened =
        raygeom::open_bytes("map", file, &Options::default(), |_| Err(ErrorKind::NotFound.into()))
            .unwrap();
    assert_eq!(Map::restore(opened.clone(), map.get_state()).unwrap().get_state(), map.get_state());
    assert_eq!(Map::restore(opened, Default::default()).unwrap_err().parameter(), "state");
}

const STREET: &str = r#"{"type": "FeatureCollection", "features": [
    {"type": "Feature", "properties": {"building": "house"}, "geometry": {"type": "LineString", "coordinates": [[5, 52], [5.001, 52], [5, 52.001], [5, 52]]}},
    {"type": "Feature", "properties": {"highway": "path"}, "geometry": {"type": "LineString", "coordinates": [[5, 52], [5.002, 52]]}},
    {"type": "Feature", "properties": {"barrier": "fence"}, "geometry": {"type": "Polygon", "coordinates": [[[5.002, 52], [5.003, 52], [5.002, 52.001], [5.002, 52]]]}},
    {"type": "Feature", "properties": {"addr:housenumber": "7"}, "geometry": {"type": "Point", "coordinates": [5.0015, 52]}}
]}"#;

#[test]
fn save_rejects_a_lossy_overwrite() {
    let directory = tempfile::tempdir().unwrap();
    let [source, scene_file] =
        ["street.geojson", "street.json"].map(|name| directory.path().join(name));
    fs::write(&source, STREET).unwrap();
    let expected_error = Err(FileErrorKind::Io(ErrorKind::AlreadyExists));
    let save = |map: &Map, path| map.save(path).map_err(|error| error.kind());
    let map = Map::open(&source).unwrap();
    assert_eq!([save(&map, &source), save(&Map::new(), &source)], [expected_error; 2]);
    assert_eq!(fs::read_to_string(&source).unwrap(), STREET);

    assert_eq!(save(&map, &scene_file), Ok(()));
    assert_eq!(save(&Map::open(&scene_file).unwrap(), &scene_file), Ok(()));
    let subset =
        Map::open_with(&scene_file, &Options::default().with_property("building")).unwrap();
    assert_eq!(save(&subset, &scene_file), expected_error);
}

#[test]
fn table_has_the_same_solids_as_its_file() {
    let collection: serde_json::Value = serde_json::from_str(STREET).unwrap();
    let rows = collection["features"].as_array().unwrap();
    let convert_row = |row: &serde_json::Value| {
        let coordinates = row["geometry"]["coordinates"].clone();
        create_feature([match row["geometry"]["type"].as_str().unwrap() {
            "Polygon" => Geometry::Polygon(serde_json::from_value(coordinates).unwrap()),
            "LineString" => Geometry::Polyline(serde_json::from_value(coordinates).unwrap()),
            _ => Geometry::Polyline(vec![serde_json::from_value(coordinates).unwrap()]),
        }])
    };
    let mut features: Vec<_> = rows.iter().map(convert_row).collect();
    let tags: serde_json::Value = rows.iter().map(|row| row["properties"].clone()).collect();
    let selection =
        select_solids(&mut features, Properties::parse_rows(&tags.to_string()).unwrap()).unwrap();
    let opened = raygeom::open_bytes("street", STREET, &Options::default(), |_| {
        Err(ErrorKind::NotFound.into())
    })
    .unwrap();

    let list_shapes =
        |map: &Map| map.scene().iter().map(|(_, part)| part.shape().clone()).collect::<Vec<_>>();
    assert_eq!(list_shapes(&create_lon_lat_map(features)), list_shapes(&opened.into()));
    assert_eq!(
        selection.markers.iter().map(|marker| marker.position).collect::<Vec<_>>(),
        [[5.0015, 52.0]]
    );
    assert_eq!(selection.skipped.values().sum::<usize>(), 1);
}

#[test]
fn options_are_plain_data() {
    let mut options: Options =
        serde_json::from_str(r#"{"layers": ["Walls"], "solid": "fill", "planar": true}"#).unwrap();
    options.conditions = [" height = 7=8", "building"].map(Condition::from).into();
    let expected = Options::default()
        .with_layer("Walls")
        .with_solid(raygeom::Solid::Fill)
        .with_planar_coordinates();
    assert_eq!(options, expected.with_property_value("height", "7=8").with_property("building"));
}
