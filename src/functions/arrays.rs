//! Making, reading, reshaping and asking about arrays.

use super::{Call, Command, Replies};
use crate::engine::Array;
use crate::error::{Result, fail};
use crate::front::mex::arguments::Argument;
use crate::front::mex::reply::Reply;
use crate::types::{Class, Shape};

pub struct Query {
    pub name: &'static str,
    pub summary: &'static str,
    answer: fn(&Array) -> Reply,
}

macro_rules! queries {
    ($($name:literal, $summary:literal, |$array:ident| $answer:expr;)*) => {
        pub static QUERIES: &[Query] = &[$(Query { name: $name, summary: $summary, answer: |$array| $answer.into() }),*];
    };
}

queries! {
    "ndims", "Number of dimensions", |a| a.shape().rank();
    "rows", "Number of rows", |a| a.shape().extent(0);
    "columns", "Number of columns", |a| a.shape().extent(1);
    "length", "Largest extent, or 0 if empty", |a| a.shape().extents().iter().fold(0, |most, &n| n.max(most)).min(a.count());
    "sizeof", "Bytes of the elements", |a| a.bytes();
    "nzmax", "Number of stored elements", |a| a.count();
    "isempty", "Test for no elements", |a| a.count() == 0;
    "isscalar", "Test for one element", |a| a.count() == 1;
    "isvector", "Test for one row or column", |a| matches!(a.shape().extents(), [1, _] | [_, 1]);
    "isrow", "Test for one row", |a| matches!(a.shape().extents(), [1, _]);
    "iscolumn", "Test for one column", |a| matches!(a.shape().extents(), [_, 1]);
    "ismatrix", "Test for two dimensions", |a| a.shape().rank() == 2;
    "issquare", "Test for a square matrix", |a| matches!(a.shape().extents(), [rows, columns] if rows == columns);
    "isreal", "Test for real storage", |a| !a.dtype().complex;
    "iscomplex", "Test for complex storage", |a| a.dtype().complex;
    "isnumeric", "Test for a numeric class", |a| a.dtype().class != Class::Logical;
    "isfloat", "Test for double or single", |a| a.dtype().class.is_float();
    "isinteger", "Test for an integer class", |a| a.dtype().class.is_integer();
    "islogical", "Test for the logical class", |a| a.dtype().class == Class::Logical;
    "isbool", "Test for the logical class", |a| a.dtype().class == Class::Logical;
    "underlyingType", "Class of the elements", |a| a.dtype().class.name();
    "classUnderlying", "Class of the elements", |a| a.dtype().class.name();
}

/// An elementwise operation or a query.
pub(super) fn direct(call: &mut Call) -> Result<Reply> {
    let name = call.name;
    let operands = call.arrays(0..call.arguments.len()).map_err(|error| error.within(name))?;
    match (QUERIES.iter().find(|query| query.name == name), &operands[..]) {
        (Some(query), [array]) => Ok((query.answer)(array)),
        _ => call.engine()?.apply(name, &operands.iter().collect::<Vec<_>>()).map(Reply::Device),
    }
}

pub(super) const COMMANDS: &[Command] = &[
    Command::internal("warpArray", upload),
    Command::internal("gather", gather),
    Command::internal("pack", |call| {
        let array = call.array(0)?;
        Ok(vec![Reply::Row(Class::Uint64.into(), call.engine()?.pack(&array)?)])
    }),
    Command::internal("unpack", |call| match call.arguments {
        [Argument::Numeric(words)] => Ok(vec![Reply::Device(call.engine()?.unpack(words.data)?)]),
        _ => fail!(Argument, "the saved warpArray is damaged."),
    }),
    Command::internal("wait", |call| {
        let arrays = call.arrays(0..call.arguments.len())?;
        call.engine()?.evaluate(&arrays).map(|()| Vec::new())
    }),
    Command::internal("logical", |call| {
        let array = call.array(0)?;
        Ok(vec![Reply::Host(call.engine()?.cast(&array, Class::Logical)?)])
    }),
    Command::internal("cast", |call| {
        let (array, class) = (call.array(0)?, call.class(1)?);
        Ok(vec![Reply::Device(call.engine()?.cast(&array, class)?)])
    }),
    Command::method(
        "size",
        "Extents of a warpArray.\nS = SIZE(A), [M, N, ...] = SIZE(A) and SIZE(A, DIMS) work as for a host array.",
        size,
    ),
    Command::method(
        "reshape",
        "The same elements in another shape, without a copy.\nB = RESHAPE(A, SIZE) or RESHAPE(A, M, N, ...), where one extent may be [].",
        reshape,
    ),
    Command::method(
        "isequal",
        "Test for equal sizes and values.\nTF = ISEQUAL(A, B, ...) compares on the device.",
        |call| equal(call, false),
    ),
    Command::method(
        "isequaln",
        "Test for equal sizes and values, with NaN equal to NaN.\nTF = ISEQUALN(A, B, ...) compares on the device.",
        |call| equal(call, true),
    ),
];

fn upload(call: &mut Call) -> Replies {
    let array = match &call.arguments[0] {
        Argument::Numeric(host) if !host.dtype.complex => {
            call.engine()?.upload(host.dtype, Shape::new(host.extents)?, host.data)
        }
        _ => call.numeric_array(0, "the array"),
    };
    Ok(vec![Reply::Device(array?)])
}

/// Replies with the arrays, then with which are complex: the host narrows those that happen to be real.
fn gather(call: &mut Call) -> Replies {
    let arrays = call.arrays(0..call.arguments.len())?;
    call.engine()?.evaluate(&arrays)?;
    let complex = Reply::flags(arrays.iter().map(|array| array.dtype().complex));
    Ok(arrays.into_iter().map(Reply::Host).chain([complex]).collect())
}

fn size(call: &mut Call) -> Replies {
    let array = call.array(0)?;
    let (shape, wanted) = (array.shape(), call.wanted);
    let mut extents = Vec::new();
    for index in 1..call.arguments.len() {
        extents.extend(
            call.counts(index, "a dimension", 1)?
                .into_iter()
                .map(|dimension| shape.extent(dimension - 1)),
        );
    }
    if call.arguments.len() == 1 {
        extents = if wanted > 1 { shape.folded_to(wanted) } else { shape.extents().to_vec() };
    }
    Ok(if wanted > 1 {
        extents.into_iter().map(Reply::from).collect()
    } else {
        vec![Reply::numbers(extents)]
    })
}

fn reshape(call: &mut Call) -> Replies {
    call.expect(2..=usize::MAX)?;
    let array = call.array(0)?;
    let places = 1..call.arguments.len();
    let open: Vec<usize> =
        places.clone().filter(|&index| call.arguments[index].is_placeholder()).collect();
    let mut extents = match places.len() {
        1 => call.counts(1, "an extent", 0)?,
        _ => places
            .map(
                |index| {
                    if open.contains(&index) { Ok(1) } else { call.count(index, "an extent", 0) }
                },
            )
            .collect::<Result<_>>()?,
    };
    match open[..] {
        _ if extents.len() < 2 => fail!(Argument, "the size needs two or more extents."),
        [] => {}
        [index] => {
            extents[index - 1] =
                array.count().checked_div(Shape::new(&extents[..])?.count()).unwrap_or(0)
        }
        _ => fail!(Argument, "only one extent may be []."),
    }
    Ok(vec![Reply::Device(call.engine()?.reshape(&array, Shape::new(extents)?)?)])
}

fn equal(call: &mut Call, nans_match: bool) -> Replies {
    call.expect(2..=usize::MAX)?;
    if call
        .arguments
        .iter()
        .any(|argument| matches!(argument, Argument::Other(class) if *class != "sparse"))
    {
        return Ok(vec![false.into()]);
    }
    let arrays = call.arrays(0..call.arguments.len())?;
    for other in &arrays[1..] {
        if !call.engine()?.equal(&arrays[0], other, nans_match)? {
            return Ok(vec![false.into()]);
        }
    }
    Ok(vec![true.into()])
}
