//! The table through which a plugin reaches the one loaded library. Entries are only ever added
//! at its end, with a higher version; the structs of `mex/shim.h` are part of it.

use std::ffi::{c_char, c_int, c_void};

use super::shim::wm_plugin;
use super::types::*;

pub const VERSION: u64 = 2;

type Status = warpmex_status;
type Array = warpmex_array;
type Text = *const c_char;
pub type HostArray = *mut c_void;

/// An entry whose name ends one in `warpmex.h` is that function.
#[repr(C)]
#[cfg_attr(not(feature = "engine"), allow(dead_code))]
pub struct Table {
    pub version: u64,
    /// The shim: it decodes the host's arguments, calls the plugin, and makes its outputs.
    pub run:
        unsafe extern "C-unwind" fn(c_int, *mut HostArray, c_int, *const HostArray, &wm_plugin),
    /// Queues a warning or, with an empty identifier, text to print.
    pub notify: unsafe extern "C" fn(Text, Text),
    pub interrupted: extern "C" fn() -> bool,
    /// A new handle to the array that a `warpArray` holds.
    pub adopt: extern "C" fn(&[u64; 3], Option<&mut Array>) -> Status,
    pub last_error: extern "C" fn() -> Text,
    pub status_name: extern "C" fn(Status) -> Text,
    pub array_from_host: unsafe extern "C" fn(
        warpmex_type,
        usize,
        *const usize,
        *const c_void,
        Option<&mut Array>,
    ) -> Status,
    pub array_zeros:
        unsafe extern "C" fn(warpmex_type, usize, *const usize, Option<&mut Array>) -> Status,
    pub array_to_host: unsafe extern "C" fn(Array, *mut c_void, usize) -> Status,
    pub array_describe: unsafe extern "C" fn(Array, *mut warpmex_array_info) -> Status,
    pub array_share: extern "C" fn(Array, Option<&mut Array>) -> Status,
    pub array_free: extern "C" fn(Array) -> Status,
    pub apply: unsafe extern "C" fn(Text, usize, *const Array, *mut Array) -> Status,
    pub reduce:
        unsafe extern "C" fn(Text, Array, i32, Option<&mut Array>, Option<&mut Array>) -> Status,
    pub map: unsafe extern "C" fn(Text, usize, *const Array, usize, *mut Array) -> Status,
    pub kernel_compile:
        unsafe extern "C" fn(Text, Text, usize, *const Text, Option<&mut warpmex_kernel>) -> Status,
    pub kernel_describe: extern "C" fn(
        warpmex_kernel,
        Option<&warpmex_launch>,
        Option<&mut warpmex_kernel_info>,
    ) -> Status,
    pub kernel_launch: unsafe extern "C" fn(
        warpmex_kernel,
        Option<&warpmex_launch>,
        usize,
        *const warpmex_argument,
    ) -> Status,
    pub kernel_set_constant: unsafe extern "C" fn(warpmex_kernel, Text, Array) -> Status,
    pub kernel_free: extern "C" fn(warpmex_kernel) -> Status,
    /// From version 2.
    pub call: unsafe extern "C" fn(Text, usize, *mut Array, usize, *const warpmex_value) -> Status,
}
