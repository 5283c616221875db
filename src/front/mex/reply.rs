//! Results, described for the shim.

use super::arguments::class_id;
use crate::abi::Arena;
use crate::abi::shim::*;
use crate::engine::{Array, Engine};
use crate::error::Result;
use crate::functions::Reply;
use crate::runtime::host_memory;
use crate::session::{Handle, Session};
use crate::types::DType;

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
        let bytes = extents.iter().product::<usize>() * dtype.bytes();
        wm_output {
            class_id: class_id(dtype.class),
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
            Reply::Host(array) | Reply::Gathered(array) if array.count() == 1 => {
                self.encode(session.engine()?.element(&array, 0)?.into(), session)?
            }
            Reply::Host(array) | Reply::Gathered(array) => {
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
