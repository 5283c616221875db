//! Element classes and the host's rules for mixing them.

use std::fmt;

use crate::error::{Result, fail};

/// The class of a real element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Double,
    Single,
    Int8,
    Uint8,
    Int16,
    Uint16,
    Int32,
    Uint32,
    Int64,
    Uint64,
    Logical,
}

use Class::*;

impl Class {
    pub const ALL: [Class; 11] =
        [Double, Single, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Logical];

    pub fn name(self) -> &'static str {
        match self {
            Double => "double",
            Single => "single",
            Int8 => "int8",
            Uint8 => "uint8",
            Int16 => "int16",
            Uint16 => "uint16",
            Int32 => "int32",
            Uint32 => "uint32",
            Int64 => "int64",
            Uint64 => "uint64",
            Logical => "logical",
        }
    }

    pub fn named(name: &str) -> Option<Class> {
        Self::ALL.into_iter().find(|class| class.name() == name)
    }

    pub fn bytes(self) -> usize {
        match self {
            Int8 | Uint8 | Logical => 1,
            Int16 | Uint16 => 2,
            Single | Int32 | Uint32 => 4,
            Double | Int64 | Uint64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Double | Single)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Logical
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, Int8 | Int16 | Int32 | Int64)
    }

    /// Whether some of its values do not fit a double.
    pub fn is_wide_integer(self) -> bool {
        matches!(self, Int64 | Uint64)
    }

    /// The least and greatest values of an integer or logical class.
    pub fn range(self) -> (i128, i128) {
        let bits = 8 * self.bytes();
        match self {
            Logical => (0, 1),
            _ if self.is_signed_integer() => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            _ => (0, (1 << bits) - 1),
        }
    }

    /// The distance from 1 to the next value of a floating class.
    pub fn epsilon(self) -> f64 {
        if self == Single { f32::EPSILON.into() } else { f64::EPSILON }
    }

    /// The least normal and the greatest finite values of a floating class.
    pub fn normal_range(self) -> (f64, f64) {
        match self {
            Single => (f32::MIN_POSITIVE.into(), f32::MAX.into()),
            _ => (f64::MIN_POSITIVE, f64::MAX),
        }
    }

    /// The class in which functions such as `sin` compute.
    pub fn floating(self) -> Class {
        if self == Single { Single } else { Double }
    }

    /// The floating class in which two values meet.
    pub fn floating_with(self, other: Class) -> Class {
        if other == Single { Single } else { self.floating() }
    }

    /// The class of `a + b`.
    pub fn arithmetic_with(self, other: Class) -> Result<Class> {
        match (self.is_integer(), other.is_integer()) {
            (true, true) if self != other => {
                fail!(Type, "{self} and {other} cannot be combined. Cast one to the other's class.")
            }
            (true, _) => Ok(self),
            (_, true) => Ok(other),
            _ => Ok(self.floating_with(other)),
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// The type of an element. Complex elements are stored interleaved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DType {
    pub class: Class,
    pub complex: bool,
}

impl DType {
    /// The number of real values in one element.
    pub fn parts(self) -> usize {
        1 + usize::from(self.complex)
    }

    pub fn bytes(self) -> usize {
        self.class.bytes() * self.parts()
    }

    /// Whether bytes from outside are elements of a type that the device has.
    pub fn holds(self, data: &[u8]) -> bool {
        (self.class.is_float() || !self.complex)
            && (self.class != Logical || data.iter().fold(0, |all, byte| all | byte) <= 1)
    }

    /// The type of `a + b`.
    pub fn arithmetic_with(self, other: DType) -> Result<DType> {
        let class = self.class.arithmetic_with(other.class)?;
        let complex = self.complex || other.complex;
        if complex && class.is_integer() {
            fail!(Type, "{class} cannot be combined with a complex value. Cast it to double.");
        }
        Ok(DType { class, complex })
    }

    /// The type of `[a, b]`: the first integer class, else single, else double, else logical.
    pub fn joined_with(self, other: DType) -> Result<DType> {
        match (self.class, other.class) {
            (Logical, Logical) => Ok(self),
            (a, b) if a.is_integer() && b.is_integer() => Ok(self),
            _ => self.arithmetic_with(other),
        }
    }
}

impl From<Class> for DType {
    fn from(class: Class) -> Self {
        Self { class, complex: false }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", if self.complex { "complex " } else { "" }, self.class)
    }
}
