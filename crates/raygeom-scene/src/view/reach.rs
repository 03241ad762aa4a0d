//! The objects that a view reaches, when they took no part in shaping it.

use super::{SideKind, View, ViewSide};
use crate::search::Search;
use crate::{Aabb, Hit, Object, ObjectId, Query, Ray, Shape, Vec2};
use raygeom_core::internal::{cross_about, with_geometry};

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Returns the objects that pass this query's filters and are at least partly inside a
    /// visibility polygon, sorted by id.
    ///
    /// Compute the view with a query of the occluders, such as walls, and call this on a query of
    /// the targets, so that targets do not hide each other. An object that only touches the far
    /// side of a thin wall is not in the view.
    ///
    /// ```
    /// # use raygeom_scene::{Circle, Object, Scene, Viewpoint};
    /// const WALLS: u64 = 0b01;
    /// const ACTORS: u64 = 0b10;
    /// let mut scene = Scene::new();
    /// let [rat, thief] = [2.0, 8.0].map(|x| {
    ///     scene.insert(Object::new(Circle::new([x, 0.0], 0.5).unwrap(), ()).with_layers(ACTORS))
    /// });
    /// let guard = Viewpoint::new([0.0, 0.0])?.with_range(10.0)?.with_cone(0.0, 1.5)?;
    /// let view = scene.query().layers(WALLS).view_from(&guard);
    /// assert_eq!(scene.query().layers(ACTORS).objects_in_view(&view), [rat, thief]);
    /// # Ok::<(), raygeom_scene::GeometryError>(())
    /// ```
    pub fn objects_in_view(&self, view: &View) -> Vec<ObjectId> {
        let mut ids = Vec::new();
        self.objects_in_view_into(view, &mut ids);
        ids
    }

    /// Overwrites `ids` with the objects that are at least partly inside a visibility polygon. This
    /// is [`objects_in_view`](Self::objects_in_view) with a reusable buffer, and allocates only to
    /// grow it.
    pub fn objects_in_view_into(&self, view: &View, ids: &mut Vec<ObjectId>) {
        self.search().objects_in_view(view, ids);
    }
}

impl Search<'_> {
    fn objects_in_view(&self, view: &View, ids: &mut Vec<ObjectId>) {
        ids.clear();
        let Ok(bounds) = Aabb::from_points(view.outline.iter().map(in_range)) else { return };
        self.for_each_in(&bounds, &mut |key| {
            let Some((id, shape)) = self.filtered_shape(key, view.position()) else { return };
            let (shape_bounds, mut triangles) =
                (shape.bounds(), view.sides().filter_map(|side| triangle(view.position(), side)));
            if view.sees(id) || triangles.any(|corners| touches(shape, &shape_bounds, corners)) {
                ids.push(id);
            }
        });
        ids.sort_unstable();
    }
}

/// A view can extend beyond the range of coordinates, where there are no objects.
fn in_range(point: &Vec2) -> Vec2 {
    point.clamp(Vec2::splat(-crate::MAX_COORDINATE), Vec2::splat(crate::MAX_COORDINATE))
}

/// Returns the counter-clockwise triangle between the viewer and a side, unless it has no area.
///
/// The triangle stops 8 to 16 ULPs short of a wall, which is more than a body at rest can be sunk into the other
/// side of it, plus the rounding of the view's vertices.
fn triangle(viewer: Vec2, ViewSide { start, end, kind }: ViewSide) -> Option<[Vec2; 3]> {
    let height = cross_about(viewer, start, end) / start.as_dvec2().distance(end.as_dvec2());
    let margin = match kind {
        SideKind::Wall { .. } => {
            8.0 * f32::EPSILON * start.abs().max(end.abs()).max(viewer.abs()).max_element()
        }
        SideKind::Range => 0.0,
        // These lie along a sight line, and so are the edges of other triangles.
        SideKind::Occluding | SideKind::Cone => return None,
    };
    let shrunk = |vertex: Vec2| {
        vertex.as_dvec2().lerp(viewer.as_dvec2(), f64::from(margin) / height).as_vec2()
    };
    (height > f64::from(margin)).then(|| [viewer, in_range(&shrunk(start)), in_range(&shrunk(end))])
}

/// True if a shape and a counter-clockwise triangle share a point.
fn touches(shape: &Shape, shape_bounds: &Aabb, [a, b, c]: [Vec2; 3]) -> bool {
    let Some(bounds) = Aabb::new(a.min(b).min(c), a.max(b).max(c))
        .ok()
        .filter(|bounds| bounds.overlaps(shape_bounds))
    else {
        return false;
    };
    let sides = [[a, b], [b, c], [c, a]];
    let mut is_touched = sides
        .iter()
        .any(|&[from, to]| Ray::between(from, to).is_ok_and(|side| shape.cast(&side).is_some()));
    // If no side touches the shape, each of its rings is wholly inside the triangle or wholly outside.
    with_geometry(shape, |geometry| {
        geometry.for_each_primitive_in(&bounds, |primitive| {
            let vertex = primitive.as_capsule().start();
            is_touched =
                is_touched || sides.iter().all(|&[from, to]| cross_about(vertex, from, to) > 0.0);
        });
    });
    is_touched
}
