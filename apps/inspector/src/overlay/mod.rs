//! Functions from what is shown to a list of shapes to paint. They need no window.

mod aim;
mod backdrop;
mod character;
mod editing;
mod explain;
mod grid;
mod markers;
mod palette;
mod scene;
mod sensors;
mod sketch;
mod svg;
mod tree;

pub use aim::Aim;
pub use backdrop::draw_underlay;
pub use explain::Subject;
pub use palette::Palette;
pub use sensors::Light;
pub use sketch::Sketch;
pub use svg::Svg;

use crate::editor::Editor;
use crate::player::Player;
use crate::settings::Settings;
use crate::tools::{Tool, Tools};
use egui::Stroke;
use raygeom_scene::Vec2;

/// Until they are put down, the lidar and the light follow the pointer, and wait for it at the start of the ray.
pub fn sensor_position(editor: &Editor, tools: &Tools) -> Vec2 {
    tools.sensor.or(tools.pointer.map(|pointer| pointer.at)).unwrap_or(editor.document.ray()[0])
}

/// What the canvas and its exported picture show.
#[derive(Clone, Copy, Debug)]
pub struct Shown<'a> {
    pub editor: &'a Editor,
    pub settings: &'a Settings,
    pub tools: &'a Tools,
    pub player: &'a Player,
    /// The experiment's rays, and whether each hit.
    pub sample: &'a [([Vec2; 2], bool)],
}

impl Shown<'_> {
    /// Draws everything on the canvas.
    pub fn draw(self, sketch: &mut Sketch) {
        self.draw_with(sketch, |sketch| scene::draw(sketch, self.editor));
        if self.shows_ray() {
            editing::draw(sketch, self.editor, self.tools);
        }
    }

    fn shows_ray(self) -> bool {
        !matches!(self.tools.tool(), Tool::Lidar | Tool::Light | Tool::Character)
    }

    /// Draws all but the handles, from the back to the front. `draw_objects` adds the scene's own shapes.
    fn draw_with(self, sketch: &mut Sketch, draw_objects: impl FnOnce(&mut Sketch)) {
        let Self { editor, settings, tools, player, sample } = self;
        if settings.shows_grid {
            grid::draw(sketch);
        }
        let sensor = sensor_position(editor, tools);
        let light = (tools.tool() == Tool::Light)
            .then(|| Light::new(editor, settings, sensor, sketch.camera.pixel()))
            .flatten();
        light.iter().for_each(|light| light.draw_area(sketch));
        draw_objects(sketch);
        light.iter().for_each(|light| light.draw_walls(sketch));
        if settings.shows_markers {
            markers::draw_regions(sketch, &editor.document.extras);
            markers::draw(sketch, &editor.document.extras.markers);
        }
        if settings.shows_tree {
            tree::draw_boxes(sketch, editor, settings.tree_depth);
        }
        for &(ends, is_hit) in sample {
            let color = if is_hit { sketch.palette.ray } else { sketch.palette.faint };
            sketch.line(ends, Stroke::new(1.0, color.gamma_multiply(0.45)));
        }
        match tools.tool() {
            Tool::Lidar => sensors::draw_lidar(sketch, editor, settings, sensor),
            Tool::Character => character::draw(sketch, player, editor),
            _ => {}
        }
        let Some(aim) = self.shows_ray().then(|| Aim::new(editor, settings)).flatten() else {
            return;
        };
        if settings.shows_visits {
            tree::draw_visits(sketch, editor, aim.thick.ray());
        }
        let subject = Subject::new(editor, &aim);
        if let Some(subject) = subject.as_ref().filter(|_| settings.shows_slabs) {
            explain::draw_slabs(sketch, subject);
        }
        aim::draw(sketch, editor.document.ray(), &aim);
        if let Some(subject) = subject.as_ref().filter(|_| settings.shows_planes) {
            explain::draw_planes(sketch, subject);
        }
    }
}
