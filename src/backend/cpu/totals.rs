//! Totals by subscript on the CPU. A task has one piece of the values, or else a stretch of the bins. It takes
//! the values in their order, so the bits do not depend on the number of threads.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::slice;

use multiversion::multiversion;

use super::elements;
use crate::backend::tuned::{Job, Total, Tuned};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// Every thread reads all subscripts, which pays only if each has this many bins.
const BINS_PER_THREAD: usize = 1 << 15;
/// The values that are sifted together, after which a thread looks for Ctrl-C.
const SIFTED: usize = 1 << 11;

/// How values come together. Each piece has a bin of its own for each place.
trait Rule: Sync {
    type Bin: bytemuck::Pod + Sync;
    const EMPTY: Self::Bin;
    fn take(&self, bin: &mut Self::Bin, value: f64);
    fn join(&self, bin: &mut Self::Bin, later: Self::Bin);
    fn total(&self, bin: Self::Bin) -> f64;
}

/// Keeps beside a sum what its additions have rounded away.
struct Compensated<F>(F);

fn add([sum, lost]: &mut [f64; 2], value: f64) {
    let total = *sum + value;
    let taken = total - *sum;
    *lost += (*sum - (total - taken)) + (value - taken);
    *sum = total;
}

impl<F: Fn(f64) -> f64 + Sync> Rule for Compensated<F> {
    type Bin = [f64; 2];
    const EMPTY: [f64; 2] = [0.0; 2];

    fn take(&self, bin: &mut [f64; 2], value: f64) {
        add(bin, self.0(value));
    }

    fn join(&self, bin: &mut [f64; 2], [sum, lost]: [f64; 2]) {
        add(bin, sum);
        bin[1] += lost;
    }

    fn total(&self, [sum, lost]: [f64; 2]) -> f64 {
        if lost.is_finite() { sum + lost } else { sum }
    }
}

pub fn compensated_sum(values: &[f64], term: impl Fn(f64) -> f64 + Sync) -> f64 {
    let (rule, mut bin) = (Compensated(term), [0.0; 2]);
    values.iter().for_each(|&value| rule.take(&mut bin, value));
    rule.total(bin)
}

struct Counting;

impl Rule for Counting {
    type Bin = u64;
    const EMPTY: u64 = 0;

    fn take(&self, bin: &mut u64, _: f64) {
        *bin += 1;
    }

    fn join(&self, bin: &mut u64, later: u64) {
        *bin += later;
    }

    fn total(&self, bin: u64) -> f64 {
        bin as f64
    }
}

/// A bin has the first greatest of the values times a sign.
struct Greatest(f64);

fn is_empty(bin: f64) -> bool {
    bin.to_bits() == Greatest::EMPTY.to_bits()
}

impl Rule for Greatest {
    type Bin = f64;
    /// A signalling NaN, which no product is.
    const EMPTY: f64 = f64::from_bits(f64::INFINITY.to_bits() + 1);

    fn take(&self, bin: &mut f64, value: f64) {
        let value = value * self.0;
        *bin = select_unpredictable((value > *bin) | bin.is_nan(), value, *bin);
    }

    fn join(&self, bin: &mut f64, later: f64) {
        if later > *bin || bin.is_nan() && !is_empty(later) {
            *bin = later;
        }
    }

    fn total(&self, bin: f64) -> f64 {
        if is_empty(bin) { 0.0 } else { bin * self.0 }
    }
}

pub fn run(job: &Tuned, class: Class, watch: &Watch) -> Result<()> {
    if class == Class::Single { run_as::<f32>(job, watch) } else { run_as::<f64>(job, watch) }
}

fn run_as<T: Copy + Sync + Into<f64>>(job: &Tuned, watch: &Watch) -> Result<()> {
    let Job::Totals { total, .. } = job.job else { unreachable!("it is a total") };
    match total {
        Total::Sum => by_rule::<T, _>(job, &Compensated(|value| value), watch),
        Total::Magnitudes => by_rule::<T, _>(job, &Compensated(f64::abs), watch),
        Total::Count => by_rule::<T, _>(job, &Counting, watch),
        Total::Extreme { sign } => by_rule::<T, _>(job, &Greatest(sign), watch),
    }
}

/// Beside 2^52, a whole number stands in the low bits of a double.
#[multiversion(targets("x86_64+avx2+fma"))]
fn positions_of<'p>(indices: &[f64], positions: &'p mut [u32; SIFTED]) -> &'p [u32] {
    for (position, index) in positions.iter_mut().zip(indices) {
        *position = (index + ((1u64 << 52) - 1) as f64).to_bits() as u32;
    }
    &positions[..indices.len()]
}

/// The turns of the places that lie in a stretch, with no branch that random places would mispredict.
/// If all do, there is no list.
#[multiversion(targets("x86_64+avx2+fma"))]
fn sifted<'t>(
    places: &[u32],
    [first, count]: [u32; 2],
    turns: &'t mut [u16; SIFTED],
) -> Option<&'t [u16]> {
    let is_inside = |place: &u32| place.wrapping_sub(first) < count;
    let inside = places.iter().map(|place| u32::from(is_inside(place))).sum::<u32>() as usize;
    if (1..places.len()).contains(&inside) {
        let mut found = 0;
        for (turn, place) in (0..).zip(places) {
            turns[found % SIFTED] = turn;
            found += usize::from(is_inside(place));
        }
    }
    (inside < places.len()).then_some(&turns[..inside])
}

/// Takes those values of a piece whose places are among the bins from `first`.
fn fill<T: Copy + Into<f64>, R: Rule>(
    (job, rule): (&Tuned, &R),
    piece: Range<usize>,
    (first, bins): (usize, &mut [R::Bin]),
    watch: &Watch,
) -> Result<()> {
    let Job::Totals { by_index, .. } = job.job else { unreachable!("it is a total") };
    let (mut positions, mut turns) = ([0; SIFTED], [0; SIFTED]);
    let values = elements::<T>(&job.inputs[1]);
    let repeated = [values[0]; SIFTED];
    bins.fill(R::EMPTY);
    for start in piece.clone().step_by(SIFTED) {
        let part = start..piece.end.min(start + SIFTED);
        let values = if values.len() > 1 { &values[part.clone()] } else { &repeated };
        let places = match by_index {
            true => positions_of(&elements(&job.inputs[0])[part], &mut positions),
            false => &elements(&job.inputs[0])[part],
        };
        let stretch = [first as u32, bins.len() as u32];
        let mut take = |(&place, &value): (&u32, &T)| {
            rule.take(&mut bins[place as usize - first], value.into())
        };
        match sifted(places, stretch, &mut turns) {
            None => places.iter().zip(values).for_each(take),
            Some(turns) => {
                turns.iter().for_each(|&k| take((&places[k as usize], &values[k as usize])))
            }
        }
        watch.check()?;
    }
    Ok(())
}

fn by_rule<T: Copy + Sync + Into<f64>, R: Rule>(
    job: &Tuned,
    rule: &R,
    watch: &Watch,
) -> Result<()> {
    let Job::Totals { count, bins, pieces, .. } = job.job else { unreachable!("it is a total") };
    assert_eq!(job.outputs[0].len(), size_of::<R::Bin>() * bins * pieces);
    let piece = count.div_ceil(pieces);
    let stretch = bins.div_ceil(threads::count().div_ceil(pieces)).max(BINS_PER_THREAD);
    threads::share(bins.div_ceil(stretch) * pieces, usize::MAX, |tasks| {
        while let Some(task) = tasks.take() {
            let (first, own) = (task / pieces * stretch, task % pieces);
            // SAFETY: the stretch lies inside the output and belongs to one task. Any bits are a bin.
            let own_bins = unsafe {
                let start = (job.outputs[0].address() as *mut R::Bin).add(own * bins + first);
                slice::from_raw_parts_mut(start, stretch.min(bins - first))
            };
            let piece = own * piece..count.min((own + 1) * piece);
            fill::<T, R>((job, rule), piece, (first, own_bins), watch)?;
        }
        Ok(())
    })?;
    let table = elements::<R::Bin>(&job.outputs[0]);
    threads::share(bins.div_ceil(BINS_PER_THREAD), usize::MAX, |tasks| {
        while let Some(first) = tasks.take().map(|task| task * BINS_PER_THREAD) {
            let total = |place: usize| {
                let mut bin = table[place];
                (1..pieces).for_each(|piece| rule.join(&mut bin, table[piece * bins + place]));
                rule.total(bin)
            };
            let totals = (first..bins.min(first + BINS_PER_THREAD)).map(total);
            // SAFETY: these places belong to one task.
            unsafe { super::write(&job.outputs[1], first, totals) };
            watch.check()?;
        }
        Ok(())
    })
}
