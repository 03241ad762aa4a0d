//! The area of a view, by integration over angle in `f64`, with true arcs.
//!
//! The critical angles are those of every end, tangent and crossing of the curves. Between two of them
//! one curve is the nearest throughout, and the area up to it has a closed form. It is for shapes and
//! viewers on a small lattice, where two points are either the same or far more than [`TINY`] apart.

use super::edges_of;
use glam::DVec2;
use raygeom_scene::{Aabb, Capsule, Scene, Shape, Viewpoint};
use std::f64::consts::{FRAC_PI_2, TAU};

/// A length or an angle below this is rounding error of `f64`.
const TINY: f64 = 1e-9;

/// The true area of a view, and how far a polygon that keeps the contract may be from it.
#[derive(Clone, Copy, Debug, Default)]
pub struct ViewArea {
    /// The area with true arcs.
    pub exact: f64,
    /// The most that the chords at the range cut off.
    pub chord_loss: f64,
    /// The most that the chords of round shapes uncover.
    pub chord_gain: f64,
    /// The area swept by moving the whole outline by one ULP of `f32`.
    pub rounding: f64,
    /// The angle over which the view reaches the box that stands for a missing range, in radians.
    pub open_angle: f64,
}

/// Points are offsets from the viewer.
#[derive(Clone, Copy, PartialEq)]
enum Curve {
    Segment([DVec2; 2]),
    Circle(DVec2, f64),
}

/// A shape as offsets from the viewer. A round one has its axis as its one edge.
struct Obstacle {
    edges: Vec<[DVec2; 2]>,
    radius: f64,
    is_filled: bool,
}

impl ViewArea {
    /// The reference for the view in a scene, of which it reads only the shapes and the bounds.
    pub fn of(scene: &Scene, viewpoint: &Viewpoint, allows_touch: bool) -> Self {
        let eye = viewpoint.position().as_dvec2();
        let obstacles: Vec<_> =
            scene.iter().map(|(_, object)| Obstacle::new(object.world_shape(), eye)).collect();
        let holds_eye = |o: &Obstacle| o.fills(DVec2::ZERO) || o.gap_to(DVec2::ZERO) < TINY;
        if !allows_touch && obstacles.iter().any(holds_eye) {
            return Self::default();
        }
        let mut curves: Vec<_> = obstacles.iter().flat_map(Obstacle::curves).collect();
        let first_limit = curves.len();
        curves.extend(limits(scene, eye, viewpoint.range().into()));
        let (heading, width) = viewpoint.cone().map_or((0.0, TAU), |(h, w)| (widen(h), widen(w)));
        let start = heading - width / 2.0;
        let mut angles: Vec<_> = critical_points(&curves)
            .map(|point| (point.to_angle() - start).rem_euclid(TAU))
            .filter(|&angle| angle < width)
            .chain([0.0, width])
            .collect();
        angles.sort_by(f64::total_cmp);
        angles.dedup_by(|later, kept| *later - *kept < TINY);

        let (mut area, mut path, mut last_curve) = (Self::default(), vec![DVec2::ZERO], None);
        for pair in angles.windows(2) {
            let way = |angle: f64| DVec2::from_angle(start + angle);
            let middle = way(pair[0].midpoint(pair[1]));
            let hits = curves.iter().enumerate().filter_map(|(i, c)| Some((c.hit(middle)?, i)));
            let (distance, nearest) = hits.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a limit");
            // No curve is crossed on the way there, so one point tells whether it is through a solid.
            if obstacles.iter().any(|obstacle| obstacle.fills(middle * distance / 2.0)) {
                path.push(DVec2::ZERO);
                last_curve = None;
                continue;
            }
            let (curve, is_limit) = (curves[nearest], nearest >= first_limit);
            let [a, b] = [pair[0], pair[1]].map(|angle| curve.point_toward(way(angle)));
            area.exact += a.perp_dot(b) / 2.0;
            path.extend([a, b]);
            let is_new = last_curve.replace(curve) != Some(curve);
            match curve {
                Curve::Segment(_) if is_limit => area.open_angle += pair[1] - pair[0],
                Curve::Segment(_) => {}
                Curve::Circle(center, radius) => {
                    let on_rim = (a - center).angle_to(b - center).abs();
                    let sweep = if is_limit { pair[1] - pair[0] } else { on_rim };
                    let bulge = radius * radius * (sweep - sweep.sin()) / 2.0;
                    let error = chord_error(viewpoint, radius, sweep, is_new);
                    area.exact += if is_limit { bulge } else { -bulge };
                    *(if is_limit { &mut area.chord_loss } else { &mut area.chord_gain }) += error;
                }
            }
        }
        path.push(DVec2::ZERO);
        let perimeter: f64 = path.windows(2).map(|side| side[0].distance(side[1])).sum();
        let size = path.iter().map(|point| (eye + *point).abs().max_element()).fold(0.0, f64::max);
        Self { rounding: perimeter * size * f64::from(f32::EPSILON), ..area }
    }

    /// True if a polygon's area is within the bounds.
    pub fn admits(&self, area: f64) -> bool {
        (-self.chord_loss - self.rounding..=self.chord_gain + self.rounding)
            .contains(&(area - self.exact))
    }
}

/// The most area between an arc and its chords. A circular segment has at most 2/3 of its height times
/// its arc, and its height is at most the tolerance. At each end of a stretch that is in sight, one more
/// chord may show in part, and that is counted when the stretch `is_new`.
fn chord_error(viewpoint: &Viewpoint, radius: f64, sweep: f64, is_new: bool) -> f64 {
    let tolerance = viewpoint.tolerance().map_or(radius * 1e-4, f64::from).min(radius);
    let chord_angle = 2.0 * (1.0 - tolerance / radius).acos();
    2.0 / 3.0 * tolerance * radius * (sweep + if is_new { 2.0 * chord_angle } else { 0.0 })
}

/// By the contract, an angle within rounding of a quarter turn is exactly that.
fn widen(angle: f32) -> f64 {
    let quarters = (f64::from(angle) / FRAC_PI_2).round() * FRAC_PI_2;
    if (quarters as f32 - angle).abs() <= f32::EPSILON * angle.abs() {
        quarters
    } else {
        angle.into()
    }
}

/// The circle at the range or, without one, the contract's box round the scene and the viewer.
fn limits(scene: &Scene, eye: DVec2, range: f64) -> Vec<Curve> {
    if range.is_finite() {
        return vec![Curve::Circle(DVec2::ZERO, range)];
    }
    let (mut min, mut max) = (DVec2::ZERO, DVec2::ZERO);
    for corner in scene.bounds().iter().flat_map(Aabb::corners) {
        (min, max) = (min.min(corner.as_dvec2() - eye), max.max(corner.as_dvec2() - eye));
    }
    let margin = (max - min).max_element() / 10.0;
    let (min, max) = (min - margin, max + margin);
    let corners = [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y), min];
    corners.windows(2).map(|side| Curve::Segment([side[0], side[1]])).collect()
}

/// Points in every direction where the nearest curve may change. A few more do no harm.
fn critical_points(curves: &[Curve]) -> impl Iterator<Item = DVec2> {
    let own = curves.iter().flat_map(|curve| match *curve {
        Curve::Segment(ends) => ends,
        Curve::Circle(center, radius) => {
            let half = (radius / center.length()).min(1.0).asin();
            [-half, half].map(|turn| DVec2::from_angle(center.to_angle() + turn))
        }
    });
    let pairs = (0..curves.len()).flat_map(move |i| (0..i).map(move |j| (curves[i], curves[j])));
    // With these, no interval is as wide as half a turn.
    let thirds = [0.1, 0.1 + TAU / 3.0, 0.1 - TAU / 3.0].map(DVec2::from_angle);
    own.chain(pairs.flat_map(|(a, b)| a.crossings(b)).filter(|point| point.is_finite()))
        .chain(thirds)
}

impl Curve {
    /// Where two curves cross or touch. Each point that is missing is NaN.
    fn crossings(self, other: Self) -> [DVec2; 2] {
        // Curves that touch may miss each other by rounding, and must still give their point.
        let root = |square: f64| if square < -TINY { f64::NAN } else { square.max(0.0).sqrt() };
        match (self, other) {
            (Self::Segment([a, b]), Self::Segment([c, d])) => {
                let share = (c - a).perp_dot(d - c) / (b - a).perp_dot(d - c);
                [
                    if (0.0..=1.0).contains(&share) { a.lerp(b, share) } else { DVec2::NAN },
                    DVec2::NAN,
                ]
            }
            (Self::Segment([a, b]), Self::Circle(center, radius))
            | (Self::Circle(center, radius), Self::Segment([a, b])) => {
                let along = (b - a).normalize();
                let foot = a + along * along.dot(center - a);
                let half = along * root(radius * radius - foot.distance_squared(center));
                [foot - half, foot + half]
            }
            (Self::Circle(a, r), Self::Circle(b, s)) => {
                let (apart, along) = (a.distance(b), (b - a) / a.distance(b));
                let ahead = (apart * apart + r * r - s * s) / (2.0 * apart);
                let half = along.perp() * root(r * r - ahead * ahead);
                [a + along * ahead - half, a + along * ahead + half]
            }
        }
    }

    /// The distance to its first point in a direction, other than the viewer's own.
    fn hit(self, way: DVec2) -> Option<f64> {
        match self {
            Self::Segment([a, b]) => {
                let is_across = way.perp_dot(a) * way.perp_dot(b) < 0.0;
                let distance = a.perp_dot(b) / way.perp_dot(b - a);
                (is_across && a.perp_dot(b).abs() > TINY && distance > 0.0).then_some(distance)
            }
            Self::Circle(center, radius) => {
                let (ahead, power) = (way.dot(center), center.length_squared() - radius * radius);
                let half = (ahead * ahead - power).sqrt();
                Some(if power > 0.0 { ahead - half } else { ahead + half }).filter(|&d| d > 0.0)
            }
        }
    }

    /// Its point in a direction that bounds an interval in which it is hit.
    fn point_toward(self, way: DVec2) -> DVec2 {
        way * match self {
            Self::Segment([a, b]) => a.perp_dot(b) / way.perp_dot(b - a),
            Self::Circle(center, radius) => {
                let (ahead, power) = (way.dot(center), center.length_squared() - radius * radius);
                let half = (ahead * ahead - power).max(0.0).sqrt();
                if power > 0.0 { ahead - half } else { ahead + half }
            }
        }
    }
}

impl Obstacle {
    fn new(shape: &Shape, eye: DVec2) -> Self {
        let round = |capsule: Capsule| (vec![[capsule.start(), capsule.end()]], capsule.radius());
        let (edges, radius) = match shape {
            Shape::Circle(circle) => round((*circle).into()),
            Shape::Capsule(capsule) => round(*capsule),
            _ => (edges_of(shape), 0.0),
        };
        Self {
            edges: edges.iter().map(|ends| ends.map(|end| end.as_dvec2() - eye)).collect(),
            radius: radius.into(),
            is_filled: matches!(shape, Shape::Box(_) | Shape::Hull(_) | Shape::Polygon(_)),
        }
    }

    /// Curves that lie in or on it, and make up its whole outline.
    fn curves(&self) -> Vec<Curve> {
        let mut curves = Vec::new();
        for &[a, b] in &self.edges {
            let side = (b - a).normalize_or_zero().perp() * self.radius;
            curves.extend((a != b).then_some(Curve::Segment([a + side, b + side])));
            if self.radius > 0.0 {
                curves.push(Curve::Circle(a, self.radius));
                let rest = [Curve::Circle(b, self.radius), Curve::Segment([a - side, b - side])];
                curves.extend(rest.into_iter().filter(|_| a != b));
            }
        }
        curves
    }

    /// The distance to its nearest edge, less its radius.
    fn gap_to(&self, point: DVec2) -> f64 {
        let distance = |&[a, b]: &[DVec2; 2]| {
            let share = if a == b { 0.0 } else { (point - a).dot(b - a) / a.distance_squared(b) };
            point.distance(a.lerp(b, share.clamp(0.0, 1.0)))
        };
        self.edges.iter().map(distance).fold(f64::INFINITY, f64::min) - self.radius
    }

    /// True if a point that is not on its outline is inside it.
    fn fills(&self, point: DVec2) -> bool {
        let is_to_the_right = |[a, b]: &&[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
        };
        if self.is_filled {
            self.edges.iter().filter(is_to_the_right).count() % 2 == 1
        } else {
            self.gap_to(point) < 0.0
        }
    }
}
