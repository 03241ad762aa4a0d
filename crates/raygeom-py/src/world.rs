//! A map whose objects go by Python's indices, which are never reused.

use crate::arrays::{RowError, RowResult};
use raygeom::{AddOptions, Feature, Map, MapError, ObjectId, Report};
use std::collections::HashMap;

/// The map is compacted once it has this many more retired ids than parts.
const MAX_EXCESS_IDS: usize = 64;

/// Ids are kept in the order of their indices, so the lowest index wins a tie.
#[derive(Clone, Debug, Default)]
pub struct World {
    pub map: Map,
    /// The id for each index. An empty geometry has an index and no id.
    pub ids: HashMap<i64, Option<ObjectId>>,
    /// The index of each object, by [`ObjectId::index`].
    indices: Vec<i64>,
    pub next_index: i64,
}

impl World {
    /// Gives the map's objects these indices, in order.
    pub fn new(map: Map, indices: impl IntoIterator<Item = i64>) -> Self {
        let mut world = Self { next_index: map.len() as i64, map, ..Self::default() };
        world.assign_indices(indices);
        world
    }

    fn assign_indices(&mut self, indices: impl IntoIterator<Item = i64>) {
        self.indices.clear();
        for (id, index) in self.map.ids().collect::<Vec<_>>().into_iter().zip(indices) {
            self.register(index, Some(id));
        }
    }

    fn register(&mut self, index: i64, id: Option<ObjectId>) {
        self.ids.insert(index, id);
        if let Some(id) = id {
            debug_assert!(id.index() >= self.indices.len());
            self.indices.resize(id.index() + 1, index);
        }
    }

    /// Adds features under the next indices.
    pub fn add(
        &mut self,
        features: Vec<Feature>,
        options: &AddOptions<'_>,
    ) -> Result<Report, MapError> {
        if self.indices.len() > 2 * self.map.scene().len() + MAX_EXCESS_IDS {
            let indices: Vec<_> = self.map.ids().map(|id| self.get_index(id)).collect();
            self.map.compact();
            self.assign_indices(indices);
        }
        self.map.retire_removed_ids();
        let added = self.map.add(features, options)?;
        self.map.optimize();
        for id in added.ids {
            self.register(self.next_index, id);
            self.next_index += 1;
        }
        Ok(added.report)
    }

    #[inline]
    pub fn get_index(&self, id: ObjectId) -> i64 {
        self.indices[id.index()]
    }

    /// Returns the id that a row of an argument names, or `None` for an empty geometry.
    pub fn get_id(
        &self,
        index: i64,
        argument: &'static str,
        row: usize,
    ) -> RowResult<Option<ObjectId>> {
        let create_error = || {
            RowError::new(argument, row, format_args!("nothing in the scene has the index {index}"))
        };
        self.ids.get(&index).copied().ok_or_else(create_error)
    }
}
