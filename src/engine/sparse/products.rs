//! Products of sparse and full matrices. Each element is summed in a fixed order, so runs agree to the bit.

use super::{extents, parts};
use crate::backend::tuned::Job;
use crate::engine::programs::{Table, for_each, repeat_for, word};
use crate::engine::{Array, Engine, floating_type};
use crate::error::{Result, fail};
use crate::ir::{Repeat, Val};
use crate::ops::{Local, Num};
use crate::types::Class::{Double, Uint64};
use crate::types::{DType, Scalar, Shape};

/// A GPU's thread would hold up the others with a longer row.
pub(super) const LONGEST_WALKED: usize = 1024;

/// Shows each column and value of a row. The tables start with the matrix's starts, columns and values.
pub(super) fn walk_row<'b>(
    repeat: Repeat,
    row: Val<'b>,
    tables: &[Table],
    visit: impl FnOnce(Val<'b>, Num<'b>),
) {
    let range = [row, row.wrapping_add(1.0)].map(|at| tables[0].at(at).re);
    for_each(repeat, 1, range, |entry| {
        visit(tables[1].at(entry).re.to(Uint64), tables[2].at(entry))
    });
}

/// The operands are the row, and where the column of the last table starts.
fn row_product<'b>(
    &(dtype, repeat): &(DType, Repeat),
    v: &[Num<'b>],
    tables: &[Table],
) -> Vec<Num<'b>> {
    let sum = Local::new(Num::constant(v[0].builder(), Scalar::zero(dtype)));
    walk_row(repeat, v[0].re, tables, |column, value| {
        sum.set(
            sum.get()
                + value.to(dtype.class)
                    * tables[3].at(v[1].re.wrapping_add(column)).to(dtype.class),
        )
    });
    vec![sum.get()]
}

impl Engine {
    /// Where each column of a matrix starts, as a row.
    pub(super) fn column_starts(&self, shape: &Shape) -> Result<Array> {
        self.apply(
            "times",
            &[&Array::positions(&Shape::new([1, shape.extent(1)])?)?, &word(shape.extent(0))],
        )
    }

    fn sparse_times_full(&self, matrix: &Array, full: &Array) -> Result<Array> {
        let (sparse, dtype) = (parts(matrix), floating_type(&[matrix, full]));
        let shape = full.shape().with_extent(0, matrix.shape().extent(0))?;
        let is_plain = [matrix, full].map(Array::dtype) == [dtype.class.into(); 2]
            && sparse.values.count().min(shape.count()) > 0;
        let has_kernel = match self.gpu {
            Some(_) => {
                sparse.longest_row <= LONGEST_WALKED
                    && sparse.values.count().max(shape.count()) < 1 << 31
            }
            None => dtype.class == Double,
        };
        if is_plain && has_kernel {
            let (left, sides) = (extents(matrix), shape.extent(1));
            let job = Job::SparseTimesFull { class: dtype.class, left, sides };
            let product = self.unwritten(dtype, shape)?;
            let inputs = [&sparse.starts, &sparse.columns, &sparse.values, full];
            return self.run_tuned(job, &inputs, &[&product]).map(|()| product);
        }
        let starts = self.column_starts(full.shape())?;
        if sparse.longest_row > LONGEST_WALKED
            && self.gpu.is_some()
            && shape.count() < matrix.shape().extent(0) * 32
        {
            let wide = |places: &Array, starts: &Array| {
                self.apply("plus", &[&self.cast(places, Uint64)?, starts])
            };
            let factors =
                self.convert(&full.taken(&self.device, &wide(&sparse.columns, &starts)?)?, dtype)?;
            let terms = self.column(&self.apply("times", &[&sparse.values, &factors])?)?;
            return self.sum_at(
                &self.column(&wide(&sparse.rows, &self.column_starts(&shape)?)?)?,
                &terms,
                shape,
            );
        }
        let (rows, tables) = (
            Array::positions(&Shape::new([shape.extent(0)])?)?,
            [&sparse.starts, &sparse.columns, &sparse.values, full],
        );
        let form = (dtype, repeat_for(sparse.longest_row, shape.count()));
        Ok(self
            .run_program("sparse product", &[&rows, &starts], &tables, &form, row_product)?
            .swap_remove(0))
    }

    /// Of two matrices, at least one of which is sparse. If both are, so is the product.
    pub fn sparse_product(&self, left: &Array, right: &Array) -> Result<Array> {
        if left.shape().rank().max(right.shape().rank()) > 2
            || extents(left)[1] != extents(right)[0]
        {
            fail!(
                Size,
                "a {} array cannot multiply a {} one: the inner sizes differ.",
                left.shape(),
                right.shape()
            );
        } else if left.dtype().class.is_integer() || right.dtype().class.is_integer() {
            fail!(Type, "a sparse matrix multiplies floating and logical arrays, not integers.");
        }
        match (left.sparse(), right.sparse()) {
            (Some(_), Some(_)) => self.sparse_times_sparse(left, right),
            (Some(_), None) => self.sparse_times_full(left, right),
            _ => self.transpose(
                &self.sparse_times_full(&self.sparse_transpose(right)?, &self.transpose(left)?)?,
            ),
        }
    }
}
