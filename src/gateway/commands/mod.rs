//! The commands that the M code can give, and the state they share.

mod algebra;
mod arrays;
mod call;
mod constructors;
mod functions;
mod indexing;
mod reductions;
mod rotations;
mod shapes;
mod system;
mod transforms;

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use self::call::Call;
use super::arguments::Argument;
use super::handles::Handles;
use super::reply::Reply;
use crate::engine::{Engine, Functions};
use crate::error::{Result, fail, quoted};
use crate::types::Dialect;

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

pub struct Session {
    dialect: Dialect,
    /// Opened on first use, so that a setting can come first.
    engine: Option<Engine>,
    pub handles: Handles,
    functions: Functions,
    /// What has been warned about, since each warning comes once.
    warned: HashSet<String>,
    single_assignments: usize,
}

impl Session {
    pub fn new(dialect: Dialect) -> Self {
        Self {
            dialect,
            engine: None,
            handles: Handles::new(),
            functions: Functions::default(),
            warned: HashSet::new(),
            single_assignments: 0,
        }
    }

    pub fn engine(&mut self) -> Result<&Engine> {
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => Engine::from_environment(self.dialect)?,
        };
        Ok(self.engine.insert(engine))
    }

    pub fn run(&mut self, arguments: &[Argument]) -> Replies {
        static INDEX: LazyLock<HashMap<&str, &Command>> =
            LazyLock::new(|| all().map(|command| (command.name, command)).collect());
        match arguments {
            [Argument::Device(handle)] => {
                self.handles.remove(*handle);
                Ok(Vec::new())
            }
            [name @ Argument::Text(_), operands @ ..] => {
                let name = name.text().unwrap_or_default();
                Ok(vec![arrays::direct(&mut Call {
                    session: self,
                    name: &name,
                    arguments: operands,
                    wanted: 1,
                })?])
            }
            [Argument::Numeric(wanted), name, arguments @ ..] => {
                let (name, wanted) = (
                    name.text().unwrap_or_default(),
                    wanted.values().map(|count| count.to_f64() as usize).sum(),
                );
                let Some(command) = INDEX.get(name.as_str()) else {
                    fail!(Argument, "{} is not a command.", quoted(&name))
                };
                let mut call = Call { session: self, name: &name, arguments, wanted };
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
                replies.insert(
                    0,
                    Reply::flags(replies.iter().map(|reply| matches!(reply, Reply::Device(_)))),
                );
                Ok(replies)
            }
            _ => fail!(
                Argument,
                "the MEX file is private. Use warpArray and the functions of the warpmex package."
            ),
        }
    }
}
