//! Kernels for a GPU: their source, and the plans of their launches. Nothing here calls a driver.

pub mod abi;
pub mod arrangement;
pub mod chain;
mod codegen;
mod erf;
mod load;
pub mod passes;
pub mod planner;
mod radix;
pub mod steering;
pub mod stream;
mod stream_source;
pub mod tuned;
pub mod tuning;

use self::planner::Request;

/// A step as CUDA will run it.
pub struct Kernel<'a> {
    /// Equal for equal sources, and much cheaper to make.
    pub key: u128,
    pub source: Box<dyn Fn() -> String + 'a>,
    pub header: abi::Header,
    pub words: Vec<u64>,
    pub request: Request,
}

/// Whether a stream's kernel is sure to write its turn in the queue. One that writes many values for
/// each element may be at the limit of its registers, where even that makes it spill.
pub fn announces(stream: &crate::backend::Stream) -> bool {
    const MANY_VALUES: usize = 16;
    stream.outputs.iter().map(|port| port.width).sum::<usize>() < MANY_VALUES
}
