//! The calling forms of the Fourier transforms.

use super::Reply;
use super::{Call, Function, Replies};
use crate::error::fail;
use crate::types::Shape;

#[derive(Clone, Copy, PartialEq)]
enum Rank {
    One,
    Two,
    All,
}

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new(
        "fft",
        1..=3,
        "Discrete Fourier transform.\nY = FFT(X), FFT(X, N) or FFT(X, N, DIM), where N may be [].",
        |call| transform(call, Rank::One, false),
    ),
    Function::new(
        "fft2",
        1..=3,
        "2-D Fourier transform of each page.\nY = FFT2(X) or FFT2(X, M, N).",
        |call| transform(call, Rank::Two, false),
    ),
    Function::new(
        "fftn",
        1..=2,
        "Fourier transform along every dimension.\nY = FFTN(X) or FFTN(X, SIZE).",
        |call| transform(call, Rank::All, false),
    ),
    Function::new(
        "ifft",
        1..=3,
        "Inverse of FFT, with the same arguments.\nThe result is complex: take REAL if it should not be.",
        |call| transform(call, Rank::One, true),
    ),
    Function::new(
        "ifft2",
        1..=3,
        "Inverse of FFT2, with the same arguments.\nThe result is complex: take REAL if it should not be.",
        |call| transform(call, Rank::Two, true),
    ),
    Function::new(
        "ifftn",
        1..=2,
        "Inverse of FFTN, with the same arguments.\nThe result is complex: take REAL if it should not be.",
        |call| transform(call, Rank::All, true),
    ),
];

fn transform(call: &mut Call, rank: Rank, inverse: bool) -> Replies {
    let (array, count) = (call.array(0)?, call.arguments.len());
    let dimensions: Vec<usize> = match rank {
        Rank::One if count == 3 => vec![call.dimension(2)?],
        Rank::One => vec![array.shape().first_non_singleton().max(usize::from(array.count() == 1))],
        Rank::Two => vec![0, 1],
        Rank::All => (0..array.shape().rank()).collect(),
    };
    let mut shape = array.shape().clone();
    if rank == Rank::All && count == 2 {
        let extents = call.counts(1, "a length", 0)?;
        if extents.len() != shape.rank() {
            fail!(
                Size,
                "the size needs a length for each of the array's {} dimensions.",
                shape.rank()
            );
        }
        shape = Shape::new(extents)?;
    } else {
        for (index, &dimension) in (1..count).zip(&dimensions) {
            if !call.arguments[index].is_placeholder() {
                shape = shape.with_extent(dimension, call.count(index, "a length", 0)?)?;
            }
        }
    }
    let engine = call.engine()?;
    Ok(vec![Reply::Device(engine.fourier(&engine.resize(&array, shape)?, &dimensions, inverse)?)])
}
