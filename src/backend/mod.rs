//! What the engine asks of a back end, and the parts that both back ends share.

pub mod algebra;
pub mod cpu;
pub mod cuda;
mod gpu;
mod label;
mod memory;
pub mod replay;
mod report;
pub mod steering;
mod step;
mod tiles;
pub mod tuned;
pub mod user;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::Instant;

use parking_lot::Mutex;

pub use label::Label;
pub use memory::{ALIGNMENT, Buffer, unused_loans};
pub use report::{Event, MAX_PRINTED, Outcome};
pub use step::{
    Action, Fourier, Input, MOST_TALLIED, Pass, Port, Span, Stage, Step, Stream, Table, Work,
};
pub use tiles::TileWalk;

use self::replay::{Recording, Task};
use crate::error::{ErrorKind, Result};
use crate::runtime::counters::{DOWNLOADED_BYTES, LAUNCHES, TRANSFER_NANOSECONDS, UPLOADED_BYTES};
use crate::types::Class;

/// See [`Backend::mailbox`].
pub const MAILBOX_BYTES: usize = 1024;

/// What a function does next may depend on having caught the error.
const FAILED: &str = "it goes on after an error on the device";

/// A named figure or text, as `warpmex.device` and `warpmex.explain` show them.
#[derive(Clone, Debug)]
pub enum Fact {
    Text(String),
    Number(f64),
}

pub type Facts = Vec<(&'static str, Fact)>;

impl From<usize> for Fact {
    fn from(number: usize) -> Self {
        Self::Number(number as f64)
    }
}

impl From<&str> for Fact {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// How a step's kernel was built and launched. Figures that a back end lacks are 0.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub fused: Label,
    pub source: Arc<str>,
    pub registers: usize,
    /// `None` where the compiler did not say.
    pub spill_bytes: Option<usize>,
    pub local_bytes: usize,
    pub shared_bytes: usize,
    pub block: usize,
    pub grid: usize,
    pub occupancy: f64,
}

/// Work takes effect in the order of the calls. Where `Settings::may_queue`, what cannot fail on its
/// data may still be running on return; `download` and `finish` wait for it, and check it.
pub trait Backend: Send + Sync {
    fn facts(&self) -> Facts;

    /// Free and total bytes.
    fn memory(&self) -> Result<(usize, usize)>;

    /// The address of new memory, aligned to 64 bytes or more; `None` if there is not enough.
    fn allocate(&self, bytes: usize) -> Result<Option<u64>>;

    /// # Safety
    /// The memory came from `allocate(bytes)` and is not used again.
    unsafe fn free(&self, address: u64, bytes: usize);

    /// # Safety
    /// `address` has room for `data`.
    unsafe fn upload(&self, address: u64, data: &[u8]) -> Result<()>;

    /// # Safety
    /// `address` holds `bytes` bytes, and `target` has room for them.
    unsafe fn download(&self, address: u64, target: *mut u8, bytes: usize) -> Result<()>;

    /// Chooses how one pass of a fold or scan divides its work. The choice fixes the order of
    /// rounding, so it may depend on nothing but these arguments.
    fn plan_pass(&self, span: Span, work: Work) -> Pass;

    /// The pass of an [`Action::Sweep`] that takes the place of this scan of sums, if there is one.
    fn plan_sweep(&self, _pass: Pass, _class: Class) -> Option<Pass> {
        None
    }

    /// Whether these streams, which meet the terms of [`Step::Chain`], fit one kernel.
    fn can_chain(&self, _streams: &[Stream]) -> bool {
        true
    }

    /// Runs the steps in order, up to the first that fails.
    fn run(&self, steps: &[Step]) -> Result<Outcome>;

    /// Runs tasks as one launch if it can, and then says whether every element succeeded. The same
    /// key means the same tasks on the same memory. None of them is a read.
    fn replay(&self, _key: u128, _tasks: &dyn Fn() -> Vec<Task>) -> Result<Option<bool>> {
        Ok(None)
    }

    fn fourier(&self, job: &Fourier) -> Result<()>;

    /// Returns false if a factorisation broke down.
    fn algebra(&self, job: &algebra::Algebra) -> Result<bool>;

    /// For a transpose whose input is `turned`.
    fn tile_walk(&self, stream: &Stream, turned: &Port) -> TileWalk;

    /// More facts, which only MATLAB's `gpuDevice` shows.
    fn properties(&self) -> Result<Facts> {
        Ok(Facts::new())
    }

    /// Waits for all that is queued.
    fn finish(&self) -> Result<()> {
        Ok(())
    }

    /// The address of `MAILBOX_BYTES` that kernels can write and that `download` reads with no copy
    /// on the device, where that is faster. It is valid as long as the back end.
    fn mailbox(&self) -> Option<u64> {
        None
    }

    /// `None` if it cannot run users' CUDA kernels.
    fn kernel_runner(&self) -> Option<&dyn user::KernelRunner> {
        None
    }

    /// Waits for the work that other libraries have queued on this device.
    fn wait_for_others(&self) -> Result<()> {
        self.wait_for_others_doing("waiting for another library's kernels")
    }

    /// The same, with what a fault is put down to.
    fn wait_for_others_doing(&self, _doing: &str) -> Result<()> {
        Ok(())
    }

    /// Frees what it keeps only to be faster next time.
    fn trim(&self) {}

    /// The most elements of a join that is faster fused than copied.
    fn longest_fused_join(&self) -> usize {
        usize::MAX
    }

    /// The most elements to which a small pending operand may expand, and still be computed for each.
    fn longest_expansion(&self, _count: usize) -> usize {
        usize::MAX
    }

    /// Compiles and plans a step without running it.
    fn explain(&self, step: &Step) -> Result<Explanation>;

    /// The kernel of the first step of the last run.
    fn last_run(&self) -> Option<Explanation>;
}

/// A back end with its pool of memory.
pub struct Device {
    backend: Box<dyn Backend>,
    total_memory: usize,
    pool: Mutex<memory::Pool>,
    /// What a library ran, if no kernel of ours has run since.
    last_in_library: Mutex<Option<&'static str>>,
    recording: Mutex<Option<Recording>>,
    /// The serial number from which buffers belong to the recording, or 0 if there is none.
    recorded_from: AtomicU64,
}

impl Device {
    pub fn new(backend: Box<dyn Backend>) -> Result<Arc<Self>> {
        let total_memory = backend.memory()?.1;
        Ok(Arc::new(Self {
            backend,
            total_memory,
            pool: Mutex::default(),
            last_in_library: Mutex::default(),
            recording: Mutex::default(),
            recorded_from: AtomicU64::new(0),
        }))
    }

    pub fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    /// All that it has, or the user's limit.
    pub fn memory_for_arrays(&self) -> usize {
        crate::runtime::settings::current().memory_limit.unwrap_or(self.total_memory)
    }

    pub fn upload(self: &Arc<Self>, data: &[u8]) -> Result<Buffer> {
        let buffer = self.allocate(data.len())?;
        // SAFETY: the buffer was just made this size.
        timed_transfer(|| unsafe { self.backend.upload(buffer.address(), data) })?;
        UPLOADED_BYTES.add(data.len());
        self.record_upload(&buffer);
        Ok(buffer)
    }

    /// Copies `bytes` bytes of a buffer, from `offset` on.
    ///
    /// # Safety
    /// `target` has room for them.
    pub unsafe fn download_into(
        &self,
        buffer: &Buffer,
        offset: usize,
        target: *mut u8,
        bytes: usize,
    ) -> Result<()> {
        assert!(offset + bytes <= buffer.len());
        // SAFETY: the source was just checked, and the caller vouches for the target.
        timed_transfer(|| unsafe {
            self.backend.download(buffer.address() + offset as u64, target, bytes)
        })?;
        DOWNLOADED_BYTES.add(bytes);
        if bytes > 0 {
            // SAFETY: they were just written.
            self.record_read(buffer, offset, unsafe { std::slice::from_raw_parts(target, bytes) });
        }
        Ok(())
    }

    pub fn fourier(&self, job: &Fourier) -> Result<()> {
        job.assert_in_bounds();
        self.in_library("a Fourier transform", || self.backend.fourier(job))?;
        self.record(|| Task::Fourier(job.clone()));
        Ok(())
    }

    pub fn algebra(&self, job: &algebra::Algebra) -> Result<bool> {
        job.assert_in_bounds();
        let is_product = matches!(job.task, algebra::Task::Multiply { .. });
        self.in_library(if is_product { "a matrix product" } else { "a factorisation" }, || {
            self.backend.algebra(job)
        })
        .inspect(|&succeeded| self.record(|| Task::Algebra(job.clone(), succeeded)))
    }

    /// A vendor's library allocates for itself, before it writes anything, and cannot see our spare blocks.
    fn in_library<T>(&self, work: &'static str, run: impl Fn() -> Result<T>) -> Result<T> {
        *self.last_in_library.lock() = Some(work);
        LAUNCHES.add(1);
        run().or_else(|error| {
            if error.kind != ErrorKind::OutOfMemory {
                self.obstruct(FAILED);
                return Err(error);
            }
            self.trim();
            self.backend.trim();
            run()
        })
    }

    pub fn last_run(&self) -> Option<Explanation> {
        let Some(work) = *self.last_in_library.lock() else { return self.backend.last_run() };
        Some(Explanation {
            fused: Label::Text(format!("{work}, by a library")),
            ..Explanation::default()
        })
    }

    /// Runs the steps. What they print goes to the console, and what they raise is returned.
    pub fn run(&self, steps: &[Step]) -> Result<()> {
        let outcome = self.run_quietly(steps).and_then(|outcome| outcome.deliver(steps));
        if self.is_recording() {
            let mut stages = steps.iter().flat_map(Step::streams).flat_map(Stream::all_stages);
            if outcome.is_err() {
                self.obstruct(FAILED);
            } else if stages.any(|stage| stage.program.prints()) {
                self.obstruct("one of its kernels prints");
            }
            steps.iter().for_each(|step| self.record(|| Task::Step(step.clone())));
        }
        outcome
    }

    fn run_quietly(&self, steps: &[Step]) -> Result<Outcome> {
        steps.iter().for_each(Step::assert_in_bounds);
        *self.last_in_library.lock() = None;
        self.backend.run(steps).map_err(|error| error.within(&steps[0].label().to_string()))
    }
}

fn timed_transfer(transfer: impl FnOnce() -> Result<()>) -> Result<()> {
    let start = Instant::now();
    transfer()?;
    TRANSFER_NANOSECONDS.add(start.elapsed().as_nanos() as usize);
    Ok(())
}
