//! Convolution with a large kernel, by transforms of overlapping blocks.
//!
//! A transform spreads its rounding, and any NaN or Inf, over a whole block. So it is used only for
//! finite signals of even size, and not where users count on exact zeros or whole numbers. A result
//! is dropped again if it has elements so small that the rounding would show in them.

use crate::engine::reduce::fold::Region;
use crate::engine::reduce::operators::fold;
use crate::engine::{Along, Array, Engine, Reduction};
use crate::error::Result;
use crate::graph::{Block, Fold};
use crate::ops::compare::Extreme;
use crate::runtime::memo::Memo;
use crate::types::Class::{self, Uint8, Uint64};
use crate::types::{Axis, Layout, Scalar, Shape};

/// The fewest taps, and products in all, for which transforms are faster: on the CPU, and on a GPU.
const LEAST_TAPS: [usize; 2] = [250, 600];
const LEAST_PRODUCTS: [usize; 2] = [1 << 24, 1 << 30];
/// A block is at least this many times as long as the kernel.
const BLOCK_SHARE: usize = 6;
/// The greatest element is at most this many times the mean size.
const MOST_UNEVEN: f64 = 64.0;
/// Sizes from the reciprocal of this up to it keep every sum in range.
const LARGEST: f64 = 1e9;

/// Results of both signs pass through zero. They may be small this many times as often as even ones would be.
const SMALL_BY_CHANCE: f64 = 32.0;
/// Each sign reaches at least this share of the greatest size, if there are both.
const LEAST_SWING: f64 = 0.125;

const UNSUITED: u64 = 0;
const WHOLE: u64 = 1;
const FRACTIONAL: u64 = 2;

/// Gives one of those three. Its uniforms are the least sum of sizes, as a multiple of the greatest, and the most zeros.
fn grading(class: Class) -> Result<Fold> {
    static KNOWN: Memo<Class, Fold> = Memo::new();
    KNOWN.get_or(&class, || {
        fold(
            "conv",
            &[class.into()],
            |v| {
                let x = v[0].re;
                [x.abs(), x.abs(), x.eq(0.0).to(Uint64), !x.is_whole()].map(Into::into).into()
            },
            |a, b| {
                [a[0].re.max(b[0].re), a[1].re + b[1].re, a[2].re + b[2].re, a[3].re | b[3].re]
                    .map(Into::into)
                    .into()
            },
            |v| {
                let ([greatest, sum, zeros, has_fraction], builder) =
                    ([0, 1, 2, 3].map(|k| v[k].re), v[0].builder());
                let is_in_range = greatest.lt(LARGEST) & greatest.gt(LARGEST.recip());
                let is_even = sum.ge(greatest * builder.uniform(class, 0))
                    & zeros.le(builder.uniform(Uint64, 1));
                let grade =
                    builder.integer(Uint8, WHOLE.into()).unless(has_fraction, FRACTIONAL as f64);
                vec![grade.unless(!(is_in_range & is_even), UNSUITED as f64).into()]
            },
        )
    })
}

/// Whether elements, as shares of the greatest size, keep half their digits. Its uniform is how many may not, by chance.
fn checking(class: Class) -> Result<Fold> {
    static KNOWN: Memo<Class, Fold> = Memo::new();
    KNOWN.get_or(&class, || {
        fold(
            "conv",
            &[class.into()],
            |v| {
                let is_small = !v[0].re.abs().ge(class.epsilon().sqrt());
                [v[0].re, -v[0].re, is_small.to(Uint64)].map(Into::into).into()
            },
            |a, b| {
                [a[0].re.max(b[0].re), a[1].re.max(b[1].re), a[2].re + b[2].re]
                    .map(Into::into)
                    .into()
            },
            |v| {
                let (swings, small) = (v[0].re.min(v[1].re).ge(LEAST_SWING), v[2].re);
                vec![
                    (small.eq(0.0) | (swings & small.le(v[0].builder().uniform(Uint64, 0)))).into(),
                ]
            },
        )
    })
}

impl Engine {
    fn keeps_its_digits(&self, result: &Array) -> Result<bool> {
        let (class, region) = (result.dtype().class, Region::new(result.shape(), &Along::All)?);
        let greatest = self.total(
            Reduction::Extreme(Extreme::Greatest),
            &self.apply("abs", &[result])?,
            &Along::All,
        )?;
        let mut checking = checking(class)?;
        let by_chance = SMALL_BY_CHANCE * class.epsilon().sqrt() * result.count() as f64;
        checking.finish[0].uniforms = vec![by_chance.ceil() as u64];
        let shares = self.apply("rdivide", &[result, &greatest])?;
        Ok(!self.element(&self.fold(&checking, &[shares], &region)?[0], 0)?.is_zero())
    }

    fn grade(&self, array: &Array, least_sum: f64, most_zeros: usize) -> Result<u64> {
        let (class, region) = (array.dtype().class, Region::new(array.shape(), &Along::All)?);
        let mut grading = grading(class)?;
        grading.finish[0].uniforms =
            vec![Scalar::from_f64(class, least_sum).bits[0], most_zeros as u64];
        self.buffer(array)?;
        let grade = self.fold(&grading, std::slice::from_ref(array), &region)?;
        Ok(self.element(&grade[0], 0)?.bits[0])
    }

    /// The fewest taps for which transforms may be faster.
    pub(super) fn least_transformed(&self) -> usize {
        LEAST_TAPS[usize::from(self.gpu.is_some())]
    }

    /// For real arrays of one floating class.
    pub(super) fn suits_transforms(
        &self,
        signal: &Array,
        kernel: &Array,
        results: usize,
    ) -> Result<bool> {
        let (taps, place) = (kernel.count(), usize::from(self.gpu.is_some()));
        let fits = (0..2).all(|d| kernel.shape().extent(d) <= signal.shape().extent(d));
        if !fits || taps < LEAST_TAPS[place] || taps.saturating_mul(results) < LEAST_PRODUCTS[place]
        {
            return Ok(false);
        }
        // Random singles hold a few zeros by chance.
        let of_signal = self.grade(signal, signal.count() as f64 / MOST_UNEVEN, taps / 8)?;
        Ok(of_signal != UNSUITED && {
            let of_kernel = self.grade(kernel, 0.0, taps)?;
            of_kernel != UNSUITED && of_signal.max(of_kernel) == FRACTIONAL
        })
    }

    /// A matrix at a `corner` of zeros, less what lies past their end.
    fn among_zeros(
        &self,
        matrix: &Array,
        corner: [usize; 2],
        extents: [usize; 2],
    ) -> Result<Array> {
        let kept = [0, 1].map(|d| matrix.shape().extent(d).min(extents[d] - corner[d]));
        let (dtype, shape) = (matrix.dtype(), Shape::new(extents)?);
        let block = Block { corner: corner[..].into(), extents: kept[..].into() };
        let pieces = vec![
            (Array::zeros(dtype, shape.clone()), Block::whole(&extents)),
            (self.resize(matrix, Shape::new(kept)?)?, block),
        ];
        Array::joined(&self.device, "conv", (dtype, shape), pieces)
    }

    pub(super) fn convolved_by_transforms(
        &self,
        signal: &Array,
        kernel: &Array,
        skipped: [usize; 2],
        extents: [usize; 2],
    ) -> Result<Option<Array>> {
        // So many elements at the start of a block's result wrap round from its end.
        let wrapped = [0, 1].map(|d| kernel.shape().extent(d) - 1);
        let side = |d: usize| {
            (BLOCK_SHARE * wrapped[d] + 1).min(extents[d] + wrapped[d]).next_power_of_two()
        };
        let block = [side(0).max(2), side(1)];
        let step = [0, 1].map(|d| block[d] - wrapped[d]);
        let count = [0, 1].map(|d| extents[d].div_ceil(step[d]));
        let covered = [0, 1].map(|d| count[d] * step[d]);
        let padded = [0, 1].map(|d| covered[d] + wrapped[d]);
        let walk = |offset, axes: [(usize, usize); 4]| {
            Layout::new(offset, axes.map(|(extent, stride)| Axis::new(extent, stride)))
        };

        let (shape, rank) = (Shape::new([block, count].concat())?, 1 + usize::from(block[1] > 1));
        let overlapping = [
            (block[0], 1),
            (block[1], padded[0]),
            (count[0], step[0]),
            (count[1], step[1] * padded[0]),
        ];
        let blocks = self.among_zeros(signal, [0, 1].map(|d| wrapped[d] - skipped[d]), padded)?;
        let spectra = self.transformed(
            &blocks.rearranged(walk(0, overlapping), shape.clone()),
            &shape,
            rank,
            false,
            true,
        )?;
        let size = block[0] * block[1];
        let taps = self.among_zeros(&self.divided(kernel, size)?, [0, 0], block)?;
        let response = self.transformed(&taps, taps.shape(), rank, false, true)?;
        let product = self.apply_to("times", [spectra, response].into())?;
        let blocks = self.transformed(&product, &shape, rank, true, true)?;

        let unwrapped =
            [(step[0], 1), (count[0], size), (step[1], block[0]), (count[1], size * count[0])];
        let joined = blocks
            .rearranged(walk(wrapped[0] + wrapped[1] * block[0], unwrapped), Shape::new(covered)?);
        let result = self.own_copy(&self.resize(&joined, Shape::new(extents)?)?)?;
        Ok(self.keeps_its_digits(&result)?.then_some(result))
    }
}
