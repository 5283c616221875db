//! Runs the kernels that store pending arrays.

use std::sync::Arc;

use super::footprint::{Footprint, MAX_OPERATIONS};
use super::fuse::{Fused, Use};
use super::{Array, Operands, Pending, Recipe, State, named, region, waiting};
use crate::backend::tuned::Kept;
use crate::backend::{Buffer, Device, Port, Step, Stream};
use crate::error::{Error, Result};
use crate::runtime::counters::LAUNCHES;
use crate::runtime::watch;
use crate::types::Layout;

/// The most arrays that one kernel writes.
const MAX_OUTPUTS: usize = 24;
/// The most that are stored beside an expression that has reached its limits.
const MAX_BYSTANDERS: usize = 3;
/// Below this, looking for a buffer to write over costs more than a new one.
const SMALLEST_REUSED: usize = 1 << 16;
/// The most operations that run with no look for Ctrl-C.
const MAX_UNINTERRUPTED: usize = 1 << 32;

fn new_port(device: &Arc<Device>, array: &Array) -> Result<Port> {
    Ok(Port::dense(device.allocate(array.bytes())?, array.dtype()))
}

/// The step that would evaluate a non-empty array.
pub fn writing_step(device: &Arc<Device>, array: &Array) -> Result<Step> {
    let stream = Fused::new(device, std::slice::from_ref(array), Use::Target)?.stream;
    Ok(Step::Stream(Stream { outputs: vec![new_port(device, array)?], ..stream }))
}

pub(super) fn steps_of(device: &Device, stream: Stream) -> Vec<Step> {
    device.tiled(stream).into_iter().map(Step::Stream).collect()
}

/// Whether a stream may write over values that nothing could bring back.
pub(super) fn is_sure_and_short(stream: &Stream) -> bool {
    let weight: usize = stream.stages.iter().map(|stage| stage.program.weight).sum();
    !stream.can_fail() && stream.count.saturating_mul(weight + 1) <= MAX_UNINTERRUPTED
}

/// Runs steps that write over what `victim` needs. If the device fails after the first has
/// started, that array raises the error from then on, and never shows a mixture.
pub(super) fn overwrite(device: &Device, steps: &[Step], victim: &Array) -> Result<()> {
    victim.forget_findings();
    let launches = LAUNCHES.get();
    watch::uninterrupted(|| device.run(steps)).inspect_err(|error| {
        if LAUNCHES.get() != launches {
            let message = format!("this array was being written when the device failed: {error}");
            let recipe = Recipe::Lost(Error::new(error.kind, message));
            victim.set_state(Pending::state(
                recipe,
                Operands::new(),
                Footprint::default(),
                true,
                false,
            ));
        }
    })
}

/// The buffer of an operand that dies with `array`'s recipe, and is read only where `array` is
/// written, as that of `x` is in `x = x + y`.
fn spent_buffer(array: &Array, stream: &Stream) -> Option<Buffer> {
    if array.bytes() < SMALLEST_REUSED || !is_sure_and_short(stream) {
        return None;
    }
    let members = region::members(std::slice::from_ref(array));
    if members.iter().any(region::Member::is_wanted_later) {
        return None;
    }
    let fits =
        |operand: &Array| operand.dtype() == array.dtype() && operand.count() == array.count();
    let spent = members.iter().filter(|member| !member.escapes() && fits(&member.array));
    spent.into_iter().find_map(|member| {
        let State::Stored(buffer) = member.array.state() else { return None };
        let same_place = |port: &&Port| port.is_at(&buffer, &Layout::dense(array.count()));
        // The array and this function have a reference each. Any other read would be one more.
        buffer.is_shared_by(2 + stream.ports_read().filter(same_place).count()).then_some(buffer)
    })
}

/// Stores non-empty arrays of one count, with one kernel.
pub(super) fn store_together(device: &Arc<Device>, arrays: &[Array]) -> Result<()> {
    if waiting::store_in_chain(device, arrays)? {
        return Ok(());
    }
    store_from(device, arrays, Fused::new(device, arrays, Use::Target)?.into_stream())
}

/// As `store_together`, with the stream that computes them.
pub(super) fn store_from(device: &Arc<Device>, arrays: &[Array], mut stream: Stream) -> Result<()> {
    let spent = if let [only] = arrays { spent_buffer(only, &stream) } else { None };
    stream.outputs = match &spent {
        Some(buffer) => vec![Port::dense(buffer.clone(), arrays[0].dtype())],
        None => arrays.iter().map(|array| new_port(device, array)).collect::<Result<_>>()?,
    };
    let buffers: Vec<Buffer> = stream.outputs.iter().map(|port| port.buffer.clone()).collect();
    let steps = steps_of(device, stream);
    if spent.is_some() { overwrite(device, &steps, &arrays[0]) } else { device.run(&steps) }?;
    for (array, buffer) in arrays.iter().zip(buffers) {
        array.set_state(State::Stored(buffer));
    }
    Ok(())
}

/// Stores an expression that has reached its limits. That happens in loops, whose other variables
/// often grew inside it, so those are stored too and not computed all over again.
pub(super) fn cut_at(device: &Arc<Device>, array: &Array) -> Result<()> {
    let plain = |array: &Array| {
        array
            .pending()
            .is_some_and(|pending| !pending.free && !matches!(pending.recipe, Recipe::Undo(_)))
    };
    let members = region::members(std::slice::from_ref(array)).into_iter();
    let bystanders = members.filter(|member| {
        member.is_inside()
            && member.escapes()
            && member.array.count() == array.count()
            && plain(&member.array)
    });
    let mut batch: Vec<Array> =
        bystanders.map(|member| member.array).take(MAX_BYSTANDERS).collect();
    if batch.is_empty() || array.count() == 0 || !plain(array) {
        drop(batch);
        return evaluate(device, std::slice::from_ref(array));
    }
    // The deepest come first, so that each is met as a target.
    batch.reverse();
    batch.push(array.clone());
    store_together(device, &batch)
}

/// Stores an array if it has a better way than a stream of its elements.
fn store_by_itself(device: &Arc<Device>, array: &Array) -> Result<()> {
    if array.folding().is_some() {
        waiting::settle(device)?;
    }
    if let Some(folding) = array.folding() {
        return waiting::run_together(device, &[(array.clone(), folding)]);
    }
    let Some(pending) = array.pending() else { return Ok(()) };
    let stored = match (&pending.recipe, &pending.operands) {
        (Recipe::Undo(places), operands) => operands[0].copy_with(device, places, &operands[1]),
        (Recipe::Masked(census), operands) => {
            census.compacted(device, operands, (Kept::Values(array.dtype().bytes()), array.dtype()))
        }
        (Recipe::Patch(patch), operands) if patch.is_join() => {
            let shape = array.shape().clone();
            Array::assemble(device, patch.name, array.dtype(), shape, &patch.pieces(operands))
        }
        _ => return Ok(()),
    };
    stored.map(|stored| array.set_state(stored.state()))
}

/// Stores the arrays. Those of one count share a kernel.
pub fn evaluate(device: &Arc<Device>, arrays: &[Array]) -> Result<()> {
    let mut left: Operands = arrays.iter().cloned().collect();
    loop {
        left.iter().try_for_each(|array| store_by_itself(device, array))?;
        left.retain(|array| !array.is_stored());
        let Some(count) = left.first().map(Array::count) else { return Ok(()) };
        let (mut batch, mut operations) = (Operands::new(), 0);
        for array in left.iter().filter(|array| array.count() == count) {
            operations += Footprint::of(array).operations;
            if !batch.is_empty() && (operations > MAX_OPERATIONS || batch.len() == MAX_OUTPUTS) {
                break;
            }
            batch.push(array.clone());
        }
        if count > 0 {
            named::add_companions(device, &mut batch);
            store_together(device, &batch)?;
            continue;
        }
        // No element is wanted, but what can fail is still checked.
        let operands =
            batch.iter().filter_map(Array::pending).flat_map(|pending| pending.operands.clone());
        evaluate(device, &operands.filter(Array::can_fail).collect::<Vec<_>>())?;
        let nothing = device.allocate(0)?;
        batch.iter().for_each(|array| array.set_state(State::Stored(nothing.clone())));
    }
}
