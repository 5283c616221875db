//! Products with sparse matrices of real doubles on the CPU, row by row.

use super::{elements, write};
use crate::backend::Buffer;
use crate::backend::tuned::Tuned;
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;

pub const ROWS_PER_TASK: usize = 256;
/// The entries that make it worth waking one more thread.
pub const ENTRIES_PER_THREAD: usize = 1 << 14;
/// The products after which a thread looks for Ctrl-C.
const UNWATCHED: usize = 1 << 20;

/// Gives the columns and the values of any row, from a matrix's starts, columns and values.
pub fn row_of<'m>(matrix: &'m [Buffer]) -> impl Fn(usize) -> (&'m [u32], &'m [f64]) {
    let (starts, columns, values) =
        (elements::<u32>(&matrix[0]), elements(&matrix[1]), elements(&matrix[2]));
    move |row| {
        let range = starts[row] as usize..starts[row + 1] as usize;
        (&columns[range.clone()], &values[range])
    }
}

fn entries<'m>(
    (columns, values): (&'m [u32], &'m [f64]),
) -> impl ExactSizeIterator<Item = (u32, f64)> {
    columns.iter().copied().zip(values.iter().copied())
}

pub fn with_full(job: &Tuned, [height, width]: [usize; 2], watch: &Watch) -> Result<()> {
    let (matrix, full) = (&job.inputs[..3], elements::<f64>(&job.inputs[3]));
    let row_at = row_of(matrix);
    let (columns, tasks_down) = (full.len() / width, height.div_ceil(ROWS_PER_TASK));
    let workers = 1 + elements::<u32>(&matrix[1]).len() * columns / ENTRIES_PER_THREAD;
    threads::share(tasks_down * columns, workers, |tasks| {
        while let Some(task) = tasks.take() {
            let (first, column) = (task % tasks_down * ROWS_PER_TASK, task / tasks_down);
            let factors = &full[column * width..][..width];
            let sum = |row| {
                entries(row_at(row))
                    .fold(0.0, |sum, (at, value)| sum + value * factors[at as usize])
            };
            // SAFETY: these rows of this column belong to one task.
            unsafe {
                write(
                    &job.outputs[0],
                    column * height + first,
                    (first..height.min(first + ROWS_PER_TASK)).map(sum),
                )
            };
            watch.check()?;
        }
        Ok(())
    })
}

/// After Gustavson.
pub fn of_two(job: &Tuned, [height, width]: [usize; 2], watch: &Watch) -> Result<()> {
    let (left, right, outputs) = (&job.inputs[..3], &job.inputs[3..6], &job.outputs);
    let (left_row, right_row) = (row_of(left), row_of(right));
    let starts = job.inputs.get(6).map(elements::<u32>);
    assert!(starts.is_none_or(<[u32]>::is_sorted));
    let workers = 1 + elements::<u32>(&left[1]).len() / ENTRIES_PER_THREAD;
    threads::share(height.div_ceil(ROWS_PER_TASK), workers, |tasks| {
        // A column's sum counts only for the row that last reached it.
        let (mut last_rows, mut sums) = (vec![u32::MAX; width], vec![0.0; width]);
        let (mut reached, mut unwatched) = (Vec::new(), 0);
        while let Some(task) = tasks.take() {
            for row in task * ROWS_PER_TASK..height.min((task + 1) * ROWS_PER_TASK) {
                reached.clear();
                for (inner, factor) in entries(left_row(row)) {
                    let partners = entries(right_row(inner as usize));
                    unwatched += partners.len() + 1;
                    for (column, value) in partners {
                        let at = column as usize;
                        if last_rows[at] != row as u32 {
                            (last_rows[at], sums[at]) = (row as u32, 0.0);
                            reached.push(column);
                        }
                        sums[at] += factor * value;
                    }
                    if unwatched > UNWATCHED {
                        (unwatched, ()) = (0, watch.check()?);
                    }
                }
                let Some(starts) = starts else {
                    // SAFETY: each row belongs to one task.
                    unsafe { write(&outputs[0], row, [reached.len() as u32].into_iter()) };
                    continue;
                };
                let first = starts[row] as usize;
                assert_eq!(first + reached.len(), starts[row + 1] as usize);
                reached.sort_unstable();
                // SAFETY: the starts rise, so the rows' stretches do not overlap.
                unsafe {
                    write(&outputs[0], first, reached.iter().map(|_| row as u32));
                    write(&outputs[1], first, reached.iter().copied());
                    write(&outputs[2], first, reached.iter().map(|&at| sums[at as usize]));
                }
            }
        }
        Ok(())
    })
}
