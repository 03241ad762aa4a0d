//! Between a file's own coordinates and a scene's.

use crate::projection::Projection;
use glam::{DVec2, DVec3};
use raygeom_scene::Vec2;
use std::fmt;

/// The direction in which +y points when a scene is drawn. Queries do not depend on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum YAxis {
    /// +y points up, as in mathematics and on maps. This is the default.
    #[default]
    Up,
    /// +y points down, as in images, SVG and Tiled.
    Down,
}

/// The conversion between a file's coordinates and its scene's coordinates.
///
/// For most files it is the identity. For a file in lon/lat or Mercator, the scene is in ground
/// metres from a local origin, and the frame converts both ways in `f64`. Rounding a position to
/// `f32` then moves it by under 1.5 mm within 20 km of that origin. A projected map or a grid that
/// lies far from (0, 0) is translated to a local origin.
///
/// ```
/// use raygeom_io::{OccupancyGrid, Options};
///
/// // `f32` is too coarse for these UTM coordinates, so the scene gets a local origin.
/// let grid = OccupancyGrid::new(1, [true]).with_origin([500_000.0, 5_700_000.0], 0.0);
/// let frame = grid.open(&Options::default())?.frame;
/// let point = frame.to_scene([500_000.25, 5_700_003.0]);
/// assert_eq!(point.to_array(), [0.25, 3.0]);
/// assert_eq!(frame.to_file(point), [500_000.25, 5_700_003.0]);
/// # Ok::<(), raygeom_io::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    y_axis: YAxis,
    pub(crate) origin: Origin,
    /// The axes at an origin on the earth, which would take four sines and cosines for each conversion.
    site: Site,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Origin {
    #[default]
    Same,
    /// The file's position of the scene's (0, 0), in a projection such as UTM.
    Offset([f64; 2]),
    /// The longitude and latitude, in degrees, at which the scene's plane touches the earth, and
    /// how the file writes a place.
    OnEarth([f64; 2], Projection),
}

impl Frame {
    /// Creates an identity frame, in which file and scene coordinates are equal.
    pub fn new(y_axis: YAxis) -> Self {
        Self { y_axis, ..Self::default() }
    }

    pub(crate) fn with_origin(self, origin: Origin) -> Self {
        let site =
            if let Origin::OnEarth(place, _) = origin { Site::at(place) } else { Site::default() };
        Self { origin, site, ..self }
    }

    /// Returns the direction in which +y points when the scene is drawn.
    pub fn y_axis(&self) -> YAxis {
        self.y_axis
    }

    /// True if file and scene coordinates are equal, so that no conversion is needed.
    #[inline]
    pub fn is_identity(&self) -> bool {
        self.origin == Origin::Same
    }

    /// True if the file's positions are longitude and latitude.
    #[inline]
    pub fn is_lon_lat(&self) -> bool {
        matches!(self.origin, Origin::OnEarth(_, Projection::Degrees | Projection::Grads))
    }

    /// True if the scene is in ground metres on a plane tangent to the earth, as for a file in
    /// lon/lat or Mercator.
    #[inline]
    pub fn is_on_earth(&self) -> bool {
        matches!(self.origin, Origin::OnEarth(..))
    }

    /// Converts a position from file coordinates to scene coordinates. In lon/lat, longitude comes
    /// first.
    ///
    /// Returns NaN for a latitude beyond ±90°, or a position on the far half of the earth from the
    /// scene's origin.
    #[inline]
    pub fn to_scene(&self, position: [f64; 2]) -> Vec2 {
        let point = match self.origin {
            Origin::Same => position.into(),
            Origin::Offset(origin) => DVec2::from(position) - DVec2::from(origin),
            Origin::OnEarth(_, projection) => {
                self.site.project(projection.to_degrees(position.into()).into())
            }
        };
        point.as_vec2()
    }

    /// Converts a point from scene coordinates to file coordinates. In lon/lat, longitude comes
    /// first.
    #[inline]
    pub fn to_file(&self, point: impl Into<Vec2>) -> [f64; 2] {
        let point = point.into().as_dvec2();
        match self.origin {
            Origin::Same => point.into(),
            Origin::Offset(origin) => (point + DVec2::from(origin)).into(),
            Origin::OnEarth(_, projection) => {
                projection.to_file(self.site.unproject(point).into()).into()
            }
        }
    }

    /// Converts a direction from the file's axes to the scene's, at the scene point `at`.
    ///
    /// In lon/lat and Mercator, `direction` is (east, north), and is rotated to allow for the
    /// convergence of meridians. In any other frame it is returned unchanged.
    #[inline]
    pub fn direction_to_scene(&self, at: impl Into<Vec2>, direction: impl Into<Vec2>) -> Vec2 {
        turned(direction.into(), self.east_at(at.into()))
    }

    /// Converts a direction, such as a hit's normal, from the scene's axes to the file's, at the
    /// scene point `at`.
    ///
    /// In lon/lat and Mercator, the result is (east, north). In any other frame the direction is
    /// returned unchanged.
    #[inline]
    pub fn direction_to_file(&self, at: impl Into<Vec2>, direction: impl Into<Vec2>) -> Vec2 {
        turned(direction.into(), self.east_at(at.into()).map(|east| DVec2::new(east.x, -east.y)))
    }

    #[inline]
    fn east_at(&self, point: Vec2) -> Option<DVec2> {
        let site = self.is_on_earth().then_some(&self.site)?;
        // East is at right angles to the earth's axis and to the place's offset from it.
        site.flatten(DVec3::Z.cross(site.place_under(point.as_dvec2()))).try_normalize()
    }
}

#[inline]
fn turned(direction: Vec2, rotation: Option<DVec2>) -> Vec2 {
    rotation.map_or(direction, |rotation| rotation.rotate(direction.as_dvec2()).as_vec2())
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.origin, self.y_axis) {
            (Origin::Same, YAxis::Up) => f.write_str("the file's own, y up"),
            (Origin::Same, YAxis::Down) => f.write_str("the file's own, y down"),
            (Origin::Offset([x, y]), _) => write!(f, "projected, about {x}, {y}"),
            (Origin::OnEarth(origin, projection), _) => {
                let [x, y] = projection.to_file(origin.into()).into();
                match projection {
                    Projection::Degrees => write!(f, "lon/lat about {x}, {y}"),
                    Projection::Grads => write!(f, "lon/lat in grads about {x:.5}, {y:.5}"),
                    Projection::Mercator(_) => write!(f, "Mercator about {x:.0}, {y:.0}"),
                }
            }
        }
    }
}

/// WGS 84: the equator's radius in metres, and the square of the poles' radius over it.
pub(crate) const EQUATOR: f64 = 6_378_137.0;
pub(crate) const SQUASH: f64 = (1.0 - 1.0 / 298.257_223_563) * (1.0 - 1.0 / 298.257_223_563);

/// A place on the ellipsoid with its local axes, in earth-centred metres.
///
/// The scene is the plane that touches there, and places drop straight onto it. At a distance d
/// from the site, lengths shrink by at most d²/2R²: 5 mm a kilometre at 20 km.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Site {
    position: DVec3,
    east: DVec3,
    north: DVec3,
    up: DVec3,
}

impl Site {
    fn at([lon, lat]: [f64; 2]) -> Self {
        let (sin_lon, cos_lon) = libm::sincos(lon.to_radians());
        let (sin_lat, cos_lat) = libm::sincos(lat.to_radians());
        let up = DVec3::new(cos_lat * cos_lon, cos_lat * sin_lon, sin_lat);
        let east = DVec3::new(-sin_lon, cos_lon, 0.0);
        let radius = EQUATOR / (1.0 - (1.0 - SQUASH) * sin_lat * sin_lat).sqrt();
        Self {
            position: up * DVec3::new(1.0, 1.0, SQUASH) * radius,
            east,
            north: up.cross(east),
            up,
        }
    }

    fn flatten(&self, vector: DVec3) -> DVec2 {
        DVec2::new(vector.dot(self.east), vector.dot(self.north))
    }

    fn project(&self, lon_lat: [f64; 2]) -> DVec2 {
        let place = Self::at(lon_lat);
        let is_in_sight = lon_lat[1].abs() <= 90.0 && place.up.dot(self.up) > 0.0;
        if is_in_sight { self.flatten(place.position - self.position) } else { DVec2::NAN }
    }

    fn unproject(&self, point: DVec2) -> [f64; 2] {
        let place = self.place_under(point);
        [
            libm::atan2(place.y, place.x),
            libm::atan2(place.z, SQUASH * libm::hypot(place.x, place.y)),
        ]
        .map(f64::to_degrees)
    }

    fn place_under(&self, point: DVec2) -> DVec3 {
        // Under this product the ellipsoid is a sphere, so dropping onto it is a quadratic.
        let dot = |a: DVec3, b: DVec3| a.x * b.x + a.y * b.y + a.z * b.z / SQUASH;
        let offset = self.east * point.x + self.north * point.y;
        let above = self.position + offset;
        // The offset is tangent, so it alone measures how far outside the point is.
        let (outside, slope) = (dot(offset, offset), dot(above, self.up));
        let drop = outside / (slope + (slope * slope - dot(self.up, self.up) * outside).sqrt());
        above - self.up * drop
    }
}
