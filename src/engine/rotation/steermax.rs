//! The angle at which a template responds most.
//!
//! The response is a trigonometric polynomial of degree N. It is sampled at 4N angles, and by
//! Bernstein's inequality the sample nearest the global maximum is at least cos(pi/8) of the
//! largest. Every such sample is refined by Newton's method inside its own cell.

use std::f64::consts::{FRAC_PI_2, PI};

use super::harmonics::{Basis, Phase, multiples};
use super::steer::order_and_pixels;
use super::{Batch, cached, class_of, dot, parameters, require_order};
use crate::backend::Stage;
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::ir::{Builder, Primitive, Repeat, Val, Var};
use crate::types::Class::{self, Single, Uint32};
use crate::types::Scalar;

/// The harmonics of a pixel stay in registers.
const MAX_ORDER: usize = 32;
/// A little under cos(pi/8), because the samples are taken in single.
const CANDIDATE_SHARE: f64 = 0.923;
/// Samples past this many are judged against the largest so far, to spare registers. That can only add candidates.
const SAMPLES_KEPT: usize = 32;
/// In sample spacings. Cells overlap, so that no maximum is on the edge of both.
const HALF_CELL: f64 = 0.53;
/// Only a maximum with no curvature needs this many.
const MAX_STEPS: f64 = 16.0;

/// The response is the sum of `cos * cos(k theta) + sin * sin(k theta)`.
#[derive(Clone, Copy)]
struct Harmonic<'b> {
    k: usize,
    cos: Val<'b>,
    sin: Val<'b>,
}

/// The harmonics, scaled to at most 1 in all so that single cannot overflow, and their scale.
fn harmonics<'b>(channels: &[Val<'b>], template: &[Val<'b>]) -> (Vec<Harmonic<'b>>, Val<'b>) {
    let order = channels.len() - 1;
    let (u, t) = (Basis::new(order).components(channels), template);
    let harmonic = |j: usize| match order - j {
        other if other == j => Harmonic { k: 0, cos: u[j] * t[j], sin: u[j].literal(0.0) },
        other => Harmonic {
            k: j - other,
            cos: u[j].mul_add(t[j], u[other] * t[other]),
            sin: u[other].mul_add(t[j], -(u[j] * t[other])),
        },
    };
    let raw: Vec<Harmonic> = (order.div_ceil(2)..=order).map(harmonic).collect();
    let scale = raw.iter().fold(u[0].literal(0.0), |sum, h| sum + h.cos.abs() + h.sin.abs());
    // The inverse of a subnormal would overflow.
    let scale = scale.unless(
        scale.lt(if scale.class() == Single { 1e-37 } else { 1e-300 }),
        if scale.class() == Single { 1e-37 } else { 1e-300 },
    );
    let inverse = 1.0 / scale;
    (
        raw.into_iter()
            .map(|h| Harmonic { k: h.k, cos: h.cos * inverse, sin: h.sin * inverse })
            .collect(),
        scale,
    )
}

/// A bit for each candidate, where bit b is the angle (b + 1 - 2N) h. The harmonics are single.
fn candidates<'b>(builder: &'b Builder, rough: &[Harmonic<'b>], order: usize) -> Cells<'b> {
    let (zero, quarter) = (builder.number(Single, 0.0), 2 * order);
    let mut words = vec![builder.number(Uint32, 0.0); (4 * order).div_ceil(32)];
    let mut judge = |bit: usize, sample: Val<'b>, largest: Val<'b>| {
        let word = &mut words[bit / 32];
        *word = word
            .unless(sample.gt(largest * CANDIDATE_SHARE), *word | f64::from(1u32 << (bit % 32)));
    };
    // Coarse steps come first, so that the largest so far is soon near the largest.
    let mut steps: Vec<usize> = (0..=quarter).collect();
    steps.sort_by_key(|step| std::cmp::Reverse(step.trailing_zeros()));
    let (mut largest, mut kept) = (zero, Vec::new());
    for step in steps {
        let phase = |h: &Harmonic| (h.k * step % (8 * order)) as f64 * PI / (4 * order) as f64;
        let even = dot(rough.iter().map(|h| (h.cos, zero.literal(phase(h).cos())))).unwrap_or(zero);
        let odd =
            dot(rough.iter().filter(|h| h.k > 0).map(|h| (h.sin, zero.literal(phase(h).sin()))))
                .unwrap_or(zero);
        let mirror = (step > 0 && step < quarter).then(|| (quarter - 1 - step, even - odd));
        for (bit, sample) in [(quarter - 1 + step, even + odd)]
            .into_iter()
            .chain(mirror)
            .map(|(bit, sample)| (bit, sample.abs()))
        {
            largest = largest.max(sample);
            if kept.len() < SAMPLES_KEPT {
                kept.push((bit, sample))
            } else {
                judge(bit, sample, largest)
            }
        }
    }
    kept.into_iter().for_each(|(bit, sample)| judge(bit, sample, largest));
    Cells { words, largest_sample: largest, only: None }
}

/// Clears the lowest bit that is set, and returns its number.
fn take_candidate<'b>(words: &[Var<'b>], class: Class) -> Val<'b> {
    let builder = words[0].get().builder();
    let (mut found, mut number) = (builder.truth(false), builder.number(Class::Uint64, 0.0));
    for (index, var) in words.iter().enumerate() {
        let word = var.get();
        let (rest, here) = (word & (word - 1.0), word.ne(0.0) & !found);
        let exponent = (word ^ rest).to(Class::Double).apply(Primitive::Bits) >> 52.0;
        number = number.unless(here, exponent.with(Primitive::WrappingAdd, (32 * index) as f64));
        var.set(word.unless(here, rest));
        found = found | here;
    }
    number.to(class) - 1023.0
}

/// The cosine and sine of an angle within 2, by their series: no reduction is needed, and it is
/// half the work of the library's two calls.
fn small_phase(angle: Val) -> Phase {
    let (terms, square) = (if angle.class() == Single { 8 } else { 12 }, angle * angle);
    let series = |first: usize| {
        let coefficient = |term: usize| {
            (1..=2 * term + first)
                .fold(if term.is_multiple_of(2) { 1.0 } else { -1.0 }, |c, n| c / n as f64)
        };
        (0..terms - 1).rev().fold(angle.literal(coefficient(terms - 1)), |sum, term| {
            sum.mul_add(square, coefficient(term))
        })
    };
    (series(0), series(1) * angle)
}

/// The response and its first two derivatives.
fn response<'b>(harmonics: &[Harmonic<'b>], angle: Val<'b>, order: usize) -> [Val<'b>; 3] {
    let phases = multiples(small_phase(angle), order);
    harmonics.iter().fold([angle.literal(0.0); 3], |[f, slope, curve], h| {
        let ((cos, sin), k) = (phases[h.k], h.k as f64);
        if h.k == 0 {
            return [f + h.cos, slope, curve];
        }
        let (term, turned) = (h.cos.mul_add(cos, h.sin * sin), h.sin.mul_add(cos, -(h.cos * sin)));
        [f + term, turned.mul_add(k, slope), term.mul_add(-k * k, curve)]
    })
}

/// The cells to search.
struct Cells<'b> {
    words: Vec<Val<'b>>,
    largest_sample: Val<'b>,
    /// Where the condition holds, the only cell is centred on this angle.
    only: Option<(Val<'b>, Val<'b>)>,
}

struct Peak<'b> {
    angle: Val<'b>,
    /// The signed response.
    value: Val<'b>,
    /// Whether it is sharp, and ahead of all others by more than single's rounding.
    clear: Val<'b>,
}

/// Searches in single, which is several times cheaper. For doubles that only picks the peak to
/// refine, unless it is too close to call.
fn best_peak<'b>(builder: &'b Builder, harmonics: &[Harmonic<'b>], order: usize) -> Peak<'b> {
    let rough: Vec<Harmonic> = harmonics
        .iter()
        .map(|h| Harmonic { k: h.k, cos: h.cos.to(Single), sin: h.sin.to(Single) })
        .collect();
    let cells = candidates(builder, &rough, order);
    let peak = search(builder, &rough, &cells, order);
    if harmonics[0].cos.class() == Single {
        return peak;
    }
    let words = cells
        .words
        .iter()
        .enumerate()
        .map(|(k, word)| word.unless(peak.clear, f64::from(k == 0)))
        .collect();
    search(
        builder,
        harmonics,
        &Cells { words, only: Some((peak.clear, peak.angle.to(Class::Double))), ..cells },
        order,
    )
}

/// One flat loop takes a Newton step or moves to the next cell, so that lanes with different
/// candidates still run together.
fn search<'b>(
    builder: &'b Builder,
    harmonics: &[Harmonic<'b>],
    cells: &Cells<'b>,
    order: usize,
) -> Peak<'b> {
    let (class, degree) = (harmonics[0].cos.class(), order as f64);
    let (spacing, epsilon) = (PI / (4.0 * degree), class.epsilon());
    let words: Vec<Var> = cells.words.iter().map(|&word| builder.var(word)).collect();
    let bound = cells.largest_sample.to(class) * (1.0 / CANDIDATE_SHARE);
    let tie = bound * (4.0 * (degree + 2.0) * epsilon);
    let [angle, low, high, steps, best_angle, best_value] =
        [(); 6].map(|()| builder.var(builder.number(class, 0.0)));
    let [best_score, runner_up] = [(); 2].map(|()| builder.var(builder.number(class, -1.0)));
    let sharp = builder.var(builder.truth(false));
    builder.block(Repeat::Bounded, |done| {
        builder.when(steps.get().eq(0.0), || {
            builder.exit_if(
                words
                    .iter()
                    .fold(builder.number(Uint32, 0.0), |any, word| any | word.get())
                    .eq(0.0),
                done,
            );
            let centre = (take_candidate(&words, class) + (1.0 - 2.0 * degree)) * spacing;
            let centre = cells.only.map_or(centre, |(applies, only)| centre.unless(applies, only));
            angle.set(centre);
            low.set(centre - HALF_CELL * spacing);
            high.set(centre + HALF_CELL * spacing);
        });
        let (at, first) = (angle.get(), steps.get().eq(0.0));
        let [value, slope, curve] = response(harmonics, at, order);
        let (slope, curve) =
            (slope.unless(value.lt(0.0), -slope), curve.unless(value.lt(0.0), -curve));
        let rising = slope.gt(0.0);
        let (from, to) = (low.get().unless(rising, at), high.get().unless(!rising, at));
        let newton = at - slope / curve;
        let inside = curve.lt(0.0) & newton.ge(from) & newton.le(to);
        let next =
            ((from + to) * 0.5).unless(first, from.unless(rising, to)).unless(inside, newton);
        let level = slope.abs().le(tie * degree);
        let close = inside & (newton - at).abs().lt(epsilon.sqrt() / (4.0 * degree));
        let converged = level | close;
        // With the third derivative bounded, so steep a sample has no maximum in its cell.
        let reach = HALF_CELL * spacing;
        let barren = first
            & slope.abs().gt(curve.abs() * reach + bound * (degree.powi(3) * reach * reach / 2.0));
        let finished = converged | barren | from.ge(to) | steps.get().ge(MAX_STEPS);

        let found = at.unless(close & curve.lt(-tie * (degree * degree)), newton);
        let (over, under) = (
            found.gt(FRAC_PI_2 * (1.0 + 8.0 * epsilon)),
            found.lt(-FRAC_PI_2 * (1.0 - 8.0 * epsilon)),
        );
        let (wraps, found) =
            (over | under, found.unless(over, found - PI).unless(under, found + PI).min(FRAC_PI_2));
        // A point that is no maximum counts only if it beats every maximum beyond rounding.
        let score = value.abs().unless(!converged, value.abs() - tie * 3.0);
        let nearer_zero = (found.abs() - found * (64.0 * epsilon).sqrt())
            .lt(best_angle.get().abs() - best_angle.get() * (64.0 * epsilon).sqrt());
        let better =
            score.gt(best_score.get() + tie) | (score.ge(best_score.get() - tie) & nearer_zero);
        let elsewhere = (finished | first) & (found - best_angle.get()).abs().gt(0.02 * spacing);
        runner_up.set(
            runner_up.get().unless(elsewhere, runner_up.get().max(score.min(best_score.get()))),
        );
        builder.when((finished | first) & better, || {
            sharp.set(converged & curve.lt(bound * (-1e-3 * degree * degree)));
            best_score.set(score);
            best_angle.set(found);
            best_value.set(if order % 2 == 1 { value.unless(wraps, -value) } else { value });
        });
        angle.set(next);
        low.set(from);
        high.set(to);
        steps.set((steps.get() + 1.0).unless(finished, 0.0));
    });
    let clear = sharp.get() & runner_up.get().lt(best_score.get() - tie * 8.0);
    Peak { angle: best_angle.get(), value: best_value.get(), clear }
}

impl Engine {
    /// The angle, the magnitude and the signed response. `template` has a weight for each
    /// channel, or is one channel's number.
    pub fn steermax(
        &self,
        channels: &Array,
        template: &[f64],
        wanted: usize,
    ) -> Result<Vec<Array>> {
        let ((order, pixels), class) = (order_and_pixels(channels)?, class_of(&[channels]));
        require_order(order, MAX_ORDER)?;
        let weights = match *template {
            [channel] if (1..=order + 1).any(|n| n as f64 == channel) => {
                (1..=order + 1).map(|n| f64::from(n as f64 == channel)).collect()
            }
            [channel] => fail!(
                Index,
                "there is no channel {}; order {order} has {}.",
                Scalar::double(channel),
                order + 1
            ),
            _ if template.len() == order + 1 => template.to_vec(),
            _ => fail!(
                Size,
                "the template has {} weights, and the array {} channels in its last dimension.",
                template.len(),
                order + 1
            ),
        };
        let (basis, wanted) = (Basis::new(order), wanted.clamp(1, 3));
        let component = |j| {
            Scalar::from_f64(
                class,
                weights.iter().enumerate().map(|(n, weight)| weight * basis.entry(j, n)).sum(),
            )
            .bits[0]
        };
        let program = cached(("steermax", order, class, wanted), |builder| {
            let template: Vec<Val> = (0..=order).map(|slot| builder.uniform(class, slot)).collect();
            let (harmonics, scale) = harmonics(&parameters(builder, class, order + 1), &template);
            let Peak { angle, value, .. } = best_peak(builder, &harmonics, order);
            [angle, value.abs() * scale, value * scale][..wanted]
                .iter()
                .map(|result| result.unless(!scale.is_finite(), f64::NAN))
                .collect()
        });
        let mut batch = Batch::new(self, "steermax", class, pixels.count());
        batch.read_planes(channels, order + 1)?;
        let results = (0..wanted).map(|_| batch.write(pixels.clone(), 1)).collect::<Result<_>>()?;
        batch.run(Stage { uniforms: (0..=order).map(component).collect(), ..program })?;
        Ok(results)
    }
}
