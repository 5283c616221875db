//! Numerical derivatives and integrals, and polynomials.

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use super::entry::entry;
use super::reading::{all, one};
use super::{Call, Function, MANY, Place, Replies, Value};
use crate::engine::{Array, Engine, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::types::{Scalar, Shape};

/// So many of the host's coefficients travel with a fused kernel.
const MOST_FUSED: usize = 24;

pub(super) const FUNCTIONS: &[Function] = &[
    entry!("gradient", 1..=MANY, "Central differences, and one-sided ones at the ends.\n[FX, FY, ...] = GRADIENT(F, H), or GRADIENT(F, HX, HY, ...) with a spacing or the points of each dimension.",
        "[fx, fy] = gradient(warpArray(magic(4)), 0.5)", gradient).outputs(Shape::MAX_DIMENSIONS).or_fallback(),
    entry!("del2", 1..=MANY, "The discrete Laplacian, over twice the number of dimensions.\nL = DEL2(U, H), or DEL2(U, HX, HY, ...).", "del2(warpArray(magic(4)))", laplacian)
        .place(Place::Partly("a vector of points")).or_fallback(),
    entry!("trapz", 1..=3, "Integral by the trapezoid rule.\nQ = TRAPZ(X, Y, DIM), where X is a spacing or the points. X and DIM may be left out.", "trapz(0:3, warpArray([0, 1, 4, 9]))", |call| {
        let (areas, dimension) = trapezoids(call)?;
        one(call.engine()?.total(Reduction::Sum, &areas, &dimension.into()))
    }).or_fallback(),
    entry!("cumtrapz", 1..=3, "Running integral, with the arguments of TRAPZ.", "cumtrapz(warpArray([0, 1, 4, 9]))", |call| {
        let (areas, dimension) = trapezoids(call)?;
        one(from_zero(call.engine()?, &areas, dimension))
    }).or_fallback(),
    entry!("unwrap", 1..=3, "Adds whole turns to phases, to remove their jumps.\nQ = UNWRAP(P, TOLERANCE, DIM), where TOLERANCE is PI or more.", "unwrap(warpArray([0, 3, -3, 0]))", unwrap)
        .place(Place::Partly("NaN or Inf")).or_fallback(),
    entry!("polyval", 2..=4, "Values of a polynomial. It fuses for up to 24 coefficients on the host.\nY = POLYVAL(P, X), or POLYVAL(P, X, [], MU) for (X - MU(1)) / MU(2).",
        "polyval([1, 0, -2], warpArray(1:3))", polynomial).place(Place::Partly("an estimate of the error")).or_fallback(),
    entry!("polyfit", 3..=3, "The polynomial that fits best, by least squares.\nP = POLYFIT(X, Y, DEGREE)", "polyfit(warpArray(1:4), [1, 4, 9, 16], 2)", fit)
        .place(Place::Partly("further outputs, or a fit that is not unique")).or_fallback(),
];

/// The dimension of coordinate x, y, z and so on.
fn dimension_of(coordinate: usize) -> usize {
    if coordinate < 2 { 1 - coordinate } else { coordinate }
}

/// A spacing, or a point for each place along a dimension.
fn spacing(call: &mut Call, index: usize, array: &Array, dimension: usize) -> Result<Array> {
    if index >= call.given() {
        return Ok(Array::number(1.0));
    }
    match call.vector(index, Call::real_floats)? {
        given if [1, array.shape().extent(dimension)].contains(&given.count()) => {
            call.engine()?.laid_along(&given, dimension)
        }
        given => fail!(
            Size,
            "{} points do not match dimension {} of a {} array.",
            given.count(),
            dimension + 1,
            array.shape()
        ),
    }
}

/// Which argument has a coordinate's spacing.
fn spacing_index(call: &Call, coordinate: usize, count: usize) -> Result<usize> {
    match call.given() - 1 {
        _ if call.first_text() < call.given() => call.unknown_option(call.first_text()),
        0 | 1 => Ok(1),
        given if given == count => Ok(1 + coordinate),
        given => fail!(Argument, "give one spacing, or {count}, not {given}."),
    }
}

fn gradient(call: &mut Call) -> Replies {
    let (array, mut results) = (call.floats(0)?, Vec::new());
    let (shape, is_vector) = (array.shape(), array.shape().is_vector());
    let count = if is_vector { 1 } else { shape.rank() };
    for coordinate in 0..call.wanted.clamp(1, count) {
        let dimension =
            if is_vector { shape.first_non_singleton() } else { dimension_of(coordinate) };
        let (n, index) = (shape.extent(dimension), spacing_index(call, coordinate, count)?);
        let (points, engine) = (spacing(call, index, &array, dimension)?, call.engine()?);
        let slope = |places: Range<usize>, reach: usize| {
            let rise = |of: &Array| {
                let ahead = engine.part(of, dimension, places.start + reach..places.end + reach)?;
                engine.apply("minus", &[&ahead, &engine.part(of, dimension, places.clone())?])
            };
            let run = if points.count() == 1 {
                engine.with_number("times", &points, reach as f64)
            } else {
                rise(&points)
            }?;
            engine.apply("rdivide", &[&rise(&array)?, &run])
        };
        results.push(match n {
            1 => Array::zeros(array.dtype(), shape.clone()),
            _ => engine.concatenate(
                &[slope(0..1, 1)?, slope(0..n - 2, 2)?, slope(n - 2..n - 1, 1)?],
                dimension,
                false,
            )?,
        });
    }
    all(results)
}

fn laplacian(call: &mut Call) -> Replies {
    let array = call.floats(0)?;
    let (rank, mut total) =
        (array.shape().rank(), Array::zeros(array.dtype(), array.shape().clone()));
    for (coordinate, dimension) in (0..rank).map(dimension_of).enumerate() {
        let (n, index) = (array.shape().extent(dimension), spacing_index(call, coordinate, rank)?);
        let (step, engine) = (
            if index < call.given() { call.number(index, "the spacing")? } else { 1.0 },
            call.engine()?,
        );
        let bend = |first: usize, count: usize| {
            let [before, here, after] =
                [0, 1, 2].map(|k| engine.part(&array, dimension, first + k..first + k + count));
            engine.formula("del2", &[&before?, &here?, &after?], |v| (v[0] - v[1]) + (v[2] - v[1]))
        };
        // Each end continues the line through its two neighbours.
        let end = |near: usize, far: usize| {
            engine.formula("del2", &[&bend(near, 1)?, &bend(far, 1)?], |v| v[0] + v[0] - v[1])
        };
        let bends = match n {
            0..3 => continue,
            3 => bend(0, 1),
            _ => engine.concatenate(
                &[end(0, 1)?, bend(0, n - 2)?, end(n - 3, n - 4)?],
                dimension,
                false,
            ),
        }?;
        total = engine.apply(
            "plus",
            &[&total, &engine.with_number("rdivide", &bends, 2.0 * rank as f64 * step * step)?],
        )?;
    }
    call.in_double_on_octave(total)
}

/// The area under each interval, and their dimension.
fn trapezoids(call: &mut Call) -> Result<(Array, usize)> {
    let has_points = call.given() == 3 || (call.given() == 2 && call.shape(1)?.count() != 1);
    let values = call.floats(has_points.into())?;
    let dimension = call.dimension_of(1 + usize::from(has_points), &values)?;
    let points = match has_points {
        true if call.shape(0)? == *values.shape() => call.floats(0),
        true => spacing(call, 0, &values, dimension),
        false => Ok(Array::number(1.0)),
    }?;
    let (n, engine) = (values.shape().extent(dimension), call.engine()?);
    if n < 2 {
        fail!(Size, "the dimension has only one element.");
    }
    let widths =
        if points.count() == 1 { points } else { engine.differences(&points, dimension)? };
    let operands = [
        &engine.part(&values, dimension, 0..n - 1)?,
        &engine.part(&values, dimension, 1..n)?,
        &widths,
    ];
    Ok((
        engine.floating_formula("trapz", &operands, |v| {
            ((v[0] + v[1]) * v[2]).map(|part| part * 0.5)
        })?,
        dimension,
    ))
}

/// The running sums of some steps, after a 0.
fn from_zero(engine: &Engine, steps: &Array, dimension: usize) -> Result<Array> {
    let zeros = Array::zeros(steps.dtype(), steps.shape().with_extent(dimension, 1)?);
    let steps = engine.concatenate(&[zeros, steps.clone()], dimension, false)?;
    let options = (Nans::Default, Output::Default);
    let sums =
        engine.accumulate("cumsum", Reduction::Sum, &steps, &dimension.into(), options, false);
    Ok(sums?.swap_remove(0))
}

fn unwrap(call: &mut Call) -> Replies {
    let (phases, tolerance) =
        (call.real_floats(0)?, if call.has(1) { call.number(1, "the tolerance")? } else { PI });
    let (dimension, engine) = (call.dimension_of(2, &phases)?, call.engine()?);
    if phases.shape().extent(dimension) < 2
        || !engine.all(&engine.apply("isfinite", &[&phases])?)?
    {
        fail!(Argument, "it takes two or more finite phases along the dimension.");
    }
    let jumps = [&engine.differences(&phases, dimension)?, &Array::number(tolerance.abs().max(PI))];
    let turns = engine.floating_formula("unwrap", &jumps, |v| {
        (v[0].re / TAU).round().unless(v[0].re.abs().le(v[1].re), 0.0).into()
    })?;
    one(engine.formula("unwrap", &[&phases, &from_zero(engine, &turns, dimension)?], |v| {
        (v[0].re - v[1].re * TAU).into()
    }))
}

fn polynomial(call: &mut Call) -> Replies {
    let mut x = call.floats(1)?;
    if call.given() == 4 {
        let (mu, engine) = (call.numbers(3, "MU")?, call.engine()?);
        let &[centre, scale] = &mu[..] else { fail!(Argument, "MU is a centre and a scale.") };
        x = engine.with_number("rdivide", &engine.with_number("minus", &x, centre)?, scale)?;
    } else if call.text(2).is_some() {
        return call.unknown_option(2);
    }
    let is_vector = call.shape(0)?.is_vector();
    match &call.arguments[0] {
        Value::Host(host)
            if is_vector
                && host.dtype.class.is_float()
                && (1..=MOST_FUSED).contains(&host.values().len()) =>
        {
            let (mut coefficients, engine) = (host.values().map(Array::scalar), call.engine()?);
            let ones = Array::filled(Scalar::from_f64(x.dtype().class, 1.0), x.shape().clone());
            let first = coefficients
                .next()
                .map_or(Ok(ones.clone()), |first| engine.apply("times", &[&first, &ones]))?;
            one(coefficients.try_fold(first, |sum, next| {
                engine.apply("plus", &[&engine.apply("times", &[&sum, &x])?, &next])
            }))
        }
        _ => {
            let coefficients = call.vector(0, Call::floats)?;
            one(call.engine()?.polynomial(&coefficients, &x))
        }
    }
}

/// A column for each power of a column, from the degree down to 0.
fn falling_powers(engine: &Engine, x: &Array, degree: usize) -> Result<Array> {
    // On the CPU, `pow` costs more than the fit.
    let mut columns =
        vec![Array::filled(Scalar::from_f64(x.dtype().class, 1.0), x.shape().clone())];
    for k in 0..degree {
        columns.push(engine.apply("times", &[&columns[k], x])?);
        engine.evaluate(&columns[k + 1..])?;
    }
    columns.reverse();
    engine.concatenate(&columns, 1, false)
}

fn fit(call: &mut Call) -> Replies {
    let (x, y, degree) = (call.floats(0)?, call.floats(1)?, call.count(2, "the degree", 0)?);
    if x.count() != y.count()
        || degree >= x.count()
        || call.array(2)?.dtype().class == crate::types::Class::Logical
    {
        fail!(Size, "X and Y need as many points, and more than the degree.");
    }
    let engine = call.engine()?;
    let powers = falling_powers(engine, &engine.column(&x)?, degree)?;
    // Powers differ in size by many digits, which would pass for a bad condition.
    let sizes = engine.vector_norm(&powers, 2.0, &0.into())?;
    let scaled =
        engine.least_squares(&engine.apply("rdivide", &[&powers, &sizes])?, &engine.column(&y)?)?;
    one(engine.apply("rdivide", &[&engine.row(&scaled)?, &sizes]))
}
