//! LU, QR, singular values and Hermitian eigenvalues on the CPU, by faer.

use faer::dyn_stack::MemStack;
use faer::linalg::evd::{self, ComputeEigenvectors};
use faer::linalg::householder as reflections;
use faer::linalg::lu::partial_pivoting::factor as lu;
use faer::linalg::qr::no_pivoting::factor as qr;
use faer::linalg::svd::{self, ComputeSvdVectors, SvdParams};
use faer::traits::ComplexField;
use faer::traits::math_utils::{conj, one, real, zero};
use faer::{Auto, Col, Conj, MatMut, Par};

use super::algebra::{is_own_lu, whole, work_space};
use crate::backend::algebra::{Decomposition, Method, SCALES_PER_COLUMN};
use crate::error::Result;

/// Returns whether it succeeded.
///
/// # Safety
/// The job's sizes are checked, its elements are `T`, and nothing else uses its buffers.
pub(super) unsafe fn run<T: ComplexField<Real = f64>>(
    job: &Decomposition,
    par: Par,
) -> Result<bool> {
    let (rows, least) = (job.rows, job.rows.min(job.columns));
    // SAFETY: promised by the caller, for this and each view below. No buffer is viewed twice.
    let matrix = unsafe { whole::<T>(&job.matrix, rows) };
    let result = |k: usize, rows: usize| {
        // SAFETY: as above.
        job.results.get(k).map(|buffer| unsafe { whole::<T>(buffer, rows) })
    };
    let scales = || result(0, SCALES_PER_COLUMN).expect("the job is checked");
    let (succeeded, values) = match job.method {
        // SAFETY: as above.
        Method::Lu => return with_swaps(matrix, unsafe { whole(&job.results[0], least) }, par),
        Method::Qr => return reflect(matrix, scales(), par),
        Method::Basis => {
            return basis(matrix, scales(), result(1, rows).expect("the job is checked"), par);
        }
        Method::Singular => singular(matrix, result(1, rows), result(2, least), par)?,
        Method::Hermitian => hermitian(matrix, result(1, rows), par)?,
    };
    // SAFETY: as above.
    let mut target = unsafe { whole::<f64>(&job.results[0], least) };
    (0..least).for_each(|k| target[(k, 0)] = real(&values[k]));
    Ok(succeeded)
}

fn with_swaps<T: ComplexField>(
    matrix: MatMut<T>,
    mut swaps: MatMut<i32>,
    par: Par,
) -> Result<bool> {
    if is_own_lu(matrix.as_ref()) {
        (0..swaps.nrows()).for_each(|k| swaps[(k, 0)] = k as i32 + 1);
        return Ok(true);
    }
    let (rows, columns) = matrix.shape();
    let mut space =
        work_space(lu::lu_in_place_scratch::<usize, T>(rows, columns, par, Default::default()))?;
    let [mut order, mut places] = [vec![0usize; rows], vec![0; rows]];
    lu::lu_in_place(
        matrix,
        &mut order,
        &mut places,
        par,
        MemStack::new(&mut space),
        Default::default(),
    );
    // faer gives the order of the rows, and LAPACK the swaps that lead to it.
    let (mut standing, mut places): (Vec<usize>, Vec<usize>) = (0..rows).map(|k| (k, k)).unzip();
    for k in 0..swaps.nrows() {
        let other = places[order[k]];
        swaps[(k, 0)] = other as i32 + 1;
        places.swap(standing[k], standing[other]);
        standing.swap(k, other);
    }
    Ok(true)
}

/// The part of the scales that faer fills.
fn used<T>(scales: MatMut<'_, T>) -> MatMut<'_, T> {
    let block = scales.ncols().div_ceil(4).min(SCALES_PER_COLUMN);
    scales.subrows_mut(0, block)
}

fn reflect<T: ComplexField>(matrix: MatMut<T>, scales: MatMut<T>, par: Par) -> Result<bool> {
    let ((rows, columns), mut scales) = (matrix.shape(), used(scales));
    let mut space = work_space(qr::qr_in_place_scratch::<T>(
        rows,
        columns,
        scales.nrows(),
        par,
        Default::default(),
    ))?;
    scales.fill(zero());
    // faer passes over a column that nearly depends on those before it, which costs digits.
    Ok(qr::qr_in_place(matrix, scales, par, MemStack::new(&mut space), Default::default()).rank
        == rows.min(columns))
}

fn basis<T: ComplexField>(
    matrix: MatMut<T>,
    scales: MatMut<T>,
    mut basis: MatMut<T>,
    par: Par,
) -> Result<bool> {
    let (scales, (rows, columns)) = (used(scales), basis.shape());
    let need = reflections::apply_block_householder_sequence_on_the_left_in_place_scratch::<T>(
        rows,
        scales.nrows(),
        columns,
    );
    basis.fill(zero());
    basis.as_mut().diagonal_mut().fill(one());
    reflections::apply_block_householder_sequence_on_the_left_in_place_with_conj(
        matrix.as_ref().subcols(0, scales.ncols()),
        scales.as_ref(),
        Conj::No,
        basis,
        par,
        MemStack::new(&mut work_space(need)?),
    );
    Ok(true)
}

fn singular<T: ComplexField>(
    matrix: MatMut<T>,
    left: Option<MatMut<T>>,
    mut right: Option<MatMut<T>>,
    par: Par,
) -> Result<(bool, Col<T>)> {
    let (rows, columns) = matrix.shape();
    let wanted = |vectors: &Option<MatMut<T>>| match vectors {
        None => ComputeSvdVectors::No,
        Some(vectors) if vectors.ncols() == columns => ComputeSvdVectors::Thin,
        Some(_) => ComputeSvdVectors::Full,
    };
    // Starting a tall matrix with faer's QR would lose its least values.
    let mut settings = <SvdParams as Auto<T>>::auto();
    settings.qr_ratio_threshold = f64::INFINITY;
    let mut space = work_space(svd::svd_scratch::<T>(
        rows,
        columns,
        wanted(&left),
        wanted(&right),
        par,
        settings.into(),
    ))?;
    let (mut values, turned) =
        (Col::zeros(columns), right.as_mut().map(|right| right.as_mut().transpose_mut()));
    let outcome = svd::svd(
        matrix.as_ref(),
        values.as_diagonal_mut(),
        left,
        turned,
        par,
        MemStack::new(&mut space),
        settings.into(),
    );
    right
        .into_iter()
        .flat_map(MatMut::col_iter_mut)
        .flat_map(faer::ColMut::iter_mut)
        .for_each(|value| *value = conj(value));
    Ok((outcome.is_ok(), values))
}

fn hermitian<T: ComplexField>(
    matrix: MatMut<T>,
    vectors: Option<MatMut<T>>,
    par: Par,
) -> Result<(bool, Col<T>)> {
    let wanted = if vectors.is_some() { ComputeEigenvectors::Yes } else { ComputeEigenvectors::No };
    let mut space = work_space(evd::self_adjoint_evd_scratch::<T>(
        matrix.nrows(),
        wanted,
        par,
        Default::default(),
    ))?;
    let mut values = Col::zeros(matrix.nrows());
    let outcome = evd::self_adjoint_evd(
        matrix.as_ref(),
        values.as_diagonal_mut(),
        vectors,
        par,
        MemStack::new(&mut space),
        Default::default(),
    );
    Ok((outcome.is_ok(), values))
}
