//! Lets Ctrl-C and the `Timeout` setting stop long work.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::settings;
use crate::error::{Result, fail};

static INTERRUPTED: OnceLock<fn() -> bool> = OnceLock::new();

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
pub struct Watch {
    start: Instant,
    timeout: Option<Duration>,
}

impl Watch {
    pub fn start() -> Self {
        Self { start: Instant::now(), timeout: settings::current().timeout }
    }

    /// Fails if the work should stop.
    pub fn check(&self) -> Result<()> {
        if let Some(timeout) = self.timeout.filter(|&timeout| self.start.elapsed() > timeout) {
            fail!(
                Timeout,
                "stopped after {} s. Look for an endless loop, or raise warpmex.config('Timeout').",
                timeout.as_secs_f64()
            );
        }
        check_interrupt()
    }
}
