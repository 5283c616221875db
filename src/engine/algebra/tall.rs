//! The triangle of the QR of a few long columns, by Householder's reflections in the graph's own sums.
//! cuSOLVER gives each such column to one block, which takes a hundredth of a microsecond for each row.

use crate::engine::programs::word;
use crate::engine::{Array, Engine, Reduction};
use crate::error::Result;
use crate::ir::Val;
use crate::ops::Num;
use crate::types::Shape;

/// cuSOLVER cuts 33 columns into pieces itself, and does not cut 7. No count between has been timed.
const FEWEST_CUT: usize = 32;
const FEWEST_ROWS: usize = 1 << 15;

/// What the reflection leaves on the diagonal, with LAPACK's sign.
fn pivot<'b>(corner: Num<'b>, square: Num<'b>) -> Num<'b> {
    (-square.re.sqrt().copysign(corner.re)).into()
}

/// Whether what is left of a column is so far below its rounding that its squares may have lost digits.
fn is_negligible(square: Num) -> Val {
    square.re.lt(square.class().normal_range().0 / square.class().epsilon())
}

impl Engine {
    pub(super) fn is_tall(&self, matrix: &Array) -> bool {
        let [rows, columns] = [0, 1].map(|d| matrix.shape().extent(d));
        self.gpu.is_some() && rows >= FEWEST_ROWS && columns < FEWEST_CUT
    }

    /// The first `height` rows of R, for a finite matrix.
    pub(super) fn tall_triangle(&self, matrix: &Array, height: usize) -> Result<Array> {
        let [length, width] = [0, 1].map(|d| matrix.shape().extent(d));
        let places = Array::positions(&Shape::new([length])?)?;
        // In units of each column's largest element, squares stay in range.
        let units = self.vector_norm(matrix, f64::INFINITY, &0.into())?;
        let units = self.with_number("max", &units, matrix.dtype().class.normal_range().0)?;
        // The rows that are done become zeros, which keeps the columns aligned.
        let (mut rest, mut rows) = (self.apply("rdivide", &[matrix, &units])?, Vec::new());
        for k in 0..height.min(width) {
            let (first, top) = (self.part(&rest, 1, 0..1)?, self.part(&rest, 0, k..k + 1)?);
            let terms = self.formula("qr", &[&first, &rest], |v| v[0].conjugate() * v[1])?;
            let products = self.total(Reduction::Sum, &terms, &0.into())?;
            let [corner, square] = [self.part(&top, 1, 0..1)?, self.part(&products, 1, 0..1)?];
            let operands = [&corner, &square, &top, &products];
            let row = self.formula("qr", &operands, |v| {
                (v[3] / pivot(v[0], v[1])).unless(is_negligible(v[1]), v[2])
            })?;
            let shares = self.formula("qr", &operands, |v| {
                let pivot = pivot(v[0], v[1]);
                ((v[2] - v[3] / pivot) / (v[0] - pivot))
                    .map(|part| part.unless(is_negligible(v[1]), 0.0))
            })?;
            self.evaluate(&[row.clone(), shares.clone()])?;
            let zeros = Array::zeros(row.dtype(), Shape::new([1, k])?);
            rows.push(self.concatenate(&[zeros, row], 1, false)?);
            let [others, shares] = [&rest, &shares].map(|all| self.part(all, 1, 1..width - k));
            rest = self.formula("qr", &[&others?, &first, &shares?, &places, &word(k)], |v| {
                (v[0] - v[1] * v[2]).map(|part| part.unless(v[3].re.eq(v[4].re), 0.0))
            })?;
            if k + 1 < height {
                self.buffer(&rest)?;
            }
        }
        let triangle = self.apply("times", &[&self.concatenate(&rows, 0, false)?, &units])?;
        self.resize(&triangle, Shape::new([height, width])?)
    }
}
