//! The perimeter-cost split: the binned surface area heuristic (Wald, 2007) in 2D.
//!
//! The probability that a ray hits a box is roughly proportional to its perimeter, so the cost of a
//! split is the sum over both sides of perimeter times item count.

use super::median::split_at_rank;
use super::{Item, Parts, bounds_of};
use crate::BuildOptions;
use crate::node::{WIDTH, empty_box, half_perimeter};
use arrayvec::ArrayVec;
use raygeom_core::Aabb;

const BINS: usize = 16;

/// The bounds and the number of some items.
#[derive(Clone, Copy)]
struct Cluster {
    bounds: Aabb,
    count: usize,
}

impl Cluster {
    fn empty() -> Self {
        Self { bounds: empty_box(), count: 0 }
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { bounds: self.bounds.union(&other.bounds), count: self.count + other.count }
    }

    fn cost(&self) -> f32 {
        half_perimeter(&self.bounds) * self.count as f32
    }
}

/// Splits the costliest part in two until the node is full or every part fits in a bottom node.
pub(super) fn split<'a>(items: &'a mut [Item], options: &BuildOptions) -> Parts<'a> {
    let whole = Cluster { bounds: bounds_of(items), count: items.len() };
    let mut parts = ArrayVec::<_, WIDTH>::from_iter([(items, whole)]);
    while parts.len() < options.children_per_node() {
        let too_big = (0..parts.len()).filter(|&i| parts[i].1.count > options.objects_per_leaf());
        let Some(costliest) =
            too_big.max_by(|&a, &b| parts[a].1.cost().total_cmp(&parts[b].1.cost()))
        else {
            break;
        };
        let (items, cluster) = parts.swap_remove(costliest);
        parts.extend(split_in_two(items, &cluster.bounds));
    }
    // Otherwise collapsing could put more leaves in one node than `objects_per_leaf` allows.
    let may_collapse = options.objects_per_leaf() >= options.children_per_node();
    while may_collapse && let Some(position) = part_to_collapse(&parts, options) {
        let (items, _) = parts.swap_remove(position);
        parts.extend(items.chunks_mut(1).map(|item| {
            let cluster = Cluster { bounds: item[0].bounds, count: 1 };
            (item, cluster)
        }));
    }
    parts.into_iter().map(|(items, _)| items).collect()
}

/// Returns the part whose items should move up into this node's spare lanes, which cost nothing to test:
/// the one that fits and saves the most node visits per lane.
fn part_to_collapse(parts: &[(&mut [Item], Cluster)], options: &BuildOptions) -> Option<usize> {
    let spare_lanes = options.children_per_node() - parts.len();
    let more_lanes = |position: usize| parts[position].1.count - 1;
    let saving =
        |position: usize| half_perimeter(&parts[position].1.bounds) / more_lanes(position) as f32;
    let fitting =
        (0..parts.len()).filter(|&position| (1..=spare_lanes).contains(&more_lanes(position)));
    fitting.max_by(|&a, &b| saving(a).total_cmp(&saving(b)))
}

fn split_in_two<'a>(items: &'a mut [Item], bounds: &Aabb) -> [(&'a mut [Item], Cluster); 2] {
    let per_unit = BINS as f32 / bounds.size();
    let bin_of = |item: &Item, axis: usize| {
        (((item.bounds.center()[axis] - bounds.min()[axis]) * per_unit[axis]) as usize)
            .min(BINS - 1)
    };
    let mut bins = [[Cluster::empty(); BINS]; 2];
    for item in items.iter() {
        for (axis, bins) in bins.iter_mut().enumerate() {
            let bin = &mut bins[bin_of(item, axis)];
            *bin = bin.union(Cluster { bounds: item.bounds, count: 1 });
        }
    }
    let splits = (0..2).filter_map(|axis| Some((axis, cheapest_split(&bins[axis])?)));
    let Some((axis, split)) = splits.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost)) else {
        // All the centres share a bin.
        let (low, high) = split_at_rank(items, items.len() / 2);
        return [low, high].map(|part| {
            let cluster = Cluster { bounds: bounds_of(part), count: part.len() };
            (part, cluster)
        });
    };
    // Swapping every item, whichever side it is on, leaves no branch to mispredict.
    let mut boundary = 0;
    for i in 0..items.len() {
        let is_low = bin_of(&items[i], axis) < split.first_high_bin;
        items.swap(boundary, i);
        boundary += usize::from(is_low);
    }
    let (low, high) = items.split_at_mut(boundary);
    [(low, split.low), (high, split.high)]
}

struct BinSplit {
    first_high_bin: usize,
    low: Cluster,
    high: Cluster,
    cost: f32,
}

/// Returns the cheapest bin boundary that has items on both sides.
fn cheapest_split(bins: &[Cluster; BINS]) -> Option<BinSplit> {
    let mut suffixes = *bins;
    for bin in (0..BINS - 1).rev() {
        suffixes[bin] = bins[bin].union(suffixes[bin + 1]);
    }
    let mut low = Cluster::empty();
    let splits = (1..BINS).filter_map(|first_high_bin| {
        low = low.union(bins[first_high_bin - 1]);
        let high = suffixes[first_high_bin];
        let cost = low.cost() + high.cost();
        (low.count > 0 && high.count > 0).then_some(BinSplit { first_high_bin, low, high, cost })
    });
    splits.min_by(|a, b| a.cost.total_cmp(&b.cost))
}
