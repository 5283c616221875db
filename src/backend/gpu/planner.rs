//! Sizes a launch from the kernel's needs and the card's limits. It is pure, so that it can be
//! tested for cards that we do not have.

use crate::error::{Result, fail};

pub const WARP: usize = 32;
/// That a thread can be given, on every card.
pub const MOST_REGISTERS: usize = 256;
/// A warp's registers are handed out in units of this many.
const REGISTER_UNIT: usize = 256;
/// A multiprocessor's register file is split between this many schedulers.
const SCHEDULERS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub multiprocessors: usize,
    pub threads_per_block: usize,
    pub threads_per_multiprocessor: usize,
    pub blocks_per_multiprocessor: usize,
    pub registers_per_block: usize,
    pub registers_per_multiprocessor: usize,
    pub shared_per_block: usize,
    pub shared_per_multiprocessor: usize,
    pub blocks_per_grid: usize,
}

/// What the driver says of a compiled kernel.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub registers: usize,
    pub shared_bytes: usize,
    pub local_bytes: usize,
    pub max_threads: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Extent {
    Threads(usize),
    /// The kernel spreads each block's work over however many threads it has.
    Blocks(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub extent: Extent,
    /// The block that suits the kernel, if it fits. The plan is never larger.
    pub block: usize,
    /// Shared memory for the whole block, and for each of its threads.
    pub shared_bytes: usize,
    pub shared_per_thread: usize,
}

impl Request {
    pub fn new(extent: Extent, block: usize) -> Self {
        Self { extent, block, shared_bytes: 0, shared_per_thread: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plan {
    pub block: usize,
    /// May exceed the card's grid, in which case several launches share them.
    pub blocks: usize,
    /// The blocks that the whole card holds at once.
    pub wave: usize,
    pub occupancy: f64,
    /// The shared memory that the launch adds to the kernel's own.
    pub shared_bytes: usize,
}

/// How many blocks of this size a multiprocessor holds; 0 if the launch would fail.
pub fn resident_blocks(limits: &Limits, needs: &Needs, block: usize) -> usize {
    let warps = block.div_ceil(WARP);
    let per_warp = (needs.registers.max(1) * WARP).next_multiple_of(REGISTER_UNIT);
    let fits = block <= limits.threads_per_block.min(needs.max_threads)
        && warps.next_multiple_of(SCHEDULERS) * per_warp <= limits.registers_per_block
        && needs.shared_bytes <= limits.shared_per_block;
    let by_registers =
        limits.registers_per_multiprocessor / SCHEDULERS / per_warp * SCHEDULERS / warps;
    let by_threads = limits.threads_per_multiprocessor / (warps * WARP);
    let by_shared = limits.shared_per_multiprocessor / needs.shared_bytes.max(1);
    if fits {
        by_registers.min(by_threads).min(by_shared).min(limits.blocks_per_multiprocessor)
    } else {
        0
    }
}

pub fn plan(limits: &Limits, needs: &Needs, request: Request) -> Result<Plan> {
    let plan_for = |block: usize| {
        let shared_bytes = request.shared_bytes + block * request.shared_per_thread;
        let resident = resident_blocks(
            limits,
            &Needs { shared_bytes: needs.shared_bytes + shared_bytes, ..*needs },
            block,
        );
        let blocks = match request.extent {
            Extent::Threads(threads) => threads.div_ceil(block),
            Extent::Blocks(blocks) => blocks,
        };
        let occupancy = (resident * block) as f64 / limits.threads_per_multiprocessor as f64;
        (resident > 0).then_some(Plan {
            block,
            blocks,
            wave: resident * limits.multiprocessors,
            occupancy,
            shared_bytes,
        })
    };
    let fitting = (1..=request.block.div_ceil(WARP)).filter_map(|warps| plan_for(warps * WARP));
    let best = match request.extent {
        Extent::Blocks(_) => fitting.max_by_key(|plan| plan.block),
        // First a block for each multiprocessor, then the most threads at work, then the largest block.
        Extent::Threads(_) => fitting
            .max_by_key(|plan| (plan.blocks.min(limits.multiprocessors), plan.wave * plan.block)),
    };
    match best {
        Some(plan) => Ok(plan),
        None => fail!(
            OutOfResources,
            "the kernel needs {} registers a thread and {} bytes of shared memory, and a block on this card has {} and {}.\n\
             Split the expression with warpmex.wait, or use warpmex.device('cpu').",
            needs.registers,
            needs.shared_bytes + request.shared_bytes + WARP * request.shared_per_thread,
            limits.registers_per_block,
            limits.shared_per_block
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    const H100: Limits = Limits {
        multiprocessors: 132,
        threads_per_block: 1024,
        threads_per_multiprocessor: 2048,
        blocks_per_multiprocessor: 32,
        registers_per_block: 65536,
        registers_per_multiprocessor: 65536,
        shared_per_block: 49152,
        shared_per_multiprocessor: 233472,
        blocks_per_grid: (1 << 31) - 1,
    };
    const GTX_750: Limits = Limits { multiprocessors: 4, shared_per_multiprocessor: 65536, ..H100 };
    const JETSON_NANO: Limits =
        Limits { multiprocessors: 1, registers_per_block: 32768, ..GTX_750 };
    const T4: Limits = Limits {
        multiprocessors: 40,
        threads_per_multiprocessor: 1024,
        blocks_per_multiprocessor: 16,
        ..GTX_750
    };

    fn needs(registers: usize, shared_bytes: usize) -> Needs {
        Needs { registers, shared_bytes, local_bytes: 0, max_threads: 1024 }
    }

    #[test]
    fn every_plan_fits_its_card_and_covers_its_work() {
        for card in [H100, GTX_750, JETSON_NANO, T4] {
            for registers in 1..=255 {
                for (threads, shared) in [(1, 0), (1000, 4096), (1 << 20, 49152), (1 << 40, 0)] {
                    let request = Request::new(Extent::Threads(threads), 1024);
                    let plan = plan(&card, &needs(registers, shared), request).unwrap();
                    assert!(plan.block * registers.next_multiple_of(8) <= card.registers_per_block);
                    assert!(
                        plan.block.is_multiple_of(WARP) && plan.block <= card.threads_per_block
                    );
                    assert!(
                        plan.block * plan.blocks >= threads
                            && plan.block * (plan.blocks - 1) < threads
                    );
                    assert!(plan.occupancy > 0.0 && plan.occupancy <= 1.0);
                }
            }
        }
    }

    #[test]
    fn registers_cap_the_block() {
        let largest = |card, registers| {
            plan(&card, &needs(registers, 0), Request::new(Extent::Blocks(9), 1024)).unwrap().block
        };
        assert_eq!(largest(H100, 64), 1024);
        assert_eq!(largest(H100, 65), 896);
        assert_eq!(largest(H100, 128), 512);
        assert_eq!(largest(JETSON_NANO, 128), 256);
        assert_eq!(largest(JETSON_NANO, 255), 128);
    }

    #[test]
    fn small_work_is_spread_over_the_card() {
        let plan = plan(&H100, &needs(32, 0), Request::new(Extent::Threads(4096), 256)).unwrap();
        assert_eq!((plan.block, plan.blocks), (32, 128));
    }

    #[test]
    fn a_kernel_that_cannot_fit_is_refused_with_its_figures() {
        let error = plan(&T4, &needs(40, 50000), Request::new(Extent::Blocks(1), 256)).unwrap_err();
        assert_eq!(error.kind, ErrorKind::OutOfResources);
        assert!(error.message.contains("50000") && error.message.contains("49152"));
    }
}
