//! Which hits on a one-way platform stop a body.
//!
//! A platform holds a body only on an exposed edge that faces up, or at the end of one, and only if the body comes
//! from above. A sweep offers its hits edge by edge, so each is checked against the platform round it.

use crate::Surface;
use crate::one_way_surface::{Face, OneWaySurface};
use crate::queries::one_ways;
use crate::settings::{MIN_FACING_SINE, Upright};
use raygeom_core::internal::{PlacedBody, Primitive, with_geometry};
use raygeom_scene::{Hit, Ray, Vec2};

/// A side of the body, or its path, is parallel to a face if it is within this many radians of it.
const PARALLEL_ANGLE: f32 = 1e-3;

/// The hit filter of one sweep.
pub(crate) struct OneWayFilter<'a, T> {
    pub surface: OneWaySurface<'a, T>,
    pub path: Ray,
    /// The greatest height along `up` that the body's feet have had since it left its last floor.
    pub peak: f32,
    /// A point of the surface that the body is dropping through.
    pub dropped_from: Option<Vec2>,
}

impl<T> OneWayFilter<'_, T> {
    /// Returns the hit on the platform as a whole, or `None` if the hit does not count. A hit on one edge may have its
    /// point on an internal part of that edge, or the normal of a corner that only rounding error exposes.
    pub fn resolve(&self, hit: &Hit) -> Option<Hit> {
        let upright = self.surface.upright;
        // A filter sees an overlap as a negative distance.
        if hit.distance < -upright.tolerance() || hit.normal.dot(upright.up) < -MIN_FACING_SINE {
            return None;
        }
        let travel = self.path.direction().as_dvec2() * f64::from(hit.distance.max(0.0));
        let body =
            PlacedBody::new(&self.surface.settings.body, self.path.origin()).moved_by(travel);
        let face = self.find_face(hit)?;
        let mut hit = *hit;
        let lowest = self.find_lowest_part(&face, &body);
        if let Some((height, _)) = lowest {
            if self.only_brushes(&face, &hit, height) {
                return None;
            } else if hit.normal.dot(upright.up) < MIN_FACING_SINE {
                hit.normal = face.normal;
            }
        } else if !self.comes_from_above_end(&face, &hit) {
            return None;
        }
        let on_face = lowest.map(|(_, [first, last])| {
            first.max(*face.extent.start())..=last.min(*face.extent.end())
        });
        let interval = match on_face.filter(|interval| !interval.is_empty()) {
            Some(interval) => interval,
            None if self.surface.enters_body_at(hit.point, &body) => return None,
            None => 0.0..=0.0,
        };
        let is_steep = upright.surface(hit.normal) != Surface::Floor;
        if is_steep && (self.dropped_from.is_some() || !self.is_over_steep_slope(&hit, &body)) {
            return None;
        }
        let is_dropped_from =
            |point| self.dropped_from.is_some_and(|start| self.surface.connects(start, point));
        hit.point =
            self.surface.find_exposed_point(&face, interval, |point| !is_dropped_from(point))?;
        Some(hit)
    }

    /// Returns the face that a hit is on, unless that is vertical.
    fn find_face(&self, hit: &Hit) -> Option<Face> {
        let Upright { up, width, .. } = self.surface.upright;
        let shape = self.surface.scene[hit.object].world_shape();
        let Primitive::Edge(edge) = with_geometry(shape, |geometry| geometry.primitive(hit.edge))?
        else {
            return Some(Face { origin: hit.point, normal: hit.normal, extent: -width..=width });
        };
        let normal = (edge.end - edge.start).perp().try_normalize()?;
        let normal = normal * normal.dot(up).signum();
        let [start, end] = [edge.start, edge.end].map(|vertex| normal.perp_dot(vertex - hit.point));
        let extent = start.min(end)..=start.max(end);
        (normal.dot(up) >= MIN_FACING_SINE).then_some(Face { origin: hit.point, normal, extent })
    }

    /// Returns the body's height above a face's line, and the part of that line which its lowest corner or side is
    /// over. Returns `None` if the body reaches below the line.
    fn find_lowest_part(&self, face: &Face, body: &PlacedBody<'_>) -> Option<(f32, [f32; 2])> {
        let upright = self.surface.upright;
        let offset = (body.position - face.origin.as_dvec2()).as_vec2();
        let [first, middle, last] = [-PARALLEL_ANGLE, 0.0, PARALLEL_ANGLE].map(|angle| {
            offset
                + self.surface.settings.body.support_point(face.normal.perp() * angle - face.normal)
        });
        let height = middle.dot(face.normal);
        // On a round end, the three points are nearly the same.
        let is_flat =
            first.distance(last) > 4.0 * PARALLEL_ANGLE * (upright.width + upright.height);
        let ends = if is_flat { [first, last] } else { [middle; 2] };
        (height >= -upright.tolerance())
            .then(|| (height, ends.map(|point| face.normal.perp_dot(point))))
    }

    /// True if the body moves along a face that it has sunk into by rounding error, and hits a corner in a seam.
    fn only_brushes(&self, face: &Face, hit: &Hit, height: f32) -> bool {
        let climb = self.path.direction().dot(face.normal);
        let final_height = height + climb * (self.path.max_distance() - hit.distance.max(0.0));
        hit.normal.perp_dot(face.normal).abs() > PARALLEL_ANGLE
            && climb > -PARALLEL_ANGLE
            && final_height >= height.min(-self.surface.upright.tolerance() / 2.0)
    }

    /// True if a body that reaches below a face's line, and so touches only its end, does not come from beside it.
    fn comes_from_above_end(&self, face: &Face, hit: &Hit) -> bool {
        let upright = self.surface.upright;
        let inward = face.normal.perp() * (face.extent.start() + face.extent.end());
        let is_over_face = upright.sideways(inward) * upright.sideways(hit.normal) > 0.0
            && upright.surface(face.normal) == upright.surface(hit.normal);
        hit.normal.dot(upright.up) >= MIN_FACING_SINE
            && (is_over_face || hit.point.dot(upright.up) <= self.peak + upright.tolerance())
    }

    /// True if a face that is too steep to stand on is under the body's centre. That tells a slope, which the body
    /// slides down, from the end of a tilted plank, which is a side.
    fn is_over_steep_slope(&self, hit: &Hit, body: &PlacedBody<'_>) -> bool {
        let OneWaySurface { scene, settings, upright } = self.surface;
        let depth = upright.height + upright.width;
        // Over a vertex, the face on the side of the hit counts.
        let center = body.center() - hit.normal * upright.tolerance();
        let ray = Ray::between(center, center - upright.up * depth);
        let hit = ray.ok().and_then(|ray| one_ways(scene, settings).cast(&ray));
        hit.is_some_and(|hit| !hit.started_inside && upright.surface(hit.normal) == Surface::Wall)
    }
}
