//! The calling forms of the rotation functions.

use super::{Call, Command, Replies};
use crate::engine::{Array, Conversion, Engine, Sequence};
use crate::error::{Result, fail};

pub(super) const COMMANDS: &[Command] = &[
    Command::internal("steermat", |call| with_order(call, Engine::steermat)),
    Command::internal("steermat3", |call| with_order(call, Engine::steermat3)),
    Command::internal("riesz", |call| with_order(call, Engine::riesz)),
    Command::internal("iriesz", |call| {
        on_arrays(call, 1, 0, |engine, a| engine.inverse_riesz(&a[0]))
    }),
    Command::internal("steer", |call| {
        on_arrays(call, 2, 0, |engine, a| engine.steer(&a[0], &a[1]))
    }),
    Command::internal("steer3", steer3),
    Command::internal("steermax", steermax),
    Command::internal("wignerd", wignerd),
    Command::internal("rotatepoints", |call| {
        on_arrays(call, 2, 0, |engine, a| engine.rotate_points(&a[0], &a[1]))
    }),
    Command::internal("eul2rotm", |call| euler(call, Engine::to_matrices)),
    Command::internal("rotm2eul", |call| euler(call, Engine::to_rows)),
    Command::internal("quat2rotm", |call| {
        on_arrays(call, 1, 0, |engine, a| engine.to_matrices(Conversion::Quaternion, &a[0]))
    }),
    Command::internal("rotm2quat", |call| {
        on_arrays(call, 1, 0, |engine, a| engine.to_rows(Conversion::Quaternion, &a[0]))
    }),
    Command::internal("axang2rotm", |call| {
        on_arrays(call, 1, 0, |engine, a| engine.to_matrices(Conversion::AxisAngle, &a[0]))
    }),
    Command::internal("rotm2axang", |call| {
        on_arrays(call, 1, 0, |engine, a| engine.to_rows(Conversion::AxisAngle, &a[0]))
    }),
];

fn arrays(call: &mut Call, indices: std::ops::Range<usize>) -> Result<Vec<Array>> {
    indices.map(|index| call.numeric_array(index, "the array")).collect()
}

/// A function of its first `count` arguments, after which up to `options` more may come.
fn on_arrays(
    call: &mut Call,
    count: usize,
    options: usize,
    run: impl FnOnce(&Engine, &[Array]) -> Result<Array>,
) -> Replies {
    call.expect(count..=count + options)?;
    let arrays = arrays(call, 0..count)?;
    let result = run(call.engine()?, &arrays)?;
    Ok(call.like_arguments([result]))
}

fn with_order(call: &mut Call, run: fn(&Engine, &Array, usize) -> Result<Array>) -> Replies {
    call.expect(2..=2)?;
    let order = call.count(1, "the order", 0)?;
    on_arrays(call, 1, 1, |engine, a| run(engine, &a[0], order))
}

fn euler(call: &mut Call, run: fn(&Engine, Conversion, &Array) -> Result<Array>) -> Replies {
    let name = if call.arguments.len() > 1 {
        call.required_text(1, "the sequence")?
    } else {
        "ZYX".into()
    };
    let sequence = Sequence::named(&name)?;
    on_arrays(call, 1, 1, |engine, a| run(engine, Conversion::Euler(sequence), &a[0]))
}

fn steer3(call: &mut Call) -> Replies {
    let inverse = call.arguments.len() > 2;
    if inverse && !call.text(2).is_some_and(|text| text.eq_ignore_ascii_case("inverse")) {
        fail!(Argument, "the only option is 'inverse'.");
    }
    on_arrays(call, 2, 1, |engine, a| engine.steer3(&a[0], &a[1], inverse))
}

fn steermax(call: &mut Call) -> Replies {
    call.expect(2..=2)?;
    let (template, channels, wanted) =
        (call.numbers(1, "the template")?, call.numeric_array(0, "the array")?, call.wanted);
    let engine = call.engine()?;
    let mut results = engine.steermax(&channels, &template, wanted)?;
    if wanted > 3 {
        results.push(engine.steer(&channels, &results[0])?);
    }
    Ok(call.like_arguments(results))
}

fn wignerd(call: &mut Call) -> Replies {
    if ![2, 4].contains(&call.arguments.len()) {
        fail!(Argument, "write wignerd(j, beta) or wignerd(j, alpha, beta, gamma).");
    }
    let (j, angles) = (call.number(0, "j")?, arrays(call, 1..call.arguments.len())?);
    let matrices = call.engine()?.wigner(j, &angles)?;
    Ok(call.like_arguments([matrices]))
}
