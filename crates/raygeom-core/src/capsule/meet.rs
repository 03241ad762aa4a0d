//! The points where a ray meets the boundary of a capsule or a circle: at most two.

use super::Capsule;
use crate::exact::{Side, cross, dot, vector};
use crate::junction::{Junction, Spoke};
use crate::meeting::{Cover, Meeting};
use crate::time::Time;
use crate::{Ray, ShapeHit};
use glam::{DVec2, Vec2};

impl Capsule {
    pub(crate) fn meetings(&self, ray: &Ray) -> [Option<Meeting>; 2] {
        let Some(hit) = self.cast(ray, f32::INFINITY) else { return [None; 2] };
        // A cap with no secant intersection lies entirely on one side of the ray's line.
        let sides =
            self.caps().map(|cap| (cap.discriminant(ray).1 <= 0.0).then(|| ray.side(cap.center())));
        match sides {
            [Some(side), other] if other == Some(side) => self.meetings_of_tangent(ray, hit, side),
            _ => self.meetings_of_secant(ray, hit),
        }
    }

    /// Handles a ray that is tangent to one cap, or collinear with a flat side.
    fn meetings_of_tangent(&self, ray: &Ray, hit: ShapeHit, side: Side) -> [Option<Meeting>; 2] {
        let touched = self.caps().into_iter().filter(|cap| cap.discriminant(ray).1 == 0.0);
        let times = touched.map(|cap| Time::at_projection(ray, cap.center()));
        let first = times.clone().min_by(|a, b| a.compare(b, ray));
        let first = first.filter(|_| !hit.started_inside).unwrap_or(Time::start(ray));
        let last = times.max_by(|a, b| a.compare(b, ray));
        let last = last.filter(|last| last.compare(&first, ray).is_gt() && ray.max_time() > 0.0);
        let tangent =
            Cover { left: side == Side::Left, right: side == Side::Right, collinear_edges: 1 };
        let cover = last.map_or(Cover::default(), |_| tangent);
        [
            Some(meeting(ray, first, &[side], hit, [Cover::default(), cover])),
            last.filter(|last| ray.reaches(last.rounded))
                .map(|last| meeting(ray, last, &[], hit, [cover, Cover::default()])),
        ]
    }

    fn meetings_of_secant(&self, ray: &Ray, hit: ShapeHit) -> [Option<Meeting>; 2] {
        const BOTH: &[Side] = &[Side::Left, Side::Right];
        let (outside, inside) = (Cover::default(), Cover::INTERIOR);
        let is_on_boundary = |point| self.power_of(point) == 0.0;
        let entry = match ray.end() {
            _ if hit.started_inside => Time::start(ray),
            Some(end) if is_on_boundary(end) && self.is_entered_at(ray, end) => {
                Time::at_vertex(ray, end)
            }
            _ => Time::at_curve(f64::from(hit.distance) / ray.speed()),
        };
        let enters = || ray.max_time() > 0.0 && self.is_entered_at(ray, ray.origin());
        if is_on_boundary(ray.origin()) && !enters() {
            return [Some(meeting(ray, entry, &[], hit, [outside; 2])), None];
        }
        let ends_inside = ray.end().is_some_and(|end| self.contains(end));
        let exit = self.exit(ray).filter(|_| !ends_inside).map(|(time, outward)| {
            let time = time.max(entry.rounded).max(f64::MIN_POSITIVE).min(ray.max_time());
            let point = ray.point_at_time(time).as_vec2();
            let hit = ShapeHit::outside(ray.rounded_distance(time), point, -outward, None);
            meeting(ray, Time::at_curve(time), BOTH, hit, [inside, outside])
        });
        [Some(meeting(ray, entry, BOTH, hit, [outside, inside])), exit]
    }

    /// True if the ray points into the capsule at the boundary point `point`.
    fn is_entered_at(&self, ray: &Ray, point: Vec2) -> bool {
        let axis = vector(self.start(), self.end());
        match self.nearest_cap(point) {
            Some(cap) => dot(ray.vector(), vector(point, cap.center())) > 0.0,
            None => Side::of(ray.vector(), axis) == Side::of(axis, vector(self.start(), point)),
        }
    }

    /// Returns the time and outward normal at which the ray's line exits the capsule.
    fn exit(&self, ray: &Ray) -> Option<(f64, DVec2)> {
        let axis = vector(self.start(), self.end());
        let (lateral_offset, lateral_speed) =
            (cross(axis, vector(self.start(), ray.origin())), cross(axis, ray.vector()));
        let half_width = f64::from(self.radius) * axis.rounded().length();
        let time = (half_width.copysign(lateral_speed) - lateral_offset) / lateral_speed;
        let side = (lateral_speed != 0.0 && self.projects_onto_axis(ray, time))
            .then(|| (time, axis.rounded().perp() * lateral_speed.signum()));
        let caps = self.caps().into_iter().filter_map(|cap| cap.exit(ray));
        caps.chain(side).max_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// Builds a meeting on a curve. Each spoke points back along the ray, as a tangent curve does.
fn meeting(ray: &Ray, time: Time, sides: &[Side], hit: ShapeHit, covers: [Cover; 2]) -> Meeting {
    let mut junction = Junction::new(time);
    for &side in sides.iter().filter(|_| !time.is_start()) {
        junction.add(Spoke { owner: (), side, hit, direction: ray.vector().reversed() });
    }
    Meeting { junction, before: covers[0], after: covers[1] }
}
