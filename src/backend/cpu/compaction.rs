//! Keeping what a mask picks, on the CPU. A task has the stretches of one block.

use std::slice;

use super::elements;
use super::machine::with_word;
use crate::backend::tuned::{Kept, STRETCHES, Tuned, stretches};
use crate::error::Result;
use crate::runtime::threads;
use crate::runtime::watch::Watch;

/// The elements that make it worth waking one more thread.
const ELEMENTS_PER_THREAD: usize = 1 << 17;

/// Shows each block's number, first position and flags.
fn share(job: &Tuned, watch: &Watch, visit: impl Fn(usize, usize, &[u8]) + Sync) -> Result<()> {
    let mask = elements::<u8>(&job.inputs[0]);
    let (blocks, stretch) = stretches(mask.len());
    threads::share(blocks, 1 + mask.len() / ELEMENTS_PER_THREAD, |tasks| {
        while let Some(block) = tasks.take() {
            let first = block * STRETCHES * stretch;
            visit(block, first, &mask[first..mask.len().min(first + STRETCHES * stretch)]);
            watch.check()?;
        }
        Ok(())
    })
}

/// Only the blocks' counts are written, since the stretches' are for a GPU.
pub fn count(job: &Tuned, watch: &Watch) -> Result<()> {
    share(job, watch, |block, _, flags| {
        let count = flags.iter().map(|&flag| u32::from(flag != 0)).sum();
        // SAFETY: the job's sizes were checked, and each block belongs to one task.
        unsafe { (job.outputs[0].address() as *mut u32).add(block).write(count) };
    })
}

pub fn compact(job: &Tuned, kept: Kept, watch: &Watch) -> Result<()> {
    match kept {
        Kept::Positions => compact_as(job, watch, |position| position as u32),
        Kept::Indices => compact_as(job, watch, |position| f64::from(position as u32 + 1)),
        Kept::Values(16) => values::<[u64; 2]>(job, watch),
        Kept::Values(bytes) => with_word!(bytes, W => values::<W>(job, watch)),
    }
}

fn values<T: Copy + Sync>(job: &Tuned, watch: &Watch) -> Result<()> {
    let source = elements::<T>(&job.inputs[3]);
    compact_as(job, watch, |position| source[position])
}

fn compact_as<T>(job: &Tuned, watch: &Watch, kept: impl Fn(usize) -> T + Sync) -> Result<()> {
    let counts = elements::<u32>(&job.inputs[1]);
    let ends: Vec<usize> = counts
        .iter()
        .scan(0, |end, &count| {
            *end += count as usize;
            Some(*end)
        })
        .collect();
    assert_eq!(ends[ends.len() - 1] * size_of::<T>(), job.outputs[0].len());
    share(job, watch, |block, first, flags| {
        let count = counts[block] as usize;
        // SAFETY: the ends rise to the result's length, so each block has its own part of it.
        let targets = unsafe {
            slice::from_raw_parts_mut(
                (job.outputs[0].address() as *mut T).add(ends[block] - count),
                count,
            )
        };
        // What is not kept is overwritten, which needs no branch on the flag.
        let mut next = 0;
        for (position, &flag) in (first..).zip(flags) {
            let Some(target) = targets.get_mut(next) else { break };
            *target = kept(position);
            next += usize::from(flag != 0);
        }
    })
}
