//! Rearranging elements.

use super::{Array, Engine};
use crate::device::{Port, Step};
use crate::error::Result;
use crate::graph;
use crate::types::{Axis, DType, Layout, Scalar, Shape};

/// The block of `within` that starts at `offset` and has the extents of `block`.
pub(super) fn block_layout(within: &Shape, offset: usize, block: &Shape) -> Layout {
    Layout::new(offset, (0..block.rank()).map(|d| Axis::new(block.extent(d), within.stride(d))))
}

impl Engine {
    /// `order` names each 0-based dimension once.
    pub fn permute(&self, array: &Array, order: &[usize]) -> Result<Array> {
        let shape = array.shape();
        let layout =
            Layout::new(0, order.iter().map(|&d| Axis::new(shape.extent(d), shape.stride(d))));
        let permuted = Shape::new(order.iter().map(|&d| shape.extent(d)).collect::<Vec<_>>())?;
        array.view(&self.device, layout, permuted)
    }

    pub fn inverse_permute(&self, array: &Array, order: &[usize]) -> Result<Array> {
        let mut inverse = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &d)| inverse[d] = place);
        self.permute(array, &inverse)
    }

    /// A new array, written piece by piece in order. The pieces' layouts must cover it.
    pub(super) fn assemble(
        &self,
        name: &'static str,
        dtype: DType,
        shape: Shape,
        pieces: Vec<(Array, Layout)>,
    ) -> Result<Array> {
        let (buffer, mut steps) =
            (self.device.allocate(shape.count() * dtype.bytes())?, Vec::new());
        for (piece, layout) in pieces {
            if piece.count() == 0 {
                self.evaluate(&[piece])?;
                continue;
            }
            let mut stream = graph::fuse(&self.device, &[self.convert(&piece, dtype)?])?;
            stream.names.push(name);
            stream.outputs.push(Port::new(buffer.clone(), dtype, layout));
            steps.push(Step::Stream(stream));
        }
        if !steps.is_empty() {
            self.device.run(&steps)?;
        }
        Ok(Array::stored(buffer, dtype, shape))
    }

    /// Cuts each dimension, or pads it with zeros.
    pub fn resize(&self, array: &Array, shape: Shape) -> Result<Array> {
        let rank = shape.rank().max(array.shape().rank());
        let kept = Shape::new(
            (0..rank).map(|d| shape.extent(d).min(array.shape().extent(d))).collect::<Vec<_>>(),
        )?;
        let corner =
            array.view(&self.device, block_layout(array.shape(), 0, &kept), kept.clone())?;
        if kept == shape {
            return Ok(corner);
        }
        let zeros = (
            Array::filled(Scalar::zero(array.dtype()), shape.clone()),
            Layout::dense(shape.count()),
        );
        let pieces = vec![zeros, (corner, block_layout(&shape, 0, &kept))];
        self.assemble("resize", array.dtype(), shape, pieces)
    }
}
