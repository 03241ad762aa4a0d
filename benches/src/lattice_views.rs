//! Views among a few shapes on a small lattice, where coincidences are exact and common: a range that
//! touches a rim or ends at a corner, a cone's edge along a wall, a viewer where outlines meet.

use crate::oracle::{ViewArea, edges_of};
use crate::views::assert_view_holds;
use fastrand::Rng;
use raygeom_scene::{
    Aabb, Capsule, Circle, ConvexHull, Object, Polygon, Polyline, Scene, Shape, Vec2, View,
    Viewpoint,
};
use std::f32::consts::TAU;

/// Asserts that the view of one seed is simple and has the reference's area, and returns it.
pub fn assert_lattice_view_holds(seed: u64) -> View {
    let mut lattice = Lattice::new(seed);
    let shapes: Vec<_> =
        (0..lattice.pick(&[1, 1, 2, 2, 3, 4, 6])).map(|_| lattice.shape()).collect();
    let (viewpoint, allows_touch) = (lattice.viewpoint(&shapes), lattice.rng.u8(..4) > 0);
    assert_view_has_its_area(&shapes, &viewpoint, allows_touch)
}

/// Asserts that a view on a lattice is simple and has the reference's area, and returns it.
pub fn assert_view_has_its_area(
    shapes: &[Shape],
    viewpoint: &Viewpoint,
    allows_touch: bool,
) -> View {
    let scene: Scene = shapes.iter().map(|shape| Object::new(shape.clone(), ())).collect();
    let query = if allows_touch { scene.query().allowing_touch() } else { scene.query() };
    let view = assert_view_holds(query, viewpoint);
    let (area, reference) = (view.measures().area, ViewArea::of(&scene, viewpoint, allows_touch));
    assert!(
        reference.admits(area),
        "{area} is not {reference:?} from {viewpoint:?}, touching {allows_touch}, in {shapes:?}"
    );
    // By the contract, a gap of under 10⁻⁴ radians may be closed.
    let is_open_rightly =
        if view.is_open() { reference.open_angle > 0.0 } else { reference.open_angle < 1e-4 };
    assert!(is_open_rightly, "{reference:?} from {viewpoint:?} in {shapes:?}");
    if let (Some(_), Some(&first)) = (viewpoint.cone(), view.outline().first()) {
        assert_eq!(first, viewpoint.position(), "{viewpoint:?} in {shapes:?}");
    }
    view
}

struct Lattice {
    rng: Rng,
    /// The spacing: 1 or 1/2.
    step: f32,
    /// The viewer's position, and the middle of the field.
    eye: Vec2,
    /// How many steps the field reaches from there.
    reach: i8,
}

impl Lattice {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (step, reach) = (if rng.bool() { 1.0 } else { 0.5 }, rng.i8(3..=10));
        let spread = rng.choice([0, 8, 8, 100]).expect("not empty");
        let eye =
            Vec2::new(rng.i8(-spread..=spread).into(), rng.i8(-spread..=spread).into()) * step;
        Self { rng, step, eye, reach }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn offset(&mut self, reach: i8) -> Vec2 {
        Vec2::new(self.rng.i8(-reach..=reach).into(), self.rng.i8(-reach..=reach).into())
            * self.step
    }

    /// A lattice vector whose length is a whole number of steps.
    fn whole_offset(&mut self) -> Vec2 {
        let steps = self.pick(&[[1, 0], [2, 0], [3, 0], [5, 0], [3, 4], [4, 3], [8u8, 6]]);
        let turn = self.pick(&[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
        turn.rotate(steps.map(f32::from).into()) * self.step
    }

    /// A shape of any kind. One in three has the viewer on a corner, an edge or its rim.
    fn shape(&mut self) -> Shape {
        let is_at_eye = self.rng.u8(..3) == 0;
        if self.rng.u8(..5) < 2 {
            return self.round_shape(is_at_eye);
        }
        let (center, size) = (self.eye + self.offset(self.reach), self.pick(&[1, 2, 4]));
        let count = self.pick(&[2, 3, 3, 3, 4, 6]);
        let mut points: Vec<_> = (0..count).map(|_| center + self.offset(size)).collect();
        if is_at_eye {
            points[0] = self.pick(&[self.eye, self.eye, 2.0 * self.eye - points[1]]);
        }
        let shape = match self.rng.u8(..8) {
            0 => Aabb::from_points(points.into_iter().take(2)).map(Shape::from),
            1 => ConvexHull::from_points(points).map(Shape::from),
            2 => {
                let around = Aabb::from_points(points.clone()).expect("in range");
                let outer = Aabb::new(around.min() - self.step, around.max() + self.step);
                Polygon::from_rings([outer.expect("in range").corners().into(), points])
                    .map(Shape::from)
            }
            3..=5 => Polygon::new(points).map(Shape::from),
            _ => Polyline::new(points).map(Shape::from),
        };
        shape.expect("in range")
    }

    fn round_shape(&mut self, is_at_eye: bool) -> Shape {
        let (whole, any) = (self.whole_offset(), self.offset(self.reach));
        let (center, radius) = if is_at_eye {
            (self.eye + whole, whole.length())
        } else {
            (
                self.eye + self.pick(&[whole, any, any]),
                self.pick(&[0.0, 1.0, 1.0, 2.0, 3.0, 5.0]) * self.step,
            )
        };
        let (axis, abeam) = (self.offset(4), whole.perp());
        let shape = match self.rng.u8(..6) {
            0 => Capsule::new(center, center + axis, radius).map(Shape::from),
            1 => Capsule::new(center - abeam, center + abeam, radius).map(Shape::from),
            2 => Capsule::new(center - axis, center + axis, radius / 2.0).map(Shape::from),
            _ => Circle::new(center, radius).map(Shape::from),
        };
        shape.expect("in range")
    }

    /// The distance to a vertex, or to the nearest point or a tangent point of a round end.
    fn distance_to_feature(&mut self, shape: &Shape) -> f32 {
        let circle = match shape {
            Shape::Circle(circle) => *circle,
            Shape::Capsule(capsule) => self.pick(&capsule.caps()),
            _ => return self.pick(edges_of(shape).as_flattened()).distance(self.eye),
        };
        let (apart, radius) = (circle.center().distance(self.eye), circle.radius());
        self.pick(&[apart - radius, (apart * apart - radius * radius).max(0.0).sqrt()])
    }

    fn viewpoint(&mut self, shapes: &[Shape]) -> Viewpoint {
        let shape = &shapes[self.rng.usize(..shapes.len())];
        let (to_feature, steps) = (self.distance_to_feature(shape), self.rng.u8(1..=13));
        let whole = f32::from(steps) * self.step;
        // A scene that is only the viewer's own point has no size to give a box, so it gets a range.
        let is_point = shapes.iter().all(|shape| shape.bounds().corners() == [self.eye; 4]);
        let unlimited = if is_point { whole } else { f32::INFINITY };
        let range = self.pick(&[unlimited, whole, whole, to_feature]).max(self.step);
        let mut viewpoint = Viewpoint::new(self.eye).and_then(|all| all.with_range(range));
        if self.rng.bool() {
            let heading = f32::from(self.rng.u8(..24)) * TAU / 24.0;
            let width = self.pick(&[30f32, 90.0, 90.0, 180.0, 270.0, 270.0, 350.0]).to_radians();
            viewpoint = viewpoint.and_then(|viewpoint| viewpoint.with_cone(heading, width));
        }
        if self.rng.u8(..8) == 0 {
            let tolerance = self.pick(&[1e-3, 0.02]);
            viewpoint = viewpoint.and_then(|viewpoint| viewpoint.with_tolerance(tolerance));
        }
        viewpoint.expect("valid")
    }
}
