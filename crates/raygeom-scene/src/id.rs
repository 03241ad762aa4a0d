use std::fmt;
use std::num::NonZeroU32;

/// A handle to an object in the scene that issued it. Removing the object invalidates the handle.
///
/// Ids are ordered by [`index`](Self::index), and the lowest wins a tie between hits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId {
    pub(crate) slot: u32,
    /// Starts at 1, and is incremented each time the slot is reused.
    pub(crate) generation: NonZeroU32,
}

impl ObjectId {
    /// Returns a sentinel id that no object has.
    #[inline(always)]
    pub(crate) const fn none() -> Self {
        Self { slot: u32::MAX, generation: NonZeroU32::MAX }
    }

    /// Encodes the id as a `u64` for storage or transfer. [`from_bits`](Self::from_bits) decodes
    /// it.
    #[inline]
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.slot)
    }

    /// Decodes an id from the result of [`to_bits`](Self::to_bits). Returns `None` for bits that no
    /// id has, such as 0.
    pub fn from_bits(bits: u64) -> Option<Self> {
        let generation = NonZeroU32::new((bits >> 32) as u32)?;
        (bits as u32 != u32::MAX).then_some(Self { slot: bits as u32, generation })
    }

    /// Returns a small index, unique among the objects now in the scene, for indexing your own
    /// tables.
    ///
    /// In a scene without removals, indices count from 0 in insertion order. A removed object's
    /// index may be reused.
    #[inline]
    pub fn index(self) -> usize {
        self.slot as usize
    }
}

impl fmt::Debug for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ObjectId({}, generation {})", self.slot, self.generation.get() - 1)
    }
}
