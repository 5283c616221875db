//! Steering and rotations. Apart from the 2-D matrices, each is one program over a batch, so both
//! back ends run the same code. `docs/rotations.md` has the conventions.

mod axes;
mod batch;
mod conversions;
mod filters;
mod harmonics;
mod matrices;
mod orientation;
mod pyramid;
mod riesz;
mod smoothing;
mod space;
mod steer;
mod steermax;

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::LazyLock;

use parking_lot::Mutex;

use self::batch::Batch;
pub use self::conversions::{Conversion, Sequence};
pub use self::riesz::Space;
use super::{Along, Array, Engine};
use crate::backend::Stage;
use crate::error::{ErrorKind, Result, fail};
use crate::ir::{Builder, Val, fingerprint};
use crate::types::Class;

/// A 3x3 matrix as `m[row][column]`.
type Matrix<'b> = [[Val<'b>; 3]; 3];

fn matrix_parameter(builder: &Builder, class: Class) -> Matrix<'_> {
    transposed(std::array::from_fn(|_| std::array::from_fn(|_| builder.parameter(class))))
}

fn transposed(m: Matrix) -> Matrix {
    std::array::from_fn(|row| std::array::from_fn(|column| m[column][row]))
}

fn parameters(builder: &Builder, class: Class, count: usize) -> Vec<Val<'_>> {
    (0..count).map(|_| builder.parameter(class)).collect()
}

/// A sum of products, each added with one rounding.
fn dot<'b>(terms: impl IntoIterator<Item = (Val<'b>, Val<'b>)>) -> Option<Val<'b>> {
    terms
        .into_iter()
        .fold(None, |sum, (a, b)| Some(sum.map_or_else(|| a * b, |sum| a.mul_add(b, sum))))
}

fn dot3<'b>(a: [Val<'b>; 3], b: [Val<'b>; 3]) -> Val<'b> {
    a[2].mul_add(b[2], a[1].mul_add(b[1], a[0] * b[0]))
}

/// Raises `warpmex:domain` unless `m * m'` is the identity to within the tolerance. NaN passes.
fn require_orthogonal(name: &str, m: Matrix, tolerance: f64) {
    let pairs = (0..3).flat_map(|a| (a..3).map(move |b| (a, b)));
    let worst = pairs
        .map(|(a, b)| (dot3(m[a], m[b]) - f64::from(a == b)).abs())
        .fold(m[0][0].literal(0.0), Val::max);
    let message = format!(
        "{name}: a matrix is not orthogonal: R*R' is {{}} from the identity, and {tolerance:e} is allowed."
    );
    worst.builder().fail_if(
        worst.gt(tolerance),
        ErrorKind::Domain,
        &message,
        &[worst.to(Class::Single)],
    );
}

/// A program that takes longer to write than to launch, so it is kept.
fn cached(key: impl Hash, write: impl for<'b> FnOnce(&'b Builder) -> Vec<Val<'b>>) -> Stage {
    static STAGES: LazyLock<Mutex<HashMap<u128, Stage>>> = LazyLock::new(Mutex::default);
    let write = || {
        let builder = Builder::default();
        builder.finish(&write(&builder)).pruned().into()
    };
    STAGES.lock().entry(fingerprint(&key)).or_insert_with(write).clone()
}

fn require_order(order: usize, most: usize) -> Result<()> {
    if order > most {
        fail!(Limit, "the order is at most {most}, not {order}.");
    }
    Ok(())
}

/// The number of matrices in a 3x3xP array.
fn matrix_count(matrices: &Array) -> Result<usize> {
    if matrices.shape().extents()[..2] != [3, 3] {
        fail!(Size, "the matrices must be 3x3xP, not {}.", matrices.shape());
    }
    Ok(matrices.count() / 9)
}

/// The floating class of a batch: single if any array is.
fn class_of(arrays: &[&Array]) -> Class {
    super::floating_type(arrays).class
}

impl Engine {
    fn real_in(&self, array: &Array, class: Class) -> Result<Array> {
        if array.dtype().complex {
            fail!(Type, "the arguments must be real. Take real() first.");
        }
        self.cast(array, class)
    }

    fn real_coefficients(&self, array: &Array) -> Result<Array> {
        Ok(self.real_together(std::slice::from_ref(array))?.swap_remove(0))
    }

    /// Coefficients from a complex transform have imaginary parts that are rounding of the largest one.
    fn real_together(&self, arrays: &[Array]) -> Result<Vec<Array>> {
        let dtype = super::floating_type(&arrays.iter().collect::<Vec<_>>());
        if !dtype.complex {
            return Ok(arrays.into());
        }
        let largest = |part: &str| {
            arrays.iter().try_fold(Array::number(0.0), |most, array| {
                let own = self.apply(part, &[&self.cast(array, dtype.class)?])?;
                self.apply("max", &[&most, &self.largest_finite(&own)?])
            })
        };
        let rounding = if dtype.class == Class::Single { 1e-4 } else { 1e-10 };
        let allowed = self.with_number("times", &largest("real")?, rounding)?;
        if !self.all(&self.apply("le", &[&largest("imag")?, &allowed])?)? {
            fail!(
                Type,
                "the coefficients must be real, to within {rounding:e} of the largest. Take real() first."
            );
        }
        let real = |array: &Array| {
            self.formula("real", &[&self.cast(array, dtype.class)?], |v| {
                v[0].re.unless(!v[0].imag().is_finite(), f64::NAN).into()
            })
        };
        arrays.iter().map(real).collect()
    }

    fn largest_finite(&self, array: &Array) -> Result<Array> {
        let sizes = self.formula("abs", &[&self.column(array)?], |v| {
            v[0].re.abs().unless(!v[0].re.is_finite(), 0.0).into()
        })?;
        self.vector_norm(&sizes, f64::INFINITY, &Along::All)
    }
}
