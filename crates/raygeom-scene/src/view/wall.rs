//! A wall is an occluding line segment, in coordinates relative to the viewer.
//!
//! Points are `f64` offsets from the viewer. They are exact unless two coordinates differ in
//! magnitude by a factor of over 2²⁹, and a vertex shared by edges always gets the same offset.
//!
//! A wall's *inverse depth* in direction d is 1 / t, where t·d lies on the wall. Inverse depth is
//! linear in d, so the nearest walls form the upper envelope of a set of linear functions.

use super::bearing::{Bearing, FULL_TURN, bearing_of};
use crate::ObjectId;
use glam::DVec2;

/// What a wall belongs to. Where collinear walls overlap, the lesser owner is the visible one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Owner {
    /// A virtual wall at zero distance, across the directions outside the viewer's cone.
    OutsideCone,
    /// A virtual wall at zero distance, across the directions into a solid that the viewer is on.
    IntoSolid,
    /// An object and its edge index. A circle or a capsule has no edge index.
    Object(ObjectId, Option<u32>),
    /// The box that bounds a view with no range.
    OuterBound,
}

impl Owner {
    /// True for a virtual wall at zero distance, in whose directions nothing is visible.
    #[inline(always)]
    pub fn is_blind(self) -> bool {
        matches!(self, Self::OutsideCone | Self::IntoSolid)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Wall {
    /// The endpoints, in counter-clockwise order and less than 180° apart.
    pub ends: [DVec2; 2],
    /// The endpoints' bearings. If the wall reaches the +x axis, the second has a full turn added.
    pub bearings: [Bearing; 2],
    /// The inverse depth in direction d is `gradient · d`. The relative error is at most 2⁻³⁹.
    pub gradient: DVec2,
    pub owner: Owner,
}

impl Wall {
    /// Returns the wall between two points in either order, or `None` if collinear with the viewer.
    #[inline(always)]
    pub fn between(a: DVec2, b: DVec2, owner: Owner) -> Option<Self> {
        let area = cross(a, b);
        let ends @ [first, last] = std::hint::select_unpredictable(area < 0.0, [b, a], [a, b]);
        // A wall that ends on the +x axis has an end bearing of a full turn, not 0.
        let reaches_x_axis = (first.y < 0.0) & (last.y >= 0.0);
        let bearings =
            [bearing_of(first), bearing_of(last) + i32::from(reaches_x_axis) * FULL_TURN];
        let gradient = (first - last).perp() * area.abs().recip();
        (area != 0.0).then_some(Self { ends, bearings, gradient, owner })
    }

    #[inline(always)]
    pub fn crosses_x_axis(&self) -> bool {
        self.bearings[1] >= FULL_TURN && self.ends[1].y > 0.0
    }

    /// Returns the point of the wall in `direction`, which must lie between its endpoints.
    pub fn point_toward(&self, direction: DVec2) -> DVec2 {
        let [first, last] = self.ends;
        // Both terms of the divisor are non-negative, so a grazing angle causes no cancellation.
        let t = cross(first, last) / (cross(first, direction) + cross(direction, last));
        self.snapped(direction * t)
    }

    /// Returns the point of intersection with another wall.
    pub fn crossing(&self, other: &Self) -> DVec2 {
        let length = |wall: &Self| wall.ends[0].distance_squared(wall.ends[1]);
        let (short, long) =
            if length(self) <= length(other) { (self, other) } else { (other, self) };
        let [from, to] = short.ends.map(|end| orient(long.ends[0], long.ends[1], end));
        let point = short.ends[0] + (short.ends[1] - short.ends[0]) * (from / (from - to));
        long.snapped(point)
    }

    /// Snaps `point` exactly onto the wall if the wall is axis-aligned.
    #[inline]
    pub fn snapped(&self, point: DVec2) -> DVec2 {
        DVec2::select(self.ends[0].cmpeq(self.ends[1]), self.ends[0], point)
    }
}

/// Returns `a × b`, with the exact sign and a relative error of at most 2⁻⁴⁰.
#[inline(always)]
pub(super) fn cross(a: DVec2, b: DVec2) -> f64 {
    /// The products' relative error of 2⁻⁵³ is 2⁻⁴⁰ of a difference that is this fraction of them.
    const MIN_RATIO: f64 = 1.0 / (1 << 13) as f64;
    /// Kahan's determinant is accurate to two rounding errors, regardless of cancellation.
    #[cold]
    #[inline(never)]
    fn compensated(a: DVec2, b: DVec2) -> f64 {
        let minus = a.y * b.x;
        a.x.mul_add(b.y, -minus) - a.y.mul_add(b.x, -minus)
    }
    let (plus, minus) = (a.x * b.y, a.y * b.x);
    if (plus - minus).abs() >= MIN_RATIO * (plus + minus).abs() {
        plus - minus
    } else {
        compensated(a, b)
    }
}

/// Returns twice the signed area of a triangle, with the exact sign: positive if counter-clockwise.
#[inline]
pub(super) fn orient(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    let coord = |point: DVec2| robust::Coord { x: point.x, y: point.y };
    robust::orient2d(coord(a), coord(b), coord(c))
}
