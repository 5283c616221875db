//! The work that is queued and has not been waited for.
//!
//! A fault shows at whichever call of the driver comes next, and then nothing more can be asked of
//! the GPU. So each kernel of ours first writes its turn to host memory, which says whom to blame.

use std::sync::Arc;

use parking_lot::Mutex;

use super::driver::Pinned;
use crate::backend::Label;

/// One of our kernels, which announces its turn, or a vendor's library, which does not.
pub enum Work {
    Kernel(Label),
    Library(&'static str),
}

/// Of the process's one GPU.
struct Backlog {
    /// The turn of the first entry. None is 0.
    first_turn: u64,
    entries: Vec<Work>,
    /// Where kernels write their turn.
    started: Option<Arc<Pinned>>,
}

static BACKLOG: Mutex<Backlog> =
    Mutex::new(Backlog { first_turn: 1, entries: Vec::new(), started: None });

/// Makes this word of host memory the one that kernels announce themselves in.
pub fn listen_at(started: Arc<Pinned>) {
    // SAFETY: the memory has a word, and no kernel knows of it yet.
    unsafe { started.address().cast::<u64>().write(0) };
    // Freeing the last one calls the driver, which may ask for the culprit.
    let _last = BACKLOG.lock().started.replace(started);
}

/// The turn of the next work.
pub fn next_turn() -> u64 {
    let backlog = BACKLOG.lock();
    backlog.first_turn + backlog.entries.len() as u64
}

/// Notes work that the driver has accepted.
pub fn push(work: Work) {
    BACKLOG.lock().entries.push(work);
}

pub fn is_empty() -> bool {
    BACKLOG.lock().entries.is_empty()
}

/// Says that all of it has ended well.
pub fn clear() {
    let mut backlog = BACKLOG.lock();
    backlog.first_turn += backlog.entries.len() as u64;
    backlog.entries.clear();
}

/// What the GPU was doing when it faulted: the last kernel that started, or a library after it.
pub fn culprit() -> Option<String> {
    let backlog = BACKLOG.lock();
    // SAFETY: the word is ours; a kernel may be writing it.
    let started = unsafe { backlog.started.as_ref()?.address().cast::<u64>().read_volatile() };
    let suspects = backlog.entries.get(started.saturating_sub(backlog.first_turn) as usize..)?;
    let has_started = started >= backlog.first_turn;
    let libraries = suspects.iter().skip(has_started.into()).map_while(|work| match work {
        Work::Library(name) => Some(*name),
        Work::Kernel(_) => None,
    });
    let mut names: Vec<String> = libraries.map(Into::into).collect();
    names.sort_unstable();
    names.dedup();
    if let Work::Kernel(label) = suspects.first()? {
        names.insert(0, format!("the kernel of {label}"));
    }
    Some(format!("running {}", names.join(", or then ")))
}
