//! The oracle for circles and capsules, which asks how near the ray comes to the centre.

use super::{ExactRay, Point, RaySpec, judge_distance, ratio, require};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use raygeom_scene::{Capsule, Circle, ShapeHit, Vec2};

/// A circle in whole numbers.
pub struct ExactCircle {
    center: Point,
    radius: BigInt,
}

impl ExactCircle {
    /// The exact form of a circle.
    pub fn new(circle: &Circle) -> Self {
        Self {
            center: Point::new(circle.center()),
            radius: Point::new(Vec2::splat(circle.radius())).0,
        }
    }

    /// The offset from the centre to the ray's point at `time`, multiplied by that fraction's
    /// denominator.
    fn scaled_offset_at(&self, ray: &ExactRay, time: &BigRational) -> Point {
        ray.scaled_point_at(time).minus(&self.center.times(time.denom()))
    }

    fn holds_point_at(&self, ray: &ExactRay, time: &BigRational) -> bool {
        let offset = self.scaled_offset_at(ray, time);
        offset.dot(&offset) <= (&self.radius * time.denom()).pow(2)
    }

    /// Whether there is a hit is exact. Its time has a square root, which is taken to 400 more bits
    /// than the numbers have.
    fn first_time(&self, ray: &ExactRay) -> Option<BigRational> {
        if self.holds_point_at(ray, &BigRational::zero()) {
            return Some(BigRational::zero());
        }
        let to_center = self.center.minus(&ray.origin);
        let (along, speed_squared) =
            (ray.direction.dot(&to_center), ray.direction.dot(&ray.direction));
        let nearest = ratio(along.clone(), speed_squared.clone());
        let nearest = ray.last_time.clone().map_or(nearest.clone(), |last| nearest.min(last));
        if !along.is_positive() || !self.holds_point_at(ray, &nearest) {
            return None;
        }
        let discriminant: BigInt =
            self.radius.pow(2) * &speed_squared - ray.direction.cross(&to_center).pow(2);
        Some(ratio((along << 400u32) - (discriminant << 800u32).sqrt(), speed_squared << 400u32))
    }

    /// The true distance of the hit, to the precision of `f64`.
    pub fn distance(&self, spec: RaySpec) -> Option<f64> {
        let ray = ExactRay::new(spec);
        self.first_time(&ray).map(|time| ray.distance_at(&time))
    }

    /// Holds a cast's answer to the contract, and says how it falls short.
    pub fn judge(&self, spec: RaySpec, answer: Option<ShapeHit>) -> Result<(), String> {
        let ray = ExactRay::new(spec);
        let (time, hit) = match (self.first_time(&ray), answer) {
            (None, None) => return Ok(()),
            (Some(time), Some(hit)) => (time, hit),
            _ => return Err(format!("the truth is {:?}", self.distance(spec))),
        };
        judge_distance(&hit, &time, ray.distance_at(&time))?;
        if hit.started_inside || self.radius.is_zero() {
            return require(
                hit.normal.dot(spec.ray().direction()) < -0.999_999,
                "the normal does not oppose the ray",
            );
        }
        let Point(x, y) = self.scaled_offset_at(&ray, &time);
        let normal = [x, y]
            .map(|part| ratio(part, &self.radius * time.denom()).to_f64().unwrap_or(f64::NAN));
        let off = (f64::from(hit.normal.x) - normal[0]).hypot(f64::from(hit.normal.y) - normal[1]);
        require(off < 1e-6, format_args!("the normal is {normal:?}"))
    }
}

/// A capsule in whole numbers.
pub struct ExactCapsule {
    caps: [ExactCircle; 2],
}

impl ExactCapsule {
    /// The exact form of a capsule.
    pub fn new(capsule: &Capsule) -> Self {
        Self { caps: capsule.caps().map(|cap| ExactCircle::new(&cap)) }
    }

    /// The true distance of the hit, to the precision of `f64`. The flat sides lie the radius times
    /// the axis's length to either side, and that length is taken to 400 more bits than it has.
    pub fn distance(&self, spec: RaySpec) -> Option<f64> {
        let (ray, [first, last]) = (ExactRay::new(spec), &self.caps);
        let axis = last.center.minus(&first.center);
        let whole = axis.dot(&axis);
        let half_width: BigInt = &first.radius * (&whole << 800u32).sqrt();
        let to_left: BigInt = axis.cross(&ray.origin.minus(&first.center)) << 400u32;
        let leftward: BigInt = axis.cross(&ray.direction) << 400u32;
        let in_band = match &half_width * to_left.signum() - &to_left {
            _ if to_left.abs() <= half_width => Some(BigRational::zero()),
            _ if leftward.is_zero() => None,
            gap => Some(ratio(gap, leftward)),
        };
        let at_side = in_band.filter(|time| {
            let along = axis.dot(&first.scaled_offset_at(&ray, time));
            ray.reaches(time) && along.is_positive() && along < &whole * time.denom()
        });
        let times = self.caps.iter().filter_map(|cap| cap.first_time(&ray)).chain(at_side);
        times.min().map(|time| ray.distance_at(&time))
    }
}
