//! How M runs `arrayfun`, `warpmex.map`, `reduce` and `scan` with a function handle.
//!
//! `private/run_compiled.m` sends the function's name, a count, that many values that describe the
//! handles and answer earlier questions, and then the user's arguments after the first handle. The
//! first result says what it must do next, and is 0 when the call is done.

use super::Reply;
use super::Value;
use super::{Call, Function, MANY, Replies};
use crate::engine::{Captured, Pause, UserCode, UserFunction};
use crate::error::{Result, fail};
use crate::lang::{Capture, Definition, Handle, Lookups};
use crate::runtime::console;

/// Of handles that capture handles.
const MAX_CAPTURE_DEPTH: usize = 32;

pub(super) const FUNCTIONS: &[Function] = &[
    Function::private("described", 2..=MANY, with_description),
    Function::private("trust", 1..=1, |call| {
        let key = u128::from_str_radix(&call.required_text(0, "the key")?, 16).unwrap_or(0);
        call.session.functions.trust(key);
        Ok(Vec::new())
    }),
    Function::private("console", 0..=0, |_| Ok(vec![host_calls()])),
];

/// What the function printed or raised, each as a cell of a function's name and its arguments.
fn host_calls() -> Reply {
    let argument = |argument| match argument {
        console::Argument::Text(text) => Reply::Text(text),
        console::Argument::Value(value) => value.into(),
    };
    let call = |call: console::HostCall| {
        Reply::Cell(
            [call.function.into()]
                .into_iter()
                .chain(call.arguments.into_iter().map(argument))
                .collect(),
        )
    };
    Reply::Cell(console::take_calls().into_iter().map(call).collect())
}

/// Reads the description, from its first value on.
struct Description<'c, 'a> {
    call: &'c mut Call<'a>,
    next: usize,
}

impl Description<'_, '_> {
    fn take(&mut self) -> usize {
        self.next += 1;
        self.next - 1
    }

    fn text(&mut self) -> Result<String> {
        let index = self.take();
        self.call.required_text(index, "the description")
    }

    fn definition(&mut self) -> Result<Definition> {
        Ok(match (self.text()?.as_str(), self.text()?) {
            ("builtin", _) => Definition::Builtin,
            ("file", path) => Definition::File(path.into()),
            ("text", text) => Definition::Text(text),
            _ => Definition::Missing,
        })
    }

    /// A name and its definition; or a text, a count, and that many names and values.
    fn handle(&mut self, captured: &mut Captured, depth: usize) -> Result<Handle> {
        let text = self.text()?;
        if !text.starts_with('@') {
            return Ok(Handle::Named { name: text, definition: self.definition()? });
        }
        if depth > MAX_CAPTURE_DEPTH {
            fail!(Limit, "handles capture each other more than {MAX_CAPTURE_DEPTH} deep.");
        }
        let index = self.take();
        let captures = (0..self.call.count(index, "the description", 0)?)
            .map(|_| self.capture(captured, depth));
        Ok(Handle::Anonymous { text, captures: captures.collect::<Result<_>>()? })
    }

    fn capture(&mut self, captured: &mut Captured, depth: usize) -> Result<(String, Capture)> {
        let name = self.text()?;
        if let Some(name) = name.strip_prefix('@') {
            return Ok((name.into(), Capture::Function(self.handle(captured, depth + 1)?)));
        }
        let index = self.take();
        let capture = match self.call.arguments.get(index) {
            Some(value) if let Some(class) = value.foreign_class() => Capture::Other(class.into()),
            Some(text @ Value::Text(_)) => Capture::Text(text.text().unwrap_or_default()),
            _ => {
                let array = self.call.array(index)?;
                self.call.engine()?.capture(array, captured)?
            }
        };
        Ok((name, capture))
    }

    fn read(&mut self, end: usize) -> Result<(Vec<UserFunction>, Lookups)> {
        let (mut functions, mut lookups) = (Vec::new(), Lookups::default());
        while self.next < end {
            match self.text()?.as_str() {
                "function" => {
                    let mut captured = Captured::default();
                    functions
                        .push(UserFunction { handle: self.handle(&mut captured, 0)?, captured });
                }
                "caller" => lookups.callers.push(self.text()?.into()),
                _ => _ = lookups.definitions.insert(self.text()?, self.definition()?),
            }
        }
        Ok((functions, lookups))
    }
}

fn with_description(call: &mut Call) -> Replies {
    call.name = super::find(&call.required_text(0, "the function's name")?)?.name;
    console::take_calls();
    let end = 2 + call.count(1, "the description", 0)?;
    let (functions, lookups) = Description { call, next: 2 }.read(end)?;
    let mut cache = std::mem::take(&mut call.session.functions);
    let wanted = call.wanted.saturating_sub(1);
    let mut inner = Call {
        session: call.session,
        name: call.name,
        arguments: call.arguments.get(end..).unwrap_or(&[]),
        wanted,
    };
    let outcome = super::user::run(
        &mut inner,
        &mut UserCode { functions: &functions, lookups: &lookups, cache: &mut cache },
    );
    call.session.functions = cache;
    let request = match outcome {
        Ok(results) if results.len() < wanted => {
            fail!(Argument, "it gives {} outputs here, not {wanted}.", results.len())
        }
        Ok(results) => {
            let status = if console::has_calls() {
                Reply::Cell(vec!["print".into(), host_calls()])
            } else {
                0.0.into()
            };
            return Ok([status].into_iter().chain(results).collect());
        }
        Err(Pause::Failed(error)) => return Err(error),
        Err(Pause::Resolve(names)) => {
            vec!["resolve".into(), Reply::Cell(names.into_iter().map(Reply::Text).collect())]
        }
        Err(Pause::Check { function, key, probes }) => {
            let cell = |values: Vec<_>| Reply::Cell(values.into_iter().map(Reply::from).collect());
            let probes =
                probes.into_iter().map(|probe| Reply::Cell(probe.map(cell).into())).collect();
            vec![
                "check".into(),
                Reply::Cell(probes),
                (function + 1).into(),
                Reply::Text(format!("{key:x}")),
            ]
        }
    };
    Ok([Reply::Cell(request)].into_iter().chain((0..wanted).map(|_| 0.0.into())).collect())
}
