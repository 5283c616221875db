//! The units of work that a back end runs.

use std::sync::Arc;

use smallvec::SmallVec;

use super::steering::Steering;
use super::tuned::Tuned;
use super::{Buffer, Label};
use crate::ir::{Primitive, Program};
use crate::types::{Class, DType, Layout};

#[allow(clippy::large_enum_variant, reason = "nearly every step is a stream")]
#[derive(Clone)]
pub enum Step {
    Stream(Stream),
    /// Folds of whole columns, and perhaps a map of the same elements, which go through a few columns
    /// at a time. Each reads an earlier one's results only for its own column. None can report.
    Chain(Vec<Stream>),
    Steering(Steering),
    Tuned(Tuned),
}

/// Unscaled transforms of the leading dimensions of an array.
#[derive(Clone)]
pub struct Fourier {
    pub class: Class,
    pub extents: Vec<usize>,
    pub inverse: bool,
    /// Whether the signal is real. The spectrum then has `n / 2 + 1` of the first dimension's `n`
    /// frequencies, and an inverse transform destroys it.
    pub real: bool,
    /// Whether it transforms the rows of a complex matrix instead. Only a GPU does.
    pub by_rows: bool,
    pub input: Buffer,
    pub output: Buffer,
}

impl Fourier {
    pub const MAX_RANK: usize = 3;

    pub fn spectrum_extents(&self) -> Vec<usize> {
        let mut extents = self.extents.clone();
        if self.real {
            extents[0] = extents[0] / 2 + 1;
        }
        extents
    }

    /// The signal's buffer, then the spectrum's.
    fn buffers(&self) -> [&Buffer; 2] {
        if self.inverse { [&self.output, &self.input] } else { [&self.input, &self.output] }
    }

    /// The bytes of one signal, and of one spectrum.
    fn sizes(&self) -> [usize; 2] {
        let bytes = |extents: &[usize], parts| {
            parts * self.class.bytes() * extents.iter().product::<usize>()
        };
        [bytes(&self.extents, 2 - usize::from(self.real)), bytes(&self.spectrum_extents(), 2)]
    }

    /// The number of transforms.
    pub fn batch(&self) -> usize {
        self.buffers()[0].len() / self.sizes()[0]
    }

    pub(super) fn assert_in_bounds(&self) {
        assert_eq!(self.buffers().map(Buffer::len), self.sizes().map(|size| size * self.batch()));
    }
}

/// Runs programs over `count` positions. The inputs' values are the first stage's parameters,
/// each stage's results are the next one's, and the outputs take the last results in order.
#[derive(Clone)]
pub struct Stream {
    /// The operations in it, for messages.
    pub names: Vec<&'static str>,
    pub count: usize,
    pub inputs: Vec<Input>,
    pub stages: Vec<Stage>,
    pub action: Action,
    pub outputs: Vec<Port>,
    /// Maps a position to the element's number in the user's array, if they differ.
    pub numbering: Option<Layout>,
}

#[derive(Clone)]
pub enum Input {
    Memory(Port),
    /// The layout's index itself, as a `uint64`.
    Index(Layout),
}

/// Strided access to a buffer of records, each of `width` adjacent values.
#[derive(Clone)]
pub struct Port {
    pub buffer: Buffer,
    pub class: Class,
    pub width: usize,
    pub layout: Layout,
    /// If an input's layout may leave the buffer: the index of its first record. Outside, some
    /// record of the buffer is read.
    pub lead: Option<usize>,
}

/// A program with the values that it takes from the launch.
#[derive(Clone)]
pub struct Stage {
    pub program: Arc<Program>,
    pub uniforms: Vec<u64>,
    pub tables: Vec<Table>,
    /// Whether it is known that, with these uniforms, none of the program's checks can fail.
    pub is_safe: bool,
}

/// Up to this many words, a GPU's block keeps its own copy of a table that a map only adds to.
pub const MOST_TALLIED: usize = 4096;

/// Memory that a program indexes by itself.
#[derive(Clone)]
pub struct Table {
    pub buffer: Buffer,
    pub class: Class,
}

#[derive(Clone)]
pub enum Action {
    /// One output for each position.
    Map,
    /// One output for each segment. `combine` takes two items and gives one; `finish` follows it.
    Fold { pass: Pass, combine: Stage, finish: Vec<Stage> },
    /// One output for each position: the running fold. `carries` hold, for each value of an item,
    /// the running fold at the end of each segment; with one segment there are none. If the stream
    /// [`Stream::settles`], each segment's own fold follows them.
    Scan { pass: Pass, combine: Stage, finish: Vec<Stage>, carries: Vec<Port> },
    /// A steady scan whose segments tell one another their totals, through memory that starts as zeros.
    /// It is only for a back end that has planned one.
    Sweep { pass: Pass, combine: Stage, finish: Vec<Stage>, progress: Buffer },
}

/// An array seen as `inner` by `length` by `outer`, to be folded along `length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub inner: usize,
    pub length: usize,
    pub outer: usize,
}

/// What a back end may know of a fold when it plans a pass.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    /// The size of an input element.
    pub element_bytes: usize,
    /// The size of the item that is carried along.
    pub item_bytes: usize,
    pub combine_weight: usize,
    /// The operator, if it is one primitive.
    pub primitive: Option<(Primitive, Class)>,
    pub keeps_order: bool,
}

/// Cuts a span's length into segments of at most `run` elements.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pass {
    pub span: Span,
    pub segments: usize,
    pub run: usize,
    /// Whether segment `s` is elements `s`, `s + segments`, ... rather than a stretch of `run`.
    pub woven: bool,
    pub keeps_order: bool,
    /// The elements of a segment that a GPU thread folds as one tree.
    pub grain: usize,
    /// Whether a whole block of GPU threads shares each segment.
    pub teamed: bool,
    /// Whether a scan's results must follow its elements' direction in spite of rounding. A segment
    /// is then scanned from its own start, with no result rounded past a later one, and folding it
    /// gives the bits of its last result.
    pub steady: bool,
}

impl Span {
    pub fn count(self) -> usize {
        self.inner * self.length * self.outer
    }
}

impl Pass {
    /// The span of the pass's results.
    pub fn folded(self) -> Span {
        Span { length: self.segments, ..self.span }
    }

    /// Of a sweep whose item is one float.
    pub fn progress_words(self, item: Class) -> usize {
        1 + self.folded().count() * item.bytes() / 4
    }

    /// A segment's first element, the step to its next, and its number of elements.
    pub fn segment(self, segment: usize) -> (usize, usize, usize) {
        if self.woven {
            (segment, self.segments, (self.span.length - segment).div_ceil(self.segments))
        } else {
            (segment * self.run, 1, self.run.min(self.span.length - segment * self.run))
        }
    }
}

impl Port {
    pub fn new(buffer: Buffer, dtype: DType, layout: Layout) -> Self {
        Self { buffer, class: dtype.class, width: dtype.parts(), layout, lead: None }
    }

    /// The whole buffer, in order.
    pub fn dense(buffer: Buffer, dtype: DType) -> Self {
        let layout = Layout::dense(buffer.len() / dtype.bytes());
        Self::new(buffer, dtype, layout)
    }

    pub fn record_bytes(&self) -> usize {
        self.width * self.class.bytes()
    }

    pub fn records(&self) -> usize {
        self.buffer.len() / self.record_bytes()
    }

    /// Whether it reaches just these places of this buffer.
    pub fn is_at(&self, buffer: &Buffer, places: &Layout) -> bool {
        self.buffer.is(buffer) && self.lead.is_none() && self.layout == *places
    }

    fn assert_readable(&self, count: usize) {
        match self.lead {
            Some(_) => {
                assert!(self.layout.count() == count && self.width <= 2 && self.records() > 0)
            }
            None => self.assert_covers(count),
        }
    }

    fn assert_covers(&self, count: usize) {
        assert_eq!(self.layout.count(), count);
        assert!((self.layout.last_index() + 1) * self.record_bytes() <= self.buffer.len());
    }
}

impl Input {
    pub fn layout(&self) -> &Layout {
        match self {
            Self::Memory(port) => &port.layout,
            Self::Index(layout) => layout,
        }
    }

    /// The class and number of the values that it supplies.
    pub fn values(&self) -> (Class, usize) {
        match self {
            Self::Memory(port) => (port.class, port.width),
            Self::Index(_) => (Class::Uint64, 1),
        }
    }
}

impl From<Program> for Stage {
    fn from(program: Program) -> Self {
        Arc::new(program).into()
    }
}

impl From<Arc<Program>> for Stage {
    fn from(program: Arc<Program>) -> Self {
        Self { program, uniforms: Vec::new(), tables: Vec::new(), is_safe: false }
    }
}

impl Table {
    pub fn count(&self) -> usize {
        self.buffer.len() / self.class.bytes()
    }
}

impl Stream {
    /// A stream of the inputs' own values, as yet without outputs.
    pub fn over(names: Vec<&'static str>, count: usize, inputs: Vec<Input>) -> Self {
        Self {
            names,
            count,
            inputs,
            stages: Vec::new(),
            action: Action::Map,
            outputs: Vec::new(),
            numbering: None,
        }
    }

    pub fn ports_read(&self) -> impl Iterator<Item = &Port> {
        self.inputs
            .iter()
            .filter_map(|input| if let Input::Memory(port) = input { Some(port) } else { None })
    }

    /// The stages of the elements, then `combine`, then those of `finish`.
    pub fn all_stages(&self) -> impl Iterator<Item = &Stage> {
        let (combine, finish) = match &self.action {
            Action::Map => (None, &[][..]),
            Action::Fold { combine, finish, .. }
            | Action::Scan { combine, finish, .. }
            | Action::Sweep { combine, finish, .. } => (Some(combine), &finish[..]),
        };
        self.stages.iter().chain(combine).chain(finish)
    }

    /// Whether the first stage of `finish` joins a segment to those before it, in place of `combine`.
    /// It takes the item, the carry, the segment's own fold and the next carry. Segment 0 skips it.
    pub fn settles(&self) -> bool {
        matches!(self.action, Action::Scan { pass, .. } if pass.steady && pass.segments > 1)
    }

    pub fn can_fail(&self) -> bool {
        self.all_stages().any(|stage| !stage.is_safe && stage.program.can_fail())
    }

    /// Whether it can neither fail, nor print, nor run for ever.
    pub fn is_silent(&self) -> bool {
        !self.can_fail()
            && self.all_stages().all(|stage| !stage.program.may_not_end && !stage.program.prints())
    }

    /// The pass, if it is a fold.
    pub fn folding_pass(&self) -> Option<Pass> {
        if let Action::Fold { pass, .. } = self.action { Some(pass) } else { None }
    }

    /// Back ends trust these sizes and classes, so a slip must stop here and not in a kernel.
    fn assert_in_bounds(&self) {
        let spread = |(class, width)| std::iter::repeat_n(class, width);
        let mut values: SmallVec<[Class; 64]> =
            self.inputs.iter().map(Input::values).flat_map(spread).collect();
        for (k, Stage { program, .. }) in self.all_stages().enumerate() {
            let copies = match k.checked_sub(self.stages.len()) {
                Some(0) => 2,
                Some(1) if self.settles() => 4,
                _ => 1,
            };
            let given = values.iter().copied().cycle().take(copies * values.len());
            assert!(program.parameters.iter().map(|&reg| program.class(reg)).eq(given));
            values = program.results.iter().map(|&reg| program.class(reg)).collect();
        }
        assert!(self.outputs.iter().flat_map(|port| spread((port.class, port.width))).eq(values));
        self.ports_read().for_each(|port| port.assert_readable(self.count));
        let written = match &self.action {
            Action::Map => self.count,
            Action::Fold { pass, .. } => pass.folded().count(),
            Action::Scan { pass, carries, .. } => {
                carries.iter().for_each(|port| port.assert_covers(pass.folded().count()));
                pass.span.count()
            }
            Action::Sweep { pass, combine, progress, .. } => {
                let item = combine.program.result_classes()[0];
                assert_eq!(progress.len(), 8 * pass.progress_words(item));
                pass.span.count()
            }
        };
        self.outputs.iter().for_each(|port| port.assert_covers(written));
    }
}

impl Step {
    pub fn streams(&self) -> &[Stream] {
        match self {
            Self::Stream(stream) => std::slice::from_ref(stream),
            Self::Chain(streams) => streams,
            _ => &[],
        }
    }

    pub fn label(&self) -> Label {
        match self {
            Self::Stream(stream) => Label::Operations(stream.names.as_slice().into()),
            Self::Chain(streams) => Label::Operations(
                streams.iter().flat_map(|stream| &stream.names).copied().collect(),
            ),
            Self::Tuned(tuned) => Label::Operations([tuned.name()].into()),
            Self::Steering(steering) => Label::Operations([steering.name].into()),
        }
    }

    pub(super) fn assert_in_bounds(&self) {
        match self {
            Self::Stream(_) | Self::Chain(_) => {
                self.streams().iter().for_each(Stream::assert_in_bounds)
            }
            Self::Tuned(tuned) => tuned.assert_in_bounds(),
            Self::Steering(steering) => steering.assert_in_bounds(),
        }
    }
}
