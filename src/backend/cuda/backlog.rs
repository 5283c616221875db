//! The work that is queued and has not been waited for.
//!
//! A fault shows at whichever call of the driver comes next, and then nothing more can be asked of
//! the GPU. So each kernel of ours first writes its turn to host memory, which says whom to blame.

use std::sync::Arc;

use parking_lot::Mutex;

use super::driver::Pinned;
use crate::backend::Label;

/// A message names no more.
const MOST_SUSPECTS: usize = 4;

/// Only the first kind announces its turn.
pub enum Work {
    Kernel(Label),
    QuietKernel(Label),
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

/// What the GPU was doing when it faulted: the last kernel that started, or quiet work after it.
pub fn culprit() -> Option<String> {
    let backlog = BACKLOG.lock();
    // SAFETY: the word is ours; a kernel may be writing it.
    let started = unsafe { backlog.started.as_ref()?.address().cast::<u64>().read_volatile() };
    let suspects = backlog.entries.get(started.saturating_sub(backlog.first_turn) as usize..)?;
    let (first, later) = suspects.split_first()?;
    let quiet = later.iter().take_while(|work| !matches!(work, Work::Kernel(_)));
    let mut names: Vec<String> = Vec::new();
    for work in std::iter::once(first).chain(quiet) {
        let name = match work {
            Work::Kernel(label) | Work::QuietKernel(label) => format!("the kernel of {label}"),
            Work::Library(name) => (*name).into(),
        };
        if !names.contains(&name) && names.len() < MOST_SUSPECTS {
            names.push(name);
        }
    }
    Some(format!("running {}", names.join(", or then ")))
}
