//! The exponential of a matrix: Taylor's series, with scaling and squaring. It takes products
//! alone, where Padé's quotient takes a solve that costs a GPU as much as twenty of them.

use crate::engine::{Array, Engine};
use crate::error::{Helper, Result, decline};
use crate::types::Class;

/// The series is summed so many terms at a time, by Horner's rule in this power.
const STRIDE: usize = 4;
/// Past this size, terms of opposite signs would cancel, and a squaring costs less than more of them.
const LARGEST_SUMMED: f64 = 1.5;

fn factorial(n: usize) -> f64 {
    (1..=n).map(|k| k as f64).product()
}

/// The degree past which the terms are below the rounding of the first few.
fn degree_for(size: f64, class: Class) -> usize {
    let is_enough = |&n: &usize| size.powi(n as i32) / factorial(n + 1) <= class.epsilon() / 2.0;
    (STRIDE..).step_by(STRIDE).find(is_enough).expect("factorials outgrow powers")
}

impl Engine {
    /// The scale goes by the norm of a power, which for a lopsided matrix is far below the power of its norm.
    pub fn exponential(&self, matrix: &Array) -> Result<Array> {
        let mut powers = vec![self.identity_like(matrix)?, matrix.clone()];
        for k in 2..=STRIDE {
            powers.push(self.multiply(&powers[k / 2], &powers[k - k / 2])?);
        }
        let norm = self.element(&self.column_norm(&powers[STRIDE])?, 0)?.to_f64();
        let (size, class) = (norm.powf(1.0 / STRIDE as f64), matrix.dtype().class);
        if !size.is_finite() || (size > 1e3 && class == Class::Single) {
            return decline(Helper::Host, "for NaN, Inf, or numbers of an extreme size");
        }
        let squarings = (size / LARGEST_SUMMED).log2().ceil().max(0.0) as i32;
        let scale = 0.5f64.powi(squarings);
        let degree = degree_for(size * scale, class);
        let term = |power: usize, weight: f64| {
            self.with_number("times", &powers[power], weight * scale.powi(power as i32))
        };
        let plus_terms = |rest: Array, first: usize| {
            (0..STRIDE).rev().try_fold(rest, |sum, power| {
                self.apply("plus", &[&sum, &term(power, factorial(first + power).recip())?])
            })
        };
        let mut sum = plus_terms(term(STRIDE, factorial(degree).recip())?, degree - STRIDE)?;
        for first in (0..degree - STRIDE).step_by(STRIDE).rev() {
            let product = self.multiply(&powers[STRIDE], &sum)?;
            sum =
                plus_terms(self.with_number("times", &product, scale.powi(STRIDE as i32))?, first)?;
        }
        (0..squarings).try_fold(sum, |root, _| self.multiply(&root, &root))
    }
}
