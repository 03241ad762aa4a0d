//! Which objects of a scene are parts of one object of a map. An object of one part costs nothing here.

use crate::ObjectId;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Parts {
    /// By [`ObjectId::index`], the first part of the same object. It is `None` or absent for a first part.
    owners: Vec<Option<ObjectId>>,
    /// The other parts of each object that has several.
    secondary_parts: BTreeMap<ObjectId, Vec<ObjectId>>,
    secondary_count: usize,
}

impl Parts {
    /// Returns how many parts are not the first of their object.
    #[inline]
    pub fn secondary_count(&self) -> usize {
        self.secondary_count
    }

    #[inline]
    pub fn get_owner(&self, part: ObjectId) -> ObjectId {
        self.owners.get(part.index()).copied().flatten().unwrap_or(part)
    }

    /// Iterates over the parts of an object, starting with `owner` itself.
    #[inline]
    pub fn list(&self, owner: ObjectId) -> impl Iterator<Item = ObjectId> {
        std::iter::once(owner)
            .chain(self.secondary_parts.get(&owner).into_iter().flatten().copied())
    }

    pub fn attach(&mut self, owner: ObjectId, part: ObjectId) {
        debug_assert_ne!(owner, part);
        self.owners.resize(self.owners.len().max(part.index() + 1), None);
        self.owners[part.index()] = Some(owner);
        self.secondary_parts.entry(owner).or_default().push(part);
        self.secondary_count += 1;
    }

    /// Detaches and returns all but the first of an object's parts.
    pub fn detach(&mut self, owner: ObjectId) -> Vec<ObjectId> {
        let parts = self.secondary_parts.remove(&owner).unwrap_or_default();
        parts.iter().for_each(|part| self.owners[part.index()] = None);
        self.secondary_count -= parts.len();
        parts
    }

    pub fn renumber(&mut self, get_new_id: impl Fn(ObjectId) -> ObjectId) {
        for (owner, parts) in std::mem::take(self).secondary_parts {
            parts.into_iter().for_each(|part| self.attach(get_new_id(owner), get_new_id(part)));
        }
    }
}
