//! The select tool: pick, marquee, move, rotate, scale, reshape, and aim the ray.

use super::{Event, Handle, Pointer, handles};
use crate::editor::{Editor, Items};
use crate::model::{Command, Figure, ItemId, Kind, about};
use glam::{DAffine2, DVec2};
use raygeom_scene::{Aabb, Body, Circle, ObjectId, Shape, Vec2};
use std::cmp::Reverse;

/// A press is a click until the pointer has gone this many pixels.
const SLOP: f32 = 3.0;
/// With snapping or Shift, a rotation goes in steps of this many degrees.
const ANGLE_STEP: f64 = 15.0;

#[derive(Debug)]
pub struct Drag {
    grip: Grip,
    start: Vec2,
    has_moved: bool,
    /// What a click selects: the next item down, if the one that is selected alone is under the pointer.
    clicked: Option<ItemId>,
    /// The selection as it was. Each state is made from this, so rounding does not build up.
    originals: Items,
    bounds: Option<Aabb>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Grip {
    Handle(Handle),
    Body(ItemId),
    Marquee,
}

pub fn handle(drag: &mut Option<Drag>, event: Event, editor: &mut Editor) {
    match event {
        Event::Press(pointer) => *drag = Some(Drag::begin(pointer, editor)),
        Event::Move(pointer) => drag.iter_mut().for_each(|drag| drag.go_to(pointer, editor)),
        Event::Release(pointer) => {
            drag.take().into_iter().for_each(|drag| drag.end(pointer, editor));
        }
        Event::RightClick(pointer) if drag.is_none() => remove_vertex(pointer, editor),
        _ => {}
    }
}

fn handle_under(pointer: Pointer, editor: &Editor) -> Option<Handle> {
    let near =
        handles(editor, pointer.pixel).into_iter().filter(|&(_, place)| pointer.is_on(place));
    near.min_by(|a, b| pointer.at.distance(a.1).total_cmp(&pointer.at.distance(b.1)))
        .map(|(handle, _)| handle)
}

/// Returns the items under the pointer, from the top down. Walls within reach come first, since nothing else could
/// pick them. Then come later layers and, on one layer, the smallest, which may lie on a larger one.
fn items_under(pointer: Pointer, editor: &Editor) -> Vec<ItemId> {
    let (query, scene) = (editor.query(), editor.document.scene());
    let is_wall = |id: ObjectId| matches!(scene[id].shape(), Shape::Polyline(_));
    let reach = Circle::new(Vec2::ZERO, pointer.reach()).ok().map(Body::from);
    let mut objects =
        reach.map_or(Vec::new(), |reach| query.objects_overlapping(&reach, pointer.at));
    objects.retain(|&id| is_wall(id) || scene[id].shape().contains(pointer.at));
    objects.sort_by_key(|&id| {
        let layer = editor.layer_drawn_on(scene[id].layers());
        (
            !is_wall(id),
            Reverse(layer),
            scene[id].shape().bounds().size().element_sum().to_bits(),
            scene[id].data().item,
        )
    });
    if objects.is_empty() {
        let near = query.nearest(pointer.at).filter(|nearest| nearest.distance <= pointer.reach());
        objects.extend(near.map(|nearest| nearest.object));
    }
    objects.into_iter().map(|object| editor.document.id_of(object)).collect()
}

fn remove_vertex(pointer: Pointer, editor: &mut Editor) {
    if let (Some(Handle::Vertex(corner)), Some((id, item))) =
        (handle_under(pointer, editor), editor.only_selected())
    {
        match item.figure().without_corner(corner) {
            Some(figure) => editor.set_figure("remove vertex", id, figure),
            None => {
                editor.notice =
                    format!("This {} needs all its vertices.", item.figure().kind.name());
            }
        }
    }
}

impl Drag {
    fn begin(pointer: Pointer, editor: &mut Editor) -> Self {
        editor.history.commit();
        let under = items_under(pointer, editor);
        let held = under
            .iter()
            .position(|id| editor.selection.contains(id))
            .filter(|_| !pointer.has_shift);
        // What is selected can be dragged even where something else lies over it, unless that is a wall.
        let is_wall = |id: &ItemId| editor.document.items()[id].figure().kind == Kind::Wall;
        let grabbed = held.filter(|&held| is_wall(&under[held]) || !is_wall(&under[0]));
        let body = under.get(grabbed.unwrap_or(0)).copied();
        let clicked = held
            .filter(|_| editor.selection.len() == 1)
            .map(|held| under[(held + 1) % under.len()])
            .or(body);
        let grip = handle_under(pointer, editor)
            .map(Grip::Handle)
            .or(body.map(Grip::Body))
            .unwrap_or(Grip::Marquee);
        match grip {
            Grip::Body(id) if pointer.has_shift => {
                _ = editor.selection.remove(&id) || editor.selection.insert(id);
            }
            Grip::Body(id) if !editor.selection.contains(&id) => editor.selection = [id].into(),
            Grip::Marquee if !pointer.has_shift => editor.selection.clear(),
            _ => {}
        }
        Self {
            grip,
            start: pointer.at,
            has_moved: false,
            clicked,
            originals: editor.selected_items(),
            bounds: editor.selection_bounds(),
        }
    }

    fn go_to(&mut self, pointer: Pointer, editor: &mut Editor) {
        self.has_moved |= pointer.at.distance(self.start) > SLOP * pointer.pixel;
        let to = pointer.target();
        match self.grip {
            _ if !self.has_moved => {}
            Grip::Marquee => {}
            Grip::Handle(Handle::RayEnd(end)) => {
                let mut ends = editor.document.ray();
                ends[end] = to;
                editor.history.preview(&mut editor.document, "move ray", Command::Ray(ends));
            }
            Grip::Handle(Handle::Vertex(corner)) => {
                self.reshape("move vertex", editor, |figure| figure.with_corner_at(corner, to));
            }
            Grip::Handle(Handle::Gap(corner)) => {
                self.reshape("add vertex", editor, |figure| figure.with_corner_added(corner, to));
            }
            Grip::Handle(Handle::Rim) => {
                self.reshape("resize", editor, |figure| {
                    figure.with_radius(figure.rim_and_center().1.distance(to))
                });
            }
            Grip::Body(_) | Grip::Handle(Handle::Scale | Handle::Rotate) => {
                if let Some((name, transform)) =
                    self.bounds.map(|bounds| self.transform(pointer, bounds))
                {
                    editor.preview_transform(name, &self.originals, transform);
                }
            }
        }
    }

    fn reshape(&self, name: &'static str, editor: &mut Editor, change: impl Fn(&Figure) -> Figure) {
        editor.preview(
            name,
            self.originals.iter().map(|(id, item)| (*id, item.with_figure(change(item.figure())))),
        );
    }

    fn transform(&self, pointer: Pointer, bounds: Aabb) -> (&'static str, DAffine2) {
        let center = bounds.center().as_dvec2();
        let (from, to) = (self.start.as_dvec2() - center, pointer.at.as_dvec2() - center);
        let about_center = |change| about(center, change);
        match self.grip {
            Grip::Handle(Handle::Scale) => {
                let mut factor = to.length() / from.length();
                if pointer.snap.is_some() {
                    // The scale is even, so only the longer way can land on the grid.
                    let half = bounds.size().as_dvec2() / 2.0 * from.signum();
                    let axis = half.abs().max_position();
                    let snapped =
                        (pointer.snapped(center + half * factor) - center)[axis] / half[axis];
                    factor = if snapped > 0.0 { snapped } else { 1.0 };
                }
                ("scale", about_center(DAffine2::from_scale(DVec2::splat(factor))))
            }
            Grip::Handle(_) => {
                let mut degrees = from.perp_dot(to).atan2(from.dot(to)).to_degrees();
                if pointer.snap.is_some() || pointer.has_shift {
                    degrees = (degrees / ANGLE_STEP).round() * ANGLE_STEP;
                }
                ("rotate", about_center(DAffine2::from_angle(degrees.to_radians())))
            }
            // The least corner of the figures' points lands on the grid, wherever they were grabbed. For a circle, that is its centre.
            _ => {
                let points = self.originals.iter().flat_map(|(_, item)| item.figure().corners());
                let corner =
                    points.fold(Vec2::MAX, |corner, (_, point)| corner.min(point)).as_dvec2();
                ("move", DAffine2::from_translation(pointer.snapped(corner + to - from) - corner))
            }
        }
    }

    fn end(mut self, pointer: Pointer, editor: &mut Editor) {
        self.go_to(pointer, editor);
        editor.history.commit();
        if let Some(area) = self.marquee(pointer) {
            let inside: Vec<_> = editor
                .query()
                .objects_in(&area)
                .into_iter()
                .map(|id| editor.document.id_of(id))
                .collect();
            editor.selection.extend(inside);
        } else if matches!(self.grip, Grip::Body(_)) && !self.has_moved && !pointer.has_shift {
            editor.selection = self.clicked.into_iter().collect();
        }
    }

    pub fn marquee(&self, pointer: Pointer) -> Option<Aabb> {
        Aabb::from_points([self.start, pointer.at])
            .ok()
            .filter(|_| self.grip == Grip::Marquee && self.has_moved)
    }
}
