//! The shapes that Tiled draws.

use super::element::Element;
use crate::error::{Error, Result};
use glam::{DAffine2, DMat2, DVec2};
use raygeom_scene::{Aabb, Capsule, Circle, ConvexHull, Polygon, Polyline, Shape};
use std::f64::consts::TAU;
use std::rc::Rc;

/// Chords of an ellipse. They stray from it by 1/830 of its longer radius.
const CHORDS: u32 = 64;

/// The kind of an object that is no rectangle.
#[derive(Clone)]
pub(super) enum Outline {
    Ellipse,
    Capsule,
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
    Point,
    Text,
}

impl Outline {
    pub fn of(object: &Element) -> Result<Option<Self>> {
        let Some(kind) = object.children.iter().find(|child| child.tag != "properties") else {
            return Ok(None);
        };
        Ok(Some(match &*kind.tag {
            "ellipse" => Self::Ellipse,
            "capsule" => Self::Capsule,
            "polygon" => Self::Polygon(points(kind)?),
            "polyline" => Self::Polyline(points(kind)?),
            "point" => Self::Point,
            "text" => Self::Text,
            _ => return Ok(None),
        }))
    }
}

/// A shape in its own space, which starts at its object's position.
pub(super) enum Figure {
    Rectangle(DVec2),
    Ellipse(DVec2),
    Capsule(DVec2),
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
}

/// The shapes of a tile or an object, each with its place in that.
pub(super) type Figures = Rc<[(Figure, DAffine2)]>;

impl Figure {
    pub fn most_vertices(&self) -> usize {
        match self {
            Self::Rectangle(_) => 4,
            Self::Ellipse(_) | Self::Capsule(_) => CHORDS as usize,
            Self::Polygon(points) | Self::Polyline(points) => points.len(),
        }
    }

    pub fn placed(&self, placement: DAffine2) -> Result<Shape> {
        let place = |point: DVec2| placement.transform_point2(point).as_vec2();
        let DMat2 { x_axis, y_axis } = placement.matrix2;
        let round = (0..CHORDS).map(|i| DVec2::from_angle(f64::from(i) * TAU / f64::from(CHORDS)));
        Ok(match *self {
            Self::Rectangle(size) => {
                let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]
                    .map(|corner| place(corner * size));
                let is_upright =
                    (x_axis.y == 0.0 && y_axis.x == 0.0) || (x_axis.x == 0.0 && y_axis.y == 0.0);
                if is_upright {
                    Aabb::from_points(corners)?.into()
                } else {
                    ConvexHull::from_points(corners)?.into()
                }
            }
            Self::Ellipse(size) => {
                let (a, b) = (x_axis * size.x / 2.0, y_axis * size.y / 2.0);
                if is_round(a, b) {
                    Circle::new(place(size / 2.0), a.length() as f32)?.into()
                } else {
                    ConvexHull::from_points(round.map(|unit| place((unit + 1.0) * size / 2.0)))?
                        .into()
                }
            }
            Self::Capsule(size) => {
                let radius = size.min_element() / 2.0;
                let centers = [DVec2::splat(radius), size - radius];
                if is_round(x_axis, y_axis) {
                    Capsule::new(
                        place(centers[0]),
                        place(centers[1]),
                        (radius * x_axis.length()) as f32,
                    )?
                    .into()
                } else {
                    let caps = round.flat_map(|unit| centers.map(|center| center + unit * radius));
                    ConvexHull::from_points(caps.map(place))?.into()
                }
            }
            Self::Polygon(ref points) => Polygon::new(points.iter().copied().map(place))?.into(),
            Self::Polyline(ref points) => Polyline::new(points.iter().copied().map(place))?.into(),
        })
    }
}

/// Whether two radii are of one length and at right angles, as a circle's are.
fn is_round(a: DVec2, b: DVec2) -> bool {
    (a.length() - b.length()).abs() + a.dot(b).abs() / a.length() <= 1e-9 * a.length()
}

fn points(element: &Element) -> Result<Rc<[DVec2]>> {
    let parse = |pair: &str| {
        let point = pair
            .split_once(',')
            .and_then(|(x, y)| Some(DVec2::new(x.parse().ok()?, y.parse().ok()?)));
        point.ok_or_else(|| Error::invalid(format!("\"{pair:.40}\" is not a point")))
    };
    element.word("points").split_whitespace().map(parse).collect()
}
