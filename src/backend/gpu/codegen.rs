//! Writes a program as a CUDA function.

use std::fmt::Write;

use crate::ir::{self, Origin, Primitive, Program, Reg, Repeat, Statement};
use crate::types::Class;

pub fn type_name(class: Class) -> &'static str {
    match class {
        Class::Double => "double",
        Class::Single => "float",
        Class::Int8 => "i8",
        Class::Uint8 => "u8",
        Class::Int16 => "i16",
        Class::Uint16 => "u16",
        Class::Int32 => "i32",
        Class::Uint32 => "u32",
        Class::Int64 => "i64",
        Class::Uint64 => "u64",
        Class::Logical => "bool",
    }
}

/// Where a stage finds its share of the launch's words, and how its sites are numbered.
#[derive(Clone, Copy, Default, Hash)]
pub struct Bases {
    pub uniforms: usize,
    /// Each table has an address and a count.
    pub tables: usize,
    /// Where the table is that each block has a copy of.
    pub tallied: Option<usize>,
    pub sites: usize,
    pub literals: Literals,
}

/// The exponents among a stage's uniforms that are written into its code.
#[derive(Clone, Copy, Default, Hash)]
pub struct Literals {
    /// Four bits for each of the first slots: 0, or the value's place from 1.
    codes: u128,
}

impl Literals {
    const VALUES: [f64; 4] = [2.0, -0.5, -1.5, -2.5];

    /// It stays as it is for another value, or a late slot.
    pub fn with(self, slot: usize, value: f64) -> Self {
        let place = Self::VALUES.iter().position(|&known| known == value).filter(|_| slot < 32);
        Self { codes: self.codes | place.map_or(0, |place| (place as u128 + 1) << (4 * slot)) }
    }

    pub fn count(self) -> usize {
        (0..32).filter_map(|slot| self.at(slot)).count()
    }

    fn at(self, slot: usize) -> Option<f64> {
        let code = self.codes.checked_shr(4 * slot as u32)? as usize & 15;
        code.checked_sub(1).map(|place| Self::VALUES[place])
    }
}

/// A power's exponent that is an argument of the launch, or a cast of one.
pub struct FixedExponent {
    pub class: Class,
    pub expression: String,
    /// The uniform that it comes from, with that uniform's class.
    pub uniform: (usize, Class),
}

fn argument(program: &Program, bases: Bases, reg: Reg) -> Option<FixedExponent> {
    let class = program.class(reg);
    let name = type_name(class);
    if let Origin::Uniform(slot) = program.registers[reg.0].origin {
        let expression = format!("from_bits<{name}>(args.words[{}])", bases.uniforms + slot);
        let exponent = FixedExponent { class, expression, uniform: (slot, class) };
        return bases.literals.at(slot).is_none().then_some(exponent);
    }
    program.body.iter().find_map(|statement| match statement {
        Statement::Cast { target, source }
            if *target == reg && program.class(*source).is_float() =>
        {
            let source = argument(program, bases, *source)?;
            let expression = format!("wm_cast<{name}>({})", source.expression);
            Some(FixedExponent { class, expression, ..source })
        }
        _ => None,
    })
}

fn fixed_exponent(program: &Program, bases: Bases, statement: &Statement) -> Option<FixedExponent> {
    let exponent = match statement {
        Statement::Apply { primitive: Primitive::Pow, operands, .. } => operands[1],
        Statement::Apply { primitive: Primitive::IsSmallPower, operands, .. } => operands[0],
        _ => return None,
    };
    argument(program, bases, exponent)
}

/// The exponents for which `Lane::exponents` speaks.
pub fn fixed_exponents(program: &Program, bases: Bases) -> impl Iterator<Item = FixedExponent> {
    program.body.iter().filter_map(move |statement| fixed_exponent(program, bases, statement))
}

/// `void name(args, lane, parameters..., results&...)`. If it fails, the results stay as they were.
pub fn function(name: &str, program: &Program, bases: Bases) -> String {
    let mut writer = Writer { program, bases, text: String::new() };
    let parameters =
        program.parameters.iter().map(|&reg| format!(", {} r{}", writer.type_of(reg), reg.0));
    let results = program
        .results
        .iter()
        .enumerate()
        .map(|(k, &reg)| format!(", {}& result{k}", writer.type_of(reg)));
    let signature: String = parameters.chain(results).collect();
    writer.line(0, format_args!("DEVICE void {name}(const Args& args, Lane& lane{signature}) {{"));
    // Everything is declared first, because `goto` may not skip an initialiser.
    for (index, register) in program.registers.iter().enumerate() {
        let class = type_name(register.class);
        let value = match register.origin {
            Origin::Parameter => continue,
            Origin::Constant(bits) => format!(" = from_bits<{class}>({bits:#x}ull)"),
            Origin::Uniform(slot) if let Some(value) = bases.literals.at(slot) => {
                format!(" = {value}")
            }
            Origin::Uniform(slot) => {
                format!(" = from_bits<{class}>(args.words[{}])", bases.uniforms + slot)
            }
            Origin::Local => " = 0".into(),
            Origin::Temporary => String::new(),
        };
        writer.line(1, format_args!("{class} r{index}{value};"));
    }
    writer.block(1, &program.body);
    for (k, reg) in program.results.iter().enumerate() {
        writer.line(1, format_args!("result{k} = r{};", reg.0));
    }
    writer.text + "}\n\n"
}

struct Writer<'p> {
    program: &'p Program,
    bases: Bases,
    text: String,
}

impl Writer<'_> {
    fn type_of(&self, reg: Reg) -> &'static str {
        type_name(self.program.class(reg))
    }

    fn line(&mut self, depth: usize, text: std::fmt::Arguments) {
        _ = writeln!(self.text, "{:indent$}{text}", "", indent = 2 * depth);
    }

    fn set(&mut self, depth: usize, target: Reg, value: String) {
        self.line(depth, format_args!("r{} = {value};", target.0));
    }

    fn block(&mut self, depth: usize, body: &[Statement]) {
        body.iter().for_each(|statement| self.statement(depth, statement));
    }

    fn statement(&mut self, depth: usize, statement: &Statement) {
        match statement {
            Statement::Apply { target, operands, .. }
                if depth == 1 && fixed_exponent(self.program, self.bases, statement).is_some() =>
            {
                let value = match operands[..] {
                    [base, exponent] => {
                        format!("wm_pow(r{}, r{}, lane.exponents)", base.0, exponent.0)
                    }
                    _ => {
                        format!("lane.exponents == SMALL || wm_is_small_power(r{})", operands[0].0)
                    }
                };
                self.set(depth, *target, value);
            }
            Statement::Apply { target, primitive, operands } => {
                let fill = |text: String, (k, reg): (usize, &Reg)| {
                    text.replace(&format!("${k}"), &format!("r{}", reg.0))
                };
                self.set(
                    depth,
                    *target,
                    operands.iter().enumerate().fold(primitive.cuda().into(), fill),
                );
            }
            Statement::Cast { target, source } if self.program.class(*target) == Class::Logical => {
                self.set(depth, *target, format!("r{} != 0", source.0));
            }
            Statement::Cast { target, source } => {
                self.set(
                    depth,
                    *target,
                    format!("wm_cast<{}>(r{})", self.type_of(*target), source.0),
                );
            }
            Statement::Assign { target, source } => {
                self.set(depth, *target, format!("r{}", source.0))
            }
            Statement::Load { target, table, index } => {
                let (class, at) = (self.type_of(*target), self.bases.tables + 2 * table);
                let value = format!(
                    "table_value<{class}>(args.words[{at}], args.words[{}], r{})",
                    at + 1,
                    index.0
                );
                self.set(depth, *target, value);
            }
            Statement::If { condition, then, otherwise } => {
                self.line(depth, format_args!("if (r{}) {{", condition.0));
                self.block(depth + 1, then);
                if !otherwise.is_empty() {
                    self.line(depth, format_args!("}} else {{"));
                    self.block(depth + 1, otherwise);
                }
                self.line(depth, format_args!("}}"));
            }
            Statement::Block { label, repeat, body } => {
                self.line(
                    depth,
                    format_args!("{}{{", if *repeat == Repeat::Once { "" } else { "for (;;) " }),
                );
                if *repeat == Repeat::Unbounded {
                    self.line(depth + 1, format_args!("if (should_stop(args, lane)) return;"));
                }
                self.block(depth + 1, body);
                self.line(depth, format_args!("}} after{}:;", label.0));
            }
            Statement::Store { write, table, operands: [index, value] } => {
                let at = self.bases.tables + 2 * table;
                let (place, value) =
                    (format!("args.words[{at}] + r{} * sizeof r{}", index.0, value.0), value.0);
                let store = match write {
                    ir::Write::Plain => format!("store({place}, r{value})"),
                    ir::Write::Greatest => format!("atomicMax((u64*)({place}), r{value})"),
                    ir::Write::Add if self.bases.tallied == Some(at) => {
                        format!("Tally{{u32(args.words[{}])}}.add(r{}, r{value})", at + 1, index.0)
                    }
                    ir::Write::Add => format!("atomicAdd((u64*)({place}), u64(r{value}))"),
                };
                self.line(
                    depth,
                    format_args!("if (r{} < args.words[{}]) {store};", index.0, at + 1),
                );
            }
            Statement::Exit(label) => self.line(depth, format_args!("goto after{};", label.0)),
            Statement::Report { site, values } => {
                let values: String = values.iter().map(|reg| format!(", r{}", reg.0)).collect();
                let call =
                    if self.program.sites[*site].error.is_some() { "return fail" } else { "print" };
                let site = self.bases.sites + site;
                self.line(depth, format_args!("{call}(args, lane, {site}{values});"));
            }
        }
    }
}
