//! The Rust side of Octave's native value, whose C++ is in `mex/native`. It calls functions by
//! their numbers in the table, and shares the MEX file's descriptions of arguments and results.

use std::ffi::CString;
use std::sync::LazyLock;

use super::mex::requests::{NO_ROOM, call_with_host, with_words};
use super::mex::{arguments, begin, guarded, send};
use crate::abi::c_text;
use crate::abi::shim::*;
use crate::engine::Array;
use crate::error::Helper;
use crate::functions::{self, Home, Place, Reply};
use crate::runtime::console;
use crate::session::{self, Handle};

/// Their methods take other arguments than their entries do.
const PREPARED_IN_M: [&str; 4] = ["arrayfun", "colon", "subsasgn", "subsref"];
const TAKING_RANGES: [&str; 3] = ["replace", "subsasgn", "subsref"];

fn describe(array: &Array, handle: Handle, target: &mut wm_array) {
    let extents = array.shape().extents();
    target.handle = handle;
    target.class_id = arguments::class_id(array.dtype().class);
    target.is_complex = array.dtype().complex;
    target.rank = extents.len();
    target.extents[..extents.len()].copy_from_slice(extents);
}

#[unsafe(no_mangle)]
extern "C" fn wm_native_function(number: usize, target: &mut wm_function) -> bool {
    static NAMES: LazyLock<Vec<CString>> =
        LazyLock::new(|| functions::all().iter().map(|function| c_text(function.name)).collect());
    let Some(function) = functions::all().get(number) else { return false };
    let role = match (function.home, function.place) {
        (Home::Private | Home::Package, _) => WM_NO_METHOD,
        (_, Place::Host | Place::HostForObjects | Place::Interpreter) => WM_METHOD_IN_M,
        (_, Place::Gathered) if function.inputs != (1..=1) => WM_METHOD_IN_M,
        _ if function.otherwise == Some(Helper::Interpreter) => WM_PACKAGE_METHOD,
        _ if PREPARED_IN_M.contains(&function.name) => WM_METHOD_IN_M,
        (Home::Creator, _) => WM_CREATOR,
        _ => WM_METHOD,
    };
    *target = wm_function {
        name: NAMES[number].as_ptr(),
        role,
        least_inputs: *function.inputs.start(),
        most_inputs: *function.inputs.end(),
        most_outputs: function.outputs,
        takes_ranges: function.place == Place::Fused || TAKING_RANGES.contains(&function.name),
    };
    true
}

#[unsafe(no_mangle)]
extern "C" fn wm_native_start(revision: u32) -> bool {
    let fits = revision == WM_NATIVE_REVISION;
    session::enter(|session| {
        session.is_native |= fits;
        Ok(fits)
    })
    .unwrap_or(false)
}

/// # Safety
/// The request describes live host arrays, as `shim.h` says.
#[unsafe(no_mangle)]
unsafe extern "C" fn wm_native_call(
    number: usize,
    request: &wm_request,
    wanted: usize,
    answer: &mut wm_answer,
    error: &mut wm_message,
) -> wm_status {
    let status = guarded(error, |session| {
        // A warning that was made an error ended its call, and with it what that had left to say.
        while console::next_notice().is_some() {}
        let dialect = begin(session, request);
        // SAFETY: promised by the caller.
        let values = unsafe {
            arguments::values(request.inputs, request.input_count, dialect, &session.handles)
        };
        let outcome = call_with_host(session, &functions::all()[number], &values, wanted);
        if let Ok([Reply::Device(array)]) = outcome.as_deref() {
            describe(array, session.handles.add(array.clone()), &mut answer.array);
            answer.outputs = std::ptr::null();
            return Ok(());
        }
        send(session, with_words(outcome, wanted, |_| NO_ROOM)?).map(|root| answer.outputs = root)
    });
    answer.has_notices = console::has_notices();
    status
}

#[unsafe(no_mangle)]
extern "C" fn wm_native_describe(
    handle: &Handle,
    array: &mut wm_array,
    error: &mut wm_message,
) -> wm_status {
    guarded(error, |session| {
        session.handles.get(*handle).map(|found| describe(&found, *handle, array))
    })
}

#[unsafe(no_mangle)]
extern "C" fn wm_native_free(handle: &Handle) {
    _ = session::enter(|session| {
        session.handles.remove(*handle);
        Ok(())
    });
}
