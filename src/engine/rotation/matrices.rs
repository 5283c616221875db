//! 2-D steering matrices, and Wigner's matrices, which are the same ones in another convention.

use super::{class_of, require_order};
use crate::backend::Step;
use crate::backend::steering::{MAX_ORDER, Steering};
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::ops::complex::polar;
use crate::types::{Class, Scalar, Shape};

impl Engine {
    pub fn steermat(&self, angles: &Array, order: usize) -> Result<Array> {
        self.steering("steermat", angles, order, 1.0)
    }

    /// One matrix for each angle times `scale`, which is a power of two.
    fn steering(
        &self,
        name: &'static str,
        angles: &Array,
        order: usize,
        scale: f64,
    ) -> Result<Array> {
        require_order(order, MAX_ORDER)?;
        let (class, shape) =
            (class_of(&[angles]), Shape::new([order + 1, order + 1, angles.count()])?);
        let angles = self.real_in(angles, class)?;
        let matrices = self.device.allocate(shape.count() * class.bytes())?;
        let job = Steering {
            name,
            order,
            class,
            scale,
            matrices: matrices.clone(),
            angles: self.buffer(&angles)?,
        };
        if angles.count() > 0 {
            self.device.run(&[Step::Steering(job)])?;
        }
        Ok(Array::stored(matrices, class.into(), shape))
    }

    /// Wigner's d for `[beta]`, or D for `[alpha, beta, gamma]`, with m = +j first.
    pub fn wigner(&self, j: f64, angles: &[Array]) -> Result<Array> {
        if j < 0.0 || (2.0 * j).fract() != 0.0 {
            fail!(Argument, "j must be one of 0, 1/2, 1, 3/2, ..., not {}.", Scalar::double(j));
        }
        if 2.0 * j > MAX_ORDER as f64 {
            fail!(Limit, "j is at most {}, not {j}.", MAX_ORDER / 2);
        }
        let class = class_of(&angles.iter().collect::<Vec<_>>());
        let pages = |angles: &Array| {
            self.reshape(&self.real_in(angles, class)?, Shape::new([1, 1, angles.count()])?)
        };
        let d =
            self.steering("wignerd", &pages(&angles[angles.len() / 2])?, (2.0 * j) as usize, -0.5)?;
        let [alpha, _, gamma] = angles else { return Ok(d) };
        let phases = |angles: &Array, dimension: usize| {
            let index = Array::coordinates(
                &Shape::scalar().with_extent(dimension, d.shape().extent(0))?,
                dimension,
            )?;
            self.formula(
                "wignerd",
                &[&pages(angles)?, &index, &Array::scalar(Scalar::double(j))],
                |v| {
                    let (angle, m) =
                        (v[0].re.to(Class::Double), v[2].re - v[1].re.to(Class::Double));
                    // The product's rounding error would grow with the angle, so it is put back.
                    let (phase, one) = (m * angle, m.literal(1.0));
                    (polar(one, -phase) * polar(one, (-m).mul_add(angle, phase))).to(v[0].class())
                },
            )
        };
        self.formula("wignerd", &[&phases(alpha, 0)?, &d, &phases(gamma, 1)?], |v| {
            v[0] * v[1] * v[2]
        })
    }
}
