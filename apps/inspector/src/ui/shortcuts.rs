//! The page of shortcuts.

use crate::action::BINDINGS;
use egui::{Context, Grid, Window};

const POINTER: [(&str, &str); 7] = [
    ("Pan and zoom by touch", "Two fingers"),
    ("Pan", "Drag with the right or middle button, or with Space"),
    ("Zoom", "Scroll"),
    ("Add to the selection", "Shift and click"),
    ("Select what lies below", "Click again"),
    ("Turn in steps of 15°", "Shift and drag the knob"),
    ("Remove a vertex", "Right-click it"),
];

pub fn show(ctx: &Context, is_open: &mut bool) {
    let keys_of = |same: &[(_, &'static str, _)]| {
        let keys: Vec<_> =
            same.iter().map(|(.., shortcut)| ctx.format_shortcut(shortcut)).collect();
        (same[0].1, keys.join(", "))
    };
    let window = Window::new("Keys and pointer")
        .open(is_open)
        .collapsible(false)
        .resizable(false)
        .scroll(ctx.content_rect().size().min_elem() < 640.0)
        .default_pos([40.0, 70.0]);
    window.show(ctx, |ui| {
        let keys: Vec<_> = BINDINGS.chunk_by(|a, b| a.1 == b.1).map(keys_of).collect();
        let (left, right) = keys.split_at(keys.len().div_ceil(2));
        Grid::new("keys").striped(true).spacing([18.0, 3.0]).show(ui, |ui| {
            for (row, first) in left.iter().enumerate() {
                for (name, keys) in [first].into_iter().chain(right.get(row)) {
                    ui.label(*name);
                    ui.strong(keys);
                }
                ui.end_row();
            }
        });
        ui.separator();
        Grid::new("pointer").striped(true).spacing([18.0, 3.0]).show(ui, |ui| {
            for (name, how) in POINTER {
                ui.label(name);
                ui.strong(how);
                ui.end_row();
            }
        });
    });
}
