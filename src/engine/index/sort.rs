//! Stable sorts: of short columns one by one, and else by radix.

use std::ops::Range;

use crate::backend::tuned::{Job, Keys, LONGEST_SORTED};
use crate::engine::reduce::index_class;
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::graph::Places;
use crate::types::Class::{self, Uint32, Uint64};
use crate::types::{Scalar, Shape};

/// What goes with each value that is sorted.
pub(in crate::engine) enum Tags {
    None,
    Positions,
    Given(Array),
}

fn number(class: Class, value: usize) -> Array {
    Array::scalar(Scalar::from_integer(class, value as i128))
}

fn check_count(array: &Array) -> Result<()> {
    if u32::try_from(array.count()).is_err() {
        fail!(Limit, "at most {} elements can be sorted, not {}.", u32::MAX, array.count());
    }
    Ok(())
}

/// The bytes that numbers below `reach` take.
pub(in crate::engine) fn bytes_below(reach: usize) -> usize {
    (reach.next_power_of_two().ilog2() as usize).div_ceil(8).max(1)
}

impl Engine {
    /// Sorts all elements by some `bytes` of their keys. Gives the values, and then any `uint32` tags.
    pub(in crate::engine) fn radix_sort(
        &self,
        array: &Array,
        tags: Tags,
        bytes: Range<usize>,
        descending: bool,
    ) -> Result<Vec<Array>> {
        let (shape, class, has_tags) =
            (array.shape(), array.dtype().class, !matches!(tags, Tags::None));
        check_count(array)?;
        let keys = Keys { class, count: shape.count(), descending };
        let words = Shape::new([keys.progress_bytes() / 8])?;
        let progress = if self.gpu.is_some() {
            let progress = self.own_zeros(Uint64, words)?;
            let job = Job::Digits { keys, bytes: [bytes.start, bytes.end] };
            self.run_tuned(job, &[array], &[&progress]).map(|()| progress)
        } else {
            self.unwritten(Uint64.into(), words)
        }?;
        let mut sorted = vec![array.clone()];
        if let Tags::Given(tags) = tags {
            sorted.push(tags);
        }
        for byte in bytes {
            let dtypes = [array.dtype(), Uint32.into()].into_iter().take(1 + usize::from(has_tags));
            let next: Vec<Array> =
                dtypes.map(|dtype| self.unwritten(dtype, shape.clone())).collect::<Result<_>>()?;
            let outputs: Vec<&Array> = [&progress].into_iter().chain(&next).collect();
            self.run_tuned(Job::Radix { keys, byte }, &Vec::from_iter(&sorted), &outputs)?;
            sorted = next;
        }
        Ok(sorted)
    }

    /// Positions below `reach` in order, and where each was.
    pub(in crate::engine) fn sort_positions(
        &self,
        positions: &Array,
        reach: usize,
    ) -> Result<[Array; 2]> {
        let narrow = self.cast(positions, index_class(reach))?;
        let sorted = self.radix_sort(&narrow, Tags::Positions, 0..bytes_below(reach), false)?;
        Ok([sorted[0].clone(), sorted[1].clone()])
    }

    /// The sorted values of a real array, and perhaps their indices along the dimension.
    pub fn sort(
        &self,
        array: &Array,
        dimension: usize,
        descending: bool,
        wants_indices: bool,
    ) -> Result<Vec<Array>> {
        if array.count() == 0 || array.shape().extent(dimension) == 1 {
            return Ok(vec![
                array.clone(),
                Array::filled(Scalar::double(1.0), array.shape().clone()),
            ]);
        }
        let order: Vec<usize> = [dimension]
            .into_iter()
            .chain((0..array.shape().rank()).filter(|&d| d != dimension))
            .collect();
        let columns = self.permute(array, &order)?;
        let mut results = match columns.shape().extent(0) {
            ..=LONGEST_SORTED => self.sort_in_blocks(&columns, descending, wants_indices),
            _ => self.sort_by_radix(&columns, descending, wants_indices),
        }?;
        if let Some(rows) = results.get_mut(1) {
            *rows = self.counted_from_one(rows)?;
        }
        results.iter().map(|result| self.inverse_permute(result, &order)).collect()
    }

    fn sort_in_blocks(
        &self,
        array: &Array,
        descending: bool,
        wants_rows: bool,
    ) -> Result<Vec<Array>> {
        let dtypes =
            [array.dtype(), Class::Uint16.into()].into_iter().take(1 + usize::from(wants_rows));
        let results = dtypes
            .map(|dtype| self.unwritten(dtype, array.shape().clone()))
            .collect::<Result<Vec<_>>>()?;
        let (class, length) = (array.dtype().class, array.shape().extent(0));
        let job = Job::Sort { class, length, columns: array.count() / length, descending };
        self.run_tuned(job, &[array], &results.iter().collect::<Vec<_>>()).map(|()| results)
    }

    /// The same values in a class of fewer bytes, if one holds them all. Each byte is a pass.
    fn in_fewer_bytes(&self, array: &Array) -> Result<Option<Array>> {
        let own = array.dtype().class;
        let first = self.part(&self.column(array)?, 0, 0..LONGEST_SORTED)?;
        let fits = |values: &Array, class: Class| {
            let back = self.cast(&self.cast(values, class)?, own)?;
            let signs = [self.apply("signbit", &[values])?, self.apply("signbit", &[&back])?];
            let same =
                [self.apply("eq", &[values, &back])?, self.apply("eq", &[&signs[0], &signs[1]])?];
            self.all(&self.apply("and", &[&same[0], &same[1]])?)
        };
        for class in [Class::Int16, Class::Int32] {
            if class.bytes() < own.bytes() && fits(&first, class)? && fits(array, class)? {
                return self.cast(array, class).map(Some);
            }
        }
        Ok(None)
    }

    /// The columns in order, and perhaps the rows from 0 that their elements had.
    fn sort_by_radix(
        &self,
        array: &Array,
        descending: bool,
        wants_rows: bool,
    ) -> Result<Vec<Array>> {
        if !self.may_look_ahead() {
            return self.sort_by_every_byte(array, descending, wants_rows);
        }
        check_count(array)?;
        self.buffer(array)?;
        let is_column = array.shape().extent(0) == array.count();
        if is_column && self.is_ordered(array, if descending { "ge" } else { "le" })? {
            let rows = wants_rows.then(|| Array::positions(array.shape())).transpose()?;
            return Ok([array.clone()].into_iter().chain(rows).collect());
        }
        let Some(narrow) = self.in_fewer_bytes(array)? else {
            return self.sort_by_every_byte(array, descending, wants_rows);
        };
        let mut sorted = self.sort_by_every_byte(&narrow, descending, wants_rows)?;
        sorted[0] = self.cast(&sorted[0], array.dtype().class)?;
        Ok(sorted)
    }

    fn sort_by_every_byte(
        &self,
        array: &Array,
        descending: bool,
        wants_rows: bool,
    ) -> Result<Vec<Array>> {
        let (length, bytes) = (array.shape().extent(0), 0..array.dtype().bytes());
        let tags = if wants_rows || length < array.count() { Tags::Positions } else { Tags::None };
        let mut sorted = self.radix_sort(array, tags, bytes, descending)?;
        if length == array.count() {
            return Ok(sorted);
        }
        // The column is the most significant digit of all.
        let (tags, rows) = (sorted.swap_remove(1), number(Uint64, length));
        drop(sorted);
        let columns = self.formula("sort", &[&tags, &rows], |v| {
            v[0].re.to(Uint64).quotient(v[1].re).to(Uint32).into()
        })?;
        let bytes = 0..bytes_below(array.count() / length);
        let tags = self.radix_sort(&columns, Tags::Given(tags), bytes, false)?.swap_remove(1);
        let rows =
            self.formula("sort", &[&tags, &rows], |v| (v[0].re % v[1].re.to(Uint32)).into())?;
        Ok(vec![self.take(array, &tags)?, rows])
    }

    /// As [`Engine::last_of_each`], in time and memory that go by the number of positions.
    pub(super) fn last_of_each_by_sorting(
        &self,
        positions: &Array,
        places: usize,
    ) -> Result<Array> {
        let (shape, [keys, order]) = (positions.shape(), self.sort_positions(positions, places)?);
        let turn = Array::positions(keys.shape())?;
        let next = keys.taken(
            &self.device,
            &self.formula("subsasgn", &[&turn], |v| (v[0].re + 1.0).into())?,
        )?;
        let last = Array::scalar(Scalar::from_integer(Uint64, keys.count() as i128 - 1));
        let repeats = self.formula("subsasgn", &[&keys, &next, &turn, &last], |v| {
            (v[0].re.eq(v[1].re) & v[2].re.ne(v[3].re)).into()
        })?;
        let no = Array::zeros(repeats.dtype(), Shape::scalar());
        let sorted = self.kept_where_equal(&self.cast(&keys, Uint64)?, &repeats, &no)?;
        let unsorted = Array::zeros(Uint64.into(), shape.clone());
        unsorted.updated(&self.device, &Places::Listed(self.cast(&order, Uint64)?), &sorted, false)
    }
}
