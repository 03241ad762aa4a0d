//! The scene file. The fixtures are permanent: every later version must open them whole.

mod common;

use common::{assert_refused, bounds, distance, names, open};
use raygeom_io::{ErrorKind, Frame, Label, Options, Picture, YAxis};
use raygeom_scene::{Aabb, Object, Polyline, Scene, Vec2};
use std::fs;

const VERSION_1: &str = include_str!("fixtures/version-1.json");
const VERSION_1_PROJECTED: &str = include_str!("fixtures/version-1-projected.json");
const VERSION_2: &str = include_str!("fixtures/version-2.json");
const VERSION_2_LABELS: &str = include_str!("fixtures/version-2-labels.json");
const VERSION_3_MERCATOR: &str = include_str!("fixtures/version-3-mercator.json");
const VERSION_3_GRADS: &str = include_str!("fixtures/version-3-grads.json");

#[test]
fn version_1_opens_whole() {
    let opened = open(VERSION_1);
    assert_eq!(opened.report.warnings, [""; 0]);
    assert_eq!(names(&opened), ["floor", "", "", "Tür \"A\"", "", ""]);
    let expected = [
        [0.0, 0.0, 10.0, 4.0],
        [0.0, 10.0, 9.0, 19.0],
        [1.0, 20.0, 5.0, 24.0],
        [0.0, 32.0, 5.0, 40.1],
        [18.0, 3.0, 22.0, 7.0],
        [29.0, 0.0, 30.0, 2.0],
    ];
    assert_eq!(bounds(&opened), expected);
    assert_eq!(distance(&opened, [5.0, 14.0], [1.0, 0.0]), Some(1.0), "from inside the hole");
    let floor = opened.scene.iter().next().unwrap().1;
    assert_eq!(
        (&*floor.data().class, &*floor.data().layer, floor.layers()),
        ("stone", "ground", 1 << 63 | 1)
    );
    assert_eq!(opened.frame.y_axis(), YAxis::Down);
    assert_eq!(opened.frame.to_scene([5.125, 52.5]), Vec2::ZERO);
    assert_eq!(open(VERSION_1_PROJECTED).frame.to_file([1.0, 2.0]), [733_827.0, 3_724_916.0]);
}

#[test]
fn version_2_opens_whole() {
    let opened = open(VERSION_2);
    assert_eq!(opened.report.warnings, [""; 0]);
    assert_eq!(names(&opened), ["", "post", ""]);
    let expected = [[0.0, 0.0, 10.0, 4.0], [19.5, -1.5, 20.5, 5.5], [29.0, -1.0, 31.0, 3.0]];
    assert_eq!(bounds(&opened), expected);
    assert_eq!(distance(&opened, [15.0, 1.0], [1.0, 0.0]), Some(4.5));
}

#[test]
fn version_3_opens_whole() {
    let [x, y] = open(VERSION_3_MERCATOR).frame.to_file(Vec2::ZERO);
    assert!((x - 1_197_684.526).abs() < 1e-3 && (y - 8_399_737.890).abs() < 1e-3, "{x}, {y}");
    assert!(open(VERSION_3_GRADS).frame.to_scene([1.0, 50.0]).length() < 1e-6);
    assert_refused(&VERSION_3_MERCATOR.replace("6378137.0", "0"), "the radius must be above zero");
    let own_key = open(&VERSION_3_GRADS.replace(": 3", ": 2"));
    assert!(own_key.frame.to_scene([0.9, 45.0]).length() < 1e-6, "version 2 has no such key");
}

#[test]
fn saving_writes_back_the_same_text() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for text in [VERSION_1, VERSION_1_PROJECTED, VERSION_2, VERSION_3_MERCATOR, VERSION_3_GRADS] {
        let opened = open(text);
        raygeom_io::save(file.path(), &opened.scene, &opened.frame).unwrap();
        assert!(fs::read_to_string(file.path()).unwrap().lines().eq(text.lines()));
    }
}

#[test]
fn every_coordinate_comes_back_exactly() {
    let rng = &mut fastrand::Rng::with_seed(1);
    // The first is the one `f32` that going through `f64` would misread.
    let numbers = std::iter::repeat_with(|| f32::from_bits(rng.u32(..)))
        .filter(|number| number.abs() <= 1e12);
    let points: Vec<_> =
        [7.038531e-26].into_iter().chain(numbers).take(20_000).map(|x| Vec2::new(x, -x)).collect();
    let object = Object::new(Polyline::new(points).unwrap(), Label::default());
    let file = tempfile::NamedTempFile::new().unwrap();
    raygeom_io::save(file.path(), &Scene::build([object.clone()]), &Frame::default()).unwrap();
    assert!(raygeom_io::open(file.path()).unwrap().scene.into_iter().eq([object]));
}

#[test]
fn faults_are_named_with_their_place() {
    let second = |object: &str| {
        format!("{{\"raygeom\": 1, \"objects\": [\n{{\"box\": [0, 0, 1, 1]}},\n{object}]}}")
    };
    assert_refused(&VERSION_1[..300], "line 4, column");
    assert_refused(&VERSION_1[..300], "the file ends too soon");
    assert_refused(
        &second(r#"{"box": [0, NaN, 1, 1]}"#),
        "line 3, column 13: NaN is not a finite number",
    );
    assert_refused(&second(r#"{"blob": 1}"#), "object 1: line 3: unknown shape \"blob\"");
    assert_refused(&second(r#"{"box": [0, 0, 1]}"#), "object 1: \"box\": line 3: invalid length 3");
    assert_refused(
        &second(r#"{"box": [2, 0, 1, 1]}"#),
        "object 1: line 3: the minimum 2 is above the maximum 1",
    );
    assert_refused(
        &second(r#"{"hull": [[1e13, 0]]}"#),
        "object 1: line 3: the coordinate 1e13 is beyond",
    );
    assert_refused(&second(r#"{"polygon": []}"#), "there are no points");
    assert_refused(
        &second(r#"{"capsule": {"start": [0, 0], "radius": 1}}"#),
        "missing field `end`",
    );
    assert_refused(&second(r#"{"hull": [[0, 0]], "box": [0, 0, 1, 1]}"#), "more than one shape");
    assert_refused(
        r#"{"objects": [{"spline": 1}], "raygeom": 4}"#,
        "format version 4 is newer than version 3",
    );
    assert_refused("", "the file is empty");
    assert_refused("x,y\n1,2", "a file of unknown kind, which starts with \"x,y\"");
}

#[test]
fn a_misspelt_key_is_not_dropped_in_silence() {
    let opened = open(r#"{"raygeom": 1, "objects": [{"polygon": [[0, 0]], "hole": []}]}"#);
    assert!(opened.report.warnings[0].contains("\"hole\""));
}

#[test]
fn a_failed_save_names_the_file() {
    let error =
        raygeom_io::save("no such folder/a.json", &Scene::new(), &Frame::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
    assert!(error.to_string().starts_with("no such folder/a.json: cannot save"));
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions_and_leaves_no_draft() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
    let save = || raygeom_io::save(&link, &Scene::new(), &Frame::default());
    symlink("file", &link).unwrap();
    save().unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o640)).unwrap();
    save().unwrap();
    assert!(link.is_symlink() && raygeom_io::open(&file).is_ok());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
    fs::set_permissions(&file, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(save().unwrap_err().to_string().contains("read-only"));
}

#[test]
fn names_stay_text_in_a_picture() {
    let scene = Scene::build([Object::new(
        Aabb::new([0.0, 0.0], [1.0, 1.0]).unwrap(),
        Label::named("</title><script>&\0"),
    )]);
    let svg = Picture::with_names(&scene, &Frame::default(), |label| &label.name).to_string();
    assert!(svg.contains("<title>&lt;/title&gt;&lt;script&gt;&amp;\u{fffd}</title>"));
}

#[test]
fn properties_and_markers_open_whole_and_are_written_back() {
    let opened = open(VERSION_2_LABELS);
    assert_eq!(opened.report.warnings, [""; 0]);
    let [post, tile] = common::labels(&opened)[..] else { panic!("there are two objects") };
    assert_eq!((&*post.id, post.row, tile.cell), ("way/7", Some(3), Some([1, -1])));
    assert_eq!(tile.properties.get("body.mass"), Some(&1.5.into()));
    assert_eq!(opened.markers[0].position, Vec2::new(1.0, 2.0));
    assert_eq!(opened.tile_size, Some(Vec2::new(16.0, 8.0)));
    let mut text = Vec::new();
    opened.write(&mut text).unwrap();
    assert!(String::from_utf8(text).unwrap().lines().eq(VERSION_2_LABELS.lines()));
}

#[test]
fn whole_numbers_may_have_a_point_and_keys_of_the_users_own_any_form() {
    let opened = open(
        r#"{"raygeom": 1.0, "markers": 3, "objects": [{"box": [0, 0, 1, 1], "layers": 4.0, "row": "B"}]}"#,
    );
    assert_eq!(opened.scene.iter().next().unwrap().1.layers(), 4);
    assert_eq!(opened.report.warnings.len(), 2);
}

#[test]
fn a_grids_corners_are_kept() {
    let (text, mut saved) = (include_str!("fixtures/version-1-grid.json"), Vec::new());
    open(text).write(&mut saved).unwrap();
    let corners = [[1.0, 2.0], [4.0, 2.0], [4.0, 3.0], [1.0, 3.0]].map(Vec2::from);
    assert_eq!(open(std::str::from_utf8(&saved).unwrap()).grid_corners, Some(corners));

    let options = Options::default().with_property("missing").allowing_empty();
    let chosen = raygeom_io::open_bytes("a.json", saved, &options, |_| unreachable!()).unwrap();
    assert_eq!(chosen.grid_corners, Some(corners));
}

#[test]
fn an_empty_layer_is_kept() {
    let mut saved = Vec::new();
    open(include_str!("fixtures/version-1-layers.json")).write(&mut saved).unwrap();
    let opened = open(std::str::from_utf8(&saved).unwrap());
    assert_eq!(["walls", "props"].map(|name| opened.layer_mask(name)), [Some(1), Some(4)]);
}
