//! The lidar and the light.

use super::Sketch;
use crate::editor::Editor;
use crate::settings::Settings;
use egui::{Mesh, Shape, Stroke};
use raygeom_scene::{Fan, GeometryError, Pose, Vec2, View, Viewpoint};

pub fn draw_lidar(sketch: &mut Sketch, editor: &Editor, settings: &Settings, at: Vec2) {
    let sensor = || {
        let fan = match settings.sensor_field_of_view {
            360.0 => Fan::full_circle(settings.beams)?,
            degrees => Fan::new(settings.beams, degrees.to_radians())?,
        };
        Ok::<_, GeometryError>((
            fan.with_range(0.0, settings.sensor_range)?,
            Pose::new(at, settings.sensor_heading.to_radians())?,
        ))
    };
    let Ok((fan, pose)) = sensor() else { return };
    let (mut hits, palette) = (Vec::new(), sketch.palette);
    editor.query().skipping_started_inside().scan(&fan, pose, &mut hits);
    for (ray, hit) in fan.rays(pose).zip(&hits) {
        let (end, color) = hit
            .map_or((ray.point_at(settings.sensor_range), palette.faint), |hit| {
                (hit.point, palette.ray)
            });
        sketch.line([at, end], Stroke::new(1.0, color.gamma_multiply(0.3)));
    }
    for hit in hits.iter().flatten() {
        sketch.add(Shape::circle_filled(sketch.camera.to_screen(hit.point), 1.8, palette.inward));
    }
    sketch.dot(sketch.camera.to_screen(at), 4.0, palette.ray, palette.text);
}

/// What the light reaches.
#[derive(Debug)]
pub struct Light(pub View);

impl Light {
    pub fn new(editor: &Editor, settings: &Settings, at: Vec2, pixel: f32) -> Option<Self> {
        let (heading, width) =
            (settings.sensor_heading.to_radians(), settings.sensor_field_of_view.to_radians());
        let viewpoint = || {
            Viewpoint::new(at)?
                .with_range(settings.sensor_range)?
                .with_cone(heading, width)?
                .with_tolerance(pixel / 4.0)
        };
        let mut view = View::default();
        editor.query().skipping_started_inside().view_into(&viewpoint().ok()?, &mut view);
        Some(Self(view))
    }

    pub(super) fn draw_area(&self, sketch: &mut Sketch) {
        let (mut mesh, color) = (Mesh::default(), sketch.palette.light);
        for point in self.0.triangles().flatten() {
            mesh.colored_vertex(sketch.camera.to_screen(point), color.gamma_multiply(0.38));
        }
        mesh.indices.extend(0..mesh.vertices.len() as u32);
        sketch.add(mesh);
    }

    /// It goes side by side, since the mitre of a joined line would spike at each thin sliver of light.
    pub(super) fn draw_walls(&self, sketch: &mut Sketch) {
        let palette = sketch.palette;
        for side in self.0.sides() {
            let is_wall = side.kind.object().is_some();
            sketch.line(
                [side.start, side.end],
                if is_wall {
                    Stroke::new(3.0, palette.ray)
                } else {
                    Stroke::new(1.0, palette.light)
                },
            );
        }
        sketch.dot(sketch.camera.to_screen(self.0.position()), 4.0, palette.light, palette.text);
    }
}
