//! Turns pending arrays into one program over strided inputs.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::{SmallVec, smallvec};

use super::footprint::MAX_OPERATIONS;
use super::patch::{CHOOSING, Patch};
use super::tape::{Function, Place, Tape, Term};
use super::{Array, Operands, Pending, Recipe, State, named, storing, waiting};
use crate::backend::{Buffer, Device, Input, Port, Stage, Stream, Table};
use crate::error::Result;
use crate::types::{Class, Layout, Scalar, Shape};

/// Views can make a kernel compute one node at several places. Past this it stores the node instead.
const MAX_FUSED: usize = 3 * MAX_OPERATIONS;
/// An operand that expansion would recompute this many more times is stored first.
const MAX_RECOMPUTED: usize = 1 << 20;
/// Room for the nodes of most expressions.
const USUAL_NODES: usize = 32;

/// An array that an earlier part of the same kernel will have written.
pub(super) struct Promise {
    pub array: Array,
    pub buffer: Buffer,
}

struct Fuser<'d> {
    device: &'d Arc<Device>,
    /// For a phase of a chain, in which nothing can be stored first.
    promises: Option<&'d [Promise]>,
    /// Whether something should have been, all the same.
    is_stuck: bool,
    tape: Tape,
    inputs: Vec<Input>,
    uniforms: Vec<u64>,
    tables: Vec<Table>,
    names: Vec<&'static str>,
    can_fail: bool,
    /// The arrays that more than one thing refers to, since only those can be met again.
    shared: Vec<(Array, Layout, Place)>,
    /// Those before this were met for other positions, outside the block that is being fused.
    first_shared: usize,
}

/// How a node was reached.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// It is being stored now.
    Target,
    /// Under a node that is computed for the first time.
    First,
    /// Under a node that is computed again in order to store it.
    Repeat,
}

/// An operand that is a number, as it best travels beside a single or integer array.
fn narrowed_number(pending: &Pending, place: usize) -> Option<Scalar> {
    let (Recipe::Operation(operation, _), [_, _]) = (&pending.recipe, &pending.operands[..]) else {
        return None;
    };
    let beside =
        Some(pending.operands[1 - place].dtype().class).filter(|&class| class != Class::Double)?;
    Some(operation.narrowed_number(pending.operands[place].constant()?, place, beside))
}

impl Fuser<'_> {
    fn uniform(&mut self, value: Scalar) -> Place {
        self.uniforms.extend(value.parts());
        self.tape.push(Term::Uniform(value.dtype))
    }

    fn index(&mut self, layout: Layout) -> Place {
        self.inputs.push(Input::Index(layout));
        self.tape.push(Term::Input(Class::Uint64.into()))
    }

    fn stored_first(&mut self, array: &Array, layout: &Layout, how: Use) -> Result<Place> {
        if self.promises.is_some() {
            self.is_stuck = true;
            return Ok(self.uniform(Scalar::zero(array.dtype())));
        }
        array.buffer(self.device)?;
        self.value(array, layout, how)
    }

    /// The value of `array` at `layout.index(position)`.
    fn value(&mut self, array: &Array, layout: &Layout, how: Use) -> Result<Place> {
        let is_shared = array.references() > 1;
        let same = |met: &&(Array, Layout, Place)| {
            met.0.identity() == array.identity() && met.1 == *layout
        };
        if is_shared && let Some((.., place)) = self.shared[self.first_shared..].iter().find(same) {
            return Ok(*place);
        }
        let dtype = array.dtype();
        let mut promises = self.promises.into_iter().flatten();
        let promise = promises.find(|promise| promise.array.identity() == array.identity());
        let place = match promise
            .map_or_else(|| array.state(), |kept| State::Stored(kept.buffer.clone()))
        {
            State::Stored(buffer) => {
                self.inputs.push(Input::Memory(Port::new(buffer, dtype, layout.clone())));
                Some(self.tape.push(Term::Input(dtype)))
            }
            State::Constant(value) => Some(self.uniform(value)),
            State::Positions => Some(self.index(layout.clone())),
            State::Pending(pending) => self.compute(array, &pending, layout, how)?,
            State::Folding(_) => None,
        };
        let Some(place) = place else { return self.stored_first(array, layout, how) };
        if is_shared {
            self.shared.push((array.clone(), layout.clone(), place));
        }
        Ok(place)
    }

    /// Computes a pending array in this kernel, or returns `None` if it is better stored first.
    fn compute(
        &mut self,
        array: &Array,
        pending: &Pending,
        layout: &Layout,
        how: Use,
    ) -> Result<Option<Place>> {
        let used_before = array.0.was_fused.load(Relaxed);
        // Only shared arrays are marked, so the mark holds for all that is under them alone.
        let repeated = used_before || (how == Use::Repeat && array.references() == 1);
        let longest = self.device.backend().longest_expansion(array.count());
        let repeats = (used_before && how == Use::First)
            || layout.count() > longest.min(array.count() + MAX_RECOMPUTED);
        let wasteful = (repeats && self.promises.is_none()) || self.names.len() > MAX_FUSED;
        if wasteful && !pending.free && how != Use::Target {
            return Ok(None);
        }
        let below = if repeated { Use::Repeat } else { Use::First };
        let (name, function) = match &pending.recipe {
            Recipe::Operation(operation, dialect) => {
                (operation.name, Function::Operation(operation, *dialect))
            }
            Recipe::Formula(name, formula) => (*name, Function::Formula(*formula)),
            Recipe::View(view) => {
                let both = layout.then(view);
                return both.map(|both| self.value(&pending.operands[0], &both, below)).transpose();
            }
            Recipe::Take => {
                return self.taken(&pending.operands[1], &pending.operands[0], layout, below);
            }
            Recipe::Masked(_) if self.promises.is_some() => return Ok(None),
            Recipe::Masked(census) => {
                let positions = census.positions(self.device, &pending.operands[0])?;
                // A second reference lists them as shared, so they last for the kernel's other picks.
                return self.taken(&pending.operands[1], &positions.clone(), layout, below);
            }
            Recipe::Patch(patch) => return self.patched(patch, &pending.operands, layout, below),
            Recipe::Mirror(_) if self.promises.is_some() => return Ok(None),
            Recipe::Mirror(dimensions) => {
                let whole =
                    pending.operands[0].unfolded(self.device, *dimensions, array.shape())?;
                return self.value(&whole, layout, below).map(Some);
            }
            Recipe::Undo(_) => return Ok(None),
            Recipe::Lost(error) => return Err(error.clone()),
        };
        let placed = |operand: &Array| match operand.count() {
            count if count == array.count() => Some(layout.clone()),
            1 => Some(Layout::repeating(layout.count())),
            _ => layout.then(&Layout::expanding(operand.shape(), array.shape())),
        };
        let Some(layouts) =
            pending.operands.iter().map(placed).collect::<Option<SmallVec<[_; 2]>>>()
        else {
            return Ok(None);
        };
        let mut places = SmallVec::new();
        for (place, (operand, layout)) in pending.operands.iter().zip(&layouts).enumerate() {
            places.push(match narrowed_number(pending, place) {
                Some(number) => self.uniform(number),
                None => self.value(operand, layout, below)?,
            });
        }
        self.names.push(name);
        self.can_fail |= pending.is_risky;
        Ok(Some(self.tape.push(Term::Apply(function, places))))
    }

    fn taken(
        &mut self,
        source: &Array,
        positions: &Array,
        layout: &Layout,
        how: Use,
    ) -> Result<Option<Place>> {
        let (position, dtype) = (self.value(positions, layout, how)?, source.dtype());
        self.tables.push(Table { buffer: source.buffer(self.device)?, class: dtype.class });
        self.names.push("index");
        Ok(Some(self.tape.push(Term::Load(dtype, position))))
    }

    /// Runs `fuse`, and takes back what it has added if it gives `None`.
    fn attempt(
        &mut self,
        fuse: impl FnOnce(&mut Self) -> Result<Option<Place>>,
    ) -> Result<Option<Place>> {
        let (terms, inputs, uniforms) =
            (self.tape.terms.len(), self.inputs.len(), self.uniforms.len());
        let (tables, names, shared) = (self.tables.len(), self.names.len(), self.shared.len());
        let place = fuse(self)?;
        if place.is_none() {
            self.tape.terms.truncate(terms);
            self.inputs.truncate(inputs);
            self.uniforms.truncate(uniforms);
            self.tables.truncate(tables);
            self.names.truncate(names);
            self.shared.truncate(shared);
        }
        Ok(place)
    }

    /// The value that a patch's block would have if it went on over the whole array.
    fn extended(
        &mut self,
        patch: &Patch,
        (k, operand): (usize, &Array),
        layout: &Layout,
        how: Use,
    ) -> Result<Option<Place>> {
        self.attempt(|fuser| {
            let (first_input, first_shared) = (fuser.inputs.len(), fuser.shared.len());
            let outer_shared = std::mem::replace(&mut fuser.first_shared, first_shared);
            let place = fuser.value(operand, &Layout::dense(operand.count()), how)?;
            fuser.first_shared = outer_shared;
            // They stay listed to be marked, with a layout that nothing asks for.
            fuser.shared[first_shared..].iter_mut().for_each(|met| met.1 = Layout::dense(0));
            for input in &mut fuser.inputs[first_input..] {
                let extended = patch.blocks[k].extended(input, &patch.extents, layout);
                let Some(extended) = extended else { return Ok(None) };
                *input = extended;
            }
            Ok(Some(place))
        })
    }

    fn patched(
        &mut self,
        patch: &Patch,
        operands: &[Array],
        layout: &Layout,
        how: Use,
    ) -> Result<Option<Place>> {
        let whole = Shape::new(&patch.extents)?;
        let class =
            if u32::try_from(whole.count()).is_ok() { Class::Uint32 } else { Class::Uint64 };
        self.attempt(|fuser| {
            let mut chosen = None;
            for (k, (operand, block)) in operands.iter().zip(&patch.blocks).enumerate() {
                let mut value = match operand.count() == whole.count() {
                    true => Some(fuser.value(operand, layout, how)?),
                    false => fuser.extended(patch, (k, operand), layout, how)?,
                };
                if value.is_none() && fuser.promises.is_none() {
                    operand.buffer(fuser.device)?;
                    value = fuser.extended(patch, (k, operand), layout, how)?;
                }
                let Some(value) = value else { return Ok(None) };
                let Some(under) = chosen.replace(value) else { continue };
                let mut places = smallvec![under, value];
                for d in (0..block.extents.len()).filter(|&d| block.extents[d] < patch.extents[d]) {
                    let Some(at) = layout.then(&Layout::coordinate(&whole, d)) else {
                        return Ok(None);
                    };
                    places.push(fuser.index(at));
                    let sides = [block.corner[d].wrapping_neg(), block.extents[d]];
                    places.extend(
                        sides.map(|side| fuser.uniform(Scalar::from_bits(class, side as u64))),
                    );
                }
                chosen = Some(fuser.tape.push(Term::Apply(Function::Formula(CHOOSING), places)));
            }
            fuser.names.push(patch.name);
            Ok(chosen)
        })
    }
}

/// A stream, and the arrays that it computes on the way and that others may want again.
pub(super) struct Fused {
    pub stream: Stream,
    shared: Vec<(Array, Layout, Place)>,
    is_stuck: bool,
}

impl Fused {
    pub fn new(device: &Arc<Device>, arrays: &[Array], how: Use) -> Result<Self> {
        waiting::settle(device)?;
        Self::with(device, arrays, how, None)
    }

    /// The stream of a chain's phase, unless some array would have to be stored first.
    pub fn in_chain(
        device: &Arc<Device>,
        arrays: &[Array],
        promises: &[Promise],
    ) -> Result<Option<Stream>> {
        let fused = Self::with(device, arrays, Use::First, Some(promises))?;
        Ok((!fused.is_stuck).then_some(fused.stream))
    }

    fn with(
        device: &Arc<Device>,
        arrays: &[Array],
        how: Use,
        promises: Option<&[Promise]>,
    ) -> Result<Self> {
        let count = arrays[0].count();
        let mut fuser = Fuser {
            device,
            promises,
            is_stuck: false,
            first_shared: 0,
            tape: Tape { terms: Vec::with_capacity(USUAL_NODES), ..Tape::default() },
            inputs: Vec::new(),
            uniforms: Vec::new(),
            tables: Vec::new(),
            names: Vec::with_capacity(USUAL_NODES),
            can_fail: false,
            shared: Vec::new(),
        };
        for array in arrays {
            let place = fuser.value(array, &Layout::dense(count), how)?;
            fuser.tape.results.push(place);
        }
        let Fuser { tape, inputs, uniforms, tables, names, can_fail, shared, is_stuck, .. } = fuser;
        let stage = Stage { program: tape.program()?, uniforms, tables, is_safe: !can_fail };
        Ok(Self {
            stream: Stream { stages: vec![stage], ..Stream::over(names, count, inputs) },
            shared,
            is_stuck,
        })
    }

    /// The stream, about to be run. An array that a later kernel needs again is then stored.
    pub fn into_stream(self) -> Stream {
        for (array, ..) in &self.shared {
            array.0.was_fused.store(true, Relaxed);
        }
        self.stream
    }
}

/// A stream, as yet without outputs, whose items are the elements of some non-empty arrays of one count.
pub fn fuse(device: &Arc<Device>, arrays: &[Array]) -> Result<Stream> {
    let fused = Fused::new(device, arrays, Use::First)?;
    let reads_much = fused.stream.stages[0].tables.len() >= named::DEAR_READS;
    let dear = if reads_much { named::dear_under(arrays) } else { Operands::new() };
    if dear.is_empty() {
        return Ok(fused.into_stream());
    }
    drop(fused);
    // With no companions, since one might need the very fold that is being fused.
    storing::store_together(device, &dear)?;
    Fused::new(device, arrays, Use::First).map(Fused::into_stream)
}
