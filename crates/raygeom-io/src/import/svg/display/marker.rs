//! Where a path's markers go, and how each is turned and scaled.

use super::viewport::Viewport;
use crate::import::svg::css::length::Units;
use crate::import::svg::document::Element;
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Size, Vec2};
use std::str::FromStr;
use svgtypes::Angle;

/// A vertex of a path, with the directions in which the path arrives and leaves.
#[derive(Clone, Copy)]
pub struct Vertex {
    point: Point,
    incoming: Option<Vec2>,
    outgoing: Option<Vec2>,
}

pub fn vertices(path: &BezPath) -> Vec<Vertex> {
    let (mut vertices, mut start) = (Vec::<Vertex>::new(), 0);
    for &element in path.elements() {
        let [first, second, end] = match element {
            PathEl::MoveTo(point) => {
                start = vertices.len();
                vertices.push(Vertex { point, incoming: None, outgoing: None });
                continue;
            }
            PathEl::LineTo(end) => [end; 3],
            PathEl::QuadTo(control, end) => [control, control, end],
            PathEl::CurveTo(first, second, end) => [first, second, end],
            PathEl::ClosePath => [vertices[start].point; 3],
        };
        let Some(last) = vertices.last_mut() else { continue };
        let unit = |step: Vec2| (step != Vec2::ZERO).then(|| step.normalize());
        last.outgoing = [first, second, end].into_iter().find_map(|to| unit(to - last.point));
        let incoming = [second, first, last.point].into_iter().find_map(|from| unit(end - from));
        let mut outgoing = None;
        if element == PathEl::ClosePath {
            (vertices[start].incoming, outgoing) = (incoming, vertices[start].outgoing);
        }
        vertices.push(Vertex { point: end, incoming, outgoing });
    }
    vertices
}

/// A `marker` element's own geometry.
pub struct Marker {
    pub rect: Rect,
    pub viewport: Viewport,
    /// The point in `rect` that goes on the vertex.
    anchor: Point,
    scale: f64,
    /// In radians, or `None` if it follows the path.
    angle: Option<f64>,
    is_reversed: bool,
}

impl Marker {
    pub fn new(element: Element<'_>, units: &Units, stroke_width: f64, is_start: bool) -> Self {
        let x = |name| units.horizontal(element.attribute(name)?);
        let y = |name| units.vertical(element.attribute(name)?);
        let size = Size::new(x("markerWidth").unwrap_or(3.0), y("markerHeight").unwrap_or(3.0));
        let viewport = Viewport::new(element, size.to_rect());
        let orient = element.attribute("orient").unwrap_or("0");
        let radians =
            || Angle::from_str(orient).map_or(0.0, |angle| angle.to_degrees().to_radians());
        let is_scaled = element.attribute("markerUnits") != Some("userSpaceOnUse");
        Self {
            rect: size.to_rect(),
            anchor: viewport.transform
                * Point::new(x("refX").unwrap_or(0.0), y("refY").unwrap_or(0.0)),
            viewport,
            scale: if is_scaled { stroke_width } else { 1.0 },
            angle: (!orient.starts_with("auto")).then(radians),
            is_reversed: is_start && orient == "auto-start-reverse",
        }
    }

    /// The transform from `rect` to the path's user space.
    pub fn at(&self, vertex: Vertex) -> Affine {
        let bisector = vertex.incoming.unwrap_or_default() + vertex.outgoing.unwrap_or_default();
        let direction = match self.angle {
            Some(angle) => Vec2::from_angle(angle),
            None if bisector != Vec2::ZERO => bisector.normalize(),
            None => vertex.incoming.map_or(Vec2::new(1.0, 0.0), Vec2::turn_90),
        };
        let Vec2 { x, y } = direction * if self.is_reversed { -self.scale } else { self.scale };
        Affine::new([x, y, -y, x, vertex.point.x, vertex.point.y])
            * Affine::translate(-self.anchor.to_vec2())
    }
}
