//! Judges where a body fits from box overlaps and nearest points alone, which share no code with sweeps.

use fastrand::Rng;
use raygeom::random::{random_direction, random_point};
use raygeom_scene::{Aabb, Body, Capsule, Query, Scene, Vec2};

/// The three kinds of body. Each is an upright box with a radius round it.
#[derive(Clone, Copy, Debug)]
pub enum BodyKind {
    /// A circle that just fits a gap of one tile.
    Circle,
    /// A box that is a tile wide and a tile and a half tall.
    Box,
    /// An upright capsule.
    Capsule,
}

impl BodyKind {
    /// All of them.
    pub const ALL: [Self; 3] = [Self::Circle, Self::Box, Self::Capsule];
}

pub(super) struct Probe {
    pub body: Body,
    pub level: Aabb,
    pub tile: f32,
    /// The half size of the body's core, and the radius round that.
    pub core: Vec2,
    pub radius: f32,
    /// How deep a body at rest may be found: 4 to 8 ULPs of the level's coordinates.
    pub tolerance: f32,
}

impl Probe {
    pub fn new(level: &Scene, tile: f32, kind: BodyKind) -> Result<Self, String> {
        let level = level.bounds().ok_or("the level is empty")?;
        let (core, radius) = match kind {
            BodyKind::Circle => (Vec2::ZERO, 0.5 * tile),
            BodyKind::Box => (Vec2::new(0.5, 0.75) * tile, 0.0),
            BodyKind::Capsule => (Vec2::new(0.0, 0.4) * tile, 0.3 * tile),
        };
        let body = match kind {
            BodyKind::Box => Aabb::new(-core, core).expect("in range").into(),
            _ => Capsule::new(-core, core, radius).expect("in range").into(),
        };
        let magnitude = level.min().abs().max(level.max().abs()).max_element() + 20.0 * tile;
        Ok(Self { body, level, tile, core, radius, tolerance: 4.0 * f32::EPSILON * magnitude })
    }

    /// Returns a free place near the level's outlines, which is often on its grid.
    pub fn free_place(&self, query: &Query<'_>, rng: &mut Rng) -> Vec2 {
        loop {
            let anywhere = random_point(rng, self.level.min(), self.level.max());
            let near = query.nearest(anywhere).expect("not empty").point;
            let point = near + random_direction(rng) * 2.0 * self.tile;
            let point = if rng.bool() {
                (point / self.tile * 2.0).round() * self.tile / 2.0
            } else {
                point
            };
            if self.has_room(query, point, point, self.tolerance) {
                return point;
            }
        }
    }

    /// True if the body, shrunk by `margin`, touches nothing anywhere in the box between two places.
    pub fn has_room(&self, query: &Query<'_>, from: Vec2, to: Vec2, margin: f32) -> bool {
        let (half, radius) = if self.radius > 0.0 {
            (self.core, self.radius - margin)
        } else {
            (self.core - margin, 0.0)
        };
        let (min, max) = (from.min(to) - half, from.max(to) + half);
        let is_empty = |grown: Vec2| {
            query.objects_in(&Aabb::new(min - grown, max + grown).expect("in range")).is_empty()
        };
        let is_far =
            |corner: &Vec2| query.nearest(*corner).is_none_or(|nearest| nearest.distance >= radius);
        is_empty(Vec2::X * radius)
            && is_empty(Vec2::Y * radius)
            && Aabb::new(min, max).expect("in range").corners().iter().all(is_far)
    }
}
