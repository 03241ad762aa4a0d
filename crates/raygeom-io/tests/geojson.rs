//! GeoJSON, with answers worked out on paper.

mod common;

use common::{
    assert_refused, assert_warns, bounds, distance, labels, names, open, open_with, properties,
};
use raygeom_io::{Opened, Options, Solid};
use raygeom_scene::Vec2;

fn features(geometries: &[&str]) -> String {
    let features: Vec<_> =
        geometries.iter().map(|g| format!(r#"{{"type": "Feature", "geometry": {g}}}"#)).collect();
    format!(r#"{{"type": "FeatureCollection", "features": [{}]}}"#, features.join(",\n"))
}

fn line(points: &str) -> String {
    format!(r#"{{"type": "LineString", "coordinates": [{points}]}}"#)
}

fn metres(opened: &Opened, from: [f64; 2], direction: [f32; 2]) -> f32 {
    let origin = opened.frame.to_scene(from);
    distance(opened, origin.into(), opened.frame.direction_to_scene(origin, direction).into())
        .unwrap()
}

#[test]
fn distances_in_lon_lat_are_true_metres() {
    // On WGS 84 a degree at 45° is 111,131.78 m north and 78,846.84 m east.
    let corner =
        open(&features(&[&line("[6.99, 45.005], [7.0, 45.005], [7.01, 45.005], [7.01, 44.99]")]));
    assert!((metres(&corner, [7.0, 44.995], [0.0, 1.0]) - 1111.3178).abs() < 0.003);
    assert!((metres(&corner, [7.0, 45.0], [1.0, 0.0]) - 788.4684).abs() < 0.003);
    // At the equator it is 111,319.49 m east, across the antimeridian too.
    let pacific = open(&features(&[
        &line("[-179.999, -0.01], [-179.999, 0.01]"),
        &line("[179.99, 0], [179.99, 0.01]"),
    ]));
    assert!((metres(&pacific, [179.999, 0.0], [1.0, 0.0]) - 222.639).abs() < 0.003);
}

#[test]
fn positions_and_north_survive_across_a_city() {
    let frame = open(&features(&[&line("[4.9, 52.0], [5.3, 52.2]")])).frame;
    for position in [[4.9, 52.0], [5.3, 52.2], [5.1234567, 52.1234567]] {
        let point = frame.to_scene(position);
        let [lon, lat] = frame.to_file(point);
        assert!(((lon - position[0]) * 68_500.0).hypot((lat - position[1]) * 111_300.0) < 0.0015);
        let [lon_ahead, _] =
            frame.to_file(point + frame.direction_to_scene(point, Vec2::Y) * 100.0);
        assert!((lon_ahead - lon).abs() * 68_500.0 < 0.003);
    }
}

#[test]
fn geojson_keeps_holes_and_accounts_for_the_rest() {
    let house = r#"{"type": "GeometryCollection", "geometries": [{"type": "Point", "coordinates": [0, 0]},
        {"type": "MultiPolygon", "coordinates": [[
            [[500000, 4000000, 9], [500010, 4000000, 9], [500010, 4000010, 9], [500000, 4000010, 9], [500000, 4000000, 9]],
            [[500002, 4000002], [500008.125, 4000002], [500008.125, 4000008], [500002, 4000008]]]]}]}"#;
    let opened = open(&features(&["null", house]));
    assert_eq!(
        (names(&opened), metres(&opened, [500_004.0, 4_000_004.0], [1.0, 0.0])),
        (vec!["feature 1"], 4.125)
    );
    let report = opened.report.to_string();
    assert!(
        ["without geometry", "points", "own unit"].iter().all(|part| report.contains(part)),
        "{report}"
    );

    let swapped = features(&[&line("[35.6, 139.7], [35.7, 139.7]")]);
    assert_refused(&swapped, "put longitude first; Options::with_planar");
    assert!(!open_with(&swapped, &Options::default().with_planar_coordinates()).frame.is_lon_lat());
    assert_refused(&features(&["null", r#"{"type": "Blob"}"#]), "feature 1: \"geometry\": line 2");
}

fn feature(properties: &str, geometry: &str) -> String {
    format!(r#"{{"type": "Feature", "properties": {{{properties}}}, "geometry": {geometry}}}"#)
}

fn collection(members: &str, features: &[String]) -> String {
    format!(r#"{{"type": "FeatureCollection", {members} "features": [{}]}}"#, features.join(","))
}

fn planar() -> Options {
    Options::default().with_planar_coordinates()
}

const WALL: &str = r#"{"type": "LineString", "coordinates": [[0, 0], [0, 0.002]]}"#;

#[test]
fn a_hit_leads_back_to_its_row_its_id_and_its_properties() {
    let two_walls =
        r#"{"type": "MultiLineString", "coordinates": [[[1, 0], [1, 1]], [[2, 0], [2, 1]]]}"#;
    let last = feature(r#""h": 2.5, "gone": null, "big": 18446744073709551615"#, two_walls)
        .replacen('{', r#"{"id": 70, "#, 1);
    let opened = open_with(
        &collection(
            "",
            &[feature("", "null"), feature(r#""osm_id": "w1", "barrier": "wall""#, WALL), last],
        ),
        &planar(),
    );
    let rows: Vec<_> = labels(&opened).iter().map(|label| (label.row, &*label.id)).collect();
    assert_eq!(rows, [(Some(1), "w1"), (Some(2), "70"), (Some(2), "70")]);
    assert_eq!(properties(&opened)[2], r#"{"big":"18446744073709551615","h":2.5}"#);
}

#[test]
fn points_are_markers_and_do_not_move_the_frame() {
    let point = feature(r#""name": "door""#, r#"{"type": "Point", "coordinates": [0.001, 0.001]}"#);
    let opened = open(&collection("", &[feature("", WALL), point]));
    assert_eq!(opened.frame, open(WALL).frame);
    assert_eq!(opened.markers[0].label.name, "door");
    assert!(opened.markers[0].position.abs_diff_eq(Vec2::new(111.3195, 0.0), 1e-3));
}

#[test]
fn only_what_stands_above_ground_is_solid() {
    let solid = [
        r#""building": "yes", "amenity": "school""#,
        r#""building": "apartments", "parking": "underground""#,
        r#""building": "yes", "layer": "-1", "building:levels": "3""#,
        r#""barrier": "wall", "leisure": "park""#,
        r#""tags": {"barrier": "fence"}"#,
        r#""man_made": "tower", "tourism": "viewpoint""#,
        r#""place": "Oslo", "power": 40, "natural": true, "layer": -1, "highway": """#,
        r#""landuse": "residential", "height": 12"#,
    ];
    let flat = [
        r#""building": null, "highway": "footway""#,
        r#""building": "no", "leisure": "park""#,
        r#""railway": "rail", "man_made": "bridge""#,
        r#""place": "quarter""#,
        r#""boundary": "administrative""#,
        r#""power": "line""#,
        r#""natural": "water""#,
        r#""barrier": "kerb""#,
        r#""highway": ["residential", "service"]"#,
        r#""highway": "['residential', 'service']""#,
        r#""osm_id": "1", "fclass": "primary""#,
        r#""subtype": "road""#,
        r#""source_tags": {"leisure": "park"}"#,
        r#""type": "restriction""#,
        r#""landuse": "industrial", "man_made": "pumping_station""#,
    ];
    let underground = [
        r#""building": "parking", "location": "underground""#,
        r#""building": "yes", "amenity": "parking", "parking": "underground""#,
        r#""building": "train_station", "tunnel": "yes""#,
        r#""building": "yes", "other_tags": "\"name:en\"=>\"a\",\"location\"=>\"underground\"""#,
        r#""is_underground": true"#,
    ];
    let all = [&solid[..], &flat, &underground].concat();
    let town = collection("", &all.iter().map(|tags| feature(tags, WALL)).collect::<Vec<_>>());
    let rows = |options: Options| {
        labels(&open_with(&town, &options)).iter().flat_map(|label| label.row).collect::<Vec<_>>()
    };
    assert_eq!(rows(Options::default()), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(
        open(&town).report.to_string(),
        "layer \"lines\": 8 objects; skipped 15 (roads, land use and the like); skipped 5 (underground)\ndistances are in metres\n"
    );
    assert_eq!(rows(Options::default().with_extra_layer("lines")).len(), all.len());
    assert_eq!(rows(Options::default().with_property("building")), [0, 1, 2]);
    assert_eq!(
        rows(Options::default().with_property("highway").with_property("location")),
        [8, 16, 17, 23, 26]
    );
    let either = Options::default()
        .with_property_value("power", "40.0")
        .with_property_value("barrier", "fence");
    assert_eq!(rows(either), [4, 6]);
}

/// Returns whether a feature with these tags is solid with the options.
fn is_solid(tags: &str, options: Options) -> bool {
    !open_with(&feature(tags, WALL), &options.allowing_empty()).scene.is_empty()
}

#[test]
fn osm_features_are_solid_only_if_they_stand_on_the_ground() {
    let cases = [
        (r#""building": "house", "layer": "-1""#, true),
        (r#""barrier": "wall", "layer": -1"#, true),
        (r#""building": "house", "leisure": "nan""#, true),
        (r#""disused:building": "yes""#, true),
        (r#""osm_id": "7", "fclass": "building""#, true),
        (r#""building:part": "yes", "min_height": "0.5""#, true),
        (r#""playground": "sandpit""#, true),
        (r#""playground": "sandpit", "@id": "way/1""#, false),
        (r#""addr:interpolation": "even", "osm_id": 7"#, false),
        (r#""building": "no""#, false),
        (r#""building": "nan", "leisure": "park""#, false),
        (r#""demolished:building": "yes""#, false),
        (r#""disused:railway": "rail""#, false),
        (r#""building": "roof""#, false),
        (r#""building:part": "yes", "building:min_level": "2""#, false),
        (r#""building": "bridge", "min_height": "4 m""#, false),
    ];
    for (tags, expected) in cases {
        assert_eq!(is_solid(tags, Options::default()), expected, "{tags}");
    }
}

#[test]
fn naming_a_tag_includes_what_is_left_out() {
    assert!(!is_solid(
        r#""highway": "path", "name": "Quay""#,
        Options::default().with_property("name")
    ));
    let roof = r#""building": "roof""#;
    assert!(is_solid(roof, Options::default().with_property_value("building", "roof")));
    assert!(!is_solid(roof, Options::default().with_property("building")));
    assert!(is_solid(
        r#""playground": "sandpit", "@id": "way/1""#,
        Options::default().with_property("playground")
    ));
}

#[test]
fn footprints_with_a_use_column_are_ambiguous() {
    const FOOTPRINT: &str =
        r#"{"type": "Polygon", "coordinates": [[[5, 52], [5.001, 52], [5, 52.001]]]}"#;
    let create_table = |tags| {
        collection("", &[feature(r#""amenity": "school""#, FOOTPRINT), feature(tags, FOOTPRINT)])
    };
    assert_refused(&create_table(""), r#"tags such as "amenity" would leave out 1 of 2 polygons"#);
    assert_eq!(
        open_with(&create_table(""), &Options::default().with_extra_layer("polygons")).scene.len(),
        2
    );
    assert_eq!(open(&create_table(r#""building": "yes""#)).scene.len(), 1);
}

#[test]
fn tags_say_whether_a_ring_is_an_area_or_a_wall() {
    const RING: &str = "[[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]";
    let from_inside = |tags, geometry: &str| {
        metres(&open_with(&feature(tags, geometry), &planar()), [1.0, 1.0], [1.0, 0.0])
    };
    let closed_line = format!(r#"{{"type": "LineString", "coordinates": {RING}}}"#);
    let polygon = format!(r#"{{"type": "Polygon", "coordinates": [{RING}]}}"#);
    assert_eq!(from_inside(r#""building": "yes""#, &closed_line), 0.0);
    assert_eq!(from_inside(r#""barrier": "wall", "leisure": "park""#, &polygon), 3.0);
    assert_eq!(from_inside(r#""barrier": "hedge", "area": "yes""#, &polygon), 0.0);
}

#[test]
fn a_far_ferry_route_does_not_move_the_frame() {
    let ferry = feature(r#""route": "ferry""#, &line("[0, 0], [9, 9]"));
    let opened = open(&collection("", &[feature("", WALL), ferry]));
    assert_eq!((opened.frame, opened.report.warnings), (open(WALL).frame, vec![]));
}

#[test]
fn only_closed_lines_are_filled_and_only_on_request() {
    let lines =
        features(&[&line("[0, 0], [4, 0], [4, 4], [0, 0]"), &line("[-4, 0], [-2, 2], [-4, 4]")]);
    let from =
        |options: &Options, position| metres(&open_with(&lines, options), position, [1.0, 0.0]);
    assert_eq!(from(&planar(), [3.0, 1.0]), 1.0);
    assert_eq!(from(&planar().with_solid(Solid::Fill), [3.0, 1.0]), 0.0);
    assert_eq!(from(&planar().with_solid(Solid::Fill), [-3.0, 2.0]), 1.0);
}

#[test]
fn every_usual_form_gives_the_same_walls() {
    let (one, expected) = (feature("", WALL), bounds(&open(&features(&[WALL, WALL]))));
    let python = feature(r#""height": NaN, "low": -Infinity, "name": "NaN \" NaN""#, WALL);
    let measured = feature("", &line("[0, 0, 0, null], [], [0, 0.002, NaN]"));
    let empty = ["[]", "null", "[[]]"]
        .map(|none| feature("", &format!(r#"{{"type": "Polygon", "coordinates": {none}}}"#)));
    for text in [
        format!("{one}\n{one}\n"),
        format!("\u{1e}{one}\n\u{1e}{one}\n"),
        format!("[{one}, {one}]"),
        collection("", &[python.clone(), measured]),
        collection("", &[&empty[..], &[one.clone(), one.clone()]].concat()),
    ] {
        assert_eq!(bounds(&open(&text)), expected, "{text}");
    }
    assert_eq!(properties(&open(&python)), [r#"{"name":"NaN \" NaN"}"#]);
    assert_refused(
        &format!("{one}\n{}", feature("", &line("[NaN, 0]"))),
        "feature 1: \"geometry\": \"coordinates\": line 2: a position needs two finite numbers",
    );
}

fn wall_in(crs: &str, points: &str) -> Opened {
    let crs = format!(r#""crs": {{"properties": {{"name": "{crs}"}}}},"#);
    open(&collection(&crs, &[feature("", &line(points))]))
}

#[test]
fn distances_are_ground_metres_in_mercator_and_in_grads() {
    // PROJ gave each position, and the geodesic distances to the places a gap east and north of it.
    for (crs, [x, y], gap, expected) in [
        ("urn:ogc:def:crs:EPSG::3857", [1196685.0, 8379728.0], 200.0, [100.524, 100.353]),
        ("ESRI:102100", [-16686792.0, 8671891.0], 200.0, [96.599, 96.447]),
        ("EPSG:900913", [20037453.0, -1897556.0], 200.0, [191.517, 190.343]),
        (
            "http://www.opengis.net/def/crs/EPSG/0/3395",
            [2110618.0, 10915632.0],
            200.0,
            [69.756, 69.755],
        ),
        ("EPSG:3994", [5750640.0, -4395226.0], 200.0, [182.775, 182.778]),
        ("EPSG:5641", [4087733.0, 6516083.0], 200.0, [173.403, 173.404]),
        ("EPSG:3002", [4943143.0, 337063.0], 200.0, [199.813, 199.813]),
        ("EPSG:4807", [0.1, 54.0], 0.001, [66.384, 100.082]),
        ("EPSG:7844", [151.2, -33.87], 0.001, [92.525, 110.920]),
    ] {
        let (east, north) = (x + gap, y + gap);
        let opened = wall_in(
            crs,
            &format!(
                "[{x}, {north}], [{east}, {north}], [{east}, {}], [{x}, {}]",
                y - gap,
                y - gap
            ),
        );
        let opened_ahead =
            [[1.0, 0.0], [0.01, 1.0]].map(|way| metres(&opened, [x + gap / 1e3, y], way));
        assert!(
            (opened_ahead[0] / 0.999 / expected[0] - 1.0).abs() < 2e-4,
            "{crs}: {opened_ahead:?}"
        );
        assert!(
            (opened_ahead[1] / 1.00005 / expected[1] - 1.0).abs() < 2e-4,
            "{crs}: {opened_ahead:?}"
        );
        let back = opened.frame.to_file(opened.frame.to_scene([x, y]));
        assert!((back[0] - x).hypot(back[1] - y) < gap * 1e-6, "{crs}: {back:?}");
        assert_eq!(
            (opened.report.unit.as_deref(), opened.report.warnings.len()),
            (Some("metres"), 0)
        );
    }
}

#[test]
fn other_projected_systems_keep_their_own_unit() {
    for (crs, unit) in [
        ("urn:ogc:def:crs:EPSG::27700", "metres"),
        ("urn:ogc:def:crs,crs:EPSG::28992,crs:EPSG::5709", "metres"),
        ("EPSG:7415", "metres"),
        ("EPSG:2263", "US survey feet"),
        ("EPSG:6539+6360", "US survey feet"),
        ("2222", "feet"),
    ] {
        let opened = wall_in(crs, "[980000, 200000], [980000, 200010]");
        assert_eq!(metres(&opened, [979_900.0, 200_005.0], [1.0, 0.0]), 100.0);
        assert_eq!((opened.report.unit.as_deref(), opened.report.warnings.len()), (Some(unit), 0));
    }
}

#[test]
fn doubtful_coordinates_are_warned_of() {
    assert_warns(&open(&line("[0, 0], [10, 0], [10, 8]")), "taken as lon/lat");
    let degrees = wall_in("EPSG:32631", "[5.1, 52.1], [5.1, 52.101]");
    assert_warns(&degrees, "look like degrees");
    assert!(degrees.frame.is_lon_lat());
    let room = wall_in("EPSG:32631", "[10, 0], [10, 8]");
    assert_warns(&room, "could be degrees");
    assert_eq!(metres(&room, [0.0, 4.0], [1.0, 0.0]), 10.0);
    for crs in ["IGNF:LAMB93", "EPSG:4326"] {
        assert_warns(&wall_in(crs, "[980000, 200000], [980010, 200000]"), "own unit");
    }
    assert_warns(&wall_in("EPSG:4326", "[0, 0], [4, 0]"), "223 km from its middle");
}

#[test]
fn crs_of_a_geometry_applies() {
    let create_wall = |code: u32| {
        let crs = format!(r#"{{"type": "name", "properties": {{"name": "EPSG:{code}"}}}}"#);
        feature(
            "",
            &format!(
                r#"{{"type": "LineString", "crs": {crs}, "coordinates": [[545100, 6867000], [545100, 6867100]]}}"#
            ),
        )
    };
    // At a latitude of 52.37°, 100 units of Web Mercator are 61.19 m on the ground.
    let distance =
        metres(&open(&collection("", &[create_wall(3857)])), [545_000.0, 6_867_050.0], [1.0, 0.0]);
    assert!((distance - 61.19).abs() < 0.01, "{distance}");
    assert_refused(
        &collection("", &[create_wall(3857), create_wall(32631)]),
        "EPSG:32631 differs from the earlier EPSG:3857",
    );
}
