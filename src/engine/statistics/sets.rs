//! Distinct values, membership, and the order of rows.

use super::bins::{count_up_to, length_of};
use crate::engine::programs::word;
use crate::engine::{Array, Engine, Nans, Output, Reduction};
use crate::error::Result;
use crate::graph::Places;
use crate::types::Class::{Double, Uint64};

/// With so many keys, one more sort that proves useless costs little.
const MANY_KEYS: usize = 8;
/// Comparing with so many members costs less than a search among them.
const MOST_COMPARED: usize = 24;

#[derive(Clone, Copy, Default)]
pub struct Uniqueness {
    /// Whether the indices are of the last of equal rows.
    pub takes_last: bool,
    /// Whether the rows stay in the order in which they first come.
    pub is_stable: bool,
}

impl Engine {
    /// The sorted values of a column, and the positions that they had.
    fn sorted_with_positions(&self, column: &Array, descending: bool) -> Result<[Array; 2]> {
        let sorted = self.sort(column, 0, descending, true)?;
        let positions =
            self.formula("sort", &[&sorted[1]], |v| (v[0].re - 1.0).to(Uint64).into())?;
        Ok([sorted[0].clone(), positions])
    }

    /// The rows of a matrix at a column of positions.
    pub fn rows_at(&self, matrix: &Array, rows: &Array) -> Result<Array> {
        let firsts = self.part(&Array::positions(matrix.shape())?, 0, 0..1)?;
        self.take(matrix, &self.apply("plus", &[&firsts, &self.cast(rows, Uint64)?])?)
    }

    /// The rows of a real matrix in order, and the positions that they had. Each key is a column,
    /// and whether it descends.
    pub fn sorted_rows(&self, matrix: &Array, keys: &[(usize, bool)]) -> Result<[Array; 2]> {
        // A first key with no ties settles the order. That is worth a GPU's wait, but not a plan's guard.
        if !self.device.is_recording() && keys.len() >= MANY_KEYS {
            let (column, descending) = keys[0];
            let first = self.part(matrix, 1, column..column + 1)?;
            let [sorted, order] = self.sorted_with_positions(&first, descending)?;
            if self.is_ordered(&sorted, if descending { "gt" } else { "lt" })? {
                return Ok([self.rows_at(matrix, &order)?, order]);
            }
        }
        let mut order: Option<Array> = None;
        for &(column, descending) in keys.iter().rev() {
            let column = self.part(matrix, 1, column..column + 1)?;
            let column =
                order.as_ref().map_or(Ok(column.clone()), |order| self.take(&column, order))?;
            let [sorted, moves] = self.sorted_with_positions(&column, descending)?;
            if matrix.shape().extent(1) == 1 && keys.len() == 1 {
                return Ok([sorted, moves]);
            }
            order = Some(order.map_or(Ok(moves.clone()), |order| self.take(&order, &moves))?);
        }
        let order = order.expect("there is a key");
        Ok([self.rows_at(matrix, &order)?, order])
    }

    /// Whether each row differs from the one before it, or with `forward` from the one after.
    pub(in crate::engine) fn differs_from_neighbour(
        &self,
        matrix: &Array,
        forward: bool,
    ) -> Result<Array> {
        let rows = matrix.shape().extent(0);
        let (step, end) = if forward { ("plus", rows - 1) } else { ("minus", 0) };
        let neighbours = self.apply(step, &[&Array::positions(matrix.shape())?, &word(1)])?;
        let operands = [
            matrix,
            &matrix.taken(&self.device, &neighbours)?,
            &Array::coordinates(matrix.shape(), 0)?,
            &word(end),
        ];
        let differs = self
            .formula("unique", &operands, |v| (v[0].re.ne(v[1].re) | v[2].re.eq(v[3].re)).into())?;
        if matrix.shape().extent(1) == 1 {
            Ok(differs)
        } else {
            self.total(Reduction::Any, &differs, &1.into())
        }
    }

    /// A column whose element at each of some distinct positions is the value that stands beside it.
    pub fn scattered(&self, positions: &Array, values: &Array) -> Result<Array> {
        let blank = Array::zeros(values.dtype(), positions.shape().clone());
        blank.updated(&self.device, &Places::Listed(positions.clone()), values, false)
    }

    /// The distinct rows of a real matrix, then their indices, and then each row's index among them.
    pub fn unique_rows(
        &self,
        matrix: &Array,
        how: Uniqueness,
        wanted: usize,
    ) -> Result<Vec<Array>> {
        let columns = matrix.shape().extent(1);
        if columns == 1 && wanted < 2 && !how.is_stable {
            let sorted = self.sort(matrix, 0, false, false)?.swap_remove(0);
            return Ok(vec![self.compress(&sorted, &self.differs_from_neighbour(&sorted, true)?)?]);
        }
        let [sorted, order] =
            self.sorted_rows(matrix, &(0..columns).map(|k| (k, false)).collect::<Vec<_>>())?;
        let mut kept =
            self.compress(&order, &self.differs_from_neighbour(&sorted, how.takes_last)?)?;
        let mut numbers = self.counted_from_one(&Array::positions(kept.shape())?)?;
        if how.is_stable {
            let moves;
            [kept, moves] = self.sorted_with_positions(&kept, false)?;
            numbers = self.scattered(&moves, &numbers)?;
        }
        let mut results = vec![self.rows_at(matrix, &kept)?, self.counted_from_one(&kept)?];
        if wanted > 2 {
            let (starts, options) =
                (self.differs_from_neighbour(&sorted, false)?, (Nans::Default, Output::Default));
            let mut groups = self
                .accumulate("unique", Reduction::Sum, &starts, &0.into(), options, false)?
                .swap_remove(0);
            if how.is_stable {
                groups = self.take(&numbers, &self.with_number("minus", &groups, 1.0)?)?;
            }
            results.push(self.scattered(&order, &groups)?);
        }
        Ok(results)
    }

    /// Whether each real value is in a set, and then the index of its first or last match, or 0.
    pub fn membership(
        &self,
        values: &Array,
        set: &Array,
        index: Option<Uniqueness>,
    ) -> Result<Vec<Array>> {
        let [values, set] = self.comparable(values, set)?;
        if index.is_none() && (1..=MOST_COMPARED).contains(&set.count()) && self.may_look_ahead() {
            let mut matches = self
                .elements(&set)?
                .into_iter()
                .map(|member| self.apply("eq", &[&values, &Array::scalar(member)]));
            let first = matches.next().expect("it has a member")?;
            return Ok(vec![
                matches.try_fold(first, |any, next| self.apply("or", &[&any, &next?]))?,
            ]);
        }
        let mut tables = self.sort(&self.column(&set)?, 0, false, index.is_some())?;
        tables.truncate(1 + usize::from(index.is_some()));
        let (tables, takes_last) =
            (tables.iter().collect::<Vec<_>>(), index.is_some_and(|how| how.takes_last));
        self.run_program(
            "ismember",
            &[&values, &length_of(&set)],
            &tables,
            &takes_last,
            |&takes_last, v, tables| {
                let (x, count) = (v[0].re, v[1].re);
                let place = match takes_last {
                    true => count_up_to(count, |k| tables[0].at(k).re.le(x)) - 1.0,
                    false => count_up_to(count, |k| tables[0].at(k).re.lt(x)).min(count - 1.0),
                };
                let is_member = tables[0].at(place).re.eq(x);
                let index = tables
                    .get(1)
                    .map(|indices| indices.at(place).re.to(Double).unless(!is_member, 0.0));
                [is_member].into_iter().chain(index).map(Into::into).collect()
            },
        )
    }
}
