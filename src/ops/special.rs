//! Special functions of real arguments.

use std::f64::consts::{PI, SQRT_2, TAU};

use super::maths::floating_pair;
use super::{Call, Num};
use crate::error::{ErrorKind, Result};
use crate::ir::{Primitive, Repeat, Val};
use crate::types::Class::Double;
use crate::types::Dialect;

type Outcome<'b> = Result<Num<'b>>;

/// Past this, a loop would take too long.
const LARGEST_SHAPE: f64 = 1e10;

/// A function of a value, a mean and a standard deviation, all of one floating class.
pub type Distribution = for<'b> fn(&[Num<'b>]) -> Num<'b>;

pub fn distribution(name: &str) -> Option<Distribution> {
    match name {
        "normcdf" => Some(normal_probability),
        "normpdf" => Some(normal_density),
        "norminv" => Some(normal_quantile),
        _ => None,
    }
}

fn is_proper<'b>(v: &[Num<'b>]) -> Val<'b> {
    v[1].re.is_finite() & v[2].re.gt(0.0) & v[2].re.is_finite()
}

fn normal_probability<'b>(v: &[Num<'b>]) -> Num<'b> {
    let [x, mean, deviation] = [v[0].re, v[1].re, v[2].re];
    let below = ((mean - x) / deviation / SQRT_2).apply(Primitive::Erfc) * 0.5;
    below.unless(deviation.eq(0.0) & x.eq(mean), 1.0).unless(deviation.lt(0.0), f64::NAN).into()
}

pub fn normal_upper_tail<'b>(v: &[Num<'b>]) -> Num<'b> {
    let above = normal_probability(&[v[1], v[0], v[2]]).re;
    above.unless(v[2].re.eq(0.0) & v[0].re.eq(v[1].re), 0.0).into()
}

fn normal_density<'b>(v: &[Num<'b>]) -> Num<'b> {
    let z = (v[0].re - v[1].re) / v[2].re;
    ((z * z * -0.5).exp() * TAU.sqrt().recip() / v[2].re).unless(!is_proper(v), f64::NAN).into()
}

fn normal_quantile<'b>(v: &[Num<'b>]) -> Num<'b> {
    let z = (v[0].re * 2.0).apply(Primitive::ErfcInverse) * -SQRT_2;
    (v[1].re + v[2].re * z).unless(!is_proper(v), f64::NAN).into()
}

/// With a mean of 0 and a deviation of 1.
pub(super) fn standard_normal<'b>(call: &Call<'b>) -> Outcome<'b> {
    let x = Num::from(call.reals()?.0).floating();
    let function = distribution(call.name).expect("the table names a distribution");
    Ok(function(&[x, x.re.literal(0.0).into(), x.re.literal(1.0).into()]))
}

pub(super) fn real_pair<'b>(call: &Call<'b>) -> Result<(Val<'b>, Val<'b>)> {
    call.reals()?;
    let (x, y) = floating_pair(call);
    Ok((x.re, y.re))
}

pub(super) fn refuse<'b>(call: &Call<'b>, outside: Val<'b>, message: &str, value: Val<'b>) {
    let message = format!("{}: {message}", call.name);
    value.builder().fail_if(outside, ErrorKind::Domain, &message, &[value]);
}

pub fn polynomial<'b>(x: Val<'b>, highest_first: &[f64]) -> Val<'b> {
    highest_first[1..].iter().fold(x.literal(highest_first[0]), |sum, &next| sum.mul_add(x, next))
}

pub(super) fn is_odd(whole: Val) -> Val {
    !(whole * 0.5).is_whole()
}

pub(super) fn sinc<'b>(call: &Call<'b>) -> Outcome<'b> {
    let angle = call.x.floating().map(|part| part * PI);
    let sine = super::maths::function(&Call { x: angle, ..*call }, Primitive::Sin)?;
    let ratio = (sine / angle).unless(!angle.is_nonzero(), angle.re.literal(1.0).into());
    Ok(if call.dialect == Dialect::Octave { ratio.to(Double) } else { ratio })
}

/// Ten steps of the recurrence bring any positive number to where the asymptotic series holds.
pub(super) fn digamma<'b>(call: &Call<'b>) -> Outcome<'b> {
    const SERIES: [f64; 7] = [
        1.0 / 12.0,
        -691.0 / 32760.0,
        1.0 / 132.0,
        -1.0 / 240.0,
        1.0 / 252.0,
        -1.0 / 120.0,
        1.0 / 12.0,
    ];
    let x = real_pair(call)?.0;
    let positive = x.unless(x.lt(0.0), 1.0 - x);
    // The product of the ten terms x + k is a polynomial in x (x + 9), so their reciprocals share a division.
    let (is_near, pair) = (positive.lt(10.0), positive * (positive + 9.0));
    let product = polynomial(pair, &[1.0, 60.0, 1308.0, 12176.0, 40320.0]) * pair;
    let slope = polynomial(pair, &[5.0, 240.0, 3924.0, 24352.0, 40320.0]);
    let steps = (positive.mul_add(2.0, 9.0) * slope / product).unless(!is_near, 0.0);
    let far = positive.unless(is_near, positive + 10.0);
    let inverse = 1.0 / far;
    let square = inverse * inverse;
    let value = far.ln() - inverse * 0.5 - square * polynomial(square, &SERIES) - steps;
    let reflected = || (value - PI / ((x - x.round()) * PI).apply(Primitive::Tan)).into();
    let value = Num::from(value).unless_rarely(x.lt(0.0), reflected).re;
    Ok(value.unless(x.le(0.0) & x.is_whole(), f64::NEG_INFINITY).into())
}

/// The logarithm of the beta function's magnitude, and whether each of its gammas is negative.
fn beta_parts<'b>(call: &Call<'b>) -> Result<(Val<'b>, [Val<'b>; 3])> {
    let (a, b) = real_pair(call)?;
    let arguments = [a, b, a + b];
    let [first, second, both] = arguments.map(|x| x.apply(Primitive::LogGamma));
    Ok((first + second - both, arguments.map(|x| x.lt(0.0) & !x.is_whole() & is_odd(x.floor()))))
}

pub(super) fn beta<'b>(call: &Call<'b>) -> Outcome<'b> {
    let (logarithm, [first, second, both]) = beta_parts(call)?;
    let size = logarithm.exp();
    Ok(size.unless(first ^ second ^ both, -size).into())
}

pub(super) fn log_beta<'b>(call: &Call<'b>) -> Outcome<'b> {
    let (logarithm, [first, second, both]) = beta_parts(call)?;
    let least = real_pair(call).map(|(a, b)| a.min(b))?;
    refuse(call, first | second | both, "the result for {} is complex.", least);
    Ok(logarithm.into())
}

/// `x^a * exp(-x) / gamma(a + 1)`. For a large shape, Stirling's series keeps its terms from cancelling.
fn poisson_term<'b>(x: Val<'b>, a: Val<'b>) -> Val<'b> {
    const STIRLING: [f64; 5] =
        [1.0 / 1188.0, -1.0 / 1680.0, 1.0 / 1260.0, -1.0 / 360.0, 1.0 / 12.0];
    let (builder, term) = (x.builder(), x.builder().declare(Double));
    // Outside the branch, the CPU works this out once for a shape that is a single number.
    let log_factorial = (a + 1.0).apply(Primitive::LogGamma);
    builder.branch(
        a.lt(20.0),
        || term.set((a * x.ln() - x - log_factorial).exp()),
        || {
            let excess = (x - a) / a;
            let logarithm = excess.ln_1p().unless(excess.lt(-0.5), (x / a).ln());
            let correction = polynomial(1.0 / (a * a), &STIRLING) / a;
            term.set((a * (logarithm - excess) - correction).exp() / (a * TAU).sqrt())
        },
    );
    term.get()
}

/// The lower and the upper regularised incomplete gamma function: a series below the mean, and
/// Legendre's continued fraction above it.
pub fn incomplete_gamma<'b>(x: Val<'b>, a: Val<'b>) -> [Val<'b>; 2] {
    let (class, builder) = (x.class(), x.builder());
    let (x, a) = (x.to(Double), a.to(Double));
    let refuse =
        |outside, message, value| builder.fail_if(outside, ErrorKind::Domain, message, &[value]);
    refuse(x.min(a).lt(0.0), "gammainc: it takes no negative number, such as {}.", x.min(a));
    refuse(a.gt(LARGEST_SHAPE), "gammainc: the shape may be at most 1e10, not {}.", a);
    let (is_low, one) = (x.lt(a + 1.0), x.literal(1.0));
    let [sum, term, k] = [one; 3].map(|start| builder.var(start));
    let series = |done| {
        term.set(term.get() * x / (a + k.get()));
        sum.set(sum.get() + term.get());
        k.set(k.get() + 1.0);
        builder.exit_if(!term.get().gt(sum.get() * (f64::EPSILON / 4.0)), done);
    };
    let fraction = || {
        let first = 1.0 / (x + 1.0 - a);
        let (below, above) = (builder.var(first), builder.var(x.literal(f64::INFINITY)));
        sum.set(first * a);
        builder.block(Repeat::Unbounded, |done| {
            let (top, bottom) = (k.get() * (a - k.get()), x + 1.0 - a + k.get() * 2.0);
            below.set(1.0 / (bottom + top * below.get()));
            above.set(bottom + top / above.get());
            let change = below.get() * above.get();
            sum.set(sum.get() * change);
            k.set(k.get() + 1.0);
            builder.exit_if(!(change - 1.0).abs().gt(2.0 * f64::EPSILON), done);
        });
    };
    builder.branch(is_low, || builder.block(Repeat::Unbounded, series), fraction);
    let (is_all, tail) = (a.eq(0.0) | x.is_infinite() & a.ge(0.0), sum.get() * poisson_term(x, a));
    let tails = [(tail.unless(!is_low, 1.0 - tail), 1.0), (tail.unless(is_low, 1.0 - tail), 0.0)];
    tails.map(|(tail, limit)| tail.unless(is_all, limit).to(class))
}

pub(super) fn lower_gamma<'b>(call: &Call<'b>) -> Outcome<'b> {
    real_pair(call).map(|(x, a)| incomplete_gamma(x, a)[0].into())
}

/// One step of Newton's method makes whole roots exact.
pub(super) fn real_root<'b>(call: &Call<'b>) -> Outcome<'b> {
    let (x, degree) = real_pair(call)?;
    let (size, n) = (x.abs(), degree.abs());
    refuse(call, degree.eq(0.0), "the degree may not be {}.", degree);
    refuse(
        call,
        x.lt(0.0) & !(n.is_whole() & is_odd(n)),
        "{} has a real root only of an odd degree.",
        x,
    );
    let root = size.pow(1.0 / n);
    let better = root - (root - size / root.pow(n - 1.0)) / n;
    let root = root.unless(n.is_whole() & better.is_finite(), better);
    let root = root.unless(x.lt(0.0), -root);
    Ok(root.unless(degree.lt(0.0), 1.0 / root).into())
}

pub(super) fn factorial<'b>(call: &Call<'b>) -> Outcome<'b> {
    let n = real_pair(call)?.0;
    refuse(call, !(n.is_whole() & n.ge(0.0)), "it takes whole numbers from 0 up, not {}.", n);
    let class = if call.dialect == Dialect::Octave { n.class() } else { call.x.numeric().class() };
    Ok((n + 1.0).apply(Primitive::Gamma).round().to(class).into())
}
