//! Where each panel goes, and what it is given to show.

use super::Inspector;
use crate::overlay::{self, Aim, Light, Palette, Shown, Sketch};
use crate::request::Request;
use crate::tools::Tool;
use crate::ui::bars::{self, MenuState};
use crate::ui::{
    canvas, character, experiment, layers, objects, prompts, properties, ray, section, shortcuts,
    tree, view,
};
use egui::{CentralPanel, Panel, ScrollArea, Ui};
use raygeom_scene::Vec2;

/// In a window that is narrower than this many points, the panel goes under the canvas.
const NARROW: f32 = 640.0;

impl Inspector {
    pub(super) fn lay_out(&mut self, ui: &mut Ui) {
        let state = MenuState {
            tool: self.tools.tool(),
            shows_grid: self.settings.shows_grid,
            snaps: self.settings.snaps,
            shows_panel: self.settings.shows_panel,
            is_imported: self.files.is_imported(),
            next_undo: self.editor.history.next_undo(),
            next_redo: self.editor.history.next_redo(),
            has_selection: !self.editor.selection.is_empty(),
            can_paste: !self.copied.is_empty(),
            platform: &*self.files.platform,
        };
        let mut requests = Panel::top("menus").show(ui, |ui| bars::menus(ui, &state)).inner;
        let is_narrow = ui.available_width() < NARROW;
        Panel::bottom("status").show(ui, |ui| {
            bars::status(ui, &self.editor, &self.tools, self.camera.grid_step(), is_narrow);
        });
        let panel = if is_narrow {
            let height = ui.available_height();
            Panel::bottom("under")
                .resizable(true)
                .default_size(0.4 * height)
                .size_range(0.15 * height..=0.8 * height)
        } else {
            Panel::right("side").default_size(300.0).size_range(280.0..=ui.available_width() / 2.0)
        };
        if self.settings.shows_panel {
            panel.show(ui, |ui| {
                ScrollArea::vertical()
                    .auto_shrink(false)
                    .show(ui, |ui| requests.extend(self.side(ui)))
            });
        }
        self.experiment.forget_if_outdated(&self.editor);
        requests.into_iter().for_each(|request| self.respond(request, ui.ctx()));
        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui));

        shortcuts::show(ui.ctx(), &mut self.settings.shows_shortcuts);
        let name = self.files.name();
        if let Some(answer) =
            self.files.prompts.last_mut().and_then(|prompt| prompts::show(ui.ctx(), prompt, &name))
        {
            self.files.answer(answer, &self.editor);
            ui.ctx().request_repaint();
        }
        if self.experiment.progress().is_some() {
            ui.ctx().request_repaint_after_secs(0.05);
        }
    }

    fn side(&mut self, ui: &mut Ui) -> Vec<Request> {
        let Self { editor, settings, tools, camera, files, .. } = self;
        let (aim, pixel, mut requests) = (Aim::new(editor, settings), camera.pixel(), Vec::new());
        // The list comes first, since the sections after it change their heights when one of its rows is clicked.
        requests.extend(
            section(ui, "Objects", false, |ui| objects::show(ui, &mut self.object_list, editor))
                .flatten(),
        );
        match tools.tool() {
            Tool::Character => {
                section(ui, "Player", true, |ui| {
                    character::show(ui, &mut self.player, editor, pixel);
                });
            }
            Tool::Lidar => {
                section(ui, "Sensor", true, |ui| ray::show_lidar(ui, settings, pixel));
            }
            Tool::Light => {
                let light =
                    Light::new(editor, settings, overlay::sensor_position(editor, tools), pixel);
                section(ui, "Sensor", true, |ui| {
                    ray::show_light(ui, settings, light.as_ref(), pixel);
                });
            }
            _ => {
                section(ui, "Ray", true, |ui| {
                    aim.iter().for_each(|aim| ray::show(ui, editor, aim, settings, pixel));
                });
            }
        }
        requests.extend(
            section(ui, "Selection", true, |ui| properties::show(ui, editor, pixel))
                .into_iter()
                .flatten(),
        );
        let show_layers = |ui: &mut Ui| {
            let requests = layers::show(ui, editor);
            requests.into_iter().chain(layers::show_report(
                ui,
                files.skipped_layers(&editor.document),
                files.warnings(),
            ))
        };
        requests.extend(section(ui, "Layers", true, show_layers).into_iter().flatten());
        let show_view = |ui: &mut Ui| {
            view::show_grid(ui, camera, &mut settings.shows_markers);
            view::show_underlay(ui, self.underlay.as_mut(), pixel)
        };
        requests.extend(section(ui, "Grid and picture", false, show_view).flatten());
        requests.extend(
            section(ui, "Tree", true, |ui| tree::show(ui, editor, aim.as_ref(), settings))
                .flatten(),
        );
        requests.extend(
            section(ui, "Random polygons", false, |ui| experiment::show_generator(ui, settings))
                .flatten(),
        );
        let has_just_ended = self.experiment.poll();
        requests.extend(
            section(ui, "Experiment", false, |ui| {
                experiment::show(ui, &mut self.experiment, has_just_ended)
            })
            .flatten(),
        );
        requests
    }

    fn canvas(&mut self, ui: &mut Ui) {
        let (response, painter) = canvas::allocate(ui);
        self.camera.canvas = response.rect;
        if let Some(area) = self.to_fit.take() {
            self.camera.fit(area);
            ui.ctx().request_repaint();
        }
        if canvas::pinch(ui, &mut self.camera, &mut self.is_pinching) {
            self.tools.take_back_press(&mut self.editor);
        } else if self.files.prompts.is_empty()
            && !canvas::move_camera(ui, &response, &mut self.camera, &self.tools)
        {
            for event in canvas::tool_events(
                ui,
                &response,
                self.camera,
                self.settings.snaps,
                self.tools.is_busy(),
            ) {
                self.use_tool(event, ui.ctx());
            }
        }
        if self.tools.tool() == Tool::Character && self.files.prompts.is_empty() {
            self.play(ui);
        }
        let mut sketch = Sketch::new(self.camera, Palette::new(ui.visuals().dark_mode));
        self.underlay.iter().for_each(|underlay| overlay::draw_underlay(&mut sketch, underlay));
        self.shown().draw(&mut sketch);
        canvas::paint(sketch, &painter);
    }

    /// Moves the character, and keeps it in view while it walks.
    fn play(&mut self, ui: &Ui) {
        let keys =
            if ui.ctx().egui_wants_keyboard_input() { Vec2::ZERO } else { canvas::arrow_keys(ui) };
        if self.player.play(&mut self.editor, keys, ui.input(|input| input.stable_dt)) {
            ui.ctx().request_repaint();
        }
        if let Some(character) = self.player.character().filter(|_| keys != Vec2::ZERO) {
            let at = self.camera.to_screen(character.position());
            self.camera.pan(self.camera.canvas.scale_from_center(0.8).clamp(at) - at);
        }
    }

    pub(super) fn shown(&self) -> Shown<'_> {
        let sample = self.experiment.outcome.as_ref().map_or(&[][..], |outcome| &outcome.sample);
        Shown {
            editor: &self.editor,
            settings: &self.settings,
            tools: &self.tools,
            player: &self.player,
            sample,
        }
    }
}
