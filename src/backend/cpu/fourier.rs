//! Fourier transforms on the CPU, one dimension after another.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::Range;
use std::slice;

use parking_lot::Mutex;
use realfft::RealFftPlanner;
use rustfft::num_complex::Complex;
use rustfft::num_traits::Zero;
use rustfft::{FftDirection, FftNum, FftPlanner};

use crate::backend::Fourier;
use crate::error::Result;
use crate::runtime::watch::Watch;
use crate::runtime::{host_memory, threads};
use crate::types::Class;

const ELEMENTS_PER_TASK: usize = 1 << 14;
/// Lines along a later dimension are taken this many at a time, so that whole cache lines are used.
const LINES_AT_ONCE: usize = 8;
/// Plans and scratch space take up to this many times a line's size, for an awkward length.
const PLAN_OVERHEAD: usize = 12;

/// The latest plans are kept: at most so many, whose lengths add up to no more than this.
const KEPT_PLANS: usize = 16;
const KEPT_LENGTHS: usize = 1 << 22;

/// A length, and whether the transform is inverse. The plan's type tells the rest.
type Key = (usize, bool);

/// The newest last.
static PLANS: Mutex<VecDeque<(Key, Box<dyn Any + Send>)>> = Mutex::new(VecDeque::new());

pub fn forget_plans() {
    PLANS.lock().clear();
}

fn kept<Plan: Clone + Send + 'static>(key: Key, make: impl FnOnce() -> Plan) -> Plan {
    let known = |(own, plan): &(Key, Box<dyn Any + Send>)| {
        plan.downcast_ref::<Plan>().filter(|_| *own == key).cloned()
    };
    if let Some(plan) = PLANS.lock().iter().find_map(known) {
        return plan;
    }
    let plan = make();
    if key.0 <= KEPT_LENGTHS {
        let mut plans = PLANS.lock();
        plans.push_back((key, Box::new(plan.clone())));
        while plans.len() > KEPT_PLANS
            || plans.iter().map(|(key, _)| key.0).sum::<usize>() > KEPT_LENGTHS
        {
            plans.pop_front();
        }
    }
    plan
}

pub fn run(job: &Fourier, watch: &Watch) -> Result<()> {
    if job.class == Class::Single { run_as::<f32>(job, watch) } else { run_as::<f64>(job, watch) }
}

fn run_as<T: FftNum>(job: &Fourier, watch: &Watch) -> Result<()> {
    let (input, output) = (job.input.address() as usize, job.output.address() as usize);
    let extents = job.spectrum_extents();
    let count = job.batch() * extents.iter().product::<usize>();
    let dimension = |d: usize, source, target| {
        let (length, inner) = (extents[d], extents[..d].iter().product());
        Lines { count: count / length, length, inner, source, target }
    };
    let rows = Lines { length: job.extents[0], ..dimension(0, input, output) };
    match (job.real, job.inverse) {
        (false, _) => rows.transform::<T>(job.inverse, watch)?,
        (true, false) => rows.transform_real::<T>(watch)?,
        (true, true) => {}
    }
    let spectrum = if job.real && job.inverse { input } else { output };
    (1..extents.len())
        .try_for_each(|d| dimension(d, spectrum, spectrum).transform::<T>(job.inverse, watch))?;
    if job.real && job.inverse { rows.invert_to_real::<T>(watch) } else { Ok(()) }
}

/// The lines of an array along one dimension, with the addresses that they are read from and written to.
struct Lines {
    count: usize,
    /// Of the signal.
    length: usize,
    /// The distance between a line's elements.
    inner: usize,
    source: usize,
    target: usize,
}

impl Lines {
    /// The lines in a task, and the number of tasks.
    fn tasks<T>(&self) -> Result<(usize, usize)> {
        let per_task =
            (ELEMENTS_PER_TASK / self.length).max(LINES_AT_ONCE.min(self.inner)).min(self.count);
        let tasks = self.count.div_ceil(per_task);
        // The library's own allocations would end the process if they failed.
        let line_bytes = self.length * size_of::<Complex<T>>();
        let needed = line_bytes * (PLAN_OVERHEAD + per_task) * tasks.min(threads::count());
        host_memory::require("the transform", needed).map(|()| (per_task, tasks))
    }

    /// Shares the lines among threads, each of which makes its own `worker` for runs of them.
    fn share<Work: FnMut(Range<usize>)>(
        &self,
        (per_task, tasks): (usize, usize),
        watch: &Watch,
        worker: impl Fn() -> Work + Sync,
    ) -> Result<()> {
        threads::share(tasks, usize::MAX, |tasks| {
            let mut work = worker();
            while let Some(task) = tasks.take() {
                work(task * per_task..self.count.min((task + 1) * per_task));
                watch.check()?;
            }
            Ok(())
        })
    }

    fn transform<T: FftNum>(&self, inverse: bool, watch: &Watch) -> Result<()> {
        let (&Self { length, inner, source, target, .. }, tasks) = (self, self.tasks::<T>()?);
        let direction = if inverse { FftDirection::Inverse } else { FftDirection::Forward };
        let plan = &kept((length, inverse), || FftPlanner::<T>::new().plan_fft(length, direction));
        self.share(tasks, watch, || {
            let mut tile = vec![Complex::zero(); if inner > 1 { tasks.0 * length } else { 0 }];
            let mut scratch = vec![Complex::zero(); plan.get_inplace_scratch_len()];
            move |lines: Range<usize>| {
                if inner == 1 {
                    let (first, count) = (lines.start * length, lines.len() * length);
                    // SAFETY: the lines lie inside both buffers, which may be one, and belong to one task.
                    let own = unsafe {
                        let own = (target as *mut Complex<T>).add(first);
                        own.copy_from((source as *const Complex<T>).add(first), count);
                        slice::from_raw_parts_mut(own, count)
                    };
                    return plan.process_with_scratch(own, &mut scratch);
                }
                let starts: Vec<usize> =
                    lines.map(|line| line / inner * inner * length + line % inner).collect();
                let tile = &mut tile[..starts.len() * length];
                walk(&starts, length, inner, |slot, at| {
                    // SAFETY: every line lies inside both buffers and belongs to one task.
                    tile[slot] = unsafe { (source as *const Complex<T>).add(at).read() }
                });
                plan.process_with_scratch(tile, &mut scratch);
                // SAFETY: as above.
                walk(&starts, length, inner, |slot, at| unsafe {
                    (target as *mut Complex<T>).add(at).write(tile[slot])
                });
            }
        })
    }

    fn transform_real<T: FftNum>(&self, watch: &Watch) -> Result<()> {
        let (&Self { length, source, target, .. }, tasks) = (self, self.tasks::<T>()?);
        let plan = &kept((length, false), || RealFftPlanner::<T>::new().plan_fft_forward(length));
        self.share(tasks, watch, || {
            let (mut signal, mut scratch) = (plan.make_input_vec(), plan.make_scratch_vec());
            let mut spectrum = plan.make_output_vec();
            move |lines: Range<usize>| {
                for line in lines {
                    // SAFETY: the line lies inside the source, which nothing writes meanwhile.
                    signal.copy_from_slice(unsafe { line_at(source, line, length) });
                    plan.process_with_scratch(&mut signal, &mut spectrum, &mut scratch)
                        .expect("the plan made the buffers");
                    // SAFETY: the line lies inside the target, and belongs to this task.
                    unsafe { write_line(target, line, &spectrum) };
                }
            }
        })
    }

    fn invert_to_real<T: FftNum>(&self, watch: &Watch) -> Result<()> {
        let (&Self { length, source, target, .. }, tasks) = (self, self.tasks::<T>()?);
        let plan = &kept((length, true), || RealFftPlanner::<T>::new().plan_fft_inverse(length));
        self.share(tasks, watch, || {
            let (mut spectrum, mut scratch) = (plan.make_input_vec(), plan.make_scratch_vec());
            let mut signal = plan.make_output_vec();
            move |lines: Range<usize>| {
                for line in lines {
                    // SAFETY: as in `transform_real`.
                    spectrum.copy_from_slice(unsafe { line_at(source, line, length / 2 + 1) });
                    // The other dimensions' transforms have left rounding there.
                    spectrum[0].im = T::zero();
                    if length.is_multiple_of(2) {
                        spectrum[length / 2].im = T::zero();
                    }
                    plan.process_with_scratch(&mut spectrum, &mut signal, &mut scratch)
                        .expect("the plan made the buffers");
                    // SAFETY: as in `transform_real`.
                    unsafe { write_line(target, line, &signal) };
                }
            }
        })
    }
}

/// # Safety
/// The array at `address` has that line, and nothing writes it while the slice lives.
unsafe fn line_at<'a, T>(address: usize, line: usize, length: usize) -> &'a [T] {
    // SAFETY: promised by the caller.
    unsafe { slice::from_raw_parts((address as *const T).add(line * length), length) }
}

/// # Safety
/// The array at `address` has room for that line, which nothing else uses meanwhile.
unsafe fn write_line<T>(address: usize, line: usize, values: &[T]) {
    // SAFETY: promised by the caller.
    unsafe {
        (address as *mut T)
            .add(line * values.len())
            .copy_from_nonoverlapping(values.as_ptr(), values.len())
    }
}

/// Visits each element's place in the tile and in the array, in the array's order.
fn walk(starts: &[usize], length: usize, stride: usize, mut visit: impl FnMut(usize, usize)) {
    for k in 0..length {
        starts
            .iter()
            .enumerate()
            .for_each(|(line, start)| visit(line * length + k, start + k * stride));
    }
}
