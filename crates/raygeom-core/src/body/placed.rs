//! A body at a world position, and primitives in coordinates relative to that position.

use super::{Body, Corner, Extent};
use crate::aabb::unchecked_aabb;
use crate::exact::fast_min;
use crate::{Aabb, Primitive};
use core::hint::select_unpredictable;
use glam::{DVec2, Vec2};

/// A body at a world position, which is in `f64` so that a slide is not rounded at each step.
#[derive(Clone, Copy, Debug)]
pub struct PlacedBody<'a> {
    pub(super) corners: &'a [Corner],
    pub(super) radius: f64,
    pub(super) extent: Extent,
    /// The world position of the body's origin.
    pub position: DVec2,
}

/// A primitive relative to a body's position, and inflated by the body's radius. That reduces every
/// test to the body's bare core against a capsule.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub start: DVec2,
    pub end: DVec2,
    /// The sum of the two radii.
    pub radius: f64,
}

impl<'a> PlacedBody<'a> {
    /// Places a body with its origin at `position`.
    #[inline]
    pub fn new(body: &'a Body, position: Vec2) -> Self {
        let (corners, position) = (&body.corners[..], position.as_dvec2());
        Self { corners, radius: body.radius.into(), extent: body.extent, position }
    }

    /// Places a circle, without the allocation that a [`Body`] needs.
    #[inline(always)]
    pub fn circle(center: Vec2, radius: f32) -> Self {
        let corners = &[Corner { point: DVec2::ZERO, next: DVec2::ZERO, side_length: 0.0 }];
        let position = center.as_dvec2();
        Self { corners, radius: radius.into(), extent: Extent::default(), position }
    }

    /// Returns the body translated by `offset`.
    #[inline]
    #[must_use]
    pub fn moved_by(&self, offset: DVec2) -> Self {
        Self { position: self.position + offset, ..*self }
    }

    /// Returns the body, inflated if necessary so that its inner radius is at least `min`.
    #[must_use]
    pub fn with_min_inner_radius(&self, min: f64) -> Self {
        Self { radius: self.radius.max(min - self.extent.inner_radius), ..*self }
    }

    /// Returns the mean of the core's vertices, rounded to `f32`. A body that touches no edge of a
    /// solid is inside that solid if and only if this point is.
    #[inline(always)]
    pub fn center(&self) -> Vec2 {
        (self.position + self.extent.center).as_vec2()
    }

    /// Returns an upper bound on the rounding error of [`center`](Self::center).
    #[inline(always)]
    pub(super) fn center_error(&self) -> f64 {
        (self.center().as_dvec2() - self.position - self.extent.center).abs().element_sum()
    }

    /// Returns the core's bounding box in a frame with x along `forward` and y to its left. Both
    /// coordinates are scaled by the length of `forward`.
    #[inline(always)]
    pub(super) fn bounds_in_frame(&self, forward: DVec2) -> (DVec2, DVec2) {
        let in_frame =
            |corner: &Corner| DVec2::new(forward.dot(corner.point), forward.perp_dot(corner.point));
        let first = in_frame(&self.corners[0]);
        self.corners[1..]
            .iter()
            .map(in_frame)
            .fold((first, first), |(min, max), point| (min.min(point), max.max(point)))
    }

    /// Returns the radius of the body's bounding circle about its centre.
    #[inline(always)]
    pub fn bounding_radius(&self) -> f64 {
        self.extent.outer_radius + self.radius
    }

    /// Returns the radius of the largest circle about the centre that fits inside the body.
    pub fn inner_radius(&self) -> f64 {
        self.extent.inner_radius + self.radius
    }

    /// Returns an upper bound on the absolute value of the body's world coordinates.
    #[inline]
    pub fn magnitude(&self) -> f64 {
        (self.position.abs() + self.extent.center.abs()).max_element() + self.bounding_radius()
    }

    /// Returns the penetration depth that still counts as touching, where touching is allowed.
    ///
    /// An `f32` position can seldom lie exactly on a surface, so the slop is 2 to 4 ULPs of the
    /// coordinates. Far from (0, 0) that could be much of the body, hence the cap.
    #[inline]
    pub fn slop(&self) -> f64 {
        (2.0 * f64::from(f32::EPSILON) * self.magnitude()).min(self.bounding_radius() / 256.0)
    }

    /// Returns the inward unit normals of the two sides at the corner that touches a surface with
    /// this `normal`. Returns none if the body has a radius, since its corners are then rounded.
    pub fn normals_at_corner(&self, normal: DVec2) -> impl Iterator<Item = DVec2> {
        let vertex = self.support_against(normal);
        let is_adjacent = move |side: &&Corner| side.point == vertex || side.next == vertex;
        let sides = self.corners.iter().filter(|side| self.radius == 0.0 && side.side_length > 0.0);
        sides.filter(is_adjacent).map(|side| -side.normal() / side.side_length)
    }

    /// Returns a conservative bounding box, expanded by at least `margin`.
    pub fn bounds(&self, margin: f64) -> Aabb {
        let points = || self.corners.iter().map(|corner| self.position + corner.point);
        let min = points().fold(DVec2::INFINITY, DVec2::min) - (self.radius + margin);
        let max = points().fold(DVec2::NEG_INFINITY, DVec2::max) + (self.radius + margin);
        unchecked_aabb(min.as_vec2(), max.as_vec2()).padded(0.0)
    }

    #[inline(always)]
    pub(super) fn obstacle(&self, primitive: &Primitive) -> Obstacle {
        let capsule = primitive.as_capsule();
        Obstacle {
            start: capsule.start().as_dvec2() - self.position,
            end: capsule.end().as_dvec2() - self.position,
            radius: self.radius + f64::from(capsule.radius()),
        }
    }

    /// Returns the core's support point in the direction opposite to `direction`.
    #[inline(always)]
    pub(super) fn support_against(&self, direction: DVec2) -> DVec2 {
        let (mut lowest, mut min_height) = (0, direction.dot(self.corners[0].point));
        for (index, corner) in self.corners.iter().enumerate().skip(1) {
            let height = direction.dot(corner.point);
            lowest = select_unpredictable(height < min_height, index, lowest);
            min_height = fast_min(height, min_height);
        }
        self.corners[lowest].point
    }
}
