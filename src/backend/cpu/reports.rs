//! Collects errors and output from the threads of one step, in element order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parking_lot::Mutex;

use super::machine::Listener;
use super::ports::Positions;
use crate::backend::{Event, MAX_PRINTED, Outcome};
use crate::error::Result;
use crate::ir::Site;
use crate::runtime::watch::Watch;

const NO_FAILURE: usize = usize::MAX;
/// Sorts after every element.
const IN_OPERATOR: usize = usize::MAX - 1;

pub struct Reports<'a> {
    step: usize,
    watch: &'a Watch,
    /// The position of `failure`.
    first_failed: AtomicUsize,
    failure: Mutex<Option<Event>>,
    /// By position, then by time.
    printed: Mutex<BTreeMap<(usize, usize), Event>>,
    clock: AtomicUsize,
}

impl<'a> Reports<'a> {
    pub fn new(step: usize, watch: &'a Watch) -> Self {
        let first_failed = NO_FAILURE.into();
        Self {
            step,
            watch,
            first_failed,
            failure: Mutex::default(),
            printed: Mutex::default(),
            clock: 0.into(),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.first_failed.load(Relaxed) != NO_FAILURE
    }

    pub fn add_to(self, outcome: &mut Outcome) {
        outcome.printed.extend(self.printed.into_inner().into_values());
        outcome.failure = self.failure.into_inner();
    }
}

/// Reports for one chunk.
pub struct Reporter<'a> {
    reports: &'a Reports<'a>,
    /// `None` while items are being combined.
    positions: Option<Positions<'a>>,
    turns: usize,
}

impl<'a> Reporter<'a> {
    pub fn new(reports: &'a Reports, positions: Option<Positions<'a>>) -> Self {
        Self { reports, positions, turns: 0 }
    }

    fn position(&self, lane: usize) -> usize {
        self.positions.map_or(IN_OPERATOR, |positions| positions.at(lane))
    }
}

impl Listener for Reporter<'_> {
    fn report(&mut self, lane: usize, site: &Site, values: impl FnOnce() -> Vec<u64>) {
        let (reports, position) = (self.reports, self.position(lane));
        let element = self.positions.map(|_| position);
        let event = || Event { step: reports.step, element, site: site.clone(), values: values() };
        if site.error.is_some() {
            let mut failure = reports.failure.lock();
            if position < reports.first_failed.fetch_min(position, Relaxed) {
                *failure = Some(event());
            }
            return;
        }
        let mut printed = reports.printed.lock();
        let key = (position, reports.clock.fetch_add(1, Relaxed));
        if printed.len() <= MAX_PRINTED
            || printed.last_key_value().is_some_and(|(last, _)| key < *last)
        {
            printed.insert(key, event());
        }
        if printed.len() > MAX_PRINTED + 1 {
            printed.pop_last();
        }
    }

    fn poll(&mut self, active: &mut [u8]) -> Result<()> {
        self.turns += 1;
        if !self.turns.is_multiple_of(16) {
            return Ok(());
        }
        // The host would never reach the elements after a failure.
        let failed = self.reports.first_failed.load(Relaxed);
        if failed != NO_FAILURE {
            (0..active.len())
                .filter(|&lane| self.position(lane) >= failed)
                .for_each(|lane| active[lane] = 0);
        }
        self.reports.watch.check()
    }
}
