//! Statistics of the order of real values. NaN comes last.

use super::window_median::midpoint;
use crate::backend::tuned::Job;
use crate::engine::programs::{Lines, word};
use crate::engine::{Along, Array, Engine, Kept, Nans, Output, Reduction};
use crate::error::Result;
use crate::ops::compare::Extreme;
use crate::types::Class::{Double, Int16, Logical, Uint16, Uint32, Uint64};
use crate::types::{Scalar, Shape};

/// In one line of at least this length, a sample finds a few ranks faster than a sort does.
const LEAST_SAMPLED: usize = 1 << 17;
const MOST_SAMPLED_RANKS: usize = 4;
const BYTE_VALUES: usize = 256;

fn is_one_long_line(lines: &Lines) -> bool {
    lines.length() == lines.array.count() && lines.length() >= LEAST_SAMPLED
}

/// A GPU's block takes one rank of one line, so lines must keep it busy, and long ones must be many.
fn is_worth_selecting(lines: &Lines, ranks: usize) -> bool {
    let (length, count) = (lines.length(), lines.array.count());
    (1..=MOST_SAMPLED_RANKS).contains(&ranks)
        && (512 * ranks..1 << 31).contains(&length)
        && count > 0
        && (length <= 1 << 15 || count >= 32 * length)
}

impl Engine {
    fn sorted_lines(&self, lines: &Lines) -> Result<Array> {
        Ok(self.sort(&lines.array, 1, false, false)?.swap_remove(0))
    }

    /// The elements at some places along each line of `values`, from 0.
    fn picked(&self, lines: &Lines, values: &Array, places: &Array) -> Result<Array> {
        let [starts, stride] = lines.starts(self)?;
        let positions = self.formula("index", &[&starts, &stride, places], |v| {
            v[0].re.wrapping_add(v[1].re.wrapping_mul(v[2].re.to(Uint64))).into()
        })?;
        self.take(values, &positions)
    }

    /// The number of values in each line that are not NaN.
    fn known_counts(&self, lines: &Lines) -> Result<Array> {
        if !lines.array.dtype().class.is_float() {
            return Ok(Array::number(lines.length() as f64));
        }
        let known = self.formula("isnan", &[&lines.array], |v| (!v[0].is_nan()).into())?;
        self.total(Reduction::CountNonzero, &known, &1.into())
    }

    /// Two values between which a rank of a long line lies, but for one time in a million.
    fn bracket(&self, sample: &Array, share: f64) -> Result<[Array; 2]> {
        let (count, class) = (sample.count() as f64, sample.dtype().class);
        let bound = |side: f64| {
            let place =
                share * count + side * (5.0 * (count * share * (1.0 - share)).sqrt() + 12.0);
            let value = (0.0..count).contains(&place).then(|| self.element(sample, place as usize));
            let known = value.transpose()?.filter(|value| !value.to_f64().is_nan());
            let last = if class.is_float() || class.is_integer() {
                side * f64::INFINITY
            } else {
                side.max(0.0)
            };
            Ok(Array::scalar(known.unwrap_or(Scalar::from_f64(class, last))))
        };
        Ok([bound(-1.0)?, bound(1.0)?])
    }

    fn sorted_sample(&self, line: &Array) -> Result<Array> {
        let count = (line.count() as f64).powf(2.0 / 3.0) as usize;
        let (shape, stride) = (Shape::new([count])?, line.count() / count);
        let operands = [&Array::positions(&shape)?, &self.noise(&shape)?, &word(stride)];
        // Evenly spaced places might all meet one row of a picture.
        let places = self.formula("index", &operands, |v| {
            let offset = ((v[1].re.abs() * v[2].re.to(v[1].class())).floor()).to(Uint64);
            v[0].re.wrapping_mul(v[2].re).wrapping_add(offset.min(v[2].re - 1.0)).into()
        })?;
        Ok(self.sort(&self.take(line, &places)?, 0, false, false)?.swap_remove(0))
    }

    /// The values of two near ranks of a long line, unless the sample misleads.
    fn selected(
        &self,
        line: &Array,
        sample: &Array,
        ranks: [usize; 2],
    ) -> Result<Option<[Array; 2]>> {
        let [low, high] = self.bracket(sample, ranks[0] as f64 / line.count() as f64)?;
        let below =
            self.total(Reduction::CountNonzero, &self.apply("lt", &[line, &low])?, &Along::All)?;
        let is_inside = self.formula("median", &[line, &low, &high], |v| {
            (v[0].re.ge(v[1].re) & v[0].re.le(v[2].re)).into()
        })?;
        let (inside, below) =
            (self.compress(line, &is_inside)?, self.element(&below, 0)?.to_f64() as usize);
        if ranks[0] < below || ranks[1] >= below + inside.count() {
            return Ok(None);
        } else if low.constant() == high.constant() {
            return Ok(Some([low, high]));
        }
        let sorted = self.sort(&inside, 0, false, false)?.swap_remove(0);
        let [first, second] =
            ranks.map(|rank| self.element(&sorted, rank - below).map(Array::scalar));
        Ok(Some([first?, second?]))
    }

    /// As [`Engine::neighbours`], by a kernel that sorts nothing.
    fn selected_in_each(&self, lines: &Lines, ranks: &[Array; 2]) -> Result<[Array; 2]> {
        const LINES_FIRST: [usize; 3] = [1, 0, 2];
        let (class, count) = (lines.array.dtype().class, ranks[0].shape().extent(1));
        let wanted =
            self.cast(&ranks[0], Uint32)?.expanded(&self.device, &lines.with_length(count)?)?;
        let [values, wanted] =
            [&lines.array, &wanted].map(|array| self.permute(array, &LINES_FIRST));
        let (values, wanted, length) = (values?, wanted?, lines.length());
        let [own, next] = [(); 2].map(|()| self.unwritten(class.into(), wanted.shape().clone()));
        let (own, next, columns) = (own?, next?, values.count() / length);
        let job = Job::Selection { class, length, columns, ranks: count };
        self.run_tuned(job, &[&values, &wanted], &[&own, &next])?;
        let (own, next) = (self.permute(&own, &LINES_FIRST)?, self.permute(&next, &LINES_FIRST)?);
        let second = self.merged(&self.apply("eq", &[&ranks[0], &ranks[1]])?, &own, &next)?;
        Ok([own, second])
    }

    /// The values of two arrays of ranks, from 0. Each second rank is the first, or the one after it.
    fn neighbours(&self, lines: &Lines, ranks: [Array; 2]) -> Result<[Array; 2]> {
        if lines.array.dtype().class == Logical {
            // The false values come first, so a count spares a sort.
            let trues = self.total(Reduction::Sum, &lines.array, &1.into())?;
            let first_true =
                self.apply("minus", &[&Array::number(lines.length() as f64), &trues])?;
            let [low, high] = ranks.map(|rank| self.apply("ge", &[&rank, &first_true]));
            return Ok([low?, high?]);
        }
        let count = ranks[0].count();
        if is_one_long_line(lines) && count <= MOST_SAMPLED_RANKS && !self.device.is_recording() {
            let line = self.column(&lines.array)?;
            let (sample, first, second) =
                (self.sorted_sample(&line)?, self.elements(&ranks[0])?, self.elements(&ranks[1])?);
            let pairs = (0..count).map(|k| {
                self.selected(
                    &line,
                    &sample,
                    [first[k], second[k]].map(|rank| rank.to_f64() as usize),
                )
            });
            if let Some(pairs) = pairs.collect::<Result<Option<Vec<_>>>>()? {
                let side = |k: usize| pairs.iter().map(|pair| pair[k].clone()).collect::<Vec<_>>();
                return Ok([
                    self.concatenate(&side(0), 1, false)?,
                    self.concatenate(&side(1), 1, false)?,
                ]);
            }
        }
        if self.gpu.is_some() && is_worth_selecting(lines, ranks[0].shape().extent(1)) {
            return self.selected_in_each(lines, &ranks);
        }
        let sorted = self.sorted_lines(lines)?;
        Ok([self.picked(lines, &sorted, &ranks[0])?, self.picked(lines, &sorted, &ranks[1])?])
    }

    pub fn median(&self, array: &Array, along: &Along, nans: Nans) -> Result<Array> {
        let lines = self.lines(array, along)?;
        let counts = self.known_counts(&lines)?;
        let ranks = [
            self.formula("median", &[&counts], |v| {
                ((v[0].re - 1.0) * 0.5).floor().max(0.0).into()
            })?,
            self.formula("median", &[&counts], |v| (v[0].re * 0.5).floor().into())?,
        ];
        let [low, high] = self.neighbours(&lines, ranks)?;
        let least = Array::number(if nans == Nans::Omit { 1.0 } else { lines.length() as f64 });
        let median = self.formula("median", &[&low, &high, &counts, &least], |v| {
            let middle = midpoint(v[0].re, v[1].re);
            if middle.class().is_float() {
                middle.unless(v[2].re.lt(v[3].re), f64::NAN)
            } else {
                middle
            }
            .into()
        })?;
        lines.restored(self, &median)
    }

    /// Of n values, the kth stands at the probability `(k - offset) / (n + 1 - 2 * offset)`. NaN is left out.
    pub fn quantiles(
        &self,
        array: &Array,
        along: &Along,
        probabilities: &Array,
        offset: f64,
    ) -> Result<Array> {
        let lines = self.lines(array, along)?;
        let (counts, probabilities) =
            (self.known_counts(&lines)?, self.cast(&self.row(probabilities)?, Double)?);
        let place =
            self.formula("quantile", &[&counts, &probabilities, &Array::number(offset)], |v| {
                let (count, offset) = (v[0].re, v[2].re);
                ((v[1].re * (count + 1.0 - offset * 2.0) + offset).min(count).max(1.0) - 1.0).into()
            })?;
        let [low, high] = self.neighbours(
            &lines,
            [self.apply("floor", &[&place])?, self.apply("ceil", &[&place])?],
        )?;
        let quantiles = self.formula("quantile", &[&low, &high, &place], |v| {
            let [low, high] = [v[0], v[1]].map(|value| value.floating().re);
            let share = (v[2].re - v[2].re.floor()).to(low.class());
            ((1.0 - share) * low + share * high).unless(low.eq(high), low).into()
        })?;
        lines.restored(self, &quantiles)
    }

    /// Counting them is less work than sorting.
    fn mode_of_bytes(&self, lines: &Lines) -> Result<[Array; 2]> {
        let class = lines.array.dtype().class;
        let shift = Array::scalar(Scalar::from_integer(Int16, 1 - class.range().0));
        let bins = self.formula("mode", &[&lines.array, &shift], |v| {
            (v[0].re.to(Int16) + v[1].re).to(Uint16).into()
        })?;
        let counts = self.bin_counts(&bins, &1.into(), BYTE_VALUES)?;
        let search = Reduction::Locate { end: Extreme::Greatest, linear: false };
        let most = self.reduce(search, &counts, &1.into(), Nans::Default, Output::Default)?;
        let values = self.cast(&self.apply("minus", &[&most[1], &shift])?, class)?;
        Ok([lines.restored(self, &values)?, lines.restored(self, &most[0])?])
    }

    /// The least of the most frequent values, and how often it comes.
    pub fn mode(&self, array: &Array, along: &Along) -> Result<[Array; 2]> {
        let lines = self.lines(array, along)?;
        if array.dtype().bytes() == 1 && lines.length() >= BYTE_VALUES {
            return self.mode_of_bytes(&lines);
        }
        let (sorted, [_, stride]) = (self.sorted_lines(&lines)?, lines.starts(self)?);
        let (turns, class) = (
            Array::coordinates(sorted.shape(), 1)?,
            crate::engine::reduce::index_class(lines.length()),
        );
        let earlier = self.apply("minus", &[&Array::positions(sorted.shape())?, &stride])?;
        let (earlier, turns) = (sorted.taken(&self.device, &earlier)?, self.cast(&turns, class)?);
        let starts = self.formula("mode", &[&sorted, &earlier, &turns], |v| {
            v[2].re.unless(v[0].re.eq(v[1].re), 0.0).into()
        })?;
        let (greatest, options) = (Extreme::Greatest, (Nans::Default, Output::Default));
        let starts = self.accumulate(
            "mode",
            Reduction::Extreme(greatest),
            &starts,
            &1.into(),
            options,
            false,
        )?;
        let runs = self.apply("minus", &[&turns, &starts[0]])?;
        let search = Reduction::Locate { end: greatest, linear: false };
        let longest = self.reduce(search, &runs, &1.into(), options.0, options.1)?;
        let values = self.picked(&lines, &sorted, &self.with_number("minus", &longest[1], 1.0)?)?;
        Ok([
            lines.restored(self, &values)?,
            lines.restored(self, &self.counted_from_one(&longest[0])?)?,
        ])
    }

    /// The `count` values of each line that lie nearest one end, in order, and their indices.
    pub fn extreme_values(
        &self,
        array: &Array,
        dimension: usize,
        end: Extreme,
        count: usize,
    ) -> Result<[Array; 2]> {
        let lines = self.lines(array, &dimension.into())?;
        let keys = match end {
            Extreme::Least => lines.array.clone(),
            Extreme::Greatest => self.formula("maxk", &[&lines.array], |v| {
                let (x, (least, _)) = (v[0].re, v[0].class().range());
                let ones = if least < 0 { -1 } else { x.class().range().1 };
                if x.class().is_float() { -x } else { x ^ x.builder().integer(x.class(), ones) }
                    .into()
            })?,
        };
        let (count, mut candidates) = (count.min(lines.length()), None);
        if is_one_long_line(&lines) && count <= lines.length() / 16 {
            let line = self.column(&keys)?;
            let [_, bound] =
                self.bracket(&self.sorted_sample(&line)?, count as f64 / line.count() as f64)?;
            let found = self.find(&self.apply("le", &[&keys, &bound])?, Kept::Positions)?;
            candidates = Some(found).filter(|found| found.count() >= count);
        }
        let keys = candidates.as_ref().map_or(Ok(keys.clone()), |found| self.take(&keys, found))?;
        let order = self.part(&self.sort(&keys, 1, false, true)?[1], 1, 0..count)?;
        let mut places = self.cast(&self.with_number("minus", &order, 1.0)?, Uint64)?;
        if let Some(found) = candidates {
            places = self.take(&found, &places)?;
        }
        let values = if places.count() == 0 {
            Array::zeros(array.dtype(), places.shape().clone())
        } else {
            self.picked(&lines, &lines.array, &places)?
        };
        Ok([
            lines.restored(self, &values)?,
            lines.restored(self, &self.counted_from_one(&places)?)?,
        ])
    }
}
