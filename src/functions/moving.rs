//! The statistics of sliding windows.

use super::reading::one;
use super::{Call, Function, MANY, Replies};
use crate::engine::{Border, Ends, Statistic, Window};
use crate::error::{Result, fail};
use crate::ops::compare::Extreme;
use crate::types::{Class, Scalar};

macro_rules! moving {
    ($name:literal, $what:literal, $weight:literal, $statistic:expr) => {
        Function::new(
            $name,
            2..=MANY,
            concat!(
                $what,
                " of a sliding window.\nM = ",
                $name,
                "(A, K, ",
                $weight,
                "DIM, NANFLAG, 'Endpoints', E), where K is a length or [BEFORE, AFTER].\n\
                 E is 'shrink', 'discard', 'fill', 'same', 'periodic' or a number.\n\nExample:\n  ",
                $name,
                "(warpArray([4, 8, 6, -1, -2]), 3)"
            ),
            |call| slide(call, $statistic),
        )
        .or_fallback()
    };
}

pub(super) const FUNCTIONS: &[Function] = &[
    moving!("movsum", "Sum", "", Statistic::Sum),
    moving!("movprod", "Product", "", Statistic::Product),
    moving!("movmean", "Mean", "", Statistic::Mean),
    moving!("movmedian", "Median", "", Statistic::Median),
    moving!("movmin", "Least value", "", Statistic::Extreme(Extreme::Least)),
    moving!("movmax", "Greatest value", "", Statistic::Extreme(Extreme::Greatest)),
    moving!("movvar", "Variance", "W, ", Statistic::Spread { of_sample: true, is_root: false }),
    moving!(
        "movstd",
        "Standard deviation",
        "W, ",
        Statistic::Spread { of_sample: true, is_root: true }
    ),
];

fn ends(call: &mut Call, index: usize) -> Result<Ends> {
    const NAMED: [(&str, Option<Ends>); 5] = [
        ("shrink", Some(Ends::Shrink)),
        ("discard", Some(Ends::Discard)),
        ("fill", None),
        ("same", Some(Ends::Pad(Border::Replicate))),
        ("periodic", Some(Ends::Pad(Border::Circular))),
    ];
    let filled = |value| Ends::Pad(Border::Value(Scalar::double(value)));
    match call.text(index) {
        Some(_) => Ok(call.choice(index, "'Endpoints'", &NAMED)?.unwrap_or(filled(f64::NAN))),
        None => call.number(index, "'Endpoints'").map(filled),
    }
}

fn slide(call: &mut Call, mut statistic: Statistic) -> Replies {
    let (before, after) = match call.counts(1, "the window", 0)?[..] {
        [length @ (1..)] => (length / 2, (length - 1) / 2),
        [before, after] => (before, after),
        _ => fail!(Argument, "the window is a length from 1 up, or [BEFORE, AFTER]."),
    };
    let is_extreme = matches!(statistic, Statistic::Extreme(_));
    let mut array = if is_extreme || statistic == Statistic::Median {
        call.real_data(0)
    } else {
        call.data(0)
    }?;
    if array.dtype().class == Class::Logical
        && matches!(statistic, Statistic::Sum | Statistic::Mean)
    {
        array = call.engine()?.cast(&array, Class::Double)?;
    } else if !(array.dtype().class.is_float() || is_extreme && array.dtype().class.is_integer()) {
        fail!(Type, "the array must be double or single, not {}.", array.dtype());
    }
    let widens = call.is_octave_before(8)?;
    let (mut window, mut index) =
        (Window { before, after, ends: Ends::Shrink, omits_nan: is_extreme, widens }, 2);
    if before.max(after) > 1 << 40 {
        fail!(Argument, "the window is too long.");
    }
    if let (Statistic::Spread { of_sample, .. }, 3..) = (&mut statistic, call.first_text()) {
        (*of_sample, index) = (!call.flag_or(2, "W", false)?, 3);
    }
    let mut dimension = array.shape().first_non_singleton();
    if index < call.first_text() {
        (dimension, index) = (call.dimension(index)?, index + 1);
    }
    while index < call.given() {
        match call.word(index).unwrap_or_default().replace("missing", "nan").as_str() {
            flag @ ("omitnan" | "includenan") => window.omits_nan = flag == "omitnan",
            "endpoints" => (window.ends, index) = (ends(call, index + 1)?, index + 1),
            "dim" => (dimension, index) = (call.dimension(index + 1)?, index + 1),
            _ => return call.unknown_option(index),
        }
        index += 1;
    }
    one(call.engine()?.moving(statistic, &array, dimension, window))
}
