//! The loaded engine: its arrays, and its functions.

use std::ffi::{CStr, CString, c_void};
use std::mem::MaybeUninit;

use anyhow::{Result, ensure};

use super::Error;
use super::element::{ELEMENTS, Element};
use super::entry::table;
use crate::abi::c_text;
use crate::abi::table::Table;
use crate::abi::types::*;

pub(super) fn check(call: impl FnOnce(&Table) -> warpmex_status) -> Result<()> {
    let table = table()?;
    let status = call(table);
    // SAFETY: the library gives C strings that last until this thread's next failure.
    let text = |text| unsafe { CStr::from_ptr(text) }.to_string_lossy();
    ensure!(
        status == WARPMEX_OK,
        Error::new(text((table.status_name)(status)), text((table.last_error)()))
    );
    Ok(())
}

pub(super) fn check_count(shape: &[usize], count: usize) -> Result<()> {
    let fits = shape.iter().try_fold(1usize, |all, &extent| all.checked_mul(extent)) == Some(count);
    ensure!(
        fits,
        Error::new(
            "warpmex:size",
            format!("{count} elements do not make an array of shape {shape:?}.")
        )
    );
    Ok(())
}

/// Where a reduction runs.
#[derive(Clone, Copy, Debug)]
pub enum Dimension {
    /// Counted from 0.
    Along(u8),
    All,
}

/// An argument of [`DeviceArray::call`]. `into()` makes one from each variant's content.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Value<'a> {
    Array(&'a DeviceArray),
    Text(&'a str),
    Number(f64),
}

impl<'a> From<&'a DeviceArray> for Value<'a> {
    fn from(array: &'a DeviceArray) -> Self {
        Self::Array(array)
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

/// An array on the device: what a `warpArray` holds.
pub struct DeviceArray {
    handle: warpmex_array,
    element: warpmex_type,
    shape: Vec<usize>,
}

impl DeviceArray {
    fn owning(handle: warpmex_array) -> Result<Self> {
        let (mut array, mut info) =
            (Self { handle, element: 0, shape: Vec::new() }, MaybeUninit::uninit());
        // SAFETY: on success the library has filled the struct.
        let info = unsafe {
            check(|table| (table.array_describe)(handle, info.as_mut_ptr()))
                .map(|()| info.assume_init())
        }?;
        (array.element, array.shape) = (info.element, info.extents[..info.rank].into());
        Ok(array)
    }

    pub(super) fn made(
        make: impl FnOnce(&Table, &mut warpmex_array) -> warpmex_status,
    ) -> Result<Self> {
        let mut handle = 0;
        check(|table| make(table, &mut handle))?;
        Self::owning(handle)
    }

    pub(super) fn adopt(handle: &[u64; 3]) -> Result<Self> {
        Self::made(|table, result| (table.adopt)(handle, Some(result)))
    }

    /// # Safety
    /// `data` has the elements that the shape counts.
    pub(super) unsafe fn upload(
        element: warpmex_type,
        shape: &[usize],
        data: *const c_void,
    ) -> Result<Self> {
        // SAFETY: promised by the caller.
        Self::made(|table, result| unsafe {
            (table.array_from_host)(element, shape.len(), shape.as_ptr(), data, Some(result))
        })
    }

    pub(super) fn handle(&self) -> warpmex_array {
        self.handle
    }

    /// Uploads column-major data.
    pub fn new<T: Element>(shape: &[usize], data: &[T]) -> Result<Self> {
        check_count(shape, data.len())?;
        // SAFETY: the count was just checked.
        unsafe { Self::upload(T::CODE, shape, data.as_ptr().cast()) }
    }

    pub fn zeros<T: Element>(shape: &[usize]) -> Result<Self> {
        // SAFETY: the extents are the slice's.
        Self::made(|table, result| unsafe {
            (table.array_zeros)(T::CODE, shape.len(), shape.as_ptr(), Some(result))
        })
    }

    /// Another handle to the same value, with no copy.
    pub fn share(&self) -> Result<Self> {
        Self::made(|table, result| (table.array_share)(self.handle, Some(result)))
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of elements.
    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    /// Such as "double" or "complex single".
    pub fn class(&self) -> &'static str {
        ELEMENTS.iter().find(|known| known.2 == self.element).map_or("unknown", |known| known.3)
    }

    /// Downloads the elements, which must be of just this type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        ensure!(
            T::CODE == self.element,
            Error::new("warpmex:type", format!("the array is {}, not {}.", self.class(), T::NAME))
        );
        let (mut data, count) = (Vec::<T>::new(), self.count());
        data.try_reserve_exact(count).map_err(|cause| {
            Error::new(
                "warpmex:outOfMemory",
                format!("{count} elements do not fit on the host: {cause}."),
            )
        })?;
        // SAFETY: the room was just reserved, and success fills it. Any bits are a number, and
        // each logical is made 0 or 1 before it counts as a `bool`.
        unsafe {
            check(|table| {
                (table.array_to_host)(self.handle, data.as_mut_ptr().cast(), count * size_of::<T>())
            })?;
            if T::CODE == WARPMEX_LOGICAL {
                let bytes = std::slice::from_raw_parts_mut(data.as_mut_ptr().cast::<u8>(), count);
                bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
            }
            data.set_len(count);
        }
        Ok(data)
    }

    /// The first result of any function, by its M name. Arguments mean what they do in M, so
    /// dimensions count from 1: `DeviceArray::call("sort", &[(&x).into(), 2.0.into(), "descend".into()])`.
    pub fn call(name: &str, arguments: &[Value]) -> Result<Self> {
        Ok(Self::call_for(1, name, arguments)?.swap_remove(0))
    }

    /// As [`DeviceArray::call`], for `count` results.
    pub fn call_for(count: usize, name: &str, arguments: &[Value]) -> Result<Vec<Self>> {
        let text_of = |argument: &Value| {
            if let Value::Text(text) = argument { c_text(text) } else { CString::default() }
        };
        let texts: Vec<CString> = arguments.iter().map(text_of).collect();
        let raw = |(argument, text): (&Value, &CString)| {
            let blank = warpmex_value { array: 0, text: std::ptr::null(), number: 0.0 };
            match *argument {
                Value::Array(array) => warpmex_value { array: array.handle, ..blank },
                Value::Text(_) => warpmex_value { text: text.as_ptr(), ..blank },
                Value::Number(number) => warpmex_value { number, ..blank },
            }
        };
        let raw: Vec<_> = arguments.iter().zip(&texts).map(raw).collect();
        let mut handles = Vec::new();
        handles.try_reserve_exact(count)?;
        handles.resize(count, 0);
        // SAFETY: the lists have those lengths, and the texts outlive the call.
        check(|table| unsafe {
            (table.call)(
                c_text(name).as_ptr(),
                count,
                handles.as_mut_ptr(),
                raw.len(),
                raw.as_ptr(),
            )
        })?;
        handles.into_iter().map(Self::owning).collect()
    }

    /// A lazy elementwise function by its M name, such as "plus" or "single".
    pub fn apply(name: &str, operands: &[&Self]) -> Result<Self> {
        let handles: Vec<_> = operands.iter().map(|operand| operand.handle).collect();
        // SAFETY: the name is a C string, and the list has that length.
        Self::made(|table, result| unsafe {
            (table.apply)(c_text(name).as_ptr(), handles.len(), handles.as_ptr(), result)
        })
    }

    /// One kernel from M text, such as "@(x, y) x * y + 1". It runs on the CPU back end too.
    pub fn map(function: &str, operands: &[&Self]) -> Result<Self> {
        let handles: Vec<_> = operands.iter().map(|operand| operand.handle).collect();
        // SAFETY: as in `apply`, with room for the one result.
        Self::made(|table, result| unsafe {
            (table.map)(c_text(function).as_ptr(), handles.len(), handles.as_ptr(), 1, result)
        })
    }

    /// "sum", "prod", "sumsq", "mean", "min", "max", "any", "all" or "nnz".
    pub fn reduce(&self, name: &str, dimension: Dimension) -> Result<Self> {
        let dimension = if let Dimension::Along(dimension) = dimension {
            dimension.into()
        } else {
            WARPMEX_ALL
        };
        // SAFETY: the name is a C string.
        Self::made(|table, result| unsafe {
            (table.reduce)(c_text(name).as_ptr(), self.handle, dimension, Some(result), None)
        })
    }
}

impl Drop for DeviceArray {
    fn drop(&mut self) {
        _ = table().map(|table| (table.array_free)(self.handle));
    }
}
