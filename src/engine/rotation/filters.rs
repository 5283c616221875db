//! Multiplies half spectra by the Riesz filters, whose squares add up to 1 at every frequency but 0.
//!
//! Along an even size the highest frequency has no sign, so a filter cannot be odd in it. Such
//! channels are dropped there and the others scaled up, and the transform stays real and tight.

use std::f64::consts::FRAC_PI_2;

use super::space::{powers, root_factorial};
use super::{Batch, cached, dot, parameters};
use crate::backend::Stage;
use crate::backend::steering::root_binomials;
use crate::engine::{Along, Array, Engine, Reduction};
use crate::error::Result;
use crate::ir::{Builder, Val};
use crate::ops::Num;
use crate::types::Class::{self, Double, Uint64};
use crate::types::{Layout, Scalar, Shape};

/// Up to here one thread does all the channels of a frequency.
const MAX_ORDER_IN_REGISTERS: usize = 32;
/// The first uniforms are the gain and the window.
const WINDOW_SLOTS: usize = 4;

/// A weight that depends on the radius alone: sin(pi/2 log2(scale * radius)), which rises from 0 at 1,
/// is 1 at 2 and falls to 0 at 4. The argument is kept within `flat_outside`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub scale: f64,
    pub flat_outside: [f64; 2],
}

/// The filters of one order, for a signal or a band of it.
#[derive(Clone)]
pub(super) struct Bank {
    pub order: usize,
    pub class: Class,
    /// Of the transformed dimensions.
    pub extents: Vec<usize>,
    /// The whole signal's extents, in which frequencies are counted.
    pub periods: Vec<usize>,
    /// With none, all passes but the mean.
    pub window: Option<Window>,
    pub gain: f64,
    /// Whether a volume's odd orders keep the waves that have no signed frequency, which no turn steers.
    pub is_tight: bool,
}

/// The powers of each channel, and its weight.
fn channels(rank: usize, order: usize) -> Vec<(Vec<usize>, f64)> {
    if rank == 2 {
        return (0..=order).map(|n| vec![n, order - n]).zip(root_binomials(order)).collect();
    }
    let weight = |n| root_factorial([order, 0, 0]) / root_factorial(n);
    powers(order).into_iter().map(|n| (n.to_vec(), weight(n))).collect()
}

/// For each dimension, whether channels that are odd in it are dropped; and whether the filters are
/// made real at an odd order.
fn unsigned_rule<'b>(frequency: &[Val<'b>], keeps_stranded: bool) -> (Vec<Val<'b>>, Val<'b>) {
    let unsigned: Vec<Val> = frequency.iter().map(|f| f.eq(0.5)).collect();
    if let [y, x] = unsigned[..] {
        return (vec![x & !y, y], x | y);
    }
    // With no signed frequency left, an odd order would keep no channel.
    let keeps = frequency[0].builder().truth(keeps_stranded);
    let stranded = frequency.iter().fold(keeps, |all, f| all & (f.eq(0.5) | f.eq(0.0)));
    (unsigned.into_iter().map(|one| one & !stranded).collect(), stranded)
}

/// Of a bin, in cycles for each element of a whole signal that has `period` of them.
fn frequency<'b>(bin: Val<'b>, [extent, period, unit]: [Val<'b>; 3]) -> Val<'b> {
    let (class, twice) = (unit.class(), bin.wrapping_add(bin));
    let cycles = bin.to(class).unless(twice.gt(extent), -(extent - bin).to(class));
    let highest_signed = 0.5 * (1.0 - class.epsilon());
    (cycles * unit).min(highest_signed).unless(twice.eq(period), 0.5)
}

fn radius<'b>(frequency: &[Val<'b>]) -> Val<'b> {
    frequency[1..].iter().fold(frequency[0] * frequency[0], |sum, &f| f.mul_add(f, sum)).sqrt()
}

/// Each channel's filter over (-i)^N, before its squares are made to add up to 1.
fn directional<'b>(direction: &[Val<'b>], drops_odd: &[Val<'b>], order: usize) -> Vec<Val<'b>> {
    let ladder = |(&u, &drops): (&Val<'b>, &Val<'b>)| {
        let (mut powers, square) = (vec![u.literal(1.0), u.unless(drops, 0.0)], u * u);
        (2..=order).for_each(|n| powers.push(powers[n - 2] * square));
        powers
    };
    let ladders: Vec<Vec<Val>> = direction.iter().zip(drops_odd).map(ladder).collect();
    let filter = |(powers, weight): (Vec<usize>, f64)| {
        let factors = powers.into_iter().zip(&ladders).filter(|&(n, _)| n > 0);
        factors.fold(direction[0].literal(weight), |product, (n, ladder)| product * ladder[n])
    };
    channels(direction.len(), order).into_iter().map(filter).collect()
}

fn gain_at<'b>(radius: Val<'b>, has_window: bool) -> Val<'b> {
    let [gain, scale, low, high]: [Val; WINDOW_SLOTS] =
        std::array::from_fn(|slot| radius.builder().uniform(radius.class(), slot));
    if !has_window {
        return gain.unless(radius.eq(0.0), 0.0);
    }
    let place = (radius * scale).max(low).min(high);
    let share = (place.ln() * (FRAC_PI_2 / 2f64.ln())).sin();
    gain * share.unless(place.eq(2.0), 1.0).unless(place.ge(4.0), 0.0)
}

/// One frequency: from a value to its channels, or back by the adjoint.
fn program(builder: &Builder, form: (usize, usize, Class, [bool; 3])) -> Vec<Val<'_>> {
    let (rank, order, class, [has_window, is_tight, inverse]) = form;
    let along = |d: usize| {
        let slot = |(k, class)| builder.uniform(class, WINDOW_SLOTS + 3 * d + k);
        frequency(builder.parameter(Uint64), [(0, Uint64), (1, Uint64), (2, class)].map(slot))
    };
    let frequency: Vec<Val> = (0..rank).map(along).collect();
    let (radius, (drops_odd, is_made_real)) =
        (radius(&frequency), unsigned_rule(&frequency, is_tight && order % 2 == 1));
    let inverse_radius = (1.0 / radius).unless(radius.eq(0.0), 0.0);
    let direction: Vec<Val> = frequency.iter().map(|&f| f * inverse_radius).collect();
    // At the mean that lets a NaN through.
    let is_made_real = is_made_real | radius.eq(0.0);
    let filters = directional(&direction, &drops_odd, order);
    let energy = dot(filters.iter().map(|&h| (h, h))).expect("every order has a channel");
    let size = (gain_at(radius, has_window) / energy.sqrt()).unless(energy.eq(0.0), 0.0);
    let size = if order / 2 % 2 == 0 { size } else { -size };
    let scaled = |[re, im]: [_; 2]| {
        let [re, im]: [Val; 2] = [size * re, size * im];
        match (order % 2, inverse) {
            (0, _) => [re, im],
            (_, false) => [im.unless(is_made_real, re), (-re).unless(is_made_real, im)],
            (_, true) => [(-im).unless(is_made_real, re), re.unless(is_made_real, im)],
        }
    };
    let values = parameters(builder, class, 2 * if inverse { filters.len() } else { 1 });
    if inverse {
        let sum = |part: usize| dot(values[part..].iter().step_by(2).copied().zip(filters.clone()));
        return scaled([0, 1].map(|part| sum(part).expect("every order has a channel"))).into();
    }
    let value = scaled([values[0], values[1]]);
    filters.iter().flat_map(|&h| value.map(|part| part * h)).collect()
}

/// One filter of a picture, at any order.
fn high_order_filter<'b>(v: &[Num<'b>]) -> Num<'b> {
    let [y, x, n, order, weight] = std::array::from_fn(|k| v[k].re.to(Double));
    let (radius, (drops_odd, is_made_real)) = (radius(&[y, x]), unsigned_rule(&[y, x], true));
    let (y, x, is_even) = (y / radius, x / radius, |k: Val<'b>| (k * 0.5).is_whole());
    let energy = ((1.0 + (y * y - x * x).abs().pow(order)) * 0.5).unless(!is_made_real, 1.0);
    let is_dropped = (drops_odd[0] & !is_even(n)) | (drops_odd[1] & !is_even(order - n));
    let size = weight * y.pow(n) * x.pow(order - n) / energy.sqrt();
    let size = size
        .unless(!is_even((order * 0.5).floor()), -size)
        .unless(is_dropped | radius.eq(0.0), 0.0);
    let is_real = is_even(order) | is_made_real;
    Num::complex(size.unless(!is_real, 0.0), (-size).unless(is_real, 0.0))
}

impl Bank {
    pub fn channel_count(&self) -> usize {
        channels(self.extents.len(), self.order).len()
    }

    /// The extents of a half spectrum.
    pub fn bins(&self) -> Vec<usize> {
        [&[self.extents[0] / 2 + 1], &self.extents[1..]].concat()
    }

    /// What [`frequency`] needs to know of a dimension.
    fn sampling(&self, dimension: usize) -> [Scalar; 3] {
        let (extent, period) = (self.extents[dimension], self.periods[dimension]);
        let whole = |count: usize| Scalar::from_bits(Uint64, count as u64);
        [whole(extent), whole(period), Scalar::from_f64(self.class, 1.0 / period as f64)]
    }

    /// The shape with these extents first, then a stack's, then the channels.
    pub fn shape(extents: &[usize], stack: usize, channels: usize) -> Result<Shape> {
        Shape::new([extents, &[stack, channels]].concat())
    }

    fn multiplied(&self, engine: &Engine, half: &Array, inverse: bool) -> Result<Array> {
        let (bins, rank, class) = (self.bins(), self.extents.len(), self.class);
        let (stack, count) = (half.shape().extent(rank), self.channel_count());
        let (read, written) = if inverse { (count, 1) } else { (1, count) };
        let mut batch = Batch::new(engine, "riesz", class, half.count() / read);
        let grid = Self::shape(&bins, stack, 1)?;
        (0..rank).for_each(|d| batch.read_indices(Layout::coordinate(&grid, d)));
        batch.read_complex_planes(half, read)?;
        let result = batch.write_complex(Self::shape(&bins, stack, written)?, written)?;
        let window =
            self.window.map_or([0.0; 3], |w| [w.scale, w.flat_outside[0], w.flat_outside[1]]);
        let uniforms = [self.gain].into_iter().chain(window);
        let uniforms = uniforms.map(|value| Scalar::from_f64(class, value));
        let uniforms = uniforms.chain((0..rank).flat_map(|d| self.sampling(d)));
        let uniforms = uniforms.map(|value| value.bits[0]).collect();
        let form = (rank, self.order, class, [self.window.is_some(), self.is_tight, inverse]);
        batch
            .run(Stage { uniforms, ..cached(("riesz", form), |builder| program(builder, form)) })?;
        Ok(result)
    }

    fn high_order_filters(&self, engine: &Engine) -> Result<Array> {
        let along = |d: usize| {
            let bins = Array::positions(&Shape::scalar().with_extent(d, self.bins()[d])?)?;
            let [extent, period, unit] = self.sampling(d).map(Array::scalar);
            engine.formula("riesz", &[&bins, &extent, &period, &unit], |v| {
                frequency(v[0].re, [v[1].re, v[2].re, v[3].re]).into()
            })
        };
        let channels = Shape::scalar().with_extent(3, self.order + 1)?;
        let weights = engine.upload_floats(Double, channels, &root_binomials(self.order))?;
        let operands = [
            &along(0)?,
            &along(1)?,
            &Array::coordinates(weights.shape(), 3)?,
            &Array::number(self.order as f64),
            &weights,
        ];
        engine.cast(&engine.formula("riesz", &operands, high_order_filter)?, self.class)
    }

    /// The coefficients of a stack of half spectra, in the form of [`Bank::shape`].
    pub fn analyse(&self, engine: &Engine, half: &Array) -> Result<Array> {
        let spectra = if self.order > MAX_ORDER_IN_REGISTERS {
            let windowed = Self { order: 0, ..self.clone() }.multiplied(engine, half, false)?;
            engine.apply("times", &[&windowed, &self.high_order_filters(engine)?])?
        } else {
            self.multiplied(engine, half, false)?
        };
        engine.unscaled_signal(spectra, self.extents[0], self.extents.len())
    }

    /// The adjoint of [`Bank::analyse`]. Nothing else refers to its result.
    pub fn synthesise(&self, engine: &Engine, coefficients: &Array) -> Result<Array> {
        let spectra = engine.rows_of_spectrum(coefficients, self.extents.len())?;
        if self.order <= MAX_ORDER_IN_REGISTERS {
            return self.multiplied(engine, &spectra, true);
        }
        let filters = self.high_order_filters(engine)?;
        let terms = engine.formula("iriesz", &[&spectra, &filters], |v| v[0] * v[1].conjugate())?;
        let sum = engine.total(Reduction::Sum, &terms, &Along::Dimensions(vec![3]))?;
        Self { order: 0, ..self.clone() }.multiplied(engine, &sum, true)
    }
}
