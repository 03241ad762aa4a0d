//! What the command may write over, what it prints of a file, and how it reads its rows.

mod common;

use common::{Folder, SCENE};
use std::io::Write;

const MAP: &str =
    "image: m.pgm\nresolution: 1\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2";
const RAY: &str = "x,y,dx,dy\n0,0,1,0\n";

#[test]
fn only_a_file_of_the_same_kind_is_replaced() {
    let folder = Folder::new();
    let (convert, draw) = ("convert scene.json out", "view scene.json --at 0,0 --svg out");
    for content in [
        r#"{"dependencies": {"raygeom": "1"}}"#,
        "[1, 2]",
        r#"{"raygeom": 99, "objects": []}"#,
        "notes",
        "<svg/>",
    ] {
        folder.write("out", content);
        [convert, draw].iter().for_each(|command| folder.refuses(command, "", "already exists"));
        assert_eq!(folder.read("out"), content);
    }
    for (command, other) in [(convert, draw), (draw, convert)] {
        folder.write("out", "");
        folder.run(command, "");
        folder.run(command, "");
        folder.refuses(other, "", "already exists");
    }
}

#[test]
fn a_file_that_was_read_is_never_replaced() {
    let folder = Folder::new();
    folder.write("a.yaml", MAP);
    folder.write("m.pgm", "P2 1 1 255 0");
    folder.refuses("view a.yaml --at 3,3 --svg m.pgm", "", "is the input");
    // A picture is a drawing too, so only its being the input protects it.
    folder.run("view scene.json --at 0,0 --svg a.svg", "");
    std::fs::hard_link(folder.0.path().join("a.svg"), folder.0.path().join("b.svg")).unwrap();
    folder.refuses("view a.svg --at 0,0 --svg b.svg", "", "is the input");

    folder.write("rays", "");
    let redirected = std::fs::File::open(folder.0.path().join("rays")).unwrap();
    let output =
        folder.command("cast scene.json --rays - --svg rays").stdin(redirected).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("is the input"));
}

#[test]
fn a_scene_converted_onto_itself_loses_nothing() {
    let folder = Folder::new();
    let scene = r#"{"raygeom": 1, "mine": 1, "objects": [{"box": [0, 0, 1, 1], "layer": "a"}, {"box": [0, 0, 1, 1]}]}"#;
    folder.write("a.json", scene);
    folder.run("convert a.json a.json", "");
    folder.refuses("convert a.json a.json --layer a", "", "leave some of it out");
    assert_eq!(folder.read("a.json"), scene);
}

#[test]
fn a_closed_pipe_still_gets_the_whole_picture() {
    let folder = Folder::new();
    folder.write("rays", "x,y,dx,dy,heading\n".to_owned() + &"0,0,1,0,0\n".repeat(20_000));
    for command in [
        "cast scene.json --rays rays",
        "cast scene.json --rays rays --all",
        "scan scene.json --poses rays --beams 9",
        "view scene.json --grid 0.2",
    ] {
        folder.run(&format!("{command} --svg whole.svg"), "");
        let mut child = folder.command(&format!("{command} --svg cut.svg")).spawn().unwrap();
        drop(child.stdout.take());
        assert!(child.wait().unwrap().success());
        assert!(folder.read("cut.svg") == folder.read("whole.svg"), "{command}");
    }
}

#[test]
fn names_can_print_ids_rows_cells_and_properties() {
    let folder = Folder::new();
    let label = r#""name": "\u001b[2J\u009b", "id": "w1", "row": 7, "cell": [-1, 2], "properties": {"h": -2.5, "x": "=1", "l": [1]}"#;
    folder.write(
        "a.json",
        format!(r#"{{"raygeom": 1, "objects": [{{"box": [4, -1, 6, 1], {label}}}]}}"#),
    );
    let rows =
        folder.run("cast a.json --rays - --crossings --names=id,row,cell,h,properties.x,l", RAY);
    assert_eq!(
        rows,
        "ray,object,enter,exit,name,class,layer,id,row,cell_x,cell_y,h,properties.x,l\n0,0,4,6,\\u{1b}[2J\\u{9b},,,w1,7,-1,2,-2.5,'=1,[1]\n"
    );
    let json = folder.run("cast --names=x,properties a.json --rays - --format json", RAY);
    assert!(json.ends_with("\"name\":\"\\u001b[2J\\u009b\",\"class\":\"\",\"layer\":\"\",\"properties.x\":\"=1\",\"properties\":{\"h\":-2.5,\"l\":[1],\"x\":\"=1\"}}\n"), "{json}");
    assert!(folder.run("cast --names a.json --rays -", RAY).contains("inside,name,class,layer\n"));
}

#[test]
fn rays_may_have_spaces_a_max_distance_and_a_total() {
    let folder = Folder::new();
    let expected = folder.run("cast scene.json --rays -", "x,y,dx,dy,max\n0,0.5,1,0,2\n0,0,1,0,\n");
    for rays in [
        "  x   y  dx dy max_distance\n  0 0.5   1  0 2\n  0   0   1  0\n",
        "# x y dx dy max\n0 0,5 1 0 2\n0 0 1 0 inf\n",
        "Survey 1 2 3 4\n# x y dx dy\nx,y,dx,dy,Max Distance\n0,0.5,1,0,2\n0,0,1,0,\n",
        "n,x,y,dx,dy,max\na,0,0.5,1,0,2\nb,0,0,1,0,\nTotal,0,0.5,2,0,2\n",
    ] {
        assert_eq!(folder.run("cast scene.json --rays -", rays), expected, "{rays}");
    }
    let rows = |last| {
        folder
            .run("view scene.json --points -", format!("n,x,y\na,1,2\nb,1,3\n{last}\n"))
            .lines()
            .count()
    };
    assert_eq!([rows("Total,2,5"), rows("Total,,"), rows("Total,1,5")], [3, 3, 4]);
}

#[test]
fn a_row_without_end_is_refused() {
    let folder = Folder::new();
    let mut child = folder.command("cast scene.json --rays -").spawn().unwrap();
    let (mut input, block) = (child.stdin.take().unwrap(), [b'a'; 1 << 16]);
    input.write_all(b"x,y,dx,dy,n\n0,0,1,0,a\n0,0,1,0,\"").unwrap();
    while input.write_all(&block).is_ok() {}
    let message = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(message.contains("line 3: a row has more than"), "{message}");
}

#[test]
fn a_latitude_that_comes_first_is_pointed_out() {
    let folder = Folder::new();
    folder.write(
        "a.geojson",
        r#"{"type": "LineString", "coordinates": [[5.1, 52.1], [5.1, 52.11]]}"#,
    );
    let message = |at| folder.output(&format!("scan a.geojson --beams 1 --at {at}"), b"").stderr;
    assert!(String::from_utf8(message("52.1,5.1")).unwrap().contains("latitude first"));
    assert_eq!(message("5.2,52.1"), b"");
}

#[test]
fn all_hits_keep_their_order_when_there_are_too_many_to_hold() {
    const BOXES: usize = 9000;
    let folder = Folder::new();
    let boxes: Vec<_> = (0..BOXES).map(|x| format!(r#"{{"box": [{x}, 0, {x}.5, 1]}}"#)).collect();
    folder.write(
        "a.json",
        SCENE.split('[').next().unwrap().to_owned() + "[" + &boxes.join(",") + "]}",
    );
    let rows = folder
        .run("cast a.json --rays - --all", "x,y,dx,dy\n".to_owned() + &"-1,0.5,1,0\n".repeat(130));
    assert_eq!(rows.lines().count(), 1 + 130 * BOXES);
    assert!(rows.lines().skip(1).enumerate().all(|(i, row)| row.starts_with(&format!(
        "{},{},",
        i / BOXES,
        i % BOXES
    ))));
}

#[test]
fn text_from_a_western_spreadsheet_keeps_its_letters() {
    let rows = Folder::new().run("view scene.json --points -", b"x,y,n\n0,0,caf\xe9\n");
    assert!(rows.ends_with(",café\n"), "{rows}");
}

#[test]
fn advice_names_the_flag() {
    let folder = Folder::new();
    folder.write("m.pgm", "P2 2 1 255 254 205");
    folder.refuses("info m.pgm", "", "; --resolution opens it");
    assert!(folder.run("info m.pgm --resolution 1", "").contains("; --unknown takes"));
    assert!(
        folder.run("info m.pgm --resolution 1 --unknown", "").contains("bounds:      1, 0 to 2, 1")
    );
}
