//! A shape in the form that is edited.

use glam::{DAffine2, DVec2};
use raygeom_scene::{
    Aabb, Capsule, Circle, ConvexHull, GeometryError, Polygon, Polyline, Shape, Vec2,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Four corners, in order round the box.
    Box,
    Hull,
    Polygon,
    Wall,
    /// One point, its centre.
    Circle,
    /// Two points, the centres of its ends.
    Capsule,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Hull => "convex hull",
            Self::Polygon => "polygon",
            Self::Wall => "wall",
            Self::Circle => "circle",
            Self::Capsule => "capsule",
        }
    }
}

/// Names one of a figure's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Corner {
    pub ring: usize,
    pub index: usize,
}

/// The user's own points. A hull keeps even those that fall inside it, so a drag loses nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub kind: Kind,
    /// Only a polygon has more than one.
    pub rings: Vec<Vec<Vec2>>,
    /// Only a circle or a capsule has one.
    pub radius: f32,
    /// The direction along which its width is measured, in radians. It turns with the figure.
    axis: f64,
}

impl Figure {
    pub fn new(kind: Kind, points: impl Into<Vec<Vec2>>) -> Self {
        let points = points.into();
        Self { kind, axis: natural_axis(&points), rings: vec![points], radius: 0.0 }
    }

    pub fn boxed(a: Vec2, b: Vec2) -> Self {
        Self::new(Kind::Box, [a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)])
    }

    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self { radius, ..Self::new(Kind::Circle, [center]) }
    }

    pub fn capsule(ends: [Vec2; 2], radius: f32) -> Self {
        Self { radius, ..Self::new(Kind::Capsule, ends) }
    }

    pub fn is_round(&self) -> bool {
        matches!(self.kind, Kind::Circle | Kind::Capsule)
    }

    /// The point of a round figure's rim by which its radius is dragged, and the point inside that
    /// the radius is measured from.
    pub fn rim_and_center(&self) -> (Vec2, Vec2) {
        let (first, last) = (self.rings[0][0], self.rings[0][self.rings[0].len() - 1]);
        let center = first.midpoint(last);
        (center + (first - last).perp().normalize_or(Vec2::X) * self.radius, center)
    }

    pub fn with_radius(&self, radius: f32) -> Self {
        Self { radius, ..self.clone() }
    }

    pub fn from_shape(shape: &Shape) -> Self {
        match shape {
            Shape::Hull(hull) => Self::new(Kind::Hull, hull.vertices()),
            Shape::Polyline(line) => Self::new(Kind::Wall, line.vertices()),
            Shape::Circle(circle) => Self::circle(circle.center(), circle.radius()),
            Shape::Capsule(capsule) => {
                Self::capsule([capsule.start(), capsule.end()], capsule.radius())
            }
            Shape::Polygon(polygon) => {
                let rings: Vec<_> = polygon.rings().map(Vec::from).collect();
                Self { kind: Kind::Polygon, axis: natural_axis(&rings[0]), rings, radius: 0.0 }
            }
            _ => Self::new(Kind::Box, shape.bounds().corners()),
        }
    }

    pub fn to_shape(&self) -> Result<Shape, GeometryError> {
        let points = self.rings[0].iter().copied();
        Ok(match self.kind {
            Kind::Box => Aabb::from_points(points)?.into(),
            Kind::Hull => ConvexHull::from_points(points)?.into(),
            Kind::Polygon => {
                Polygon::from_rings(self.rings.iter().map(|ring| ring.iter().copied()))?.into()
            }
            Kind::Wall => Polyline::new(points)?.into(),
            Kind::Circle => Circle::new(self.rings[0][0], self.radius)?.into(),
            Kind::Capsule => Capsule::new(self.rings[0][0], self.rings[0][1], self.radius)?.into(),
        })
    }

    pub fn corners(&self) -> impl Iterator<Item = (Corner, Vec2)> {
        let rings = self.rings.iter().enumerate();
        rings.flat_map(|(ring, points)| {
            points.iter().enumerate().map(move |(index, &point)| (Corner { ring, index }, point))
        })
    }

    /// The middle of each edge that can take a new point, with the place that point would have.
    pub fn gaps(&self) -> impl Iterator<Item = (Corner, Vec2)> {
        self.corners().filter_map(|(Corner { ring, index }, point)| {
            let next = match self.kind {
                Kind::Hull | Kind::Polygon => {
                    self.rings[ring].get(index + 1).or(self.rings[ring].first())
                }
                Kind::Wall => self.rings[ring].get(index + 1),
                Kind::Box | Kind::Circle | Kind::Capsule => None,
            };
            Some((Corner { ring, index: index + 1 }, point.midpoint(*next?)))
        })
    }

    pub fn with_corner_at(&self, corner: Corner, point: Vec2) -> Self {
        let mut figure = self.clone();
        let points = &mut figure.rings[corner.ring];
        points[corner.index] = point;
        if self.kind == Kind::Box {
            // Edges from even corners are level, so each neighbour follows in one coordinate.
            points[corner.index ^ 1].y = point.y;
            points[3 - corner.index].x = point.x;
        }
        figure
    }

    pub fn with_corner_added(&self, corner: Corner, point: Vec2) -> Self {
        let mut figure = self.clone();
        figure.rings[corner.ring].insert(corner.index, point);
        figure
    }

    /// None if it needs all its points. A hole that is down to three goes altogether.
    pub fn without_corner(&self, corner: Corner) -> Option<Self> {
        let mut figure = self.clone();
        match (self.kind, self.rings[corner.ring].len()) {
            (Kind::Hull | Kind::Polygon, 4..) | (Kind::Wall, 3..) => {
                _ = figure.rings[corner.ring].remove(corner.index);
            }
            _ if corner.ring > 0 => _ = figure.rings.remove(corner.ring),
            _ => return None,
        }
        Some(figure)
    }

    /// The direction of its width, in radians from -π to π. With two points, it is from one to the other.
    pub fn angle(&self) -> f64 {
        match self.rings[0][..] {
            [start, end] => (end.as_dvec2() - start.as_dvec2()).to_angle(),
            _ => self.axis,
        }
    }

    /// The least and the greatest corner of its points, along and across its angle.
    fn extent(&self) -> [DVec2; 2] {
        let back = DVec2::from_angle(-self.angle());
        let points = self.corners().map(|(_, point)| back.rotate(point.as_dvec2()));
        points.fold([DVec2::MAX, DVec2::MIN], |[min, max], point| [min.min(point), max.max(point)])
    }

    pub fn size(&self) -> DVec2 {
        let [min, max] = self.extent();
        max - min
    }

    /// Stretched from its least corner. A size of zero cannot change, and none can be changed to that.
    pub fn with_size(&self, size: DVec2) -> Self {
        let ([min, _], turn) = (self.extent(), DAffine2::from_angle(self.angle()));
        let factors = (size / self.size())
            .map(|factor| if factor > 0.0 && factor.is_finite() { factor } else { 1.0 });
        self.transformed(turn * about(min, DAffine2::from_scale(factors)) * turn.inverse())
    }

    /// Turned about its middle.
    pub fn with_angle(&self, angle: f64) -> Self {
        let [min, max] = self.extent();
        let middle = DVec2::from_angle(self.angle()).rotate(min.midpoint(max));
        self.transformed(about(middle, DAffine2::from_angle(angle - self.angle())))
    }

    /// Moved, turned or scaled, which for a round figure must be evenly. A box that turns becomes a hull.
    pub fn transformed(&self, transform: DAffine2) -> Self {
        let place = |point: &Vec2| transform.transform_point2(point.as_dvec2()).as_vec2();
        let is_turned = transform.matrix2.x_axis.y != 0.0;
        Self {
            kind: if self.kind == Kind::Box && is_turned { Kind::Hull } else { self.kind },
            rings: self.rings.iter().map(|ring| ring.iter().map(place).collect()).collect(),
            radius: (f64::from(self.radius) * transform.matrix2.x_axis.length()) as f32,
            axis: transform.transform_vector2(DVec2::from_angle(self.angle())).to_angle(),
        }
    }
}

/// Files do not say how a shape was turned. One with a level or upright edge, such as a sloping tile,
/// counts as not turned, and any other, such as a building, as turned to its longest edge.
fn natural_axis(ring: &[Vec2]) -> f64 {
    let edges = (ring.iter().zip(ring.iter().cycle().skip(1)))
        .map(|(start, end)| end.as_dvec2() - start.as_dvec2())
        .filter(|&edge| edge != DVec2::ZERO);
    if edges.clone().any(|edge| edge.x == 0.0 || edge.y == 0.0) {
        return 0.0;
    }
    let longest = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    longest.map_or(0.0, |edge| (edge.y / edge.x).atan())
}

/// A change that leaves `center` where it is.
pub fn about(center: DVec2, change: DAffine2) -> DAffine2 {
    DAffine2::from_translation(center) * change * DAffine2::from_translation(-center)
}
