//! A move allocates nothing. The test is alone in this program, so that no other can allocate.

mod common;

use common::{JUMP, ONE_WAY, SOFT, SOLID, WALK, for_each_setup};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};
use std::alloc::System;

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn moves_allocate_nothing_once_the_buffers_have_grown() {
    for_each_setup(|mut game| {
        game.add_ground(-9..9);
        for (corners, layers) in [
            ([1.0, 0.0, 2.0, 0.3], SOLID),
            ([-5.0, 1.2, 5.0, 1.4], ONE_WAY),
            ([-2.0, 0.0, -1.5, 1.0], SOFT),
            ([6.0, 0.0, 7.0, 9.0], SOLID),
        ] {
            game.add_box(corners, layers);
        }
        game.hero = game.hero.with_soft_layers(SOFT);
        let mut allocations = || {
            let region = Region::new(ALLOCATOR);
            for run in [WALK, -WALK] {
                game.run(run, 100);
                game.velocity.y = JUMP;
                game.run(0.0, 70);
                game.hero.drop_through();
            }
            region.change().allocations + region.change().reallocations
        };
        assert!((0..3).any(|_| allocations() == 0));
    });
}
