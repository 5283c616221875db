//! The commands that the M code can give, and the state they share.

mod algebra;
mod arrays;
mod call;
mod constructors;
mod functions;
mod indexing;
mod kernels;
mod reductions;
mod rotations;
mod shapes;
mod system;
mod transforms;

use std::collections::HashMap;
use std::sync::LazyLock;

use self::call::Call;
use crate::error::{Result, fail, quoted};
use crate::front::mex::arguments::Argument;
use crate::front::mex::reply::Reply;
use crate::session::Session;

pub use self::arrays::QUERIES;

type Replies = Result<Vec<Reply>>;

pub struct Command {
    pub name: &'static str,
    /// With help, a forwarding method of this name is generated.
    pub help: Option<&'static str>,
    run: fn(&mut Call) -> Replies,
}

impl Command {
    const fn method(name: &'static str, help: &'static str, run: fn(&mut Call) -> Replies) -> Self {
        Self { name, help: Some(help), run }
    }

    /// A command that handwritten M code gives.
    const fn internal(name: &'static str, run: fn(&mut Call) -> Replies) -> Self {
        Self { name, help: None, run }
    }
}

pub fn all() -> impl Iterator<Item = &'static Command> {
    [
        algebra::COMMANDS,
        arrays::COMMANDS,
        constructors::COMMANDS,
        indexing::COMMANDS,
        kernels::COMMANDS,
        shapes::COMMANDS,
        functions::COMMANDS,
        reductions::COMMANDS,
        rotations::COMMANDS,
        system::COMMANDS,
        transforms::COMMANDS,
    ]
    .into_iter()
    .flatten()
}

/// 0 for a result on the host.
fn room_for(session: &Session, reply: &Reply) -> usize {
    if let Reply::Device(array) = reply { session.room_for(array) } else { 0 }
}

pub fn run(session: &mut Session, arguments: &[Argument]) -> Replies {
    static INDEX: LazyLock<HashMap<&str, &Command>> =
        LazyLock::new(|| all().map(|command| (command.name, command)).collect());
    match arguments {
        [Argument::Device(handle)] => {
            session.handles.remove(*handle);
            Ok(Vec::new())
        }
        [name @ Argument::Text(_), operands @ ..] => {
            let name = name.text().unwrap_or_default();
            let reply =
                arrays::direct(&mut Call { session, name: &name, arguments: operands, wanted: 1 })?;
            let room = room_for(session, &reply);
            Ok(vec![reply, room.into()])
        }
        [Argument::Numeric(wanted), name, arguments @ ..] => {
            let (name, wanted) = (
                name.text().unwrap_or_default(),
                wanted.values().map(|count| count.to_f64() as usize).sum(),
            );
            let Some(command) = INDEX.get(name.as_str()) else {
                fail!(Argument, "{} is not a command.", quoted(&name))
            };
            let mut call = Call { session, name: &name, arguments, wanted };
            let mut replies = (command.run)(&mut call).map_err(|error| call.named(error))?;
            if replies.len() < wanted {
                fail!(
                    Argument,
                    "{name}: this form gives {}, not {wanted}.",
                    if replies.len() == 1 {
                        "one output".into()
                    } else {
                        format!("{} outputs", replies.len())
                    }
                );
            }
            replies.truncate(wanted);
            replies.insert(0, Reply::numbers(replies.iter().map(|reply| room_for(session, reply))));
            Ok(replies)
        }
        _ => fail!(
            Argument,
            "the MEX file is private. Use warpArray and the functions of the warpmex package."
        ),
    }
}
