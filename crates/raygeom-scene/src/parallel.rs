//! Spreading a batch over threads.

use std::ops::RangeInclusive;

/// Runs `work` on matching chunks of the inputs and the outputs: on the current rayon pool with the `parallel`
/// feature, and otherwise in turn. Each input has `outputs_each` outputs. The inputs are shared out evenly, as
/// far as `chunk_sizes` allows.
pub(crate) fn in_chunks<I: Sync, O: Send>(
    inputs: &[I],
    outputs: &mut [O],
    outputs_each: usize,
    chunk_sizes: RangeInclusive<usize>,
    work: impl Fn(&[I], &mut [O]) + Sync,
) {
    let max = *chunk_sizes.end();
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        let min = *chunk_sizes.start();
        if inputs.len() > min && rayon::current_num_threads() > 1 {
            let size = inputs.len().div_ceil(rayon::current_num_threads()).clamp(min, max);
            let chunks = inputs.par_chunks(size).zip(outputs.par_chunks_mut(size * outputs_each));
            return chunks.for_each(|(inputs, outputs)| work(inputs, outputs));
        }
    }
    let chunks = inputs.chunks(max).zip(outputs.chunks_mut(max * outputs_each));
    chunks.for_each(|(inputs, outputs)| work(inputs, outputs));
}

/// Enough rays to dwarf the cost of handing them to a thread, and few enough to balance the load.
const RAYS_PER_CHUNK: usize = 2048;

/// Returns the chunk size for inputs that each take about as long as this many rays.
pub(crate) fn chunk_size(rays_each: usize) -> usize {
    RAYS_PER_CHUNK.div_ceil(rays_each)
}
