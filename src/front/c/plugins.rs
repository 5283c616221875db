//! Fills the table that plugins call.

use std::ffi::{c_char, c_int};

use super::{arrays, call, kernels, operations, required, status, system, text};
use crate::abi::shim::wm_plugin;
use crate::abi::table::{HostArray, Table, VERSION};
use crate::abi::types::*;
use crate::runtime::{console, watch};

unsafe extern "C-unwind" {
    fn wm_run_plugin(
        output_count: c_int,
        outputs: *mut HostArray,
        input_count: c_int,
        inputs: *const HostArray,
        plugin: &wm_plugin,
    );
}

unsafe extern "C" fn notify(identifier: *const c_char, message: *const c_char) {
    // SAFETY: see the parent module's comment.
    match unsafe { (text(identifier, "identifier"), text(message, "message")) } {
        (Ok(""), Ok(message)) => console::print(message),
        (Ok(identifier), Ok(message)) => console::warn(identifier, message.into()),
        _ => {}
    }
}

extern "C" fn interrupted() -> bool {
    watch::check_interrupt().is_err()
}

extern "C" fn adopt(handle: &[u64; 3], result: Option<&mut warpmex_array>) -> warpmex_status {
    status(|session| {
        *required(result, "result")? = session.hand_out(session.handles.get(*handle)?);
        Ok(())
    })
}

pub static TABLE: Table = Table {
    version: VERSION,
    run: wm_run_plugin,
    notify,
    interrupted,
    adopt,
    last_error: system::warpmex_last_error,
    status_name: system::warpmex_status_name,
    array_from_host: arrays::warpmex_array_from_host,
    array_zeros: arrays::warpmex_array_zeros,
    array_to_host: arrays::warpmex_array_to_host,
    array_describe: arrays::warpmex_array_describe,
    array_share: arrays::warpmex_array_share,
    array_free: arrays::warpmex_array_free,
    apply: operations::warpmex_apply,
    reduce: operations::warpmex_reduce,
    map: operations::warpmex_map,
    kernel_compile: kernels::warpmex_kernel_compile,
    kernel_describe: kernels::warpmex_kernel_describe,
    kernel_launch: kernels::warpmex_kernel_launch,
    kernel_set_constant: kernels::warpmex_kernel_set_constant,
    kernel_free: kernels::warpmex_kernel_free,
    call: call::warpmex_call,
};
