//! Totals by subscript through atomics on integers, which give the same bits in any order.

use crate::backend::{MOST_TALLIED, Stage};
use crate::engine::programs::word;
use crate::engine::reduce::fold::Region;
use crate::engine::reduce::operators::{fold, stage};
use crate::engine::{Along, Array, Engine, Nans, Output, Reduction};
use crate::error::Result;
use crate::graph::Fold;
use crate::ir::{Primitive, Val, Write};
use crate::ops::compare::Extreme;
use crate::runtime::memo::Memo;
use crate::types::Class::{self, Int64, Single, Uint64};
use crate::types::{Scalar, Shape};

/// A few bins are copied until there are this many, so that threads seldom meet at one.
const SPREAD_BINS: usize = 1 << 16;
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

impl Engine {
    pub(super) fn count_at(&self, positions: &Array, bins: usize) -> Result<Array> {
        let unit = Scalar::from_f64(Single, 1.0);
        let one = Array::scalar(unit);
        self.add_to_table(positions, [&one, &one], unit, [bins, 1])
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
    pub(super) fn extreme_by_keys(
        &self,
        positions: &Array,
        values: &Array,
        bins: usize,
        sign: f64,
    ) -> Result<Array> {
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

    /// It gives `None` for values that are not finite, or too far apart in size to be held exactly.
    pub(super) fn sum_as_integers(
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
}
