//! Division of whole numbers, and what divides them.

use super::arithmetic::same_class;
use super::{Call, Num};
use crate::error::{ErrorKind, Result, fail};
use crate::ir::{Primitive, Repeat, Val};
use crate::types::Class::{Double, Int64, Uint32};

/// Both operands in the class of their sum. Each must be a whole number.
fn whole_pair<'b>(call: &Call<'b>) -> Result<(Val<'b>, Val<'b>)> {
    let (x, y) = call.reals()?;
    let message = format!("{}: it takes whole numbers, not {{}}.", call.name);
    for value in [x, y].into_iter().filter(|value| value.class().is_float()) {
        let is_whole = value.is_whole() & value.is_finite();
        value.builder().fail_if(!is_whole, ErrorKind::Domain, &message, &[value]);
    }
    same_class(call)
}

fn euclid<'b>(x: Val<'b>, y: Val<'b>) -> Val<'b> {
    let builder = x.builder();
    let (a, b) = (builder.var(x), builder.var(y));
    builder.block(Repeat::Bounded, |done| {
        builder.exit_if(!b.get().abs().gt(0.0), done);
        let rest = a.get() % b.get();
        a.set(b.get());
        b.set(rest);
    });
    a.get().abs()
}

pub(super) fn greatest_divisor<'b>(call: &Call<'b>) -> Result<Num<'b>> {
    let (x, y) = whole_pair(call)?;
    // Any other remainder takes several times as long as one of 32 unsigned bits.
    let (class, wide) = (x.class(), if x.class().is_float() { x.class() } else { Int64 });
    let sizes = [x, y].map(|value| value.to(wide).abs());
    let narrow = Num::from(euclid(sizes[0].to(Uint32), sizes[1].to(Uint32)).to(class));
    if !class.is_float() && !class.is_wide_integer() {
        return Ok(narrow);
    }
    Ok(narrow.unless_rarely(sizes[0].max(sizes[1]).ge(2f64.powi(32)), || euclid(x, y).into()))
}

/// The quotient, rounded by `Trunc`, `Floor`, `Ceil` or `Round`. An operand is of an integer class.
pub fn rounded_quotient<'b>(x: Val<'b>, y: Val<'b>, rounding: Primitive) -> Val<'b> {
    let class = if x.class().is_integer() { x.class() } else { y.class() };
    if x.class() != y.class() {
        return (x.to(Double) / y.to(Double)).apply(rounding).to(class);
    }
    let rest = x % y;
    let (cut, is_negative) = ((x - rest) / y, x.lt(0.0) ^ y.lt(0.0));
    match rounding {
        Primitive::Floor => cut.unless(rest.ne(0.0) & is_negative, cut - 1.0),
        Primitive::Ceil => cut.unless(rest.ne(0.0) & !is_negative, cut + 1.0),
        Primitive::Round => x / y,
        _ => cut,
    }
}

pub(super) fn truncated_quotient<'b>(call: &Call<'b>) -> Result<Num<'b>> {
    let (x, y) = call.reals()?;
    let class = x.class().arithmetic_with(y.class())?;
    if !class.is_integer() {
        fail!(Type, "one operand must be of an integer class.");
    } else if class.is_wide_integer() && x.class() != y.class() {
        fail!(Type, "with {class}, both operands must be of that class.");
    }
    Ok(rounded_quotient(x, y, Primitive::Trunc).into())
}
