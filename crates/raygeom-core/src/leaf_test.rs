//! The leaf test: the fast path of a thin ray against a convex shape, a concave one, a wall or a circle.
//!
//! The SIMD orientation filter finds the edges that the ray's line crosses, and plain `f64` gives the time
//! of each crossing. The nearest one ahead is the hit, and an odd number behind means that the ray starts
//! inside. A ray that passes within rounding error of a vertex, or whose times are uncertain, is left to
//! [`Geometry::cast`](crate::Geometry::cast), whose exact predicates give the same bits for every other ray.

use crate::block::{Sides, VertexBlock, each_lane};
use crate::edge::Edge;
use crate::exact::{fast_max, fast_min};
use crate::outline::Outline;
use crate::packed::Packing;
use crate::time::TIME_ERROR;
use crate::{Aabb, Ray, ShapeHit};
use core::hint::select_unpredictable;
use fearless_simd::Simd;
use glam::{BVec2, DVec2, Vec2, Vec2Swizzles};

/// The result of the leaf test.
#[derive(Clone, Copy, Debug)]
pub enum LeafHit {
    /// There is no hit within the limit.
    Miss,
    /// The ray crosses the interior of an edge, and no other edge of the shape passes through that point.
    Crossing(Edge, ShapeHit),
    /// The ray starts inside the shape, or hits a circle.
    Other(ShapeHit),
    /// The exact cast must decide.
    Uncertain,
}

/// Returns a ray's hit on a solid box, if plain `f64` proves that it enters through the interior of a face.
///
/// Each time is a ratio of products with five roundings in all, which `TIME_ERROR` covers. A flat box, or a
/// ray that lies in a face, gives NaN and fails the comparisons.
#[inline(always)]
pub fn enter_box(bounds: &Aabb, ray: &Ray) -> Option<ShapeHit> {
    let (origin, velocity) = (ray.origin().as_dvec2(), ray.velocity());
    let (min, max) = (bounds.min().as_dvec2(), bounds.max().as_dvec2());
    // Indexing by the direction's signs keeps the compiler from branching on them.
    let (sides, [back_x, back_y]) =
        ([min, max], ray.direction().to_array().map(|part| (part.to_bits() >> 31) as usize));
    let near = DVec2::new(sides[back_x].x, sides[back_y].y);
    let far = DVec2::new(sides[1 - back_x].x, sides[1 - back_y].y);
    // Multiplying both terms by the face's length gives the bits of `Edge::fast_time`.
    let lengths = (max - min).yx();
    let entries = lengths * (near - origin) / (lengths * velocity);
    let exits = (far - origin) / velocity;
    let is_level = entries.y > entries.x;
    let (time, other_entry, other_exit) = (
        select_unpredictable(is_level, entries.y, entries.x),
        select_unpredictable(is_level, entries.x, entries.y),
        select_unpredictable(is_level, exits.x, exits.y),
    );
    let (earliest, latest) = (time * (1.0 - TIME_ERROR), time * (1.0 + TIME_ERROR));
    if !((time > 0.0)
        & (other_entry < earliest)
        & (latest < other_exit)
        & (latest < ray.max_time()))
    {
        return None;
    }
    // The edges run counter-clockwise from the minimum corner: bottom, right, top, left.
    const NORMALS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];
    let edge = select_unpredictable(is_level, 2 * back_y, 3 - 2 * back_x);
    let inside = ray.point_at_time(time).max(min).min(max);
    let point = DVec2::select(BVec2::new(!is_level, is_level), near, inside).as_vec2() + Vec2::ZERO;
    let (distance, normal) = (ray.rounded_distance(time), NORMALS[edge]);
    Some(ShapeHit { distance, point, normal, edge: Some(edge as u32), started_inside: false })
}

impl Packing {
    /// Runs the leaf test on a packed shape, given the [`sides`](VertexBlock::sides) of its vertices.
    ///
    /// `is_outside` says that the ray is known to start outside the shape's bounding box.
    #[inline(always)]
    pub fn cast(
        self,
        block: &VertexBlock,
        sides: Sides,
        ray: &Ray,
        is_outside: bool,
        limit: f32,
    ) -> LeafHit {
        let Sides { left, right } = sides;
        if left | right != u8::MAX {
            return match self.round(block) {
                Some(capsule) if capsule.is_circle() => {
                    capsule.caps()[0].cast(ray, limit).map_or(LeafHit::Miss, LeafHit::Other)
                }
                _ => LeafHit::Uncertain,
            };
        }
        let crossed = (left ^ left.rotate_right(1)) & self.edge_lanes;
        let edge = |lane| Edge {
            index: u32::from(self.first_edge) + lane,
            start: block.vertex(lane),
            end: block.vertex(lane + 1),
        };
        let edges = self.cull_back_faces(crossed.into(), left.into(), is_outside);
        first_crossing(edges, edge, self.is_solid(), ray, limit)
    }

    /// Runs the leaf test on an outline that was too large to pack, eight vertices at a time.
    #[inline(always)]
    pub fn cast_unpacked<S: Simd>(
        self,
        simd: S,
        outline: &Outline<'_>,
        ray: &Ray,
        is_outside: bool,
        limit: f32,
    ) -> LeafHit {
        let run = outline.single_run();
        let Some(left) = (!outline.has_bvh())
            .then(
                #[inline(always)]
                || run.left_vertices(simd, ray),
            )
            .flatten()
        else {
            return LeafHit::Uncertain;
        };
        let crossed = (left ^ left >> 1) & ((1 << run.starts.len()) - 1);
        let edges = self.cull_back_faces(crossed, left, is_outside);
        first_crossing(
            edges,
            |position| run.edge(position as usize),
            outline.is_solid(),
            ray,
            limit,
        )
    }

    /// A ray enters a counter-clockwise ring through an edge that starts on its left. If it starts outside the
    /// bounding box, it has no crossings behind it to count, so the other edges cannot matter.
    #[inline(always)]
    fn cull_back_faces(self, crossed: u64, left: u64, is_outside: bool) -> u64 {
        let front = select_unpredictable(self.winding > 0, left, !left);
        crossed & select_unpredictable(is_outside & (self.winding != 0), front, u64::MAX)
    }
}

/// Finds the first hit among the edges, one for each set bit, that the ray's line is known to cross.
#[inline(always)]
fn first_crossing(
    edges: u64,
    edge: impl Fn(u32) -> Edge,
    is_solid: bool,
    ray: &Ray,
    limit: f32,
) -> LeafHit {
    let (mut nearest, mut first, mut second) = (0, f64::INFINITY, f64::INFINITY);
    let mut is_odd = false;
    for position in each_lane(edges) {
        let Some(time) = edge(position).fast_time(ray).filter(|&time| time != 0.0) else {
            return LeafHit::Uncertain;
        };
        is_odd ^= time < 0.0;
        let time = select_unpredictable(time < 0.0, f64::INFINITY, time);
        nearest = select_unpredictable(time < first, position, nearest);
        (first, second) = (fast_min(first, time), fast_min(second, fast_max(first, time)));
    }
    if is_odd & is_solid {
        return LeafHit::Other(ShapeHit::inside(ray));
    }
    let distance = ray.rounded_distance(first);
    if !((first < f64::INFINITY) & (distance <= limit) & ray.reaches(first)) {
        return LeafHit::Miss;
    }
    // Rounding can swap two distances that are 1 ULP apart.
    if ray.rounded_distance(second).to_bits() <= distance.to_bits() + 1 {
        return LeafHit::Uncertain;
    }
    let edge = edge(nearest);
    LeafHit::Crossing(edge, edge.hit_at(ray, first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::with_geometry;
    use crate::{Geometry, Shape};

    /// Each ray passes a corner by an angle of about `TIME_ERROR`, or ends about that near a face.
    #[test]
    fn entering_a_box_gives_the_exact_casts_bits_up_to_its_error_bound() {
        let (rng, mut decided) = (&mut fastrand::Rng::with_seed(1), [0; 2]);
        for scale in [1e-30, 1.0, 1e10].repeat(20_000) {
            let mut point = |size: f32| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * size * scale;
            // Near zero, `f32` can resolve a gap that is this small beside the ray's length.
            let (origin, gap) = (point(2.0), point(8.0 * TIME_ERROR as f32));
            let bounds = Aabb::from_points([gap, point(1.0)]).unwrap();
            for ray in
                [Ray::new(origin, -origin), Ray::between(origin, Vec2::ZERO)].map(Result::unwrap)
            {
                let hit = enter_box(&bounds, &ray);
                let exact = with_geometry(&Shape::from(bounds), |geometry| match geometry {
                    Geometry::Outline(outline) => outline.cast_exactly(&ray, f32::INFINITY),
                    Geometry::Round(_) => unreachable!("a box is an outline"),
                });
                assert!(hit.is_none() || hit == exact, "{ray:?} {bounds:?} {hit:?} {exact:?}");
                if exact.is_some_and(|exact| exact.point.length() < 1e-6 * scale) {
                    decided[usize::from(hit.is_some())] += 1;
                }
            }
        }
        assert!(decided[0] > 1000 && decided[1] > 1000, "{decided:?}");
    }
}
