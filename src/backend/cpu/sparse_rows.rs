//! Sums, diagonals and triangular systems of sparse matrices of real doubles on the CPU, row by row.

use std::slice;

use super::sparse_product::{ENTRIES_PER_THREAD, ROWS_PER_TASK, row_of};
use super::totals::compensated_sum;
use super::{elements, write};
use crate::backend::tuned::{OfRow, Tuned};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;

pub fn each(job: &Tuned, wanted: OfRow, watch: &Watch) -> Result<()> {
    let row = row_of(&job.inputs);
    match wanted {
        OfRow::Sum => fill(job, |k| compensated_sum(row(k).1, |value| value), watch),
        OfRow::Magnitudes => fill(job, |k| compensated_sum(row(k).1, f64::abs), watch),
        OfRow::Diagonal { top, left } => {
            let element = |k: usize| {
                let (columns, values) = row(top + k);
                columns.binary_search(&((left + k) as u32)).map_or(0.0, |entry| values[entry])
            };
            fill(job, element, watch)
        }
    }
}

fn fill(job: &Tuned, result: impl Fn(usize) -> f64 + Sync, watch: &Watch) -> Result<()> {
    let count = job.outputs[0].len() / size_of::<f64>();
    let workers = 1 + (count + elements::<u32>(&job.inputs[1]).len()) / ENTRIES_PER_THREAD;
    threads::share(count.div_ceil(ROWS_PER_TASK), workers, |tasks| {
        while let Some(first) = tasks.take().map(|task| task * ROWS_PER_TASK) {
            let results = (first..count.min(first + ROWS_PER_TASK)).map(&result);
            // SAFETY: these rows belong to one task.
            unsafe { write(&job.outputs[0], first, results) };
            watch.check()?;
        }
        Ok(())
    })
}

/// Rows in their own order stay in the cache, which gains more than sharing them among threads.
pub fn substitute(job: &Tuned, size: usize, is_lower: bool, watch: &Watch) -> Result<()> {
    let (row, sides) = (row_of(&job.inputs), job.outputs[0].len() / size_of::<f64>() / size);
    let workers = 1 + elements::<u32>(&job.inputs[1]).len() * sides / ENTRIES_PER_THREAD;
    threads::share(sides, workers, |tasks| {
        while let Some(side) = tasks.take() {
            // SAFETY: the column lies inside the output and belongs to one task. Any bits are doubles.
            let solution = unsafe {
                let start = (job.outputs[0].address() as *mut f64).add(side * size);
                slice::from_raw_parts_mut(start, size)
            };
            for turn in 0..size {
                let k = if is_lower { turn } else { size - 1 - turn };
                let (columns, values) = row(k);
                let last = columns.len() - 1;
                let (pivot, others) = if is_lower { (last, 0..last) } else { (0, 1..last + 1) };
                let rest = others.fold(solution[k], |rest, entry| {
                    rest - values[entry] * solution[columns[entry] as usize]
                });
                solution[k] = rest / values[pivot];
                if turn % ROWS_PER_TASK == 0 {
                    watch.check()?;
                }
            }
        }
        Ok(())
    })
}
