//! The tools that make a new figure, by clicks or by one drag.

use super::{Event, Tool};
use crate::editor::Editor;
use crate::model::{Figure, Kind};
use raygeom_scene::Vec2;

/// The figure that a tool makes of two or more points.
pub fn figure(tool: Tool, points: Vec<Vec2>) -> Figure {
    match tool {
        Tool::Box => Figure::boxed(points[0], points[1]),
        Tool::Circle => Figure::circle(points[0], points[0].distance(points[1])),
        Tool::Capsule => {
            Figure::capsule([points[0], points[1]], points[0].distance(points[1]) / 4.0)
        }
        Tool::Hull => Figure::new(Kind::Hull, points),
        Tool::Polygon => Figure::new(Kind::Polygon, points),
        _ => Figure::new(Kind::Wall, points),
    }
}

pub fn handle(tool: Tool, points: &mut Vec<Vec2>, event: Event, editor: &mut Editor) {
    let is_dragged = matches!(tool, Tool::Box | Tool::Circle | Tool::Capsule);
    let has_enough = points.len() >= if tool == Tool::Wall { 2 } else { 3 };
    let is_finished = match (event, &points[..]) {
        (Event::Press(pointer), []) => {
            points.push(pointer.target());
            false
        }
        (Event::Release(pointer), &[start]) if is_dragged => {
            // A click without a drag draws nothing.
            let is_drag = !pointer.is_on(start) && pointer.target() != start;
            if is_drag {
                points.push(pointer.target());
            } else {
                points.clear();
            }
            is_drag
        }
        _ if is_dragged => false,
        // The second click of a double click lands here too.
        (Event::Press(pointer), &[.., last]) if pointer.is_on(last) || pointer.target() == last => {
            has_enough
        }
        (Event::Press(pointer), &[first, _, _, ..]) if pointer.is_on(first) => {
            points.extend((tool == Tool::Wall).then_some(first));
            true
        }
        (Event::Press(pointer), _) => {
            points.push(pointer.target());
            false
        }
        (Event::Finish | Event::RightClick(_), _) => has_enough,
        _ => false,
    };
    if is_finished {
        editor.draw(finished(figure(tool, std::mem::take(points))));
    }
}

/// A hull's clicks come in any order. From here on its points go round it, so its edges are theirs.
fn finished(figure: Figure) -> Figure {
    match figure.to_shape() {
        Ok(shape) if figure.kind == Kind::Hull => Figure::from_shape(&shape),
        _ => figure,
    }
}
