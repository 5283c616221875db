//! Plans a user's launch, or checks one that the user chose. It is pure.

use crate::backend::cuda::driver::Grid;
use crate::backend::gpu::planner::{self, Extent, Limits, Needs, Request, WARP};
use crate::backend::gpu::tuning::BLOCK;
use crate::error::{Result, fail};

/// The same on every card since compute capability 3.
const MAX_BLOCK_DEPTH: usize = 64;
const MAX_GRID_HEIGHT: usize = 65535;

/// A launch as a user asks for it.
#[derive(Clone, Copy, Debug)]
pub struct Geometry {
    /// Blocks if `block` is given, else the threads to cover.
    pub extent: [usize; 3],
    pub block: Option<[usize; 3]>,
    pub shared_bytes: usize,
    pub shared_per_thread: usize,
}

fn product(sizes: [usize; 3]) -> usize {
    sizes.into_iter().fold(1, usize::saturating_mul)
}

pub fn largest_block(limits: &Limits, needs: &Needs) -> usize {
    let needs = Needs { shared_bytes: 0, ..*needs };
    let most = limits.threads_per_block.min(needs.max_threads);
    let whole_warps = (1..=most / WARP).rev().map(|warps| warps * WARP);
    [most]
        .into_iter()
        .chain(whole_warps)
        .find(|&block| planner::resident_blocks(limits, &needs, block) > 0)
        .unwrap_or(0)
}

/// Spreads a block's threads over the dimensions that have work, a warp's worth along the first.
/// What keeps the grid within its limits comes before that.
fn shaped(threads: usize, extent: [usize; 3]) -> [usize; 3] {
    if extent[1] * extent[2] <= 1 {
        return [threads, 1, 1];
    }
    let mut block = [1; 3];
    let needed = [1, 2].map(|axis| (axis, extent[axis].div_ceil(MAX_GRID_HEIGHT)));
    let wanted = [(0, WARP), (1, threads), (2, MAX_BLOCK_DEPTH), (0, threads)];
    for (axis, most) in needed.into_iter().chain(wanted) {
        while block[axis] < extent[axis].min(most) && 2 * product(block) <= threads {
            block[axis] *= 2;
        }
    }
    block
}

impl Geometry {
    fn shared_for(&self, threads: usize) -> usize {
        self.shared_bytes.saturating_add(self.shared_per_thread.saturating_mul(threads))
    }

    fn check_shared(&self, limits: &Limits, needs: &Needs, threads: usize) -> Result<()> {
        let (fixed, dynamic, limit) =
            (needs.shared_bytes, self.shared_for(threads), limits.shared_per_block);
        let room = limit.saturating_sub(fixed);
        if dynamic > room {
            let remedy =
                match room.saturating_sub(self.shared_bytes).checked_div(self.shared_per_thread) {
                    Some(block @ 1..) => format!("The largest block that fits is {block} threads."),
                    _ => format!("The most that a launch may ask for is {room} bytes."),
                };
            fail!(
                OutOfResources,
                "a block of {threads} threads needs {} bytes of shared memory ({fixed} fixed, {dynamic} for the launch), and the limit is {limit}.\n{remedy}",
                fixed.saturating_add(dynamic)
            );
        }
        Ok(())
    }

    fn planned_block(&self, limits: &Limits, needs: &Needs) -> Result<[usize; 3]> {
        let least = needs.max_threads.min(WARP);
        self.check_shared(limits, needs, least)?;
        let request = Request {
            shared_bytes: self.shared_bytes,
            shared_per_thread: self.shared_per_thread,
            ..Request::new(Extent::Threads(product(self.extent)), BLOCK)
        };
        let threads =
            if least < WARP { least } else { planner::plan(limits, needs, request)?.block };
        // Kernels that reduce in shared memory usually assume a power of two.
        Ok(shaped(1 << threads.ilog2(), self.extent))
    }

    /// The launch, and the share of a multiprocessor's threads that it keeps resident.
    pub fn plan(&self, limits: &Limits, needs: &Needs) -> Result<(Grid, f64)> {
        if product(self.extent) >= 1 << 62 {
            fail!(Limit, "a launch has fewer than 2^62 threads.");
        }
        let (block, blocks) = match self.block {
            Some(block) => (block, self.extent),
            None => {
                let block = self.planned_block(limits, needs)?;
                (block, [0, 1, 2].map(|axis| self.extent[axis].div_ceil(block[axis])))
            }
        };
        let (threads, largest) = (product(block), largest_block(limits, needs));
        if threads == 0 {
            fail!(Argument, "a block needs at least one thread.");
        }
        if threads > largest {
            let (registers, limit) = (needs.registers, limits.registers_per_block);
            let cause = match threads.saturating_mul(registers) {
                _ if largest == limits.threads_per_block => "This card takes no more".into(),
                total if total > limit => {
                    format!("That is {total} registers, and the limit for a block is {limit}")
                }
                _ => format!(
                    "Its __launch_bounds__, or rounding within the limit of {limit} registers, allow fewer"
                ),
            };
            fail!(
                OutOfResources,
                "a block of {threads} threads does not fit at {registers} registers a thread. {cause}.\n\
                 The largest block that fits is {largest} threads. Give a number of threads alone to have the block planned."
            );
        }
        self.check_shared(limits, needs, threads)?;
        if block[2] > MAX_BLOCK_DEPTH {
            fail!(Limit, "a block is at most {MAX_BLOCK_DEPTH} threads deep, not {}.", block[2]);
        }
        if blocks[0] > limits.blocks_per_grid || blocks[1].max(blocks[2]) > MAX_GRID_HEIGHT {
            fail!(
                Limit,
                "a grid of {blocks:?} blocks is past the limit of [{}, {MAX_GRID_HEIGHT}, {MAX_GRID_HEIGHT}].",
                limits.blocks_per_grid
            );
        }
        let shared_bytes = self.shared_for(threads);
        let resident = planner::resident_blocks(
            limits,
            &Needs { shared_bytes: needs.shared_bytes + shared_bytes, ..*needs },
            threads,
        );
        let occupancy = (resident * threads.next_multiple_of(WARP)) as f64
            / limits.threads_per_multiprocessor as f64;
        Ok((Grid { blocks, block, shared_bytes }, occupancy))
    }
}
