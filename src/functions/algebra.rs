//! The calling forms of products, solvers and filters. Their M methods do the rest.

use super::Command;
use crate::error::fail;
use crate::front::mex::reply::Reply;
use crate::types::Shape;

pub(super) const COMMANDS: &[Command] = &[
    Command::internal("mtimes", |call| {
        let (a, b) = (call.array(0)?, call.array(1)?);
        if a.count() == 1 || b.count() == 1 {
            return Ok(vec![Reply::Device(call.engine()?.apply("times", &[&a, &b])?)]);
        }
        if a.shape().rank().max(b.shape().rank()) > 2 {
            fail!(
                Size,
                "{} and {} are not both matrices. Use pagemtimes, or .* for elementwise products.",
                a.shape(),
                b.shape()
            );
        }
        Ok(vec![Reply::reduced(call.engine()?.multiply(&a, &b)?)])
    }),
    Command::internal("pagemtimes", |call| {
        let (a, b) = (call.array(0)?, call.array(1)?);
        let elementwise = [&a, &b].iter().any(|array| array.shape().extents()[..2] == [1, 1]);
        let engine = call.engine()?;
        Ok(vec![Reply::Device(if elementwise {
            engine.apply("times", &[&a, &b])
        } else {
            engine.multiply(&a, &b)
        }?)])
    }),
    Command::internal("mldivide", |call| {
        let (matrix, sides) = (call.array(0)?, call.array(1)?);
        Ok(call.engine()?.solve(&matrix, &sides)?.map(Reply::Device).into())
    }),
    // Whether the matrix is positive definite, then its factor.
    Command::internal("chol", |call| {
        let matrix = call.array(0)?;
        let factor = call.engine()?.cholesky(&matrix)?;
        Ok(vec![factor.is_some().into(), factor.map_or(0.0.into(), Reply::Device)])
    }),
    // The two arrays, the rows and columns of the full result to skip, and the size to keep.
    Command::internal("conv2", |call| {
        let (signal, kernel) = (call.array(0)?, call.array(1)?);
        let skipped = [call.count(2, "the offset", 0)?, call.count(3, "the offset", 0)?];
        let shape = Shape::new(call.counts(4, "the size", 0)?)?;
        Ok(vec![Reply::Device(call.engine()?.convolve(&signal, &kernel, skipped, &shape)?)])
    }),
    Command::internal("filter", |call| {
        let arrays = call.arrays(0..3)?;
        Ok(vec![Reply::Device(call.engine()?.filter_columns(&arrays[0], &arrays[1], &arrays[2])?)])
    }),
];
