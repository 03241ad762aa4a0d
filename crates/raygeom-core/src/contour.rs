//! Shapes decomposed into contours, for rendering and export.

use crate::angle::unit_vector;
use crate::{Capsule, Shape};
use core::f64::consts::PI;
use glam::{DVec2, Vec2};

/// One contour of a shape. A renderer that handles these variants handles every shape.
#[derive(Clone, Copy, Debug)]
pub enum Contour<'a> {
    /// A closed ring. A shape's rings are filled together, by the even-odd rule.
    Ring(&'a [Vec2]),
    /// An open polyline, which has no interior.
    Chain(&'a [Vec2]),
    /// A capsule, or a circle as a zero-length capsule.
    Round(Capsule),
}

impl Shape {
    /// Calls `visit` for each of the shape's contours, as for drawing it.
    pub fn for_each_contour(&self, mut visit: impl FnMut(Contour<'_>)) {
        match self {
            Self::Box(aabb) => visit(Contour::Ring(&aabb.corners())),
            Self::Hull(hull) => visit(Contour::Ring(hull.vertices())),
            Self::Polygon(polygon) => polygon.rings().map(Contour::Ring).for_each(visit),
            Self::Polyline(line) => visit(Contour::Chain(line.vertices())),
            Self::Circle(circle) => visit(Contour::Round((*circle).into())),
            Self::Capsule(capsule) => visit(Contour::Round(*capsule)),
        }
    }
}

impl Capsule {
    /// Returns the vertices of a counter-clockwise ring that replaces each cap with `chords_per_cap` chords, or one
    /// if that is 0.
    pub fn flatten(&self, chords_per_cap: u16) -> impl Iterator<Item = Vec2> + use<> {
        let chord_count = u32::from(chords_per_cap.max(1));
        let [start, end] = self.ends.map(|end| end.as_dvec2());
        let left = (end - start).normalize_or(DVec2::X).perp() * f64::from(self.radius());
        // The two caps of a circle share their ends.
        let vertex_count = chord_count + u32::from(start != end);
        [(start, left), (end, -left)].into_iter().flat_map(move |(center, first_offset)| {
            (0..vertex_count).map(move |step| {
                let rotation = unit_vector(PI * f64::from(step) / f64::from(chord_count));
                (center + rotation.rotate(first_offset)).as_vec2()
            })
        })
    }
}
