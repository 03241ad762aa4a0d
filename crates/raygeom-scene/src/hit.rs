use crate::{ObjectId, ShapeHit, Vec2};

/// The first intersection of a ray, a swept circle or a swept body with an object.
///
/// ```
/// use raygeom_scene::{Aabb, Object, Ray, Scene, Vec2};
///
/// let scene = Scene::build([Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, "crate")]);
/// let hit = scene.cast(&Ray::new([0.0, 0.0], [1.0, 0.0])?).unwrap();
/// assert_eq!(*scene[hit.object].data(), "crate");
/// assert_eq!((hit.distance, hit.point, hit.normal), (4.0, Vec2::new(4.0, 0.0), Vec2::NEG_X));
///
/// let from_inside = scene.cast(&Ray::new([4.5, 0.0], [1.0, 0.0])?).unwrap();
/// assert!(from_inside.started_inside && from_inside.distance == 0.0);
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object that was hit.
    pub object: ObjectId,
    /// The distance from the ray's origin, or how far a swept shape moved, in world units.
    ///
    /// Zero only if the ray started inside, or a sweep that allows touching started in contact and
    /// pressed into the surface.
    pub distance: f32,
    /// The point of contact, or the origin of a ray that started inside.
    pub point: Vec2,
    /// The unit surface normal, which faces the ray and points out of a solid.
    ///
    /// If the ray started inside, the normal is opposite to the ray. If a sweep that allows
    /// touching started overlapped, the normal is the direction out of the object.
    pub normal: Vec2,
    /// The index of the edge that was hit: edge `i` starts at vertex `i` of the world shape. `None`
    /// for a circle, a capsule with a non-zero radius, or a ray that started inside.
    pub edge: Option<u32>,
    /// True if the ray started inside the object or on its boundary, or a swept shape started in
    /// contact with it. In a sweep that allows touching, only an overlap counts.
    pub started_inside: bool,
}

impl Hit {
    #[inline(always)]
    pub(crate) fn new(object: ObjectId, hit: ShapeHit) -> Self {
        let ShapeHit { distance, point, normal, edge, started_inside, .. } = hit;
        Self { object, distance, point, normal, edge, started_inside }
    }

    /// Returns the sort key: distance, then id. Non-negative floats sort by their bit patterns.
    #[inline(always)]
    pub(crate) fn rank(&self) -> (u32, ObjectId) {
        (self.distance.to_bits(), self.object)
    }
}

/// Sorts per-object hits, with `closest` first and replacing its object's entry. On a seam the
/// closest hit need not have the lowest id, and the other distances are clamped to be no smaller.
pub(crate) fn sort_with_closest_first(hits: &mut Vec<Hit>, closest: Option<Hit>) {
    let Some(closest) = closest else { return hits.clear() };
    hits.retain(|hit| hit.object != closest.object);
    hits.iter_mut().for_each(|hit| hit.distance = hit.distance.max(closest.distance));
    hits.sort_unstable_by_key(Hit::rank);
    hits.insert(0, closest);
}
