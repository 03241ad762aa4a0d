//! What is added to a map: shapes in the source's coordinates.

use super::{MapError, convert_position};
use crate::{Aabb, Capsule, Circle, ConvexHull, Frame, Label, Polygon, Polyline, Shape};
use glam::DVec2;

/// A [`Shape`] in the source's coordinates. A radius is in the unit of distance, which is metres in lon/lat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A box along the source's axes.
    Box {
        /// The least x and y.
        min: [f64; 2],
        /// The greatest x and y.
        max: [f64; 2],
    },
    /// A solid disc.
    Circle {
        /// Its centre.
        center: [f64; 2],
        /// Its radius.
        radius: f64,
    },
    /// Every point within a radius of a segment.
    Capsule {
        /// The segment's two ends.
        ends: [[f64; 2]; 2],
        /// The radius.
        radius: f64,
    },
    /// The convex hull of these points.
    Hull(Vec<[f64; 2]>),
    /// A solid with these rings, filled by the even-odd rule.
    Polygon(Vec<Vec<[f64; 2]>>),
    /// A wall of no thickness through these points. With one point, it is that point.
    Polyline(Vec<[f64; 2]>),
}

impl Geometry {
    /// Converts the geometry to a shape in the local coordinates of `frame`.
    ///
    /// # Errors
    /// If a position is invalid in the frame, or the shape is invalid.
    pub fn to_shape(&self, frame: &Frame) -> Result<Shape, MapError> {
        let convert = |&position: &[f64; 2]| {
            convert_position(frame, position).map_err(|error| error.with_parameter("geometry"))
        };
        let convert_all =
            |positions: &[[f64; 2]]| positions.iter().map(convert).collect::<Result<Vec<_>, _>>();
        match self {
            // The source's axes are not the scene's.
            Self::Box { min, max } if frame.is_on_earth() => {
                let corners = [*min, [max[0], min[1]], *max, [min[0], max[1]]];
                ConvexHull::from_points(convert_all(&corners)?).map(Shape::from)
            }
            Self::Box { min, max } => Aabb::new(convert(min)?, convert(max)?).map(Shape::from),
            Self::Circle { center, radius } => {
                Circle::new(convert(center)?, *radius as f32).map(Shape::from)
            }
            Self::Capsule { ends: [start, end], radius } => {
                Capsule::new(convert(start)?, convert(end)?, *radius as f32).map(Shape::from)
            }
            Self::Hull(points) => ConvexHull::from_points(convert_all(points)?).map(Shape::from),
            Self::Polygon(rings) => {
                let rings: Result<Vec<_>, _> = rings.iter().map(|ring| convert_all(ring)).collect();
                Polygon::from_rings(rings?).map(Shape::from)
            }
            Self::Polyline(points) => Polyline::new(convert_all(points)?).map(Shape::from),
        }
        .map_err(MapError::attribute_to("geometry"))
    }

    /// Iterates over the vertices, or the centres of a round shape.
    pub fn positions(&self) -> impl Iterator<Item = [f64; 2]> + Clone {
        let (points, last_point, rings): (&[[f64; 2]], _, &[Vec<_>]) = match self {
            Self::Box { min, max } => (std::slice::from_ref(min), Some(max), &[]),
            Self::Circle { center, .. } => (&[], Some(center), &[]),
            Self::Capsule { ends, .. } => (ends, None, &[]),
            Self::Hull(points) | Self::Polyline(points) => (points, None, &[]),
            Self::Polygon(rings) => (&[], None, rings),
        };
        points.iter().chain(last_point).chain(rings.iter().flatten()).copied()
    }

    pub(super) fn radius(&self) -> f64 {
        match *self {
            Self::Circle { radius, .. } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }
}

/// An object to add to a [`Map`](crate::Map): its parts, pose, layer mask and user data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Feature<T = Label> {
    /// The object's parts.
    pub parts: Vec<Geometry>,
    /// An x, a y and a heading in radians. With a pose, the parts are drawn about (0, 0) in the unit of distance, and
    /// are rotated and then moved.
    pub pose: Option<[f64; 3]>,
    /// The layer mask, which is 1 by default.
    pub layers: u64,
    /// The user data, of which each part gets a clone.
    pub data: T,
}

impl<T> Feature<T> {
    /// Creates a feature of one part.
    pub fn new(geometry: Geometry, data: T) -> Self {
        Self::from_parts(vec![geometry], data)
    }

    /// Creates a feature of any number of parts.
    pub fn from_parts(parts: Vec<Geometry>, data: T) -> Self {
        Self { parts, pose: None, layers: 1, data }
    }

    /// Sets the [pose](Self::pose).
    #[must_use]
    pub fn with_pose(self, pose: [f64; 3]) -> Self {
        Self { pose: Some(pose), ..self }
    }

    /// Sets the layer mask.
    #[must_use]
    pub fn with_layers(self, layers: u64) -> Self {
        Self { layers, ..self }
    }

    pub(super) fn positions(&self) -> impl Iterator<Item = DVec2> + Clone {
        self.parts.iter().flat_map(Geometry::positions).map(DVec2::from)
    }
}
