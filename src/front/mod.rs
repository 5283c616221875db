//! The ways in: from MEX, from Octave's native value, and from C. `generate` writes the M files that lead here.

pub mod c;
pub mod generate;
pub mod mex;
mod oct;
