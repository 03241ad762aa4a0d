//! The tree's boxes, and the ones that the ray visited.

use super::Sketch;
use super::scene::add_outline;
use crate::editor::Editor;
use egui::{Shape, Stroke};
use raygeom_scene::Ray;

/// A box smaller than this many pixels would only be noise.
const SMALLEST: f32 = 6.0;

pub fn draw_boxes(sketch: &mut Sketch, editor: &Editor, deepest: u32) {
    let (view, pixel) = (sketch.camera.visible(), sketch.camera.pixel());
    editor.document.scene().visit_boxes(|found| {
        if !found.bounds.overlaps(&view) || found.bounds.size().max_element() < SMALLEST * pixel {
            return false;
        }
        // A box shares sides with its children, so each level is drawn a little outside the next.
        let height = deepest - found.depth;
        let color = sketch.palette.depth(found.depth).gamma_multiply(0.75);
        sketch.frame(
            sketch.screen_rect(&found.bounds).expand(3.0 + 3.0 * height.min(4) as f32),
            Stroke::new(1.0, color),
        );
        height > 0
    });
}

pub fn draw_visits(sketch: &mut Sketch, editor: &Editor, ray: &Ray) {
    let (trace, color) = (editor.query().trace(ray), sketch.palette.visited);
    for node in trace.nodes {
        let rect = sketch.screen_rect(&node.bounds);
        sketch.add(Shape::rect_filled(rect, 0.0, color.gamma_multiply(0.04)));
        sketch.frame(rect, Stroke::new(1.5, color.gamma_multiply(0.7)));
    }
    for id in trace.objects {
        add_outline(sketch, editor.document.scene()[id].shape(), Stroke::new(3.0, color));
    }
}
