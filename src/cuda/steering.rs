//! Chooses the steering-matrix kernel for an order.

use super::Kernel;
use super::abi::{self, Header};
use super::codegen::type_name;
use super::planner::{Extent, Request, WARP};
use super::tuning::{BLOCK, MAX_TILE_BYTES, STEERING_TILE_BYTES, WHOLE_MATRIX_ORDER};
use crate::device::steering::Steering;
use crate::ir::fingerprint;

/// The warps in a block of the kernel for large orders.
const STRIP_WARPS: usize = 4;

pub fn kernel(job: &Steering) -> Kernel<'static> {
    let (order, class, side) = (job.order, job.class, job.order + 1);
    let matrix_bytes = side * (side | 1) * class.bytes();
    let (staged, whole_matrix_threads) =
        (matrix_bytes <= MAX_TILE_BYTES, order <= WHOLE_MATRIX_ORDER);
    let fitting = (STEERING_TILE_BYTES / matrix_bytes).max(1);
    let angles = if whole_matrix_threads {
        (fitting.min(BLOCK) + WARP / 4) / WARP * WARP
    } else {
        fitting.min(BLOCK.div_ceil(side))
    };
    let request = if staged {
        let threads = if whole_matrix_threads { angles } else { (angles * side).max(BLOCK / 2) };
        Request { extent: Extent::Blocks(job.count().div_ceil(angles)), block: threads }
    } else {
        Request {
            extent: Extent::Threads(job.count() * side.next_multiple_of(WARP)),
            block: STRIP_WARPS * WARP,
        }
    };
    let settings = [
        ("ORDER", order),
        ("STAGED", staged.into()),
        ("WHOLE_MATRIX_THREADS", whole_matrix_threads.into()),
        ("ANGLES", angles),
        ("MAX_WARPS", STRIP_WARPS),
    ];
    let words = vec![
        job.angles.address(),
        job.weights.address(),
        job.matrices.address(),
        job.scale.to_bits(),
    ];
    let word_count = words.len();
    let source = move || {
        let prelude = abi::prelude(&settings, false, word_count);
        format!(
            "{prelude}typedef {} Real;\n{}",
            type_name(class),
            include_str!("kernels/steering.cuh")
        )
    };
    Kernel {
        key: fingerprint(&("steering", settings, class)),
        source: Box::new(source),
        header: Header { count: job.count() as u64, ..Header::default() },
        words,
        request,
    }
}
