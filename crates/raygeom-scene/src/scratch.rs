//! Thread-local scratch buffers, reused so that queries need not allocate.

use std::cell::RefCell;
use std::thread::LocalKey;

/// A pool of idle buffers. Nested queries each need their own, so there may be several.
pub(crate) type Scratch<T> = RefCell<Vec<T>>;

/// Runs `work` with a buffer from the pool, or a new one if none is available.
#[inline(always)]
pub(crate) fn with_scratch<T: Default, R>(
    pool: &'static LocalKey<Scratch<T>>,
    work: impl FnOnce(&mut T) -> R,
) -> R {
    let mut scratch =
        pool.try_with(|pool| pool.borrow_mut().pop()).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    _ = pool.try_with(|pool| pool.borrow_mut().push(scratch));
    result
}
