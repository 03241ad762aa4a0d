//! Robust geometric predicates: cross products with an exact sign.
//!
//! Every polygon predicate reduces to the sign of a cross product of two differences of `f32`
//! points. A floating-point filter in `f64` decides nearly all cases. The rest are expanded: a
//! product of two `f32` values is exact in `f64`, so only a short sum needs exact arithmetic.

use glam::{DVec2, Vec2};

/// The vector `head - tail`, stored as its two points to avoid rounding the subtraction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ExactVector {
    pub tail: Vec2,
    pub head: Vec2,
}

#[inline(always)]
pub(crate) fn vector(tail: Vec2, head: Vec2) -> ExactVector {
    ExactVector { tail, head }
}

impl ExactVector {
    /// Returns `head - tail`. Each component has the exact sign and a relative error within 2⁻⁵³.
    #[inline(always)]
    pub fn rounded(self) -> DVec2 {
        self.head.as_dvec2() - self.tail.as_dvec2()
    }

    /// Returns the vector rotated 90° counter-clockwise.
    #[inline(always)]
    pub fn perp(self) -> Self {
        vector(self.tail.perp(), self.head.perp())
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        vector(self.head, self.tail)
    }

    /// True if the exact difference is representable in `f32`. A rounded subtraction loses low bits
    /// of its smaller operand, so one of the two round trips then fails.
    #[inline(always)]
    fn fits_f32(self) -> bool {
        let (narrow, head, tail) =
            (self.rounded().as_vec2().as_dvec2(), self.head.as_dvec2(), self.tail.as_dvec2());
        ((tail + narrow).cmpeq(head) & (head - narrow).cmpeq(tail)).all()
    }
}

/// The side of a directed line that a point lies on, with y up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// Clockwise of the line.
    Right = -1,
    /// On the line.
    On = 0,
    /// Counter-clockwise of the line.
    Left = 1,
}

impl Side {
    #[inline(always)]
    pub(crate) fn from_flags(left: bool, right: bool) -> Self {
        match i8::from(left) - i8::from(right) {
            1 => Self::Left,
            -1 => Self::Right,
            _ => Self::On,
        }
    }

    /// Returns the side of `line` that `offset` points to.
    #[inline(always)]
    pub(crate) fn of(line: ExactVector, offset: ExactVector) -> Self {
        let area = cross(line, offset);
        Self::from_flags(area > 0.0, area < 0.0)
    }
}

/// The orientation predicate: returns the side of the line from `a` to `b` that `c` lies on.
#[inline]
pub(crate) fn orientation(a: Vec2, b: Vec2, c: Vec2) -> Side {
    Side::of(vector(a, b), vector(a, c))
}

/// The filter threshold: a difference of two `f64` products is trusted if its magnitude is at least
/// this fraction of their sum's.
///
/// Each product carries three rounding errors of 2⁻⁵³, so the absolute error is under 2⁻⁵¹ of the
/// sum, and therefore under 2⁻³¹ of a trusted difference.
pub(crate) const FILTER_THRESHOLD: f64 = 1.0 / (1 << 20) as f64;

/// Returns `plus - minus`, or `None` if cancellation makes the result unreliable.
#[inline(always)]
pub(crate) fn filtered_difference(plus: f64, minus: f64) -> Option<f64> {
    let difference = plus - minus;
    (difference.abs() >= FILTER_THRESHOLD * (plus + minus).abs()).then_some(difference)
}

/// Returns the dot product, as accurate as [`cross`].
#[inline(always)]
pub(crate) fn dot(u: ExactVector, v: ExactVector) -> f64 {
    cross(u, v.perp())
}

/// Returns `u · u - v · v`, as accurate as [`cross`].
#[inline(always)]
pub(crate) fn difference_of_squares(u: ExactVector, v: ExactVector) -> f64 {
    #[cold]
    fn exact_fallback(u: ExactVector, v: ExactVector) -> f64 {
        let mut terms: [f64; 16] =
            bytemuck::cast([cross_terms(u, u.perp()), cross_terms(v.perp(), v)]);
        exact_sum(&mut terms)
    }
    filtered_difference(u.rounded().length_squared(), v.rounded().length_squared())
        .unwrap_or_else(|| exact_fallback(u, v))
}

/// Returns `u × v`, with an exact sign and a relative error within 2⁻³⁰.
#[inline(always)]
pub(crate) fn cross(u: ExactVector, v: ExactVector) -> f64 {
    let (a, b) = (u.rounded(), v.rounded());
    let (plus, minus) = (a.x * b.y, a.y * b.x);
    // Products of opposite signs cannot cancel, so the filter needs no per-product `abs`.
    if let Some(area) = filtered_difference(plus, minus) {
        return area;
    }
    core::hint::cold_path();
    exact_cross(u, v)
}

/// Returns `(a - origin) × (b - origin)`, with an exact sign.
#[inline]
pub fn cross_about(origin: Vec2, a: Vec2, b: Vec2) -> f64 {
    cross(vector(origin, a), vector(origin, b))
}

#[inline(never)]
fn exact_cross(u: ExactVector, v: ExactVector) -> f64 {
    cross_if_f32(u, v).unwrap_or_else(|| exact_sum(&mut cross_terms(u, v)))
}

/// Returns `u × v` with an exact sign if both vectors fit in `f32`, making their products exact in
/// `f64`. On tile maps this covers nearly every case that the filter rejects.
#[inline(always)]
fn cross_if_f32(u: ExactVector, v: ExactVector) -> Option<f64> {
    (u.fits_f32() & v.fits_f32()).then(|| u.rounded().perp_dot(v.rounded()))
}

/// Expands `u × v` into eight exact terms.
#[inline]
fn cross_terms(u: ExactVector, v: ExactVector) -> [f64; 8] {
    let (a, b) = (u.head.as_dvec2(), u.tail.as_dvec2());
    let (c, d) = (v.head.as_dvec2(), v.tail.as_dvec2());
    [a.x * c.y, -a.y * c.x, -a.x * d.y, a.y * d.x, -b.x * c.y, b.y * c.x, b.x * d.y, -b.y * d.x]
}

/// Returns `(a × b)(c × d) - (e × f)(g × h)`, with an exact sign and relative error within 2⁻⁴⁰.
pub(crate) fn difference_of_products(first: [ExactVector; 4], second: [ExactVector; 4]) -> f64 {
    let mut terms = [0.0; 256];
    let (pairs, _) = terms.as_chunks_mut();
    let products = [(first, 1.0), (second, -1.0)].into_iter().flat_map(|([a, b, c, d], sign)| {
        let factors = cross_terms(c, d);
        cross_terms(a, b).into_iter().flat_map(move |x| factors.map(|y| (sign * x, y)))
    });
    for (pair, (x, y)) in pairs.iter_mut().zip(products) {
        // The fused multiply-add recovers the product's exact rounding error.
        *pair = [x * y, libm::fma(x, y, -(x * y))];
    }
    exact_sum(&mut terms)
}

/// Returns the sum of finite `terms`, with an exact sign and a relative error within 2⁻⁴⁰.
///
/// Each pass accumulates the terms and replaces each with its rounding error, so the exact total is
/// invariant. The errors shrink by about 2⁻⁴⁵ per pass until they are negligible.
#[inline]
fn exact_sum<const N: usize>(terms: &mut [f64; N]) -> f64 {
    const NEGLIGIBLE: f64 = 1.0 / (1u64 << 40) as f64;
    let mut sum = 0.0;
    loop {
        let mut residual = 0.0;
        for term in terms.iter_mut() {
            (sum, *term) = two_sum(sum, *term);
            residual += term.abs();
        }
        if residual <= NEGLIGIBLE * sum.abs() {
            return sum;
        }
    }
}

/// Returns the rounded sum and its exact rounding error (Knuth's two-sum).
#[inline(always)]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

/// Returns the correctly rounded square root. Only the `std` version inlines to one instruction.
#[inline(always)]
pub(crate) fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    return libm::sqrt(value);
}

/// Returns the minimum in one instruction, by omitting the NaN handling of `f64::min`.
#[inline(always)]
pub(crate) fn fast_min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Returns the maximum in one instruction, by omitting the NaN handling of `f64::max`.
#[inline(always)]
pub(crate) fn fast_max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
