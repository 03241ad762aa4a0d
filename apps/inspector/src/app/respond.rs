//! Doing what the keys, the panels and the files ask for.

use super::Inspector;
use crate::action::Action;
use crate::camera::Camera;
use crate::clipboard;
use crate::editor::Editor;
use crate::files::{Departure, Outcome};
use crate::model::Document;
use crate::overlay::{Palette, Svg};
use crate::platform::Purpose;
use crate::player::Player;
use crate::request::Request;
use crate::tools::{Event, Tool, Tools};
use crate::ui::objects::ObjectList;
use crate::underlay::Underlay;
use egui::Context;
use glam::DAffine2;
use raygeom::YAxis;
use raygeom_scene::{Aabb, Vec2};
use std::path::Path;

impl Inspector {
    pub(super) fn use_tool(&mut self, event: Event, ctx: &Context) {
        // The panels were laid out before this. A light changes what they show just by moving.
        if self.tools.is_busy()
            || !matches!(event, Event::Move(_))
            || self.tools.tool() == Tool::Light
        {
            ctx.request_repaint();
        }
        if matches!(event, Event::Press(_)) {
            self.editor.notice.clear();
        }
        if let (Event::Release(pointer), Tool::Character) = (event, self.tools.tool()) {
            self.player.drop_at(pointer.at, &self.editor);
        }
        self.tools.handle(event, &mut self.editor);
    }

    pub(super) fn respond(&mut self, request: Request, ctx: &Context) {
        ctx.request_repaint();
        let editor = &mut self.editor;
        match request {
            Request::Act(action) => self.act(action, ctx),
            Request::OpenRecent(path) => self.open(&path),
            Request::Preview(name, id, item) => editor.preview(name, [(id, *item)]),
            Request::PreviewLayerName(name) => editor.preview_layer_name(&name),
            Request::Commit => editor.history.commit(),
            Request::CancelEdit => editor.history.cancel(&mut editor.document),
            Request::Reveal(id) => {
                editor.selection = [id].into();
                self.to_fit = editor.selection_bounds().and_then(with_surroundings);
            }
            Request::Frame(bounds) => self.to_fit = with_surroundings(bounds),
            Request::LookAt(point) => self.camera.look_at(point),
            Request::MoveSelectionToLayer(bit) => editor.move_selection_to(bit),
            Request::SetSelectionLayer { bit, is_on } => editor.set_selection_layer(bit, is_on),
            Request::ToggleLayer(bit) => {
                editor.hidden_layers ^= 1 << bit;
                editor.selection.clear();
            }
            Request::ActivateLayer(bit) => editor.active_layer = bit,
            Request::AddLayer => editor.add_layer(),
            Request::DeleteLayer => editor.delete_layer(),
            Request::TakeLayer(name) => {
                let was_empty = editor.document.items().is_empty();
                self.files.take_layer(&name, editor);
                if was_empty {
                    self.suit_scene();
                }
            }
            Request::ChooseUnderlay => self.files.ask_for_file(Purpose::Underlay, editor),
            Request::RemoveUnderlay => self.underlay = None,
            Request::ImportUnderlay => self
                .underlay
                .iter()
                .for_each(|underlay| self.files.import_picture(&underlay.placement.path)),
            Request::Generate => {
                self.tools.abandon(editor);
                self.to_fit =
                    editor.generate(self.settings.polygon_count, self.settings.polygon_seed);
            }
            Request::RebuildTree(options) => editor.document.rebuild_scene(options),
            Request::StartExperiment => {
                self.files.platform.spawn(
                    self.experiment.start(editor.document.scene().clone(), editor.hidden_layers),
                );
            }
            Request::CancelExperiment => self.experiment.cancel(),
        }
    }

    pub(super) fn act(&mut self, action: Action, ctx: &Context) {
        let Self { editor, tools, camera, settings, .. } = self;
        match action {
            Action::Finish => tools.handle(Event::Finish, editor),
            Action::Cancel if settings.shows_shortcuts => settings.shows_shortcuts = false,
            Action::Cancel => tools.handle(Event::Cancel, editor),
            Action::Grid => settings.shows_grid ^= true,
            Action::Snap => settings.snaps ^= true,
            Action::Panel => settings.shows_panel ^= true,
            Action::Shortcuts => settings.shows_shortcuts ^= true,
            Action::ZoomIn => camera.zoom(1.5, camera.canvas.center()),
            Action::ZoomOut => camera.zoom(1.0 / 1.5, camera.canvas.center()),
            Action::Fit => self.fit(),
            Action::Undo | Action::Delete if tools.take_back_point() => {}
            Action::Undo if tools.is_busy() => tools.abandon(editor),
            _ => self.act_on_document(action, ctx),
        }
    }

    fn act_on_document(&mut self, action: Action, ctx: &Context) {
        self.end_gesture();
        let Self { editor, tools, camera, files, copied, .. } = self;
        match action {
            Action::New => files.depart(Departure::New, editor),
            Action::Open => files.ask_for_file(Purpose::Open, editor),
            Action::Reimport => files.reimport(),
            Action::Recover => files.offer_left_overs(true),
            Action::Save => files.save(editor),
            Action::SaveAs => files.ask_for_file(Purpose::Save, editor),
            Action::Export => files.ask_for_file(Purpose::Export, editor),
            Action::Quit => files.depart(Departure::Quit, editor),
            Action::Undo => editor.undo(),
            Action::Redo => editor.redo(),
            Action::Cut | Action::Copy => {
                let Some(text) = clipboard::text_of_selection(editor) else { return };
                ctx.copy_text(text.clone());
                *copied = text;
                if action == Action::Cut {
                    editor.delete_selection();
                }
            }
            Action::Paste => {
                let target = tools.pointer.map_or(camera.visible().center(), |pointer| pointer.at);
                clipboard::paste(editor, copied, target, camera.grid_step());
            }
            Action::Duplicate => editor.duplicate_selection(camera.grid_offset(1, 1).as_vec2()),
            Action::Delete => editor.delete_selection(),
            Action::SelectAll => editor.select_all(),
            Action::Nudge(x, y) => editor
                .transform_selection("move", DAffine2::from_translation(camera.grid_offset(x, y))),
            Action::Use(tool) => tools.choose(tool, editor),
            _ => {}
        }
    }

    /// Does what the files have left to be done. One outcome may lead to another.
    pub(super) fn follow_files(&mut self, ctx: &Context) {
        while !self.files.outcomes.is_empty() {
            match self.files.outcomes.remove(0) {
                Outcome::Replace(document) => self.take_up(*document),
                Outcome::Notice(notice) => self.editor.notice = notice,
                Outcome::Underlay(path, corners) => self.lay_under(&path, corners, ctx),
                Outcome::RestoreUnderlay(placement) => {
                    self.lay_under(&placement.path, None, ctx);
                    self.underlay
                        .iter_mut()
                        .for_each(|underlay| underlay.placement = placement.clone());
                }
                Outcome::Export(path) => {
                    let picture = Svg(
                        self.shown(),
                        self.camera,
                        Palette::new(ctx.theme() == egui::Theme::Dark),
                    )
                    .to_string();
                    self.files.write(&path, &|out| out.write_all(picture.as_bytes()));
                }
                Outcome::Quit => self.is_quitting = true,
            }
            ctx.request_repaint();
        }
    }

    /// Starts afresh on another document.
    fn take_up(&mut self, document: Document) {
        self.camera = Camera::new(document.frame.y_axis());
        self.camera.fixed_grid = document
            .extras
            .tile_size
            .filter(|size| size.min_element() > 0.0)
            .map(|size| size.as_dvec2());
        self.settings.shows_tree = false;
        (self.editor, self.tools) = (Editor::new(document), Tools::default());
        (self.object_list, self.underlay) = (ObjectList::default(), None);
        self.experiment.cancel();
        self.suit_scene();
    }

    /// Gives the view, the sensors and the bodies sizes that suit the scene.
    fn suit_scene(&mut self) {
        let document = &self.editor.document;
        let size = document
            .scene()
            .bounds()
            .map(|bounds| bounds.size().length())
            .filter(|&size| size > 0.0);
        if let Some(size) = size {
            self.settings.sensor_range = size / 3.0;
            self.settings.swept_size = Vec2::new(1.0, 2.0) * (size / 100.0).log2().round().exp2();
        }
        let tile = document
            .extras
            .tile_size
            .filter(|tile| tile.y > 0.0 && document.extras.grid_corners.is_none());
        self.player = Player::new(
            tile.map(|tile| 1.5 * tile.y)
                .or(size.map(|size| (size / 30.0).log2().round().exp2()))
                .unwrap_or(4.0),
        );
        self.fit();
    }

    /// Brings the selection into view or, if there is none, the scene and the ray.
    fn fit(&mut self) {
        let document = &self.editor.document;
        let scene = document.scene().bounds().into_iter().flat_map(|bounds| bounds.corners());
        self.to_fit = self
            .editor
            .selection_bounds()
            .or_else(|| Aabb::from_points(scene.chain(document.ray())).ok());
    }

    /// A map whose y runs down is usually in pixels, so a picture keeps its own size there. On any other map
    /// it starts as large as the view.
    fn lay_under(&mut self, path: &Path, corners: Option<[Vec2; 4]>, ctx: &Context) {
        let bytes = self.files.platform.read(path).map_err(|error| error.to_string());
        let underlay = match bytes.and_then(|bytes| Underlay::decode(ctx, path, &bytes)) {
            Ok(underlay) => self.underlay.insert(underlay),
            Err(cause) => {
                return self.files.fail(
                    "Could not show the picture",
                    format!("{}: {cause}", self.files.platform.describe(path)),
                );
            }
        };
        if let Some(corners) = corners {
            underlay.placement.place(corners);
        } else if self.editor.document.frame.y_axis() == YAxis::Up {
            let view = self.camera.visible();
            let half = underlay.pixels * (0.45 * view.size() / underlay.pixels).min_element();
            underlay.placement.place(
                [[-1.0, 1.0], [1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
                    .map(|way| view.center() + half * Vec2::from(way)),
            );
        }
    }
}

/// Returns a box three times as large, so that what is brought into view can be told by its neighbours.
fn with_surroundings(bounds: Aabb) -> Option<Aabb> {
    let margin = bounds.size().max_element();
    Aabb::new(bounds.min() - margin, bounds.max() + margin).ok().or(Some(bounds))
}
