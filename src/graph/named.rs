//! The newest pending arrays that a caller holds. One that nothing else has used yet will be wanted
//! soon, so a kernel that reads the same operands stores it too.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::footprint::Footprint;
use super::{Array, Node, Operands, Recipe, region};
use crate::backend::Device;
use crate::runtime::counters::LIVE_BYTES;

const MAX_NAMED: usize = 16;
const MAX_COMPANIONS: usize = 3;
/// With so many reads by position, computing an array twice takes longer than storing it (H100).
pub(super) const DEAR_READS: usize = 3;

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
    let large = |arrays: &[Array]| -> Vec<usize> {
        let members = region::members(arrays).into_iter().map(|member| member.array);
        let large = members.filter(|array| 2 * array.count() > count && array.constant().is_none());
        large.map(|array| array.identity()).collect()
    };
    let (read, most) = (large(batch), batch.len() + MAX_COMPANIONS);
    for candidate in candidates {
        if !large(std::slice::from_ref(&candidate)).iter().any(|other| read.contains(other)) {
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

/// What the caller holds under some arrays, and is dear to compute again, as a stencil of `circshift`s is.
pub(super) fn dear_under(arrays: &[Array]) -> Operands {
    let is_named =
        |array: &Array| NAMED.lock().iter().any(|node| node.as_ptr() == Arc::as_ptr(&array.0));
    let is_dear = |array: &Array| {
        let is_read = |member: &&region::Member| {
            member.array.pending().is_some_and(|pending| matches!(pending.recipe, Recipe::Take))
        };
        region::members(std::slice::from_ref(array)).iter().filter(is_read).count() >= DEAR_READS
    };
    let inside = region::members(arrays).into_iter().filter(region::Member::is_inside);
    inside
        .map(|member| member.array)
        .filter(|array| array.count() == arrays[0].count() && is_named(array) && is_dear(array))
        .collect()
}
