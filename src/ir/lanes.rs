//! Loops that apply one operation to a chunk of elements, cloned for the CPU's vector units.

use std::ops::Mul;
use std::slice;

use multiversion::multiversion;

use crate::types::Class;

/// The operands of one loop.
pub struct Call {
    count: usize,
    target: *mut u8,
    operands: [*const u8; 3],
}

pub type Loop = fn(&Call);

/// Gives a closure the type of a loop.
pub(super) fn as_loop(function: Loop) -> Loop {
    function
}

impl Call {
    /// # Safety
    /// The call may be given only to a loop whose classes the pointers have. Each that the loop
    /// uses is aligned and holds `count` initialised elements, and the target overlaps no operand.
    pub unsafe fn new(count: usize, target: *mut u8, operands: [*const u8; 3]) -> Self {
        Self { count, target, operands }
    }

    pub(super) fn operand<T>(&self, index: usize) -> &[T] {
        // SAFETY: promised to `new`.
        unsafe { slice::from_raw_parts(self.operands[index].cast(), self.count) }
    }

    pub(super) fn write<T>(&self, fill: impl FnOnce(&mut [T])) {
        // SAFETY: promised to `new`; loops do not nest their writes.
        fill(unsafe { slice::from_raw_parts_mut(self.target.cast(), self.count) });
    }

    pub(super) fn map1<A: Copy, R>(&self, f: impl Fn(A) -> R) {
        self.write(|target| map1(target, self.operand(0), f));
    }

    pub(super) fn map2<A: Copy, R>(&self, f: impl Fn(A, A) -> R) {
        self.write(|target| map2(target, self.operand(0), self.operand(1), f));
    }

    pub(super) fn map3<A: Copy, B: Copy>(&self, f: impl Fn(A, B, B) -> B) {
        self.write(|target| map3(target, self.operand(0), self.operand(1), self.operand(2), f));
    }

    /// Powers. A chunk with one small exponent throughout takes a loop that vectorises.
    pub(super) fn power<T: Power>(&self) {
        let exponents: &[T] = self.operand(1);
        match exponents.first().map(|&first| (first.into(), all_equal(exponents, first))) {
            Some((2.0, true)) => self.map1(|x: T| x.power(2.into())),
            Some((3.0, true)) => self.map1(|x: T| x.power(3.into())),
            Some((4.0, true)) => self.map1(|x: T| x.power(4.into())),
            _ => self.map2(T::power),
        }
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn map1<A: Copy, R, F: Fn(A) -> R>(target: &mut [R], a: &[A], f: F) {
    for (target, &a) in target.iter_mut().zip(a) {
        *target = f(a);
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn map2<A: Copy, R, F: Fn(A, A) -> R>(target: &mut [R], a: &[A], b: &[A], f: F) {
    for ((target, &a), &b) in target.iter_mut().zip(a).zip(b) {
        *target = f(a, b);
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn map3<A: Copy, B: Copy, F: Fn(A, B, B) -> B>(target: &mut [B], a: &[A], b: &[B], c: &[B], f: F) {
    for (((target, &a), &b), &c) in target.iter_mut().zip(a).zip(b).zip(c) {
        *target = f(a, b, c);
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn all_equal<T: Copy + PartialEq>(values: &[T], first: T) -> bool {
    values.iter().fold(true, |equal, &value| equal & (value == first))
}

pub(super) trait Power:
    Copy + PartialEq + Mul<Output = Self> + From<u8> + Into<f64>
{
    fn library_power(self, exponent: Self) -> Self;

    /// Each product adds up to an ulp, so only the smallest exponents multiply.
    #[inline(always)]
    fn power(self, exponent: Self) -> Self {
        let square = self * self;
        match exponent.into() {
            2.0 => square,
            3.0 => square * self,
            4.0 => square * square,
            _ => self.library_power(exponent),
        }
    }
}

impl Power for f32 {
    fn library_power(self, exponent: f32) -> f32 {
        self.powf(exponent)
    }
}

impl Power for f64 {
    fn library_power(self, exponent: f64) -> f64 {
        self.powf(exponent)
    }
}

/// Evaluates `$body` with `$name` as the Rust type of a class.
macro_rules! with_type {
    ($class:expr, $name:ident => $body:expr) => {
        with_type!($class, $name, $body, Double f64, Single f32, Int8 i8, Uint8 u8, Int16 i16, Uint16 u16,
            Int32 i32, Uint32 u32, Int64 i64, Uint64 u64, Logical u8)
    };
    ($class:expr, $name:ident, $body:expr, $($variant:ident $rust:ty),*) => {
        match $class { $(Class::$variant => { type $name = $rust; $body })* }
    };
}

/// Converts from the widest type of each family, rounding and saturating as the host does.
trait Convert: Copy {
    fn from_float(value: f64) -> Self;
    fn from_signed(value: i64) -> Self;
    fn from_unsigned(value: u64) -> Self;
    fn convert<R: Convert>(self) -> R;
}

macro_rules! conversions {
    (floats $($float:ty),*; integers $($integer:ty => $from:ident),*) => {
        $(impl Convert for $float {
            #[inline(always)] fn from_float(value: f64) -> Self { value as _ }
            #[inline(always)] fn from_signed(value: i64) -> Self { value as _ }
            #[inline(always)] fn from_unsigned(value: u64) -> Self { value as _ }
            #[inline(always)] fn convert<R: Convert>(self) -> R { R::from_float(self as _) }
        })*
        $(impl Convert for $integer {
            #[inline(always)] fn from_float(value: f64) -> Self { value.round() as _ }
            #[inline(always)] fn from_signed(value: i64) -> Self {
                value.clamp(Self::MIN as _, i64::try_from(Self::MAX).unwrap_or(i64::MAX)) as _
            }
            #[inline(always)] fn from_unsigned(value: u64) -> Self { value.min(Self::MAX as _) as _ }
            #[inline(always)] fn convert<R: Convert>(self) -> R { R::$from(self as _) }
        })*
    };
}

conversions!(floats f32, f64; integers i8 => from_signed, i16 => from_signed, i32 => from_signed,
    i64 => from_signed, u8 => from_unsigned, u16 => from_unsigned, u32 => from_unsigned, u64 => from_unsigned);

/// The loop of [`super::Statement::Cast`].
pub fn cast_loop(from: Class, to: Class) -> Loop {
    if to == Class::Logical {
        return with_type!(from, A => as_loop(|call| call.map1(|a: A| u8::from(a != A::default()))));
    }
    with_type!(from, A => with_type!(to, R => as_loop(|call| call.map1(A::convert::<R>))))
}
