//! Standardising, higher moments, covariances and distances.

use super::entry::entry;
use super::order::extremes;
use super::reading::{all, one};
use super::{Call, Function, MANY, Place, Replies};
use crate::engine::{Along, Array, Distance, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::types::Class;

pub(super) const FUNCTIONS: &[Function] = &[
    entry!("center", 1..=2, "The array less its mean.\nC = CENTER(A, DIM)", "center(warpArray([1, 2, 6]))", |call| {
        let (array, along) = (floating(call, 0)?, call.along_or_default(1)?);
        one(call.engine()?.centred(&array, &along))
    }).or_fallback(),
    entry!("meansq", 1..=2, "Mean of the squared magnitudes.\nM = MEANSQ(A, DIM)", "meansq(warpArray([1, 2, 6]))", |call| {
        let (array, along, engine) = (call.floats(0)?, call.along_or_default(1)?, call.engine()?);
        one(engine.total(Reduction::Mean, &engine.formula("meansq", &[&array], |v| v[0].squared_magnitude().into())?, &along))
    }).or_fallback(),
    entry!("zscore", 1..=3, "Deviations from the mean, in standard deviations.\n[Z, MU, SIGMA] = ZSCORE(A, FLAG, DIMS), where FLAG is the W of STD.",
        "zscore(warpArray([1, 2, 6]))", scores).outputs(3).or_fallback(),
    entry!("normalize", 1..=4, "Centres and scales, with NaN left out.\n[N, C, S] = NORMALIZE(A, DIM, METHOD, TYPE) gives (A - C) ./ S. METHOD is 'zscore', 'norm' with P,\n\
        'range' with [LOW, HIGH], 'center' with 'mean' or 'median', or 'scale'.", "normalize(warpArray([1, 2, 6]), 'range')", normalise).outputs(3).or_hosts_code(),
    entry!("rescale", 1..=7, "Scales to a range.\nB = RESCALE(A, LOW, HIGH, 'InputMin', LEAST, 'InputMax', GREATEST), where each pair may be left out.",
        "rescale(warpArray([1, 2, 6]), -1, 1)", rescale).or_fallback(),
    entry!("skewness", 1..=3, "Skewness.\nS = SKEWNESS(A, FLAG, DIMS), where a FLAG of 0 corrects the bias.", "skewness(warpArray([1, 2, 6]))", |call| moment(call, 3)).or_fallback(),
    entry!("kurtosis", 1..=3, "Kurtosis.\nK = KURTOSIS(A, FLAG, DIMS), where a FLAG of 0 corrects the bias.", "kurtosis(warpArray([1, 2, 6]))", |call| moment(call, 4)).or_fallback(),
    entry!("cov", 1..=3, "Covariances of the columns.\nC = COV(A, W), or COV(X, Y, W) with the host's meaning. W is as in VAR.", "cov(warpArray([1, 2; 2, 5; 6, 4]))", covariance)
        .place(Place::Partly("a flag for NaN")).or_fallback(),
    entry!("corr", 1..=2, "Pearson's correlations of the columns.\nR = CORR(A), or CORR(A, B) for each column of A with each of B.", "corr(warpArray([1, 2; 2, 5; 6, 4]))", |call| {
        let (left, right) = (observations(call, 0)?, (call.given() > 1).then(|| observations(call, 1)).transpose()?);
        one(correlation(call, &left, right.as_ref()))
    }).or_fallback(),
    entry!("corrcoef", 1..=2, "Matrix of correlations.\nR = CORRCOEF(A), or CORRCOEF(X, Y) for the columns X(:) and Y(:).", "corrcoef(warpArray([1, 2, 6]), [2, 5, 4])", |call| {
        let matrix = if call.given() > 1 { side_by_side(call) } else { observations(call, 0) }?;
        let ratios = correlation(call, &matrix, None)?;
        call.in_double_on_octave(ratios)
    }).place(Place::Partly("p-values, or options")).or_fallback(),
    entry!("pdist2", 2..=MANY, "Distance from each row of X to each row of Y.\nD = PDIST2(X, Y, METRIC), where METRIC is 'euclidean', 'squaredeuclidean', 'cityblock', 'chebychev' or 'cosine'.",
        "pdist2(warpArray([0, 0; 1, 1]), [3, 4])", distances).or_hosts_code(),
];

/// An array in its floating class.
fn floating(call: &mut Call, index: usize) -> Result<Array> {
    let array = call.data(index)?;
    call.engine()?.cast(&array, array.dtype().class.floating())
}

fn scores(call: &mut Call) -> Replies {
    let (array, of_sample, along) =
        (floating(call, 0)?, !call.flag_or(1, "the flag", false)?, call.along_or_default(2)?);
    let engine = call.engine()?;
    let [deviation, mean] = engine.deviation(&array, &along, Nans::Default, of_sample)?;
    let scores = engine.formula("zscore", &[&array, &mean, &deviation], |v| {
        (v[0] - v[1]) / v[2].re.unless(v[2].re.eq(0.0), 1.0).into()
    })?;
    all([scores, mean, deviation])
}

fn normalise(call: &mut Call) -> Replies {
    let (array, first) = (call.real_floats(0)?, call.first_text());
    let along = if first > 1 { call.dimension(1)?.into() } else { Along::Default };
    let (method, kind, [zero, unit]) = (call.word(first), first + 1, [0.0, 1.0].map(Array::number));
    if first > 2 || call.given() > kind + 1 {
        return call.unknown_option(call.given() - 1);
    }
    let [centre, scale] = match method.as_deref().unwrap_or("zscore") {
        method @ ("zscore" | "scale") => {
            call.choice(kind, "the type", &[("std", ())])?;
            let [deviation, mean] = call.engine()?.deviation(&array, &along, Nans::Omit, true)?;
            [if method == "scale" { zero } else { mean }, deviation]
        }
        "center" if call.choice(kind, "the type", &[("mean", false), ("median", true)])? => {
            [call.engine()?.median(&array, &along, Nans::Omit)?, unit]
        }
        "center" => [
            call.engine()?
                .reduce(Reduction::Mean, &array, &along, Nans::Omit, Output::Default)?
                .swap_remove(0),
            unit,
        ],
        "norm" => {
            let (p, engine) =
                (if kind < call.given() { call.number(kind, "P")? } else { 2.0 }, call.engine()?);
            if p.is_nan() || p <= 0.0 {
                fail!(Argument, "P must be positive, not {p}.");
            }
            let known = engine
                .formula("normalize", &[&array], |v| v[0].re.unless(v[0].is_nan(), 0.0).into())?;
            [zero, engine.vector_norm(&known, p, &along)?]
        }
        "range" => {
            let range =
                if kind < call.given() { call.numbers(kind, "the range")? } else { vec![0.0, 1.0] };
            let &[low, high] = &range[..] else { fail!(Argument, "the range is [LOW, HIGH].") };
            let ([least, greatest], engine) =
                (extremes(call, &array, &along, Nans::Omit)?, call.engine()?);
            let scale = engine.with_number(
                "rdivide",
                &engine.apply("minus", &[&greatest, &least])?,
                high - low,
            )?;
            [engine.apply("minus", &[&least, &engine.with_number("times", &scale, low)?])?, scale]
        }
        _ => return call.unknown_option(first),
    };
    all([
        call.engine()?
            .floating_formula("normalize", &[&array, &centre, &scale], |v| (v[0] - v[1]) / v[2])?,
        centre,
        scale,
    ])
}

fn rescale(call: &mut Call) -> Replies {
    let (array, first) = (call.real_data(0).and_then(|_| floating(call, 0))?, call.first_text());
    let [low, high] = match first {
        1 => [0.0, 1.0].map(Array::number),
        3 => [call.real_floats(1)?, call.real_floats(2)?],
        _ => fail!(Argument, "the range needs both of its ends."),
    };
    let mut input = [None, None];
    for index in (first..call.given()).step_by(2) {
        let end = call.choice(index, "each option", &[("InputMin", 0), ("InputMax", 1)])?;
        input[end] = Some(call.real_floats(index + 1)?);
    }
    if let [None, _] | [_, None] = input {
        let found = extremes(call, &array, &Along::All, Nans::Default)?;
        input.iter_mut().zip(found).for_each(|(end, found)| _ = end.get_or_insert(found));
    }
    let engine = call.engine()?;
    if first > 1 && !engine.all(&engine.apply("le", &[&low, &high])?)? {
        fail!(Argument, "the range's low end must not be above its high end.");
    }
    let operands: Vec<&Array> =
        [&array, &low, &high].into_iter().chain(input.iter().flatten()).collect();
    one(engine.floating_formula("rescale", &operands, |v| {
        let [x, low, high, least, greatest] = std::array::from_fn(|k| v[k].re);
        let width = (greatest - least).unless(greatest.eq(least), 1.0);
        (low + (x - least) / width * (high - low))
            .unless(x.lt(least), low)
            .unless(x.gt(greatest), high)
            .into()
    }))
}

fn moment(call: &mut Call, order: usize) -> Replies {
    let array = call.real_data(0).and_then(|_| floating(call, 0))?;
    let (is_plain, along) = (call.flag_or(1, "the flag", true)?, call.along_or_default(2)?);
    let engine = call.engine()?;
    let moment = engine.standard_moment(&array, &along, order)?;
    let n = (array.count() / moment.count()) as f64;
    let [factor, addend] = match order {
        _ if is_plain => return one(Ok(moment)),
        _ if n < order as f64 => [f64::NAN; 2],
        3 => [(n * (n - 1.0)).sqrt() / (n - 2.0), 0.0],
        _ => {
            let common = (n - 1.0) / ((n - 2.0) * (n - 3.0));
            [common * (n + 1.0), 3.0 - common * 3.0 * (n - 1.0)]
        }
    };
    one(engine.with_number("plus", &engine.with_number("times", &moment, factor)?, addend))
}

/// A floating matrix with a row for each of several observations.
fn observations(call: &mut Call, index: usize) -> Result<Array> {
    match call.matrix(index, floating)? {
        array if array.count() == 1 => fail!(Size, "there is only one observation."),
        array if array.shape().is_vector() => call.engine()?.column(&array),
        array => Ok(array),
    }
}

fn side_by_side(call: &mut Call) -> Result<Array> {
    let (pair, engine) = ([observations(call, 0)?, observations(call, 1)?], call.engine()?);
    engine.concatenate(&[engine.column(&pair[0])?, engine.column(&pair[1])?], 1, false)
}

fn covariance(call: &mut Call) -> Replies {
    let has_second = call.given() > 2 || (call.given() == 2 && call.shape(1)?.count() > 1);
    let is_biased = call.flag_or(1 + usize::from(has_second), "W", false)?;
    let (left, right) = match has_second {
        true if call.is_octave_before(9)? => (observations(call, 0)?, Some(observations(call, 1)?)),
        true if call.shape(0)? != call.shape(1)? => fail!(Size, "X and Y must have one size."),
        true => (side_by_side(call)?, None),
        false => (observations(call, 0)?, None),
    };
    let (divisor, engine) = (left.shape().extent(0) - usize::from(!is_biased), call.engine()?);
    one(engine.with_number("rdivide", &engine.scatter(&left, right.as_ref())?, divisor as f64))
}

fn correlation(call: &mut Call, left: &Array, right: Option<&Array>) -> Result<Array> {
    if right.into_iter().chain([left]).any(|matrix| matrix.dtype().complex) {
        fail!(Type, "the arrays must be real.");
    } else if call.shape(0)?.extent(0) == 1 && call.name == "corr" {
        call.leave_to_matlab("a row")?;
    }
    let is_one_unless_missing = call.name == "corrcoef" && call.is_octave()?;
    let engine = call.engine()?;
    let ratios = engine.correlation(left, right)?;
    if right.is_some() {
        return Ok(ratios);
    }
    let diagonal = engine.eye(ratios.shape(), Class::Logical)?;
    let is_missing = if is_one_unless_missing {
        engine.total(Reduction::CountNonzero, &engine.apply("isnan", &[left])?, &0.into())
    } else {
        engine.apply("isnan", &[&ratios])
    }?;
    engine.formula("corr", &[&ratios, &diagonal, &is_missing], |v| {
        v[0].re.unless(v[1].re & !v[2].is_nonzero(), 1.0).into()
    })
}

fn distances(call: &mut Call) -> Replies {
    const METRICS: [(&str, Distance); 7] = [
        ("euclidean", Distance::Euclidean),
        ("squaredeuclidean", Distance::Squared),
        ("sqeuclidean", Distance::Squared),
        ("cityblock", Distance::CityBlock),
        ("l1", Distance::CityBlock),
        ("chebychev", Distance::Chebyshev),
        ("cosine", Distance::Cosine),
    ];
    call.expect(2..=3)?;
    let (from, to, metric) = (
        call.matrix(0, Call::real_floats)?,
        call.matrix(1, Call::real_floats)?,
        call.choice(2, "the metric", &METRICS)?,
    );
    if from.shape().extent(1) != to.shape().extent(1) {
        fail!(Size, "X and Y need as many columns, not sizes {} and {}.", from.shape(), to.shape());
    }
    one(call.engine()?.distances(&from, &to, metric))
}
