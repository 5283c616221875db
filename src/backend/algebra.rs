//! Dense linear algebra, which each back end hands to a library.

use super::Buffer;
use crate::types::DType;

/// Pages of column-major matrices.
#[derive(Clone)]
pub struct Factor {
    pub buffer: Buffer,
    /// The bytes before its first page.
    pub offset: usize,
    /// Whether each page is stored as the transpose of the factor.
    pub transposed: bool,
    /// Whether its one page serves for all.
    pub shared: bool,
}

impl Factor {
    pub fn address(&self) -> u64 {
        self.buffer.address() + self.offset as u64
    }
}

/// Every matrix is of one floating type, and no extent is 0.
#[derive(Clone)]
pub struct Algebra {
    pub dtype: DType,
    pub task: Task,
}

#[derive(Clone)]
pub enum Task {
    /// Each page of `product`, `rows` by `columns`, is `left * right` over `depth` terms.
    Multiply {
        rows: usize,
        columns: usize,
        depth: usize,
        pages: usize,
        left: Factor,
        right: Factor,
        product: Buffer,
    },
    /// Overwrites `sides` with the solution, and `matrix` with L and U of its LU.
    Solve { size: usize, count: usize, matrix: Buffer, sides: Buffer },
    /// Divides `sides` in place by the product of such `factors`, or by its conjugate transpose.
    Substitute { size: usize, count: usize, factors: Buffer, sides: Buffer, adjoint: bool },
    /// Overwrites the upper triangle of `matrix`, which is all that it reads, with its factor.
    Cholesky { size: usize, matrix: Buffer },
    /// On the CPU, its class is double.
    Decompose(Decomposition),
}

/// The room that a library has for the scales of each reflection.
pub const SCALES_PER_COLUMN: usize = 32;

#[derive(Clone)]
pub struct Decomposition {
    pub method: Method,
    pub rows: usize,
    pub columns: usize,
    /// It is overwritten.
    pub matrix: Buffer,
    pub results: Vec<Buffer>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// Leaves L and U, and gives LAPACK's `int32` swaps.
    Lu,
    /// Leaves R and the reflections, and gives their scales.
    Qr,
    /// From those, the first columns of Q. The results are the scales, and a copy of as many columns.
    Basis,
    /// For a matrix that is not wide: the real values, and then perhaps U, thin or square, and V'.
    Singular,
    /// The real eigenvalues. A second result is a copy of the matrix, which becomes the vectors.
    Hermitian,
}

impl Decomposition {
    fn assert_in_bounds(&self, dtype: DType) {
        let (rows, least, size) = (self.rows, self.rows.min(self.columns), dtype.bytes());
        let lengths: Vec<usize> = self.results.iter().map(Buffer::len).collect();
        let is_basis = |bytes: usize| {
            [rows, least].contains(&(bytes / size / rows)) && bytes.is_multiple_of(size * rows)
        };
        let (scales, values) =
            (SCALES_PER_COLUMN * least * size, self.columns * dtype.class.bytes());
        assert_eq!(self.matrix.len(), rows * self.columns * size);
        assert!(match (self.method, &lengths[..]) {
            (Method::Lu, &[swaps]) => swaps == 4 * least,
            (Method::Qr, &[first]) => first == scales,
            (Method::Basis, &[first, basis]) => first == scales && is_basis(basis),
            (Method::Singular, &[first]) => first == values && rows >= self.columns,
            (Method::Singular, &[first, left, right]) => {
                first == values
                    && rows >= self.columns
                    && is_basis(left)
                    && right == least * least * size
            }
            (Method::Hermitian, &[first, ref vectors @ ..]) => {
                first == values
                    && rows == self.columns
                    && vectors.iter().all(|&bytes| bytes == self.matrix.len())
            }
            _ => false,
        });
    }
}

impl Algebra {
    pub(super) fn assert_in_bounds(&self) {
        let holds =
            |buffer: &Buffer, count: usize| assert_eq!(buffer.len(), count * self.dtype.bytes());
        match &self.task {
            Task::Multiply { rows, columns, depth, pages, left, right, product } => {
                for (factor, page) in [(left, rows * depth), (right, depth * columns)] {
                    let count = page * if factor.shared { 1 } else { *pages };
                    assert!(factor.offset + count * self.dtype.bytes() <= factor.buffer.len());
                }
                holds(product, rows * columns * pages);
            }
            Task::Solve { size, count, matrix, sides }
            | Task::Substitute { size, count, factors: matrix, sides, .. } => {
                holds(matrix, size * size);
                holds(sides, size * count);
            }
            Task::Cholesky { size, matrix } => holds(matrix, size * size),
            Task::Decompose(job) => job.assert_in_bounds(self.dtype),
        }
    }
}
