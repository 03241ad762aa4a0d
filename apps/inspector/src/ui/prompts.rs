//! The questions that stop everything else until they are answered.

use crate::files::{Answer, Prompt};
use crate::platform::Purpose;
use egui::accesskit::Role;
use egui::{Context, Id, Key, Modal, ScrollArea, TextEdit, Ui, WidgetInfo};
use std::path::Path;

/// `name` is the document's.
pub fn show(ctx: &Context, prompt: &mut Prompt, name: &str) -> Option<Answer> {
    let modal = Modal::new(Id::unique("prompt")).show(ctx, |ui| {
        ui.set_width((ctx.content_rect().width() - 40.0).clamp(200.0, 440.0));
        ask(prompt, name, ui)
    });
    modal.inner.or(modal.should_close().then_some(Answer::Cancel))
}

fn ask(prompt: &mut Prompt, name: &str, ui: &mut Ui) -> Option<Answer> {
    use Answer::*;
    let buttons: &[(&str, Answer)] = match prompt {
        Prompt::Unsaved(_) => {
            ui.heading("Save your changes?");
            ui.label(format!("{name} has changes that are not saved."));
            &[("Save", Yes), ("Discard", Discard), ("Cancel", Cancel)]
        }
        Prompt::Recover(offers) => {
            ui.heading("Recover unsaved work?");
            let rows = offers.iter().map(|offer| &*offer.description);
            if let Some(answer) = list(ui, rows, &[("Recover", Choose), ("Discard", DiscardOne)]) {
                return Some(answer);
            }
            &[("Not now", Cancel)]
        }
        Prompt::Which(maps) => {
            ui.heading("Which map?");
            if let Some(answer) =
                list(ui, maps.iter().map(|(name, _)| &**name), &[("Open", Choose)])
            {
                return Some(answer);
            }
            &[("Cancel", Cancel)]
        }
        Prompt::Import(form) => {
            ui.heading(format!(
                "How to read {}",
                form.path.file_name().unwrap_or_default().display()
            ));
            super::import::show(ui, form);
            &[("Import", Yes), ("Cancel", Cancel)]
        }
        Prompt::Failure(title, cause) => {
            ui.heading(*title);
            ui.label(&*cause);
            &[("OK", Cancel)]
        }
        Prompt::Path(purpose, path) => {
            let is_opening = matches!(purpose, Purpose::Open | Purpose::Underlay);
            let heading = ui.heading(if is_opening { "File to open" } else { "File to write" });
            let field = ui
                .add(TextEdit::singleline(path).desired_width(f32::INFINITY))
                .labelled_by(heading.id);
            let would_replace = !is_opening && Path::new(path.trim()).exists();
            if field.lost_focus()
                && ui.input(|input| input.key_pressed(Key::Enter))
                && !would_replace
            {
                return Some(Yes);
            }
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
            if would_replace {
                &[("Replace it", Yes), ("Cancel", Cancel)]
            } else {
                &[("OK", Yes), ("Cancel", Cancel)]
            }
        }
    };
    ui.add_space(8.0);
    let row = |ui: &mut Ui| {
        buttons.iter().fold(None, |chosen, &(text, answer)| {
            button(ui, text, text).then_some(answer).or(chosen)
        })
    };
    ui.horizontal(row).inner
}

/// Shows a button, and returns true if it is pressed. The first of a prompt takes the focus, so Enter presses it.
fn button(ui: &mut Ui, text: &str, label: &str) -> bool {
    let response = ui.button(text);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, label));
    if ui.memory(|memory| memory.focused().is_none())
        && !ui.input(|input| input.key_down(Key::Enter) || input.key_pressed(Key::Enter))
    {
        response.request_focus();
    }
    response.clicked()
}

/// A button's text, and the answer that it gives for a row's number.
type RowButton = (&'static str, fn(usize) -> Answer);

/// Shows rows that each have the same buttons.
fn list<'a>(
    ui: &mut Ui,
    rows: impl Iterator<Item = &'a str>,
    buttons: &[RowButton],
) -> Option<Answer> {
    let mut chosen = None;
    ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for (number, row) in rows.enumerate() {
            ui.horizontal_wrapped(|ui| {
                for (text, answer) in buttons {
                    chosen = button(ui, text, &format!("{text} {row}"))
                        .then(|| answer(number))
                        .or(chosen);
                }
                ui.label(row);
            });
        }
    });
    chosen
}
