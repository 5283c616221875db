//! Results, and their description for the shim.

use super::arguments::CLASS_IDS;
use crate::abi::Arena;
use crate::abi::shim::*;
use crate::backend::{Explanation, Fact, Facts};
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::runtime::host_memory;
use crate::session::{Handle, Session};
use crate::types::{Class, DType, Scalar};

pub enum Reply {
    /// Stays on the device, behind a new handle.
    Device(Array),
    /// Comes to the host.
    Host(Array),
    Row(DType, Vec<u8>),
    Text(String),
    Cell(Vec<Reply>),
    Struct(Vec<(&'static str, Reply)>),
}

impl Reply {
    /// A single number comes back as a host scalar; anything larger stays on the device.
    pub fn reduced(array: Array) -> Self {
        if array.count() == 1 { Self::Host(array) } else { Self::Device(array) }
    }

    pub fn numbers(values: impl IntoIterator<Item = usize>) -> Self {
        Self::Row(
            Class::Double.into(),
            values.into_iter().flat_map(|value| (value as f64).to_le_bytes()).collect(),
        )
    }

    pub fn handle(handle: Handle) -> Self {
        Self::Row(Class::Uint64.into(), bytemuck::bytes_of(&handle).to_vec())
    }

    pub fn flags(values: impl IntoIterator<Item = bool>) -> Self {
        Self::Row(Class::Logical.into(), values.into_iter().map(u8::from).collect())
    }
}

impl From<Scalar> for Reply {
    fn from(value: Scalar) -> Self {
        Self::Row(value.dtype, value.to_bytes())
    }
}

impl From<f64> for Reply {
    fn from(value: f64) -> Self {
        Scalar::double(value).into()
    }
}

impl From<usize> for Reply {
    fn from(value: usize) -> Self {
        Self::numbers([value])
    }
}

impl From<bool> for Reply {
    fn from(value: bool) -> Self {
        Self::flags([value])
    }
}

impl From<&str> for Reply {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Facts> for Reply {
    fn from(facts: Facts) -> Self {
        let reply = |fact| match fact {
            Fact::Text(text) => Self::Text(text),
            Fact::Number(number) => number.into(),
        };
        Self::Struct(facts.into_iter().map(|(name, fact)| (name, reply(fact))).collect())
    }
}

impl From<Explanation> for Reply {
    fn from(kernel: Explanation) -> Self {
        Self::Struct(vec![
            ("Fused", Self::Text(kernel.fused)),
            ("Source", (*kernel.source).into()),
            ("Registers", kernel.registers.into()),
            ("LocalBytes", kernel.local_bytes.into()),
            ("SharedBytes", kernel.shared_bytes.into()),
            ("Block", kernel.block.into()),
            ("Grid", kernel.grid.into()),
            ("Occupancy", kernel.occupancy.into()),
            ("SpillBytes", kernel.spill_bytes.map_or(f64::NAN, |bytes| bytes as f64).into()),
        ])
    }
}

/// A reply as the shim reads it, with everything that its pointers refer to.
pub struct Encoded {
    root: wm_output,
    arena: Arena,
    handles: Vec<Handle>,
}

impl Encoded {
    pub fn new(replies: Vec<Reply>, session: &mut Session) -> Result<Box<Self>> {
        let mut encoded =
            Box::new(Self { root: wm_output::BLANK, arena: Arena::default(), handles: Vec::new() });
        match encoded.encode(Reply::Cell(replies), session) {
            Ok(root) => encoded.root = root,
            Err(error) => {
                encoded.handles.iter().for_each(|&handle| session.handles.remove(handle));
                return Err(error);
            }
        }
        Ok(encoded)
    }

    pub fn root(&self) -> &wm_output {
        &self.root
    }

    pub fn handles(&self) -> &[Handle] {
        &self.handles
    }

    fn numeric(&mut self, dtype: DType, extents: Vec<usize>) -> wm_output {
        let class_id = CLASS_IDS
            .iter()
            .find(|(_, class)| *class == dtype.class)
            .map_or(WM_OTHER, |&(id, _)| id);
        let bytes = extents.iter().product::<usize>() * dtype.bytes();
        wm_output {
            class_id,
            is_complex: dtype.complex,
            rank: extents.len(),
            extents: self.arena.keep(extents),
            bytes,
            ..wm_output::BLANK
        }
    }

    fn encode_all(&mut self, replies: Vec<Reply>, session: &mut Session) -> Result<Vec<wm_output>> {
        replies.into_iter().map(|reply| self.encode(reply, session)).collect()
    }

    fn encode(&mut self, reply: Reply, session: &mut Session) -> Result<wm_output> {
        Ok(match reply {
            Reply::Device(array) => {
                let handle = session.handles.add(array);
                self.handles.push(handle);
                self.encode(Reply::handle(handle), session)?
            }
            Reply::Host(array) if array.count() == 1 => {
                self.encode(session.engine()?.element(&array, 0)?.into(), session)?
            }
            Reply::Host(array) => {
                let output = self.numeric(array.dtype(), array.shape().extents().to_vec());
                // Octave 7 copies a complex result once more.
                let copies =
                    1 + usize::from(array.dtype().complex && session.host_copies_outputs());
                host_memory::require("the result", copies * output.bytes)?;
                session.engine()?.evaluate(std::slice::from_ref(&array))?;
                wm_output { source: self.arena.keep(vec![array]).cast(), ..output }
            }
            Reply::Row(dtype, bytes) => {
                let output = self.numeric(dtype, vec![1, bytes.len() / dtype.bytes()]);
                wm_output { data: self.arena.keep(bytes).cast(), ..output }
            }
            Reply::Text(text) => self.arena.text(&text),
            Reply::Cell(replies) => {
                let children = self.encode_all(replies, session)?;
                self.arena.cell(children)
            }
            Reply::Struct(fields) => {
                let (names, replies): (Vec<_>, _) = fields.into_iter().unzip();
                let children = self.encode_all(replies, session)?;
                self.arena.record(&names, children)
            }
        })
    }
}

/// # Safety
/// `output` has a source and belongs to a live [`Encoded`]; `target` has room for its bytes.
pub unsafe fn fill(engine: &Engine, output: &wm_output, target: *mut u8) -> Result<()> {
    host_memory::prefer_huge_pages(target, output.bytes);
    // SAFETY: promised by the caller.
    unsafe { engine.download(&*output.source.cast::<Array>(), target) }
}
