//! What follows from the factorisations: least squares and pseudoinverses.

use crate::engine::{Array, Engine, floating_type};
use crate::error::{Helper, Result, decline};
use crate::types::Dialect;

impl Engine {
    /// Solves with the triangle of a QR of so many rows, unless rounding may have made its rank.
    fn solve_with_triangle(&self, triangle: &Array, sides: &Array, rows: usize) -> Result<Array> {
        let class = triangle.dtype().class;
        let doubt = class.epsilon() * 16.0 + f64::EPSILON * 64.0 * rows as f64;
        // One solve gives the inverse too.
        let both = self.concatenate(&[self.identity_like(triangle)?, sides.clone()], 1, false)?;
        let [solved, _] = self.eliminated(triangle, &both)?;
        let size = triangle.shape().extent(0);
        let inverse = self.part(&solved, 1, 0..size)?;
        let condition =
            self.condition_of_norms(&self.column_norm(triangle)?, &self.column_norm(&inverse)?)?;
        if self.all(&self.with_number("gt", &condition, doubt)?)? {
            self.part(&solved, 1, size..solved.shape().extent(1))
        } else {
            decline(Helper::Host, "for a matrix that is not of full rank")
        }
    }

    /// The solution with the least residual, and of several Octave's, which is the shortest.
    pub fn least_squares(&self, matrix: &Array, sides: &Array) -> Result<Array> {
        let ([rows, columns], dtype) =
            ([0, 1].map(|d| matrix.shape().extent(d)), floating_type(&[matrix, sides]));
        let (matrix, sides) = (self.convert(matrix, dtype)?, self.convert(sides, dtype)?);
        if rows < columns && self.dialect == Dialect::Matlab {
            return decline(Helper::Host, "for fewer equations than unknowns");
        } else if rows < columns {
            let (factors, _) = self.reflected(&self.adjoint(&matrix)?, rows, true)?;
            return self.multiply(
                &factors[1],
                &self.solve_with_triangle(&self.adjoint(&factors[0])?, &sides, columns)?,
            );
        } else if sides.shape().extent(1) > columns {
            let (factors, _) = self.reflected(&matrix, columns, true)?;
            return self.solve_with_triangle(
                &factors[0],
                &self.multiply(&self.adjoint(&factors[1])?, &sides)?,
                rows,
            );
        }
        // Beside the matrix, the right sides are turned with it, and Q is never formed.
        let both = self
            .reflected(&self.concatenate(&[matrix, sides], 1, false)?, columns, false)?
            .0
            .swap_remove(0);
        self.solve_with_triangle(
            &self.part(&both, 1, 0..columns)?,
            &self.part(&both, 1, columns..both.shape().extent(1))?,
            rows,
        )
    }

    /// Which singular values count, by default those above what rounding leaves of the greatest.
    pub fn significant(
        &self,
        values: &Array,
        longer_side: usize,
        tolerance: Option<f64>,
    ) -> Result<Array> {
        let noise = || {
            self.with_number(
                "times",
                &self.part(values, 0, 0..1)?,
                longer_side as f64 * values.dtype().class.epsilon(),
            )
        };
        self.apply("gt", &[values, &tolerance.map(Array::number).map_or_else(noise, Ok)?])
    }

    pub fn pseudoinverse(&self, matrix: &Array, tolerance: Option<f64>) -> Result<Array> {
        let (parts, shape) = (self.singular(matrix, Some(true))?, matrix.shape());
        let counts = match tolerance {
            Some(least) if self.dialect == Dialect::Octave => {
                self.with_number("ge", &parts[0], least)
            }
            _ => self.significant(&parts[0], shape.extent(0).max(shape.extent(1)), tolerance),
        }?;
        let reciprocals = self.formula("pinv", &[&parts[0], &counts], |v| {
            (1.0 / v[0].re).unless(!v[1].re, 0.0).into()
        })?;
        self.multiply(
            &self.apply("times", &[&parts[2], &self.row(&reciprocals)?])?,
            &self.adjoint(&parts[1])?,
        )
    }
}
