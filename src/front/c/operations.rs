//! Elementwise operations, reductions, and functions given as M text.

use std::ffi::c_char;
use std::ptr::NonNull;

use super::call::call;
use super::{list, optional_text, produce, required, status, text};
use crate::abi::types::*;
use crate::engine::{Along, Array, Folding};
use crate::error::{Result, fail, quoted};
use crate::functions::{Numeric, Value, with_source};
use crate::lang::MAX_ARRAYS;
use crate::session::Session;
use crate::types::Class;

fn along(dimension: i32) -> Result<Along> {
    match dimension {
        WARPMEX_ALL => Ok(Along::All),
        0.. => Ok(Along::Dimensions(vec![dimension as usize])),
        _ => fail!(Argument, "a dimension counts from 0 or is WARPMEX_ALL, not {dimension}."),
    }
}

/// Reads a list of arrays, and writes `result_count` results once all are made.
unsafe fn from_list(
    (count, inputs): (usize, *const warpmex_array),
    (result_count, results): (usize, *mut warpmex_array),
    make: impl FnOnce(&mut Session, &[Array]) -> Result<Vec<Array>>,
) -> warpmex_status {
    status(|session| {
        if !(1..=MAX_ARRAYS).contains(&count) || !(1..=MAX_ARRAYS).contains(&result_count) {
            fail!(Argument, "a function has 1 to {MAX_ARRAYS} inputs, and as many results.");
        }
        let results = required(NonNull::new(results), "result")?;
        // SAFETY: see the parent module's comment.
        let inputs = session.arrays(unsafe { list(count, inputs, "inputs") }?)?;
        let arrays = make(session, &inputs)?;
        if arrays.len() != result_count {
            fail!(Argument, "the function gives {} results, not {result_count}.", arrays.len());
        }
        for (k, array) in arrays.into_iter().enumerate() {
            // SAFETY: as above; the inputs may be the same memory, and are no longer borrowed.
            unsafe { results.add(k).write(session.hand_out(array)) };
        }
        Ok(())
    })
}

/// An elementwise function by its M name, such as "plus", "sin" or "single", of one or two arrays
/// that expand to one size. It is lazy: it fuses into the kernel that needs its values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_apply(
    name: *const c_char,
    count: usize,
    inputs: *const warpmex_array,
    result: *mut warpmex_array,
) -> warpmex_status {
    // SAFETY: see the parent module's comment.
    unsafe {
        from_list((count, inputs), (1, result), |session, a| {
            Ok(vec![session.engine()?.apply(text(name, "name")?, &a.iter().collect::<Vec<_>>())?])
        })
    }
}

/// Each element to a power. It is lazy too.
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_power(
    array: warpmex_array,
    exponent: f64,
    result: Option<&mut warpmex_array>,
) -> warpmex_status {
    produce(&[array], result, |engine, a| engine.apply("power", &[&a[0], &Array::number(exponent)]))
}

/// "sum", "prod", "sumsq", "mean", "min", "max", "any", "all" or "nnz", along a dimension from 0
/// or `WARPMEX_ALL`. For "min" and "max", `index` may ask for the positions: doubles, from 1 as in M.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_reduce(
    name: *const c_char,
    array: warpmex_array,
    dimension: i32,
    result: Option<&mut warpmex_array>,
    index: Option<&mut warpmex_array>,
) -> warpmex_status {
    status(|session| {
        // SAFETY: see the parent module's comment.
        let (name, result) = (unsafe { text(name, "name") }?, required(result, "result")?);
        let (mut arguments, from_one) =
            (vec![Value::Device(session.array(array)?)], f64::from(dimension) + 1.0);
        match name {
            "min" | "max" => arguments.push(Value::PLACEHOLDER),
            _ if index.is_some() => fail!(Argument, "only min and max give an index."),
            "sum" | "prod" | "sumsq" | "mean" | "any" | "all" | "nnz" => {}
            other => fail!(Argument, "{} is not a reduction.", quoted(other)),
        }
        arguments.push(match along(dimension)? {
            Along::All => {
                Value::Text(Numeric { dtype: Class::Uint8.into(), extents: &[1, 3], data: b"all" })
            }
            _ => Value::number(&from_one),
        });
        let arrays = call(session, name, &arguments, 1 + usize::from(index.is_some()))?;
        session.hand_out_all([result].into_iter().chain(index), arrays);
        Ok(())
    })
}

/// Applies an M function to each element, as `arrayfun` does. `function` is text: "@(x, y) x * y",
/// a built-in's name, or a whole "function ... end" with any subfunctions after it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_map(
    function: *const c_char,
    count: usize,
    inputs: *const warpmex_array,
    result_count: usize,
    results: *mut warpmex_array,
) -> warpmex_status {
    // SAFETY: see the parent module's comment.
    unsafe {
        from_list((count, inputs), (result_count, results), |session, a| {
            with_source(session, &[text(function, "function")?], |session, code| {
                session.engine()?.map("map", code, a, result_count)
            })
        })
    }
}

unsafe fn fold(
    texts: [*const c_char; 2],
    [array, init]: [warpmex_array; 2],
    dimension: i32,
    running: bool,
    result: Option<&mut warpmex_array>,
) -> warpmex_status {
    status(|session| {
        // SAFETY: see the parent module's comment.
        let (operator, map) =
            unsafe { (text(texts[0], "combine")?, optional_text(texts[1], "map")?) };
        let (result, array) = (required(result, "result")?, session.array(array)?);
        let init = match (init != 0).then(|| session.array(init)).transpose()? {
            Some(init) if init.count() != 1 => {
                fail!(Size, "'init' must be a single number, not {}.", init.shape())
            }
            Some(init) => Some(vec![session.engine()?.element(&init, 0)?]),
            None => None,
        };
        let folding =
            Folding { along: along(dimension)?, init, mapped: map.is_some(), range: None, running };
        let texts: Vec<&str> = [operator].into_iter().chain(map).collect();
        let mut results = with_source(session, &texts, |session, code| {
            session.engine()?.fold_with(code, std::slice::from_ref(&array), &folding)
        })?;
        *result = session.hand_out(results.swap_remove(0));
        Ok(())
    })
}

/// Reduces with an associative M function such as "@(a, b) max(a, b)", keeping operands in order.
/// `map`, if not null, is applied to each element first; `init`, if not 0, comes first on the left.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_fold(
    combine: *const c_char,
    map: *const c_char,
    array: warpmex_array,
    dimension: i32,
    init: warpmex_array,
    result: Option<&mut warpmex_array>,
) -> warpmex_status {
    // SAFETY: see the parent module's comment.
    unsafe { fold([combine, map], [array, init], dimension, false, result) }
}

/// The inclusive running form of `warpmex_fold`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_scan(
    combine: *const c_char,
    map: *const c_char,
    array: warpmex_array,
    dimension: i32,
    init: warpmex_array,
    result: Option<&mut warpmex_array>,
) -> warpmex_status {
    // SAFETY: see the parent module's comment.
    unsafe { fold([combine, map], [array, init], dimension, true, result) }
}
