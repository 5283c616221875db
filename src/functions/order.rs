//! Medians, quantiles, modes, and the least and greatest few.

use super::entry::entry;
use super::options::Options;
use super::reading::{all, one};
use super::reply::device;
use super::{Call, Function, MANY, Replies, Reply};
use crate::engine::{Along, Array, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::ops::compare::Extreme;
use crate::types::Class::Double;
use crate::types::Shape;

pub(super) const FUNCTIONS: &[Function] = &[
    entry!("median", 1..=3, "Middle value.\nM = MEDIAN(A, DIMS, NANFLAG)", "median(warpArray([3, NaN, 1, 2]), 'omitnan')", |call| {
        let (array, options) = (call.real_data(0)?, Options::read(call, 1, &["omitnan", "includenan"])?);
        one(call.engine()?.median(&array, &options.along, options.nans))
    }).or_fallback(),
    entry!("mode", 1..=2, "Most frequent value, and of several the least.\n[M, COUNT] = MODE(A, DIMS)", "mode(warpArray([3, 1, 3, 2]))", |call| {
        let (array, along) = (call.real_data(0)?, call.along_or_default(1)?);
        all(call.engine()?.mode(&array, &along)?)
    }).outputs(2).or_fallback(),
    entry!("quantile", 1..=4, "Quantiles, with NaN left out.\nQ = QUANTILE(A, P, DIMS), for probabilities P. In Octave, METHOD from 5 to 9 may follow.",
        "quantile(warpArray(1:10), [0.25, 0.5])", |call| quantiles(call, 1.0)).or_fallback(),
    entry!("prctile", 1..=3, "Percentiles, with NaN left out.\nQ = PRCTILE(A, PERCENTAGES, DIMS)", "prctile(warpArray(1:10), 90)", |call| quantiles(call, 100.0)).or_fallback(),
    entry!("mink", 2..=3, "The K least values, in order. NaN comes last.\n[B, I] = MINK(A, K, DIM)", "[b, i] = mink(warpArray([5, 1, 4]), 2)",
        |call| few(call, Extreme::Least)).outputs(2).or_hosts_code(),
    entry!("maxk", 2..=3, "The K greatest values, in order. NaN comes last.\n[B, I] = MAXK(A, K, DIM)", "[b, i] = maxk(warpArray([5, 1, 4]), 2)",
        |call| few(call, Extreme::Greatest)).outputs(2).or_hosts_code(),
    entry!("bounds", 1..=MANY, "Least and greatest values.\n[LEAST, GREATEST] = BOUNDS(A, DIMS, NANFLAG)", "[a, b] = bounds(warpArray([5, 1, 4]))",
        |call| all(bounds(call)?)).outputs(2).or_fallback(),
    entry!("range", 1..=2, "The greatest value less the least.\nR = RANGE(A, DIMS)", "range(warpArray([5, 1, 4]))", |call| {
        let [least, greatest] = bounds(call)?;
        one(call.engine()?.apply("minus", &[&greatest, &least]))
    }).or_fallback(),
];

pub(super) fn extremes(
    call: &mut Call,
    array: &Array,
    along: &Along,
    nans: Nans,
) -> Result<[Array; 2]> {
    let engine = call.engine()?;
    let [least, greatest] = [Extreme::Least, Extreme::Greatest]
        .map(|end| engine.reduce(Reduction::Extreme(end), array, along, nans, Output::Default));
    Ok([least?.swap_remove(0), greatest?.swap_remove(0)])
}

fn bounds(call: &mut Call) -> Result<[Array; 2]> {
    let (array, options) =
        (call.real_data(0)?, Options::read(call, 1, &["omitnan", "includenan"])?);
    extremes(call, &array, &options.along, options.nans)
}

/// Octave takes the ends and the quartiles where none are given.
fn probabilities(call: &mut Call, whole: f64) -> Result<Array> {
    if !call.is_octave()? {
        call.expect(2..=MANY)?;
    } else if !call.has(1) || call.shape(1)?.count() == 0 {
        let engine = call.engine()?;
        let quarters = engine.cast(&Array::positions(&Shape::new([1, 5])?)?, Double)?;
        return engine.with_number("times", &quarters, whole / 4.0);
    }
    call.vector(1, Call::real_floats)
}

fn quantiles(call: &mut Call, whole: f64) -> Replies {
    const OFFSETS: [f64; 5] = [0.5, 0.0, 1.0, 1.0 / 3.0, 0.375];
    let (array, given, along) =
        (call.real_data(0)?, probabilities(call, whole)?, call.along_or_default(2)?);
    let Some(&offset) = OFFSETS.get((call.integer_or(3, "the method", 5)? - 5) as usize) else {
        fail!(Argument, "the method must be from 5 to 9.")
    };
    let (is_octave, engine) = (call.is_octave()?, call.engine()?);
    let shares = engine.with_number("rdivide", &given, whole)?;
    if !engine.all(
        &engine.formula("quantile", &[&shares], |v| (v[0].re.ge(0.0) & v[0].re.le(1.0)).into())?,
    )? {
        fail!(Argument, "each probability must be from 0 to {whole}.");
    }
    let result = engine.quantiles(&array, &along, &shares, offset)?;
    let lies_as_given = if is_octave {
        result.shape().is_vector() && given.count() > 1
    } else {
        array.shape().is_vector() && along == Along::Default
    };
    one(match lies_as_given {
        true if given.shape().extent(0) == 1 => engine.row(&result),
        true => engine.column(&result),
        false => Ok(result),
    })
}

fn few(call: &mut Call, end: Extreme) -> Replies {
    let (array, count) = (call.numeric_array(0, "the array")?, call.count(1, "K", 0)?);
    if array.dtype().complex {
        fail!(Type, "the array must be real. Take real() or abs() first.");
    }
    let (dimension, engine) = (call.dimension_of(2, &array)?, call.engine()?);
    if array.count() == 0 {
        let kept = engine.part(&array, dimension, 0..count.min(array.shape().extent(dimension)))?;
        let indices = engine.cast(&kept, Double);
        return Ok([device(Ok(kept))?, device(indices)?].into_iter().flatten().collect());
    }
    Ok(engine.extreme_values(&array, dimension, end, count)?.map(Reply::reduced).into())
}
