//! Index arrays on the device. Each remembers its greatest index and whether any repeats, so a loop checks it once.

use super::{NOT_AN_INDEX, Subscript};
use crate::engine::reduce::operators::stage;
use crate::engine::{Along, Array, Engine, Reduction};
use crate::error::{ErrorKind, Result, fail};
use crate::ir::Write;
use crate::types::Class::{Double, Logical, Uint64};
use crate::types::Shape;

/// Fewer indices than this, or sparser ones, are not worth a test for repeats.
const LEAST_TESTED: usize = 1 << 12;
const MOST_SPARSE: usize = 64;

impl Engine {
    /// A mask, or indices from 1, for a dimension of this extent.
    pub fn device_subscript(
        &self,
        indices: &Array,
        extent: usize,
        is_written: bool,
    ) -> Result<Subscript> {
        if indices.dtype().class == Logical {
            return Ok(Subscript::Mask(indices.clone()));
        }
        let (positions, reach) = self.listed(indices, Some(extent))?;
        let (count, known) = (indices.count(), indices.as_indices());
        let is_worth_a_test =
            is_written && count >= LEAST_TESTED && (count..count * MOST_SPARSE).contains(&reach);
        let distinct = match known.are_distinct {
            None if is_worth_a_test => {
                let distinct = self.are_distinct(&positions, reach)?;
                indices.note_indices(|known| known.are_distinct = Some(distinct));
                distinct
            }
            known => known.unwrap_or(count <= 1),
        };
        Ok(Subscript::List { positions, reach, distinct })
    }

    /// Checks indices from 1, and gives their positions with a number that is above them all. That is
    /// the least such, unless it is the `expected` extent.
    pub(in crate::engine) fn listed(
        &self,
        indices: &Array,
        expected: Option<usize>,
    ) -> Result<(Array, usize)> {
        if indices.dtype().complex {
            fail!(Index, "an index must be real.");
        }
        let positions = self.formula("index", &[indices], |v| (v[0].re.to(Uint64) - 1.0).into())?;
        if let Some(reach) = indices.as_indices().reach {
            return Ok((positions, reach));
        }
        // A plan that read the greatest index would serve no other.
        if let Some(extent) = expected.filter(|_| self.device.is_recording()) {
            let inside = self.formula("index", &[indices, &Array::number(extent as f64)], |v| {
                let index = v[0].re.to(Double);
                (index.ge(1.0) & index.is_whole() & index.le(v[1].re)).into()
            })?;
            if self.all(&inside)? {
                return Ok((positions, extent));
            }
        }
        let checked = self.formula("index", &[indices], |v| {
            let index = v[0].re.to(Double);
            index.builder().fail_if(
                !(index.ge(1.0) & index.is_whole()),
                ErrorKind::Index,
                NOT_AN_INDEX,
                &[index],
            );
            index.min(2.0 * Shape::MAX_ELEMENTS as f64).to(Uint64).into()
        })?;
        let reach = self.greatest(&checked)?;
        indices.note_indices(|known| known.reach = Some(reach));
        Ok((positions, reach))
    }

    /// The greatest of some counts, or 0.
    fn greatest(&self, counts: &Array) -> Result<usize> {
        let end = Reduction::Extreme(crate::ops::compare::Extreme::Greatest);
        let greatest = self.total(end, counts, &Along::All)?;
        Ok(if greatest.count() == 0 { 0 } else { self.element(&greatest, 0)?.bits[0] as usize })
    }

    /// Each position adds a bit of its own to a word. A repeat carries, which leaves fewer bits set.
    fn are_distinct(&self, positions: &Array, reach: usize) -> Result<bool> {
        let words = self.own_zeros(Uint64, Shape::new([1, reach.div_ceil(64)])?)?;
        let (mark, _) = stage(&[Uint64.into()], |v| {
            v[0].builder().store(Write::Add, 0, v[0].re >> 6.0, v[0].re.literal(1.0) << v[0].re);
            Ok(Vec::new())
        })?;
        let (mark, operands) =
            (self.with_tables(mark, &[&words])?, std::slice::from_ref(positions));
        self.run_stage("subsasgn", mark, operands, &[], positions.shape())?;
        let places = Array::positions(&Shape::new([64])?)?;
        let bits = self.formula("subsasgn", &[&words, &places], |v| {
            (v[0].re >> v[1].re & 1.0).ne(0.0).into()
        })?;
        let set = self.total(Reduction::CountNonzero, &bits, &Along::All)?;
        Ok(self.element(&set, 0)?.to_f64() == positions.count() as f64)
    }
}
