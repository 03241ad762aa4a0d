//! The minimum translation vector (MTV): the shortest move that takes a body out of an overlap.
//!
//! The MTV out of the most deeply penetrated edge is a lower bound and nearly always frees the
//! body, so it is tried first. Otherwise `mtv_search.rs` finds it.

use super::mtv_search::find_mtv;
use crate::Vec2;
use glam::DVec2;
use raygeom_core::internal::{Geometry, PlacedBody, Primitive, Separation};

/// The MTV out of one shape, as a unit normal and a penetration depth.
#[derive(Clone, Copy)]
pub(super) struct Mtv {
    pub normal: DVec2,
    pub depth: f64,
    /// The contact point on the shape after the translation.
    pub point: Vec2,
}

/// Returns the primitive with the smallest signed distance, among at least those within `margin`.
/// A face contact wins a tie, since the adjacent edge's normal may be tangent to the surface.
pub(super) fn nearest_primitive(
    body: &PlacedBody<'_>,
    geometry: &Geometry<'_>,
    margin: f64,
) -> Option<(Primitive, Separation)> {
    let mut nearest: Option<(Primitive, Separation)> = None;
    geometry.for_each_primitive_in(&body.bounds(margin), |primitive| {
        let separation = body.separation(&primitive);
        let wins = |(_, best): (Primitive, Separation)| match separation.gap - best.gap {
            difference if difference.abs() > rounding_margin(body) => difference < 0.0,
            _ => body.touches_side(&primitive, separation.normal),
        };
        if nearest.is_none_or(wins) {
            nearest = Some((primitive, separation));
        }
    });
    nearest
}

/// True if the body's centre is inside a solid, or its signed distance to an edge is at most `gap`.
fn is_within(body: &PlacedBody<'_>, geometry: &Geometry<'_>, gap: f64) -> bool {
    let mut is_within = geometry.is_solid() && geometry.contains(body.center());
    geometry.for_each_primitive_in(&body.bounds(0.0), |primitive| {
        is_within = is_within || body.separation(&primitive).gap <= gap;
    });
    is_within
}

/// True if the body and the shape share a point.
pub(super) fn touches(body: &PlacedBody<'_>, geometry: &Geometry<'_>) -> bool {
    is_within(body, geometry, 0.0)
}

/// True if the penetration depth exceeds `tolerance`.
pub(super) fn overlaps(body: &PlacedBody<'_>, geometry: &Geometry<'_>, tolerance: f64) -> bool {
    is_within(body, geometry, (-tolerance).next_down())
}

/// Returns the part of a shape that the body penetrates most deeply, if the body [`overlaps`] the shape.
pub(super) fn find_blocker(
    body: &PlacedBody<'_>,
    geometry: &Geometry<'_>,
    tolerance: f64,
) -> Option<Primitive> {
    let mut min_gap = -tolerance;
    let mut deepest = None;
    geometry.for_each_primitive_in(&body.bounds(0.0), |primitive| {
        let gap = body.separation(&primitive).gap;
        if gap < min_gap {
            min_gap = gap;
            deepest = Some(primitive);
        }
    });
    deepest.or_else(|| geometry.inscribed_primitive(body.center()))
}

/// Returns the penetration that `f64` rounding error can leave after a body is moved into contact.
pub(super) fn rounding_margin(body: &PlacedBody<'_>) -> f64 {
    1e-9 * body.bounding_radius() + 1e-13 * body.magnitude()
}

/// Inflates a body so thin that its centre, rounded to `f32` at coordinates of this `magnitude`,
/// could fall outside it. Containment tests use that rounded centre.
pub(super) fn inflate_if_thin<'a>(body: &PlacedBody<'a>, magnitude: f64) -> PlacedBody<'a> {
    body.with_min_inner_radius((magnitude * f64::from(f32::EPSILON)).max(f32::MIN_POSITIVE.into()))
}

/// Returns the MTV out of a shape, or `None` if the body neither touches nor overlaps it.
pub(super) fn mtv_from(body: &PlacedBody<'_>, geometry: &Geometry<'_>) -> Option<Mtv> {
    if !touches(body, geometry) {
        return None;
    }
    let bounds = geometry.hit_bounds();
    let magnitude = f64::from(bounds.min().abs().max(bounds.max().abs()).max_element());
    let body = inflate_if_thin(body, body.magnitude() + magnitude);
    let is_free = |mtv: DVec2| {
        let moved = body.moved_by(mtv);
        !overlaps(&moved, geometry, rounding_margin(&moved))
    };
    let deepest = nearest_primitive(&body, geometry, 0.0)
        .filter(|(_, nearest)| nearest.gap <= rounding_margin(&body));
    let min_depth = deepest.map_or(0.0, |(_, deepest)| (-deepest.gap).max(0.0));
    if let Some((primitive, Separation { normal, .. })) = deepest
        && is_free(normal * min_depth)
    {
        let point = body.moved_by(normal * min_depth).contact_point(&primitive, normal);
        return Some(Mtv { normal, depth: min_depth + 0.0, point });
    }

    // Moving above the shape's bounding box always frees the body, which bounds the search.
    let max_depth = f64::from(bounds.max().y) - f64::from(body.bounds(0.0).min().y);
    let tolerance =
        rounding_margin(&body.moved_by(DVec2::Y * max_depth)).max(rounding_margin(&body));
    let mut last_blocked = DVec2::ZERO;
    let mtv = find_mtv(&body, max_depth, tolerance, &mut |candidate| {
        last_blocked = candidate;
        find_blocker(&body.moved_by(candidate), geometry, tolerance)
    });
    let mtv = mtv.unwrap_or_else(|| {
        let clear_length = f64::from(bounds.size().length()) + 4.0 * body.bounding_radius();
        bisect_to_contact(last_blocked, last_blocked.normalize_or(DVec2::Y) * clear_length, is_free)
    });
    let (moved, normal) = (body.moved_by(mtv), mtv.normalize_or(DVec2::Y));
    let touched = nearest_primitive(&moved, geometry, rounding_margin(&moved));
    let point = touched
        .map_or(moved.center(), |(primitive, at)| moved.contact_point(&primitive, at.normal));
    Some(Mtv { normal, depth: mtv.length(), point })
}

/// Returns a free translation that leaves the body in contact, on the line from a `blocked` one to a `free` one.
fn bisect_to_contact(
    mut blocked: DVec2,
    mut free: DVec2,
    is_free: impl Fn(DVec2) -> bool,
) -> DVec2 {
    for _ in 0..f64::MANTISSA_DIGITS {
        let middle = blocked.midpoint(free);
        *(if is_free(middle) { &mut free } else { &mut blocked }) = middle;
    }
    free
}
