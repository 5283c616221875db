//! Calls that have a sparse matrix on the device among their arguments. What is not here falls back.

mod parts;

use super::entry::entry;
use super::reply::device;
use super::{Call, Function, Home, Place, Replies, Reply, Value};
use crate::engine::{Along, Array, Engine, Reduction};
use crate::error::{Helper, Result, decline, fail};
use crate::ops::{self, compare::Extreme};

pub(super) const FUNCTIONS: &[Function] = &[
    entry!(
        "issparse",
        1..=1,
        "Test for sparse storage.",
        "issparse(warpArray(speye(3)))",
        |call| Ok(vec![call.array(0)?.sparse().is_some().into()])
    )
    .place(Place::Query),
    // `warpArray.sparse`.
    Function::private("compress", 1..=6, compress),
];

pub(super) fn is_among(values: &[Value]) -> bool {
    values.iter().any(|value| matches!(value, Value::Device(array) if array.sparse().is_some()))
}

/// Whether it is a sparse matrix with far more zeros than are worth storing. `on_host.m` has the same rule.
fn is_vast(value: &Value) -> bool {
    let Value::Device(matrix) = value else { return false };
    let is_mostly_empty = |stored: &Array| matrix.count() > (8 * stored.count()).max(1 << 24);
    matrix.sparse().is_some_and(|sparse| is_mostly_empty(&sparse.values))
        && !matrix.shape().is_vector()
}

/// `declined__.m` uploads the host's sparse operands, and calls again.
pub(super) fn upload_first<T>() -> Result<T> {
    decline(Helper::Interpreter, "for a sparse matrix on the host")
}

fn compress(call: &mut Call) -> Replies {
    let size = |call: &mut Call, first: usize| {
        Ok([call.count(first, "M", 0)?, call.count(first + 1, "N", 0)?])
    };
    let (entries, size) = match call.given() {
        1 if call.arguments[0].is_sparse() => return upload_first(),
        1 => {
            let matrix = call.numeric_array(0, "the matrix")?;
            if matrix.dtype().class.is_integer() {
                fail!(Type, "the values must be floating or logical, not {}.", matrix.dtype());
            }
            return device(call.engine()?.to_sparse(&matrix));
        }
        2 => {
            let none =
                Array::zeros(crate::types::Class::Double.into(), crate::types::Shape::new([0, 1])?);
            ([(); 3].map(|()| none.clone()), Some(size(call, 0)?))
        }
        4 => fail!(Argument, "write warpArray.sparse(I, J, V) or warpArray.sparse(I, J, V, M, N)."),
        count => {
            let [i, j, v] = [0, 1, 2].map(|index| {
                call.numeric_array(index, "each of I, J and V")
                    .and_then(|array| call.engine()?.column(&array))
            });
            // The host reserves room by a sixth argument.
            (count == 6).then(|| call.count(5, "NZMAX", 0)).transpose()?;
            ([i?, j?, v?], (count > 3).then(|| size(call, 3)).transpose()?)
        }
    };
    device(call.engine()?.sparse(&entries, size))
}

fn transpose(engine: &Engine, matrix: &Array, conjugates: bool) -> Result<Array> {
    let transposed = engine.sparse_transpose(matrix)?;
    if conjugates && matrix.dtype().complex {
        engine.apply_to_sparse("conj", &[transposed])
    } else {
        Ok(transposed)
    }
}

/// With the sparse arguments from `first` on made full.
fn run_on_full(call: &mut Call, first: usize, run: fn(&mut Call) -> Replies) -> Replies {
    let mut arguments = call.arguments.to_vec();
    for value in &mut arguments[first..] {
        if let Value::Device(array) = value {
            *array = call.engine()?.full(array)?;
        }
    }
    run(&mut call.reading(&arguments))
}

fn operation(call: &mut Call, name: &str) -> Replies {
    let is_uploaded = call.session.is_native && matches!(name, "plus" | "minus" | "times");
    if is_uploaded && call.arguments.iter().any(Value::is_sparse) {
        return upload_first();
    }
    let operands = call.arrays(0..call.given())?;
    device(call.engine()?.apply_to_sparse(name, &operands))
}

fn product_or_quotient(call: &mut Call) -> Replies {
    if call.arguments.iter().any(Value::is_sparse) {
        return upload_first();
    }
    let (a, b, name, engine) = (call.array(0)?, call.array(1)?, call.name, call.engine()?);
    let is_system = |matrix: &Array, sides: &Array, shared: usize| {
        matrix.shape().is_square()
            && sides.sparse().is_none()
            && sides.dtype().class.is_float()
            && sides.count() > 0
            && sides.shape().rank() == 2
            && sides.shape().extent(shared) == matrix.shape().extent(0)
    };
    match name {
        "mtimes" if a.count() == 1 || b.count() == 1 => operation(call, "times"),
        "mrdivide" if b.count() == 1 => operation(call, "rdivide"),
        "mldivide" if a.count() == 1 => operation(call, "ldivide"),
        "mtimes" => {
            engine.sparse_product(&a, &b).and_then(|product| single_on_host(engine, product))
        }
        "mldivide" if is_system(&a, &b, 0) => device(engine.sparse_solve(&a, &b)),
        "mrdivide" if is_system(&b, &a, 1) => device(engine.transpose(
            &engine.sparse_solve(&engine.sparse_transpose(&b)?, &engine.transpose(&a)?)?,
        )),
        _ => decline(Helper::Host, "for such a sparse system"),
    }
}

fn single_on_host(engine: &Engine, result: Array) -> Replies {
    Ok(vec![if result.count() == 1 {
        Reply::Host(engine.full(&result)?)
    } else {
        Reply::Device(result)
    }])
}

fn sum(call: &mut Call, matrix: &Array) -> Replies {
    let dimension = match call.along_or_default(1)? {
        Along::Default => Some(matrix.shape().first_non_singleton()),
        Along::Dimensions(dimensions) if dimensions.len() == 1 => Some(dimensions[0]),
        Along::All => None,
        Along::Dimensions(_) => {
            return decline(Helper::Host, "for several dimensions of a sparse matrix");
        }
    };
    let (name, engine) = (call.name, call.engine()?);
    let terms = match name {
        "any" | "all" => engine.apply_to_sparse("ne", &[matrix.clone(), Array::number(0.0)])?,
        _ => matrix.clone(),
    };
    let sums = engine.sparse_sums(&terms, dimension)?;
    let length = (matrix.count() / sums.count()) as f64;
    let sums = match name {
        "mean" => engine.with_number("rdivide", &sums, length)?,
        "any" => engine.with_number("gt", &sums, 0.0)?,
        "all" => engine.with_number("eq", &sums, length)?,
        _ => sums,
    };
    single_on_host(engine, if sums.count() == 1 { sums } else { engine.to_sparse(&sums)? })
}

fn norm(call: &mut Call, matrix: &Array) -> Replies {
    let p = match call.word(1).as_deref() {
        Some("fro") => None,
        Some("inf") => Some(f64::INFINITY),
        Some(_) => return decline(Helper::Host, "for this norm of a sparse matrix"),
        _ if call.given() == 1 => Some(2.0),
        _ => Some(call.number(1, "P")?),
    };
    let engine = call.engine()?;
    let [.., values] = engine.entries(matrix);
    let values = engine.cast(&values, values.dtype().class.floating())?;
    single_on_host(
        engine,
        match p {
            None => engine.vector_norm(&values, 2.0, &Along::All),
            Some(p) if p > 0.0 && matrix.shape().is_vector() => {
                engine.vector_norm(&values, p, &Along::All)
            }
            Some(p @ (1.0 | f64::INFINITY)) => {
                let sums = engine.sparse_magnitudes(matrix, usize::from(p != 1.0))?;
                engine.extreme_or_nan(Extreme::Greatest, &sums, &Along::All)
            }
            _ => decline(Helper::Host, "for this norm of a sparse matrix"),
        }?,
    )
}

fn are_equal(call: &mut Call) -> Replies {
    let (pair, engine) = (call.arrays(0..2)?, call.engine()?);
    if pair[0].shape() != pair[1].shape() {
        return Ok(vec![false.into()]);
    }
    let [a, b] = [engine.to_sparse(&pair[0])?, engine.to_sparse(&pair[1])?]
        .map(|matrix| engine.entries(&matrix));
    let same =
        a.iter().zip(&b).map(|(a, b)| engine.equal(a, b, false)).collect::<Result<Vec<_>>>()?;
    Ok(vec![(same == [true; 3]).into()])
}

/// `run` is the function's own work, which knows only full arrays.
pub(super) fn call(call: &mut Call, function: &Function, run: fn(&mut Call) -> Replies) -> Replies {
    let first = if let Value::Device(array) = &call.arguments[0] {
        Some(array).filter(|array| array.sparse().is_some())
    } else {
        None
    };
    let (count, has_flag) = (
        call.given(),
        (1..call.given()).any(|index| call.word(index).is_some_and(|word| word != "all")),
    );
    let stored = first.and_then(Array::sparse).map_or(0, |sparse| sparse.values.count());
    match (call.name, first) {
        ("nnz" | "nzmax", Some(_)) if count == 1 => Ok(vec![stored.into()]),
        ("sizeof", Some(matrix)) => Ok(vec![
            (stored * (8 + matrix.dtype().bytes()) + 4 * (matrix.shape().extent(0) + 1)).into(),
        ]),
        _ if function.place == Place::Query
            || matches!(function.home, Home::Creator | Home::Package) =>
        {
            run(call)
        }
        ("gather", _) => decline(Helper::Interpreter, "for a sparse matrix"),
        ("warpArray", Some(matrix)) => device(Ok(matrix.clone())),
        ("full", Some(matrix)) => device(call.engine()?.full(matrix)),
        ("narrow", Some(matrix)) => {
            let engine = call.engine()?;
            let [.., values] = engine.entries(matrix);
            device(engine.with_values(matrix, engine.narrowed(&values)?))
        }
        ("logical", _) | ("subsref" | "subsasgn" | "replace", None) => run_on_full(call, 0, run),
        (name @ ("transpose" | "ctranspose"), Some(matrix)) => {
            device(transpose(call.engine()?, matrix, name == "ctranspose"))
        }
        ("mtimes" | "mldivide" | "mrdivide", _) if count == 2 => product_or_quotient(call),
        ("sum" | "mean" | "any" | "all", Some(matrix))
            if count <= 2 && !has_flag && matrix.count() > 0 =>
        {
            sum(call, matrix)
        }
        ("norm", Some(matrix)) if count <= 2 && matrix.count() > 0 => norm(call, matrix),
        ("trace", Some(matrix)) if matrix.shape().is_square() => {
            let engine = call.engine()?;
            let values = engine.full_diagonal(matrix, [0, 0])?;
            single_on_host(engine, engine.total(Reduction::Sum, &values, &Along::All)?)
        }
        ("isequal", _)
            if count == 2 && call.arguments.iter().all(|value| value.foreign_class().is_none()) =>
        {
            are_equal(call)
        }
        ("find", Some(matrix)) if count == 1 => parts::find(call, matrix),
        ("tril" | "triu" | "diag", Some(matrix)) if count <= 2 => parts::by_diagonals(call, matrix),
        ("subsref", Some(_)) if count == 2 && is_vast(&call.arguments[0]) => {
            decline(Helper::Host, "for one subscript of a large sparse matrix")
        }
        ("subsref", Some(_)) => run_on_full(call, 1, parts::index),
        ("subsasgn" | "replace", _) => decline(Helper::Host, "for a sparse matrix"),
        _ if function.home == Home::Private
            || function.name.ends_with("__")
            || function.name == "arrayfun" =>
        {
            run(call)
        }
        // Their methods in M are too hurried to notice a fallback.
        (name, _) if function.place == Place::Fused && function.otherwise.is_none() => {
            if ops::find(name, count).is_some() && count <= 2 && call.wanted < 2 {
                operation(call, name)
            } else {
                run_on_full(call, 0, run)
            }
        }
        _ => decline(Helper::Host, "for a sparse matrix"),
    }
}
