//! The work of edits, counted as the bytes that their rebuilds allocate. The test is alone in this program, so that
//! no other can allocate.

use raygeom_bvh::{Aabb, Bvh, Vec2};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Inserts scattered boxes, and moves each to `pooled`. Then inserts as many again at `pooled`.
fn count_allocated_bytes(
    box_count: u32,
    mut pooled: impl FnMut(&mut fastrand::Rng) -> Aabb,
) -> usize {
    let rng = &mut fastrand::Rng::with_seed(1);
    let mut tree = Bvh::build((0..box_count).map(|_| create_square(rng, 1000.0, 4.0)));
    let region = Region::new(ALLOCATOR);
    (0..box_count).for_each(|key| _ = tree.replace(key, pooled(rng)));
    (0..box_count).for_each(|_| _ = tree.insert(pooled(rng)));
    region.change().bytes_allocated
}

fn create_square(rng: &mut fastrand::Rng, spread: f32, size: f32) -> Aabb {
    let corner = Vec2::new(rng.f32(), rng.f32()) * spread;
    Aabb::new(corner, corner + size).unwrap()
}

#[test]
fn coincident_boxes_cost_no_more_than_scattered_boxes() {
    for box_count in [4000, 40_000] {
        let scattered = count_allocated_bytes(box_count, |rng| create_square(rng, 1000.0, 4.0));
        // Identical boxes, points, boxes with jitter, and boxes of a few sizes or of any size.
        for (spread, size_count) in [(0.0, 1), (0.0, 0), (0.01, 1), (0.0, 3), (0.0, 1 << 20)] {
            let pooled = count_allocated_bytes(box_count, |rng| {
                let size = 4.0 * (rng.f32() * size_count as f32).ceil() / size_count.max(1) as f32;
                create_square(rng, spread, size)
            });
            assert!(
                pooled < 3 * scattered,
                "spread {spread}, {size_count} sizes: {pooled} bytes, {scattered} scattered"
            );
        }
    }
}
