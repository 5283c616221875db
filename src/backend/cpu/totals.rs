//! Totals by subscript on the CPU. A task has one piece of the values, or else a stretch of the bins. It takes
//! the values in their order, so the bits do not depend on the number of threads.

use std::slice;

use super::elements;
use crate::backend::tuned::{Job, Tuned};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// Every thread reads all subscripts, which pays only if each has this many bins.
const BINS_PER_THREAD: usize = 1 << 15;
/// The values that are sifted together, after which a thread looks for Ctrl-C.
const SIFTED: usize = 1 << 12;

pub fn run(job: &Tuned, class: Class, watch: &Watch) -> Result<()> {
    if class == Class::Single { run_as::<f32>(job, watch) } else { run_as::<f64>(job, watch) }
}

fn run_as<T: Copy + Sync + Into<f64>>(job: &Tuned, watch: &Watch) -> Result<()> {
    let Job::Totals { bins, pieces, sign, .. } = job.job else { unreachable!("it is a total") };
    match sign {
        None => fill_bins::<T>(job, [bins, pieces], (0.0, add), watch),
        Some(sign) => {
            let raise = |[best, seen]: &mut [f64; 2], value: f64| {
                let is_better = (value * sign > *best) | best.is_nan();
                (*best, *seen) = (if is_better { value * sign } else { *best }, 1.0);
            };
            fill_bins::<T>(job, [bins, pieces], (f64::NAN, raise), watch)
        }
    }
}

/// Keeps beside a sum what its additions have rounded away.
fn add([sum, lost]: &mut [f64; 2], value: f64) {
    let total = *sum + value;
    let taken = total - *sum;
    *lost += (*sum - (total - taken)) + (value - taken);
    *sum = total;
}

/// The turns of the places that lie in a stretch, with no branch that random places would mispredict.
fn sifted<'t>(places: &[u32], [first, count]: [u32; 2], turns: &'t mut [u16; SIFTED]) -> &'t [u16] {
    let mut found = 0;
    if places.iter().fold(false, |any, place| any | (place.wrapping_sub(first) < count)) {
        for (turn, place) in (0..).zip(places) {
            turns[found % SIFTED] = turn;
            found += usize::from(place.wrapping_sub(first) < count);
        }
    }
    &turns[..found]
}

fn fill_bins<T: Copy + Sync + Into<f64>>(
    job: &Tuned,
    [bins, pieces]: [usize; 2],
    (initial, add): (f64, impl Fn(&mut [f64; 2], f64) + Sync),
    watch: &Watch,
) -> Result<()> {
    let (places, values) = (elements::<u32>(&job.inputs[0]), elements::<T>(&job.inputs[1]));
    let (piece, step) = (places.len().div_ceil(pieces), usize::from(values.len() > 1));
    let stretch = bins.div_ceil(threads::count().div_ceil(pieces)).max(BINS_PER_THREAD);
    threads::share(bins.div_ceil(stretch) * pieces, usize::MAX, |tasks| {
        let mut turns = [0; SIFTED];
        while let Some(task) = tasks.take() {
            let (first, own) = (task / pieces * stretch, task % pieces);
            // SAFETY: the stretch lies inside the output and belongs to one task. Any bits are doubles.
            let sums = unsafe {
                let start = (job.outputs[0].address() as *mut [f64; 2]).add(own * bins + first);
                slice::from_raw_parts_mut(start, stretch.min(bins - first))
            };
            sums.fill([initial, 0.0]);
            let (end, count) = (places.len().min((own + 1) * piece), sums.len());
            for start in (own * piece..end).step_by(SIFTED) {
                let places = &places[start..end.min(start + SIFTED)];
                let mut take = |turn: usize| {
                    if let Some(sum) = sums.get_mut((places[turn] as usize).wrapping_sub(first)) {
                        add(sum, values[(start + turn) * step].into());
                    }
                };
                let inside = [first as u32, count as u32];
                if places
                    .iter()
                    .fold(true, |all, place| all & (place.wrapping_sub(inside[0]) < inside[1]))
                {
                    (0..places.len()).for_each(take);
                } else {
                    sifted(places, inside, &mut turns).iter().for_each(|&turn| take(turn.into()));
                }
                watch.check()?;
            }
        }
        Ok(())
    })
}
