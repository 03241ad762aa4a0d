//! Scans from many poses, views from many points, and pipes that stay open.

mod common;

use common::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::sync::mpsc;
use std::time::Duration;

const ROOM: &str = r#"{"raygeom": 1, "objects": [
    {"polyline": [[-4, -4], [4, -4], [4, 4], [-4, 4], [-4, -4]]}, {"box": [1, -1, 2, 1]}]}"#;
const MEASURES: &str = "point,x,y,area,perimeter,occlusivity,compactness,min_radial,mean_radial,max_radial,drift,objects,is_open";

fn room() -> Folder {
    let folder = Folder::new();
    folder.write("room.json", ROOM);
    folder
}

fn rows_of(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_point_gets_its_measures_and_keeps_its_other_columns() {
    let points = "Name;X;Y;area;code\n=A1;0;0;-3.5;007\nin the pillar;1,5;0;;\n";
    let printed = room().run("view room.json --points -", points);
    let [header, first, second] = printed.lines().collect::<Vec<_>>()[..] else {
        panic!("{printed}")
    };
    assert_eq!(header, format!("{MEASURES},Name,input_area,code"));
    assert!(
        first.starts_with("0,0,0,49,34.485") && first.ends_with(",2,false,'=A1,-3.5,007"),
        "{first}"
    );
    assert_eq!(second, "1,1.5,0,0,0,0,0,0,0,0,0,0,false,in the pillar,,");

    let row = &rows_of(&room().run("view room.json --points - --format json", points))[0];
    assert_eq!(
        [&row["Name"], &row["input_area"], &row["code"]],
        [&json!("=A1"), &json!(-3.5), &json!("007")]
    );
}

#[test]
fn points_may_be_geojson_and_may_have_headings() {
    let feature = |heading: i32| json!({"type": "Feature", "id": heading, "properties": {"heading": heading}, "geometry": {"type": "Point", "coordinates": [0, 0]}});
    let collection = json!({"type": "FeatureCollection", "features": [feature(0), feature(180)]});
    for points in [
        collection.to_string(),
        format!("{}\n{}", feature(0), feature(180)),
        format!("\x1e{}\n\x1e{}", feature(0), feature(180)),
        format!(" [\n{}, {}]", feature(0), feature(180))
            .replace(r#"{"heading""#, r#"{"z": NaN, "heading""#),
        "x,y,heading,id\n0,0,0,0\n0,0,180,180".into(),
    ] {
        let rows = rows_of(&room().run("view room.json --points - --fov 90 --format json", points));
        assert_eq!([&rows[0]["area"], &rows[1]["area"], &rows[1]["id"]], [1, 16, 180]);
    }
}

#[test]
fn points_in_another_coordinate_system_are_refused() {
    let file = |crs: Option<&str>, kind: &str, coordinates: Value| {
        json!({"crs": crs, "type": kind, "coordinates": coordinates}).to_string()
    };
    let (folder, view) = (Folder::new(), "view map --points - --range 50 --format json");
    folder.write(
        "map",
        file(Some("EPSG:7415"), "LineString", json!([[136_010, 455_000], [136_010, 455_009]])),
    );
    for crs in [None, Some("urn:ogc:def:crs:EPSG::28992")] {
        let rows = rows_of(&folder.run(view, file(crs, "Point", json!([136_000, 455_000]))));
        assert_eq!(rows[0]["objects"], 1);
    }
    for (crs, position) in [(None, [5.1, 52.1]), (Some("EPSG:32631"), [136_000.0, 455_000.0])] {
        folder.refuses(view, &file(crs, "Point", json!(position)), "but the map is in EPSG:7415");
    }
    let message = String::from_utf8(folder.output(view, b"x,y\n5.1,52.1\n").stderr).unwrap();
    assert!(message.contains("it looks like lon/lat"), "{message}");

    // ETRS89 is WGS 84 as near as PROJ can tell, and the second map is labelled wrongly.
    for crs in ["EPSG:4258", "EPSG:32632"] {
        folder
            .write("map", file(Some(crs), "LineString", json!([[5.1001, 52.1], [5.1001, 52.101]])));
        let points = file(Some("urn:ogc:def:crs:OGC:1.3:CRS84"), "Point", json!([5.1, 52.1]));
        assert_eq!(rows_of(&folder.run(view, points))[0]["objects"], 1);
    }
}

#[test]
fn views_that_see_out_of_the_scene_are_reported_as_open() {
    let (folder, points) = (room(), "x,y\n0,0\n9,0\n");
    for (range, expected) in [("", [false, true]), (" --range 99", [false, false])] {
        let rows = rows_of(
            &folder.run(&format!("view room.json --points - --format json{range}"), points),
        );
        assert_eq!([&rows[0]["is_open"], &rows[1]["is_open"]], expected);
    }
    let message = |at| {
        String::from_utf8(folder.output(&format!("view room.json --at {at}"), b"").stderr).unwrap()
    };
    assert!(message("9,0").contains("the view is open") && message("0,0").is_empty());
}

#[test]
fn points_that_are_computed_to_lie_on_a_facade_see_outward() {
    let folder = Folder::new();
    let (start, end) = ([10.75, 59.91], [10.7521, 59.9107]);
    let house = json!({"type": "Polygon", "coordinates": [[start, end, [10.75, 59.911]]]});
    folder.write("map", house.to_string());
    let rows = |header: &str, rest: &str| {
        let along =
            |axis: usize, step| start[axis] + (end[axis] - start[axis]) * f64::from(step) / 101.0;
        let rows = (1..=100).map(|step| format!("{},{}{rest}\n", along(0, step), along(1, step)));
        format!("{header}\n{}", rows.collect::<String>())
    };
    let run = |command: &str, input| {
        rows_of(&folder.run(&format!("{command} --allow-touch --format json"), input))
    };
    for row in run("view map --points - --range 1", rows("x,y", "")) {
        assert!(
            (row["area"].as_f64().unwrap() - std::f64::consts::FRAC_PI_2).abs() < 0.03,
            "{row}"
        );
    }
    let beams = run("scan map --poses - --beams 1", rows("x,y,heading", ",-90"));
    let from_facade = run("cast map --rays -", rows("x,y,to_x,to_y", ",10.752,59.909"));
    let to_facade = run("cast map --rays -", rows("to_x,to_y,x,y", ",10.752,59.909"));
    assert!([beams, from_facade, to_facade].concat().iter().all(|row| row["object"].is_null()));
}

#[test]
fn a_grid_covers_the_free_space_and_is_drawn_with_a_legend() {
    let folder = room();
    let rows = rows_of(&folder.run("view room.json --grid 1 --format json --svg map.svg", ""));
    assert_eq!(rows.len(), 8 * 8 - 2);
    assert_eq!([&rows[0]["x"], &rows[0]["y"]], [-3.5, -3.5]);
    assert!(rows.iter().all(|row| row["area"].as_f64().unwrap() > 10.0));
    let picture = folder.read("map.svg");
    assert!(picture.contains(">Area in sight<"), "{picture}");
    assert_eq!(picture.matches('V').count(), rows.len());
}

#[test]
fn geojson_has_closed_polygons_in_the_files_own_coordinates() {
    let folder = Folder::new();
    let crs = json!({"type": "name", "properties": {"name": "EPSG:32631"}});
    let ring = [
        [600_000, 5_000_000],
        [600_010, 5_000_000],
        [600_010, 5_000_008],
        [600_000, 5_000_008],
        [600_000, 5_000_000],
    ];
    let feature = json!({"type": "Feature", "properties": {}, "geometry": {"type": "LineString", "coordinates": ring}});
    folder.write(
        "yard.geojson",
        json!({"type": "FeatureCollection", "crs": crs, "features": [feature]}).to_string(),
    );
    let printed = folder.run(
        "view yard.geojson --points - --format geojson",
        "x,y\n600001,5000001\n600000,5000001\n",
    );
    let views: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(views["crs"], crs);
    assert_eq!(views["features"][0]["properties"]["area"], 80);
    assert_eq!(
        views["features"][0]["geometry"]["coordinates"],
        json!([[ring[2], ring[3], ring[0], ring[1], ring[2]]])
    );
    assert_eq!(views["features"][1]["geometry"], Value::Null);
}

#[test]
fn each_pose_gets_its_beams_and_a_near_hit_is_marked() {
    let printed = room().run(
        "scan room.json --poses - --beams 2 --min-range 1.5 --range 3.5",
        "x,y,heading\n0,0,0\n-2,0,180\n",
    );
    let rows = [
        "pose,ray,object,distance,x,y,normal_x,normal_y,inside",
        "0,0,1,-inf,,,,,",
        "0,1,,,,,,,",
        "1,0,0,2,-4,0,1,0,false",
        "1,1,1,3,1,0,-1,0,false",
    ];
    assert_eq!(printed.lines().collect::<Vec<_>>(), rows);
}

#[test]
fn bad_poses_points_and_grids_are_refused_with_their_place() {
    let folder = room();
    for (arguments, input, expected) in [
        (
            "scan room.json --beams 2 --poses -",
            "x,y,theta\n0,0,0\n",
            "line 1: the header has x,y,theta; expected x,y,heading",
        ),
        (
            "scan room.json --beams 2 --poses -",
            "x,y,heading\n0,0,0\n\n0,0,nan\n",
            "standard input: line 4",
        ),
        ("scan room.json --beams 2 --at 0,0 --min-range 3 --range 2", "", "--min-range"),
        ("view room.json --points -", "x,y\n0,zero\n", "line 2: column y"),
        ("view room.json --points -", "lon,lat\n0,0\n", "expected the header x,y"),
        (
            "view room.json --points -",
            r#"{"type": "LineString", "coordinates": [[0, 0], [1, 1]]}"#,
            "feature 0: its geometry is not one point",
        ),
        ("view room.json --grid 0", "", "--grid: expected a finite number above zero, not 0"),
        ("view room.json --grid 1e-9", "", "--grid: 0.000000001 gives over"),
        ("view room.json --grid 1 --at 0,0", "", "cannot be used with"),
    ] {
        folder.refuses(arguments, input, expected);
    }
}

/// Each question is sent only after the answer to the last, and with the start of the next behind it.
#[test]
fn a_pipe_is_answered_while_it_is_still_open() {
    let folder = room();
    for (arguments, header, rest_of_row) in [
        ("cast room.json --rays -", "x,y,dx,dy", ",0,1,0"),
        ("scan room.json --beams 1 --poses -", "x,y,heading", ",0,0"),
        ("view room.json --points -", "x,y", ",0"),
    ] {
        let mut child = folder.command(arguments).spawn().unwrap();
        let (mut questions, answers) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            BufReader::new(answers).lines().try_for_each(|line| sender.send(line.unwrap()))
        });
        // The limit only keeps a fault from hanging the tests.
        let next_line = || lines.recv_timeout(Duration::from_secs(60)).expect(arguments);
        write!(questions, "{header}\r\n0").unwrap();
        assert!(next_line().contains(",x,y,"));
        for number in 0..3 {
            write!(questions, "{rest_of_row}\r\n\r\n0").unwrap();
            assert!(next_line().starts_with(&format!("{number},")));
        }
        writeln!(questions, "{rest_of_row}").unwrap();
        drop(questions);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn filters_select_what_a_ray_hits() {
    let folder = Folder::new();
    folder.write(
        "layers.json",
        r#"{"raygeom": 1, "objects": [{"box": [-1, -1, 1, 1], "layer": "Robots", "layers": 1},
            {"box": [4, -1, 5, 1], "layer": "Glass", "layers": 2}, {"box": [8, -1, 9, 1], "layer": "Walls", "layers": 4}]}"#,
    );
    for (flags, expected) in [("--skip-inside", 4), ("--exclude 0,1", 8), ("--on-layer walls", 8)] {
        let command = format!("scan layers.json --at 0,0 --beams 1 --format json {flags}");
        assert_eq!(rows_of(&folder.run(&command, ""))[0]["distance"], expected, "{flags}");
    }
    folder.refuses("view layers.json --at 0,0 --exclude 3", "", "--exclude: there is no object 3");
    folder.refuses("view layers.json --at 0,0 --on-layer lava", "", "no layer named \"lava\"");
}
