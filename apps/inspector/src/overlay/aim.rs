//! The user's ray and what it hits.

use super::Sketch;
use super::scene::{add_outline, points_of};
use crate::editor::Editor;
use crate::settings::{Settings, Swept};
use egui::{Shape, Stroke};
use raygeom_scene::{
    Aabb, Body, Capsule, Circle, ConvexHull, Hit, Object, Pose, Ray, Scene, ThickRay, Vec2,
};

/// The ray, cast.
#[derive(Debug)]
pub struct Aim {
    pub swept: Swept,
    /// It has a radius only if a circle is swept.
    pub thick: ThickRay,
    /// What is swept, about zero, unless that is a point.
    body: Option<raygeom_scene::Shape>,
    /// The closest hit, and on request the others.
    pub hits: Vec<Hit>,
    /// Each leg of the path after the first, and its hit.
    pub ricochets: Vec<(ThickRay, Option<Hit>)>,
}

impl Aim {
    pub fn new(editor: &Editor, settings: &Settings) -> Option<Self> {
        let ([start, end], half) = (editor.document.ray(), settings.swept_size / 2.0);
        let (ray, query) = (Ray::between(start, end).ok()?, editor.query());
        let thick =
            ThickRay::new(ray, if settings.swept == Swept::Circle { half.x } else { 0.0 }).ok()?;
        let (shape, body): (raygeom_scene::Shape, Option<Body>) = match settings.swept {
            Swept::Point | Swept::Circle => {
                (Circle::new(Vec2::ZERO, thick.radius()).ok()?.into(), None)
            }
            Swept::Box => {
                Aabb::new(-half, half).map(|aabb| (aabb.into(), Some(aabb.into()))).ok()?
            }
            Swept::Capsule => {
                let end = half - half.min_element();
                Capsule::new(-end, end, half.min_element())
                    .map(|capsule| (capsule.into(), Some(capsule.into())))
                    .ok()?
            }
        };
        let hits = match (&body, settings.shows_all_hits) {
            (Some(body), true) => query.sweep_body_all(body, &ray),
            (Some(body), false) => query.sweep_body(body, &ray).into_iter().collect(),
            (None, true) => query.sweep_all(&thick),
            (None, false) => query.sweep(&thick).into_iter().collect(),
        };
        let legs = std::iter::successors(Some((thick, hits.first().copied())), |(thick, hit)| {
            query.bounce_sweep(thick, hit.as_ref()?).map(|next| (next, query.sweep(&next)))
        });
        let ricochets =
            legs.skip(1).take(if body.is_none() { settings.ricochets } else { 0 }).collect();
        Some(Self {
            swept: settings.swept,
            thick,
            body: (settings.swept != Swept::Point).then_some(shape),
            hits,
            ricochets,
        })
    }

    /// True if the swept body would hit a shape, were nothing else in its way. There is no answer for a thin ray.
    pub fn body_hits(&self, shape: &raygeom_scene::Shape) -> Option<bool> {
        let (body, alone) = (
            Body::try_from(self.body.as_ref()?).ok()?,
            Scene::build([Object::new(shape.clone(), ())]),
        );
        Some(alone.query().sweep_body(&body, self.thick.ray()).is_some())
    }

    /// Draws the body at both ends of a leg, and the ground that it covers between.
    fn draw_sweep(&self, sketch: &mut Sketch, ends: [Vec2; 2]) {
        let placed = |end| self.body.as_ref()?.posed(&Pose::new(end, 0.0).ok()?).ok();
        let (shapes, color, pixel) =
            (ends.into_iter().filter_map(placed), sketch.palette.ray, sketch.camera.pixel());
        if let Ok(covered) =
            ConvexHull::from_points(shapes.clone().flat_map(|shape| points_of(&shape, pixel)))
        {
            let points =
                covered.vertices().iter().map(|&point| sketch.camera.to_screen(point)).collect();
            sketch.add(Shape::convex_polygon(points, color.gamma_multiply(0.15), Stroke::NONE));
        }
        shapes.for_each(|shape| add_outline(sketch, &shape, Stroke::new(1.5, color)));
    }
}

pub fn draw(sketch: &mut Sketch, [start, end]: [Vec2; 2], aim: &Aim) {
    let (ray, color) = (aim.thick.ray(), sketch.palette.ray);
    let stop = aim.hits.first().map_or(end, |hit| ray.point_at(hit.distance));
    aim.draw_sweep(sketch, [start, stop]);
    for (leg, hit) in aim.ricochets.iter().map(|(thick, hit)| (thick.ray(), hit)) {
        let ends = [leg.origin(), leg.point_at(hit.map_or(leg.max_distance(), |hit| hit.distance))];
        aim.draw_sweep(sketch, ends);
        sketch.line(ends, Stroke::new(2.0, color));
        hit.iter().for_each(|hit| {
            sketch.add(Shape::circle_filled(sketch.camera.to_screen(hit.point), 3.0, color));
        });
    }
    sketch.line([stop, end], Stroke::new(1.2, color.gamma_multiply(0.55)));
    sketch.line([start, stop], Stroke::new(2.4, color));
    for (number, hit) in aim.hits.iter().enumerate() {
        let (at, normal) = (sketch.camera.to_screen(hit.point), sketch.camera.turn(hit.normal));
        sketch.add(Shape::circle_stroke(
            at,
            if number == 0 { 12.0 } else { 5.0 },
            Stroke::new(1.8, color),
        ));
        sketch.arrow(at, normal * if number == 0 { 46.0 } else { 22.0 }, sketch.palette.text);
        if number < 10 {
            sketch.caption(
                at,
                normal * if number == 0 { 56.0 } else { 30.0 },
                format!("{:.3}", hit.distance),
                color,
            );
        }
    }
}
