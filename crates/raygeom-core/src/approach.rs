use crate::{Ray, ShapeHit};

/// The result of intersecting a ray with a circle or a capsule.
#[derive(Clone, Copy)]
pub(crate) enum Approach {
    StartsTouching,
    /// The time of impact, as a multiple of the ray's direction.
    TouchesAt(f64),
    Misses,
}

impl Approach {
    /// Returns the hit if it is within `limit`. `contact` builds it from the time and distance.
    #[inline(always)]
    pub fn hit(
        self,
        ray: &Ray,
        limit: f32,
        contact: impl FnOnce(f64, f32) -> ShapeHit,
    ) -> Option<ShapeHit> {
        match self {
            Self::StartsTouching => Some(ShapeHit::inside(ray)),
            Self::TouchesAt(time) => {
                let distance = ray.distance_at(time).filter(|&distance| distance <= limit)?;
                Some(contact(time, distance))
            }
            Self::Misses => None,
        }
    }
}
