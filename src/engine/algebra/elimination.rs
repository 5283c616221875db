//! Square systems, by the libraries' LU.

use crate::backend::algebra::{Algebra, Method, Task};
use crate::engine::programs::{for_each, repeat_for, word};
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::types::Class::{Int32, Uint64};
use crate::types::Shape;

/// cuSOLVER swaps the rows of the sides one after another. From so many rows and columns, one read
/// by position is faster (H100).
const FEWEST_REORDERED: usize = 256;

impl Engine {
    /// The solution, in the matrix's type, and its factors. The matrix may be singular.
    pub(super) fn eliminated(&self, matrix: &Array, sides: &Array) -> Result<[Array; 2]> {
        let (dtype, [size, count]) = (matrix.dtype(), [0, 1].map(|d| sides.shape().extent(d)));
        let (sides, factors) = (self.convert(sides, dtype)?, self.own_copy(matrix)?);
        if self.gpu.is_some() && size.min(count) >= FEWEST_REORDERED {
            let swaps = [self.unwritten(Int32.into(), Shape::new([size])?)?];
            self.decompose(Method::Lu, &factors, &swaps)?;
            let sides = self.rows_at(&sides, &self.order_after(&swaps[0])?)?;
            return Ok([self.substituted(&factors, &sides, false)?, factors]);
        }
        let solution = self.own_copy(&sides)?;
        if solution.count() > 0 {
            let (matrix, sides) = (self.buffer(&factors)?, self.buffer(&solution)?);
            let task = Task::Solve { size, count, matrix, sides };
            self.device.algebra(&Algebra { dtype, task })?;
        }
        Ok([solution, factors])
    }

    /// The position that each row had before LAPACK's swaps. Each row undoes them by itself, so the
    /// host reads nothing and a plan can replay it.
    fn order_after(&self, swaps: &Array) -> Result<Array> {
        let (rows, size) = (Array::positions(swaps.shape())?, swaps.count());
        let repeat = repeat_for(size, size);
        let order = self.run_program(
            "lu",
            &[&rows, &word(size)],
            &[swaps],
            &repeat,
            |&repeat, v, tables| {
                let (place, size) = (v[0].re.builder().var(v[0].re), v[1].re);
                for_each(repeat, 1, [size.literal(0.0), size], |undone| {
                    let row = size - undone - 1.0;
                    let (other, at) = (tables[0].at(row).re.to(Uint64) - 1.0, place.get());
                    place.set(at.unless(at.eq(row), other).unless(at.eq(other), row));
                });
                vec![place.get().into()]
            },
        );
        Ok(order?.swap_remove(0))
    }

    /// The sides, divided by the product of LU's factors or by its conjugate transpose.
    pub(super) fn substituted(
        &self,
        factors: &Array,
        sides: &Array,
        adjoint: bool,
    ) -> Result<Array> {
        let (dtype, [size, count]) = (factors.dtype(), [0, 1].map(|d| sides.shape().extent(d)));
        let result = self.own_copy(&self.convert(sides, dtype)?)?;
        let (factors, sides) = (self.buffer(factors)?, self.buffer(&result)?);
        let task = Task::Substitute { size, count, factors, sides, adjoint };
        self.device.algebra(&Algebra { dtype, task }).map(|_| result)
    }
}
