use crate::Ray;
use glam::{DVec2, Vec2};

/// The first intersection of a ray or a swept circle with a single shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// The distance from the ray's origin, in world units. Zero only if the ray started inside.
    pub distance: f32,
    /// The point of contact, or the origin of a ray that started inside.
    pub point: Vec2,
    /// The unit surface normal, which faces the ray and points out of a solid. If the ray started
    /// inside, the normal is opposite to the ray.
    pub normal: Vec2,
    /// The index of the edge that was hit: edge `i` starts at vertex `i`. `None` for a circle, a
    /// capsule with a non-zero radius, or a ray that started inside.
    pub edge: Option<u32>,
    /// True if the ray started inside the shape or on its boundary.
    pub started_inside: bool,
}

impl ShapeHit {
    #[inline]
    pub(crate) fn inside(ray: &Ray) -> Self {
        let normal = Vec2::ZERO - ray.direction();
        Self { distance: 0.0, point: ray.origin(), normal, edge: None, started_inside: true }
    }

    /// Creates a hit from outside the shape. `normal` need not be normalised.
    #[inline(always)]
    pub(crate) fn outside(distance: f32, point: Vec2, normal: DVec2, edge: Option<u32>) -> Self {
        Self { distance, point, normal: unit_normal(normal), edge, started_inside: false }
    }
}

#[inline(always)]
pub(crate) fn unit_normal(normal: DVec2) -> Vec2 {
    // Fast path for axis-aligned edges, as in tile maps: the same bits without a square root.
    if (normal.x == 0.0) != (normal.y == 0.0) {
        let sign = |part: f64| f32::from(i8::from(part > 0.0) - i8::from(part < 0.0));
        return Vec2::new(sign(normal.x), sign(normal.y));
    }
    // Adding zero turns -0 into 0, which prints better.
    (normal / normal.length()).as_vec2() + Vec2::ZERO
}

/// Returns the hit for a ray that starts inside a shape or on its boundary.
#[inline]
pub fn inside_hit(ray: &Ray) -> ShapeHit {
    ShapeHit::inside(ray)
}
