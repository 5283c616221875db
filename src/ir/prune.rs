//! Removes what no result, branch or report depends on.

use super::{Program, Reg, Statement, fingerprint};

impl Statement {
    /// The register that it writes, and those that it reads itself.
    pub fn registers(&self) -> (Option<Reg>, &[Reg]) {
        match self {
            Self::Apply { target, operands, .. } => (Some(*target), operands),
            Self::Cast { target, source }
            | Self::Assign { target, source }
            | Self::Load { target, index: source, .. } => {
                (Some(*target), std::slice::from_ref(source))
            }
            Self::If { condition, .. } => (None, std::slice::from_ref(condition)),
            Self::Report { values, .. } => (None, values),
            Self::Store { operands, .. } => (None, operands),
            Self::Block { .. } | Self::Exit(_) => (None, &[]),
        }
    }
}

/// Visits every statement, inner ones included.
pub fn walk<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visit(statement);
        match statement {
            Statement::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|body| walk(body, visit))
            }
            Statement::Block { body, .. } => walk(body, visit),
            _ => {}
        }
    }
}

fn sweep(body: &mut Vec<Statement>, needed: &[bool]) {
    body.retain_mut(|statement| {
        match statement {
            Statement::If { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|body| sweep(body, needed))
            }
            Statement::Block { body, .. } => sweep(body, needed),
            _ => {}
        }
        statement.registers().0.is_none_or(|target| needed[target.0])
    });
}

impl Program {
    pub fn pruned(mut self) -> Self {
        let (mut sources, mut waiting) =
            (vec![Vec::<Reg>::new(); self.registers.len()], self.results.clone());
        walk(&self.body, &mut |statement| match statement.registers() {
            (Some(target), read) => sources[target.0].extend(read),
            (None, read) => waiting.extend(read),
        });
        let mut needed = vec![false; self.registers.len()];
        while let Some(reg) = waiting.pop() {
            needed[reg.0] = true;
            waiting.append(&mut sources[reg.0]);
        }
        sweep(&mut self.body, &needed);
        self.fingerprint = fingerprint(&self);
        self
    }
}
