//! The types and constants of `include/warpmex.h`. None of them may ever change.
#![allow(
    non_camel_case_types,
    dead_code,
    reason = "these are C's names, and each side uses a part"
)]

use std::ffi::{c_char, c_void};

/// `WARPMEX_OK`, or an error that `warpmex_last_error` describes.
pub type warpmex_status = i32;
pub const WARPMEX_OK: warpmex_status = 0;
pub const WARPMEX_ERROR_ARGUMENT: warpmex_status = 1;
pub const WARPMEX_ERROR_SIZE: warpmex_status = 2;
pub const WARPMEX_ERROR_TYPE: warpmex_status = 3;
pub const WARPMEX_ERROR_INDEX: warpmex_status = 4;
pub const WARPMEX_ERROR_DOMAIN: warpmex_status = 5;
pub const WARPMEX_ERROR_UNSUPPORTED: warpmex_status = 6;
pub const WARPMEX_ERROR_COMPILE: warpmex_status = 7;
pub const WARPMEX_ERROR_LIMIT: warpmex_status = 8;
pub const WARPMEX_ERROR_OUT_OF_MEMORY: warpmex_status = 9;
pub const WARPMEX_ERROR_OUT_OF_RESOURCES: warpmex_status = 10;
pub const WARPMEX_ERROR_TIMEOUT: warpmex_status = 11;
pub const WARPMEX_ERROR_DEVICE: warpmex_status = 12;
pub const WARPMEX_ERROR_NEEDS_GPU: warpmex_status = 13;
pub const WARPMEX_ERROR_STALE: warpmex_status = 14;
pub const WARPMEX_ERROR_INTERNAL: warpmex_status = 15;
/// Ctrl-C, which only happens inside Octave or MATLAB.
pub const WARPMEX_ERROR_INTERRUPTED: warpmex_status = 16;

/// The type of an element. Complex ones are interleaved, and a logical is a byte that is 0 or 1.
pub type warpmex_type = i32;
pub const WARPMEX_DOUBLE: warpmex_type = 1;
pub const WARPMEX_SINGLE: warpmex_type = 2;
pub const WARPMEX_INT8: warpmex_type = 3;
pub const WARPMEX_UINT8: warpmex_type = 4;
pub const WARPMEX_INT16: warpmex_type = 5;
pub const WARPMEX_UINT16: warpmex_type = 6;
pub const WARPMEX_INT32: warpmex_type = 7;
pub const WARPMEX_UINT32: warpmex_type = 8;
pub const WARPMEX_INT64: warpmex_type = 9;
pub const WARPMEX_UINT64: warpmex_type = 10;
pub const WARPMEX_LOGICAL: warpmex_type = 11;
pub const WARPMEX_COMPLEX_DOUBLE: warpmex_type = 12;
pub const WARPMEX_COMPLEX_SINGLE: warpmex_type = 13;

/// The first usable GPU, or else the CPU.
pub const WARPMEX_DEVICE_AUTO: i32 = -2;
pub const WARPMEX_DEVICE_CPU: i32 = -1;

pub const WARPMEX_DIALECT_MATLAB: i32 = 0;
pub const WARPMEX_DIALECT_OCTAVE: i32 = 1;

/// In place of a dimension: every element.
pub const WARPMEX_ALL: i32 = -1;
pub const WARPMEX_MAX_RANK: usize = 64;

/// An array on the device, in column-major order. 0 is never an array.
pub type warpmex_array = u64;
/// A compiled CUDA kernel. 0 is never a kernel.
pub type warpmex_kernel = u64;

/// An argument of `warpmex_call`: `array`; or if that is 0, `text`; or if that is null, `number`.
#[repr(C)]
pub struct warpmex_value {
    pub array: warpmex_array,
    pub text: *const c_char,
    pub number: f64,
}

#[repr(C)]
pub struct warpmex_array_info {
    pub element: warpmex_type,
    /// At least 2; trailing extents of 1 do not count.
    pub rank: usize,
    pub count: usize,
    pub bytes: usize,
    /// Those past the rank are 1.
    pub extents: [usize; WARPMEX_MAX_RANK],
}

#[repr(C)]
pub struct warpmex_device_info {
    /// The GPU's index from 0, or `WARPMEX_DEVICE_CPU`.
    pub index: i32,
    pub total_bytes: usize,
    pub available_bytes: usize,
    pub name: [c_char; 256],
    /// Why it is this device.
    pub reason: [c_char; 1024],
}

/// How to launch a kernel. A 0 in the second or third place of `extent` or `block` counts as 1.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct warpmex_launch {
    /// The threads to cover or, if `block` is given, the blocks.
    pub extent: [usize; 3],
    /// All 0 to have it planned.
    pub block: [usize; 3],
    /// Dynamic shared memory for each block, and more for each of its threads.
    pub shared_bytes: usize,
    pub shared_bytes_per_thread: usize,
}

/// An argument of a kernel: `array`, or if that is 0, the one `element` at `value`.
#[repr(C)]
pub struct warpmex_argument {
    pub array: warpmex_array,
    pub element: warpmex_type,
    pub value: *const c_void,
}

/// What a kernel needs, and how it would be launched. With no GPU, only the registers and the
/// spills are known, and the rest are 0.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct warpmex_kernel_info {
    pub registers: usize,
    pub spill_bytes: usize,
    pub local_bytes: usize,
    pub shared_bytes: usize,
    /// The largest block that its registers allow.
    pub max_threads_per_block: usize,
    pub threads_per_block: usize,
    pub blocks: usize,
    pub occupancy: f64,
}
