//! Exact integer arithmetic for the CPU loops. `scalar.cuh` has the same for CUDA.

pub trait Integer {
    /// The quotient rounded half away from zero, and saturated. 0/0 is 0.
    fn divide_rounding(self, divisor: Self) -> Self;

    /// With the dividend's sign, and 0 for a divisor of 0.
    fn remainder(self, divisor: Self) -> Self;
}

macro_rules! integers {
    (narrow $($narrow:ty),*; wide $($wide:ty),*) => {
        $(impl Integer for $narrow {
            #[inline]
            fn divide_rounding(self, divisor: Self) -> Self {
                (f64::from(self) / f64::from(divisor)).round() as Self
            }

            /// Doubles hold all of this exactly, and unlike integers they divide in vectors.
            #[inline]
            fn remainder(self, divisor: Self) -> Self {
                /// Added to a whole number, it leaves that in the low bits.
                const SHIFT: f64 = 1.5 * (1u64 << 52) as f64;
                let (top, bottom) = (f64::from(self), f64::from(divisor));
                let rest = (top - (top / bottom).trunc() * bottom + SHIFT).to_bits() as Self;
                if divisor == 0 { 0 } else { rest }
            }
        })*
        $(impl Integer for $wide {
            fn divide_rounding(self, divisor: Self) -> Self {
                let (top, bottom) = (i128::from(self), i128::from(divisor));
                let size = i128::from(ratio(top.unsigned_abs(), 0, bottom.unsigned_abs()));
                let signed = if (top < 0) != (bottom < 0) { -size } else { size };
                signed.clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }

            fn remainder(self, divisor: Self) -> Self {
                self.checked_rem(divisor).unwrap_or(0)
            }
        })*
    };
}

integers!(narrow i8, u8, i16, u16, i32, u32; wide i64, u64);

pub fn power(base: u64, exponent: u64) -> u64 {
    base.saturating_pow(exponent.min(64) as u32)
}

/// `top * 2^shift / bottom`, rounded half up and saturated. One of them is under 2^64.
fn ratio(top: u128, shift: i32, bottom: u128) -> u64 {
    let distance = shift.unsigned_abs();
    let (top, bottom) = match shift {
        _ if top == 0 => return 0,
        _ if bottom == 0 => return u64::MAX,
        0.. if distance > top.leading_zeros() => return u64::MAX,
        0.. => (top << distance, bottom),
        _ if distance > bottom.leading_zeros() => return 0,
        _ => (top, bottom << distance),
    };
    let rest = top % bottom;
    u64::try_from(top / bottom + u128::from(rest >= bottom - rest)).unwrap_or(u64::MAX)
}

/// A double's magnitude as `mantissa * 2^exponent`. Infinity reads as 2^1024.
fn split(bits: u64) -> (u128, i32) {
    let (fraction, biased) = (bits & ((1 << 52) - 1), (bits >> 52) as i32 & 0x7ff);
    ((fraction | u64::from(biased != 0) << 52).into(), biased.max(1) - 1075)
}

pub fn times_double(whole: u64, bits: u64) -> u64 {
    let (mantissa, exponent) = split(bits);
    ratio(u128::from(whole) * mantissa, exponent, 1)
}

pub fn over_double(whole: u64, bits: u64) -> u64 {
    let (mantissa, exponent) = split(bits);
    ratio(whole.into(), -exponent, mantissa)
}

pub fn under_double(whole: u64, bits: u64) -> u64 {
    let (mantissa, exponent) = split(bits);
    ratio(mantissa, exponent, whole.into())
}
