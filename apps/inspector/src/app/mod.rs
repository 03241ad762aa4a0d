//! The inspector's state, and one frame of it.

mod layout;
mod respond;

use crate::action::{Action, BINDINGS};
use crate::camera::Camera;
use crate::editor::Editor;
use crate::experiment::Experiment;
use crate::files::{Departure, Files, get_default_options};
use crate::platform::Platform;
use crate::player::Player;
use crate::sample;
use crate::settings::Settings;
use crate::tools::{Tool, Tools};
use crate::ui::objects::ObjectList;
use crate::underlay::Underlay;
use egui::{Context, Event, ViewportCommand};
use raygeom_scene::{Aabb, Vec2};
use std::path::{Path, PathBuf};

/// The whole application.
#[derive(Debug)]
pub struct Inspector {
    editor: Editor,
    tools: Tools,
    camera: Camera,
    /// What to bring into view, once the canvas's size is known.
    to_fit: Option<Aabb>,
    settings: Settings,
    experiment: Experiment,
    player: Player,
    files: Files,
    /// Files that were dropped or picked. They wait while a question is open.
    arrived: Vec<PathBuf>,
    object_list: ObjectList,
    underlay: Option<Underlay>,
    /// What was last copied here. The menu pastes this, since only a key press may read the system's clipboard.
    copied: String,
    /// True if a field had the keyboard when the last frame ended. Escape takes that away before this one starts.
    was_typing: bool,
    is_pinching: bool,
    is_quitting: bool,
    title: String,
}

impl Inspector {
    /// Opens on the sample.
    pub fn new(platform: Box<dyn Platform>) -> Self {
        let editor = Editor::new(sample::courtyard());
        Self {
            to_fit: editor.document.scene().bounds(),
            camera: Camera::new(editor.document.frame.y_axis()),
            editor,
            tools: Tools::default(),
            settings: Settings::default(),
            experiment: Experiment::default(),
            player: Player::new(4.0),
            files: Files::new(platform),
            arrived: Vec::new(),
            object_list: ObjectList::default(),
            underlay: None,
            copied: String::new(),
            was_typing: false,
            is_pinching: false,
            is_quitting: false,
            title: String::new(),
        }
    }

    /// Opens a file in the next frame, or says there why it cannot.
    pub fn open(&mut self, path: &Path) {
        self.end_gesture();
        self.files.open(path, get_default_options(), &self.editor);
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        let ctx = ui.ctx().clone();
        // A field must hand over its value, and the keyboard, before a press on the canvas changes the selection.
        ctx.options_mut(|options| {
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        });
        self.read_window_events(&ctx);
        let on_file = self.read_keys(&ctx);
        self.follow_files(&ctx);
        self.lay_out(ui);
        on_file.into_iter().for_each(|action| self.act(action, &ctx));
        self.follow_files(&ctx);
        self.files.keep_recovery_in_step(
            &mut self.editor,
            self.underlay.as_ref().map(|underlay| &underlay.placement),
        );
        self.was_typing = ctx.egui_wants_keyboard_input();

        let star = if self.files.is_unsaved(&self.editor) { "*" } else { "" };
        let title = format!("{}{star} - raygeom inspector", self.files.name());
        if title != self.title {
            self.files.platform.set_title(&ctx, &title);
            self.title = title;
        }
        if self.is_quitting {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
    }

    /// Where a point of the scene is on the screen.
    pub fn to_screen(&self, point: impl Into<Vec2>) -> egui::Pos2 {
        self.camera.to_screen(point.into())
    }

    /// Whatever reads or changes the whole document must not find it in the middle of a gesture.
    fn end_gesture(&mut self) {
        self.tools.abandon(&mut self.editor);
        self.editor.history.commit();
    }

    fn read_window_events(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.is_quitting {
            self.end_gesture();
            self.files.depart(Departure::Quit, &self.editor);
            self.follow_files(ctx);
            if !self.is_quitting {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        let arrived = self.files.platform.poll(ctx);
        if !arrived.is_empty() {
            self.arrived = arrived;
        }
        if !self.arrived.is_empty() && self.files.prompts.is_empty() {
            self.end_gesture();
            self.files.receive(&std::mem::take(&mut self.arrived), &self.editor);
        }
    }

    /// Acts on the keys, but returns the actions on the file, to be done once the widgets have run:
    /// a field that is being typed in must first hand over its value.
    fn read_keys(&mut self, ctx: &Context) -> Vec<Action> {
        if !self.files.prompts.is_empty() {
            return Vec::new();
        }
        // A text field keeps its own keys, undo among them, but not those that concern the file.
        let is_typing = ctx.egui_wants_keyboard_input()
            || (self.was_typing && ctx.input(|input| input.key_pressed(egui::Key::Escape)))
            || egui::Popup::is_any_open(ctx);
        for event in ctx.input(|input| if is_typing { Vec::new() } else { input.events.clone() }) {
            match event {
                Event::Cut => self.act(Action::Cut, ctx),
                Event::Copy => self.act(Action::Copy, ctx),
                Event::Paste(text) => {
                    self.copied = text;
                    self.act(Action::Paste, ctx);
                }
                _ => {}
            }
        }
        let mut on_file = Vec::new();
        for &(action, _, shortcut) in
            BINDINGS.iter().filter(|(action, ..)| !action.concerns_clipboard())
        {
            let is_played =
                matches!(action, Action::Nudge(..)) && self.tools.tool() == Tool::Character;
            let is_heard = (!is_typing || action.concerns_file()) && !is_played;
            match is_heard && ctx.input_mut(|input| input.consume_shortcut(&shortcut)) {
                true if action.concerns_file() => on_file.push(action),
                true => self.act(action, ctx),
                false => {}
            }
        }
        if !on_file.is_empty() {
            ctx.memory_mut(egui::Memory::stop_text_input);
            ctx.request_repaint();
        }
        on_file
    }
}

impl eframe::App for Inspector {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
