//! Finding and indexing in sparse matrices.

use crate::engine::{Array, Engine, Subscript};
use crate::error::{Helper, Result, decline};
use crate::functions::indexing::subscripts;
use crate::functions::reply::device;
use crate::functions::{Call, Replies, Reply};
use crate::types::{Class, Scalar, Shape};

pub(super) fn find(call: &mut Call, matrix: &Array) -> Replies {
    let (wanted, engine) = (call.wanted, call.engine()?);
    // The rows of the transpose are the columns, in the host's order.
    let [columns, rows, values] = engine.entries(&engine.sparse_transpose(matrix)?);
    let mut found = [engine.counted_from_one(&rows)?, engine.counted_from_one(&columns)?, values];
    if wanted < 2 {
        let height = Array::number(matrix.shape().extent(0) as f64);
        found[0] = engine.formula("find", &[&found[0], &found[1], &height], |v| {
            (v[0].re + (v[1].re - 1.0) * v[2].re).into()
        })?;
    }
    let laid = |list: &Array| match matrix.shape().extents() {
        [0, 0] | [1, 1] if list.count() == 0 => engine.reshape(list, Shape::new([0, 0])?),
        extents => engine.laid_along(list, usize::from(extents[0] == 1)),
    };
    found.iter().map(|list| laid(list).map(Reply::Device)).collect()
}

pub(super) fn by_diagonals(call: &mut Call, matrix: &Array) -> Replies {
    let (diagonal, name, engine) =
        (call.integer_or(1, "the diagonal", 0)?, call.name, call.engine()?);
    device(match name {
        "tril" => engine.sparse_band(matrix, [f64::NEG_INFINITY, diagonal as f64]),
        "triu" => engine.sparse_band(matrix, [diagonal as f64, f64::INFINITY]),
        _ if matrix.shape().extents() == [0, 0] && diagonal == 0 => Ok(matrix.clone()),
        _ => engine.sparse_diagonal(matrix, diagonal.max(-isize::MAX)),
    })
}

/// The matrix that picks some rows, given from 1, out of so many.
fn picking(engine: &Engine, indices: &Array, extent: usize) -> Result<Array> {
    let turns = engine.counted_from_one(&Array::positions(&Shape::new([indices.count()])?)?)?;
    let entries =
        [turns, engine.column(indices)?, Array::scalar(Scalar::from_f64(Class::Logical, 1.0))];
    engine.sparse(&entries, Some([indices.count(), extent]))
}

/// The rows or columns of one subscript.
fn picked_along(engine: &Engine, matrix: &Array, d: usize, subscript: &Subscript) -> Result<Array> {
    let extent = matrix.shape().extent(d);
    match *subscript {
        Subscript::All => Ok(matrix.clone()),
        Subscript::Range { first, step: 1, ref shape } if first + shape.count() <= extent => {
            engine.sparse_part(matrix, d, first..first + shape.count())
        }
        _ => {
            let all = engine.counted_from_one(&Array::positions(&Shape::new([extent])?)?)?;
            let picker =
                picking(engine, &engine.index(&all, std::slice::from_ref(subscript))?, extent)?;
            if d == 0 {
                engine.sparse_product(&picker, matrix)
            } else {
                engine.sparse_product(matrix, &engine.sparse_transpose(&picker)?)
            }
        }
    }
}

pub(super) fn index(call: &mut Call) -> Replies {
    let matrix = &call.array(0)?;
    let (subscripts, engine) = (subscripts(call, call.given())?, call.engine()?);
    let picked = match &subscripts[..] {
        [] => matrix.clone(),
        [down, across] => picked_along(engine, &picked_along(engine, matrix, 0, down)?, 1, across)?,
        [Subscript::All] => {
            let [.., values] = engine.entries(matrix);
            engine.sparse_at(
                &engine.entry_positions(matrix)?,
                &values,
                &Shape::new([matrix.count()])?,
            )?
        }
        [_] => engine.to_sparse(&engine.index(&engine.full(matrix)?, &subscripts)?)?,
        _ => return decline(Helper::Host, "for over two subscripts of a sparse matrix"),
    };
    let picked = engine.apply_to_sparse(matrix.dtype().class.name(), &[picked])?;
    let is_number = !subscripts.is_empty() && subscripts.iter().all(Subscript::is_single_number);
    Ok(vec![if is_number { Reply::Host(engine.full(&picked)?) } else { Reply::Device(picked) }])
}
