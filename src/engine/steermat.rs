//! Steering matrices.

use super::{Array, Engine};
use crate::device::Step;
use crate::device::steering::{MAX_ORDER, Steering};
use crate::error::{Result, fail};
use crate::types::Shape;

impl Engine {
    /// Real values in a floating class: single stays, and the rest become double.
    pub(super) fn real_floats(&self, array: &Array, what: &str) -> Result<Array> {
        if array.dtype().complex {
            fail!(Type, "{what} must be real. Take real() first.");
        }
        self.cast(array, array.dtype().class.floating())
    }

    /// One matrix for each angle times `scale`, which is a power of two.
    pub fn steermat(&self, angles: &Array, order: usize, scale: f64) -> Result<Array> {
        if order > MAX_ORDER {
            fail!(Limit, "the order is at most {MAX_ORDER}, not {order}.");
        }
        let angles = self.real_floats(angles, "the angles")?;
        let (dtype, shape) = (angles.dtype(), Shape::new([order + 1, order + 1, angles.count()])?);
        let job = Steering {
            order,
            class: dtype.class,
            scale,
            matrices: self.device.allocate(shape.count() * dtype.bytes())?,
            angles: self.buffer(&angles)?,
        };
        let matrices = Array::stored(job.matrices.clone(), dtype, shape);
        if angles.count() > 0 {
            self.device.run(&[Step::Steering(job)])?;
        }
        Ok(matrices)
    }
}
