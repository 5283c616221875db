//! How a stream's work is spread over threads.
//!
//! The pass has fixed the order of rounding. What is chosen here, from the memory that is really
//! read, only changes who computes what.

use super::abi::{Header, divider};
use super::load::{Load, weight};
use super::passes::{dividing, lanes, power_of_two_within};
use super::planner::{Extent, Request, WARP};
use super::stream_source::Skeleton;
use super::tuning::*;
use crate::backend::{Action, MOST_TALLIED, Pass, Port, Span, Stage, Stream, Table, TileWalk};
use crate::types::{Class, Layout};

/// If a layout starts with a few columns of whole warps of rows: how many.
pub fn is_tile(layout: &Layout) -> Option<usize> {
    let [across, down, ..] = layout.axes() else { return None };
    ([4, 8, 16, 32].contains(&across.extent) && down.extent.is_multiple_of(WARP))
        .then_some(across.extent)
}

pub fn tile_walk(stream: &Stream, turned: &Port) -> TileWalk {
    let (element_bytes, height) = (turned.record_bytes(), turned.layout.axes()[0].extent);
    let most = power_of_two_within(Load::of(stream).most_unrolled()).clamp(4, WARP);
    let columns_of = |bytes: usize| (bytes / element_bytes).clamp(4, most);
    match (height * element_bytes).is_multiple_of(WORD_BYTES) {
        // A thread writes one word, and neighbouring threads together read whole sectors.
        true if element_bytes < 4 => TileWalk {
            rows: WORD_BYTES / element_bytes,
            columns: LANE_BYTES / element_bytes,
            abreast: TILES_ABREAST,
        },
        true => TileWalk {
            rows: 1,
            columns: columns_of(LANE_BYTES.max(8 * element_bytes).min(TURNED_BYTES)),
            abreast: TILES_ABREAST,
        },
        // Tiles share sectors with those below, which must follow at once.
        false => TileWalk { rows: 1, columns: columns_of(2 * TURNED_BYTES), abreast: 1 },
    }
}

/// Where a thread's vectors start.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub length: usize,
    /// Whether each starts at a multiple of its length.
    pub aligned: bool,
    /// None crosses a multiple of this.
    pub within: usize,
}

pub struct Arrangement {
    pub skeleton: Skeleton,
    pub read: Vectors,
    pub written: Vectors,
    /// The vectors that a thread loads at once.
    pub rows: usize,
    pub request: Request,
    /// How many of the first stages are looked up in a table.
    pub tabulated: usize,
    pub small_powers: bool,
    /// Whether its inputs should leave the cache before its results.
    pub streams: bool,
    /// Whether the program stands once in a loop, and not once for each element.
    pub rolled: bool,
    pub light: bool,
    /// Whether each warp writes one tile of a transpose, a row for each lane.
    pub turns: bool,
    /// Whether each block copies its columns to shared memory before it folds them.
    pub has_slab: bool,
    pub header: Header,
}

/// Of the item that a fold carries.
fn item_classes(stream: &Stream) -> Vec<Class> {
    let combine = stream.all_stages().nth(stream.stages.len());
    combine.map(|combine| combine.program.result_classes()).unwrap_or_default()
}

/// The last table of a map's last stage, if it is small and only added to.
fn tallied(stream: &Stream) -> Option<&Table> {
    let Stage { program, tables, .. } = stream.stages.last()?;
    let is_small = |table: &&Table| table.count() <= MOST_TALLIED;
    tables.last().filter(is_small).filter(|_| program.only_adds_to(tables.len() - 1))
}

/// Whether it folds short columns of bytes that start anywhere, with no rounding that fewer lanes would change.
fn suits_slab(stream: &Stream, pass: Pass) -> bool {
    let (Span { inner, length, .. }, mut ports) = (pass.span, stream.ports_read());
    let is_bytes = |port: &Port| {
        port.record_bytes() == 1 && port.layout.is_contiguous() && port.lead.is_none()
    };
    (inner, pass.segments, pass.grain) == (1, 1, WORD_BYTES)
        && (WORD_BYTES..LONGEST_IN_SLAB).contains(&length)
        && !(length.is_multiple_of(WORD_BYTES) || pass.keeps_order || pass.teamed)
        && stream.count >= SPECIALISED_ELEMENTS
        && ports.next().is_some_and(is_bytes)
        && ports.next().is_none()
        && !item_classes(stream).iter().any(|class| class.is_float())
}

impl Vectors {
    fn new(length: usize, aligned: bool, within: usize) -> Self {
        Self { length, aligned, within }
    }

    /// Whether the elements of each lie on one stretch of a layout's first axis.
    pub fn stay_on_axis(self, layout: &Layout) -> bool {
        let extent = layout.axes()[0].extent;
        layout.axes().len() == 1
            || extent.is_multiple_of(self.within)
            || (self.aligned && extent.is_multiple_of(self.length))
    }

    /// Whether each can be moved as whole words.
    pub fn pack(self, layout: &Layout) -> bool {
        let whole = |number: usize| number.is_multiple_of(self.length);
        let (first, rest) = (layout.axes()[0], &layout.axes()[1..]);
        self.aligned
            && first.stride == 1
            && whole(layout.offset())
            && (rest.is_empty() || whole(first.extent))
            && rest.iter().all(|axis| whole(axis.stride.unsigned_abs()))
    }
}

/// The rounds that a slow fold loads at once, so that memory works while it combines.
fn deep_rows(stream: &Stream, pass: Pass, load: &Load) -> usize {
    let Action::Fold { combine, .. } = &stream.action else { return 1 };
    let [vectors, elements, bytes] = DEEP_LOADS;
    let at_once = (elements.min(bytes / load.read_bytes.max(1)).min(load.most_unrolled()))
        .min(UNROLLED_WEIGHT / combine.program.weight.max(1));
    power_of_two_within((at_once / pass.grain).min(vectors))
}

impl Arrangement {
    fn new(skeleton: Skeleton, read: Vectors, rows: usize, threads: usize, header: Header) -> Self {
        Self {
            skeleton,
            read,
            written: read,
            rows,
            request: Request::new(Extent::Threads(threads), STREAM_BLOCK),
            tabulated: 0,
            small_powers: false,
            streams: false,
            rolled: false,
            light: false,
            turns: false,
            has_slab: false,
            header: Header { count: threads as u64, ..header },
        }
    }

    pub fn of(stream: &Stream, staged: bool, wide: bool) -> Self {
        let load = Load::of(stream);
        let chosen = match &stream.action {
            Action::Map => Self::map(stream, &load, staged),
            Action::Sweep { pass, .. } => Self::sweep(*pass, &load, wide),
            Action::Fold { pass, .. } if suits_slab(stream, *pass) => {
                Self::in_slabs(*pass, &load, wide)
            }
            Action::Fold { pass, .. } | Action::Scan { pass, .. } => {
                let scan = matches!(stream.action, Action::Scan { .. });
                let alone = if pass.span.inner > 1 {
                    Self::across(stream, *pass, scan, &load, wide)
                } else {
                    let is_slow = item_classes(stream).len() >= SLOW_ITEM_VALUES;
                    let least_rows = if is_slow { deep_rows(stream, *pass, &load) } else { 1 };
                    Self::along(*pass, scan, least_rows, &load, wide)
                };
                if pass.teamed { alone.teamed(stream, *pass) } else { alone }
            }
        };
        chosen.completed(stream, &load)
    }

    /// A phase of a chain, whose `first` pass is given.
    pub fn in_chain(stream: &Stream, first: Pass, wide: bool) -> Self {
        let load = Load::of(stream);
        let written = stream.outputs.iter().map(Port::record_bytes).fold(1, usize::max);
        let grain = power_of_two_within(first.grain.min(WORD_BYTES / written));
        let pass = stream.folding_pass().unwrap_or(Pass { grain, ..first });
        let mut chosen = Self::along(pass, false, deep_rows(stream, pass, &load), &load, wide);
        if matches!(chosen.skeleton, Skeleton::Columns { .. }) {
            (chosen.skeleton, chosen.rows) =
                (Skeleton::Along { scan: false, keeps_order: pass.keeps_order }, 1);
        }
        if matches!(stream.action, Action::Map) {
            let rounds = pass.run / (lanes(pass) * grain);
            (chosen.skeleton, chosen.streams) = (Skeleton::Down, true);
            chosen.rows = (load.most_unrolled() / grain).min(rounds).clamp(1, MAP_ROWS);
        } else if pass.teamed {
            chosen = chosen.teamed(stream, pass);
        }
        Self { tabulated: 0, ..chosen.completed(stream, &load) }
    }

    fn completed(self, stream: &Stream, load: &Load) -> Self {
        let light_weight = LIGHT_WEIGHT[usize::from(stream.count >= HUGE_ELEMENTS)];
        let (vector, at_once) = (self.read.length, self.read.length * self.rows);
        Self {
            rolled: at_once > 1 && at_once > load.most_unrolled(),
            light: vector > 1 && (load.weight <= light_weight || load.narrowest_read < 4),
            tabulated: load.tabulated,
            // Across rows, the test of the exponent usefully keeps all loads ahead of the arithmetic.
            small_powers: load.small_powers && !matches!(self.skeleton, Skeleton::Across { .. }),
            ..self
        }
    }

    /// A block for each segment of the first dimension, or for a warp's worth of other results.
    fn teamed(self, stream: &Stream, pass: Pass) -> Self {
        let (threads, items) =
            if pass.span.inner > 1 { (WARP, self.read.length) } else { (TEAM * WARP, 1) };
        let item = item_classes(stream);
        let padded = item.len() * item.iter().map(|class| class.bytes()).fold(1, usize::max);
        let blocks = Extent::Blocks((self.header.count as usize).div_ceil(threads));
        Self {
            request: Request {
                shared_bytes: (TEAM - 1) * WARP * items * padded,
                ..Request::new(blocks, TEAM * WARP)
            },
            header: Header { teamed: 1, ..self.header },
            ..self
        }
    }

    fn map(stream: &Stream, load: &Load, staged: bool) -> Self {
        let sizes = stream.ports_read().chain(&stream.outputs).map(Port::record_bytes);
        let (narrowest, widest) =
            sizes.fold((WORD_BYTES, 1), |(low, high), size| (low.min(size), high.max(size)));
        let moved = load.read_bytes + load.written_bytes;
        let limits = [
            WORD_BYTES / narrowest,
            LANE_BYTES / widest,
            // Wider stores would each fill half of every sector.
            WORD_BYTES / stream.outputs.iter().map(Port::record_bytes).fold(1, usize::max),
            BATCH_BYTES / moved,
            MOST_RESULTS / stream.outputs.len().max(1),
            UNROLLED_WEIGHT / load.weight,
        ];
        let alone = staged
            || stream
                .stages
                .iter()
                .any(|stage| stage.program.may_not_end || stage.program.prints());
        let vectors = |length| Vectors::new(length, true, stream.count);
        let header = Header { length: stream.count as u64, ..Header::default() };
        let tile =
            |port: &Port| is_tile(&port.layout).filter(|_| port.layout.axes()[1].stride == 1);
        if let Some(columns) = stream.outputs.first().and_then(tile).filter(|_| !alone) {
            let pitch = stream.outputs[0].layout.axes()[0].stride.unsigned_abs();
            let stores_together =
                !(pitch * stream.outputs[0].record_bytes()).is_multiple_of(SECTOR_BYTES);
            let (skeleton, threads) = (Skeleton::Map { stores_together }, stream.count / columns);
            let block = if stores_together { UNALIGNED_TILE_ROWS } else { STREAM_BLOCK };
            return Self {
                turns: true,
                request: Request::new(Extent::Threads(threads), block),
                ..Self::new(skeleton, vectors(columns), 1, threads, header)
            };
        }
        let vector =
            if alone { 1 } else { power_of_two_within(limits.into_iter().min().unwrap_or(1)) };
        // A vector that cannot be stored whole would leave every sector partly written.
        let packs = stream.outputs.iter().all(|port| vectors(vector).pack(&port.layout));
        let (vector, most_rows) = if packs { (vector, MAP_ROWS) } else { (1, MAP_ROWS * vector) };
        let spare = (BATCH_BYTES / 4 / moved).min(UNROLLED_WEIGHT / 2 / load.weight);
        let rows = if alone { 1 } else { (spare / vector).clamp(1, most_rows) };
        let threads = stream.count.div_ceil(vector * rows);
        if let Some(table) = tallied(stream).filter(|_| !alone) {
            let rounds = threads.div_ceil(BUSY_THREADS).max(*ROUNDS.start());
            let (threads, header) =
                (threads.div_ceil(rounds), Header { rounds: rounds as u64, ..header });
            let request = Request {
                shared_bytes: table.buffer.len(),
                ..Request::new(Extent::Threads(threads), BLOCK)
            };
            return Self {
                request,
                ..Self::new(Skeleton::Tally, vectors(vector), rows, threads, header)
            };
        }
        let skeleton = Skeleton::Map { stores_together: false };
        // A table is visited in any order, so it needs the cache more than the inputs do.
        let streams = stream.stages.iter().any(|stage| !stage.tables.is_empty());
        Self { streams, ..Self::new(skeleton, vectors(vector), rows, threads, header) }
    }

    fn along(pass: Pass, scan: bool, least_rows: usize, load: &Load, wide: bool) -> Self {
        let (span, vector, lanes, units) =
            (pass.span, pass.grain, lanes(pass), pass.folded().count());
        let read = Vectors::new(
            vector,
            span.outer == 1 || span.length.is_multiple_of(vector),
            span.length,
        );
        let rounds = pass.run.div_ceil(lanes * vector);
        let header = Header {
            segments: divider(pass.segments, wide),
            length: span.length as u64,
            run: pass.run as u64,
            lane_bits: lanes.ilog2().into(),
            rounds: rounds as u64,
            ..Header::default()
        };
        let large = !scan && span.count() >= SPECIALISED_ELEMENTS;
        if large && span.length <= vector {
            let rows = load.rows_for(vector).max(2.min(load.most_unrolled() / vector));
            let chosen = Self::new(
                Skeleton::Columns { length: span.length },
                read,
                rows,
                units.div_ceil(rows),
                header,
            );
            return Self { header: Header { count: units as u64, ..header }, ..chosen };
        }
        let rows = if large && !pass.keeps_order {
            load.rows_for(vector).max(least_rows).min(power_of_two_within(rounds))
        } else {
            1
        };
        Self::new(
            Skeleton::Along { scan, keeps_order: pass.keeps_order },
            read,
            rows,
            units * lanes,
            header,
        )
    }

    fn sweep(pass: Pass, load: &Load, wide: bool) -> Self {
        let (alone, rounds) =
            (Self::along(pass, true, 1, load, wide), pass.run / BLOCK / pass.grain);
        let blocks = Request::new(Extent::Blocks(pass.folded().count()), BLOCK);
        Self {
            skeleton: Skeleton::Sweep { rounds },
            rows: if rounds * pass.grain <= load.most_unrolled() { rounds } else { 1 },
            // Room for `Shared` in `sweep.cuh`.
            request: Request { shared_bytes: 128, ..blocks },
            ..alone
        }
    }

    fn in_slabs(pass: Pass, load: &Load, wide: bool) -> Self {
        let (Span { length, outer, .. }, alone) =
            (pass.span, Self::along(pass, false, 1, load, wide));
        let lanes = power_of_two_within(length / SLAB_BYTES);
        let header = Header { lane_bits: lanes.ilog2().into(), ..alone.header };
        let chosen = Self::new(alone.skeleton, alone.read, alone.rows, outer * lanes, header);
        let (shared_bytes, shared_per_thread) = (2 * WORD_BYTES, length.div_ceil(lanes));
        let request = Request { shared_bytes, shared_per_thread, ..chosen.request };
        Self { has_slab: true, request, ..chosen }
    }

    fn across(stream: &Stream, pass: Pass, scan: bool, load: &Load, wide: bool) -> Self {
        let Span { inner, length, outer } = pass.span;
        let joined = pass.woven && inner < JOINED_BELOW;
        let (width, pieces) =
            if joined { (inner * pass.segments, 1) } else { (inner, pass.segments) };
        let run = if pass.woven { length / pass.segments } else { pass.run };
        // Rows that are too few for the planned tree are summed in a line.
        let rows = if run < pass.grain && stream.count >= SPECIALISED_ELEMENTS && run <= 3 {
            run
        } else {
            pass.grain
        };
        let item_bytes: usize = item_classes(stream).iter().map(|class| class.bytes()).sum();
        let spans_segments = joined && pass.segments > 1;
        let within = if spans_segments { inner * length } else { inner };
        let widest = Vectors::new(WORD_BYTES / load.narrowest_read, true, within);
        let is_scattered = stream.ports_read().any(|port| !widest.stay_on_axis(&port.layout));
        let limits = [
            widest.length,
            ITEM_BYTES / item_bytes,
            load.most_unrolled() / rows,
            if is_scattered { MOST_SCATTERED / rows } else { width },
            // Wide stores slow a thread that has little to read.
            LANE_BYTES.max(4 * run * load.narrowest_read) / load.written_bytes,
            UNROLLED_WEIGHT / 4 / weight(stream.all_stages().skip(stream.stages.len())).max(1),
            width,
        ];
        let most = power_of_two_within(limits.into_iter().min().unwrap_or(1));
        // Overlapping threads would print, or scan, twice.
        let vector = if pass.woven { most } else { dividing(inner, most) };
        let whole = |count: usize| count.is_multiple_of(vector);
        let step = if pass.woven { inner * pass.segments } else { inner };
        let header = Header {
            vectors: divider(width.div_ceil(vector), wide),
            segments: divider(pieces, wide),
            length: length as u64,
            run: run as u64,
            woven: pass.woven.into(),
            width: width as u64,
            step: step as u64,
            slab: (inner * length) as u64,
            ..Header::default()
        };
        let read =
            Vectors::new(vector, whole(width) && (outer == 1 || whole(inner * length)), within);
        let skeleton = Skeleton::Across {
            scan,
            keeps_order: pass.keeps_order,
            partial_rows: spans_segments && !whole(inner),
        };
        let chosen =
            Self::new(skeleton, read, rows, width.div_ceil(vector) * pieces * outer, header);
        if scan {
            chosen
        } else {
            Self {
                written: Vectors::new(vector, whole(width), width),
                streams: pass.segments > 1,
                ..chosen
            }
        }
    }
}
