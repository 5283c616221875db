//! LU, QR, singular values and Hermitian eigenvalues of floating matrices that are not empty.
//!
//! What the libraries would get wrong or cannot do is left to the host.

use crate::backend::algebra::{Algebra, Decomposition, Method, SCALES_PER_COLUMN, Task};
use crate::engine::{Along, Array, Engine, Reduction};
use crate::error::{Helper, Result, decline};
use crate::ops::compare::Extreme;
use crate::types::Class::{Double, Int32, Single, Uint64};
use crate::types::{DType, Shape};

pub struct Lu {
    /// L below the diagonal, and U from it up.
    pub factors: Array,
    /// The rows of the matrix that they are of, as a column of positions.
    pub order: Array,
    pub is_odd: bool,
}

fn extents(matrix: &Array) -> [usize; 2] {
    [0, 1].map(|d| matrix.shape().extent(d))
}

impl Engine {
    /// A copy for a library to work on. The CPU's is built for doubles alone, which halves its code.
    fn working_copy(&self, matrix: &Array) -> Result<Array> {
        let class = if self.gpu.is_some() { matrix.dtype().class.floating() } else { Double };
        let copy = self.own_copy(&self.cast(matrix, class)?)?;
        let size =
            self.extreme_or_nan(Extreme::Greatest, &self.apply("abs", &[&copy])?, &Along::All)?;
        let bound = Array::number(if class == Single { 1e15 } else { 1e100 });
        let is_ordinary = self.floating_formula("", &[&size, &bound], |v| {
            (v[0].re.eq(0.0) | (v[0].re.lt(v[1].re) & (v[0].re * v[1].re).gt(1.0))).into()
        })?;
        if self.all(&is_ordinary)? {
            Ok(copy)
        } else {
            decline(Helper::Host, "for NaN, Inf, or numbers of an extreme size")
        }
    }

    pub(super) fn decompose(
        &self,
        method: Method,
        matrix: &Array,
        results: &[Array],
    ) -> Result<bool> {
        let ([rows, columns], results) =
            (extents(matrix), results.iter().map(|result| self.buffer(result)));
        let job = Decomposition {
            method,
            rows,
            columns,
            matrix: self.buffer(matrix)?,
            results: results.collect::<Result<_>>()?,
        };
        self.device.algebra(&Algebra { dtype: matrix.dtype(), task: Task::Decompose(job) })
    }

    fn in_class_of(&self, matrix: &Array, results: &[Array]) -> Result<Vec<Array>> {
        results.iter().map(|result| self.cast(result, matrix.dtype().class.floating())).collect()
    }

    /// After a pivot that is 0, the factors may hold NaN.
    pub fn lu(&self, matrix: &Array) -> Result<Lu> {
        let (factors, [rows, columns]) = (self.working_copy(matrix)?, extents(matrix));
        let swaps = [self.unwritten(Int32.into(), Shape::new([rows.min(columns)])?)?];
        if !self.decompose(Method::Lu, &factors, &swaps)? {
            return decline(Helper::Host, "for a matrix that the library refuses");
        }
        let (mut order, mut is_odd): (Vec<usize>, _) = ((0..rows).collect(), false);
        for (row, other) in
            self.elements(&swaps[0])?.into_iter().map(|swap| swap.bits[0] as usize - 1).enumerate()
        {
            order.swap(row, other);
            is_odd ^= row != other;
        }
        let order =
            self.upload(Uint64.into(), Shape::new([rows])?, bytemuck::cast_slice(&order))?;
        Ok(Lu { factors: self.cast(&factors, matrix.dtype().class.floating())?, order, is_odd })
    }

    pub fn determinant(&self, matrix: &Array) -> Result<Array> {
        let Lu { factors, is_odd, .. } = self.lu(matrix)?;
        let pivots = self.diagonal(&factors, 0)?;
        let [product, is_regular] =
            [Reduction::Product, Reduction::All].map(|how| self.total(how, &pivots, &Along::All));
        let signed = self.with_number("times", &product?, if is_odd { -1.0 } else { 1.0 })?;
        self.merged(&is_regular?, &signed, &Array::number(0.0))
    }

    /// R with `width` rows, then if it is wanted Q with as many columns, and whether they are accurate.
    pub(super) fn reflected(
        &self,
        matrix: &Array,
        width: usize,
        wants_basis: bool,
    ) -> Result<(Vec<Array>, bool)> {
        let (factors, [rows, columns]) = (self.working_copy(matrix)?, extents(matrix));
        if !wants_basis && self.is_tall(&factors) {
            return Ok((vec![self.tall_triangle(&factors, width)?], true));
        }
        let scales = self.own_copy(&Array::zeros(
            factors.dtype(),
            Shape::new([SCALES_PER_COLUMN, rows.min(columns)])?,
        ))?;
        let mut is_accurate =
            self.decompose(Method::Qr, &factors, std::slice::from_ref(&scales))?;
        let mut results = vec![self.triangle(&self.part(&factors, 0, 0..width)?, 0.0, true)?];
        if wants_basis {
            let basis = self.own_copy(&self.resize(&factors, Shape::new([rows, width])?)?)?;
            is_accurate &= self.decompose(Method::Basis, &factors, &[scales, basis.clone()])?;
            results.push(basis);
        }
        Ok((self.in_class_of(matrix, &results)?, is_accurate))
    }

    /// R, whose diagonal is real, and then perhaps Q. Unless it `is_economical`, Q is square.
    pub fn qr(&self, matrix: &Array, is_economical: bool, wants_basis: bool) -> Result<Vec<Array>> {
        let [rows, columns] = extents(matrix);
        let width = if is_economical { rows.min(columns) } else { rows };
        let (mut results, true) = self.reflected(matrix, width, wants_basis)? else {
            return decline(Helper::Host, "for columns that depend on one another");
        };
        if matrix.dtype().complex {
            let diagonal = self.resize(&self.diagonal(&results[0], 0)?, Shape::new([width])?)?;
            let phases = self.formula("qr", &[&diagonal], |v| {
                (v[0] / v[0].magnitude().copysign(v[0].re).into())
                    .unless(v[0].imag().eq(0.0), v[0].re.literal(1.0).into())
            })?;
            let on_diagonal = self.eye(results[0].shape(), crate::types::Class::Logical)?;
            results[0] = self.formula("qr", &[&results[0], &phases, &on_diagonal], |v| {
                let turned = v[0] * v[1].conjugate();
                turned.unless(v[2].re, turned.re.into())
            })?;
            if let Some(basis) = results.get_mut(1) {
                *basis = self.apply("times", &[basis, &self.row(&phases)?])?;
            }
        }
        Ok(results)
    }

    fn spectrum_of(
        &self,
        method: Method,
        matrix: &Array,
        vectors: impl FnOnce(&Array) -> Result<Vec<Array>>,
    ) -> Result<Vec<Array>> {
        let copy = self.working_copy(matrix)?;
        let values = self
            .unwritten(DType::from(copy.dtype().class), Shape::new([matrix.shape().extent(1)])?)?;
        let results = [vec![values], vectors(&copy)?].concat();
        match self.decompose(method, &copy, &results)? {
            true => self.in_class_of(matrix, &results),
            false => decline(Helper::Host, "for a matrix on which the library does not converge"),
        }
    }

    /// The singular values as a falling column. With `is_economical`, then U and V.
    pub fn singular(&self, matrix: &Array, is_economical: Option<bool>) -> Result<Vec<Array>> {
        let [rows, columns] = extents(matrix);
        if rows < columns {
            let mut results = self.singular(&self.adjoint(matrix)?, is_economical)?;
            results[1..].reverse();
            return Ok(results);
        }
        let sizes = is_economical
            .into_iter()
            .flat_map(|is_thin| [[rows, if is_thin { columns } else { rows }], [columns; 2]]);
        let mut results = self.spectrum_of(Method::Singular, matrix, |copy| {
            sizes.map(|size| self.unwritten(copy.dtype(), Shape::new(size)?)).collect()
        })?;
        if let Some(right) = results.get_mut(2) {
            *right = self.adjoint(right)?;
        }
        Ok(results)
    }

    /// The eigenvalues of a Hermitian matrix as a rising column, and then perhaps its vectors.
    pub fn hermitian_spectrum(&self, matrix: &Array, wants_vectors: bool) -> Result<Vec<Array>> {
        if !self.equal(matrix, &self.adjoint(matrix)?, false)? {
            return decline(Helper::Host, "for a matrix that is not symmetric or Hermitian");
        }
        self.spectrum_of(Method::Hermitian, matrix, |copy| {
            wants_vectors.then(|| self.own_copy(copy)).into_iter().collect()
        })
    }
}
