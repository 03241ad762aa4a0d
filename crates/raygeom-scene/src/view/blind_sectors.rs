//! Blind sectors: the directions in which a viewer on an outline looks straight into a solid.
//!
//! Each object that contains the viewer contributes sectors, and one angular sweep takes their union,
//! in O(n log n) for n edges and arcs through the viewer.

use super::order::by_angle;
use crate::search::Search;
use crate::{Capsule, Hit, ObjectId, Ray, Vec2};
use glam::DVec2;
use raygeom_core::internal::{Geometry, cross_about, inside_hit, unchecked_aabb};

#[derive(Default)]
pub(super) struct BlindSectors {
    /// The union, as counter-clockwise sectors of at most a quarter turn.
    union: Vec<[DVec2; 2]>,
    /// Sweep events: a direction, and the change there in the number of covering sectors.
    events: Vec<(DVec2, i32)>,
    /// How many sectors cover the directions just clockwise of +x, where the sweep starts.
    initial_coverage: i32,
    /// The directions in which one object's edges leave the viewer.
    spokes: Vec<DVec2>,
}

impl BlindSectors {
    /// Returns the sectors, or `None` if the viewer sees nothing at all.
    pub fn find(&mut self, search: &Search<'_>, viewer: Vec2) -> Option<&[[DVec2; 2]]> {
        self.events.clear();
        self.initial_coverage = 0;
        if !search.hit_rules.skips_started_inside {
            search.for_each_in(&unchecked_aabb(viewer, viewer), &mut |key| {
                search.with_geometry(key, |geometry| {
                    if geometry.contains(viewer) {
                        self.add_object(search, viewer, search.index.id(key), &geometry);
                    }
                });
            });
        }
        self.union.clear();
        (self.events.is_empty() || self.sweep()).then_some(&self.union)
    }

    /// Adds the sectors of a shape that contains the viewer, in its interior or on its boundary.
    fn add_object(&mut self, search: &Search<'_>, viewer: Vec2, id: ObjectId, shape: &Geometry) {
        let is_on_outline = search.hit_rules.allows_touch && self.find_spokes(viewer, shape);
        let mut add = |from: DVec2, to: DVec2, wraps: bool| {
            if accepts_sector(search, viewer, id, [from, to]) {
                self.events.extend([(from, 1), (to, -1)]);
                self.initial_coverage += i32::from(wraps);
            }
        };
        match shape {
            _ if !is_on_outline => add(DVec2::X, DVec2::X, true),
            Geometry::Round(capsule) if capsule.radius() > 0.0 => {
                let tangent = outward_normal(capsule, viewer).perp();
                add(tangent, -tangent, by_angle(tangent, -tangent).is_gt());
            }
            Geometry::Outline(outline) if outline.is_solid() => {
                // A ring that degenerates to a point has no spokes, and counts as a zero-width slit.
                if self.spokes.is_empty() {
                    self.spokes.extend([DVec2::X; 2]);
                }
                // By the even-odd rule, solid and free sectors alternate.
                let count = self.spokes.len();
                for i in (usize::from(is_solid_below_x(shape, viewer))..count).step_by(2) {
                    add(self.spokes[i], self.spokes[(i + 1) % count], i + 1 == count);
                }
            }
            _ => {}
        }
    }

    /// Collects a shape's spokes, sorted by angle. Returns true if the viewer is on its outline.
    fn find_spokes(&mut self, viewer: Vec2, shape: &Geometry) -> bool {
        let mut is_on_outline = false;
        self.spokes.clear();
        shape.for_each_primitive_in(&unchecked_aabb(viewer, viewer), |primitive| {
            if primitive.passes_through(viewer) {
                is_on_outline = true;
                let ends = primitive.edge().into_iter().flat_map(|edge| [edge.start, edge.end]);
                let offsets = ends.map(|end| end.as_dvec2() - viewer.as_dvec2());
                self.spokes.extend(offsets.filter(|&offset| offset != DVec2::ZERO));
            }
        });
        self.spokes.sort_unstable_by(|a, b| by_angle(*a, *b));
        is_on_outline
    }

    /// Computes the union of the sectors. Returns true if any direction is left uncovered.
    fn sweep(&mut self) -> bool {
        // The union is split at the axes, since a wall must span less than 180°.
        self.events.extend([DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|axis| (axis, 0)));
        // The shortest of parallel vectors represents them all, so object order does not matter.
        self.events.sort_unstable_by(|(a, _), (b, _)| {
            by_angle(*a, *b).then_with(|| a.length_squared().total_cmp(&b.length_squared()))
        });
        let (mut coverage, mut start, mut has_gap) = (self.initial_coverage, None, false);
        for group in self.events.chunk_by(|a, b| by_angle(a.0, b.0).is_eq()) {
            let (direction, is_axis) = (group[0].0, group.iter().any(|&(_, change)| change == 0));
            coverage += group.iter().map(|(_, change)| change).sum::<i32>();
            if coverage == 0 || is_axis {
                self.union.extend(start.take().map(|start| [start, direction]));
            }
            start = start.or((coverage > 0).then_some(direction));
            has_gap |= coverage == 0;
        }
        self.union.extend(start.map(|start| [start, DVec2::X]));
        has_gap
    }
}

/// Returns the outward normal at a boundary point, unnormalised so that its direction stays exact.
fn outward_normal(capsule: &Capsule, point: Vec2) -> DVec2 {
    let [start, end] = [capsule.start(), capsule.end()].map(|end| end.as_dvec2());
    let axis = end - start;
    let (from_start, from_end) = (point.as_dvec2() - start, point.as_dvec2() - end);
    if axis.dot(from_start) <= 0.0 {
        from_start
    } else if axis.dot(from_end) >= 0.0 {
        from_end
    } else {
        axis.perp() * cross_about(capsule.start(), capsule.end(), point).signum()
    }
}

/// True if a polygon fills the directions just clockwise of +x from a point of its outline.
fn is_solid_below_x(shape: &Geometry, point: Vec2) -> bool {
    Ray::new(point, Vec2::X).is_ok_and(|ray| {
        shape.meetings(&ray).next_within(0.0).is_some_and(|meeting| meeting.after.right)
    })
}

/// True if the hit filter accepts a ray along a sector's bisector. Equal sides mean a full turn.
fn accepts_sector(search: &Search<'_>, viewer: Vec2, id: ObjectId, sides: [DVec2; 2]) -> bool {
    !search.hit_rules.has_filter || {
        let [from, to] = sides.map(DVec2::normalize);
        let ray = Ray::new(viewer, (from - to).perp().normalize_or(-from).as_vec2());
        ray.is_ok_and(|ray| search.accepts(&Hit::new(id, inside_hit(&ray))))
    }
}
