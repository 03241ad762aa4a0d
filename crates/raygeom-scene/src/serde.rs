//! The `serde` forms of ids, objects and scenes. They are kept from release to release.
//!
//! A restored scene has the same ids, refuses the same stale ones, and gives out the same new ones,
//! so a game can roll back to it. The index is not saved, since no result depends on it.

use crate::{BuildOptions, Object, ObjectId, OptionsError, Pose, Scene, Shape, Split};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

impl Serialize for ObjectId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ObjectId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bits = u64::deserialize(deserializer)?;
        Self::from_bits(bits)
            .ok_or_else(|| D::Error::custom(format_args!("{bits} is not an object's id")))
    }
}

/// The shape and the data are borrowed for saving, and owned when restored.
#[derive(Deserialize, Serialize)]
struct SavedObject<S, T> {
    shape: S,
    pose: Pose,
    layers: u64,
    data: T,
}

impl<T: Serialize> Serialize for Object<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (shape, pose) = (self.shape(), self.pose());
        SavedObject { shape, pose, layers: self.layers, data: &self.data }.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedObject::<Shape, T> { shape, pose, layers, data } =
            Deserialize::deserialize(deserializer)?;
        Self::new(shape, data).with_layers(layers).with_pose(pose).map_err(D::Error::custom)
    }
}

#[derive(Deserialize, Serialize)]
struct SavedOptions {
    objects_per_leaf: usize,
    children_per_node: usize,
    splits_by_perimeter: bool,
    /// Ignored. Formats such as bincode have no field names, so dropping it would misread older saves.
    allows_edge_grid: bool,
}

impl SavedOptions {
    fn new(options: BuildOptions) -> Self {
        Self {
            objects_per_leaf: options.objects_per_leaf(),
            children_per_node: options.children_per_node(),
            splits_by_perimeter: options.split() == Split::Perimeter,
            allows_edge_grid: true,
        }
    }

    fn restore(&self) -> Result<BuildOptions, OptionsError> {
        Ok(BuildOptions::default()
            .with_objects_per_leaf(self.objects_per_leaf)?
            .with_children_per_node(self.children_per_node)?
            .with_split(if self.splits_by_perimeter { Split::Perimeter } else { Split::Median }))
    }
}

#[derive(Deserialize, Serialize)]
struct SavedScene<O> {
    objects: Vec<(ObjectId, O)>,
    /// The ids that later insertions will get, from the last to the first.
    free_ids: Vec<ObjectId>,
    options: SavedOptions,
}

impl<T: Serialize> Serialize for Scene<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (objects, free_ids) = (self.iter().collect(), self.free_ids().to_vec());
        SavedScene { objects, free_ids, options: SavedOptions::new(self.options()) }
            .serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Scene<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SavedScene { objects, free_ids, options } = Deserialize::deserialize(deserializer)?;
        Self::restore(objects, free_ids, options.restore().map_err(D::Error::custom)?).ok_or_else(
            || D::Error::custom("the ids of the objects and the free ids repeat or skip an index"),
        )
    }
}
