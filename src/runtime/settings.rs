//! What `warpmex.config` sets.

use std::time::Duration;

use parking_lot::Mutex;

/// What happens when a function has to run on the host.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fallback {
    Warn,
    Error,
    Quiet,
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub memory_limit: Option<usize>,
    pub timeout: Option<Duration>,
    pub fallback: Fallback,
    /// `None` is one for each core.
    pub threads: Option<usize>,
    /// On inside `warpmex.timeit`: timing a kernel costs two more driver calls.
    pub time_kernels: bool,
}

static SETTINGS: Mutex<Settings> = Mutex::new(Settings {
    memory_limit: None,
    timeout: None,
    fallback: Fallback::Warn,
    threads: None,
    time_kernels: false,
});

pub fn current() -> Settings {
    *SETTINGS.lock()
}

pub fn change(edit: impl FnOnce(&mut Settings)) {
    edit(&mut SETTINGS.lock());
}
