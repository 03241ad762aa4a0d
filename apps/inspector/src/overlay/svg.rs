//! The canvas as an SVG picture. It is made from the canvas's own draw list, so the two agree.

use super::{Palette, Shown, Sketch};
use crate::camera::Camera;
use egui::epaint::ColorMode;
use egui::{Align, Color32, Pos2, Shape, Stroke};
use raygeom::svg::{Escaped, format_path, format_shape};
use std::fmt::{self, Display, Formatter};

/// It prints as the picture.
#[derive(Debug)]
pub struct Svg<'a>(pub Shown<'a>, pub Camera, pub Palette);

/// Returns the attributes that paint with a colour, as a `fill` or as a `stroke`.
fn paint(attribute: &str, color: Color32) -> String {
    match color.to_srgba_unmultiplied() {
        [.., 0] => format!(r#" {attribute}="none""#),
        [r, g, b, 255] => format!(r##" {attribute}="#{r:02x}{g:02x}{b:02x}""##),
        [r, g, b, a] => format!(
            r##" {attribute}="#{r:02x}{g:02x}{b:02x}" {attribute}-opacity="{:.2}""##,
            f32::from(a) / 255.0
        ),
    }
}

fn style(fill: Color32, stroke: Stroke) -> String {
    format!(
        r#"{}{} stroke-width="{}""#,
        paint("fill", fill),
        paint("stroke", stroke.color),
        stroke.width
    )
}

fn path_data(points: impl IntoIterator<Item = Pos2>, is_closed: bool) -> String {
    format_path(points.into_iter().map(|Pos2 { x, y }| [x, y].into()), is_closed)
}

fn write_shape(f: &mut Formatter<'_>, shape: &Shape) -> fmt::Result {
    let (data, fill, stroke) = match shape {
        Shape::Vec(shapes) => return shapes.iter().try_for_each(|shape| write_shape(f, shape)),
        Shape::Circle(circle) => {
            let (Pos2 { x, y }, style) = (circle.center, style(circle.fill, circle.stroke));
            return writeln!(
                f,
                r#"<circle cx="{x:.2}" cy="{y:.2}" r="{}"{style}/>"#,
                circle.radius
            );
        }
        Shape::LineSegment { points, stroke } => {
            (path_data(*points, false), Color32::TRANSPARENT, *stroke)
        }
        Shape::Path(path) => {
            let ColorMode::Solid(color) = path.stroke.color else { return Ok(()) };
            (
                path_data(path.points.iter().copied(), path.closed),
                path.fill,
                Stroke::new(path.stroke.width, color),
            )
        }
        Shape::Rect(shape) if shape.rect.is_positive() => {
            let corners = [
                shape.rect.left_top(),
                shape.rect.right_top(),
                shape.rect.right_bottom(),
                shape.rect.left_bottom(),
            ];
            (path_data(corners, true), shape.fill, shape.stroke)
        }
        // Each overlay's mesh has one colour. As one path, its triangles show no seams.
        Shape::Mesh(mesh) if !mesh.is_empty() => {
            let triangles = mesh
                .triangles()
                .map(|corners| path_data(corners.map(|i| mesh.vertices[i as usize].pos), true));
            (triangles.collect(), mesh.vertices[0].color, Stroke::NONE)
        }
        _ => return Ok(()),
    };
    writeln!(f, r#"<path d="{data}"{}/>"#, style(fill, stroke))
}

impl Svg<'_> {
    /// Writes each object as one path with its name, instead of as the canvas's triangles.
    fn write_objects(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(Shown { editor, .. }, camera, palette) = self;
        let scene = editor.document.scene();
        let mut ids = editor.query().objects_in(&camera.visible());
        ids.sort_by_key(|&id| (editor.layer_drawn_on(scene[id].layers()), scene[id].data().item));
        for object in ids.into_iter().map(|id| &scene[id]) {
            let colors = palette.layer(editor.layer_drawn_on(object.layers()));
            let to_pixels = |point| <[f32; 2]>::from(camera.to_screen(point)).into();
            let data = format_shape(object.shape(), to_pixels, camera.pixel().recip());
            let is_solid = !matches!(object.shape(), raygeom::Shape::Polyline(_));
            let fill = if is_solid { colors.fill } else { Color32::TRANSPARENT };
            let style = style(fill, Stroke::new(if is_solid { 1.2 } else { 2.0 }, colors.outline));
            let name = editor.document.name_of(object.data().item);
            let name = Escaped(&name);
            writeln!(
                f,
                r#"<path d="{data}" fill-rule="evenodd"{style}><title>{name}</title></path>"#
            )?;
        }
        Ok(())
    }
}

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (&Self(shown, camera, palette), mut behind) = (self, Vec::new());
        let mut sketch = Sketch::new(camera, palette);
        shown.draw_with(&mut sketch, |sketch| behind = std::mem::take(&mut sketch.shapes));

        let (Pos2 { x, y }, width, height) =
            (camera.canvas.min, camera.canvas.width(), camera.canvas.height());
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="{x} {y} {width} {height}" stroke-linejoin="round" font-family="sans-serif" font-size="12">"#
        )?;
        write_shape(f, &Shape::rect_filled(camera.canvas, 0.0, palette.background))?;
        behind.iter().try_for_each(|shape| write_shape(f, shape))?;
        self.write_objects(f)?;
        sketch.shapes.iter().try_for_each(|shape| write_shape(f, shape))?;
        for caption in &sketch.captions {
            let pick = |align: Align, [min, center, max]: [&'static str; 3]| match align {
                Align::Min => min,
                Align::Center => center,
                Align::Max => max,
            };
            let (anchor, shift) = (
                pick(caption.anchor.x(), ["start", "middle", "end"]),
                pick(caption.anchor.y(), ["1em", "0.35em", "-0.3em"]),
            );
            let (Pos2 { x, y }, fill, text) =
                (caption.at, paint("fill", caption.color), Escaped(&caption.text));
            writeln!(
                f,
                r#"<text x="{x:.2}" y="{y:.2}" dy="{shift}" text-anchor="{anchor}"{fill}>{text}</text>"#
            )?;
        }
        writeln!(f, "</svg>")
    }
}
