//! Counts the memory of a scene of small shapes, and of one that has long walls with several leaves each.

use raygeom_benches::workload::Workload;
use raygeom_scene::{Object, Scene};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// What glibc's allocator adds to a small block on average: a header of 8, and rounding to 16.
const BYTES_PER_BLOCK: usize = 12;

fn main() -> anyhow::Result<()> {
    for workload in ["scatter-10k", "mixed"] {
        let shapes = Workload::named(workload, None)?.shapes;
        let region = Region::new(ALLOCATOR);
        let objects = shapes.iter().map(|shape| Object::new(shape.clone(), ()));
        let scene = Scene::build(objects);
        let change = region.change();
        let blocks = change.allocations - change.deallocations;
        let bytes = change.bytes_allocated - change.bytes_deallocated + blocks * BYTES_PER_BLOCK;
        println!("{workload}: {:.1} bytes an object", bytes as f64 / scene.len() as f64);
    }
    Ok(())
}
