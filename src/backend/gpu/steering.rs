//! Chooses the steering-matrix kernel for an order and a card.

use super::Kernel;
use super::abi::{self, Header};
use super::codegen::type_name;
use super::planner::{Extent, Limits, Request, WARP};
use super::tuning::{BLOCK, STEERING_ENTRIES, WHOLE_MATRIX_ORDER};
use crate::backend::steering::{Steering, weights};
use crate::ir::fingerprint;

/// The values that a thread of the strip kernel has in shared memory: 16, and one to spread the banks.
const TILE_PITCH: usize = 17;

pub fn kernel(job: &Steering, limits: &Limits) -> Kernel<'static> {
    let (order, class, side) = (job.order, job.class, job.order + 1);
    // An odd length spreads neighbouring wedges over the banks.
    let wedge = ((order / 2 + 1) * (side - order / 2)) | 1;
    let whole_matrix_threads = order <= WHOLE_MATRIX_ORDER;
    let per_angle =
        wedge * class.bytes() + if whole_matrix_threads { 0 } else { 2 * size_of::<f64>() };
    let fitting = STEERING_ENTRIES / side.pow(2);
    let angles = if whole_matrix_threads {
        (fitting / WARP * WARP).clamp(2 * WARP, BLOCK)
    } else {
        (BLOCK / side).min(fitting).max(1)
    };
    let staged = angles * per_angle <= limits.shared_per_block;
    let request = if staged {
        // Few blocks fit when the wedge is large, so each needs more threads to keep the writes going.
        let block = if whole_matrix_threads {
            angles
        } else {
            ((4 * BLOCK) >> (limits.shared_per_block / (angles * per_angle)).ilog2()).max(BLOCK)
        };
        Request {
            shared_bytes: angles * per_angle,
            ..Request::new(Extent::Blocks(job.count().div_ceil(angles)), block)
        }
    } else {
        let threads = Extent::Threads(job.count() * side.next_multiple_of(WARP));
        Request {
            shared_per_thread: TILE_PITCH * class.bytes(),
            ..Request::new(threads, BLOCK / 2)
        }
    };
    let settings = [
        ("ORDER", order),
        ("STAGED", staged.into()),
        ("WHOLE_MATRIX_THREADS", whole_matrix_threads.into()),
        ("ANGLES", angles),
        ("WEDGE", wedge),
        ("TILE_PITCH", TILE_PITCH),
    ];
    let words = vec![job.angles.address(), job.matrices.address(), job.scale.to_bits()];
    let word_count = words.len();
    let source = move || {
        let weights: String = weights(order).iter().map(|weight| format!("{weight:e}, ")).collect();
        format!(
            "{}typedef {} Real;\nstatic __device__ const double WEIGHTS[] = {{{weights}}};\n{}",
            abi::prelude(&settings, false, word_count),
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
