//! Discrete Fourier transforms along any dimensions.

use crate::backend::Fourier;
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::types::{DType, Scalar};

impl Engine {
    /// Transforms along some 0-based dimensions. The result is complex.
    pub fn fourier(&self, array: &Array, dimensions: &[usize], inverse: bool) -> Result<Array> {
        let (shape, dtype) =
            (array.shape(), DType { class: array.dtype().class.floating(), complex: true });
        let long: Vec<usize> = dimensions
            .iter()
            .copied()
            .filter(|&d| shape.extent(d) > 1 && array.count() > 0)
            .collect();
        let mut result = self.convert(array, dtype)?;
        // The back ends transform leading dimensions only, so others are brought to the front.
        for group in long.chunks(Fourier::MAX_RANK) {
            let order: Vec<usize> = group
                .iter()
                .copied()
                .chain((0..shape.rank()).filter(|d| !group.contains(d)))
                .collect();
            let source = self.permute(&result, &order)?;
            let (input, extents) =
                (self.buffer(&source)?, group.iter().map(|&d| shape.extent(d)).collect());
            let job = Fourier {
                class: dtype.class,
                extents,
                inverse,
                output: self.device.allocate(input.len())?,
                input,
            };
            self.device.fourier(&job)?;
            result = self.inverse_permute(
                &Array::stored(job.output, dtype, source.shape().clone()),
                &order,
            )?;
        }
        let size: usize = long.iter().map(|&d| shape.extent(d)).product();
        if inverse && size > 1 {
            self.apply("rdivide", &[&result, &Array::scalar(Scalar::double(size as f64))])
        } else {
            Ok(result)
        }
    }
}
