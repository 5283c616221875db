//! A kernel's parameters. The compiler itself resolves their types, through `kernels/user.cuh`.

use std::fmt;

use crate::error::{Result, fail};
use crate::types::{Class, DType};

/// `warpmex::Array` keeps a parameter's place in eight bits.
const MAX_PARAMETERS: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Passing {
    Value,
    Pointer,
    /// As a `warpmex::Array`.
    Checked,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// Empty where the source does not show it.
    pub name: String,
    pub passing: Passing,
    /// Whether the kernel may write through it.
    pub written: bool,
    /// `None` for a struct or `void`, which takes the bytes of any array.
    pub dtype: Option<DType>,
    /// The size of the C++ element, which may hold several of the array's.
    pub bytes: usize,
}

/// The expression whose mangled name describes a kernel.
pub fn of_function(name: &str) -> String {
    format!("warpmex::detail::describe<warpmex::detail::Signature<decltype(&{name})>::Type>")
}

/// The same for a variable's elements.
pub fn of_variable(name: &str) -> String {
    format!("warpmex::detail::describe<warpmex::detail::Variable<decltype({name})>>")
}

fn decode(code: usize, name: String) -> Result<Parameter> {
    let (kind, lanes, bytes) = (code & 7, code >> 8 & 0xff, code >> 16);
    let integer = |signed: bool| {
        Class::ALL.into_iter().find(|class| {
            class.is_integer()
                && class.is_signed_integer() == signed
                && class.bytes() * lanes == bytes
        })
    };
    let class = match kind {
        0 => Some(Class::Double),
        1 => Some(Class::Single),
        2 | 3 => integer(kind == 2),
        4 => Some(Class::Logical),
        5 => None,
        _ => fail!(
            Unsupported,
            "parameter '{name}' is a pointer to pointers. Pass one array and index it."
        ),
    };
    Ok(Parameter {
        name,
        passing: [Passing::Value, Passing::Pointer, Passing::Checked][code >> 4 & 3],
        written: code & 8 != 0,
        dtype: class.map(|class| DType { class, complex: class.is_float() && lanes == 2 }),
        bytes,
    })
}

/// Reads the mangled form of one of the expressions above, where each code is `Ly<number>E`.
pub fn parameters(mangled: &str, names: &[String]) -> Result<Vec<Parameter>> {
    let codes: Vec<usize> =
        mangled.split("Ly").filter_map(|piece| piece.split_once('E')?.0.parse().ok()).collect();
    if codes.len() > MAX_PARAMETERS {
        fail!(Limit, "a kernel has at most {MAX_PARAMETERS} parameters, not {}.", codes.len());
    }
    // A macro or a parameter pack hides the names.
    let name = |k: usize| if names.len() == codes.len() { names[k].clone() } else { String::new() };
    codes.iter().enumerate().map(|(k, &code)| decode(code, name(k))).collect()
}

impl Parameter {
    /// For a message, given its 0-based place.
    pub fn label(&self, place: usize) -> String {
        match self.name.as_str() {
            "" => format!("parameter {}", place + 1),
            name => format!("parameter {} ('{name}')", place + 1),
        }
    }
}

/// As MATLAB's `ArgumentTypes` has it: "inout double vector".
impl fmt::Display for Parameter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let direction = if self.written { "inout" } else { "in" };
        let element = self.dtype.map_or("bytes".into(), |dtype| dtype.to_string());
        let form = if self.passing == Passing::Value { "scalar" } else { "vector" };
        write!(formatter, "{direction} {element} {form}")
    }
}
