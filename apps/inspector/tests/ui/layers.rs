//! Layers are part of the document.

use crate::levels::on_level;
use crate::user::{SQUARE, User};
use egui::accesskit::Role;
use egui::{Event, Key, OutputCommand};

fn add_layer(user: &mut User, name: &str) {
    user.press("New layer");
    user.enter(Role::TextInput, "Layer name", name);
}

#[test]
fn a_shape_that_is_moved_to_a_layer_is_hidden_with_it() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &[[-2.0, -2.0], [2.0, -2.0], [0.0, 4.0]]);
    add_layer(&mut user, "props");
    user.press("Draw on Layer #1");
    user.press("Move to layer");
    user.press("props #2");
    user.sees("Layer #1 (0)");
    user.sees("Hits convex hull");
    user.press("props #2 (1)");
    user.sees("The ray hits nothing");
    assert!(!user.exported().contains("<title>"));
    assert_eq!(user.saved().layer_mask("props"), Some(2));
}

#[test]
fn an_empty_layer_stays_listed_is_saved_and_can_be_undone() {
    let mut user = User::on_blank_page();
    add_layer(&mut user, "props");
    user.draw("Convex", &SQUARE);
    user.key(Key::Delete);
    user.press("props #2 (0)");
    user.press("New layer");
    user.saved();
    user.sees("props #2 (0)");
    user.command(Key::O);
    user.sees("Layer #1 (0)");
    user.sees("Layer #3 (0)");
    user.press("Draw on props #2");
    user.press("Delete layer");
    assert!(!user.is_shown("props"));
    user.command(Key::Z);
    user.sees("props #2 (0)");
}

#[test]
fn neither_generating_nor_pasting_renames_a_layer() {
    let mut user = User::on_blank_page();
    user.enter(Role::TextInput, "Layer name", "old");
    user.draw("Convex", &SQUARE);
    user.harness.event(Event::Copy);
    user.harness.step();
    let Some(OutputCommand::CopyText(copy)) =
        user.harness.output().platform_output.commands.first().cloned()
    else {
        panic!("nothing was copied")
    };
    user.enter(Role::TextInput, "Layer name", "new");
    user.harness.event(Event::Paste(copy));
    user.key(Key::Escape);
    user.press("Random polygons");
    user.press("Generate");
    user.sees("new #1 (1,002)");
    assert_eq!(user.saved().report.layers.len(), 1);
    (0..3).for_each(|_| user.command(Key::Z));
    user.sees("old #1 (1)");
}

#[test]
fn take_does_not_come_back_after_a_rename() {
    let mut user = on_level();
    user.press("Take Sensors");
    user.press("Draw on Sensors #3");
    user.enter(Role::TextInput, "Layer name", "Traps");
    user.sees("Traps #3 (1)");
    assert!(!user.is_shown("Take Sensors"));
}

#[test]
fn a_partly_taken_layer_gives_only_the_rest() {
    let tiled = r#"<map tilewidth="8" tileheight="8"><objectgroup name="Things">
        <object name="wall" width="8" height="8"/><object name="rug" x="16" width="8" height="8"/></objectgroup></map>"#;
    let square = |x: f64, tags| {
        let ring = [[x, 52.0], [x + 1e-4, 52.0], [x, 52.0001], [x, 52.0]];
        format!(
            r#"{{"type": "Feature", "properties": {tags}, "geometry": {{"type": "Polygon", "coordinates": [{ring:?}]}}}}"#
        )
    };
    // Taking the park moves the middle of what is solid, and so the origin that the file is read with.
    let town = format!(
        "[{}, {}]",
        square(5.0, r#"{"building": "yes"}"#),
        square(5.01, r#"{"leisure": "park"}"#)
    );
    for (name, map, layer, second_x) in
        [("a.tmx", tiled, "Things", 16.0), ("a.geojson", &town, "polygons", 5.01)]
    {
        let mut user = User::on_blank_page();
        user.open(name, map);
        user.press(&format!("Take {layer}"));
        user.sees(&format!("{layer} #1 (2)"));
        let saved = user.saved();
        let corner = saved.scene.iter().nth(1).unwrap().1.shape().bounds().min();
        assert!((saved.frame.to_file(corner)[0] - second_x).abs() < 1e-6);
    }
}
