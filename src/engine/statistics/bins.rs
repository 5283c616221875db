//! Places in a sorted table, and histograms.

use crate::backend::MOST_TALLIED;
use crate::engine::programs::{Lines, Table, word};
use crate::engine::reduce::index_class;
use crate::engine::{Along, Array, Engine};
use crate::error::{Result, fail};
use crate::ir::{Repeat, Val, Write};
use crate::ops::Num;
use crate::types::Class::{Double, Int64, Uint16, Uint64};
use crate::types::{Scalar, Shape};

/// Which edge belongs to a bin.
#[derive(Clone, Copy, Hash, PartialEq)]
pub enum Closed {
    /// The last bin has both.
    Left,
    /// The first bin has both.
    Right,
    /// The last edge is a bin of its own.
    LeftWithLastApart,
}

/// How many of the first `length` places pass a test, which they pass up to some place.
pub(in crate::engine) fn count_up_to<'b>(
    length: Val<'b>,
    passes: impl Fn(Val<'b>) -> Val<'b>,
) -> Val<'b> {
    let builder = length.builder();
    let (passed, left) = (builder.var(length.literal(0.0)), builder.var(length));
    // Every thread takes as many steps.
    builder.block(Repeat::Bounded, |done| {
        let (half, first) = (left.get() >> 1.0, passed.get());
        builder.exit_if(half.eq(0.0), done);
        let middle = first.wrapping_add(half);
        passed.set(first.unless(passes(middle), middle));
        left.set(left.get() - half);
    });
    passed.get().wrapping_add(passes(passed.get()).to(length.class()))
}

/// How many of a rising table's entries pass a comparison with `x`. Most tables of floats are evenly
/// spaced, so arithmetic is tried before a search.
fn count_passing<'b>(
    table: Table,
    length: Val<'b>,
    x: Val<'b>,
    passes: impl Fn(Val<'b>) -> Val<'b>,
) -> Val<'b> {
    let passes_at = |k: Val<'b>| passes(table.at(k).re);
    if !x.class().is_float() {
        return count_up_to(length, passes_at);
    }
    let [first, last] = [length.literal(0.0), length - 1.0].map(|k| table.at(k).re);
    let steps = (x - first) * ((length - 1.0).to(x.class()) / (last - first));
    let guess = (steps + 1.0).floor().to(length.class()).min(length);
    let is_astray =
        (guess.gt(0.0) & !passes_at(guess - 1.0)) | (guess.lt(length) & passes_at(guess));
    Num::from(guess).unless_rarely(is_astray, || count_up_to(length, passes_at).into()).re
}

/// The bin of a value, from 1, or 0. The second operand is the number of edges.
fn binning<'b>(&closed: &Closed, v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let (x, count, edges) = (v[0].re, v[1].re, tables[0]);
    let is_inside = x.ge(edges.at(count.literal(0.0)).re) & x.le(edges.at(count - 1.0).re);
    let bin = match closed {
        Closed::Left => count_passing(edges, count, x, |edge| edge.le(x)).min(count - 1.0),
        Closed::Right => count_passing(edges, count, x, |edge| edge.lt(x)).max(1.0),
        Closed::LeftWithLastApart => count_passing(edges, count, x, |edge| edge.le(x)),
    };
    vec![bin.unless(!is_inside, 0.0).into()]
}

fn counting<'b>(closed: &Closed, v: &[Num<'b>], tables: &[Table]) -> Vec<Num<'b>> {
    let bin = binning(closed, v, tables)[0].re;
    bin.builder().store(Write::Add, 1, bin, bin.builder().integer(Int64, 1));
    Vec::new()
}

/// As an operand, in the narrowest class that is quick to search with.
pub(super) fn length_of(table: &Array) -> Array {
    Array::scalar(Scalar::from_integer(index_class(table.count() + 1), table.count() as i128))
}

impl Engine {
    /// Two real arrays in one class, in which the host would compare them.
    pub(super) fn comparable(&self, a: &Array, b: &Array) -> Result<[Array; 2]> {
        let (first, second) = (a.dtype().class, b.dtype().class);
        let class = match (first, second) {
            _ if first == second => first,
            _ if first.is_wide_integer() || second.is_wide_integer() => {
                fail!(
                    Type,
                    "{first} and {second} cannot be compared here. Cast one to the other's class."
                )
            }
            _ if first.is_float() && second.is_float() => first.floating_with(second),
            _ => Double,
        };
        Ok([self.cast(a, class)?, self.cast(b, class)?])
    }

    /// Whether each element of a vector stands in a relation, such as "lt", to the next.
    pub fn is_ordered(&self, vector: &Array, relation: &str) -> Result<bool> {
        let (column, count) = (self.column(vector)?, vector.count().max(1));
        let pairs = [self.part(&column, 0, 0..count - 1)?, self.part(&column, 0, 1..count)?];
        self.all(&self.apply(relation, &[&pairs[0], &pairs[1]])?)
    }

    /// For each value, how many entries of a rising table are not above it. NaN is above all.
    pub fn places_in(&self, table: &Array, values: &Array) -> Result<Array> {
        let [table, values] = self.comparable(table, values)?;
        let places = self.run_program(
            "lookup",
            &[&values, &length_of(&table)],
            &[&table],
            &(),
            |_, v, tables| {
                vec![
                    count_passing(tables[0], v[1].re, v[0].re, |entry| {
                        entry.le(v[0].re) | v[0].is_nan()
                    })
                    .to(Double)
                    .into(),
                ]
            },
        );
        Ok(places?.swap_remove(0))
    }

    /// How many values of each line fall in each bin, and perhaps what [`Engine::bins`] gives.
    pub fn histogram(
        &self,
        (values, along): (&Array, &Along),
        (edges, closed): (&Array, Closed),
        wants_bins: bool,
    ) -> Result<(Array, Option<Array>)> {
        let count = edges.count() - usize::from(closed != Closed::LeftWithLastApart);
        let is_tallied = self.gpu.is_some() && count < MOST_TALLIED && values.count() > 0;
        if is_tallied
            && !wants_bins
            && let lines = self.lines(values, along)?
            && lines.length() == values.count()
        {
            let counts = self.tallied_histogram(&lines, values, (edges, closed), count)?;
            return Ok((counts, None));
        }
        let bins = self.bins(values, edges, closed)?;
        if values.count() == 0 {
            return Ok((
                Array::zeros(Double.into(), Shape::new([count])?),
                wants_bins.then_some(bins),
            ));
        }
        if wants_bins {
            self.buffer(&bins)?;
        }
        Ok((self.bin_counts(&bins, along, count)?, wants_bins.then_some(bins)))
    }

    /// Of one line, in one kernel.
    fn tallied_histogram(
        &self,
        lines: &Lines,
        values: &Array,
        (edges, closed): (&Array, Closed),
        count: usize,
    ) -> Result<Array> {
        let [values, edges] = self.comparable(values, edges)?;
        let totals = self.own_zeros(Int64, lines.with_length(count + 1)?)?;
        let operands = [&values, &length_of(&edges)];
        self.run_program("histogram", &operands, &[&edges, &totals], &closed, counting)?;
        let counts = self.own_copy(&self.cast(&self.part(&totals, 1, 1..count + 1)?, Double)?)?;
        lines.restored(self, &counts)
    }

    /// The bin of each value, from 1, or 0 if it has none. Edges that do not rise give nonsense, safely.
    pub fn bins(&self, values: &Array, edges: &Array, closed: Closed) -> Result<Array> {
        let [values, edges] = self.comparable(values, edges)?;
        let class =
            if edges.count() <= u16::MAX.into() { Uint16 } else { index_class(edges.count()) };
        let bins = self.run_program(
            "histogram",
            &[&values, &length_of(&edges)],
            &[&edges],
            &(closed, class),
            |(closed, class), v, tables| vec![binning(closed, v, tables)[0].to(*class)],
        );
        Ok(bins?.swap_remove(0))
    }

    /// How often each of `count` bins comes in each line.
    pub(super) fn bin_counts(&self, bins: &Array, along: &Along, count: usize) -> Result<Array> {
        let lines = self.lines(bins, along)?;
        let shape: Shape = lines.with_length(count + 1)?;
        let (firsts, stride) =
            (self.part(&Array::positions(&shape)?, 1, 0..1)?, word(shape.extent(0)));
        let positions = match firsts.count() {
            1 => lines.array.clone(),
            _ => self.formula("histogram", &[&firsts, &stride, &lines.array], |v| {
                v[0].re.wrapping_add(v[1].re.wrapping_mul(v[2].re.to(Uint64))).into()
            })?,
        };
        let counts = self.sum_at(&self.column(&positions)?, &Array::number(1.0), shape)?;
        lines.restored(self, &self.part(&counts, 1, 1..count + 1)?)
    }
}
