//! Correlation, and filtering by Fourier transforms.

use super::entry::entry;
use super::reading::{all, one};
use super::{Call, Function, Place, Replies, Reply};
use crate::engine::{Along, Array, Border, Engine, Reduction};
use crate::error::{Result, fail};
use crate::types::{Class, Scalar, Shape};

pub(super) const FUNCTIONS: &[Function] = &[
    entry!("xcorr", 1..=4, "Correlation of two vectors, or of one with itself.\n[R, LAGS] = XCORR(X, Y, MAXLAG, SCALE), where SCALE is 'none', 'biased', 'unbiased' or 'coeff'.\n\
        All but X may be left out.", "xcorr(warpArray([1, 2, 3]), [0, 1, 0.5])", correlate).outputs(2).place(Place::Partly("a matrix")).or_hosts_code(),
    entry!("hilbert", 1..=3, "Analytic signal of each real column.\nZ = HILBERT(X, N, DIM) first cuts or pads to N.", "abs(hilbert(warpArray(cos(0:0.5:6))))", analytic).or_hosts_code(),
    entry!("fftfilt", 2..=3, "FILTER(B, 1, X), by transforms where those are faster.\nY = FFTFILT(B, X)", "fftfilt([0.5, 0.5], warpArray([2, 4, 8]))", |call| filter(call, false)).or_hosts_code(),
    entry!("fftconv", 2..=3, "CONV of two vectors, by transforms where those are faster.\nC = FFTCONV(A, B)", "fftconv(warpArray([1, 2]), [1, 3, 5])", |call| filter(call, true)).or_hosts_code(),
];

fn is_whole(engine: &Engine, array: &Array) -> Result<bool> {
    engine.all(&engine.formula("", &[array], |v| (!v[0].any_part(|part| !part.is_whole())).into())?)
}

fn filter(call: &mut Call, is_full: bool) -> Replies {
    let (taps, signal) = (
        call.vector(0, Call::floats)?,
        if is_full { call.vector(1, Call::floats) } else { call.matrix(1, Call::floats) }?,
    );
    if call.given() > 2 {
        // A length of transform changes nothing but the rounding.
        call.count(2, "the length of the transforms", 1)?;
    }
    let is_pieced = call.given() > 2 && !(is_full && taps.count().min(signal.count()) == 1);
    let is_double = is_pieced && call.is_octave()?;
    let (engine, is_row) = (
        call.engine()?,
        if signal.count() == 1 && is_full { &taps } else { &signal }.shape().extent(0) == 1,
    );
    let columns = if is_row { engine.column(&signal)? } else { signal };
    let length = columns.shape().extent(0) + if is_full { taps.count() - 1 } else { 0 };
    let mut result = engine.convolve_columns(&columns, &engine.column(&taps)?, length)?;
    if is_whole(engine, &taps)? && is_whole(engine, &columns)? {
        result = engine.apply("round", &[&result])?;
    }
    if is_double {
        // Octave adds its pieces into an array of doubles.
        result = engine.cast(&result, Class::Double)?;
    }
    one(if is_row { engine.row(&result) } else { Ok(result) })
}

fn analytic(call: &mut Call) -> Replies {
    let signal = call.matrix(0, Call::real_floats)?;
    let dimension = call.dimension_of(2, &signal)?;
    let length =
        if call.has(1) { call.count(1, "N", 0)? } else { signal.shape().extent(dimension) };
    if length < 3 {
        fail!(Size, "the signal needs three or more elements.");
    }
    let engine = call.engine()?;
    one(engine.analytic(
        &engine.resize(&signal, signal.shape().with_extent(dimension, length)?)?,
        dimension,
    ))
}

fn correlate(call: &mut Call) -> Replies {
    let (x, count) = (call.vector(0, Call::floats)?, call.first_text());
    let has_second = count > 1 && call.shape(1)?.count() > 1;
    let y = if has_second { call.vector(1, Call::floats)? } else { x.clone() };
    let (length, place) = (x.count().max(y.count()), 1 + usize::from(has_second));
    let reach = if place < count { call.count(place, "MAXLAG", 0)? } else { length - 1 };
    let scale = call.choice(
        count,
        "the scale",
        &["none", "biased", "unbiased", "coeff", "normalized"].map(|name| (name, name)),
    )?;
    if x.count() == 1
        || count > place + 1
        || call.given() > count + 1
        || (scale != "none" && x.count() != y.count())
    {
        fail!(Argument, "it takes vectors, MAXLAG and a scale, for which they need one length.");
    }
    let (engine, zero) = (call.engine()?, Border::Value(Scalar::double(0.0)));
    let kept = engine.correlate(
        &engine.column(&x)?,
        has_second.then(|| engine.column(&y)).transpose()?.as_ref(),
        reach,
    )?;
    let [back, ahead] = [y.count() - 1, x.count() - 1];
    let sums = engine.padded_along(
        &kept,
        0,
        [back, ahead].map(|side| reach.saturating_sub(side)),
        zero,
    )?;
    let lags =
        engine.sequence([0.0 - reach as f64, 1.0, reach as f64], sums.count(), Class::Double)?;
    let energy = |vector: &Array| {
        engine.apply("sqrt", &[&engine.total(Reduction::SumOfSquares, vector, &Along::All)?])
    };
    let divisor = match scale {
        "none" => Array::number(1.0),
        "biased" => Array::number(length as f64),
        "unbiased" => engine.formula(
            "xcorr",
            &[&engine.column(&lags)?, &Array::number(length as f64)],
            |v| (v[1].re - v[0].re.abs()).max(1.0).into(),
        )?,
        _ => engine.apply("times", &[&energy(&x)?, &energy(&y)?])?,
    };
    let shape = Shape::scalar().with_extent(x.shape().first_non_singleton(), sums.count())?;
    let mut results = all([engine.reshape(&engine.apply("rdivide", &[&sums, &divisor])?, shape)?])?;
    results.push(Reply::Host(lags));
    Ok(results)
}
