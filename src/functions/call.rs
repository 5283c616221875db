//! One call's arguments, read with errors that say what was expected.

use std::ops::RangeInclusive;

use super::Reply;
use super::Value;
use crate::engine::{Along, Array, Engine};
use crate::error::{Error, ErrorKind, Result, error, fail, quoted};
use crate::session::Session;
use crate::types::{Class, Scalar, Shape};

/// The longest list of sizes, dimensions or weights that is read.
const MAX_LISTED: usize = 4096;

pub struct Call<'a> {
    pub session: &'a mut Session,
    pub name: &'static str,
    pub arguments: &'a [Value<'a>],
    /// The number of results that the caller wants.
    pub wanted: usize,
}

impl<'a> Call<'a> {
    /// Puts the function's name before a message, unless an operation has named itself already.
    pub fn named(&self, error: Error) -> Error {
        let named = error
            .message
            .split_once(": ")
            .is_some_and(|(names, _)| names.split(", ").all(|name| !name.contains(' ')));
        let complete = error.kind == ErrorKind::Interrupted || error.helper.is_some();
        if named || complete { error } else { error.within(self.name) }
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
                // An option that takes a value may start before the limit.
                let named =
                    self.stray_option((*counts.end()..count).chain(counts.end().checked_sub(1)));
                fail!(Argument, "it takes at most {} arguments, not {count}.{named}", counts.end())
            }
            _ => Ok(()),
        }
    }

    /// The end of a message, which names the first text among these arguments if there is one.
    pub fn stray_option(&self, indices: impl IntoIterator<Item = usize>) -> String {
        let option = indices.into_iter().find_map(|index| self.text(index));
        option.map(|text| format!(" {} is not an option here.", quoted(&text))).unwrap_or_default()
    }

    /// Reads other values, such as those in a cell, as if they were the arguments.
    pub fn reading<'b>(&'b mut self, arguments: &'b [Value<'b>]) -> Call<'b> {
        Call { session: self.session, name: self.name, arguments, wanted: self.wanted }
    }

    /// Whether an argument is there, and is not `[]`.
    pub fn has(&self, index: usize) -> bool {
        self.arguments.get(index).is_some_and(|argument| !argument.is_placeholder())
    }

    /// The size of any value. This uploads nothing.
    pub fn shape(&self, index: usize) -> Result<Shape> {
        self.argument(index)?.shape(&self.session.handles)
    }

    /// The name of a function that is given as text, or as a handle that is only a name.
    pub fn function_name(&self, index: usize) -> Option<String> {
        match self.arguments.get(index)? {
            Value::Function(name) => name.clone(),
            other => other.text(),
        }
    }

    fn argument(&self, index: usize) -> Result<&'a Value<'a>> {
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
        match self.argument(index)? {
            Value::Device(array) => Ok(array.clone()),
            Value::Stale(handle) => self.session.handles.get(*handle),
            Value::Kernel(_) => fail!(Argument, "an array and a kernel have changed places."),
            &Value::Range { first, step, count } => {
                let last = first + step * count.saturating_sub(1) as f64;
                self.engine()?.sequence([first, step, last], count, Class::Double)
            }
            Value::Host(host) if host.dtype.complex && !host.dtype.class.is_float() => {
                fail!(Unsupported, "the device has no complex integers. Cast to double or single.")
            }
            Value::Host(host) => {
                self.engine()?.operand(host.dtype, Shape::new(host.extents)?, host.data)
            }
            Value::Text(host) => {
                let engine = self.engine()?;
                engine.cast(
                    &engine.operand(host.dtype, Shape::new(host.extents)?, host.data)?,
                    Class::Double,
                )
            }
            Value::Other("sparse", _) => {
                fail!(
                    Type,
                    "this takes no sparse array from the host. Use warpArray(S), or full(S)."
                )
            }
            other => fail!(
                Type,
                "a value of class {} cannot go to the device, which takes numeric and logical arrays.",
                quoted(other.foreign_class().unwrap_or_default())
            ),
        }
    }

    /// As [`Call::array`], for one that is only going to be fused.
    pub fn operand(&mut self, index: usize) -> Result<Array> {
        match self.argument(index)? {
            Value::Host(host) if host.dtype.class.is_float() || !host.dtype.complex => {
                self.engine()?.passing_operand(host.dtype, Shape::new(host.extents)?, host.data)
            }
            _ => self.array(index),
        }
    }

    pub fn arrays(&mut self, indices: impl IntoIterator<Item = usize>) -> Result<Vec<Array>> {
        indices.into_iter().map(|index| self.array(index)).collect()
    }

    /// The arrays in a cell, or the one array that stands in its place.
    pub fn listed_arrays(&mut self, index: usize, what: &str) -> Result<Vec<Array>> {
        let values = match self.argument(index)? {
            Value::List(values, _) => values,
            one => std::slice::from_ref(one),
        };
        let mut inner = self.reading(values);
        (0..values.len()).map(|index| inner.numeric_array(index, what)).collect()
    }

    /// The value of an argument that is one number, on the host or on the device.
    pub fn scalar(&mut self, index: usize) -> Result<Option<Scalar>> {
        let argument = self.argument(index)?;
        if argument.foreign_class().or(argument.text().as_deref()).is_some()
            || self.shape(index)?.count() != 1
        {
            return Ok(None);
        }
        let array = self.array(index)?;
        self.engine()?.element(&array, 0).map(Some)
    }

    /// As [`Call::scalar`], if it is real.
    pub fn real(&mut self, index: usize) -> Result<Option<f64>> {
        Ok(self.scalar(index)?.filter(|value| !value.dtype.complex).map(Scalar::to_f64))
    }

    /// As [`Call::array`], for a place where text can only be a mistake.
    pub fn numeric_array(&mut self, index: usize, what: &str) -> Result<Array> {
        if let Some(text) = self.text(index) {
            fail!(Type, "{what} must be numeric, not text such as {}.", quoted(&text));
        }
        self.array(index)
    }

    /// The argument's values, if it is a short list of real floats on the host.
    pub fn host_floats(&mut self, index: usize) -> Option<Vec<f64>> {
        match self.argument(index).ok()? {
            Value::Host(host) if host.dtype.class.is_float() => self.numbers(index, "").ok(),
            Value::Range { .. } => self.numbers(index, "").ok(),
            _ => None,
        }
    }

    /// A short list of real numbers.
    pub fn numbers(&mut self, index: usize, what: &str) -> Result<Vec<f64>> {
        let values: Vec<Scalar> = match self.argument(index)? {
            Value::Host(host) => host.values().take(MAX_LISTED + 1).collect(),
            &Value::Range { first, step, count } => (0..count.min(MAX_LISTED + 1))
                .map(|k| Scalar::double(first + step * k as f64))
                .collect(),
            Value::Device(_) | Value::Stale(_) => {
                let (array, engine) = (self.array(index)?, self.engine()?);
                let listed = array.count().min(MAX_LISTED + 1);
                engine.elements(&engine.part(&engine.column(&array)?, 0, 0..listed)?)?
            }
            other => match other.text() {
                Some(text) => fail!(Argument, "{what} must be numeric, not {}.", quoted(&text)),
                None if other.is_sparse() => {
                    fail!(Argument, "{what} must not be sparse. Use full().")
                }
                None => fail!(Argument, "{what} must be numeric."),
            },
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

    /// Whole numbers of either sign. Past any array's size, they saturate.
    pub fn integers(&mut self, index: usize, what: &str) -> Result<Vec<isize>> {
        let integer = |value: f64| match value.fract() {
            0.0 => Ok(value as isize),
            _ => fail!(Argument, "{what} must be a whole number, not {}.", Scalar::double(value)),
        };
        self.numbers(index, what)?.into_iter().map(integer).collect()
    }

    /// One such number, or `default` if the argument is left out.
    pub fn integer_or(&mut self, index: usize, what: &str, default: isize) -> Result<isize> {
        if index >= self.arguments.len() {
            return Ok(default);
        }
        match self.integers(index, what)?[..] {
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

    /// A size as `zeros` takes it: none, one for a square, a vector, or several. `[]` is 0.
    pub fn size(&mut self, indices: std::ops::Range<usize>) -> Result<Shape> {
        let (mut extents, is_alone) = (Vec::new(), indices.len() == 1);
        for index in indices.clone() {
            match self.extents(index)?[..] {
                [] => extents.push(0),
                [extent] => extents.push(extent),
                ref listed if is_alone && self.shape(index)?.is_vector() => extents.extend(listed),
                _ => {
                    let named = self.stray_option(indices);
                    fail!(Argument, "give the size as one vector, or as single numbers.{named}")
                }
            }
        }
        Shape::new(if let [side] = extents[..] { vec![side; 2] } else { extents })
    }

    /// Whole numbers, where less than 0 is 0.
    pub fn extents(&mut self, index: usize) -> Result<Vec<usize>> {
        let extent = |value: f64| whole(if value < 0.0 { 0.0 } else { value }, "an extent", 0);
        self.numbers(index, "the size")?.into_iter().map(extent).collect()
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

    /// As [`Call::dimension`]. If it is left out, the first of the array's that is not 1.
    pub fn dimension_of(&mut self, index: usize, array: &Array) -> Result<usize> {
        if self.has(index) {
            self.dimension(index)
        } else {
            Ok(array.shape().first_non_singleton())
        }
    }

    /// The meaning of a word from a list, in any case. The first is the default.
    pub fn choice<T: Copy>(&self, index: usize, what: &str, words: &[(&str, T)]) -> Result<T> {
        let given = self.text(index).unwrap_or_default();
        match words.iter().find(|(word, _)| word.eq_ignore_ascii_case(&given)) {
            Some(&(_, meaning)) => Ok(meaning),
            None if index >= self.arguments.len() => Ok(words[0].1),
            None => {
                let words: Vec<_> = words.iter().map(|(word, _)| quoted(word)).collect();
                let given = self.text(index).map_or("this".into(), |text| quoted(&text));
                fail!(Argument, "{what} is one of {}, not {given}.", words.join(", "))
            }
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
        let place =
            if self.arguments.iter().any(Value::is_device) { Reply::Device } else { Reply::Host };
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
