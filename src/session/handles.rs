//! The table behind callers' arrays and kernels. A handle is never a pointer and never reused, so
//! one that is old, or was saved by another process, names nothing.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::accelerated::Acceleration;
use crate::engine::{Array, UserKernel};
use crate::error::{Error, Result, error};
use crate::types::{Class, Shape};

/// Marks a 1x3 `uint64` as a handle. The classes have it too.
pub const MARK: u64 = 0x7761_7270_6d65_7800;

/// The mark, the process's tag and a serial number. C has the serial number alone.
pub type Handle = [u64; 3];

/// What `warpArray()` holds: the 0x0 double, which needs no entry.
const EMPTY: Handle = [MARK, 0, 0];

pub struct Handles {
    tag: u64,
    issued: u64,
    arrays: FxHashMap<Handle, Array>,
    kernels: FxHashMap<Handle, Arc<UserKernel>>,
    pub(super) acceleration: Acceleration,
}

impl Handles {
    pub(super) fn new() -> Self {
        Self {
            tag: RandomState::new().hash_one(std::process::id()),
            issued: 0,
            arrays: FxHashMap::default(),
            kernels: FxHashMap::default(),
            acceleration: Acceleration::default(),
        }
    }

    /// The number of arrays.
    pub fn count(&self) -> usize {
        self.arrays.len().saturating_sub(self.acceleration.functions.len())
    }

    /// The arrays that are callers' values.
    pub fn values(&self) -> impl Iterator<Item = (Handle, &Array)> {
        let values = self.arrays.iter().filter(|(_, array)| !self.acceleration.is_token(array));
        values.map(|(&handle, array)| (handle, array))
    }

    /// Gives a handle that [`Handles::clear`] has freed its value again.
    pub(super) fn restore(&mut self, handle: Handle, array: Array) {
        self.arrays.insert(handle, array);
    }

    pub fn numbered(&self, serial: u64) -> Handle {
        [MARK, self.tag, serial]
    }

    fn issue(&mut self) -> Handle {
        self.issued += 1;
        self.numbered(self.issued)
    }

    pub fn add(&mut self, array: Array) -> Handle {
        let handle = self.issue();
        array.note_name();
        self.arrays.insert(handle, array);
        handle
    }

    pub fn add_kernel(&mut self, kernel: UserKernel) -> Handle {
        let handle = self.issue();
        self.kernels.insert(handle, Arc::new(kernel));
        handle
    }

    /// Gives a live handle another value.
    pub fn replace(&mut self, handle: Handle, array: Array) {
        self.arrays.entry(handle).and_modify(|held| std::mem::replace(held, array).forget_name());
    }

    fn missing(&self, handle: Handle, what: &str, if_saved: &str) -> Error {
        match handle {
            _ if self.arrays.contains_key(&handle) || self.kernels.contains_key(&handle) => {
                error!(Argument, "an array and a kernel have changed places.")
            }
            [_, tag, _] if tag == self.tag => error!(
                Stale,
                "this {what} has been freed, by warpmex.release, a change of device or its owner. Make it again."
            ),
            _ => error!(Stale, "this {what} was saved by another process{if_saved}"),
        }
    }

    pub fn find(&self, handle: Handle) -> Option<Array> {
        if handle == EMPTY {
            return Some(Array::zeros(Class::Double.into(), Shape::new([0, 0]).ok()?));
        }
        self.arrays.get(&handle).cloned()
    }

    pub fn get(&self, handle: Handle) -> Result<Array> {
        let if_saved = ", without its values. Save with -v7, or save gather(G).";
        self.find(handle).ok_or_else(|| self.missing(handle, "warpArray", if_saved))
    }

    pub fn kernel(&self, handle: Handle) -> Result<Arc<UserKernel>> {
        self.kernels
            .get(&handle)
            .cloned()
            .ok_or_else(|| self.missing(handle, "kernel", ". Compile it again."))
    }

    /// Does nothing if the handle names nothing.
    pub fn remove(&mut self, handle: Handle) {
        match self.arrays.remove(&handle) {
            Some(array) => {
                array.forget_name();
                self.acceleration.let_go(array);
            }
            None => _ = self.kernels.remove(&handle),
        }
    }

    pub(super) fn clear_arrays(&mut self) {
        self.arrays.retain(|_, array| self.acceleration.is_token(array));
        self.arrays.shrink_to_fit();
        self.acceleration.forget_plans();
    }

    pub(super) fn clear(&mut self) {
        self.clear_arrays();
        self.kernels = FxHashMap::default();
    }
}
