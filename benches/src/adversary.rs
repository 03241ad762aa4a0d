//! Scenes and rays made to go wrong: corners, joints, collinear edges and extreme scales.

use crate::oracle::{RaySpec, edges_of};
use fastrand::Rng;
use raygeom::random::{random_direction, random_point};
use raygeom_scene::{
    Aabb, Body, Capsule, Circle, ConvexHull, Fan, Object, Polygon, Polyline, Pose, Shape, ThickRay,
    Vec2, Viewpoint,
};
use std::f32::consts::TAU;

/// Scales and offsets, from below the normal range of `f32` to the limit on coordinates.
const PLACEMENTS: [(f32, f32); 10] = [
    (1.0, 0.0),
    (1.0, 0.0),
    (1.0, -12.0),
    (0.1, 3.0),
    (1.0, 250_000.0),
    (1.0, 16_000_000.0),
    (1e-12, 0.0),
    (1e-30, 0.0),
    (1e-42, 0.0),
    (1e10, -2e11),
];

/// Makes shapes and rays within a field of about 24 units, at one scale and offset.
pub struct Adversary {
    /// Its source of chance, for the caller's use too.
    pub rng: Rng,
    scale: f32,
    offset: f32,
    /// On a lattice, edges are collinear and rays go through corners exactly, all the time.
    is_lattice: bool,
    /// The vertices made so far, for rays to aim at and for new shapes to share.
    targets: Vec<Vec2>,
}

impl Adversary {
    /// Any twenty seeds in a row cover every placement, on the lattice and off it.
    pub fn new(seed: u64) -> Self {
        let (scale, offset) = PLACEMENTS[(seed / 2) as usize % PLACEMENTS.len()];
        Self {
            rng: Rng::with_seed(seed),
            scale,
            offset,
            is_lattice: seed.is_multiple_of(2),
            targets: Vec::new(),
        }
    }

    /// The length that stands for one unit of the field.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    fn place(&self, point: Vec2) -> Vec2 {
        (if self.is_lattice { point.round() } else { point }) * self.scale + self.offset
    }

    /// A point of the field, often a vertex.
    pub fn point(&mut self) -> Vec2 {
        if !self.targets.is_empty() && self.rng.u32(..8) == 0 {
            return self.target();
        }
        let point = random_point(&mut self.rng, Vec2::splat(-2.0), Vec2::splat(26.0));
        self.place(point)
    }

    fn target(&mut self) -> Vec2 {
        self.targets[self.rng.usize(..self.targets.len())]
    }

    fn cluster(&mut self, center: Vec2) -> Vec<Vec2> {
        let (kind, along) = (self.rng.u32(..12), random_direction(&mut self.rng));
        let count = if kind == 0 { self.rng.usize(9..80) } else { self.rng.usize(1..=9) };
        let point = |i: usize| {
            let offset = match kind {
                0 | 1 => 3.0 * Vec2::from_angle(i as f32 * TAU / count as f32),
                2 => Vec2::from_angle(i as f32 * TAU / count as f32) * (1.0 + 3.0 * self.rng.f32()),
                // A sliver: in line, but for rounding.
                3 | 4 => along * 8.0 * self.rng.f32(),
                _ => random_point(&mut self.rng, Vec2::ZERO, Vec2::splat(3.5)),
            };
            self.place(center + offset)
        };
        let mut points: Vec<_> = (0..count).map(point).collect();
        match self.rng.u32(..8) {
            0 => points.reverse(),
            1 if !self.targets.is_empty() => points[0] = self.target(),
            _ => {}
        }
        points
    }

    /// A shape of any kind. Polygons may cross themselves, and anything may have no area.
    pub fn shape(&mut self) -> Shape {
        let center = random_point(&mut self.rng, Vec2::ZERO, Vec2::splat(22.0));
        let points = self.cluster(center);
        let shape = match self.rng.u32(..16) {
            0..=2 => Aabb::from_points(points.into_iter().take(2)).map(Shape::from),
            3..=5 => ConvexHull::from_points(points).map(Shape::from),
            6..=7 => Polygon::new(points).map(Shape::from),
            8 => Polygon::from_rings([points, self.cluster(center)]).map(Shape::from),
            9..=10 => Polyline::new(points).map(Shape::from),
            11 => Circle::new(points[0], self.radius()).map(Shape::from),
            12 => Capsule::new(points[0], points[points.len() - 1], self.radius()).map(Shape::from),
            13 if self.rng.bool() => return self.long_wall(),
            _ => return self.tile(),
        };
        self.aim_at(shape.expect("the field is within range"))
    }

    /// A thin shape across much of the field, which gets several leaves in a BVH.
    fn long_wall(&mut self) -> Shape {
        let (start, end) = (self.point(), self.point());
        let shape = match self.rng.u32(..3) {
            0 => Polyline::new([start, end]).map(Shape::from),
            1 => ConvexHull::from_points([start, end, end + Vec2::X * self.scale]).map(Shape::from),
            _ => Capsule::new(start, end, 0.5 * self.scale).map(Shape::from),
        };
        self.aim_at(shape.expect("the field is within range"))
    }

    /// A radius of 2.5 has slanted tangents through lattice points, by the 3-4-5 triangle.
    fn radius(&mut self) -> f32 {
        self.pick(&[0.0, 0.7, 1.0, 2.0, 2.5]) * self.scale
    }

    /// A square or a slope on a grid, in one corner of the field, so that many share a seam.
    pub fn tile(&mut self) -> Shape {
        let cell = Vec2::new(self.rng.u8(..5).into(), self.rng.u8(..5).into());
        let mut corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|corner| self.place(2.0 * (cell + corner)));
        corners.rotate_left(self.rng.usize(..4));
        let shape = match self.rng.u32(..4) {
            0 => ConvexHull::from_points(corners.into_iter().take(3)).map(Shape::from),
            1 => Polygon::new(corners.into_iter().rev()).map(Shape::from),
            _ => Aabb::from_points(corners).map(Shape::from),
        };
        self.aim_at(shape.expect("the field is within range"))
    }

    /// The counter-clockwise core of a body, about its own origin, and its radius.
    pub fn core_and_radius(&mut self) -> (ConvexHull, f32) {
        let (kind, is_lattice) = (self.rng.u32(..5), self.is_lattice);
        let mut offset = || {
            let offset = random_point(&mut self.rng, Vec2::splat(-2.0), Vec2::splat(2.0));
            (if is_lattice { offset.round() } else { offset }) * self.scale
        };
        let points = match kind {
            0 => vec![offset()],
            1 => vec![offset(), offset()],
            2 => Aabb::from_points([offset(), offset()]).expect("in range").corners().into(),
            _ => (0..6).map(|_| offset()).collect(),
        };
        let radius = if kind < 2 { self.pick(&[0.5, 1.0, 2.5]) * self.scale } else { 0.0 };
        (ConvexHull::from_points(points).expect("in range"), radius)
    }

    /// A circle, a capsule, a box or a hull, which need not lie round its own origin.
    pub fn body(&mut self) -> Body {
        let ((core, radius), any_angle) = (self.core_and_radius(), self.rng.f32() * TAU);
        body_of(&core, radius)
            .with_angle(self.pick(&[0.0, 0.0, TAU / 4.0, any_angle]))
            .expect("finite")
    }

    /// A layer mask. Layers 0 and 1 are common, layer 2 is rare, and a few objects are on none.
    pub fn layers(&mut self) -> u64 {
        self.pick(&[1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4, 0])
    }

    /// A shape on some layers.
    pub fn object(&mut self) -> Object {
        Object::new(self.shape(), ()).with_layers(self.layers())
    }

    /// One of the choices.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    /// A swept circle. On a lattice its radius often makes it just touch an edge.
    pub fn thick_ray(&mut self) -> ThickRay {
        let radius = self.pick(&[1e-4, 0.1, 0.5, 0.5, 1.0, 2.0, 9.0]) * self.scale;
        ThickRay::new(self.ray().ray(), radius).expect("in range")
    }

    /// A sparse or a dense fan, of any width and in any order, and a pose for it.
    pub fn scan(&mut self) -> (Fan, Pose) {
        let beams = self.pick(&[1, 2, 8, 17, 64, 150, 360, 360, 1000]);
        let fan = match self.rng.u32(..4) {
            0 => Fan::new(beams, self.pick(&[TAU, TAU / 2.0, TAU - 0.003, 1.0, 1e-5, 0.0])),
            1 => Fan::from_angles(
                (0..beams).map(|_| f32::from(self.rng.i16(-720..720)).to_radians()),
            ),
            _ => Fan::full_circle(beams),
        };
        let range = self.pick(&[f32::INFINITY, f32::INFINITY, 5.0 * self.scale, 0.0]);
        let any_heading = self.rng.f32() * TAU;
        let heading = self.pick(&[0.0, TAU / 4.0, TAU / 8.0, -1e6, any_heading]);
        let fan = fan.and_then(|fan| fan.with_range(0.0, range)).expect("valid");
        (fan, Pose::new(self.point(), heading).expect("in range"))
    }

    /// A sparse fan, and enough nearby poses for packets. On a lattice many of the poses are equal or in
    /// line, and their beams pass exactly through corners.
    pub fn cloud(&mut self) -> (Fan, Vec<Pose>) {
        let (center, heading) = (self.point(), f32::from(self.rng.u8(..8)) * TAU / 8.0);
        let (spread, turn) =
            (self.pick(&[0.0, 1e-6, 0.2, 1.0, 1.0, 9.0]), self.pick(&[0.0, 0.0, 1e-6, 0.1, 2.0]));
        let count = self.pick(&[16, 23, 64, 90]);
        let poses = (0..count).map(|_| {
            let offset = random_point(&mut self.rng, Vec2::NEG_ONE, Vec2::ONE) * spread;
            let offset = if self.is_lattice { (offset * 2.0).round() / 2.0 } else { offset };
            Pose::new(center + offset * self.scale, heading + turn * self.rng.f32())
                .expect("in range")
        });
        let (poses, range) = (poses.collect(), self.pick(&[f32::INFINITY, 5.0 * self.scale]));
        (Fan::full_circle(8).and_then(|fan| fan.with_range(0.0, range)).expect("valid"), poses)
    }

    /// Enough points for a depth buffer, or too few. Many are vertices, or just behind one as `viewer` sees it.
    pub fn sight_targets(&mut self, viewer: Vec2) -> Vec<Vec2> {
        let count = self.pick(&[20, 400, 700]);
        let target = |_| {
            let point = self.point();
            self.pick(&[
                point,
                point,
                point.map(f32::next_up),
                viewer.lerp(point, 2.0),
                viewer.midpoint(point),
            ])
        };
        (0..count).map(target).collect()
    }

    /// A viewer with or without a range and a cone. It often stands on a vertex, and on a lattice its
    /// range and its cone's edges often pass exactly through corners and points of rims.
    pub fn viewpoint(&mut self) -> Viewpoint {
        let point = if self.targets.is_empty() || self.rng.u32(..4) > 0 {
            self.point()
        } else {
            self.target()
        };
        let whole = f32::from(self.rng.u8(1..12));
        let range =
            self.pick(&[f32::INFINITY, f32::INFINITY, 5.0, 11.3, whole, whole]) * self.scale;
        let heading = f32::from(self.rng.u8(..16)) * TAU / 16.0;
        let width = self.pick(&[
            TAU,
            TAU,
            TAU,
            TAU / 2.0,
            TAU / 4.0,
            0.75 * TAU,
            4.0,
            0.3,
            1e-9,
            TAU - 1e-5,
        ]);
        // Near zero, this is so little that offsets from the viewer are rounded.
        let hair = self.pick(&[0.0, 0.0, 0.0, 1e-17, -1e-9]) * self.scale;
        Viewpoint::new(point + Vec2::new(hair, 0.0))
            .and_then(|viewpoint| viewpoint.with_range(range)?.with_cone(heading, width))
            .expect("valid")
    }

    /// Makes later rays aim at this shape too, and gives it back.
    pub fn aim_at(&mut self, shape: Shape) -> Shape {
        self.targets.extend(edges_of(&shape).iter().take(12).map(|[start, _]| start));
        let caps = match &shape {
            Shape::Circle(circle) => vec![*circle],
            Shape::Capsule(capsule) => capsule.caps().into(),
            _ => Vec::new(),
        };
        for circle in caps {
            // Each point of the rim is followed by one on its tangent, as an edge's ends would be.
            for outward in [Vec2::X, Vec2::NEG_Y, Vec2::new(-0.6, 0.8)] {
                let on_rim = circle.center() + outward * circle.radius();
                self.targets.extend([on_rim, on_rim + outward.perp() * 5.0 * self.scale]);
            }
        }
        shape
    }

    /// A ray at a vertex, along an edge, in a lattice direction, or a hair away from those.
    pub fn ray(&mut self) -> RaySpec {
        loop {
            let mut origin = self.point();
            let mut target = if self.targets.is_empty() { self.point() } else { self.target() };
            match self.rng.u32(..8) {
                0 => target.x = target.x.next_up(),
                1 => origin.y = origin.y.next_down(),
                // Too little for a difference in `f64` to hold.
                2 if origin.y == 0.0 => origin.y = 1e-20 * self.scale,
                3 if self.targets.len() > 1 => {
                    let i = self.rng.usize(1..self.targets.len());
                    target = self.targets[i];
                    origin = target.lerp(self.targets[i - 1], [0.5, 2.0][self.rng.usize(..2)]);
                }
                _ => {}
            }
            let mut step = || [-3.0, -2.0, -1.0, -0.0, 0.0, 1.0, 2.0, 3.0][self.rng.usize(..8)];
            let step = Vec2::new(step(), step());
            let spec = match self.rng.u32(..6) {
                0 => RaySpec::Toward(origin, step * [1.0, 1e-40, 1e37][self.rng.usize(..3)]),
                1 => RaySpec::Toward(
                    origin,
                    (target - origin).as_dvec2().normalize_or_zero().as_vec2(),
                ),
                2 => RaySpec::Toward(origin, target - origin),
                3 => RaySpec::Between(origin, origin + 2.0 * step * self.scale),
                _ => RaySpec::Between(origin, target),
            };
            match spec {
                RaySpec::Toward(_, direction) if direction == Vec2::ZERO => {}
                RaySpec::Between(start, end) if start == end => {}
                _ => return spec,
            }
        }
    }
}

/// The body with this core and radius. Only a point or a segment can have a radius.
pub fn body_of(core: &ConvexHull, radius: f32) -> Body {
    match *core.vertices() {
        [center] => Circle::new(center, radius).expect("in range").into(),
        [start, end] => Capsule::new(start, end, radius).expect("in range").into(),
        _ => core.clone().into(),
    }
}
