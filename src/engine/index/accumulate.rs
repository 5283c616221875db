//! Sums and other totals by subscript, with the same bits on every run.

use super::strides;
use crate::backend::Stage;
use crate::backend::tuned::{Job, Total};
use crate::engine::reduce::index_class;
use crate::engine::reduce::operators::stage;
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::graph::{Fold, store};
use crate::ops::Num;
use crate::ops::compare::Extreme;
use crate::types::Class::{Double, Logical, Uint32, Uint64};
use crate::types::{Dialect, Extents, Shape};

/// With this many times more bins than values, sorting the values is less work.
const SPARSE: usize = 4;
/// The CPU shares out pieces of at least so many values, and so many for each bin.
const SHORTEST_PIECE: usize = 1 << 16;
const VALUES_PER_BIN: usize = 32;

/// What `accumarray` makes of the values of one place.
#[derive(Clone, Copy, PartialEq)]
pub enum Tally {
    Sum,
    Product,
    Mean,
    Count,
    Extreme(Extreme),
}

fn is_one(values: &Array) -> bool {
    !values.dtype().complex && values.constant().is_some_and(|value| value.to_f64() == 1.0)
}

impl Engine {
    /// `accumarray`. Each column of `subscripts` is for one dimension; no `size` is one that just fits.
    /// Places that have no value get `fill`.
    pub fn tally_by_subscript(
        &self,
        subscripts: &[Array],
        values: &Array,
        size: &[usize],
        (tally, fill): (Tally, Option<&Array>),
    ) -> Result<Array> {
        let count = subscripts[0].count();
        if values.count() != 1 && values.count() != count {
            fail!(Size, "there are {count} subscripts and {} values.", values.count());
        }
        let given = if size.is_empty() {
            Extents::new()
        } else {
            Shape::new(size)?.folded_to(subscripts.len())
        };
        let listed = |(d, indices): (usize, &Array)| {
            let numbers = (indices.dtype().class == Logical)
                .then(|| self.cast(indices, Double))
                .transpose()?;
            self.listed(numbers.as_ref().unwrap_or(indices), given.get(d).copied())
        };
        let (positions, reaches): (Vec<_>, Vec<_>) =
            subscripts.iter().enumerate().map(listed).collect::<Result<_>>()?;
        let shape = match (size, &reaches[..]) {
            ([], &[reach]) => Shape::new([reach, reach.min(1)]),
            ([], reaches) => Shape::new(reaches),
            _ if reaches.len() == 1 || reaches.len() == size.len() => Shape::new(size),
            _ => fail!(Index, "the size needs an extent for each of {} subscripts.", reaches.len()),
        }?;
        let extents = shape.folded_to(reaches.len());
        if let Some((reach, _)) = reaches.iter().zip(&extents).find(|(reach, end)| reach > end) {
            fail!(Index, "index {reach} is past the end of a {shape} result.");
        }
        let mut linear = positions[0].clone();
        for (along, stride) in positions.iter().zip(strides(&extents)).skip(1) {
            linear = self.plus_multiple(&linear, along, stride)?;
        }
        let (linear, given) = (self.column(&linear)?, self.column(values)?);
        let values = self.cast(&given, given.dtype().class.floating())?;
        let (bins, class) = (shape.count(), given.dtype().class);
        let is_in_order = self.totals_in_order_suit(count, bins);
        // Reading the indices where they lie spares a pass.
        let places = match subscripts {
            [indices] if is_in_order && indices.dtype() == Double.into() => self.column(indices)?,
            _ => linear.clone(),
        };
        let sums = |values: &Array| match is_in_order {
            true => self.sum_in_order(&places, values, shape.clone()),
            false => self.sum_at(&linear, values, shape.clone()),
        };
        let counts = || sums(&Array::number(1.0));
        let sign = |end| if end == Extreme::Greatest { 1.0 } else { -1.0 };
        // Octave's extremes of logical values are doubles.
        let compared =
            if class == Logical && self.dialect == Dialect::Octave { &values } else { &given };
        let totals = match tally {
            Tally::Sum => sums(&values),
            Tally::Count => counts(),
            Tally::Mean => self
                .apply("rdivide", &[&sums(&values)?, &self.with_number("max", &counts()?, 1.0)?]),
            Tally::Product => self.tally_by_sorting(&linear, &values, shape.clone(), tally),
            Tally::Extreme(end)
                if is_in_order && !given.dtype().complex && !class.is_wide_integer() =>
            {
                let total = Total::Extreme { sign: sign(end) };
                let best = self.totals_in_order([&places, &values], bins, total)?;
                self.reshape(&self.cast(&best, compared.dtype().class)?, shape.clone())
            }
            Tally::Extreme(end)
                if given.dtype() == values.dtype()
                    && !given.dtype().complex
                    && (1..=SPARSE * count).contains(&bins) =>
            {
                self.reshape(
                    &self.extreme_by_keys(&linear, &given, bins, sign(end))?,
                    shape.clone(),
                )
            }
            Tally::Extreme(_) => self.tally_by_sorting(&linear, compared, shape.clone(), tally),
        }?;
        fill.map_or(Ok(totals.clone()), |fill| {
            // Octave writes these into an array of the fill value.
            let takes_class =
                matches!(tally, Tally::Product | Tally::Mean) && self.dialect == Dialect::Octave;
            let totals = if takes_class { self.cast(&totals, fill.dtype().class)? } else { totals };
            self.merged(&self.with_number("gt", &counts()?, 0.0)?, &totals, fill)
        })
    }

    /// Adds a column of floating values, or one, at a column of positions in an array of zeros.
    pub(in crate::engine) fn sum_at(
        &self,
        positions: &Array,
        values: &Array,
        shape: Shape,
    ) -> Result<Array> {
        let (count, bins) = (positions.count(), shape.count());
        if self.totals_in_order_suit(count, bins) {
            return self.sum_in_order(&self.cast(positions, Uint32)?, values, shape);
        }
        let sums = if values.dtype().complex || count == 0 || bins > SPARSE * count {
            None
        } else if is_one(values) {
            Some(self.cast(&self.count_at(positions, bins)?, values.dtype().class)?)
        } else {
            self.sum_as_integers(positions, values, bins)?
        };
        match sums {
            Some(sums) => self.reshape(&sums, shape),
            None => self.tally_by_sorting(positions, values, shape, Tally::Sum),
        }
    }

    /// Whether [`Engine::totals_in_order`] serves.
    pub(in crate::engine) fn totals_in_order_suit(&self, count: usize, bins: usize) -> bool {
        self.gpu.is_none() && (1..=SPARSE * count).contains(&bins) && index_class(bins) == Uint32
    }

    /// The CPU's way, for real floats. Places that are doubles are indices from 1, and others are positions.
    /// It gives a column of doubles.
    pub(in crate::engine) fn totals_in_order(
        &self,
        [places, values]: [&Array; 2],
        bins: usize,
        total: Total,
    ) -> Result<Array> {
        let (class, count) = (values.dtype().class, places.count());
        let pieces = (count / SHORTEST_PIECE.max(VALUES_PER_BIN * bins)).max(1);
        let table = self.unwritten(Uint64.into(), Shape::new([total.words(), bins, pieces])?)?;
        let totals = self.unwritten(Double.into(), Shape::new([bins])?)?;
        let by_index = places.dtype().class == Double;
        let places = if by_index { places.clone() } else { self.cast(places, Uint32)? };
        let job = Job::Totals { class, count, bins, pieces, total, by_index };
        self.run_tuned(job, &[&places, values], &[&table, &totals]).map(|()| totals)
    }

    fn sum_in_order(&self, places: &Array, values: &Array, shape: Shape) -> Result<Array> {
        let sums = |values: &Array| match is_one(values) {
            true => {
                self.totals_in_order([places, &Array::number(1.0)], shape.count(), Total::Count)
            }
            false => self.totals_in_order([places, values], shape.count(), Total::Sum),
        };
        let sums = if values.dtype().complex {
            let [re, im] = ["real", "imag"].map(|part| sums(&self.apply(part, &[values])?));
            self.formula("accumarray", &[&re?, &im?], |v| Num::complex(v[0].re, v[1].re))
        } else {
            sums(values)
        }?;
        let sums = self.cast(&sums, values.dtype().class)?;
        self.buffer(&sums).and_then(|_| self.reshape(&sums, shape))
    }

    /// Sorting first fixes the order of the additions, as atomics on floats would not.
    fn tally_by_sorting(
        &self,
        positions: &Array,
        values: &Array,
        shape: Shape,
        tally: Tally,
    ) -> Result<Array> {
        let values = values.expanded(&self.device, positions.shape())?;
        let sums = self.own_zeros(values.dtype(), shape)?;
        if positions.count() == 0 {
            return Ok(sums);
        }
        let [keys, order] = self.sort_positions(positions, sums.count())?;
        let values = self.take(&values, &order)?;
        let turn = Array::positions(keys.shape())?;
        let item = [values.dtype(), keys.dtype(), turn.dtype()];
        let (combine, _) = stage(&item.repeat(2), |v| {
            let both = match tally {
                Tally::Product => v[0] * v[3],
                Tally::Extreme(end) => end.pick(v[0].re, v[3].re).into(),
                _ => v[0] + v[3],
            };
            Ok(vec![v[3].unless(v[1].re.eq(v[4].re), both), v[4], v[5]])
        })?;
        let (finish, results) = stage(&item, |v| {
            // The last of each key stores its total.
            let (builder, next) = (v[0].builder(), v[2].re + 1.0);
            let is_last = builder.load(v[1].class(), 1, next).ne(v[1].re)
                | next.eq(builder.uniform(Uint64, 0));
            builder.when(is_last, || store(0, v[1].re, v[0]));
            Ok(Vec::<Num>::new())
        })?;
        let finish = Stage {
            uniforms: vec![keys.count() as u64],
            ..self.with_tables(finish, &[&sums, &keys])?
        };
        self.scan_all(
            &Fold {
                name: "accumarray",
                prepare: Vec::new(),
                combine,
                finish: vec![finish],
                results,
                keeps_order: true,
                settle: None,
            },
            &[values, keys, turn],
        )?;
        Ok(sums)
    }
}
