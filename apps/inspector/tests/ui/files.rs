//! Recovery, import options, folders and exported pictures.

use crate::levels::{on_level, picture_corners};
use crate::user::User;
use egui::Key;
use egui::accesskit::Role;
use std::fs;

#[test]
fn every_copy_of_unsaved_work_is_listed() {
    let mut first = on_level();
    let mut second = User::in_folder(first.folder.clone());
    for user in [&mut first, &mut second] {
        user.command(Key::A);
        user.command(Key::D);
    }
    let folder = first.folder.clone();
    drop((first, second));

    let mut user = User::in_folder(folder.clone());
    user.sees("level.tmx, 4 objects");
    user.press_first("Recover A new scene, 24 objects");
    user.sees("24 objects");
    user.press("File");
    user.press_first("Recover unsaved work");
    user.press_first("Discard ");
    drop(user);
    let user = User::in_folder(folder);
    assert!(user.is_shown("A new scene") && !user.is_shown("level.tmx"));
}

#[test]
fn recovery_keeps_what_was_skipped_what_was_taken_and_the_picture() {
    let mut user = on_level();
    fs::write(user.will_choose("m.pgm"), "P2 2 1 255 0 255").unwrap();
    user.press("Grid and picture");
    user.press("Picture underneath…");
    user.enter(Role::SpinButton, "Wide", "100");
    user.press("Take Sensors");
    let folder = user.folder.clone();
    drop(user);

    let mut user = User::in_folder(folder);
    user.press_first("Recover ");
    assert!(user.is_shown("Take Sky") && !user.is_shown("Take Sensors"));
    assert_eq!(picture_corners(&user).unwrap()[2], user.harness.state().to_screen([100.0, 50.0]));
}

#[test]
fn a_copy_that_the_first_releases_kept_is_recovered() {
    let folder = User::on_blank_page().folder;
    let copy = folder.path().join("recovery/unsaved-old");
    fs::create_dir_all(&copy).unwrap();
    for (name, text) in [
        ("lock", ""),
        ("origin", "/gone/room.json"),
        ("scene.json", r#"{"raygeom": 1, "objects": [{"box": [0, 0, 1, 1]}]}"#),
    ] {
        fs::write(copy.join(name), text).unwrap();
    }
    let mut user = User::in_folder(folder);
    user.press("Recover /gone/room.json");
    assert_eq!(user.bounds(), [[[0.0, 0.0], [1.0, 1.0]]]);
}

#[test]
fn a_generated_polygon_that_is_edited_is_kept() {
    let mut user = User::on_blank_page();
    user.press("Random polygons");
    user.enter(Role::SpinButton, "Polygons", "1");
    user.press("Generate");
    user.command(Key::A);
    user.enter(Role::TextInput, "Name", "mine");
    user.press("Halve");
    user.sees("1 object");
    user.press("Double");
    let names: Vec<_> =
        user.saved().scene.into_iter().map(|object| object.data().name.clone()).collect();
    assert_eq!(names, ["mine", "", ""]);
}

#[test]
fn double_does_nothing_at_its_limit() {
    let mut user = User::on_blank_page();
    user.press("Random polygons");
    user.enter(Role::SpinButton, "Polygons", "999999999");
    user.press("Double");
    user.sees("0 objects");
    assert!(user.bounds().is_empty());
}

#[test]
fn a_map_with_nothing_solid_opens_and_its_layers_can_be_taken() {
    let mut user = User::on_blank_page();
    let map = r#"<map orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <tileset firstgid="1" tilewidth="8" tileheight="8"/>
        <layer name="Ground" width="3" height="1"><data encoding="csv">1,1,0</data></layer></map>"#;
    user.open("plain.tmx", map);
    user.sees("nothing in this file is solid; Take, in the list of layers");
    user.press("Take Ground");
    user.sees("1 object");

    user.command(Key::I);
    user.press("Ground");
    user.press("Separate tiles");
    user.press("Import");
    user.press("Discard");
    assert_eq!(user.bounds(), [[[0.0, 0.0], [8.0, 8.0]], [[8.0, 0.0], [16.0, 8.0]]]);
}

#[test]
fn a_file_that_needs_an_option_asks_for_it() {
    let mut user = User::on_blank_page();
    user.open("room.geojson", r#"{"type": "LineString", "coordinates": [[0, 0], [100, 120]]}"#);
    user.sees("the import option \"Plain x and y\"");
    user.press("Plain x and y");
    user.press("Import");
    assert_eq!(user.bounds(), [[[-50.0, -60.0], [50.0, 60.0]]]);

    user.open("m.pgm", "P2 2 1 255 0 255");
    user.enter(Role::SpinButton, "Width of a pixel", "2");
    user.press("Import");
    assert!(picture_corners(&user).is_some());
    assert_eq!(user.bounds(), [[[0.0, 0.0], [2.0, 2.0]]]);
}

#[test]
fn the_exported_picture_has_what_is_on_the_screen() {
    let mut user = on_level();
    user.drag(&[[100.0, 140.0]]);
    user.enter(Role::TextInput, "Name", "<b>&");
    user.key(Key::Escape);
    let (with_ray, is_ray) = (user.exported(), |line: &str| line.contains(r#"stroke-width="2.4""#));
    assert!(
        with_ray.contains("<title>&lt;b&gt;&amp;</title>") && with_ray.contains(">start</text>")
    );
    assert!(with_ray.lines().any(is_ray));
    let fills = with_ray
        .lines()
        .filter(|line| line.contains("<title>"))
        .map(|line| line.split(" fill=").nth(1).unwrap()[..9].to_owned());
    assert_eq!(fills.collect::<std::collections::HashSet<_>>().len(), 2);

    user.press("A box");
    assert!(user.exported().lines().count() >= with_ray.lines().count() + 3);
    user.key(Key::R);
    user.drag(&[[200.0, 50.0]]);
    let with_lidar = user.exported();
    assert!(
        with_lidar.matches(r#"stroke-opacity="0.30""#).count() == 360
            && !with_lidar.lines().any(is_ray)
    );
    user.key(Key::L);
    assert!(user.exported().contains(r#"fill-opacity="0.38""#));

    // It is a drawing like any other, so an SVG reader must accept it.
    let path = user.will_choose("picture.svg");
    assert!(raygeom::open(path).is_ok());
}
