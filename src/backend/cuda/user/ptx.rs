//! Finds a kernel in PTX, and checks a prototype against it: PTX has sizes, but no types.

use super::scan::{code_of, is_word_character};
use super::signature::{Parameter, Passing};
use crate::error::{Result, fail, quoted};

pub struct Entry {
    pub name: String,
    /// The bytes of each parameter, and whether it is floating-point, where PTX says.
    parameters: Vec<(usize, Option<bool>)>,
}

pub fn is_ptx(text: &str) -> bool {
    code_of(text).trim_start().starts_with(".version")
}

/// Of ".u64 name" or ".align 8 .b8 name[16]".
fn parameter(text: &str) -> Option<(usize, Option<bool>)> {
    let (letter, bits) = text.split_whitespace().find_map(|word| {
        let (letter, bits) = word.strip_prefix('.')?.split_at_checked(1)?;
        Some((letter, bits.parse::<usize>().ok()?))
    })?;
    let count = text.split(['[', ']']).nth(1).map_or(Some(1), |count| count.parse().ok())?;
    Some(((bits / 8).checked_mul(count)?, (letter != "b").then_some(letter == "f")))
}

fn entry(text: &str) -> Option<Entry> {
    let (name, rest) = text.split_once('(')?;
    let list = rest.split_once(')')?.0;
    let parameters = list.split(".param").skip(1).map(parameter).collect::<Option<_>>()?;
    let name = name.trim();
    name.chars().all(is_word_character).then(|| Entry { name: name.into(), parameters })
}

/// The entry of this name, or else the one whose mangled name holds it.
pub fn find(ptx: &str, name: &str) -> Result<Entry> {
    let mut entries: Vec<Entry> = code_of(ptx).split(".entry").skip(1).filter_map(entry).collect();
    let mangled = format!("{}{name}", name.len());
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|found| found == name, &|found| found.contains(&mangled), &|found| found.contains(name)];
    for test in tests {
        if let [only] =
            (0..entries.len()).filter(|&k| test(&entries[k].name)).collect::<Vec<_>>()[..]
        {
            return Ok(entries.swap_remove(only));
        }
    }
    let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    fail!(
        Argument,
        "{} does not pick one kernel of the PTX, which has {}.",
        quoted(name),
        super::listed(&names)
    )
}

impl Entry {
    pub fn check(&self, declared: &[Parameter]) -> Result<()> {
        if declared.len() != self.parameters.len() {
            fail!(
                Argument,
                "the prototype has {} parameters, but the PTX has {}.",
                declared.len(),
                self.parameters.len()
            );
        }
        for (place, (parameter, &(bytes, is_float))) in
            declared.iter().zip(&self.parameters).enumerate()
        {
            let (expected, floating) = match parameter.passing {
                Passing::Value => {
                    (parameter.bytes, parameter.dtype.is_some_and(|dtype| dtype.class.is_float()))
                }
                Passing::Pointer => (8, false),
                Passing::Checked => (super::launch::CHECKED_BYTES, false),
            };
            if bytes != expected || is_float.is_some_and(|is_float| is_float != floating) {
                let found =
                    is_float.map_or("value", |is_float| if is_float { "float" } else { "integer" });
                fail!(
                    Type,
                    "{} is '{parameter}' in the prototype, but the PTX has a {bytes}-byte {found}.",
                    parameter.label(place)
                );
            }
        }
        Ok(())
    }
}
