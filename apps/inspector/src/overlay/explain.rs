//! Why the ray hits or misses one shape: its planes and the midpoint, and its box's slabs.

use super::{Aim, Sketch};
use crate::editor::Editor;
use crate::model::ItemId;
use egui::{Color32, Stroke};
use raygeom_core::{Aabb, ConvexHull, Explanation, Facing, Ray, Segment, Shape, Span, Vec2};

/// More planes than this are a haze, so only the two that matter are drawn.
const MOST_PLANES: usize = 64;

/// The shape that is explained: the selected one, or else the one that is hit, or else the nearest miss.
#[derive(Debug)]
pub struct Subject {
    pub name: String,
    ray: Ray,
    bounds: Aabb,
    is_hit: bool,
    /// The name of the body that is swept, if there is one, and whether it hits the shape.
    body: Option<(&'static str, bool)>,
    planes: Option<(ConvexHull, Explanation)>,
}

impl Subject {
    pub fn new(editor: &Editor, aim: &Aim) -> Option<Self> {
        let hit = || aim.hits.first().map(|hit| editor.document.id_of(hit.object));
        let id = editor
            .only_selected()
            .map(|(id, _)| id)
            .or_else(hit)
            .or_else(|| nearest_miss(editor))?;
        let (shape, ray) = (editor.document.items()[&id].object().world_shape(), *aim.thick.ray());
        let planes = as_hull(shape).filter(|hull| hull.vertices().len() > 2).map(|hull| {
            let explanation = hull.explain(&ray);
            (hull, explanation)
        });
        Some(Self {
            name: editor.document.name_of(id),
            ray,
            bounds: shape.bounds(),
            is_hit: shape.cast(&ray).is_some(),
            body: aim.body_hits(shape).map(|is_hit| (aim.swept.name(), is_hit)),
            planes,
        })
    }

    /// Returns what the planes and the slabs are tested against.
    fn line(&self) -> &'static str {
        if self.body.is_some() { "centre line" } else { "ray" }
    }

    pub fn verdict(&self) -> String {
        let (name, of_line) = (&self.name, self.verdict_of_line());
        match self.body {
            Some((body, true)) if !self.is_hit => {
                format!("The {body} hits {name} off-centre, with its edge. {of_line}")
            }
            _ => of_line,
        }
    }

    fn verdict_of_line(&self) -> String {
        let (name, line) = (&self.name, self.line());
        let Some((_, explanation)) = &self.planes else {
            let verb = if self.is_hit { "hits" } else { "misses" };
            return format!(
                "The {line} {verb} {name}, which has no bounding planes, so it is cast against its outline."
            );
        };
        match (explanation.hit, explanation.last_inward, explanation.first_outward) {
            (Some(hit), ..) if hit.started_inside => {
                format!("The {line} starts inside every plane of {name}, so it hits at distance 0.")
            }
            (Some(_), _, Some(_)) => format!(
                "The midpoint of the last inward and first outward crossings is inside {name}, so the {line} hits it."
            ),
            (Some(_), _, None) => format!(
                "The midpoint of the last inward crossing and the {line}'s end is inside {name}, so the {line} hits it."
            ),
            (None, None, _) => format!(
                "The {line} starts outside {name} and crosses none of its planes inward, so it misses."
            ),
            (None, _, Some(_)) => format!(
                "The midpoint of the last inward and first outward crossings is outside {name}, so the {line} misses it."
            ),
            (None, _, None) => format!(
                "The midpoint of the last inward crossing and the {line}'s end is outside {name}, so the {line} misses it."
            ),
        }
    }

    /// The latest entry and the earliest exit, unless the ray runs outside a slab altogether.
    fn slab_overlap(&self) -> Option<[f32; 2]> {
        let [x, y] = self.bounds.slab_spans(&self.ray);
        Some([x?.entry.max(y?.entry), x?.exit.min(y?.exit)])
    }

    pub fn slab_verdict(&self) -> String {
        let (line, length) = (self.line(), self.ray.max_distance());
        let Some([entry, exit]) = self.slab_overlap() else {
            return format!(
                "The {line} runs beside one slab and never enters it: it misses the box."
            );
        };
        let conclusion = match self.bounds.is_hit_by(&self.ray) {
            true => format!("the {line} hits the box"),
            false if entry <= exit && exit < 0.0 => format!("the box is behind the {line}"),
            false if entry <= exit && entry > length => {
                format!("the {line} ends at {length:.3}, and is too short to reach the box")
            }
            false => {
                format!("the {line} leaves one slab before it enters the other, and misses the box")
            }
        };
        format!(
            "The latest entry is at {entry:.3} and the earliest exit at {exit:.3}: {conclusion}."
        )
    }
}

/// Returns the item that is nearest to a ray that hits nothing.
fn nearest_miss(editor: &Editor) -> Option<ItemId> {
    const SAMPLES: u8 = 16;
    let ([start, end], query) = (editor.document.ray(), editor.query());
    // Whatever is nearest to some point of the ray bounds how far to search along all of it.
    let samples = (0..=SAMPLES)
        .filter_map(|i| query.nearest(start.lerp(end, f32::from(i) / f32::from(SAMPLES))));
    let bound = samples.min_by(|a, b| a.distance.total_cmp(&b.distance))?;
    let near =
        query.contacts_within(&Segment::new(start, end).ok()?.into(), Vec2::ZERO, bound.distance);
    let nearest = near.iter().max_by(|a, b| a.depth.total_cmp(&b.depth));
    Some(editor.document.id_of(nearest.map_or(bound.object, |contact| contact.object)))
}

/// A box, a hull, or a polygon whose every edge lies along its hull.
fn as_hull(shape: &Shape) -> Option<ConvexHull> {
    match shape {
        Shape::Box(aabb) => ConvexHull::from_points(aabb.corners()).ok(),
        Shape::Hull(hull) => Some(hull.clone()),
        Shape::Polygon(polygon)
            if polygon.rings().count() == 1 && polygon.vertices().len() <= MOST_PLANES =>
        {
            let ring = polygon.vertices();
            let hull = ConvexHull::from_points(ring.iter().copied()).ok()?;
            let is_on_hull = |i: usize| {
                let ends = [ring[i], ring[(i + 1) % ring.len()]];
                hull.planes().any(|plane| ends.iter().all(|&end| plane.signed_distance(end) == 0.0))
            };
            (0..ring.len()).all(is_on_hull).then_some(hull)
        }
        _ => None,
    }
}

pub fn draw_planes(sketch: &mut Sketch, subject: &Subject) {
    let Some((hull, explanation)) = &subject.planes else { return };
    let (palette, along) = (sketch.palette, sketch.camera.turn(subject.ray.direction()));
    // Captions go to the side of the ray that the hit's normal and distance are not on.
    let normal = explanation.hit.map_or(egui::Vec2::UP, |hit| sketch.camera.turn(hit.normal));
    let aside = along.rot90() * -along.rot90().dot(normal).signum();
    let is_key =
        |number| [explanation.last_inward, explanation.first_outward].contains(&Some(number));
    let planes = || {
        hull.planes()
            .enumerate()
            .filter(|&(number, _)| hull.vertices().len() <= MOST_PLANES || is_key(number))
    };
    let color_of =
        |number: usize| match explanation.crossings[number].map(|crossing| crossing.facing) {
            Some(Facing::Inward) => palette.inward,
            Some(Facing::Outward) => palette.outward,
            None => palette.faint,
        };
    for (number, plane) in planes() {
        let (width, strength) = if is_key(number) { (1.5, 0.9) } else { (1.0, 0.5) };
        sketch.endless_line(
            plane.points(),
            Stroke::new(width, color_of(number).gamma_multiply(strength)),
        );
    }
    for (number, crossing) in
        planes().filter_map(|(number, _)| Some((number, explanation.crossings[number]?)))
    {
        let (at, is_inward) =
            (sketch.camera.to_screen(crossing.point), crossing.facing == Facing::Inward);
        let (corners, tip) = if is_inward { (3, along) } else { (4, egui::Vec2::UP) };
        sketch.marker(at, corners, tip * if is_key(number) { 10.0 } else { 6.5 }, color_of(number));
        if is_key(number) {
            let (text, away) =
                if is_inward { ("last inward", -along) } else { ("first outward", along) };
            let away = if explanation.hit.is_some() { away } else { -away };
            sketch.caption(at, aside * 16.0 + away * 14.0, text, color_of(number));
        }
    }
    if let Some(midpoint) = explanation.midpoint {
        let (fill, text) = if subject.is_hit {
            (palette.text, "midpoint: inside")
        } else {
            (palette.background, "midpoint: outside")
        };
        sketch.dot(sketch.camera.to_screen(midpoint), 4.5, fill, palette.text);
        sketch.caption(sketch.camera.to_screen(midpoint), -aside * 14.0, text, palette.text);
    }
}

pub fn draw_slabs(sketch: &mut Sketch, subject: &Subject) {
    let (Subject { ray, bounds, .. }, camera) = (subject, sketch.camera);
    let aside = camera.turn(ray.direction()).rot90();
    // Beyond this either way, the ray is off the canvas.
    let far = ray.origin().distance(camera.visible().center()) + camera.visible().size().length();
    let place = |distance: f32| camera.to_screen(ray.point_at(distance.clamp(-far, far)));
    for (axis, span) in bounds.slab_spans(ray).into_iter().enumerate() {
        let (color, mut band) = (sketch.palette.slabs[axis], camera.canvas.expand(4.0));
        let faces = [bounds.min(), bounds.max()]
            .map(|corner| camera.to_screen(corner)[axis].clamp(band.min[axis], band.max[axis]));
        (band.min[axis], band.max[axis]) = (faces[0].min(faces[1]), faces[0].max(faces[1]));
        sketch.add(egui::Shape::rect_filled(band, 0.0, color.gamma_multiply(0.09)));
        sketch.frame(band, Stroke::new(1.0, color.gamma_multiply(0.6)));
        let mut title = camera.canvas.min + egui::vec2(6.0, 6.0);
        title[axis] = band.center()[axis];
        sketch.caption(
            title,
            if axis == 0 { egui::Vec2::DOWN } else { egui::Vec2::RIGHT },
            ["x slab", "y slab"][axis],
            color,
        );
        if let Some(Span { entry, exit, .. }) = span {
            let offset = aside * [7.0, -7.0][axis];
            sketch.add(egui::Shape::line_segment(
                [place(entry) + offset, place(exit) + offset],
                Stroke::new(4.0, color),
            ));
        }
    }
    let color: Color32 = sketch.palette.text;
    for (distance, text) in
        subject.slab_overlap().into_iter().flatten().zip(["latest entry", "earliest exit"])
    {
        let (at, side) = (place(distance), if text == "latest entry" { -aside } else { aside });
        sketch.add(egui::Shape::line_segment(
            [at - side * 12.0, at + side * 60.0],
            Stroke::new(1.2, color),
        ));
        sketch.caption(at, side * 63.0, text, color);
    }
}
