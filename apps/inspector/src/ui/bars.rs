//! The menus and tools along the top, and the status line along the bottom.

use super::{counted, position_text};
use crate::action::Action;
use crate::editor::Editor;
use crate::platform::Platform;
use crate::request::Request;
use crate::tools::{Tool, Tools};
use egui::{Align, Button, Label, Layout, MenuBar, ThemePreference, Ui};
use glam::DVec2;

/// What decides which items are ticked or greyed.
#[derive(Debug)]
pub struct MenuState<'a> {
    pub tool: Tool,
    pub shows_grid: bool,
    pub snaps: bool,
    pub shows_panel: bool,
    pub is_imported: bool,
    pub next_undo: Option<&'static str>,
    pub next_redo: Option<&'static str>,
    pub has_selection: bool,
    pub can_paste: bool,
    pub platform: &'a dyn Platform,
}

pub fn menus(ui: &mut Ui, state: &MenuState<'_>) -> Vec<Request> {
    use Action::*;
    let quit: &[Action] = if cfg!(target_arch = "wasm32") { &[] } else { &[Quit] };
    let menus: [(&str, &[&[Action]]); 4] = [
        ("File", &[&[New, Open], &[Reimport, Recover], &[Save, SaveAs, Export], quit]),
        ("Edit", &[&[Undo, Redo], &[Cut, Copy, Paste], &[Duplicate, Delete, SelectAll]]),
        ("View", &[&[Fit, ZoomIn, ZoomOut], &[Grid, Snap, Panel]]),
        ("Help", &[&[Shortcuts]]),
    ];
    let mut requests = Vec::new();
    MenuBar::new().ui(ui, |ui| {
        for (title, groups) in menus {
            ui.menu_button(title, |ui| {
                for (number, group) in groups.iter().filter(|group| !group.is_empty()).enumerate() {
                    if number > 0 {
                        ui.separator();
                    }
                    requests
                        .extend(group.iter().filter_map(|&action| menu_item(ui, state, action)));
                    if group.contains(&Open) {
                        requests.extend(recent_files(ui, state.platform));
                    }
                }
                if title == "View" {
                    ui.separator();
                    theme_items(ui);
                }
            });
        }
    });
    ui.horizontal_wrapped(|ui| {
        requests.extend(Tool::ALL.into_iter().filter_map(|tool| tool_button(ui, state, Use(tool))));
        ui.separator();
        requests.extend(
            [Snap, Fit, Panel].into_iter().filter_map(|action| tool_button(ui, state, action)),
        );
    });
    ui.add_space(2.0);
    requests
}

fn recent_files(ui: &mut Ui, platform: &dyn Platform) -> Option<Request> {
    let paths = platform.recent_files();
    let list = |ui: &mut Ui| {
        paths.iter().fold(None, |chosen, path| {
            let button = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
            button
                .on_hover_text(platform.describe(path))
                .clicked()
                .then(|| Request::OpenRecent(path.clone()))
                .or(chosen)
        })
    };
    ui.add_enabled_ui(!paths.is_empty(), |ui| ui.menu_button("Open recent", list).inner).inner?
}

fn theme_items(ui: &mut Ui) {
    let mut theme = ui.ctx().options(|options| options.theme_preference);
    for (choice, name) in [
        (ThemePreference::System, "System theme"),
        (ThemePreference::Light, "Light theme"),
        (ThemePreference::Dark, "Dark theme"),
    ] {
        if ui.radio_value(&mut theme, choice, name).changed() {
            ui.ctx().set_theme(theme);
        }
    }
}

impl MenuState<'_> {
    fn is_on(&self, action: Action) -> bool {
        match action {
            Action::Grid => self.shows_grid,
            Action::Snap => self.snaps,
            Action::Panel => self.shows_panel,
            Action::Use(tool) => self.tool == tool,
            _ => false,
        }
    }
}

fn menu_item(ui: &mut Ui, state: &MenuState<'_>, action: Action) -> Option<Request> {
    let (name, shortcut) = action.name_and_shortcut();
    let with_step = |step: Option<&str>| {
        (step.map_or(name.to_owned(), |step| format!("{name} {step}")), step.is_some())
    };
    let (text, is_enabled) = match action {
        Action::Undo => with_step(state.next_undo),
        Action::Redo => with_step(state.next_redo),
        Action::Cut | Action::Copy | Action::Duplicate | Action::Delete => {
            (name.to_owned(), state.has_selection)
        }
        Action::Reimport => (name.to_owned(), state.is_imported),
        Action::Paste => (name.to_owned(), state.can_paste),
        _ => (name.to_owned(), true),
    };
    let button = Button::new(text)
        .shortcut_text(ui.ctx().format_shortcut(&shortcut))
        .selected(state.is_on(action));
    ui.add_enabled(is_enabled, button).clicked().then_some(Request::Act(action))
}

fn tool_button(ui: &mut Ui, state: &MenuState<'_>, action: Action) -> Option<Request> {
    let (name, shortcut) = action.name_and_shortcut();
    let hint =
        if let Action::Use(tool) = action { format!("\n{}", tool.hint()) } else { String::new() };
    let tooltip = format!("{name} ({}){hint}", ui.ctx().format_shortcut(&shortcut));
    ui.selectable_label(state.is_on(action), name)
        .on_hover_text(tooltip)
        .clicked()
        .then_some(Request::Act(action))
}

pub fn status(ui: &mut Ui, editor: &Editor, tools: &Tools, grid_step: DVec2, is_narrow: bool) {
    let text = if editor.notice.is_empty() { tools.tool().hint() } else { &editor.notice };
    if is_narrow {
        ui.add(Label::new(text).truncate());
        return;
    }
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.label(counted(editor.document.items().len(), "object"));
            ui.separator();
            let [width, height] = grid_step.as_vec2().to_array();
            ui.label(if width == height {
                format!("grid {width}")
            } else {
                format!("grid {width} × {height}")
            });
            if let Some(pointer) = tools.pointer {
                ui.separator();
                ui.label(position_text(&editor.document.frame, pointer.target()));
            }
            ui.separator();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(text).truncate())
            });
        });
    });
}
