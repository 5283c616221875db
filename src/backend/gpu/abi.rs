//! The structs of `kernels/launch.cuh`, as the host fills and reads them.

use bytemuck::{Pod, Zeroable};

use crate::backend::MAX_PRINTED;
use crate::ir::MAX_REPORTED;

/// A failure's key is its step's key plus its position, so that the least is the first.
const STEP_SHIFT: u32 = 52;
const MAX_STEPS: usize = (1 << (64 - STEP_SHIFT)) - 2;
/// The position of a failure that comes from combining items.
pub const IN_OPERATOR: u64 = 1 << 51;
/// Holds all that one block may print.
pub const LOG_CAPACITY: usize = 256 * (MAX_PRINTED + 1);
/// Old cards take 4,096 bytes of arguments. Longer lists go through memory.
pub const MAX_INLINE_WORDS: usize = (4096 - size_of::<Header>()) / 8;

pub fn step_key(step: usize) -> u64 {
    assert!(step < MAX_STEPS);
    (step as u64 + 1) << STEP_SHIFT
}

/// The step and position in a key.
pub fn split_key(key: u64) -> (usize, u64) {
    ((key >> STEP_SHIFT) as usize - 1, key & ((1 << STEP_SHIFT) - 1))
}

/// The divisor, a multiplier and a shift, for indices of 32 bits or, if `wide`, 64.
pub fn divider(divisor: usize, wide: bool) -> [u64; 3] {
    let (divisor, shift) = (divisor as u128, divisor.next_power_of_two().ilog2());
    let magic = (((1 << shift) - divisor) << if wide { 64 } else { 32 }) / divisor + 1;
    [divisor as u64, magic as u64, shift.into()]
}

/// `Args`, less its words.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub status: u64,
    pub failed: u64,
    pub started: u64,
    pub turn: u64,
    pub log: u64,
    pub step_key: u64,
    pub first_block: u64,
    pub count: u64,
    pub vectors: [u64; 3],
    pub segments: [u64; 3],
    pub length: u64,
    pub run: u64,
    pub woven: u64,
    pub teamed: u64,
    pub lane_bits: u64,
    pub rounds: u64,
    pub width: u64,
    pub step: u64,
    pub slab: u64,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Report {
    pub key: u64,
    pub site: u32,
    pub sequence: u32,
    pub values: [u64; MAX_REPORTED],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Status {
    pub stop_key: u64,
    pub lock: u32,
    pub printed: u32,
    pub failure: Report,
}

/// The start of every kernel's source: its settings, then the shared code.
pub fn prelude(settings: &[(&str, usize)], wide: bool, words: usize) -> String {
    let shared = [
        ("MAX_REPORTED", MAX_REPORTED),
        ("MAX_PRINTED", MAX_PRINTED),
        ("LOG_CAPACITY", LOG_CAPACITY),
        ("IN_OPERATOR", IN_OPERATOR as usize),
        ("WORDS", words),
        ("WORDS_IN_MEMORY", usize::from(words > MAX_INLINE_WORDS)),
    ];
    let defines =
        shared.iter().chain(settings).map(|(name, value)| format!("#define {name} {value}\n"));
    let index = format!("typedef {} index_t;\n", if wide { "u64" } else { "u32" });
    defines
        .chain([
            include_str!("kernels/scalar.cuh").into(),
            include_str!("kernels/power.cuh").into(),
            include_str!("kernels/maths.cuh").into(),
            index,
            include_str!("kernels/launch.cuh").into(),
        ])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dividers_are_exact_up_to_half_the_range() {
        for (wide, bits) in [(false, 32), (true, 64)] {
            let top = (1u128 << (bits - 1)) - 1;
            for divisor in [1, 2, 3, 7, 641, 4094, 65537, (1 << 31) - 1] {
                let [_, magic, shift] = divider(divisor, wide).map(u128::from);
                let divisor = divisor as u128;
                for dividend in [0, 1, divisor - 1, divisor, top / divisor * divisor - 1, top] {
                    assert_eq!(
                        (((dividend * magic) >> bits) + dividend) >> shift,
                        dividend / divisor
                    );
                }
            }
        }
    }
}
