//! The generational arena that allocates object ids.
//!
//! Existing arena crates hide the order in which they reuse free slots, but a deserialised scene
//! must allocate the same ids as the original would.

use crate::ObjectId;
use std::num::NonZeroU32;

#[derive(Clone, Debug)]
pub(crate) struct Slots<V> {
    slots: Vec<Slot<V>>,
    /// The free list: a stack of ids to reuse, with their generations already incremented.
    free: Vec<ObjectId>,
    /// How many slots are empty but will never be reused.
    retired: usize,
}

pub(crate) type Slot<V> = Option<(NonZeroU32, V)>;

/// Returns the id and value in a slot, or `None` if the slot is free.
#[inline]
pub(crate) fn occupant<V>((slot, content): (usize, &Slot<V>)) -> Option<(ObjectId, &V)> {
    let (generation, value) = content.as_ref()?;
    Some((ObjectId { slot: slot as u32, generation: *generation }, value))
}

impl<V> Slots<V> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { slots: Vec::with_capacity(capacity), free: Vec::new(), retired: 0 }
    }

    /// Rebuilds a saved arena. Returns `None` unless the ids cover slots `0..n` exactly once each.
    #[cfg(feature = "serde")]
    pub fn restore(values: Vec<(ObjectId, V)>, free: Vec<ObjectId>) -> Option<Self> {
        let mut indices: Vec<_> =
            values.iter().map(|(id, _)| id).chain(&free).map(|id| id.index()).collect();
        indices.sort_unstable();
        if !indices.iter().copied().eq(0..indices.len()) {
            return None;
        }
        let mut slots: Vec<_> = indices.iter().map(|_| None).collect();
        for (id, value) in values {
            slots[id.index()] = Some((id.generation, value));
        }
        Some(Self { slots, free, retired: 0 })
    }

    #[cfg(feature = "serde")]
    pub fn free_ids(&self) -> &[ObjectId] {
        &self.free
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len() - self.retired
    }

    pub fn retire_free(&mut self) {
        self.retired += self.free.drain(..).len();
    }

    /// Allocates an id and stores `make(id)` under it.
    pub fn insert_with(&mut self, make: impl FnOnce(ObjectId) -> V) -> ObjectId {
        let unused = ObjectId { slot: self.slots.len() as u32, generation: NonZeroU32::MIN };
        let id = self.free.last().copied().unwrap_or(unused);
        let content = Some((id.generation, make(id)));
        match self.free.pop() {
            Some(_) => self.slots[id.index()] = content,
            None => self.slots.push(content),
        }
        id
    }

    pub fn remove(&mut self, id: ObjectId) -> Option<V> {
        let (_, value) = self
            .slots
            .get_mut(id.index())?
            .take_if(|(generation, _)| *generation == id.generation)?;
        let generation = id.generation.checked_add(1).unwrap_or(NonZeroU32::MIN);
        self.free.push(ObjectId { generation, ..id });
        Some(value)
    }

    /// Removes the values for which `keep` returns false.
    pub fn retain(&mut self, mut keep: impl FnMut(ObjectId, &V) -> bool) {
        for slot in 0..self.slots.len() {
            if let Some((id, value)) = occupant((slot, &self.slots[slot]))
                && !keep(id, value)
            {
                self.remove(id);
            }
        }
    }

    #[inline]
    pub fn get(&self, id: ObjectId) -> Option<&V> {
        let (generation, value) = self.slots.get(id.index())?.as_ref()?;
        (*generation == id.generation).then_some(value)
    }

    #[inline]
    pub fn get_mut(&mut self, id: ObjectId) -> Option<&mut V> {
        let (generation, value) = self.slots.get_mut(id.index())?.as_mut()?;
        (*generation == id.generation).then_some(value)
    }

    /// Returns all slots, free ones included, in index order.
    pub fn all(&self) -> &[Slot<V>] {
        &self.slots
    }

    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (ObjectId, &mut V)> {
        let count = self.len();
        let mut occupants = self.slots.iter_mut().zip(0..).filter_map(|(content, slot)| {
            let (generation, value) = content.as_mut()?;
            Some((ObjectId { slot, generation: *generation }, value))
        });
        (0..count).map(move |_| occupants.next().expect("every slot that is not free is occupied"))
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.slots.into_iter().flatten().map(|(_, value)| value)
    }
}
