//! What the build writes from the table of functions.

pub mod catalogue;
pub mod methods;
