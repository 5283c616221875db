//! The condition of a matrix, and whether it is singular to working precision.

use super::square_size;
use crate::engine::{Along, Array, Engine, Nans, Output, Reduction, floating_type};
use crate::error::{Helper, Result, decline};
use crate::ops::compare::Extreme;
use crate::types::Class::Double;
use crate::types::{Scalar, Shape};

/// An irregular column misses the inverse's largest direction by this factor once in as many tries.
const MISSED_BY: f64 = 1e6;
/// As in LAPACK.
const MOST_ROUNDS: usize = 5;

impl Engine {
    /// The 1-norm, or NaN if an element is. It stays on the device, if single numbers do.
    pub(super) fn column_norm(&self, matrix: &Array) -> Result<Array> {
        let sums = self.total(Reduction::Sum, &self.apply("abs", &[matrix])?, &0.into())?;
        self.extreme_or_nan(Extreme::Greatest, &sums, &Along::All)
    }

    /// Whether two norms multiply to less than the condition that the class can bear, by a `margin`.
    fn is_bearable(&self, a: &Array, b: &Array, margin: f64) -> Result<bool> {
        let limit = (a.dtype().class.epsilon() * margin).recip();
        if let (Some(a), Some(b)) = (a.constant(), b.constant()) {
            return Ok(a.to_f64() * b.to_f64() < limit);
        }
        self.all(&self.apply("lt", &[&self.apply("times", &[a, b])?, &Array::number(limit)])?)
    }

    pub(super) fn has_regular_inverse(&self, matrix: &Array, inverse: &Array) -> Result<bool> {
        self.is_bearable(&self.column_norm(matrix)?, &self.column_norm(inverse)?, 1.0)
    }

    /// The reciprocal of the condition number in the 1-norm. Like LAPACK, it estimates the inverse's
    /// norm by Hager's method with Higham's last probe.
    pub fn reciprocal_condition(&self, matrix: &Array) -> Result<Array> {
        let (size, matrix) =
            (square_size(matrix)?, self.convert(matrix, floating_type(&[matrix]))?);
        let rows = self.cast(&Array::positions(&Shape::new([size])?)?, Double)?;
        let even = Array::filled(Scalar::double(1.0 / size as f64), rows.shape().clone());
        let [mut image, factors] = self.eliminated(&matrix, &even)?;
        let mut estimate = self.column_norm(&image)?;
        for _ in 1..MOST_ROUNDS {
            let unit = self.apply("eq", &[&rows, &self.steepest_column(&factors, &image)?])?;
            image = self.substituted(&factors, &unit, false)?;
            let next = self.column_norm(&image)?;
            if !self.all(&self.apply("gt", &[&next, &estimate])?)? {
                break;
            }
            estimate = next;
        }
        let steps = Array::number(size.max(2) as f64 - 1.0);
        let zigzag = self.formula("rcond", &[&rows, &steps], |v| {
            let size = v[0].re / v[1].re + 1.0;
            (-size).unless((v[0].re * 0.5).is_whole(), size).into()
        })?;
        let last = self.column_norm(&self.substituted(&factors, &zigzag, false)?)?;
        let last = self.with_number("rdivide", &last, 1.5 * size as f64)?;
        let estimate =
            self.keeping_nans(&self.apply("max", &[&estimate, &last])?, &[estimate, last])?;
        let norm = self.column_norm(&matrix)?;
        if !self.is_bearable(&norm, &estimate, 1.0)? {
            return decline(Helper::Host, "for a singular matrix");
        }
        self.condition_of_norms(&norm, &estimate)
    }

    /// The reciprocal condition, from the norms of a matrix and of its inverse.
    pub(super) fn condition_of_norms(&self, norm: &Array, inverse_norm: &Array) -> Result<Array> {
        self.formula("rcond", &[norm, inverse_norm], |v| (1.0 / v[0].re / v[1].re).into())
    }

    /// From 0, the first of the inverse's columns towards which the norm of an image grows fastest.
    fn steepest_column(&self, factors: &Array, image: &Array) -> Result<Array> {
        let signs = self.merged(
            &self.with_number("eq", image, 0.0)?,
            &Array::number(1.0),
            &self.apply("sign", &[image])?,
        )?;
        let slopes = self.apply("abs", &[&self.substituted(factors, &signs, true)?])?;
        let search = Reduction::Locate { end: Extreme::Greatest, linear: false };
        let found = self.reduce(search, &slopes, &0.into(), Nans::Default, Output::Default)?;
        self.with_number("minus", &found[1], 1.0)
    }

    /// Estimates the condition number in the 1-norm, by the first round of Hager's method.
    pub(super) fn is_regular(&self, matrix: &Array, factors: &Array) -> Result<bool> {
        let norm = self.column_norm(matrix)?;
        let probe = self.noise(&Shape::new([matrix.shape().extent(0)])?)?;
        let image = self.substituted(factors, &probe, false)?;
        let size = self.total(Reduction::Sum, &self.apply("abs", &[&image])?, &Along::All)?;
        if self.is_bearable(&norm, &size, MISSED_BY)? {
            return Ok(true);
        }
        let row = self.substituted(factors, &self.apply("sign", &[&image])?, true)?;
        let greatest =
            self.extreme_or_nan(Extreme::Greatest, &self.apply("abs", &[&row])?, &Along::All)?;
        self.is_bearable(&norm, &greatest, 1.0)
    }
}
