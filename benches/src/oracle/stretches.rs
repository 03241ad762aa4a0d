//! The oracle for touching and for crossings. It cuts the ray at every point where it meets an edge,
//! and asks of the middle of each stretch whether that, or a point just beside it, is inside.

use super::{ExactRay, ExactShape, Point, RaySpec, ratio};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

/// The origin, the times of every meeting with an edge, and the end or a time after all of them.
fn cuts(shapes: &[&ExactShape], ray: &ExactRay) -> Vec<BigRational> {
    let mut cuts = vec![BigRational::zero()];
    for edge in shapes.iter().flat_map(|shape| &shape.edges) {
        cuts.extend(ray.meets(edge));
        let offsets = edge.iter().map(|end| end.minus(&ray.origin));
        let on_line = offsets.filter(|offset| ray.direction.cross(offset).is_zero());
        let times = on_line
            .map(|offset| ratio(offset.dot(&ray.direction), ray.direction.dot(&ray.direction)));
        cuts.extend(times.filter(|time| ray.reaches(time)));
    }
    let after_all = cuts.iter().max().map(|last| last + BigInt::from(1));
    cuts.extend(ray.last_time.clone().or(after_all));
    cuts.sort();
    cuts.dedup();
    cuts.iter().map(BigRational::reduced).collect()
}

/// What a shape has at one point of a ray.
#[derive(Clone, Copy, Default)]
struct Sample {
    is_on_edge: bool,
    /// Whether an edge leaves the point to the left, and to the right.
    spokes: [bool; 2],
    /// Whether there is solid just to the left, and just to the right.
    solid: [bool; 2],
}

impl ExactShape {
    fn sample(&self, ray: &ExactRay, time: &BigRational) -> Sample {
        let (point, weight, mut sample) =
            (ray.scaled_point_at(time), time.denom(), Sample::default());
        for edge in &self.edges {
            let [a, b] = [&edge[0], &edge[1]].map(|end| end.times(weight).minus(&point));
            if a.cross(&b).is_zero() && !a.dot(&b).is_positive() {
                sample.is_on_edge = true;
                for across in [a, b].map(|spoke| ray.direction.cross(&spoke)) {
                    sample.spokes[0] |= across.is_positive();
                    sample.spokes[1] |= across.is_negative();
                }
            }
        }
        let (left, far) =
            (Point(-&ray.direction.1, ray.direction.0.clone()), BigInt::from(1) << 1500);
        let beside = [point.times(&far).plus(&left), point.times(&far).minus(&left)];
        Sample { solid: beside.map(|point| self.encloses(&point, &(&far * weight))), ..sample }
    }

    fn sample_between(&self, ray: &ExactRay, pair: &[BigRational]) -> Sample {
        self.sample(ray, &((&pair[0] + &pair[1]) / BigInt::from(2)))
    }

    /// The distances at which each stretch in or on the shape begins and ends.
    pub fn chords(&self, spec: RaySpec) -> Vec<[f64; 2]> {
        let ray = ExactRay::new(spec);
        let (cuts, mut chords, mut goes_on) = (cuts(&[self], &ray), Vec::<[f64; 2]>::new(), false);
        let covers = |sample: Sample| sample.is_on_edge || sample.solid[0];
        for (number, time) in cuts.iter().enumerate() {
            match chords.last_mut() {
                Some([_, exit]) if goes_on => *exit = ray.distance_at(time),
                _ if covers(self.sample(&ray, time)) => chords.push([ray.distance_at(time); 2]),
                _ => {}
            }
            goes_on = cuts
                .get(number..number + 2)
                .is_some_and(|pair| covers(self.sample_between(&ray, pair)));
        }
        chords
    }

    /// The same for the stretches that have solid on both sides.
    pub fn interior_chords(&self, spec: RaySpec) -> Vec<[f64; 2]> {
        let ray = ExactRay::new(spec);
        let (mut chords, mut goes_on) = (Vec::<[f64; 2]>::new(), false);
        for pair in cuts(&[self], &ray).windows(2) {
            let is_inside = self.sample_between(&ray, pair).solid == [true; 2];
            let [from, to] = [&pair[0], &pair[1]].map(|time| ray.distance_at(time));
            match chords.last_mut() {
                Some([_, exit]) if goes_on && is_inside => *exit = to,
                _ => chords.extend(is_inside.then_some([from, to])),
            }
            goes_on = is_inside;
        }
        chords
    }
}

/// The distance at which a ray that may touch is blocked: where it has been touched on both sides
/// since it was last clear of every outline. Its own two ends do not count.
pub fn first_block(shapes: &[&ExactShape], spec: RaySpec) -> Option<f64> {
    let ray = ExactRay::new(spec);
    let mut sides = [false; 2];
    for pair in cuts(shapes, &ray).windows(2) {
        let mut stays_on_outline = false;
        for shape in shapes {
            let (at_cut, after) = (shape.sample(&ray, &pair[0]), shape.sample_between(&ray, pair));
            for (side, is_touched) in sides.iter_mut().enumerate() {
                *is_touched |= after.solid[side] || (at_cut.spokes[side] && !pair[0].is_zero());
            }
            stays_on_outline |= after.is_on_edge;
        }
        if sides == [true; 2] {
            return Some(ray.distance_at(&pair[0]));
        } else if !stays_on_outline {
            sides = [false; 2];
        }
    }
    None
}
