//! The running counts behind `warpmex.stats`.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub struct Counter(AtomicUsize);

impl Counter {
    const fn new() -> Self {
        Self(AtomicUsize::new(0))
    }

    pub fn add(&self, amount: usize) {
        self.0.fetch_add(amount, Relaxed);
    }

    pub fn subtract(&self, amount: usize) {
        self.0.fetch_sub(amount, Relaxed);
    }

    pub fn get(&self) -> usize {
        self.0.load(Relaxed)
    }
}

pub static LAUNCHES: Counter = Counter::new();
pub static COMPILATIONS: Counter = Counter::new();
pub static LIVE_BYTES: Counter = Counter::new();
pub static ALLOCATED_BYTES: Counter = Counter::new();
pub static UPLOADED_BYTES: Counter = Counter::new();
pub static DOWNLOADED_BYTES: Counter = Counter::new();
/// Of whole arrays that were copied in order to change a part.
pub static COPIED_BYTES: Counter = Counter::new();
pub static HOST_FALLBACKS: Counter = Counter::new();
/// Time inside kernels. It advances only while `Settings::times_kernels`.
pub static KERNEL_NANOSECONDS: Counter = Counter::new();
/// Time inside uploads and downloads.
pub static TRANSFER_NANOSECONDS: Counter = Counter::new();
/// The time that the host waited for those kernels.
pub static WAITED_NANOSECONDS: Counter = Counter::new();
