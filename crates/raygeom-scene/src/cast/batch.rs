//! Many unrelated rays in one call. They traverse the BVH in waves.

use super::narrow_phase::NarrowPhase;
use super::{Any, Closest, Collector};
use crate::parallel::{chunk_size, in_chunks};
use crate::scratch::{Scratch, with_scratch};
use crate::search::Search;
use crate::simd::with_simd;
use crate::{Hit, Object, ObjectId, Query, Ray};
use arrayvec::ArrayVec;
use fearless_simd::Simd;
use raygeom_bvh::internal::{Visitor, WAVE_SIZE, Wave, WaveVisitor, prefetch};

/// Fewer rays than this do not pay for the loops of each round.
const MIN_RAYS_PER_WAVE: usize = 16;

thread_local! {
    static WAVES: Scratch<Box<Wave>> = Scratch::default();
}

impl<T: Sync, F, H> Query<'_, T, F, H>
where
    F: Fn(ObjectId, &Object<T>) -> bool + Sync,
    H: Fn(&Hit, &Object<T>) -> bool + Sync,
{
    /// Overwrites `hits` with each ray's closest hit, or `None` for a miss, in the order of `rays`.
    ///
    /// The results equal those of [`cast`](Self::cast) in a loop, but a batch is faster. With the
    /// `parallel` feature it runs on the current rayon pool.
    pub fn cast_batch(&self, rays: &[Ray], hits: &mut Vec<Option<Hit>>) {
        hits.resize(rays.len(), None);
        in_chunks(rays, hits, 1, chunk_size(1)..=chunk_size(1), |rays, hits| {
            self.search().cast_batch(rays, hits);
        });
    }

    /// Overwrites `blocked` with whether each ray hits any object, in the order of `rays`.
    ///
    /// The results equal those of [`is_blocked`](Self::is_blocked) in a loop, but a batch is
    /// faster. With the `parallel` feature it runs on the current rayon pool.
    pub fn is_blocked_batch(&self, rays: &[Ray], blocked: &mut Vec<bool>) {
        blocked.resize(rays.len(), false);
        in_chunks(rays, blocked, 1, chunk_size(1)..=chunk_size(1), |rays, blocked| {
            self.search().is_blocked_batch(rays, blocked);
        });
    }
}

impl Search<'_> {
    pub fn cast_batch(&self, rays: &[Ray], hits: &mut [Option<Hit>]) {
        self.collect_batch::<Closest>(rays, hits, Self::first_touch);
        if !self.counts_every_touch() {
            for (ray, hit) in rays.iter().zip(hits) {
                *hit = hit.and_then(|touch| self.apply_hit_rules(ray, touch));
            }
        }
    }

    pub fn is_blocked_batch(&self, rays: &[Ray], blocked: &mut [bool]) {
        if self.counts_every_touch() {
            self.collect_batch::<Any>(rays, blocked, Self::touches_any);
        } else {
            let rays = rays.iter().copied().enumerate();
            self.in_waves(rays, Self::cast_batch, |slot, hit| blocked[slot] = hit.is_some());
        }
    }

    /// Runs `batch` on rays that are not in a slice. `output` gets each answer, with the slot that its ray came with.
    #[inline(always)]
    pub fn in_waves<A: Copy + Default>(
        &self,
        mut rays: impl Iterator<Item = (usize, Ray)>,
        batch: fn(&Self, &[Ray], &mut [A]),
        mut output: impl FnMut(usize, A),
    ) {
        let (mut slots, mut answers) = ([0; WAVE_SIZE], [A::default(); WAVE_SIZE]);
        loop {
            let mut wave = ArrayVec::<Ray, WAVE_SIZE>::new();
            for (slot, ray) in rays.by_ref().take(WAVE_SIZE) {
                slots[wave.len()] = slot;
                wave.push(ray);
            }
            batch(self, &wave, &mut answers[..wave.len()]);
            (0..wave.len()).for_each(|ray| output(slots[ray], answers[ray]));
            if !wave.is_full() {
                return;
            }
        }
    }

    #[inline(always)]
    fn collect_batch<C: Collector>(
        &self,
        rays: &[Ray],
        answers: &mut [C::Answer],
        collect_one: fn(&Self, &Ray) -> C::Answer,
    ) {
        for (rays, answers) in rays.chunks(WAVE_SIZE).zip(answers.chunks_mut(WAVE_SIZE)) {
            if rays.len() < MIN_RAYS_PER_WAVE || self.rules.is_linear {
                rays.iter().zip(answers).for_each(|(ray, answer)| *answer = collect_one(self, ray));
            } else {
                self.collect_wave::<C>(rays, answers);
            }
        }
    }

    #[inline(never)]
    fn collect_wave<C: Collector>(&self, rays: &[Ray], answers: &mut [C::Answer]) {
        with_scratch(&WAVES, |wave| {
            with_simd!(self.level(), simd => {
                let mut collectors = ArrayVec::<C, WAVE_SIZE>::new();
                for ray in rays {
                    // The next wave's rays are most likely the ones that follow in memory.
                    prefetch(simd, std::ptr::from_ref(ray).wrapping_add(WAVE_SIZE));
                    collectors.push(C::new(ray));
                }
                let mut casts = Casts { simd, search: self, rays, collectors: &mut collectors };
                wave.traverse(simd, &self.index.bvh, rays, &mut casts);
                for ((ray, collector), answer) in rays.iter().zip(&collectors).zip(answers) {
                    *answer = collector.answer(ray);
                }
            });
        });
    }
}

/// The narrow phase of each ray in a wave.
struct Casts<'a, S, C> {
    simd: S,
    search: &'a Search<'a>,
    rays: &'a [Ray],
    collectors: &'a mut [C],
}

impl<S: Simd, C: Collector> WaveVisitor for Casts<'_, S, C> {
    #[inline(always)]
    fn for_ray(&mut self, ray: usize) -> impl Visitor {
        let Self { simd, search, rays, .. } = *self;
        NarrowPhase { simd, search, ray: &rays[ray], collector: &mut self.collectors[ray] }
    }
}
