//! The draw list, with ways to add to it in world coordinates.

use super::Palette;
use crate::camera::Camera;
use egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, StrokeKind};
use raygeom_scene::{Aabb, Vec2};

#[derive(Debug)]
pub struct Caption {
    pub at: Pos2,
    pub anchor: Align2,
    pub text: String,
    pub color: Color32,
}

#[derive(Debug)]
pub struct Sketch {
    pub camera: Camera,
    pub palette: Palette,
    pub shapes: Vec<Shape>,
    /// Apart from the shapes, since only the painter has fonts. They go on top.
    pub captions: Vec<Caption>,
}

impl Sketch {
    pub fn new(camera: Camera, palette: Palette) -> Self {
        Self { camera, palette, shapes: Vec::new(), captions: Vec::new() }
    }

    pub fn add(&mut self, shape: impl Into<Shape>) {
        self.shapes.push(shape.into());
    }

    pub fn line(&mut self, ends: [Vec2; 2], stroke: Stroke) {
        self.add(Shape::line_segment(ends.map(|end| self.camera.to_screen(end)), stroke));
    }

    /// The whole line through two points, as far as the canvas shows it.
    pub fn endless_line(&mut self, [a, b]: [Vec2; 2], stroke: Stroke) {
        let (start, along) =
            (self.camera.to_screen(a), self.camera.turn((b - a).normalize_or_zero()));
        let middle = start + along * along.dot(self.camera.canvas.center() - start);
        let reach = along * self.camera.canvas.size().length() / 2.0;
        self.add(Shape::dashed_line(&[middle - reach, middle + reach], stroke, 7.0, 4.0));
    }

    /// A box on the screen, cut to a little more than the canvas so that its numbers stay small.
    pub fn screen_rect(&self, bounds: &Aabb) -> Rect {
        let rect = Rect::from_two_pos(
            self.camera.to_screen(bounds.min()),
            self.camera.to_screen(bounds.max()),
        );
        rect.intersect(self.camera.canvas.expand(20.0))
    }

    pub fn frame(&mut self, rect: Rect, stroke: Stroke) {
        self.add(Shape::rect_stroke(rect, 0.0, stroke, StrokeKind::Middle));
    }

    pub fn dot(&mut self, at: Pos2, radius: f32, fill: Color32, rim: Color32) {
        self.add(egui::epaint::CircleShape {
            center: at,
            radius,
            fill,
            stroke: Stroke::new(1.5, rim),
        });
    }

    /// A regular polygon with a corner toward `direction`, on the screen.
    pub fn marker(&mut self, at: Pos2, corners: u8, direction: egui::Vec2, fill: Color32) {
        let turn = |i| {
            egui::emath::Rot2::from_angle(f32::from(i) * std::f32::consts::TAU / f32::from(corners))
        };
        let points = (0..corners).map(|i| at + turn(i) * direction).collect();
        self.add(Shape::convex_polygon(points, fill, Stroke::new(1.0, self.palette.background)));
    }

    pub fn arrow(&mut self, from: Pos2, by: egui::Vec2, color: Color32) {
        self.add(Shape::line_segment([from, from + by], Stroke::new(1.8, color)));
        self.marker(from + by, 3, by.normalized() * 6.0, color);
    }

    /// Text that lies off `at` in the direction of `offset`.
    pub fn caption(
        &mut self,
        at: Pos2,
        offset: egui::Vec2,
        text: impl Into<String>,
        color: Color32,
    ) {
        let side = |part: f32| match part / offset.length() {
            0.35.. => egui::Align::Min,
            ..-0.35 => egui::Align::Max,
            _ => egui::Align::Center,
        };
        let anchor = Align2([side(offset.x), side(offset.y)]);
        self.captions.push(Caption { at: at + offset, anchor, text: text.into(), color });
    }
}
