//! What M asks of the MEX file, and the `words` with which it answers.
//!
//! - `[result, words] = warpmex(name, a, ...)` calls a function for one result.
//! - `[words, ...] = warpmex(nargout, name, a, ...)` calls it for any number.
//!
//! `words` has a number for each result. For a handle it is the room to keep for `saveobj`, which
//! is at least 2. The constants below are its other values.

use crate::error::{Error, Helper, Result, fail};
use crate::functions::{self, Reply, Value};
use crate::session::{EMPTY, Octave, Session};
use crate::types::{Class, Scalar};

const ON_HOST: f64 = 0.0;
/// The host drops an imaginary part that is all zero, so M puts it back.
const COMPLEX_ON_HOST: f64 = 1.0;
/// There is no result, and `private/declined.m` finishes the call.
const FOR_THE_HOST: f64 = -1.0;
const FOR_THE_INTERPRETER: f64 = -2.0;

pub fn answer(session: &mut Session, request: &[Value]) -> Result<Vec<Reply>> {
    match request {
        [name @ Value::Text(_), arguments @ ..] => {
            let (words, mut replies) = call(session, name, arguments, 1)?;
            replies.push(words);
            Ok(replies)
        }
        [Value::Host(wanted), name, arguments @ ..] => {
            let wanted = wanted.values().map(|count| count.to_f64() as usize).sum();
            let (words, mut replies) = call(session, name, arguments, wanted)?;
            replies.insert(0, words);
            Ok(replies)
        }
        _ => fail!(
            Argument,
            "the MEX file is private. Use warpArray and the functions of the warpmex package."
        ),
    }
}

fn call(
    session: &mut Session,
    name: &Value,
    arguments: &[Value],
    wanted: usize,
) -> Result<(Reply, Vec<Reply>)> {
    let row =
        |words: Vec<f64>| Reply::Row(Class::Double.into(), bytemuck::cast_slice(&words).into());
    let outcome = match name.text().unwrap_or_default().as_str() {
        "octave" => Ok(meet_octave(session, arguments)),
        "plugins" => {
            let address = &raw const crate::front::c::TABLE as u64;
            Ok(vec![Scalar::from_bits(Class::Uint64, address).into()])
        }
        name => {
            let function = functions::find(name)?;
            let outcome = function.call(session, arguments, wanted);
            if let Err(Error { helper: Some(Helper::Host), message: form, .. }) = &outcome {
                functions::allow_fallback(function.name, form)?;
            }
            outcome
        }
    };
    match outcome {
        Ok(replies) => {
            Ok((row(replies.iter().map(|reply| words(session, reply)).collect()), replies))
        }
        Err(Error { helper: Some(helper), .. }) => {
            let word = if helper == Helper::Host { FOR_THE_HOST } else { FOR_THE_INTERPRETER };
            Ok((row(vec![word; wanted]), (0..wanted).map(|_| 0.0.into()).collect()))
        }
        Err(error) => Err(error),
    }
}

fn words(session: &Session, reply: &Reply) -> f64 {
    match reply {
        Reply::Device(array) => session.room_for(array) as f64,
        Reply::Gathered(array) if array.dtype().complex => COMPLEX_ON_HOST,
        _ => ON_HOST,
    }
}

/// Takes Octave's major version and whether its ranges are lazy, and gives the empty array's handle.
fn meet_octave(session: &mut Session, arguments: &[Value]) -> Vec<Reply> {
    if let [Value::Host(version), Value::Host(lazy)] = arguments {
        let [version, lazy] =
            [version, lazy].map(|host| host.values().map(Scalar::to_f64).sum::<f64>());
        session.octave = Some(Octave { version: version as usize, has_lazy_ranges: lazy != 0.0 });
    }
    vec![Reply::handle(EMPTY)]
}
