//! Steering matrices on the CPU; [`crate::backend::steering`] has the recurrence.

use std::mem::MaybeUninit;
use std::slice;

use crate::backend::steering::{Steering, fill, weights};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

const ENTRIES_PER_TASK: usize = 1 << 16;

pub fn run(job: &Steering, watch: &Watch) -> Result<()> {
    match job.class {
        Class::Single => run_as(job, watch, |value| value as f32),
        _ => run_as(job, watch, |value| value),
    }
}

fn run_as<T: Copy + Into<f64> + Sync>(
    job: &Steering,
    watch: &Watch,
    round: impl Fn(f64) -> T + Sync + Copy,
) -> Result<()> {
    let side = job.order + 1;
    // SAFETY: the job's sizes were checked, and `T` is its class.
    let angles = unsafe { slice::from_raw_parts(job.angles.address() as *const T, job.count()) };
    let weights = &weights(job.order);
    let per_task = ENTRIES_PER_TASK.div_ceil(side * side);
    threads::share(angles.len().div_ceil(per_task), usize::MAX, |tasks| {
        let mut scratch = vec![0.0; 4 * side];
        while let Some(task) = tasks.take() {
            for (index, &angle) in angles.iter().enumerate().skip(task * per_task).take(per_task) {
                let matrices = job.matrices.address() as *mut MaybeUninit<T>;
                // SAFETY: each matrix is inside the buffer and belongs to one task.
                let matrix = unsafe {
                    slice::from_raw_parts_mut(matrices.add(index * side * side), side * side)
                };
                fill(job.order, angle.into() * job.scale, weights, &mut scratch, |at, value| {
                    _ = matrix[at].write(round(value))
                });
            }
            watch.check()?;
        }
        Ok(())
    })
}
