//! Lazy arrays. An operation checks its operands and records a node; a kernel runs only when a
//! value is needed, with everything still pending fused into it.

mod assemble;
mod fold;
mod footprint;
mod fuse;
mod mask;
mod named;
mod patch;
mod region;
mod sign;
mod slices;
mod sparse;
mod storing;
mod symmetry;
mod tape;
mod update;
mod waiting;

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use smallvec::{SmallVec, smallvec};

pub use self::fold::{Fold, new_ports};
use self::footprint::Footprint;
pub use self::fuse::fuse;
pub use self::mask::Census;
pub use self::patch::Block;
pub use self::slices::release_sources;
pub use self::sparse::{Levels, Sparse};
pub use self::storing::{evaluate, writing_step};
pub use self::symmetry::{Dimensions, reflected_positions};
pub use self::tape::{load, store};
pub use self::update::Places;
pub use self::waiting::settle;
use crate::backend::{Buffer, Device};
use crate::error::{Error, Result};
use crate::ops::{Num, Operation, Typing};
use crate::runtime::memo::Memo;
use crate::types::{Axis, Class, DType, Dialect, Layout, Scalar, Shape};

/// An expansion of operands this many times smaller than itself, by an operation of at most this
/// weight, costs less to compute again than to store and read.
const FREE_EXPANSION: usize = 16;
const FREE_WEIGHT: usize = 4;
/// Likewise for work on single numbers, which each thread does once and which would take a launch to store.
const FREE_NUMBER_WEIGHT: usize = 16;

pub type Operands = SmallVec<[Array; 2]>;

/// An array on the device. It is a value: nothing changes its elements.
#[derive(Clone)]
pub struct Array(Arc<Node>);

struct Node {
    dtype: DType,
    shape: Shape,
    state: Mutex<State>,
    /// Whether a kernel has already computed it without storing it.
    was_fused: AtomicBool,
    /// The array whose buffer this one took over.
    older: OnceLock<Weak<Node>>,
    /// Its small views, which `slices` stores when they would cost more than their size.
    slices: Mutex<Vec<Weak<Node>>>,
    /// Whether it is conjugate-symmetric along these dimensions, if that has been found out.
    symmetry: Mutex<Option<(Dimensions, bool)>>,
    is_narrowed: AtomicBool,
    standing: OnceLock<Standing>,
    as_indices: Mutex<Indices>,
    sparse: Option<Box<Sparse>>,
}

/// What an array stands for while `warpmex.accelerate` keeps the host's numbers on the device.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Itself,
    Number,
    /// Its last bits may not be the host's.
    RoughNumber,
}

/// What has been found out about an array that served as a subscript.
#[derive(Clone, Default)]
pub struct Indices {
    /// The greatest, if all are whole numbers from 1 up.
    pub reach: Option<usize>,
    pub are_distinct: Option<bool>,
    pub census: Option<Arc<Census>>,
}

#[derive(Clone)]
enum State {
    Stored(Buffer),
    Constant(Scalar),
    /// Each element's own position, from 0, as a `uint64`.
    Positions,
    Pending(Arc<Pending>),
    Folding(Arc<waiting::Folding>),
}

struct Pending {
    recipe: Recipe,
    operands: Operands,
    /// An upper bound, since shared operands count once for each use.
    footprint: Footprint,
    /// Whether its own recipe can fail for some element.
    is_risky: bool,
    /// Whether that, or what is pending under it, can.
    can_fail: bool,
    /// Whether it is no dearer to recompute than to read, so that storing it never pays.
    free: bool,
}

/// A function of the library's own, applied to each element.
pub type Formula = for<'b> fn(&[Num<'b>]) -> Num<'b>;

enum Recipe {
    Operation(&'static Operation, Dialect),
    Formula(&'static str, Formula),
    /// The operand's elements, in the order that the layout picks them.
    View(Layout),
    /// The elements of the second operand, which is stored, at the positions in the first.
    Take,
    /// The elements of the second operand where the first is true. Both are stored.
    Masked(Arc<Census>),
    Patch(Box<patch::Patch>),
    /// The conjugate-symmetric array of which the operand is the first half.
    Mirror(Dimensions),
    /// The first operand, with the second written back over these places.
    Undo(Places),
    /// It has no elements to give: it is sparse, or the device failed while writing over its only copy.
    Lost(Error),
}

impl Pending {
    fn state(
        recipe: Recipe,
        operands: Operands,
        footprint: Footprint,
        is_risky: bool,
        free: bool,
    ) -> State {
        let can_fail = is_risky || operands.iter().any(Array::can_fail);
        State::Pending(Arc::new(Self { recipe, operands, footprint, is_risky, can_fail, free }))
    }
}

impl Array {
    fn new(dtype: DType, shape: Shape, state: State) -> Self {
        Self(Arc::new(Node {
            dtype,
            shape,
            state: Mutex::new(state),
            was_fused: false.into(),
            older: OnceLock::new(),
            slices: Mutex::default(),
            symmetry: Mutex::default(),
            is_narrowed: false.into(),
            standing: OnceLock::new(),
            as_indices: Mutex::default(),
            sparse: None,
        }))
    }

    pub fn stored(buffer: Buffer, dtype: DType, shape: Shape) -> Self {
        assert_eq!(buffer.len(), shape.count() * dtype.bytes());
        Self::new(dtype, shape, State::Stored(buffer))
    }

    pub fn filled(value: Scalar, shape: Shape) -> Self {
        Self::new(value.dtype, shape, State::Constant(value))
    }

    pub fn scalar(value: Scalar) -> Self {
        Self::filled(value, Shape::scalar())
    }

    pub fn number(value: f64) -> Self {
        Self::scalar(Scalar::double(value))
    }

    pub fn zeros(dtype: DType, shape: Shape) -> Self {
        Self::filled(Scalar::zero(dtype), shape)
    }

    /// The indices of a layout, as a `uint64` array.
    pub fn indices(layout: Layout, shape: Shape) -> Result<Self> {
        let all = Self::new(
            Class::Uint64.into(),
            Shape::new([layout.last_index() + 1])?,
            State::Positions,
        );
        Ok(all.rearranged(layout, shape))
    }

    /// Each element's own position, from 0.
    pub fn positions(shape: &Shape) -> Result<Self> {
        Self::indices(Layout::dense(shape.count()), shape.clone())
    }

    /// Each element's coordinate along a dimension, from 0.
    pub fn coordinates(shape: &Shape, dimension: usize) -> Result<Self> {
        Self::indices(Layout::coordinate(shape, dimension), shape.clone())
    }

    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    pub fn count(&self) -> usize {
        self.0.shape.count()
    }

    pub fn bytes(&self) -> usize {
        self.count() * self.dtype().bytes()
    }

    pub fn references(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// The buffer that it is, or is a view of, with the places of its elements there.
    pub fn in_memory(&self) -> Option<(Buffer, Layout)> {
        match self.state() {
            State::Stored(buffer) => Some((buffer, Layout::dense(self.count()))),
            State::Pending(pending) => {
                let Recipe::View(view) = &pending.recipe else { return None };
                let (buffer, places) = pending.operands[0].in_memory()?;
                Some((buffer, view.then(&places)?))
            }
            State::Constant(_) | State::Positions | State::Folding(_) => None,
        }
    }

    /// The value of every element, if it is known without a kernel.
    pub fn constant(&self) -> Option<Scalar> {
        if let State::Constant(value) = *self.0.state.lock() { Some(value) } else { None }
    }

    pub fn is_stored(&self) -> bool {
        matches!(*self.0.state.lock(), State::Stored(_))
    }

    /// Whether it is real only because an inverse transform has dropped an imaginary part of zeros.
    pub fn is_narrowed(&self) -> bool {
        self.0.is_narrowed.load(Relaxed)
    }

    pub fn mark_narrowed(&self) {
        self.0.is_narrowed.store(!self.dtype().complex && self.dtype().class.is_float(), Relaxed);
    }

    pub fn standing(&self) -> Standing {
        self.0.standing.get().copied().unwrap_or(Standing::Itself)
    }

    /// The same values in a new array.
    pub fn standing_as(&self, standing: Standing) -> Self {
        let array = self.rearranged(Layout::dense(self.count()), self.shape().clone());
        array.0.standing.get_or_init(|| standing);
        array
    }

    pub fn as_indices(&self) -> Indices {
        self.0.as_indices.lock().clone()
    }

    pub fn note_indices(&self, note: impl FnOnce(&mut Indices)) {
        note(&mut self.0.as_indices.lock());
    }

    /// Its elements are about to be written over.
    pub fn forget_findings(&self) {
        *self.0.symmetry.lock() = None;
        *self.0.as_indices.lock() = Indices::default();
    }

    fn state(&self) -> State {
        self.0.state.lock().clone()
    }

    /// The old state is dropped with no lock held.
    fn set_state(&self, state: State) {
        let _old = std::mem::replace(&mut *self.0.state.lock(), state);
    }

    fn pending(&self) -> Option<Arc<Pending>> {
        if let State::Pending(pending) = &*self.0.state.lock() {
            Some(pending.clone())
        } else {
            None
        }
    }

    pub fn can_fail(&self) -> bool {
        matches!(&*self.0.state.lock(), State::Pending(pending) if pending.can_fail)
    }

    fn is_free(&self) -> bool {
        !matches!(&*self.0.state.lock(), State::Pending(pending) if !pending.free)
    }

    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The elements, evaluating them if need be.
    pub fn buffer(&self, device: &Arc<Device>) -> Result<Buffer> {
        loop {
            if let State::Stored(buffer) = self.state() {
                return Ok(buffer);
            }
            evaluate(device, std::slice::from_ref(self))?;
        }
    }

    /// Records an elementwise operation, with implicit expansion.
    pub fn apply(
        device: &Arc<Device>,
        operation: &'static Operation,
        dialect: Dialect,
        operands: Operands,
    ) -> Result<Self> {
        let last = &operands[operands.len() - 1];
        let mut typing = operation.typing(&[operands[0].dtype(), last.dtype()], dialect)?;
        typing.can_fail = typing.can_fail
            && !last.constant().is_some_and(operation.is_safe_with)
            && !sign::is_within_domain(operation, &operands[0]);
        let shape = common_shape(&operands).map_err(|error| error.within(operation.name))?;
        Self::record(device, Recipe::Operation(operation, dialect), operands, typing, shape)
    }

    /// Records a formula, with implicit expansion.
    pub fn formula(
        device: &Arc<Device>,
        name: &'static str,
        formula: Formula,
        operands: Operands,
    ) -> Result<Self> {
        static KNOWN: Memo<(usize, SmallVec<[DType; 12]>), Typing> = Memo::new();
        let key = (formula as usize, operands.iter().map(Array::dtype).collect());
        let typing = KNOWN.get_or(&key, || Typing::of(&key.1, |operands| Ok(formula(operands))))?;
        let shape = common_shape(&operands).map_err(|error| error.within(name))?;
        Self::record(device, Recipe::Formula(name, formula), operands, typing, shape)
    }

    /// The elements at some positions from 0, read by the kernel that needs them. Past the end is 0.
    pub fn taken(&self, device: &Arc<Device>, positions: &Array) -> Result<Self> {
        self.buffer(device)?;
        let typing = Typing { result: self.dtype(), can_fail: false, weight: usize::MAX };
        let operands = smallvec![positions.clone(), self.clone()];
        Self::record(device, Recipe::Take, operands, typing, positions.shape().clone())
    }

    fn record(
        device: &Arc<Device>,
        recipe: Recipe,
        operands: Operands,
        typing: Typing,
        shape: Shape,
    ) -> Result<Self> {
        let footprint = Footprint::within_limits(device, &operands)?;
        let expands = |operand: &Array| {
            operand.count() * FREE_EXPANSION <= shape.count() && operand.is_free()
        };
        let is_number = shape.count() == 1 && operands.iter().all(|one| one.constant().is_some());
        let is_light = typing.weight <= if is_number { FREE_NUMBER_WEIGHT } else { FREE_WEIGHT };
        let free = is_light && !typing.can_fail && (is_number || operands.iter().all(expands));
        let state = Pending::state(recipe, operands, footprint, typing.can_fail, free);
        Ok(Self::new(typing.result, shape, state))
    }

    /// The elements that `layout` picks. A selection evaluates its source, so that every element
    /// is checked and a stencil in a loop does not compute each value many times.
    pub fn view(&self, device: &Arc<Device>, layout: Layout, shape: Shape) -> Result<Self> {
        if shape == *self.shape() && layout.is_dense(self.count()) {
            return Ok(self.clone());
        }
        let distinct: usize =
            layout.axes().iter().filter(|axis| axis.stride != 0).map(|axis| axis.extent).product();
        if distinct < self.count() {
            if !self.is_free() {
                self.buffer(device)?;
            } else if let Some(pending) = self.pending()
                && let Recipe::View(own) = &pending.recipe
                && pending.operands[0].is_stored()
                && let Some(both) = layout.then(own)
            {
                // So that the stored array knows this slice as its own.
                return pending.operands[0].view(device, both, shape);
            }
        }
        Footprint::within_limits(device, std::slice::from_ref(self))?;
        let view = self.rearranged(layout, shape);
        self.note_slice(device, &view);
        Ok(view)
    }

    /// The same elements in another shape of the same count.
    pub fn reshaped(&self, device: &Arc<Device>, shape: Shape) -> Result<Self> {
        self.view(device, Layout::dense(self.count()), shape)
    }

    pub fn expanded(&self, device: &Arc<Device>, shape: &Shape) -> Result<Self> {
        self.view(device, Layout::expanding(self.shape(), shape), shape.clone())
    }

    /// The array whose pages this one transposes, if it is such a view and still pending.
    pub fn transpose_source(&self) -> Option<Self> {
        let (pending, shape) = (self.pending()?, self.shape());
        let (rows, columns) = (shape.extent(0), shape.extent(1));
        let turned = Layout::new(
            0,
            [
                Axis::new(rows, columns),
                Axis::new(columns, 1),
                Axis::new(self.count().checked_div(rows * columns)?, rows * columns),
            ],
        );
        let source = pending.operands.first()?;
        (matches!(&pending.recipe, Recipe::View(layout) if *layout == turned)
            && source.count() == self.count())
        .then(|| source.clone())
    }

    /// The logical or narrow integer array that this one converts to double.
    pub fn narrow_source(&self) -> Option<Self> {
        let pending = self.pending()?;
        let Recipe::Operation(Operation { name: "double", .. }, _) = pending.recipe else {
            return None;
        };
        pending.operands.first().filter(|source| source.dtype().bytes() <= 2).cloned()
    }

    /// A view that evaluates nothing.
    pub fn rearranged(&self, layout: Layout, shape: Shape) -> Self {
        assert_eq!(layout.count(), shape.count());
        let state = match self.state() {
            State::Constant(value) => State::Constant(value),
            State::Stored(buffer) if layout.is_dense(self.count()) => State::Stored(buffer),
            _ => {
                let footprint = Footprint::estimate(std::slice::from_ref(self));
                Pending::state(
                    Recipe::View(layout),
                    smallvec![self.clone()],
                    footprint,
                    false,
                    self.is_free(),
                )
            }
        };
        Self::new(self.dtype(), shape, state)
    }
}

/// The shape to which all of the arrays expand.
pub fn common_shape(arrays: &[Array]) -> Result<Shape> {
    let Some((first, rest)) = arrays.split_first() else { return Ok(Shape::scalar()) };
    rest.iter().try_fold(first.shape().clone(), |shape, array| shape.expanded_with(array.shape()))
}
