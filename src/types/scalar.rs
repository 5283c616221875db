//! One value of any type.

use std::fmt;

use super::{Class, DType};

/// One element. Each part holds its class's bytes, zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub dtype: DType,
    pub bits: [u64; 2],
}

impl Scalar {
    pub fn from_bits(class: Class, bits: u64) -> Self {
        Self { dtype: class.into(), bits: [bits & (u64::MAX >> (64 - 8 * class.bytes())), 0] }
    }

    /// Converts as the host does: integers round and saturate.
    pub fn from_f64(class: Class, value: f64) -> Self {
        match class {
            Class::Double => Self::from_bits(class, value.to_bits()),
            Class::Single => Self::from_bits(class, (value as f32).to_bits().into()),
            Class::Logical => Self::from_bits(class, (value != 0.0).into()),
            _ => Self::from_integer(class, value.round() as i128),
        }
    }

    pub fn from_integer(class: Class, value: i128) -> Self {
        if !class.is_integer() {
            return Self::from_f64(class, value as f64);
        }
        let (least, greatest) = class.range();
        Self::from_bits(class, value.clamp(least, greatest) as u64)
    }

    pub fn double(value: f64) -> Self {
        Self::from_f64(Class::Double, value)
    }

    /// Reads one element as it lies in memory.
    pub fn read(dtype: DType, bytes: &[u8]) -> Self {
        let mut bits = [0; 2];
        for (part, bytes) in bits.iter_mut().zip(bytes[..dtype.bytes()].chunks(dtype.class.bytes()))
        {
            let mut word = [0; 8];
            word[..bytes.len()].copy_from_slice(bytes);
            *part = u64::from_le_bytes(word);
        }
        Self { dtype, bits }
    }

    /// The element as it lies in memory.
    pub fn to_bytes(self) -> Vec<u8> {
        let size = self.dtype.class.bytes();
        self.parts().iter().flat_map(|part| part.to_le_bytes().into_iter().take(size)).collect()
    }

    /// Takes as many words as the type has parts.
    pub fn from_parts(dtype: DType, words: &mut impl Iterator<Item = u64>) -> Self {
        let mut bits = [0; 2];
        bits.iter_mut().take(dtype.parts()).zip(words).for_each(|(part, word)| *part = word);
        Self { dtype, bits }
    }

    pub fn zero(dtype: DType) -> Self {
        Self { dtype, bits: [0; 2] }
    }

    pub fn is_zero(self) -> bool {
        self.bits.iter().all(|&bits| Self::from_bits(self.dtype.class, bits).to_f64() == 0.0)
    }

    pub fn parts(&self) -> &[u64] {
        &self.bits[..self.dtype.parts()]
    }

    /// The exact value of an integer or a logical.
    pub fn to_integer(self) -> Option<i128> {
        let class = self.dtype.class;
        let unused = 64 - 8 * class.bytes();
        match class {
            _ if class.is_float() => None,
            _ if class.is_signed_integer() => {
                Some(((self.bits[0] << unused) as i64 >> unused).into())
            }
            _ => Some(self.bits[0].into()),
        }
    }

    /// The real part, rounded to a double.
    pub fn to_f64(self) -> f64 {
        match (self.to_integer(), self.dtype.class) {
            (Some(integer), _) => integer as f64,
            (None, Class::Single) => f32::from_bits(self.bits[0] as u32).into(),
            (None, _) => f64::from_bits(self.bits[0]),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.dtype.complex {
            let [re, im] = self.bits.map(|bits| Self::from_bits(self.dtype.class, bits));
            return write!(formatter, "complex({re}, {im})");
        }
        let value = self.to_f64();
        match self.to_integer() {
            Some(integer) => write!(formatter, "{integer}"),
            None if value.is_infinite() => {
                write!(formatter, "{}Inf", if value < 0.0 { "-" } else { "" })
            }
            None if value.fract() == 0.0 && value.abs() < 1e16 => write!(formatter, "{value}"),
            None if self.dtype.class == Class::Single => write!(formatter, "{:?}", value as f32),
            None => write!(formatter, "{value:?}"),
        }
    }
}
