//! Histograms, and places in a sorted table.

use super::entry::entry;
use super::order::extremes;
use super::reading::{all, one};
use super::reply::device;
use super::{Call, Function, MANY, Place, Replies};
use crate::engine::{Along, Array, Closed, Engine, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::types::Class::Double;

/// As many as MATLAB makes by a rule.
const MOST_BINS: f64 = 65536.0;

pub(super) const FUNCTIONS: &[Function] = &[
    entry!("lookup", 2..=3, "Places in a rising table.\nK = LOOKUP(TABLE, X) has TABLE(K) <= X < TABLE(K + 1). With 'l', 'r' or 'lr' last, the first or last\n\
        interval reaches to infinity.", "lookup([1, 2, 4], warpArray([0, 3, 9]))", lookup).place(Place::Partly("a falling table, or other options")).or_fallback(),
    entry!("histc", 2..=3, "Counts the values from each edge up to the next. The last bin counts its edge.\n[N, BIN] = HISTC(A, EDGES, DIM)",
        "histc(warpArray([1, 2, 2, 5]), 1:2:5)", |call| {
        let (values, edges, along) = (call.real_data(0)?, call.vector(1, Call::real_data)?, call.along_or_default(2)?);
        if values.count() == 1 {
            fail!(Size, "there is only one value.");
        }
        let wants_bins = call.wanted > 1;
        let (counts, bins) = call.engine()?.histogram((&values, &along), (&edges, Closed::LeftWithLastApart), wants_bins)?;
        require_rising(call, &edges, Some(1))?;
        and_bins(call.engine()?, vec![counts], bins)
    }).outputs(2).or_fallback(),
    entry!("histcounts", 1..=MANY, "Histogram of all elements. The last bin has both of its edges.\n[N, EDGES, BIN] = HISTCOUNTS(A, EDGES), or HISTCOUNTS(A, COUNT) for equal bins over the finite values.\n\
        The options are 'BinLimits', 'BinWidth' and 'Normalization'.", "histcounts(warpArray([1, 2, 2, 5]), 0:2:6, 'Normalization', 'probability')", histogram)
        .outputs(3).or_hosts_code(),
    entry!("discretize", 2..=5, "The bin of each element, or NaN.\nK = DISCRETIZE(A, EDGES, VALUES, 'IncludedEdge', SIDE), where VALUES has one for each bin, and SIDE is\n\
        'left' or 'right'. Both may be left out.", "discretize(warpArray([1, 2, 9]), 0:2:6)", discretise).or_hosts_code(),
];

fn and_bins(engine: &Engine, mut results: Vec<Array>, bins: Option<Array>) -> Replies {
    results.extend(bins.map(|bins| engine.cast(&bins, Double)).transpose()?);
    all(results)
}

/// Whether a vector never falls. If it is a short argument from the host, the device is not waited for.
fn rises(call: &mut Call, vector: &Array, argument: Option<usize>) -> Result<bool> {
    match argument.and_then(|index| call.host_floats(index)) {
        Some(numbers) => Ok(numbers.is_sorted()),
        None => call.engine()?.is_ordered(vector, "le"),
    }
}

/// It may wait for the device, so it comes after the work that relies on it.
fn require_rising(call: &mut Call, edges: &Array, argument: Option<usize>) -> Result<()> {
    if !rises(call, edges, argument)? {
        fail!(Argument, "the edges must be in rising order, with no NaN.");
    }
    Ok(())
}

fn lookup(call: &mut Call) -> Replies {
    let (table, values) = (call.vector(0, Call::real_data)?, call.real_data(1)?);
    let ends = [("", [0, 0]), ("l", [1, 0]), ("r", [0, 1]), ("lr", [1, 1]), ("rl", [1, 1])];
    let [left, right] = call.choice(2, "the option", &ends)?;
    if table.count() <= left + right || !rises(call, &table, Some(0))? {
        fail!(Argument, "the table must rise.");
    }
    let engine = call.engine()?;
    let places = engine.places_in(&table, &values)?;
    if left + right == 0 {
        return one(Ok(places));
    }
    let places = engine.with_number("max", &places, left as f64)?;
    one(engine.with_number("min", &places, (table.count() - right) as f64))
}

fn real_values(call: &mut Call) -> Result<Array> {
    match call.numeric_array(0, "the array")? {
        array if array.dtype().complex => fail!(Type, "the array must be real."),
        array => Ok(array),
    }
}

fn edges(call: &mut Call, index: usize) -> Result<Array> {
    match call.vector(index, Call::real_data)? {
        edges if edges.count() < 2 => fail!(Argument, "there must be at least two edges."),
        edges => call.engine()?.row(&edges),
    }
}

#[derive(Default)]
struct Rule {
    count: Option<usize>,
    width: Option<f64>,
    limits: Option<[f64; 2]>,
}

/// With no count and no width, the width is Scott's.
fn even_edges(call: &mut Call, values: &Array, rule: &Rule) -> Result<Array> {
    call.leave_to_matlab("choosing edges")?;
    let finite = call.engine()?.formula("histcounts", &[values], |v| {
        v[0].re.to(Double).unless(!v[0].re.is_finite(), f64::NAN).into()
    })?;
    let number = |engine: &Engine, array: &Array| match array.count() {
        0 => Ok(f64::NAN),
        _ => engine.element(array, 0).map(|value| value.to_f64()),
    };
    let (ends, engine) = (extremes(call, &finite, &Along::All, Nans::Omit)?, call.engine()?);
    let [low, high] =
        match rule.limits.unwrap_or([number(engine, &ends[0])?, number(engine, &ends[1])?]) {
            [low, high] if low < high => [low, high],
            [only, _] if rule.limits.is_none() => {
                if only.is_nan() {
                    [0.0, 1.0]
                } else {
                    [only - 0.5, only + 0.5]
                }
            }
            _ => fail!(Argument, "'BinLimits' must rise."),
        };
    if let Some(width) = rule.width {
        let first = if rule.limits.is_some() { low } else { (low / width).floor() * width };
        let count = ((high - first) / width).ceil().max(1.0);
        if !(width > 0.0 && count <= MOST_BINS) {
            fail!(Argument, "'BinWidth' must be positive, and make at most {MOST_BINS} bins.");
        }
        let last = if rule.limits.is_some() { high } else { high.max(first + count * width) };
        return engine.sequence([first.min(low), width, last], count as usize + 1, Double);
    }
    let scott = || {
        let deviation =
            number(engine, &engine.deviation(&finite, &Along::All, Nans::Omit, true)?[0])?;
        let count = (high - low) / (3.5 * deviation) * (values.count() as f64).cbrt();
        Ok(if count.is_finite() { count.ceil().clamp(1.0, MOST_BINS) as usize } else { 1 })
    };
    engine.evenly_spaced([low, high], rule.count.map_or_else(scott, Ok)?.saturating_add(1), Double)
}

fn histogram(call: &mut Call) -> Replies {
    // Whether it divides by the count, divides by the widths, and adds up.
    const NORMS: [(&str, [bool; 3]); 6] = [
        ("count", [false; 3]),
        ("probability", [true, false, false]),
        ("countdensity", [false, true, false]),
        ("pdf", [true, true, false]),
        ("cumcount", [false, false, true]),
        ("cdf", [true, false, true]),
    ];
    let (values, first) = (real_values(call)?, call.first_text().min(2));
    let (mut rule, mut given, mut norm) = (Rule::default(), None, [false; 3]);
    match first {
        2 if call.shape(1)?.count() == 1 => {
            rule.count = Some(call.count(1, "the number of bins", 1)?)
        }
        2 => given = Some((edges(call, 1)?, 1)),
        _ => {}
    }
    for value in (first..call.given()).step_by(2).map(|name| name + 1) {
        match call.word(value - 1).as_deref() {
            Some("normalization") if value < call.given() => {
                norm = call.choice(value, "'Normalization'", &NORMS)?
            }
            Some("binedges") => given = Some((edges(call, value)?, value)),
            Some("numbins") => rule.count = Some(call.count(value, "'NumBins'", 1)?),
            Some("binwidth") if given.is_none() => {
                rule.width = Some(call.number(value, "'BinWidth'")?)
            }
            Some("binlimits") if given.is_none() => match call.numbers(value, "'BinLimits'")?[..] {
                [low, high] if (high - low).is_finite() => rule.limits = Some([low, high]),
                _ => fail!(Argument, "'BinLimits' is two finite numbers."),
            },
            _ => return call.unknown_option(value - 1),
        }
    }
    let wants_bins = call.wanted > 2;
    let (given, argument) = given.unzip();
    let edges = given.map_or_else(|| even_edges(call, &values, &rule), Ok)?;
    let (counts, bins) =
        call.engine()?.histogram((&values, &Along::All), (&edges, Closed::Left), wants_bins)?;
    require_rising(call, &edges, argument)?;
    let engine = call.engine()?;
    let mut counts = engine.row(&counts)?;
    if norm[2] {
        counts = engine
            .accumulate(
                "histcounts",
                Reduction::Sum,
                &counts,
                &1.into(),
                (Nans::Default, Output::Default),
                false,
            )?
            .swap_remove(0);
    }
    if norm[1] {
        counts = engine
            .apply("rdivide", &[&counts, &engine.differences(&engine.cast(&edges, Double)?, 1)?])?;
    }
    if norm[0] {
        counts = engine.with_number("rdivide", &counts, values.count() as f64)?;
    }
    and_bins(engine, vec![counts, edges], bins)
}

fn discretise(call: &mut Call) -> Replies {
    let (values, edges, first) = (real_values(call)?, edges(call, 1)?, call.first_text().min(3));
    let mut closed = Closed::Left;
    if first < call.given() {
        call.choice(first, "the option", &[("IncludedEdge", ())])?;
        call.expect(first + 2..=first + 2)?;
        closed = call.choice(
            first + 1,
            "the side",
            &[("left", Closed::Left), ("right", Closed::Right)],
        )?;
    }
    let labels = (first > 2).then(|| call.vector(2, Call::floats)).transpose()?;
    let bins = call.engine()?.bins(&values, &edges, closed)?;
    require_rising(call, &edges, Some(1))?;
    let engine = call.engine()?;
    let labels = match labels {
        None => engine.cast(&bins, Double)?,
        Some(labels) if labels.count() + 1 == edges.count() => {
            engine.take(&labels, &engine.with_number("minus", &bins, 1.0)?)?
        }
        Some(_) => fail!(Size, "there must be a value for each of {} bins.", edges.count() - 1),
    };
    device(engine.merged(&bins, &labels, &Array::number(f64::NAN)))
}
