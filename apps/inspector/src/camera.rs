//! The transform between the world and the screen. It is in `f64`, so far scenes do not jitter.

use egui::{Pos2, Rect};
use glam::DVec2;
use raygeom::YAxis;
use raygeom_scene::{Aabb, MAX_COORDINATE, Vec2};

/// Pixels a unit: from the whole range of coordinates in view to a few micro-units.
const SCALES: (f64, f64) = (1e-10, 1e8);
/// The closest that grid lines come, in pixels.
const GRID_SPACING: f64 = 14.0;

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub canvas: Rect,
    /// The width and height of the grid's cells. Without it, they follow the zoom.
    pub fixed_grid: Option<DVec2>,
    center: DVec2,
    /// Pixels a unit.
    scale: f64,
    /// Negates y if it points up, since the screen's points down.
    flip: DVec2,
}

fn widen(vector: egui::Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

impl Camera {
    pub fn new(y_axis: YAxis) -> Self {
        let flip = DVec2::new(1.0, if y_axis == YAxis::Up { -1.0 } else { 1.0 });
        Self {
            canvas: Rect::from_min_size(Pos2::ZERO, [800.0, 600.0].into()),
            fixed_grid: None,
            center: DVec2::ZERO,
            scale: 20.0,
            flip,
        }
    }

    #[inline]
    pub fn to_screen(self, point: Vec2) -> Pos2 {
        let offset = (point.as_dvec2() - self.center) * self.scale * self.flip;
        self.canvas.center() + egui::vec2(offset.x as f32, offset.y as f32)
    }

    /// Always a valid coordinate.
    pub fn to_world(self, position: Pos2) -> Vec2 {
        let point = self.center + self.world_offset(position - self.canvas.center());
        point.as_vec2().clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE))
    }

    fn world_offset(self, offset: egui::Vec2) -> DVec2 {
        widen(offset) * self.flip / self.scale
    }

    /// A direction of the world as one on the screen, of the same length.
    pub fn turn(self, direction: Vec2) -> egui::Vec2 {
        egui::vec2(direction.x, direction.y * self.flip.y as f32)
    }

    /// The size of a pixel, in world units.
    #[inline]
    pub fn pixel(self) -> f32 {
        self.scale.recip() as f32
    }

    pub fn visible(self) -> Aabb {
        let corners = [self.canvas.min, self.canvas.max].map(|corner| self.to_world(corner));
        Aabb::from_points(corners).expect("`to_world` gives valid points")
    }

    /// The width and height of the grid's cells, in world units.
    pub fn grid_step(self) -> DVec2 {
        self.fixed_grid.unwrap_or_else(|| DVec2::splat(self.round_step()))
    }

    /// The same, doubled until its lines are far enough apart to draw.
    pub fn drawn_grid_step(self) -> DVec2 {
        let crowding = GRID_SPACING / 2.0 / (self.grid_step().min_element() * self.scale);
        self.grid_step() * crowding.log2().ceil().max(0.0).exp2()
    }

    /// It is 1, 2 or 5 times a power of ten.
    fn round_step(self) -> f64 {
        let least = GRID_SPACING / self.scale;
        let power = 10f64.powf(least.log10().floor());
        [1.0, 2.0, 5.0]
            .map(|digit| digit * power)
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(10.0 * power)
    }

    /// Whole steps of the grid, right and down on the screen, as an offset in the world.
    pub fn grid_offset(self, right: i8, down: i8) -> DVec2 {
        DVec2::new(right.into(), down.into()) * self.flip * self.grid_step()
    }

    pub fn look_at(&mut self, point: Vec2) {
        self.center = point.as_dvec2();
    }

    pub fn pan(&mut self, by: egui::Vec2) {
        self.center -= self.world_offset(by);
    }

    /// Zooms so that what is at `anchor` stays there.
    pub fn zoom(&mut self, factor: f32, anchor: Pos2) {
        let offset = anchor - self.canvas.center();
        self.pan(-offset);
        self.scale = (self.scale * f64::from(factor)).clamp(SCALES.0, SCALES.1);
        self.pan(offset);
    }

    pub fn fit(&mut self, area: Aabb) {
        self.center = area.center().as_dvec2();
        let scale = 0.88 * (widen(self.canvas.size()) / area.size().as_dvec2()).min_element();
        if scale.is_finite() {
            self.scale = scale.clamp(SCALES.0, SCALES.1);
        }
    }
}
