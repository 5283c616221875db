//! Sums by subscript on the CPU. Each thread has a stretch of the bins and takes the values in their
//! order, so the bits do not depend on the number of threads.

use std::slice;

use super::elements;
use crate::backend::tuned::Tuned;
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// Every thread reads all subscripts, which pays only if each has this many bins.
const BINS_PER_THREAD: usize = 1 << 15;
/// The values after which a thread looks for Ctrl-C.
const UNWATCHED: usize = 1 << 20;

pub fn run(job: &Tuned, class: Class, watch: &Watch) -> Result<()> {
    if class == Class::Single { run_as::<f32>(job, watch) } else { run_as::<f64>(job, watch) }
}

/// Keeps beside a sum what its additions have rounded away.
fn add([sum, lost]: &mut [f64; 2], value: f64) {
    let total = *sum + value;
    let taken = total - *sum;
    *lost += (*sum - (total - taken)) + (value - taken);
    *sum = total;
}

fn run_as<T: Copy + Sync + Into<f64>>(job: &Tuned, watch: &Watch) -> Result<()> {
    let (places, values) = (elements::<u32>(&job.inputs[0]), elements::<T>(&job.inputs[1]));
    let (bins, step) = (job.outputs[0].len() / 16, usize::from(values.len() > 1));
    let stretch = bins.div_ceil(threads::count()).max(BINS_PER_THREAD);
    threads::share(bins.div_ceil(stretch), usize::MAX, |tasks| {
        while let Some(first) = tasks.take().map(|task| task * stretch) {
            // SAFETY: the stretch lies inside the output and belongs to one task. Any bits are doubles.
            let sums = unsafe {
                let start = (job.outputs[0].address() as *mut [f64; 2]).add(first);
                slice::from_raw_parts_mut(start, stretch.min(bins - first))
            };
            sums.fill([0.0; 2]);
            for (round, places) in places.chunks(UNWATCHED).enumerate() {
                for (turn, &place) in (round * UNWATCHED..).zip(places) {
                    if let Some(sum) = sums.get_mut((place as usize).wrapping_sub(first)) {
                        add(sum, values[turn * step].into());
                    }
                }
                watch.check()?;
            }
        }
        Ok(())
    })
}
