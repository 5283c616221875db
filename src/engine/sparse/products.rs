//! Products with sparse matrices. Each element is summed in a fixed order, so runs agree to the bit.

use super::{check_size, extents, parts};
use crate::backend::tuned::Job;
use crate::engine::programs::{Table, for_each, repeat_for, word};
use crate::engine::{Along, Array, Engine, Reduction, floating_type};
use crate::error::{Result, fail};
use crate::graph::Sparse;
use crate::ir::{Repeat, Val};
use crate::ops::{Local, Num};
use crate::types::Class::{Double, Uint32, Uint64};
use crate::types::{DType, Scalar, Shape};

/// A GPU's thread would hold up the others with a longer row.
const LONGEST_WALKED: usize = 1024;
/// The most columns for which each thread of the CPU keeps a sum.
const MOST_SUMMED: usize = 1 << 24;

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
        let (shape, starts) = (
            full.shape().with_extent(0, matrix.shape().extent(0))?,
            self.column_starts(full.shape())?,
        );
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

    /// The CPU's way for real doubles. It measures each row, and then fills it.
    fn sparse_product_by_rows(&self, [left, right]: [&Sparse; 2], shape: &Shape) -> Result<Array> {
        let job = Job::SparseProduct { result: [shape.extent(0), shape.extent(1)] };
        let mut inputs = [left, right].map(|m| [&m.starts, &m.columns, &m.values]).concat();
        let lengths = self.unwritten(Uint32.into(), Shape::new([shape.extent(0)])?)?;
        self.run_tuned(job, &inputs, &[&lengths])?;
        let ends = self.running_total(&self.cast(&lengths, Uint64)?)?;
        let count = self.element(&ends, ends.count() - 1)?.bits[0] as usize;
        check_size(shape, count)?;
        let (starts, listed) = (self.row_starts(&ends)?, Shape::new([count])?);
        let [rows, columns, values] =
            [Uint32, Uint32, Double].map(|class| self.unwritten(class.into(), listed.clone()));
        let entries = [rows?, columns?, values?];
        inputs.push(&starts);
        self.run_tuned(job, &inputs, &entries.each_ref())?;
        self.of_rows_less_zeros(entries, starts, shape)
    }

    /// Lists every product of two entries, and adds those of each place.
    fn sparse_times_sparse(&self, left: &Array, right: &Array) -> Result<Array> {
        let ([rows, inner, values], other) = (self.entries(left), parts(right));
        let (shape, dtype) = (
            Shape::new([left.shape().extent(0), right.shape().extent(1)])?,
            floating_type(&[left, right]),
        );
        let lengths =
            self.cast(&self.take(&self.differences(&other.starts, 0)?, &inner)?, Uint64)?;
        let count =
            self.element(&self.total(Reduction::Sum, &lengths, &Along::All)?, 0)?.to_f64() as usize;
        let turns = Array::positions(&Shape::new([count])?)?;
        if count == 0 {
            return self.of_ordered(
                [turns.clone(), turns.clone(), Array::zeros(dtype, turns.shape().clone())],
                &shape,
            );
        }
        // Each thread keeps a sum for every column.
        let are_doubles = [left, right].map(Array::dtype) == [Double.into(); 2];
        if self.gpu.is_none() && are_doubles && shape.extent(1) <= count.min(MOST_SUMMED) {
            return self.sparse_product_by_rows([parts(left), other], &shape);
        }
        let ends = self.running_total(&lengths)?;
        let owners = self.places_in(&ends, &turns)?;
        let row_ends = self.take(&other.starts, &self.with_number("plus", &inner, 1.0)?)?;
        let operands =
            [&turns, &ends.taken(&self.device, &owners)?, &row_ends.taken(&self.device, &owners)?];
        let partners = self.formula("sparse product", &operands, |v| {
            (v[2].re.to(Uint64) - (v[1].re - v[0].re)).into()
        })?;
        let factors = [
            self.convert(&values.taken(&self.device, &owners)?, dtype)?,
            other.values.taken(&self.device, &partners)?,
        ];
        let terms = self.apply("times", &[&factors[0], &factors[1]])?;
        self.assembled(
            [
                rows.taken(&self.device, &owners)?,
                other.columns.taken(&self.device, &partners)?,
                terms,
            ],
            &shape,
        )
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
