//! Matrix products and factorisations.

mod condition;
mod decompositions;
mod derived;
mod elimination;
mod exponential;
mod in_registers;
mod matrices;
mod pages;
mod tall;

pub use self::decompositions::Lu;
use super::{Array, Engine, floating_type};
use crate::backend::ALIGNMENT;
use crate::backend::algebra::{Algebra, Factor, Task};
use crate::error::{Helper, Result, decline, fail};
use crate::types::{Class, DType, Scalar, Shape};

fn square_size(matrix: &Array) -> Result<usize> {
    match *matrix.shape().extents() {
        _ if matrix.dtype().class.is_integer() => {
            fail!(Type, "the matrix must be double or single, not {}.", matrix.dtype())
        }
        [rows, columns] if rows == columns => Ok(rows),
        _ => fail!(Size, "the matrix must be square, not {}.", matrix.shape()),
    }
}

impl Engine {
    /// A transpose or a run of columns that is still pending is left to the library.
    fn factor(&self, array: &Array, all_pages: &Shape) -> Result<Factor> {
        let (dtype, shared) = (array.dtype(), array.shape().pages()?.count() == 1);
        let array = if shared { array.clone() } else { self.with_all_pages(array, all_pages)? };
        let source = array.transpose_source();
        let stored = source.as_ref().unwrap_or(&array);
        // Less aligned, the library might choose another kernel, which rounds differently.
        let in_place = stored
            .in_memory()
            .map(|(buffer, layout)| (buffer, layout.offset() * dtype.bytes(), layout));
        let (buffer, offset) = match in_place {
            Some((buffer, offset, layout))
                if layout.is_contiguous() && offset.is_multiple_of(ALIGNMENT) =>
            {
                (buffer, offset)
            }
            _ => (self.buffer(stored)?, 0),
        };
        Ok(Factor { buffer, offset, transposed: source.is_some(), shared })
    }

    /// The matrix product of each page, with implicit expansion of the pages.
    pub fn multiply(&self, left: &Array, right: &Array) -> Result<Array> {
        let (a, b, dtype) = (left.shape(), right.shape(), floating_type(&[left, right]));
        let (rows, depth, columns, class) = (
            a.extent(0),
            a.extent(1),
            b.extent(1),
            left.dtype().arithmetic_with(right.dtype())?.class,
        );
        if depth != b.extent(0) {
            fail!(
                Size,
                "a {a} array cannot multiply a {b} one: the inner sizes differ. For elementwise products use .* instead."
            );
        }
        let (all_pages, dtype) = (
            a.pages()?.expanded_with(&b.pages()?)?,
            if class.is_integer() { Class::Double.into() } else { dtype },
        );
        let shape = all_pages.with_matrix(rows, columns)?;
        if shape.count() == 0 || depth == 0 {
            self.evaluate(&[left.clone(), right.clone()])?;
            return Ok(Array::filled(Scalar::zero(DType { class, ..dtype }), shape));
        }
        let (left, right) = (self.convert(left, dtype)?, self.convert(right, dtype)?);
        if let Some(result) = self.multiply_in_registers([&left, &right], &shape)? {
            return self.cast(&result, class);
        }
        let result = self.unwritten(dtype, shape)?;
        let (left, right) = (self.factor(&left, &all_pages)?, self.factor(&right, &all_pages)?);
        let task = Task::Multiply {
            rows,
            columns,
            depth,
            pages: all_pages.count(),
            left,
            right,
            product: self.buffer(&result)?,
        };
        self.device.algebra(&Algebra { dtype, task })?;
        self.cast(&result, class)
    }

    /// The solution of a square system. One that is singular to working precision is left to the
    /// host, which warns of it.
    pub fn solve(&self, matrix: &Array, sides: &Array) -> Result<Array> {
        self.solved(matrix, sides, false)
    }

    fn solved(&self, matrix: &Array, sides: &Array, is_inverse: bool) -> Result<Array> {
        let (size, dtype) = (square_size(matrix)?, floating_type(&[matrix, sides]));
        if sides.dtype().class.is_integer() {
            fail!(Type, "the right side must be double or single, not {}.", sides.dtype());
        }
        if sides.shape().rank() != 2 || sides.shape().extent(0) != size {
            fail!(
                Size,
                "a {} matrix does not match a {} right side.",
                matrix.shape(),
                sides.shape()
            );
        }
        let matrix = self.convert(matrix, dtype)?;
        let [solution, factors] = self.eliminated(&matrix, sides)?;
        let is_regular = match is_inverse {
            _ if solution.count() == 0 => true,
            true => self.has_regular_inverse(&matrix, &solution)?,
            false => self.is_regular(&matrix, &factors)?,
        };
        if is_regular { Ok(solution) } else { decline(Helper::Host, "for a singular matrix") }
    }

    fn identity_like(&self, matrix: &Array) -> Result<Array> {
        self.convert(&self.eye(matrix.shape(), Class::Logical)?, matrix.dtype())
    }

    pub fn inverse(&self, matrix: &Array) -> Result<Array> {
        square_size(matrix)?;
        self.solved(matrix, &self.identity_like(matrix)?, true)
    }

    /// A square matrix to a whole power, by repeated squaring.
    pub fn matrix_power(&self, matrix: &Array, exponent: f64) -> Result<Array> {
        let matrix = self.apply("uplus", &[matrix])?;
        let mut square = if exponent < 0.0 { self.inverse(&matrix)? } else { matrix.clone() };
        let (mut product, mut rest) = (None, exponent.abs());
        while rest > 0.0 {
            if rest % 2.0 == 1.0 {
                product = Some(match &product {
                    Some(product) => self.multiply(product, &square)?,
                    None => square.clone(),
                });
            }
            rest = (rest / 2.0).floor();
            if rest > 0.0 {
                square = self.multiply(&square, &square)?;
            }
        }
        product.map_or_else(|| self.identity_like(&matrix), Ok)
    }

    /// The upper Cholesky factor, if the matrix is positive definite.
    pub fn cholesky(&self, matrix: &Array) -> Result<Option<Array>> {
        let (size, dtype) = (square_size(matrix)?, floating_type(&[matrix]));
        let factor = self.own_copy(&self.convert(matrix, dtype)?)?;
        let definite = size == 0
            || self.device.algebra(&Algebra {
                dtype,
                task: Task::Cholesky { size, matrix: self.buffer(&factor)? },
            })?;
        definite.then(|| self.triangle(&factor, 0.0, true)).transpose()
    }
}
