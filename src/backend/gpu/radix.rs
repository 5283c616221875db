//! The kernels of a radix sort.

use super::Kernel;
use super::abi::Header;
use super::planner::{Extent, Request, WARP};
use super::tuned::handwritten;
use super::tuning::BLOCK;
use crate::backend::Buffer;
use crate::backend::radix::{DIGITS, Radix, TILE};

pub fn kernel(job: &Radix) -> Kernel<'static> {
    let moved = job.moves.as_ref().map_or([None; 3], |moves| {
        [Some(&moves.sorted_values), moves.tags.as_ref(), moves.sorted_tags.as_ref()]
    });
    let mut words =
        vec![job.values.address(), job.counts.address(), job.shift as u64, job.flip() as u64];
    words.extend(moved.map(|buffer| buffer.map_or(0, Buffer::address)));
    let settings = vec![
        ("MOVES", job.moves.is_some().into()),
        ("TAGS", moved[2].is_some().into()),
        ("DIGITS", DIGITS),
        ("TILE", TILE),
        ("BLOCK", BLOCK),
    ];
    let warps = BLOCK / WARP;
    let ranking = 4 * warps * (DIGITS + 1) + TILE * job.class.bytes().max(4);
    let shared_bytes = 4 * DIGITS + if job.moves.is_some() { ranking } else { 0 };
    let request = Request { shared_bytes, ..Request::new(Extent::Blocks(job.tiles()), BLOCK) };
    let source = concat!(
        include_str!("kernels/keys.cuh"),
        include_str!("kernels/digits.cuh"),
        include_str!("kernels/radix.cuh")
    );
    let header = Header { count: job.count() as u64, ..Header::default() };
    Kernel { header, ..handwritten(source, job.class, settings, words, request) }
}
