//! The version, errors and the device.

use std::ffi::{CString, c_char};
use std::sync::LazyLock;

use super::{LAST_ERROR, required, status};
use crate::abi::types::*;
use crate::abi::{c_text, write_text};
use crate::backend::Fact;
use crate::engine::Choice;
use crate::error::{ErrorKind, fail};
use crate::runtime::console;
use crate::types::Dialect;

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The message of this thread's last failure, or "". It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Copies as much as fits of the process's last long text, such as a compiler's log, and a NUL.
/// Returns the bytes that all of it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_last_log(text: *mut c_char, bytes: usize) -> usize {
    let log = console::log();
    if !text.is_null() && bytes > 0 {
        // SAFETY: see the parent module's comment.
        write_text(unsafe { std::slice::from_raw_parts_mut(text, bytes) }, &log);
    }
    log.len() + 1
}

/// A status's identifier, such as "warpmex:size". It is "ok" for success, and else "unknown".
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_status_name(status: warpmex_status) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        ["ok"].into_iter().chain(ErrorKind::ALL.map(ErrorKind::identifier)).map(c_text).collect()
    });
    NAMES.get(status as usize).map_or(c"unknown", CString::as_c_str).as_ptr()
}

/// Selects a GPU by its index from 0, `WARPMEX_DEVICE_CPU` or `WARPMEX_DEVICE_AUTO`. A change of
/// device frees every array and kernel. Without this, the variable WARPMEX_BACKEND decides.
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_device_select(device: i32) -> warpmex_status {
    status(|session| {
        let choice = match device {
            WARPMEX_DEVICE_AUTO => Choice::Auto,
            WARPMEX_DEVICE_CPU => Choice::Cpu,
            0.. => Choice::Gpu(device as usize),
            _ => fail!(Argument, "{device} is not a device."),
        };
        session.select(choice, "warpmex_device_select")
    })
}

/// Describes the device in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_device_describe(info: *mut warpmex_device_info) -> warpmex_status {
    status(|session| {
        let (info, engine) = (required(std::ptr::NonNull::new(info), "info")?, session.engine()?);
        let index = engine.gpu.map_or(WARPMEX_DEVICE_CPU, |index| index as i32);
        let mut found = warpmex_device_info {
            index,
            total_bytes: 0,
            available_bytes: 0,
            name: [0; _],
            reason: [0; _],
        };
        for fact in engine.facts()? {
            match fact {
                ("Name", Fact::Text(text)) => write_text(&mut found.name, &text),
                ("Reason", Fact::Text(text)) => write_text(&mut found.reason, &text),
                ("TotalMemory", Fact::Number(bytes)) => found.total_bytes = bytes as usize,
                ("AvailableMemory", Fact::Number(bytes)) => found.available_bytes = bytes as usize,
                _ => {}
            }
        }
        // SAFETY: see the parent module's comment.
        unsafe { info.write(found) };
        Ok(())
    })
}

/// Chooses whose answers to give where Octave and MATLAB disagree. The default is MATLAB's.
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_set_dialect(dialect: i32) -> warpmex_status {
    status(|session| {
        session.set_dialect(match dialect {
            WARPMEX_DIALECT_MATLAB => Dialect::Matlab,
            WARPMEX_DIALECT_OCTAVE => Dialect::Octave,
            _ => fail!(Argument, "{dialect} is not a dialect."),
        });
        Ok(())
    })
}
