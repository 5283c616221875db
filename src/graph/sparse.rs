//! Sparse matrices. To whatever does not know them, they are arrays that raise an error.

use std::sync::{Arc, OnceLock};

use super::footprint::Footprint;
use super::{Array, Operands, Pending, Recipe};
use crate::error::error;
use crate::types::Shape;

/// The elements that are not zero, row by row. Each array is a stored column.
pub struct Sparse {
    /// From 0, as `uint32`.
    pub rows: Array,
    pub columns: Array,
    pub values: Array,
    /// Where each row's elements start, and then their number.
    pub starts: Array,
    pub longest_row: usize,
    pub transposed: OnceLock<Array>,
    /// `None` if it is not triangular, or too many of its rows wait for one another.
    pub levels: OnceLock<Option<Levels>>,
}

/// The rows of a triangular matrix, in groups that need only the solutions of earlier groups.
pub struct Levels {
    pub rows: Array,
    pub ends: Vec<usize>,
    pub is_lower: bool,
}

impl Array {
    pub fn from_sparse(sparse: Sparse, shape: Shape) -> Self {
        let refusal =
            error!(Type, "a sparse warpArray is not taken here. Use full(S), or gather(S).");
        let state = Pending::state(
            Recipe::Lost(refusal),
            Operands::new(),
            Footprint::default(),
            true,
            false,
        );
        let mut array = Self::new(sparse.values.dtype(), shape, state);
        Arc::get_mut(&mut array.0).expect("it is new").sparse = Some(Box::new(sparse));
        array
    }

    pub fn sparse(&self) -> Option<&Sparse> {
        self.0.sparse.as_deref()
    }
}
