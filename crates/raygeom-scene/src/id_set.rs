use crate::ObjectId;
use std::collections::HashSet;

/// Boxed to keep `IdSet` small: every query has one, and few overflow.
type Overflow = Box<HashSet<u64>>;

/// A set of ids that stores up to four inline, without allocating.
#[derive(Clone, Debug)]
pub(crate) struct IdSet {
    /// The bits of the most recent ids, newest first. Unused entries are zero, which no id is.
    recent: [u64; 4],
    overflow: Option<Overflow>,
}

impl IdSet {
    #[inline]
    pub const fn new() -> Self {
        Self { recent: [0; 4], overflow: None }
    }

    /// Adds an id. Passing the set by value lets a query builder stay in registers.
    #[inline(always)]
    pub fn with(self, id: ObjectId) -> Self {
        #[cold]
        fn spill(overflow: Option<Overflow>, bits: u64) -> Overflow {
            let mut overflow = overflow.unwrap_or_default();
            overflow.insert(bits);
            overflow
        }
        let Self { recent: [first, second, third, oldest], overflow } = self;
        let overflow = if oldest == 0 { overflow } else { Some(spill(overflow, oldest)) };
        Self { recent: [id.to_bits(), first, second, third], overflow }
    }

    #[inline(always)]
    pub fn contains(&self, id: ObjectId) -> bool {
        let bits = id.to_bits();
        // Most queries exclude at most one object, so the second entry is usually empty.
        bits == self.recent[0] || (self.recent[1] != 0 && self.contains_earlier(bits))
    }

    #[inline]
    fn contains_earlier(&self, bits: u64) -> bool {
        self.recent.contains(&bits) || self.overflow.as_ref().is_some_and(|set| set.contains(&bits))
    }
}
