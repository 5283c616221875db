//! Strided matrices in the back end's buffers, and their products.

use std::ops::{Div, Range};

use matrixmultiply::CGemmOption::Standard;
use num_complex::{Complex32, Complex64, ComplexFloat};

use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;

/// The side of the block of a product that one task computes.
const BLOCK: usize = 512;
/// A task looks for Ctrl-C after so many terms.
const DEPTH: usize = 4096;
/// The multiplications that make it worth waking one more thread.
const WORK_PER_THREAD: usize = 1 << 20;

pub trait Number:
    ComplexFloat + From<<Self as ComplexFloat>::Real> + Send + Sync + 'static
{
    /// `c = scale * a * b + keep * c`; with `keep` zero, `c` is not read.
    ///
    /// # Safety
    /// As for [`multiply`].
    unsafe fn gemm(scale: Self, a: Matrix<Self>, b: Matrix<Self>, keep: Self, c: Matrix<Self>);

    /// `self / divisor`. The complex operator squares the divisor, which can overflow or vanish.
    fn over(self, divisor: Self) -> Self;
}

fn scaled_quotient<T: ComplexFloat + Div<T::Real, Output = T>>(value: T, divisor: T) -> T {
    let size = divisor.abs();
    value * (divisor.conj() / size) / size
}

macro_rules! numbers {
    ($($rust:ty: $gemm:ident($($option:ident),*), $raw:expr, $over:path;)*) => {$(
        impl Number for $rust {
            unsafe fn gemm(scale: Self, a: Matrix<Self>, b: Matrix<Self>, keep: Self, c: Matrix<Self>) {
                // SAFETY: promised by the caller; a complex number is its two parts.
                unsafe {
                    matrixmultiply::$gemm(
                        $($option,)* c.rows, a.columns, c.columns, $raw(scale), a.at(0, 0).cast(), a.down, a.across,
                        b.at(0, 0).cast(), b.down, b.across, $raw(keep), c.at(0, 0).cast(), c.down, c.across,
                    )
                }
            }

            fn over(self, divisor: Self) -> Self {
                $over(self, divisor)
            }
        }
    )*};
}

numbers! {
    f32: sgemm(), f32::from, Div::div;
    f64: dgemm(), f64::from, Div::div;
    Complex32: cgemm(Standard, Standard), |z: Self| [z.re, z.im], scaled_quotient;
    Complex64: zgemm(Standard, Standard), |z: Self| [z.re, z.im], scaled_quotient;
}

/// A view that borrows nothing: whoever reads or writes through it vouches for the memory.
#[derive(Clone, Copy)]
pub struct Matrix<T> {
    address: usize,
    pub rows: usize,
    pub columns: usize,
    down: isize,
    across: isize,
    element: std::marker::PhantomData<T>,
}

impl<T: Number> Matrix<T> {
    /// A page of the dense array at an address.
    pub fn dense(address: u64, rows: usize, columns: usize, page: usize) -> Self {
        let address = address as usize + page * rows * columns * size_of::<T>();
        Self {
            address,
            rows,
            columns,
            down: 1,
            across: rows as isize,
            element: std::marker::PhantomData,
        }
    }

    pub fn at(self, row: usize, column: usize) -> *mut T {
        (self.address as *mut T)
            .wrapping_offset(row as isize * self.down + column as isize * self.across)
    }

    pub fn part(self, rows: Range<usize>, columns: Range<usize>) -> Self {
        assert!(rows.end <= self.rows && columns.end <= self.columns);
        Self {
            address: self.at(rows.start, columns.start) as usize,
            rows: rows.len(),
            columns: columns.len(),
            ..self
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            down: self.across,
            across: self.down,
            ..self
        }
    }

    pub fn upside_down(self) -> Self {
        Self { address: self.at(self.rows - 1, 0) as usize, down: -self.down, ..self }
    }
}

/// For each page, `c = a * b`, or with `subtract`, `c -= a * b`. The pages are of one size.
///
/// # Safety
/// Each matrix is valid memory, and each `c` overlaps nothing else that is in use.
pub unsafe fn multiply<T: Number>(
    pages: usize,
    page: impl Fn(usize) -> [Matrix<T>; 3] + Sync,
    subtract: bool,
    watch: &Watch,
) -> Result<()> {
    let [Matrix { rows, columns: depth, .. }, Matrix { columns, .. }, _] = page(0);
    let (down, across) = (rows.div_ceil(BLOCK), columns.div_ceil(BLOCK));
    let most_threads = 1 + (rows * columns * pages).saturating_mul(depth) / WORK_PER_THREAD;
    threads::share(down * across * pages, most_threads, |tasks| {
        while let Some(task) = tasks.take() {
            let span = |first: usize, size: usize, end: usize| first..end.min(first + size);
            let (rows, columns) = (
                span(task % down * BLOCK, BLOCK, rows),
                span(task / down % across * BLOCK, BLOCK, columns),
            );
            let [a, b, c] = page(task / down / across);
            for first in (0..depth.max(1)).step_by(DEPTH) {
                let (terms, scale) =
                    (span(first, DEPTH, depth), if subtract { -T::one() } else { T::one() });
                let keep = if subtract || first > 0 { T::one() } else { T::zero() };
                // SAFETY: promised by the caller, and each block of `c` is one task's.
                unsafe {
                    T::gemm(
                        scale,
                        a.part(rows.clone(), terms.clone()),
                        b.part(terms, columns.clone()),
                        keep,
                        c.part(rows.clone(), columns.clone()),
                    )
                };
                watch.check()?;
            }
        }
        Ok(())
    })
}
