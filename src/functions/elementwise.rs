//! The entries of the elementwise functions, which `ops` declares.

use super::reply::device;
use super::{Call, Function, Place, Replies};
use crate::error::Result;
use crate::ops::{self, OPERATIONS};

/// One for each name that has no entry with more forms in `written`.
pub(super) fn functions(written: &[Function]) -> Vec<Function> {
    let mut functions: Vec<Function> = Vec::new();
    for operation in OPERATIONS {
        if written.iter().chain(&functions).all(|function| function.name != operation.name) {
            let most = 1 + usize::from(ops::find(operation.name, 2).is_some());
            let function =
                Function::new(operation.name, operation.arity..=most, operation.summary, apply);
            functions.push(function.place(Place::Fused));
        }
    }
    functions
}

fn apply(call: &mut Call) -> Replies {
    let operands = (0..call.arguments.len()).map(|index| call.operand(index));
    let (operands, name) = (operands.collect::<Result<_>>()?, call.name);
    device(call.engine()?.apply_to(name, operands))
}
