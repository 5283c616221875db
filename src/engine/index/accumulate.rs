//! Sums and other totals by subscript, with the same bits on every run.

use super::strides;
use crate::backend::tuned::Job;
use crate::backend::{MOST_TALLIED, Stage};
use crate::engine::programs::word;
use crate::engine::reduce::fold::Region;
use crate::engine::reduce::index_class;
use crate::engine::reduce::operators::{fold, stage};
use crate::engine::{Along, Array, Engine, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::graph::{Fold, store};
use crate::ir::{Primitive, Val, Write};
use crate::ops::Num;
use crate::ops::compare::Extreme;
use crate::runtime::memo::Memo;
use crate::types::Class::{self, Double, Int64, Logical, Single, Uint32, Uint64};
use crate::types::{DType, Dialect, Extents, Scalar, Shape};

/// A few bins are copied until there are this many, so that threads seldom meet at one.
const SPREAD_BINS: usize = 1 << 16;
/// With this many times more bins than values, sorting the values is less work.
const SPARSE: usize = 4;
/// The CPU shares out pieces of at least so many values, and so many for each bin.
const SHORTEST_PIECE: usize = 1 << 16;
const VALUES_PER_BIN: usize = 32;
/// Sizes from the reciprocal of this up to it can be scaled exactly.
const LARGEST: f64 = 1e18;

/// How many 64-bit integers hold one value.
fn words_for(class: Class) -> usize {
    if class == Single { 2 } else { 3 }
}

/// From a floating class to its bits, and back.
fn bit_views(class: Class) -> [Primitive; 2] {
    match class {
        Single => [Primitive::SingleBits, Primitive::SingleFromBits],
        _ => [Primitive::Bits, Primitive::FromBits],
    }
}

fn top_bit(bits: Val) -> Val {
    bits.builder().integer(bits.class(), 1 << (8 * bits.class().bytes() - 1))
}

/// Flips the top bit, and for a negative number all the others too.
fn flipped<'b>(bits: Val<'b>, is_negative: Val<'b>) -> Val<'b> {
    let all = bits.builder().integer(bits.class(), bits.class().range().1);
    bits ^ top_bit(bits).unless(is_negative, all)
}

/// The least power of two above a positive normal number.
fn power_above(size: Val) -> Val {
    let ([bits, back], fraction) = (bit_views(size.class()), -size.class().epsilon().log2());
    (((size.apply(bits) >> fraction) + 1.0) << fraction).apply(back)
}

/// Gives a power of two above every value, and whether the words hold each exactly. Its uniform is
/// the number of units in a word.
fn measuring(class: Class) -> Result<Fold> {
    static KNOWN: Memo<Class, Fold> = Memo::new();
    KNOWN.get_or(&class, || {
        fold(
            "accumarray",
            &[class.into()],
            |v| {
                let size = v[0].re.abs().unless(v[0].is_nan(), f64::INFINITY);
                vec![size.into(), size.unless(size.eq(0.0), f64::INFINITY).into()]
            },
            |a, b| vec![a[0].re.max(b[0].re).into(), a[1].re.min(b[1].re).into()],
            |v| {
                let (top, units) =
                    (power_above(v[0].re.max(LARGEST.recip())), v[0].builder().uniform(class, 0));
                let last_bit = (0..words_for(class))
                    .fold(v[1].re / top * (class.epsilon() / 2.0), |bit, _| bit * units);
                vec![top.into(), (v[0].re.lt(LARGEST) & last_bit.ge(1.0)).into()]
            },
        )
    })
}

/// Adds the words of a value to its table. The parameters are the value, its first word's place, the
/// distance to the next, the units in a word, and the units in 1.
fn adding(class: Class, words: usize) -> Result<Stage> {
    static KNOWN: Memo<(Class, usize), Stage> = Memo::new();
    KNOWN.get_or(&(class, words), || {
        let (add, _) = stage(&[class, Uint64, Uint64, class, class].map(Into::into), |v| {
            let (builder, mut rest, mut place) = (v[0].builder(), v[0].re * v[4].re, v[1].re);
            for _ in 0..words {
                let word = rest.trunc();
                builder.when(word.ne(0.0), || builder.store(Write::Add, 0, place, word.to(Int64)));
                (rest, place) =
                    ((rest - word) * v[3].re, place.with(Primitive::WrappingAdd, v[2].re));
            }
            Ok(Vec::new())
        })?;
        Ok(add)
    })
}

/// What `accumarray` makes of the values of one place.
#[derive(Clone, Copy, PartialEq)]
pub enum Tally {
    Sum,
    Product,
    Mean,
    Count,
    Extreme(Extreme),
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
        let counts = || self.sum_at(&linear, &Array::number(1.0), shape.clone());
        let totals = match tally {
            Tally::Sum => self.sum_at(&linear, &values, shape.clone()),
            Tally::Count => counts(),
            Tally::Mean => {
                let sums = self.sum_at(&linear, &values, shape.clone())?;
                self.apply("rdivide", &[&sums, &self.with_number("max", &counts()?, 1.0)?])
            }
            Tally::Product => self.tally_by_sorting(&linear, &values, shape.clone(), tally),
            Tally::Extreme(end)
                if given.dtype() == values.dtype()
                    && !given.dtype().complex
                    && (1..=SPARSE * count).contains(&shape.count()) =>
            {
                self.reshape(&self.extreme_at(&linear, &given, shape.count(), end)?, shape.clone())
            }
            Tally::Extreme(_)
                if given.dtype().class == Logical && self.dialect == Dialect::Octave =>
            {
                self.tally_by_sorting(&linear, &values, shape.clone(), tally)
            }
            Tally::Extreme(_) => self.tally_by_sorting(&linear, &given, shape.clone(), tally),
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
        let sums = if values.dtype().complex || count == 0 || bins > SPARSE * count {
            None
        } else if self.gpu.is_none() && index_class(bins) == Uint32 {
            Some(self.sum_in_order(positions, values, bins)?)
        } else if values.constant().is_some_and(|value| value.to_f64() == 1.0) {
            let unit = Scalar::from_f64(Single, 1.0);
            let one = Array::scalar(unit);
            let counts = self.add_to_table(positions, [&one, &one], unit, [bins, 1])?;
            Some(self.cast(&counts, values.dtype().class)?)
        } else {
            self.sum_as_integers(positions, values, bins)?
        };
        match sums {
            Some(sums) => self.reshape(&sums, shape),
            None => self.tally_by_sorting(positions, values, shape, Tally::Sum),
        }
    }

    /// The CPU's way. The two doubles of each bin of [`Job::Totals`] are the parts of a complex number.
    fn totals_of_pieces(
        &self,
        [positions, values]: [&Array; 2],
        bins: usize,
        sign: Option<f64>,
    ) -> Result<Array> {
        let (class, count) = (values.dtype().class, positions.count());
        let pieces = (count / SHORTEST_PIECE.max(VALUES_PER_BIN * bins)).max(1);
        let pairs =
            self.unwritten(DType { class: Double, complex: true }, Shape::new([bins, pieces])?)?;
        let job = Job::Totals { class, count, bins, pieces, sign };
        self.run_tuned(job, &[&self.cast(positions, Uint32)?, values], &[&pairs]).map(|()| pairs)
    }

    fn sum_in_order(&self, positions: &Array, values: &Array, bins: usize) -> Result<Array> {
        let class = values.dtype().class;
        let pairs = self.totals_of_pieces([positions, values], bins, None)?;
        let sums = self.formula("accumarray", &[&pairs], |v| {
            v[0].re.unless(v[0].imag().is_finite(), v[0].re + v[0].imag()).into()
        })?;
        let sums = self.cast(&self.total(Reduction::Sum, &sums, &1.into())?, class)?;
        self.buffer(&sums).map(|_| sums)
    }

    fn extreme_in_order(&self, given: [&Array; 2], bins: usize, sign: f64) -> Result<Array> {
        let pairs = self.totals_of_pieces(given, bins, Some(sign))?;
        let [best, seen] = ["real", "imag"].map(|part| {
            let greatest = Reduction::Extreme(Extreme::Greatest);
            self.total(greatest, &self.apply(part, &[&pairs])?, &1.into())
        });
        let best = self.with_number("times", &best?, sign)?;
        let best = self.merged(&seen?, &best, &Array::number(0.0))?;
        self.cast(&best, given[1].dtype().class)
    }

    /// Places among several copies of each bin, and the number of copies.
    fn spread_out(&self, positions: &Array, bins: usize) -> Result<(Array, usize)> {
        let copies = 1 << (SPREAD_BINS.min(positions.count() / 16) / bins).max(1).ilog2();
        let operands = [positions, &Array::positions(positions.shape())?, &word(copies)];
        let places = self.formula("", &operands, |v| {
            (v[0].re.to(Uint64).wrapping_mul(v[2].re) | (v[1].re & (v[2].re - 1.0))).into()
        })?;
        Ok((places, copies))
    }

    /// The extreme of the real floats of each bin, as the greatest of keys that order as they do.
    /// The key of NaN is 1, and an empty bin keeps 0.
    fn extreme_at(
        &self,
        positions: &Array,
        values: &Array,
        bins: usize,
        end: Extreme,
    ) -> Result<Array> {
        let sign = if end == Extreme::Greatest { 1.0 } else { -1.0 };
        if self.gpu.is_none() && index_class(bins) == Uint32 {
            return self.extreme_in_order([positions, values], bins, sign);
        }
        let (places, copies) = self.spread_out(positions, bins)?;
        let table = self.own_zeros(Uint64, Shape::new([copies, bins])?)?;
        let sign = Array::scalar(Scalar::from_f64(values.dtype().class, sign));
        self.run_program("accumarray", &[&places, values, &sign], &[&table], &(), |(), v, _| {
            let bits = (v[1].re * v[2].re).apply(bit_views(v[1].class())[0]);
            let key = flipped(bits, bits.ge(top_bit(bits))).to(Uint64).unless(v[1].is_nan(), 1.0);
            key.builder().store(Write::Greatest, 0, v[0].re, key);
            Vec::new()
        })?;
        let keys = self.total(Reduction::Extreme(Extreme::Greatest), &table, &0.into())?;
        self.formula("accumarray", &[&keys, &sign], |v| {
            let [to_bits, back] = bit_views(v[1].class());
            let key = v[0].re.to(v[1].re.apply(to_bits).class());
            let value = flipped(key, key.lt(top_bit(key))).apply(back) * v[1].re;
            value.unless(key.eq(1.0), f64::NAN).unless(key.eq(0.0), 0.0).into()
        })
    }

    /// The total of each word of each bin.
    fn add_to_table(
        &self,
        positions: &Array,
        [values, scale]: [&Array; 2],
        units: Scalar,
        [bins, words]: [usize; 2],
    ) -> Result<Array> {
        let (places, copies) = match self.gpu.is_some() && bins * words <= MOST_TALLIED {
            true => (self.cast(positions, Uint64)?, 1),
            false => self.spread_out(positions, bins)?,
        };
        let (class, table) =
            (values.dtype().class, self.own_zeros(Int64, Shape::new([copies, bins, words])?)?);
        let (operands, shape) = self.expand_together(&[
            values.clone(),
            places,
            word(copies * bins),
            Array::scalar(units),
            scale.clone(),
        ])?;
        self.run_stage(
            "accumarray",
            self.with_tables(adding(class, words)?, &[&table])?,
            &operands,
            &[],
            &shape,
        )?;
        if copies == 1 {
            return Ok(table);
        }
        Ok(self
            .reduce(Reduction::Sum, &table, &0.into(), Nans::Default, Output::Native)?
            .swap_remove(0))
    }

    /// Integers add to the same total in any order, so atomics will do. It gives `None` for values that
    /// are not finite, or too far apart in size to be held exactly.
    fn sum_as_integers(
        &self,
        positions: &Array,
        values: &Array,
        bins: usize,
    ) -> Result<Option<Array>> {
        let (count, class) = (positions.count(), values.dtype().class);
        let units = Scalar::from_f64(
            class,
            2f64.powi((62 - count.next_power_of_two().ilog2() as i32).min(40)),
        );
        let (mut measuring, all) = (measuring(class)?, Region::new(values.shape(), &Along::All)?);
        measuring.finish[0].uniforms = vec![units.bits[0]];
        let measured = self.fold(&measuring, std::slice::from_ref(values), &all)?;
        if self.element(&measured[1], 0)?.is_zero() {
            return Ok(None);
        }
        let (scale, words) =
            (self.apply("rdivide", &[&Array::scalar(units), &measured[0]])?, words_for(class));
        let totals = self.add_to_table(positions, [values, &scale], units, [bins, words])?;
        let mut operands = vec![Array::scalar(units), scale];
        for word in (0..words).rev() {
            operands.push(self.part(&totals, 2, word..word + 1)?);
        }
        let sums = self.formula("accumarray", &operands.iter().collect::<Vec<_>>(), |v| {
            let words = v[2..].iter().map(|word| word.re.to(v[0].class()));
            (words.fold(v[0].re.literal(0.0), |lower, word| word + lower / v[0].re) / v[1].re)
                .into()
        })?;
        self.buffer(&sums).map(|_| Some(sums))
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
