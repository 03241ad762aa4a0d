//! The canvas: the pointer goes to the camera and the tools, and the draw list to the painter.

use crate::camera::Camera;
use crate::overlay::Sketch;
use crate::tools::{Event, Pointer, Tool, Tools};
use egui::accesskit::Role;
use egui::{CursorIcon, FontId, Key, Painter, PointerButton, Response, Sense, Ui, WidgetInfo};
use raygeom_scene::Vec2;

pub fn allocate(ui: &mut Ui) -> (Response, Painter) {
    // Not focusable: focus would make egui keep the keys that are the tools' shortcuts.
    let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Canvas"));
    (response, painter)
}

/// Pans and zooms with two fingers. Returns true from when the second lands until all have been lifted.
pub fn pinch(ui: &Ui, camera: &mut Camera, is_pinching: &mut bool) -> bool {
    let (touch, has_touches) = ui.input(|input| (input.multi_touch(), input.any_touches()));
    if let Some(touch) =
        touch.filter(|touch| *is_pinching || camera.canvas.contains(touch.center_pos))
    {
        camera.pan(touch.translation_delta);
        camera.zoom(touch.zoom_delta, touch.center_pos);
        *is_pinching = true;
    }
    // The frame in which the last finger is lifted still belongs to the pinch.
    std::mem::replace(is_pinching, *is_pinching && has_touches)
}

/// Returns the direction of the arrow keys that are held, with y up.
pub fn arrow_keys(ui: &Ui) -> Vec2 {
    let held = |key| f32::from(ui.input(|input| input.key_down(key) || input.key_pressed(key)));
    Vec2::new(
        held(Key::ArrowRight) - held(Key::ArrowLeft),
        held(Key::ArrowUp) - held(Key::ArrowDown),
    )
}

/// Returns whether the pointer is taken up with panning.
pub fn move_camera(ui: &Ui, response: &Response, camera: &mut Camera, tools: &Tools) -> bool {
    let has_space = ui.input(|input| input.key_down(Key::Space)) && !tools.is_busy();
    let is_panning = response.dragged_by(PointerButton::Secondary)
        || response.dragged_by(PointerButton::Middle)
        || (has_space && response.dragged());
    if is_panning {
        camera.pan(response.drag_delta());
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    } else if response.hovered() && tools.tool() != Tool::Select {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    }
    if let Some(anchor) = response.hover_pos() {
        let factor =
            ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y / 450.0).exp());
        if factor != 1.0 {
            camera.zoom(factor, anchor);
        }
    }
    has_space
}

/// This frame's pointer events for the tool, in order. A tool that `is_busy` gets those outside the canvas too.
pub fn tool_events(
    ui: &Ui,
    response: &Response,
    camera: Camera,
    snaps: bool,
    is_busy: bool,
) -> Vec<Event> {
    let pointer = |position, has_shift| Pointer {
        at: camera.to_world(position),
        pixel: camera.pixel(),
        snap: snaps.then(|| camera.grid_step()),
        has_shift,
    };
    let is_over = |position| {
        response.rect.contains(position)
            && ui.ctx().layer_id_at(position).is_none_or(|layer| layer == ui.layer_id())
    };
    let is_ours =
        response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped();
    let (inputs, has_shift) = ui.input(|input| (input.events.clone(), input.modifiers.shift));

    let mut events = Vec::new();
    for input in inputs {
        match input {
            egui::Event::PointerMoved(position) if is_over(position) || is_busy => {
                // Of several moves in a row only the last matters, and each may be a large edit.
                events.pop_if(|last| matches!(last, Event::Move(_)));
                events.push(Event::Move(pointer(position, has_shift)));
            }
            egui::Event::PointerButton {
                pos,
                button: PointerButton::Primary,
                pressed,
                modifiers,
            } => match pressed {
                true if is_ours && is_over(pos) => {
                    events.push(Event::Press(pointer(pos, modifiers.shift)));
                }
                false if is_ours || is_busy => {
                    events.push(Event::Release(pointer(pos, modifiers.shift)));
                }
                _ => {}
            },
            _ => {}
        }
    }
    if let Some(position) = response.interact_pointer_pos().filter(|_| response.secondary_clicked())
    {
        events.push(Event::RightClick(pointer(position, has_shift)));
    }
    events
}

pub fn paint(sketch: Sketch, painter: &Painter) {
    let background = sketch.palette.background;
    painter.rect_filled(sketch.camera.canvas, 0.0, background);
    painter.extend(sketch.shapes);
    let mut taken: Vec<egui::Rect> = Vec::new();
    for caption in sketch.captions {
        let galley =
            painter.layout_no_wrap(caption.text, FontId::proportional(13.0), caption.color);
        let mut rect =
            caption.anchor.anchor_size(caption.at, galley.size()).expand2(egui::vec2(3.0, 1.0));
        // Captions of a small shape would land on one another, so later ones step down.
        while let Some(other) = taken.iter().find(|other| other.intersects(rect)) {
            rect = rect.translate(egui::vec2(0.0, (other.bottom() - rect.top()).max(0.0) + 1.0));
            if !sketch.camera.canvas.intersects(rect) {
                break;
            }
        }
        if sketch.camera.canvas.intersects(rect) {
            painter.rect_filled(rect, 3.0, background.gamma_multiply(0.8));
            painter.galley(rect.min + egui::vec2(3.0, 1.0), galley, caption.color);
            taken.push(rect);
        }
    }
}
