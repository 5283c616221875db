//! Fourier transforms on the CPU, one dimension after another.

use std::sync::LazyLock;

use parking_lot::Mutex;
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

/// Plans are kept for lines up to this length.
const MAX_KEPT_LENGTH: usize = 1 << 14;

pub fn run(job: &Fourier, watch: &Watch) -> Result<()> {
    static SINGLE: LazyLock<Mutex<FftPlanner<f32>>> = LazyLock::new(|| FftPlanner::new().into());
    static DOUBLE: LazyLock<Mutex<FftPlanner<f64>>> = LazyLock::new(|| FftPlanner::new().into());
    if job.class == Class::Single {
        run_as(job, &SINGLE, watch)
    } else {
        run_as(job, &DOUBLE, watch)
    }
}

fn run_as<T: FftNum>(job: &Fourier, planner: &Mutex<FftPlanner<T>>, watch: &Watch) -> Result<()> {
    let direction = if job.inverse { FftDirection::Inverse } else { FftDirection::Forward };
    let count = job.input.len() / size_of::<Complex<T>>();
    let (mut source, target, mut inner) =
        (job.input.address() as usize, job.output.address() as usize, 1);
    for &length in &job.extents {
        let (lines, per_task) = (
            count / length,
            (ELEMENTS_PER_TASK / length).max(LINES_AT_ONCE.min(inner)).min(count / length),
        );
        let tasks = lines.div_ceil(per_task);
        // The library's own allocations would end the process if they failed.
        let needed = length
            * size_of::<Complex<T>>()
            * (PLAN_OVERHEAD + per_task)
            * tasks.min(threads::count());
        host_memory::require("the transform", needed)?;
        let plan = if length <= MAX_KEPT_LENGTH {
            planner.lock().plan_fft(length, direction)
        } else {
            FftPlanner::new().plan_fft(length, direction)
        };
        threads::share(tasks, usize::MAX, |tasks| {
            let (mut tile, mut scratch) = (
                vec![Complex::zero(); per_task * length],
                vec![Complex::zero(); plan.get_inplace_scratch_len()],
            );
            while let Some(task) = tasks.take() {
                let starts: Vec<usize> = (task * per_task..lines.min((task + 1) * per_task))
                    .map(|line| line / inner * inner * length + line % inner)
                    .collect();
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
                watch.check()?;
            }
            Ok(())
        })?;
        (source, inner) = (target, inner * length);
    }
    Ok(())
}

/// Visits each element's place in the tile and in the array, in the array's order.
fn walk(starts: &[usize], length: usize, stride: usize, mut visit: impl FnMut(usize, usize)) {
    if stride == 1 {
        return (0..starts.len() * length).for_each(|slot| visit(slot, starts[0] + slot));
    }
    for k in 0..length {
        starts
            .iter()
            .enumerate()
            .for_each(|(line, start)| visit(line * length + k, start + k * stride));
    }
}
