//! Discrete Fourier transforms along any dimensions.

use crate::backend::Fourier;
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::graph::Dimensions;
use crate::types::{DType, Shape};

/// cuFFT transforms rows of up to this length faster than two transposes would let it. On an H100, rows of a million lose.
const LONGEST_ROW: usize = 4096;

/// The order of dimensions that has these first. The back ends transform leading dimensions only.
pub(super) fn leading(dimensions: &[usize], shape: &Shape) -> Vec<usize> {
    let others = (0..shape.rank()).filter(|d| !dimensions.contains(d));
    dimensions.iter().copied().chain(others).collect()
}

/// The shape without the 1s among its first `rank` extents, and how many of those are left.
fn packed(shape: &Shape, rank: usize) -> Result<(Shape, usize)> {
    let mut extents: Vec<usize> = (0..rank).map(|d| shape.extent(d)).filter(|&n| n > 1).collect();
    let long = extents.len();
    extents.push(shape.extents().iter().skip(rank).product());
    Ok((Shape::new(extents)?, long))
}

impl Engine {
    /// Transforms along some 0-based dimensions. The result is complex.
    pub fn fourier(&self, array: &Array, dimensions: &[usize], inverse: bool) -> Result<Array> {
        let (shape, dtype) =
            (array.shape(), DType { class: array.dtype().class.floating(), complex: true });
        let long: Vec<usize> = Dimensions::long_in(shape, dimensions.iter().copied())
            .iter()
            .filter(|_| array.count() > 0)
            .collect();
        let mut result = self.convert(array, dtype)?;
        for group in long.chunks(Fourier::MAX_RANK) {
            if self.gpu.is_some()
                && let &[d] = group
                && d > 0
                && shape.extent(d) <= LONGEST_ROW
                && shape.stride(d + 1) == shape.count()
            {
                result = self.transformed_rows(&result, shape.extent(d), inverse)?;
                continue;
            }
            let order = leading(group, shape);
            let source = self.permute(&result, &order)?;
            let target = self.transformed(&source, source.shape(), group.len(), inverse, false)?;
            result = self.inverse_permute(&target, &order)?;
        }
        let size: usize = long.iter().map(|&d| shape.extent(d)).product();
        if inverse && size > 1 { self.divided(&result, size) } else { Ok(result) }
    }

    /// The first `n / 2 + 1` rows of the transform of a real array along its first `rank` dimensions.
    pub(in crate::engine) fn rows_of_spectrum(&self, signal: &Array, rank: usize) -> Result<Array> {
        let shape = signal.shape();
        if shape.extent(0) == 1 {
            return self.fourier(signal, &(1..rank).collect::<Vec<_>>(), false);
        }
        let (packed, long) = packed(shape, rank)?;
        let half = self.transformed(signal, &packed, long, false, true)?;
        self.reshape(&half, shape.with_extent(0, shape.extent(0) / 2 + 1)?)
    }

    /// Undoes [`Engine::rows_of_spectrum`] but for a factor, the count of one transform. It destroys `half`.
    pub(in crate::engine) fn unscaled_signal(
        &self,
        half: Array,
        rows: usize,
        rank: usize,
    ) -> Result<Array> {
        let shape = half.shape().with_extent(0, rows)?;
        let (packed, long) = packed(&shape, rank)?;
        let signal =
            if long == 0 { half } else { self.transformed(&half, &packed, long, true, rows > 1)? };
        self.reshape(&if rows > 1 { signal } else { self.apply("real", &[&signal])? }, shape)
    }

    pub(super) fn divided(&self, array: &Array, size: usize) -> Result<Array> {
        self.apply("rdivide", &[array, &Array::number(size as f64)])
    }

    fn transformed_rows(&self, source: &Array, length: usize, inverse: bool) -> Result<Array> {
        let target = self.unwritten(source.dtype(), source.shape().clone())?;
        let (class, extents) = (source.dtype().class, vec![length]);
        let (input, output) = (self.buffer(source)?, self.buffer(&target)?);
        let job = Fourier { class, extents, inverse, real: false, by_rows: true, input, output };
        self.device.fourier(&job).map(|()| target)
    }

    /// One call of the back end, for the first `rank` dimensions of a signal of `shape`.
    pub(super) fn transformed(
        &self,
        source: &Array,
        shape: &Shape,
        rank: usize,
        inverse: bool,
        real: bool,
    ) -> Result<Array> {
        let (input, class) = (self.buffer(source)?, source.dtype().class);
        let rows = if real && !inverse { shape.extent(0) / 2 + 1 } else { shape.extent(0) };
        let dtype = DType { class, complex: !(real && inverse) };
        let target = self.unwritten(dtype, shape.with_extent(0, rows)?)?;
        let (extents, output) = (shape.extents()[..rank].to_vec(), self.buffer(&target)?);
        self.device.fourier(&Fourier {
            class,
            extents,
            inverse,
            real,
            by_rows: false,
            input,
            output,
        })?;
        Ok(target)
    }
}
