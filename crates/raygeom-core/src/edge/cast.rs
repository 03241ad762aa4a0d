//! A thin ray against one edge.
//!
//! The sides of the ray that the two ends lie on decide whether its line touches the edge, and
//! [`time_at_line`] gives the time. [`SidedEdge`] does this with exact predicates, for any ray. The other
//! functions get the same bits from plain `f64`, for a ray that is clear of every degenerate case.

use super::Edge;
use crate::exact::{FILTER_THRESHOLD, Side, cross, filtered_difference, orientation, vector};
use crate::hit::unit_normal;
use crate::time::{TIME_ERROR, Time};
use crate::{Ray, ShapeHit};
use core::cmp::Ordering;
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2};

impl Edge {
    /// Returns the hit of a ray with no end, if plain `f64` proves that it crosses the edge's interior.
    #[inline(always)]
    pub fn crossing(&self, ray: &Ray) -> Option<ShapeHit> {
        let (origin, velocity) = (ray.origin(), ray.velocity());
        let along = vector(self.start, self.end).rounded();
        let (to_start, to_end) =
            (vector(origin, self.start).rounded(), vector(origin, self.end).rounded());
        let (start_side, end_side) = (velocity.perp_dot(to_start), velocity.perp_dot(to_end));
        let clearance = along.perp_dot(to_start);

        // With |v| = |x| + |y|, the two products in u × v add up to at most |u||v|. So `cross` trusts
        // plain `f64` whenever the result is above `FILTER_THRESHOLD` of that. The time's divisor is the
        // difference of the two sides, so it is trusted too if they both are and their signs differ.
        let size = |v: DVec2| v.abs().element_sum();
        let min_trusted = FILTER_THRESHOLD * size(to_start.abs() + to_end.abs());
        let is_certain = (start_side.abs() > min_trusted * size(velocity))
            & (end_side.abs() > min_trusted * size(velocity))
            & (clearance.abs() > min_trusted * size(along))
            & (start_side * end_side < 0.0);
        let time = clearance / along.perp_dot(velocity);
        (is_certain & (time > 0.0)).then(
            #[inline(always)]
            || self.hit_at(ray, time),
        )
    }

    /// Returns the time at which a ray's line crosses the edge, which it is known to do, or `None` if plain
    /// `f64` cannot be trusted. Unlike [`time_at_line`] it makes no calls, so a loop keeps its registers.
    #[inline(always)]
    pub(crate) fn fast_time(&self, ray: &Ray) -> Option<f64> {
        let along = vector(self.start, self.end).rounded();
        let fast_cross = |v: DVec2| filtered_difference(along.x * v.y, along.y * v.x);
        let clearance = fast_cross(vector(ray.origin(), self.start).rounded())?;
        let time = clearance / fast_cross(ray.velocity())?;
        ((time - ray.max_time()).abs() > TIME_ERROR).then_some(time)
    }

    /// Returns the hit at a positive time that plain `f64` could be trusted for.
    #[inline(always)]
    pub fn hit_at(&self, ray: &Ray, time: f64) -> ShapeHit {
        let normal =
            self.normal_toward(vector(self.start, self.end).rounded().perp_dot(ray.velocity()));
        let point = self.round_onto(ray.point_at_time(time));
        ShapeHit::outside(ray.rounded_distance(time), point, normal, Some(self.index))
    }

    /// Precomputes what all rays from `origin` share.
    #[inline(always)]
    pub fn prepare(self, origin: Vec2) -> PreparedEdge {
        let along = vector(self.start, self.end);
        let clearance = cross(along, vector(origin, self.start));
        let normal = unit_normal(self.normal_toward(clearance));
        PreparedEdge { edge: self, along: along.rounded(), clearance, normal }
    }

    /// Returns a normal that faces the ray's origin, given the sign of `edge × (start - origin)`.
    #[inline(always)]
    fn normal_toward(&self, clearance: f64) -> DVec2 {
        vector(self.end, self.start).rounded().perp() * 1f64.copysign(clearance)
    }
}

/// An edge, prepared for any number of rays from one origin.
///
/// Each ray must be known to cross the edge, and not at so grazing an angle that plain `f64` cannot be trusted.
#[derive(Clone, Copy, Debug)]
pub struct PreparedEdge {
    edge: Edge,
    along: DVec2,
    clearance: f64,
    normal: Vec2,
}

impl PreparedEdge {
    /// Returns which of two edges the ray truly crosses first. Collinear edges are equal. Returns `None`
    /// if the ray passes within rounding error of the point where their lines intersect.
    #[inline(always)]
    pub fn compare(&self, other: &Self, ray: &Ray) -> Option<Ordering> {
        let (first, second) = (self.time(ray), other.time(ray));
        if (first - second).abs() > 2.0 * TIME_ERROR * first {
            return Some(first.total_cmp(&second));
        }
        let Edge { start, end, .. } = self.edge;
        let is_collinear =
            |point| point == start || point == end || orientation(start, end, point) == Side::On;
        (is_collinear(other.edge.start) && is_collinear(other.edge.end)).then_some(Ordering::Equal)
    }

    #[inline(always)]
    fn time(&self, ray: &Ray) -> f64 {
        self.clearance / self.along.perp_dot(ray.velocity())
    }

    /// Returns `(start - origin) × (end - origin)`, whose sign is exact.
    #[inline(always)]
    pub fn area(&self) -> f64 {
        -self.clearance
    }

    /// Returns the vector whose dot product with a unit direction is the inverse of that ray's distance to
    /// the edge's line. It is not finite if the origin is on that line.
    #[inline(always)]
    pub fn inverse_depth_gradient(&self) -> DVec2 {
        self.along.perp() / self.clearance
    }

    /// Returns the ray's hit.
    #[inline(always)]
    pub fn hit(&self, ray: &Ray) -> ShapeHit {
        let time = self.time(ray);
        ShapeHit {
            distance: ray.rounded_distance(time),
            point: self.edge.round_onto(ray.point_at_time(time)),
            normal: self.normal,
            edge: Some(self.edge.index),
            started_inside: false,
        }
    }
}

/// An edge, with the side of a ray's line that each of its ends lies on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SidedEdge {
    pub edge: Edge,
    pub start_side: Side,
    pub end_side: Side,
}

impl SidedEdge {
    #[inline(always)]
    pub fn new(edge: Edge, ray: &Ray) -> Self {
        Self { edge, start_side: ray.side(edge.start), end_side: ray.side(edge.end) }
    }

    /// True if the edge runs from the ray's left to its right, which is where a ray
    /// enters a counter-clockwise outline.
    #[inline(always)]
    pub fn runs_rightward(&self) -> bool {
        self.start_side > self.end_side
    }

    /// True if the edge runs from the ray's right to its left, which is where a ray leaves such an outline.
    #[inline(always)]
    pub fn runs_leftward(&self) -> bool {
        self.start_side < self.end_side
    }

    /// True if the edge is collinear with the ray.
    #[inline(always)]
    pub fn is_end_on(&self) -> bool {
        self.start_side == Side::On && self.end_side == Side::On
    }

    #[inline(always)]
    pub fn touches_line(&self) -> bool {
        self.start_side != self.end_side || self.start_side == Side::On
    }

    /// True if the line would cross the edge after an infinitesimal shift to `side`. With this symbolic
    /// perturbation, a vertex on the line counts once if the outline crosses there, and otherwise 0 or 2 times.
    #[inline(always)]
    pub fn is_crossed_just_to(&self, side: Side) -> bool {
        (self.start_side == side) != (self.end_side == side)
    }

    /// Returns the time at which the ray meets an edge that its line touches. The sign is exact, and so is the
    /// comparison with a segment's end at time 1.
    #[inline(always)]
    pub fn time(&self, ray: &Ray) -> f64 {
        let Edge { start, end, .. } = self.edge;
        let at_vertex = |vertex| Time::at_vertex(ray, vertex).rounded;
        // Timing a vertex by itself gives the same bits for every edge and object that shares it.
        let (is_start_on, is_end_on) = (self.start_side == Side::On, self.end_side == Side::On);
        if is_start_on != is_end_on {
            at_vertex(select_unpredictable(is_start_on, start, end))
        } else if is_start_on {
            let (a, b) = (at_vertex(start), at_vertex(end));
            0f64.clamp(a.min(b), a.max(b))
        } else {
            time_at_line(ray, start, end)
        }
    }

    /// Returns the time at which the ray's line meets the edge, and at which it leaves a collinear one.
    pub fn times(&self, ray: &Ray) -> (Time, Option<Time>) {
        let Edge { start, end, .. } = self.edge;
        match (self.start_side, self.end_side) {
            (Side::On, Side::On) => {
                let (a, b) = (Time::at_vertex(ray, start), Time::at_vertex(ray, end));
                if a.compare(&b, ray).is_le() { (a, Some(b)) } else { (b, Some(a)) }
            }
            (Side::On, _) => (Time::at_vertex(ray, start), None),
            (_, Side::On) => (Time::at_vertex(ray, end), None),
            (Side::Left, _) => (Time::at_crossing(time_at_line(ray, start, end), start, end), None),
            _ => (Time::at_crossing(time_at_line(ray, start, end), end, start), None),
        }
    }

    /// Returns the hit at a positive `time`, if it is no further than `limit`.
    #[inline(always)]
    pub fn hit_at(&self, ray: &Ray, time: f64, limit: f32) -> Option<ShapeHit> {
        let distance = ray.distance_at(time).filter(|&distance| distance <= limit)?;
        let along = vector(self.edge.start, self.edge.end);
        // At a positive time, the origin is on the side of the edge that the ray comes from.
        let normal = if self.is_end_on() {
            -ray.velocity()
        } else {
            self.edge.normal_toward(cross(along, ray.vector()))
        };
        let point = self.edge.round_onto(ray.point_at_time(time));
        Some(ShapeHit::outside(distance, point, normal, Some(self.edge.index)))
    }
}

/// Returns the time at which the ray crosses the line through two points, to which it is not parallel.
///
/// With e = end - start, the point origin + t·direction is on the line when
/// e × (origin + t·direction - start) = 0, so t = e × (start - origin) / e × direction.
#[inline(always)]
pub(crate) fn time_at_line(ray: &Ray, start: Vec2, end: Vec2) -> f64 {
    let along = vector(start, end);
    let approach = cross(along, ray.vector());
    let time = cross(along, vector(ray.origin(), start)) / approach;
    ray.correct_near_end(time, |last| cross(along, vector(last, start)) / approach > 0.0)
}
