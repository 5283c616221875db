//! Smooths the product of two volumes by a sampled Gaussian that wraps around, and whose weights add up to 1.
//!
//! A narrow one is summed along each dimension, which on a GPU moves a third of the bytes that transforms do.

use std::f64::consts::PI;

use super::filters::Bank;
use super::riesz::Signal;
use crate::backend::tuned::{Job, LONGEST_REACH};
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::types::Shape;

/// A thinner volume would leave most of a kernel's threads idle.
const THINNEST_SUMMED: usize = 16;
/// Below this deviation, a neighbour's weight is under 1e-21.
const LEAST_DEVIATION: f64 = 0.1;

pub(super) enum Smoothing {
    /// The weights from the middle out.
    Summed(Array),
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

impl Smoothing {
    pub fn new(engine: &Engine, bank: &Bank, sigma: f64) -> Result<Self> {
        let deviations = (-2.0 * bank.class.epsilon().ln()).sqrt();
        let reach = 2 * ((sigma * deviations / 2.0).ceil() as usize).clamp(1, LONGEST_REACH);
        let is_large = bank.extents.iter().all(|&extent| extent >= reach.max(THINNEST_SUMMED));
        let fits = 4 * bank.extents.iter().product::<usize>() <= u32::MAX as usize;
        if engine.gpu.is_some() && reach <= LONGEST_REACH && is_large && fits {
            let weight = |k: usize| (-0.5 * (k as f64 / sigma.max(LEAST_DEVIATION)).powi(2)).exp();
            let total = 1.0 + 2.0 * (1..=reach).map(weight).sum::<f64>();
            let weights: Vec<f64> = (0..=reach).map(|k| weight(k) / total).collect();
            return engine
                .upload_floats(bank.class, Shape::new([reach + 1])?, &weights)
                .map(Self::Summed);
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
                let (class, reach) = (signal.class, weights.count() - 1);
                let extents = [0, 1, 2].map(|d| signal.shape.extent(d));
                let steps = [Some(pair.map(|k| k * signal.shape.count())), None];
                steps.into_iter().try_fold(planes.clone(), |source, factors| {
                    let result = engine.unwritten(class.into(), signal.shape.clone())?;
                    let job = Job::Smoothing { class, extents, reach, factors };
                    engine.run_tuned(job, &[&source, weights], &[&result]).map(|()| result)
                })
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
