//! The Riesz transform of an image, and its inverse.

use super::steer::order_and_pixels;
use super::{class_of, require_order};
use crate::backend::steering::{MAX_ORDER, root_binomials};
use crate::engine::{Along, Array, Engine, Nans, Output, Reduction};
use crate::error::{Result, fail};
use crate::ir::Val;
use crate::ops::Num;
use crate::types::Class::{self, Double};
use crate::types::{Scalar, Shape};

/// A bin's frequency in cycles for each pixel, and whether it is the highest, which has no sign.
fn frequency<'b>(bin: Val<'b>, count: Val<'b>) -> (Val<'b>, Val<'b>) {
    let bin = bin.to(Double);
    (bin.unless((bin * 2.0).gt(count), bin - count) / count, (bin * 2.0).eq(count))
}

/// One channel's filter at one bin.
///
/// Where one frequency has no sign, only the channels that are even in the other are kept. They are
/// made real and scaled up, so the channels stay real and keep all of the image's energy.
fn filter<'b>(v: &[Num<'b>]) -> Num<'b> {
    let [row, column, n, rows, columns, order, weight] = std::array::from_fn(|k| v[k].re);
    let ((y, y_unsigned), (x, x_unsigned)) = (frequency(row, rows), frequency(column, columns));
    let (n, radius) = (n.to(Double), (x * x + y * y).sqrt());
    let (y, x, is_even) = (y / radius, x / radius, |k: Val<'b>| (k * 0.5).is_whole());
    let size = weight * y.pow(n) * x.pow(order - n);
    let kept = is_even(n).unless(y_unsigned, is_even(order - n));
    let (unsigned, scaled) = (y_unsigned | x_unsigned, row.builder().var(size));
    row.builder().when(unsigned, || {
        scaled.set(
            (size / ((1.0 + (y * y - x * x).abs().pow(order)) * 0.5).sqrt()).unless(!kept, 0.0),
        )
    });
    let size = scaled.get().unless(radius.eq(0.0), 0.0);
    // The factor (-i)^N.
    let (size, real) =
        (size.unless(!is_even((order * 0.5).floor()), -size), is_even(order) | unsigned);
    Num::complex(size.unless(!real, 0.0), (-size).unless(real, 0.0))
}

impl Engine {
    fn riesz_filters(&self, image: &Shape, order: usize, class: Class) -> Result<Array> {
        require_order(order, MAX_ORDER)?;
        if image.rank() != 2 {
            fail!(Size, "the image must have two dimensions, not {image}. Make it grey first.");
        }
        let shape = image.with_extent(2, order + 1)?;
        let [row, column, channel] =
            [0, 1, 2].map(|dimension| Array::coordinates(&shape, dimension));
        let [rows, columns, degree] = [image.extent(0), image.extent(1), order]
            .map(|size| Array::scalar(Scalar::double(size as f64)));
        let weights =
            self.upload_floats(Double, Shape::new([1, 1, order + 1])?, &root_binomials(order))?;
        self.cast(
            &self.formula(
                "riesz",
                &[&row?, &column?, &channel?, &rows, &columns, &degree, &weights],
                filter,
            )?,
            class,
        )
    }

    fn real_picture(&self, spectrum: &Array) -> Result<Array> {
        self.apply("real", &[&self.fourier(spectrum, &[0, 1], true)?])
    }

    pub fn riesz(&self, image: &Array, order: usize) -> Result<Array> {
        let class = class_of(&[image]);
        let filters = self.riesz_filters(image.shape(), order, class)?;
        let spectrum = self.fourier(&self.real_in(image, class)?, &[0, 1], false)?;
        self.real_picture(&self.apply("times", &[&spectrum, &filters])?)
    }

    /// The filters' squares add up to 1 at every frequency but 0, so the inverse is the adjoint.
    pub fn inverse_riesz(&self, channels: &Array) -> Result<Array> {
        if channels.shape().rank() != 3 {
            fail!(Size, "the coefficients must be HxWx(N+1), not {}.", channels.shape());
        }
        let ((order, pixels), class) = (order_and_pixels(channels)?, class_of(&[channels]));
        let filters = self.riesz_filters(&pixels, order, class)?;
        let spectra = self.fourier(&self.real_in(channels, class)?, &[0, 1], false)?;
        let terms = self.formula("iriesz", &[&spectra, &filters], |v| v[0] * v[1].conjugate())?;
        self.real_picture(
            &self.reduce(
                Reduction::Sum,
                &terms,
                &Along::Dimensions(vec![2]),
                Nans::Default,
                Output::Default,
            )?[0],
        )
    }
}
