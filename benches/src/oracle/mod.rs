//! Casts in rational arithmetic: slow, plain, and sharing no code with the library.

mod circle;
mod seams;
mod stretches;
mod view_area;

pub use circle::{ExactCapsule, ExactCircle};
pub use seams::open_edges;
pub use stretches::first_block;
pub use view_area::ViewArea;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Float, Signed, ToPrimitive, Zero};
use raygeom_scene::{Ray, Shape, ShapeHit, Vec2};

/// A ray as the numbers that it was made from.
#[derive(Clone, Copy, Debug)]
pub enum RaySpec {
    /// An origin and a direction, without a limit.
    Toward(Vec2, Vec2),
    /// Two different points.
    Between(Vec2, Vec2),
}

impl RaySpec {
    /// What a ray was made from.
    pub fn of(ray: &Ray) -> Self {
        match (ray.end(), ray.given_direction()) {
            (Some(end), _) => Self::Between(ray.origin(), end),
            (None, direction) => Self::Toward(ray.origin(), direction.expect("it has no end")),
        }
    }

    /// As raygeom's ray.
    pub fn ray(&self) -> Ray {
        match *self {
            Self::Toward(origin, direction) => Ray::new(origin, direction),
            Self::Between(start, end) => Ray::between(start, end),
        }
        .expect("a specification is valid")
    }
}

/// A point in units of 2⁻¹⁴⁹, in which every `f32` is a whole number.
#[derive(Clone, PartialEq)]
struct Point(BigInt, BigInt);

impl Point {
    fn new(point: Vec2) -> Self {
        let [x, y] = point.to_array().map(|value| {
            let (mantissa, exponent, sign) = Float::integer_decode(value);
            (BigInt::from(mantissa) << (exponent + 150) as usize >> 1) * sign
        });
        Self(x, y)
    }

    fn minus(&self, other: &Self) -> Self {
        Self(&self.0 - &other.0, &self.1 - &other.1)
    }

    fn plus(&self, other: &Self) -> Self {
        Self(&self.0 + &other.0, &self.1 + &other.1)
    }

    fn times(&self, factor: &BigInt) -> Self {
        Self(&self.0 * factor, &self.1 * factor)
    }

    fn cross(&self, other: &Self) -> BigInt {
        &self.0 * &other.1 - &self.1 * &other.0
    }

    fn dot(&self, other: &Self) -> BigInt {
        &self.0 * &other.0 + &self.1 * &other.1
    }

    fn in_world_units(&self) -> [f64; 2] {
        [&self.0, &self.1].map(|value| value.to_f64().unwrap_or(f64::NAN) * 2f64.powi(-149))
    }
}

/// A fraction left unreduced, which is many times quicker.
fn ratio(above: BigInt, below: BigInt) -> BigRational {
    if below.is_negative() {
        BigRational::new_raw(-above, -below)
    } else {
        BigRational::new_raw(above, below)
    }
}

struct ExactRay {
    origin: Point,
    direction: Point,
    /// 1 for a segment.
    last_time: Option<BigRational>,
}

impl ExactRay {
    fn new(spec: RaySpec) -> Self {
        let (origin, direction, last_time) = match spec {
            RaySpec::Toward(origin, direction) => (origin, Point::new(direction), None),
            RaySpec::Between(a, b) => {
                (a, Point::new(b).minus(&Point::new(a)), Some(BigInt::from(1).into()))
            }
        };
        Self { origin: Point::new(origin), direction, last_time }
    }

    fn reaches(&self, time: &BigRational) -> bool {
        !time.is_negative() && self.last_time.as_ref().is_none_or(|last| time <= last)
    }

    /// The first time at which the ray is on the closed segment.
    fn meets(&self, [a, b]: &[Point; 2]) -> Option<BigRational> {
        let (to_a, to_b) = (a.minus(&self.origin), b.minus(&self.origin));
        let (side_a, side_b) = (self.direction.cross(&to_a), self.direction.cross(&to_b));
        let time = if side_a.is_zero() && side_b.is_zero() {
            let (along_a, along_b) = (to_a.dot(&self.direction), to_b.dot(&self.direction));
            let nearest =
                BigInt::zero().clamp(along_a.clone().min(along_b.clone()), along_a.max(along_b));
            ratio(nearest, self.direction.dot(&self.direction))
        } else if side_a.sign() != side_b.sign() {
            ratio(to_a.cross(&to_b), side_b - side_a)
        } else {
            return None;
        };
        self.reaches(&time).then_some(time)
    }

    /// The point at `time`, multiplied by that fraction's denominator.
    fn scaled_point_at(&self, time: &BigRational) -> Point {
        self.origin.times(time.denom()).plus(&self.direction.times(time.numer()))
    }

    fn is_at(&self, time: &BigRational, point: &Point) -> bool {
        self.scaled_point_at(time) == point.times(time.denom())
    }

    fn distance_at(&self, time: &BigRational) -> f64 {
        let [x, y] = self.direction.in_world_units();
        time.to_f64().unwrap_or(f64::NAN) * x.hypot(y)
    }
}

/// The ends of a shape's edges, in the order of their numbers. A round shape has none.
pub fn edges_of(shape: &Shape) -> Vec<[Vec2; 2]> {
    let ring = |ring: &[Vec2]| {
        (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]]).collect::<Vec<_>>()
    };
    match shape {
        Shape::Box(aabb) => ring(&aabb.corners()),
        Shape::Hull(hull) => ring(hull.vertices()),
        Shape::Polygon(polygon) => polygon.rings().flat_map(ring).collect(),
        Shape::Polyline(line) if line.vertices().len() == 1 => ring(line.vertices()),
        Shape::Polyline(line) => {
            line.vertices().windows(2).map(|pair| [pair[0], pair[1]]).collect()
        }
        _ => Vec::new(),
    }
}

/// A box, hull, polygon or polyline in whole numbers.
pub struct ExactShape {
    edges: Vec<[Point; 2]>,
    is_solid: bool,
}

impl ExactShape {
    /// The exact form of anything that is not round.
    pub fn new(shape: &Shape) -> Option<Self> {
        let edges: Vec<_> = edges_of(shape).into_iter().map(|ends| ends.map(Point::new)).collect();
        (!edges.is_empty())
            .then_some(Self { edges, is_solid: !matches!(shape, Shape::Polyline(_)) })
    }

    /// The even-odd rule for `point / scale`, which is not on an edge.
    fn encloses(&self, point: &Point, scale: &BigInt) -> bool {
        let crossed = self.edges.iter().filter(|[a, b]| {
            let (a, b) = (a.times(scale).minus(point), b.times(scale).minus(point));
            a.1.is_positive() != b.1.is_positive() && a.cross(&b).is_positive() == b.1.is_positive()
        });
        self.is_solid && crossed.count() % 2 == 1
    }

    fn first_time(&self, ray: &ExactRay) -> Option<BigRational> {
        let first = self.edges.iter().filter_map(|edge| ray.meets(edge)).min();
        if self.encloses(&ray.origin, &1.into()) { Some(BigRational::zero()) } else { first }
    }

    /// The true distance of the hit, to the precision of `f64`.
    pub fn distance(&self, spec: RaySpec) -> Option<f64> {
        let ray = ExactRay::new(spec);
        self.first_time(&ray).map(|time| ray.distance_at(&time))
    }

    /// Holds a cast's answer to the contract, and says how it falls short.
    pub fn judge(&self, spec: RaySpec, answer: Option<ShapeHit>) -> Result<(), String> {
        let ray = ExactRay::new(spec);
        let (first, hit) = match (self.first_time(&ray), answer) {
            (None, None) => return Ok(()),
            (Some(first), Some(hit)) => (first, hit),
            (truth, _) => {
                return Err(format!("the truth is {:?}", truth.map(|time| ray.distance_at(&time))));
            }
        };
        let distance = ray.distance_at(&first);
        judge_distance(&hit, &first, distance)?;
        let ([x, y], [dx, dy]) = (ray.origin.in_world_units(), ray.direction.in_world_units());
        let (dx, dy) = (dx / dx.hypot(dy), dy / dx.hypot(dy));
        let (x, y) = (x + dx * distance, y + dy * distance);
        let off = (f64::from(hit.point.x) - x).hypot(f64::from(hit.point.y) - y);
        require(
            off <= 1e-6 * (x.hypot(y) + distance) + 3e-45,
            format_args!("the point is {x}, {y}"),
        )?;

        let mut normal = [-dx, -dy];
        if !hit.started_inside {
            let index = hit.edge.ok_or("there is no edge")? as usize;
            let edge = self.edges.get(index).ok_or("there is no such edge")?;
            let open = open_edges(&[self], spec);
            require(open.contains(&(0, index)), format_args!("the open edges are {open:?}"))?;
            let time = first;
            let is_lower_rival = |&(_, other): &(usize, usize)| {
                other < index && self.edges[other].iter().any(|end| ray.is_at(&time, end))
            };
            let along = edge[1].minus(&edge[0]);
            let approach = along.cross(&ray.direction);
            if !approach.is_zero() {
                require(self.faces(&ray, edge, &time), "the normal points into the solid")?;
                let is_at_vertex = edge.iter().any(|end| ray.is_at(&time, end));
                require(
                    !(is_at_vertex && open.iter().any(is_lower_rival)),
                    "a lower edge is level with it",
                )?;
                let ([x, y], sign) =
                    (along.in_world_units(), if approach.is_positive() { 1.0 } else { -1.0 });
                normal = [y, -x].map(|part| sign * part / x.hypot(y));
            }
        }
        let off = (f64::from(hit.normal.x) - normal[0]).hypot(f64::from(hit.normal.y) - normal[1]);
        require(off < 1e-6, format_args!("the normal is {normal:?}"))
    }

    /// Whether the edge's side toward the ray is outside, just beside the point where they meet.
    fn faces(&self, ray: &ExactRay, [a, b]: &[Point; 2], time: &BigRational) -> bool {
        let along = b.minus(a);
        let approach = along.cross(&ray.direction).signum();
        let normal = Point(along.1.clone(), -&along.0).times(&approach);
        let (contact, weight) = (ray.scaled_point_at(time), time.denom());
        let steps = [a, b].map(|end| end.times(weight).minus(&contact));
        let mut outside = steps.iter().filter(|step| !step.dot(step).is_zero()).map(|step| {
            // A tiny step along the edge, and a far tinier one off it.
            let (tiny, tinier) = (BigInt::from(1) << 1000, BigInt::from(1) << 3000);
            let beside = contact.times(&tinier).plus(&step.times(&(&tinier / tiny))).plus(&normal);
            !self.encloses(&beside, &(tinier * weight))
        });
        outside.any(|is| is)
    }

    /// The midpoint rule, for a hull with area: whether the point halfway between the last inward
    /// and the first outward crossing is inside every plane.
    pub fn midpoint_is_inside(&self, spec: RaySpec) -> bool {
        let ray = ExactRay::new(spec);
        let (mut from, mut to) = (BigRational::zero(), ray.last_time.clone());
        for [a, b] in &self.edges {
            let approach = b.minus(a).cross(&ray.direction);
            if approach.is_zero() {
                continue;
            }
            let time = ratio(b.minus(a).cross(&a.minus(&ray.origin)), approach.clone());
            match (ray.reaches(&time), approach.is_positive()) {
                (true, true) => from = from.max(time),
                (true, false) => to = to.into_iter().chain([time]).min(),
                (false, _) => {}
            }
        }
        let Some(to) = to else { return false };
        let middle = (from + to) / BigInt::from(2);
        let point = ray.scaled_point_at(&middle);
        self.edges
            .iter()
            .all(|[a, b]| !b.minus(a).cross(&point.minus(&a.times(middle.denom()))).is_negative())
    }
}

fn require(holds: bool, fault: impl ToString) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_string()) }
}

/// Below the normal range, an `f32` is accurate only to 1 ULP.
fn is_close(distance: f64, truth: f64) -> bool {
    (distance - truth).abs() <= 1e-6 * truth + 3e-45
}

/// The part of the contract that is the same for every shape, given the true time and distance.
fn judge_distance(hit: &ShapeHit, time: &BigRational, distance: f64) -> Result<(), String> {
    require(is_close(hit.distance.into(), distance), format_args!("the distance is {distance}"))?;
    require(hit.started_inside == time.is_zero(), "started_inside is wrong")
}
