//! Recursive filters. A thread takes one column, or one piece of a long one.

use super::zero;
use crate::backend::Stage;
use crate::backend::tuned::Job;
use crate::engine::programs::for_each;
use crate::engine::reduce::operators::stage;
use crate::engine::{Array, Engine, Reduction};
use crate::error::Result;
use crate::graph::{load, store};
use crate::ir::{Primitive, Repeat};
use crate::ops::Local;
use crate::runtime::memo::Memo;
use crate::types::Class::Uint64;
use crate::types::{DType, Shape};

/// Shorter columns than this stay whole, and so do more than keep the CPU, or a GPU, busy.
const SHORTEST_CUT: usize = 1 << 13;
const BUSY_COLUMNS: [usize; 2] = [64, 2048];
/// Pieces double the work, so there must be many, and each costs a state.
const SHORTEST_PIECE: usize = 128;
const FEWEST_PIECES: usize = 16;
/// In so many pieces of silence, any state has died away to nothing.
const MOST_ROUNDS: usize = 24;

/// Filters the column that is its parameter. Its uniform is their length, and its tables are the two
/// lists of coefficients, the signal and the result, and with `has_state` each column's first and last state.
fn recursion(dtype: DType, order: usize, has_state: bool) -> Result<Stage> {
    /// A thread loads several elements before it needs the first. This many values hold them and the state.
    const HELD: usize = 64;
    static KNOWN: Memo<(DType, usize, bool), Stage> = Memo::new();
    KNOWN.get_or(&(dtype, order, has_state), || {
        let (run, _) = stage(&[Uint64.into()], |v| {
            let (builder, length) = (v[0].builder(), v[0].builder().uniform(Uint64, 0));
            let state: Vec<Local> = (0..=order).map(|_| zero(builder, dtype)).collect();
            let [above, below] = [0, 1].map(|table| {
                (0..=order)
                    .map(|k| load(dtype, table, length.literal(k as f64)))
                    .collect::<Vec<_>>()
            });
            let held = || {
                (0..order)
                    .filter(|_| has_state)
                    .map(|k| (&state[k], v[0].re * order as f64 + k as f64))
            };
            held().for_each(|(state, at)| state.set(load(dtype, 4, at)));
            let at_once = (HELD / (order + 1) / (dtype.bytes() / 4)).clamp(1, 16);
            let (first, end) = (v[0].re * length, (v[0].re + 1.0) * length);
            for_each(Repeat::Unbounded, at_once, [first, end], |start| {
                let places = (0..at_once).map(|k| start.with(Primitive::WrappingAdd, k as f64));
                for (at, x) in places.map(|at| (at, load(dtype, 2, at))).collect::<Vec<_>>() {
                    let y = state[0].get() + above[0] * x;
                    (1..=order).for_each(|k| {
                        let next = state[k].get() - below[k] * y + above[k] * x;
                        state[k - 1].set(if has_state {
                            next.unless(at.ge(end), state[k - 1].get())
                        } else {
                            next
                        })
                    });
                    builder.when(at.lt(end), || store(3, at, y));
                }
            });
            held().for_each(|(state, at)| store(5, at, state.get()));
            Ok(Vec::new())
        })?;
        Ok(run)
    })
}

/// The steps, up to `most`, after which a filter with this denominator has shrunk any state to `share` of it.
fn steps_to_forget(below: &[f64], share: f64, most: usize) -> Option<usize> {
    let (mut state, mut quiet) = (vec![0.0; below.len()], 0);
    state[0] = 1.0;
    (1..=most).find(|_| {
        let response = state[0];
        (1..below.len()).for_each(|k| state[k - 1] = state[k] - below[k] * response);
        quiet = if response.abs() < share { quiet + 1 } else { 0 };
        quiet >= 2 * below.len()
    })
}

impl Engine {
    /// Filters each column. The coefficients are as many above as below, and the first below is 1.
    pub(super) fn filter_recursively(
        &self,
        given: [&Array; 3],
        state: Option<&Array>,
    ) -> Result<Vec<Array>> {
        let [_, below, signal] = given;
        let [length, columns] = [0, 1].map(|d| signal.shape().extent(d));
        let are_few = (1..BUSY_COLUMNS[usize::from(self.gpu.is_some())]).contains(&columns);
        let is_real = given.into_iter().chain(state).all(|array| !array.dtype().complex);
        if are_few && is_real && length > 0 && self.gpu.is_none() {
            return self.filter_in_turn(given, state);
        } else if are_few && length >= SHORTEST_CUT && !below.dtype().complex {
            let epsilon = crate::engine::floating_type(&given).class.epsilon();
            let below: Vec<f64> = self.elements(below)?.iter().map(|tap| tap.to_f64()).collect();
            // An odd multiple of a cache line spreads the pieces over the cache.
            let piece = steps_to_forget(&below, epsilon * epsilon, length / FEWEST_PIECES)
                .map(|steps| (steps.max(SHORTEST_PIECE).div_ceil(16) | 1) * 16);
            if let Some(piece) = piece
                && let Some(results) = self.filter_pieces(given, state, piece)?
            {
                return Ok(results);
            }
        }
        self.filter_columns(given, state)
    }

    /// The CPU's own loop.
    fn filter_in_turn(
        &self,
        [above, below, signal]: [&Array; 3],
        state: Option<&Array>,
    ) -> Result<Vec<Array>> {
        let (shape, order) = (signal.shape(), above.count() - 1);
        let rest = Array::zeros(signal.dtype(), shape.with_extent(0, order)?);
        let (dtype, all) =
            self.same_floating_type([above, below, signal, state.unwrap_or(&rest)])?;
        let [result, last] =
            [shape, rest.shape()].map(|shape| self.unwritten(dtype, shape.clone()));
        let (result, last, signal) = (result?, last?, [0, 1].map(|d| shape.extent(d)));
        let job = Job::Recursion { class: dtype.class, order, signal };
        self.run_tuned(job, &all.iter().collect::<Vec<_>>(), &[&result, &last])?;
        Ok([result].into_iter().chain(state.map(|_| last)).collect())
    }

    /// All pieces are filtered at once, each from where the one before it ended in the last round. A piece
    /// keeps under eps^2 of its start, so one round finds all starts, unless the signal falls nearly silent.
    /// With a NaN, which is never forgotten, it gives `None`.
    fn filter_pieces(
        &self,
        [above, below, signal]: [&Array; 3],
        state: Option<&Array>,
        piece: usize,
    ) -> Result<Option<Vec<Array>>> {
        let ([length, columns], order) =
            ([0, 1].map(|d| signal.shape().extent(d)), below.count() - 1);
        let (dtype, all) =
            self.same_floating_type([above, below, signal, state.unwrap_or(above)])?;
        let (count, zeros) =
            (length / piece, |count| Ok(Array::zeros(dtype, Shape::new([order, count, columns])?)));
        let first = state.map_or_else(
            || zeros(1),
            |_| self.reshape(&all[3], Shape::new([order, 1, columns])?),
        )?;
        let pieces = self.reshape(
            &self.part(&all[2], 0, 0..count * piece)?,
            Shape::new([piece, count * columns])?,
        )?;
        let mut starts = self.concatenate(&[first.clone(), zeros(count - 1)?], 1, false)?;
        let filtered =
            |starts: &Array| self.filter_columns([&all[0], &all[1], &pieces], Some(starts));
        for _ in 0..MOST_ROUNDS {
            let ends = self.part(&filtered(&starts)?[1], 1, 0..count - 1)?;
            let old =
                std::mem::replace(&mut starts, self.concatenate(&[first.clone(), ends], 1, false)?);
            if self.have_forgotten(&old, &starts)? {
                let results = filtered(&starts)?;
                let last = self.reshape(
                    &self.part(&results[1], 1, count - 1..count)?,
                    Shape::new([order, columns])?,
                )?;
                let mut rest = self.filter_columns(
                    [&all[0], &all[1], &self.part(&all[2], 0, count * piece..length)?],
                    Some(&last),
                )?;
                let most = self.reshape(&results[0], Shape::new([count * piece, columns])?)?;
                rest[0] = self.concatenate(&[most, rest[0].clone()], 0, false)?;
                rest.truncate(1 + usize::from(state.is_some()));
                return Ok(Some(rest));
            }
        }
        Ok(None)
    }

    /// Whether what each piece has left of the error in its `old` start is below the rounding of the `new`
    /// start that it gives the next.
    fn have_forgotten(&self, old: &Array, new: &Array) -> Result<bool> {
        let size = |states: &Array, first: usize| {
            let sizes = self.total(Reduction::Sum, &self.apply("abs", &[states])?, &0.into())?;
            self.part(&sizes, 1, first..first + states.shape().extent(1) - 1)
        };
        let sizes = [&size(&self.apply("minus", &[old, new])?, 0)?, &size(new, 1)?];
        self.all(&self.formula("filter", &sizes, |v| {
            let (error, size, class) = (v[0].re, v[1].re, v[0].class());
            ((error * class.epsilon()).le(size + class.normal_range().0) & size.is_finite()).into()
        })?)
    }

    fn filter_columns(&self, given: [&Array; 3], state: Option<&Array>) -> Result<Vec<Array>> {
        let ([above, below, signal], order) = (given, given[0].count() - 1);
        let (dtype, mut tables) =
            self.same_floating_type([above, below, signal, state.unwrap_or(above)])?;
        let mut results = vec![self.unwritten(dtype, signal.shape().clone())?];
        tables.insert(3, results[0].clone());
        match state {
            Some(state) => results.push(self.unwritten(dtype, state.shape().clone())?),
            None => tables.truncate(4),
        }
        let (length, columns) = (signal.shape().extent(0), signal.shape().with_extent(0, 1)?);
        let tables: Vec<&Array> = tables.iter().chain(&results[1..]).collect();
        let run = Stage {
            uniforms: vec![length as u64],
            ..self.with_tables(recursion(dtype, order, state.is_some())?, &tables)?
        };
        self.run_stage("filter", run, &[Array::coordinates(&columns, 1)?], &[], &columns)?;
        Ok(results)
    }
}
