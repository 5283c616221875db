//! Maps, folds and scans on the CPU. In a fold or scan each lane holds one segment, so results
//! do not depend on the number of threads.

pub mod chain;
pub mod contiguous;
mod steady;

use std::ops::Range;
use std::sync::Arc;

use super::LANES;
use super::code::Code;
use super::machine::{Column, Columns, Machine, Mask};
use super::ports::{self, Positions, Reader};
use super::reports::{Reporter, Reports};
use crate::backend::{Action, Input, Outcome, Pass, Span, Stream};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;

/// The operations that make it worth waking one more thread.
const WORK_PER_THREAD: usize = 200_000;

pub fn run(
    step: usize,
    stream: &Stream,
    code: &[Arc<Code>],
    watch: &Watch,
    outcome: &mut Outcome,
) -> Result<()> {
    let weight: usize = stream.all_stages().map(|stage| stage.program.weight).sum();
    let cost = weight + stream.inputs.len() + stream.outputs.len();
    let most_threads = 1 + stream.count.saturating_mul(cost) / WORK_PER_THREAD;
    let scanning = matches!(stream.action, Action::Scan { .. });
    let (batches, folding) = match &stream.action {
        Action::Sweep { .. } => unreachable!("the CPU plans none"),
        Action::Map => (Batches { group: stream.count, groups: 1, size: LANES }, None),
        Action::Fold { pass, combine, .. } | Action::Scan { pass, combine, .. } => {
            let direct = contiguous::loops_for(*pass, &combine.program);
            (Batches::of(*pass, direct.is_some()), Some((*pass, direct)))
        }
    };
    let lanes =
        if matches!(folding, Some((_, Some(_)))) { stream.count } else { batches.group }.min(LANES);
    // A task is long enough to stream memory, and short enough to notice Ctrl-C.
    let per_task = (WORK_PER_THREAD * batches.count() / stream.count.saturating_mul(cost)).max(1);
    let carries: Vec<Input> = match &stream.action {
        Action::Scan { carries, .. } => carries.iter().cloned().map(Input::Memory).collect(),
        _ => Vec::new(),
    };
    let reports = Reports::new(step, watch);
    threads::share(batches.count().div_ceil(per_task), most_threads, |tasks| {
        let mut worker = Worker::new(stream, code, &carries, &reports, lanes);
        while let Some(task) = tasks.take() {
            for units in (task * per_task..batches.count().min((task + 1) * per_task))
                .map(|batch| batches.get(batch))
            {
                match folding.as_ref().map(|(pass, direct)| (*pass, direct.as_deref())) {
                    None => worker.map(units),
                    Some((pass, Some(direct))) if pass.span.inner == 1 => {
                        worker.along(direct, pass, units, scanning)
                    }
                    Some((pass, Some(direct))) => worker.across(direct, pass, units, scanning),
                    Some((pass, None)) if scanning => worker.scan(pass, units),
                    Some((pass, None)) => worker.fold(pass, units),
                }?;
            }
            if matches!(stream.action, Action::Map) && reports.has_failed() {
                tasks.stop();
            }
            watch.check()?;
        }
        Ok(())
    })?;
    reports.add_to(outcome);
    Ok(())
}

/// Cuts `groups` runs of `group` units into batches of `size`, none of which spans two groups.
struct Batches {
    group: usize,
    groups: usize,
    size: usize,
}

impl Batches {
    fn of(pass: Pass, direct: bool) -> Self {
        let (units, Span { inner, length, outer }) = (pass.folded().count(), pass.span);
        let (group, size) = match direct {
            true if inner == 1 => (units, (64 * LANES / pass.run.min(length)).min(LANES)),
            true => (inner, LANES),
            // Lanes within one outer slice read adjacent memory; short slices must share a chunk.
            false => (if units / outer >= LANES / 8 { units / outer } else { units }, LANES),
        };
        Self { group, groups: units / group, size }
    }

    fn count(&self) -> usize {
        self.group.div_ceil(self.size) * self.groups
    }

    fn get(&self, batch: usize) -> Range<usize> {
        let per_group = self.group.div_ceil(self.size);
        let (base, first) = (batch / per_group * self.group, batch % per_group * self.size);
        base + first..base + self.group.min(first + self.size)
    }
}

/// The segments that a chunk's lanes hold.
#[derive(Default)]
struct Segments {
    firsts: Vec<usize>,
    lengths: Vec<usize>,
    /// The distance between a segment's elements.
    step: usize,
    shortest: usize,
    longest: usize,
    adjacent: bool,
}

impl Segments {
    fn new(pass: Pass, units: Range<usize>) -> Self {
        let span = pass.span;
        let (mut within, rest) = (units.start % span.inner, units.start / span.inner);
        let (mut segment, mut outer) = (rest % pass.segments, rest / pass.segments);
        let (_, step, longest) = pass.segment(0);
        let mut lanes =
            Self { step: step * span.inner, shortest: longest, longest, ..Self::default() };
        // Only the last segments are shorter, so this finds each length without dividing.
        let (full, short) = (
            if pass.woven { span.length - (longest - 1) * step } else { pass.segments - 1 },
            pass.segment(pass.segments - 1).2,
        );
        (lanes.firsts, lanes.lengths) = units
            .map(|_| {
                let first = if pass.woven { segment } else { segment * pass.run };
                let lane = (
                    (outer * span.length + first) * span.inner + within,
                    if segment < full { longest } else { short },
                );
                within += 1;
                if within == span.inner {
                    (within, segment) = (0, segment + 1);
                }
                if segment == pass.segments {
                    (segment, outer) = (0, outer + 1);
                }
                lane
            })
            .unzip();
        (lanes.shortest, lanes.longest) =
            lanes.lengths.iter().fold((longest, 0), |(low, high), &n| (low.min(n), high.max(n)));
        lanes.adjacent =
            lanes.firsts[lanes.firsts.len() - 1] - lanes.firsts[0] == lanes.firsts.len() - 1;
        lanes
    }

    /// The lanes that have an element `row`.
    fn mask(&self, row: usize) -> Mask {
        let count = self.lengths.len();
        if row < self.shortest {
            Mask::full(count)
        } else {
            Mask::from_fn(count, |lane| row < self.lengths[lane])
        }
    }

    /// Each lane's element `row`, or its last if it has fewer.
    fn row<'a>(&self, row: usize, list: &'a mut Vec<usize>) -> Positions<'a> {
        if self.adjacent && row < self.shortest {
            return Positions::Run {
                first: self.firsts[0] + row * self.step,
                count: self.firsts.len(),
            };
        }
        list.clear();
        if row < self.shortest {
            list.extend(self.firsts.iter().map(|first| first + row * self.step));
        } else {
            list.extend(
                self.firsts
                    .iter()
                    .zip(&self.lengths)
                    .map(|(first, length)| first + row.min(length - 1) * self.step),
            );
        }
        Positions::List(list)
    }
}

/// One thread's machines and scratch space.
struct Worker<'a> {
    stream: &'a Stream,
    reports: &'a Reports<'a>,
    reader: Reader<'a>,
    carry_reader: Reader<'a>,
    /// In the order of [`Stream::all_stages`].
    machines: Vec<Machine<'a>>,
    /// The columns on their way from one machine to the next.
    values: Vec<Column>,
    /// The size of each value of an item.
    item: Vec<usize>,
    /// A stack of partly folded items.
    held: Columns,
    /// The lanes whose results are joined to earlier segments by the stage that settles.
    joined: Mask,
}

impl<'a> Worker<'a> {
    fn new(
        stream: &'a Stream,
        code: &'a [Arc<Code>],
        carries: &'a [Input],
        reports: &'a Reports,
        lanes: usize,
    ) -> Self {
        let (item, depth) = match &stream.action {
            Action::Map | Action::Sweep { .. } => (Vec::new(), 0),
            Action::Fold { pass, combine, .. } | Action::Scan { pass, combine, .. } => (
                combine.program.result_classes().iter().map(|class| class.bytes()).collect(),
                (pass.run.ilog2() as usize + 2).max(steady::LEVELS),
            ),
        };
        Self {
            stream,
            reports,
            reader: Reader::new(&stream.inputs, lanes),
            carry_reader: Reader::new(carries, lanes),
            machines: stream
                .all_stages()
                .zip(code)
                .map(|(stage, code)| Machine::new(stage, code, lanes))
                .collect(),
            values: Vec::new(),
            held: Columns::new((depth + 1) * item.len(), lanes),
            item,
            joined: Mask::full(0),
        }
    }

    /// Passes `values` through some of the machines.
    fn apply(
        &mut self,
        machines: Range<usize>,
        positions: Option<Positions>,
        mask: &mut Mask,
    ) -> Result<()> {
        let mut reporter = Reporter::new(self.reports, positions);
        for machine in &mut self.machines[machines] {
            // SAFETY: the step's classes were checked from each stage to the next, and no machine
            // is given its own results.
            unsafe { machine.run(&mut self.values, mask, &mut reporter) }?;
        }
        Ok(())
    }

    /// Leaves the items of these positions in `values`.
    fn produce(&mut self, positions: Positions, mask: &mut Mask) -> Result<()> {
        // SAFETY: batches and segments stay inside the stream's count.
        unsafe { self.reader.read(positions, &mut self.values) };
        self.apply(0..self.stream.stages.len(), Some(positions), mask)
    }

    fn store(&mut self, positions: Positions, mask: &Mask) {
        // SAFETY: each position belongs to one batch, and the classes were checked.
        unsafe { ports::write(&self.stream.outputs, positions, mask, &self.values) };
    }

    /// Copies the active lanes of `values` to a level of the stack.
    fn hold(&mut self, level: usize, mask: &Mask) {
        let all = mask.all();
        for (part, (&bytes, &source)) in self.item.iter().zip(&self.values).enumerate() {
            let target = self.held.get(level * self.item.len() + part);
            // SAFETY: both are columns of this value's class; `blend` gets distinct ones.
            unsafe {
                if all {
                    target.copy_from(source, bytes * mask.flags().len());
                } else if source != target.cast_const() {
                    mask.blend(bytes, target, source);
                }
            }
        }
    }

    fn recall(&mut self, level: usize) {
        let width = self.item.len();
        self.values.clear();
        self.values.extend((0..width).map(|part| self.held.get(level * width + part).cast_const()));
    }

    /// Combines a level of the stack, on the left, with `values`, and keeps the result there.
    fn absorb(&mut self, level: usize, mut mask: Mask) -> Result<()> {
        // After a failure the items are not the user's, and combining them might never end.
        if self.reports.has_failed() {
            return Ok(());
        }
        let width = self.item.len();
        for part in (0..width).rev() {
            self.values.insert(0, self.held.get(level * width + part));
        }
        let combine = self.stream.stages.len();
        self.apply(combine..combine + 1, None, &mut mask)?;
        // An operator may return its left operands in another order, so they must not be
        // overwritten while they are still to be read.
        if width > 1
            && (0..width)
                .any(|part| self.values.contains(&self.held.get(level * width + part).cast_const()))
        {
            self.hold(level + 2, &mask);
            self.recall(level + 2);
        }
        self.hold(level, &mask);
        Ok(())
    }

    /// Runs the finishing stages on the bottom of the stack, and stores their results.
    fn finish(&mut self, positions: Positions, mut mask: Mask) -> Result<()> {
        if !self.reports.has_failed() {
            self.recall(0);
            self.settle(mask.flags().len())?;
            let first = self.stream.stages.len() + 1 + usize::from(self.stream.settles());
            self.apply(first..self.machines.len(), None, &mut mask)?;
            self.store(positions, &mask);
        }
        Ok(())
    }

    fn map(&mut self, units: Range<usize>) -> Result<()> {
        let (positions, mut mask) =
            (Positions::Run { first: units.start, count: units.len() }, Mask::full(units.len()));
        self.produce(positions, &mut mask)?;
        self.store(positions, &mask);
        Ok(())
    }

    fn fold(&mut self, pass: Pass, units: Range<usize>) -> Result<()> {
        let segments = Segments::new(pass, units.clone());
        // A scan adds in a line.
        let (as_tree, mut list) = (if pass.steady { 1 } else { segments.longest }, Vec::new());
        self.fold_rows(&segments, 0..as_tree, 0, &mut list)?;
        for row in as_tree..segments.longest {
            let mut mask = segments.mask(row);
            self.produce(segments.row(row, &mut list), &mut mask)?;
            self.absorb(0, mask)?;
        }
        self.finish(
            Positions::Run { first: units.start, count: units.len() },
            Mask::full(units.len()),
        )
    }

    /// Folds rows pairwise into a level of the stack.
    fn fold_rows(
        &mut self,
        segments: &Segments,
        rows: Range<usize>,
        level: usize,
        list: &mut Vec<usize>,
    ) -> Result<()> {
        if rows.len() == 1 {
            let mut mask = segments.mask(rows.start);
            self.produce(segments.row(rows.start, list), &mut mask)?;
            self.hold(level, &mask);
            return Ok(());
        }
        let middle = rows.start + rows.len().div_ceil(2);
        self.fold_rows(segments, rows.start..middle, level, list)?;
        let mut mask = segments.mask(middle);
        if middle + 1 == rows.end {
            self.produce(segments.row(middle, list), &mut mask)?;
        } else {
            self.fold_rows(segments, middle..rows.end, level + 1, list)?;
            self.recall(level + 1);
        }
        self.absorb(level, mask)
    }

    fn scan(&mut self, pass: Pass, units: Range<usize>) -> Result<()> {
        let segments = Segments::new(pass, units.clone());
        let (inner, count) = (pass.span.inner, units.len());
        let mut carried = Mask::full(0);
        if pass.steady {
            self.hold_joints(pass, units);
        } else if pass.segments > 1 {
            carried = Mask::from_fn(count, |lane| {
                !((units.start + lane) / inner).is_multiple_of(pass.segments)
            });
            let before: Vec<usize> = units.map(|unit| unit.saturating_sub(inner)).collect();
            // SAFETY: the carries have an element for each unit.
            unsafe { self.carry_reader.read(Positions::List(&before), &mut self.values) };
            self.hold(0, &carried);
        }
        let mut list = Vec::new();
        for row in 0..segments.longest {
            let (positions, mut mask) = (segments.row(row, &mut list), segments.mask(row));
            self.produce(positions, &mut mask)?;
            if row == 0 {
                self.hold(0, &Mask::from_fn(count, |lane| carried.flags().get(lane) != Some(&1)));
            }
            if row > 0 || carried.any() {
                self.absorb(0, if row == 0 { carried.clone() } else { mask.clone() })?;
            }
            self.finish(positions, mask)?;
        }
        Ok(())
    }
}
