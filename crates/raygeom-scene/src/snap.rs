//! Snapping a position to an outline that it misses only by rounding error.
//!
//! A slanted edge passes through almost no `f32` point, and no fixed offset is safe at a corner or
//! a shared wall. So nearby candidates are tried in turn, and each is verified by an exact test.

use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::{Hit, MAX_COORDINATE, Object, ObjectId, Query, Vec2};
use glam::DVec2;
use raygeom_core::internal::{Primitive, cross_about, is_in_range, unchecked_aabb, unit_vector};
use std::f64::consts::TAU;

/// The relative rounding error allowed in a coordinate: 2 to 4 ULPs. Half of it covers rounding the
/// point and the edge's endpoints, and the other half covers applying a pose.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

impl<T, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool,
    H: Fn(&Hit, &Object<T>) -> bool,
{
    /// Snaps a point that is within rounding error of an outline onto it or just outside it, so a
    /// viewer or a ray there sees outward when [touching is allowed](Self::allowing_touch).
    ///
    /// A point is snapped if it is within 2 to 4 ULPs of an edge, plus `tolerance` world units, and
    /// it moves by at most four times that sum. Any other point is returned unchanged. `tolerance`
    /// is usually 0, and allows for other errors such as a map projection's. A negative or NaN
    /// tolerance counts as 0.
    ///
    /// A point with no free space nearby, as on a wall shared by two buildings, stays blocked. A
    /// point that cannot lie exactly on a wall of zero thickness moves to the wall's +y side. A
    /// [hit filter](Self::accepting) is not called.
    ///
    /// ```
    /// # use raygeom_scene::{Object, Polygon, Scene, Viewpoint};
    /// let house = Polygon::new([[0.0, 0.0], [30.0, 10.0], [0.0, 30.0]])?;
    /// let scene = Scene::build([Object::new(house, ())]);
    /// let query = scene.query().allowing_touch();
    /// // In decimals this point is on the facade, and in `f32` it is just inside.
    /// let window = [12.9, 4.3];
    /// assert!(query.view(&Viewpoint::new(window)?).is_empty());
    /// assert!(!query.view(&Viewpoint::new(query.snap_to_outline(window, 0.0))?).is_empty());
    /// # Ok::<(), raygeom_scene::GeometryError>(())
    /// ```
    pub fn snap_to_outline(&self, point: impl Into<Vec2>, tolerance: f32) -> Vec2 {
        let tolerance = if tolerance > 0.0 { tolerance.min(MAX_COORDINATE) } else { 0.0 };
        let (search, point) = (self.search(), point.into());
        // The first pass may stop anywhere within `tolerance`, so a second closes that gap.
        let near = search.snap_to_outline(point, tolerance);
        search
            .closest_within(near, tolerance)
            .map_or(near, |closest| search.snap_to_outline(closest, 0.0))
    }
}

/// An edge, or the outline of a circle or a capsule, near the point being snapped.
struct Nearby {
    object: ObjectId,
    primitive: Primitive,
    /// True if the primitive bounds no solid, so both of its sides are free.
    is_wall: bool,
    /// The primitive's closest point to the point being snapped.
    closest: DVec2,
    /// The bound on rounding error along the normal at `closest`, in world units.
    error: f64,
}

impl Nearby {
    /// True if a free point is so close that a collinear edge of the same facade, which is rounded
    /// differently, could block the line of sight along it. Also true below a wall, so that all
    /// points on one wall snap to the same side.
    fn conflicts_with(&self, point: Vec2) -> bool {
        let [left, right] = sorted_ends(&self.primitive);
        let (closest, _) = closest_and_normal(&self.primitive, point);
        closest.distance(point.as_dvec2()) < self.error / 2.0
            || (self.is_wall && cross_about(left, right, point) < 0.0)
    }
}

thread_local!(static NEARBY: Scratch<Vec<Nearby>> = const { Scratch::new(Vec::new()) });

/// A snapped point is at most this many times the rounding error from its outline.
const MAX_ERROR_SCALE: f64 = 5.0;

impl Search<'_> {
    /// Returns the maximum distance from a snapped `point` to the outlines that it counts as
    /// standing on, or 0 if there are none.
    pub(crate) fn snap_distance(&self, point: Vec2) -> f64 {
        with_scratch(&NEARBY, |nearby| {
            self.find_nearby(point, MAX_ERROR_SCALE, 0.0, nearby);
            MAX_ERROR_SCALE * nearby.iter().map(|near| near.error).fold(0.0, f64::max)
        })
    }

    /// Returns the closest outline point within `tolerance`, unless `point` is inside a solid or is
    /// already within rounding error of that outline.
    fn closest_within(&self, point: Vec2, tolerance: f32) -> Option<Vec2> {
        if tolerance == 0.0 || !is_in_range(point) {
            return None;
        }
        let closest = with_scratch(&NEARBY, |nearby| {
            self.find_nearby(point, 1.0, tolerance, nearby);
            let distance = |near: &Nearby| near.closest.distance(point.as_dvec2());
            let nearest = nearby.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            (distance(nearest) > nearest.error).then_some(nearest.closest.as_vec2())
        });
        closest.filter(|_| self.is_free_point(point, point))
    }

    fn snap_to_outline(&self, point: Vec2, tolerance: f32) -> Vec2 {
        if !is_in_range(point) {
            return point;
        }
        with_scratch(&NEARBY, |nearby| {
            self.find_nearby(point, 1.0, tolerance, nearby);
            if nearby.is_empty() {
                return point;
            }
            let (mut best, mut min_conflicts) = (point, usize::MAX);
            for candidate in candidates(point, tolerance.into(), nearby) {
                let is_on_all = nearby.iter().all(|near| near.primitive.passes_through(candidate));
                let conflicts = nearby
                    .iter()
                    .filter(|near| !is_on_all && near.conflicts_with(candidate))
                    .count();
                if conflicts < min_conflicts && self.is_free_point(candidate, point) {
                    (best, min_conflicts) = (candidate, conflicts);
                }
                if min_conflicts == 0 {
                    break;
                }
            }
            best
        })
    }

    /// Fills `nearby` with the primitives within `error_scale` times their rounding error plus
    /// `tolerance`, sorted so that the result is independent of traversal order.
    fn find_nearby(&self, point: Vec2, error_scale: f64, tolerance: f32, nearby: &mut Vec<Nearby>) {
        // Rounding is monotonic, so a point rounded from an edge of any length stays in its box.
        let margin = error_scale as f32 * ROUNDING * point.abs().max_element() + tolerance;
        let area = unchecked_aabb(point - margin, point + margin);
        nearby.clear();
        self.for_each_in(&area, &mut |key| {
            self.with_geometry(key, |geometry| {
                geometry.for_each_primitive_in(&area, |primitive| {
                    let (closest, normal) = closest_and_normal(&primitive, point);
                    let error = rounding_error(&primitive).dot(normal.abs());
                    let max_distance = error_scale * error + f64::from(tolerance);
                    if closest.distance(point.as_dvec2()) <= max_distance
                        && let Some((object, shape)) = self.filtered_shape(key, point)
                        // The linear scan also visits round shapes whose boxes miss the area.
                        && shape.bounds().overlaps(&area)
                    {
                        let is_wall = match primitive {
                            Primitive::Edge(_) => !geometry.is_solid(),
                            Primitive::Round(capsule) => capsule.radius() == 0.0,
                        };
                        nearby.push(Nearby { object, primitive, is_wall, closest, error });
                    }
                });
            });
        });
        nearby.sort_unstable_by_key(|near| {
            (near.object, near.primitive.edge().map(|edge| edge.index))
        });
    }

    /// True if `candidate` is in range, and not strictly inside any object that a query from
    /// `origin` sees.
    fn is_free_point(&self, candidate: Vec2, origin: Vec2) -> bool {
        let area = unchecked_aabb(candidate, candidate);
        let mut is_free = is_in_range(candidate);
        self.for_each_in(&area, &mut |key| {
            self.with_geometry(key, |geometry| {
                if is_free
                    && geometry.contains(candidate)
                    && self.filtered_shape(key, origin).is_some()
                {
                    is_free = false;
                    geometry.for_each_primitive_in(&area, |primitive| {
                        is_free |= primitive.passes_through(candidate);
                    });
                }
            });
        });
        is_free
    }
}

/// Returns `point`, the nearby vertices, the closest points, and then rings of growing radius.
fn candidates(point: Vec2, tolerance: f64, nearby: &[Nearby]) -> impl Iterator<Item = Vec2> {
    const POINTS_PER_RING: u8 = 24;
    const RING_GROWTH: f64 = 1.4;
    let center = point.as_dvec2();
    let error = nearby.iter().map(|near| near.error).fold(0.0, f64::max);
    let max_error = error + tolerance;
    let vertices = nearby
        .iter()
        .flat_map(|near| sorted_ends(&near.primitive).map(|end| end.as_dvec2()))
        .filter(move |vertex| vertex.distance(center) <= max_error);
    let closest_points = nearby.iter().map(|near| near.closest);
    // The last ring is within 3.5 × `max_error`, and rounding adds under 0.5 × `max_error`.
    let radii = std::iter::successors(Some(max_error / 8.0), |radius| Some(radius * RING_GROWTH))
        .take_while(move |&radius| radius <= 3.5 * max_error);
    let rings = radii.flat_map(move |radius| {
        let angle = |i: u8| f64::from(i) * TAU / f64::from(POINTS_PER_RING);
        (0..POINTS_PER_RING).map(move |i| center + unit_vector(angle(i)) * radius)
    });
    let others =
        vertices.chain(closest_points).chain(rings).map(|point| point.as_vec2() + Vec2::ZERO);
    std::iter::once(point).chain(others)
}

/// Returns the endpoints of an edge or of a capsule's axis, sorted by x and then by y.
fn sorted_ends(primitive: &Primitive) -> [Vec2; 2] {
    let capsule = primitive.as_capsule();
    let (start, end) = (capsule.start(), capsule.end());
    if start.to_array() <= end.to_array() { [start, end] } else { [end, start] }
}

/// Returns the closest point on a primitive's outline, and the unit normal there.
fn closest_and_normal(primitive: &Primitive, point: Vec2) -> (DVec2, DVec2) {
    let [start, end] = sorted_ends(primitive).map(|end| end.as_dvec2());
    let (along, point) = (end - start, point.as_dvec2());
    let fraction =
        if start == end { 0.0 } else { along.dot(point - start) / along.length_squared() };
    let on_axis = start + along * fraction.clamp(0.0, 1.0);
    let normal = if 0.0 < fraction && fraction < 1.0 {
        along.perp() * along.perp_dot(point - start).signum()
    } else {
        point - on_axis
    };
    let normal = normal.normalize_or(DVec2::Y);
    (on_axis + normal * f64::from(primitive.as_capsule().radius()), normal)
}

/// Returns a bound on the rounding error of a point on a primitive's outline, along each axis.
fn rounding_error(primitive: &Primitive) -> DVec2 {
    /// Covers error in the `f64` arithmetic that gave the point, where a coordinate should be 0.
    const NOISE: f64 = 1.0 / (1u64 << 40) as f64;
    let capsule = primitive.as_capsule();
    let size = capsule.start().abs().max(capsule.end().abs()) + capsule.radius();
    // Subnormal numbers have the ULP of the smallest normal number.
    let size = size.max(Vec2::splat(f32::MIN_POSITIVE)).as_dvec2();
    size * f64::from(ROUNDING) + size.max_element() * NOISE
}
