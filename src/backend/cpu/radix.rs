//! The steps of a radix sort on the CPU.

use crate::backend::radix::{DIGITS, Radix, TILE};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;

/// Neighbouring tiles write neighbouring memory, so one thread takes many.
const TILES_PER_TASK: usize = 64;

pub fn run(job: &Radix, watch: &Watch) -> Result<()> {
    if job.key_bytes == 4 { run_as::<u32>(job, watch) } else { run_as::<u64>(job, watch) }
}

fn run_as<K: Copy + Into<u64> + Sync>(job: &Radix, watch: &Watch) -> Result<()> {
    // SAFETY: the keys are an evaluated buffer of this type.
    let keys = unsafe { std::slice::from_raw_parts(job.keys.address() as *const K, job.count()) };
    let (tiles, digit) = (job.tiles(), |key: K| (key.into() >> job.shift) as usize % DIGITS);
    threads::share(tiles.div_ceil(TILES_PER_TASK), usize::MAX, |tasks| {
        let totals = job.counts.address() as *mut u32;
        while let Some(task) = tasks.take() {
            for (tile, keys) in
                keys.chunks(TILE).enumerate().skip(task * TILES_PER_TASK).take(TILES_PER_TASK)
            {
                let Some(moves) = &job.moves else {
                    let mut counts = [0; DIGITS];
                    keys.iter().for_each(|&key| counts[digit(key)] += 1);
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
                for (k, &key) in keys.iter().enumerate() {
                    let place = &mut next[digit(key)];
                    // SAFETY: the totals of these keys' counts give each key a place of its own.
                    unsafe {
                        (moves.sorted_keys.address() as *mut K).add(*place).write(key);
                        (moves.sorted_tags.address() as *mut u32).add(*place).write(
                            (moves.tags.address() as *const u32).add(tile * TILE + k).read(),
                        );
                    }
                    *place += 1;
                }
            }
            watch.check()?;
        }
        Ok(())
    })
}
