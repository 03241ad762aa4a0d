//! The rays of a packet, and lower bounds on the two nearest hits of each.
//!
//! The SIMD tests are conservative: they report every hit, at no more than its distance, and perhaps some
//! misses too. So if the exact formula puts a ray's nearest candidate before the bound on its second, that is the hit.

use super::PACKET_SIZE;
use crate::fan::beam_direction;
use crate::fan::directions::LANES;
use crate::{Capsule, Hit, ObjectId, Pose, Ray, Vec2};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, mask32x16, u32x16};
use glam::DVec2;
use raygeom_core::internal::{Edge, Geometry, Primitive, rotation_of, unchecked_ray};

/// The error bound of the tests, relative to |x| + |y| of the vectors involved. A cross product has at most four
/// roundings of 2⁻²⁴, for two offsets, a product and a difference. The other four cover the quotient's own
/// roundings, and the direction's length.
const ERROR: f32 = 4.0 * f32::EPSILON;

/// A hit stands only if it is within this factor of its lower bound. Boxes are culled beyond the square of
/// the factor, which leaves ample room for rounding errors and for a near tie.
const TOLERANCE: f32 = 1.0 + 1.0 / 256.0;

/// Sixteen rays.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct RayBlock {
    origins: [[f32; LANES]; 2],
    /// The cosines and sines of the sensors' headings.
    rotations: [[f64; LANES]; 2],
    directions: [[f32; LANES]; 2],
    /// Lower bounds on the distances to the nearest candidate and to the second nearest.
    first: [f32; LANES],
    second: [f32; LANES],
    /// The index of the nearest in [`Packet::candidates`], or `u32::MAX`.
    winners: [u32; LANES],
}

impl RayBlock {
    #[inline(always)]
    pub fn origins_from<S: Simd>(&self, simd: S, point: Vec2) -> (f32x16<S>, f32x16<S>) {
        (
            f32x16::simd_from(simd, self.origins[0]) - point.x,
            f32x16::simd_from(simd, self.origins[1]) - point.y,
        )
    }

    #[inline(always)]
    pub fn directions<S: Simd>(&self, simd: S) -> (f32x16<S>, f32x16<S>) {
        (f32x16::simd_from(simd, self.directions[0]), f32x16::simd_from(simd, self.directions[1]))
    }

    #[inline(always)]
    fn ray(&self, lane: usize) -> Ray {
        let direction = Vec2::new(self.directions[0][lane], self.directions[1][lane]);
        let origin = Vec2::new(self.origins[0][lane], self.origins[1][lane]);
        unchecked_ray(origin, direction, direction.as_dvec2().length(), f32::INFINITY)
    }

    #[inline(always)]
    fn record<S: Simd>(
        &mut self,
        simd: S,
        may_hit: mask32x16<S>,
        bound: f32x16<S>,
        candidate: usize,
    ) {
        let (bound, first) = (
            may_hit.select(bound, f32x16::splat(simd, f32::INFINITY)),
            f32x16::simd_from(simd, self.first),
        );
        let winners = u32x16::simd_from(simd, self.winners);
        self.winners =
            bound.simd_lt(first).select(u32x16::splat(simd, candidate as u32), winners).into();
        self.second = f32x16::simd_from(simd, self.second).min(first.max(bound)).into();
        self.first = first.min(bound).into();
    }
}

/// One beam of up to [`PACKET_SIZE`] sensors, none of which is in or on an object.
#[derive(Default)]
pub(super) struct Packet {
    /// Any spare lanes repeat the last ray.
    blocks: arrayvec::ArrayVec<RayBlock, { PACKET_SIZE / LANES }>,
    len: usize,
    /// The first origin, and the greatest |x| + |y| of another's offset from it.
    pub center: Vec2,
    pub radius: f32,
    /// Every edge and round shape that has been tested.
    pub candidates: Vec<(ObjectId, Primitive)>,
}

impl Packet {
    pub fn set_poses(&mut self, poses: impl ExactSizeIterator<Item = Pose> + Clone) {
        let (first, last) = (poses.clone().next().unwrap_or(Pose::IDENTITY), poses.clone().last());
        (self.len, self.center, self.radius) = (poses.len(), first.position(), 0.0);
        self.blocks = (0..self.len.div_ceil(LANES)).map(|_| RayBlock::zeroed()).collect();
        for (index, pose) in
            poses.chain(last.into_iter().cycle()).take(self.blocks.len() * LANES).enumerate()
        {
            let (block, lane) = (&mut self.blocks[index / LANES], index % LANES);
            (block.origins[0][lane], block.origins[1][lane]) = pose.position().into();
            (block.rotations[0][lane], block.rotations[1][lane]) = rotation_of(&pose).into();
            self.radius = self.radius.max((pose.position() - self.center).abs().element_sum());
        }
    }

    /// Points every ray along a beam, given its direction at a heading of zero. The end of the range then
    /// counts as the nearest candidate so far.
    #[inline(always)]
    pub fn set_beam(&mut self, local: DVec2, range: f32) {
        self.candidates.clear();
        for block in &mut self.blocks {
            let (mut x, mut y) = ([0.0; LANES], [0.0; LANES]);
            for lane in 0..LANES {
                let rotation = DVec2::new(block.rotations[0][lane], block.rotations[1][lane]);
                (x[lane], y[lane]) = beam_direction(rotation, local).into();
            }
            (block.directions, block.winners) = ([x, y], [u32::MAX; LANES]);
            (block.first, block.second) = ([range.next_up(); LANES], [f32::INFINITY; LANES]);
        }
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[RayBlock] {
        &self.blocks
    }

    #[inline(always)]
    pub fn direction(&self, lane: usize) -> Vec2 {
        Vec2::new(self.blocks[0].directions[0][lane], self.blocks[0].directions[1][lane])
    }

    /// Returns how far from the centre, along `axis`, a hit can be and still matter to any ray.
    #[inline(always)]
    pub fn reach<S: Simd>(&self, simd: S, axis: Vec2) -> f32 {
        let mut reach = f32x16::splat(simd, f32::NEG_INFINITY);
        for block in &self.blocks {
            let ((x, y), first) =
                (block.origins_from(simd, self.center), f32x16::simd_from(simd, block.first));
            reach = reach.max(first.mul_add(TOLERANCE * TOLERANCE, x.mul_add(axis.x, y * axis.y)));
        }
        reach.reduce_max()
    }

    /// Tests the rays that have `start` on their left and `end` on their right. Those are the ends of `edge`.
    ///
    /// With a = origin - start, e = end - start and the direction d, such a ray has 0 ≤ a × d ≤ e × d, and
    /// crosses at the distance (a × e) / (e × d).
    #[inline(always)]
    pub fn test_edge<S: Simd>(
        &mut self,
        simd: S,
        id: ObjectId,
        edge: Edge,
        [start, end]: [Vec2; 2],
    ) {
        let along = end - start;
        let size =
            (start - self.center).abs().element_sum() + self.radius + along.abs().element_sum();
        let side_error = size * ERROR + f32::MIN_POSITIVE;
        let area_error = side_error * along.abs().element_sum() + f32::MIN_POSITIVE;
        for block in &mut self.blocks {
            let ((x, y), (dx, dy)) = (block.origins_from(simd, start), block.directions(simd));
            let side = x.mul_sub(dy, y * dx);
            let approach = dy.mul_sub(along.x, dx * along.y);
            let area = x.mul_sub(along.y, y * along.x);
            let may_hit =
                side.min(approach - side).simd_ge(-side_error) & area.simd_ge(-area_error);
            block.record(
                simd,
                may_hit,
                (area - area_error) / (approach.abs() + side_error),
                self.candidates.len(),
            );
        }
        self.candidates.push((id, Primitive::Edge(edge)));
    }

    /// Tests a circle, or a circle that contains a capsule.
    ///
    /// With c = centre - origin, a ray enters at the distance d · c - √(r² - (d × c)²). Growing the radius
    /// by the error of d × c can only bring that nearer.
    #[inline(always)]
    pub fn test_round<S: Simd>(&mut self, simd: S, id: ObjectId, capsule: Capsule) {
        /// Its square is a normal number, so the radicand does not underflow.
        const MIN_ERROR: f32 = 1e-18;
        let (center, radius) =
            (capsule.start(), capsule.radius() + capsule.start().distance(capsule.end()));
        let size = (center - self.center).abs().element_sum() + self.radius + radius;
        let error = 2.0 * ERROR * size + MIN_ERROR;
        for block in &mut self.blocks {
            let ((x, y), (dx, dy)) = (block.origins_from(simd, center), block.directions(simd));
            let (along, across) = (-x.mul_add(dx, y * dy), x.mul_sub(dy, y * dx).abs());
            let may_hit = across.max(-along).simd_le(radius + error);
            let half_chord =
                ((-across + (radius + error)) * (across + (radius + error))).max(0.0).sqrt();
            block.record(simd, may_hit, along - half_chord - error, self.candidates.len());
        }
        self.candidates.push((id, Primitive::Round(capsule)));
    }

    /// Calls `output` with the index and the hit of each ray that is decided, and `uncertain` with the index of
    /// each other ray. A hit on a round shape may be only a touch, so it is uncertain if `allows_touch`.
    #[inline(always)]
    pub fn for_each_hit(
        &self,
        allows_touch: bool,
        mut output: impl FnMut(usize, Option<Hit>),
        mut uncertain: impl FnMut(usize),
    ) {
        for (block, first_index) in self.blocks.iter().zip((0..self.len).step_by(LANES)) {
            for (lane, index) in (0..LANES).zip(first_index..self.len) {
                let ray = block.ray(lane);
                let is_proven = |distance: f32| {
                    (distance <= block.first[lane] * TOLERANCE)
                        & (f32::from_bits(distance.to_bits() + 1) < block.second[lane])
                };
                match self.candidates.get(block.winners[lane] as usize) {
                    None => output(index, None),
                    Some(&(id, Primitive::Edge(edge))) => match edge.crossing(&ray) {
                        Some(hit) if is_proven(hit.distance) => {
                            output(index, Some(Hit::new(id, hit)));
                        }
                        _ => uncertain(index),
                    },
                    Some(&(id, Primitive::Round(capsule))) => {
                        match Geometry::Round(capsule).cast(&ray, f32::INFINITY) {
                            Some(hit) if is_proven(hit.distance) && !allows_touch => {
                                output(index, Some(Hit::new(id, hit)));
                            }
                            _ => uncertain(index),
                        }
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::frustum::Frustum;
    use super::*;
    use crate::{Aabb, Circle, Polyline, Shape};
    use fearless_simd::{Level, dispatch};
    use raygeom_core::internal::BoxBlock;

    /// Each shape is within rounding error of one ray's path, so the margins decide whether its hit is reported.
    #[test]
    fn a_grazing_hit_passes_the_frustum_and_is_beyond_each_lower_bound() {
        let (rng, mut hits) = (&mut fastrand::Rng::with_seed(1), 0);
        for (offset, size) in [(0.0, 1e-12), (0.0, 1.0), (1e5, 100.0), (0.0, 1e10)].repeat(3000) {
            let mut point = |size: f32| (Vec2::new(rng.f32(), rng.f32()) - 0.5) * size;
            let (heading, spread) = (point(12.0).x, point(1.0).x.powi(9) * 200.0);
            let poses: [_; LANES] = std::array::from_fn(|_| {
                Pose::new(point(size * spread) + offset, heading + point(spread).x).unwrap()
            });
            let mut packet = Packet::default();
            packet.set_poses(poses.into_iter());
            packet.set_beam(DVec2::X, f32::INFINITY);
            let on_ray = packet.blocks[0].ray(3).point_at(size * (0.6 + point(1.0).x));
            let (other_end, radius) = (on_ray + point(size / 9.0), size / 20.0);
            let shapes: [Shape; 2] = [
                Polyline::new([on_ray, other_end]).unwrap().into(),
                Circle::new(on_ray + packet.direction(3).perp() * radius, radius).unwrap().into(),
            ];
            for shape in shapes {
                packet.set_beam(DVec2::X, f32::INFINITY);
                let Some(hit) = shape.cast(&packet.blocks[0].ray(3)) else { continue };
                dispatch!(Level::new(), simd => {
                    let frustum = Frustum::new(simd, &packet).unwrap();
                    if let Shape::Circle(circle) = shape {
                        packet.test_round(simd, ObjectId::none(), circle.into());
                    } else {
                        let edge = Edge { index: 0, start: on_ray, end: other_end };
                        for ends in [[on_ray, other_end], [other_end, on_ray]] {
                            if frustum.may_cross_rightward(ends[1] - ends[0]) {
                                packet.test_edge(simd, ObjectId::none(), edge, ends);
                            }
                        }
                        let bounds = Aabb::from_points([on_ray, other_end]).unwrap();
                        let boxes = frustum.test_boxes(BoxBlock::splat(&bounds).faces(simd));
                        let limit = frustum.depth(packet.reach(simd, frustum.axis));
                        assert!(boxes.mask.all_true() && boxes.distances[0] <= limit, "{poses:?} {shape:?}");
                    }
                });
                assert!(packet.blocks[0].first[3] <= hit.distance, "{poses:?} {shape:?}");
                hits += 1;
            }
        }
        assert!((8000..16_000).contains(&hits), "{hits}");
    }
}
