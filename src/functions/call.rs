//! One command's arguments, read with errors that say what was expected.

use std::ops::RangeInclusive;

use super::Session;
use crate::engine::{Along, Array, Engine};
use crate::error::{Error, ErrorKind, Result, error, fail, quoted};
use crate::front::mex::arguments::Argument;
use crate::front::mex::reply::Reply;
use crate::types::{Class, Scalar, Shape};

/// The longest list of sizes, dimensions or weights that is read.
const MAX_LISTED: usize = 4096;

pub struct Call<'a> {
    pub session: &'a mut Session,
    pub name: &'a str,
    pub arguments: &'a [Argument<'a>],
    /// The host's `nargout`.
    pub wanted: usize,
}

impl Call<'_> {
    /// Puts the command's name before a message, unless an operation has named itself already.
    pub fn named(&self, error: Error) -> Error {
        let named = error
            .message
            .split_once(": ")
            .is_some_and(|(names, _)| names.split(", ").all(|name| !name.contains(' ')));
        if named || error.kind == ErrorKind::Interrupted { error } else { error.within(self.name) }
    }

    pub fn engine(&mut self) -> Result<&Engine> {
        self.session.engine()
    }

    pub fn expect(&self, counts: RangeInclusive<usize>) -> Result<()> {
        match self.arguments.len() {
            count if count < *counts.start() => {
                fail!(Argument, "it needs at least {} arguments, not {count}.", counts.start())
            }
            count if count > *counts.end() => {
                fail!(Argument, "it takes at most {} arguments, not {count}.", counts.end())
            }
            _ => Ok(()),
        }
    }

    fn argument(&self, index: usize) -> Result<&Argument<'_>> {
        self.arguments
            .get(index)
            .ok_or_else(|| error!(Argument, "argument {} is missing.", index + 1))
    }

    pub fn text(&self, index: usize) -> Option<String> {
        self.arguments.get(index)?.text()
    }

    pub fn required_text(&self, index: usize, what: &str) -> Result<String> {
        self.text(index).ok_or_else(|| error!(Argument, "{what} must be text."))
    }

    pub fn class(&self, index: usize) -> Result<Class> {
        let name = self.required_text(index, "the class")?;
        Class::named(&name)
            .ok_or_else(|| error!(Type, "{} is not a numeric or logical class.", quoted(&name)))
    }

    /// A host or device argument as an array on the device. Characters count as doubles.
    pub fn array(&mut self, index: usize) -> Result<Array> {
        self.argument(index)?;
        match &self.arguments[index] {
            Argument::Device(handle) => self.session.handles.get(*handle),
            Argument::Numeric(host) if host.dtype.complex && !host.dtype.class.is_float() => {
                fail!(Unsupported, "the device has no complex integers. Cast to double or single.")
            }
            Argument::Numeric(host) => {
                self.engine()?.operand(host.dtype, Shape::new(host.extents)?, host.data)
            }
            Argument::Text(host) => {
                let engine = self.engine()?;
                engine.cast(
                    &engine.operand(host.dtype, Shape::new(host.extents)?, host.data)?,
                    Class::Double,
                )
            }
            Argument::Other("sparse") => {
                fail!(Type, "a sparse array cannot go to the device. Use full(x).")
            }
            Argument::Other(class) => fail!(
                Type,
                "a value of class {} cannot go to the device, which takes numeric and logical arrays.",
                quoted(class)
            ),
        }
    }

    pub fn arrays(&mut self, indices: impl IntoIterator<Item = usize>) -> Result<Vec<Array>> {
        indices.into_iter().map(|index| self.array(index)).collect()
    }

    /// As [`Call::array`], for a place where text can only be a mistake.
    pub fn numeric_array(&mut self, index: usize, what: &str) -> Result<Array> {
        if self.text(index).is_some() {
            fail!(Type, "{what} must be numeric, not text.");
        }
        self.array(index)
    }

    /// A short list of real numbers.
    pub fn numbers(&mut self, index: usize, what: &str) -> Result<Vec<f64>> {
        let values: Vec<Scalar> = match self.argument(index)? {
            Argument::Numeric(host) => host.values().take(MAX_LISTED + 1).collect(),
            Argument::Device(_) => {
                let array = self.array(index)?;
                (0..array.count().min(MAX_LISTED + 1))
                    .map(|k| self.engine()?.element(&array, k))
                    .collect::<Result<_>>()?
            }
            _ => fail!(Argument, "{what} must be numeric."),
        };
        if values.len() > MAX_LISTED {
            fail!(Limit, "{what} may have at most {MAX_LISTED} values.");
        }
        if values.iter().any(|value| value.dtype.complex) {
            fail!(Argument, "{what} must be real.");
        }
        Ok(values.into_iter().map(Scalar::to_f64).collect())
    }

    pub fn number(&mut self, index: usize, what: &str) -> Result<f64> {
        match self.numbers(index, what)?[..] {
            [value] => Ok(value),
            _ => fail!(Argument, "{what} must be a single number."),
        }
    }

    /// Whole numbers that are at least `least`.
    pub fn counts(&mut self, index: usize, what: &str, least: usize) -> Result<Vec<usize>> {
        self.numbers(index, what)?.into_iter().map(|value| whole(value, what, least)).collect()
    }

    pub fn count(&mut self, index: usize, what: &str, least: usize) -> Result<usize> {
        whole(self.number(index, what)?, what, least)
    }

    /// A size as `zeros` takes it: none, one for a square, a vector, or several. Less than 0 is 0.
    pub fn size(&mut self, indices: std::ops::Range<usize>) -> Result<Shape> {
        let mut extents = Vec::new();
        for index in indices {
            for value in self.numbers(index, "the size")? {
                extents.push(whole(if value < 0.0 { 0.0 } else { value }, "an extent", 0)?);
            }
        }
        Shape::new(if let [side] = extents[..] { vec![side; 2] } else { extents })
    }

    /// One dimension, from 0.
    pub fn dimension(&mut self, index: usize) -> Result<usize> {
        match self.count(index, "the dimension", 1)? {
            dimension @ ..=Shape::MAX_DIMENSIONS => Ok(dimension - 1),
            dimension => fail!(
                Limit,
                "an array has at most {} dimensions, not {dimension}.",
                Shape::MAX_DIMENSIONS
            ),
        }
    }

    /// A dimension, a vector of them, or `'all'`.
    pub fn along(&mut self, index: usize) -> Result<Along> {
        if self.text(index).is_some_and(|text| text.eq_ignore_ascii_case("all")) {
            return Ok(Along::All);
        }
        let mut dimensions: Vec<usize> = self
            .counts(index, "a dimension", 1)?
            .into_iter()
            .map(|dimension| dimension - 1)
            .collect();
        dimensions.sort_unstable();
        if dimensions.is_empty() || dimensions.windows(2).any(|pair| pair[0] == pair[1]) {
            fail!(Argument, "give one dimension, a vector of different ones, or 'all'.");
        }
        Ok(Along::Dimensions(dimensions))
    }

    /// The results of a `warpmex.*` function: on the device if any argument was.
    pub fn like_arguments(&self, results: impl IntoIterator<Item = Array>) -> Vec<Reply> {
        let place = if self.arguments.iter().any(Argument::is_device) {
            Reply::Device
        } else {
            Reply::Host
        };
        results.into_iter().map(place).collect()
    }
}

fn whole(value: f64, what: &str, least: usize) -> Result<usize> {
    if value.fract() != 0.0 || value < least as f64 {
        fail!(
            Argument,
            "{what} must be a whole number of at least {least}, not {}.",
            Scalar::double(value)
        );
    }
    Ok(value as usize)
}
