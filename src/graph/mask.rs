//! What a mask picks. Its true elements are counted once, however many arrays it is applied to.
//!
//! A pick that is needed by itself is compacted in one pass. A kernel that fuses it reads the source at
//! the mask's positions, which all such picks share.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use smallvec::smallvec;

use super::{Array, Node, Recipe};
use crate::backend::tuned::{Job, Kept, Tuned};
use crate::backend::{Buffer, Device, Step};
use crate::error::Result;
use crate::ops::Typing;
use crate::types::{Class, DType, Shape};

/// A pending pick keeps its mask alive, which may have at most this many times its bytes.
const MASK_SHARE: usize = 2;

/// What [`Job::Count`] has found in a mask.
pub struct Census {
    counts: [Buffer; 2],
    pub total: usize,
    /// Several times as large as the mask, so they are kept only while something uses them.
    positions: Mutex<Weak<Node>>,
}

impl Census {
    pub fn new(counts: [Buffer; 2], total: usize) -> Arc<Self> {
        Arc::new(Self { counts, total, positions: Mutex::default() })
    }

    /// The operands are the mask and perhaps a source.
    pub fn compacted(
        &self,
        device: &Arc<Device>,
        operands: &[Array],
        (kept, dtype): (Kept, DType),
    ) -> Result<Array> {
        let mut inputs =
            operands.iter().map(|array| array.buffer(device)).collect::<Result<Vec<_>>>()?;
        inputs.splice(1..1, self.counts.clone());
        let (job, result) = (
            Job::Compaction { length: operands[0].count(), kept },
            device.allocate(self.total * dtype.bytes())?,
        );
        device.run(&[Step::Tuned(Tuned { job, inputs, outputs: vec![result.clone()] })])?;
        Ok(Array::stored(result, dtype, Shape::new([self.total])?))
    }

    /// As a column of `uint32`, from 0.
    pub fn positions(&self, device: &Arc<Device>, mask: &Array) -> Result<Array> {
        if let Some(known) = self.positions.lock().upgrade() {
            return Ok(Array(known));
        }
        let kept = (Kept::Positions, Class::Uint32.into());
        let positions = self.compacted(device, std::slice::from_ref(mask), kept)?;
        *self.positions.lock() = Arc::downgrade(&positions.0);
        Ok(positions)
    }

    /// The elements of a stored source where the mask is true, in a shape of the total count.
    pub fn picked(
        self: Arc<Self>,
        device: &Arc<Device>,
        [mask, source]: [&Array; 2],
        shape: Shape,
    ) -> Result<Array> {
        let (dtype, operands) = (source.dtype(), smallvec![mask.clone(), source.clone()]);
        let is_small = MASK_SHARE * self.total * dtype.bytes() < mask.count();
        let typing = Typing { result: dtype, can_fail: false, weight: usize::MAX };
        let picked = Array::record(device, Recipe::Masked(self), operands, typing, shape)?;
        if is_small {
            picked.buffer(device)?;
        } else {
            source.note_slice(device, &picked);
        }
        Ok(picked)
    }
}

impl Array {
    /// Other code may have written to a mask that it shares, which is then counted again.
    pub fn census(&self) -> Option<Arc<Census>> {
        let is_ours = self.in_memory().is_some_and(|(buffer, _)| !buffer.is_exposed());
        self.as_indices().census.filter(|_| is_ours)
    }
}
