//! The calling forms of the functions that rearrange elements.

use super::{Call, Command, Replies};
use crate::engine::{Array, Engine};
use crate::error::{Result, fail, quoted};
use crate::front::mex::reply::Reply;
use crate::types::Shape;

pub(super) const COMMANDS: &[Command] = &[
    Command::method(
        "transpose",
        "Transpose, A.'.\nIt is a view, which fuses, and a matrix product takes it without a copy.",
        |call| one(call, Engine::transpose),
    ),
    Command::method("ctranspose", "Conjugate transpose, A'.", |call| {
        one(call, |engine, a| {
            engine.transpose(&if a.dtype().complex {
                engine.apply("conj", &[a])?
            } else {
                a.clone()
            })
        })
    }),
    Command::method("squeeze", "The array without its dimensions of length 1.", |call| {
        one(call, |engine, a| match a.shape().extents() {
            [_, _] => Ok(a.clone()),
            extents => engine.reshape(
                a,
                Shape::new(
                    extents.iter().copied().filter(|&extent| extent != 1).collect::<Vec<_>>(),
                )?,
            ),
        })
    }),
    Command::method("permute", "Reorders dimensions, as a view.\nB = PERMUTE(A, ORDER)", |call| {
        permute(call, Engine::permute)
    }),
    Command::method("ipermute", "Undoes PERMUTE.\nA = IPERMUTE(B, ORDER)", |call| {
        permute(call, Engine::inverse_permute)
    }),
    Command::method(
        "repmat",
        "Tiles an array, as a view.\nB = REPMAT(A, N), REPMAT(A, M, N, ...) or REPMAT(A, SIZE)",
        |call| {
            call.expect(2..=usize::MAX)?;
            let (array, copies) = (call.array(0)?, call.size(1..call.arguments.len())?);
            Ok(vec![Reply::Device(call.engine()?.tile(&array, &copies)?)])
        },
    ),
    Command::method(
        "resize",
        "Cuts an array, or pads it with zeros.\nB = RESIZE(A, M, N, ...) or RESIZE(A, SIZE)",
        |call| {
            call.expect(2..=usize::MAX)?;
            let (array, shape) = (call.array(0)?, call.size(1..call.arguments.len())?);
            Ok(vec![Reply::Device(call.engine()?.resize(&array, shape)?)])
        },
    ),
    Command::method("cat", "Joins arrays along a dimension.\nC = CAT(DIM, A, B, ...)", |call| {
        let dimension = call.dimension(0)?;
        join(call, 1, dimension)
    }),
    Command::method("vertcat", "Joins arrays one above the other, [A; B].", |call| {
        join(call, 0, 0)
    }),
    Command::method("horzcat", "Joins arrays side by side, [A, B].", |call| join(call, 0, 1)),
    Command::method(
        "tril",
        "Lower triangle.\nL = TRIL(A), or TRIL(A, K) up to diagonal K.",
        |call| triangle(call, false),
    ),
    Command::method(
        "triu",
        "Upper triangle.\nU = TRIU(A), or TRIU(A, K) from diagonal K.",
        |call| triangle(call, true),
    ),
    Command::internal("sort", sort),
];

fn one(call: &mut Call, run: impl FnOnce(&Engine, &Array) -> Result<Array>) -> Replies {
    call.expect(1..=1)?;
    let array = call.array(0)?;
    Ok(vec![Reply::Device(run(call.engine()?, &array)?)])
}

fn permute(call: &mut Call, run: fn(&Engine, &Array, &[usize]) -> Result<Array>) -> Replies {
    call.expect(2..=2)?;
    let (array, order) = (call.array(0)?, call.counts(1, "a dimension", 1)?);
    if order.len() < array.shape().rank()
        || !(1..=order.len()).all(|dimension| order.contains(&dimension))
    {
        fail!(Argument, "the order must name each dimension of the {} array once.", array.shape());
    }
    Ok(vec![Reply::Device(run(
        call.engine()?,
        &array,
        &order.into_iter().map(|dimension| dimension - 1).collect::<Vec<_>>(),
    )?)])
}

fn join(call: &mut Call, first: usize, dimension: usize) -> Replies {
    let arrays = (first..call.arguments.len())
        .map(|index| call.numeric_array(index, "each part"))
        .collect::<Result<Vec<_>>>()?;
    Ok(vec![Reply::Device(call.engine()?.concatenate(&arrays, dimension, first == 0)?)])
}

fn triangle(call: &mut Call, upper: bool) -> Replies {
    call.expect(1..=2)?;
    let (array, diagonal) = (
        call.array(0)?,
        if call.arguments.len() > 1 { call.number(1, "the diagonal")? } else { 0.0 },
    );
    if diagonal.fract() != 0.0 {
        fail!(Argument, "the diagonal must be a whole number.");
    }
    Ok(vec![Reply::Device(call.engine()?.triangle(&array, diagonal, upper)?)])
}

fn sort(call: &mut Call) -> Replies {
    call.expect(1..=3)?;
    let array = call.array(0)?;
    let (mut dimension, mut descending) = (array.shape().first_non_singleton(), false);
    for index in 1..call.arguments.len() {
        match call.text(index).map(|text| text.to_lowercase()).as_deref() {
            None => dimension = call.dimension(index)?,
            Some(direction @ ("ascend" | "descend")) => descending = direction == "descend",
            Some(other) => {
                fail!(Argument, "{} is not a direction. Use 'ascend' or 'descend'.", quoted(other))
            }
        }
    }
    Ok(call.engine()?.sort(&array, dimension, descending)?.map(Reply::Device).into())
}
