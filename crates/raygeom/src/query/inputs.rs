//! Points, rays, poses and viewpoints in a map's own coordinates.
//!
//! Each is validated and converted once. It borrows the map, because an edit may move the origin.

use crate::map::{convert_pose, convert_position};
use crate::{Frame, GeometryError, Map, MapError, Pose, Ray, Vec2, Viewpoint};
use glam::DVec2;

/// A position that is valid in a map. See [`Map::locate`].
#[derive(Clone, Copy, Debug)]
pub struct MapPoint<'a> {
    pub(super) frame: &'a Frame,
    position: [f64; 2],
    pub(super) local: Vec2,
}

impl<T> Map<T> {
    /// Returns the point at a position in the source's coordinates. In lon/lat, longitude comes first.
    ///
    /// # Errors
    /// If the position is not finite, is over 10¹² from the origin, or is not on the map's half of the earth.
    #[inline(always)]
    pub fn locate(&self, position: [f64; 2]) -> Result<MapPoint<'_>, MapError> {
        let local = if self.is_floating() {
            convert_position(&self.get_frame_at(position), position)?
        } else {
            convert_position(self.frame(), position)?
        };
        Ok(MapPoint { frame: self.frame(), position, local })
    }
}

impl MapPoint<'_> {
    /// Returns the position in the source's coordinates.
    #[inline]
    pub fn position(&self) -> [f64; 2] {
        self.position
    }

    /// Returns the point in the scene's coordinates.
    #[inline]
    pub fn local(&self) -> Vec2 {
        self.local
    }
}

/// A [`Ray`] in a map's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct MapRay<'a> {
    pub(super) origin: MapPoint<'a>,
    aim: Aim,
    max_distance: f32,
}

#[derive(Clone, Copy, Debug)]
enum Aim {
    Direction(Vec2),
    End(Vec2),
}

/// Converts a direction to `f32`. One that would overflow or underflow is scaled first, and any other keeps its ratio.
#[inline]
fn narrow_direction(direction: DVec2) -> Vec2 {
    let size = direction.abs().max_element();
    if (1e-10..1e10).contains(&size) { direction } else { direction / size }.as_vec2()
}

impl<'a> MapRay<'a> {
    /// Creates an unbounded ray. The direction need not be normalised. In lon/lat and Mercator it is (east, north).
    ///
    /// # Errors
    /// If the direction is zero or is not finite.
    #[inline(always)]
    pub fn new(origin: MapPoint<'a>, direction: [f64; 2]) -> Result<Self, MapError> {
        let [x, y] = direction;
        if !DVec2::new(x, y).is_finite() || direction == [0.0; 2] {
            return Err(MapError::new(
                "direction",
                format_args!("({x:?}, {y:?}) is zero or is not finite"),
            ));
        }
        let direction =
            origin.frame.direction_to_scene(origin.local, narrow_direction(direction.into()));
        Ok(Self { origin, aim: Aim::Direction(direction), max_distance: f32::INFINITY })
    }

    /// Creates the segment between two points. If they are equal, it tests that point.
    #[inline(always)]
    pub fn between(start: MapPoint<'a>, end: MapPoint<'a>) -> Self {
        Self { origin: start, aim: Aim::End(end.local), max_distance: f32::INFINITY }
    }

    /// Limits the ray to a distance, inclusive. A segment cannot become longer.
    ///
    /// # Errors
    /// If the distance is negative or NaN.
    #[inline(always)]
    pub fn with_max_distance(self, max_distance: f64) -> Result<Self, MapError> {
        if max_distance >= 0.0 {
            Ok(Self { max_distance: max_distance as f32, ..self })
        } else {
            Err(MapError::new("max_distance", format_args!("{max_distance} is negative or NaN")))
        }
    }

    /// Returns the ray in the scene's coordinates.
    #[inline]
    pub fn to_local(&self) -> Ray {
        self.to_snapped(|point| point)
    }

    /// Returns the ray in the scene's coordinates, after `snap` has moved each of its ends.
    #[inline(always)]
    pub(super) fn to_snapped(self, snap: impl Fn(Vec2) -> Vec2) -> Ray {
        let origin = snap(self.origin.local);
        let ray = match self.aim {
            Aim::Direction(direction) => Ray::new(origin, direction),
            Aim::End(end) => Ray::between(origin, snap(end)),
        };
        ray.and_then(|ray| ray.with_max_distance(self.max_distance))
            .expect("the constructors validated the ray")
    }
}

/// The position and heading of a sensor or a footprint, in a map's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct MapPose<'a> {
    point: MapPoint<'a>,
    pub(super) local: Pose,
}

impl<'a> MapPose<'a> {
    /// Creates a pose. The heading is in radians from the source's +x, or from east, toward +y.
    ///
    /// # Errors
    /// If the heading is not finite.
    #[inline]
    pub fn new(point: MapPoint<'a>, heading: f64) -> Result<Self, MapError> {
        let local = convert_pose(point.frame, point.local, heading);
        Ok(Self { point, local: local.map_err(MapError::attribute_to("heading"))? })
    }

    /// Returns the pose of a sensor that has the pose `mount` on a robot that has this one.
    ///
    /// # Errors
    /// If the sensor would be over 10¹² from the origin.
    #[inline]
    pub fn with_mount(self, mount: Pose) -> Result<Self, MapError> {
        if mount == Pose::IDENTITY {
            return Ok(self);
        }
        let local = Pose::new(
            self.local.transform_point(mount.position()),
            self.local.angle() + mount.angle(),
        );
        Ok(Self { local: local.map_err(MapError::attribute_to("mount"))?, ..self })
    }

    /// Returns the point that the pose was created at.
    pub fn point(&self) -> MapPoint<'a> {
        self.point
    }

    /// Returns the pose in the scene's coordinates.
    #[inline]
    pub fn local(&self) -> Pose {
        self.local
    }
}

/// The heading is 0.
impl<'a> From<MapPoint<'a>> for MapPose<'a> {
    fn from(point: MapPoint<'a>) -> Self {
        Self::new(point, 0.0).expect("a located point is in range")
    }
}

/// A [`Viewpoint`] in a map's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct MapViewpoint<'a> {
    pub(super) pose: MapPose<'a>,
    local: Viewpoint,
}

impl<'a> MapViewpoint<'a> {
    /// Creates a viewpoint at a [`MapPoint`] or a [`MapPose`], which sees all round without limit.
    pub fn new(pose: impl Into<MapPose<'a>>) -> Self {
        let pose = pose.into();
        Self { pose, local: Viewpoint::new(pose.local.position()).expect("a pose is in range") }
    }

    /// Limits how far it sees.
    ///
    /// # Errors
    /// If the range is negative or NaN.
    pub fn with_range(self, range: f64) -> Result<Self, MapError> {
        self.replace_local("range", self.local.with_range(range as f32))
    }

    /// Limits it to a cone of this angle, in radians, centred on its heading. A full turn is no limit.
    ///
    /// # Errors
    /// If the angle is not from 0 to 2π.
    pub fn with_field_of_view(self, radians: f64) -> Result<Self, MapError> {
        if radians as f32 == std::f32::consts::TAU && self.local.cone().is_none() {
            return Ok(self);
        }
        self.replace_local(
            "field_of_view",
            self.local.with_cone(self.pose.local.angle(), radians as f32),
        )
    }

    /// Sets the greatest distance between an arc and the chords that replace it.
    ///
    /// # Errors
    /// If the tolerance is not finite and positive.
    pub fn with_tolerance(self, tolerance: f64) -> Result<Self, MapError> {
        self.replace_local("tolerance", self.local.with_tolerance(tolerance as f32))
    }

    fn replace_local(
        self,
        parameter: &'static str,
        local: Result<Viewpoint, GeometryError>,
    ) -> Result<Self, MapError> {
        Ok(Self { local: local.map_err(MapError::attribute_to(parameter))?, ..self })
    }

    /// Returns the viewpoint in the scene's coordinates, after `snap` has moved it.
    pub(super) fn to_snapped(self, snap: impl Fn(Vec2) -> Vec2) -> Viewpoint {
        let position = snap(self.local.position());
        if position == self.local.position() {
            return self.local;
        }
        let copy_to_position = || {
            let mut viewpoint = Viewpoint::new(position)?.with_range(self.local.range())?;
            if let Some((heading, field_of_view)) = self.local.cone() {
                viewpoint = viewpoint.with_cone(heading, field_of_view)?;
            }
            self.local.tolerance().into_iter().try_fold(viewpoint, Viewpoint::with_tolerance)
        };
        copy_to_position().expect("snapping keeps a point in range")
    }
}
