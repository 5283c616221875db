//! The calling forms of indexing. The array comes first, then a flag for each subscript that is a
//! range, sent as `[first step count]` so that the host need not expand it, then the subscripts.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Call, Command, Replies};
use crate::engine::{Array, Subscript};
use crate::error::{Result, fail};
use crate::front::mex::arguments::Argument;
use crate::front::mex::reply::Reply;
use crate::runtime::console;
use crate::types::{Class, Scalar, Shape};

/// So many assignments of single elements look like a loop.
const SLOW_LOOP: usize = 200;

pub(super) const COMMANDS: &[Command] = &[
    Command::internal("subsref", |call| {
        let (array, subscripts) = (call.array(0)?, subscripts(call, call.arguments.len())?);
        let engine = call.engine()?;
        let single = !subscripts.is_empty() && subscripts.iter().all(Subscript::is_single_number);
        Ok(vec![if single {
            engine.element_at(&array, &subscripts)?.into()
        } else {
            Reply::Device(engine.index(&array, &subscripts)?)
        }])
    }),
    Command::internal("subsasgn", assign),
    Command::internal("end", |call| {
        let (position, count) = (call.dimension(1)?, call.dimension(2)? + 1);
        Ok(vec![call.array(0)?.shape().folded_to(count)[position.min(count - 1)].into()])
    }),
    Command::internal("find", |call| {
        let array = call.array(0)?;
        Ok(vec![Reply::Device(call.engine()?.find_nonzero(&array)?)])
    }),
    Command::internal("accumarray", accumulate),
];

fn subscript(call: &mut Call, index: usize, is_range: bool) -> Result<Subscript> {
    match &call.arguments[index] {
        _ if is_range => match call.numbers(index, "the range")?[..] {
            [first, step, count] => Subscript::range(first, step, Shape::new([1, count as usize])?),
            _ => fail!(Argument, "a range is [first step count]."),
        },
        text if text.text().is_some_and(|text| text == ":") => Ok(Subscript::All),
        Argument::Numeric(host) if host.dtype == Class::Double.into() => {
            let indices = host.data.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes));
            call.engine()?.host_subscript(indices, Shape::new(host.extents)?)
        }
        Argument::Numeric(host) | Argument::Text(host)
            if host.dtype.class != Class::Logical && !host.dtype.complex =>
        {
            call.engine()?
                .host_subscript(host.values().map(Scalar::to_f64), Shape::new(host.extents)?)
        }
        _ => {
            let indices = call.array(index)?;
            call.engine()?.device_subscript(&indices)
        }
    }
}

fn subscripts(call: &mut Call, end: usize) -> Result<Vec<Subscript>> {
    let ranges = call.numbers(1, "the subscripts")?;
    if ranges.len() > Shape::MAX_DIMENSIONS {
        fail!(Limit, "there may be at most {} subscripts.", Shape::MAX_DIMENSIONS);
    }
    (2..end).zip(ranges).map(|(index, is_range)| subscript(call, index, is_range != 0.0)).collect()
}

fn assign(call: &mut Call) -> Replies {
    call.expect(4..=usize::MAX)?;
    let last = call.arguments.len() - 1;
    let (array, subscripts) = (call.array(0)?, subscripts(call, last)?);
    if matches!(&call.arguments[last], Argument::Numeric(host) if host.extents == [0, 0] && host.dtype.class == Class::Double)
    {
        return Ok(vec![Reply::Device(call.engine()?.delete(&array, &subscripts)?)]);
    }
    if subscripts.iter().all(Subscript::is_single_number) {
        static SINGLE_ASSIGNMENTS: AtomicUsize = AtomicUsize::new(1);
        if SINGLE_ASSIGNMENTS.fetch_add(1, Relaxed) == SLOW_LOOP {
            let advice = "Work on whole arrays, or use arrayfun: each step here costs as much as thousands of elements there.";
            console::warn(
                "warpmex:elementLoop",
                format!("a loop assigns a warpArray's elements one at a time. {advice}"),
            );
        }
    }
    let (values, is_new) =
        (call.array(last)?, !call.arguments[0].is_device() && array.count() == 0);
    // For a variable that does not exist yet, the host passes [].
    let array = if is_new {
        Array::filled(Scalar::zero(values.dtype()), array.shape().clone())
    } else {
        array
    };
    Ok(vec![Reply::Device(call.engine()?.assign(&array, &subscripts, &values)?)])
}

/// A column of linear indices, the values, and the least size, or `[]` for a column that just fits.
fn accumulate(call: &mut Call) -> Replies {
    let (indices, values) = (call.array(0)?, call.array(1)?);
    let size = call.counts(2, "the size", 0)?;
    let engine = call.engine()?;
    let Subscript::List { positions, reach, .. } =
        engine.device_subscript(&engine.cast(&indices, Class::Double)?)?
    else {
        fail!(Index, "the subscripts must be numbers.")
    };
    if values.count() != 1 && values.count() != indices.count() {
        fail!(Size, "there are {} subscripts and {} values.", indices.count(), values.count());
    }
    let shape =
        if size.is_empty() { Shape::new([reach, reach.min(1)])? } else { Shape::new(size)? };
    if reach > shape.count() {
        fail!(Index, "index {reach} is past the end of a {shape} result.");
    }
    Ok(vec![Reply::Device(engine.sum_by_position(&positions, &values, shape)?)])
}
