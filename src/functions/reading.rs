//! Arguments and results of the functions that leave their rarer forms to the host.

use super::{Call, Replies, Reply, Value};
use crate::engine::{Along, Array, Engine};
use crate::error::{Error, ErrorKind, Result, fail, quoted};
use crate::types::{Class, Dialect};

/// Later than any version of Octave.
const ANY_OCTAVE: usize = usize::MAX;

impl Call<'_> {
    pub fn given(&self) -> usize {
        self.arguments.len()
    }

    /// An array that is not empty.
    pub fn data(&mut self, index: usize) -> Result<Array> {
        let array = self.numeric_array(index, &format!("argument {}", index + 1))?;
        if array.count() == 0 {
            fail!(Size, "argument {} is empty.", index + 1);
        }
        Ok(array)
    }

    pub fn real_data(&mut self, index: usize) -> Result<Array> {
        let array = self.data(index)?;
        if array.dtype().complex {
            fail!(Type, "argument {} must be real.", index + 1);
        }
        Ok(array)
    }

    pub fn floats(&mut self, index: usize) -> Result<Array> {
        let array = self.data(index)?;
        if !array.dtype().class.is_float() {
            fail!(Type, "argument {} must be double or single, not {}.", index + 1, array.dtype());
        }
        Ok(array)
    }

    pub fn real_floats(&mut self, index: usize) -> Result<Array> {
        self.real_data(index).and_then(|_| self.floats(index))
    }

    /// Checks that what was read from an argument has two dimensions.
    pub fn matrix(
        &mut self,
        index: usize,
        read: fn(&mut Self, usize) -> Result<Array>,
    ) -> Result<Array> {
        match self.shape(index)? {
            shape if shape.rank() > 2 => {
                fail!(Size, "argument {} must be a matrix, not {shape}.", index + 1)
            }
            _ => read(self, index),
        }
    }

    /// Likewise, that it is a row or a column.
    pub fn vector(
        &mut self,
        index: usize,
        read: fn(&mut Self, usize) -> Result<Array>,
    ) -> Result<Array> {
        match self.shape(index)? {
            shape if shape.is_vector() || self.text(index).is_some() => read(self, index),
            shape => fail!(Size, "argument {} must be a vector, not {shape}.", index + 1),
        }
    }

    /// An argument that is text, in lower case.
    pub fn word(&self, index: usize) -> Option<String> {
        self.text(index).map(|text| text.to_lowercase())
    }

    pub fn unknown_option<T>(&self, index: usize) -> Result<T> {
        match self.text(index) {
            Some(text) => fail!(Argument, "{} is not an option here.", quoted(&text)),
            None => fail!(Argument, "argument {} has no meaning here.", index + 1),
        }
    }

    /// 0, 1, or if it is left out or `[]`, the default.
    pub fn flag_or(&mut self, index: usize, what: &str, default: bool) -> Result<bool> {
        match self.has(index).then(|| self.number(index, what)).transpose()? {
            None => Ok(default),
            Some(flag @ (0.0 | 1.0)) => Ok(flag == 1.0),
            Some(other) => fail!(Argument, "{what} must be 0 or 1, not {other}."),
        }
    }

    /// As [`Call::along`], if it is there.
    pub fn along_or_default(&mut self, index: usize) -> Result<Along> {
        if index < self.given() { self.along(index) } else { Ok(Along::Default) }
    }

    /// The index after the numeric arguments that come first.
    pub fn first_text(&self) -> usize {
        let is_text = |value: &Value| matches!(value, Value::Text(_) | Value::String(_));
        self.arguments.iter().position(is_text).unwrap_or(self.given())
    }

    pub fn is_octave(&mut self) -> Result<bool> {
        Ok(self.engine()?.dialect == Dialect::Octave)
    }

    /// Whether the host is an Octave from before this major version.
    pub fn is_octave_before(&mut self, version: usize) -> Result<bool> {
        Ok((1..version).contains(&self.engine()?.octave_version))
    }

    /// Some of Octave's functions gather their results in doubles, whatever they are given.
    pub fn in_double_on_octave(&mut self, result: Array) -> Replies {
        let is_widened = self.is_octave_before(ANY_OCTAVE)?;
        one(if is_widened { self.engine()?.cast(&result, Class::Double) } else { Ok(result) })
    }

    /// Refuses a form in which MATLAB's own function has other conventions than those followed here.
    pub fn leave_to_matlab(&mut self, form: &str) -> Result<()> {
        if self.session.is_hosted() && !self.is_octave()? {
            fail!(Argument, "MATLAB has its own rules for {form}.");
        }
        Ok(())
    }

    /// Computes results whose elements may be out of range, so that the host can be asked instead.
    pub fn within_range(
        &mut self,
        operands: &[Array],
        compute: impl FnOnce(&Engine) -> Result<Vec<Array>>,
    ) -> Replies {
        let risky = |arrays: &[Array]| -> Vec<Array> {
            arrays.iter().filter(|array| array.can_fail()).cloned().collect()
        };
        let (is_hosted, engine) = (self.session.is_hosted(), self.engine()?);
        engine.evaluate(&risky(operands))?;
        let results = compute(engine)?;
        match engine.evaluate(&risky(&results)) {
            Err(error)
                if is_hosted && matches!(error.kind, ErrorKind::Domain | ErrorKind::Index) =>
            {
                Err(Error { kind: ErrorKind::Argument, ..error })
            }
            outcome => outcome.and(all(results)),
        }
    }
}

/// Results, of which a single number comes to the host.
pub(super) fn all(results: impl IntoIterator<Item = Array>) -> Replies {
    Ok(results.into_iter().map(Reply::reduced).collect())
}

pub(super) fn one(result: Result<Array>) -> Replies {
    all([result?])
}
