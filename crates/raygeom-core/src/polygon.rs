use crate::GeometryError;
use crate::error::check_points;
use crate::outline::{Outline, Path, Topology};
use alloc::vec::Vec;
use core::iter::once;
use glam::Vec2;

/// A solid polygon with any number of vertices. It may be concave, have holes, and wind either way.
///
/// The interior is given by the even-odd rule, so self-intersecting rings are allowed. The boundary
/// is part of the polygon. Edges are numbered through the outer ring, then each hole.
///
/// Convert it to a [`Shape`](crate::Shape) to cast rays at it.
///
/// ```
/// use raygeom_core::{Polygon, Shape};
///
/// let walls = [[0.0, 0.0], [9.0, 0.0], [9.0, 9.0], [0.0, 9.0]];
/// let courtyard = [[3.0, 3.0], [6.0, 3.0], [6.0, 6.0], [3.0, 6.0]];
/// let building = Shape::from(Polygon::from_rings([walls, courtyard])?);
/// assert!(building.contains([1.0, 1.0]));
/// assert!(!building.contains([4.0, 4.0]));
/// # Ok::<(), raygeom_core::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Polygon(Path);

impl Polygon {
    /// Creates a polygon without holes. Trailing points that repeat the first are dropped.
    ///
    /// # Errors
    /// If there are no points, or a coordinate is not finite or is beyond ±10¹².
    pub fn new(ring: impl IntoIterator<Item: Into<Vec2>>) -> Result<Self, GeometryError> {
        Ok(Self(Path::ring(check_ring(ring)?)))
    }

    /// Creates a polygon from its outer ring followed by its holes. In each ring, trailing points
    /// that repeat the first are dropped.
    ///
    /// # Errors
    /// If there are no rings, a ring has no points, or a coordinate is not finite or is beyond
    /// ±10¹².
    pub fn from_rings(
        rings: impl IntoIterator<Item: IntoIterator<Item: Into<Vec2>>>,
    ) -> Result<Self, GeometryError> {
        let mut rings = rings.into_iter().map(check_ring).peekable();
        let outer = rings.next().ok_or(GeometryError::NoPoints)??;
        if rings.peek().is_none() {
            return Ok(Self(Path::ring(outer)));
        }
        Ok(Self(Path::rings(once(Ok(outer)).chain(rings).collect::<Result<_, _>>()?)))
    }

    /// Returns the vertices of the outer ring, followed by those of each hole.
    pub fn vertices(&self) -> &[Vec2] {
        self.0.vertices()
    }

    /// Returns the outer ring, then each hole.
    pub fn rings(&self) -> impl Iterator<Item = &[Vec2]> {
        self.0.each_ring()
    }

    pub(crate) fn mapped(&self, map: impl Fn(Vec2) -> Vec2) -> Result<Self, GeometryError> {
        // `from_rings` would drop closing vertices that rounding merges, and renumber the edges.
        let rings = self.rings().map(|ring| check_points(ring.iter().map(|&point| map(point))));
        Ok(Self(Path::rings(rings.collect::<Result<_, _>>()?)))
    }

    #[inline]
    pub(crate) fn outline(&self) -> Outline<'_> {
        self.0.outline(Topology::Rings)
    }
}

fn check_ring(ring: impl IntoIterator<Item: Into<Vec2>>) -> Result<Vec<Vec2>, GeometryError> {
    let mut ring = check_points(ring)?;
    while matches!(ring[..], [first, .., last] if first == last) {
        ring.pop();
    }
    Ok(ring)
}
