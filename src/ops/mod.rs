//! The host's elementwise functions, with its class rules, written once as programs.

pub mod arithmetic;
mod bessel;
mod bits;
pub mod compare;
pub mod complex;
mod constants;
pub mod divisors;
mod maths;
mod number;
pub mod power;
pub mod random;
pub mod special;
mod table;
pub mod wide;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use number::{Local, Num};
pub use table::OPERATIONS;

use crate::error::{ErrorKind, Result, fail, quoted};
use crate::ir::{Builder, Val};
use crate::runtime::memo::Memo;
use crate::types::{DType, Dialect, Scalar};

/// An elementwise function of one or two operands.
pub struct Operation {
    pub name: &'static str,
    pub arity: usize,
    /// The first line of its help.
    pub summary: &'static str,
    lower: for<'b> fn(&Call<'b>) -> Result<Num<'b>>,
    /// Whether no element can fail, given that the last operand is this number.
    pub is_safe_with: fn(Scalar) -> bool,
}

/// One use of an operation. With one operand, `y` repeats `x`.
struct Call<'b> {
    name: &'static str,
    dialect: Dialect,
    x: Num<'b>,
    y: Num<'b>,
}

/// What an operation does with operands of given types.
#[derive(Clone, Copy)]
pub struct Typing {
    pub result: DType,
    pub can_fail: bool,
    pub weight: usize,
}

impl Typing {
    /// Found by writing the function out once for these types.
    pub fn of(
        operands: &[DType],
        write: impl for<'b> FnOnce(&[Num<'b>]) -> Result<Num<'b>>,
    ) -> Result<Self> {
        let builder = Builder::default();
        let operands: Vec<Num> =
            operands.iter().map(|&dtype| Num::parameter(&builder, dtype)).collect();
        let result = write(&operands)?.dtype();
        let program = builder.finish(&[]);
        Ok(Self { result, can_fail: program.can_fail(), weight: program.weight })
    }
}

pub fn find(name: &str, arity: usize) -> Option<&'static Operation> {
    static INDEX: LazyLock<FxHashMap<&str, [Option<&Operation>; 2]>> = LazyLock::new(|| {
        let mut index = FxHashMap::<_, [_; 2]>::default();
        for operation in OPERATIONS {
            index.entry(operation.name).or_default()[operation.arity - 1] = Some(operation);
        }
        index
    });
    *INDEX.get(name)?.get(arity.checked_sub(1)?)?
}

pub fn named(name: &str, arity: usize) -> Result<&'static Operation> {
    match find(name, arity) {
        Some(operation) => Ok(operation),
        None => fail!(Argument, "{} does not take {arity} arguments on the device.", quoted(name)),
    }
}

impl Operation {
    /// Writes the operation into the operands' program.
    pub fn lower<'b>(&self, operands: &[Num<'b>], dialect: Dialect) -> Result<Num<'b>> {
        let call = Call { name: self.name, dialect, x: operands[0], y: operands[self.arity - 1] };
        (self.lower)(&call).map_err(|error| error.within(self.name))
    }

    pub fn typing(&'static self, operands: &[DType], dialect: Dialect) -> Result<Typing> {
        static KNOWN: Memo<(usize, [DType; 2], Dialect), Typing> = Memo::new();
        let key =
            (std::ptr::from_ref(self).addr(), [operands[0], operands[self.arity - 1]], dialect);
        KNOWN.get_or(&key, || {
            Typing::of(&operands[..self.arity], |operands| self.lower(operands, dialect))
        })
    }
}

impl<'b> Call<'b> {
    /// Both operands, which must be real.
    fn reals(&self) -> Result<(Val<'b>, Val<'b>)> {
        if self.x.im.or(self.y.im).is_some() {
            fail!(Type, "complex values are not accepted. Take real() or abs() first.");
        }
        Ok((self.x.re, self.y.re))
    }

    /// Raises `warpmex:domain` where a real argument would give a complex result.
    fn refuse_complex_result(&self, outside: Val<'b>, argument: Val<'b>) {
        let message = format!(
            "{}: the result for {{}} is complex, but the array is real. Pass complex(x) to allow that.",
            self.name
        );
        argument.builder().fail_if(outside, ErrorKind::Domain, &message, &[argument]);
    }
}
