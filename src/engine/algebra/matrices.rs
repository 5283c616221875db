//! Diagonals and Kronecker products.

use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::types::{Axis, Class, Layout, Shape};

/// The places of a diagonal of a matrix. Those above the main one count up from 1.
fn diagonal_layout(matrix: &Shape, diagonal: isize) -> Layout {
    let (rows, columns) = (matrix.extent(0), matrix.extent(1));
    let (top, left) = (diagonal.min(0).unsigned_abs(), diagonal.max(0).unsigned_abs());
    let count = rows.saturating_sub(top).min(columns.saturating_sub(left));
    let first = if count == 0 { 0 } else { top + left * rows };
    Layout::new(first, [Axis::new(count, rows + 1)])
}

impl Engine {
    /// A diagonal of a matrix, as a column.
    pub fn diagonal(&self, matrix: &Array, diagonal: isize) -> Result<Array> {
        let layout = diagonal_layout(matrix.shape(), diagonal);
        let shape = Shape::new([layout.count(), usize::from(matrix.shape().extents() != [0, 0])])?;
        matrix.view(&self.device, layout, shape)
    }

    /// The square matrix that has these values on a diagonal, and else zeros.
    pub fn diagonal_matrix(&self, values: &Array, diagonal: isize) -> Result<Array> {
        let shape = Shape::new([values.count().saturating_add(diagonal.unsigned_abs()); 2])?;
        let pieces = [
            (Array::zeros(values.dtype(), shape.clone()), Layout::dense(shape.count())),
            (values.clone(), diagonal_layout(&shape, diagonal)),
        ];
        Array::assemble(&self.device, "diag", values.dtype(), shape, &pieces)
    }

    /// Of two matrices. It is an expansion, so it fuses.
    pub fn kronecker(&self, a: &Array, b: &Array) -> Result<Array> {
        let has_integers = a.dtype().class.is_integer() || b.dtype().class.is_integer();
        let spread = |array: &Array, extents: [usize; 4]| {
            let class = if has_integers { Class::Double } else { array.dtype().class };
            self.reshape(&self.cast(array, class)?, Shape::new(extents)?)
        };
        let [[m, n], [p, q]] = [a, b].map(|array| [0, 1].map(|d| array.shape().extent(d)));
        let blocks =
            self.apply("times", &[&spread(a, [1, m, 1, n])?, &spread(b, [p, 1, q, 1])?])?;
        self.reshape(&blocks, Shape::new([m * p, n * q])?)
    }
}
