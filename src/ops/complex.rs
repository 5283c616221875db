//! Functions of a complex floating value. The inverse functions follow Kahan's "Branch Cuts for
//! Complex Elementary Functions", which builds them from two square roots.

use super::Num;
use crate::ir::{Primitive, Val};
use crate::types::Class;

/// Exchanges the parts. It turns an odd function into its hyperbolic twin.
fn swap(z: Num) -> Num {
    Num::complex(z.imag(), z.re)
}

fn shifted(z: Num, by: f64) -> Num {
    Num { re: z.re + by, im: z.im }
}

/// `scale * factor`, where a zero factor wins over an infinite scale.
fn scaled<'b>(scale: Val<'b>, factor: Val<'b>) -> Val<'b> {
    scale.unless(factor.eq(0.0), scale.literal(1.0).copysign(scale)) * factor
}

pub fn polar<'b>(magnitude: Val<'b>, angle: Val<'b>) -> Num<'b> {
    Num::complex(magnitude * angle.cos(), scaled(magnitude, angle.sin()))
}

/// Smith's method, which avoids squaring the divisor.
pub fn divide<'b>(x: Num<'b>, y: Num<'b>) -> Num<'b> {
    let flip = y.re.abs().lt(y.imag().abs());
    let (top, bottom) = (x.unless(flip, swap(x)), y.unless(flip, swap(y)));
    // The hosts divide singles by the squared divisor, in double, which gives zeros these signs.
    let sign = bottom.re.literal(1.0).copysign(bottom.re);
    let signed =
        |z: Num<'b>| if z.class() == Class::Single { z.map(|part| part * sign) } else { z };
    let (top, bottom) = (signed(top), signed(bottom));
    let ratio = (bottom.imag() / bottom.re).unless(bottom.re.eq(0.0), 0.0);
    let scale = bottom.re + bottom.imag() * ratio;
    // Negating one difference to get the other would give a zero the wrong sign.
    let im = (top.imag() - top.re * ratio).unless(flip, top.re * ratio - top.imag());
    Num::complex((top.re + top.imag() * ratio) / scale, im / scale)
}

pub fn sqrt(z: Num) -> Num {
    let (x, y) = (z.re, z.imag());
    let large = (x.abs() * 0.5 + z.magnitude() * 0.5).sqrt();
    let small =
        (y.abs() / (large * 2.0)).unless(large.eq(0.0), 0.0).unless(y.is_infinite(), f64::INFINITY);
    let left = x.lt(0.0);
    Num::complex(large.unless(left, small), small.unless(left, large).copysign(y))
}

pub fn exp(z: Num) -> Num {
    polar(z.re.exp(), z.imag())
}

pub fn expm1(z: Num) -> Num {
    let (grown, half) = (z.re.apply(Primitive::Expm1), (z.imag() * 0.5).sin());
    Num::complex(grown * z.imag().cos() - 2.0 * half * half, scaled(z.re.exp(), z.imag().sin()))
}

pub fn log(z: Num) -> Num {
    let (x, y) = (z.re.abs(), z.imag().abs());
    let (large, small, size) = (x.max(y), x.min(y), z.magnitude());
    // Near the unit circle the logarithm of the magnitude would cancel.
    let near = ((large - 1.0) * (large + 1.0) + small * small).ln_1p() * 0.5;
    Num::complex(size.ln().unless(size.gt(0.7) & size.lt(1.5), near), z.angle())
}

pub fn log1p(z: Num) -> Num {
    let general = log(shifted(z, 1.0));
    let near = (z.re * (z.re + 2.0) + z.imag() * z.imag()).ln_1p() * 0.5;
    Num { re: general.re.unless(z.magnitude().lt(0.5), near), im: general.im }
}

pub fn sinh(z: Num) -> Num {
    Num::complex(z.re.sinh() * z.imag().cos(), scaled(z.re.cosh(), z.imag().sin()))
}

pub fn cosh(z: Num) -> Num {
    Num::complex(z.re.cosh() * z.imag().cos(), scaled(z.re.sinh(), z.imag().sin()))
}

pub fn tanh(z: Num) -> Num {
    let (tangent, sinh) = (z.imag().apply(Primitive::Tan), z.re.sinh());
    let secant_squared = 1.0 + tangent * tangent;
    let bottom = 1.0 + secant_squared * sinh * sinh;
    let near = Num::complex(secant_squared * z.re.cosh() * sinh / bottom, tangent / bottom);
    let far = Num::complex(
        z.re.literal(1.0).copysign(z.re),
        4.0 * tangent / secant_squared * (z.re.abs() * -2.0).exp(),
    );
    near.unless(z.re.abs().gt(20.0), far)
}

pub fn sin(z: Num) -> Num {
    swap(sinh(swap(z)))
}

pub fn cos(z: Num) -> Num {
    cosh(swap(z)).conjugate()
}

pub fn tan(z: Num) -> Num {
    swap(tanh(swap(z)))
}

/// The hosts take a real value past 1 to lie just below the branch cut.
fn below_cut(z: Num) -> Num {
    Num::complex(z.re, z.imag().unless(z.imag().eq(0.0) & z.re.gt(1.0), -0.0))
}

/// The argument with infinities as large finite values, and a test for them: their square roots
/// would multiply to NaN.
fn bounded(z: Num) -> (Num, Val) {
    let infinite = z.any_part(Val::is_infinite);
    (
        z.unless(
            infinite,
            z.map(|part| {
                (part * 0.0).unless(part.is_infinite(), part.literal(1e30).copysign(part))
            }),
        ),
        infinite,
    )
}

/// `asinh` of a product of the two roots, which is infinite if the argument was.
fn height<'b>(product: Val<'b>, infinite: Val<'b>) -> Val<'b> {
    product
        .apply(Primitive::Asinh)
        .unless(infinite, product.literal(f64::INFINITY).copysign(product))
}

fn signed_zero_asin(z: Num) -> Num {
    let (z, infinite) = bounded(z);
    let (left, right) = (sqrt(shifted(-z, 1.0)), sqrt(shifted(z, 1.0)));
    Num::complex(z.re.atan2((left * right).re), height((left.conjugate() * right).imag(), infinite))
}

pub fn asin(z: Num) -> Num {
    signed_zero_asin(below_cut(z))
}

pub fn acos(z: Num) -> Num {
    let (z, infinite) = bounded(below_cut(z));
    let (left, right) = (sqrt(shifted(-z, 1.0)), sqrt(shifted(z, 1.0)));
    Num::complex(left.re.atan2(right.re) * 2.0, height((right.conjugate() * left).imag(), infinite))
}

pub fn asinh(z: Num) -> Num {
    swap(signed_zero_asin(swap(z)))
}

pub fn acosh(z: Num) -> Num {
    let (z, infinite) = bounded(z);
    let (left, right) = (sqrt(shifted(z, -1.0)), sqrt(shifted(z, 1.0)));
    Num::complex(height((left.conjugate() * right).re, infinite), left.imag().atan2(right.re) * 2.0)
}

pub fn atanh(z: Num) -> Num {
    let (x, y) = (z.re.abs(), z.imag());
    let re = (4.0 * x / ((1.0 - x) * (1.0 - x) + y * y)).ln_1p() * 0.25;
    let im = (y * 2.0).atan2((1.0 - x) * (1.0 + x) - y * y) * 0.5;
    // Far out, the squares would overflow.
    let (size, quarter_turn) = (z.magnitude(), x.literal(std::f64::consts::FRAC_PI_2));
    let far =
        Num::complex((x / size / size).unless(size.is_infinite(), 0.0), quarter_turn.copysign(y));
    let result = Num::complex(re, im).unless(size.gt(1e17), far);
    Num { re: result.re.copysign(z.re), ..result }
}

pub fn atan(z: Num) -> Num {
    swap(atanh(swap(z)))
}
