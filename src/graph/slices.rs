//! Keeps a small slice from costing more than its size.
//!
//! A slice is a view, which fuses. But while it is pending its source can neither be freed nor be
//! written in place. So a source knows its small slices, and they are stored when they are in the way.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{Array, Node, evaluate};
use crate::backend::Device;
use crate::error::Result;

/// A slice is small if its source is this many times larger.
pub(super) const SHARE: usize = 2;
/// Smaller sources are not worth a launch.
const SMALLEST_SOURCE: usize = 1 << 14;
/// The sources that one search looks at, so that many live ones cost nothing each.
const SEARCHED: usize = 8;

/// The arrays that may have pending slices.
static SOURCES: Mutex<VecDeque<Weak<Node>>> = Mutex::new(VecDeque::new());

impl Array {
    pub(super) fn note_slice(&self, device: &Arc<Device>, view: &Array) {
        if self.bytes() < SMALLEST_SOURCE
            || view.count() * SHARE > self.count()
            || !self.is_stored()
        {
            return;
        }
        let mut slices = self.0.slices.lock();
        let is_first = slices.capacity() == 0;
        if slices.len() == slices.capacity() {
            slices.retain(|slice| slice.strong_count() > 0);
            let live = slices.len();
            slices.reserve(live);
        }
        slices.push(Arc::downgrade(&view.0));
        drop(slices);
        if is_first {
            release_sources(device);
            SOURCES.lock().push_back(Arc::downgrade(&self.0));
        }
    }

    pub(super) fn pending_slices(&self) -> Vec<Array> {
        let mut known = self.0.slices.lock();
        let slices = known.iter().filter_map(Weak::upgrade).map(Array);
        let slices: Vec<Array> = slices.filter(|slice| !slice.is_stored()).collect();
        known.clear();
        known.extend(slices.iter().map(|slice| Arc::downgrade(&slice.0)));
        slices
    }

    fn outweighs(&self, slices: &[Array]) -> bool {
        slices.iter().map(Array::count).sum::<usize>() < self.count()
    }

    /// Stores its small slices, unless that costs more than a copy of it would.
    pub(super) fn store_slices(&self, device: &Arc<Device>) -> Result<()> {
        let slices = self.pending_slices();
        if self.outweighs(&slices) { store_each(device, &slices) } else { Ok(()) }
    }
}

/// One by one, so that every count of slices shares one kernel.
fn store_each(device: &Arc<Device>, slices: &[Array]) -> Result<()> {
    slices.chunks(1).try_for_each(|slice| evaluate(device, slice))
}

/// Frees arrays that only their small slices still hold, by storing those.
pub fn release_sources(device: &Arc<Device>) {
    let count = SOURCES.lock().len().min(SEARCHED);
    for _ in 0..count {
        let next = SOURCES.lock().pop_front();
        let Some(source) = next.and_then(|source| source.upgrade()).map(Array) else { continue };
        let slices = source.pending_slices();
        let is_orphan = source.references() == 1 + slices.len()
            && source.in_memory().is_some_and(|(buffer, _)| buffer.is_on(device));
        // This only saves memory, so a failure is left to whoever needs the slice.
        if slices.is_empty()
            || (is_orphan && source.outweighs(&slices) && store_each(device, &slices).is_ok())
        {
            *source.0.slices.lock() = Vec::new();
        } else {
            SOURCES.lock().push_back(Arc::downgrade(&source.0));
        }
    }
}
