//! The newest pending arrays that a caller holds. One that nothing else has used yet will be wanted
//! soon, so a kernel that reads the same operands stores it too.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::footprint::Footprint;
use super::{Array, Node, Operands, Recipe, region};
use crate::backend::Device;
use crate::runtime::counters::LIVE_BYTES;

const MAX_NAMED: usize = 16;
const MAX_COMPANIONS: usize = 3;

static NAMED: Mutex<Vec<Weak<Node>>> = Mutex::new(Vec::new());

impl Array {
    pub fn note_name(&self) {
        if !self.is_computed() {
            return;
        }
        let mut named = NAMED.lock();
        if named.len() == MAX_NAMED {
            named.remove(0);
        }
        named.push(Arc::downgrade(&self.0));
    }

    pub fn forget_name(&self) {
        let mut named = NAMED.lock();
        if let Some(place) = named.iter().rposition(|node| node.as_ptr() == Arc::as_ptr(&self.0)) {
            named.remove(place);
        }
    }

    /// Whether it is pending arithmetic that cannot fail.
    fn is_computed(&self) -> bool {
        self.pending().is_some_and(|pending| {
            matches!(pending.recipe, Recipe::Operation(..) | Recipe::Formula(..))
                && !pending.free
                && !pending.can_fail
        })
    }
}

/// Adds to a batch of arrays those that are cheap to store in its kernel.
pub(super) fn add_companions(device: &Device, batch: &mut Operands) {
    let count = batch[0].count();
    let unused =
        NAMED.lock().iter().filter(|node| node.strong_count() == 1).cloned().collect::<Vec<_>>();
    let suits = |array: &Array| array.count() == count && array.is_computed();
    let candidates: Operands =
        unused.iter().rev().filter_map(Weak::upgrade).map(Array).filter(suits).collect();
    if candidates.is_empty() || !batch.iter().all(Array::is_computed) {
        return;
    }
    let large = |arrays: &[Array]| -> Vec<Array> {
        let members = region::members(arrays).into_iter().map(|member| member.array);
        members.filter(|array| 2 * array.count() > count && array.constant().is_none()).collect()
    };
    let read: Vec<usize> = large(batch).iter().map(Array::identity).collect();
    let most = batch.len() + MAX_COMPANIONS;
    for candidate in candidates {
        let (shared, own): (Vec<_>, Vec<_>) = (large(std::slice::from_ref(&candidate)).into_iter())
            .partition(|other| read.contains(&other.identity()));
        // What builds on an array that no kernel has wanted is likely a running total, which is best left to grow.
        let is_total = own.iter().any(|other| other.0.is_unread.load(Relaxed));
        if shared.is_empty() || is_total {
            continue;
        }
        batch.push(candidate);
        let bytes = LIVE_BYTES.get() + batch.iter().map(Array::bytes).sum::<usize>();
        if !(batch.len() <= most
            && bytes <= device.memory_for_arrays() / 2
            && Footprint::exact(batch).fits(device))
        {
            batch.pop();
        }
    }
}
