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

type Plan = c_int;

functions!(Api {
    cufftCreate(*mut Plan);
    cufftDestroy(Plan);
    cufftSetStream(Plan, *mut c_void);
    cufftMakePlanMany64(Plan, c_int, *mut i64, *mut i64, i64, i64, *mut i64, i64, i64, c_int, i64, *mut usize);
    cufftExecC2C(Plan, u64, u64, c_int);
    cufftExecZ2Z(Plan, u64, u64, c_int);
});

const C2C: c_int = 0x29;
const Z2Z: c_int = 0x69;
/// Each plan may hold as much memory as its array.
const KEPT_PLANS: usize = 4;

/// The class, the extents and the number of transforms.
type Key = (Class, Vec<usize>, usize);

pub struct Cufft {
    api: Api,
    /// The newest last.
    plans: VecDeque<(Key, Plan)>,
}

impl Cufft {
    pub fn find(context: &Context) -> Result<Self> {
        let api = vendor::find(&CUFFT, context.driver_version, |library| Api::bind(library, ""))?;
        Ok(Self { api, plans: VecDeque::new() })
    }

    /// Frees the oldest plans until `most` are left. No transform may be queued.
    pub fn keep_plans(&mut self, most: usize) {
        for (_, plan) in self.plans.drain(..self.plans.len().saturating_sub(most)) {
            // SAFETY: the plan is ours and idle.
            unsafe { (self.api.cufftDestroy)(plan) };
        }
    }

    pub fn plan(&mut self, job: &Fourier, launcher: &mut Launcher) -> Result<Plan> {
        let key = (job.class, job.extents.clone(), job.batch());
        if let Some(known) = self
            .plans
            .iter()
            .position(|(known, _)| *known == key)
            .and_then(|at| self.plans.remove(at))
        {
            return Ok(self.plans.push_back_mut(known).1);
        }
        launcher.drain()?;
        self.keep_plans(KEPT_PLANS - 1);
        let (api, mut plan, mut work_bytes) = (&self.api, 0, 0);
        // cuFFT lists the slowest dimension first.
        let mut extents: Vec<i64> = job.extents.iter().rev().map(|&extent| extent as i64).collect();
        let (rank, kind) =
            (extents.len() as c_int, if job.class == Class::Single { C2C } else { Z2Z });
        // SAFETY: the pointers are to locals, and null embeddings mean dense arrays.
        unsafe {
            CUFFT.check((api.cufftCreate)(&mut plan))?;
            let made = (api.cufftMakePlanMany64)(
                plan,
                rank,
                extents.as_mut_ptr(),
                null_mut(),
                1,
                0,
                null_mut(),
                1,
                0,
                kind,
                key.2 as i64,
                &mut work_bytes,
            );
            let planned = CUFFT.check(made).and_then(|()| {
                CUFFT.check((api.cufftSetStream)(plan, launcher.queue.handle().cast()))
            });
            planned.inspect_err(|_| _ = (api.cufftDestroy)(plan))?;
        }
        self.plans.push_back((key, plan));
        Ok(plan)
    }

    /// # Safety
    /// The plan is this job's, and its buffers' next users come after it in its queue.
    pub unsafe fn start(&self, plan: Plan, job: &Fourier) -> Result<()> {
        let execute =
            if job.class == Class::Single { self.api.cufftExecC2C } else { self.api.cufftExecZ2Z };
        // SAFETY: promised by the caller. A complex transform leaves its input alone.
        CUFFT.check(unsafe {
            execute(
                plan,
                job.input.address(),
                job.output.address(),
                if job.inverse { 1 } else { -1 },
            )
        })
    }
}
