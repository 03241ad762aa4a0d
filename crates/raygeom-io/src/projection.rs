//! How a file writes a place on the earth.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The coordinates in which distances would be wrong unless they went through lon/lat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Projection {
    /// Longitude and latitude in degrees.
    #[default]
    Degrees,
    /// Longitude and latitude at 400 to a turn, as in the old French systems.
    Grads,
    Mercator(Mercator),
}

/// A normal Mercator projection. Longitudes count from its central meridian, since no distance depends
/// on which that is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Mercator {
    /// The file's units for each radian of longitude.
    pub radius: f64,
    /// It is 0 for Web Mercator, which uses the formulas for a sphere.
    pub eccentricity: f64,
    /// The false easting and northing.
    pub false_origin: [f64; 2],
}

impl Projection {
    /// A position in the file as longitude and latitude in degrees.
    pub fn to_degrees(self, position: DVec2) -> DVec2 {
        match self {
            Self::Degrees => position,
            Self::Grads => position * 0.9,
            Self::Mercator(mercator) => mercator.inverse(position).map(f64::to_degrees),
        }
    }

    /// Longitude and latitude in degrees as a position in the file.
    pub fn to_file(self, lon_lat: DVec2) -> DVec2 {
        match self {
            Self::Degrees => lon_lat,
            Self::Grads => lon_lat / 0.9,
            Self::Mercator(mercator) => mercator.forward(lon_lat.map(f64::to_radians)),
        }
    }

    /// How much the file's x grows in one turn round the earth.
    pub fn period(self) -> f64 {
        match self {
            Self::Degrees => 360.0,
            Self::Grads => 400.0,
            Self::Mercator(mercator) => TAU * mercator.radius,
        }
    }
}

/// The northing is `radius` times the isometric latitude, ψ = asinh(tan φ) − e·atanh(e·sin φ).
impl Mercator {
    pub fn is_valid(&self) -> bool {
        self.radius > 0.0 && (0.0..0.1).contains(&self.eccentricity)
    }

    fn ellipsoid_term(&self, latitude: f64) -> f64 {
        self.eccentricity * libm::atanh(self.eccentricity * libm::sin(latitude))
    }

    fn forward(&self, radians: DVec2) -> DVec2 {
        let isometric = libm::asinh(libm::tan(radians.y)) - self.ellipsoid_term(radians.y);
        DVec2::new(radians.x, isometric) * self.radius + DVec2::from(self.false_origin)
    }

    fn inverse(&self, position: DVec2) -> DVec2 {
        let DVec2 { x, y: isometric } = (position - DVec2::from(self.false_origin)) / self.radius;
        // Each fixed-point step cuts the error by e² ≈ 1/150, so seven reach the precision of `f64`.
        let steps = if self.eccentricity == 0.0 { 1 } else { 7 };
        let step = |latitude, _| libm::atan(libm::sinh(isometric + self.ellipsoid_term(latitude)));
        DVec2::new(x, (0..steps).fold(0.0, step))
    }
}
