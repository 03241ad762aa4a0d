//! The visibility polygon.
//!
//! | Step | File | |
//! |--:|---|---|
//! | 1 | [`gather`] | Traverses the BVH front to back, and makes a [`wall`] of each edge that may be visible. Circles and capsules are [flattened](round) into chords. A viewer on an outline also gets a wall across each of its [`blind_sectors`] |
//! | 2 | [`occlusion`] | Culls hidden boxes and edges with a coarse, conservative depth buffer |
//! | 3 | [`envelope`] | Finds the nearest wall in each direction, with [exact predicates](order) |
//! | 4 | [`segments`], [`outline`] | Clips those walls to the range, and joins them with shadow edges, arcs and edges seen [`end_on`] |
//! | 5 | [`rounding`] | Rounds the vertices to `f32`, and [removes](untangle) slivers that then self-intersect |
//!
//! Step 3 is exact, and step 4 reads only its result. So the polygon does not depend on the traversal
//! order of step 1, or on how much step 2 has culled.

mod bearing;
mod blind_sectors;
mod end_on;
mod envelope;
mod expansion;
mod gather;
mod hit_filter;
mod measures;
mod occlusion;
mod order;
mod outline;
mod polygon;
mod reach;
mod round;
mod rounding;
mod segments;
mod untangle;
mod viewpoint;
mod wall;

pub use measures::{Measures, Sighting};
pub use polygon::{SideKind, View, ViewSide};
pub use untangle::make_simple;
pub use viewpoint::Viewpoint;

use crate::parallel::in_chunks;
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::{Hit, Object, ObjectId, Query, Vec2};
use blind_sectors::BlindSectors;
use end_on::EndOnEdges;
use envelope::Envelope;
use occlusion::OcclusionBuffer;
use outline::Tracer;
use rounding::Rounder;

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns the vertices of the visibility polygon, counter-clockwise (from +x toward +y).
    ///
    /// The polygon is simple, and is computed from the geometry, not sampled. With a cone, the viewer
    /// is its first vertex, unless the excluded sector is too thin for `f32`. With no range, it is
    /// clipped to the bounding box of the scene and the viewer, expanded on each side by a tenth of
    /// its longer side.
    ///
    /// A viewer in or on a shape gets an empty polygon, unless the query is
    /// [`skipping_started_inside`](Self::skipping_started_inside), or
    /// [allows touching](Self::allowing_touch) and the viewer is on an outline. A
    /// [hit filter](Self::accepting) is evaluated at the midpoint of each edge.
    pub fn view(&self, viewpoint: &Viewpoint) -> Vec<Vec2> {
        self.view_from(viewpoint).outline
    }

    /// Returns the visibility polygon from a viewpoint as a [`View`], which also gives the
    /// [kind](SideKind) of each side, the visible objects and the isovist measures.
    ///
    /// By default, a viewer in or on a shape gets an empty view. With no range, the polygon is
    /// clipped to a box slightly larger than the scene. See [`view`](Self::view) for details.
    pub fn view_from(&self, viewpoint: &Viewpoint) -> View {
        let mut view = View::default();
        self.view_into(viewpoint, &mut view);
        view
    }

    /// Overwrites `view` with the visibility polygon from a viewpoint.
    ///
    /// This is [`view_from`](Self::view_from) with a reusable buffer. It does not allocate once
    /// `view` and the thread's scratch buffers are large enough.
    pub fn view_into(&self, viewpoint: &Viewpoint, view: &mut View) {
        self.search().view(viewpoint, view);
    }
}

impl<T: Sync, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool + Sync,
    H: Fn(&Hit, &Object<T>) -> bool + Sync,
{
    /// Overwrites `views` with the visibility polygon of each viewpoint, reusing their buffers.
    ///
    /// With the `parallel` feature, the batch runs on the current rayon pool.
    pub fn view_batch(&self, viewpoints: &[Viewpoint], views: &mut Vec<View>) {
        /// Large enough to amortise task dispatch, and small enough for load balancing.
        const VIEWS_PER_CHUNK: usize = 4;
        views.resize_with(viewpoints.len(), View::default);
        in_chunks(viewpoints, views, 1, VIEWS_PER_CHUNK..=VIEWS_PER_CHUNK, |viewpoints, views| {
            for (viewpoint, view) in viewpoints.iter().zip(views) {
                self.view_into(viewpoint, view);
            }
        });
    }
}

#[derive(Default)]
struct Workspace {
    blind_sectors: BlindSectors,
    end_on: EndOnEdges,
    envelope: Envelope,
    occlusion: OcclusionBuffer,
    tracer: Tracer,
    rounder: Rounder,
}

impl Search<'_> {
    fn view(&self, viewpoint: &Viewpoint, view: &mut View) {
        thread_local!(static WORKSPACES: Scratch<Workspace> = const { Scratch::new(Vec::new()) });
        view.clear(viewpoint.position());
        with_scratch(&WORKSPACES, |workspace| {
            let Workspace { blind_sectors, end_on, envelope, occlusion, tracer, rounder } =
                workspace;
            if let Some(sectors) = blind_sectors.find(self, viewpoint.position()) {
                self.gather(viewpoint, sectors, envelope, end_on, occlusion);
                rounder.round(tracer.trace(envelope, end_on, viewpoint), view);
            }
        });
        let may_touch = self.hit_rules.allows_touch && !view.is_empty();
        view.snap_distance = if may_touch { self.snap_distance(viewpoint.position()) } else { 0.0 };
        view.is_open = viewpoint.range().is_infinite() && view.kinds.contains(&SideKind::Range);
    }
}
