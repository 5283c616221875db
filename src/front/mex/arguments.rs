//! The host's arguments, borrowed for one call.

use std::ffi::CStr;
use std::slice;

use crate::abi::shim::*;
use crate::session::{Handle, MARK};
use crate::types::{Class, DType, Dialect, Scalar};

pub enum Argument<'a> {
    Numeric(Numeric<'a>),
    /// Characters: UTF-8 bytes from Octave, UTF-16 from MATLAB.
    Text(Numeric<'a>),
    Device(Handle),
    /// Something that cannot go to the device, by the name of its class.
    Other(&'a str),
}

pub struct Numeric<'a> {
    pub dtype: DType,
    pub extents: &'a [usize],
    pub data: &'a [u8],
}

pub const CLASS_IDS: [(wm_class, Class); 11] = [
    (WM_DOUBLE, Class::Double),
    (WM_UINT64, Class::Uint64),
    (WM_SINGLE, Class::Single),
    (WM_LOGICAL, Class::Logical),
    (WM_INT8, Class::Int8),
    (WM_UINT8, Class::Uint8),
    (WM_INT16, Class::Int16),
    (WM_UINT16, Class::Uint16),
    (WM_INT32, Class::Int32),
    (WM_UINT32, Class::Uint32),
    (WM_INT64, Class::Int64),
];

impl<'a> Argument<'a> {
    /// # Safety
    /// The input's pointers are as `shim.h` says.
    pub unsafe fn new(input: &'a wm_input, dialect: Dialect) -> Self {
        let character = if dialect == Dialect::Matlab { Class::Uint16 } else { Class::Uint8 };
        let class = match CLASS_IDS.iter().find(|(id, _)| *id == input.class_id) {
            Some(&(_, class)) => class,
            None if input.class_id == WM_CHAR => character,
            None => {
                return Self::Other(
                    // SAFETY: such an input carries a C string.
                    unsafe { CStr::from_ptr(input.data.cast()) }.to_str().unwrap_or("unknown"),
                );
            }
        };
        let dtype = DType { class, complex: input.is_complex };
        // SAFETY: the host holds `rank` extents and as many elements as they say; an empty array
        // may have no pointer.
        let numeric = unsafe {
            let extents = slice::from_raw_parts(input.extents, input.rank);
            let data = if extents.contains(&0) {
                &[]
            } else {
                slice::from_raw_parts(
                    input.data.cast(),
                    extents.iter().product::<usize>() * dtype.bytes(),
                )
            };
            Numeric { dtype, extents, data }
        };
        match bytemuck::try_pod_read_unaligned::<Handle>(numeric.data) {
            _ if input.class_id == WM_CHAR => Self::Text(numeric),
            Ok(handle) if class == Class::Uint64 && handle[0] == MARK => Self::Device(handle),
            _ => Self::Numeric(numeric),
        }
    }

    pub fn text(&self) -> Option<String> {
        let Self::Text(Numeric { dtype, data, .. }) = self else { return None };
        Some(match dtype.class {
            Class::Uint16 => String::from_utf16_lossy(
                &data.chunks(2).map(bytemuck::pod_read_unaligned).collect::<Vec<u16>>(),
            ),
            _ => String::from_utf8_lossy(data).into_owned(),
        })
    }

    pub fn is_device(&self) -> bool {
        matches!(self, Self::Device(_))
    }

    /// Whether it is `[]`, which stands for an argument that is left out.
    pub fn is_placeholder(&self) -> bool {
        matches!(self, Self::Numeric(numeric) if numeric.data.is_empty())
    }
}

impl Numeric<'_> {
    pub fn values(&self) -> impl ExactSizeIterator<Item = Scalar> {
        self.data.chunks(self.dtype.bytes()).map(|bytes| Scalar::read(self.dtype, bytes))
    }
}
