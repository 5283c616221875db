//! Calls during a recording with stand-ins, in which numbers that the host would hold stay on the device.
//!
//! The host would compute with them itself. Where its answer could differ from ours by more than
//! rounding, the plan is guarded or given up.

use super::{Call, Home, Replies, Reply, Value};
use crate::engine::Array;
use crate::error::Result;
use crate::graph::Standing;

/// Their real results are rounded alike everywhere.
const EXACT: &str = "plus minus times rdivide ldivide mtimes mrdivide mldivide uminus uplus abs sqrt real \
    imag conj complex max min floor ceil round fix sign mod rem single double cast transpose ctranspose \
    subsref subsasgn replace horzcat vertcat cat reshape repmat";
/// Their results differ by rounding alone. Others may have the host's quirks, as `angle(NaN)` and `diag` do.
const ROUNDED: &str = "power mpower exp expm1 log log2 log10 log1p sin cos tan sinh cosh tanh asin acos atan \
    atan2 hypot cbrt erf erfc gamma sum prod mean dot norm det";
/// They make a last bit into a whole step.
const STEPPING: &str = "floor ceil round fix sign mod rem";
/// The host takes more arguments for these than the device does.
const BITWISE: &str = "bitand bitor bitxor bitshift bitcmp bitget bitset";
const POWERS: &str = "power mpower";
/// Their answer shows whether an array is complex, though they read none of its elements.
const SEEING_THE_TYPE: &str = "isreal iscomplex sizeof";

const SPECIAL: &str = "the host has its own rules for a number in it";

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn standings(values: &[Value], found: &mut Vec<Standing>) {
    for value in values {
        match value {
            Value::Device(array) => found.push(array.standing()),
            Value::List(values, _) => standings(values, found),
            _ => {}
        }
    }
}

/// Whether the host has rules of its own for a call with no array of the device's.
fn is_special_on_the_host(call: &Call) -> bool {
    // A square matrix may be diagonal, and then its zeros take no part.
    let is_square = |value: &Value| matches!(value, Value::Host(host) if matches!(host.extents, &[m, n] if m == n && m > 1));
    // The exponent's value chooses among the host's ways to raise a number.
    let has_open_exponent = is_among(POWERS, call.name)
        && call.arguments[1].is_device()
        && !matches!(&call.arguments[0], Value::Host(bases) if bases.values().all(|base| base.to_f64() > 0.0));
    has_open_exponent || is_among(BITWISE, call.name) || call.arguments.iter().any(is_square)
}

/// An array of its own that stands for a value of the host's, which drops an imaginary part of zeros.
fn stand_in(call: &mut Call, array: &Array, standing: Standing) -> Result<Array> {
    let narrows = array.dtype().complex && call.name != "complex";
    let array = if narrows { call.engine()?.narrowed(array)? } else { array.clone() };
    Ok(array.standing_as(standing))
}

/// The host's `sqrt(t)` turns complex where ours fails. So a plan that relies on the type must hold the check.
fn check_types_seen(call: &mut Call) -> Result<()> {
    let copies_a_type =
        (0..call.arguments.len()).any(|k| call.word(k).is_some_and(|w| w == "like"));
    if !copies_a_type && !is_among(SEEING_THE_TYPE, call.name) {
        return Ok(());
    }
    let risky = call.arguments.iter().filter_map(|value| match value {
        Value::Device(array) if array.can_fail() => Some(array.clone()),
        _ => None,
    });
    let risky: Vec<Array> = risky.collect();
    call.engine()?.evaluate(&risky)
}

pub(super) fn kept(call: &mut Call, home: Home, mut replies: Vec<Reply>) -> Replies {
    check_types_seen(call)?;
    if replies.iter().any(|reply| matches!(reply, Reply::Device(array) if array.sparse().is_some()))
    {
        return Ok(replies);
    }
    let mut given = Vec::new();
    standings(call.arguments, &mut given);
    if given.is_empty() {
        return Ok(replies);
    }
    let uploads = call.name == "warpArray" || matches!(home, Home::Creator | Home::Sequence);
    let is_hosts_work = !uploads && !given.contains(&Standing::Itself);
    let is_rough = given.contains(&Standing::RoughNumber);
    if is_hosts_work && is_special_on_the_host(call) {
        call.session.obstruct(SPECIAL);
    }
    for reply in &mut replies {
        let is_number = matches!(reply, Reply::Host(_));
        let (Reply::Device(array) | Reply::Host(array)) = &*reply else { continue };
        let is_float = array.dtype().class.is_float();
        if is_rough && (!is_float || is_among(STEPPING, call.name)) {
            call.session.obstruct("it decides by a number whose last bit may differ");
        }
        if is_hosts_work && is_float && !is_among(EXACT, call.name) && !is_among(ROUNDED, call.name)
        {
            call.session.obstruct(SPECIAL);
        }
        let may_differ =
            is_rough || (is_hosts_work && (array.dtype().complex || !is_among(EXACT, call.name)));
        let standing =
            if may_differ && is_float { Standing::RoughNumber } else { Standing::Number };
        if is_number || is_hosts_work {
            *reply = Reply::Device(stand_in(call, array, standing)?);
        } else if array.standing() != Standing::Itself {
            *reply = Reply::Device(array.standing_as(Standing::Itself));
        }
    }
    Ok(replies)
}
