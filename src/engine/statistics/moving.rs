//! Statistics of a window that slides along one dimension.

use super::window_median::{MOST_SORTED_ON_CPU, midpoint, ranked, sorted_in_registers};
use crate::engine::programs::{Lines, Table, for_each, repeat_for, word};
use crate::engine::{Array, Border, Engine, Nans, Output, Reduction};
use crate::error::Result;
use crate::ir::{Repeat, Val};
use crate::ops::compare::Extreme;
use crate::ops::{Local, Num};
use crate::types::Class::{Double, Uint32, Uint64};
use crate::types::{Scalar, Shape};

/// Past this width, two scans cost less than a walk over each window, and a median leaves a GPU's registers.
const WIDEST_WALKED: usize = 24;
const SHIFTS_PER_PASS: usize = 6;

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Statistic {
    Sum,
    Product,
    Mean,
    Extreme(Extreme),
    Median,
    Spread { of_sample: bool, is_root: bool },
}

#[derive(Clone, Copy)]
pub enum Ends {
    Shrink,
    Discard,
    Pad(Border),
}

#[derive(Clone, Copy)]
pub struct Window {
    pub before: usize,
    pub after: usize,
    pub ends: Ends,
    pub omits_nan: bool,
    /// Whether the results are doubles, whatever the array's class.
    pub widens: bool,
}

/// The operands are a line's start and stride, the place in it, the window's two sides and the line's length.
fn walking<'b>(
    &(statistic, omits_nan, repeat): &(Statistic, bool, Repeat),
    v: &[Num<'b>],
    tables: &[Table],
) -> Vec<Num<'b>> {
    let [start, stride, place, before, after, length] = std::array::from_fn(|k| v[k].re);
    let range = [place - before, (place + after + 1.0).min(length)];
    let at = |k: Val<'b>| tables[0].at(start.wrapping_add(k.wrapping_mul(stride)));
    let folded = |first: Num<'b>, next: &dyn Fn(Num<'b>, Num<'b>) -> Num<'b>| {
        let total = Local::new(first);
        for_each(repeat, 1, range, |k| {
            let (x, so_far) = (at(k), total.get());
            let next = next(so_far, x);
            total.set(if omits_nan { next.unless(x.is_nan(), so_far) } else { next });
        });
        total.get()
    };
    let (any, class) = (at(range[0]), tables[0].dtype.class);
    let number = |value: f64| Num::from(any.re.literal(value));
    let sum = || folded(number(0.0).widen(any.dtype()), &|sum, x| sum + x);
    let count = || match omits_nan {
        true => folded(number(0.0), &|count, _| count + number(1.0)).re,
        false => (range[1] - range[0]).to(class),
    };
    vec![match statistic {
        Statistic::Sum => sum(),
        Statistic::Product => folded(number(1.0).widen(any.dtype()), &|product, x| product * x),
        Statistic::Mean => sum() / count().into(),
        Statistic::Extreme(end) => folded(any, &|best, x| {
            let picked = Num::from(end.pick(best.re, x.re));
            if omits_nan {
                picked
            } else {
                picked.unless(x.is_nan(), x).unless(best.is_nan(), best)
            }
        }),
        Statistic::Median => {
            let walk =
                |visit: &mut dyn FnMut(Val<'b>)| for_each(repeat, 1, range, |k| visit(at(k).re));
            let [known, low, next] = ranked(&walk, any.re, |known| (known - 1.0) >> 1.0);
            let middle = midpoint(low, low.unless((known & 1.0).eq(0.0), next));
            let is_spoilt = known.lt(range[1] - range[0]);
            if omits_nan { middle } else { middle.unless(is_spoilt, f64::NAN) }.into()
        }
        Statistic::Spread { of_sample, is_root } => {
            let count = count();
            let mean = sum() / count.into();
            let squares =
                folded(number(0.0), &|sum, x| sum + (x - mean).squared_magnitude().into()).re;
            let variance = squares / (count - f64::from(of_sample)).max(count.min(1.0));
            if is_root { variance.sqrt() } else { variance }.into()
        }
    }]
}

/// As [`walking`], for the median of a window that fits in registers.
fn sorting<'b>(
    &(width, omits_nan): &(usize, bool),
    v: &[Num<'b>],
    tables: &[Table],
) -> Vec<Num<'b>> {
    let [start, stride, place, before, after, length] = std::array::from_fn(|k| v[k].re);
    let (first, count) =
        (place - before, ((place + after + 1.0).min(length) - (place - before)).to(Uint32));
    let at = |k: usize| {
        tables[0].at(start.wrapping_add(first.wrapping_add(k as f64).wrapping_mul(stride))).re
    };
    let values: Vec<Val> = (0..width).map(|k| at(k).unless(count.le(k as f64), f64::NAN)).collect();
    let known = values
        .iter()
        .fold(count.literal(0.0), |known, value| known.wrapping_add((!value.is_nan()).to(Uint32)));
    let sorted =
        sorted_in_registers(values.into_iter().map(|value| value.min(f64::INFINITY)).collect());
    let [low, high] = [(known - 1.0) >> 1.0, known >> 1.0].map(|rank| {
        (1..=width / 2).fold(sorted[0], |found, k| found.unless(rank.eq(k as f64), sorted[k]))
    });
    vec![
        midpoint(low, high)
            .unless(if omits_nan { known.eq(0.0) } else { known.lt(count) }, f64::NAN)
            .into(),
    ]
}

impl Engine {
    /// The array is floating, or else the statistic is an extreme.
    pub fn moving(
        &self,
        statistic: Statistic,
        array: &Array,
        dimension: usize,
        window: Window,
    ) -> Result<Array> {
        let (width, mut sides) = (window.before + window.after + 1, [window.before, window.after]);
        let array = match window.ends {
            Ends::Pad(border) => self.padded_along(array, dimension, sides, border)?,
            _ => array.clone(),
        };
        let lines = self.lines(&array, &dimension.into())?;
        let mut count = lines.length();
        if !matches!(window.ends, Ends::Shrink) {
            (sides, count) = ([0, width - 1], (count + 1).saturating_sub(width));
        }
        let sides = sides.map(|side| side.min(lines.length() - 1));
        let is_wide = sides[0] + sides[1] >= WIDEST_WALKED && count > 0;
        let nans = if window.omits_nan { Nans::Omit } else { Nans::Include };
        let scanned =
            |reduction, values: &Array| self.scanned_windows(reduction, values, sides, count, nans);
        let result = match statistic {
            Statistic::Extreme(end) if self.gpu.is_none() && count > 0 => {
                self.extremes_of_shifts(end, &lines.array, sides, count, window.omits_nan)
            }
            Statistic::Sum if is_wide => scanned(Reduction::Sum, &lines.array),
            Statistic::Extreme(end) if is_wide => scanned(Reduction::Extreme(end), &lines.array),
            Statistic::Mean if is_wide => {
                let counts = self.window_counts(&lines, sides, count)?;
                let counts = if window.omits_nan {
                    let known = self.formula("isnan", &[&lines.array], |v| {
                        (!v[0].is_nan()).to(v[0].class()).into()
                    })?;
                    scanned(Reduction::Sum, &known)?
                } else {
                    counts
                };
                self.apply("rdivide", &[&scanned(Reduction::Sum, &lines.array)?, &counts])
            }
            _ => {
                let ([starts, stride], places) =
                    (lines.starts(self)?, Array::positions(&Shape::new([1, count])?)?);
                let [before, after, length] = [sides[0], sides[1], lines.length()].map(word);
                let class = if window.widens { Double } else { array.dtype().class };
                let form = (
                    statistic,
                    window.omits_nan,
                    repeat_for(width.min(lines.length()), array.count()),
                );
                let operands = [&starts, &stride, &places, &before, &after, &length];
                let sorted = width.min(lines.length());
                let most_sorted =
                    if self.gpu.is_some() { WIDEST_WALKED } else { MOST_SORTED_ON_CPU };
                let results = match statistic {
                    Statistic::Median if sorted <= most_sorted => self.run_program(
                        "movmedian",
                        &operands,
                        &[&lines.array],
                        &((sorted, window.omits_nan), class),
                        |(form, class), v, tables| vec![sorting(form, v, tables)[0].to(*class)],
                    ),
                    _ => self.run_program(
                        "moving window",
                        &operands,
                        &[&lines.array],
                        &(form, class),
                        |(form, class), v, tables| vec![walking(form, v, tables)[0].to(*class)],
                    ),
                };
                Ok(results?.swap_remove(0))
            }
        };
        lines.restored(self, &if window.widens { self.cast(&result?, Double)? } else { result? })
    }

    /// The CPU reads a shifted array much faster than it reads by position. Each pass makes windows
    /// of several that the last one made, which may overlap.
    fn extremes_of_shifts(
        &self,
        end: Extreme,
        lines: &Array,
        [before, after]: [usize; 2],
        count: usize,
        omits_nan: bool,
    ) -> Result<Array> {
        let (width, length) = (before + after + 1, lines.shape().extent(1));
        let sides = [before, count + after - length];
        let (mut windows, mut covered) =
            (self.padded_along(lines, 1, sides, Border::Replicate)?, 1);
        while covered < width {
            self.buffer(&windows)?;
            let last = width.min(covered * SHIFTS_PER_PASS) - covered;
            let left = windows.shape().extent(1) - last;
            let shifted = |shift: usize| self.part(&windows, 1, shift..shift + left);
            let mut later = (covered..last).step_by(covered).chain([last]);
            windows = later.try_fold(shifted(0)?, |best, shift| {
                self.extreme_of_pair(end, [best, shifted(shift)?], omits_nan)
            })?;
            covered += last;
        }
        Ok(windows)
    }

    fn window_counts(
        &self,
        lines: &Lines,
        [before, after]: [usize; 2],
        count: usize,
    ) -> Result<Array> {
        let places = Array::positions(&Shape::new([1, count])?)?;
        let counts = self.formula(
            "",
            &[&places, &word(before), &word(after), &word(lines.length())],
            |v| ((v[0].re + v[2].re + 1.0).min(v[3].re) - (v[0].re - v[1].re)).into(),
        )?;
        self.cast(&counts, lines.array.dtype().class)
    }

    /// Cut into blocks of its width, a line has each window as the end of one block and the start of
    /// the next. Nothing is subtracted, so a huge value or a NaN spoils only its own windows.
    fn scanned_windows(
        &self,
        reduction: Reduction,
        lines: &Array,
        [before, after]: [usize; 2],
        count: usize,
        nans: Nans,
    ) -> Result<Array> {
        let (width, [inner, length, outer]) =
            (before + after + 1, [0, 1, 2].map(|d| lines.shape().extent(d)));
        let blocks = (count + width - 1).div_ceil(width);
        // A shrunk window holds the element at its end, so repeating that changes no extreme.
        let border = if reduction == Reduction::Sum {
            Border::Value(Scalar::zero(lines.dtype()))
        } else {
            Border::Replicate
        };
        let padded =
            self.padded_along(lines, 1, [before, blocks * width - before - length], border)?;
        let cut = self.reshape(&padded, Shape::new([inner, width, blocks, outer])?)?;
        let scan = |reverse: bool, first: usize| {
            let running = self.accumulate(
                "moving window",
                reduction,
                &cut,
                &1.into(),
                (nans, Output::Default),
                reverse,
            )?;
            self.part(&self.reshape(&running[0], padded.shape().clone())?, 1, first..first + count)
        };
        let (ends, starts) = (scan(true, 0)?, scan(false, width - 1)?);
        let Reduction::Extreme(end) = reduction else {
            let places = Array::positions(&Shape::new([1, count])?)?;
            return self.formula("movsum", &[&ends, &starts, &places, &word(width)], |v| {
                (v[0] + v[1]).unless((v[2].re.to(Uint64) % v[3].re).eq(0.0), v[0])
            });
        };
        self.extreme_of_pair(end, [ends, starts], nans == Nans::Omit)
    }

    fn extreme_of_pair(&self, end: Extreme, pair: [Array; 2], omits_nan: bool) -> Result<Array> {
        let picked = self.apply(end.name(), &pair.each_ref())?;
        if omits_nan || !picked.dtype().class.is_float() {
            Ok(picked)
        } else {
            self.keeping_nans(&picked, &pair)
        }
    }
}
