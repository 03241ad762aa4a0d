//! The BVH's storage.

use crate::BuildOptions;
use crate::node::{Child, Node, NodeId};
use alloc::vec;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};
use fearless_simd::Level;
use raygeom_core::Aabb;

/// A bounding volume hierarchy (BVH) of axis-aligned boxes, each identified by a `u32` key.
///
/// The BVH assigns the keys and keeps them small, so they can index a `Vec` of your own shapes. An
/// edit is visible to the next query, and the depth stays logarithmic whatever the order of edits.
///
/// ```
/// use raygeom_bvh::{Aabb, Bvh, Ray};
///
/// let boxes = [Aabb::new([8.0, -1.0], [9.0, 1.0])?, Aabb::new([3.0, -1.0], [4.0, 1.0])?];
/// let mut bvh = Bvh::build(boxes);
///
/// let ray = Ray::new([0.0, 0.0], [1.0, 0.0])?;
/// let distance_to = |key: u32| boxes[key as usize].distance_along(&ray);
/// assert_eq!(bvh.cast(&ray, distance_to), Some((1, 3.0)));
/// bvh.remove(1);
/// assert_eq!(bvh.cast(&ray, distance_to), Some((0, 8.0)));
/// # Ok::<(), raygeom_bvh::GeometryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bvh {
    pub(crate) nodes: Nodes,
    /// For each key, the node that holds it.
    pub(crate) parents: Vec<Option<NodeId>>,
    /// For each key, its layer mask. Only a scene sets these.
    pub(crate) layers: Vec<u64>,
    /// For each key, true if an insertion placed it and no rebuild has moved it since.
    pub(crate) is_inserted: Vec<bool>,
    pub(crate) free_keys: Vec<u32>,
    pub(crate) options: BuildOptions,
    pub(crate) level: Level,
}

impl Bvh {
    /// Creates an empty BVH with the default options.
    pub fn new() -> Self {
        Self::with_options(BuildOptions::default())
    }

    /// Creates an empty BVH with the given options.
    pub fn with_options(options: BuildOptions) -> Self {
        Self {
            nodes: Nodes { all: vec![Node::empty(NodeId::ROOT)], free: Vec::new() },
            parents: Vec::new(),
            layers: Vec::new(),
            is_inserted: Vec::new(),
            free_keys: Vec::new(),
            options,
            level: Level::try_detect().unwrap_or(Level::baseline()),
        }
    }

    /// Returns the number of boxes.
    pub fn len(&self) -> usize {
        self.nodes[NodeId::ROOT].leaves as usize
    }

    /// True if there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns the build options, which also apply to later edits.
    pub fn options(&self) -> BuildOptions {
        self.options
    }

    /// Returns the union of all the boxes, or `None` if the BVH is empty.
    pub fn bounds(&self) -> Option<Aabb> {
        (!self.is_empty()).then(|| self.nodes[NodeId::ROOT].bounds())
    }

    /// Returns the box with this key, or `None` if the key is not in use.
    pub fn get(&self, key: u32) -> Option<Aabb> {
        let (parent, lane) = self.find(key)?;
        Some(self.nodes[parent].boxes.get(lane))
    }

    pub(crate) fn find(&self, key: u32) -> Option<(NodeId, usize)> {
        let parent = (*self.parents.get(key as usize)?)?;
        Some((parent, self.nodes[parent].lane_of_key(key)))
    }

    /// Records that `child` now sits in a lane of `parent`.
    #[inline]
    pub(crate) fn set_parent(&mut self, parent: NodeId, child: Child) {
        match child {
            Child::Node(id) => self.nodes[id].parent = parent,
            Child::Leaf(leaf) => self.parents[leaf.key() as usize] = Some(parent),
        }
    }
}

impl Default for Bvh {
    fn default() -> Self {
        Self::new()
    }
}

/// The flat array of nodes, with a free list.
#[derive(Clone, Debug)]
pub(crate) struct Nodes {
    pub all: Vec<Node>,
    pub free: Vec<NodeId>,
}

impl Nodes {
    #[inline]
    pub fn add(&mut self, parent: NodeId) -> NodeId {
        if let Some(id) = self.free.pop() {
            self[id].parent = parent;
            return id;
        }
        self.all.push(Node::empty(parent));
        NodeId(self.all.len() as u32 - 1)
    }

    /// Empties a node and puts it on the free list.
    pub fn release(&mut self, id: NodeId) {
        self[id] = Node::empty(NodeId::ROOT);
        self.free.push(id);
    }

    #[inline]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        (id != NodeId::ROOT).then(|| self[id].parent)
    }

    /// Iterates from the node itself up to the root.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        core::iter::successors(Some(id), |&id| self.parent(id))
    }

    pub fn depth(&self, id: NodeId) -> u32 {
        self.ancestors(id).count() as u32 - 1
    }
}

impl Index<NodeId> for Nodes {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: NodeId) -> &Node {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<NodeId> for Nodes {
    #[inline(always)]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.all[id.0 as usize]
    }
}

/// Returns the SIMD level at which queries run.
#[inline(always)]
pub fn level(bvh: &Bvh) -> Level {
    bvh.level
}

/// Makes queries use another SIMD level that the CPU supports, for tests.
pub fn set_level(bvh: &mut Bvh, level: Level) {
    bvh.level = level;
}
