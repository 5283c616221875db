//! Arrays written piece by piece, and assignment without a copy.
//!
//! M code cannot see whether `y` is shared when it assigns to `y(i)`. So a small assignment
//! overwrites the buffer, and the old array becomes a recipe that undoes the change. Usually the
//! old array is dropped next, and the recipe is never run.

use std::sync::Arc;

use super::footprint::Footprint;
use super::{Array, Pending, Recipe, State, fuse};
use crate::backend::{Buffer, Device, Port, Step};
use crate::error::Result;
use crate::types::{DType, Layout, Shape};

/// In place only if the piece is at most the array divided by this; else a copy costs no more.
const PIECE_SHARE: usize = 4;
/// Older versions that are still alive hang on the newest in a chain, which a copy ends.
const MAX_LIVE_VERSIONS: usize = 8;
/// The steps that go to the device at once.
const STEPS_AT_ONCE: usize = 256;

/// An array, and the places that its elements go to.
pub type Piece = (Array, Layout);

fn write(
    device: &Arc<Device>,
    name: &'static str,
    target: &Buffer,
    pieces: &[Piece],
) -> Result<()> {
    for group in pieces.chunks(STEPS_AT_ONCE) {
        let mut steps = Vec::new();
        for (piece, layout) in group {
            if piece.count() == 0 {
                piece.buffer(device)?;
                continue;
            }
            let mut stream = fuse(device, std::slice::from_ref(piece))?;
            stream.names.push(name);
            stream.outputs.push(Port::new(target.clone(), piece.dtype(), layout.clone()));
            steps.extend(device.tiled(stream).into_iter().map(Step::Stream));
        }
        if !steps.is_empty() {
            device.run(&steps)?;
        }
    }
    Ok(())
}

impl Array {
    /// A new array from pieces of its type, written in order. Together they cover it.
    pub fn assemble(
        device: &Arc<Device>,
        name: &'static str,
        dtype: DType,
        shape: Shape,
        pieces: &[Piece],
    ) -> Result<Self> {
        let buffer = device.allocate(shape.count() * dtype.bytes())?;
        write(device, name, &buffer, pieces)?;
        Ok(Self::stored(buffer, dtype, shape))
    }

    /// This array with a piece of its type written over it. No two of the places are the same.
    pub fn updated(&self, device: &Arc<Device>, piece: Piece) -> Result<Self> {
        if piece.0.count() * PIECE_SHARE <= self.count() && self.live_versions() < MAX_LIVE_VERSIONS
        {
            let (buffer, shape) = (self.buffer(device)?, piece.0.shape().clone());
            // The piece may read this array, and must not fail half way.
            let saved = self.view(device, piece.1.clone(), shape)?;
            super::evaluate(device, &[piece.0.clone(), saved.clone()])?;
            // The two references are the array's and ours.
            if buffer.is_shared_by(2) {
                let newer = Self::stored(buffer.clone(), self.dtype(), self.shape().clone());
                newer.0.older.get_or_init(|| Arc::downgrade(&self.0));
                let operands = vec![newer.clone(), saved];
                let undo = Pending {
                    recipe: Recipe::Undo(piece.1.clone()),
                    footprint: Footprint::estimate(&operands),
                    operands,
                    can_fail: false,
                    free: false,
                };
                *self.0.state.lock() = State::Pending(Arc::new(undo));
                return write(device, "subsasgn", &buffer, &[piece]).map(|()| newer);
            }
        }
        self.copy_with(device, piece)
    }

    pub(super) fn copy_with(&self, device: &Arc<Device>, piece: Piece) -> Result<Self> {
        Self::assemble(
            device,
            "subsasgn",
            self.dtype(),
            self.shape().clone(),
            &[(self.clone(), Layout::dense(self.count())), piece],
        )
    }

    fn live_versions(&self) -> usize {
        std::iter::successors(self.0.older.get().and_then(|older| older.upgrade()), |node| {
            node.older.get()?.upgrade()
        })
        .count()
    }
}
