//! Running a query's jobs on several threads, without the GIL, until they are done or interrupted.
//!
//! The threads end with the call. A pool would be left without its threads in a forked process.

use crate::arrays::{RowError, RowResult};
use pyo3::prelude::*;
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// How often the calling thread looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// One thread's means of noticing Ctrl-C in the middle of a job.
pub struct Watch<'a> {
    /// What a signal handler has raised.
    raised: &'a OnceLock<PyErr>,
    /// When to look for signals next. Only the calling thread does that.
    next_look: Cell<Option<Instant>>,
}

impl Watch<'_> {
    /// Fails if the query has been interrupted.
    pub fn check(&self) -> RowResult<()> {
        if self.next_look.get().is_some_and(|time| Instant::now() >= time) {
            if let Err(error) = Python::attach(|py| py.check_signals()) {
                _ = self.raised.set(error);
            }
            self.next_look.set(Some(Instant::now() + SIGNAL_INTERVAL));
        }
        self.raised.get().map_or(Ok(()), |_| Err(RowError::new("the query", 0, "interrupted")))
    }

    /// Checks at every 32nd row, for rows that are so quick that reading the clock would show.
    #[inline]
    pub fn check_at(&self, row: usize) -> RowResult<()> {
        if row % 32 == 31 { self.check() } else { Ok(()) }
    }
}

/// A limit on the size of a result that all threads add to.
pub struct ResultLimit {
    max_count: usize,
    count: AtomicUsize,
    /// What is counted, in the plural.
    noun: &'static str,
}

impl ResultLimit {
    pub fn new(max_count: usize, noun: &'static str) -> Self {
        Self { max_count, count: AtomicUsize::new(0), noun }
    }

    /// Counts the items of one of the points, and fails if the total exceeds the limit.
    pub fn reserve(&self, count: usize, row: usize) -> RowResult<()> {
        let Self { max_count, noun, .. } = *self;
        if self.count.fetch_add(count, Ordering::Relaxed) + count <= max_count {
            return Ok(());
        }
        let cause = format!(
            "the result passes {max_count} {noun}, which is the limit; give fewer points or a shorter max_distance"
        );
        Err(RowError::new("points", row, cause))
    }
}

/// Returns how many threads `workers` stands for.
pub fn thread_count(workers: Option<usize>) -> usize {
    workers.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
}

/// Does the jobs on up to `workers` threads, or on every core. Returns their results in order, or the error
/// of the first that failed. A job should take about a millisecond, which dwarfs the start of a thread.
pub fn run<J: Send, R: Send>(
    py: Python<'_>,
    workers: Option<usize>,
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(J, &Watch<'_>) -> RowResult<R> + Sync,
) -> PyResult<Vec<R>> {
    let threads = if jobs.len() > 1 { thread_count(workers).min(jobs.len()) } else { 1 };
    // Taking the jobs away stops every thread after the job that it is on.
    let (queue, raised) = (Mutex::new(Some(jobs.enumerate())), OnceLock::new());
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let do_jobs = |watch: &Watch<'_>| {
        let do_next = || {
            let (number, job) = lock().as_mut()?.next()?;
            Some((
                number,
                watch.check().and_then(|()| work(job, watch)).inspect_err(|_| *lock() = None),
            ))
        };
        std::iter::from_fn(do_next).collect::<Vec<_>>()
    };
    let watch = |next_look| Watch { raised: &raised, next_look: Cell::new(next_look) };
    let mut results = py.detach(|| {
        let own_watch = watch(Some(Instant::now() + SIGNAL_INTERVAL));
        if threads == 1 {
            return do_jobs(&own_watch);
        }
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; threads - 1] {
                // If the system has no more threads to give, the others do the work.
                _ = thread::Builder::new()
                    .spawn_scoped(scope, move || _ = sender.send(do_jobs(&watch(None))));
            }
            let mut results = do_jobs(&own_watch);
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(more) => results.extend(more),
                    Err(RecvTimeoutError::Timeout) => _ = own_watch.check(),
                    Err(RecvTimeoutError::Disconnected) => return results,
                }
            }
        })
    });
    if let Some(error) = raised.into_inner() {
        return Err(error);
    }
    results.sort_unstable_by_key(|(number, _)| *number);
    Ok(results.into_iter().map(|(_, result)| result).collect::<RowResult<_>>()?)
}

/// The ranges of rows that make jobs of `size` rows each.
pub fn ranges(
    count: usize,
    size: usize,
) -> impl ExactSizeIterator<Item = std::ops::Range<usize>> + Send {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}
