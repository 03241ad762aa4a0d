//! What is shown and how. None of it is part of the document.

use raygeom_scene::Vec2;

/// What is moved along the ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swept {
    Point,
    Circle,
    Box,
    Capsule,
}

impl Swept {
    pub fn name(self) -> &'static str {
        match self {
            Self::Point => "ray",
            Self::Circle => "circle",
            Self::Box => "box",
            Self::Capsule => "capsule",
        }
    }
}

#[derive(Debug)]
pub struct Settings {
    pub shows_shortcuts: bool,
    pub shows_panel: bool,
    /// Regions are shown with the markers.
    pub shows_markers: bool,
    pub shows_grid: bool,
    pub snaps: bool,

    pub shows_all_hits: bool,
    pub shows_planes: bool,
    pub shows_slabs: bool,
    pub swept: Swept,
    /// Its width and height. A circle has only the first.
    pub swept_size: Vec2,
    pub ricochets: usize,

    pub shows_tree: bool,
    /// The deepest boxes of the tree to draw.
    pub tree_depth: u32,
    pub shows_visits: bool,

    pub beams: usize,
    /// The lidar's and the light's, in world units and degrees.
    pub sensor_range: f32,
    pub sensor_heading: f32,
    pub sensor_field_of_view: f32,

    pub polygon_count: usize,
    pub polygon_seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shows_shortcuts: false,
            shows_panel: true,
            shows_markers: true,
            shows_grid: true,
            snaps: false,
            shows_all_hits: false,
            shows_planes: true,
            shows_slabs: false,
            swept: Swept::Point,
            swept_size: Vec2::new(2.0, 4.0),
            ricochets: 0,
            shows_tree: true,
            tree_depth: 2,
            shows_visits: false,
            beams: 360,
            sensor_range: 30.0,
            sensor_heading: 0.0,
            sensor_field_of_view: 360.0,
            polygon_count: 1000,
            polygon_seed: 1,
        }
    }
}
