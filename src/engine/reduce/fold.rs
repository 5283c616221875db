//! Runs any associative operator along any dimensions, in as many passes as the back end wants.

use crate::backend::{Action, Pass, Port, Span, Step, Stream};
use crate::engine::{Array, Engine};
use crate::error::{Result, fail};
use crate::graph::{self, Fold};
use crate::ir::Primitive;
use crate::types::Class::Uint64;
use crate::types::{Axis, DType, Layout, Shape};

/// The dimensions to work along, 0-based.
#[derive(Clone, Debug, PartialEq)]
pub enum Along {
    /// The first that is not 1.
    Default,
    All,
    /// Sorted and distinct.
    Dimensions(Vec<usize>),
}

impl From<usize> for Along {
    fn from(dimension: usize) -> Self {
        Self::Dimensions(vec![dimension])
    }
}

/// An array's elements, arranged so that those to be folded together form one axis.
pub(in crate::engine) struct Region {
    pub span: Span,
    /// From positions in the span to positions in the array.
    pub layout: Layout,
    /// The shape with each folded dimension as 1.
    pub folded: Shape,
    /// The folded dimensions that are longer than 1.
    along: Vec<usize>,
    reversed: bool,
}

impl Region {
    pub fn new(shape: &Shape, along: &Along) -> Result<Self> {
        let chosen = |d: usize| match along {
            Along::Default => d == shape.first_non_singleton(),
            Along::All => true,
            Along::Dimensions(dimensions) => dimensions.contains(&d),
        };
        let all = 0..shape.rank();
        let first =
            all.clone().find(|&d| chosen(d) && shape.extent(d) != 1).unwrap_or(shape.rank());
        let (along, outer): (Vec<usize>, Vec<usize>) =
            (first..shape.rank()).partition(|&d| chosen(d));
        let size = |dimensions: &[usize]| dimensions.iter().map(|&d| shape.extent(d)).product();
        let order = (0..first).chain(along.iter().copied()).chain(outer.iter().copied());
        Ok(Self {
            span: Span { inner: shape.stride(first), length: size(&along), outer: size(&outer) },
            layout: Layout::new(0, order.map(|d| Axis::new(shape.extent(d), shape.stride(d)))),
            folded: Shape::new(
                all.map(|d| if chosen(d) { 1 } else { shape.extent(d) }).collect::<Vec<_>>(),
            )?,
            along: along.iter().copied().filter(|&d| shape.extent(d) != 1).collect(),
            reversed: false,
        })
    }

    fn flat(&self) -> Result<Shape> {
        Shape::new([self.span.count()])
    }

    /// Positions `start`, `start + step`, ... of the folded axis, `length` of them, in an array
    /// whose span is dense.
    fn stretch(&self, start: usize, step: isize, length: usize) -> Result<Layout> {
        let Span { inner, length: whole, outer } = self.span;
        if self.layout != Layout::dense(self.span.count()) {
            fail!(Argument, "this needs one dimension, adjacent ones, or 'all'.");
        }
        let along = Axis { extent: length, stride: step * inner as isize };
        Ok(Layout::new(
            start * inner,
            [Axis::new(inner, 1), along, Axis::new(outer, inner * whole)],
        ))
    }

    /// Keeps positions `first` to `last`, from 1, and returns the shape of what is left.
    pub fn restrict(&mut self, shape: &Shape, first: usize, last: usize) -> Result<Shape> {
        let length = (last + 1).saturating_sub(first);
        if first == 0 || (length > 0 && last > self.span.length) {
            fail!(
                Index,
                "'Range' [{first} {last}] is out of bounds; the dimension has {} elements.",
                self.span.length
            );
        }
        (self.layout, self.span.length) =
            (self.stretch(if length > 0 { first - 1 } else { 0 }, 1, length)?, length);
        match self.along.first() {
            Some(&dimension) => self.folded.with_extent(dimension, length),
            None if length == 1 => Ok(shape.clone()),
            None => Shape::new([0, 0]),
        }
    }

    /// Runs the folded axis backwards. The region is not empty.
    pub fn reverse(&mut self) -> Result<()> {
        (self.layout, self.reversed) =
            (self.stretch(self.span.length - 1, -1, self.span.length)?, true);
        Ok(())
    }

    /// Each element's position along the folded axis, counted from `first`.
    pub fn positions(&self, first: usize) -> Result<Array> {
        let Span { inner, length, outer } = self.span;
        let (start, stride) = if self.reversed { (first + length - 1, -1) } else { (first, 1) };
        Array::indices(
            Layout::new(
                start,
                [Axis::new(inner, 0), Axis { extent: length, stride }, Axis::new(outer, 0)],
            ),
            self.flat()?,
        )
    }

    /// Each element's position in the whole array, from 0.
    pub fn linear_positions(&self) -> Result<Array> {
        Array::indices(self.layout.clone(), self.flat()?)
    }
}

impl Engine {
    /// An array's elements in the order of a region.
    pub(in crate::engine) fn arranged(&self, array: &Array, region: &Region) -> Result<Array> {
        if region.layout == Layout::dense(array.count()) {
            return Ok(array.clone());
        }
        array.view(&self.device, region.layout.clone(), region.flat()?)
    }

    pub(in crate::engine) fn ports(
        &self,
        dtypes: impl IntoIterator<Item = DType>,
        count: usize,
    ) -> Result<Vec<Port>> {
        graph::new_ports(&self.device, dtypes, count)
    }

    /// The stream of a fold's items, and its first pass.
    fn items(&self, fold: &Fold, operands: &[Array], region: &Region) -> Result<(Stream, Pass)> {
        let pass = fold.plan(&self.device, region.span, operands[0].dtype().bytes());
        Ok((fold.items(&self.device, operands, &region.layout)?, pass))
    }

    /// Folds operands that are [`Engine::arranged`] for a region that is not empty.
    pub(in crate::engine) fn fold(
        &self,
        fold: &Fold,
        operands: &[Array],
        region: &Region,
    ) -> Result<Vec<Array>> {
        let may_wait = self.hosted && !self.is_read_at_once(region);
        if may_wait && fold.is_plain() && !operands.iter().any(Array::can_fail) {
            let place = (region.span, region.folded.clone());
            return Ok(vec![Array::folded(&self.device, fold, operands, place)?]);
        }
        let (items, posted) =
            (self.items(fold, operands, region)?, self.mailbox_ports(fold, region));
        let is_posted = posted.is_some();
        let outputs = posted
            .map_or_else(|| self.ports(fold.results.iter().copied(), region.folded.count()), Ok)?;
        fold.run(&self.device, items, fold, outputs.clone())?;
        let results = stored(outputs, &region.folded);
        if !is_posted {
            return Ok(results);
        }
        results.iter().map(|result| self.element(result, 0).map(Array::scalar)).collect()
    }

    /// Whether a fold gives a single value, which a host is about to be given.
    pub(super) fn is_read_at_once(&self, region: &Region) -> bool {
        self.hosted && region.folded.count() == 1 && !self.keeps_numbers
    }

    /// A host is given a single value as a number of its own, so the kernel writes it straight there.
    fn mailbox_ports(&self, fold: &Fold, region: &Region) -> Option<Vec<Port>> {
        let port = |(slot, &dtype): (usize, &DType)| {
            Some(Port::dense(self.device.mailbox_slot(slot, dtype.bytes())?, dtype))
        };
        self.is_read_at_once(region).then(|| fold.results.iter().enumerate().map(port).collect())?
    }

    /// The running fold, written through `placing` into arrays of `shape`. Each segment is folded,
    /// those results are scanned, and then each segment is scanned from its carry. That reads the
    /// input twice, so a GPU sweeps long sums of floats.
    pub(in crate::engine) fn scan(
        &self,
        fold: &Fold,
        operands: &[Array],
        region: &Region,
        shape: &Shape,
        placing: Layout,
    ) -> Result<Vec<Array>> {
        let (mut stream, mut pass) = self.items(fold, operands, region)?;
        let sweep = match fold.combine.program.as_primitive() {
            Some((Primitive::Add, class)) if pass.steady => {
                self.device.backend().plan_sweep(pass, class).zip(Some(class))
            }
            _ => None,
        };
        if sweep.is_some() && stream.stages.iter().any(|stage| stage.program.may_not_end) {
            // A display's watchdog may have such a kernel's blocks run again, which a sweep's cannot.
            self.evaluate(operands)?;
            stream = self.items(fold, operands, region)?.0;
        }
        let results = self.ports(fold.results.iter().copied(), shape.count())?;
        let mut outputs: Vec<Port> =
            results.iter().map(|port| Port { layout: placing.clone(), ..port.clone() }).collect();
        if let Some((pass, class)) = sweep {
            let words = self.own_zeros(Uint64, Shape::new([pass.progress_words(class)])?)?;
            let (combine, finish) = (fold.combine.clone(), fold.finish.clone());
            let progress = self.buffer(&words)?;
            let action = Action::Sweep { pass, combine, finish, progress };
            self.device.run(&[Step::Stream(Stream { action, outputs, ..stream })])?;
            return Ok(stored(results, shape));
        }
        let (mut folds, mut scans, mut finish) = (Vec::new(), Vec::new(), fold.finish.clone());
        loop {
            let scan = |finish, carries| {
                let action = Action::Scan { pass, combine: fold.combine.clone(), finish, carries };
                Step::Stream(Stream { action, outputs, ..stream.clone() })
            };
            if pass.segments == 1 {
                scans.push(scan(finish, Vec::new()));
                break;
            }
            let running = self.ports(fold.item(), pass.folded().count())?;
            let (step, totals) = fold.of_segments(&self.device, stream.clone(), pass)?;
            let next_pass = fold.plan_after(&self.device, pass);
            let mut carries = running.clone();
            if let Some(settle) = &fold.settle {
                finish.insert(0, settle.clone());
                carries.extend(totals.ports_read().cloned());
            }
            scans.push(scan(finish, carries));
            folds.push(step);
            (stream, pass, outputs, finish) = (totals, next_pass, running, Vec::new());
        }
        folds.extend(scans.into_iter().rev());
        self.device.run(&folds)?;
        Ok(stored(results, shape))
    }
}

/// The arrays that a step has written through dense ports.
pub(in crate::engine) fn stored(ports: Vec<Port>, shape: &Shape) -> Vec<Array> {
    ports
        .into_iter()
        .map(|port| {
            Array::stored(
                port.buffer,
                DType { class: port.class, complex: port.width == 2 },
                shape.clone(),
            )
        })
        .collect()
}
