//! Any function of the table, by name.

use std::ffi::c_char;
use std::ptr::NonNull;

use super::{MAX_LISTED, list, optional_text, required, status, text};
use crate::abi::types::*;
use crate::engine::Array;
use crate::error::{Error, Helper, Result, error, fail, quoted};
use crate::functions::{self, Home, Numeric, Value};
use crate::session::Session;
use crate::types::Class;

/// Calls a public function. C has no host to help, and only arrays to take results.
pub(super) fn call(
    session: &mut Session,
    name: &str,
    arguments: &[Value],
    wanted: usize,
) -> Result<Vec<Array>> {
    let function = functions::find(name)?;
    if function.home == Home::Private {
        fail!(Argument, "{} is not a function that can be called by name.", quoted(name));
    }
    let unaided = |error: Error| {
        let remedy = match error.helper {
            Some(Helper::Host) => "Octave or MATLAB would run it on the host",
            Some(Helper::Interpreter) => "It needs the interpreter of Octave or MATLAB",
            None => return error,
        };
        let space = if error.message.is_empty() { "" } else { " " };
        error!(
            Unsupported,
            "{name}: this does not run on the device{space}{}. {remedy}.", error.message
        )
    };
    let replies = function.call(session, arguments, wanted).map_err(unaided)?;
    let arrays = replies.into_iter().map(|reply| reply.into_array(session.engine()?));
    arrays.collect::<Result<_>>().map_err(|error| error.within(name))
}

/// Calls any function of docs/functions.md by its M name, such as "mtimes", "fft" or "steermat".
/// Arguments mean what they do in M, so dimensions and indices count from 1.
///
/// - `n_out` is M's `nargout`. Each result is an array, even a single number.
/// - A 0 x 0 array of doubles is `[]`, and a function is given as text, as for `warpmex_map`.
/// - "subsref" takes the array and then its subscripts, of which the text ":" is one.
///   "subsasgn" takes the values after those, and gives a new array.
/// - A form that M would leave to the host is `WARPMEX_ERROR_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_call(
    name: *const c_char,
    n_out: usize,
    out: *mut warpmex_array,
    n_in: usize,
    r#in: *const warpmex_value,
) -> warpmex_status {
    status(|session| {
        // SAFETY: see the parent module's comment.
        let (name, given) = unsafe { (text(name, "name")?, list(n_in, r#in, "in")?) };
        if n_out > MAX_LISTED {
            fail!(Limit, "'out' has at most {MAX_LISTED} entries, not {n_out}.");
        }
        let out =
            if n_out == 0 { NonNull::dangling() } else { required(NonNull::new(out), "out")? };
        let text_of = |value: &warpmex_value| {
            // SAFETY: as above. Beside an array the field is not read, so it may hold anything.
            let text = unsafe { (value.array == 0).then(|| optional_text(value.text, "text")) };
            Ok(text.transpose()?.flatten().map(|text| (text, [1, text.len()])))
        };
        let texts = given.iter().map(text_of).collect::<Result<Vec<_>>>()?;
        let mut arguments = Vec::with_capacity(n_in);
        for (value, text) in given.iter().zip(&texts) {
            arguments.push(match text {
                Some((text, extents)) => Value::Text(Numeric {
                    dtype: Class::Uint8.into(),
                    extents,
                    data: text.as_bytes(),
                }),
                None if value.array == 0 => Value::number(&value.number),
                None => operand(session.array(value.array).map_err(|error| error.within(name))?),
            });
        }
        for (k, array) in call(session, name, &arguments, n_out)?.into_iter().enumerate() {
            // SAFETY: as above, and there are `n_out` results.
            unsafe { out.add(k).write(session.hand_out(array)) };
        }
        Ok(())
    })
}

fn operand(array: Array) -> Value<'static> {
    let is_blank = array.shape().extents() == [0, 0] && array.dtype() == Class::Double.into();
    if is_blank { Value::PLACEHOLDER } else { Value::Device(array) }
}
