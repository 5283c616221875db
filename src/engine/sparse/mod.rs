//! Making sparse matrices, and taking them apart.

mod arithmetic;
mod pair_products;
mod products;
mod triangular;
mod union;

use super::index::sort::{Tags, bytes_below};
use super::programs::word;
use super::{Along, Array, Border, Engine, Kept, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::graph::{Places, Sparse};
use crate::ops::compare::Extreme;
use crate::types::Class::{Double, Uint32, Uint64};
use crate::types::{Scalar, Shape};

/// A column each of rows from 0, of columns from 0, and of values.
pub type Entries = [Array; 3];

fn parts(matrix: &Array) -> &Sparse {
    matrix.sparse().expect("the caller has checked that it is sparse")
}

fn extents(matrix: &Array) -> [usize; 2] {
    [0, 1].map(|d| matrix.shape().extent(d))
}

fn check_size(shape: &Shape, entries: usize) -> Result<()> {
    if shape.rank() > 2 || shape.extent(0).max(shape.extent(1)).max(entries) >= u32::MAX as usize {
        fail!(
            Limit,
            "a sparse matrix has two dimensions, and under 2^32 rows, columns and elements that are not zero."
        );
    }
    Ok(())
}

impl Engine {
    /// Row by row.
    pub fn entries(&self, matrix: &Array) -> Entries {
        let Sparse { rows, columns, values, .. } = parts(matrix);
        [rows, columns, values].map(Array::clone)
    }

    /// Whether the CPU's loops over rows take the matrix.
    fn has_own_loops(&self, matrix: &Array) -> bool {
        self.gpu.is_none() && matrix.dtype() == Double.into() && parts(matrix).values.count() > 0
    }

    /// `major * length + minor`.
    fn keys(&self, major: &Array, minor: &Array, length: usize) -> Result<Array> {
        self.formula("sparse", &[major, minor, &word(length)], |v| {
            v[0].re.to(Uint64).wrapping_mul(v[2].re).wrapping_add(v[1].re.to(Uint64)).into()
        })
    }

    /// The quotients and the remainders of such keys.
    fn split_keys(&self, keys: &Array, length: usize) -> Result<[Array; 2]> {
        Ok([
            self.formula("sparse", &[keys, &word(length)], |v| {
                v[0].re.quotient(v[1].re).to(Uint32).into()
            })?,
            self.formula("sparse", &[keys, &word(length)], |v| {
                (v[0].re % v[1].re).to(Uint32).into()
            })?,
        ])
    }

    fn kept_entries(&self, entries: Entries, mask: &Array) -> Result<Entries> {
        if self.all(mask)? {
            return Ok(entries);
        }
        let [rows, columns, values] = entries.map(|part| self.compress(&part, mask));
        Ok([rows?, columns?, values?])
    }

    /// From entries that are distinct and come row by row. Zeros are dropped.
    pub(super) fn of_ordered(&self, entries: Entries, shape: &Shape) -> Result<Array> {
        check_size(shape, entries[2].count())?;
        let is_kept = self.are_nonzero(&entries[2])?;
        let [rows, columns, values] = self.kept_entries(entries, &is_kept)?;
        let (rows, columns) = (self.cast(&rows, Uint32)?, self.cast(&columns, Uint32)?);
        self.evaluate(&[rows.clone(), columns.clone(), values.clone()])?;
        let each_row = Shape::new([shape.extent(0)])?;
        let ends = match values.count() {
            0 => Array::zeros(Uint32.into(), each_row),
            _ if self.gpu.is_some() => {
                self.places_in(&rows, &self.cast(&Array::positions(&each_row)?, Uint32)?)?
            }
            _ => self.running_total(&self.sum_at(&rows, &Array::number(1.0), each_row)?)?,
        };
        self.of_rows([rows, columns, values], self.row_starts(&ends)?, shape)
    }

    fn are_nonzero(&self, values: &Array) -> Result<Array> {
        self.formula("sparse", &[values], |v| v[0].is_nonzero().into())
    }

    fn running_total(&self, lengths: &Array) -> Result<Array> {
        let form = (Nans::Default, Output::Native);
        Ok(self
            .accumulate("sparse", Reduction::Sum, lengths, &0.into(), form, false)?
            .swap_remove(0))
    }

    fn row_starts(&self, ends: &Array) -> Result<Array> {
        let first = Array::zeros(Uint32.into(), Shape::new([1])?);
        if ends.count() == 0 {
            return Ok(first);
        }
        self.padded_along(&self.cast(ends, Uint32)?, 0, [1, 0], Border::Value(Scalar::double(0.0)))
    }

    /// From stored entries in order, none of which is zero.
    fn of_rows(
        &self,
        [rows, columns, values]: Entries,
        starts: Array,
        shape: &Shape,
    ) -> Result<Array> {
        self.buffer(&starts)?;
        let mut longest_row = 0;
        if values.count() > 0 {
            let lengths = self.differences(&starts, 0)?;
            let longest =
                self.total(Reduction::Extreme(Extreme::Greatest), &lengths, &Along::All)?;
            longest_row = self.element(&longest, 0)?.bits[0] as usize;
        }
        let (transposed, levels) = Default::default();
        Ok(Array::from_sparse(
            Sparse { rows, columns, values, starts, longest_row, transposed, levels },
            shape.clone(),
        ))
    }

    fn of_rows_less_zeros(&self, entries: Entries, starts: Array, shape: &Shape) -> Result<Array> {
        self.buffer(&entries[2])?;
        if self.all(&self.are_nonzero(&entries[2])?)? {
            self.of_rows(entries, starts, shape)
        } else {
            self.of_ordered(entries, shape)
        }
    }

    /// Rising keys with none twice, and the sums of their values. Logical values are joined by `or`.
    fn merged_by_key(&self, keys: &Array, values: &Array, reach: usize) -> Result<[Array; 2]> {
        if keys.count() == 0 || self.is_ordered(keys, "lt")? {
            return Ok([keys.clone(), values.clone()]);
        }
        let sorted = self.radix_sort(keys, Tags::Positions, 0..bytes_below(reach), false)?;
        let (values, is_first) =
            (self.take(values, &sorted[1])?, self.differs_from_neighbour(&sorted[0], false)?);
        if self.all(&is_first)? {
            return Ok([sorted[0].clone(), values]);
        }
        let groups = self.accumulate(
            "sparse",
            Reduction::Sum,
            &is_first,
            &0.into(),
            (Nans::Default, Output::Default),
            false,
        )?;
        let (groups, keys) = (
            self.cast(&self.with_number("minus", &groups[0], 1.0)?, Uint64)?,
            self.compress(&sorted[0], &is_first)?,
        );
        let sums = self.sum_at(
            &groups,
            &self.cast(&values, values.dtype().class.floating())?,
            keys.shape().clone(),
        )?;
        Ok([keys, self.cast(&sums, values.dtype().class)?])
    }

    /// From entries that lie inside the shape, in any order. Those of one place add up.
    fn assembled(&self, [rows, columns, values]: Entries, shape: &Shape) -> Result<Array> {
        let keys = self.keys(&rows, &columns, shape.extent(1))?;
        let [keys, values] = self.merged_by_key(
            &keys,
            &values.expanded(&self.device, keys.shape())?,
            shape.count(),
        )?;
        let [rows, columns] = self.split_keys(&keys, shape.extent(1))?;
        self.of_ordered([rows, columns, values], shape)
    }

    /// `sparse(i, j, v, m, n)`, from columns of one length or single numbers. With no `size`, it just fits.
    pub fn sparse(&self, given: &Entries, size: Option<[usize; 2]>) -> Result<Array> {
        let (given, _) = self.expand_together(given)?;
        if given[2].dtype().class.is_integer() {
            fail!(Type, "the values must be floating or logical, not {}.", given[2].dtype());
        }
        let listed = |d: usize| self.listed(&self.cast(&given[d], Double)?, None);
        let [(rows, height), (columns, width)] = [listed(0)?, listed(1)?];
        let shape = Shape::new(size.unwrap_or([height, width]))?;
        if height > shape.extent(0) || width > shape.extent(1) {
            fail!(
                Index,
                "the subscripts reach {height} and {width}, past the end of a {shape} matrix."
            );
        }
        self.assembled([rows, columns, given[2].clone()], &shape)
    }

    /// From positions in column-major order, which are checked.
    pub fn sparse_at(&self, positions: &Array, values: &Array, shape: &Shape) -> Result<Array> {
        if !self.all(&self.apply("lt", &[positions, &word(shape.count())])?)? {
            fail!(Index, "a position is past the end of a {shape} matrix.");
        }
        let [columns, rows] = self.split_keys(positions, shape.extent(0))?;
        self.assembled([rows, columns, values.clone()], shape)
    }

    pub fn to_sparse(&self, matrix: &Array) -> Result<Array> {
        if matrix.sparse().is_some() {
            return Ok(matrix.clone());
        }
        let (shape, [height, width]) = (matrix.shape(), extents(matrix));
        check_size(shape, 0)?;
        if matrix.count() == 0 {
            let none = self.column(matrix)?;
            return self.sparse_at(&Array::positions(none.shape())?, &none, shape);
        }
        // The transpose has the entries row by row, so none need be sorted.
        let is_kept = self.transpose(&self.are_nonzero(matrix)?)?;
        self.buffer(&is_kept)?;
        let keys = self.column(&self.find(&is_kept, Kept::Positions)?)?;
        check_size(shape, keys.count())?;
        let zeros = Array::zeros(Uint32.into(), keys.shape().clone());
        let [rows, columns] = match [height, width] {
            [_, 1] => [self.cast(&keys, Uint32)?, zeros],
            [1, _] => [zeros, self.cast(&keys, Uint32)?],
            _ => self.split_keys(&keys, width)?,
        };
        let places = if shape.is_vector() { keys } else { self.keys(&columns, &rows, height)? };
        let entries = [rows, columns, self.take(matrix, &places)?];
        self.evaluate(&entries)?;
        let lengths =
            self.cast(&self.total(Reduction::CountNonzero, &is_kept, &0.into())?, Uint32)?;
        let ends = self.running_total(&self.reshape(&lengths, Shape::new([height])?)?)?;
        self.of_rows(entries, self.row_starts(&ends)?, shape)
    }

    /// Each entry's position in column-major order.
    pub fn entry_positions(&self, matrix: &Array) -> Result<Array> {
        self.keys(&parts(matrix).columns, &parts(matrix).rows, matrix.shape().extent(0))
    }

    pub fn full(&self, matrix: &Array) -> Result<Array> {
        let zeros = Array::zeros(matrix.dtype(), matrix.shape().clone());
        match matrix.sparse() {
            None => Ok(matrix.clone()),
            Some(sparse) if sparse.values.count() == 0 => Ok(zeros),
            Some(sparse) => zeros.updated(
                &self.device,
                &Places::Listed(self.entry_positions(matrix)?),
                &sparse.values,
                false,
            ),
        }
    }

    /// It is kept, since a solver asks for it on each step.
    pub fn sparse_transpose(&self, matrix: &Array) -> Result<Array> {
        if let Some(known) = parts(matrix).transposed.get() {
            return Ok(known.clone());
        }
        self.obstruct("it transposes a sparse matrix for the first time");
        let ([rows, columns, values], [height, width]) = (self.entries(matrix), extents(matrix));
        let entries = if values.count() == 0 {
            [columns, rows, values]
        } else {
            let [sorted, order] = self.sort_positions(&columns, width)?;
            [sorted, self.take(&rows, &order)?, self.take(&values, &order)?]
        };
        let transposed = self.of_ordered(entries, &Shape::new([width, height])?)?;
        Ok(parts(matrix).transposed.get_or_init(|| transposed).clone())
    }

    /// The same places with other values, of which zeros are dropped.
    pub fn with_values(&self, matrix: &Array, values: Array) -> Result<Array> {
        let old = parts(matrix);
        self.buffer(&values)?;
        if !self.all(&self.are_nonzero(&values)?)? {
            return self
                .of_ordered([old.rows.clone(), old.columns.clone(), values], matrix.shape());
        }
        let ([rows, columns, starts], (transposed, levels)) =
            ([&old.rows, &old.columns, &old.starts].map(Array::clone), Default::default());
        Ok(Array::from_sparse(
            Sparse { rows, columns, values, starts, transposed, levels, ..*old },
            matrix.shape().clone(),
        ))
    }
}
