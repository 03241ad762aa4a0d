use crate::error::check_points;
use crate::outline::{Outline, Path, Topology};
use crate::{GeometryError, Segment};
use glam::Vec2;

/// A chain of segments with zero thickness. It has no interior, even if its ends coincide.
///
/// Convert it to a [`Shape`](crate::Shape) to cast rays at it.
#[derive(Clone, Debug, PartialEq)]
pub struct Polyline(Path);

impl Polyline {
    /// Creates a polyline through the points, in order. A single point is allowed.
    ///
    /// # Errors
    /// If there are no points, or a coordinate is not finite or is beyond ±10¹².
    pub fn new(points: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self, GeometryError> {
        Ok(Self(Path::chain(check_points(points)?)))
    }

    /// Returns the points as they were given.
    pub fn vertices(&self) -> &[Vec2] {
        self.0.vertices()
    }

    #[inline]
    pub(crate) fn outline(&self) -> Outline<'_> {
        self.0.outline(Topology::Chain)
    }
}

impl From<Segment> for Polyline {
    fn from(segment: Segment) -> Self {
        Self(Path::chain(segment.points().into()))
    }
}
