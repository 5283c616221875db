//! An array as `save` stores it. Users keep these files, so format 1 never changes.
//!
//! It is a row of little-endian `uint64`: a tag, the class's code, 1 if complex, the
//! rank, the extents, and then the elements' bytes in column-major order, padded with zeros.

use crate::engine::{Array, Engine};
use crate::error::{Result, error, fail};
use crate::runtime::host_memory;
use crate::types::{Class, DType, Shape};

const FORMAT_1: u64 = u64::from_le_bytes(*b"warpmex1");
const FIXED_WORDS: usize = 4;

fn code_of(class: Class) -> usize {
    match class {
        Class::Double => 0,
        Class::Single => 1,
        Class::Int8 => 2,
        Class::Uint8 => 3,
        Class::Int16 => 4,
        Class::Uint16 => 5,
        Class::Int32 => 6,
        Class::Uint32 => 7,
        Class::Int64 => 8,
        Class::Uint64 => 9,
        Class::Logical => 10,
    }
}

pub fn saved_words(array: &Array) -> usize {
    FIXED_WORDS + array.shape().rank() + array.bytes().div_ceil(8)
}

impl Engine {
    pub fn pack(&self, array: &Array) -> Result<Vec<u8>> {
        let (dtype, shape) = (array.dtype(), array.shape());
        let header = [FORMAT_1 as usize, code_of(dtype.class), dtype.complex.into(), shape.rank()];
        let mut bytes: Vec<u8> = header
            .iter()
            .chain(shape.extents())
            .flat_map(|&word| (word as u64).to_le_bytes())
            .collect();
        let (start, total) = (bytes.len(), 8 * saved_words(array));
        // The host copies it twice more.
        if !host_memory::has_room(3 * total) || bytes.try_reserve_exact(total).is_err() {
            return Err(host_memory::shortage("saving", 3 * total));
        }
        bytes.resize(total, 0);
        // SAFETY: the array's bytes fit after the header.
        unsafe { self.download(array, bytes[start..].as_mut_ptr()) }.map(|()| bytes)
    }

    pub fn unpack(&self, bytes: &[u8]) -> Result<Array> {
        let damaged = || error!(Argument, "the saved warpArray is damaged.");
        let word = |k: usize| {
            bytes
                .get(8 * k..8 * k + 8)
                .map(|word| bytemuck::pod_read_unaligned::<u64>(word) as usize)
                .ok_or_else(damaged)
        };
        if word(0)? != FORMAT_1 as usize {
            fail!(Unsupported, "the saved warpArray is damaged, or from a later warpmex.");
        }
        let code = word(1)?;
        let class = Class::ALL.into_iter().find(|&class| code_of(class) == code);
        let class = class.ok_or_else(damaged)?;
        let (dtype, rank) =
            (DType { class, complex: word(2)? != 0 }, word(3)?.min(Shape::MAX_DIMENSIONS));
        let shape =
            Shape::new((0..rank).map(|d| word(FIXED_WORDS + d)).collect::<Result<Vec<_>>>()?)?;
        let (data, length) = (&bytes[8 * (FIXED_WORDS + rank)..], shape.count() * dtype.bytes());
        if data.len() != length.next_multiple_of(8) || !dtype.holds(data) {
            return Err(damaged());
        }
        self.upload(dtype, shape, &data[..length])
    }
}
