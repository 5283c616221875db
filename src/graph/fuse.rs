//! Turns pending arrays into one program over strided inputs.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::footprint::{Footprint, MAX_OPERATIONS};
use super::{Array, Pending, Recipe, State};
use crate::backend::{Action, Device, Input, Port, Stage, Step, Stream};
use crate::error::Result;
use crate::ir::{Builder, Val};
use crate::ops::Num;
use crate::types::{Class, Layout};

/// The most arrays that one kernel writes.
const MAX_OUTPUTS: usize = 24;
/// Views can make a kernel compute one node at several places. Past this it stores the node instead.
const MAX_FUSED: usize = 3 * MAX_OPERATIONS;
/// An operand that expansion would recompute this many more times is stored first.
const MAX_RECOMPUTED: usize = 1 << 20;

struct Fuser<'b, 'd> {
    device: &'d Arc<Device>,
    builder: &'b Builder,
    inputs: Vec<Input>,
    uniforms: Vec<u64>,
    names: Vec<&'static str>,
    /// Holding the arrays keeps their identities from being reused.
    done: HashMap<(usize, Layout), (Array, Num<'b>)>,
}

/// How a node was reached.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It is being stored now.
    Target,
    /// Under a node that is computed for the first time.
    First,
    /// Under a node that is computed again in order to store it.
    Repeat,
}

impl<'b> Fuser<'b, '_> {
    /// The value of `array` at `layout.index(position)`.
    fn value(&mut self, array: &Array, layout: &Layout, how: Use) -> Result<Num<'b>> {
        let key = (array.identity(), layout.clone());
        if let Some((_, value)) = self.done.get(&key) {
            return Ok(*value);
        }
        let (builder, dtype) = (self.builder, array.dtype());
        let value = match array.state() {
            State::Stored(buffer) => {
                self.inputs.push(Input::Memory(Port::new(buffer, dtype, layout.clone())));
                Num::parameter(builder, dtype)
            }
            State::Constant(value) => Num::from_parts(dtype, |part| {
                self.uniforms.push(value.bits[part]);
                builder.uniform(dtype.class, self.uniforms.len() - 1)
            }),
            State::Positions => {
                self.inputs.push(Input::Index(layout.clone()));
                builder.parameter(Class::Uint64).into()
            }
            State::Pending(pending) => match self.compute(array, &pending, layout, how)? {
                Some(value) => value,
                None => {
                    array.buffer(self.device)?;
                    return self.value(array, layout, how);
                }
            },
        };
        self.done.insert(key, (array.clone(), value));
        Ok(value)
    }

    /// Computes a pending array in this kernel, or returns `None` if it is better stored first.
    fn compute(
        &mut self,
        array: &Array,
        pending: &Pending,
        layout: &Layout,
        how: Use,
    ) -> Result<Option<Num<'b>>> {
        let used_before = array.0.was_fused.load(Relaxed);
        let wasteful = (used_before && how == Use::First)
            || layout.count() > array.count() + MAX_RECOMPUTED
            || self.names.len() > MAX_FUSED;
        if wasteful && !pending.free && how != Use::Target {
            return Ok(None);
        }
        let placed = |operand: &Array| match &pending.recipe {
            Recipe::View(view) => layout.then(view),
            Recipe::Undo(_) => None,
            _ if operand.count() == array.count() => Some(layout.clone()),
            _ => layout.then(&Layout::expanding(operand.shape(), array.shape())),
        };
        let Some(layouts) = pending.operands.iter().map(placed).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        let below = if used_before { Use::Repeat } else { Use::First };
        let values = pending
            .operands
            .iter()
            .zip(&layouts)
            .map(|(operand, layout)| self.value(operand, layout, below));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok(Some(match pending.recipe {
            Recipe::View(_) | Recipe::Undo(_) => values[0],
            Recipe::Operation(operation, dialect) => {
                self.names.push(operation.name);
                operation.lower(&values, dialect)?
            }
            Recipe::Formula(name, formula) => {
                self.names.push(name);
                formula(&values)
            }
        }))
    }
}

/// A stream and the pending arrays that it computes on the way.
pub struct Fused {
    pub stream: Stream,
    computed: Vec<Array>,
}

impl Fused {
    /// The stream, about to be run. An array that a later kernel needs again is then stored.
    pub fn into_stream(self) -> Stream {
        self.computed.iter().for_each(|array| array.0.was_fused.store(true, Relaxed));
        self.stream
    }
}

fn fuse_as(device: &Arc<Device>, arrays: &[Array], how: Use) -> Result<Fused> {
    let (builder, count) = (Builder::default(), arrays[0].count());
    let mut fuser = Fuser {
        device,
        builder: &builder,
        inputs: Vec::new(),
        uniforms: Vec::new(),
        names: Vec::new(),
        done: HashMap::new(),
    };
    let mut results: Vec<Val> = Vec::new();
    for array in arrays {
        results.extend(fuser.value(array, &Layout::dense(count), how)?.parts());
    }
    let stage = Stage { uniforms: fuser.uniforms, ..builder.finish(&results).into() };
    Ok(Fused {
        stream: Stream {
            names: fuser.names,
            count,
            inputs: fuser.inputs,
            stages: vec![stage],
            action: Action::Map,
            outputs: Vec::new(),
            numbering: None,
        },
        computed: fuser.done.into_values().map(|(array, _)| array).collect(),
    })
}

/// A stream, as yet without outputs, whose items are the elements of some non-empty arrays of one count.
pub fn fuse(device: &Arc<Device>, arrays: &[Array]) -> Result<Stream> {
    fuse_as(device, arrays, Use::First).map(Fused::into_stream)
}

fn writing(device: &Arc<Device>, arrays: &[Array]) -> Result<Fused> {
    let mut fused = fuse_as(device, arrays, Use::Target)?;
    let port = |array: &Array| {
        Ok(Port::dense(device.allocate(array.count() * array.dtype().bytes())?, array.dtype()))
    };
    fused.stream.outputs = arrays.iter().map(port).collect::<Result<_>>()?;
    Ok(fused)
}

/// The step that would evaluate a non-empty array.
pub fn writing_step(device: &Arc<Device>, array: &Array) -> Result<Step> {
    Ok(Step::Stream(writing(device, std::slice::from_ref(array))?.stream))
}

/// Stores the arrays. Those of one count share a kernel.
pub fn evaluate(device: &Arc<Device>, arrays: &[Array]) -> Result<()> {
    let mut waiting = arrays.to_vec();
    loop {
        for array in &waiting {
            if let Some(Pending { recipe: Recipe::Undo(places), operands, .. }) =
                array.pending().as_deref()
            {
                *array.0.state.lock() =
                    operands[0].copy_with(device, (operands[1].clone(), places.clone()))?.state();
            }
        }
        waiting.retain(|array| !array.is_stored());
        let Some(count) = waiting.first().map(Array::count) else { return Ok(()) };
        let (mut batch, mut operations) = (Vec::<Array>::new(), 0);
        for array in waiting.iter().filter(|array| array.count() == count) {
            operations += Footprint::of(array).operations;
            if !batch.is_empty() && (operations > MAX_OPERATIONS || batch.len() == MAX_OUTPUTS) {
                break;
            }
            batch.push(array.clone());
        }
        let buffers = if count == 0 {
            // No element is wanted, but what can fail is still checked.
            let operands = batch
                .iter()
                .filter_map(Array::pending)
                .flat_map(|pending| pending.operands.clone());
            evaluate(device, &operands.filter(Array::can_fail).collect::<Vec<_>>())?;
            vec![device.allocate(0)?; batch.len()]
        } else {
            let stream = writing(device, &batch)?.into_stream();
            let buffers = stream.outputs.iter().map(|port| port.buffer.clone()).collect();
            device.run(&device.tiled(stream).into_iter().map(Step::Stream).collect::<Vec<_>>())?;
            buffers
        };
        for (array, buffer) in batch.iter().zip(buffers) {
            *array.0.state.lock() = State::Stored(buffer);
        }
    }
}
