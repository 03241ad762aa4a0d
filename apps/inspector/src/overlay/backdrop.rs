//! The picture under the scene.

use super::Sketch;
use crate::underlay::Underlay;
use egui::epaint::Vertex;
use egui::{Color32, Mesh};

pub fn draw_underlay(sketch: &mut Sketch, underlay: &Underlay) {
    let (mut mesh, color) = (
        Mesh::with_texture(underlay.texture.id()),
        Color32::WHITE.gamma_multiply(underlay.placement.opacity),
    );
    for (corner, uv) in underlay.placement.corners().into_iter().zip([
        [0.0, 0.0],
        [1.0, 0.0],
        [1.0, 1.0],
        [0.0, 1.0],
    ]) {
        mesh.vertices.push(Vertex { pos: sketch.camera.to_screen(corner), uv: uv.into(), color });
    }
    mesh.indices.extend([0, 1, 2, 0, 2, 3]);
    sketch.add(mesh);
}
