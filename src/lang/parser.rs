//! Parses one function, in MATLAB's or Octave's spelling.

use std::rc::Rc;

use super::ast::{Body, Expr, ExprKind, Function, Header, Statement, StatementKind};
use super::lexer::{Kind, Lexer, Token};
use super::{MAX_NESTING, Problem};
use crate::error::quoted;
use crate::types::Scalar;

type Parsed<T> = Result<T, Problem>;

/// Binary operators and their operations, loosest first. The empty level is the colon's.
const LEVELS: [&[(&str, &str)]; 8] = [
    &[("||", "||")],
    &[("&&", "&&")],
    &[("|", "or")],
    &[("&", "and")],
    &[
        ("==", "eq"),
        ("~=", "ne"),
        ("!=", "ne"),
        ("<", "lt"),
        ("<=", "le"),
        (">", "gt"),
        (">=", "ge"),
    ],
    &[],
    &[("+", "plus"), ("-", "minus")],
    &[
        ("*", "times"),
        (".*", "times"),
        ("/", "rdivide"),
        ("./", "rdivide"),
        ("\\", "ldivide"),
        (".\\", "ldivide"),
    ],
];
const PREFIXES: &[(&str, &str)] = &[("-", "uminus"), ("+", "uplus"), ("~", "not"), ("!", "not")];
const POWERS: &[(&str, &str)] =
    &[("^", "power"), (".^", "power"), ("**", "power"), (".**", "power")];
const TRANSPOSES: &[(&str, &str)] = &[("'", "ctranspose"), (".'", "transpose")];
const STEPS: &[(&str, &str)] = &[("++", "plus"), ("--", "minus")];
const UPDATES: &[(&str, &str)] = &[
    ("+=", "plus"),
    ("-=", "minus"),
    ("*=", "times"),
    (".*=", "times"),
    ("/=", "rdivide"),
    ("./=", "rdivide"),
    ("^=", "power"),
    (".^=", "power"),
    ("|=", "or"),
    ("&=", "and"),
];
const CLOSERS: [&str; 13] = [
    "end",
    "endif",
    "endwhile",
    "endfor",
    "endparfor",
    "endswitch",
    "endfunction",
    "else",
    "elseif",
    "case",
    "otherwise",
    "until",
    "function",
];
const NO_ARRAYS: &str = "the function works on single numbers. Make the array outside it and capture it, or return several outputs.";

pub struct Parser<'s> {
    pub lexer: Lexer<'s>,
    token: Token,
    depth: usize,
    /// Whether spaces separate elements here.
    in_braces: bool,
}

impl<'s> Parser<'s> {
    pub fn new(mut lexer: Lexer<'s>) -> Parsed<Self> {
        Ok(Self { token: lexer.next()?, lexer, depth: 0, in_braces: false })
    }

    fn advance(&mut self) -> Parsed<Kind> {
        Ok(std::mem::replace(&mut self.token, self.lexer.next()?).kind)
    }

    fn at(&self, text: &str) -> bool {
        match &self.token.kind {
            Kind::Symbol(symbol) => *symbol == text,
            Kind::Word(word) => word == text,
            _ => false,
        }
    }

    fn accept(&mut self, text: &str) -> Parsed<bool> {
        if self.at(text) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn accept_from(&mut self, operators: &[(&str, &'static str)]) -> Parsed<Option<&'static str>> {
        let found = operators.iter().find(|(symbol, _)| self.at(symbol));
        found.map(|&(_, name)| self.advance().map(|_| name)).transpose()
    }

    fn refuse<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Problem::new(self.token.line, message))
    }

    fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let found = match &self.token.kind {
            Kind::Symbol("++" | "--") => return self.refuse("++ and -- work only as statements of their own. For two signs, put a space between them."),
            Kind::Symbol(symbol) => quoted(symbol),
            Kind::Word(word) => quoted(word),
            Kind::Number(_) | Kind::Long(_) => "a number".into(),
            Kind::Text(_) => "a string".into(),
            Kind::Newline => "the line's end".into(),
            Kind::End => "the source's end".into(),
        };
        self.refuse(format!("{wanted} was expected, not {found}."))
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text)? { Ok(()) } else { self.unexpected(&quoted(text)) }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING { Err(Problem::too_deep(self.token.line)) } else { Ok(()) }
    }

    fn nested<T>(
        &mut self,
        in_braces: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        let outer = (self.depth, std::mem::replace(&mut self.in_braces, in_braces));
        self.deepen()?;
        let parsed = parse(self);
        (self.depth, self.in_braces) = outer;
        parsed
    }

    fn name(&mut self) -> Parsed<String> {
        let mut parts = Vec::new();
        loop {
            let Kind::Word(word) = self.token.kind.clone() else {
                return self.unexpected("a name");
            };
            if matches!(word.as_str(), "varargin" | "varargout") {
                return self
                    .refuse(format!("{word} is not supported. Name each argument and output."));
            }
            parts.push(word);
            self.advance()?;
            if !self.accept(".")? {
                return Ok(parts.join("."));
            }
        }
    }

    /// Names or `~`, up to a closing bracket.
    fn names(&mut self, closer: &str) -> Parsed<Vec<String>> {
        let mut names = Vec::new();
        while !self.accept(closer)? {
            names.push(if self.accept("~")? || self.accept("!")? {
                "~".into()
            } else {
                self.name()?
            });
            self.accept(",")?;
        }
        Ok(names)
    }

    /// `function [results] = name(parameters)`.
    pub fn header(&mut self) -> Parsed<(Vec<String>, String, Vec<String>)> {
        self.expect("function")?;
        let mut results = if self.accept("[")? { self.names("]")? } else { vec![self.name()?] };
        let name = if self.accept("=")? { self.name()? } else { results.pop().unwrap_or_default() };
        let parameters = if self.accept("(")? { self.names(")")? } else { Vec::new() };
        Ok((results, name, parameters))
    }

    pub fn function(&mut self) -> Parsed<Function> {
        let line = self.token.line;
        let (results, _, parameters) = self.header()?;
        let statements = self.block()?;
        let function =
            Function { parameters, line, body: Body::Statements { results, statements } };
        if !self.at("function") {
            return if self.at("end") || self.at("endfunction") || self.token.kind == Kind::End {
                Ok(function)
            } else {
                self.unexpected("a statement")
            };
        }
        // Either no function of this file has an `end`, or this one holds the next.
        let line = self.token.line;
        if self.header().and_then(|_| self.block()).is_ok()
            && (self.at("end") || self.at("endfunction"))
        {
            return Err(Problem::new(
                line,
                "nested functions are not supported. Make it a subfunction, and pass it what it needs.",
            ));
        }
        Ok(function)
    }

    /// The text of an anonymous function.
    pub fn anonymous(&mut self) -> Parsed<Rc<Function>> {
        match self.expression()?.kind {
            ExprKind::Anonymous(function)
                if matches!(self.token.kind, Kind::End | Kind::Newline) =>
            {
                Ok(function)
            }
            _ => self.unexpected("the function's end"),
        }
    }

    fn at_separator(&self) -> bool {
        matches!(self.token.kind, Kind::Newline | Kind::Symbol(";" | ","))
    }

    fn at_closer(&self) -> bool {
        self.token.kind == Kind::End || CLOSERS.iter().any(|closer| self.at(closer))
    }

    fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.nested(false, |parser| {
            let mut statements = Vec::new();
            while !parser.at_closer() {
                if parser.at_separator() {
                    parser.advance()?;
                    continue;
                }
                statements.push(Statement { line: parser.token.line, kind: parser.statement()? });
                if !parser.at_separator() && !parser.at_closer() {
                    return parser.unexpected("the statement's end");
                }
            }
            Ok(statements)
        })
    }

    fn close(&mut self, keyword: &str) -> Parsed<()> {
        if self.accept(&format!("end{keyword}"))? { Ok(()) } else { self.expect("end") }
    }

    fn statement(&mut self) -> Parsed<StatementKind> {
        let Kind::Word(word) = self.token.kind.clone() else { return self.assignment() };
        let simple = match word.as_str() {
            "if" | "switch" => return self.choice(&word),
            "while" | "for" | "parfor" | "do" => return self.repetition(&word),
            "try" | "unwind_protect" => {
                return self
                    .refuse(format!("{word} is not supported. Test the condition with if."));
            }
            "global" | "persistent" => return self.refuse(format!(
                "{word} is not supported, as elements run at once. Pass the value, or capture it."
            )),
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "return" => StatementKind::Return,
            _ => return self.assignment(),
        };
        self.advance().map(|_| simple)
    }

    fn choice(&mut self, keyword: &str) -> Parsed<StatementKind> {
        self.advance()?;
        let (first, body) = (self.expression()?, self.block()?);
        let (subject, mut arms, next, last) = match keyword {
            "if" => (None, vec![(Some(first), body)], "elseif", "else"),
            _ if body.is_empty() => (Some(first), Vec::new(), "case", "otherwise"),
            _ => return Err(Problem::new(body[0].line, "a switch starts with case.")),
        };
        while self.accept(next)? {
            arms.push((Some(self.expression()?), self.block()?));
        }
        if self.accept(last)? {
            arms.push((None, self.block()?));
        }
        self.close(keyword).map(|()| StatementKind::Choose { subject, arms })
    }

    fn repetition(&mut self, keyword: &str) -> Parsed<StatementKind> {
        self.advance()?;
        let header = match keyword {
            "do" => {
                let body = self.block()?;
                self.expect("until")?;
                return Ok(StatementKind::Loop(Header::Until(self.expression()?), body));
            }
            "while" => Header::While(self.expression()?),
            _ => {
                let (bracketed, name) = (self.accept("(")?, self.name()?);
                self.expect("=")?;
                let values = self.expression()?;
                if bracketed {
                    self.expect(")")?;
                }
                Header::For(name, values)
            }
        };
        let body = self.block()?;
        self.close(keyword).map(|()| StatementKind::Loop(header, body))
    }

    fn assignment(&mut self) -> Parsed<StatementKind> {
        let line = self.token.line;
        let node = |kind| Expr { line, kind };
        if self.accept("[")? {
            let targets = self.names("]")?;
            self.expect("=")?;
            return Ok(StatementKind::Assign(targets, self.expression()?));
        }
        let (before, target) = (self.accept_from(STEPS)?, self.expression()?);
        let update = match before.map_or_else(|| self.accept_from(STEPS), |step| Ok(Some(step)))? {
            Some(step) => Some((step, node(ExprKind::Number(Scalar::double(1.0))))),
            None => self
                .accept_from(UPDATES)?
                .map(|operation| Ok((operation, self.expression()?)))
                .transpose()?,
        };
        if update.is_none() && !self.accept("=")? {
            return Ok(StatementKind::Assign(Vec::new(), target));
        }
        let name = match &target.kind {
            ExprKind::Name(name) if !name.contains('.') => name.clone(),
            _ => return self.refuse("only a plain variable can be assigned, not an element or a field. Return the value as an output."),
        };
        let value = match update {
            Some(update) => node(ExprKind::Chain(target.into(), vec![update])),
            None => self.expression()?,
        };
        Ok(StatementKind::Assign(vec![name], value))
    }

    fn expression(&mut self) -> Parsed<Expr> {
        self.binary(0)
    }

    /// In braces, `{a -b}` and `{a (b)}` have two elements.
    fn at_next_element(&self) -> bool {
        self.in_braces
            && self.token.space_before
            && (self.at("(") || ((self.at("-") || self.at("+")) && !self.token.space_after))
    }

    fn binary(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = LEVELS.get(level) else { return self.prefixed(Self::powers) };
        let (line, first) = (self.token.line, self.binary(level + 1)?);
        if operators.is_empty() && self.at(":") {
            let mut bounds = vec![first];
            while bounds.len() < 3 && self.accept(":")? {
                bounds.push(self.binary(level + 1)?);
            }
            return Ok(Expr { line, kind: ExprKind::Range(bounds) });
        }
        let mut rest = Vec::new();
        while !self.at_next_element()
            && let Some(operation) = self.accept_from(operators)?
        {
            rest.push((operation, self.binary(level + 1)?));
        }
        Ok(if rest.is_empty() {
            first
        } else {
            Expr { line, kind: ExprKind::Chain(first.into(), rest) }
        })
    }

    fn prefixed(&mut self, operand: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let line = self.token.line;
        let Some(operation) = self.accept_from(PREFIXES)? else { return operand(self) };
        let inner = self.nested(self.in_braces, |parser| parser.prefixed(operand))?;
        Ok(Expr { line, kind: ExprKind::Unary(operation, inner.into()) })
    }

    /// Powers and transposes share a level, and go from the left.
    fn powers(&mut self) -> Parsed<Expr> {
        let (line, depth, mut value) = (self.token.line, self.depth, self.called()?);
        loop {
            let kind = if let Some(operation) = self.accept_from(TRANSPOSES)? {
                ExprKind::Unary(operation, value.into())
            } else if let Some(operation) = self.accept_from(POWERS)? {
                ExprKind::Chain(value.into(), vec![(operation, self.prefixed(Self::called)?)])
            } else {
                self.depth = depth;
                return Ok(value);
            };
            value = Expr { line, kind };
            self.deepen()?;
        }
    }

    fn called(&mut self) -> Parsed<Expr> {
        let (line, depth) = (self.token.line, self.depth);
        let mut value = Expr { line, kind: self.primary()? };
        while !self.at_next_element() && self.accept("(")? {
            value = Expr { line, kind: ExprKind::Call(value.into(), self.list(")")?) };
            self.deepen()?;
        }
        self.depth = depth;
        if (self.at("{") && !self.in_braces) || self.at(".") {
            return self.refuse(
                "cells and struct arrays cannot be indexed here. Capture the value itself.",
            );
        }
        Ok(value)
    }

    fn list(&mut self, closer: &str) -> Parsed<Vec<Expr>> {
        self.nested(closer == "}", |parser| {
            let mut items = Vec::new();
            while !parser.accept(closer)? {
                items.push(parser.expression()?);
                if !parser.accept(",")? && !parser.at(closer) && !parser.in_braces {
                    return parser.unexpected("',' or ')'");
                }
            }
            Ok(items)
        })
    }

    fn primary(&mut self) -> Parsed<ExprKind> {
        let line = self.token.line;
        match self.token.kind.clone() {
            Kind::Number(value) => self.advance().map(|_| ExprKind::Number(value)),
            Kind::Long(whole) => self.advance().map(|_| ExprKind::Long(whole)),
            Kind::Text(text) => self.advance().map(|_| ExprKind::Text(text)),
            Kind::Word(word) if word == "end" => self.advance().map(|_| ExprKind::End),
            Kind::Word(_) if !self.at_closer() => self.name().map(ExprKind::Name),
            Kind::Symbol("(") => {
                self.advance()?;
                let inner = self.nested(false, Self::expression)?;
                self.expect(")").map(|()| inner.kind)
            }
            Kind::Symbol("{") => self.advance().and_then(|_| self.list("}")).map(ExprKind::List),
            Kind::Symbol("@") => {
                self.advance()?;
                if !self.accept("(")? {
                    return self.name().map(ExprKind::Handle);
                }
                let (parameters, body) = (self.names(")")?, self.nested(false, Self::expression)?);
                Ok(ExprKind::Anonymous(Rc::new(Function { parameters, line, body: Body::Expression(body) })))
            }
            Kind::Symbol("[") => self.refuse(format!("[...] makes an array, and {NO_ARRAYS}")),
            Kind::Symbol(":") => self.refuse("':' picks a whole dimension, and the function works on single numbers. Loop over the elements with for."),
            _ => self.unexpected("a value"),
        }
    }
}
