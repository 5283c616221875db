//! The calling forms of the factorisations, and of what follows from them.

use super::entry::entry;
use super::reading::{all, one};
use super::{Call, Function, Place, Replies};
use crate::engine::{Along, Array, Engine, Lu, Reduction};
use crate::error::{Helper::Host, Result, decline, fail};
use crate::types::{Dialect, Shape};

pub(super) const FUNCTIONS: &[Function] = &[
    entry!("svd", 1..=2, "Singular values, or the decomposition A = U * S * V'.\nS = SVD(A), [U, S, V] = SVD(A), or SVD(A, 'econ') for the columns that count. A vector's sign may\n\
        differ from the host's.", "[U, S, V] = svd(warpArray([1, 2; 3, 4; 5, 6]), 'econ')", singular).outputs(3).or_fallback(),
    entry!("eig", 1..=2, "Eigenvalues of a symmetric or Hermitian matrix, in rising order.\nE = EIG(A), or [V, D] = EIG(A) with A * V = V * D. 'vector' or 'matrix' gives the values' form. A vector's\n\
        sign may differ from the host's.", "[V, D] = eig(warpArray([2, 1; 1, 2]))", eigen).outputs(2)
        .place(Place::Partly("a matrix that is not Hermitian, or two matrices")).or_fallback(),
    entry!("qr", 1..=2, "The decomposition A = Q * R.\nR = QR(A), [Q, R] = QR(A), or QR(A, 'econ') for the columns that count.", "[Q, R] = qr(warpArray([1, 2; 3, 4; 5, 6]), 0)", orthogonal)
        .outputs(2).place(Place::Partly("a third output, or on the CPU columns that depend on one another")).or_fallback(),
    entry!("lu", 1..=2, "The decomposition P * A = L * U.\n[L, U, P] = LU(A), or LU(A, 'vector') for P as indices. [L, U] = LU(A) has A = L * U.", "[L, U, P] = lu(warpArray([1, 2; 3, 4]))", triangular)
        .outputs(3).place(Place::Partly("a pivot that is 0")).or_fallback(),
    entry!("det", 1..=1, "Determinant.", "det(warpArray([1, 2; 3, 4]))", |call| {
        let matrix = square(call)?;
        one(call.engine()?.determinant(&matrix))
    }).or_fallback(),
    entry!("pinv", 1..=2, "Pseudoinverse.\nB = PINV(A, TOLERANCE) takes singular values below TOLERANCE for 0.", "pinv(warpArray([1, 2; 2, 4; 3, 6]))", |call| {
        let (matrix, tolerance) = (call.matrix(0, Call::floats)?, tolerance(call)?.filter(|&tolerance| tolerance > 0.0));
        one(call.engine()?.pseudoinverse(&matrix, tolerance))
    }).or_fallback(),
    entry!("rank", 1..=2, "Number of singular values above rounding.\nR = RANK(A, TOLERANCE)", "rank(warpArray(magic(4)))", |call| {
        let (matrix, tolerance, engine) = (call.matrix(0, Call::floats)?, tolerance(call)?, call.engine()?);
        let longer = matrix.shape().extent(0).max(matrix.shape().extent(1));
        one(engine.total(Reduction::CountNonzero, &engine.significant(&engine.singular(&matrix, None)?[0], longer, tolerance)?, &Along::All))
    }).or_fallback(),
    entry!("cond", 1..=1, "The greatest singular value over the least.", "cond(warpArray([1, 2; 3, 4]))", |call| {
        let (matrix, engine) = (call.matrix(0, Call::floats)?, call.engine()?);
        let values = engine.singular(&matrix, None)?.swap_remove(0);
        let ends = [&engine.part(&values, 0, 0..1)?, &engine.part(&values, 0, values.count() - 1..values.count())?];
        one(engine.formula("cond", &ends, |v| (v[0].re / v[1].re).unless(v[1].re.eq(0.0), f64::INFINITY).into()))
    }).or_fallback(),
    entry!("rcond", 1..=1, "Estimate of the reciprocal of the condition number in the 1-norm.", "rcond(warpArray([1, 2; 3, 4]))", |call| {
        let matrix = square(call)?;
        one(call.engine()?.reciprocal_condition(&matrix))
    }).place(Place::Partly("a singular matrix")).or_fallback(),
    entry!("expm", 1..=1, "Matrix exponential.", "expm(warpArray([0, -pi; pi, 0]))", |call| {
        let matrix = square(call)?;
        one(call.engine()?.exponential(&matrix))
    }).or_fallback(),
];

fn square(call: &mut Call) -> Result<Array> {
    match call.floats(0)? {
        matrix if matrix.shape().is_square() => Ok(matrix),
        matrix => fail!(Size, "the matrix must be square, not {}.", matrix.shape()),
    }
}

fn tolerance(call: &mut Call) -> Result<Option<f64>> {
    match (call.given() > 1).then(|| call.number(1, "the tolerance")).transpose()? {
        Some(tolerance) if tolerance.is_nan() || tolerance < 0.0 => {
            fail!(Argument, "the tolerance may not be {tolerance}.")
        }
        tolerance => Ok(tolerance),
    }
}

/// Whether the second argument is 'econ', or 0 for a matrix that is tall.
fn is_economical(call: &mut Call) -> Result<bool> {
    let shape = call.shape(0)?;
    match call.word(1).as_deref() {
        _ if call.given() == 1 => Ok(false),
        Some("econ") => Ok(true),
        None if call.real(1)? == Some(0.0) => {
            Ok(shape.extent(0) >= shape.extent(1) || call.name == "qr")
        }
        _ => call.unknown_option(1),
    }
}

/// For each page, the matrix of a given size that has a column of values on its diagonal.
pub(super) fn on_diagonals(engine: &Engine, values: &Array, size: [usize; 2]) -> Result<Array> {
    let column = engine.resize(values, values.shape().with_extent(0, size[0])?)?;
    engine.merged(
        &engine.eye(&Shape::new(size)?, crate::types::Class::Logical)?,
        &column,
        &Array::number(0.0),
    )
}

fn singular(call: &mut Call) -> Replies {
    let (matrix, is_economical, wanted) =
        (call.matrix(0, Call::floats)?, is_economical(call)?, call.wanted);
    let engine = call.engine()?;
    match &engine.singular(&matrix, (wanted > 1).then_some(is_economical))?[..] {
        [values, left, right] => all([
            left.clone(),
            on_diagonals(engine, values, [left, right].map(|side| side.shape().extent(1)))?,
            right.clone(),
        ]),
        values => all(values.to_vec()),
    }
}

/// Whether the values are wanted as a matrix, as they are by default beside their vectors.
pub(super) fn wants_matrix(call: &Call, index: usize) -> Result<bool> {
    if index < call.given() {
        call.choice(index, "the form", &[("vector", false), ("matrix", true)])
    } else {
        Ok(call.wanted > 1)
    }
}

fn eigen(call: &mut Call) -> Replies {
    let (matrix, as_matrix, wanted) = (square(call)?, wants_matrix(call, 1)?, call.wanted);
    let engine = call.engine()?;
    let mut results = engine.hermitian_spectrum(&matrix, wanted > 1)?;
    if as_matrix {
        results[0] = engine.diagonal_matrix(&results[0], 0)?;
    }
    all(results.into_iter().rev())
}

fn orthogonal(call: &mut Call) -> Replies {
    let (matrix, is_economical, wanted) =
        (call.matrix(0, Call::floats)?, is_economical(call)?, call.wanted);
    // Octave's single result always has the matrix's size.
    let is_economical = is_economical && (wanted > 1 || !call.is_octave()?);
    all(call.engine()?.qr(&matrix, is_economical, wanted > 1)?.into_iter().rev())
}

fn triangular(call: &mut Call) -> Replies {
    let (matrix, as_vector) = (
        call.matrix(0, Call::floats)?,
        call.choice(1, "the form", &[("matrix", false), ("vector", true)])?,
    );
    let (wanted, engine, [rows, columns]) =
        (call.wanted, call.engine()?, [0, 1].map(|d| matrix.shape().extent(d)));
    let (Lu { factors, order, .. }, least) = (engine.lu(&matrix)?, rows.min(columns));
    if !engine.all(&engine.apply("isfinite", &[&factors])?)? {
        return decline(Host, "for a pivot that is 0");
    } else if wanted < 2 {
        return one(Ok(factors));
    }
    let below = engine.triangle(&engine.part(&factors, 1, 0..least)?, -1.0, false)?;
    let lower =
        engine.apply("plus", &[&below, &engine.eye(below.shape(), below.dtype().class)?])?;
    let (upper, places) = (
        engine.triangle(&engine.part(&factors, 0, 0..least)?, 0.0, true)?,
        Array::positions(order.shape())?,
    );
    all(match wanted {
        2 => vec![engine.rows_at(&lower, &engine.scattered(&order, &places)?)?, upper],
        _ if as_vector => vec![
            lower,
            upper,
            engine.laid_along(
                &engine.counted_from_one(&order)?,
                usize::from(engine.dialect == Dialect::Matlab),
            )?,
        ],
        _ => vec![
            lower,
            upper,
            engine.cast(
                &engine.apply("eq", &[&order, &engine.row(&places)?])?,
                crate::types::Class::Double,
            )?,
        ],
    })
}
