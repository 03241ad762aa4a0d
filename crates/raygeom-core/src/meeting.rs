//! Iteration over a ray's *meetings* with one shape: its boundary intersections, in order.
//!
//! Crossing queries, queries that allow touching, and hit filters are all built on meetings.

use crate::exact::Side;
use crate::junction::Junction;
use crate::outline::Outline;
use crate::{Geometry, Ray};

/// How a shape covers the interval of a ray between two meetings.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cover {
    /// True if the shape's interior is immediately to the left of the ray.
    pub left: bool,
    /// True if the shape's interior is immediately to the right of the ray.
    pub right: bool,
    /// The number of collinear edges that overlap the interval.
    pub(crate) collinear_edges: u32,
}

impl Cover {
    pub(crate) const INTERIOR: Self = Self { left: true, right: true, collinear_edges: 0 };

    /// True if the interval is inside the shape or on its boundary.
    pub fn is_touching(&self) -> bool {
        self.left || self.right || self.collinear_edges > 0
    }

    /// True if the shape's interior is on both sides of the interval.
    pub fn is_interior(&self) -> bool {
        self.left && self.right
    }

    /// True if a spoke on `side`, at the end of this interval, is reached from outside the shape.
    pub fn is_exposed_on(&self, side: Side) -> bool {
        match side {
            Side::Left => !self.left,
            Side::Right => !self.right,
            Side::On => !self.is_touching(),
        }
    }
}

/// A point where a ray meets a shape's boundary, or the ray's origin if it is in or on the shape.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The time and the edges at this point. A meeting at the origin has no spokes.
    pub junction: Junction,
    /// The cover of the interval before the point. Empty for a meeting at the origin.
    pub before: Cover,
    /// The cover of the interval after the point.
    pub after: Cover,
}

/// A lazy cursor over a ray's meetings with a shape. It neither allocates nor sorts.
#[derive(Debug)]
pub struct Meetings<'a> {
    ray: &'a Ray,
    /// Precomputed meetings, in order.
    ready: [Option<Meeting>; 2],
    /// The outline to search for further meetings, after `last`.
    outline: Option<Outline<'a>>,
    last: Option<Meeting>,
}

impl<'a> Geometry<'a> {
    /// Returns the meetings up to a segment's end. The caller applies the ray's maximum distance.
    pub fn meetings(&self, ray: &'a Ray) -> Meetings<'a> {
        let (ready, outline) = match *self {
            Self::Outline(outline) => ([outline.meeting_at_origin(ray), None], Some(outline)),
            Self::Round(capsule) => (capsule.meetings(ray), None),
        };
        Meetings { ray, ready, outline, last: None }
    }
}

impl Meetings<'_> {
    /// Returns the next meeting within the distance `limit`. Do not call again after `None`.
    pub fn next_within(&mut self, limit: f32) -> Option<Meeting> {
        let next = self.ready.iter_mut().find_map(Option::take);
        self.last =
            next.or_else(|| self.outline?.meeting_after(self.ray, self.last.as_ref(), limit));
        self.last.filter(|meeting| meeting.junction.time.distance(self.ray) <= limit)
    }
}
