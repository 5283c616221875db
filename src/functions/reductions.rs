//! The calling forms of the built-in reductions.

use super::Reply;
use super::{Call, Function, MANY, Replies};
use crate::engine::{Along, Nans, Output, Reduction};
use crate::error::{Result, fail, quoted};
use crate::ops::compare::Extreme;

macro_rules! summing {
    ($name:literal, $upper:literal, $summary:literal, $reduction:ident) => {
        Function::new(
            $name,
            1..=MANY,
            concat!($summary, "\nR = ", $upper, "(A), or ", $upper, "(A, DIMS) with a dimension, a vector of them or 'all'.\n",
                "Flags: 'omitnan' or 'includenan'; 'default', 'double' or 'native'.\nA single number comes back as a host scalar."),
            |call| reduce(call, Reduction::$reduction, SUM_FLAGS),
        )
    };
}

macro_rules! extreme {
    ($name:literal, $upper:literal, $summary:literal, $end:ident) => {
        Function::new(
            $name,
            1..=MANY,
            concat!($summary, "\n[M, I] = ", $upper, "(A), or ", $upper, "(A, [], DIMS) with a dimension, a vector of them or 'all'.\n",
                "I is the first of any ties. Flags: 'omitnan' (the default), 'includenan', 'linear'.\n",
                "C = ", $upper, "(A, B) works element by element."),
            |call| extreme(call, Extreme::$end),
        ).outputs(2)
    };
}

macro_rules! running {
    ($name:literal, $summary:literal, $form:literal, $reduction:expr, $flags:expr) => {
        Function::new(
            $name,
            1..=MANY,
            concat!(
                $summary,
                "\n",
                $form,
                " runs along the first dimension that is not 1, or along one given next.\n",
                "Flags: 'reverse', 'omitnan', 'includenan'."
            ),
            |call| accumulate(call, $name, $reduction, $flags),
        )
        .outputs(if matches!($reduction, Reduction::Extreme(_)) { 2 } else { 1 })
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    running!("cumsum", "Running sum.", "C = CUMSUM(A)", Reduction::Sum, SUM_FLAGS),
    running!("cumprod", "Running product.", "C = CUMPROD(A)", Reduction::Product, SUM_FLAGS),
    running!(
        "cummin",
        "Running least element.",
        "[C, I] = CUMMIN(A)",
        Reduction::Extreme(Extreme::Least),
        &SUM_FLAGS[..2]
    ),
    running!(
        "cummax",
        "Running greatest element.",
        "[C, I] = CUMMAX(A)",
        Reduction::Extreme(Extreme::Greatest),
        &SUM_FLAGS[..2]
    ),
    summing!("sum", "SUM", "Sum, computed pairwise.", Sum),
    summing!("prod", "PROD", "Product.", Product),
    summing!("sumsq", "SUMSQ", "Sum of squared magnitudes.", SumOfSquares),
    summing!("mean", "MEAN", "Arithmetic mean.", Mean),
    extreme!("min", "MIN", "Least element.", Least),
    extreme!("max", "MAX", "Greatest element.", Greatest),
    Function::new(
        "any",
        1..=MANY,
        "Test for some nonzero element.\nTF = ANY(A), or ANY(A, DIMS) with a dimension, a vector of them or 'all'.",
        |call| reduce(call, Reduction::Any, &[]),
    ),
    Function::new(
        "all",
        1..=MANY,
        "Test that every element is nonzero.\nTF = ALL(A), or ALL(A, DIMS) with a dimension, a vector of them or 'all'.",
        |call| reduce(call, Reduction::All, &[]),
    ),
    Function::new(
        "nnz",
        1..=MANY,
        "Number of nonzero elements.\nN = NNZ(A) counts in the whole array, and NNZ(A, DIMS) along dimensions.",
        |call| reduce(call, Reduction::CountNonzero, &[]),
    ),
];

pub(super) const SUM_FLAGS: &[&str] =
    &["omitnan", "includenan", "default", "double", "native", "extra"];

/// What follows a reduction's array.
pub(super) struct Options {
    pub along: Along,
    pub nans: Nans,
    pub output: Output,
    pub flags: Vec<String>,
}

impl Options {
    pub fn read(call: &mut Call, first: usize, allowed: &[&str]) -> Result<Self> {
        let mut options = Self {
            along: Along::Default,
            nans: Nans::Default,
            output: Output::Default,
            flags: Vec::new(),
        };
        for index in first..call.arguments.len() {
            let Some(flag) = call
                .text(index)
                .map(|text| text.to_lowercase().replace("missing", "nan"))
                .filter(|text| text != "all")
            else {
                if options.along != Along::Default {
                    fail!(Argument, "the dimensions are given twice.");
                }
                options.along = call.along(index)?;
                continue;
            };
            match flag.as_str() {
                _ if !allowed.contains(&flag.as_str()) => {
                    let known: String = allowed.iter().map(|flag| format!(", '{flag}'")).collect();
                    fail!(
                        Argument,
                        "{} is not an option. It takes a dimension, 'all'{known}.",
                        quoted(&flag)
                    )
                }
                "omitnan" => options.nans = Nans::Omit,
                "includenan" => options.nans = Nans::Include,
                "double" | "extra" => options.output = Output::Double,
                "native" => options.output = Output::Native,
                _ => options.flags.push(flag),
            }
        }
        Ok(options)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|given| given == flag)
    }
}

fn run(call: &mut Call, reduction: Reduction, options: &Options) -> Replies {
    let array = call.array(0)?;
    let results =
        call.engine()?.reduce(reduction, &array, &options.along, options.nans, options.output)?;
    Ok(results.into_iter().map(Reply::reduced).collect())
}

fn reduce(call: &mut Call, reduction: Reduction, flags: &[&str]) -> Replies {
    let mut options = Options::read(call, 1, flags)?;
    if reduction == Reduction::CountNonzero && options.along == Along::Default {
        options.along = Along::All;
    }
    run(call, reduction, &options)
}

fn extreme(call: &mut Call, end: Extreme) -> Replies {
    let options = Options::read(call, 2, &["omitnan", "includenan", "linear"])?;
    let count = call.arguments.len();
    if count == 1 || (count > 2 && call.arguments[1].is_placeholder()) {
        let reduction = if call.wanted > 1 {
            Reduction::Locate { end, linear: options.has("linear") }
        } else {
            Reduction::Extreme(end)
        };
        return run(call, reduction, &options);
    }
    let name = call.name;
    if options.along != Along::Default || call.text(1).is_some_and(|text| text.len() > 1) {
        fail!(Argument, "to give a dimension or a flag, write {name}(A, [], ...).");
    }
    let (a, b) = (call.operand(0)?, call.operand(1)?);
    Ok(vec![Reply::Device(call.engine()?.extreme_of_two(end, &a, &b, options.nans)?)])
}

fn accumulate(
    call: &mut Call,
    name: &'static str,
    reduction: Reduction,
    flags: &[&str],
) -> Replies {
    let (options, array) =
        (Options::read(call, 1, &[flags, &["forward", "reverse"]].concat())?, call.array(0)?);
    let reduction = match reduction {
        Reduction::Extreme(end) if call.wanted > 1 => Reduction::Locate { end, linear: false },
        _ => reduction,
    };
    let results = call.engine()?.accumulate(
        name,
        reduction,
        &array,
        &options.along,
        (options.nans, options.output),
        options.has("reverse"),
    )?;
    Ok(results.into_iter().map(Reply::Device).collect())
}
