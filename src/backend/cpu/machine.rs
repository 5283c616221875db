//! Runs one program on one chunk. Branches and loops work through masks: temporaries are computed
//! for every lane, and only assignments and reports ask which lanes are active.

use std::slice;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use multiversion::multiversion;

use super::LANES;
use super::code::{Code, Instruction, Slot};
use crate::backend::Stage;
use crate::error::Result;
use crate::ir::lanes::Call;
use crate::ir::{Origin, Repeat, Site, Write};
use crate::types::Class;

/// Evaluates `$body` with `$name` as the unsigned type of a size.
macro_rules! with_word {
    ($bytes:expr, $name:ident => $body:expr) => {
        with_word!($bytes, $name, $body, 1 u8, 2 u16, 4 u32, _ u64)
    };
    ($bytes:expr, $name:ident, $body:expr, $($size:tt $word:ty),*) => {
        match $bytes { $($size => { type $name = $word; $body })* }
    };
}

pub(super) use with_word;

/// One value for each lane, in memory that stays put while a chunk is worked on.
pub type Column = *const u8;

/// Room for columns of any class.
pub struct Columns {
    words: Vec<u64>,
    lanes: usize,
}

impl Columns {
    pub fn new(count: usize, lanes: usize) -> Self {
        // The spare cache line keeps columns from falling into the same cache sets.
        let lanes = lanes.next_multiple_of(8) + 8;
        Self { words: vec![0; count * lanes + 8], lanes }
    }

    pub fn get(&mut self, index: usize) -> *mut u8 {
        assert!((index + 1) * self.lanes < self.words.len());
        let base = self.words.as_mut_ptr();
        base.wrapping_add(base.align_offset(64) + index * self.lanes).cast()
    }
}

/// 1 for each active lane, else 0.
#[derive(Clone)]
pub struct Mask {
    lanes: [u8; LANES],
    count: usize,
}

impl Mask {
    pub fn from_fn(count: usize, active: impl Fn(usize) -> bool) -> Self {
        let mut mask = Self { lanes: [0; LANES], count };
        mask.lanes[..count]
            .iter_mut()
            .enumerate()
            .for_each(|(lane, flag)| *flag = active(lane).into());
        mask
    }

    pub fn full(count: usize) -> Self {
        Self::from_fn(count, |_| true)
    }

    pub fn flags(&self) -> &[u8] {
        &self.lanes[..self.count]
    }

    pub fn any(&self) -> bool {
        any(self.flags())
    }

    pub fn all(&self) -> bool {
        self.flags().iter().fold(1, |all, flag| all & flag) != 0
    }

    fn clear(&mut self) {
        self.lanes[..self.count].fill(0);
    }

    fn add(&mut self, other: &Mask) {
        self.lanes.iter_mut().zip(other.flags()).for_each(|(flag, other)| *flag |= other);
    }

    /// Moves the lanes where `condition` holds into a new mask.
    fn split_off(&mut self, condition: &[u8]) -> Mask {
        let mut taken = self.clone();
        for ((kept, taken), holds) in self.lanes.iter_mut().zip(&mut taken.lanes).zip(condition) {
            *taken &= holds;
            *kept ^= *taken;
        }
        taken
    }

    /// Copies the active lanes of a column.
    ///
    /// # Safety
    /// Both are distinct columns of values `bytes` wide, as long as the mask.
    pub unsafe fn blend(&self, bytes: usize, target: *mut u8, source: Column) {
        // SAFETY: promised by the caller.
        with_word!(bytes, W => unsafe {
            blend(slice::from_raw_parts_mut(target.cast::<W>(), self.count), slice::from_raw_parts(source.cast(), self.count), self.flags())
        })
    }
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn any(flags: &[u8]) -> bool {
    flags.iter().fold(0, |any, flag| any | flag) != 0
}

#[multiversion(targets("x86_64+avx2+fma"))]
fn blend<W: Copy>(target: &mut [W], source: &[W], flags: &[u8]) {
    for ((target, &source), &flag) in target.iter_mut().zip(source).zip(flags) {
        *target = std::hint::select_unpredictable(flag != 0, source, *target);
    }
}

/// Hears from a running program.
pub trait Listener {
    fn report(&mut self, lane: usize, site: &Site, values: impl FnOnce() -> Vec<u64>);

    /// Called on each turn of a user's loop. It may clear lanes that need not finish.
    fn poll(&mut self, active: &mut [u8]) -> Result<()>;
}

/// One thread's state for one stage.
pub struct Machine<'a> {
    stage: &'a Stage,
    code: &'a Code,
    lanes: usize,
    /// Owns the memory behind `slots`.
    _columns: Columns,
    /// A parameter's slot points at the caller's column, which is never written.
    slots: Vec<*mut u8>,
    /// For each label, the lanes that have left its block.
    exited: Vec<Mask>,
}

impl<'a> Machine<'a> {
    pub fn new(stage: &'a Stage, code: &'a Code, lanes: usize) -> Self {
        let mut columns = Columns::new(code.slots, lanes);
        let slots: Vec<_> = (0..code.slots).map(|slot| columns.get(slot)).collect();
        for &(slot, class, origin) in &code.fills {
            let bits = match origin {
                Origin::Uniform(index) => stage.uniforms[index],
                Origin::Constant(bits) => bits,
                _ => 0,
            };
            // SAFETY: the column has `lanes` words and nothing else refers to it yet.
            with_word!(class.bytes(), W => unsafe { slice::from_raw_parts_mut(slots[slot].cast::<W>(), lanes) }.fill(bits as W));
        }
        let exited = vec![Mask::full(0); stage.program.labels];
        let machine = Self { stage, code, lanes, _columns: columns, slots, exited };
        code.setup.iter().for_each(|instruction| machine.compute(instruction, lanes));
        machine
    }

    /// Replaces `values` with the results, which last until the next run. Lanes that fail leave
    /// the mask.
    ///
    /// # Safety
    /// `values` are columns of the parameters' classes, as long as the mask, from outside this machine.
    pub unsafe fn run(
        &mut self,
        values: &mut Vec<Column>,
        mask: &mut Mask,
        listener: &mut impl Listener,
    ) -> Result<()> {
        assert!(mask.count <= self.lanes && values.len() == self.code.parameters.len());
        for (&slot, value) in self.code.parameters.iter().zip(values.drain(..)) {
            self.slots[slot] = value.cast_mut();
        }
        if mask.any() {
            self.execute(&self.code.body, mask, listener)?;
        }
        values.extend(self.code.results.iter().map(|&slot| self.slots[slot].cast_const()));
        Ok(())
    }

    fn column<W>(&self, slot: Slot, count: usize) -> &[W] {
        // SAFETY: every slot is an aligned column of at least `count` values, and callers ask for
        // the size of its class.
        unsafe { slice::from_raw_parts(self.slots[slot].cast(), count) }
    }

    /// Runs an instruction that ignores the mask.
    #[inline]
    fn compute(&self, instruction: &Instruction, count: usize) {
        match *instruction {
            Instruction::Apply { run, target, operands } => {
                let operands = operands.map(|slot| self.slots[slot].cast_const());
                // SAFETY: `Code` chose the loop for these classes and a target apart from them.
                run(&unsafe { Call::new(count, self.slots[target], operands) });
            }
            Instruction::Load { target, table, index } => {
                let table = &self.stage.tables[table];
                with_word!(table.class.bytes(), W => {
                    // SAFETY: the table is an evaluated buffer of its class, and the target is a
                    // column of ours apart from the index.
                    let (values, target) = unsafe {
                        (slice::from_raw_parts(table.buffer.address() as *const W, table.count()),
                         slice::from_raw_parts_mut(self.slots[target].cast::<W>(), count))
                    };
                    for (target, &index) in target.iter_mut().zip(self.column::<u64>(index, count)) {
                        *target = values.get(index as usize).copied().unwrap_or(0);
                    }
                });
            }
            _ => unreachable!("control flow needs a mask"),
        }
    }

    fn store(&self, write: Write, table: usize, [index, value]: [Slot; 2], mask: &Mask) {
        let (table, indices) = (&self.stage.tables[table], self.column::<usize>(index, mask.count));
        let lanes =
            (0..mask.count).filter(|&lane| mask.lanes[lane] != 0 && indices[lane] < table.count());
        let base = table.buffer.address();
        if write != Write::Plain {
            // SAFETY: the place is inside a table of words, which this step only changes atomically.
            let place =
                |lane: usize| unsafe { AtomicU64::from_ptr((base as *mut u64).add(indices[lane])) };
            return lanes.for_each(|lane| match self.column(value, mask.count)[lane] {
                value if write == Write::Add => _ = place(lane).fetch_add(value, Relaxed),
                value if value > place(lane).load(Relaxed) => {
                    _ = place(lane).fetch_max(value, Relaxed)
                }
                _ => {}
            });
        }
        with_word!(table.class.bytes(), W => for lane in lanes {
            // SAFETY: the place is inside the table, and no other element writes it.
            unsafe { (base as *mut W).add(indices[lane]).write(self.column(value, mask.count)[lane]) };
        })
    }

    fn bits(&self, slot: Slot, class: Class, lane: usize) -> u64 {
        with_word!(class.bytes(), W => self.column::<W>(slot, lane + 1)[lane] as _)
    }

    /// Runs a block. The mask has an active lane at the start, and may have none at the end.
    fn execute(
        &mut self,
        body: &[Instruction],
        mask: &mut Mask,
        listener: &mut impl Listener,
    ) -> Result<()> {
        for instruction in body {
            match instruction {
                Instruction::Apply { .. } | Instruction::Load { .. } => {
                    self.compute(instruction, mask.count);
                    continue;
                }
                Instruction::Assign { bytes, target, source } => {
                    // SAFETY: a local has its own slot, and the builder checked the class.
                    unsafe { mask.blend(*bytes, self.slots[*target], self.slots[*source]) };
                    continue;
                }
                Instruction::If { condition, then, otherwise } => {
                    let condition = self.column(*condition, mask.count);
                    if otherwise.is_empty() && !any(condition) {
                        continue;
                    }
                    let mut taken = mask.split_off(condition);
                    for (body, mask) in [(then, &mut taken), (otherwise, &mut *mask)] {
                        if !body.is_empty() && mask.any() {
                            self.execute(body, mask, listener)?;
                        }
                    }
                    mask.add(&taken);
                }
                Instruction::Block { label, repeat, body } => {
                    self.repeat(*label, *repeat, body, mask, listener)?
                }
                &Instruction::Store { write, table, operands } => {
                    self.store(write, table, operands, mask)
                }
                Instruction::Exit(label) => {
                    self.exited[*label].add(mask);
                    mask.clear();
                }
                Instruction::Report { site, values } => {
                    let site = &self.stage.program.sites[*site];
                    for lane in (0..mask.count).filter(|&lane| mask.lanes[lane] != 0) {
                        listener.report(lane, site, || {
                            values
                                .iter()
                                .map(|&(slot, class)| self.bits(slot, class, lane))
                                .collect()
                        });
                    }
                    if site.error.is_some() {
                        mask.clear();
                    }
                }
            }
            if !mask.any() {
                break;
            }
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        label: usize,
        repeat: Repeat,
        body: &[Instruction],
        mask: &mut Mask,
        listener: &mut impl Listener,
    ) -> Result<()> {
        self.exited[label].count = mask.count;
        self.exited[label].clear();
        loop {
            self.execute(body, mask, listener)?;
            if repeat == Repeat::Unbounded {
                listener.poll(&mut mask.lanes[..mask.count])?;
            }
            if repeat == Repeat::Once || !mask.any() {
                mask.add(&self.exited[label]);
                return Ok(());
            }
        }
    }
}
