//! Classes, shapes, layouts and single values.

mod class;
mod layout;
mod scalar;
mod shape;

pub use class::{Class, DType};
pub use layout::{Axis, Layout};
pub use scalar::Scalar;
pub use shape::{Extents, Shape};

/// Whose answer to give where the hosts disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dialect {
    Octave,
    Matlab,
}
