//! Lets Ctrl-C and the `Timeout` setting stop long work.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::settings;
use crate::error::{Result, error, fail};

static INTERRUPTED: OnceLock<fn() -> bool> = OnceLock::new();

static SHIELDED: AtomicBool = AtomicBool::new(false);

/// Runs short work that would spoil an array if it stopped half way.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    struct Lower;
    impl Drop for Lower {
        fn drop(&mut self) {
            SHIELDED.store(false, Relaxed);
        }
    }
    let _lower = Lower;
    SHIELDED.store(true, Relaxed);
    work()
}

/// Sets how to ask whether the user has pressed Ctrl-C. Any thread may ask.
pub fn listen_to(interrupted: fn() -> bool) {
    INTERRUPTED.get_or_init(|| interrupted);
}

pub fn check_interrupt() -> Result<()> {
    if INTERRUPTED.get().is_some_and(|interrupted| interrupted()) {
        fail!(Interrupted, "interrupted.");
    }
    Ok(())
}

/// The clock of one evaluation.
#[derive(Clone, Copy)]
pub struct Watch {
    /// When it started and how long it may take, if there is a limit.
    limit: Option<(Instant, Duration)>,
}

impl Watch {
    pub fn start() -> Self {
        Self { limit: settings::current().timeout.map(|timeout| (Instant::now(), timeout)) }
    }

    /// Runs another library's code, which cannot be stopped. Work on many bytes gets a thread of
    /// its own, so that Ctrl-C can leave it to end by itself.
    pub fn beside<T: Send + 'static>(
        self,
        bytes: usize,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        if bytes < 4 << 20 {
            return work(&self);
        }
        let (sender, receiver) = mpsc::channel();
        std::thread::Builder::new()
            .spawn(move || _ = sender.send(work(&self)))
            .map_err(|cause| error!(OutOfResources, "a thread could not start ({cause})."))?;
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Ok(outcome) => return outcome,
                Err(RecvTimeoutError::Timeout) => self.check()?,
                Err(RecvTimeoutError::Disconnected) => {
                    fail!(Internal, "a fault in warpmex itself. Please report warpmex.lastlog().")
                }
            }
        }
    }

    /// Fails if the work should stop.
    pub fn check(&self) -> Result<()> {
        if SHIELDED.load(Relaxed) {
            return Ok(());
        }
        if let Some((_, timeout)) = self.limit.filter(|(start, timeout)| start.elapsed() > *timeout)
        {
            fail!(
                Timeout,
                "stopped after {} s. Look for an endless loop, or raise warpmex.config('Timeout').",
                timeout.as_secs_f64()
            );
        }
        check_interrupt()
    }
}
