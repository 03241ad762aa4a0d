//! The points that can be grabbed. The select tool and the overlay share this one list.

use crate::editor::Editor;
use crate::model::{Corner, Figure, Kind};
use raygeom_scene::{Aabb, Vec2};

/// How far outside the selection its frame is, in pixels.
const FRAME_GAP: f32 = 16.0;
/// A selection smaller than this on screen has no handles, so that it can still be grabbed to move.
const SMALLEST_WITH_HANDLES: f32 = 20.0;
const MOST_VERTEX_HANDLES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    /// The ray's origin (0) or its end (1).
    RayEnd(usize),
    Vertex(Corner),
    /// The middle of an edge, which becomes a vertex when dragged.
    Gap(Corner),
    Rim,
    Scale,
    Rotate,
}

/// Every handle and its place. Where two overlap, the earlier one wins.
pub fn handles(editor: &Editor, pixel: f32) -> Vec<(Handle, Vec2)> {
    let mut handles: Vec<_> =
        (0..2).map(|end| (Handle::RayEnd(end), editor.document.ray()[end])).collect();
    let is_large = |bounds: &Aabb| bounds.size().max_element() >= SMALLEST_WITH_HANDLES * pixel;
    let Some(bounds) = editor.selection_bounds().filter(is_large) else { return handles };
    if let Some((_, item)) = editor.only_selected() {
        handles.extend(figure_handles(item.figure(), pixel));
    }
    let outward = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
    let frame = bounds
        .corners()
        .into_iter()
        .zip(outward)
        .map(|(corner, way)| corner + way * FRAME_GAP * pixel);
    handles.extend(frame.map(|corner| (Handle::Scale, corner)));
    handles.push((
        Handle::Rotate,
        Vec2::new(bounds.center().x, bounds.max().y + 2.0 * FRAME_GAP * pixel),
    ));
    handles
}

fn figure_handles(figure: &Figure, pixel: f32) -> Vec<(Handle, Vec2)> {
    let rim = figure.is_round().then(|| (Handle::Rim, figure.rim_and_center().0));
    if figure.kind == Kind::Circle {
        return Vec::from_iter(rim);
    }
    let vertices = figure.corners().map(|(corner, point)| (Handle::Vertex(corner), point));
    let has_room = |&(corner, middle): &(Corner, Vec2)| {
        middle.distance(figure.rings[corner.ring][corner.index - 1]) > 14.0 * pixel
    };
    let gaps = figure.gaps().filter(has_room).map(|(corner, middle)| (Handle::Gap(corner), middle));
    vertices.chain(gaps).chain(rim).take(MOST_VERTEX_HANDLES).collect()
}
