//! Loops for folds and scans whose operator is one primitive. They run along memory, where the
//! interpreter would run across it.

use std::slice;

use multiversion::multiversion;

use crate::ir::Primitive;
use crate::types::Class;

/// The running results that a fold keeps apart, so that it vectorises and rounds less.
const WIDTH: usize = 32;

/// Each loop takes `count` values of the operator's class, at least one. Its pointers are aligned
/// and valid for that many, or for one where they are to a `total`, and only `values` may be read
/// by others meanwhile.
#[derive(Clone, Copy)]
pub struct Direct {
    /// Folds the values into `total`, which counts only if it is `started`.
    pub fold: unsafe fn(values: *const u8, count: usize, total: *mut u8, started: bool),
    /// As `fold`, and writes each running result.
    pub scan:
        unsafe fn(values: *const u8, count: usize, total: *mut u8, started: bool, running: *mut u8),
    /// Combines each of `totals` with its value.
    pub merge: unsafe fn(values: *const u8, count: usize, totals: *mut u8),
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn fold<T: Copy, F: Fn(T, T) -> T + Copy>(values: &[T], combine: F) -> T {
    let (rows, tail) = values.as_chunks::<WIDTH>();
    let Some((&(mut totals), rows)) = rows.split_first() else {
        return tail[1..].iter().copied().fold(tail[0], combine);
    };
    for row in rows {
        totals.iter_mut().zip(row).for_each(|(total, &value)| *total = combine(*total, value));
    }
    totals.iter_mut().zip(tail).for_each(|(total, &value)| *total = combine(*total, value));
    for half in [16, 8, 4, 2, 1] {
        (0..half).for_each(|k| totals[k] = combine(totals[k], totals[k + half]));
    }
    totals[0]
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn merge<T: Copy, F: Fn(T, T) -> T>(totals: &mut [T], values: &[T], combine: F) {
    totals.iter_mut().zip(values).for_each(|(total, &value)| *total = combine(*total, value));
}

/// Each short stretch is scanned from its own start, so the stretches overlap in time and round less.
fn scan<T: Copy>(
    values: &[T],
    mut before: Option<T>,
    running: &mut [T],
    combine: impl Fn(T, T) -> T,
) -> T {
    for (values, running) in values.chunks(WIDTH).zip(running.chunks_mut(WIDTH)) {
        let mut own = values[0];
        let placed = |own| before.map_or(own, |before| combine(before, own));
        running[0] = placed(own);
        for (&value, running) in values[1..].iter().zip(&mut running[1..]) {
            own = combine(own, value);
            *running = placed(own);
        }
        before = Some(placed(own));
    }
    running[values.len() - 1]
}

macro_rules! direct {
    ($class:ident, [$($variant:ident $rust:ty),*], $combine:expr) => {
        match $class {
            $(Class::$variant => {
                type T = $rust;
                Some(Direct {
                    // SAFETY: promised to each loop by its caller.
                    fold: |values, count, total, started| unsafe {
                        let (total, folded) = (total.cast::<T>(), fold(slice::from_raw_parts(values.cast::<T>(), count), $combine));
                        total.write(if started { $combine(total.read(), folded) } else { folded });
                    },
                    // SAFETY: as above.
                    scan: |values, count, total, started, running| unsafe {
                        let (total, running) = (total.cast::<T>(), slice::from_raw_parts_mut(running.cast::<T>(), count));
                        total.write(scan(slice::from_raw_parts(values.cast(), count), started.then(|| total.read()), running, $combine));
                    },
                    // SAFETY: as above.
                    merge: |values, count, totals| unsafe {
                        merge(slice::from_raw_parts_mut(totals.cast::<T>(), count), slice::from_raw_parts(values.cast(), count), $combine);
                    },
                })
            })*
            _ => None,
        }
    };
}

impl Direct {
    pub fn of((primitive, class): (Primitive, Class)) -> Option<Self> {
        macro_rules! floats {
            ($combine:expr) => { direct!(class, [Double f64, Single f32], $combine) };
        }
        macro_rules! integers {
            ($combine:expr) => {
                direct!(class, [Int8 i8, Uint8 u8, Int16 i16, Uint16 u16, Int32 i32, Uint32 u32, Int64 i64, Uint64 u64, Logical u8], $combine)
            };
        }
        match primitive {
            Primitive::Add => floats!(|a: T, b: T| a + b),
            Primitive::Multiply => floats!(|a: T, b: T| a * b),
            Primitive::Min | Primitive::FirstMin => {
                floats!(|a: T, b: T| if (b < a) | a.is_nan() { b } else { a }).or(integers!(T::min))
            }
            Primitive::Max | Primitive::FirstMax => {
                floats!(|a: T, b: T| if (b > a) | a.is_nan() { b } else { a }).or(integers!(T::max))
            }
            Primitive::WrappingAdd => {
                direct!(class, [Int32 i32, Uint32 u32, Int64 i64, Uint64 u64], T::wrapping_add)
            }
            Primitive::And => direct!(class, [Logical u8], |a: T, b: T| a & b),
            Primitive::Or => direct!(class, [Logical u8], |a: T, b: T| a | b),
            _ => None,
        }
    }
}
