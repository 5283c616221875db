//! Arrays written piece by piece, and assignment without a copy.
//!
//! An array that is being replaced, and that nothing else refers to, is simply overwritten. But M
//! code cannot see whether `y` is shared when it assigns to `y(i)`. There a small assignment
//! overwrites the buffer too, and the old array becomes a recipe that undoes the change. Usually
//! the old array is dropped next, and the recipe is never run.

use std::sync::Arc;

use smallvec::smallvec;

use super::footprint::{Footprint, MAX_OPERATIONS};
use super::fuse::{Fused, Use};
use super::storing::{is_sure_and_short, overwrite, steps_of, store_from};
use super::{Array, Pending, Recipe, State, fuse, region, slices, store};
use crate::backend::{Buffer, Device, Port, Stage, Step, Stream, Table};
use crate::error::Result;
use crate::ir::{Builder, Program};
use crate::ops::Num;
use crate::runtime::counters::COPIED_BYTES;
use crate::runtime::memo::Memo;
use crate::types::{Class, DType, Layout, Shape};

/// An undo is kept only if the piece is at most the array divided by this; else a copy costs no more.
const PIECE_SHARE: usize = 4;
/// Older versions that are still alive hang on the newest in a chain, which a copy ends.
const MAX_LIVE_VERSIONS: usize = 8;
/// The steps that go to the device at once.
const STEPS_AT_ONCE: usize = 256;

/// An array, and the places that its elements go to.
pub type Piece = (Array, Layout);

/// Where the values of an assignment go. No two of the places are the same.
#[derive(Clone)]
pub enum Places {
    Regular(Layout),
    /// `uint64` positions. One that is past the end is skipped.
    Listed(Array),
}

/// The stream that writes some values, of which there is at least one.
fn writing(
    device: &Arc<Device>,
    name: &'static str,
    target: &Buffer,
    places: &Places,
    values: &Array,
) -> Result<Stream> {
    let dtype = values.dtype();
    let mut stream = match places {
        Places::Regular(layout) => Stream {
            outputs: vec![Port::new(target.clone(), dtype, layout.clone())],
            ..fuse(device, std::slice::from_ref(values))?
        },
        Places::Listed(positions) => {
            let mut stream = fuse(device, &[positions.clone(), values.clone()])?;
            let tables = vec![Table { buffer: target.clone(), class: dtype.class }];
            stream.stages.push(Stage { tables, ..scattering(dtype)?.into() });
            stream
        }
    };
    stream.names.push(name);
    Ok(stream)
}

/// Stores its second parameter in its table, at its first.
fn scattering(dtype: DType) -> Result<Arc<Program>> {
    static KNOWN: Memo<DType, Arc<Program>> = Memo::new();
    KNOWN.get_or(&dtype, || {
        let builder = Builder::default();
        let position = builder.parameter(Class::Uint64);
        store(0, position, Num::parameter(&builder, dtype));
        Ok(Arc::new(builder.finish(&[])))
    })
}

/// Whether they are a few short ones of one length that do not overlap, for which launches are the cost.
fn share_a_kernel(pieces: &[Piece], count: usize) -> bool {
    const MOST_PIECES: usize = 8;
    const MOST_ELEMENTS: usize = 1 << 20;
    (2..=MOST_PIECES).contains(&pieces.len())
        && (1..=MOST_ELEMENTS).contains(&count)
        && pieces
            .iter()
            .all(|(piece, _)| piece.count() * pieces.len() == count && !piece.can_fail())
        && pieces.iter().map(|(piece, _)| Footprint::of(piece).operations).sum::<usize>()
            <= MAX_OPERATIONS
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
        if share_a_kernel(pieces, shape.count()) {
            let arrays: Vec<Array> = pieces.iter().map(|(piece, _)| piece.clone()).collect();
            let outputs = pieces
                .iter()
                .map(|(_, layout)| Port::new(buffer.clone(), dtype, layout.clone()))
                .collect();
            let mut stream = Stream { outputs, ..fuse(device, &arrays)? };
            stream.names.push(name);
            return device
                .run(&steps_of(device, stream))
                .map(|()| Self::stored(buffer, dtype, shape));
        }
        for group in pieces.chunks(STEPS_AT_ONCE) {
            let mut steps: Vec<Step> = Vec::new();
            for (piece, layout) in group {
                if piece.count() == 0 {
                    piece.buffer(device)?;
                    continue;
                }
                let places = Places::Regular(layout.clone());
                steps.extend(steps_of(device, writing(device, name, &buffer, &places, piece)?));
            }
            if !steps.is_empty() {
                device.run(&steps)?;
            }
        }
        Ok(Self::stored(buffer, dtype, shape))
    }

    fn is_small_part(&self, count: usize) -> bool {
        count * PIECE_SHARE <= self.count() && self.live_versions() < MAX_LIVE_VERSIONS
    }

    /// Whether a name would still hold this array once the values were stored, as `c` does after
    /// `c = x(2:end); x(2:end) = c + 1`. It must then be copied, and storing them first is wasted.
    pub fn outlives(&self, values: &Array) -> bool {
        let views_it = |array: &Array| {
            array.pending().is_some_and(|pending| {
                matches!(pending.recipe, Recipe::View(_))
                    && pending.operands[0].identity() == self.identity()
            })
        };
        let holds_it = |member: &region::Member| {
            if member.array.identity() == self.identity() {
                return member.outside_references() > 2 + self.pending_slices().len();
            }
            member.is_wanted_later()
                && member.array.count() * slices::SHARE > self.count()
                && views_it(&member.array)
        };
        values.pending().is_some()
            && region::members(std::slice::from_ref(values)).iter().any(holds_it)
    }

    /// Runs `x(places) = f(x(places), ...)` as one kernel and returns true, if no one else could
    /// notice. The caller is replacing this array, and the values have its type.
    pub fn rewrite(&self, device: &Arc<Device>, places: &Layout, values: &Array) -> Result<bool> {
        let roots = std::slice::from_ref(values);
        let is_formula = values
            .pending()
            .is_some_and(|pending| !pending.free && !matches!(pending.recipe, Recipe::Undo(_)));
        let is_own = |member: &region::Member| member.array.identity() == self.identity();
        if !is_formula
            || values.can_fail()
            || !self.is_stored()
            || !region::members(roots).iter().any(is_own)
        {
            return Ok(false);
        }
        let (buffer, mut stream) =
            (self.buffer(device)?, Fused::new(device, roots, Use::Target)?.into_stream());
        let same_place = |port: &&Port| port.buffer.is(&buffer) && port.layout == *places;
        // The array and this function have a reference each. Any other read would be one more.
        let is_private = buffer.is_shared_by(2 + stream.ports_read().filter(same_place).count())
            && {
                let members = region::members(roots);
                !members.iter().any(region::Member::is_wanted_later)
                    && members
                        .iter()
                        .any(|member| is_own(member) && member.outside_references() == 2)
            };
        if !is_private || !is_sure_and_short(&stream) {
            drop(buffer);
            return store_from(device, roots, stream).map(|()| false);
        }
        stream.outputs = vec![Port::new(buffer, self.dtype(), places.clone())];
        stream.names.push("subsasgn");
        overwrite(device, &steps_of(device, stream), self)?;
        // The values may have a name, and their recipe would now read what it wrote.
        values.set_state(self.rearranged(places.clone(), values.shape().clone()).state());
        Ok(true)
    }

    /// Stores values that could fail or that read this array, if `count` of its places are about
    /// to be overwritten. It comes before any conversion, which would leave the original pending.
    pub fn prepare_update(
        &self,
        device: &Arc<Device>,
        values: &Array,
        count: usize,
        replacing: bool,
    ) -> Result<()> {
        if !(replacing || self.is_small_part(count)) {
            return Ok(());
        }
        let own = self.buffer(device)?;
        let reads = |member: &region::Member| matches!(&*member.array.0.state.lock(), State::Stored(buffer) if buffer.is(&own));
        if values.pending().is_some()
            && (values.can_fail()
                || region::members(std::slice::from_ref(values)).iter().any(reads))
        {
            drop(own);
            values.buffer(device)?;
        }
        Ok(())
    }

    /// This array with some values of its type written over it. If the caller is `replacing` the
    /// array, it has two references to it, and uses neither again.
    pub fn updated(
        &self,
        device: &Arc<Device>,
        places: &Places,
        values: &Array,
        replacing: bool,
    ) -> Result<Self> {
        let is_small = self.is_small_part(values.count());
        if !(replacing || is_small) {
            return self.copy_with(device, places, values);
        }
        if let Places::Listed(positions) = places {
            positions.buffer(device)?;
        }
        let buffer = self.buffer(device)?;
        self.store_slices(device)?;
        // Of the buffer's two references, one is the array's and one is ours.
        if replacing && self.references() == 2 && buffer.is_shared_by(2) {
            let stream = writing(device, "subsasgn", &buffer, places, values)?;
            if is_sure_and_short(&stream) {
                return overwrite(device, &steps_of(device, stream), self).map(|()| self.clone());
            }
        }
        if !(is_small && buffer.is_shared_by(2)) {
            return self.copy_with(device, places, values);
        }
        let saved = match places {
            Places::Regular(layout) => self.rearranged(layout.clone(), values.shape().clone()),
            Places::Listed(positions) => self.taken(device, positions)?,
        };
        saved.buffer(device)?;
        let steps = steps_of(device, writing(device, "subsasgn", &buffer, places, values)?);
        let newer = Self::stored(buffer, self.dtype(), self.shape().clone());
        newer.0.older.get_or_init(|| Arc::downgrade(&self.0));
        let operands = smallvec![newer.clone(), saved];
        let footprint = Footprint::estimate(&operands);
        self.set_state(Pending::state(
            Recipe::Undo(places.clone()),
            operands,
            footprint,
            false,
            false,
        ));
        device.run(&steps).map(|()| newer)
    }

    pub(super) fn copy_with(
        &self,
        device: &Arc<Device>,
        places: &Places,
        values: &Array,
    ) -> Result<Self> {
        let (target, all) =
            (device.allocate(self.bytes())?, Places::Regular(Layout::dense(self.count())));
        let mut steps = Vec::new();
        if values.count() < self.count() || matches!(places, Places::Listed(_)) || self.can_fail() {
            COPIED_BYTES.add(if self.constant().is_none() { self.bytes() } else { 0 });
            steps = steps_of(device, writing(device, "subsasgn", &target, &all, self)?);
        }
        steps.extend(steps_of(device, writing(device, "subsasgn", &target, places, values)?));
        device.run(&steps)?;
        Ok(Self::stored(target, self.dtype(), self.shape().clone()))
    }

    fn live_versions(&self) -> usize {
        std::iter::successors(self.0.older.get().and_then(|older| older.upgrade()), |node| {
            node.older.get()?.upgrade()
        })
        .count()
    }
}
