//! Chooses the kernel for a stream and packs its arguments. Sizes, addresses and scalars are
//! arguments; only what changes the code goes into the [`Form`].

use std::ops::Range;

use super::Kernel;
use super::abi::{Header, divider};
use super::arrangement::{Arrangement, Vectors, is_tile};
use super::codegen::Bases;
use super::load::literals;
use super::planner::Request;
use super::stream_source::{self, Access, Caching, Form, PortForm, Skeleton};
use crate::backend::{Action, Input, Port, Stream};
use crate::ir::fingerprint;
use crate::types::{Class, Layout};

fn access(layout: &Layout, vectors: Vectors) -> Access {
    match layout.axes()[0].stride {
        _ if !vectors.stay_on_axis(layout) => Access::Scattered,
        1 if vectors.pack(layout) => Access::Packed,
        1 => Access::Adjacent,
        0 => Access::Repeated,
        _ => Access::Stepped,
    }
}

/// The launch's words, as they are collected.
struct Packer {
    words: Vec<u64>,
    wide: bool,
    vectors: Vectors,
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
        inside: Option<Range<usize>>,
    ) -> PortForm {
        let rank = if layout.is_contiguous() { 0 } else { layout.axes().len() };
        let strides = layout.axes()[..rank].iter().map(|axis| axis.stride as u64);
        let offset = layout.offset().wrapping_sub(inside.as_ref().map_or(0, |inside| inside.start));
        let last = inside.as_ref().map(|inside| inside.len() as u64 - 1);
        let place =
            self.push([address.unwrap_or(0), offset as u64].into_iter().chain(strides).chain(last));
        let is_whole = |count: usize| count.is_multiple_of(self.vectors.length);
        let access = match access(layout, self.vectors) {
            Access::Packed if inside.is_some_and(|inside| !is_whole(inside.start | inside.end)) => {
                Access::Adjacent
            }
            access => access,
        };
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
            access,
            place,
            extents,
            caching: Caching::Kept,
            is_clamped: last.is_some(),
        }
    }

    fn port(&mut self, port: &Port) -> PortForm {
        let inside = port.lead.map(|lead| lead..lead + port.records());
        let form = self.layout(
            Some(port.buffer.address()),
            (port.class, port.width),
            &port.layout,
            inside,
        );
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

/// 32-bit indices leave room for the last block to run past the end.
pub fn is_wide(stream: &Stream) -> bool {
    let layouts = stream
        .inputs
        .iter()
        .map(Input::layout)
        .chain(stream.outputs.iter().map(|port| &port.layout));
    let clamped = stream.ports_read().filter_map(|port| Some(port.lead? + port.records()));
    layouts.map(Layout::last_index).chain(clamped).fold(stream.count, usize::max)
        >= (1 << 31) - (1 << 16)
}

fn staged_bytes(stream: &Stream) -> usize {
    stream.ports_read().chain(&stream.outputs).map(stage_bytes).fold(0, usize::max)
}

pub fn kernel(stream: &Stream) -> Kernel<'_> {
    let wide = is_wide(stream);
    let plan = Arrangement::of(stream, staged_bytes(stream) > 0, wide);
    let Packed { form, header, words, request } = Packed::new(stream, plan, wide, &[]);
    Kernel {
        key: fingerprint(&form),
        source: Box::new(move || stream_source::write(&form, stream)),
        header,
        words,
        request,
    }
}

/// A stream's code and arguments.
pub struct Packed {
    pub form: Form,
    pub header: Header,
    pub words: Vec<u64>,
    pub request: Request,
}

impl Packed {
    /// The same kernel has just written through the `fresh` ports.
    pub fn new(stream: &Stream, plan: Arrangement, wide: bool, fresh: &[&Port]) -> Self {
        let turned = |port: &Port| {
            plan.turns
                && !plan.rolled
                && port.lead.is_none()
                && is_tile(&port.layout) == Some(plan.read.length)
                && port.layout.axes()[0].stride.abs() == 1
        };
        let turning_bytes = stream
            .ports_read()
            .filter(|port| turned(port))
            .map(|port| (plan.read.length + 1) * port.record_bytes());
        let stage_bytes = turning_bytes.fold(staged_bytes(stream), usize::max);

        let mut packer =
            Packer { words: Vec::new(), wide, vectors: plan.read, extents: Vec::new() };
        let pack_input = |input: &Input| match input {
            Input::Memory(port) if turned(port) => {
                PortForm { access: Access::Turned, ..packer.port(port) }
            }
            Input::Memory(port) if plan.has_slab => {
                PortForm { access: Access::Slab, ..packer.port(port) }
            }
            Input::Memory(port) => {
                let repeats = port.layout.axes().iter().any(|axis| axis.stride == 0);
                let caching = match plan.streams && !repeats {
                    _ if fresh.iter().any(|written| written.buffer.is(&port.buffer)) => {
                        Caching::Fresh
                    }
                    true => Caching::Once,
                    false => Caching::Kept,
                };
                PortForm { caching, ..packer.port(port) }
            }
            Input::Index(layout) => packer.layout(None, input.values(), layout, None),
        };
        let inputs = stream.inputs.iter().map(pack_input).collect();
        packer.vectors = plan.written;
        let outputs = stream.outputs.iter().map(|port| packer.port(port)).collect();
        let carries = match &stream.action {
            Action::Scan { carries, .. } => carries.iter().map(|port| packer.port(port)).collect(),
            _ => Vec::new(),
        };
        let mut sites = 0;
        let stages = (stream.all_stages().enumerate())
            .map(|(k, stage)| {
                let uniforms = packer.push(stage.uniforms.iter().copied());
                let tables = packer.push(
                    stage
                        .tables
                        .iter()
                        .flat_map(|table| [table.buffer.address(), table.count() as u64]),
                );
                let tallies =
                    matches!(plan.skeleton, Skeleton::Tally) && k + 1 == stream.stages.len();
                sites += stage.program.sites.len();
                (
                    stage.program.fingerprint,
                    Bases {
                        uniforms,
                        tables,
                        tallied: tallies.then(|| packer.words.len() - 2),
                        sites: sites - stage.program.sites.len(),
                        literals: literals(stream, stage),
                    },
                )
            })
            .collect();
        if let Action::Sweep { progress, .. } = &stream.action {
            packer.push([progress.address()]);
        }
        let form = Form {
            skeleton: plan.skeleton,
            steady: matches!(stream.action, Action::Scan { pass, .. } | Action::Sweep { pass, .. } if pass.steady),
            vector: plan.read.length,
            rows: plan.rows,
            wide,
            rolled: plan.rolled,
            light: plan.light,
            small_powers: plan.small_powers,
            words: packer.words.len(),
            stage_bytes,
            inputs,
            outputs,
            carries,
            element_stages: stream.stages.len(),
            tabulated: plan.tabulated,
            stages,
        };
        let shared_per_thread = plan.request.shared_per_thread + stage_bytes;
        let request = Request { shared_per_thread, ..plan.request };
        Self { form, header: plan.header, words: packer.words, request }
    }
}
