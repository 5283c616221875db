//! Direct convolution on the CPU. Each result adds its terms in the order that a GPU does.

use std::ops::{AddAssign, Mul, Range};

use multiversion::multiversion;

use super::elements;
use crate::backend::tuned::{Job, Tuned};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// So many results stay in the nearest cache while each tap passes over them.
const STRETCH: usize = 2048;
/// The products that make it worth waking one more thread, and after which one looks for Ctrl-C.
const PRODUCTS_PER_THREAD: usize = 1 << 19;

/// In columns of so few results, starting a vector loop costs more than their terms.
const SHORT: usize = 8;

trait Real: Copy + Default + PartialEq + Sync + AddAssign + Mul<Output = Self> {}
impl Real for f32 {}
impl Real for f64 {}

pub fn run(job: &Tuned, watch: &Watch) -> Result<()> {
    match job.job {
        Job::Convolution { class: Class::Single, .. } => run_as::<f32>(job, watch),
        _ => run_as::<f64>(job, watch),
    }
}

/// The taps that meet a signal of some length at one place of their full convolution.
fn meeting(place: usize, length: usize, taps: usize) -> Range<usize> {
    (place + 1).saturating_sub(length)..taps.min(place + 1)
}

/// Adds a column of taps to sums, the first of which is row `top` of the full convolution.
#[multiversion(targets("x86_64+avx2"))]
fn add_column<T: Real>(sums: &mut [T], top: usize, [signal, taps]: [&[T]; 2], skips_zeros: bool) {
    for k in (top + 1).saturating_sub(signal.len())..taps.len().min(top + sums.len()) {
        if skips_zeros && taps[k] == T::default() {
            continue;
        }
        let (tap, values) = (taps[k], &signal[top.saturating_sub(k)..]);
        sums[k.saturating_sub(top)..]
            .iter_mut()
            .zip(values)
            .for_each(|(sum, &value)| *sum += value * tap);
    }
}

/// Convolves each column with one column of taps, and keeps `height` results from row `top`.
fn filter_short_columns<T: Real>(
    job: &Tuned,
    [signal, taps]: [&[T]; 2],
    [rows, top, height]: [usize; 3],
    skips_zeros: bool,
    watch: &Watch,
) -> Result<()> {
    let products = (signal.len() / rows * height).saturating_mul(taps.len());
    let columns = signal.len() / rows;
    let together = (STRETCH / rows).max(1);
    threads::share(columns.div_ceil(together), 1 + products / PRODUCTS_PER_THREAD, |tasks| {
        while let Some(first) = tasks.take().map(|task| task * together) {
            let count = together.min(columns - first);
            // SAFETY: these columns lie inside the result, and belong to one task.
            let results = unsafe {
                let start = (job.outputs[0].address() as *mut T).add(first * height);
                std::slice::from_raw_parts_mut(start, count * height)
            };
            results.fill(T::default());
            let signal = &signal[first * rows..][..count * rows];
            for row in top..top + height {
                for k in meeting(row, rows, taps.len())
                    .filter(|&k| !skips_zeros || taps[k] != T::default())
                {
                    let sums = results[row - top..].iter_mut().step_by(height);
                    sums.zip(signal[row - k..].iter().step_by(rows))
                        .for_each(|(sum, &value)| *sum += value * taps[k]);
                }
            }
            watch.check()?;
        }
        Ok(())
    })
}

fn run_as<T: Real>(job: &Tuned, watch: &Watch) -> Result<()> {
    let Job::Convolution {
        signal: [rows, columns, pages],
        taps: [height, width, depth],
        skipped,
        result,
        skips_zeros,
        ..
    } = job.job
    else {
        unreachable!("it is a convolution")
    };
    let [signal, taps] = [0, 1].map(|k| elements::<T>(&job.inputs[k]));
    let (stretches, lines) = (result[0].div_ceil(STRETCH), result[1] * result[2]);
    let products = (result[0] * lines).saturating_mul(taps.len());
    if rows.max(result[0]) <= SHORT && taps.len() == height && result[1..] == [columns, pages] {
        return filter_short_columns(
            job,
            [signal, taps],
            [rows, skipped[0], result[0]],
            skips_zeros,
            watch,
        );
    }
    // Short lines go together, or the threads would mostly wait to be handed one.
    let (count, together) = (stretches * lines, (STRETCH / result[0]).max(1));
    threads::share(count.div_ceil(together), 1 + products / PRODUCTS_PER_THREAD, |tasks| {
        let (mut buffer, mut unwatched) = ([T::default(); STRETCH], 0);
        let batches = std::iter::from_fn(|| tasks.take());
        for task in batches.flat_map(|batch| batch * together..count.min((batch + 1) * together)) {
            let (first, line) = (task % stretches * STRETCH, task / stretches);
            let (column, page) = (line % result[1] + skipped[1], line / result[1] + skipped[2]);
            let sums = &mut buffer[..STRETCH.min(result[0] - first)];
            sums.fill(T::default());
            let in_page = |p| meeting(column, columns, width).map(move |k| (p, k));
            for (p, k) in meeting(page, pages, depth).flat_map(in_page) {
                let (source, tap) = ((page - p) * columns + column - k, p * width + k);
                let pair = [&signal[source * rows..][..rows], &taps[tap * height..][..height]];
                add_column(sums, first + skipped[0], pair, skips_zeros);
                unwatched += height * sums.len();
                if unwatched > PRODUCTS_PER_THREAD {
                    (unwatched, ()) = (0, watch.check()?);
                }
            }
            // SAFETY: the stretch lies inside the result, and belongs to one task.
            unsafe {
                let target = (job.outputs[0].address() as *mut T).add(line * result[0] + first);
                target.copy_from_nonoverlapping(sums.as_ptr(), sums.len());
            }
        }
        Ok(())
    })
}
