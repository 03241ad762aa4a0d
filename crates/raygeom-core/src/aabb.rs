use crate::GeometryError;
use crate::error::{check_point, check_vertex};
use crate::exact::Side;
use bytemuck::NoUninit;
use glam::Vec2;

/// An axis-aligned bounding box, boundary included. Its width and height may be zero.
///
/// Viewed as bytes, the layout is min x, min y, max x, max y.
#[derive(Clone, Copy, Debug, PartialEq, NoUninit)]
#[repr(C)]
pub struct Aabb {
    min: Vec2,
    max: Vec2,
}

/// Creates a box without validation. The corners must be finite, with `min <= max`.
#[inline(always)]
pub fn unchecked_aabb(min: Vec2, max: Vec2) -> Aabb {
    Aabb { min, max }
}

impl Aabb {
    /// Creates a box from its minimum and maximum corners.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond ±10¹², or `min` exceeds `max` on either axis.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Result<Self, GeometryError> {
        let (min, max) = (check_point("min", min)?, check_point("max", max)?);
        match (0..2).find(|&axis| min[axis] > max[axis]) {
            Some(axis) => Err(GeometryError::Inverted(min[axis], max[axis])),
            None => Ok(Self { min, max }),
        }
    }

    /// Returns the bounding box of the points.
    ///
    /// # Errors
    /// If there are no points, or a coordinate is not finite or is beyond ±10¹².
    pub fn from_points(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self, GeometryError> {
        let mut boxes = points.into_iter().map(|point| check_vertex(point.into()).map(Self::at));
        let first = boxes.next().ok_or(GeometryError::NoPoints)??;
        boxes.try_fold(first, |all, next| Ok(all.union(&next?)))
    }

    #[inline]
    pub(crate) fn at(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    /// Returns this box expanded to include `points`.
    #[inline]
    pub(crate) fn including(self, points: &[Vec2]) -> Self {
        points.iter().fold(self, |all, &point| all.union(&Self::at(point)))
    }

    /// Returns the corner with the minimum x and y.
    #[inline]
    pub fn min(&self) -> Vec2 {
        self.min
    }

    /// Returns the corner with the maximum x and y.
    #[inline]
    pub fn max(&self) -> Vec2 {
        self.max
    }

    /// Returns the centre of the box.
    #[inline]
    pub fn center(&self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Returns the width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Returns the corners, counter-clockwise (with y up) from [`min`](Self::min).
    #[inline]
    pub fn corners(&self) -> [Vec2; 4] {
        let Self { min, max } = *self;
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
    }

    /// Returns the smallest box that contains both boxes.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// True if the point is inside the box or on its boundary.
    #[inline]
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        self.overlaps(&Self::at(point.into()))
    }

    /// True if the boxes overlap or touch.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// True if a line intersects the box. `side` classifies a point against that line.
    pub(crate) fn straddles(&self, side: impl Fn(Vec2) -> Side) -> bool {
        let sides = self.corners().map(side);
        sides != [Side::Left; 4] && sides != [Side::Right; 4]
    }

    /// Returns the box expanded by `margin` on every side, rounded outward.
    pub(crate) fn padded(&self, margin: f32) -> Self {
        Self {
            min: (self.min - margin).map(f32::next_down),
            max: (self.max + margin).map(f32::next_up),
        }
    }
}
