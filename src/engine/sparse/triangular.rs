//! Sparse triangular systems. Rows that do not depend on one another are solved by one kernel.

use super::parts;
use super::products::walk_row;
use crate::backend::tuned::Job;
use crate::engine::programs::{Table, repeat_for};
use crate::engine::{Array, Engine, floating_type};
use crate::error::{Helper, Result, decline};
use crate::graph::Levels;
use crate::ir::Repeat;
use crate::ops::{Local, Num};
use crate::runtime::watch;
use crate::types::Class::{Uint32, Uint64};
use crate::types::Shape;

/// With fewer rows to a kernel than this, the host is faster, unless there are few kernels anyway.
const LEAST_ROWS: usize = 64;
const FEW_LEVELS: usize = 256;

/// The operands are the row, and where its column starts in the last table, which is solved in place.
fn substituting<'b>(&repeat: &Repeat, v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let (row, solution) = (v[0].re.to(Uint64), tables[3]);
    let place = v[1].re.wrapping_add(row);
    let (rest, pivot) =
        (Local::new(solution.at(place)), Local::new(tables[2].at(row).to(solution.dtype.class)));
    walk_row(repeat, row, tables, |column, value| {
        let value = value.to(solution.dtype.class);
        row.builder().branch(
            column.eq(row),
            || pivot.set(value),
            || rest.set(rest.get() - value * solution.at(v[1].re.wrapping_add(column))),
        );
    });
    solution.set(place, rest.get() / pivot.get());
    Vec::new()
}

/// Each row's level and whether the matrix is lower, if it is triangular with no zero on its diagonal.
fn level_of_each(starts: &[u32], columns: &[u32]) -> Option<(Vec<u32>, bool)> {
    let count = starts.len() - 1;
    let row = |row: usize| &columns[starts[row] as usize..starts[row + 1] as usize];
    let is_lower = (0..count).all(|k| row(k).last() == Some(&(k as u32)));
    if !is_lower && !(0..count).all(|k| row(k).first() == Some(&(k as u32))) {
        return None;
    }
    let mut levels = vec![0; count];
    for k in (0..count).map(|k| if is_lower { k } else { count - 1 - k }) {
        levels[k] = row(k)
            .iter()
            .filter(|&&column| column as usize != k)
            .map(|&column| levels[column as usize] + 1)
            .max()
            .unwrap_or(0);
    }
    Some((levels, is_lower))
}

impl Engine {
    fn indices_on_host(&self, array: &Array) -> Result<Vec<u32>> {
        let mut indices = vec![0; array.count()];
        // SAFETY: the array is of so many `uint32`.
        unsafe { self.download(array, indices.as_mut_ptr().cast()) }.map(|()| indices)
    }

    fn levels(&self, matrix: &Array) -> Result<Option<Levels>> {
        self.obstruct("it solves with a sparse matrix for the first time");
        let sparse = parts(matrix);
        let Some((levels, is_lower)) = level_of_each(
            &self.indices_on_host(&sparse.starts)?,
            &self.indices_on_host(&sparse.columns)?,
        ) else {
            return Ok(None);
        };
        let mut rows: Vec<u32> = (0..levels.len() as u32).collect();
        rows.sort_by_key(|&row| levels[row as usize]);
        let groups = rows.chunk_by(|&a, &b| levels[a as usize] == levels[b as usize]);
        let ends: Vec<usize> = groups
            .scan(0, |end, group| Some(*end + group.len()).inspect(|&next| *end = next))
            .collect();
        if ends.len() > FEW_LEVELS.max(rows.len() / LEAST_ROWS) {
            return Ok(None);
        }
        Ok(Some(Levels {
            rows: self.upload(
                Uint32.into(),
                Shape::new([rows.len()])?,
                bytemuck::cast_slice(&rows),
            )?,
            ends,
            is_lower,
        }))
    }

    /// `matrix \ sides`, for a square sparse matrix and full floating sides with as many rows.
    pub fn sparse_solve(&self, matrix: &Array, sides: &Array) -> Result<Array> {
        let sparse = parts(matrix);
        if sparse.levels.get().is_none() {
            let found = self.levels(matrix)?;
            sparse.levels.get_or_init(|| found);
        }
        let Some(&Some(Levels { ref rows, ref ends, is_lower })) = sparse.levels.get() else {
            return decline(
                Helper::Host,
                "for a sparse matrix that is not triangular, or whose rows form a long chain",
            );
        };
        let solution = self.own_copy(&self.convert(sides, floating_type(&[matrix, sides]))?)?;
        if self.has_own_loops(matrix) && solution.dtype() == matrix.dtype() {
            let job = Job::Substitution { size: matrix.shape().extent(0), is_lower };
            let inputs = [&sparse.starts, &sparse.columns, &sparse.values];
            return self.run_tuned(job, &inputs, &[&solution]).map(|()| solution);
        }
        let starts = self.column_starts(sides.shape())?;
        let (tables, repeat) = (
            [&sparse.starts, &sparse.columns, &sparse.values, &solution],
            repeat_for(sparse.longest_row, sides.count()),
        );
        for (&first, &end) in [0].iter().chain(ends).zip(ends) {
            watch::check_interrupt()?;
            self.run_program(
                "sparse solve",
                &[&self.part(rows, 0, first..end)?, &starts],
                &tables,
                &repeat,
                substituting,
            )?;
        }
        Ok(solution)
    }
}
