//! Floating-point expansions (Shewchuk, 1997): exact arithmetic for the rare ties between walls.

use glam::DVec2;
use smallvec::SmallVec;
use std::ops::{Mul, Sub};

/// An exact sum of nonzero, nonoverlapping components, in order of increasing magnitude.
#[derive(Clone, Default)]
pub(super) struct Expansion(SmallVec<[f64; 24]>);

impl Expansion {
    /// Returns the value as an `f64`, with the exact sign and an error of about 1 ULP.
    pub fn rounded(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, part| sum + part)
    }

    fn add(&mut self, mut carry: f64) {
        self.0.retain_mut(|part| {
            // Knuth's two-sum gives the rounded sum and its exact error.
            let sum = carry + *part;
            let virtual_part = sum - carry;
            (carry, *part) = (sum, (carry - (sum - virtual_part)) + (*part - virtual_part));
            *part != 0.0
        });
        if carry != 0.0 {
            self.0.push(carry);
        }
    }
}

impl From<f64> for Expansion {
    fn from(value: f64) -> Self {
        let mut expansion = Self::default();
        expansion.add(value);
        expansion
    }
}

impl Sub for Expansion {
    type Output = Self;

    fn sub(mut self, other: Self) -> Self {
        other.0.iter().for_each(|part| self.add(-part));
        self
    }
}

impl Mul for &Expansion {
    type Output = Expansion;

    fn mul(self, other: Self) -> Expansion {
        let mut product = Expansion::default();
        for (a, b) in self.0.iter().flat_map(|&a| other.0.iter().map(move |&b| (a, b))) {
            // The fused multiply-add gives the exact rounding error of the product.
            product.add(a.mul_add(b, -(a * b)));
            product.add(a * b);
        }
        product
    }
}

#[derive(Clone)]
pub(super) struct ExactVector(Expansion, Expansion);

impl ExactVector {
    pub fn rounded(&self) -> DVec2 {
        DVec2::new(self.0.rounded(), self.1.rounded())
    }

    pub fn cross(&self, other: &Self) -> Expansion {
        &self.0 * &other.1 - &self.1 * &other.0
    }

    pub fn scaled(&self, factor: &Expansion) -> Self {
        Self(&self.0 * factor, &self.1 * factor)
    }
}

impl From<DVec2> for ExactVector {
    fn from(vector: DVec2) -> Self {
        Self(vector.x.into(), vector.y.into())
    }
}

impl Sub for ExactVector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0, self.1 - other.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_products_match_integer_arithmetic() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..10_000 {
            let base = rng.i64(1 << 39..1 << 40);
            let [a, b, c, d, e, f] = [(); 6].map(|()| base + rng.i64(-3..=3));
            let integer = |x: i64, y: i64, z: i64| i128::from(x) * i128::from(y) * i128::from(z);
            let exact = |x: i64, y: i64, z: i64| {
                &(&Expansion::from(x as f64) * &Expansion::from(y as f64))
                    * &Expansion::from(z as f64)
            };
            let difference = exact(a, b, c) - exact(d, e, f);
            let sum: i128 = difference.0.iter().map(|&part| part as i128).sum();
            assert_eq!(sum, integer(a, b, c) - integer(d, e, f));
            assert_eq!(difference.rounded().partial_cmp(&0.0), Some(sum.cmp(&0)));
        }
    }
}
