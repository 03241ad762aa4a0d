//! The search for a minimum translation vector among many edges, by constraint generation.
//!
//! Each *blocker* is a primitive that the body must not overlap. The shortest translation that clears a set of
//! blockers ends on one piece of their Minkowski difference boundaries, or where two pieces intersect. The search
//! probes that translation, and either finds it free or adds what the body overlaps there to the set. So it
//! considers only the edges that decide the result, which on a smooth outline are logarithmically few.

use super::boundary::Boundary;
use crate::scratch::{Scratch, with_scratch};
use glam::DVec2;
use raygeom_core::internal::{PlacedBody, Primitive};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The search fails after this many probes. Only a body that is equally deep in many directions needs as many.
const MAX_PROBES: usize = 1024;

thread_local! {
    static CONSTRAINTS: Scratch<Constraints> = Scratch::default();
}

/// Returns the shortest translation of at most `max_length` for which `probe` returns `None`.
///
/// For any other translation, `probe` returns a primitive that the body must not penetrate by more than `tolerance`.
pub(super) fn find_mtv(
    body: &PlacedBody<'_>,
    max_length: f64,
    tolerance: f64,
    probe: &mut dyn FnMut(DVec2) -> Option<Primitive>,
) -> Option<DVec2> {
    with_scratch(&CONSTRAINTS, |constraints| {
        constraints.clear();
        let mut candidate = DVec2::ZERO;
        for _ in 0..MAX_PROBES {
            let Some(primitive) = probe(candidate) else { return Some(candidate) };
            constraints.add(body, primitive, max_length);
            candidate = constraints.pop_shortest(body, tolerance)?;
        }
        None
    })
}

#[derive(Default)]
struct Constraints {
    blockers: Vec<Blocker>,
    boundaries: Vec<Boundary>,
    /// The bits of each untested translation's length, y and x. Lengths are non-negative, so they sort numerically.
    candidates: BinaryHeap<Reverse<[u64; 3]>>,
}

struct Blocker {
    primitive: Primitive,
    /// A box round the translations at which the body touches the primitive.
    min: DVec2,
    max: DVec2,
    boundary_indices: Range<usize>,
}

impl Blocker {
    fn overlaps_box(&self, min: DVec2, max: DVec2) -> bool {
        self.min.cmple(max).all() && min.cmple(self.max).all()
    }
}

impl Constraints {
    fn clear(&mut self) {
        self.blockers.clear();
        self.boundaries.clear();
        self.candidates.clear();
    }

    /// Adds a blocker, and the candidates on its boundary that are no longer than `max_length`.
    fn add(&mut self, body: &PlacedBody<'_>, primitive: Primitive, max_length: f64) {
        let Self { blockers, boundaries, candidates } = self;
        let capsule = primitive.as_capsule();
        if blockers.iter().any(|blocker| blocker.primitive.as_capsule() == capsule) {
            return;
        }
        let first_index = boundaries.len();
        body.for_each_boundary(&primitive, |ends, radius| {
            let boundary = Boundary::new(ends, radius);
            boundaries.extend((boundary.nearest().length() <= max_length).then_some(boundary));
        });
        let body_bounds = body.bounds(capsule.radius().into());
        let min = capsule.start().min(capsule.end()).as_dvec2() - body_bounds.max().as_dvec2();
        let max = capsule.start().max(capsule.end()).as_dvec2() - body_bounds.min().as_dvec2();

        let mut add_candidate = |translation: DVec2| {
            let key = [translation.length(), translation.y, translation.x];
            candidates.extend((key[0] <= max_length).then_some(Reverse(key.map(f64::to_bits))));
        };
        let added = &boundaries[first_index..];
        added.iter().for_each(|boundary| add_candidate(boundary.nearest()));
        for neighbour in blockers.iter().filter(|blocker| blocker.overlaps_box(min, max)) {
            for other in &boundaries[neighbour.boundary_indices.clone()] {
                added
                    .iter()
                    .flat_map(|boundary| boundary.intersections(other))
                    .for_each(&mut add_candidate);
            }
        }
        blockers.push(Blocker {
            primitive,
            min,
            max,
            boundary_indices: first_index..boundaries.len(),
        });
    }

    /// Removes and returns the shortest candidate that clears every blocker.
    fn pop_shortest(&mut self, body: &PlacedBody<'_>, tolerance: f64) -> Option<DVec2> {
        loop {
            let [_, y, x] = self.candidates.pop()?.0.map(f64::from_bits);
            let translation = DVec2::new(x, y);
            let moved = body.moved_by(translation);
            let is_blocked = self.blockers.iter().rev().any(|blocker| {
                blocker.overlaps_box(translation, translation)
                    && moved.separation(&blocker.primitive).gap < -tolerance
            });
            if !is_blocked {
                return Some(translation);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::mtv::find_blocker;
    use super::*;
    use crate::{Aabb, Body, Capsule, Polygon, Shape, Vec2};
    use raygeom_core::internal::with_geometry;

    #[test]
    fn probe_count_is_logarithmic_in_vertex_count() {
        let capsule = Body::from(Capsule::new([0.0, 1.0], [0.0, 2.0], 1.0).unwrap());
        let rectangle = Body::from(Aabb::new([-1.0, 0.0], [1.0, 3.0]).unwrap());
        for vertex_count in [1000u32, 10_000, 100_000] {
            let angles = (0..vertex_count)
                .map(|index| std::f64::consts::TAU * f64::from(index) / f64::from(vertex_count));
            let vertices =
                angles.map(|angle| ((DVec2::from_angle(angle) - DVec2::Y) * 50.0).as_vec2());
            let disc = Shape::from(Polygon::new(vertices).unwrap());
            for (body, depth) in [(&capsule, 2.0), (&rectangle, 2.0), (&capsule, 20.0)] {
                let body = PlacedBody::new(body, Vec2::NEG_Y * depth);
                let mut probe_count = 0;
                let mtv = find_mtv(&body, 100.0, 1e-9, &mut |candidate| {
                    probe_count += 1;
                    with_geometry(&disc, |disc| {
                        find_blocker(&body.moved_by(candidate), &disc, 1e-9)
                    })
                });
                assert!((mtv.unwrap().length() - f64::from(depth)).abs() < 1e-3, "{mtv:?}");
                assert!(
                    probe_count <= 6 * vertex_count.ilog2(),
                    "{probe_count} probes, {vertex_count} vertices"
                );
            }
        }
    }
}
