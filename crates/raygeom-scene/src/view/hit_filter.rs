//! Applies the hit filter to a view, by making up one representative ray for each edge or capsule.

use crate::search::Search;
use crate::{Capsule, Hit, ObjectId, Ray, Segment, Vec2};
use raygeom_core::internal::{Edge, Geometry, Outline, cross_about};

impl Search<'_> {
    /// True if the hit filter accepts a ray to the edge's midpoint. Rejects a solid's back faces.
    #[inline(never)]
    pub(super) fn accepts_edge(
        &self,
        viewer: Vec2,
        id: ObjectId,
        outline: &Outline<'_>,
        edge: Edge,
    ) -> bool {
        // An edge collinear with the viewer occludes nothing, and is needed only to label a side.
        if cross_about(viewer, edge.start, edge.end) == 0.0 {
            return true;
        }
        let midpoint = edge.start.midpoint(edge.end);
        let sight_line = Ray::new(viewer, midpoint - viewer).ok();
        let hit = sight_line.and_then(|ray| Segment::new(edge.start, edge.end).ok()?.cast(&ray));
        hit.is_none_or(|hit| {
            let magnitude = edge.start.abs().max(edge.end.abs()).max_element();
            !Geometry::Outline(*outline).is_solid_on_side(midpoint, hit.normal, magnitude)
                && self.accepts(&Hit { edge: Some(edge.index), ..Hit::new(id, hit) })
        })
    }

    /// True if the hit filter accepts a ray toward the centre of a circle or capsule.
    #[inline(never)]
    pub(super) fn accepts_capsule(&self, viewer: Vec2, id: ObjectId, capsule: &Capsule) -> bool {
        let sight_line = Ray::between(viewer, capsule.start().midpoint(capsule.end())).ok();
        let hit = sight_line.and_then(|ray| Geometry::Round(*capsule).cast(&ray, f32::INFINITY));
        hit.is_none_or(|hit| self.accepts(&Hit::new(id, hit)))
    }
}
