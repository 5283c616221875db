//! The calling forms of `arrayfun`, `warpmex.map`, `reduce` and `scan`.
//!
//! `private/run_compiled.m` sends a count, that many values that describe the handles and answer
//! earlier questions, and then the user's arguments with each handle replaced by its index. The
//! first result says what it must do next, and is 0 when the call is done.

use super::{Call, Command, Replies};
use crate::engine::{Along, Array, Captured, Folding, Pause, Paused, UserCode, UserFunction};
use crate::error::{Result, error, fail, quoted};
use crate::front::mex::arguments::Argument;
use crate::front::mex::reply::Reply;
use crate::lang::{Capture, Definition, Handle, Lookups, MAX_ARRAYS};
use crate::runtime::console;

/// Of handles that capture handles.
const MAX_CAPTURE_DEPTH: usize = 32;

pub(super) const COMMANDS: &[Command] = &[
    Command::internal("arrayfun", |call| with_code(call, |call, code| map(call, code, "arrayfun"))),
    Command::internal("map", |call| with_code(call, |call, code| map(call, code, "map"))),
    Command::internal("reduce", |call| with_code(call, |call, code| fold(call, code, false))),
    Command::internal("scan", |call| with_code(call, |call, code| fold(call, code, true))),
    Command::internal("trust", |call| {
        let key = u128::from_str_radix(&call.required_text(0, "the key")?, 16).unwrap_or(0);
        call.session.functions.trust(key);
        Ok(Vec::new())
    }),
    Command::internal("console", |_| Ok(vec![host_calls()])),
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
            Some(Argument::Other(class)) => Capture::Other((*class).into()),
            Some(text @ Argument::Text(_)) => Capture::Text(text.text().unwrap_or_default()),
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

fn with_code(
    call: &mut Call,
    run: impl FnOnce(&mut Call, &mut UserCode) -> Paused<Vec<Reply>>,
) -> Replies {
    console::take_calls();
    let end = 1 + call.count(0, "the description", 0)?;
    let (functions, lookups) = Description { call, next: 1 }.read(end)?;
    let mut cache = std::mem::take(&mut call.session.functions);
    let wanted = call.wanted.saturating_sub(1);
    let mut inner = Call {
        session: call.session,
        name: call.name,
        arguments: call.arguments.get(end..).unwrap_or(&[]),
        wanted,
    };
    let outcome = run(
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

fn inputs(call: &mut Call, indices: std::ops::Range<usize>) -> Result<Vec<Array>> {
    if indices.len().max(call.wanted) > MAX_ARRAYS {
        fail!(Limit, "a function has at most {MAX_ARRAYS} inputs and as many outputs.");
    }
    if indices.is_empty() {
        fail!(Argument, "give a function and at least one array.");
    }
    indices.map(|index| call.numeric_array(index, "each input")).collect()
}

fn map(call: &mut Call, code: &mut UserCode, name: &'static str) -> Paused<Vec<Reply>> {
    let mut end = call.arguments.len();
    while end >= 2
        && let Some(option) = call.text(end - 2)
    {
        if !option.eq_ignore_ascii_case("UniformOutput")
            || call.number(end - 1, "UniformOutput")? == 0.0
        {
            Err(error!(
                Unsupported,
                "{} is not available on the device, whose results are arrays. Use gather(G) for that.",
                quoted(&option)
            ))?;
        }
        end -= 2;
    }
    let (arrays, wanted) = (inputs(call, 0..end)?, call.wanted);
    let results = call.engine()?.map(name, code, &arrays, wanted)?;
    Ok(call.like_arguments(results))
}

/// The arguments are the number of arrays, the arrays, the number of `Init` values (or -1), those
/// values, and then the other options.
fn fold(call: &mut Call, code: &mut UserCode, running: bool) -> Paused<Vec<Reply>> {
    let end = 1 + call.count(0, "the description", 0)?;
    let (arrays, init_count) = (inputs(call, 1..end)?, call.number(end, "the description")?);
    let options = end + 1 + init_count as usize;
    let mut init = Vec::new();
    for index in end + 1..options {
        let value = call.numeric_array(index, "'Init'")?;
        if value.count() != 1 {
            Err(error!(
                Size,
                "'Init' must be a single number, or a cell of them for a tuple, not {}.",
                value.shape()
            ))?;
        }
        init.push(call.engine()?.element(&value, 0)?);
    }
    let init = (init_count >= 0.0).then_some(init);
    let mut folding = Folding {
        along: Along::Default,
        init,
        mapped: code.functions.len() > 1,
        range: None,
        running,
    };
    for index in (options..call.arguments.len()).step_by(2) {
        let option = call.required_text(index, "an option's name")?;
        match option.to_lowercase().as_str() {
            "dim" => folding.along = call.along(index + 1)?,
            "range" => {
                folding.range = Some(
                    call.counts(index + 1, "'Range'", 0)?
                        .try_into()
                        .map_err(|_| error!(Argument, "'Range' is [first last]."))?,
                )
            }
            _ => Err(error!(
                Argument,
                "{} is not an option. They are 'Dim', 'Init', 'Map' and 'Range'.",
                quoted(&option)
            ))?,
        }
    }
    let results = call.engine()?.fold_with(code, &arrays, &folding)?;
    Ok(if !running && results[0].count() == 1 {
        results.into_iter().map(Reply::Host).collect()
    } else {
        call.like_arguments(results)
    })
}
