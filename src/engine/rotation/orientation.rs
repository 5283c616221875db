//! Local orientation from the first-order Riesz transform: a picture's monogenic signal, and a volume's frames.

use super::axes::{PAIRS, cross, principal_axes};
use super::filters::Bank;
use super::riesz::{Signal, Space};
use super::smoothing::Smoothing;
use super::{Batch, cached, class_of, dot3, parameters};
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::ir::Val;
use crate::types::{Scalar, Shape};

/// The frame's nine entries and the falling eigenvalues. An eigenvector has no sign, so the first two
/// are turned towards the Riesz vector, which turns with the volume, and the third makes a rotation.
fn frame<'b>(tensor: &[Val<'b>], vector: [Val<'b>; 3], unit: Val<'b>) -> Vec<Val<'b>> {
    let (values, axes) = principal_axes(std::array::from_fn(|k| tensor[k]));
    let [a, b] = axes.map(|axis| {
        let is_opposed = dot3(axis, vector).lt(0.0);
        axis.map(|part| part.unless(is_opposed, -part))
    });
    let strengths = values.map(|value| value.max(0.0) * unit * unit);
    let is_lost = !(tensor[0] + tensor[1] + tensor[2]).is_finite();
    [a, b, cross(a, b)]
        .into_iter()
        .flatten()
        .chain(strengths)
        .map(|x| x.unless(is_lost, f64::NAN))
        .collect()
}

impl Engine {
    /// The amplitude, the phase and the angle.
    pub fn monogenic(&self, pictures: &Array) -> Result<Vec<Array>> {
        let (odd, last) = (self.riesz(Space::Pictures, pictures, 1)?, pictures.shape().rank());
        let even = self.real_in(pictures, odd.dtype().class)?;
        let [x, y] = [self.part(&odd, last, 0..1)?, self.part(&odd, last, 1..2)?];
        let angle = self.formula("monogenic", &[&x, &y], |v| {
            super::steermax::axis_of(v[0].re, v[1].re).into()
        })?;
        let signed = self.formula("monogenic", &[&x, &y, &angle], |v| {
            // Adding 0 turns -0 into 0, whose phase is pi and not -pi.
            (v[0].re.mul_add(v[2].re.cos(), v[1].re * v[2].re.sin()) + 0.0).into()
        })?;
        Ok(vec![
            self.apply("hypot", &[&signed, &even])?,
            self.apply("atan2", &[&signed, &even])?,
            angle,
        ])
    }

    /// Each voxel's frame, and if it is wanted, the strength along each of its axes.
    pub fn frames(&self, volume: &Array, sigma: f64, with_strengths: bool) -> Result<Vec<Array>> {
        if !(0.0..f64::INFINITY).contains(&sigma) {
            fail!(
                Argument,
                "sigma must be finite and not negative, not {}.",
                Scalar::double(sigma)
            );
        }
        let signal = Signal::new(Space::Volume, volume.shape(), class_of(&[volume]))?;
        let (count, class) = (volume.count(), signal.class);
        let shapes = [Shape::new([3, 3, count])?, Shape::new([3, count])?];
        let shapes = shapes.into_iter().take(1 + usize::from(with_strengths));
        if count == 0 {
            return Ok(shapes.map(|shape| Array::zeros(class.into(), shape)).collect());
        }
        // In units of the largest value, squares stay in range.
        let volume = self.real_in(volume, class)?;
        let unit =
            self.with_number("max", &self.largest_finite(&volume)?, class.normal_range().0)?;
        let bank = Bank { is_tight: false, ..signal.bank(1)? };
        let planes = bank.analyse(
            self,
            &signal.half_spectrum(self, &self.apply("rdivide", &[&volume, &unit])?)?,
        )?;

        let mut batch = Batch::new(self, "orient3", class, count);
        let smoothing = Smoothing::new(self, &bank, sigma)?;
        // The channel along dimension 1 is the last.
        for (i, j) in PAIRS {
            batch.read_planes(&smoothing.of_product(self, &signal, &planes, [2 - i, 2 - j])?, 1)?;
        }
        batch.read_planes(&planes, 3)?;
        batch.read_records(&unit, 1)?;
        let results = shapes.map(|shape| batch.write(shape, 1)).collect::<Result<_>>()?;
        batch.run(cached(("orient3", class, with_strengths), |builder| {
            let v = parameters(builder, class, 10);
            frame(&v[..6], [v[8], v[7], v[6]], v[9])[..if with_strengths { 12 } else { 9 }].into()
        }))?;
        Ok(results)
    }
}
