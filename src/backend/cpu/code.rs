//! Prepares a program for the interpreter: picks each loop and gives registers their slots.

use std::fmt::Write as _;

use crate::ir::lanes::{self, Loop};
use crate::ir::{Origin, Program, Reg, Repeat, Statement, Write, walk};
use crate::types::Class;

/// A slot holds one register's values for a whole chunk.
pub type Slot = usize;

pub enum Instruction {
    Apply { run: Loop, target: Slot, operands: [Slot; 3] },
    Assign { bytes: usize, target: Slot, source: Slot },
    Load { target: Slot, table: usize, index: Slot },
    If { condition: Slot, then: Vec<Instruction>, otherwise: Vec<Instruction> },
    Block { label: usize, repeat: Repeat, body: Vec<Instruction> },
    Store { write: Write, table: usize, operands: [Slot; 2] },
    Exit(usize),
    Report { site: usize, values: Vec<(Slot, Class)> },
}

#[derive(Default)]
pub struct Code {
    pub slots: usize,
    pub parameters: Vec<Slot>,
    pub results: Vec<Slot>,
    /// Constants and uniforms.
    pub fills: Vec<(Slot, Class, Origin)>,
    /// What depends on those alone, and so runs once and not for each chunk.
    pub setup: Vec<Instruction>,
    pub body: Vec<Instruction>,
    pub listing: String,
}

struct Compiler<'p> {
    program: &'p Program,
    code: Code,
    slot: Vec<Slot>,
    /// How many reads of each register are still to be compiled.
    reads: Vec<usize>,
    invariant: Vec<bool>,
    /// Whether the program may change a table that it reads.
    stores: bool,
    /// The number of loops around each register's definition.
    depth: Vec<usize>,
    /// For each open loop, slots that are dead once it ends.
    dead_after_loop: Vec<Vec<Slot>>,
    spare: Vec<Slot>,
}

impl Code {
    pub fn new(program: &Program) -> Self {
        let count = program.registers.len();
        let mut compiler = Compiler {
            program,
            code: Code::default(),
            slot: vec![0; count],
            reads: vec![0; count],
            invariant: vec![false; count],
            stores: false,
            depth: vec![0; count],
            dead_after_loop: Vec::new(),
            spare: Vec::new(),
        };
        walk(&program.body, &mut |statement| {
            compiler.stores |= matches!(statement, Statement::Store { .. });
            statement.registers().1.iter().for_each(|reg| compiler.reads[reg.0] += 1)
        });
        program.results.iter().for_each(|reg| compiler.reads[reg.0] += 1);
        for (index, register) in program.registers.iter().enumerate() {
            let unused = compiler.reads[index] == 0
                && matches!(register.origin, Origin::Constant(_) | Origin::Uniform(_));
            if register.origin == Origin::Temporary || unused {
                continue;
            }
            compiler.slot[index] = compiler.fresh_slot();
            if matches!(register.origin, Origin::Constant(_) | Origin::Uniform(_)) {
                compiler.invariant[index] = true;
                compiler.code.fills.push((compiler.slot[index], register.class, register.origin));
            }
        }
        let body = compiler.block(&program.body);
        let slots = |regs: &[Reg]| regs.iter().map(|reg| compiler.slot[reg.0]).collect();
        Code {
            parameters: slots(&program.parameters),
            results: slots(&program.results),
            body,
            ..compiler.code
        }
    }
}

impl Compiler<'_> {
    fn fresh_slot(&mut self) -> Slot {
        self.code.slots += 1;
        self.code.slots - 1
    }

    /// Gives a temporary its slot. Operands are released afterwards, so they never share it.
    fn define(&mut self, reg: Reg, invariant: bool) -> Slot {
        let reused = if invariant { None } else { self.spare.pop() };
        self.slot[reg.0] = reused.unwrap_or_else(|| self.fresh_slot());
        self.invariant[reg.0] = invariant;
        self.depth[reg.0] = self.dead_after_loop.len();
        self.slot[reg.0]
    }

    fn read(&mut self, reg: Reg) -> Slot {
        self.reads[reg.0] -= 1;
        let temporary = self.program.registers[reg.0].origin == Origin::Temporary;
        if self.reads[reg.0] == 0 && temporary && !self.invariant[reg.0] {
            // A value from outside a loop is read again on the next turn.
            self.dead_after_loop
                .get_mut(self.depth[reg.0])
                .unwrap_or(&mut self.spare)
                .push(self.slot[reg.0]);
        }
        self.slot[reg.0]
    }

    fn apply(
        &mut self,
        name: String,
        run: Loop,
        target: Reg,
        operands: &[Reg],
    ) -> Option<Instruction> {
        let invariant = operands.iter().all(|reg| self.invariant[reg.0]);
        let slot = self.define(target, invariant);
        let read: Vec<Slot> = operands.iter().map(|&reg| self.read(reg)).collect();
        _ = writeln!(self.code.listing, "{slot}: {} = {name}{read:?}", self.program.class(target));
        let instruction = Instruction::Apply {
            run,
            target: slot,
            operands: [0, 1, 2].map(|k| read[k % read.len()]),
        };
        self.unless_hoisted(instruction, invariant)
    }

    fn unless_hoisted(&mut self, instruction: Instruction, invariant: bool) -> Option<Instruction> {
        if invariant {
            self.code.setup.push(instruction);
            return None;
        }
        Some(instruction)
    }

    fn block(&mut self, body: &[Statement]) -> Vec<Instruction> {
        body.iter().filter_map(|statement| self.statement(statement)).collect()
    }

    fn statement(&mut self, statement: &Statement) -> Option<Instruction> {
        let program = self.program;
        Some(match statement {
            Statement::Apply { target, primitive, operands } => {
                let run = primitive.cpu_loop(program.class(operands[operands.len() - 1]));
                return self.apply(format!("{primitive:?}"), run, *target, operands);
            }
            Statement::Cast { target, source } => {
                let run = lanes::cast_loop(program.class(*source), program.class(*target));
                return self.apply("Cast".into(), run, *target, &[*source]);
            }
            Statement::Assign { target, source } => Instruction::Assign {
                bytes: program.class(*target).bytes(),
                target: self.slot[target.0],
                source: self.read(*source),
            },
            &Statement::Load { target, table, index } => {
                let invariant = self.invariant[index.0] && !self.stores;
                let (target, index) = (self.define(target, invariant), self.read(index));
                return self.unless_hoisted(Instruction::Load { target, table, index }, invariant);
            }
            Statement::If { condition, then, otherwise } => Instruction::If {
                condition: self.read(*condition),
                then: self.block(then),
                otherwise: self.block(otherwise),
            },
            Statement::Block { label, repeat, body } => {
                self.dead_after_loop.push(Vec::new());
                let body = self.block(body);
                self.spare.extend(self.dead_after_loop.pop().into_iter().flatten());
                Instruction::Block { label: label.0, repeat: *repeat, body }
            }
            &Statement::Store { write, table, operands } => {
                Instruction::Store { write, table, operands: operands.map(|reg| self.read(reg)) }
            }
            Statement::Exit(label) => Instruction::Exit(label.0),
            Statement::Report { site, values } => {
                let values =
                    values.iter().map(|&reg| (self.read(reg), program.class(reg))).collect();
                Instruction::Report { site: *site, values }
            }
        })
    }
}
