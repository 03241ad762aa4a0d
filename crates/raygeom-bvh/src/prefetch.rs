//! Software prefetching.

use crate::Bvh;
use crate::node::{Node, NodeId};
use fearless_simd::Simd;

/// This many nodes and their shapes take about 512 KiB, the size of an L2 cache. Traversals of a larger
/// BVH spend much of their time on cache misses, so they prefetch.
pub(crate) const MAX_CACHED_NODES: usize = 300;

/// Prefetches a node.
#[inline(always)]
pub(crate) fn prefetch_node<S: Simd>(simd: S, bvh: &Bvh, node: NodeId) {
    let first = bvh.nodes.all.as_ptr().wrapping_add(node.0 as usize);
    for line in 0..size_of::<Node>() / 64 {
        prefetch(simd, first.wrapping_byte_add(64 * line));
    }
}

/// Prefetches the node that holds a leaf.
#[inline(always)]
pub fn prefetch_parent<S: Simd>(simd: S, bvh: &Bvh, key: u32) {
    if let Some(&Some(parent)) = bvh.parents.get(key as usize) {
        prefetch_node(simd, bvh, parent);
    }
}

/// Prefetches the cache line at which `value` begins. Only x86-64 has a safe instruction for that.
#[inline(always)]
pub fn prefetch<S: Simd, T>(simd: S, value: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = simd.level().as_sse2() {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn fetch(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        fetch(sse2, value.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, value);
}
