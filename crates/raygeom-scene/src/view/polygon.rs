//! The public result types of a visibility query.

use crate::{ObjectId, Vec2};
use glam::DVec2;
use raygeom_core::internal::cross_about;

/// A visibility polygon, with a [`SideKind`] for each side. See
/// [`Query::view_from`](crate::Query::view_from).
///
/// ```
/// use raygeom_scene::{Aabb, Object, Scene, Viewpoint};
///
/// let mut scene = Scene::new();
/// let thief = scene.insert(Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, ()));
/// let guard = Viewpoint::new([0.0, 0.0])?.with_range(10.0)?.with_cone(0.0, 1.5)?;
/// let view = scene.query().view_from(&guard);
/// assert!(view.sees(thief));
/// assert_eq!(view.objects()[0].length, 2.0);
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    position: Vec2,
    pub(super) outline: Vec<Vec2>,
    pub(super) kinds: Vec<SideKind>,
    pub(super) is_open: bool,
    /// The viewer counts as standing on any wall whose line passes within this distance.
    pub(super) snap_distance: f64,
}

/// One side of a [`View`]'s polygon. From `start` to `end` with y up, the visible region is on the
/// left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ViewSide {
    /// The side's first vertex.
    pub start: Vec2,
    /// The side's second vertex.
    pub end: Vec2,
    /// What bounds the view along this side.
    pub kind: SideKind,
}

/// What bounds a view along one of its sides.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SideKind {
    /// The side lies on an object's boundary.
    #[non_exhaustive]
    Wall {
        /// The object that blocks the view.
        object: ObjectId,
        /// The index of the object's edge that the side lies on: edge `i` starts at vertex `i` of
        /// the world shape. `None` for a circle or a capsule with a non-zero radius.
        edge: Option<u32>,
        /// The unit normal, which points into the view.
        normal: Vec2,
    },
    /// The side is a shadow edge: the free space beyond it is hidden by something nearer.
    Occluding,
    /// The side is on the arc at the viewer's range or, with no range, on the box around the scene
    /// to which the view is clipped.
    Range,
    /// The side is an edge of the viewer's cone.
    Cone,
}

impl SideKind {
    #[inline(always)]
    pub(super) fn wall(object: ObjectId, edge: Option<u32>, along: DVec2) -> Self {
        Self::Wall { object, edge, normal: along.perp().normalize().as_vec2() + Vec2::ZERO }
    }

    /// Returns the object that a [`Wall`](Self::Wall) side lies on, or `None` for any other kind of
    /// side.
    pub fn object(&self) -> Option<ObjectId> {
        match *self {
            Self::Wall { object, .. } => Some(object),
            _ => None,
        }
    }
}

impl View {
    /// Returns the viewer's position.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// True if nothing is visible, as from inside a solid.
    pub fn is_empty(&self) -> bool {
        self.outline.is_empty()
    }

    /// True if the viewer has unlimited range and sees out of the scene.
    ///
    /// Such a view is clipped to a box around the whole scene, so its measures depend on hidden
    /// objects too.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Returns the vertices of the visibility polygon, counter-clockwise (from +x toward +y).
    pub fn outline(&self) -> &[Vec2] {
        &self.outline
    }

    /// Returns the polygon's sides. Side `i` starts at vertex `i`.
    pub fn sides(&self) -> impl ExactSizeIterator<Item = ViewSide> + Clone {
        self.outline.iter().zip(&self.kinds).enumerate().map(|(i, (&start, &kind))| ViewSide {
            start,
            end: *self.outline.get(i + 1).unwrap_or(&self.outline[0]),
            kind,
        })
    }

    /// True if the object bounds the view, which means that some part of its outline is visible.
    ///
    /// Always false for an object that the view's query filtered out. To find such objects, use
    /// [`Query::objects_in_view`](crate::Query::objects_in_view).
    pub fn sees(&self, id: ObjectId) -> bool {
        self.kinds.iter().any(|kind| kind.object() == Some(id))
    }

    /// True if the point is in the visibility polygon or on its outline.
    pub fn contains(&self, point: impl Into<Vec2>) -> bool {
        let (point, mut is_inside) = (point.into(), false);
        for ViewSide { start, end, .. } in self.sides() {
            if point.is_finite() && (start.y.min(end.y)..=start.y.max(end.y)).contains(&point.y) {
                let area = cross_about(point, start, end);
                if area == 0.0 && (start.x.min(end.x)..=start.x.max(end.x)).contains(&point.x) {
                    return true;
                }
                // The even-odd rule, along a ray toward +x.
                is_inside ^=
                    (start.y > point.y) != (end.y > point.y) && (area > 0.0) == (end.y > start.y);
            }
        }
        is_inside
    }

    /// Returns a triangle fan that covers the view, for drawing a light.
    ///
    /// Each triangle starts at the viewer and is counter-clockwise. A shadow edge gets one too if
    /// rounding has given it a positive area, so the fan has no cracks.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec2; 3]> + Clone {
        let viewer = self.position;
        self.sides()
            .filter(move |side| cross_about(viewer, side.start, side.end) > 0.0)
            .map(move |side| [viewer, side.start, side.end])
    }

    pub(super) fn clear(&mut self, position: Vec2) {
        self.position = position;
        self.outline.clear();
        self.kinds.clear();
        self.is_open = false;
    }
}
