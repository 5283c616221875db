//! Text on its way to the user. Rust never calls the host, so it waits here for the shim.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::types::Scalar;

/// A call that a user's function made on the device, for the M side to repeat on the host.
pub struct HostCall {
    pub function: &'static str,
    pub arguments: Vec<Argument>,
}

pub enum Argument {
    Text(String),
    Value(Scalar),
}

/// A warning or, with no identifier, text to print.
pub struct Notice {
    pub identifier: String,
    pub message: String,
}

/// The shim passes on this much text at a time.
const PRINTED_BYTES: usize = 2000;

static NOTICES: Mutex<VecDeque<Notice>> = Mutex::new(VecDeque::new());
static CALLS: Mutex<Vec<HostCall>> = Mutex::new(Vec::new());
static LOG: Mutex<String> = Mutex::new(String::new());

pub fn warn(identifier: &str, message: String) {
    NOTICES.lock().push_back(Notice { identifier: identifier.into(), message });
}

pub fn print(mut text: &str) {
    while !text.is_empty() {
        let piece;
        (piece, text) = text.split_at(text.floor_char_boundary(PRINTED_BYTES));
        warn("", piece.into());
    }
}

pub fn next_notice() -> Option<Notice> {
    NOTICES.lock().pop_front()
}

pub fn queue_call(call: HostCall) {
    CALLS.lock().push(call);
}

pub fn has_calls() -> bool {
    !CALLS.lock().is_empty()
}

pub fn take_calls() -> Vec<HostCall> {
    std::mem::take(&mut CALLS.lock())
}

/// Keeps text that is too long for a message, for `warpmex.lastlog`.
pub fn set_log(text: String) {
    *LOG.lock() = text;
}

pub fn log() -> String {
    LOG.lock().clone()
}

pub fn has_notices() -> bool {
    !NOTICES.lock().is_empty()
}
