//! Drawing, editing, saving and recovering.

use crate::user::{SQUARE, User};
use egui::accesskit::Role;
use egui::{Event, Key, PointerButton, ViewportCommand, ViewportEvent, ViewportId};
use egui_kittest::kittest::Queryable;
use raygeom_scene::{Shape, Vec2};
use std::fs;
use std::rc::Rc;
use tempfile::TempDir;

#[test]
fn draw_drag_aim_undo_redo_save_and_reopen() {
    let mut user = User::on_blank_page();
    user.draw("Polygon", &SQUARE);
    user.sees("The ray hits nothing");
    user.sees("is outside polygon 0, so the ray misses it");

    user.drag(&[[-20.0, -10.0], [-10.0, -5.0]]);
    user.drag(&[[20.0, 10.0], [15.0, 0.0], [15.0, -5.0]]);
    user.sees_hit("polygon 0", "12.000");
    user.sees("Normal -1.000, 0.000, edge 3");
    user.sees("is inside polygon 0, so the ray hits it");

    user.drag(&[[2.0, -2.0], [0.0, 0.0], [-4.0, -2.0]]);
    user.sees_hit("polygon 0", "9.000");
    user.command(Key::Z);
    user.sees_hit("polygon 0", "12.000");
    user.command(Key::Z);
    user.sees("The ray hits nothing");
    user.command(Key::Y);
    user.command(Key::Y);
    user.sees_hit("polygon 0", "9.000");

    let saved = user.shapes();
    let Shape::Polygon(polygon) = &saved[0] else { panic!("{saved:?}") };
    assert_eq!(polygon.vertices(), [SQUARE[0], SQUARE[1], SQUARE[2], [-4.0, -2.0]].map(Vec2::from));
    user.command(Key::N);
    user.sees("0 objects");
    user.command(Key::O);
    user.sees("1 object");
    assert_eq!(user.shapes(), saved);
}

#[test]
fn a_failed_open_or_save_says_why_and_keeps_the_document() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    fs::write(user.will_choose("broken.json"), "{\"raygeom\": 1, \"objects\": [\n{\"blob\": 3}]}")
        .unwrap();
    user.command(Key::O);
    user.sees("broken.json: object 0: line 2: unknown shape \"blob\"");
    user.press("OK");
    user.will_choose("no such folder/scene.json");
    user.command(Key::S);
    user.sees("scene.json: cannot save");
    user.press("OK");
    assert_eq!(user.bounds(), [[SQUARE[0], SQUARE[2]]]);
}

#[test]
fn every_tool_works() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &[[0.0, 0.0], [4.0, 4.0], [4.0, 0.0], [3.0, 1.0]]);
    user.draw("Wall", &[[-9.0, 0.0], [-9.0, 5.0]]);
    user.key(Key::B);
    user.drag(&[[9.0, 9.0], [6.0, 5.0]]);
    user.key(Key::C);
    user.drag(&[[0.0, -7.0], [2.0, -7.0]]);
    user.key(Key::U);
    user.drag(&[[5.0, -7.0], [9.0, -7.0]]);
    for tool in [Key::R, Key::L] {
        user.key(tool);
        user.drag(&[[-3.0, 3.0]]);
        user.sees("Field of view");
    }
    assert!(matches!(
        user.shapes()[..],
        [Shape::Hull(_), Shape::Polyline(_), Shape::Box(_), Shape::Circle(_), Shape::Capsule(_)]
    ));
    assert_eq!(
        user.bounds(),
        [
            [[0.0, 0.0], [4.0, 4.0]],
            [[-9.0, 0.0], [-9.0, 5.0]],
            [[6.0, 5.0], [9.0, 9.0]],
            [[-2.0, -9.0], [2.0, -5.0]],
            [[4.0, -8.0], [10.0, -6.0]]
        ]
    );
}

#[test]
fn select_move_rotate_scale_duplicate_and_delete() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    user.key(Key::Escape);
    user.sees("Nothing is selected");
    user.drag(&[[14.0, -12.0], [9.0, -7.0]]);
    user.drag(&[[5.0, -5.0], [-1.0, 0.0]]);
    assert_eq!(user.bounds(), [[[-4.0, -3.0], [4.0, 3.0]]]);

    let pixel = 1.0
        / user
            .harness
            .state()
            .to_screen([1.0, 0.0])
            .distance(user.harness.state().to_screen([0.0, 0.0]));
    user.drag(&[[0.0, 3.0 + 32.0 * pixel], [-7.0, 0.0]]);
    assert_eq!(user.bounds(), [[[-3.0, -4.0], [3.0, 4.0]]]);
    let corner = Vec2::new(3.0, 4.0) + 16.0 * pixel;
    user.drag(&[corner.into(), (corner * 2.0).into()]);
    assert!(Vec2::from(user.bounds()[0][1]).abs_diff_eq(Vec2::new(6.0, 8.0), 1e-3));

    user.command(Key::D);
    user.sees("2 objects");
    user.command(Key::A);
    user.key(Key::Delete);
    user.sees("0 objects");
}

#[test]
fn vertices_come_and_go_and_a_degenerate_drag_loses_none() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    let start = user.shapes();
    user.drag(&[[2.0, -8.0], [10.0, -2.0], [8.0, -4.0]]);
    user.drag(&[[8.0, -4.0], [2.0, -8.0]]);
    assert_eq!(user.shapes(), start);

    user.drag(&[[6.0, -2.0], [6.0, 1.0]]);
    assert_eq!(user.bounds(), [[[2.0, -8.0], [10.0, 1.0]]]);
    [true, false]
        .into_iter()
        .for_each(|pressed| user.button([6.0, 1.0], PointerButton::Secondary, pressed));
    assert_eq!(user.shapes(), start);

    user.button([5.0, -5.0], PointerButton::Primary, true);
    user.move_to([-8.0, 4.0]);
    user.key(Key::Escape);
    user.button([-8.0, 4.0], PointerButton::Primary, false);
    assert_eq!(user.shapes(), start);
}

#[test]
fn typing_a_name_is_one_step_and_triggers_no_shortcut() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    user.harness.get_by_role_and_label(Role::TextInput, "Name").focus();
    for (letter, key) in [("w", Key::W), ("b", Key::B)] {
        user.harness.run();
        user.harness.event(Event::Text(letter.into()));
        user.key(key);
    }
    user.key(Key::Enter);
    user.sees("outside wb,");
    user.sees("Click or drag to select");
    user.command(Key::Z);
    user.sees("outside convex hull 0,");
}

#[test]
fn a_coordinate_changes_only_when_typed_in_and_is_saved_at_once() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    let visit = |user: &mut User, label| {
        user.harness.get_by_role_and_label(Role::SpinButton, label).focus();
        user.harness.run();
    };
    visit(&mut user, "x0");
    user.command(Key::A);
    user.harness.event(Event::Text("0.123456".into()));
    user.harness.run();
    assert_eq!(user.bounds()[0][0], [0.123456, -8.0]);
    ["x0", "y0"].into_iter().for_each(|label| visit(&mut user, label));
    assert_eq!(user.bounds()[0][0], [0.123456, -8.0]);
    user.command(Key::Z);
    assert_eq!(user.bounds()[0][0], SQUARE[0]);
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    let commands =
        |user: &User| user.harness.output().viewport_output[&ViewportId::ROOT].commands.clone();
    user.harness
        .input_mut()
        .viewports
        .entry(ViewportId::ROOT)
        .or_default()
        .events
        .push(ViewportEvent::Close);
    user.harness.step();
    assert!(commands(&user).contains(&ViewportCommand::CancelClose));
    user.harness.run();

    // Cancelling the file dialog cancels the closing too.
    user.press("Save");
    assert!(!commands(&user).contains(&ViewportCommand::Close));
    user.command(Key::Q);
    let path = user.will_choose("last.json");
    user.harness.get_by_label("Save").click();
    user.harness.run_steps(4);
    assert!(path.exists() && commands(&user).contains(&ViewportCommand::Close));
}

#[test]
fn work_that_was_never_saved_is_offered_again() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    let folder = user.folder.clone();
    let second = User::in_folder(folder.clone());
    assert!(!second.is_shown("Recover"), "the first is still running");
    drop((user, second));

    let mut user = User::in_folder(folder.clone());
    user.press_first("Recover ");
    assert_eq!(user.bounds(), [[SQUARE[0], SQUARE[2]]]);
    drop(user);
    assert_eq!(fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
}

#[test]
fn a_file_that_is_saved_on_the_way_to_opening_it_again_has_the_new_work() {
    let mut user = User::on_blank_page();
    user.will_choose("saved.json");
    user.command(Key::S);
    user.draw("Convex", &SQUARE);
    user.command(Key::O);
    user.press("Save");
    assert_eq!(user.bounds(), [[SQUARE[0], SQUARE[2]]]);
}

#[test]
fn a_recovered_map_still_guards_its_parts() {
    let mut user = User::on_blank_page();
    let (folder, image) = (user.folder.clone(), "P2 2 1 255 0 255");
    fs::write(folder.path().join("m.pgm"), image).unwrap();
    user.open(
        "m.yaml",
        "image: m.pgm\nresolution: 2\norigin: [0, 0, 0]\noccupied_thresh: 0.6\nfree_thresh: 0.2",
    );
    user.command(Key::A);
    user.key(Key::Delete);
    drop(user);

    let mut user = User::in_folder(folder);
    user.press_first("Recover ");
    let path = user.will_choose("m.pgm");
    user.command(Key::S);
    user.sees("a part of the map");
    assert_eq!(fs::read_to_string(path).unwrap(), image);
}

#[test]
fn the_experiment_runs_on_generated_polygons() {
    let mut user = User::on_blank_page();
    user.press("Random polygons");
    user.press("Generate");
    user.press("Halve");
    user.sees("500 objects");
    user.press("Random polygons");
    user.press("Experiment");
    (0..4).for_each(|_| user.press("Halve"));
    user.harness.get_by_label("Cast rays").click();
    while user.harness.query_by_label_contains("Speed-up").is_none() {
        user.harness.step();
    }
    user.sees("of 8,125 rays hit");
    user.sees("Both routes agree");
}

#[test]
fn the_sample_opens_explained_and_then_rests() {
    let mut user = User::in_folder(Rc::new(TempDir::new().unwrap()));
    user.sees("Hits boulder");
    ["All hits", "Slabs of its box", "Visited by the ray"]
        .into_iter()
        .for_each(|overlay| user.press(overlay));
    user.sees("then keep");
    user.sees("the ray hits the box");
    user.sees("of 11 nodes");
    let path = user.will_choose("picture.svg");
    user.command(Key::E);
    assert!(fs::read_to_string(path).unwrap().contains("<title>boulder</title>"));

    user.harness.remove_cursor();
    user.harness.run_steps(120);
    assert_eq!(
        user.harness.output().viewport_output[&ViewportId::ROOT].repaint_delay,
        std::time::Duration::MAX
    );
}

#[test]
fn an_imported_map_has_layers_to_switch_and_is_never_overwritten() {
    let mut user = User::on_blank_page();
    let map = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
        <g id="walls"><rect x="60" width="10" height="100"/></g><g id="rugs"><rect width="5" height="5"/></g></svg>"#;
    let path = user.will_choose("plan.svg");
    fs::write(&path, map).unwrap();
    user.command(Key::O);
    user.press("Take rugs");
    user.sees("rugs #2 (1)");
    user.sees("Starts inside");
    user.press("walls #1 (1)");
    user.sees("The ray hits nothing");
    for key in [Key::S, Key::E] {
        user.command(key);
        user.sees("is the file that this scene was imported from");
        user.press("OK");
    }
    assert_eq!(fs::read_to_string(path).unwrap(), map);
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_points_to_the_command() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_raygeom-inspector"));
    let output = command.env_clear().output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success()
            && message.contains("no display")
            && message.contains("`raygeom` command")
    );
}
