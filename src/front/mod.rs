//! The ways in: from Octave and MATLAB, and from C. `generate` writes the M files that lead here.

pub mod c;
pub mod generate;
pub mod mex;
