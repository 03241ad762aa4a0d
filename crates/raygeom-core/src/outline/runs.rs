//! Nearest-first traversal of an outline's edge BVH, yielding runs of consecutive edges.
//!
//! Box tests use the target's baseline SIMD level, because a shape has nowhere to cache a detected
//! one. Their rounding differs between targets, so no result may depend on the order of the runs.

use super::tree::{Content, EdgeTree};
use super::{EdgeRun, Outline};
use crate::block::each_lane;
use crate::box_block::{BoxBlock, WIDTH};
use crate::slabs::Slabs;
use crate::{Aabb, Ray};
use arrayvec::ArrayVec;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;

/// The traversal stack's capacity. With fewer than 2³² edges, at most 8 levels group the rings and
/// at most 8 subdivide one ring. Each level leaves at most `WIDTH - 1` branches on the stack.
const STACK_CAPACITY: usize = 16 * (WIDTH - 1) + 1;

/// A test of a node's boxes that returns a lower bound on each distance and a mask of those to visit.
pub trait EdgeBoxTest: Fn(&BoxBlock) -> ([f32; WIDTH], u64) {}

impl<M: Fn(&BoxBlock) -> ([f32; WIDTH], u64)> EdgeBoxTest for M {}

/// The state of a traversal over an outline's edges.
#[derive(Debug)]
pub struct Runs<'a, M> {
    vertices: &'a [Vec2],
    tree: Option<(&'a EdgeTree, M)>,
    /// The single run of an outline without a BVH, until it has been returned.
    whole: Option<EdgeRun<'a>>,
    /// The root node, until its boxes have been tested.
    root: Option<u32>,
    /// The branches still to visit, with the next one on top.
    stack: ArrayVec<StackEntry, STACK_CAPACITY>,
}

#[derive(Clone, Copy, Debug)]
struct StackEntry {
    distance: f32,
    /// `node index * WIDTH + lane`.
    branch_id: u32,
}

impl<'a> Outline<'a> {
    /// Traverses the runs that a circle swept along the ray may hit at the distance `from` or
    /// beyond. The radius may be zero.
    #[inline(always)]
    pub(crate) fn runs_along(
        &self,
        ray: &Ray,
        radius: f32,
        from: f32,
    ) -> Runs<'a, impl EdgeBoxTest> {
        self.runs(move || {
            let slabs =
                dispatch!(Level::baseline(), simd => Slabs::new(simd, ray, Vec2::splat(radius)));
            move |boxes: &BoxBlock| {
                dispatch!(Level::baseline(), simd => {
                    let (entries, exits) = slabs.spans(simd, boxes);
                    (entries.into(), entries.max(from).simd_le(exits).to_bitmask())
                })
            }
        })
    }

    /// Traverses all runs, visiting the children of each node nearest to `point` first.
    #[inline(always)]
    pub fn runs_nearest_first(&self, point: Vec2) -> Runs<'a, impl EdgeBoxTest> {
        self.runs(move || {
            move |boxes: &BoxBlock| {
                dispatch!(Level::baseline(), simd => {
                    let distances = boxes.distances_from(simd, point);
                    (distances.into(), distances.simd_lt(f32::INFINITY).to_bitmask())
                })
            }
        })
    }

    /// Traverses the runs that may overlap `area`. The runs of one ring come in order.
    #[inline(always)]
    pub(crate) fn runs_in(&self, area: Aabb) -> impl Iterator<Item = EdgeRun<'a>> {
        let mut runs = self.runs(move || {
            move |boxes: &BoxBlock| {
                let mask = dispatch!(Level::baseline(), simd => boxes.overlapping(simd, &area).to_bitmask());
                ([0.0; WIDTH], mask)
            }
        });
        core::iter::from_fn(move || runs.next(|_, _| true))
    }

    /// Starts a traversal. The box test is built lazily, since an outline without a BVH needs none.
    #[inline(always)]
    fn runs<M: EdgeBoxTest>(&self, make_box_test: impl FnOnce() -> M) -> Runs<'a, M> {
        Runs {
            vertices: self.vertices,
            tree: self.tree.map(|tree| (tree, make_box_test())),
            whole: self.tree.is_none().then(|| self.single_run()),
            root: self.tree.map(EdgeTree::root),
            stack: ArrayVec::new(),
        }
    }
}

impl<'a, M: EdgeBoxTest> Runs<'a, M> {
    /// Returns the next run of edges. `is_wanted` can cull each box as it is popped, given the box
    /// and a lower bound on its distance. An outline without a BVH is one run, never culled.
    #[inline(always)]
    pub fn next(&mut self, mut is_wanted: impl FnMut(&Aabb, f32) -> bool) -> Option<EdgeRun<'a>> {
        let Some((tree, test_boxes)) = &self.tree else { return self.whole.take() };
        let mut next_node = self.root.take();
        loop {
            if let Some(index) = next_node.take() {
                push_branches(&mut self.stack, index, test_boxes(&tree.node(index).boxes));
            }
            let StackEntry { distance, branch_id } = self.stack.pop()?;
            let (node, lane) = (tree.node(branch_id / WIDTH as u32), branch_id as usize % WIDTH);
            if is_wanted(&node.boxes.get(lane), distance) {
                let branch = &node.branches[lane];
                match branch.content {
                    Content::Edges(count) => return Some(branch.run(self.vertices, count)),
                    Content::Node(index) => next_node = Some(index),
                }
            }
        }
    }
}

/// Pushes the branches in `mask`, insertion-sorted so that the nearest is on top.
#[inline(always)]
fn push_branches(
    stack: &mut ArrayVec<StackEntry, STACK_CAPACITY>,
    node: u32,
    (distances, mask): ([f32; WIDTH], u64),
) {
    let first = stack.len();
    for lane in each_lane(mask) {
        let branch = StackEntry {
            distance: distances[lane as usize % WIDTH],
            branch_id: node * WIDTH as u32 + lane,
        };
        let mut position = stack.len();
        stack.push(branch);
        while position > first && stack[position - 1].distance <= branch.distance {
            stack[position] = stack[position - 1];
            position -= 1;
        }
        stack[position] = branch;
    }
}
