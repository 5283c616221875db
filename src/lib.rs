//! The GPU for Octave and MATLAB. This crate is the MEX file; `docs/architecture.md` is its map.

mod cpu;
mod cuda;
mod device;
mod engine;
mod error;
mod gateway;
mod graph;
mod ir;
mod lang;
mod ops;
mod runtime;
mod types;

/// For the build alone; it is no part of the interface.
#[doc(hidden)]
pub use gateway::{catalogue::page as function_page, methods::files as generated_files};
