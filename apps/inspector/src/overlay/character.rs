//! The character, its floor and its contacts.

use super::Sketch;
use super::scene::{add_outline, points_of};
use crate::editor::Editor;
use crate::player::Player;
use egui::{Shape, Stroke};
use raygeom::character::Surface;

pub fn draw(sketch: &mut Sketch, player: &Player, editor: &Editor) {
    let (Some(character), palette, camera) = (player.character(), sketch.palette, sketch.camera)
    else {
        return;
    };
    if let Some(floor) =
        character.floor().and_then(|floor| editor.document.scene().get(floor.object))
    {
        add_outline(sketch, floor.shape(), Stroke::new(2.5, palette.outward));
    }
    if let Some(body) = player.setup.shape().and_then(|shape| shape.posed(&character.pose()).ok()) {
        let color = if character.is_crushed() { palette.inward } else { palette.ray };
        let points =
            points_of(&body, camera.pixel()).into_iter().map(|point| camera.to_screen(point));
        sketch.add(Shape::convex_polygon(
            points.collect(),
            color.gamma_multiply(0.4),
            Stroke::NONE,
        ));
        add_outline(sketch, &body, Stroke::new(2.0, color));
    }
    for contact in character.contacts() {
        let color =
            if contact.surface == Surface::Floor { palette.outward } else { palette.inward };
        sketch.arrow(camera.to_screen(contact.point), camera.turn(contact.normal) * 22.0, color);
    }
}
