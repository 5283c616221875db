//! Sorting on the CPU: the passes of a radix sort, and short columns by comparisons.

use std::sync::OnceLock;

use super::elements;
use super::machine::with_word;
use crate::backend::tuned::{DIGITS, Job, Keys, Tuned};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// Neighbouring values go to neighbouring memory, so one thread takes many.
const MOVED_PER_TASK: usize = 1 << 17;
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

pub fn radix_pass(job: &Tuned, keys: Keys, byte: usize, watch: &Watch) -> Result<()> {
    with_keys!(keys.class, radix_pass_as(job, [8 * byte, keys.flip()], watch))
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

fn radix_pass_as<K: Copy + Into<u64> + Sync>(
    job: &Tuned,
    [shift, flip]: [usize; 2],
    watch: &Watch,
    key_of: impl Fn(u64) -> u64 + Sync,
) -> Result<()> {
    let pieces: Vec<&[K]> = elements(&job.inputs[0]).chunks(MOVED_PER_TASK).collect();
    let digit = |value: K| ((key_of(value.into()) >> shift) as usize ^ flip) % DIGITS;
    let each_piece = |work: &(dyn Fn(usize) + Sync)| {
        threads::share(pieces.len(), usize::MAX, |tasks| {
            while let Some(piece) = tasks.take() {
                work(piece);
                watch.check()?;
            }
            Ok(())
        })
    };
    let counts = vec![OnceLock::new(); pieces.len()];
    each_piece(&|piece| {
        let mut own = [0; DIGITS];
        pieces[piece].iter().for_each(|&value| own[digit(value)] += 1);
        counts[piece].get_or_init(|| own);
    })?;
    let mut starts: Vec<[usize; DIGITS]> =
        counts.into_iter().filter_map(OnceLock::into_inner).collect();
    let mut total = 0;
    for digit in 0..DIGITS {
        starts.iter_mut().for_each(|own| total += std::mem::replace(&mut own[digit], total));
    }
    let tags = job.inputs.get(1).map(elements::<u32>);
    each_piece(&|piece| {
        let (mut next, sorted) = (starts[piece], job.outputs[1].address() as *mut K);
        let sorted_tags = job.outputs.get(2).map(|tags| tags.address() as *mut u32);
        for (at, &value) in (piece * MOVED_PER_TASK..).zip(pieces[piece]) {
            let place = &mut next[digit(value)];
            // SAFETY: the job's sizes were checked, and the counts give each value a place of its own.
            unsafe {
                sorted.add(*place).write(value);
                if let Some(sorted_tags) = sorted_tags {
                    sorted_tags.add(*place).write(tags.map_or(at as u32, |tags| tags[at]));
                }
            }
            *place += 1;
        }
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
