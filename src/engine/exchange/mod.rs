//! Arrays that leave the library or enter it: in files, and as memory that another library owns.

pub(super) mod lending;
pub(super) mod saved;
