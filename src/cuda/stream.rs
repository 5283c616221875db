//! Chooses the kernel for a stream and packs its arguments. Sizes, addresses and scalars are
//! arguments; only what changes the code goes into the [`Form`].

use super::Kernel;
use super::abi::{Header, divider};
use super::codegen::Bases;
use super::planner::{Extent, Request, WARP};
use super::stream_source::{self, Access, Form, PortForm, Skeleton};
use super::tuning::*;
use crate::device::{Action, Input, Pass, Port, Span, Stream, Work};
use crate::ir::fingerprint;
use crate::types::{Class, Layout};

/// The greatest power of two that is at most `limit`, and at least 1.
fn power_of_two_within(limit: usize) -> usize {
    1 << limit.max(1).ilog2()
}

/// The greatest power of two that divides `count` and is at most `most`.
fn dividing(count: usize, most: usize) -> usize {
    most.min(1 << count.trailing_zeros())
}

fn lanes(pass: Pass) -> usize {
    pass.run.div_ceil(pass.vector).next_power_of_two().min(WARP)
}

/// The rows that a thread of an `across` kernel loads at once.
fn rows(vector: usize, combine_weight: usize) -> usize {
    power_of_two_within((16 / vector).min(UNROLLED_WEIGHT / 2 / (vector * combine_weight.max(1))))
        .min(8)
}

pub fn plan_pass(span: Span, work: Work) -> Pass {
    let affordable =
        (UNROLLED_WEIGHT / 4 / work.combine_weight.max(1)).min(ITEM_BYTES / work.item_bytes);
    let widest = |bytes: usize| power_of_two_within((bytes / work.element_bytes).min(affordable));
    let (vector, per_round) = if span.inner > 1 {
        let vector = dividing(span.inner, widest(WORD_BYTES));
        (vector, rows(vector, work.combine_weight))
    } else {
        // Columns that do not start on a vector are read value by value, which wants short vectors.
        let vector = match widest(LANE_BYTES) {
            vector if span.outer == 1 || span.length.is_multiple_of(vector) => vector,
            vector => dividing(span.length, vector).max(vector.min(4)),
        };
        (vector, WARP * vector)
    };
    let per_thread = if span.inner > 1 { per_round * vector } else { vector };
    let rounds = (span.count() / per_thread / BUSY_THREADS).clamp(*ROUNDS.start(), *ROUNDS.end());
    let segments = span.length.div_ceil(rounds * per_round);
    let run =
        span.length.div_ceil(segments).next_multiple_of(if segments > 1 { per_round } else { 1 });
    let woven = span.inner > 1 && !work.keeps_order;
    Pass {
        span,
        segments: span.length.div_ceil(run),
        run,
        woven,
        keeps_order: work.keeps_order,
        vector,
    }
}

fn access(layout: &Layout, vector: usize, aligned: bool) -> Access {
    let (first, rest) = (layout.axes()[0], &layout.axes()[1..]);
    let whole = |number: usize| aligned && number.is_multiple_of(vector);
    if !rest.is_empty() && !whole(first.extent) {
        Access::Scattered
    } else if first.stride == 1
        && whole(layout.offset())
        && rest.iter().all(|axis| whole(axis.stride.unsigned_abs()))
    {
        Access::Packed
    } else {
        Access::Stepped
    }
}

/// The launch's words, as they are collected.
struct Packer {
    words: Vec<u64>,
    wide: bool,
    vector: usize,
    /// Whether every vector starts at a multiple of its length.
    aligned: bool,
    /// Ports with equal extents share words, so that the compiler shares the divisions.
    extents: Vec<(Vec<usize>, usize)>,
}

impl Packer {
    fn push(&mut self, words: impl IntoIterator<Item = u64>) -> usize {
        let at = self.words.len();
        self.words.extend(words);
        at
    }

    fn layout(
        &mut self,
        address: Option<u64>,
        (class, width): (Class, usize),
        layout: &Layout,
    ) -> PortForm {
        let rank = if layout.is_contiguous() { 0 } else { layout.axes().len() };
        let strides = layout.axes()[..rank].iter().map(|axis| axis.stride as u64);
        let place =
            self.push([address.unwrap_or(0), layout.offset() as u64].into_iter().chain(strides));
        let divisors: Vec<usize> =
            layout.axes()[..rank.max(1) - 1].iter().map(|axis| axis.extent).collect();
        let known = self.extents.iter().find(|(known, _)| *known == divisors).map(|&(_, at)| at);
        let extents = known.unwrap_or_else(|| {
            let wide = self.wide;
            let at = self.push(divisors.iter().flat_map(|&extent| divider(extent, wide)));
            self.extents.push((divisors, at));
            at
        });
        PortForm {
            in_memory: address.is_some(),
            class,
            width,
            rank,
            access: access(layout, self.vector, self.aligned),
            place,
            extents,
        }
    }

    fn port(&mut self, port: &Port) -> PortForm {
        let form = self.layout(Some(port.buffer.address()), (port.class, port.width), &port.layout);
        if stage_bytes(port) > 0 { PortForm { access: Access::Staged, ..form } } else { form }
    }
}

/// Records wider than a complex number would have each lane touch its own cache lines.
fn stage_bytes(port: &Port) -> usize {
    if port.width > 2 && port.layout.is_contiguous() {
        (port.width | 1) * port.class.bytes()
    } else {
        0
    }
}

pub fn kernel(stream: &Stream) -> Kernel<'_> {
    // 32-bit indices leave room for the last block to run past the end.
    let layouts = stream
        .inputs
        .iter()
        .map(Input::layout)
        .chain(stream.outputs.iter().map(|port| &port.layout));
    let wide =
        layouts.map(Layout::last_index).fold(stream.count, usize::max) >= (1 << 31) - (1 << 16);
    let weight: usize = stream.stages.iter().map(|stage| stage.program.weight).sum();
    let read = stream
        .inputs
        .iter()
        .filter_map(|input| if let Input::Memory(port) = input { Some(port) } else { None });
    let read_bytes: usize = read.clone().map(Port::record_bytes).sum();

    let stage_bytes = read.clone().chain(&stream.outputs).map(stage_bytes).fold(0, usize::max);

    let mut header = Header { length: stream.count as u64, ..Header::default() };
    let (skeleton, vector, rows, aligned, threads) = match &stream.action {
        Action::Map => {
            let sizes = read.chain(&stream.outputs).map(Port::record_bytes);
            let (narrowest, widest) =
                sizes.fold((WORD_BYTES, 1), |(low, high), size| (low.min(size), high.max(size)));
            let written_bytes = stream.outputs.iter().map(Port::record_bytes).sum::<usize>().max(1);
            let limits = [
                WORD_BYTES / narrowest,
                LANE_BYTES / widest,
                BATCH_BYTES / (read_bytes + written_bytes),
                UNROLLED_WEIGHT / weight.max(1),
            ];
            let alone = stage_bytes > 0
                || stream
                    .stages
                    .iter()
                    .any(|stage| stage.program.may_not_end || stage.program.prints());
            let vector =
                if alone { 1 } else { power_of_two_within(limits.into_iter().min().unwrap_or(1)) };
            // A vector that cannot be stored whole would leave every sector partly written.
            let packs = |port: &Port| access(&port.layout, vector, true) == Access::Packed;
            let (vector, most_rows) = if stream.outputs.iter().all(packs) {
                (vector, MAP_ROWS)
            } else {
                (1, MAP_ROWS * vector)
            };
            let spare = (BATCH_BYTES / 4 / (read_bytes + written_bytes))
                .min(UNROLLED_WEIGHT / 2 / weight.max(1));
            let rows = if alone { 1 } else { (spare / vector).clamp(1, most_rows) };
            (Skeleton::Map, vector, rows, true, stream.count.div_ceil(vector * rows))
        }
        Action::Fold { pass, combine, .. } | Action::Scan { pass, combine, .. } => {
            let (span, scan, units) =
                (pass.span, matches!(stream.action, Action::Scan { .. }), pass.folded().count());
            (header.inner, header.segments) =
                (divider(span.inner, wide), divider(pass.segments, wide));
            (header.length, header.run, header.woven) =
                (span.length as u64, pass.run as u64, pass.woven.into());
            if span.inner > 1 {
                (
                    Skeleton::Across { scan },
                    pass.vector,
                    rows(pass.vector, combine.program.weight),
                    true,
                    units / pass.vector,
                )
            } else {
                header.lane_bits = lanes(*pass).ilog2().into();
                header.rounds = pass.run.div_ceil(lanes(*pass) * pass.vector) as u64;
                let aligned = span.outer == 1 || span.length.is_multiple_of(pass.vector);
                (
                    Skeleton::Along { scan, keeps_order: pass.keeps_order },
                    pass.vector,
                    1,
                    aligned,
                    units * lanes(*pass),
                )
            }
        }
    };
    header.count = threads as u64;

    let mut packer = Packer { words: Vec::new(), wide, vector, aligned, extents: Vec::new() };
    let pack_input = |input: &Input| match input {
        Input::Memory(port) => packer.port(port),
        Input::Index(layout) => packer.layout(None, input.values(), layout),
    };
    let inputs = stream.inputs.iter().map(pack_input).collect();
    let outputs = stream.outputs.iter().map(|port| packer.port(port)).collect();
    let carries = match &stream.action {
        Action::Scan { carries, .. } => carries.iter().map(|port| packer.port(port)).collect(),
        _ => Vec::new(),
    };
    let mut sites = 0;
    let stages = (stream.all_stages())
        .map(|stage| {
            let uniforms = packer.push(stage.uniforms.iter().copied());
            let tables = packer.push(
                stage
                    .tables
                    .iter()
                    .flat_map(|table| [table.buffer.address(), table.count() as u64]),
            );
            sites += stage.program.sites.len();
            (
                stage.program.fingerprint,
                Bases { uniforms, tables, sites: sites - stage.program.sites.len() },
            )
        })
        .collect();
    let at_once = vector * rows;
    let form = Form {
        skeleton,
        vector,
        rows,
        wide,
        rolled: at_once > 1
            && (weight * at_once > UNROLLED_WEIGHT || read_bytes * at_once > BATCH_BYTES),
        light: vector > 1 && weight <= LIGHT_WEIGHT,
        words: packer.words.len(),
        stage_bytes,
        inputs,
        outputs,
        carries,
        element_stages: stream.stages.len(),
        stages,
    };
    Kernel {
        key: fingerprint(&form),
        source: Box::new(move || stream_source::write(&form, stream)),
        header,
        words: packer.words,
        request: Request {
            shared_per_thread: stage_bytes,
            ..Request::new(Extent::Threads(threads), BLOCK)
        },
    }
}
