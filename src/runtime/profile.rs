//! Charges what the library does to the lines of the user's files, for `warpmex.profile`.
//!
//! A front end says where the user is before each call. All that the counters gain until the
//! next such word belongs to that line.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::counters::*;

/// A file, which is empty at the prompt, and a line.
pub type Place = (String, usize);

#[derive(Clone, Default)]
pub struct Line {
    pub counts: Counts,
    /// Inside the library, and between its calls on this line.
    elapsed: Duration,
    /// Each function's name and its reason.
    pub fallbacks: BTreeSet<(String, String)>,
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub launches: usize,
    pub compilations: usize,
    pub uploaded_bytes: usize,
    pub downloaded_bytes: usize,
    pub copied_bytes: usize,
    pub kernel_nanoseconds: usize,
    waited_nanoseconds: usize,
}

struct Recording {
    lines: BTreeMap<Place, Line>,
    /// Where the user is, with the counters as they stood on arriving.
    current: Option<(Place, Counts)>,
    /// When the library last returned.
    left: Option<Instant>,
    /// The host's time since then, less that of finding the place.
    gap: Duration,
}

static ON: AtomicBool = AtomicBool::new(false);
static RECORDING: Mutex<Recording> = Mutex::new(Recording {
    lines: BTreeMap::new(),
    current: None,
    left: None,
    gap: Duration::ZERO,
});

impl Counts {
    fn now() -> Self {
        Self {
            launches: LAUNCHES.get(),
            compilations: COMPILATIONS.get(),
            uploaded_bytes: UPLOADED_BYTES.get(),
            downloaded_bytes: DOWNLOADED_BYTES.get(),
            copied_bytes: COPIED_BYTES.get(),
            kernel_nanoseconds: KERNEL_NANOSECONDS.get(),
            waited_nanoseconds: WAITED_NANOSECONDS.get(),
        }
    }

    fn add_gain(&mut self, before: Self, after: Self) {
        self.launches += after.launches - before.launches;
        self.compilations += after.compilations - before.compilations;
        self.uploaded_bytes += after.uploaded_bytes - before.uploaded_bytes;
        self.downloaded_bytes += after.downloaded_bytes - before.downloaded_bytes;
        self.copied_bytes += after.copied_bytes - before.copied_bytes;
        self.kernel_nanoseconds += after.kernel_nanoseconds - before.kernel_nanoseconds;
        self.waited_nanoseconds += after.waited_nanoseconds - before.waited_nanoseconds;
    }
}

impl Line {
    /// The time that was not spent waiting for kernels.
    pub fn host_time(&self) -> Duration {
        self.elapsed.saturating_sub(Duration::from_nanos(self.counts.waited_nanoseconds as u64))
    }
}

impl Recording {
    fn line(&mut self) -> Option<&mut Line> {
        Some(self.lines.entry(self.current.as_ref()?.0.clone()).or_default())
    }

    fn close_line(&mut self) {
        if let Some((place, before)) = self.current.take() {
            self.lines.entry(place).or_default().counts.add_gain(before, Counts::now());
        }
    }
}

pub fn is_on() -> bool {
    ON.load(Relaxed)
}

/// Turning it on forgets what was recorded.
pub fn switch(on: bool) {
    let mut recording = RECORDING.lock();
    recording.close_line();
    if on {
        recording.lines.clear();
    }
    ON.store(on, Relaxed);
}

/// Whether the front end must now find the user's place, and tell [`arrive`].
pub fn wants_place() -> bool {
    if is_on() {
        let mut recording = RECORDING.lock();
        recording.gap = recording.left.map_or(Duration::ZERO, |left| left.elapsed());
    }
    is_on()
}

/// With no place, the call is the profile's own, and is charged to nobody.
pub fn arrive(place: Option<Place>) {
    let mut recording = RECORDING.lock();
    let stays = recording.current.as_ref().map(|(before, _)| before) == place.as_ref();
    // At the prompt, the time between two calls is the user's.
    if stays && place.as_ref().is_some_and(|(file, _)| !file.is_empty()) {
        let gap = recording.gap;
        recording.line().into_iter().for_each(|line| line.elapsed += gap);
    }
    recording.close_line();
    recording.current = place.map(|place| (place, Counts::now()));
}

/// Runs one entry to the library.
pub fn timed<T>(work: impl FnOnce() -> T) -> T {
    if !is_on() {
        return work();
    }
    let start = Instant::now();
    let outcome = work();
    let mut recording = RECORDING.lock();
    recording.line().into_iter().for_each(|line| line.elapsed += start.elapsed());
    recording.left = Some(Instant::now());
    outcome
}

pub fn note_fallback(name: &str, reason: &str) {
    if is_on()
        && let Some(line) = RECORDING.lock().line()
    {
        line.fallbacks.insert((name.into(), reason.into()));
    }
}

pub fn lines() -> BTreeMap<Place, Line> {
    let mut recording = RECORDING.lock();
    recording.close_line();
    recording.lines.clone()
}
