//! Users' CUDA kernels, as the engine sees them.

use super::Explanation;
pub use super::cuda::user::{Bound, Geometry, Parameter, Passing, Recipe, UserKernel, needs_gpu};
use crate::error::Result;
use crate::types::DType;

/// What a back end that runs CUDA kernels adds to [`super::Backend`].
pub trait KernelRunner {
    fn compile(&self, recipe: Recipe) -> Result<UserKernel>;

    /// The most threads in a block that the kernel's registers allow.
    fn largest_block(&self, kernel: &UserKernel) -> usize;

    /// How it would be launched, or why it cannot be.
    fn explain_launch(&self, kernel: &UserKernel, geometry: &Geometry) -> Result<Explanation>;

    /// Runs it and waits. What it prints goes to the host's console if `to_host`.
    fn launch(
        &self,
        kernel: &UserKernel,
        geometry: &Geometry,
        arguments: &[Bound],
        to_host: bool,
    ) -> Result<()>;

    /// The element type of a `__constant__` variable, if it is known, and the variable's bytes.
    fn constant(&self, kernel: &UserKernel, name: &str) -> Result<(Option<DType>, usize)>;

    fn set_constant(&self, kernel: &UserKernel, name: &str, data: Vec<u8>) -> Result<()>;
}
