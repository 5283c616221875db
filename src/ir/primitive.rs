//! The operations that the back ends implement. Each is declared once: its result, its weight,
//! its CUDA text, and its CPU code for each family of classes.

use libm::Libm;

use super::integer::{self, Integer};
use super::lanes::{self, Loop};
use super::{libmvec, special};
use crate::types::Class;

/// Expands `$body` into a loop for each class of a family, with `T` as its Rust type.
macro_rules! loops {
    ($class:ident, float, $($rest:tt)*) => { loops!($class, [Double f64, Single f32], $($rest)*) };
    ($class:ident, double, $($rest:tt)*) => { loops!($class, [Double f64], $($rest)*) };
    ($class:ident, single, $($rest:tt)*) => { loops!($class, [Single f32], $($rest)*) };
    ($class:ident, half_word, $($rest:tt)*) => { loops!($class, [Uint32 u32], $($rest)*) };
    ($class:ident, word, $($rest:tt)*) => { loops!($class, [Uint64 u64], $($rest)*) };
    ($class:ident, integer, $($rest:tt)*) => {
        loops!($class, [Int8 i8, Uint8 u8, Int16 i16, Uint16 u16, Int32 i32, Uint32 u32, Int64 i64,
            Uint64 u64, Logical u8], $($rest)*)
    };
    ($class:ident, any, $($rest:tt)*) => {
        loops!($class, float, $($rest)*).or(loops!($class, integer, $($rest)*))
    };
    ($class:ident, [$($variant:ident $rust:ty),*], $operands:tt, $body:expr) => {
        match $class {
            $(Class::$variant => {
                type T = $rust;
                Some(loops!(@one $operands, $body))
            })*
            _ => None,
        }
    };
    (@one ($a:ident), $body:expr) => { lanes::as_loop(|call| call.map1(|$a: T| $body)) };
    (@one ($a:ident, $b:ident), $body:expr) => { lanes::as_loop(|call| call.map2(|$a: T, $b: T| $body)) };
    (@one ($a:ident, $b:ident, $c:ident), $body:expr) => {
        lanes::as_loop(|call| call.map3(|$a: T, $b: T, $c: T| $body))
    };
    (@one (if $a:ident, $b:ident, $c:ident), $body:expr) => {
        lanes::as_loop(|call| call.map3(|$a: u8, $b: T, $c: T| $body))
    };
}

macro_rules! primitives {
    ($($(#[$doc:meta])* $name:ident $operands:tt $(-> $result:ident)?, $weight:literal, $cuda:literal,
        { $($family:ident: $body:expr),+ })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Primitive { $($(#[$doc])* $name),* }

        impl Primitive {
            /// A CUDA expression in `$0`, `$1` and `$2`. The `wm_` functions are in `backend/gpu/kernels`.
            pub fn cuda(self) -> &'static str {
                match self { $(Self::$name => $cuda),* }
            }

            pub(super) fn weight(self) -> usize {
                match self { $(Self::$name => $weight),* }
            }

            fn fixed_result(self) -> Option<Class> {
                match self { $(Self::$name => None $(.or(Some(Class::$result)))?),* }
            }

            fn plain_loop(self, class: Class) -> Option<Loop> {
                match self { $(Self::$name => None $(.or(loops!(class, $family, $operands, $body)))+),* }
            }
        }
    };
}

fn truncated(value: f64) -> f32 {
    const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS;
    f64::from_bits(value.to_bits() >> DROPPED_BITS << DROPPED_BITS) as f32
}

primitives! {
    Copy(a), 0, "$0", { any: a }
    Select(if c, a, b), 1, "$0 ? $1 : $2", { any: if c != 0 { a } else { b } }
    /// The bits of a double.
    Bits(a) -> Uint64, 0, "(u64)__double_as_longlong($0)", { double: a.to_bits() }
    SingleBits(a) -> Uint32, 0, "u32(to_bits($0))", { single: a.to_bits() }
    SingleFromBits(a) -> Single, 0, "from_bits<float>($0)", { half_word: f32::from_bits(a) }
    FromBits(a) -> Double, 0, "__longlong_as_double((i64)$0)", { word: f64::from_bits(a) }

    Equal(a, b) -> Logical, 1, "$0 == $1", { any: u8::from(a == b) }
    NotEqual(a, b) -> Logical, 1, "$0 != $1", { any: u8::from(a != b) }
    Less(a, b) -> Logical, 1, "$0 < $1", { any: u8::from(a < b) }
    LessOrEqual(a, b) -> Logical, 1, "$0 <= $1", { any: u8::from(a <= b) }
    /// Skips NaN, as does `Max`.
    Min(a, b), 1, "wm_min($0, $1)", { float: if b < a || a.is_nan() { b } else { a }, integer: a.min(b) }
    Max(a, b), 1, "wm_max($0, $1)", { float: if b > a || a.is_nan() { b } else { a }, integer: a.max(b) }
    /// As `Min` and `Max` of floats, and of two zeros they keep the first. A GPU's own need not.
    FirstMin(a, b), 2, "(($1 < $0) | ($0 != $0) ? $1 : $0)", { float: if b < a || a.is_nan() { b } else { a } }
    FirstMax(a, b), 2, "(($1 > $0) | ($0 != $0) ? $1 : $0)", { float: if b > a || a.is_nan() { b } else { a } }

    /// Saturates on integers, as does the arithmetic below it.
    Negate(a), 1, "wm_negate($0)", { float: -a, integer: T::saturating_sub(0, a) }
    Abs(a), 1, "wm_abs($0)", { float: a.abs(), integer: a.max(T::saturating_sub(0, a)) }
    Add(a, b), 1, "wm_add($0, $1)", { float: a + b, integer: a.saturating_add(b) }
    Subtract(a, b), 1, "wm_subtract($0, $1)", { float: a - b, integer: a.saturating_sub(b) }
    Multiply(a, b), 1, "wm_multiply($0, $1)", { float: a * b, integer: a.saturating_mul(b) }
    /// Integers round to the nearest.
    Divide(a, b), 8, "wm_divide($0, $1)", { float: a / b, integer: a.divide_rounding(b) }
    /// These three round towards zero, so they round on to the whole number that the exact result does.
    AddTowardZero(a, b), 1, "__fadd_rz($0, $1)", { single: truncated(f64::from(a) + f64::from(b)) }
    MultiplyTowardZero(a, b), 1, "__fmul_rz($0, $1)", { single: truncated(f64::from(a) * f64::from(b)) }
    DivideTowardZero(a, b), 12, "__fdiv_rz($0, $1)", { single: truncated(f64::from(a) / f64::from(b)) }
    MulAdd(a, b, c), 1, "fma($0, $1, $2)", { float: a.mul_add(b, c) }
    /// Rounds down; 0 for a zero divisor.
    Quotient(a, b), 20, "$1 ? $0 / $1 : 0", { word: a.checked_div(b).unwrap_or(0) }
    /// Has the dividend's sign; 0 for an integer's zero divisor.
    Remainder(a, b), 20, "wm_remainder($0, $1)", { float: a % b, integer: a.remainder(b) }
    WrappingAdd(a, b), 1, "wm_wrapping_add($0, $1)", { integer: a.wrapping_add(b) }
    WrappingMultiply(a, b), 4, "$0 * $1", { word: a.wrapping_mul(b) }
    MultiplyHigh(a, b), 6, "__umul64hi($0, $1)", { word: ((u128::from(a) * u128::from(b)) >> 64) as u64 }

    And(a, b), 1, "$0 & $1", { integer: a & b }
    Or(a, b), 1, "$0 | $1", { integer: a | b }
    Xor(a, b), 1, "$0 ^ $1", { integer: a ^ b }
    /// The count is taken modulo the width, in both directions.
    ShiftLeft(a, b), 1, "(u64)$0 << ($1 & (8 * sizeof($0) - 1))", { integer: a.wrapping_shl(b as _) }
    ShiftRight(a, b), 1, "$0 >> ($1 & (8 * sizeof($0) - 1))", { integer: a.wrapping_shr(b as _) }

    /// This and the next three are exact, then rounded and saturated.
    WholePower(a, b), 30, "wm_whole_power($0, $1)", { word: integer::power(a, b) }
    /// The second operand is the [`Primitive::Bits`] of a double; its sign is ignored.
    TimesDouble(a, b), 30, "wm_times_double($0, $1)", { word: integer::times_double(a, b) }
    OverDouble(a, b), 30, "wm_over_double($0, $1)", { word: integer::over_double(a, b) }
    UnderDouble(a, b), 30, "wm_under_double($0, $1)", { word: integer::under_double(a, b) }

    Floor(a), 1, "floor($0)", { float: a.floor() }
    Ceil(a), 1, "ceil($0)", { float: a.ceil() }
    Trunc(a), 1, "trunc($0)", { float: a.trunc() }
    Round(a), 3, "round($0)", { float: a.round() }
    CopySign(a, b), 1, "copysign($0, $1)", { float: a.copysign(b) }
    /// Whether an exponent is 2, 3 or 4.
    IsSmallPower(a) -> Logical, 1, "wm_is_small_power($0)", { float: u8::from((a == 2.0) | (a == 3.0) | (a == 4.0)) }
    /// For integers of up to 32 bits and such an exponent. It saturates.
    SmallPower(a, b), 8, "wm_small_power($0, $1)", { integer: a.saturating_mul(a).saturating_mul(if b == 2 { 1 } else if b == 3 { a } else { a.saturating_mul(a) }) }
    Pow(a, b), 25, "wm_pow($0, $1)", { float: lanes::Power::power(a, b) }
    Sqrt(a), 8, "sqrt($0)", { float: a.sqrt() }
    Cbrt(a), 30, "cbrt($0)", { float: a.cbrt() }
    Hypot(a, b), 15, "wm_hypot($0, $1)", { float: a.hypot(b) }
    Exp(a), 20, "exp($0)", { float: a.exp() }
    Expm1(a), 25, "expm1($0)", { float: a.exp_m1() }
    Log(a), 30, "log($0)", { float: a.ln() }
    Log1p(a), 35, "log1p($0)", { float: a.ln_1p() }
    Log2(a), 30, "wm_log2($0)", { float: a.log2() }
    Log10(a), 35, "wm_log10($0)", { float: a.log10() }
    Sin(a), 40, "sin($0)", { float: a.sin() }
    Cos(a), 40, "cos($0)", { float: a.cos() }
    Tan(a), 50, "tan($0)", { float: a.tan() }
    Asin(a), 40, "asin($0)", { float: a.asin() }
    Acos(a), 40, "acos($0)", { float: a.acos() }
    Atan(a), 40, "atan($0)", { float: a.atan() }
    Atan2(a, b), 60, "atan2($0, $1)", { float: a.atan2(b) }
    /// For a branch that is seldom taken: a call, which weighs little.
    RareAtan2(a, b), 2, "wm_rare_atan2($0, $1)", { float: a.atan2(b) }
    Sinh(a), 40, "sinh($0)", { float: a.sinh() }
    Cosh(a), 30, "cosh($0)", { float: a.cosh() }
    Tanh(a), 30, "tanh($0)", { float: a.tanh() }
    Asinh(a), 70, "asinh($0)", { float: Libm::<T>::asinh(a) }
    Acosh(a), 70, "acosh($0)", { float: Libm::<T>::acosh(a) }
    Atanh(a), 50, "atanh($0)", { float: Libm::<T>::atanh(a) }
    Erf(a), 40, "wm_erf($0)", { float: Libm::<T>::erf(a) }
    Erfc(a), 60, "erfc($0)", { float: Libm::<T>::erfc(a) }
    ErfInverse(a), 80, "erfinv($0)", { double: special::erf_inverse(a), single: special::erf_inverse(a.into()) as f32 }
    ErfcInverse(a), 100, "erfcinv($0)", { double: special::erfc_inverse(a), single: special::erfc_inverse(a.into()) as f32 }
    ScaledErfc(a), 80, "erfcx($0)", { double: special::scaled_erfc(a), single: special::scaled_erfc(a.into()) as f32 }
    /// From a whole order and an argument, neither of which is negative.
    BesselJ(a, b), 400, "jn(int($0), $1)", { double: libm::jn(a as i32, b), single: libm::jnf(a as i32, b) }
    BesselY(a, b), 400, "yn(int($0), $1)", { double: libm::yn(a as i32, b), single: libm::ynf(a as i32, b) }
    Gamma(a), 200, "wm_gamma($0)", { float: Libm::<T>::tgamma(a) }
    LogGamma(a), 200, "lgamma($0)", { float: Libm::<T>::lgamma(a) }
}

impl Primitive {
    /// The class of the result, if the primitive takes these operands.
    pub(super) fn result_class(self, operands: &[Class]) -> Option<Class> {
        let values = match (self, operands) {
            (Self::Select, [Class::Logical, values @ ..]) => values,
            (Self::Select, _) => return None,
            _ => operands,
        };
        let class = *values.first()?;
        self.plain_loop(class)?;
        values.iter().all(|&other| other == class).then(|| self.fixed_result().unwrap_or(class))
    }

    /// The fastest CPU loop for operands of this class.
    pub fn cpu_loop(self, class: Class) -> Loop {
        match (self, class) {
            (Self::Pow, Class::Double) => lanes::as_loop(lanes::Call::power::<f64>),
            (Self::Pow, Class::Single) => lanes::as_loop(lanes::Call::power::<f32>),
            _ => libmvec::vector_loop(self, class)
                .or(self.plain_loop(class))
                .expect("the builder checked the class"),
        }
    }
}
