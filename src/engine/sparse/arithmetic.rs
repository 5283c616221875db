//! Elementwise operations, parts and sums of sparse matrices.

use std::ops::Range;

use super::union::Union;
use super::{extents, parts};
use crate::backend::tuned::{Job, OfRow, Total};
use crate::engine::programs::word;
use crate::engine::statistics::count_up_to;
use crate::engine::{Array, Engine};
use crate::error::{Error, Result};
use crate::types::Class::{Double, Uint32, Uint64};
use crate::types::{Dialect, Scalar, Shape};

impl Engine {
    fn have_same_places(&self, a: &Array, b: &Array) -> Result<bool> {
        let (a, b) = (parts(a), parts(b));
        Ok(self.equal(&a.starts, &b.starts, false)? && self.equal(&a.columns, &b.columns, false)?)
    }

    /// A full array that expands to a sparse matrix's size, at that matrix's entries.
    fn at_entries(&self, array: &Array, matrix: &Array) -> Result<Array> {
        if array.count() == 1 {
            return Ok(array.clone());
        }
        let [rows, columns, _] = self.entries(matrix);
        let [rows, columns] =
            [(rows, 0), (columns, 1)].map(|(places, d)| match array.shape().extent(d) {
                1 => Array::zeros(Uint32.into(), Shape::scalar()),
                _ => places,
            });
        array.taken(&self.device, &self.keys(&columns, &rows, array.shape().extent(0))?)
    }

    /// An operation of which some operand is sparse. So is the result, if zeros give zeros whatever they meet.
    pub fn apply_to_sparse(&self, name: &str, operands: &[Array]) -> Result<Array> {
        if let [a, b] = operands
            && let Some(k) =
                operands.iter().position(|one| one.count() == 1 && one.sparse().is_some())
            && operands[1 - k].count() != 1
            && operands[1 - k].sparse().is_some()
        {
            let mut pair = [a.clone(), b.clone()];
            pair[k] = self.full(&pair[k])?;
            return self.apply_to_sparse(name, &pair);
        }
        let apply = |operands: Vec<Array>| self.apply_to(name, operands.into());
        let each = |change: &dyn Fn(&Array) -> Result<Array>| {
            operands.iter().map(change).collect::<Result<Vec<_>>>()
        };
        let (shape, sparse) = (
            crate::graph::common_shape(operands)?,
            operands.iter().filter(|operand| operand.sparse().is_some()),
        );
        let matrices: Vec<&Array> = sparse.collect();
        let at_zeros = apply(each(&|operand| {
            Ok(operand
                .sparse()
                .map_or(operand.clone(), |_| Array::zeros(operand.dtype(), Shape::scalar())))
        })?)?;
        // As on the host, a sum with a full array is full, and a product is sparse.
        let is_sum = matches!(name, "plus" | "minus") && matrices.len() == 1;
        // Octave scales only what is stored, even by NaN or Inf.
        let is_factor = |k: usize| operands[k].count() == 1 && operands[k].sparse().is_none();
        let spares_zeros = self.dialect == Dialect::Octave
            && match name {
                "times" => is_factor(0) || is_factor(1) || matrices.len() == 2,
                "rdivide" => is_factor(1),
                "ldivide" => is_factor(0),
                _ => false,
            };
        let stays_sparse = matrices.iter().all(|matrix| *matrix.shape() == shape)
            && !is_sum
            && !at_zeros.dtype().class.is_integer()
            && (spares_zeros || self.all(&self.with_number("eq", &at_zeros, 0.0)?)?);
        match matrices[..] {
            _ if !stays_sparse => apply(each(&|operand| self.full(operand))?),
            [a, b] if self.have_same_places(a, b)? => {
                self.with_values(a, apply(each(&|matrix| Ok(parts(matrix).values.clone()))?)?)
            }
            [a, b] => {
                let Union { rows, columns, starts, values: pair } = self.union(a, b)?;
                let mut values = apply(pair.to_vec())?;
                if spares_zeros {
                    values = self.formula("times", &[&values, &pair[0], &pair[1]], |v| {
                        v[0].map(|part| part.unless(!(v[1].is_nonzero() & v[2].is_nonzero()), 0.0))
                    })?;
                }
                self.of_rows_less_zeros([rows, columns, values], starts, &shape)
            }
            _ => {
                let values = each(&|operand| {
                    operand.sparse().map_or_else(
                        || self.at_entries(operand, matrices[0]),
                        |own| Ok(own.values.clone()),
                    )
                })?;
                self.with_values(matrices[0], apply(values)?)
            }
        }
    }

    /// The entries whose column less row lies from the first of some bounds to the second.
    pub fn sparse_band(&self, matrix: &Array, bounds: [f64; 2]) -> Result<Array> {
        let (entries, [low, high]) = (self.entries(matrix), bounds.map(Array::number));
        let is_inside = self.formula("tril", &[&entries[0], &entries[1], &low, &high], |v| {
            let diagonal = v[1].re.to(Double) - v[0].re.to(Double);
            (diagonal.ge(v[2].re) & diagonal.le(v[3].re)).into()
        })?;
        self.of_ordered(self.kept_entries(entries, &is_inside)?, matrix.shape())
    }

    /// Neighbouring rows or columns, which lie inside the matrix.
    pub fn sparse_part(&self, matrix: &Array, d: usize, places: Range<usize>) -> Result<Array> {
        let (mut entries, first) = (self.entries(matrix), word(places.start));
        if d == 0 {
            let start_of =
                |row| Ok::<_, Error>(self.element(&parts(matrix).starts, row)?.bits[0] as usize);
            let stored = start_of(places.start)?..start_of(places.end)?;
            let [rows, columns, values] = entries.map(|list| self.part(&list, 0, stored.clone()));
            entries = [rows?, columns?, values?];
        } else {
            let bounds = [&entries[1], &first, &word(places.end)];
            let is_inside = self.formula("subsref", &bounds, |v| {
                let column = v[0].re.to(Uint64);
                (column.ge(v[1].re) & column.lt(v[2].re)).into()
            })?;
            entries = self.kept_entries(entries, &is_inside)?;
        }
        entries[d] = self.formula("subsref", &[&entries[d], &first], |v| {
            (v[0].re.to(Uint64) - v[1].re).to(Uint32).into()
        })?;
        self.of_ordered(entries, &matrix.shape().with_extent(d, places.len())?)
    }

    fn of_each_row(&self, matrix: &Array, wanted: OfRow, shape: Shape) -> Result<Array> {
        let (sparse, results) = (parts(matrix), self.unwritten(Double.into(), shape)?);
        let inputs = [&sparse.starts, &sparse.columns, &sparse.values];
        self.run_tuned(Job::SparseRows { wanted }, &inputs, &[&results]).map(|()| results)
    }

    /// The diagonal that starts at a row and a column, as a full column.
    pub fn full_diagonal(&self, matrix: &Array, [top, left]: [usize; 2]) -> Result<Array> {
        let ([height, width], sparse) = (extents(matrix), parts(matrix));
        let shape = Shape::new([height.saturating_sub(top).min(width.saturating_sub(left))])?;
        if self.has_own_loops(matrix) && shape.count() > 0 {
            return self.of_each_row(matrix, OfRow::Diagonal { top, left }, shape);
        }
        let operands = [&Array::positions(&shape)?, &word(top), &word(left)];
        let tables = [&sparse.starts, &sparse.columns, &sparse.values];
        let found = self.run_program("diag", &operands, &tables, &(), |(), v, tables| {
            let [row, column] = [v[1], v[2]].map(|start| v[0].re.wrapping_add(start.re));
            let [first, end] =
                [row, row.wrapping_add(1.0)].map(|at| tables[0].at(at).re.to(Uint64));
            let column_at = |entry| tables[1].at(entry).re.to(Uint64);
            let earlier = count_up_to(end - first, |k| column_at(first.wrapping_add(k)).lt(column));
            let entry = first.wrapping_add(earlier);
            let is_stored = entry.lt(end) & column_at(entry).eq(column);
            vec![tables[2].at(entry).map(|part| part.unless(!is_stored, 0.0))]
        });
        Ok(found?.swap_remove(0))
    }

    /// A diagonal of a matrix as a column, or a matrix with a vector on that diagonal.
    pub fn sparse_diagonal(&self, matrix: &Array, diagonal: isize) -> Result<Array> {
        let [top, left] = [-diagonal, diagonal].map(|side| side.max(0) as usize);
        if !matrix.shape().is_vector() {
            return self.to_sparse(&self.full_diagonal(matrix, [top, left])?);
        }
        let [rows, columns, values] = self.entries(matrix);
        let places = self.apply("plus", &[&rows, &columns])?;
        let [rows, columns] =
            [top, left].map(|shift| self.with_number("plus", &places, shift as f64));
        self.of_ordered(
            [rows?, columns?, values],
            &Shape::new([matrix.count().saturating_add(top + left); 2])?,
        )
    }

    /// The full sums of the magnitudes along dimension 0 or 1.
    pub fn sparse_magnitudes(&self, matrix: &Array, dimension: usize) -> Result<Array> {
        let (sparse, shape) = (parts(matrix), matrix.shape().with_extent(dimension, 1)?);
        let (has_loops, bins) = (self.has_own_loops(matrix), shape.count());
        if has_loops && dimension == 1 {
            self.of_each_row(matrix, OfRow::Magnitudes, shape)
        } else if has_loops && self.totals_in_order_suit(sparse.values.count(), bins) {
            let given = [&sparse.columns, &sparse.values];
            self.reshape(&self.totals_in_order(given, bins, Total::Magnitudes)?, shape)
        } else {
            let magnitudes = self.apply_to_sparse("abs", std::slice::from_ref(matrix))?;
            self.sparse_sums(&magnitudes, Some(dimension))
        }
    }

    /// The full sums along a dimension, or with none the total.
    pub fn sparse_sums(&self, matrix: &Array, dimension: Option<usize>) -> Result<Array> {
        let [rows, columns, values] = self.entries(matrix);
        let values = self.cast(&values, values.dtype().class.floating())?;
        match dimension {
            None => self.total(crate::engine::Reduction::Sum, &values, &crate::engine::Along::All),
            Some(1) if self.has_own_loops(matrix) => {
                self.of_each_row(matrix, OfRow::Sum, matrix.shape().with_extent(1, 1)?)
            }
            // A product needs no sorting. Its factor is no longer than the matrix's values.
            Some(1) if values.count() >= matrix.shape().extent(1) => {
                let ones = Array::filled(
                    Scalar::from_f64(values.dtype().class, 1.0),
                    Shape::new([matrix.shape().extent(1)])?,
                );
                self.sparse_product(matrix, &ones)
            }
            Some(d @ (0 | 1)) => {
                let places = if d == 0 { &columns } else { &rows };
                self.sum_at(places, &values, matrix.shape().with_extent(d, 1)?)
            }
            Some(_) => self.full(&self.with_values(matrix, values)?),
        }
    }
}
