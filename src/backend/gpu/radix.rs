//! The kernels of a radix sort.

use super::Kernel;
use super::planner::{Extent, Request, WARP};
use super::tuned::handwritten;
use super::tuning::{BLOCK, COUNTING_BLOCKS};
use crate::backend::Buffer;
use crate::backend::tuned::{DIGITS, Keys, RADIX_TILE, Tuned};

const SOURCE: &str = concat!(
    include_str!("kernels/keys.cuh"),
    include_str!("kernels/digits.cuh"),
    include_str!("kernels/radix.cuh")
);

fn kernel(
    keys: Keys,
    buffers: [Option<&Buffer>; 5],
    numbers: &[usize],
    (blocks, shared_bytes): (usize, usize),
) -> Kernel<'static> {
    let (moves, has_tags) = (buffers[3].is_some(), buffers[4].is_some());
    let settings = vec![
        ("MOVES", moves.into()),
        ("TAGS", has_tags.into()),
        ("DIGITS", DIGITS),
        ("BLOCK", BLOCK),
        ("ROUNDS", RADIX_TILE / BLOCK),
    ];
    let numbers = [keys.count, keys.flip()].into_iter().chain(numbers.iter().copied());
    let addresses = buffers.into_iter().map(|buffer| buffer.map_or(0, Buffer::address));
    let words = addresses.chain(numbers.map(|number| number as u64)).collect();
    let request = Request { shared_bytes, ..Request::new(Extent::Blocks(blocks), BLOCK) };
    handwritten(SOURCE, keys.class, settings, words, request)
}

pub(super) fn counting(job: &Tuned, keys: Keys, [first, end]: [usize; 2]) -> Kernel<'static> {
    let blocks = keys.tiles().min(COUNTING_BLOCKS);
    let buffers = [job.inputs.first(), None, job.outputs.first(), None, None];
    kernel(keys, buffers, &[first, end, blocks], (blocks, 8 * DIGITS * keys.class.bytes()))
}

pub(super) fn moving(job: &Tuned, keys: Keys, byte: usize) -> Kernel<'static> {
    let (inputs, outputs) = (&job.inputs, &job.outputs);
    let buffers = [inputs.first(), inputs.get(1), outputs.first(), outputs.get(1), outputs.get(2)];
    let shared_bytes = 8 * BLOCK / WARP + 4 * DIGITS + RADIX_TILE * keys.class.bytes().max(4);
    kernel(keys, buffers, &[byte], (keys.tiles(), shared_bytes))
}
