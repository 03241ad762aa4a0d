//! What a map holds that is not solid: its points, such as spawns, and its regions, such as triggers.

use super::Sketch;
use super::scene::add_outline;
use raygeom::Extras;
use raygeom::Marker;

/// More than this would hide the map, and more names than this could not be read.
const MOST_DRAWN: usize = 5000;
const MOST_NAMED: usize = 30;

pub fn draw(sketch: &mut Sketch, markers: &[Marker]) {
    let (view, color) = (sketch.camera.visible(), sketch.palette.visited);
    let shown: Vec<_> =
        markers.iter().filter(|marker| view.contains(marker.position)).take(MOST_DRAWN).collect();
    for marker in &shown {
        let at = sketch.camera.to_screen(marker.position);
        sketch.marker(at, 4, egui::Vec2::UP * 6.0, color);
        if shown.len() <= MOST_NAMED {
            sketch.caption(at, egui::Vec2::UP * 9.0, format!("{:.40}", marker.label.name), color);
        }
    }
}

pub fn draw_regions(sketch: &mut Sketch, extras: &Extras) {
    // A grid's regions are its unknown cells, which its picture shows.
    let regions = extras.regions.iter().filter(|_| extras.grid_corners.is_none());
    let (view, color) = (sketch.camera.visible(), sketch.palette.slabs[1]);
    let shown: Vec<_> = regions
        .filter(|region| region.world_shape().bounds().overlaps(&view))
        .take(MOST_DRAWN)
        .collect();
    for region in &shown {
        add_outline(sketch, region.world_shape(), egui::Stroke::new(1.2, color));
        if shown.len() <= MOST_NAMED {
            let top = sketch.screen_rect(&region.world_shape().bounds()).center_top();
            sketch.caption(top, egui::Vec2::UP * 3.0, format!("{:.40}", region.data().name), color);
        }
    }
}
