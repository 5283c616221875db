//! Linear algebra on the CPU. The factorisations halve their matrices, so that nearly all of their
//! work is threaded products, between which Ctrl-C is seen.

use std::ops::Range;

use num_complex::{Complex32, Complex64};

use super::matrix::{Matrix, Number, multiply};
use crate::backend::algebra::{Algebra, Factor, Task};
use crate::error::Result;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// A triangle up to this size is solved by plain loops.
const SMALL: usize = 8;

/// Returns whether it succeeded, which a Cholesky factorisation may not.
pub fn run(job: &Algebra, watch: &Watch) -> Result<bool> {
    // SAFETY: the sizes were checked against the buffers, and those that are written are the job's own.
    unsafe {
        match (job.dtype.class, job.dtype.complex) {
            (Class::Single, false) => run_as::<f32>(&job.task, watch),
            (Class::Single, true) => run_as::<Complex32>(&job.task, watch),
            (_, false) => run_as::<f64>(&job.task, watch),
            (_, true) => run_as::<Complex64>(&job.task, watch),
        }
    }
}

fn page_of<T: Number>(factor: &Factor, rows: usize, columns: usize, page: usize) -> Matrix<T> {
    let (address, page) = (factor.buffer.address(), if factor.shared { 0 } else { page });
    if factor.transposed {
        Matrix::dense(address, columns, rows, page).transposed()
    } else {
        Matrix::dense(address, rows, columns, page)
    }
}

/// Overwrites `sides` with the solution for a lower triangle, whose diagonal may count as ones.
unsafe fn solve_lower<T: Number>(
    lower: Matrix<T>,
    unit: bool,
    sides: Matrix<T>,
    watch: &Watch,
) -> Result<()> {
    let (size, half, all) = (lower.rows, lower.rows / 2, 0..sides.columns);
    // SAFETY: as in `run`; every index is inside its matrix, and the halves of `sides` are apart.
    unsafe {
        if size <= SMALL {
            for (column, row) in all.flat_map(|column| (0..size).map(move |row| (column, row))) {
                let rest = (0..row).fold(*sides.at(row, column), |rest, k| {
                    rest - *lower.at(row, k) * *sides.at(k, column)
                });
                *sides.at(row, column) = if unit { rest } else { rest.over(*lower.at(row, row)) };
            }
            return Ok(());
        }
        let (top, bottom) = (sides.part(0..half, all.clone()), sides.part(half..size, all));
        solve_lower(lower.part(0..half, 0..half), unit, top, watch)?;
        multiply(1, |_| [lower.part(half..size, 0..half), top, bottom], true, watch)?;
        solve_lower(lower.part(half..size, half..size), unit, bottom, watch)
    }
}

/// Turns some columns of a square matrix into L and U. With `sides` it exchanges rows, theirs too,
/// for the largest pivots.
unsafe fn factor<T: Number>(
    matrix: Matrix<T>,
    columns: Range<usize>,
    sides: Option<Matrix<T>>,
    watch: &Watch,
) -> Result<()> {
    let (size, first, middle) = (matrix.rows, columns.start, columns.start + columns.len() / 2);
    // SAFETY: as in `run`; every index is inside its matrix, and the three blocks of a product are apart.
    unsafe {
        if columns.len() > 1 {
            factor(matrix, first..middle, sides, watch)?;
            let (right, below) = (
                matrix.part(first..middle, middle..columns.end),
                matrix.part(middle..size, first..middle),
            );
            solve_lower(matrix.part(first..middle, first..middle), true, right, watch)?;
            multiply(
                1,
                |_| [below, right, matrix.part(middle..size, middle..columns.end)],
                true,
                watch,
            )?;
            return factor(matrix, middle..columns.end, sides, watch);
        }
        if let Some(sides) = sides {
            let size_at = |row: usize| (*matrix.at(row, first)).l1_norm();
            let best = (first..size)
                .fold(first, |best, row| if size_at(row) > size_at(best) { row } else { best });
            for whole in [matrix, sides] {
                (0..whole.columns)
                    .for_each(|column| whole.at(first, column).swap(whole.at(best, column)));
            }
        }
        let pivot = *matrix.at(first, first);
        (first + 1..size)
            .filter(|_| !pivot.is_zero())
            .for_each(|row| *matrix.at(row, first) = (*matrix.at(row, first)).over(pivot));
    }
    Ok(())
}

/// R is U with each row divided by the root of its pivot. Only the upper triangle is read, and of
/// the diagonal the real part, as in LAPACK.
unsafe fn cholesky<T: Number>(matrix: Matrix<T>, watch: &Watch) -> Result<bool> {
    let size = matrix.rows;
    let upper = || (0..size).flat_map(|column| (0..column).map(move |row| (row, column)));
    // SAFETY: as in `run`; every index is inside the matrix.
    unsafe {
        upper()
            .for_each(|(row, column)| *matrix.at(column, row) = (*matrix.at(row, column)).conj());
        (0..size).for_each(|k| *matrix.at(k, k) = (*matrix.at(k, k)).re().into());
        factor(matrix, 0..size, None, watch)?;
        for k in 0..size {
            let pivot = (*matrix.at(k, k)).re();
            if pivot.partial_cmp(&T::zero().re()) != Some(std::cmp::Ordering::Greater) {
                return Ok(false);
            }
            *matrix.at(k, k) = <T as From<T::Real>>::from(pivot).sqrt();
        }
        for (row, column) in upper() {
            (*matrix.at(row, column), *matrix.at(column, row)) =
                ((*matrix.at(row, column)).over(*matrix.at(row, row)), T::zero());
        }
    }
    Ok(true)
}

unsafe fn run_as<T: Number>(task: &Task, watch: &Watch) -> Result<bool> {
    // SAFETY: as in `run`.
    unsafe {
        match *task {
            Task::Multiply { rows, columns, depth, pages, ref left, ref right, ref product } => {
                let page = |k| {
                    [
                        page_of::<T>(left, rows, depth, k),
                        page_of(right, depth, columns, k),
                        Matrix::dense(product.address(), rows, columns, k),
                    ]
                };
                multiply(pages, page, false, watch)?;
            }
            Task::Solve { size, count, ref matrix, ref sides } => {
                let (matrix, sides) = (
                    Matrix::<T>::dense(matrix.address(), size, size, 0),
                    Matrix::dense(sides.address(), size, count, 0),
                );
                factor(matrix, 0..size, Some(sides), watch)?;
                solve_lower(matrix, true, sides, watch)?;
                // Turned half round, U is a lower triangle.
                solve_lower(
                    matrix.upside_down().transposed().upside_down().transposed(),
                    false,
                    sides.upside_down(),
                    watch,
                )?;
            }
            Task::Cholesky { size, ref matrix } => {
                return cholesky(Matrix::<T>::dense(matrix.address(), size, size, 0), watch);
            }
        }
    }
    Ok(true)
}
