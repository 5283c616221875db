//! Recursive filters of a few real columns on the CPU, which are too few for the interpreter's lanes.

use std::ops::{Add, Mul, Sub};
use std::slice;

use super::elements;
use crate::backend::tuned::Tuned;
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// The elements that make it worth waking one more thread, and after which one looks for Ctrl-C.
const ELEMENTS_PER_THREAD: usize = 1 << 14;

trait Real:
    Copy + Default + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
}
impl Real for f32 {}
impl Real for f64 {}

pub fn run(job: &Tuned, class: Class, size: [usize; 2], watch: &Watch) -> Result<()> {
    if class == Class::Single {
        run_as::<f32>(job, size, watch)
    } else {
        run_as::<f64>(job, size, watch)
    }
}

/// The state is as long as the coefficients, and ends in a zero.
#[inline(always)]
fn advance<T: Real>([above, below, signal]: [&[T]; 3], state: &mut [T], result: &mut [T]) {
    let (above, below) = (&above[..state.len()], &below[..state.len()]);
    for (y, &x) in result.iter_mut().zip(signal) {
        *y = state[0] + above[0] * x;
        for k in 1..state.len() {
            state[k - 1] = state[k] - below[k] * *y + above[k] * x;
        }
    }
}

/// A state of a known length stays in registers.
fn advance_held<T: Real, const TAPS: usize>(given: [&[T]; 3], state: &mut [T], result: &mut [T]) {
    let mut held: [T; TAPS] = std::array::from_fn(|k| state[k]);
    advance(given, &mut held, result);
    state.copy_from_slice(&held);
}

fn run_as<T: Real>(job: &Tuned, [length, columns]: [usize; 2], watch: &Watch) -> Result<()> {
    let [above, below, signal, first] = [0, 1, 2, 3].map(|k| elements::<T>(&job.inputs[k]));
    let order = above.len() - 1;
    let advance = match order {
        1 => advance_held::<T, 2>,
        2 => advance_held::<T, 3>,
        3 => advance_held::<T, 4>,
        4 => advance_held::<T, 5>,
        _ => advance,
    };
    threads::share(columns, 1 + signal.len() / ELEMENTS_PER_THREAD, |tasks| {
        while let Some(column) = tasks.take() {
            // SAFETY: the job's sizes were checked, and a column belongs to one task. Any bits are a number.
            let [result, last] = [(0, length), (1, order)].map(|(k, rows)| unsafe {
                slice::from_raw_parts_mut(
                    (job.outputs[k].address() as *mut T).add(column * rows),
                    rows,
                )
            });
            let mut state = [&first[column * order..][..order], &[T::default()]].concat();
            let pieces = signal[column * length..][..length].chunks(ELEMENTS_PER_THREAD);
            for (signal, result) in pieces.zip(result.chunks_mut(ELEMENTS_PER_THREAD)) {
                advance([above, below, signal], &mut state, result);
                watch.check()?;
            }
            last.copy_from_slice(&state[..order]);
        }
        Ok(())
    })
}
