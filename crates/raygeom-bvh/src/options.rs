use crate::node::WIDTH;

/// The rule by which the BVH builder splits a group of objects in two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Split {
    /// Splits at the median of the objects' centres. This is the default, and the fastest to build.
    ///
    /// The split axis is the one on which the centres spread furthest beyond the objects' mean
    /// size.
    #[default]
    Median,
    /// Splits by the surface area heuristic (SAH), which in 2D uses perimeters.
    ///
    /// Slower to build than a median split, and faster to query when object sizes are mixed or
    /// objects are clustered.
    Perimeter,
}

/// Options for building a BVH. They affect speed, and never a query's result.
///
/// The default is median splits, with 16 objects per leaf and 16 children per node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BuildOptions {
    objects_per_leaf: usize,
    children_per_node: usize,
    split: Split,
}

/// A build option that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionsError {
    /// The number of objects per leaf is not from 1 to 16.
    #[error("a leaf holds from 1 to 16 objects, not {0}")]
    ObjectsPerLeaf(usize),
    /// The number of children per node is not from 2 to 16.
    #[error("a node has from 2 to 16 children, not {0}")]
    ChildrenPerNode(usize),
}

impl Default for BuildOptions {
    /// Median splits, with sixteen objects per leaf and sixteen children per node.
    fn default() -> Self {
        Self { objects_per_leaf: WIDTH, children_per_node: WIDTH, split: Split::Median }
    }
}

impl BuildOptions {
    /// Sets the maximum number of objects in a leaf node. The default is 16.
    ///
    /// # Errors
    /// If `count` is not from 1 to 16.
    pub fn with_objects_per_leaf(self, count: usize) -> Result<Self, OptionsError> {
        match count {
            1..=WIDTH => Ok(Self { objects_per_leaf: count, ..self }),
            _ => Err(OptionsError::ObjectsPerLeaf(count)),
        }
    }

    /// Sets the maximum number of children of a node. The default is 16, and 2 gives a binary BVH.
    ///
    /// # Errors
    /// If `count` is not from 2 to 16.
    pub fn with_children_per_node(self, count: usize) -> Result<Self, OptionsError> {
        match count {
            2..=WIDTH => Ok(Self { children_per_node: count, ..self }),
            _ => Err(OptionsError::ChildrenPerNode(count)),
        }
    }

    /// Sets the rule by which groups of objects are split. The default is [`Split::Median`].
    #[must_use]
    pub fn with_split(self, split: Split) -> Self {
        Self { split, ..self }
    }

    /// Returns the maximum number of objects in a leaf node.
    pub fn objects_per_leaf(&self) -> usize {
        self.objects_per_leaf
    }

    /// Returns the maximum number of children of a node.
    pub fn children_per_node(&self) -> usize {
        self.children_per_node
    }

    /// Returns the rule by which groups of objects are split.
    pub fn split(&self) -> Split {
        self.split
    }

    /// Returns the fewest levels of nodes that can hold this many objects.
    pub(crate) fn min_height(&self, objects: usize) -> u32 {
        // A single object needs no node of its own.
        let (mut height, mut capacity) = match self.objects_per_leaf {
            1 => (1, self.children_per_node),
            several => (1, several),
        };
        while capacity < objects {
            (height, capacity) = (height + 1, capacity.saturating_mul(self.children_per_node));
        }
        height
    }

    /// Returns the most levels that a builder may use.
    pub(crate) fn built_height(&self, objects: usize) -> u32 {
        self.min_height(objects) * 5 / 4 + 2
    }

    /// Returns the most levels that edits may leave. That exceeds `built_height`, so a rebuild always
    /// helps, and is at most 48, for 2³⁰ objects in a binary BVH.
    pub(crate) fn allowed_height(&self, objects: usize) -> u32 {
        self.min_height(objects) * 3 / 2 + 3
    }
}
