//! Moving elements by lists of positions and by masks.

use std::sync::Arc;

use super::{found_shape, linear_shape};
use crate::backend::Stage;
use crate::backend::tuned::{Job, Kept, STRETCHES, stretches};
use crate::engine::reduce::fold::Region;
use crate::engine::reduce::index_class;
use crate::engine::reduce::operators::stage;
use crate::engine::{Along, Array, Engine, Reduction};
use crate::error::Result;
use crate::graph::{Census, Fold, store};
use crate::ir::{Primitive, Write};
use crate::types::Class::{Double, Logical, Uint32, Uint64};
use crate::types::{DType, Layout, Scalar, Shape};

/// Positions that are this many times fewer than the places are sorted, and need no table of all places.
const SORTED_SHARE: usize = 64;

impl Engine {
    /// A stage that works on some arrays as its tables.
    pub(in crate::engine) fn with_tables(&self, stage: Stage, tables: &[&Array]) -> Result<Stage> {
        Ok(Stage {
            tables: tables.iter().map(|array| self.table(array)).collect::<Result<_>>()?,
            ..stage
        })
    }

    /// An array that a stage is about to fill.
    pub fn unwritten(&self, dtype: DType, shape: Shape) -> Result<Array> {
        Ok(Array::stored(self.device.allocate(shape.count() * dtype.bytes())?, dtype, shape))
    }

    /// A copy that nothing else refers to, for a stage or a library to change.
    pub fn own_copy(&self, array: &Array) -> Result<Array> {
        let pieces = [(array.clone(), Layout::dense(array.count()))];
        Array::assemble(&self.device, "copy", array.dtype(), array.shape().clone(), &pieces)
    }

    pub fn own_zeros(&self, dtype: impl Into<DType>, shape: Shape) -> Result<Array> {
        self.own_copy(&Array::zeros(dtype.into(), shape))
    }

    /// The elements at some positions, from 0.
    pub fn take(&self, array: &Array, positions: &Array) -> Result<Array> {
        let taken = array.taken(&self.device, positions)?;
        // Left pending, it would keep all of its source alive.
        self.buffer(&taken).map(|_| taken)
    }

    /// The positions, with each that comes again later moved past the end. So of several values
    /// for one place, the last stays.
    pub(super) fn last_of_each(&self, positions: &Array, places: usize) -> Result<Array> {
        let turn = Array::positions(positions.shape())?;
        if positions.count() * SORTED_SHARE <= places {
            return self.last_of_each_by_sorting(positions, places);
        }
        let last_turns = self.own_zeros(Uint64, Shape::new([places])?)?;
        let (claim, _) = stage(&[Uint64.into(); 2], |v| {
            v[0].builder().store(Write::Greatest, 0, v[0].re, v[1].re);
            Ok(Vec::new())
        })?;
        let (claim, operands) =
            (self.with_tables(claim, &[&last_turns])?, [positions.clone(), turn.clone()]);
        self.run_stage("subsasgn", claim, &operands, &[], positions.shape())?;
        self.kept_where_equal(positions, &last_turns.taken(&self.device, positions)?, &turn)
    }

    /// Each position where `a` equals `b`, and elsewhere one that is past any array's end.
    pub(super) fn kept_where_equal(
        &self,
        positions: &Array,
        a: &Array,
        b: &Array,
    ) -> Result<Array> {
        self.formula("subsasgn", &[positions, a, b], |v| {
            v[0].re.unless(v[1].re.ne(v[2].re), Shape::MAX_ELEMENTS as f64).into()
        })
    }

    /// Whether a mask goes to the kernels that count in 32 bits.
    fn has_compaction_for(&self, mask: &Array) -> bool {
        (1..u32::MAX as usize).contains(&mask.count())
    }

    fn census(&self, mask: &Array) -> Result<Arc<Census>> {
        if let Some(known) = mask.census() {
            return Ok(known);
        }
        let (length, blocks) = (mask.count(), stretches(mask.count()).0);
        let counts = |each: usize| self.unwritten(Uint32.into(), Shape::new([blocks * each])?);
        let (of_blocks, of_stretches) = (counts(1)?, counts(STRETCHES)?);
        self.run_tuned(Job::Count { length }, &[mask], &[&of_blocks, &of_stretches])?;
        let total = self.element(&self.total(Reduction::Sum, &of_blocks, &Along::All)?, 0)?;
        let counts = [self.buffer(&of_blocks)?, self.buffer(&of_stretches)?];
        let census = Census::new(counts, total.to_f64() as usize);
        mask.note_indices(|known| known.census = Some(census.clone()));
        Ok(census)
    }

    /// `array(mask)`, for a mask of as many elements.
    pub(super) fn masked(&self, array: &Array, mask: &Array) -> Result<Array> {
        let shape = |count| linear_shape(array.shape(), &found_shape(mask.shape(), count)?);
        if !self.has_compaction_for(mask) {
            let picked = self.compress_by_scan(array, mask)?;
            return self.reshape(&picked, shape(picked.count())?);
        }
        self.evaluate(&[mask.clone(), array.clone()])?;
        let census = self.census(mask)?;
        let shape = shape(census.total)?;
        census.picked(&self.device, [mask, array], shape)
    }

    /// The same elements, as a stored column.
    pub(in crate::engine) fn compress(&self, array: &Array, mask: &Array) -> Result<Array> {
        let picked = self.masked(array, mask)?;
        self.buffer(&picked).and_then(|_| self.column(&picked))
    }

    /// A scan counts them, and writes each as it passes.
    fn compress_by_scan(&self, array: &Array, mask: &Array) -> Result<Array> {
        let total = self.total(Reduction::CountNonzero, mask, &Along::All)?;
        let kept = self
            .unwritten(array.dtype(), Shape::new([self.element(&total, 0)?.to_f64() as usize])?)?;
        if array.count() == 0 {
            return self.buffer(array).map(|_| kept);
        }
        let class = index_class(array.count());
        let (prepare, item) =
            stage(&[array.dtype(), mask.dtype()], |v| Ok(vec![v[0], v[1], v[1].to(class)]))?;
        let (combine, _) = stage(&item.repeat(2), |v| {
            Ok(vec![v[3], v[4], v[2].re.with(Primitive::WrappingAdd, v[5].re).into()])
        })?;
        let (finish, results) = stage(&item, |v| {
            v[0].builder().when(v[1].re, || store(0, v[2].re - 1.0, v[0]));
            Ok(Vec::new())
        })?;
        let fold = Fold {
            name: "find",
            prepare: vec![prepare],
            combine,
            finish: vec![self.with_tables(finish, &[&kept])?],
            results,
            keeps_order: true,
            settle: None,
        };
        self.scan_all(&fold, &[array.clone(), mask.clone()])?;
        Ok(kept)
    }

    /// Scans whole arrays for what the finishing stage stores.
    pub(in crate::engine) fn scan_all(&self, fold: &Fold, operands: &[Array]) -> Result<()> {
        let (shape, count) = (operands[0].shape(), operands[0].count());
        self.scan(fold, operands, &Region::new(shape, &Along::All)?, shape, Layout::dense(count))
            .map(drop)
    }

    /// The positions, or the indices, where a mask is true.
    pub(in crate::engine) fn find(&self, mask: &Array, kept: Kept) -> Result<Array> {
        let (is_index, positions) = (kept == Kept::Indices, Array::positions(mask.shape())?);
        let found = match self.has_compaction_for(mask) {
            true if is_index => {
                let operands = std::slice::from_ref(mask);
                self.census(mask)?.compacted(&self.device, operands, (kept, Double.into()))
            }
            true => self.cast(&self.census(mask)?.positions(&self.device, mask)?, Uint64),
            false if is_index => self.compress_by_scan(&self.counted_from_one(&positions)?, mask),
            false => self.compress_by_scan(&positions, mask),
        }?;
        self.reshape(&found, found_shape(mask.shape(), found.count())?)
    }

    /// As [`Engine::find`], for the elements that are not zero.
    pub fn nonzero_places(&self, array: &Array, kept: Kept) -> Result<Array> {
        let mask = match array.dtype().class {
            Logical => array.clone(),
            _ => self.formula("find", &[array], |v| v[0].is_nonzero().into())?,
        };
        let found = self.find(&mask, kept)?;
        let blank = array.shape().extents() == [0, 0] && array.dtype().class != Logical;
        if blank { self.reshape(&found, array.shape().clone()) } else { Ok(found) }
    }

    /// The rows and columns, from 1, of positions in an array with so many rows.
    pub fn rows_and_columns(&self, positions: &Array, rows: usize) -> Result<[Array; 2]> {
        let rows = Array::scalar(Scalar::from_integer(Uint64, rows as i128));
        let row = self.formula("find", &[positions, &rows], |v| (v[0].re % v[1].re).into())?;
        let column = self.formula("find", &[positions, &row, &rows], |v| {
            ((v[0].re - v[1].re).to(Double) / v[2].re.to(Double)).into()
        })?;
        Ok([self.counted_from_one(&row)?, self.counted_from_one(&column)?])
    }

    pub fn counted_from_one(&self, positions: &Array) -> Result<Array> {
        self.formula("index", &[positions], |v| (v[0].re.to(Double) + 1.0).into())
    }
}
