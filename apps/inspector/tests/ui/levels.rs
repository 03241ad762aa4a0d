//! What a level designer needs: layers, markers, pictures, the grid, the clipboard and live queries.

use crate::user::{SQUARE, User};
use egui::accesskit::Role;
use egui::epaint::{Mesh, Tessellator};
use egui::{Event, Key, OutputCommand};
use egui_kittest::kittest::{NodeT, Queryable};
use std::collections::HashSet;

/// Lava lies over a smaller piece of ground, and three layers are left out.
pub const LEVEL: &str = r#"<map tilewidth="16" tileheight="8">
    <objectgroup name="Ground" class="solid"><object name="floor" x="0" y="80" width="160" height="80"/></objectgroup>
    <objectgroup name="Lava" class="solid"><object id="7" name="pool" x="40" y="100" width="400" height="100">
        <properties><property name="isLethal" type="bool" value="true"/></properties></object></objectgroup>
    <objectgroup name="Spawn"><object name="start" x="20" y="20"><point/></object></objectgroup>
    <objectgroup name="Sensors"><object name="trap" x="300" width="20" height="20"/></objectgroup>
    <imagelayer name="Sky"/></map>"#;

pub fn on_level() -> User {
    let mut user = User::on_blank_page();
    user.open("level.tmx", LEVEL);
    user
}

fn shapes_drawn(user: &User) -> impl Iterator<Item = &egui::Shape> {
    user.harness.output().shapes.iter().map(|clipped| &clipped.shape)
}

fn meshes(user: &User) -> impl Iterator<Item = &Mesh> {
    shapes_drawn(user)
        .filter_map(|shape| if let egui::Shape::Mesh(mesh) = shape { Some(&**mesh) } else { None })
}

pub fn picture_corners(user: &User) -> Option<Vec<egui::Pos2>> {
    let picture = meshes(user).find(|mesh| mesh.texture_id != egui::TextureId::default())?;
    Some(picture.vertices.iter().map(|vertex| vertex.pos).collect())
}

#[test]
fn a_layer_that_is_taken_leaves_the_report_until_that_is_undone() {
    let mut user = on_level();
    assert!(!user.is_shown("Take Spawn"), "its points are markers");
    user.press("Take Sky");
    user.sees("Nothing more on the layer \"Sky\" can block a ray");
    assert!(!user.is_shown("Could not") && !user.is_shown("Take Sky"));

    user.press("Take Sensors");
    user.sees("Sensors #3 (1)");
    assert!(!user.is_shown("Sensors: skipped"));
    user.command(Key::Z);
    user.sees("Sensors: skipped 1");
}

#[test]
fn a_click_selects_what_is_on_top_and_another_what_is_below() {
    let mut user = on_level();
    for expected in ["box / Lava", "box / Ground", "box / Lava"] {
        user.drag(&[[100.0, 140.0]]);
        user.sees(expected);
    }
    user.sees("id 7");
    user.sees("isLethal: true");
}

#[test]
fn layers_have_colours_and_names_and_one_is_drawn_on() {
    let mut user = on_level();
    assert_eq!(meshes(&user).map(|mesh| mesh.vertices[0].color).collect::<HashSet<_>>().len(), 2);
    let triangle = [[208.0, 0.0], [256.0, 0.0], [256.0, 48.0]];
    user.press("Draw on Lava #2");
    user.draw("Convex", &triangle);
    user.enter(Role::TextInput, "Layer name", "Acid");
    user.sees("Acid #2 (2)");
    user.command(Key::Z);
    user.sees("Lava #2 (2)");

    user.press("New layer");
    user.enter(Role::TextInput, "Layer name", "Props");
    user.draw("Convex", &triangle);
    let path = user.will_choose("saved.json");
    user.command(Key::S);
    let saved = raygeom::open(path).unwrap();
    assert_eq!(saved.layer_mask("Props"), Some(4));
    assert_eq!(saved.markers.len(), 1);
}

#[test]
fn the_grid_starts_as_the_tiles_and_can_be_set() {
    let mut user = on_level();
    user.sees("grid 16 × 8");
    user.press("Grid and picture");
    user.enter(Role::SpinButton, "Step in x", "50");
    user.key(Key::B);
    user.drag(&[[190.0, 3.0], [260.0, 30.0]]);
    assert_eq!(user.bounds()[2], [[200.0, 0.0], [250.0, 32.0]]);
    user.press("The step follows the zoom");
    assert!(!user.is_shown("grid 50"));
}

#[test]
fn objects_and_markers_are_drawn_and_can_be_searched() {
    let mut user = on_level();
    assert!(
        shapes_drawn(&user)
            .any(|shape| matches!(shape, egui::Shape::Text(text) if text.galley.text() == "start"))
    );
    user.press("Objects");
    user.sees("Found 4 things");
    user.press("start (marker) · Spawn");
    assert!(
        user.harness
            .state()
            .to_screen([20.0, 20.0])
            .distance(user.harness.get_by_label("Canvas").rect().center())
            < 1.0
    );
    user.enter(Role::TextInput, "Search", "LETHAL");
    user.sees("Found 1 thing");
    user.press("pool · Lava");
    user.sees("isLethal: true");
}

#[test]
fn a_robots_map_has_its_image_underneath_and_any_picture_can_be() {
    let mut user = User::on_blank_page();
    let image = user.folder.path().join("m.pgm");
    std::fs::write(&image, "P2 3 2 255 0 255 255 255 255 0").unwrap();
    user.open(
        "m.yaml",
        "image: m.pgm\nresolution: 2\norigin: [10, 20, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.2",
    );
    let expected = [[10.0, 24.0], [16.0, 24.0], [16.0, 20.0], [10.0, 20.0]]
        .map(|corner| user.harness.state().to_screen(corner));
    assert_eq!(picture_corners(&user).unwrap(), expected);

    user.press("Grid and picture");
    user.press("Remove");
    assert_eq!(picture_corners(&user), None);
    user.will_choose("m.pgm");
    user.press("Picture underneath…");
    for (field, value) in [("Left", "10"), ("Top", "24"), ("Wide", "6")] {
        user.enter(Role::SpinButton, field, value);
    }
    assert!(picture_corners(&user).unwrap()[2].distance(expected[2]) < 0.01);
    user.will_choose("m.yaml");
    user.press("Picture underneath…");
    user.sees("Could not show the picture");
}

#[test]
fn cut_and_paste_go_through_the_clipboard_to_the_pointer() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    user.harness.event(Event::Cut);
    user.harness.step();
    let Some(OutputCommand::CopyText(text)) =
        user.harness.output().platform_output.commands.first().cloned()
    else {
        panic!("nothing was copied")
    };
    user.move_to([-10.2, 5.1]);
    user.sees("0 objects");
    for pasted in [text, "a letter".to_owned()] {
        user.harness.event(Event::Paste(pasted));
        user.harness.run();
    }
    user.sees("no objects on the clipboard");
    user.harness.event(Event::Paste(r#"{"raygeom": 1, "objects": [{"box": [0]}]}"#.to_owned()));
    user.harness.run();
    user.sees("Could not paste: the clipboard");
    assert_eq!(user.bounds(), [[[-14.0, 2.0], [-6.0, 8.0]]]);
}

#[test]
fn width_height_and_angle_can_be_typed() {
    let mut user = User::on_blank_page();
    user.key(Key::B);
    user.drag(&[[2.0, 2.0], [6.0, 4.0]]);
    user.enter(Role::SpinButton, "Width", "10");
    assert_eq!(user.bounds(), [[[2.0, 2.0], [12.0, 4.0]]]);
    user.enter(Role::SpinButton, "Angle", "90");
    assert_eq!(user.bounds(), [[[6.0, -2.0], [8.0, 8.0]]]);
    user.enter(Role::SpinButton, "Height", "4");
    assert_eq!(user.bounds(), [[[4.0, -2.0], [8.0, 8.0]]]);
}

#[test]
fn a_sloping_tile_is_measured_upright_and_a_turned_house_along_its_walls() {
    let cases = [
        ("[[0, 0], [4, 1], [8, 0], [8, 6], [0, 6]]", [8.0, 6.0, 0.0]),
        ("[[3, 0], [11, 6], [8, 10], [0, 4]]", [10.0, 5.0, 0.75_f64.atan().to_degrees()]),
    ];
    for (points, expected) in cases {
        let mut user = User::on_blank_page();
        user.open("a.json", format!(r#"{{"raygeom": 1, "objects": [{{"polygon": {points}}}]}}"#));
        user.command(Key::A);
        for (label, expected) in ["Width", "Height", "Angle"].into_iter().zip(expected) {
            let field = user.harness.get_by_role_and_label(Role::SpinButton, label);
            let shown = field.accesskit_node().numeric_value().unwrap();
            assert!((shown - expected).abs() < 1e-9, "{label} of {points} is {shown}");
        }
    }
}

#[test]
fn an_outline_has_no_spike_at_a_sharp_corner() {
    let mut user = User::on_blank_page();
    user.open("a.json", r#"{"raygeom": 1, "objects": [{"hull": [[0, 0], [100, 0], [0, 1]]}]}"#);
    let outlines: Vec<_> = shapes_drawn(&user)
        .filter_map(|shape| if let egui::Shape::Path(path) = shape { Some(path) } else { None })
        .filter(|path| egui::Rect::from_points(&path.points).aspect_ratio() > 50.0)
        .collect();
    let [outline] = outlines[..] else { panic!("{} outlines", outlines.len()) };
    let mut mesh = Mesh::default();
    Tessellator::new(1.0, Default::default(), [1, 1], vec![]).tessellate_path(outline, &mut mesh);
    assert!(egui::Rect::from_points(&outline.points).expand(3.0).contains_rect(mesh.calc_bounds()));
}

#[test]
fn recent_files_outlast_the_run_and_the_shortcuts_have_a_page() {
    let mut user = User::in_folder(on_level().folder);
    user.press("File");
    user.harness.get_by_label_contains("Open recent").click();
    user.harness.run();
    user.press("level.tmx");
    user.sees("Lava #2");
    user.key(Key::F1);
    user.sees("Select what lies below");
    user.sees("Delete, Backspace");
}

#[test]
fn ricochets_bodies_and_the_light_are_live() {
    let mut user = User::on_blank_page();
    let walls = r#"[{"box": [4, -5, 5, 5], "name": "east"}, {"box": [-5, -5, -4, 5], "name": "west"}, {"box": [-30, 20, 30, 21]}]"#;
    user.move_to([0.0, 8.0]);
    user.harness.event(Event::Paste(format!(r#"{{"raygeom": 1, "objects": {walls}}}"#)));
    user.key(Key::Escape);
    user.drag(&[[-20.0, -10.0], [0.0, 0.0]]);
    user.drag(&[[20.0, 10.0], [18.0, 0.0]]);
    user.sees_hit("east", "4.000");

    user.enter(Role::SpinButton, "Ricochets", "5");
    user.sees("After 8.000, bounces off west");
    user.press("A box");
    user.sees_hit("east", "3.000");
    user.press("A capsule");
    user.enter(Role::SpinButton, "Body width", "6");
    user.sees_hit("east", "1.000");

    user.key(Key::L);
    user.enter(Role::SpinButton, "Range", "5");
    user.move_to([0.0, 0.0]);
    user.sees("It reaches 2 objects");
    user.sees("Least radial 4.00");
    let is_lit_wall = |shape: &&egui::Shape| matches!(shape, egui::Shape::LineSegment { stroke, .. } if stroke.width == 3.0);
    assert_eq!(shapes_drawn(&user).filter(is_lit_wall).count(), 2);
}

#[test]
fn the_experiments_results_come_into_view_in_a_window_of_the_default_size() {
    let mut user = on_level();
    user.press("Experiment");
    user.harness.set_size([1280.0, 800.0].into());
    user.harness.get_by_label("Cast rays").scroll_to_me();
    user.harness.run();
    user.harness.get_by_label("Cast rays").click();
    while !user.is_shown("Both routes agree") {
        user.harness.step();
    }
    user.harness.run();
    let canvas = user.harness.get_by_label("Canvas").rect();
    assert!(
        user.harness.get_by_label_contains("Both routes agree").rect().bottom() <= canvas.bottom()
    );
}
