//! The table behind `warpArray` objects. A handle is never a pointer and never reused, so one that
//! is old, or was saved by another process, names nothing.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use crate::engine::Array;
use crate::error::{Result, fail};
use crate::types::{Scalar, Shape};

/// Marks a 1x3 `uint64` as a handle. The class's constructor has it too.
pub const MARK: u64 = 0x7761_7270_6d65_7800;

/// The mark, the process's tag and a serial number.
pub type Handle = [u64; 3];

/// What `warpArray()` holds: the 0x0 double, which needs no entry.
const EMPTY: Handle = [MARK, 0, 0];

pub struct Handles {
    tag: u64,
    issued: u64,
    arrays: HashMap<Handle, Array>,
}

impl Handles {
    pub fn new() -> Self {
        Self {
            tag: RandomState::new().hash_one(std::process::id()),
            issued: 0,
            arrays: HashMap::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.arrays.len()
    }

    pub fn add(&mut self, array: Array) -> Handle {
        self.issued += 1;
        let handle = [MARK, self.tag, self.issued];
        self.arrays.insert(handle, array);
        handle
    }

    pub fn get(&self, handle: Handle) -> Result<Array> {
        match self.arrays.get(&handle) {
            Some(array) => Ok(array.clone()),
            None if handle == EMPTY => Ok(Array::filled(Scalar::double(0.0), Shape::new([0, 0])?)),
            None if handle[1] == self.tag => {
                fail!(
                    Stale,
                    "this warpArray was freed by warpmex.release, a change of device, or clearing the variable that was saved. Make it again."
                )
            }
            None => fail!(
                Stale,
                "this warpArray was saved by another process, without its values. Save gather(G) instead."
            ),
        }
    }

    pub fn remove(&mut self, handle: Handle) {
        self.arrays.remove(&handle);
    }

    pub fn clear(&mut self) {
        self.arrays = HashMap::new();
    }
}
