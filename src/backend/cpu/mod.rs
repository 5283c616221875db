//! The CPU back end: a threaded interpreter that applies each operation to a chunk of elements.

mod algebra;
mod code;
mod compaction;
mod convolution;
mod decompositions;
mod direct;
mod fourier;
mod machine;
mod ports;
mod probe;
mod recursion;
mod reports;
mod sorting;
mod sparse_product;
mod sparse_rows;
mod steering;
mod stream;
mod totals;

use std::alloc::{self, Layout};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use smallvec::SmallVec;
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use self::code::Code;
pub use self::probe::probe;
use crate::backend::algebra::Algebra;
use crate::backend::tuned::{Job, Tuned};
use crate::backend::{
    Backend, Buffer, Explanation, Facts, Fourier, Label, Outcome, Pass, Port, Span, Step, Stream,
    TileWalk, Work,
};
use crate::error::Result;
use crate::ir::Program;
use crate::runtime::counters::{COMPILATIONS, KERNEL_NANOSECONDS, LAUNCHES, WAITED_NANOSECONDS};
use crate::runtime::host_memory::{self, HUGE_PAGE};
use crate::runtime::memo::Memo;
use crate::runtime::watch::{self, Watch};
use crate::runtime::{settings, threads};

/// The elements in a chunk: enough to hide dispatch, few enough to stay in the first cache.
const LANES: usize = 512;

#[derive(Default)]
pub struct Cpu {
    compiled: Memo<u128, Arc<Code>>,
    last_run: Mutex<Option<Compiled>>,
}

/// A step's code, with what `explain` says beside that.
#[derive(Clone)]
struct Compiled {
    label: Label,
    code: SmallVec<[Arc<Code>; 4]>,
    count: usize,
}

impl Cpu {
    fn compile_all(&self, step: &Step) -> Result<Compiled> {
        let stages = step.streams().iter().flat_map(Stream::all_stages);
        let code = stages.map(|stage| self.compile(&stage.program)).collect::<Result<_>>()?;
        let count = step.streams().first().map_or(0, |stream| stream.count);
        Ok(Compiled { label: step.label(), code, count })
    }

    fn compile(&self, program: &Program) -> Result<Arc<Code>> {
        self.compiled.get_or(&program.fingerprint, || {
            COMPILATIONS.add(1);
            Ok(Arc::new(Code::new(program)))
        })
    }
}

impl From<Compiled> for Explanation {
    fn from(Compiled { label, code, count }: Compiled) -> Self {
        Self {
            fused: label,
            registers: code.iter().map(|code| code.slots).sum(),
            source: code.iter().map(|code| code.listing.as_str()).collect::<String>().into(),
            block: if count == 0 { 0 } else { LANES },
            grid: count.div_ceil(LANES),
            ..Self::default()
        }
    }
}

fn timed<T>(work: impl FnOnce(&Watch) -> Result<T>) -> Result<T> {
    let start = settings::current().times_kernels().then(Instant::now);
    let outcome = work(&Watch::start());
    if let Some(nanoseconds) = start.map(|start| start.elapsed().as_nanos() as usize) {
        KERNEL_NANOSECONDS.add(nanoseconds);
        WAITED_NANOSECONDS.add(nanoseconds);
    }
    outcome
}

/// An input of a hand-written kernel. For plain numbers alone.
fn elements<T: Copy>(buffer: &Buffer) -> &[T] {
    // SAFETY: a CPU buffer is aligned host memory, any bits are a number, and no job writes to its inputs.
    unsafe {
        std::slice::from_raw_parts(buffer.address() as *const T, buffer.len() / size_of::<T>())
    }
}

/// Into an output of a hand-written kernel.
///
/// # Safety
/// No other thread may use these elements.
unsafe fn write<T>(buffer: &Buffer, first: usize, values: impl ExactSizeIterator<Item = T>) {
    assert!((first + values.len()) * size_of::<T>() <= buffer.len());
    for (k, value) in values.enumerate() {
        // SAFETY: the assertion has checked the bounds.
        unsafe { (buffer.address() as *mut T).add(first + k).write(value) };
    }
}

fn run_tuned(job: &Tuned, watch: &Watch) -> Result<()> {
    match job.job {
        Job::Convolution { .. } => convolution::run(job, watch),
        Job::Sort { class, .. } => sorting::short_columns(job, class, watch),
        Job::Radix { keys, byte } => sorting::radix_pass(job, keys, byte, watch),
        Job::Count { .. } => compaction::count(job, watch),
        Job::Compaction { kept, .. } => compaction::compact(job, kept, watch),
        Job::Totals { class, .. } => totals::run(job, class, watch),
        Job::Recursion { class, signal, .. } => recursion::run(job, class, signal, watch),
        Job::SparseProduct { result } => sparse_product::of_two(job, result, watch),
        Job::SparseTimesFull { left, .. } => sparse_product::with_full(job, left, watch),
        Job::SparseRows { wanted } => sparse_rows::each(job, wanted, watch),
        Job::Substitution { size, is_lower } => sparse_rows::substitute(job, size, is_lower, watch),
        Job::Digits { .. }
        | Job::Selection { .. }
        | Job::Smoothing { .. }
        | Job::MergedRows { .. }
        | Job::Solve { .. } => {
            unreachable!("the engine keeps them for a GPU")
        }
    }
}

fn block_layout(bytes: usize) -> Option<Layout> {
    Layout::from_size_align(bytes, if bytes >= HUGE_PAGE { HUGE_PAGE } else { 64 }).ok()
}

/// Copies on several threads, which also share the page faults of a fresh target.
///
/// # Safety
/// As for `std::ptr::copy_nonoverlapping`.
unsafe fn copy(source: usize, target: usize, bytes: usize) -> Result<()> {
    threads::share(bytes.div_ceil(HUGE_PAGE), usize::MAX, |tasks| {
        while let Some(task) = tasks.take() {
            let at = task * HUGE_PAGE;
            // SAFETY: the pieces are disjoint parts of what the caller vouches for.
            unsafe {
                ((target + at) as *mut u8)
                    .copy_from_nonoverlapping((source + at) as _, HUGE_PAGE.min(bytes - at))
            };
            watch::check_interrupt()?;
        }
        Ok(())
    })
}

impl Backend for Cpu {
    fn facts(&self) -> Facts {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let name = system.cpus().first().map_or("CPU", |cpu| cpu.brand());
        vec![("Name", name.into()), ("Backend", "cpu".into())]
    }

    fn memory(&self) -> Result<(usize, usize)> {
        Ok(host_memory::free_and_total())
    }

    fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        let Some(layout) = block_layout(bytes).filter(|_| host_memory::has_room(bytes)) else {
            return Ok(None);
        };
        // SAFETY: the pool never asks for zero bytes.
        let address = unsafe { alloc::alloc(layout) };
        host_memory::prefer_huge_pages(address, bytes);
        Ok((!address.is_null()).then_some(address as u64))
    }

    unsafe fn free(&self, address: u64, bytes: usize) {
        if let Some(layout) = block_layout(bytes) {
            // SAFETY: `allocate` used the same layout.
            unsafe { alloc::dealloc(address as *mut u8, layout) };
        }
    }

    unsafe fn upload(&self, address: u64, data: &[u8]) -> Result<()> {
        // SAFETY: the caller vouches for the target, which is ours and so apart from `data`.
        unsafe { copy(data.as_ptr() as usize, address as usize, data.len()) }
    }

    unsafe fn download(&self, address: u64, target: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for both.
        unsafe { copy(address as usize, target as usize, bytes) }
    }

    /// A fused join computes every piece for each element, which a CPU cannot hide behind its reads.
    fn longest_fused_join(&self) -> usize {
        1 << 14
    }

    /// Nor can it hide what it computes again, and one more small step costs it little.
    fn longest_expansion(&self, count: usize) -> usize {
        count.saturating_mul(16).max(1 << 17)
    }

    fn plan_pass(&self, span: Span, work: Work) -> Pass {
        if let Some((_, run)) = stream::contiguous::plan(span, work.primitive, work.keeps_order) {
            return Pass {
                span,
                segments: span.length.div_ceil(run),
                run,
                woven: false,
                keeps_order: work.keeps_order,
                grain: 1,
                teamed: false,
                steady: false,
            };
        }
        // Lanes hold different segments, so a short run gives a chunk more of them to fill it.
        // Stretches have an odd length: a power of two would put every lane in one cache set.
        let run = match (work.keeps_order, span.inner >= LANES / 8) {
            (true, false) => 15,
            (true, true) => (span.count() / (64 * LANES)).clamp(16, 1024),
            (false, _) => (span.inner * span.length / LANES).clamp(8, 64),
        };
        let segments = span.length.div_ceil(run);
        Pass {
            span,
            segments,
            run,
            woven: !work.keeps_order,
            keeps_order: work.keeps_order,
            grain: 1,
            teamed: false,
            steady: false,
        }
    }

    fn run(&self, steps: &[Step]) -> Result<Outcome> {
        timed(|watch| {
            let mut outcome = Outcome::default();
            for (index, step) in steps.iter().enumerate() {
                let compiled = self.compile_all(step)?;
                if index == 0 {
                    *self.last_run.lock() = Some(compiled.clone());
                }
                LAUNCHES.add(1);
                match step {
                    Step::Stream(stream) => {
                        stream::run(index, stream, &compiled.code, watch, &mut outcome)?
                    }
                    Step::Chain(streams) => stream::chain::run(streams, &compiled.code, watch)?,
                    Step::Tuned(job) => run_tuned(job, watch)?,
                    Step::Steering(job) => steering::run(job, watch)?,
                }
                if outcome.failure.is_some() {
                    break;
                }
            }
            Ok(outcome)
        })
    }

    fn fourier(&self, job: &Fourier) -> Result<()> {
        let own = job.clone();
        timed(|watch| watch.beside(job.input.len(), move |watch| fourier::run(&own, watch)))
    }

    fn algebra(&self, job: &Algebra) -> Result<bool> {
        timed(|watch| algebra::run(job, watch))
    }

    fn trim(&self) {
        fourier::forget_plans();
    }

    fn tile_walk(&self, _: &Stream, _: &Port) -> TileWalk {
        TileWalk { rows: 32, columns: 32, abreast: 1 }
    }

    fn explain(&self, step: &Step) -> Result<Explanation> {
        self.compile_all(step).map(Into::into)
    }

    fn last_run(&self) -> Option<Explanation> {
        self.last_run.lock().clone().map(Into::into)
    }
}
