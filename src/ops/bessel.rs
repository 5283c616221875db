//! Bessel functions of whole orders and real arguments.

use std::f64::consts::TAU;

use super::special::{is_odd, polynomial, real_pair, refuse};
use super::{Call, Num};
use crate::error::Result;
use crate::ir::{Primitive, Repeat, Val};
use crate::types::Class::Double;

type Outcome<'b> = Result<Num<'b>>;

/// Past this, a loop would take too long.
const HIGHEST_ORDER: f64 = 1000.0;
/// `exp` of minus this is far from underflow.
const LONGEST_DECAY: f64 = 680.0;
const EULER: f64 = 0.577_215_664_901_532_9;

/// For orders 0 and 1 and x from 2 up: `sqrt(x) * exp(x) * K(x)` in powers of `4 / x - 1`, highest
/// first. They are Chebyshev interpolants, within 3e-17.
#[rustfmt::skip]
const SCALED_K: [[f64; 23]; 2] = [
    [
        9.815402008859526e-11, -1.7415792636713548e-10, -2.511583623750801e-10, 4.297822831935991e-10,
        6.696909677353191e-10, -1.2154646925329214e-9, 2.3928247577454007e-10, -6.909445532095268e-10,
        3.649704196745876e-9, -8.004851515961861e-9, 1.713185600678902e-8, -4.106658027115221e-8,
        1.0292557328065749e-7, -2.6897300718519323e-7, 7.427862249156294e-7, -2.191167925216506e-6,
        7.002244891192467e-6, -2.4735205374482363e-5, 9.95605474680701e-5, -0.00047976905673534966,
        0.003032891810274143, -0.031071461824889863, 1.2185953385133905,
    ],
    [
        -1.0724391572705258e-10, 1.9076899650576552e-10, 2.7260400995214217e-10, -4.671582670762342e-10,
        -7.347807544194839e-10, 1.3385849977465314e-9, -2.915889725458638e-10, 8.254002611298962e-10,
        -4.159564044495663e-9, 9.191838293612963e-9, -1.990916912542139e-8, 4.8165011477502914e-8,
        -1.2200063909110853e-7, 3.230534911986308e-7, -9.067153917791994e-7, 2.7300306911646126e-6,
        -8.961206568008175e-6, 3.2843866443823695e-5, -0.0001395902196146278, 0.0007357241548745106,
        -0.005566729880073309, 0.1033497377538656, 1.363151890371342,
    ],
];

/// The order, which is checked, and the argument.
fn bessel_arguments<'b>(call: &Call<'b>, is_real_below_zero: bool) -> Result<(Val<'b>, Val<'b>)> {
    let (order, x) = real_pair(call)?;
    let is_served = order.is_whole() & order.abs().le(HIGHEST_ORDER);
    refuse(call, !is_served, "the order must be whole and at most 1000, not {}.", order);
    if !is_real_below_zero {
        refuse(call, x.lt(0.0), "the result for {} is complex.", x);
    }
    Ok((order, x))
}

/// J or Y. An odd one changes its sign with that of the order, and of the argument.
pub(super) fn oscillating<'b>(call: &Call<'b>, primitive: Primitive) -> Outcome<'b> {
    let (order, x) = bessel_arguments(call, primitive == Primitive::BesselJ)?;
    let value = order.abs().with(primitive, x.abs());
    Ok(value.unless(is_odd(order) & (order.lt(0.0) ^ x.lt(0.0)), 0.0 - value).into())
}

/// Works out only the side that an element needs.
fn either<'b>(
    condition: Val<'b>,
    then: impl FnOnce() -> Val<'b>,
    otherwise: impl FnOnce() -> Val<'b>,
) -> Val<'b> {
    let builder = condition.builder();
    let result = builder.declare(Double);
    builder.branch(condition, || result.set(then()), || result.set(otherwise()));
    result.get()
}

/// The first terms of I's power series for order 0 or 1, each times `weight` of its number.
fn series<'b>(x: Val<'b>, order: u8, terms: u8, weight: impl Fn(u8) -> f64) -> Val<'b> {
    let factorial = |n: u8| (1..=n).map(f64::from).product::<f64>();
    let term = |k: u8| weight(k) / (factorial(k) * factorial(k + order));
    let (half, terms) = (x * 0.5, (0..terms).rev().map(term).collect::<Vec<_>>());
    let sum = polynomial(half * half, &terms);
    if order == 0 { sum } else { sum * half }
}

/// I of order 0 or 1, for x from 0 up. From 20 on, its asymptotic series reaches rounding.
fn low_growing<'b>(order: u8, x: Val<'b>) -> Val<'b> {
    let asymptotic = || {
        let ratio =
            |k: u8| (f64::from(2 * k - 1).powi(2) - f64::from(4 * order)) / f64::from(8 * k);
        let term = |k: u8| (1..=k).map(ratio).product::<f64>() / TAU.sqrt();
        // The exponential overflows before the result does.
        let (root, inverse) = ((x * 0.5).exp(), 1.0 / x.min(1e4));
        root * (polynomial(inverse, &(0..24).rev().map(term).collect::<Vec<_>>()) * inverse.sqrt())
            * root
    };
    either(x.gt(20.0), asymptotic, || series(x, order, 36, |_| 1.0))
}

/// I of any order, by its power series, whose terms have one sign.
fn any_growing<'b>(n: Val<'b>, x: Val<'b>) -> Val<'b> {
    let (builder, half) = (x.builder(), x * 0.5);
    let [term, k] = [half.literal(1.0); 2].map(|start| builder.var(start));
    builder.block(Repeat::Bounded, |done| {
        builder.exit_if(k.get().gt(n), done);
        term.set(term.get() * (half / k.get()));
        k.set(k.get() + 1.0);
    });
    let sum = builder.var(term.get());
    k.set(1.0);
    builder.block(Repeat::Bounded, |done| {
        term.set(term.get() * (half * half / (k.get() * (k.get() + n))));
        sum.set(sum.get() + term.get());
        k.set(k.get() + 1.0);
        builder.exit_if(!term.get().gt(sum.get() * (f64::EPSILON / 4.0)), done);
    });
    sum.get()
}

pub(super) fn growing<'b>(call: &Call<'b>) -> Outcome<'b> {
    let (order, given) = bessel_arguments(call, true)?;
    let (n, x) = (order.abs().to(Double), given.abs().to(Double));
    let low = || either(n.eq(0.0), || low_growing(0, x), || low_growing(1, x));
    let size = either(n.gt(1.0), || any_growing(n, x), low);
    Ok(size.unless(is_odd(n) & given.lt(0.0), -size).to(given.class()).into())
}

/// K of order 0 or 1. Above 2, `decay` stands for its factor `exp(-x)`.
fn low_decaying<'b>(order: u8, x: Val<'b>, decay: Val<'b>) -> Val<'b> {
    const TERMS: u8 = 13;
    let far = || {
        let inverse = 1.0 / x;
        polynomial(inverse.mul_add(4.0, -1.0), &SCALED_K[usize::from(order)])
            * inverse.sqrt()
            * decay
    };
    let near = || {
        let digamma = |k: u8| (1..=k).map(|j| f64::from(j).recip()).sum::<f64>() - EULER;
        let weighted = series(x, order, TERMS, |k| (digamma(k) + digamma(k + order)) / 2.0);
        let rest = weighted - (x.ln() - std::f64::consts::LN_2) * series(x, order, TERMS, |_| 1.0);
        if order == 0 { rest } else { 1.0 / x - rest }
    };
    either(x.le(2.0), near, far)
}

/// K, whose recurrence is stable upwards.
pub(super) fn decaying<'b>(call: &Call<'b>) -> Outcome<'b> {
    let (order, given) = bessel_arguments(call, false)?;
    let (builder, n, x) = (given.builder(), order.abs().to(Double), given.to(Double));
    // The low orders must not underflow where the high ones are in range.
    let decay = (-x.min(LONGEST_DECAY)).exp();
    let [lower, higher, k] = [x.literal(1.0); 3].map(|start| builder.var(start));
    builder.when(n.ne(1.0), || lower.set(low_decaying(0, x, decay)));
    builder.when(n.ne(0.0), || higher.set(low_decaying(1, x, decay)));
    builder.block(Repeat::Bounded, |done| {
        builder.exit_if(!k.get().lt(n), done);
        let next = lower.get() + k.get() * 2.0 / x * higher.get();
        lower.set(higher.get());
        higher.set(next);
        k.set(k.get() + 1.0);
    });
    let value = Num::from(higher.get().unless(n.eq(0.0), lower.get()));
    let value = value
        .unless_rarely(x.gt(LONGEST_DECAY), || (value.re * (LONGEST_DECAY - x).exp()).into())
        .re;
    Ok(value.unless(x.eq(0.0), f64::INFINITY).to(given.class()).into())
}
