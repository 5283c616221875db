//! Every elementwise function. The forwarding `.m` methods and their help are generated from here.

use std::f64::consts::PI;

use super::arithmetic::{self, Operator, mixed};
use super::compare::{self, Extreme, relation};
use super::maths::{self, degrees, function, of_reciprocal, over, real_function, rounding};
use super::{Call, Num, Operation, bessel, bits, divisors, power, special};
use crate::error::Result;
use crate::ir::{Primitive as P, Val};
use crate::types::{Class, Scalar};

fn logic<'b>(call: &Call<'b>, primitive: P) -> Result<Num<'b>> {
    Ok(call.x.truth(call.name).with(primitive, call.y.truth(call.name)).into())
}

fn never(_: Scalar) -> bool {
    false
}

macro_rules! operations {
    ($($name:literal / $arity:literal, $summary:literal, $lower:expr $(, safe with $safe:expr)?;)*) => {
        pub static OPERATIONS: &[Operation] =
            &[$(Operation { name: $name, arity: $arity, summary: $summary, lower: $lower, is_safe_with: [$($safe,)? never][0] }),*];
    };
}

operations! {
    "plus"/2, "Sum, A + B", |c| arithmetic::additive(c, Operator::Add);
    "minus"/2, "Difference, A - B", |c| arithmetic::additive(c, Operator::Subtract);
    "times"/2, "Product, A .* B", |c| mixed(Operator::Multiply, c.x, c.y);
    "rdivide"/2, "Quotient, A ./ B", |c| mixed(Operator::Divide, c.x, c.y);
    "ldivide"/2, "Left quotient, A .\\ B", |c| mixed(Operator::Divide, c.y, c.x);
    "power"/2, "Power, A .^ B", power::power, safe with power::is_whole;
    "realpow"/2, "Power of real arrays", |c| c.reals().and_then(|_| power::power(c)), safe with power::is_whole;
    "uminus"/1, "Negation, -A", |c| Ok(-c.x.numeric());
    "uplus"/1, "Unary plus, +A", |c| Ok(c.x.numeric());
    "mod"/2, "Remainder with the divisor's sign", arithmetic::modulo;
    "rem"/2, "Remainder with the dividend's sign", arithmetic::remainder;
    "min"/2, "Lesser of two values", |c| compare::extreme(c, Extreme::Least);
    "max"/2, "Greater of two values", |c| compare::extreme(c, Extreme::Greatest);

    "eq"/2, "Equality, A == B", |c| Ok(compare::equal(c.x, c.y).into());
    "ne"/2, "Inequality, A ~= B", |c| Ok((!compare::equal(c.x, c.y)).into());
    "lt"/2, "Comparison, A < B", |c| relation(c, Val::lt);
    "le"/2, "Comparison, A <= B", |c| relation(c, Val::le);
    "gt"/2, "Comparison, A > B", |c| relation(c, Val::gt);
    "ge"/2, "Comparison, A >= B", |c| relation(c, Val::ge);
    "and"/2, "Logical and, A & B", |c| logic(c, P::And);
    "or"/2, "Logical or, A | B", |c| logic(c, P::Or);
    "xor"/2, "Exclusive or", |c| logic(c, P::Xor);
    "not"/1, "Logical negation, ~A", |c| Ok((!c.x.truth(c.name)).into());
    "isnan"/1, "Test for NaN", |c| Ok(c.x.is_nan().into());
    "isinf"/1, "Test for infinity", |c| Ok(c.x.any_part(Val::is_infinite).into());
    "isfinite"/1, "Test for a finite value", |c| Ok((!c.x.any_part(|part| !part.is_finite())).into());
    "signbit"/1, "Test of the sign bit", |c| c.reals().map(|_| c.x.floating().re.is_sign_negative().into());

    "abs"/1, "Magnitude", |c| Ok(c.x.numeric().magnitude().into());
    "angle"/1, "Phase angle", |c| Ok(c.x.floating().angle().into());
    "arg"/1, "Phase angle", |c| Ok(c.x.floating().angle().into());
    "real"/1, "Real part", |c| Ok(c.x.numeric().re.into());
    "imag"/1, "Imaginary part", |c| Ok(c.x.numeric().imag().into());
    "conj"/1, "Complex conjugate", |c| Ok(c.x.numeric().conjugate());
    "complex"/1, "Complex array", |c| Ok(Num::complex(c.x.floating().re, c.x.floating().imag()));
    "complex"/2, "Complex array from its parts", maths::from_parts;
    "sign"/1, "Sign", maths::sign;
    "floor"/1, "Rounding towards minus infinity", |c| rounding(c, P::Floor);
    "ceil"/1, "Rounding towards plus infinity", |c| rounding(c, P::Ceil);
    "fix"/1, "Rounding towards zero", |c| rounding(c, P::Trunc);
    "round"/1, "Rounding to the nearest, halves away from zero", |c| rounding(c, P::Round);
    "eps"/1, "Spacing of floating-point numbers", maths::spacing;

    "sqrt"/1, "Square root", |c| function(c, P::Sqrt);
    "realsqrt"/1, "Square root of a real array", |c| real_function(c, P::Sqrt);
    "cbrt"/1, "Real cube root", |c| real_function(c, P::Cbrt);
    "hypot"/2, "Square root of the sum of squares", maths::hypot;
    "exp"/1, "Exponential", |c| function(c, P::Exp);
    "expm1"/1, "EXP(A) - 1, accurate near zero", |c| function(c, P::Expm1);
    "pow2"/1, "Power of two", |c| power::power(&Call { x: c.x.builder().number(Class::Double, 2.0).into(), ..*c });
    "log"/1, "Natural logarithm", |c| function(c, P::Log);
    "reallog"/1, "Natural logarithm of a real array", |c| real_function(c, P::Log);
    "log1p"/1, "LOG(1 + A), accurate near zero", |c| function(c, P::Log1p);
    "log2"/1, "Binary logarithm", |c| function(c, P::Log2);
    "log10"/1, "Decimal logarithm", |c| function(c, P::Log10);
    "erf"/1, "Error function", |c| real_function(c, P::Erf);
    "erfc"/1, "Complementary error function", |c| real_function(c, P::Erfc);
    "gamma"/1, "Gamma function", |c| real_function(c, P::Gamma);
    "gammaln"/1, "Logarithm of the gamma function", |c| real_function(c, P::LogGamma);
    "lgamma"/1, "Logarithm of the gamma function", |c| real_function(c, P::LogGamma);

    "erfinv"/1, "Inverse error function", |c| real_function(c, P::ErfInverse);
    "erfcinv"/1, "Inverse complementary error function", |c| real_function(c, P::ErfcInverse);
    "erfcx"/1, "Scaled complementary error function", |c| real_function(c, P::ScaledErfc);
    "normcdf"/1, "Normal distribution function", special::standard_normal;
    "normpdf"/1, "Normal density", special::standard_normal;
    "norminv"/1, "Normal quantile", special::standard_normal;
    "psi"/1, "Digamma function", special::digamma;
    "beta"/2, "Beta function", special::beta;
    "betaln"/2, "Logarithm of the beta function", special::log_beta;
    "gammainc"/2, "Incomplete gamma function", special::lower_gamma;
    "besselj"/2, "Bessel function of the first kind", |c| bessel::oscillating(c, P::BesselJ);
    "bessely"/2, "Bessel function of the second kind", |c| bessel::oscillating(c, P::BesselY);
    "besseli"/2, "Modified Bessel function of the first kind", bessel::growing;
    "besselk"/2, "Modified Bessel function of the second kind", bessel::decaying;
    "sinc"/1, "Cardinal sine", special::sinc;
    "nthroot"/2, "Real root", special::real_root;
    "factorial"/1, "Factorial", special::factorial;
    "gcd"/2, "Greatest common divisor", divisors::greatest_divisor;
    "idivide"/2, "Quotient of integers", divisors::truncated_quotient;

    "sin"/1, "Sine", |c| function(c, P::Sin);
    "cos"/1, "Cosine", |c| function(c, P::Cos);
    "tan"/1, "Tangent", |c| function(c, P::Tan);
    "sec"/1, "Secant", |c| over(c, P::Cos);
    "csc"/1, "Cosecant", |c| over(c, P::Sin);
    "cot"/1, "Cotangent", |c| over(c, P::Tan);
    "asin"/1, "Inverse sine", |c| function(c, P::Asin);
    "acos"/1, "Inverse cosine", |c| function(c, P::Acos);
    "atan"/1, "Inverse tangent", |c| function(c, P::Atan);
    "atan2"/2, "Four-quadrant inverse tangent of A/B", maths::atan2;
    "asec"/1, "Inverse secant", |c| of_reciprocal(c, P::Acos);
    "acsc"/1, "Inverse cosecant", |c| of_reciprocal(c, P::Asin);
    "acot"/1, "Inverse cotangent", |c| of_reciprocal(c, P::Atan);
    "sinh"/1, "Hyperbolic sine", |c| function(c, P::Sinh);
    "cosh"/1, "Hyperbolic cosine", |c| function(c, P::Cosh);
    "tanh"/1, "Hyperbolic tangent", |c| function(c, P::Tanh);
    "sech"/1, "Hyperbolic secant", |c| over(c, P::Cosh);
    "csch"/1, "Hyperbolic cosecant", |c| over(c, P::Sinh);
    "coth"/1, "Hyperbolic cotangent", |c| over(c, P::Tanh);
    "asinh"/1, "Inverse hyperbolic sine", |c| function(c, P::Asinh);
    "acosh"/1, "Inverse hyperbolic cosine", |c| function(c, P::Acosh);
    "atanh"/1, "Inverse hyperbolic tangent", |c| function(c, P::Atanh);
    "asech"/1, "Inverse hyperbolic secant", |c| of_reciprocal(c, P::Acosh);
    "acsch"/1, "Inverse hyperbolic cosecant", |c| of_reciprocal(c, P::Asinh);
    "acoth"/1, "Inverse hyperbolic cotangent", |c| of_reciprocal(c, P::Atanh);
    "sind"/1, "Sine of degrees", |c| maths::sin_cos_degrees(c).map(|(sin, _)| sin.into());
    "cosd"/1, "Cosine of degrees", |c| maths::sin_cos_degrees(c).map(|(_, cos)| cos.into());
    "tand"/1, "Tangent of degrees", maths::tan_degrees;
    "asind"/1, "Inverse sine in degrees", |c| function(c, P::Asin).map(degrees);
    "acosd"/1, "Inverse cosine in degrees", |c| function(c, P::Acos).map(degrees);
    "atand"/1, "Inverse tangent in degrees", |c| function(c, P::Atan).map(degrees);
    "atan2d"/2, "Four-quadrant inverse tangent in degrees", |c| maths::atan2(c).map(degrees);
    "rad2deg"/1, "Degrees from radians", |c| Ok(degrees(c.x));
    "deg2rad"/1, "Radians from degrees", |c| Ok(c.x.floating().map(|part| part * (PI / 180.0)));

    "bitand"/2, "Bitwise and", |c| bits::bitwise(c, P::And);
    "bitor"/2, "Bitwise or", |c| bits::bitwise(c, P::Or);
    "bitxor"/2, "Bitwise exclusive or", |c| bits::bitwise(c, P::Xor);
    "bitcmp"/1, "Bitwise complement", bits::complement;
    "bitshift"/2, "Bits of A shifted left by B places", bits::shift;

    "double"/1, "Conversion to double", |c| c.x.cast(Class::Double, c.name);
    "single"/1, "Conversion to single", |c| c.x.cast(Class::Single, c.name);
    "int8"/1, "Conversion to int8", |c| c.x.cast(Class::Int8, c.name);
    "uint8"/1, "Conversion to uint8", |c| c.x.cast(Class::Uint8, c.name);
    "int16"/1, "Conversion to int16", |c| c.x.cast(Class::Int16, c.name);
    "uint16"/1, "Conversion to uint16", |c| c.x.cast(Class::Uint16, c.name);
    "int32"/1, "Conversion to int32", |c| c.x.cast(Class::Int32, c.name);
    "uint32"/1, "Conversion to uint32", |c| c.x.cast(Class::Uint32, c.name);
    "int64"/1, "Conversion to int64", |c| c.x.cast(Class::Int64, c.name);
    "uint64"/1, "Conversion to uint64", |c| c.x.cast(Class::Uint64, c.name);
    "logical"/1, "Conversion to logical", |c| c.x.cast(Class::Logical, c.name);
}
