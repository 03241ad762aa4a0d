//! The `raygeom` command, as a user runs it.

mod common;

use common::{Folder, SCENE};
use std::process::Command;

const CAST: &str = "cast scene.json --rays -";
const HEADER: &str = "ray,object,distance,x,y,normal_x,normal_y,inside\n";

#[test]
fn cast_sweeps_a_box_allows_touch_and_prints_crossings() {
    let folder = Folder::new();
    let cast = |flags: &str, ray: &str| {
        folder.run(&format!("{CAST} {flags}"), format!("x,y,dx,dy\n{ray}\n"))
    };
    assert_eq!(
        cast("--box 2,2 --svg box.svg", "0,1,1,0"),
        format!("{HEADER}0,0,3,4,0.5,-1,0,false\n")
    );
    assert_eq!(cast("--box 2,2 --allow-touch", "5,2,-1,0"), format!("{HEADER}0,,,,,,,\n"));
    assert_eq!(cast("--allow-touch", "4,1,0,-1"), format!("{HEADER}0,,,,,,,\n"));
    assert_eq!(
        cast("--crossings", "5,0,1,0\n0,0,0,1"),
        "ray,object,enter,exit\n0,0,0,1\n0,1,5,9\n1,,,\n"
    );
    folder.refuses(&format!("{CAST} --box 1,-1"), "", "cannot be negative");
    folder.refuses(&format!("{CAST} --box 1,1 --crossings"), "", "cannot be used with");
}

#[test]
fn a_sensor_on_an_outline_sees_outward_if_touch_is_allowed() {
    let folder = Folder::new();
    let scan = folder.run("scan scene.json --at 6,0 --beams 2 --allow-touch", "");
    assert_eq!(scan, format!("{HEADER}0,1,4,10,0,-1,0,false\n1,0,0,6,0,1,0,true\n"));
    assert_eq!(folder.run("view scene.json --at 6,0", ""), "x,y\n");
    assert!(folder.run("view scene.json --at 6,0 --allow-touch", "").lines().count() > 4);
}

#[test]
fn cast_prints_hits_misses_and_all_hits() {
    let (folder, rays) = (Folder::new(), "x,y,dx,dy,max\n0,0,2,0,\n0,0,1,0,3\n5,0,0,1,inf\n");
    let closest = format!("{HEADER}0,0,4,4,0,-1,0,false\n1,,,,,,,\n2,0,0,5,0,0,-1,true\n");
    for flags in ["", " --linear", " --threads 1", " --radius 0"] {
        assert_eq!(folder.run(&format!("{CAST}{flags}"), rays), closest);
    }
    assert!(
        folder.run(&format!("{CAST} --all"), rays).contains("false\n0,1,10,10,0,-1,0,false\n1,,")
    );
    assert!(
        folder.run(&format!("{CAST} --radius 0.5"), rays).contains("\n0,0,3.5,4,0,-1,0,false\n")
    );
    let json = folder.run(&format!("{CAST} --format json"), rays);
    assert!(json.starts_with(
        r#"{"ray":0,"object":0,"distance":4,"x":4,"y":0,"normal_x":-1,"normal_y":0,"inside":false}"#
    ));
    assert!(json.contains(r#"{"ray":1,"object":null,"#));
}

#[test]
fn names_stay_text() {
    let rows = Folder::new().run(&format!("{CAST} --names"), "x,y,to_x,to_y\n0,0,9,0\n");
    assert!(rows.ends_with("false,\"'=cmd(), \"\"x\"\"\",,\n"), "{rows}");
}

#[test]
fn ray_files_read_the_same_from_any_spreadsheet() {
    let (folder, expected) = (Folder::new(), format!("{HEADER}0,0,4.5,4,0.25,-1,0,false\n"));
    let files = [
        "x,y,dx,dy\n-0.5,0.25,1,0",
        "\u{feff}X , Y,DX,DY\r\n\r\n-0.5, 0.25 ,1,0\r\n,,,\r\n",
        "Rays, take 2\n\nnote;dy;dx;y;x;max\n\"a;\nb\";0;1;0,25;-0,5;\n",
        "x\ty\tTo X\tTo Y\r\u{2212}0,5\t0,25\t9\t0,25\r",
        "# of a, x, y\n# x,y,dx,dy\n# made by NumPy, on a, rainy, day\n-5.0e-01,2.5e-01,1,0\n",
    ];
    for file in files {
        assert_eq!(folder.run(CAST, file), expected, "{file:?}");
    }
    assert_eq!(
        folder.run(CAST, files[1].encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        expected
    );
}

#[test]
fn bad_rays_are_named_with_their_line() {
    let cases = [
        ("x,y,dx,dy\n0,0,1,0\n\n0,0,0,0", "standard input: line 4: direction: (0.0, 0.0) is zero"),
        ("title\r\nx,y,dx,dy\r\nNaN,0,1,0\r\n", "line 3: (NaN, 0.0) is not finite"),
        ("x,y,dx,dy,max\n0,0,1,0,-2\n", "line 2: column max: -2 is negative"),
        ("x,y,dx,dy\n0,zero,1,0\n", "line 2: column y: \"zero\" is not a number"),
        ("x,y,dx,dy\n0,0,1\n", "line 2: column dy is empty"),
        ("x,y,dx,dy\n0,5,0,1,0\n", "5 values under a header of 4"),
        ("x\ty\tdx\tdy\n1,234\t0\t1\t0\n", "a decimal mark or a thousands separator"),
        ("x;y;dx;dy\n0,5;1.234;1;0\n", "use one decimal mark"),
        ("x,y,dx,dy,to_x,to_y\n", "both dx,dy and to_x,to_y"),
        ("0,0,1,0\n", "line 1: expected the header"),
        ("0,0,1,0\nx,y,dx,dy\n", "line 1: this looks like a ray"),
        ("x,y,dx,dy,note\n0,0,1,0,\"5 inch\n0,1,1,0,b\n", "line 2: a quote opens here"),
    ];
    let folder = Folder::new();
    cases.into_iter().for_each(|(rays, expected)| folder.refuses(CAST, rays, expected));
}

#[test]
fn bad_scenes_and_arguments_are_named() {
    let folder = Folder::new();
    folder.write("cut.json", &SCENE[..60]);
    folder.refuses("info cut.json", "", "cut.json: line 2, column");
    folder.refuses("info none.json", "", "none.json: ");
    folder.refuses(
        "cast scene.json --random 1 --radius -1",
        "",
        "--radius: the radius -1 is negative",
    );
    folder.refuses("scan scene.json --at 0,0 --beams 0", "", "--beams: ");
    folder.refuses("view scene.json --at 0,0 --fov 400", "", "--fov: ");
    folder.refuses("view scene.json --at nan,0", "", "--at: (NaN, 0.0) is not finite");
    folder.refuses("view scene.json --at 0,0 --svg ./scene.json", "", "is the input");
    folder.write("rays.csv", "x,y,dx,dy");
    folder.refuses("cast scene.json --rays rays.csv --svg rays.csv", "", "is the input");
    assert_eq!(folder.read("scene.json"), SCENE);
}

#[test]
fn scan_and_view_take_negative_coordinates() {
    let folder = Folder::new();
    let beams = folder.run("scan scene.json --at -3,1 --beams 4 --heading -270 --svg scan.svg", "");
    assert_eq!(beams, format!("{HEADER}0,,,,,,,\n1,,,,,,,\n2,,,,,,,\n3,0,7,4,1,-1,0,false\n"));
    assert!(folder.read("scan.svg").starts_with("<svg"));
    assert_eq!(
        folder.run("view scene.json --at 3.5,0 --fov 90", ""),
        "x,y\n3.5,0\n4,-0.5\n4,0.5\n"
    );
    assert_eq!(folder.run("view scene.json --at 5,0", ""), "x,y\n");
}

#[test]
fn lon_lat_goes_in_and_out_also_after_convert() {
    let folder = Folder::new();
    folder.write(
        "wall.geojson",
        r#"{"type": "LineString", "coordinates": [[7.001, 44.9], [7.001, 45.1]]}"#,
    );
    folder.run("convert wall.geojson wall.json", "");
    let rows = ["wall.geojson", "wall.json"]
        .map(|file| folder.run(&format!("cast {file} --rays -"), "x,y,dx,dy\n7,45,1,0\n"));
    let cells: Vec<f64> =
        rows[0][HEADER.len()..].split(',').take(5).map(|cell| cell.parse().unwrap()).collect();
    assert!(
        (cells[2] - 78.8468).abs() < 0.001
            && (cells[3] - 7.001).abs() < 2e-8
            && (cells[4] - 45.0).abs() < 2e-8,
        "{cells:?}"
    );
    assert_eq!(rows[0], rows[1]);
    folder.write("map.json", r#"{"type": "tileset"}"#);
    folder.refuses("convert wall.geojson map.json", "", "already exists");
}

#[test]
fn summaries_say_what_happened() {
    let folder = Folder::new();
    assert!(folder.run("info scene.json", "").contains("objects:     2 (box: 1, circle: 1)\n"));
    let hits = |flags| {
        folder
            .run(&format!("cast scene.json --random 20000 --seed 3{flags}"), "")
            .lines()
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert!(hits("").starts_with("hits: ") && hits("") == hits(" --linear --threads 1"));
    assert!(folder.run("demo", "").contains("the same hits"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    let mut child = folder.command("scan scene.json --at 0,0 --beams 100000").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &[][..]));
}

/// A limit on file size stands in for a full disk: the write fails, or its signal kills the process.
#[cfg(unix)]
#[test]
fn a_save_that_fails_or_is_killed_leaves_the_old_file() {
    let folder = Folder::new();
    folder
        .write("big.map", format!("type octile\nheight 1\nwidth 2000\nmap\n{}", "@.".repeat(1000)));
    for signal in ["trap '' XFSZ;", ""] {
        let script =
            format!("{signal} ulimit -c 0; ulimit -f 4; exec \"$0\" convert big.map scene.json");
        let output = Command::new("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_raygeom")])
            .current_dir(&folder.0)
            .output()
            .unwrap();
        assert!(!output.status.success());
        assert_eq!(
            String::from_utf8_lossy(&output.stderr).contains("scene.json: cannot save"),
            !signal.is_empty()
        );
        assert_eq!(folder.read("scene.json"), SCENE);
        #[cfg(target_os = "linux")]
        assert_eq!(std::fs::read_dir(&folder.0).unwrap().count(), 2, "a draft is left");
    }
}
