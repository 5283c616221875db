//! The Rust side of the MEX file: it decodes a request, runs a command and prepares the reply.
//!
//! The M code calls it in three ways:
//! - `warpmex(handle)` frees an array.
//! - `warpmex(name, a, ...)` is an elementwise operation or a query, with one result.
//! - `[on_device, ...] = warpmex(nargout, name, ...)` is any other command; `on_device` marks the
//!   results that are handles.

mod arguments;
pub mod catalogue;
mod commands;
mod handles;
pub mod methods;
mod reply;
mod shim;

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Once, OnceLock};

use parking_lot::Mutex;

use self::arguments::Argument;
use self::commands::Session;
use self::reply::Encoded;
use self::shim::*;
use crate::error::{Error, ErrorKind, Result, error};
use crate::runtime::{console, watch};
use crate::types::Dialect;

/// Octave 10 refuses a MEX file without this.
#[unsafe(no_mangle)]
pub static __octave_mex_soversion__: i32 = 1;
/// Asks Octave for complex arrays as they are stored, without a copy.
#[unsafe(no_mangle)]
pub static __mx_has_interleaved_complex__: i32 = 1;

static SESSION: Mutex<Option<Session>> = Mutex::new(None);

thread_local! {
    /// The reply that the shim is turning into host arrays.
    static IN_FLIGHT: RefCell<Option<Box<Encoded>>> = const { RefCell::new(None) };
}

fn write_text(target: &mut [c_char], text: &str) {
    let text = &text[..text.floor_char_boundary(target.len() - 1)];
    let bytes = text.bytes().map(|byte| if byte == 0 { b' ' } else { byte }).chain([0]);
    target.iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte as c_char);
}

fn write_message(target: &mut wm_message, identifier: &str, text: &str) {
    write_text(&mut target.identifier, identifier);
    write_text(&mut target.text, text);
}

/// Runs `work` so that no panic escapes, and describes its failure.
fn guarded(message: &mut wm_message, work: impl FnOnce() -> Result<()>) -> wm_status {
    static QUIET: Once = Once::new();
    QUIET.call_once(|| panic::set_hook(Box::new(|panic| console::set_log(panic.to_string()))));
    let bug = |_| {
        Err(error!(
            Internal,
            "a fault in warpmex itself; your arrays are safe.\nPlease report what warpmex.lastlog() shows."
        ))
    };
    let Err(Error { kind, message: text }) =
        panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(bug)
    else {
        return WM_OK;
    };
    write_message(message, kind.identifier(), &text);
    if kind == ErrorKind::Interrupted { WM_INTERRUPTED } else { WM_FAILED }
}

fn listen_for_interrupts(request: &wm_request) {
    static HOST: OnceLock<Option<unsafe extern "C" fn() -> bool>> = OnceLock::new();
    HOST.get_or_init(|| request.interrupted);
    watch::listen_to(|| {
        // SAFETY: the shim's function only reads a flag, from any thread.
        HOST.get().copied().flatten().is_some_and(|interrupted| unsafe { interrupted() })
    });
}

/// # Safety
/// The request describes live host arrays, as `shim.h` says.
#[unsafe(no_mangle)]
unsafe extern "C" fn wm_dispatch(
    request: &wm_request,
    outputs: &mut *const wm_output,
    error: &mut wm_message,
) -> wm_status {
    guarded(error, || {
        listen_for_interrupts(request);
        let dialect = if request.is_matlab { Dialect::Matlab } else { Dialect::Octave };
        let mut session = SESSION.lock();
        let session = session.get_or_insert_with(|| Session::new(dialect));
        if let Some(undelivered) = IN_FLIGHT.take() {
            undelivered.handles().iter().for_each(|&handle| session.handles.remove(handle));
        }
        // SAFETY: promised by the caller.
        let arguments = unsafe {
            std::slice::from_raw_parts(request.inputs, request.input_count)
                .iter()
                .map(|input| Argument::new(input, dialect))
        };
        let replies = session.run(&arguments.collect::<Vec<_>>())?;
        let encoded = Encoded::new(replies, session)?;
        *outputs = encoded.root();
        IN_FLIGHT.set(Some(encoded));
        Ok(())
    })
}

/// # Safety
/// `output` is part of the reply in flight, and `target` has room for its bytes.
#[unsafe(no_mangle)]
unsafe extern "C" fn wm_fill(
    output: &wm_output,
    target: *mut c_void,
    error: &mut wm_message,
) -> wm_status {
    guarded(error, || {
        let mut session = SESSION.lock();
        let session =
            session.as_mut().ok_or_else(|| error!(Internal, "no call is in progress."))?;
        // SAFETY: promised by the caller.
        unsafe { reply::fill(session.engine()?, output, target.cast()) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn wm_next_warning(message: &mut wm_message) -> bool {
    console::next_warning()
        .map(|warning| write_message(message, warning.identifier, &warning.message))
        .is_some()
}

#[unsafe(no_mangle)]
extern "C" fn wm_finish() {
    IN_FLIGHT.take();
}
