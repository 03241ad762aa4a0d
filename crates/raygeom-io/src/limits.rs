//! How much a file may ask for. Each limit is checked before the memory is taken.

use crate::error::{Error, ErrorKind, Result};

pub(crate) struct Limit {
    pub most: u64,
    what: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit::new(1 << 31, "bytes in a file");
pub(crate) const OBJECTS: Limit = Limit::new(16_000_000, "objects");
pub(crate) const VERTICES: Limit = Limit::new(200_000_000, "vertices");
/// It also bounds what tile data can decompress to, at four bytes a cell.
pub(crate) const CELLS: Limit = Limit::new(1 << 28, "cells");
pub(crate) const NESTING: Limit = Limit::new(100, "levels of nesting");
pub(crate) const XML_NODES: Limit = Limit::new(20_000_000, "XML elements");
pub(crate) const ATTRIBUTES: Limit = Limit::new(1000, "attributes on one XML element");
pub(crate) const NAMESPACES: Limit = Limit::new(256, "XML namespaces in scope");
pub(crate) const ENTITY_BYTES: Limit = Limit::new(1 << 27, "steps in expanding entities");
/// Each object has its own copy of its name, its class and its layer's name.
pub(crate) const LABEL_BYTES: Limit = Limit::new(1 << 29, "bytes of names and properties to copy");
pub(crate) const IMAGE_BYTES: Limit = Limit::new(1 << 30, "bytes of pixels");

/// A count that must stay within a limit.
pub(crate) struct Tally {
    limit: &'static Limit,
    count: u64,
}

impl Tally {
    pub fn new(limit: &'static Limit) -> Self {
        Self { limit, count: 0 }
    }

    pub fn add(&mut self, more: usize) -> Result<()> {
        self.count = self.count.saturating_add(more as u64);
        self.limit.check(self.count)
    }

    /// Refuses at once if this many more would be too many.
    pub fn expect(&self, more: usize) -> Result<()> {
        self.limit.check(self.count.saturating_add(more as u64))
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn room(&self) -> u64 {
        self.limit.most.saturating_sub(self.count)
    }
}

impl Limit {
    pub const fn new(most: u64, what: &'static str) -> Self {
        Self { most, what }
    }

    pub fn check(&self, count: impl TryInto<u64>) -> Result<()> {
        if count.try_into().is_ok_and(|count| count <= self.most) {
            Ok(())
        } else {
            Err(self.error())
        }
    }

    pub fn error(&self) -> Error {
        Error::new(
            ErrorKind::TooLarge,
            format!("there are more than {} {}, which is the limit", self.most, self.what),
        )
    }
}
