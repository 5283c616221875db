//! Lowers statements.

use super::Outcome;
use super::ast::{Expr, ExprKind, Header, Statement, StatementKind};
use super::lower::{Lowerer, Target, Value};
use crate::ir::{Repeat, Val, Var};
use crate::ops::arithmetic::{Operator, mixed};
use crate::ops::{Num, compare};
use crate::types::Class::{self, Double};

/// The state of a `for` loop.
struct Counter<'b> {
    first: Num<'b>,
    step: Num<'b>,
    last: Val<'b>,
    turns: Val<'b>,
    turn: Var<'b>,
}

impl<'b> Lowerer<'b, '_, '_> {
    pub fn statements(&mut self, statements: &[Statement]) -> Outcome<()> {
        for statement in statements {
            if self.reachable {
                self.within_limits(statement.line, |lowerer| lowerer.statement(statement))?;
            }
        }
        Ok(())
    }

    fn statement(&mut self, statement: &Statement) -> Outcome<()> {
        let frame = self.frame();
        let target = match &statement.kind {
            StatementKind::Assign(targets, value) => {
                let values = self.values(value, targets.len())?;
                self.frame().variables.extend(targets.iter().cloned().zip(values));
                return Ok(());
            }
            StatementKind::Choose { subject, arms } => {
                return self.choose(statement, subject.as_ref(), arms);
            }
            StatementKind::Loop(header, body) => return self.repeat(statement, header, body),
            StatementKind::Break => frame.loops.last().map(|[exit, _]| exit.clone()),
            StatementKind::Continue => frame.loops.last().map(|[_, next]| next.clone()),
            StatementKind::Return => frame.exit.clone(),
        };
        let Some(target) = target else {
            return self.refuse("break and continue belong inside a loop.");
        };
        self.jump(&target);
        Ok(())
    }

    fn jump(&mut self, target: &Target<'b>) {
        self.arrive(&target.merge);
        self.builder.exit(target.label);
        self.reachable = false;
    }

    /// Lowers code that runs only under a condition, and goes on as if it had not.
    pub fn aside<T>(
        &mut self,
        condition: Val<'b>,
        lower: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        let (variables, reachable) = (self.frame().variables.clone(), self.reachable);
        let outcome = self.builder.when(condition, || lower(self));
        (self.frame().variables, self.reachable) = (variables, reachable);
        outcome
    }

    fn matches(&mut self, subject: &Value<'b>, case: &Expr) -> Outcome<Val<'b>> {
        if let ExprKind::List(cases) = &case.kind {
            let none = self.builder.truth(false);
            return cases.iter().try_fold(none, |any, case| Ok(any | self.matches(subject, case)?));
        }
        Ok(match (subject, &self.value(case)?) {
            (Value::Text(a), Value::Text(b)) => self.builder.truth(a == b),
            (Value::Text(_), _) | (_, Value::Text(_)) => self.builder.truth(false),
            (a, b) => compare::equal(self.number(a)?.num, self.number(b)?.num),
        })
    }

    fn test(&mut self, subject: Option<&Value<'b>>, test: Option<&Expr>) -> Outcome<Val<'b>> {
        match (subject, test) {
            (_, None) => Ok(self.builder.truth(true)),
            (Some(subject), Some(case)) => self.matches(subject, case),
            (None, Some(condition)) => self.condition(condition),
        }
    }

    fn choose(
        &mut self,
        statement: &Statement,
        subject: Option<&Expr>,
        arms: &[(Option<Expr>, Vec<Statement>)],
    ) -> Outcome<()> {
        let subject = subject.map(|subject| self.value(subject)).transpose()?;
        let mut arms = arms.iter();
        // Arms that are decided now, as by nargin or isa, are not merged, and the others not compiled.
        let (mut condition, mut body) = loop {
            let Some((test, body)) = arms.next() else { return Ok(()) };
            let condition = self.test(subject.as_ref(), test.as_ref())?;
            match condition.known_truth() {
                Some(true) => return self.statements(body),
                Some(false) => {}
                None => break (condition, body),
            }
        };
        let merge =
            self.merge(std::ptr::from_ref(statement).addr(), "choice", statement.assigned());
        self.builder.block(Repeat::Once, |label| {
            let target = Target { merge: merge.clone(), label };
            loop {
                match condition.known_truth() {
                    Some(true) => break self.statements(body)?,
                    Some(false) => {}
                    None => self.aside(condition, |lowerer| {
                        lowerer.statements(body).map(|()| lowerer.jump(&target))
                    })?,
                }
                let Some((test, next)) = arms.next() else { break };
                (condition, body) = (self.test(subject.as_ref(), test.as_ref())?, next);
            }
            self.arrive(&merge);
            Outcome::Ok(())
        })?;
        self.resume(&merge);
        Ok(())
    }

    fn counter(&mut self, values: &Expr) -> Outcome<Counter<'b>> {
        let bounds = match &values.kind {
            ExprKind::Range(bounds) => {
                bounds.iter().map(|bound| self.value(bound)).collect::<Outcome<Vec<_>>>()?
            }
            _ => vec![self.value(values)?],
        };
        let bounds = bounds.iter().map(|bound| self.real(bound)).collect::<Outcome<Vec<_>>>()?;
        let (first, last) = (bounds[0], bounds[bounds.len() - 1]);
        let step = if bounds.len() == 3 { bounds[1] } else { self.builder.number(Double, 1.0) };
        let class = bounds
            .iter()
            .try_fold(Double, |class: Class, bound| class.arithmetic_with(bound.class()));
        let class = class.or_else(|error| self.refuse(error.message))?;
        let (start, stride, end) = (first.to(Double), step.to(Double), last.to(Double));
        // Like the host, it takes a last value that rounding has put just past the end.
        let steps = ((end - start) / stride).floor();
        let beyond = start + (steps + 1.0) * stride;
        let slack = beyond.abs().max(end.abs()) * (3.0 * class.floating().epsilon());
        let turns = (steps + 1.0 + (beyond - end).abs().lt(slack).to(Double))
            .unless(stride.eq(0.0) | (end - start).copysign(stride).ne(end - start), 0.0);
        let step = if class.is_integer() { stride } else { step.to(class) };
        Ok(Counter {
            first: first.to(class).into(),
            step: step.into(),
            last: last.to(class),
            turns,
            turn: self.builder.var(stride.literal(0.0)),
        })
    }

    /// Sets the loop's variable for this turn, and counts the turn.
    fn advance(&mut self, name: &str, counter: &Counter<'b>) -> Outcome<()> {
        let turn = counter.turn.get();
        counter.turn.set(turn + 1.0);
        let value = mixed(
            Operator::Add,
            counter.first,
            mixed(Operator::Multiply, turn.into(), counter.step)?,
        )?
        .re;
        let value =
            value.min(counter.last).unless(counter.step.re.lt(0.0), value.max(counter.last));
        let mut value: Value = value.into();
        if let Value::Number(number) = &mut value {
            number.fixed = true;
        }
        self.frame().variables.insert(name.into(), value);
        Ok(())
    }

    fn repeat(
        &mut self,
        statement: &Statement,
        header: &Header,
        body: &[Statement],
    ) -> Outcome<()> {
        let counter =
            if let Header::For(_, values) = header { Some(self.counter(values)?) } else { None };
        let [head, next, after] = ["head", "next", "after"].map(|role| {
            self.merge(std::ptr::from_ref(statement).addr(), role, statement.assigned())
        });
        head.is_loop_head.set(true);
        self.arrive(&head);
        self.builder.block(Repeat::Unbounded, |label| {
            let exit = Target { merge: after.clone(), label };
            let leave_if = |lowerer: &mut Self, done: Val<'b>| match done.known_truth() {
                Some(false) => Ok(()),
                _ => lowerer.aside(done, |lowerer| {
                    lowerer.jump(&exit);
                    Ok(())
                }),
            };
            self.resume(&head);
            match (header, &counter) {
                (Header::While(condition), _) => {
                    self.condition(condition).and_then(|condition| leave_if(self, !condition))?
                }
                (Header::For(name, _), Some(counter)) => {
                    leave_if(self, !counter.turn.get().lt(counter.turns))?;
                    self.advance(name, counter)?;
                }
                _ => {}
            }
            let mut continues = false;
            statement.walk(&mut |inner| continues |= matches!(inner.kind, StatementKind::Continue));
            let builder = self.builder;
            let mut lower_body = |label| {
                self.frame().loops.push([exit.clone(), Target { merge: next.clone(), label }]);
                self.statements(body)?;
                self.frame().loops.pop();
                if continues {
                    self.arrive(&next);
                }
                Outcome::Ok(())
            };
            if continues {
                builder.block(Repeat::Once, lower_body)?;
                self.resume(&next);
            } else {
                lower_body(label)?;
            }
            if let (Header::Until(condition), true) = (header, self.reachable) {
                self.condition(condition).and_then(|condition| leave_if(self, condition))?;
            }
            self.arrive(&head);
            Outcome::Ok(())
        })?;
        self.settle(&head);
        self.resume(&after);
        Ok(())
    }
}
