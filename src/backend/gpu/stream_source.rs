//! Writes the source of a stream's kernel: the glue between its programs and a skeleton.

use super::codegen::{self, Bases, type_name};
use super::tuning::{BLOCK, TEAM};
use super::{abi, erf};
use crate::backend::Stream;
use crate::types::Class;

/// All that the source depends on.
#[derive(Hash)]
pub struct Form {
    pub skeleton: Skeleton,
    pub steady: bool,
    pub vector: usize,
    pub rows: usize,
    pub wide: bool,
    pub rolled: bool,
    pub light: bool,
    /// Whether it is only for exponents of 2, 3 and 4, which leaves room for more threads.
    pub small_powers: bool,
    pub words: usize,
    /// The shared memory that each thread has for staged ports.
    pub stage_bytes: usize,
    pub inputs: Vec<PortForm>,
    pub outputs: Vec<PortForm>,
    pub carries: Vec<PortForm>,
    pub element_stages: usize,
    /// How many of those are looked up in a table.
    pub tabulated: usize,
    /// The fingerprint of each program.
    pub stages: Vec<(u128, Bases)>,
}

#[derive(Clone, Copy, Hash)]
pub enum Skeleton {
    Map {
        stores_together: bool,
    },
    Along {
        scan: bool,
        keeps_order: bool,
    },
    Across {
        scan: bool,
        keeps_order: bool,
        partial_rows: bool,
    },
    Columns {
        length: usize,
    },
    /// A map, whose threads go down the columns as those of a fold do.
    Down,
    /// A map that adds to a small table, of which each block has a copy.
    Tally,
    Sweep {
        rounds: usize,
    },
}

/// As in `ports.cuh`.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Access {
    Packed,
    Adjacent,
    Repeated,
    Stepped,
    Scattered,
    Staged,
    Turned,
    Slab,
}

/// As in `ports.cuh`.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Caching {
    Kept,
    Once,
    Fresh,
}

#[derive(Hash)]
pub struct PortForm {
    pub in_memory: bool,
    pub class: Class,
    pub width: usize,
    pub rank: usize,
    pub access: Access,
    pub place: usize,
    pub extents: usize,
    pub caching: Caching,
    pub is_clamped: bool,
}

impl PortForm {
    fn port(&self) -> String {
        let Self { rank, access, place, extents, caching, is_clamped, .. } = self;
        let names = format!("{access:?}, {place}, {extents}, {caching:?}").to_uppercase();
        format!("Port<{rank}, {names}, {is_clamped}>")
    }

    fn array(&self, name: &str) -> String {
        format!("{} {name}[N][{}];", type_name(self.class), self.width)
    }
}

fn each<T>(items: impl IntoIterator<Item = T>, write: impl Fn(usize, T) -> String) -> String {
    items.into_iter().enumerate().map(|(k, item)| write(k, item)).collect()
}

fn fields(name: &str, count: usize) -> Vec<String> {
    (0..count).map(|k| format!("{name}.v{k}")).collect()
}

/// The body of a function that passes `values` through some stages and returns the last results.
fn chain(stream: &Stream, stages: std::ops::Range<usize>, mut values: Vec<String>) -> String {
    let mut text = String::new();
    for (index, stage) in stream.all_stages().enumerate().take(stages.end).skip(stages.start) {
        let results = fields(&format!("out{index}"), stage.program.results.len());
        let arguments = each(values.iter().chain(&results), |_, value| format!(", {value}"));
        text += &format!(
            "  struct {{{} }} out{index} = {{}};\n",
            members(&stage.program.result_classes())
        );
        text += &format!("  stage{index}(args, lane{arguments});\n");
        values = results;
    }
    format!("{text}  return {{{}}};\n", values.join(", "))
}

fn members(classes: &[Class]) -> String {
    each(classes, |k, &class| format!(" {} v{k};", type_name(class)))
}

fn classes(ports: &[PortForm]) -> Vec<Class> {
    ports.iter().flat_map(|port| std::iter::repeat_n(port.class, port.width)).collect()
}

/// The expression for each value of each port's array, at element `k`.
fn port_values(ports: &[PortForm], prefix: &str) -> Vec<String> {
    let parts = |(index, port): (usize, &PortForm)| {
        (0..port.width).map(move |part| format!("{prefix}{index}[k][{part}]"))
    };
    ports.iter().enumerate().flat_map(parts).collect()
}

/// The table that `tabulate` fills, and the body of an `evaluate` that looks `byte` up in it.
fn tabulating(form: &Form, stream: &Stream, byte: &str) -> (String, String) {
    let classes = stream.stages[form.tabulated - 1].program.result_classes();
    let table = format!(
        "#define TABLE_MAY_FAIL {}\nstruct Tabulated {{{} }};\n__shared__ Tabulated table[256];\n\n\
         DEVICE Tabulated entry_for(const Args& args, Lane& lane, {} byte) {{\n{}}}\n\n",
        stream.stages[..form.tabulated].iter().any(|stage| stage.program.can_fail()),
        members(&classes),
        type_name(form.inputs[0].class),
        chain(stream, 0..form.tabulated, vec!["byte".into()])
    );
    let rest = chain(stream, form.tabulated..form.element_stages, fields("entry", classes.len()));
    let entry = format!("lane.tabulated ? table[u8({byte})] : entry_for(args, lane, {byte})");
    (table, format!("  const Tabulated entry = {entry};\n{rest}"))
}

fn reading(form: &Form, stream: &Stream) -> String {
    let arrays = each(&form.inputs, |k, port| format!(" {}", port.array(&format!("in{k}"))));
    let reads = each(&form.inputs, |k, port| {
        let method = if port.in_memory { "read" } else { "indices" };
        format!("  {}::{method}(args, first, valid, batch.in{k});\n", port.port())
    });
    let values = port_values(&form.inputs, "batch.in");
    let (table, evaluate) = match form.tabulated {
        0 => (String::new(), chain(stream, 0..form.element_stages, values)),
        _ => tabulating(form, stream, &values[0]),
    };
    let stages = stream.stages.iter().zip(&form.stages).skip(form.tabulated);
    let exponents: Vec<_> = stages
        .flat_map(|(stage, &(_, bases))| codegen::fixed_exponents(&stage.program, bases))
        .collect();
    let all = |test: &str, applies: bool| {
        let tests: Vec<String> =
            exponents.iter().map(|exponent| format!("{test}({})", exponent.expression)).collect();
        if applies && !tests.is_empty() { tests.join(" & ") } else { "false".into() }
    };
    let has_exponents = !exponents.is_empty();
    let small = if form.small_powers { "true".into() } else { all("wm_is_small_power", true) };
    let fractional = all(
        "wm_is_modest_fraction",
        exponents.iter().all(|exponent| exponent.class == Class::Single),
    );
    format!(
        "{table}#define HAS_EXPONENTS {has_exponents}\nDEVICE bool has_small_powers(const Args& args) {{ return {small}; }}\n\
         DEVICE bool has_fractional_powers(const Args& args) {{ return {fractional}; }}\n\n\
         template <int N> struct Batch {{{arrays} }};\n\n\
         template <int N> DEVICE void fetch(const Args& args, index_t first, int valid, Batch<N>& batch) {{\n{reads}}}\n\n\
         template <int N> DEVICE Item evaluate(const Args& args, Lane& lane, const Batch<N>& batch, int k) {{\n{evaluate}}}\n\n"
    )
}

/// A function that reads items from some of the carries' ports.
fn carry_reading(name: &str, ports: &[PortForm]) -> String {
    let reads = each(ports, |k, port| {
        let array = port.array(&format!("carry{k}"));
        format!("  {array}\n  {}::read(args, first, N, carry{k});\n", port.port())
    });
    format!(
        "template <int N> DEVICE void {name}(const Args& args, index_t first, Item (&items)[N]) {{\n\
         {reads}  UNROLL for (int k = 0; k < N; k++) items[k] = {{{}}};\n}}\n\n",
        port_values(ports, "carry").join(", ")
    )
}

fn combining(form: &Form, stream: &Stream, width: usize) -> String {
    let function = |name: &str, stage: usize, items: &[&str]| {
        let operands = items.iter().flat_map(|item| fields(item, width)).collect();
        format!(
            "DEVICE Item {name}(const Args& args, Lane& lane{}) {{\n  lane.position = IN_OPERATOR;\n{}}}\n\n",
            each(items, |_, item| format!(", const Item& {item}")),
            chain(stream, stage..stage + 1, operands)
        )
    };
    let shuffled = each(fields("item", width), |_, field| format!("shuffle({field}, from_lane), "));
    let (carries, totals) = form.carries.split_at(width.min(form.carries.len()));
    let mut text = function("combine", form.element_stages, &["left", "right"])
        + &format!(
            "DEVICE Item shuffle(const Item& item, int from_lane) {{ return {{{shuffled}}}; }}\n\n"
        )
        + &carry_reading("get_carries", carries);
    if stream.settles() {
        text += &function("settle", form.element_stages + 1, &["own", "before", "total", "end"]);
        text += &carry_reading("get_totals", totals);
    }
    text
}

fn writing(form: &Form, stream: &Stream, width: usize) -> String {
    let first = form.element_stages + 1 + usize::from(stream.settles());
    let finish = chain(stream, first..form.stages.len(), fields("item", width));
    let arrays = each(&form.outputs, |k, port| format!("  {}\n", port.array(&format!("out{k}"))));
    let copies =
        each(port_values(&form.outputs, "out"), |k, value| format!(" {value} = results[k].v{k};"));
    let writes = each(&form.outputs, |k, port| {
        format!("  {}::write(args, first, valid, out{k});\n", port.port())
    });
    format!(
        "DEVICE Result finish(const Args& args, Lane& lane, const Item& item) {{\n{finish}}}\n\n\
         template <int N> DEVICE void put(const Args& args, index_t first, int valid, const Result (&results)[N]) {{\n\
         {arrays}  UNROLL for (int k = 0; k < N; k++) {{{copies} }}\n{writes}}}\n\n"
    )
}

/// The macros that a stream's skeleton reads.
pub fn settings(form: &Form, stream: &Stream) -> Vec<(&'static str, usize)> {
    let own = match form.skeleton {
        Skeleton::Map { stores_together } => vec![
            ("STORES_TOGETHER", stores_together.into()),
            ("ANNOUNCES", super::announces(stream).into()),
        ],
        Skeleton::Along { scan, keeps_order } => {
            let slabs = form.inputs.iter().filter(|port| port.access == Access::Slab);
            let slabs = slabs.map(|port| ("SLAB_PLACE", port.place));
            slabs.chain([("SCAN", scan.into()), ("KEEPS_ORDER", keeps_order.into())]).collect()
        }
        Skeleton::Across { scan, keeps_order, partial_rows } => vec![
            ("SCAN", scan.into()),
            ("KEEPS_ORDER", keeps_order.into()),
            ("PARTIAL_ROWS", partial_rows.into()),
        ],
        Skeleton::Columns { length } => vec![("COLUMN_LENGTH", length)],
        Skeleton::Down => vec![("KEEPS_ORDER", 1)],
        Skeleton::Sweep { rounds } => vec![("SWEEP_BLOCK", BLOCK), ("SWEEP_ROUNDS", rounds)],
        Skeleton::Tally => {
            let bases = form.stages.iter().filter_map(|(_, bases)| bases.tallied);
            bases.map(|word| ("TALLIED", word)).chain([("STORES_TOGETHER", 0)]).collect()
        }
    };
    let common = [
        ("VECTOR", form.vector),
        ("ROWS_AT_ONCE", form.rows),
        ("ROLLED", form.rolled.into()),
        ("LIGHT", form.light.into()),
        ("FOLDS", form.folds().into()),
        ("STEADY", form.steady.into()),
        ("SETTLES", stream.settles().into()),
        ("TEAM", TEAM),
        ("TABULATED", (form.tabulated > 0).into()),
    ];
    [&common, &own[..]].concat()
}

impl Form {
    fn folds(&self) -> bool {
        !matches!(self.skeleton, Skeleton::Map { .. } | Skeleton::Down | Skeleton::Tally)
    }
}

/// The code that these streams' programs and ports call.
pub fn library(streams: &[Stream]) -> String {
    let mut stages = streams.iter().flat_map(Stream::all_stages);
    let has_erf = stages.any(|stage| erf::is_called_by(&stage.program));
    [include_str!("kernels/ports.cuh"), if has_erf { erf::SOURCE.as_str() } else { "" }].concat()
}

/// A stream's programs, in its skeleton.
pub fn body(form: &Form, stream: &Stream) -> String {
    let item = stream
        .stages
        .last()
        .map_or_else(|| classes(&form.inputs), |stage| stage.program.result_classes());
    let stages = stream.all_stages().zip(&form.stages);
    [
        if matches!(form.skeleton, Skeleton::Tally) {
            include_str!("kernels/tally.cuh")
        } else {
            ""
        },
        each(stages, |k, (stage, &(_, bases))| {
            codegen::function(&format!("stage{k}"), &stage.program, bases)
        })
        .as_str(),
        &format!(
            "struct Item {{{} }};\nstruct Result {{{} }};\n\n",
            members(&item),
            members(&classes(&form.outputs))
        ),
        &reading(form, stream),
        &if form.folds() { combining(form, stream, item.len()) } else { String::new() },
        &writing(form, stream, item.len()),
        include_str!("kernels/produce.cuh"),
        if form.steady { include_str!("kernels/steady.cuh") } else { "" },
        match form.skeleton {
            Skeleton::Map { .. } | Skeleton::Tally => include_str!("kernels/map.cuh"),
            Skeleton::Along { .. } | Skeleton::Down => include_str!("kernels/along.cuh"),
            Skeleton::Sweep { .. } => include_str!("kernels/sweep.cuh"),
            Skeleton::Across { .. } => include_str!("kernels/across.cuh"),
            Skeleton::Columns { .. } => include_str!("kernels/columns.cuh"),
        },
    ]
    .concat()
}

pub fn write(form: &Form, stream: &Stream) -> String {
    let settings = [settings(form, stream), vec![("STAGE_BYTES", form.stage_bytes)]].concat();
    abi::prelude(&settings, form.wide, form.words)
        + &library(std::slice::from_ref(stream))
        + &body(form, stream)
}
