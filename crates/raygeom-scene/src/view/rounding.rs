//! Rounds an outline to `f32` while keeping it a simple polygon.

use super::bearing::quarter_turns;
use super::outline::Corner;
use super::untangle::Untangler;
use super::wall::orient;
use super::{SideKind, View};
use crate::Vec2;
use glam::DVec2;

/// Converts `f64` offsets from the viewer into a simple polygon in `f32` world coordinates.
#[derive(Default)]
pub(super) struct Rounder {
    /// World coordinates, each exactly representable in `f32`.
    rounded: Vec<Corner>,
    untangler: Untangler,
}

impl Rounder {
    pub fn round(&mut self, corners: &[Corner], view: &mut View) {
        let viewer = view.position().as_dvec2();
        let is_at_viewer = |&i: &usize| corners[i].0 == DVec2::ZERO;
        // The viewer is the apex of the widest gap, so no other gap can exceed 180°.
        let gap = |i: usize| {
            let [from, to] = neighbours(corners, i).map(quarter_turns);
            if from <= to { to - from } else { to - from + 4.0 }
        };
        let apexes = (0..corners.len()).filter(is_at_viewer);
        let first =
            apexes.clone().reduce(|widest, i| if gap(i) > gap(widest) { i } else { widest });
        self.rounded.clear();
        self.rounded
            .extend(corners.iter().map(|&(offset, kind)| (nearest_f32(viewer, offset), kind)));
        if let Some(first) = first {
            for apex in apexes.filter(|&apex| apex != first) {
                self.rounded[apex].0 = apex_of_gap(viewer, neighbours(&self.rounded, apex));
            }
            self.rounded.rotate_left(first);
        }
        let ulp = f64::from(f32::EPSILON) * viewer.abs().max_element();
        self.untangler.untangle(&mut self.rounded, viewer, ulp);
        if !is_counter_clockwise(&self.rounded) {
            self.rounded.clear();
            self.rounded.extend(thinnest_triangle(corners, view.position()).into_iter().flatten());
        }
        view.outline.extend(self.rounded.iter().map(|corner| corner.0.as_vec2()));
        view.kinds.extend(self.rounded.iter().map(|corner| corner.1));
    }
}

#[inline(always)]
fn nearest_f32(viewer: DVec2, offset: DVec2) -> DVec2 {
    // Offsets have a relative error of up to about 10⁻¹², which shows where a coordinate should be 0.
    let (point, noise) = (viewer + offset, offset.abs().element_sum() * 1e-12);
    let is_noise = point.abs().cmple(DVec2::splat(noise)) & point.cmpne(viewer);
    DVec2::select(is_noise, DVec2::ZERO, point).as_vec2().as_dvec2() + 0.0
}

fn neighbours(corners: &[Corner], i: usize) -> [DVec2; 2] {
    [i + corners.len() - 1, i + 1].map(|i| corners[i % corners.len()].0)
}

/// Returns the vertex that replaces the viewer in an additional gap of the view, as between two tiles
/// that meet at a corner. The gap runs counter-clockwise between two rounded vertices.
///
/// The apex must be strictly inside the gap, or its sides would cross the adjacent parts of the view.
/// So it moves out along the bisector until the gap is 1 or 2 ULPs wide. A gap that never gets that
/// wide is closed, by returning `from`.
#[cold]
fn apex_of_gap(viewer: DVec2, [from, to]: [DVec2; 2]) -> DVec2 {
    let depth = from.distance(viewer).min(to.distance(viewer));
    let [first, last] = [from, to].map(|end| (end - viewer).normalize_or_zero());
    // The sum vanishes at 180° and the rotated difference at 0°, and both lie on the bisector.
    let bisector = (first + last + (first - last).perp()).normalize_or_zero();
    let scale = viewer.abs().max_element().max(depth).max(2.0 * f64::from(f32::MIN_POSITIVE));
    std::iter::successors(Some(f64::from(f32::EPSILON) * scale), |distance| Some(distance * 2.0))
        .take_while(|&distance| distance < depth)
        .map(|distance| nearest_f32(viewer, bisector * distance))
        .find(|&apex| orient(viewer, from, apex) > 0.0 && orient(viewer, apex, to) > 0.0)
        .unwrap_or(from)
}

/// True if a simple polygon turns left at its lexicographically smallest vertex.
fn is_counter_clockwise(corners: &[Corner]) -> bool {
    let precedes = |a: DVec2, b: DVec2| (a.x, a.y) < (b.x, b.y);
    let min = (0..corners.len())
        .reduce(|min, i| if precedes(corners[i].0, corners[min].0) { i } else { min });
    min.is_some_and(|i| {
        let [before, after] = neighbours(corners, i);
        orient(before, corners[i].0, after) > 0.0
    })
}

/// Returns the fallback for a view too thin for `f32`: a triangle from the viewer to the farthest
/// point, with a far side about 1 ULP long. Returns `None` if that point rounds to the viewer.
#[cold]
fn thinnest_triangle(corners: &[Corner], viewer: Vec2) -> Option<[Corner; 3]> {
    let far_sides =
        corners.iter().filter(|corner| !matches!(corner.1, SideKind::Cone | SideKind::Occluding));
    let &(offset, far_kind) =
        far_sides.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
    let has_cone = corners.iter().any(|corner| corner.1 == SideKind::Cone);
    let kind = if has_cone { SideKind::Cone } else { SideKind::Occluding };
    let far = nearest_f32(viewer.as_dvec2(), offset).as_vec2();
    let (left, mut nudged) = ((far - viewer).perp(), far);
    let axis = usize::from(left.x.abs() < left.y.abs());
    let ulp =
        (offset.length() as f32 * f32::EPSILON).max(far[axis].abs().next_up() - far[axis].abs());
    nudged[axis] += ulp.copysign(left[axis]);
    let triangle = [(viewer, kind), (far, far_kind), (nudged, kind)];
    (far != viewer).then(|| triangle.map(|(point, kind)| (point.as_dvec2(), kind)))
}
