//! Seeded random geometry, for demos and benchmarks.

use crate::{ConvexHull, GeometryError, Vec2};
use fastrand::Rng;
use std::f32::consts::TAU;
use std::ops::Range;

/// Returns a point in the box from `min` to `max`.
pub fn random_point(rng: &mut Rng, min: Vec2, max: Vec2) -> Vec2 {
    min + (max - min) * Vec2::new(rng.f32(), rng.f32())
}

/// Returns a unit vector.
pub fn random_direction(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(rng.f32() * TAU)
}

/// Returns a polygon of 3 to 8 vertices on a circle.
///
/// # Errors
/// If it would extend beyond ±10¹².
pub fn random_polygon(
    rng: &mut Rng,
    center: Vec2,
    radii: Range<f32>,
) -> Result<ConvexHull, GeometryError> {
    let (radius, corners) = (radii.start + rng.f32() * (radii.end - radii.start), rng.usize(3..=8));
    // One corner in each sector, so that they do not bunch into a sliver.
    let (start, sector) = (rng.f32() * TAU, TAU / corners as f32);
    let angles = (0..corners).map(|i| start + (i as f32 + 0.8 * rng.f32()) * sector);
    ConvexHull::from_points(angles.map(|angle| center + radius * Vec2::from_angle(angle)))
}

fn polygons_in(
    rng: &mut Rng,
    count: usize,
    size: Vec2,
    radii: Range<f32>,
) -> (Vec<ConvexHull>, Vec2) {
    let polygon = |_| {
        let center = random_point(rng, Vec2::ZERO, size);
        random_polygon(rng, center, radii.clone()).expect("no list in memory spreads out of range")
    };
    ((0..count).map(polygon).collect(), size)
}

/// Returns eight polygons of radius 5 to 15, and the size of their field: 200 by 100.
pub fn eight_polygons(rng: &mut Rng) -> (Vec<ConvexHull>, Vec2) {
    polygons_in(rng, 8, Vec2::new(200.0, 100.0), 5.0..15.0)
}

/// Returns polygons of radius 0.5 to 2, and the size of their field: a square of side 6√`count`.
pub fn scattered_polygons(rng: &mut Rng, count: usize) -> (Vec<ConvexHull>, Vec2) {
    polygons_in(rng, count, Vec2::splat(6.0 * (count as f32).sqrt()), 0.5..2.0)
}
