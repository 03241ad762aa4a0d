//! The panels. Each is given what it shows, and returns what it was asked for.

pub mod bars;
pub mod canvas;
pub mod character;
pub mod experiment;
mod import;
pub mod layers;
pub mod objects;
pub mod prompts;
pub mod properties;
pub mod ray;
pub mod shortcuts;
pub mod tree;
pub mod view;

use crate::request::Request;
use egui::{CollapsingHeader, DragValue, Response, RichText, Slider, Ui};
use raygeom::Frame;
use std::ops::RangeInclusive;

/// A part of the side panel. It gives nothing while it is folded.
pub fn section<R>(
    ui: &mut Ui,
    title: &str,
    starts_open: bool,
    content: impl FnOnce(&mut Ui) -> R,
) -> Option<R> {
    ui.add_space(3.0);
    let header = CollapsingHeader::new(RichText::new(title).strong()).default_open(starts_open);
    let shown = header.show_unindented(ui, content);
    // A section that is opened at the bottom of the panel would otherwise be out of sight.
    if let Some(body) = shown.body_response.filter(|_| shown.openness < 1.0) {
        body.scroll_to_me(None);
    }
    ui.separator();
    shown.body_returned
}

/// The requests that make a drag, or a spell of typing in one field, one step to undo.
fn gesture(
    response: &Response,
    preview: impl FnOnce() -> Request,
) -> impl Iterator<Item = Request> {
    let starts = response.gained_focus() || response.drag_started();
    let is_cancelled =
        response.lost_focus() && response.ctx.input(|input| input.key_pressed(egui::Key::Escape));
    let is_over = response.changed() && !response.has_focus() && !response.dragged();
    let ends = response.lost_focus() || response.drag_stopped() || is_over;
    let end =
        if is_cancelled { Some(Request::CancelEdit) } else { ends.then_some(Request::Commit) };
    [starts.then_some(Request::Commit), response.changed().then(preview), end].into_iter().flatten()
}

/// A labelled number. What is typed counts only once the field is left, so that Escape can cancel it.
fn field(ui: &mut Ui, label: &str, value: DragValue<'_>) -> egui::Response {
    let label = ui.label(label);
    ui.add(value.update_while_editing(false)).labelled_by(label.id)
}

/// A labelled slider, whose number is typed as a [`field`]'s is.
fn slider(ui: &mut Ui, label: &str, slider: Slider<'_>) -> Response {
    ui.add(slider.text(label).update_while_editing(false))
}

/// A count with buttons to halve and double it. Returns whether either was pressed.
fn doubling_count(
    ui: &mut Ui,
    what: &str,
    count: &mut usize,
    range: RangeInclusive<usize>,
) -> bool {
    let row = ui.horizontal(|ui| {
        let speed = *count as f64 / 100.0;
        field(ui, what, DragValue::new(count).range(range.clone()).speed(speed));
        let mut button =
            |text, is_enabled| ui.add_enabled(is_enabled, egui::Button::new(text)).clicked();
        let halve = button("Halve", *count > *range.start()).then_some(*count / 2);
        halve.or(button("Double", *count < *range.end()).then_some(*count * 2))
    });
    row.inner.map(|new| *count = new.clamp(*range.start(), *range.end())).is_some()
}

/// A count with commas between the thousands.
fn grouped(count: usize) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// A count with its noun, which takes an s unless there is one.
fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A point of the scene in the file's own coordinates.
fn position_text(frame: &Frame, point: raygeom_scene::Vec2) -> String {
    let ([x, y], decimals) = (frame.to_file(point), if frame.is_lon_lat() { 7 } else { 3 });
    format!("{x:.decimals$}, {y:.decimals$}")
}
