//! Fourier transforms through cuFFT, which is loaded when it is first needed.

use std::collections::VecDeque;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;

use super::driver::Context;
use super::launcher::Launcher;
use super::vendor::{self, CUFFT, functions};
use crate::backend::Fourier;
use crate::error::Result;
use crate::types::Class;

pub type Plan = c_int;

/// The operations that a transform costs for each byte, on the high side.
const BYTE_WORK: usize = 128;

functions!(Api {
    cufftCreate(*mut Plan);
    cufftDestroy(Plan);
    cufftSetStream(Plan, *mut c_void);
    cufftMakePlanMany64(Plan, c_int, *mut i64, *mut i64, i64, i64, *mut i64, i64, i64, c_int, i64, *mut usize);
    cufftExecC2C(Plan, u64, u64, c_int);
    cufftExecZ2Z(Plan, u64, u64, c_int);
    cufftExecR2C(Plan, u64, u64);
    cufftExecD2Z(Plan, u64, u64);
    cufftExecC2R(Plan, u64, u64);
    cufftExecZ2D(Plan, u64, u64);
});

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    C2C = 0x29,
    R2C = 0x2a,
    C2R = 0x2c,
    Z2Z = 0x69,
    D2Z = 0x6a,
    Z2D = 0x6c,
}

impl Kind {
    fn of(job: &Fourier) -> Self {
        let [single, double] = match (job.real, job.inverse) {
            (false, _) => [Self::C2C, Self::Z2Z],
            (true, false) => [Self::R2C, Self::D2Z],
            (true, true) => [Self::C2R, Self::Z2D],
        };
        if job.class == Class::Single { single } else { double }
    }
}

/// A pyramid alone cycles through two plans for each scale.
const KEPT_PLANS: usize = 64;
/// Each plan may hold as much memory as its array. Together they hold at most this many times the largest.
const KEPT_SIZES: usize = 8;

/// The kind, the extents, the number of transforms, and whether they are of rows.
type Key = (Kind, Vec<usize>, usize, bool);

fn key_of(job: &Fourier) -> Key {
    (Kind::of(job), job.extents.clone(), job.batch(), job.by_rows)
}

fn elements((_, extents, batch, _): &Key) -> usize {
    extents.iter().product::<usize>() * batch
}

pub struct Cufft {
    api: Api,
    /// The newest last.
    plans: VecDeque<(Key, Plan)>,
    pub freed_plans: usize,
}

impl Cufft {
    pub fn find(context: &Context) -> Result<Self> {
        let api =
            vendor::find(&CUFFT, context.driver_version, context.architecture()?, |library| {
                Api::bind(library, "")
            })?;
        Ok(Self { api, plans: VecDeque::new(), freed_plans: 0 })
    }

    /// Frees the oldest plans until `most` are left. No transform may be queued.
    pub fn keep_plans(&mut self, most: usize) {
        for (_, plan) in self.plans.drain(..self.plans.len().saturating_sub(most)) {
            // SAFETY: the plan is ours and idle.
            unsafe { (self.api.cufftDestroy)(plan) };
            self.freed_plans += 1;
        }
    }

    /// How many of the newest plans may stay when this one is made.
    fn room_beside(&self, key: &Key) -> usize {
        let (mut total, mut largest) = (elements(key), elements(key));
        let sizes = self.plans.iter().rev().map(|(key, _)| elements(key)).take(KEPT_PLANS - 1);
        sizes
            .take_while(|&size| {
                (total, largest) = (total + size, largest.max(size));
                total <= KEPT_SIZES * largest
            })
            .count()
    }

    pub fn plan(
        &mut self,
        context: &Context,
        job: &Fourier,
        launcher: &mut Launcher,
    ) -> Result<Plan> {
        let key = key_of(job);
        if let Some(known) = self
            .plans
            .iter()
            .position(|(known, _)| *known == key)
            .and_then(|at| self.plans.remove(at))
        {
            return Ok(self.plans.push_back_mut(known).1);
        }
        launcher.drain()?;
        self.keep_plans(self.room_beside(&key));
        let (api, mut plan, mut work_bytes) = (&self.api, 0, 0);
        // cuFFT lists the slowest dimension first.
        let mut extents: Vec<i64> = job.extents.iter().rev().map(|&extent| extent as i64).collect();
        let (rank, kind) = (extents.len() as c_int, key.0 as c_int);
        let (extents, batch) = (extents.as_mut_ptr(), key.2 as i64);
        let (room, stride, distance) =
            if job.by_rows { (extents, batch, 1) } else { (null_mut(), 1, 0) };
        // SAFETY: the pointers are to locals, and no room means dense arrays.
        unsafe {
            CUFFT.check((api.cufftCreate)(&mut plan))?;
            let made = (api.cufftMakePlanMany64)(
                plan,
                rank,
                extents,
                room,
                stride,
                distance,
                room,
                stride,
                distance,
                kind,
                batch,
                &mut work_bytes,
            );
            let planned = CUFFT.check(made).and_then(|()| {
                CUFFT.check((api.cufftSetStream)(plan, launcher.queue.handle().cast()))?;
                // The plan's tables may still be on their way, in a queue that ours does not wait for.
                context.synchronize("planning a Fourier transform")
            });
            planned.inspect_err(|_| _ = (api.cufftDestroy)(plan))?;
        }
        self.plans.push_back((key, plan));
        Ok(plan)
    }

    /// Runs a job by the plan that [`Cufft::plan`] has given for it.
    pub fn run(&self, plan: Plan, job: &Fourier, launcher: &mut Launcher) -> Result<()> {
        assert!(self.plans.contains(&(key_of(job), plan)));
        // SAFETY: the plan is the job's, and runs on the launcher's queue.
        launcher
            .run_library("cuFFT", BYTE_WORK * job.input.len(), || unsafe { self.start(plan, job) })
    }

    /// # Safety
    /// The plan is this job's, and its buffers' next users come after it in its queue.
    unsafe fn start(&self, plan: Plan, job: &Fourier) -> Result<()> {
        let (api, input, output) = (&self.api, job.input.address(), job.output.address());
        let direction = if job.inverse { 1 } else { -1 };
        // SAFETY: promised by the caller. Only an inverse to real values changes its input.
        CUFFT.check(unsafe {
            match Kind::of(job) {
                Kind::C2C => (api.cufftExecC2C)(plan, input, output, direction),
                Kind::Z2Z => (api.cufftExecZ2Z)(plan, input, output, direction),
                Kind::R2C => (api.cufftExecR2C)(plan, input, output),
                Kind::D2Z => (api.cufftExecD2Z)(plan, input, output),
                Kind::C2R => (api.cufftExecC2R)(plan, input, output),
                Kind::Z2D => (api.cufftExecZ2D)(plan, input, output),
            }
        })
    }
}
