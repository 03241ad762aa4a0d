//! Fields, picking, snapping, touch and small screens.

use crate::user::{SQUARE, User};
use egui::accesskit::Role;
use egui::{Event, Key, PointerButton, TouchDeviceId, TouchId, TouchPhase};
use egui_kittest::kittest::Queryable;

#[test]
fn a_typed_number_counts_when_the_next_click_is_on_the_canvas() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    user.type_in(Role::SpinButton, "Width", "3");
    user.drag(&[[-12.0, 8.0]]);
    user.sees("Nothing is selected");
    assert_eq!(user.bounds(), [[SQUARE[0], [5.0, -2.0]]]);
}

#[test]
fn a_drag_takes_the_keyboard_from_a_field() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    user.type_in(Role::TextInput, "Name", "gate");
    user.drag(&[[5.0, -5.0], [7.0, -5.0]]);
    user.harness.event(Event::Text("b".into()));
    user.key(Key::B);
    user.sees("Drag from one corner");
    assert_eq!(user.saved().scene.iter().next().unwrap().1.data().name, "gate");
}

#[test]
fn escape_cancels_a_field_and_nothing_else() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    for (role, label) in [
        (Role::TextInput, "Name"),
        (Role::SpinButton, "Width"),
        (Role::TextInput, "Layer name"),
        (Role::SpinButton, "Ricochets"),
    ] {
        let before = user.harness.get_by_role_and_label(role, label).value();
        user.type_in(role, label, "3");
        user.key(Key::Escape);
        assert_eq!(user.harness.get_by_role_and_label(role, label).value(), before, "{label}");
    }
    user.command(Key::Z);
    user.sees("0 objects");
}

#[test]
fn a_wall_on_a_filled_shape_can_be_dragged_even_if_that_is_selected() {
    let mut user = User::on_blank_page();
    user.draw("Wall", &[[4.0, -7.0], [4.0, -3.0]]);
    user.draw("Convex", &SQUARE);
    user.drag(&[[4.1, -6.0], [6.1, -6.0]]);
    assert_eq!(user.bounds(), [[[6.0, -7.0], [6.0, -3.0]], [SQUARE[0], SQUARE[2]]]);
}

#[test]
fn snapping_holds_for_scaling_and_for_the_centre_of_a_circle() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    let state = user.harness.state();
    let gap = 16.0 / state.to_screen([1.0, 0.0]).distance(state.to_screen([0.0, 0.0]));
    user.drag(&[[10.0 + gap, -2.0 + gap], [12.7, 0.4]]);
    assert_eq!(user.bounds(), [[[0.0, -9.5], [12.0, -0.5]]]);

    user.key(Key::C);
    user.drag(&[[-10.0, 5.0], [-8.0, 6.0]]);
    user.key(Key::V);
    user.drag(&[[-10.2, 5.1], [-7.1, 7.2]]);
    assert!(user.shapes()[1].bounds().center().abs_diff_eq([-7.0, 7.0].into(), 1e-6));
}

#[test]
fn two_fingers_pan_and_zoom_and_move_no_shape() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    let place = |user: &User, point: [f32; 2]| user.harness.state().to_screen(point);
    let (first, second) = (place(&user, [5.0, -5.0]), place(&user, [-5.0, -5.0]));
    // As a touch screen does, the first finger is also the pointer.
    let mut touch = |id, phase, pos| {
        user.harness.event(Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(id),
            phase,
            pos,
            force: None,
        });
        if id == 0 {
            user.harness.event(Event::PointerMoved(pos));
        }
        if id == 0 && phase != TouchPhase::Move {
            let pressed = phase == TouchPhase::Start;
            user.harness.event(Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers: Default::default(),
            });
        }
        user.harness.run_steps(2);
    };
    let (end, other_end) = (first + egui::vec2(120.0, -80.0), second + egui::vec2(0.0, -80.0));
    touch(0, TouchPhase::Start, first);
    touch(1, TouchPhase::Start, second);
    touch(0, TouchPhase::Move, end);
    touch(1, TouchPhase::Move, other_end);
    touch(1, TouchPhase::End, other_end);
    touch(0, TouchPhase::End, end);
    assert!(
        place(&user, [5.0, -5.0]).distance(end) < 1.0
            && place(&user, [-5.0, -5.0]).distance(other_end) < 1.0
    );
    assert_eq!(user.bounds(), [[SQUARE[0], SQUARE[2]]]);
}

#[test]
fn on_a_phone_the_panel_is_under_the_canvas_and_can_be_hidden() {
    let mut user = User::on_blank_page();
    user.harness.set_size([390.0, 844.0].into());
    user.harness.run();
    let rect_of = |user: &User, label| user.harness.get_by_label(label).rect();
    let (canvas, control) = (rect_of(&user, "Canvas"), rect_of(&user, "A capsule"));
    assert!(
        canvas.width() > 370.0 && control.top() > canvas.bottom() && control.right() < 390.0,
        "{canvas} {control}"
    );
    user.press("Panel");
    assert!(!user.is_shown("A capsule") && rect_of(&user, "Canvas").height() > 700.0);
}

#[test]
fn a_light_stays_where_it_is_put_down() {
    let mut user = User::on_blank_page();
    user.draw("Convex", &SQUARE);
    user.key(Key::L);
    user.drag(&[[-1.0, -5.0]]);
    user.move_to([-9.0, -5.0]);
    user.sees("Least radial 3.00");
    user.drag(&[[-1.0, -5.0]]);
    user.move_to([-9.0, -5.0]);
    user.sees("Least radial 11.00");
}

#[test]
fn a_character_walks_up_a_slope_into_a_wall_and_jumps() {
    let mut user = User::on_blank_page();
    let level = r#"{"box": [-18, -9, 18, -8], "name": "ground"}, {"hull": [[0, -8], [12, -8], [12, -2]], "name": "ramp"},
        {"box": [12, -8, 14, 9], "name": "tower"}"#;
    user.paste(level, [0.0, 0.0]);
    let before = user.bounds();
    user.key(Key::K);
    user.drag(&[[-10.0, -3.0]]);
    user.sees("On ground, at 0°");
    user.harness.key_down(Key::ArrowRight);
    user.harness.run_steps(120);
    user.sees("On ramp, at 27°");
    user.sees("Against a wall of tower");
    user.harness.key_up(Key::ArrowRight);
    user.harness.key_press(Key::ArrowUp);
    user.harness.run_steps(8);
    user.sees("In the air");
    user.harness.run();
    user.sees("On ramp");
    assert_eq!(user.bounds(), before);
}
