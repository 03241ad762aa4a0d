//! Tools: small state machines from pointer events in the world to edits.

mod draw;
mod handles;
mod select;

pub use handles::{Handle, handles};

use crate::editor::Editor;
use crate::model::Figure;
use glam::DVec2;
use raygeom_scene::{Aabb, Vec2};
use select::Drag;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Select,
    Hull,
    Polygon,
    Box,
    Wall,
    Circle,
    Capsule,
    Lidar,
    Light,
    Character,
}

impl Tool {
    pub const ALL: [Self; 10] = [
        Self::Select,
        Self::Hull,
        Self::Polygon,
        Self::Box,
        Self::Wall,
        Self::Circle,
        Self::Capsule,
        Self::Lidar,
        Self::Light,
        Self::Character,
    ];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Select => {
                "Click or drag to select; Shift adds. Drag a small dot to add a vertex, right-click a vertex to remove it. Right-drag pans."
            }
            Self::Hull => {
                "Click points to wrap in a convex polygon. Enter or the first point finishes; Escape cancels."
            }
            Self::Polygon => {
                "Click the corners of any outline, concave too. Enter or the first point finishes; Escape cancels."
            }
            Self::Box => "Drag from one corner to the opposite one.",
            Self::Wall => {
                "Click along the wall. Enter, or the last point again, finishes; Escape cancels."
            }
            Self::Circle => "Drag from the centre to the rim.",
            Self::Capsule => {
                "Drag from one end to the other. Then drag the dot on its side to set the radius."
            }
            Self::Lidar => "Click to put the lidar down, and click it again to pick it up.",
            Self::Light => "Click to put the light down, and click it again to pick it up.",
            Self::Character => {
                "Click to drop in a character. The arrow keys walk, jump, and drop through a one-way layer."
            }
        }
    }
}

/// Where the pointer is, and what a tool needs to know of the view.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub at: Vec2,
    /// The size of a pixel, in world units.
    pub pixel: f32,
    /// The grid's step, while snapping is on.
    pub snap: Option<DVec2>,
    pub has_shift: bool,
}

impl Pointer {
    /// How near, in pixels, counts as on something.
    const REACH: f32 = 7.0;

    pub fn reach(&self) -> f32 {
        Self::REACH * self.pixel
    }

    pub fn is_on(&self, point: Vec2) -> bool {
        self.at.distance(point) <= self.reach()
    }

    pub fn snapped(&self, point: DVec2) -> DVec2 {
        self.snap.map_or(point, |step| (point / step).round() * step)
    }

    pub fn target(&self) -> Vec2 {
        self.snapped(self.at.as_dvec2()).as_vec2()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Event {
    Press(Pointer),
    Move(Pointer),
    Release(Pointer),
    RightClick(Pointer),
    Finish,
    Cancel,
}

/// The tool in hand, and how far it has got.
#[derive(Debug, Default)]
pub struct Tools {
    tool: Tool,
    /// The points placed so far by a drawing tool.
    points: Vec<Vec2>,
    /// How many there were before the press that is still held.
    points_before_press: Option<usize>,
    drag: Option<Drag>,
    /// Where the lidar or the light has been put down.
    pub sensor: Option<Vec2>,
    /// The pointer's last place over the canvas.
    pub pointer: Option<Pointer>,
}

impl Tools {
    pub fn tool(&self) -> Tool {
        self.tool
    }

    pub fn choose(&mut self, tool: Tool, editor: &mut Editor) {
        self.abandon(editor);
        self.tool = tool;
    }

    /// Whether a gesture has begun and not ended.
    pub fn is_busy(&self) -> bool {
        self.drag.is_some() || !self.points.is_empty()
    }

    /// Drops the gesture in progress, with whatever it had changed.
    pub fn abandon(&mut self, editor: &mut Editor) {
        self.points.clear();
        if self.drag.take().is_some() {
            editor.history.cancel(&mut editor.document);
        }
    }

    /// Takes back the press that is held, which has turned out to start a pinch. A figure's earlier points stay.
    pub fn take_back_press(&mut self, editor: &mut Editor) {
        if let Some(count) = self.points_before_press.take() {
            self.points.truncate(count);
        }
        if self.drag.is_some() {
            self.abandon(editor);
        }
    }

    /// Takes back the last point of a figure that is being drawn, if there is one.
    pub fn take_back_point(&mut self) -> bool {
        self.points.pop().is_some()
    }

    pub fn handle(&mut self, event: Event, editor: &mut Editor) {
        if let Event::Press(pointer) | Event::Move(pointer) | Event::Release(pointer) = event {
            self.pointer = Some(pointer);
        }
        match event {
            Event::Press(_) => self.points_before_press = Some(self.points.len()),
            Event::Release(_) => self.points_before_press = None,
            _ => {}
        }
        match (event, self.tool) {
            (Event::Cancel, _) if self.is_busy() => self.abandon(editor),
            (Event::Cancel, Tool::Select) => editor.selection.clear(),
            (Event::Cancel, _) => self.tool = Tool::Select,
            (_, Tool::Select) => select::handle(&mut self.drag, event, editor),
            (Event::Release(pointer), Tool::Lidar | Tool::Light) => {
                self.sensor = (!self.sensor.is_some_and(|sensor| pointer.is_on(sensor)))
                    .then(|| pointer.target());
            }
            (_, Tool::Lidar | Tool::Light | Tool::Character) => {}
            (_, tool) => draw::handle(tool, &mut self.points, event, editor),
        }
    }

    /// The figure that is being drawn, as it would be with the pointer's place added.
    pub fn draft(&self) -> Option<Figure> {
        let points = [&self.points[..], &[self.pointer?.target()]].concat();
        (points.len() > 1).then(|| draw::figure(self.tool, points))
    }

    /// The rectangle that is being dragged out to select.
    pub fn marquee(&self) -> Option<Aabb> {
        self.drag.as_ref()?.marquee(self.pointer?)
    }
}
