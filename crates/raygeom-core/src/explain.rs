use crate::{ConvexHull, Crossing, Facing, Ray, ShapeHit};
use alloc::vec::Vec;
use glam::Vec2;

/// The plane crossings that explain why a ray hits or misses a hull, for visualisation.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The ray's crossing of each of [`ConvexHull::planes`], or `None` for a plane it does not
    /// cross.
    pub crossings: Vec<Option<Crossing>>,
    /// The index of the last plane that the ray crosses inward, or `None` if it crosses none
    /// inward.
    pub last_inward: Option<usize>,
    /// The index of the first plane that the ray crosses outward, or `None` if it crosses none
    /// outward.
    pub first_outward: Option<usize>,
    /// The midpoint of the last inward and first outward crossings. It is in the hull if and only
    /// if the ray hits.
    ///
    /// The ray's origin replaces a missing inward crossing, and its end a missing outward one. The
    /// midpoint is `None` if that end is at infinity or the hull has zero area.
    pub midpoint: Option<Vec2>,
    /// The exact result of [`ConvexHull::cast`], or `None` for a miss. Rounding error in the
    /// crossings and the midpoint does not affect it.
    pub hit: Option<ShapeHit>,
}

impl ConvexHull {
    /// Returns the plane crossings and the midpoint that explain a [`cast`](Self::cast).
    pub fn explain(&self, ray: &Ray) -> Explanation {
        let hit = self.cast(ray);
        let crossings: Vec<_> = self.planes().map(|plane| plane.crossing(ray)).collect();
        let crossings_facing = |facing| {
            let numbered = crossings.iter().enumerate().filter_map(|(i, c)| Some((i, (*c)?)));
            numbered.filter(move |(_, c)| c.facing == facing).map(|(i, c)| (i, c.distance))
        };
        // Rounded distances can tie, so prefer the plane that the exact cast hit.
        let is_hit = |plane: usize| hit.is_some_and(|hit| hit.edge == Some(plane as u32));
        let last_inward = crossings_facing(Facing::Inward)
            .max_by(|a, b| is_hit(a.0).cmp(&is_hit(b.0)).then(a.1.total_cmp(&b.1)));
        let first_outward = crossings_facing(Facing::Outward).min_by(|a, b| a.1.total_cmp(&b.1));

        let from = last_inward.map_or(0.0, |(_, distance)| distance);
        let to = first_outward.map_or(ray.max_distance(), |(_, distance)| distance);
        let halfway = from.midpoint(to);
        Explanation {
            last_inward: last_inward.map(|(plane, _)| plane),
            first_outward: first_outward.map(|(plane, _)| plane),
            midpoint: (halfway.is_finite() && !crossings.is_empty()).then(|| ray.point_at(halfway)),
            crossings,
            hit,
        }
    }
}
