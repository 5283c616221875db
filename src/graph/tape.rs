//! The structure of a fused expression. It leads to a program, which is written only once.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

use super::Formula;
use crate::error::Result;
use crate::ir::{Builder, Program, Val};
use crate::ops::{Num, Operation};
use crate::runtime::memo::Memo;
use crate::types::{Class, DType, Dialect};

/// An earlier term, by its place on the tape.
pub(super) type Place = u16;

/// A function that is compared by its address.
#[derive(Clone, Copy)]
pub(super) enum Function {
    Operation(&'static Operation, Dialect),
    Formula(Formula),
}

impl Function {
    fn identity(self) -> (usize, Option<Dialect>) {
        match self {
            Self::Operation(operation, dialect) => {
                (std::ptr::from_ref(operation).addr(), Some(dialect))
            }
            Self::Formula(formula) => (formula as usize, None),
        }
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Function {}

impl Hash for Function {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.identity().0.hash(hasher);
    }
}

/// Inputs, uniforms and tables are numbered in the order of their terms.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Term {
    Input(DType),
    Uniform(DType),
    Apply(Function, SmallVec<[Place; 8]>),
    /// An element of a table, at a position.
    Load(DType, Place),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Tape {
    pub terms: Vec<Term>,
    pub results: SmallVec<[Place; 8]>,
}

/// An element of a table of this type.
pub fn load(dtype: DType, table: usize, position: Val) -> Num {
    Num::from_parts(dtype, |part| {
        position.builder().load(dtype.class, table, part_index(dtype, position, part))
    })
}

pub fn store<'b>(table: usize, position: Val<'b>, value: Num<'b>) {
    for (part, half) in value.parts().enumerate() {
        let index = part_index(value.dtype(), position, part);
        position.builder().store(crate::ir::Write::Plain, table, index, half);
    }
}

fn part_index(dtype: DType, position: Val, part: usize) -> Val {
    if dtype.complex { position.to(Class::Uint64) << 1.0 | part as f64 } else { position }
}

impl Tape {
    pub fn push(&mut self, term: Term) -> Place {
        self.terms.push(term);
        Place::try_from(self.terms.len() - 1).expect("fusion has limits")
    }

    pub fn program(&self) -> Result<Arc<Program>> {
        static KNOWN: Memo<Tape, Arc<Program>> = Memo::new();
        KNOWN.get_or(self, || self.lower().map(Arc::new))
    }

    fn lower(&self) -> Result<Program> {
        let builder = Builder::default();
        let mut values: Vec<Num> = Vec::new();
        let (mut uniforms, mut tables) = (0.., 0..);
        for term in &self.terms {
            let at = |place: &Place| values[usize::from(*place)];
            values.push(match term {
                Term::Input(dtype) => Num::parameter(&builder, *dtype),
                Term::Uniform(dtype) => Num::from_parts(*dtype, |_| {
                    builder.uniform(dtype.class, uniforms.next().unwrap_or(0))
                }),
                Term::Load(dtype, place) => load(*dtype, tables.next().unwrap_or(0), at(place).re),
                Term::Apply(function, places) => {
                    let operands: Vec<Num> = places.iter().map(at).collect();
                    match function {
                        Function::Operation(operation, dialect) => {
                            operation.lower(&operands, *dialect)?
                        }
                        Function::Formula(formula) => formula(&operands),
                    }
                }
            });
        }
        let results = self.results.iter().flat_map(|&place| values[usize::from(place)].parts());
        Ok(builder.finish(&results.collect::<Vec<_>>()))
    }
}
