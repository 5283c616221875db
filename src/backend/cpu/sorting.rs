//! Sorting on the CPU: the steps of a radix sort, and short columns by comparisons.

use super::elements;
use super::machine::with_word;
use crate::backend::radix::{DIGITS, Radix, TILE};
use crate::backend::tuned::{Job, Tuned};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// Neighbouring tiles write neighbouring memory, so one thread takes many.
const TILES_PER_TASK: usize = 64;
/// The elements of short columns that make one task.
const SORTED_PER_TASK: usize = 1 << 13;

/// Calls a function with the word that holds a class, and with what turns its bits into a key.
macro_rules! with_keys {
    ($class:expr, $function:ident($($argument:expr),*)) => {{
        let offset = if $class.is_signed_integer() { 1 << (8 * $class.bytes() - 1) } else { 0 };
        match $class {
            Class::Single => $function::<u32>($($argument),*, |bits| float_key(bits, 31, f32::INFINITY.to_bits().into())),
            Class::Double => $function::<u64>($($argument),*, |bits| float_key(bits, 63, f64::INFINITY.to_bits())),
            _ => with_word!($class.bytes(), W => $function::<W>($($argument),*, move |bits: u64| bits ^ offset)),
        }
    }};
}

pub fn radix_step(job: &Radix, watch: &Watch) -> Result<()> {
    with_keys!(job.class, radix_step_as(job, watch))
}

pub fn short_columns(job: &Tuned, class: Class, watch: &Watch) -> Result<()> {
    with_keys!(class, short_columns_as(job, watch))
}

/// Signs come in any order, so it has no branch.
fn float_key(bits: u64, sign: u32, infinity: u64) -> u64 {
    let (size, negative) = (bits & !(1 << sign), (bits >> sign).wrapping_neg());
    (size ^ negative).wrapping_sub(negative).wrapping_add(1 << sign)
        | u64::from(size > infinity).wrapping_neg()
}

fn radix_step_as<K: Copy + Into<u64> + Sync>(
    job: &Radix,
    watch: &Watch,
    key_of: impl Fn(u64) -> u64 + Sync,
) -> Result<()> {
    // SAFETY: the values are an evaluated buffer of this size.
    let values =
        unsafe { std::slice::from_raw_parts(job.values.address() as *const K, job.count()) };
    let (tiles, flip, shift) = (job.tiles(), job.flip(), job.shift);
    let digit = |value: K| ((key_of(value.into()) >> shift) as usize ^ flip) % DIGITS;
    threads::share(tiles.div_ceil(TILES_PER_TASK), usize::MAX, |tasks| {
        let totals = job.counts.address() as *mut u32;
        while let Some(task) = tasks.take() {
            for (tile, values) in
                values.chunks(TILE).enumerate().skip(task * TILES_PER_TASK).take(TILES_PER_TASK)
            {
                let Some(moves) = &job.moves else {
                    let mut counts = [0; DIGITS];
                    values.iter().for_each(|&value| counts[digit(value)] += 1);
                    // SAFETY: there is a count for each digit of each tile.
                    counts.into_iter().enumerate().for_each(|(d, count)| unsafe {
                        totals.add(d * tiles + tile).write(count)
                    });
                    continue;
                };
                // SAFETY: as above.
                let total = |at: usize| unsafe { totals.add(at).read() } as usize;
                let mut next: [usize; DIGITS] =
                    std::array::from_fn(|d| (d * tiles + tile).checked_sub(1).map_or(0, total));
                let [tags, sorted_tags] = [&moves.tags, &moves.sorted_tags]
                    .map(|tags| tags.as_ref().map(|tags| tags.address() as *mut u32));
                let sorted = moves.sorted_values.address() as *mut K;
                for (at, &value) in (tile * TILE..).zip(values) {
                    let place = &mut next[digit(value)];
                    // SAFETY: the totals of these values' counts give each a place of its own.
                    unsafe {
                        sorted.add(*place).write(value);
                        if let Some(sorted_tags) = sorted_tags {
                            sorted_tags
                                .add(*place)
                                .write(tags.map_or(at as u32, |tags| tags.add(at).read()));
                        }
                    }
                    *place += 1;
                }
            }
            watch.check()?;
        }
        Ok(())
    })
}

fn short_columns_as<K: Copy + Into<u64> + Sync>(
    job: &Tuned,
    watch: &Watch,
    key_of: impl Fn(u64) -> u64 + Sync,
) -> Result<()> {
    let Job::Sort { length, columns, descending, .. } = job.job else {
        unreachable!("it is a sort")
    };
    let (values, per_task) = (elements::<K>(&job.inputs[0]), SORTED_PER_TASK.div_ceil(length));
    let flip = u64::from(descending).wrapping_neg();
    threads::share(columns.div_ceil(per_task), usize::MAX, |tasks| {
        // Each has its row below its key, which keeps the sort stable.
        let mut items: Vec<u128> = Vec::new();
        while let Some(task) = tasks.take() {
            for column in task * per_task..columns.min((task + 1) * per_task) {
                let own = &values[column * length..][..length];
                items.clear();
                items.extend(
                    (0..)
                        .zip(own)
                        .map(|(row, &value)| u128::from(key_of(value.into()) ^ flip) << 64 | row),
                );
                items.sort_unstable();
                for (at, row) in (column * length..).zip(items.iter().map(|&item| item as u16)) {
                    // SAFETY: the job's sizes were checked, and each column belongs to one task.
                    unsafe {
                        (job.outputs[0].address() as *mut K).add(at).write(own[usize::from(row)]);
                        job.outputs
                            .get(1)
                            .inspect(|rows| (rows.address() as *mut u16).add(at).write(row));
                    }
                }
            }
            watch.check()?;
        }
        Ok(())
    })
}
