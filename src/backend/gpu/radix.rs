//! The kernels of a radix sort.

use super::Kernel;
use super::abi::{self, Header};
use super::planner::{Extent, Request};
use super::tuning::BLOCK;
use crate::backend::radix::{DIGITS, Radix, TILE};
use crate::ir::fingerprint;

/// A tile is cut into this many shares, each ranked by one warp.
const SHARES: usize = 8;

pub fn kernel(job: &Radix) -> Kernel<'static> {
    let moved = job.moves.as_ref().map_or([0; 3], |moves| {
        [&moves.tags, &moves.sorted_keys, &moves.sorted_tags].map(|buffer| buffer.address())
    });
    let words = [[job.keys.address(), job.counts.address(), job.shift as u64], moved].concat();
    let settings = [
        ("MOVES", job.moves.is_some().into()),
        ("KEY_BYTES", job.key_bytes),
        ("DIGITS", DIGITS),
        ("TILE", TILE),
        ("SHARES", SHARES),
    ];
    let shared_bytes = if job.moves.is_some() {
        TILE * (job.key_bytes + 4) + 4 * DIGITS * (SHARES + 2)
    } else {
        4 * DIGITS
    };
    let word_count = words.len();
    Kernel {
        key: fingerprint(&("radix", settings)),
        source: Box::new(move || {
            abi::prelude(&settings, false, word_count) + include_str!("kernels/radix.cuh")
        }),
        header: Header { count: job.count() as u64, ..Header::default() },
        words,
        request: Request { shared_bytes, ..Request::new(Extent::Blocks(job.tiles()), BLOCK) },
    }
}
