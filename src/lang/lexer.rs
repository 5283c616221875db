//! Cuts M source into tokens, on demand, so that code after the wanted function is never read.

use super::Problem;
use crate::types::{Class, DType, Dialect, Scalar};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Number(Scalar),
    Long(u64),
    Text(String),
    Word(String),
    Symbol(&'static str),
    Newline,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub line: usize,
    /// Inside brackets, spaces separate elements.
    pub space_before: bool,
    pub space_after: bool,
}

/// Longest first.
const SYMBOLS: [&str; 52] = [
    ".**", ".*=", "./=", ".^=", "**", ".*", "./", ".\\", ".^", ".'", "==", "~=", "!=", "<=", ">=",
    "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "^=", "|=", "&=", "+", "-", "*", "/", "\\",
    "^", "'", "<", ">", "&", "|", "~", "!", "=", "(", ")", "[", "]", "{", "}", ",", ";", ":", "@",
    ".", "?",
];

#[derive(Clone)]
pub struct Lexer<'s> {
    rest: &'s str,
    line: usize,
    dialect: Dialect,
    /// Whether a quote here would be a transpose.
    after_value: bool,
    /// Inside parentheses a line may break freely.
    parentheses: usize,
    /// The literals that are plain digits, or could be hexadecimal ones.
    pub doubtful: Vec<f64>,
}

/// Whether a line opens (1) or closes (-1) a block comment.
pub fn block_comment_step(line: &str) -> isize {
    match line.trim() {
        "%{" | "#{" => 1,
        "%}" | "#}" => -1,
        _ => 0,
    }
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

impl<'s> Lexer<'s> {
    pub fn new(text: &'s str, line: usize, dialect: Dialect) -> Self {
        Self { rest: text, line, dialect, after_value: false, parentheses: 0, doubtful: Vec::new() }
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'s str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Passes a line's end, and any block comment that follows it.
    fn next_line(&mut self) {
        let mut depth = 0;
        while self.skip("\n") {
            self.line += 1;
            let step = block_comment_step(self.rest.lines().next().unwrap_or(""));
            if depth == 0 && step != 1 {
                return;
            }
            depth += step;
            self.take_while(|c| c != '\n');
        }
    }

    pub fn next(&mut self) -> Result<Token, Problem> {
        let length = self.rest.len();
        loop {
            self.take_while(|c| c != '\n' && c.is_ascii_whitespace());
            let continued = self.rest.starts_with("...");
            if continued || self.rest.starts_with(['%', '#']) {
                self.take_while(|c| c != '\n');
            }
            if !((continued || self.parentheses > 0) && self.rest.starts_with('\n')) {
                break;
            }
            self.next_line();
        }
        let (line, space_before) = (self.line, self.rest.len() != length);
        let kind = self.kind(space_before)?;
        self.after_value = matches!(
            kind,
            Kind::Number(_)
                | Kind::Long(_)
                | Kind::Word(_)
                | Kind::Text(_)
                | Kind::Symbol(")" | "]" | "}" | "'" | ".'")
        );
        Ok(Token { kind, line, space_before, space_after: self.rest.starts_with([' ', '\t']) })
    }

    fn kind(&mut self, space_before: bool) -> Result<Kind, Problem> {
        let mut ahead = self.rest.chars();
        Ok(match (ahead.next(), ahead.next()) {
            (None, _) => Kind::End,
            (Some('\n'), _) => {
                self.next_line();
                Kind::Newline
            }
            (Some('0'), Some('x' | 'X')) => self.radix_number(16)?,
            (Some('0'), Some('b' | 'B')) => self.radix_number(2)?,
            (Some('0'..='9'), _) | (Some('.'), Some('0'..='9')) => self.decimal_number()?,
            (Some('"'), _) => self.text('"')?,
            (Some('\''), _) if !self.after_value || space_before => self.text('\'')?,
            (Some(first), _) if is_word_character(first) => {
                Kind::Word(self.take_while(is_word_character).into())
            }
            (Some(first), _) => {
                let Some(symbol) = SYMBOLS.into_iter().find(|symbol| self.skip(symbol)) else {
                    return Err(Problem::new(
                        self.line,
                        format!("the character {first:?} is not part of the language."),
                    ));
                };
                self.parentheses = (self.parentheses + usize::from(symbol == "("))
                    .saturating_sub(usize::from(symbol == ")"));
                Kind::Symbol(symbol)
            }
        })
    }

    fn bad_number(&self) -> Problem {
        Problem::new(
            self.line,
            "a number is malformed. Octave drops 0x and 0b when it reprints a function, so write such numbers in decimal.",
        )
    }

    fn decimal_number(&mut self) -> Result<Kind, Problem> {
        let (start, digits) = (self.rest, |c: char| c.is_ascii_digit() || c == '_');
        self.take_while(digits);
        if !["..", ".*", "./", ".^", ".\\", ".'"].iter().any(|symbol| self.rest.starts_with(symbol))
            && self.skip(".")
        {
            self.take_while(digits);
        }
        if ["e", "E", "d", "D"].iter().any(|letter| self.skip(letter)) {
            _ = self.skip("+") || self.skip("-");
            self.take_while(digits);
        }
        let literal = start[..start.len() - self.rest.len()].replace('_', "");
        let value: f64 = literal.replace(['d', 'D'], "e").parse().map_err(|_| self.bad_number())?;
        if let Ok(as_hexadecimal) = u64::from_str_radix(&literal, 16) {
            self.doubtful.extend([value, as_hexadecimal as f64]);
        }
        match self.take_while(is_word_character) {
            "" => Ok(literal
                .parse()
                .ok()
                .filter(|&whole| whole > 1 << 53)
                .map_or(Kind::Number(Scalar::double(value)), Kind::Long)),
            "i" | "j" | "I" | "J" => Ok(Kind::Number(Scalar {
                dtype: DType { class: Class::Double, complex: true },
                bits: [0, value.to_bits()],
            })),
            _ => Err(self.bad_number()),
        }
    }

    /// `0x1F` and `0b101s16`. Without a suffix the class is the narrowest that holds the digits
    /// (Octave) or the value (MATLAB).
    fn radix_number(&mut self, radix: u32) -> Result<Kind, Problem> {
        self.rest = &self.rest[2..];
        let digits = self.take_while(|c| c.is_digit(radix) || c == '_').replace('_', "");
        let value = u64::from_str_radix(&digits, radix).map_err(|_| self.bad_number())?;
        let needed = 64 - value.leading_zeros() as usize;
        let written = if self.dialect == Dialect::Octave {
            digits.len() * radix.ilog2() as usize
        } else {
            needed
        };
        let name = match self.take_while(is_word_character) {
            "" => format!("uint{}", written.next_power_of_two().max(8)),
            suffix => suffix.replacen('u', "uint", 1).replacen('s', "int", 1),
        };
        let class =
            Class::named(&name).filter(|class| class.is_integer() && needed <= 8 * class.bytes());
        Ok(Kind::Number(Scalar::from_bits(class.ok_or_else(|| self.bad_number())?, value)))
    }

    fn text(&mut self, quote: char) -> Result<Kind, Problem> {
        let escapes = quote == '"' && self.dialect == Dialect::Octave;
        let (mut text, mut characters) = (String::new(), self.rest[1..].chars());
        loop {
            match characters.next() {
                None | Some('\n') => {
                    return Err(Problem::new(self.line, "a string is not closed."));
                }
                Some(c) if c == quote && !characters.as_str().starts_with(quote) => break,
                Some(c) if c == quote => text.extend(characters.next()),
                Some('\\') if escapes => match characters.next() {
                    Some('n') => text.push('\n'),
                    Some('t') => text.push('\t'),
                    Some(c @ ('"' | '\'')) => text.push(c),
                    // The host's printf reads the rest.
                    other => text.extend(['\\'].into_iter().chain(other)),
                },
                Some(c) => text.push(c),
            }
        }
        self.rest = characters.as_str();
        Ok(Kind::Text(text))
    }
}
