//! The CUDA back end: kernels written as source, compiled by NVRTC, and launched to a plan.

mod algebra;
mod backlog;
mod cufft;
mod current;
mod decompositions;
mod diagnostics;
mod disk_cache;
mod doctor;
mod driver;
mod faults;
mod graphs;
mod launcher;
pub mod mexcuda;
mod nvrtc;
mod transfer;
pub mod user;
mod vendor;

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use self::cufft::Cufft;
pub use self::current::restore_context;
use self::disk_cache::DiskCache;
pub use self::doctor::examine;
use self::driver::{Context, Function, version_text};
pub use self::driver::{Unavailable, card_count};
use self::launcher::{Launcher, Prepared};
use self::nvrtc::{Compiler, Job};
pub use self::vendor::fetched_folder;
use crate::backend::algebra::Algebra;
use crate::backend::gpu::planner::Limits;
use crate::backend::gpu::{Kernel, arrangement, chain, passes, planner, steering, stream, tuned};
use crate::backend::replay::Task;
use crate::backend::user::KernelRunner;
use crate::backend::{
    Backend, Explanation, Fact, Facts, Fourier, Outcome, Pass, Port, Span, Step, Stream, TileWalk,
    Work,
};
use crate::error::{ErrorKind, Result};
use crate::runtime::threads;
use crate::types::Class;

const MAX_LOADED_KERNELS: usize = 2048;

#[derive(Clone)]
struct Loaded {
    function: Arc<Function>,
    source: Arc<str>,
    spill_bytes: Option<usize>,
}

pub struct Cuda {
    context: Arc<Context>,
    limits: Limits,
    facts: Facts,
    compiler: Compiler,
    loaded: Mutex<FxHashMap<u128, Loaded>>,
    launcher: Mutex<Launcher>,
    channels: transfer::Channels,
    cufft: Mutex<Option<Cufft>>,
    libraries: Mutex<algebra::Libraries>,
    graphs: Mutex<graphs::Graphs>,
    last_run: Mutex<Option<Explanation>>,
}

impl Cuda {
    /// Opens the GPU with this 0-based index.
    pub fn open(index: usize) -> std::result::Result<Self, Unavailable> {
        let context = Context::open(index)?;
        let (limits, architecture) = (context.limits()?, context.architecture()?);
        let compiler = Compiler::find(context.driver_version, architecture)?;
        let facts = vec![
            ("Name", Fact::Text(context.name()?)),
            ("Backend", "cuda".into()),
            ("Index", (index + 1).into()),
            ("DeviceCount", context.device_count.into()),
            (
                "ComputeCapability",
                Fact::Text(format!("{}.{}", architecture / 10, architecture % 10)),
            ),
            ("DriverVersion", Fact::Text(version_text(context.driver_version))),
            ("CompilerVersion", Fact::Text(version_text(compiler.version))),
            (
                "CacheFolder",
                Fact::Text(compiler.disk_cache.as_ref().map(DiskCache::folder).unwrap_or_default()),
            ),
            ("MultiprocessorCount", limits.multiprocessors.into()),
            ("MaxThreadsPerBlock", limits.threads_per_block.into()),
            ("MaxRegistersPerBlock", limits.registers_per_block.into()),
            ("MaxShmemPerBlock", limits.shared_per_block.into()),
            ("KernelExecutionTimeout", usize::from(context.has_watchdog()?).into()),
        ];
        let launcher = Mutex::new(Launcher::new(&context, &limits)?);
        let (loaded, channels, cufft, libraries, graphs, last_run) = Default::default();
        Ok(Self {
            context,
            limits,
            facts,
            compiler,
            loaded,
            launcher,
            channels,
            cufft,
            libraries,
            graphs,
            last_run,
        })
    }

    /// Compiles and loads those that are new, side by side: a reduction has two or three.
    fn load(&self, kernels: &[Kernel]) -> Result<Vec<Loaded>> {
        const ENTRY: &str = "warpmex_kernel";
        let mut loaded = self.loaded.lock();
        let known = kernels.iter().map(|kernel| loaded.get(&kernel.key).cloned());
        if let Some(known) = known.collect() {
            return Ok(known);
        }
        if loaded.len() + kernels.len() > MAX_LOADED_KERNELS {
            // Queued kernels need their modules.
            self.launcher.lock().drain()?;
            loaded.clear();
        }
        let new: BTreeMap<u128, &Kernel> = kernels
            .iter()
            .filter(|kernel| !loaded.contains_key(&kernel.key))
            .map(|kernel| (kernel.key, kernel))
            .collect();
        let job = |kernel: &Kernel| {
            // With fused multiply-adds, results would depend on where fusion cut the graph.
            let options = vec!["--fmad=false".into(), "-w".into()];
            Job {
                source: (kernel.source)(),
                file: "kernel.cu".into(),
                empty_headers: &[],
                options,
                names: Vec::new(),
                cacheable: true,
            }
        };
        let (jobs, outputs): (Vec<_>, _) = (
            new.into_iter().map(|(key, kernel)| (key, job(kernel))).collect(),
            Mutex::new(Vec::new()),
        );
        threads::share(jobs.len(), usize::MAX, |tasks| {
            while let Some(task) = tasks.take() {
                let output = self.compiler.compile(&jobs[task].1)?;
                outputs.lock().push((task, output));
            }
            Ok(())
        })?;
        for (task, output) in outputs.into_inner() {
            let function =
                Arc::new(Function::load(&self.context, &output.image, ENTRY, &self.limits)?);
            let (key, job) = &jobs[task];
            loaded.insert(
                *key,
                Loaded {
                    function,
                    source: job.source.as_str().into(),
                    spill_bytes: output.spill_bytes(ENTRY),
                },
            );
        }
        Ok(kernels.iter().map(|kernel| loaded[&kernel.key].clone()).collect())
    }

    fn with_fourier_plan<T>(
        &self,
        job: &Fourier,
        work: impl FnOnce(&Cufft, cufft::Plan, &mut Launcher) -> Result<T>,
    ) -> Result<T> {
        let (mut slot, mut launcher) = (self.cufft.lock(), self.launcher.lock());
        let cufft = match slot.take() {
            Some(cufft) => cufft,
            None => Cufft::find(&self.context)?,
        };
        let cufft = slot.insert(cufft);
        let plan = cufft.plan(&self.context, job, &mut launcher)?;
        work(cufft, plan, &mut launcher)
    }

    fn prepare<'a>(&self, steps: &'a [Step]) -> Result<(Vec<Prepared<'a>>, Vec<Explanation>)> {
        let kernel = |step: &'a Step| match step {
            Step::Stream(stream) => stream::kernel(stream),
            Step::Chain(streams) => chain::kernel(streams),
            Step::Tuned(job) => tuned::kernel(job),
            Step::Steering(job) => steering::kernel(job, &self.limits),
        };
        let kernels: Vec<_> = steps.iter().map(kernel).collect();
        let loaded = self.load(&kernels)?;
        steps
            .iter()
            .zip(kernels)
            .zip(loaded)
            .map(|((step, kernel), loaded)| self.plan(step, kernel, loaded))
            .collect()
    }

    fn plan<'a>(
        &self,
        step: &'a Step,
        kernel: Kernel,
        loaded: Loaded,
    ) -> Result<(Prepared<'a>, Explanation)> {
        let (Kernel { header, words, request, .. }, Loaded { function, source, spill_bytes }) =
            (kernel, loaded);
        let (needs, plan) =
            (function.needs, planner::plan(&self.limits, &function.needs, request)?);
        let label = step.label();
        let explanation = Explanation {
            fused: label.clone(),
            source,
            registers: needs.registers,
            spill_bytes,
            local_bytes: needs.local_bytes,
            shared_bytes: needs.shared_bytes + plan.shared_bytes,
            block: plan.block,
            grid: plan.blocks,
            occupancy: plan.occupancy,
        };
        Ok((Prepared { step, label, function, plan, header, words }, explanation))
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        self.trim();
    }
}

impl Backend for Cuda {
    fn facts(&self) -> Facts {
        self.facts.clone()
    }

    fn properties(&self) -> Result<Facts> {
        let numbers =
            self.context.properties()?.into_iter().map(|(name, value)| (name, value.into()));
        Ok(numbers.chain([("UUID", Fact::Text(self.context.uuid()?))]).collect())
    }

    fn memory(&self) -> Result<(usize, usize)> {
        self.context.enter()?;
        self.context.memory()
    }

    fn allocate(&self, bytes: usize) -> Result<Option<u64>> {
        self.context.enter()?;
        match self.context.allocate(bytes) {
            Err(error) if error.kind == ErrorKind::OutOfMemory => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    unsafe fn free(&self, address: u64, _: usize) {
        // The driver need not wait for queued work first. A fault will show again later.
        if self.finish().is_ok() {
            // SAFETY: promised by the caller, and nothing is queued.
            unsafe { self.context.free(address) };
        }
    }

    unsafe fn upload(&self, address: u64, data: &[u8]) -> Result<()> {
        self.context.enter()?;
        // SAFETY: promised by the caller.
        unsafe {
            match data.len() {
                0 => Ok(()),
                1..transfer::SMALLEST => self.launcher.lock().upload(address, data),
                // The channels have queues of their own, and the block's last user may not have ended.
                _ => {
                    self.finish().and_then(|()| self.channels.upload(&self.context, address, data))
                }
            }
        }
    }

    unsafe fn download(&self, address: u64, target: *mut u8, bytes: usize) -> Result<()> {
        self.context.enter()?;
        // SAFETY: promised by the caller.
        unsafe {
            match bytes {
                0 => self.finish(),
                1..transfer::SMALLEST => self.launcher.lock().download(target, address, bytes),
                _ => self
                    .finish()
                    .and_then(|()| self.channels.download(&self.context, target, address, bytes)),
            }
        }
    }

    fn plan_pass(&self, span: Span, work: Work) -> Pass {
        passes::plan_pass(span, work)
    }

    fn plan_sweep(&self, pass: Pass, class: Class) -> Option<Pass> {
        passes::plan_sweep(pass, class.bytes(), &self.limits)
    }

    fn can_chain(&self, streams: &[Stream]) -> bool {
        chain::fits(streams)
    }

    fn run(&self, steps: &[Step]) -> Result<Outcome> {
        self.context.enter()?;
        let (kernels, explanations) = self.prepare(steps)?;
        *self.last_run.lock() = explanations.into_iter().next();
        self.launcher.lock().run(&kernels)
    }

    fn replay(&self, key: u128, tasks: &dyn Fn() -> Vec<Task>) -> Result<Option<bool>> {
        self.context.enter()?;
        self.replay_graph(key, tasks)
    }

    fn fourier(&self, job: &Fourier) -> Result<()> {
        self.context.enter()?;
        self.with_fourier_plan(job, |cufft, plan, launcher| cufft.run(plan, job, launcher))
    }

    fn algebra(&self, job: &Algebra) -> Result<bool> {
        self.context.enter()?;
        self.libraries.lock().run(&self.context, &mut self.launcher.lock(), job)
    }

    fn tile_walk(&self, stream: &Stream, turned: &Port) -> TileWalk {
        arrangement::tile_walk(stream, turned)
    }

    fn finish(&self) -> Result<()> {
        self.context.enter()?;
        self.launcher.lock().drain()
    }

    fn mailbox(&self) -> Option<u64> {
        Some(self.launcher.lock().mailbox())
    }

    fn kernel_runner(&self) -> Option<&dyn KernelRunner> {
        Some(self)
    }

    fn wait_for_others_doing(&self, doing: &str) -> Result<()> {
        self.context.enter_while(doing)?;
        self.context.synchronize(doing)
    }

    fn trim(&self) {
        if self.finish().is_err() {
            return;
        }
        // Graphs hold the addresses of what follows.
        *self.graphs.lock() = Default::default();
        self.cufft.lock().iter_mut().for_each(|cufft| cufft.keep_plans(0));
        self.libraries.lock().close();
    }

    fn explain(&self, step: &Step) -> Result<Explanation> {
        self.context.enter()?;
        Ok(self.prepare(std::slice::from_ref(step))?.1.remove(0))
    }

    fn last_run(&self) -> Option<Explanation> {
        self.last_run.lock().clone()
    }
}
