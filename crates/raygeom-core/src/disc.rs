//! Ray intersection with a circle or a capsule's cap.
//!
//! With c = centre - origin and d the direction, |t·d - c|² = r² has the smaller root t = (d·c -
//! √D) / d·d, where D = r²(d·d) - (d × c)². Multiplying by the conjugate d·c + √D gives t = (c·c -
//! r²) / (d·c + √D), which avoids cancellation when the origin is near the boundary. The signs of
//! c·c - r², d·c and D decide hit or miss, and each is computed exactly.

use crate::approach::Approach;
use crate::exact::{
    ExactVector, cross, difference_of_products, difference_of_squares, dot, filtered_difference,
    sqrt, vector,
};
use crate::{Circle, Ray};
use glam::{DVec2, Vec2};

impl Circle {
    /// Returns the radius as the vector (r, 0), the form that the exact products take.
    #[inline(always)]
    pub(crate) fn radius_vector(&self) -> ExactVector {
        vector(Vec2::ZERO, Vec2::new(self.radius(), 0.0))
    }

    /// Returns the power of the point, c·c - r², which is positive outside the circle.
    #[inline(always)]
    pub(crate) fn power_of(&self, point: Vec2) -> f64 {
        difference_of_squares(vector(point, self.center()), self.radius_vector())
    }

    /// Finds the time at which the ray enters the circle.
    #[inline(always)]
    pub(crate) fn approach(&self, ray: &Ray) -> Approach {
        let toward_center = |point| dot(ray.vector(), vector(point, self.center()));
        let (power, along) = (self.power_of(ray.origin()), toward_center(ray.origin()));
        let (_, discriminant) = self.discriminant(ray);
        if power <= 0.0 {
            Approach::StartsTouching
        } else if (along <= 0.0) | (discriminant < 0.0) {
            Approach::Misses
        } else {
            let time = power / (along + sqrt(discriminant));
            Approach::TouchesAt(
                ray.correct_near_end(time, |end| {
                    self.power_of(end) > 0.0 && toward_center(end) > 0.0
                }),
            )
        }
    }

    /// Returns the unit normal at the entry point. The normal is built from its components along
    /// and across the ray, because `point - center` suffers cancellation for a distant circle.
    #[inline]
    pub(crate) fn normal_at_entry(&self, ray: &Ray) -> DVec2 {
        let ((across, discriminant), velocity) = (self.discriminant(ray), ray.velocity());
        let normal = velocity * -sqrt(discriminant) - velocity.perp() * across;
        normal.try_normalize().unwrap_or(-velocity / ray.speed())
    }

    /// Returns the time and outward normal at which the ray's line exits, or `None` for a miss.
    pub(crate) fn exit(&self, ray: &Ray) -> Option<(f64, DVec2)> {
        let ((across, discriminant), velocity) = (self.discriminant(ray), ray.velocity());
        let along = dot(ray.vector(), vector(ray.origin(), self.center()));
        (discriminant >= 0.0).then(|| {
            let root = sqrt(discriminant);
            // The product of the roots is (c·c - r²) / d·d, which gives a cancellation-free form.
            let time = if along >= 0.0 {
                (along + root) / velocity.length_squared()
            } else {
                self.power_of(ray.origin()) / (along - root)
            };
            (time, velocity * root - velocity.perp() * across)
        })
    }

    /// Returns d × c and the discriminant D.
    #[inline(always)]
    pub(crate) fn discriminant(&self, ray: &Ray) -> (f64, f64) {
        let across = cross(ray.vector(), vector(ray.origin(), self.center()));
        let radius = f64::from(self.radius());
        let estimate =
            filtered_difference(radius * radius * ray.velocity().length_squared(), across * across);
        (across, estimate.unwrap_or_else(|| self.exact_discriminant(ray)))
    }

    #[cold]
    fn exact_discriminant(&self, ray: &Ray) -> f64 {
        let (d, r, velocity) = (ray.vector(), self.radius_vector(), ray.velocity());
        // Fast path: an axis-aligned ray is often tangent to a whole row of circles. Only the
        // perpendicular offset matters then, which avoids the 256-term sum.
        if velocity.x == 0.0 || velocity.y == 0.0 {
            let across = if velocity.x == 0.0 { Vec2::X } else { Vec2::Y };
            let offset = vector(ray.origin() * across, self.center() * across);
            return velocity.length_squared() * difference_of_squares(r, offset);
        }
        let c = vector(ray.origin(), self.center());
        difference_of_products([r, r.perp(), d, d.perp()], [d, c, d, c])
    }
}
