//! Differences, convolution and filters.

mod convolution;
mod correlation;
mod fourier;
mod overlap_save;
mod recursive;
mod spectra;

pub use self::convolution::Overlap;
use super::programs::{for_each, repeat_for, word};
use super::{Array, Engine};
use crate::error::{Helper, Result, decline, fail};
use crate::ir::Builder;
use crate::ops::{Local, Num};
use crate::types::{DType, Scalar, Shape};

/// A recursive filter's state stays in registers.
const MAX_FILTER_ORDER: usize = 24;

fn zero(builder: &Builder, dtype: DType) -> Local<'_> {
    Local::new(Num::constant(builder, Scalar::zero(dtype)))
}

/// With so many rows and so few taps, filtering the rows where they lie is faster than turning them.
const FEWEST_ROWS: usize = 32;
const MOST_TAPS_ACROSS: usize = 16;

impl Engine {
    fn same_floating_type<const N: usize>(
        &self,
        arrays: [&Array; N],
    ) -> Result<(DType, Vec<Array>)> {
        let dtype = super::floating_type(&arrays);
        Ok((
            dtype,
            arrays.into_iter().map(|array| self.convert(array, dtype)).collect::<Result<_>>()?,
        ))
    }

    /// Each element less the one before it.
    pub fn differences(&self, array: &Array, dimension: usize) -> Result<Array> {
        let count = array.shape().extent(dimension);
        let later = self.part(array, dimension, count.min(1)..count)?;
        self.apply("minus", &[&later, &self.part(array, dimension, 0..count.saturating_sub(1))?])
    }

    /// `filter(above, below, signal)` along a dimension. If it is given a state to start from, which
    /// may be one number or one column for all, it gives the final state too.
    pub fn filter(
        &self,
        [above, below, signal]: [&Array; 3],
        dimension: usize,
        state: Option<&Array>,
    ) -> Result<Vec<Array>> {
        let taps = above.count().max(below.count());
        if below.count() > 1 && taps > MAX_FILTER_ORDER + 1 {
            let form = format!("for a recursive filter of an order past {MAX_FILTER_ORDER}");
            return decline(Helper::Host, &form);
        }
        let complete = above.count().min(below.count()) > 0;
        let first = complete.then(|| self.element(below, 0)).transpose()?;
        let Some(first) = first.filter(|first| !first.is_zero()) else {
            fail!(Argument, "both filters need coefficients, and a(1) may not be 0.")
        };
        let normalised = |coefficients: &Array| {
            let dtype = super::floating_type(&[coefficients, below]);
            let column = self.convert(&self.column(coefficients)?, dtype)?;
            let column = self.resize(&column, Shape::new([taps])?)?;
            if !first.dtype.complex && first.to_f64() == 1.0 {
                return Ok(column);
            }
            self.apply("rdivide", &[&column, &self.cast(&Array::scalar(first), dtype.class)?])
        };
        let is_of_rows =
            dimension == 1 && signal.shape().rank() == 2 && signal.shape().extent(0) >= FEWEST_ROWS;
        if is_of_rows && below.count() == 1 && state.is_none() && taps <= MOST_TAPS_ACROSS {
            let taps = self.row(&normalised(above)?)?;
            return Ok(vec![self.convolution_part(
                signal,
                &taps,
                [0, 0],
                signal.shape(),
                false,
            )?]);
        }
        let others = (0..signal.shape().rank().max(dimension)).filter(|&d| d != dimension);
        let order: Vec<usize> = [dimension].into_iter().chain(others).collect();
        let turned = self.permute(signal, &order)?;
        let columns = self.reshape(&turned, Shape::new(turned.shape().folded_to(2))?)?;
        let (length, states) =
            (columns.shape().extent(0), columns.shape().with_extent(0, taps - 1)?);
        let state = state.map(|state| match state.count() {
            count if count == states.count() => self.reshape(state, states.clone()),
            count if count == 1 || count == taps - 1 => {
                self.column(state)?.expanded(&self.device, &states)
            }
            _ => fail!(
                Size,
                "the state must have {} rows, and a column for each of the signal's.",
                taps - 1
            ),
        });
        let mut results = match (state.transpose()?, below.count()) {
            (None, 1) => vec![self.convolution_part(
                &columns,
                &normalised(above)?,
                [0, 0],
                columns.shape(),
                false,
            )?],
            (Some(state), 1) => {
                let all = columns.shape().with_extent(0, length + taps - 1)?;
                let sums =
                    self.convolution_part(&columns, &normalised(above)?, [0, 0], &all, false)?;
                let sums = self.apply("plus", &[&sums, &self.resize(&state, all)?])?;
                vec![
                    self.part(&sums, 0, 0..length)?,
                    self.part(&sums, 0, length..length + taps - 1)?,
                ]
            }
            (state, _) => self.filter_recursively(
                [&normalised(above)?, &normalised(below)?, &columns],
                state.as_ref(),
            )?,
        };
        results[0] =
            self.inverse_permute(&self.reshape(&results[0], turned.shape().clone())?, &order)?;
        if let Some(state) = results.get_mut(1) {
            *state = self.reshape(state, turned.shape().with_extent(0, taps - 1)?)?;
        }
        Ok(results)
    }

    /// Horner's rule, for a vector of coefficients that starts with the highest power's.
    pub fn polynomial(&self, coefficients: &Array, x: &Array) -> Result<Array> {
        let ((_, both), count) =
            (self.same_floating_type([coefficients, x])?, coefficients.count());
        let values = self.run_program(
            "polyval",
            &[&both[1], &word(count)],
            &[&both[0]],
            &repeat_for(count, x.count()),
            |&repeat, v, tables| {
                let sum = Local::new(tables[0].at(v[1].re.literal(0.0)));
                for_each(repeat, 1, [v[1].re.literal(1.0), v[1].re], |k| {
                    sum.set(sum.get() * v[0] + tables[0].at(k))
                });
                vec![sum.get()]
            },
        );
        Ok(values?.swap_remove(0))
    }
}
