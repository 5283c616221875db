//! The GPU for Octave and MATLAB. `docs/architecture.md` is the map.
//!
//! With its default feature, `engine`, this crate is the MEX file and the C library. Without it,
//! it is only [`plugin`], with which another crate writes a MEX function of its own.

mod abi;
pub mod plugin;

#[cfg(feature = "engine")]
mod backend;
#[cfg(feature = "engine")]
mod engine;
#[cfg(feature = "engine")]
mod error;
#[cfg(feature = "engine")]
mod front;
#[cfg(feature = "engine")]
mod functions;
#[cfg(feature = "engine")]
mod graph;
#[cfg(feature = "engine")]
mod ir;
#[cfg(feature = "engine")]
mod lang;
#[cfg(feature = "engine")]
mod ops;
#[cfg(feature = "engine")]
mod runtime;
#[cfg(all(test, feature = "engine"))]
mod seeded;
#[cfg(feature = "engine")]
mod session;
#[cfg(feature = "engine")]
mod types;

/// For the build alone; it is no part of the interface.
#[cfg(feature = "engine")]
#[doc(hidden)]
pub use front::generate::{files as generated_files, page as function_page};
