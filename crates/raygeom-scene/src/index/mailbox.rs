//! Mailboxing: skipping an object that a traversal has already visited through another of its leaves.

use super::Leaf;
use crate::ObjectId;
use std::cell::Cell;
use std::collections::HashSet;

thread_local! {
    /// An empty set whose allocation can be reused.
    static SPARE: Cell<Option<HashSet<ObjectId>>> = const { Cell::new(None) };
}

/// The split objects that one traversal has visited. It costs nothing until it meets one.
#[derive(Default)]
pub(crate) struct Mailbox(Option<HashSet<ObjectId>>);

impl Mailbox {
    /// Records a visit to a leaf's object, and returns true if it is the first.
    #[inline(always)]
    pub fn is_first_visit(&mut self, leaf: &Leaf) -> bool {
        !leaf.is_split() || self.insert(leaf.id)
    }

    #[inline(never)]
    fn insert(&mut self, id: ObjectId) -> bool {
        let take_spare = || SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        self.0.get_or_insert_with(take_spare).insert(id)
    }
}

impl Drop for Mailbox {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(mut visited) = self.0.take() {
            visited.clear();
            _ = SPARE.try_with(|spare| spare.set(Some(visited)));
        }
    }
}
