//! The calling forms of the functions that make arrays.

use super::{Call, Command, Replies};
use crate::engine::{self, Array, Engine};
use crate::error::{Result, error};
use crate::front::mex::reply::Reply;
use crate::types::{Class, DType, Scalar, Shape};

macro_rules! filled {
    ($name:literal, $what:literal, $value:expr, $class:ident) => {
        Command::method(
            $name,
            concat!(
                "Array of ",
                $what,
                " on the device.\nA = ",
                $name,
                "(SIZE, 'like', P), or warpArray.",
                $name,
                "(SIZE, CLASS)."
            ),
            |call| {
                create(call, 0, Class::$class, |_, shape, dtype| {
                    Ok(Array::filled(
                        Scalar { dtype, ..Scalar::from_f64(dtype.class, $value) },
                        shape,
                    ))
                })
            },
        )
    };
}

pub(super) const COMMANDS: &[Command] = &[
    filled!("zeros", "zeros", 0.0, Double),
    filled!("ones", "ones", 1.0, Double),
    filled!("true", "true", 1.0, Logical),
    filled!("false", "false", 0.0, Logical),
    filled!("nan", "NaN", f64::NAN, Double),
    filled!("NaN", "NaN", f64::NAN, Double),
    filled!("inf", "Inf", f64::INFINITY, Double),
    filled!("Inf", "Inf", f64::INFINITY, Double),
    Command::method(
        "eye",
        "Identity matrix on the device.\nA = EYE(SIZE, 'like', P), or warpArray.eye(SIZE, CLASS).",
        |call| {
            create(call, 0, Class::Double, |engine, shape, dtype| {
                engine.convert(&engine.eye(&shape, dtype.class)?, dtype)
            })
        },
    ),
    Command::method(
        "rand",
        "Uniform random numbers between 0 and 1, on the device.\nA = RAND(SIZE, 'like', P), or warpArray.rand(SIZE, CLASS).",
        |call| {
            create(call, 0, Class::Double, |engine, shape, dtype| {
                random(engine, &shape, dtype, false)
            })
        },
    ),
    Command::method(
        "randn",
        "Normal random numbers, on the device.\nA = RANDN(SIZE, 'like', P), or warpArray.randn(SIZE, CLASS).",
        |call| {
            create(call, 0, Class::Double, |engine, shape, dtype| {
                random(engine, &shape, dtype, true)
            })
        },
    ),
    Command::method(
        "randi",
        "Random whole numbers, on the device.\nA = RANDI(BOUNDS, SIZE, 'like', P), or warpArray.randi(BOUNDS, SIZE, CLASS).",
        |call| {
            let bounds = match call.numbers(0, "the bounds")?[..] {
                [greatest] => Ok([1.0, greatest]),
                [least, greatest] => Ok([least, greatest]),
                _ => Err(error!(Argument, "the bounds are IMAX or [IMIN IMAX].")),
            }?;
            create(call, 1, Class::Double, |engine, shape, dtype| {
                engine.randi(bounds, &shape, dtype.class)
            })
        },
    ),
    // The first value, the step, the last value, the count and the class.
    Command::internal("sequence", |call| {
        let numbers =
            [call.number(0, "the start")?, call.number(1, "the step")?, call.number(2, "the end")?];
        let (count, class) = (call.count(3, "the count", 0)?, call.class(4)?);
        Ok(vec![Reply::Device(call.engine()?.sequence(numbers, count, class)?)])
    }),
    Command::internal("seed", |call| {
        call.expect(1..=1)?;
        engine::seed(call.count(0, "the seed", 0)? as u64);
        Ok(Vec::new())
    }),
];

fn random(engine: &Engine, shape: &Shape, dtype: DType, normally: bool) -> Result<Array> {
    let re = engine.rand(shape, dtype.class, normally)?;
    if !dtype.complex {
        return Ok(re);
    }
    let z = engine.apply("complex", &[&re, &engine.rand(shape, dtype.class, normally)?])?;
    // As in MATLAB, a complex normal number has variance 1 in all.
    if normally {
        engine.apply("times", &[&z, &Array::scalar(Scalar::double(0.5f64.sqrt()))])
    } else {
        Ok(z)
    }
}

/// Reads a size from argument `first` on, then a class or `'like', p`.
fn create(
    call: &mut Call,
    first: usize,
    default: Class,
    make: impl FnOnce(&Engine, Shape, DType) -> Result<Array>,
) -> Replies {
    let count = call.arguments.len();
    let end = (first..count).find(|&index| call.text(index).is_some()).unwrap_or(count);
    let like = call.text(end).is_some_and(|text| text == "like");
    call.expect(if like { end + 2..=end + 2 } else { first..=end + 1 })?;
    let dtype = match count - end {
        0 => default.into(),
        1 => call.class(end)?.into(),
        _ => call.numeric_array(end + 1, "the prototype")?.dtype(),
    };
    let shape = call.size(first..end)?;
    Ok(vec![Reply::Device(make(
        call.engine()?,
        shape,
        if default == Class::Logical { default.into() } else { dtype },
    )?)])
}
