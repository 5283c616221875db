//! Steering matrices on the CPU; [`crate::device::steering`] has the recurrence.

use std::mem::MaybeUninit;
use std::slice;

use crate::device::steering::{Steering, weights};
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

fn fill(
    order: usize,
    angle: f64,
    weights: &[f64],
    scratch: &mut [f64],
    mut store: impl FnMut(usize, f64),
) {
    let side = order + 1;
    let (s, c) = angle.sin_cos();
    let (powers, terms) = scratch.split_at_mut(2 * side);
    let ((sines, cosines), (now, before)) = (powers.split_at_mut(side), terms.split_at_mut(side));
    (sines[0], cosines[0]) = (1.0, 1.0);
    for k in 1..side {
        (sines[k], cosines[k]) = (sines[k - 1] * s, cosines[k - 1] * c);
    }
    now.copy_from_slice(&weights[..side]);
    before.fill(0.0);
    let (c2, s2) = (c * c, s * s);
    for n in 0..=order / 2 {
        let (link, inverse) = (weights[side + n] * c2 * s2, weights[2 * side + n]);
        for m in n..=order - n {
            let value = now[m] * sines[m - n] * cosines[order - m - n];
            let mirrored = if (m - n) % 2 == 1 { -value } else { value };
            store(m + n * side, mirrored);
            store(order - n + (order - m) * side, mirrored);
            store(order - m + (order - n) * side, value);
            store(n + m * side, value);
            let slope = (m - n) as f64 * c2 - (order - m - n) as f64 * s2;
            (before[m], now[m]) = (now[m], (slope * now[m] - link * before[m]) * inverse);
        }
    }
}
