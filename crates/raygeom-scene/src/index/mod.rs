//! What queries read: the BVH, and a packed copy of the shape for each of its leaves.
//!
//! Most objects have one leaf. A long slanted one has several ([`split`]), each with its own copy of the whole
//! shape, so a traversal may visit an object more than once ([`mailbox`]).

mod mailbox;
mod split;

pub(crate) use mailbox::Mailbox;

use crate::{Aabb, BuildOptions, ObjectId, Shape};
use fearless_simd::{Level, Simd, dispatch};
use raygeom_bvh::Bvh;
use raygeom_bvh::internal::{
    LeafData, build_in_tree_order, insert_leaf, prefetch, prefetch_parent, replace_leaf, set_layers,
};
use raygeom_core::internal::{Geometry, Packing, VertexBlock, with_geometry};
use split::{Boxes, area, leaf_boxes, max_leaves};

#[derive(Clone, Debug)]
pub(crate) struct Index {
    /// Assigns the keys that index `blocks` and `leaves`.
    pub bvh: Bvh,
    pub blocks: Vec<VertexBlock>,
    /// Kept apart from the blocks, because most rays miss a shape without reading these.
    pub leaves: Vec<Leaf>,
    object_count: usize,
}

/// The data of a BVH leaf, besides its vertices.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub id: ObjectId,
    pub packing: Packing,
    /// The key of the same object's next leaf, or one of the two markers below.
    next: u32,
}

impl Leaf {
    const ONLY: u32 = u32::MAX;
    const LAST_OF_SEVERAL: u32 = u32::MAX - 1;
    const VACANT: Self = Self { id: ObjectId::none(), packing: Packing::TOO_LARGE, next: 0 };

    /// True if the object has other leaves, so that this one's box bounds only part of it.
    #[inline(always)]
    pub fn is_split(&self) -> bool {
        self.next != Self::ONLY
    }

    fn next_key(&self) -> Option<u32> {
        (self.next < Self::LAST_OF_SEVERAL).then_some(self.next)
    }

    /// Returns the `next` of the last leaf in an object's list.
    fn end_marker(leaf_count: usize) -> u32 {
        if leaf_count == 1 { Self::ONLY } else { Self::LAST_OF_SEVERAL }
    }
}

/// Looks up the shape of an object that is too large to pack.
pub(crate) trait Shapes {
    fn shape(&self, id: ObjectId) -> &Shape;
}

/// The parts of an object that the index needs.
#[derive(Clone, Copy)]
pub(crate) struct ObjectRef<'a> {
    pub id: ObjectId,
    pub layers: u64,
    pub shape: &'a Shape,
}

impl ObjectRef<'_> {
    #[inline]
    pub fn bounds(&self) -> Aabb {
        with_geometry(self.shape, |geometry| geometry.hit_bounds())
    }

    #[inline]
    fn leaf_data(&self, bounds: Aabb) -> LeafData {
        LeafData { bounds, is_solid: matches!(self.shape, Shape::Box(_)), layers: self.layers }
    }

    #[inline]
    fn pack(&self) -> (VertexBlock, Packing) {
        with_geometry(self.shape, |geometry| Packing::pack(&geometry))
    }
}

impl Index {
    /// Builds the index, and returns it with the first key of each object. Keys follow the BVH's order,
    /// so that neighbours in space share cache lines and pages.
    pub fn build(objects: &[ObjectRef<'_>], options: BuildOptions) -> (Self, Vec<u32>) {
        let (leaf_data, leaf_counts) = split::split_all(objects);
        let (bvh, keys) = build_in_tree_order(&leaf_data, options);
        let (blocks, leaves) = (bytemuck::zeroed_vec(keys.len()), vec![Leaf::VACANT; keys.len()]);
        let mut index = Self { bvh, blocks, leaves, object_count: objects.len() };
        let mut keys = keys.into_iter();
        let first_keys = objects.iter().zip(leaf_counts).map(|(object, count)| {
            let (block, packing) = object.pack();
            let packing = with_geometry(object.shape, |geometry| packing.with_winding(&geometry));
            keys.by_ref().take(count.into()).fold(Leaf::end_marker(count.into()), |next, key| {
                index.store(key, block, Leaf { id: object.id, packing, next })
            })
        });
        let first_keys = first_keys.collect();
        (index, first_keys)
    }

    /// Adds an object, and returns its first key.
    pub fn insert(&mut self, object: ObjectRef<'_>) -> u32 {
        self.insert_leaves(object, &self.boxes_for(object))
    }

    fn insert_leaves(&mut self, object: ObjectRef<'_>, boxes: &[Aabb]) -> u32 {
        let (block, packing) = object.pack();
        self.object_count += 1;
        boxes.iter().fold(Leaf::end_marker(boxes.len()), |next, &bounds| {
            let key = insert_leaf(&mut self.bvh, object.leaf_data(bounds));
            self.store(key, block, Leaf { id: object.id, packing, next })
        })
    }

    /// Stores the data of a leaf, and returns its key.
    #[inline]
    fn store(&mut self, key: u32, block: VertexBlock, leaf: Leaf) -> u32 {
        if key as usize == self.leaves.len() {
            self.blocks.push(block);
            self.leaves.push(leaf);
        } else {
            (self.blocks[key as usize], self.leaves[key as usize]) = (block, leaf);
        }
        key
    }

    /// Returns the leaf boxes for an object that is inserted or moved.
    #[inline]
    fn boxes_for(&self, object: ObjectRef<'_>) -> Boxes {
        let bounds = object.bounds();
        let area_per_object = match self.bvh.bounds() {
            Some(all) if self.bvh.len() < max_leaves(self.object_count) => {
                area(&all.union(&bounds)) / self.object_count as f32
            }
            _ => f32::INFINITY,
        };
        leaf_boxes(object.shape, bounds, area_per_object)
    }

    /// Prefetches what an edit will touch, while the caller computes the new shape.
    pub fn prefetch_for_edit(&self, key: u32) {
        dispatch!(Level::baseline(), simd => {
            self.prefetch(simd, key);
            prefetch_parent(simd, &self.bvh, key);
        });
    }

    /// Gives the object whose first key is `key` a new shape, and returns its new first key.
    pub fn update(&mut self, key: u32, object: ObjectRef<'_>) -> u32 {
        match self.boxes_for(object)[..] {
            [bounds] if !self.leaves[key as usize].is_split() => {
                replace_leaf(&mut self.bvh, key, bounds, object.leaf_data(bounds).is_solid);
                let (block, packing) = object.pack();
                self.store(key, block, Leaf { id: object.id, packing, next: Leaf::ONLY })
            }
            ref boxes => {
                self.remove(key);
                self.insert_leaves(object, boxes)
            }
        }
    }

    pub fn set_layers(&mut self, first_key: u32, mask: u64) {
        for key in
            std::iter::successors(Some(first_key), |&key| self.leaves[key as usize].next_key())
        {
            set_layers(&mut self.bvh, key, mask);
        }
    }

    pub fn remove(&mut self, first_key: u32) {
        let mut next = Some(first_key);
        while let Some(key) = next {
            self.bvh.remove(key);
            next = std::mem::replace(&mut self.leaves[key as usize], Leaf::VACANT).next_key();
        }
        self.object_count -= 1;
    }

    #[inline(always)]
    pub fn prefetch<S: Simd>(&self, simd: S, key: u32) {
        prefetch(simd, self.blocks.as_ptr().wrapping_add(key as usize));
        prefetch(simd, self.leaves.as_ptr().wrapping_add(key as usize));
    }

    #[inline(always)]
    pub fn id(&self, key: u32) -> ObjectId {
        self.leaves[key as usize].id
    }

    /// Calls `inspect` with an object's geometry, from the packed copy if there is one.
    #[inline(always)]
    pub fn with_geometry<R>(
        &self,
        key: u32,
        shapes: &dyn Shapes,
        inspect: impl FnOnce(Geometry<'_>) -> R,
    ) -> R {
        let leaf = &self.leaves[key as usize];
        match leaf.packing.unpack(&self.blocks[key as usize]) {
            Some(geometry) => inspect(geometry),
            None => with_geometry(shapes.shape(leaf.id), inspect),
        }
    }

    /// Iterates over one key of each object.
    pub fn keys(&self) -> impl Iterator<Item = u32> {
        self.leaves
            .iter()
            .zip(0..)
            .filter(|(leaf, _)| leaf.next_key().is_none())
            .map(|(_, key)| key)
    }
}
