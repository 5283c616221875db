//! Smooths the product of two volumes by a sampled Gaussian that wraps around, and whose weights add up to 1.
//!
//! A narrow one is summed along each dimension, which on a GPU moves under half the bytes that transforms do.

use std::f64::consts::PI;

use super::filters::Bank;
use super::riesz::Signal;
use crate::engine::programs::{Table, word};
use crate::engine::{Array, Engine, Overlap};
use crate::error::Result;
use crate::ir::Val;
use crate::ops::Num;
use crate::types::Class::Uint32;
use crate::types::{Scalar, Shape};

/// The results along a line that one thread sums, and the most neighbours on each side of one.
const RUN: usize = 16;
const LONGEST_REACH: usize = 20;
/// Below this deviation, a neighbour's weight is under 1e-21.
const LEAST_DEVIATION: f64 = 0.1;

pub(super) enum Smoothing {
    /// The weights from the middle out.
    Summed(Vec<f64>),
    /// One factor of a half spectrum for each dimension. They also make up for the unscaled transforms.
    Transformed(Vec<Array>),
}

/// The sum of the continuous Gaussian's aliases.
fn response(sigma: f64, frequency: f64) -> f64 {
    if sigma < LEAST_DEVIATION {
        return 1.0;
    }
    let reach = (1.5 / sigma).ceil() as i32 + 1;
    let alias = |f: f64| (-2.0 * (PI * f * sigma).powi(2)).exp();
    let sum = |f: f64| (-reach..=reach).map(|k| alias(f + f64::from(k))).sum::<f64>();
    sum(frequency) / sum(0.0)
}

/// Sums a run along the middle dimension of inner × length × outer, for a row that wraps around too.
/// The operands are named below; then come the start of each factor in the first table, and the weights.
fn summing<'b>(&factors: &usize, v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let [row, run, page, inner, length, margin] = std::array::from_fn(|k| v[k].re);
    let (starts, weights) = v[6..].split_at(factors);
    let wrapped = |place: Val<'b>, period: Val<'b>| place.unless(place.ge(period), place - period);
    let (reach, first, size) =
        (weights.len() - 1, run.wrapping_mul(RUN as f64), inner.wrapping_mul(length));
    let line = page.wrapping_mul(size) + wrapped(wrapped(row + inner - margin, inner), inner);
    let mut offset = wrapped(first + length - reach as f64, length).wrapping_mul(inner).to(Uint32);
    let starts: Vec<Val> = starts.iter().map(|start| (start.re + line).to(Uint32)).collect();
    let (step, end) = (inner.to(Uint32), size.to(Uint32));
    let mut sums = [weights[0].re.literal(0.0); RUN];
    for place in 0..RUN + 2 * reach {
        let read = starts.iter().map(|start| tables[0].at(start.wrapping_add(offset)).re);
        let value = read.reduce(|a, b| a * b).expect("there is a factor");
        for (k, sum) in sums.iter_mut().enumerate() {
            if let Some(weight) = weights.get(place.abs_diff(k + reach)) {
                *sum = value.mul_add(weight.re, *sum);
            }
        }
        offset = offset.wrapping_add(step);
        offset = offset.unless(offset.eq(end), 0.0);
    }
    let pitch = inner + margin + margin;
    let target = (page.wrapping_mul(length) + first).wrapping_mul(pitch) + row;
    for (k, sum) in sums.into_iter().enumerate() {
        let place = target.wrapping_add(pitch.wrapping_mul(k as f64));
        row.builder()
            .when(first.wrapping_add(k as f64).lt(length), || tables[1].set(place, sum.into()));
    }
    Vec::new()
}

impl Smoothing {
    pub fn new(engine: &Engine, bank: &Bank, sigma: f64) -> Result<Self> {
        let deviations = (-2.0 * bank.class.epsilon().ln()).sqrt();
        let reach = 2 * ((sigma * deviations / 2.0).ceil() as usize).clamp(1, LONGEST_REACH);
        let is_large = bank.extents.iter().all(|&extent| extent >= reach.max(RUN));
        let fits = 4 * bank.extents.iter().product::<usize>() <= u32::MAX as usize;
        if engine.gpu.is_some() && reach <= LONGEST_REACH && is_large && fits {
            let weight = |k: usize| (-0.5 * (k as f64 / sigma.max(LEAST_DEVIATION)).powi(2)).exp();
            let total = 1.0 + 2.0 * (1..=reach).map(weight).sum::<f64>();
            return Ok(Self::Summed((0..=reach).map(|k| weight(k) / total).collect()));
        }
        let factor = |(d, &extent): (usize, &usize)| {
            let frequency = |bin: usize| bin.min(extent - bin) as f64 / extent as f64;
            let response = |bin| response(sigma, frequency(bin)) / extent as f64;
            let values: Vec<f64> = (0..bank.bins()[d]).map(response).collect();
            engine.upload_floats(bank.class, Shape::scalar().with_extent(d, values.len())?, &values)
        };
        bank.extents.iter().enumerate().map(factor).collect::<Result<_>>().map(Self::Transformed)
    }

    /// Of two of the volumes that lie one after another in `planes`.
    pub fn of_product(
        &self,
        engine: &Engine,
        signal: &Signal,
        planes: &Array,
        pair: [usize; 2],
    ) -> Result<Array> {
        match self {
            Self::Summed(weights) => {
                let [rows, columns, pages] = [0, 1, 2].map(|d| signal.shape.extent(d));
                let (reach, starts) = (weights.len() - 1, pair.map(|k| k * signal.shape.count()));
                let deep =
                    summed(engine, (planes, &starts), [rows * columns, pages, 1], 0, weights)?;
                let wide = summed(engine, (&deep, &[0]), [rows, columns, pages], reach, weights)?;
                let taps: Vec<f64> = weights[1..].iter().rev().chain(weights).copied().collect();
                let taps = engine.upload_floats(signal.class, Shape::new([taps.len()])?, &taps)?;
                engine.convolve(&wide, &taps, Overlap::Valid)
            }
            Self::Transformed(responses) => {
                let [a, b] = pair.map(|k| engine.part(planes, 4, k..k + 1));
                let half = signal.half_spectrum(engine, &engine.apply("times", &[&a?, &b?])?)?;
                let smoothed = responses
                    .iter()
                    .try_fold(half, |half, one| engine.apply("times", &[&half, one]))?;
                signal.values(engine, smoothed)
            }
        }
    }
}

/// A matrix with a column for each place along the length, and `margin` more rows at each end.
fn summed(
    engine: &Engine,
    (source, starts): (&Array, &[usize]),
    [inner, length, outer]: [usize; 3],
    margin: usize,
    weights: &[f64],
) -> Result<Array> {
    let (class, pitch) = (source.dtype().class, inner + 2 * margin);
    let result = engine.unwritten(class.into(), Shape::new([pitch, length * outer])?)?;
    let grid = Shape::new([pitch, length.div_ceil(RUN), outer])?;
    let mut operands = (0..3).map(|d| Array::coordinates(&grid, d)).collect::<Result<Vec<_>>>()?;
    operands.extend([inner, length, margin].iter().chain(starts).copied().map(word));
    operands.extend(weights.iter().map(|&weight| Array::scalar(Scalar::from_f64(class, weight))));
    let operands: Vec<&Array> = operands.iter().collect();
    engine.run_program("orient3", &operands, &[source, &result], &starts.len(), summing)?;
    Ok(result)
}
