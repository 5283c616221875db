//! Convolution in any number of dimensions, and of long signals by one pair of transforms.

use crate::engine::{Array, Border, Engine, Overlap};
use crate::error::{Helper, Result, decline};
use crate::types::{Axis, Layout, Scalar, Shape};

/// Filters of up to so many taps are summed directly.
const MOST_SUMMED: usize = 96;
/// A volume's smaller pages are laid side by side.
const LEAST_PAGE: usize = 512;

/// The least length from this up that has no prime factor above 5.
fn fast_length(least: usize) -> usize {
    let odd = [1, 3, 5, 9, 15, 25, 27, 45];
    odd.map(|odd| odd * least.div_ceil(odd).next_power_of_two()).into_iter().min().unwrap_or(least)
}

impl Engine {
    /// Where a kernel lies wholly on a signal. The signal's pages are laid side by side, so each
    /// page of the kernel is one convolution of matrices.
    pub(in crate::engine) fn convolve_inside(
        &self,
        signal: &Array,
        kernel: &Array,
    ) -> Result<Array> {
        let (shape, taps) = (signal.shape(), kernel.shape());
        let extents: Vec<_> = (0..shape.rank().max(taps.rank()))
            .map(|d| (shape.extent(d) + 1).saturating_sub(taps.extent(d)))
            .collect();
        let (kept, flat) =
            (Shape::new(&extents)?, self.reshape(signal, Shape::new(shape.folded_to(2))?)?);
        if kept.count() == 0 {
            return Ok(Array::zeros(crate::engine::floating_type(&[signal, kernel]), kept));
        }
        let columns = |d: usize| shape.stride(d) / shape.extent(0);
        let places = Layout::new(
            0,
            (0..kept.rank()).map(|d| {
                Axis::new(kept.extent(d), if d == 0 { 1 } else { extents[0] * columns(d) })
            }),
        );
        let shifts =
            Layout::new(0, (2..taps.rank()).map(|d| Axis::new(taps.extent(d), columns(d))));
        let (wide, pages) = (
            Shape::new([extents[0], places.last_index() / extents[0] + 1])?,
            self.reshape(kernel, Shape::new(taps.folded_to(3))?)?,
        );
        let (flat, mut total) =
            (self.convert(&flat, crate::engine::floating_type(&[signal, kernel]))?, None::<Array>);
        for page in 0..shifts.count() {
            let skipped =
                [taps.extent(0) - 1, taps.extent(1) - 1 + shifts.last_index() - shifts.index(page)];
            let term = self.convolution_part(
                &flat,
                &self.part(&pages, 2, page..page + 1)?,
                skipped,
                &wide,
                true,
            )?;
            let sum = total
                .take()
                .map_or(Ok(term.clone()), |total| self.apply("plus", &[&total, &term]))?;
            total = Some(self.buffer(&sum).map(|_| sum)?);
        }
        total.expect("the kernel has a page").view(&self.device, places, kept)
    }

    /// `convn` of arrays that are not empty.
    pub fn convolve_all(&self, signal: &Array, kernel: &Array, overlap: Overlap) -> Result<Array> {
        let (rank, taps) = (signal.shape().rank().max(kernel.shape().rank()), kernel.shape());
        let is_real = !signal.dtype().complex && !kernel.dtype().complex;
        // Each page has its own tiles, which a small one would leave nearly empty.
        let has_wide_pages = signal.shape().stride(2) >= LEAST_PAGE || signal.count() < LEAST_PAGE;
        if rank == 2 {
            return self.convolve(signal, kernel, overlap);
        } else if rank == 3
            && is_real
            && has_wide_pages
            && taps.stride(2) < self.least_transformed()
        {
            return self.convolve_volumes(signal, kernel, overlap);
        }
        if !matches!(overlap, Overlap::Valid) && !self.all(&self.apply("isfinite", &[kernel])?)? {
            return decline(Helper::Host, "for NaN or Inf in the kernel");
        }
        let sides = kernel.shape().extents().iter().map(|&taps| match overlap {
            Overlap::Full => [taps - 1; 2],
            Overlap::Same => [(taps - 1) / 2, taps / 2],
            Overlap::Valid => [0; 2],
        });
        self.convolve_inside(
            &self.padded(signal, &sides.collect::<Vec<_>>(), Border::Value(Scalar::double(0.0)))?,
            kernel,
        )
    }

    /// The first `length` rows of the convolution of each column with a column of taps.
    pub fn convolve_columns(&self, signal: &Array, taps: &Array, length: usize) -> Result<Array> {
        let (rows, shape) = (signal.shape().extent(0), signal.shape().with_extent(0, length)?);
        if taps.count() <= MOST_SUMMED {
            return self.convolution_part(signal, taps, [0, 0], &shape, false);
        } else if rows <= MOST_SUMMED && signal.count() == rows {
            return self.convolution_part(taps, signal, [0, 0], &shape, false);
        }
        let (size, (_, both)) =
            (fast_length(rows + taps.count() - 1), self.same_floating_type([signal, taps])?);
        let spectrum = |array: &Array| {
            self.spectrum(&self.resize(array, array.shape().with_extent(0, size)?)?, &[0])
        };
        let product = self.apply("times", &[&spectrum(&both[0])?, &spectrum(&both[1])?])?;
        let whole = if both[0].dtype().complex {
            self.fourier(&product, &[0], true)
        } else {
            self.signal(&product, &[0], true)
        }?;
        self.part(&whole, 0, 0..length)
    }

    /// The correlation of two columns at the lags up to `reach` at which they meet. Of one with itself,
    /// it takes one transform less.
    pub fn correlate(&self, x: &Array, y: Option<&Array>, reach: usize) -> Result<Array> {
        let (count, other) = (x.count(), y.unwrap_or(x));
        let (back, lags) = (other.count() - 1, count.min(reach.saturating_add(1)));
        if y.is_some() || count <= MOST_SUMMED || x.dtype().complex {
            let sums =
                self.convolve_columns(x, &self.flip(&self.conjugate(other)?, 0)?, back + lags)?;
            return self.part(&sums, 0, back.saturating_sub(reach)..back + lags);
        }
        let spectrum =
            self.spectrum(&self.resize(x, Shape::new([fast_length(count + lags - 1)])?)?, &[0])?;
        let power = self.apply("times", &[&spectrum, &self.conjugate(&spectrum)?])?;
        let ahead = self.part(&self.signal(&power, &[0], true)?, 0, 0..lags)?;
        self.concatenate(&[self.flip(&self.part(&ahead, 0, 1..lags)?, 0)?, ahead], 0, false)
    }
}
