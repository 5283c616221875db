//! Users' own CUDA kernels: compiled, described, and launched within the card's limits.

mod geometry;
mod launch;
mod ptx;
mod scan;
mod signature;
mod source;

use std::collections::HashMap;

use parking_lot::Mutex;

pub use self::geometry::Geometry;
pub use self::launch::Bound;
pub use self::signature::{Parameter, Passing};
use self::source::{Source, check_name};
use super::Cuda;
use super::driver::Function;
use super::nvrtc::{Compiler, Output};
use crate::backend::user::KernelRunner;
use crate::backend::{Explanation, Label};
use crate::error::{Result, error, fail, quoted};
use crate::runtime::console;

/// What a user gives to make a kernel.
#[derive(Default)]
pub struct Recipe {
    /// CUDA or PTX, or the path of a file of either.
    pub source: String,
    /// Empty if the source has one kernel.
    pub name: String,
    /// For PTX: the parameter list, or the path of a `.cu` file that has it.
    pub prototype: Option<String>,
    /// NVRTC's own.
    pub options: Vec<String>,
}

pub struct UserKernel {
    pub name: String,
    /// The name in the compiled code.
    pub entry: String,
    pub parameters: Vec<Parameter>,
    source: Source,
    registers: usize,
    spill_bytes: Option<usize>,
    prints: bool,
    /// `None` with no GPU.
    function: Option<Function>,
    /// The element types of the constants that have been set.
    constants: Mutex<HashMap<String, Parameter>>,
}

/// "'a', 'b'", or "none".
fn listed(names: &[&str]) -> String {
    const SHOWN: usize = 6;
    let shown: Vec<String> = names.iter().take(SHOWN).map(|name| quoted(name)).collect();
    if shown.is_empty() {
        "none".into()
    } else {
        shown.join(", ") + if names.len() > SHOWN { ", ..." } else { "" }
    }
}

pub fn needs_gpu() -> crate::error::Error {
    error!(
        NeedsGpu,
        "a CUDA kernel needs a GPU, and this is the CPU back end; warpmex.device() says why.\nWritten as an M function for arrayfun, it would run on both."
    )
}

/// The parameter list that a user gave for a PTX entry.
fn prototype_of(given: &str, entry: &str) -> Result<String> {
    if !given.ends_with(".cu") {
        return Ok(scan::code_of(given));
    }
    let declarations = scan::declarations(&Source::new(given, Vec::new())?.text);
    let matching = declarations.into_iter().filter(|found| entry.contains(&found.name));
    matching.max_by_key(|found| found.name.len()).map(|found| found.prototype).ok_or_else(|| {
        error!(Argument, "the .cu file does not declare the PTX kernel {}.", quoted(entry))
    })
}

impl UserKernel {
    pub fn new(cuda: Option<&Cuda>, recipe: Recipe) -> Result<Self> {
        check_name(&recipe.name)?;
        let mut kernel = Self {
            name: recipe.name,
            entry: String::new(),
            parameters: Vec::new(),
            source: Source::new(&recipe.source, recipe.options)?,
            registers: 0,
            spill_bytes: None,
            prints: false,
            function: None,
            constants: Mutex::default(),
        };
        let offline = cuda
            .is_none()
            .then(|| Compiler::find(usize::MAX, Compiler::OFFLINE_ARCHITECTURE).ok())
            .flatten();
        let Some(compiler) = cuda.map(|cuda| &cuda.compiler).or(offline.as_ref()) else {
            console::warn(
                "warpmex:device",
                "NVRTC was not found, so the kernel's source is not checked. warpmex.fetch() gets it.".into(),
            );
            return Ok(kernel);
        };
        let image = match (ptx::is_ptx(&kernel.source.text), recipe.prototype) {
            (true, Some(prototype)) => kernel.read_ptx(compiler, &prototype)?,
            (true, None) => fail!(
                Argument,
                "PTX has no types, so it needs a prototype such as 'double*, const double*, int'."
            ),
            (false, Some(_)) => fail!(
                Argument,
                "a prototype goes with PTX, but this source does not start with .version."
            ),
            (false, None) => kernel.compile(compiler)?,
        };
        kernel.prints = image.windows(7).any(|word| word == b"vprintf");
        if let Some(cuda) = cuda {
            cuda.context.enter()?;
            let function = Function::load(&cuda.context, &image, &kernel.entry, &cuda.limits)?;
            kernel.registers = function.needs.registers;
            kernel.function = Some(function);
        }
        Ok(kernel)
    }

    fn compile(&mut self, compiler: &Compiler) -> Result<Vec<u8>> {
        let declarations = scan::declarations(&self.source.text);
        let known: Vec<&str> = declarations.iter().map(|found| found.name.as_str()).collect();
        match known[..] {
            _ if !self.name.trim().is_empty() => {}
            [only] => self.name = only.into(),
            _ => fail!(
                Argument,
                "give the kernel's name. The __global__ functions here are: {}.",
                listed(&known)
            ),
        }
        let names = vec![format!("&{}", self.name), signature::of_function(&self.name)];
        let output = compiler.compile(&self.source.job(names)).or_else(|error| {
            // The source's own faults come first.
            compiler.compile(&self.source.job(Vec::new()))?;
            Err(if error.kind != crate::error::ErrorKind::Compile || !error.message.contains("__nv_name_map") {
                error
            } else {
                error!(
                    Compile,
                    "{} does not name one kernel. The __global__ functions here are: {}.\nA template needs its arguments, as in 'scale<float>'.",
                    quoted(&self.name),
                    listed(&known)
                )
            })
        })?;
        let declared = declarations.iter().find(|found| found.name == scan::bare_name(&self.name));
        let names = declared.map_or(Vec::new(), |found| scan::parameter_names(&found.prototype));
        self.entry = output.names[0].clone();
        self.parameters = signature::parameters(&output.names[1], &names)?;
        self.registers = output.registers(&self.entry).unwrap_or(0);
        self.spill_bytes = output.spill_bytes(&self.entry);
        Ok(output.image)
    }

    fn read_ptx(&mut self, compiler: &Compiler, prototype: &str) -> Result<Vec<u8>> {
        let entry = ptx::find(&self.source.text, &self.name)?;
        let prototype = prototype_of(prototype, &entry.name)?;
        if prototype.contains(['{', '}', ';', '#', '(', ')']) {
            fail!(
                Argument,
                "a prototype is a list of types, such as 'double*, const double*, int'."
            );
        }
        let stub = Source::of_text(
            &format!("__global__ void stub({prototype}) {{}}"),
            "prototype",
            Vec::new(),
        )?;
        let Output { names, .. } =
            compiler.compile(&stub.job(vec![signature::of_function("stub")]))?;
        self.parameters = signature::parameters(&names[0], &scan::parameter_names(&prototype))?;
        entry.check(&self.parameters)?;
        if self.name.is_empty() {
            self.name = entry.name.clone();
        }
        self.entry = entry.name;
        Ok([self.source.text.as_bytes(), &[0]].concat())
    }

    fn function(&self) -> Result<&Function> {
        self.function.as_ref().ok_or_else(needs_gpu)
    }

    /// What it needs. A launch adds the rest.
    pub fn explanation(&self) -> Explanation {
        let needs = self.function.as_ref().map(|function| function.needs);
        Explanation {
            fused: Label::Text(self.name.clone()),
            source: self.source.text.clone(),
            registers: self.registers,
            spill_bytes: self.spill_bytes,
            local_bytes: needs.map_or(0, |needs| needs.local_bytes),
            shared_bytes: needs.map_or(0, |needs| needs.shared_bytes),
            ..Explanation::default()
        }
    }

    /// The element type and the size of a `__constant__` variable. PTX gives no type.
    fn constant(&self, cuda: &Cuda, name: &str) -> Result<(Option<crate::types::DType>, usize)> {
        check_name(name)?;
        cuda.context.enter()?;
        let bytes = self.function()?.variable(name)?.1;
        let mut constants = self.constants.lock();
        if !constants.contains_key(name) && !ptx::is_ptx(&self.source.text) {
            let output =
                cuda.compiler.compile(&self.source.job(vec![signature::of_variable(name)]))?;
            constants.extend(
                signature::parameters(&output.names[0], &[name.into()])?
                    .pop()
                    .map(|element| (name.into(), element)),
            );
        }
        Ok((constants.get(name).and_then(|element| element.dtype), bytes))
    }

    /// Sets a variable to `data`, with zeros after it.
    fn set_constant(&self, cuda: &Cuda, name: &str, mut data: Vec<u8>) -> Result<()> {
        cuda.context.enter()?;
        let (address, bytes) = self.function()?.variable(name)?;
        data.resize(bytes, 0);
        // It is not left in the queue, since the module may be unloaded next.
        // SAFETY: the data has the variable's size.
        unsafe { cuda.launcher.lock().queue.upload(address, &data) }
    }
}

impl KernelRunner for Cuda {
    fn compile(&self, recipe: Recipe) -> Result<UserKernel> {
        UserKernel::new(Some(self), recipe)
    }

    fn largest_block(&self, kernel: &UserKernel) -> usize {
        let largest = |function: &Function| geometry::largest_block(&self.limits, &function.needs);
        kernel.function.as_ref().map_or(0, largest)
    }

    fn explain_launch(&self, kernel: &UserKernel, geometry: &Geometry) -> Result<Explanation> {
        Ok(kernel.plan(self, geometry)?.1)
    }

    fn launch(
        &self,
        kernel: &UserKernel,
        geometry: &Geometry,
        arguments: &[Bound],
        to_host: bool,
    ) -> Result<()> {
        kernel.launch(self, kernel.plan(self, geometry)?, arguments, to_host)
    }

    fn constant(
        &self,
        kernel: &UserKernel,
        name: &str,
    ) -> Result<(Option<crate::types::DType>, usize)> {
        kernel.constant(self, name)
    }

    fn set_constant(&self, kernel: &UserKernel, name: &str, data: Vec<u8>) -> Result<()> {
        kernel.set_constant(self, name, data)
    }
}
