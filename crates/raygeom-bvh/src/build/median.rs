//! The median split: halve a group along the axis on which its centres spread furthest, and repeat
//! until there is a part for each child.
//!
//! The two halves overlap by about the size of a box, so the mean box size is subtracted from the spread.
//! Otherwise a few small boxes among long parallel walls would spread the centres along the walls, and a
//! split on that axis would give two halves that overlap completely.

use super::{Item, Parts};
use crate::BuildOptions;
use crate::node::empty_box;
use core::cmp::Ordering;
use raygeom_core::Vec2;
use raygeom_core::internal::unchecked_aabb;

pub(super) fn split<'a>(items: &'a mut [Item], options: &BuildOptions) -> Parts<'a> {
    // Use the fewest children that can hold the items, so that the nodes below them are full.
    let bottom_nodes = items.len().div_ceil(options.objects_per_leaf());
    let width = options.children_per_node();
    let per_child = width.pow((bottom_nodes - 1).ilog(width));
    let mut parts = Parts::new();
    halve(items, bottom_nodes.div_ceil(per_child), options.objects_per_leaf(), &mut parts);
    parts
}

fn halve<'a>(items: &'a mut [Item], count: usize, node_size: usize, parts: &mut Parts<'a>) {
    if count == 1 {
        return parts.push(items);
    }
    // The median is rounded so that the bottom nodes are full, and is off centre for an odd `count`.
    let low_count = count / 2;
    let median = items.len().div_ceil(node_size) * low_count / count * node_size;
    let (low, high) = split_at_rank(items, median);
    halve(low, low_count, node_size, parts);
    halve(high, count - low_count, node_size, parts);
}

/// Separates the `rank` lowest centres from the rest, by quickselect.
pub(super) fn split_at_rank(items: &mut [Item], rank: usize) -> (&mut [Item], &mut [Item]) {
    let (mut centers, mut total_size) = (empty_box(), Vec2::ZERO);
    for Item { bounds, .. } in items.iter() {
        centers = centers.union(&unchecked_aabb(bounds.center(), bounds.center()));
        total_size += bounds.size();
    }
    let spread = centers.size() - total_size / items.len() as f32;
    if spread.x >= spread.y {
        items
            .select_nth_unstable_by(rank, |a, b| compare(a.bounds.center().x, b.bounds.center().x));
    } else {
        items
            .select_nth_unstable_by(rank, |a, b| compare(a.bounds.center().y, b.bounds.center().y));
    }
    items.split_at_mut(rank)
}

/// No centre is NaN, so this is a total order, and faster than `total_cmp`.
#[inline(always)]
fn compare(a: f32, b: f32) -> Ordering {
    if a < b {
        Ordering::Less
    } else if a > b {
        Ordering::Greater
    } else {
        Ordering::Equal
    }
}
