//! What the panels say about the ray, the experiment and the objects.

use crate::levels::on_level;
use crate::user::User;
use egui::Key;
use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

/// The ray passes two units below the rock, and further from the hut.
fn beside_a_rock() -> User {
    let mut user = User::on_blank_page();
    user.paste(
        r#"{"box": [-4, 2, 0, 6], "name": "rock"}, {"box": [0, -9, 4, -6], "name": "hut"}"#,
        [0.0, -1.5],
    );
    user
}

#[test]
fn the_nearest_miss_is_explained() {
    let user = beside_a_rock();
    user.sees("The ray hits nothing");
    user.sees("is outside rock, so the ray misses it");
}

#[test]
fn a_body_that_hits_where_its_centre_line_misses_says_so() {
    let mut user = beside_a_rock();
    user.press("A capsule");
    user.enter(Role::SpinButton, "Body height", "6");
    user.sees("Hits rock");
    user.sees("The capsule hits rock off-centre");
    assert!(!user.is_shown("ray misses"));
}

#[test]
fn the_slabs_tell_a_short_ray_from_a_miss_and_from_a_box_behind() {
    let mut user = User::on_blank_page();
    user.paste(r#"{"box": [-2, -2, 2, 2]}"#, [0.0, 0.0]);
    user.press("Slabs of its box");
    for ([from, to], verdict) in [
        ([[20.0, 10.0], [-10.0, -5.0]], "too short"),
        ([[-10.0, -5.0], [-22.0, -11.0]], "is behind"),
        ([[-22.0, -11.0], [0.0, 9.0]], "leaves one slab"),
    ] {
        user.drag(&[from, to]);
        user.sees(verdict);
    }
}

#[test]
fn the_experiments_results_go_when_they_are_out_of_date_and_one_ray_is_not_timed() {
    let mut user = beside_a_rock();
    user.press("Experiment");
    let changes: [fn(&mut User); 2] = [|user| user.press("Double"), |user| user.command(Key::Z)];
    user.enter(Role::SpinButton, "Rays", "1");
    for change in changes {
        user.harness.get_by_label("Cast rays").click();
        while !user.is_shown("Both routes agree") {
            user.harness.step();
        }
        assert!(user.is_shown("too quick to time") && !user.is_shown("Speed-up"));
        change(&mut user);
        assert!(!user.is_shown("Both routes agree"));
    }
}

#[test]
fn a_click_in_the_list_zooms_to_the_object_and_the_list_stays_put() {
    let mut user = User::on_blank_page();
    user.open("a.json", r#"{"raygeom": 1, "objects": [{"box": [0, 0, 9, 9], "name": "shed"}, {"box": [9000, 9000, 9009, 9009]}]}"#);
    user.press("Objects");
    let row = user.harness.get_by_label("shed").rect();
    user.press("shed");
    let state = user.harness.state();
    assert!(state.to_screen([0.0, 0.0]).distance(state.to_screen([9.0, 0.0])) > 200.0);
    assert_eq!(user.harness.get_by_role_and_label(Role::Button, "shed").rect().min, row.min);
}

#[test]
fn regions_are_drawn_and_listed() {
    let mut user = on_level();
    let is_region = |line: &str| {
        line.contains(r##"stroke="#d08cff""##) || line.contains(r##"stroke="#9a3bc4""##)
    };
    user.press("Objects");
    user.press_first("trap (region)");
    assert_eq!(user.exported().lines().filter(|line| is_region(line)).count(), 1);
}
