//! Handles, the selection rectangle, and the figure that is being drawn.

use super::Sketch;
use super::scene::add_outline;
use crate::editor::Editor;
use crate::tools::{Handle, Tool, Tools, handles};
use egui::{Rect, Shape, Stroke};

pub fn draw(sketch: &mut Sketch, editor: &Editor, tools: &Tools) {
    let (palette, camera) = (sketch.palette, sketch.camera);
    let stroke = Stroke::new(1.5, palette.selection);
    if let Some(area) = tools.marquee() {
        sketch.add(Shape::rect_filled(
            sketch.screen_rect(&area),
            0.0,
            palette.selection.gamma_multiply(0.12),
        ));
        sketch.frame(sketch.screen_rect(&area), stroke);
    }
    if let Some(draft) = tools.draft() {
        draft.to_shape().iter().for_each(|shape| add_outline(sketch, shape, stroke));
        draft.corners().for_each(|(_, point)| {
            sketch.dot(camera.to_screen(point), 3.5, palette.background, palette.selection);
        });
    }
    let is_selecting = tools.tool() == Tool::Select;
    let mut frame = Rect::NOTHING;
    for (handle, place) in handles(editor, camera.pixel()) {
        let at = camera.to_screen(place);
        let growth = if is_selecting && tools.pointer.is_some_and(|pointer| pointer.is_on(place)) {
            1.5
        } else {
            0.0
        };
        match handle {
            Handle::RayEnd(0) => sketch.dot(at, 6.0 + growth, palette.ray, palette.background),
            Handle::RayEnd(_) => sketch.dot(at, 5.5 + growth, palette.background, palette.ray),
            _ if !is_selecting => {}
            Handle::Vertex(_) | Handle::Rim => {
                sketch.dot(at, 4.0 + growth, palette.background, palette.selection);
            }
            Handle::Gap(_) => sketch.add(Shape::circle_filled(at, 2.8 + growth, palette.selection)),
            Handle::Scale => {
                frame.extend_with(at);
                sketch.marker(at, 4, egui::Vec2::splat(4.5 + growth), palette.selection);
            }
            Handle::Rotate => {
                let foot = egui::pos2(at.x, at.y.clamp(frame.top(), frame.bottom()));
                sketch.frame(
                    frame.intersect(camera.canvas.expand(4.0)),
                    Stroke::new(1.0, palette.selection.gamma_multiply(0.4)),
                );
                sketch.add(Shape::line_segment([foot, at], Stroke::new(1.0, palette.selection)));
                sketch.dot(at, 5.0 + growth, palette.selection, palette.background);
            }
        }
    }
}
