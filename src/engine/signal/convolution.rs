//! Convolution, and the choice of its method.

use super::{for_each, zero};
use crate::backend::Stage;
use crate::backend::tuned::Job;
use crate::engine::reduce::operators::stage;
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::graph::load;
use crate::ir::{Primitive, Repeat};
use crate::types::Class::{Int64, Uint64};
use crate::types::Shape;

/// The part of a convolution to keep.
#[derive(Clone, Copy, PartialEq)]
pub enum Overlap {
    Full,
    /// The middle, as large as the signal.
    Same,
    /// Where the kernel lies wholly on the signal.
    Valid,
}

impl Overlap {
    /// Along one dimension of the full convolution: how much it skips, and how much it keeps.
    fn kept(self, signal: &Array, kernel: &Array, dimension: usize) -> (usize, usize) {
        let (length, taps) = (signal.shape().extent(dimension), kernel.shape().extent(dimension));
        match self {
            Self::Same => (taps / 2, length),
            _ if length == 0 || taps == 0 => (0, 0),
            Self::Full => (0, length + taps - 1),
            Self::Valid => (taps - 1, (length + 1).saturating_sub(taps)),
        }
    }
}

#[derive(Clone, Copy)]
struct Part {
    skipped: [usize; 2],
    extents: [usize; 2],
    skips_zeros: bool,
}

impl Engine {
    pub fn convolve(&self, signal: &Array, kernel: &Array, overlap: Overlap) -> Result<Array> {
        let kept = [0, 1].map(|d| overlap.kept(signal, kernel, d));
        let shape = Shape::new(kept.map(|(_, extent)| extent))?;
        self.convolution_part(signal, kernel, kept.map(|(skipped, _)| skipped), &shape, true)
    }

    /// The part of the full 2-D convolution that has this shape and skips so many rows and columns.
    /// On the host, a tap of 0 spreads no Inf or NaN in a convolution, but does in a filter.
    pub(super) fn convolution_part(
        &self,
        signal: &Array,
        kernel: &Array,
        skipped: [usize; 2],
        shape: &Shape,
        skips_zeros: bool,
    ) -> Result<Array> {
        if signal.shape().rank().max(kernel.shape().rank()) > 2 {
            fail!(
                Size,
                "both arrays must have two dimensions, not {} and {}.",
                signal.shape(),
                kernel.shape()
            );
        }
        let (dtype, tables) = self.same_floating_type([signal, kernel])?;
        let part = Part { skipped, extents: [0, 1].map(|d| shape.extent(d)), skips_zeros };
        let [signal, kernel] = [&tables[0], &tables[1]];
        if dtype.complex || signal.count().min(kernel.count()).min(shape.count()) == 0 {
            return self.convolved_by_loops(signal, kernel, part);
        } else if signal.shape().extent(0).max(kernel.shape().extent(0)) == 1 && shape.extent(1) > 1
        {
            // Rows lie in memory as columns do, which are faster.
            let [signal, kernel] = [self.column(signal)?, self.column(kernel)?];
            let column = Shape::new([shape.count()])?;
            return self.row(&self.convolution_part(
                &signal,
                &kernel,
                [skipped[1], 0],
                &column,
                skips_zeros,
            )?);
        } else if self.suits_transforms(signal, kernel, shape.count())?
            && let Some(result) =
                self.convolved_by_transforms(signal, kernel, skipped, part.extents)?
        {
            return Ok(result);
        }
        self.convolved_directly([signal, kernel], [skipped[0], skipped[1], 0], shape, skips_zeros)
    }

    /// Of real arrays of up to three dimensions, which are not empty.
    pub(super) fn convolve_volumes(
        &self,
        signal: &Array,
        kernel: &Array,
        overlap: Overlap,
    ) -> Result<Array> {
        let kept = [0, 1, 2].map(|d| overlap.kept(signal, kernel, d));
        let (dtype, pair) = self.same_floating_type([signal, kernel])?;
        let shape = Shape::new(kept.map(|(_, extent)| extent))?;
        if shape.count() == 0 {
            return Ok(Array::zeros(dtype, shape));
        }
        self.convolved_directly(
            [&pair[0], &pair[1]],
            kept.map(|(skipped, _)| skipped),
            &shape,
            true,
        )
    }

    fn convolved_directly(
        &self,
        [signal, kernel]: [&Array; 2],
        skipped: [usize; 3],
        shape: &Shape,
        skips_zeros: bool,
    ) -> Result<Array> {
        let extents = |shape: &Shape| [0, 1, 2].map(|d| shape.extent(d));
        let result = self.unwritten(signal.dtype(), shape.clone())?;
        let job = Job::Convolution {
            class: signal.dtype().class,
            signal: extents(signal.shape()),
            taps: extents(kernel.shape()),
            skipped,
            result: extents(shape),
            skips_zeros,
        };
        self.run_tuned(job, &[signal, kernel], &[&result]).map(|()| result)
    }

    fn convolved_by_loops(&self, signal: &Array, kernel: &Array, part: Part) -> Result<Array> {
        let (Part { skipped, skips_zeros, .. }, dtype) = (part, signal.dtype());
        let shape = &Shape::new(part.extents)?;
        let (sum, results) = stage(&[Uint64.into(); 2], |v| {
            let builder = v[0].builder();
            let [rows, columns, kernel_rows, kernel_columns, top, left] =
                std::array::from_fn(|slot| builder.uniform(Int64, slot));
            let (row, column, total) =
                (v[0].re.to(Int64) + top, v[1].re.to(Int64) + left, zero(builder, dtype));
            let (first_row, end_row) = ((row - rows + 1.0).max(0.0), (row + 1.0).min(kernel_rows));
            for_each(
                Repeat::Unbounded,
                1,
                [(column - columns + 1.0).max(0.0), (column + 1.0).min(kernel_columns)],
                |j| {
                    let (signal_at, kernel_at) = (row + (column - j) * rows, j * kernel_rows);
                    for_each(Repeat::Unbounded, 1, [first_row, end_row], |i| {
                        let tap = load(dtype, 1, kernel_at.with(Primitive::WrappingAdd, i));
                        let (before, term) = (total.get(), load(dtype, 0, signal_at - i) * tap);
                        total.set(if skips_zeros {
                            before.unless(tap.is_nonzero(), before + term)
                        } else {
                            before + term
                        });
                    });
                },
            );
            Ok(vec![total.get()])
        })?;
        let uniforms = [signal.shape().extents(), kernel.shape().extents(), &skipped]
            .concat()
            .into_iter()
            .map(|size| size as u64)
            .collect();
        let sum = Stage { uniforms, ..self.with_tables(sum, &[signal, kernel])? };
        Ok(self
            .run_stage(
                "conv",
                sum,
                &[Array::coordinates(shape, 0)?, Array::coordinates(shape, 1)?],
                &results,
                shape,
            )?
            .swap_remove(0))
    }
}
