//! A body in linear motion, and its first contact with one primitive or one shape.

use super::bounds::BodyBounds;
use super::placed::{Obstacle, PlacedBody};
use super::ties::Ties;
use crate::exact::{fast_max, fast_min};
use crate::hit::unit_normal;
use crate::outline::pad_limit;
use crate::ray::{round_distance, unchecked_ray};
use crate::time::TIME_ERROR;
use crate::{Geometry, Primitive, Ray, ShapeHit};
use core::hint::cold_path;
use glam::{DVec2, Vec2};

/// A body in linear motion. As for a ray, *time* is measured in multiples of the velocity.
#[derive(Clone, Copy, Debug)]
pub struct Sweep<'a> {
    /// The body at its starting position.
    pub body: PlacedBody<'a>,
    /// The unbounded ray from the body's rounded centre, for the broad phase.
    pub path: Ray,
    /// Bounds on the body about each point of `path`, including the rounding error of that ray.
    pub bounds: BodyBounds,
    /// The far clip, which is inclusive.
    pub max_distance: f32,
    pub(super) velocity: DVec2,
    pub(super) speed: f64,
    pub(super) max_time: f64,
    /// The core's bounds, where x is `velocity · vertex` and y is `velocity × vertex`.
    core_min: DVec2,
    core_max: DVec2,
    /// The body's [slop](PlacedBody::slop), if touching is allowed.
    pub(super) slop: Option<f64>,
}

/// The first contact of a sweep with one primitive.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    /// The time of impact.
    pub time: f64,
    /// The unnormalised contact normal, which points from the primitive toward the body.
    pub normal: DVec2,
    /// The initial penetration depth, if the body counts as starting inside.
    pub depth: Option<f64>,
}

impl Impact {
    /// Returns the impact of a body that starts inside, given its minimum translation.
    pub fn from_inside(normal: DVec2, depth: f64) -> Self {
        Self { time: 0.0, normal, depth: Some(depth) }
    }
}

impl<'a> Sweep<'a> {
    /// Sweeps a body along a ray, at whose origin it must be placed. With a `slop`, touching is
    /// allowed: the body stops only where it would penetrate by more than that, or go deeper.
    #[inline(always)]
    pub fn along(body: PlacedBody<'a>, ray: &Ray, slop: Option<f64>) -> Self {
        let (center, center_error) = if body.extent.center == DVec2::ZERO {
            (ray.origin(), 0.0)
        } else {
            (body.center(), body.center_error())
        };
        let (core_min, core_max) = body.bounds_in_frame(ray.velocity());
        Self {
            body,
            path: ray.unbounded_from(center),
            bounds: BodyBounds::new(&body, center_error),
            max_distance: ray.max_distance(),
            velocity: ray.velocity(),
            speed: ray.speed(),
            max_time: ray.max_time(),
            core_min,
            core_max,
            slop,
        }
    }

    /// Sweeps a body by a nonzero `motion`, with touching allowed.
    pub fn by(body: PlacedBody<'a>, motion: DVec2, slop: f64) -> Self {
        let (length, direction) = (motion.length(), motion.normalize().as_vec2());
        let path_speed = direction.as_dvec2().length();
        // Rounding the direction to `f32` displaces the end of the path by at most this much.
        let drift = length * f64::from(f32::EPSILON);
        let (core_min, core_max) = body.bounds_in_frame(motion);
        Self {
            body,
            path: unchecked_ray(body.center(), direction, path_speed, f32::INFINITY),
            bounds: BodyBounds::new(&body, body.center_error() + drift),
            max_distance: round_distance(length),
            velocity: motion,
            speed: length,
            max_time: 1.0,
            core_min,
            core_max,
            slop: Some(slop),
        }
    }

    /// True if touching is allowed.
    pub fn allows_touch(&self) -> bool {
        self.slop.is_some()
    }

    /// True if the body moves, and its motion is into a surface with this normal.
    pub fn moves_into(&self, normal: DVec2) -> bool {
        self.max_time > 0.0 && self.velocity.dot(normal) < 0.0
    }

    /// Returns the rounded distance to report for an impact.
    #[inline(always)]
    pub fn distance(&self, impact: &Impact) -> f32 {
        if impact.time == 0.0 { 0.0 } else { round_distance(impact.time * self.speed) }
    }

    /// Returns the first contact with a primitive. One beyond the distance `limit` may be omitted.
    #[inline(always)]
    pub fn impact(&self, primitive: &Primitive, limit: f32) -> Option<Impact> {
        let obstacle = self.body.obstacle(primitive);
        let Obstacle { start, end, radius } = obstacle;
        let (velocity, margin) = (self.velocity, radius * self.speed);
        let lateral_offsets = [velocity.perp_dot(start), velocity.perp_dot(end)];
        // The lateral overlap of the obstacle with the swept body, scaled by the speed.
        let intrusion = fast_min(
            fast_max(lateral_offsets[0], lateral_offsets[1]) - self.core_min.y,
            self.core_max.y - fast_min(lateral_offsets[0], lateral_offsets[1]),
        ) + margin;
        let forward_offsets = [velocity.dot(start), velocity.dot(end)];
        let is_behind = fast_max(forward_offsets[0], forward_offsets[1]) + margin < self.core_min.x;
        let is_too_far =
            fast_min(forward_offsets[0], forward_offsets[1]) - margin - self.core_max.x
                > (f64::from(limit) * (1.0 + 1e-6) + self.slop.unwrap_or(0.0)) * self.speed;
        if (intrusion < 0.0) | is_behind | is_too_far {
            return None;
        }
        let (time, normal) = self.impact_time(&obstacle, lateral_offsets)?;
        if let Some(slop) = self.slop {
            if intrusion <= slop * self.speed {
                return None;
            }
            return self.impact_beyond_slop(obstacle, time, normal, slop);
        }
        if time <= 0.0 {
            cold_path();
            return self.impact_at_start(obstacle);
        }
        let is_reached = time <= self.max_time
            || (time <= self.max_time * (1.0 + TIME_ERROR) && self.touches_at_end(obstacle));
        is_reached.then_some(Impact { time: fast_min(time, self.max_time), normal, depth: None })
    }

    /// True if the body touches at `max_time`. A time of impact involves a square root, so rounding
    /// error can put such a contact just past the end of the path.
    #[cold]
    fn touches_at_end(&self, obstacle: Obstacle) -> bool {
        self.body.separation_from(&self.obstacle_at(obstacle, self.max_time)).gap <= 0.0
    }

    /// Returns the obstacle relative to the body's position at `time`.
    pub(super) fn obstacle_at(&self, obstacle: Obstacle, time: f64) -> Obstacle {
        let offset = self.velocity * time;
        Obstacle { start: obstacle.start - offset, end: obstacle.end - offset, ..obstacle }
    }

    /// Resolves a time of impact of zero or less: the body overlaps the obstacle, has passed it, or
    /// is short of it only by rounding error.
    #[inline(never)]
    fn impact_at_start(&self, obstacle: Obstacle) -> Option<Impact> {
        let separation = self.body.separation_lower_bound(&obstacle);
        if separation.gap <= 0.0 {
            return Some(Impact::from_inside(separation.normal, -separation.gap));
        }
        let impact = Impact { time: f64::MIN_POSITIVE, normal: separation.normal, depth: None };
        self.moves_into(impact.normal).then_some(impact)
    }

    /// Returns the hit for an impact, with its contact point.
    #[inline(always)]
    pub fn hit(&self, primitive: &Primitive, impact: &Impact) -> ShapeHit {
        let feature = self.body.feature(primitive, self.velocity * impact.time, impact.normal, 0.0);
        self.hit_at(primitive, impact, feature.point)
    }

    /// Returns the hit for an impact whose contact point is known.
    #[inline(always)]
    pub(super) fn hit_at(&self, primitive: &Primitive, impact: &Impact, point: Vec2) -> ShapeHit {
        if impact.depth.is_some() && self.slop.is_none() {
            let point = self.body.position.as_vec2();
            return ShapeHit { point, ..ShapeHit::inside(&self.path) };
        }
        ShapeHit {
            distance: self.distance(impact),
            point,
            normal: unit_normal(impact.normal),
            edge: primitive.edge().map(|edge| edge.index),
            started_inside: impact.depth.is_some(),
        }
    }

    /// Visits a superset of the shape's primitives that the body touches within the distance
    /// `limit`. Each visit returns the new limit.
    #[inline]
    pub fn for_each_primitive_near(
        &self,
        geometry: &Geometry<'_>,
        mut limit: f32,
        mut visit: impl FnMut(Primitive) -> f32,
    ) {
        let outline = match geometry {
            Geometry::Round(capsule) => {
                visit(Primitive::Round(*capsule));
                return;
            }
            Geometry::Outline(outline) => outline,
        };
        let mut runs = outline.runs_along(&self.path, self.bounds.bounding_radius, 0.0);
        while let Some(run) = runs.next(|_, distance| distance <= pad_limit(limit)) {
            run.for_each_near(
                &self.path,
                self.bounds.along(self.path.direction().perp()),
                |edge| {
                    limit = visit(Primitive::Edge(edge));
                },
            );
        }
    }

    /// True if the body touches a shape before it moves, by the same test that a sweep uses.
    pub fn starts_touching(&self, geometry: &Geometry<'_>) -> bool {
        Self { slop: None, max_distance: 0.0, ..*self }.first_hit(geometry).is_some()
    }

    /// Returns the first hit on one shape, where touching counts as a hit.
    pub(crate) fn first_hit(&self, geometry: &Geometry<'_>) -> Option<ShapeHit> {
        if geometry.contains(self.path.origin()) {
            return Some(ShapeHit::inside(&self.path));
        }
        let mut ties = Ties::new(self);
        self.for_each_primitive_near(geometry, ties.limit(), |primitive| {
            if let Some(impact) = self.impact(&primitive, ties.limit()) {
                ties.add(self, || (), primitive, impact);
            }
            ties.limit()
        });
        ties.hit(self).map(|((), hit, _)| hit)
    }
}
