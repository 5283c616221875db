//! Runs a program on one element, apart from any device, so that the host can check it.

use super::code::Code;
use super::machine::{Listener, Machine, Mask};
use crate::backend::Stage;
use crate::error::{Result, fail};
use crate::ir::Site;
use crate::types::Scalar;

/// The host will repeat the work in its interpreter, so it must be short.
const MAX_TURNS: usize = 2000;

struct Impatient(usize);

impl Listener for Impatient {
    fn report(&mut self, _: usize, _: &Site, _: impl FnOnce() -> Vec<u64>) {}

    fn poll(&mut self, _: &mut [u8]) -> Result<()> {
        self.0 += 1;
        if self.0 > MAX_TURNS {
            fail!(Timeout, "the probe is too long.");
        }
        Ok(())
    }
}

/// The results' bits for each list of parameters' bits, where the program ends soon and well.
/// The stage's tables are in host memory.
pub fn probe(stage: &Stage, cases: &[Vec<u64>]) -> Vec<Option<Vec<u64>>> {
    let (code, classes) = (Code::new(&stage.program), stage.program.result_classes());
    let mut machine = Machine::new(stage, &code, 1);
    let run = |parameters: &Vec<u64>| {
        let (mut values, mut mask) = (
            parameters.iter().map(|bits| std::ptr::from_ref(bits).cast()).collect(),
            Mask::full(1),
        );
        // SAFETY: on a little-endian machine, a word is a one-lane column of any class.
        unsafe { machine.run(&mut values, &mut mask, &mut Impatient(0)) }
            .ok()
            .filter(|()| mask.any())?;
        Some(
            values
                .iter()
                .zip(&classes)
                .map(|(column, &class)| {
                    // SAFETY: every column has at least a word.
                    Scalar::from_bits(class, unsafe { column.cast::<u64>().read() }).bits[0]
                })
                .collect(),
        )
    };
    cases.iter().map(run).collect()
}
