//! Run-time SIMD dispatch.

use fearless_simd::{Level, Simd};
use std::mem::discriminant;

/// Evaluates an expression that is generic over the SIMD level, at the given level.
///
/// `dispatch!` alone would inline the baseline version into the caller, which would then set up
/// that version's large stack frame even when it dispatches to another level.
macro_rules! with_simd {
    ($level:expr, $simd:ident => $body:expr) => {
        fearless_simd::dispatch!($level, $simd => {
            $crate::simd::in_own_frame($simd, #[inline(always)] || $body)
        })
    };
}
pub(crate) use with_simd;

/// Runs `body` in its own stack frame. Only the baseline level needs to be forced out of line.
#[inline(always)]
pub(crate) fn in_own_frame<S: Simd, R>(simd: S, body: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn out_of_line<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    if discriminant(&simd.level()) == discriminant(&Level::baseline()) {
        out_of_line(body)
    } else {
        body()
    }
}
