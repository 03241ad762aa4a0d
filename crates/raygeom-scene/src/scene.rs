use crate::index::{Index, Mailbox, ObjectRef, Shapes};
use crate::search::{Lookup, Search};
use crate::slots::{Slot, Slots, occupant};
use crate::{
    Aabb, BuildOptions, GeometryError, Hit, Object, ObjectId, Pose, Query, Ray, Shape, TreeBox,
    TreeStats,
};
use raygeom_bvh::Bvh;
use raygeom_bvh::internal::map_tree_box;
use std::iter::Enumerate;

/// A set of objects, with a bounding volume hierarchy (BVH) for ray casts and other queries.
///
/// Each [`Object`] carries user data of type `T`. [`query`](Self::query) gives access to filters
/// and every kind of query. An edit is visible to the next query: there is nothing to commit.
/// `scene[id]` panics if the object has been removed, whereas [`get`](Self::get) returns `None`.
///
/// ```
/// use raygeom_scene::{Aabb, Object, Ray, Scene};
///
/// let mut scene = Scene::new();
/// let door = scene.insert(Object::new(Aabb::new([4.0, -1.0], [5.0, 1.0])?, "door"));
///
/// let ray = Ray::new([0.0, 0.0], [1.0, 0.0])?;
/// let hit = scene.cast(&ray).unwrap();
/// assert_eq!((*scene[hit.object].data(), hit.distance), ("door", 4.0));
///
/// scene.remove(door);
/// assert_eq!(scene.cast(&ray), None);
/// # Ok::<(), raygeom_scene::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene<T = ()> {
    entries: Entries<T>,
    pub(crate) index: Index,
}

type Entries<T> = Slots<Entry<T>>;

#[derive(Clone, Debug)]
struct Entry<T> {
    object: Object<T>,
    /// The key of the object's first BVH leaf.
    key: u32,
}

/// The reason that an edit to a [`Scene`] failed. A failed edit leaves the scene unchanged.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The id is stale: its object has been removed from the scene.
    #[error("the object is no longer in the scene")]
    StaleId,
    /// The edit would put a coordinate of the object beyond ±10¹².
    #[error(transparent)]
    Geometry(#[from] GeometryError),
}

impl<T> Scene<T> {
    /// Creates an empty scene.
    pub fn new() -> Self {
        Self::build([])
    }

    /// Builds a scene from objects, which is faster than inserting them one by one. Ids are
    /// assigned in iteration order.
    pub fn build(objects: impl IntoIterator<Item = Object<T>>) -> Self {
        Self::build_with(objects, BuildOptions::default())
    }

    /// Builds a scene from objects, with the given BVH options. Ids are assigned in iteration
    /// order.
    pub fn build_with(objects: impl IntoIterator<Item = Object<T>>, options: BuildOptions) -> Self {
        let objects = objects.into_iter();
        let mut entries = Slots::with_capacity(objects.size_hint().0);
        for object in objects {
            entries.insert_with(|_| Entry { object, key: 0 });
        }
        let index = index_of(&mut entries, options);
        Self { entries, index }
    }

    /// Builds a scene with these ids. It will reuse the free ones from the last to the first.
    #[cfg(feature = "serde")]
    pub(crate) fn restore(
        objects: Vec<(ObjectId, Object<T>)>,
        free_ids: Vec<ObjectId>,
        options: BuildOptions,
    ) -> Option<Self> {
        let entries = objects.into_iter().map(|(id, object)| (id, Entry { object, key: 0 }));
        let mut entries = Slots::restore(entries.collect(), free_ids)?;
        Some(Self { index: index_of(&mut entries, options), entries })
    }

    #[cfg(feature = "serde")]
    pub(crate) fn free_ids(&self) -> &[ObjectId] {
        self.entries.free_ids()
    }

    /// Rebuilds the BVH with the given options. Ids and query results do not change.
    pub fn rebuild(&mut self, options: BuildOptions) {
        self.index = index_of(&mut self.entries, options);
    }

    /// Adds an object and returns its id.
    pub fn insert(&mut self, object: Object<T>) -> ObjectId {
        self.entries
            .insert_with(|id| Entry { key: self.index.insert(object_ref(id, &object)), object })
    }

    /// Removes an object and returns it, or `None` if it has already been removed.
    pub fn remove(&mut self, id: ObjectId) -> Option<Object<T>> {
        let Entry { object, key } = self.entries.remove(id)?;
        self.index.remove(key);
        Some(object)
    }

    /// Replaces an object's local shape, and returns the old shape. The object keeps its pose.
    ///
    /// # Errors
    /// If the object has been removed, or the posed shape would extend beyond ±10¹².
    pub fn replace_shape(
        &mut self,
        id: ObjectId,
        shape: impl Into<Shape>,
    ) -> Result<Shape, EditError> {
        let entry = self.entries.get_mut(id).ok_or(EditError::StaleId)?;
        let old = entry.object.set_shape(shape.into())?;
        entry.key = self.index.update(entry.key, object_ref(id, &entry.object));
        Ok(old)
    }

    /// Sets an object's position and rotation.
    ///
    /// The pose replaces the previous one and is applied to the local shape, so repeated moves
    /// accumulate no rounding error.
    ///
    /// # Errors
    /// If the object has been removed, or the posed shape would extend beyond ±10¹².
    pub fn set_pose(&mut self, id: ObjectId, pose: Pose) -> Result<(), EditError> {
        let entry = self.entries.get_mut(id).ok_or(EditError::StaleId)?;
        self.index.prefetch_for_edit(entry.key);
        entry.object.set_pose(pose)?;
        entry.key = self.index.update(entry.key, object_ref(id, &entry.object));
        Ok(())
    }

    /// Moves an object's local origin to the centre of its shape's bounding box, and returns its new pose.
    ///
    /// The object stays where it is, to within 1 ULP. An imported object has world coordinates and no pose, so
    /// call this once to make [`set_pose`](Self::set_pose) turn it about its own centre.
    ///
    /// ```
    /// # use raygeom_scene::{Aabb, Object, Pose, Scene};
    /// let mut scene = Scene::new();
    /// let plank = scene.insert(Object::new(Aabb::new([96.0, 49.0], [104.0, 51.0])?, ()));
    /// let center = scene.center_origin(plank)?.position();
    /// scene.set_pose(plank, Pose::new(center, std::f32::consts::FRAC_PI_2)?)?;
    /// assert_eq!(scene.bounds(), Some(Aabb::new([99.0, 46.0], [101.0, 54.0])?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the object has been removed, or the new coordinates are beyond ±10¹².
    pub fn center_origin(&mut self, id: ObjectId) -> Result<Pose, EditError> {
        let entry = self.entries.get_mut(id).ok_or(EditError::StaleId)?;
        entry.object.center_origin()?;
        entry.key = self.index.update(entry.key, object_ref(id, &entry.object));
        Ok(entry.object.pose())
    }

    /// Sets an object's layer mask, which has one bit for each layer that the object is on.
    ///
    /// # Errors
    /// If the object has been removed.
    pub fn set_layers(&mut self, id: ObjectId, layers: u64) -> Result<(), EditError> {
        let entry = self.entries.get_mut(id).ok_or(EditError::StaleId)?;
        entry.object.layers = layers;
        self.index.set_layers(entry.key, layers);
        Ok(())
    }

    /// Returns the object with this id, or `None` if it has been removed.
    pub fn get(&self, id: ObjectId) -> Option<&Object<T>> {
        self.entries.get(id).map(|entry| &entry.object)
    }

    /// Returns a mutable reference to an object's user data, or `None` if the object has been
    /// removed.
    pub fn data_mut(&mut self, id: ObjectId) -> Option<&mut T> {
        self.entries.get_mut(id).map(|entry| &mut entry.object.data)
    }

    /// Iterates over the ids and objects, sorted by id.
    pub fn iter(&self) -> Iter<'_, T> {
        Iter::new(&self.entries)
    }

    /// Iterates over the ids and mutable references to each object's user data, sorted by id.
    pub fn iter_data_mut(&mut self) -> impl ExactSizeIterator<Item = (ObjectId, &mut T)> {
        self.entries.iter_mut().map(|(id, entry)| (id, &mut entry.object.data))
    }

    /// Removes the objects for which `keep` returns false.
    pub fn retain(&mut self, mut keep: impl FnMut(ObjectId, &Object<T>) -> bool) {
        self.entries.retain(|id, entry| {
            let is_kept = keep(id, &entry.object);
            if !is_kept {
                self.index.remove(entry.key);
            }
            is_kept
        });
    }

    /// Removes every object, which invalidates all ids. The BVH's build options are kept.
    pub fn clear(&mut self) {
        self.entries.retain(|_, _| false);
        self.rebuild(self.options());
    }

    /// Returns the number of objects.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// True if there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns a bounding box of all the objects, or `None` if the scene is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        self.index.bvh.bounds()
    }

    /// Returns a [`Query`], which has the filters and every kind of query. With no filters, it
    /// tests every object.
    #[inline]
    pub fn query(&self) -> Query<'_, T> {
        Query::new(self)
    }

    /// Returns the ray's closest hit on any object, or `None` for a miss.
    ///
    /// A ray that starts in or on an object hits it at distance 0. To filter objects, use
    /// [`query`](Self::query) and [`Query::cast`].
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        Search::unfiltered(&self.index, &self.entries).first_touch(ray)
    }

    /// True if the ray hits or touches any object.
    ///
    /// To filter objects, use [`query`](Self::query) and [`Query::is_blocked`].
    #[inline]
    pub fn is_blocked(&self, ray: &Ray) -> bool {
        Search::unfiltered(&self.index, &self.entries).touches_any(ray)
    }

    #[inline]
    pub(crate) fn key_of(&self, id: ObjectId) -> Option<u32> {
        self.entries.get(id).map(|entry| entry.key)
    }

    /// Returns the BVH's build options, which also apply to later edits.
    pub fn options(&self) -> BuildOptions {
        self.index.bvh.options()
    }

    /// Returns the BVH's object count, node count and depth. This traverses the whole BVH.
    pub fn stats(&self) -> TreeStats {
        let mut stats = self.index.bvh.stats();
        stats.objects = self.len();
        stats
    }

    /// Calls `descend` with the box of each BVH node and object, depth first from the root. A
    /// node's children are visited only if `descend` returns true for the node.
    ///
    /// Each object is visited at most once, with its whole bounding box. A long slanted object is
    /// split over several leaves and is visited at the first one reached, so its box may extend
    /// beyond that of its parent node.
    pub fn visit_boxes(&self, mut descend: impl FnMut(TreeBox<ObjectId>) -> bool) {
        let mut mailbox = Mailbox::default();
        self.index.bvh.visit_boxes(|mut found| {
            if let Some(leaf) = found.object.map(|key| &self.index.leaves[key as usize])
                && leaf.is_split()
            {
                if !mailbox.is_first_visit(leaf) {
                    return false;
                }
                found.bounds = object_ref(leaf.id, &self[leaf.id]).bounds();
            }
            descend(map_tree_box(found, |key| self.index.id(key)))
        });
    }
}

impl<T> Shapes for Entries<T> {
    fn shape(&self, id: ObjectId) -> &Shape {
        self.get(id).expect("the index holds no stale id").object.world_shape()
    }
}

impl<T> Lookup for Entries<T> {}

fn object_ref<T>(id: ObjectId, object: &Object<T>) -> ObjectRef<'_> {
    ObjectRef { id, layers: object.layers, shape: object.world_shape() }
}

fn index_of<T>(entries: &mut Entries<T>, options: BuildOptions) -> Index {
    let objects: Vec<_> = Iter::new(entries).map(|(id, object)| object_ref(id, object)).collect();
    let (index, keys) = Index::build(&objects, options);
    for ((_, entry), key) in entries.iter_mut().zip(keys) {
        entry.key = key;
    }
    index
}

impl<T> Default for Scene<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> FromIterator<Object<T>> for Scene<T> {
    fn from_iter<I: IntoIterator<Item = Object<T>>>(objects: I) -> Self {
        Self::build(objects)
    }
}

impl<T> IntoIterator for Scene<T> {
    type Item = Object<T>;
    type IntoIter = std::vec::IntoIter<Object<T>>;

    /// Iterates over the objects, in the order of their ids.
    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_values().map(|entry| entry.object).collect::<Vec<_>>().into_iter()
    }
}

impl<T> Extend<Object<T>> for Scene<T> {
    fn extend<I: IntoIterator<Item = Object<T>>>(&mut self, objects: I) {
        for object in objects {
            self.insert(object);
        }
    }
}

impl<'a, T> IntoIterator for &'a Scene<T> {
    type Item = (ObjectId, &'a Object<T>);
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

/// An iterator over a scene's ids and objects, in the order of the ids. See [`Scene::iter`].
#[derive(Debug)]
pub struct Iter<'a, T> {
    slots: Enumerate<std::slice::Iter<'a, Slot<Entry<T>>>>,
    remaining: usize,
}

impl<'a, T> Iter<'a, T> {
    fn new(entries: &'a Entries<T>) -> Self {
        Self { slots: entries.all().iter().enumerate(), remaining: entries.len() }
    }
}

impl<'a, T> Iterator for Iter<'a, T> {
    type Item = (ObjectId, &'a Object<T>);

    fn next(&mut self) -> Option<Self::Item> {
        let (id, entry) = self.slots.find_map(occupant)?;
        self.remaining -= 1;
        Some((id, &entry.object))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl<T> ExactSizeIterator for Iter<'_, T> {}

impl<T> std::ops::Index<ObjectId> for Scene<T> {
    type Output = Object<T>;

    fn index(&self, id: ObjectId) -> &Object<T> {
        self.get(id).expect("the object is no longer in the scene")
    }
}

/// Stops the ids of removed objects from being reused, so that a later object always has a higher id, and loses ties.
/// Such a scene has no valid `serde` form.
pub fn retire_free_ids<T>(scene: &mut Scene<T>) {
    scene.entries.retire_free();
}

/// Returns the BVH, so that tests can validate it and choose its SIMD level.
pub fn bvh_mut<T>(scene: &mut Scene<T>) -> &mut Bvh {
    &mut scene.index.bvh
}
