use crate::error::check_radius;
use crate::{GeometryError, Ray};

/// A circle swept along a ray (a circle cast), such as a wide bullet or a round robot.
///
/// Sweeps are computed in `f64`. The result is correct for a radius that differs from the given one
/// by at most 10⁻⁹ of the distance to the shape. A zero radius gives an exact ray cast.
///
/// ```
/// use raygeom_core::{Aabb, Ray, Shape, ThickRay};
///
/// let wall = Shape::from(Aabb::new([4.0, -1.0], [5.0, 1.0])?);
/// let ball = ThickRay::new(Ray::new([0.0, 0.0], [1.0, 0.0])?, 0.5)?;
/// let hit = wall.sweep(&ball).unwrap();
/// assert_eq!((hit.distance, hit.point.to_array()), (3.5, [4.0, 0.0]));
/// # Ok::<(), raygeom_core::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThickRay {
    ray: Ray,
    radius: f32,
}

impl ThickRay {
    /// Creates a swept circle of `radius` world units, whose centre follows `ray`.
    ///
    /// # Errors
    /// If the radius is negative, is not finite or exceeds 10¹².
    #[inline]
    pub fn new(ray: Ray, radius: f32) -> Result<Self, GeometryError> {
        Ok(Self { ray, radius: check_radius(radius)? })
    }

    /// Returns the path of the circle's centre.
    #[inline]
    pub fn ray(&self) -> &Ray {
        &self.ray
    }

    /// Returns the circle's radius.
    #[inline]
    pub fn radius(&self) -> f32 {
        self.radius
    }
}

impl From<Ray> for ThickRay {
    #[inline]
    fn from(ray: Ray) -> Self {
        Self { ray, radius: 0.0 }
    }
}
