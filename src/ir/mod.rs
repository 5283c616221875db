//! The one program form that both back ends run: typed operations on one element, with locals,
//! branches and loops. Every value is real; `ops` splits complex ones into their parts.

mod builder;
mod integer;
mod join;
pub mod lanes;
mod libmvec;
mod primitive;
mod prune;
mod special;
mod value;

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

pub use builder::{Builder, Var};
pub use primitive::Primitive;
pub use prune::walk;
pub use value::{Operand, Val};

use crate::error::ErrorKind;
use crate::types::{Class, DType};

/// The most values that one [`Statement::Report`] carries.
pub const MAX_REPORTED: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(pub usize);

/// Where a register's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Parameter,
    Constant(u64),
    /// An argument of the launch: the same for every element, and no part of the compiled code.
    Uniform(usize),
    /// Written once, and read only inside the block that writes it.
    Temporary,
    /// Written by [`Statement::Assign`], which is how a value leaves a block.
    Local,
}

#[derive(Clone, Copy, Debug, Hash)]
pub struct Register {
    pub class: Class,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Repeat {
    Once,
    /// A loop of ours, known to end soon.
    Bounded,
    /// A loop that must watch for Ctrl-C.
    Unbounded,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Write {
    /// No other element may write the same place.
    Plain,
    /// Keeps the greater `uint64`, atomically.
    Greatest,
    /// Adds to a 64-bit integer, atomically. It wraps around.
    Add,
}

#[derive(Clone, Debug, Hash)]
pub enum Statement {
    /// Writes a value, the second operand, to a table at the first. Past the end it does nothing.
    Store {
        write: Write,
        table: usize,
        operands: [Reg; 2],
    },
    Apply {
        target: Reg,
        primitive: Primitive,
        operands: Vec<Reg>,
    },
    /// Converts as the host does: to an integer it rounds and saturates, and NaN becomes 0.
    Cast {
        target: Reg,
        source: Reg,
    },
    Assign {
        target: Reg,
        source: Reg,
    },
    /// Reads a table at a `uint64` index. Past the end it gives 0.
    Load {
        target: Reg,
        table: usize,
        index: Reg,
    },
    If {
        condition: Reg,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    Block {
        label: Label,
        repeat: Repeat,
        body: Vec<Statement>,
    },
    /// Goes on after the enclosing block with this label.
    Exit(Label),
    /// Sends values to the host. If the site is an error, this element goes no further.
    Report {
        site: usize,
        values: Vec<Reg>,
    },
}

/// A place in a program that reports to the host.
#[derive(Clone, Debug, Hash)]
pub struct Site {
    /// `None` for output that is only printed.
    pub error: Option<ErrorKind>,
    /// The host function that formats it. Without one, the pieces are joined into the message.
    pub formatter: Option<&'static str>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Hash)]
pub enum Piece {
    Text(String),
    /// Takes the next value of the report, or two if it is complex.
    Value(DType),
}

/// A function of one element.
#[derive(Debug, Default, Hash)]
pub struct Program {
    pub registers: Vec<Register>,
    pub parameters: Vec<Reg>,
    pub results: Vec<Reg>,
    pub body: Vec<Statement>,
    pub sites: Vec<Site>,
    pub labels: usize,
    /// A rough count of machine instructions, which decides how far kernels unroll.
    pub weight: usize,
    pub may_not_end: bool,
    /// Equal for equal programs: the key of every cache of compiled code.
    pub fingerprint: u128,
}

impl Program {
    pub fn class(&self, reg: Reg) -> Class {
        self.registers[reg.0].class
    }

    pub fn result_classes(&self) -> Vec<Class> {
        self.results.iter().map(|&reg| self.class(reg)).collect()
    }

    /// The primitive and its class, if all it does is apply that to its two parameters in order.
    pub fn as_primitive(&self) -> Option<(Primitive, Class)> {
        self.as_primitives().filter(|each| each.len() == 1).map(|each| each[0])
    }

    /// As [`Program::as_primitive`], for any number of such programs side by side.
    pub fn as_primitives(&self) -> Option<SmallVec<[(Primitive, Class); 4]>> {
        let count = self.results.len();
        let primitive = |(k, statement): (usize, &Statement)| {
            let Statement::Apply { target, primitive, operands } = statement else { return None };
            (*target == self.results[k]
                && *operands == [self.parameters[k], self.parameters[count + k]])
            .then(|| (*primitive, self.class(*target)))
        };
        let fits = self.body.len() == count && self.parameters.len() == 2 * count;
        fits.then(|| self.body.iter().enumerate().map(primitive).collect())?
    }

    pub fn stores_in(&self, table: usize) -> bool {
        let mut stores = false;
        walk(&self.body, &mut |statement| {
            stores |= matches!(statement, Statement::Store { table: own, .. } if *own == table);
        });
        stores
    }

    /// Whether it adds to a table, and does nothing else with it.
    pub fn only_adds_to(&self, table: usize) -> bool {
        let (mut adds, mut does_more) = (false, false);
        walk(&self.body, &mut |statement| match statement {
            Statement::Store { write: Write::Add, table: own, .. } => adds |= *own == table,
            Statement::Store { table: own, .. } | Statement::Load { table: own, .. } => {
                does_more |= *own == table;
            }
            _ => {}
        });
        adds && !does_more
    }

    pub fn can_fail(&self) -> bool {
        self.sites.iter().any(|site| site.error.is_some())
    }

    pub fn prints(&self) -> bool {
        self.sites.iter().any(|site| site.error.is_none())
    }
}

/// A 128-bit hash, wide enough to stand for the value itself.
pub fn fingerprint(value: &impl Hash) -> u128 {
    /// Hashing one run of bytes is several times faster than hashing many small fields.
    struct Bytes(Vec<u8>);
    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            xxhash_rust::xxh3::xxh3_64(&self.0)
        }
    }
    let mut bytes = Bytes(Vec::with_capacity(1000));
    value.hash(&mut bytes);
    xxhash_rust::xxh3::xxh3_128(&bytes.0)
}
