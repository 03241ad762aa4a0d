//! Many beams from one point: lidar scans, and sight lines to many targets.
//!
//! Dense beams are rasterised into a one-dimensional [`depth_buffer`]. The BVH is traversed once, nearest box
//! first ([`draw`]). Each edge is tested against the beams that point at it ([`bearing`]), sixteen at a time
//! ([`coverage`]), and only the nearest edge on each beam gets the exact formula. Sparse fans from nearby poses
//! go through the BVH in [`packet`]s, and any others in waves. [`scan`] and [`sight`] choose between these.

mod bearing;
mod coverage;
mod depth_buffer;
mod directions;
mod draw;
mod packet;
mod scan;
mod sensor;
mod sight;
mod wedge;

pub use sensor::Sensor;

// Views cull their boxes in the same way.
pub(crate) use bearing::{BinFinder, Bins};
pub(crate) use coverage::{BoxInverseDepth, MAX_INVERSE_DEPTH, back_facing_edges};
pub(crate) use wedge::{WedgeTest, Wedges};

use crate::{GeometryError, Pose, Ray, Vec2};
use directions::SortedBeams;
use glam::DVec2;
use raygeom_core::internal::{
    check_finite, check_length, rotation_of, snap_angle, unchecked_ray, unit_vector,
};
use std::f64::consts::TAU;

const MAX_BEAMS: usize = 1 << 20;

/// The beam angles and range limits of a lidar or a similar sensor.
///
/// Create a fan once, then scan from any pose with [`Query::scan`](crate::Query::scan) or
/// [`Query::scan_ranges`](crate::Query::scan_ranges).
///
/// ```
/// use raygeom_scene::{Aabb, Fan, Object, Pose, Scene};
///
/// let scene = Scene::build([Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, "wall")]);
/// let lidar = Fan::full_circle(360)?.with_range(0.1, 30.0)?;
///
/// let mut ranges = Vec::new();
/// scene.query().scan_ranges(&lidar, Pose::new([1.0, 0.0], 0.0)?, &mut ranges);
/// assert_eq!((ranges[0], ranges[180]), (3.0, f32::INFINITY));
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Fan {
    /// Each beam's direction at a heading of zero.
    directions: Vec<DVec2>,
    sorted: SortedBeams,
    /// The first beam's angle from the heading and the angle between neighbours, in radians.
    first_angle: f64,
    step: f64,
    min_range: f32,
    max_range: f32,
}

impl Fan {
    /// Creates a 360° fan: beam `i` points `i / beams` of a turn from the sensor's heading, toward
    /// +y.
    ///
    /// # Errors
    /// If `beams` is not from 1 to 2²⁰.
    pub fn full_circle(beams: usize) -> Result<Self, GeometryError> {
        Self::spread(beams, 0.0, TAU / beams as f64)
    }

    /// Creates a fan of beams spread evenly over `field_of_view` radians, centred on the sensor's
    /// heading and including both ends.
    ///
    /// A single beam points along the heading. Over a full turn the first and last beams coincide,
    /// which [`full_circle`](Self::full_circle) avoids.
    ///
    /// # Errors
    /// If `beams` is not from 1 to 2²⁰, or the field of view is not from 0 to 2π.
    pub fn new(beams: usize, field_of_view: f32) -> Result<Self, GeometryError> {
        let gaps = beams.saturating_sub(1) as f64;
        Self::spread(beams, gaps / 2.0, check_field_of_view(field_of_view)? / gaps.max(1.0))
    }

    /// Creates a fan with one beam at each angle, in radians from the sensor's heading toward +y.
    ///
    /// The angles may be unevenly spaced and in any order. A scan's results are in that order.
    ///
    /// # Errors
    /// If the number of angles is not from 1 to 2²⁰, or an angle is not finite.
    pub fn from_angles(angles: impl IntoIterator<Item = f32>) -> Result<Self, GeometryError> {
        let angles = angles.into_iter().map(|angle| check_finite("angle", angle).map(snap_angle));
        let angles = angles.collect::<Result<Vec<_>, _>>()?;
        let gaps = check_beam_count(angles.len())? - 1;
        let step = (angles[gaps] - angles[0]) / gaps.max(1) as f64;
        Ok(Self::at_angles(angles.iter().copied(), angles[0], step))
    }

    /// Measures angles from the index `ahead`, which keeps the forward beam exact and a narrow fan symmetric.
    fn spread(beams: usize, ahead: f64, step: f64) -> Result<Self, GeometryError> {
        let angles = (0..check_beam_count(beams)?).map(|i| (i as f64 - ahead) * step);
        Ok(Self::at_angles(angles, 0.0 - ahead * step, step))
    }

    fn at_angles(angles: impl Iterator<Item = f64>, first_angle: f64, step: f64) -> Self {
        let directions: Vec<_> = angles.map(unit_vector).collect();
        let sorted = SortedBeams::new(&directions);
        Self { directions, sorted, first_angle, step, min_range: 0.0, max_range: f32::INFINITY }
    }

    /// Sets the minimum and maximum range of the beams, in world units. The defaults are 0 and
    /// infinity.
    ///
    /// Beams end at `max`. An object nearer than `min` still blocks a beam, and
    /// [`Query::scan_ranges`](crate::Query::scan_ranges) reports it as -∞.
    ///
    /// # Errors
    /// If `min` or `max` is negative or NaN, or `min` exceeds `max`.
    pub fn with_range(self, min: f32, max: f32) -> Result<Self, GeometryError> {
        let (min_range, max_range) =
            (check_length("min_range", min)?, check_length("max_range", max)?);
        if min > max {
            Err(GeometryError::Inverted(min, max))
        } else {
            Ok(Self { min_range, max_range, ..self })
        }
    }

    /// Returns the number of beams.
    pub fn beams(&self) -> usize {
        self.directions.len()
    }

    /// Returns the first beam's angle from the heading, in radians: ROS's `angle_min`.
    pub fn first_angle(&self) -> f32 {
        self.first_angle as f32
    }

    /// Returns the angle from each beam to the next, in radians: ROS's `angle_increment`. If the
    /// beams are unevenly spaced, this is the mean.
    pub fn angle_step(&self) -> f32 {
        self.step as f32
    }

    /// Returns the minimum range, in world units: ROS's `range_min`. The default is 0.
    ///
    /// [`Query::scan_ranges`](crate::Query::scan_ranges) reports a nearer hit as -∞.
    pub fn min_range(&self) -> f32 {
        self.min_range
    }

    /// Returns the distance at which the beams end, in world units: ROS's `range_max`. The default
    /// is infinity.
    pub fn max_range(&self) -> f32 {
        self.max_range
    }

    /// Returns each beam as a ray, for a sensor at `pose`. Casting the rays one by one gives
    /// exactly the results of [`Query::scan`](crate::Query::scan).
    pub fn rays(&self, pose: Pose) -> impl ExactSizeIterator<Item = Ray> {
        (0..self.beams()).map(move |beam| self.ray(&pose, beam))
    }

    #[inline(always)]
    fn ray(&self, pose: &Pose, beam: usize) -> Ray {
        let direction = beam_direction(rotation_of(pose), self.directions[beam]);
        unchecked_ray(pose.position(), direction, direction.as_dvec2().length(), self.max_range)
    }
}

/// Returns a beam's direction exactly as it is cast, given the cosine and sine of the sensor's heading.
#[inline(always)]
fn beam_direction(rotation: DVec2, local: DVec2) -> Vec2 {
    rotation.rotate(local).as_vec2()
}

fn check_beam_count(beams: usize) -> Result<usize, GeometryError> {
    if (1..=MAX_BEAMS).contains(&beams) { Ok(beams) } else { Err(GeometryError::BeamCount(beams)) }
}

/// Validates an angle from 0 to 2π, and converts it to `f64`.
pub(crate) fn check_field_of_view(radians: f32) -> Result<f64, GeometryError> {
    let width = snap_angle(check_finite("field_of_view", radians)?);
    if (0.0..=TAU).contains(&width) { Ok(width) } else { Err(GeometryError::FieldOfView(radians)) }
}
