//! Builds a CUDA MEX file, with the guard of `mex/cuda` around its `mexFunction`.

mod host;
mod options;
mod toolkit;
mod tools;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub use self::host::Host;
use self::options::{Language, Options, Product, for_nvcc};
use self::toolkit::{Card, Toolkit};
use super::driver::{Context, version_text};
use crate::error::{Error, Result, error, fail, quoted};
use crate::runtime::console;

const USERS_FUNCTION: &str = "warpmex_users_function";
/// Linked if they are used, as MATLAB has them at hand.
const NVIDIAS: [&str; 8] =
    ["cublas", "cublasLt", "cufft", "cufftw", "curand", "cusolver", "cusparse", "nvrtc"];
/// What the host, the guard or the static run time stands in for.
const REPLACED: [&str; 8] =
    ["cudart", "cudart_static", "cudadevrt", "mwgpu", "gpu", "mx", "mex", "ut"];
/// Scripts name these whether or not the code uses them, so they are linked only if they are there.
const OPTIONAL: [&str; 6] = ["cuda", "culibos", "cublas_device", "mwblas", "mwlapack", "mat"];
/// Old names that CUDA 13 has dropped.
const RENAMED: [&str; 2] =
    ["-DcudaThreadSynchronize=cudaDeviceSynchronize", "-DcudaThreadExit=cudaDeviceReset"];

const SUPPORT: [(&str, &str); 8] = [
    ("include/gpu/mxGPUArray.h", include_str!("../../../../include/gpu/mxGPUArray.h")),
    ("guard/guard.cpp", include_str!("../../../../mex/cuda/guard.cpp")),
    ("guard/arrays.h", include_str!("../../../../mex/cuda/arrays.h")),
    ("guard/failures.h", include_str!("../../../../mex/cuda/failures.h")),
    ("guard/hooks.h", include_str!("../../../../mex/cuda/hooks.h")),
    ("guard/library.h", include_str!("../../../../mex/cuda/library.h")),
    ("guard/octave.h", include_str!("../../../../mex/cuda/octave.h")),
    (
        "exports.map",
        "{ global: mexFunction; mexfilerequiredapiversion; __octave_mex_soversion__; __mx_has_interleaved_complex__; local: *; };",
    ),
];

fn card_of(index: usize) -> Result<Card> {
    let context = Context::open(index).map_err(|problem| error!(Device, "{}", problem.reason))?;
    Ok(Card { driver_version: context.driver_version, architecture: context.architecture()? })
}

fn unwritable(path: &Path) -> impl FnOnce(std::io::Error) -> Error {
    move |cause| error!(Argument, "{} cannot be written: {cause}.", path.display())
}

/// What building needs, or all that is missing.
pub fn examine(host: &Host, gpu: usize) -> std::result::Result<String, String> {
    let compiler = Command::new("g++").arg("--version").output();
    let compiler =
        compiler.map_err(|_| error!(Compile, "g++ was not found. {}", tools::COMPILER_REMEDY));
    match (Toolkit::find(card_of(gpu).ok()), compiler, host.headers()) {
        (Ok(toolkit), Ok(_), Ok(_)) => {
            Ok(format!("nvcc {}, at {}", version_text(toolkit.version), toolkit.nvcc.display()))
        }
        (toolkit, compiler, headers) => {
            let problems = [toolkit.err(), compiler.err(), headers.err()].into_iter().flatten();
            Err(problems.map(|problem| problem.message).collect::<Vec<_>>().join(" "))
        }
    }
}

/// Builds for this GPU, or for the usual ones. Gives the files that were made.
pub fn build(host: &Host, gpu: Option<usize>, arguments: Vec<String>) -> Result<Vec<PathBuf>> {
    if !cfg!(target_os = "linux") {
        fail!(Unsupported, "CUDA MEX files can only be built on Linux.");
    }
    let (options, card) = (Options::read(arguments)?, gpu.map(card_of).transpose()?);
    let toolkit = Toolkit::find(card)?;
    let libraries = NVIDIAS.map(|name| toolkit.library(name, &options.library_folders));
    let folder = tempfile::tempdir().map_err(unwritable(&std::env::temp_dir()))?;
    let build = Build { host, options, card, toolkit, libraries, folder: folder.path() };
    let mut log = String::new();
    let made = build.run(&mut log);
    if build.options.is_verbose {
        console::print(&log);
    }
    console::set_log(log);
    for file in made.iter().flatten().filter(|_| !build.options.is_silent) {
        console::print(&format!("Built {}\n", file.display()));
    }
    made
}

/// The tools run in `folder`, where everything that nvcc is told of has a plain name.
struct Build<'a> {
    host: &'a Host,
    options: Options,
    card: Option<Card>,
    toolkit: Toolkit,
    /// Those of [`NVIDIAS`] that were found.
    libraries: [Option<PathBuf>; NVIDIAS.len()],
    folder: &'a Path,
}

impl Build<'_> {
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(self.folder));
        written.and_then(|()| fs::write(&path, text)).map_err(unwritable(&path))
    }

    fn cpp_compiler(&self) -> Command {
        Command::new(self.options.cpp_compiler.as_deref().unwrap_or("g++"))
    }

    /// What the user's sources and the guard are both compiled with.
    fn common_flags(&self) -> Vec<String> {
        let mut flags = self.host.flags(self.options.is_interleaved);
        flags.extend(["-fPIC", "-fexceptions", "-fno-gnu-unique", "-pthread"].map(String::from));
        let own = self.toolkit.folders(&["include", "include/cccl"]);
        flags.extend(own.iter().map(|folder| format!("-isystem{}", folder.display())));
        let others = self.libraries.iter().flatten().map(|file| file.with_file_name("../include"));
        flags.extend(others.map(|folder| format!("-idirafter{}", folder.display())));
        flags
    }

    fn users_flags(&self, own: &[String]) -> Vec<String> {
        let options = &self.options;
        let level = if options.is_optimised { ["-O2", "-fwrapv"] } else { ["-O0", "-fwrapv"] };
        let debug = if options.is_debug { ["-g", "-DMEX_DEBUG"] } else { ["-g0", "-DNDEBUG"] };
        let mut flags =
            [level, debug, RENAMED].concat().into_iter().map(String::from).collect::<Vec<_>>();
        flags.push(format!("-DmexFunction={USERS_FUNCTION}"));
        [&flags, &options.preprocessor, &self.common_flags(), own].concat()
    }

    fn nvcc(&self) -> Command {
        let (mut command, options) = (Command::new(&self.toolkit.nvcc), &self.options);
        command
            .args(self.toolkit.card_options(
                self.card,
                &options.cards,
                options.product == Product::Ptx,
            ))
            .args(options.cpp_compiler.iter().map(|program| format!("-ccbin={program}")))
            .arg("-Wno-deprecated-gpu-targets");
        command
    }

    /// nvcc would give names and flags to a shell. So it compiles a file that includes the source,
    /// and the C++ compiler reads the flags from another.
    fn cuda_command(&self, source: &Path, unit: &str) -> Result<Command> {
        let (path, options) = (source.to_string_lossy(), &self.options);
        if path.contains(['"', '\n']) {
            fail!(
                Argument,
                "nvcc cannot read {}: its path has a quote or a line break.",
                quoted(&path)
            );
        }
        self.write(&format!("{unit}.cu"), &format!("#include \"{path}\"\n"))?;
        let escaped =
            |flag: &String| format!("\"{}\"\n", flag.replace('\\', r"\\").replace('"', r#"\""#));
        self.write(
            "flags",
            &self.users_flags(&options.cpp_flags).iter().map(escaped).collect::<String>(),
        )?;
        let mut command = self.nvcc();
        command
            .args(["-Xcompiler=@flags", "--threads=0", &format!("{unit}.cu")])
            .args(options.is_relocatable.then_some("-rdc=true"))
            .args(options.cuda_standard().as_deref().map(for_nvcc).transpose()?)
            .args(&options.nvcc_flags);
        Ok(command)
    }

    fn compile_command(
        &self,
        (source, language): &(PathBuf, Language),
        unit: &str,
    ) -> Result<Command> {
        let text = fs::read(source)
            .map_err(|cause| error!(Argument, "{} cannot be read: {cause}.", source.display()))?;
        if text.contains(&0) {
            let name = source.file_name().unwrap_or_default().display();
            fail!(Compile, "{name} holds NUL characters. If it is UTF-16, save it as UTF-8.");
        }
        let options = &self.options;
        let host_command = |mut compiler: Command, flags| {
            compiler.args(self.users_flags(flags)).arg(source);
            compiler
        };
        let mut command = match language {
            Language::Cuda => self.cuda_command(source, unit)?,
            Language::C => host_command(
                Command::new(options.c_compiler.as_deref().unwrap_or("gcc")),
                &options.c_flags,
            ),
            _ => {
                let mut compiler = self.cpp_compiler();
                compiler.args(options.standard.iter().map(|standard| format!("-std={standard}")));
                host_command(compiler, &options.cpp_flags)
            }
        };
        command.args([
            if options.product == Product::Ptx { "-ptx" } else { "-c" },
            "-o",
            &format!("{unit}.o"),
        ]);
        Ok(command)
    }

    fn guard_commands(&self) -> Vec<Command> {
        let mut guard = self.cpp_compiler();
        guard.args(self.common_flags()).args(["-std=c++17", "-O1", "-c", "guard/guard.cpp"]);
        let version = self.host.version_source().map(|source| {
            let mut command = self.cpp_compiler();
            command.args(self.common_flags()).args(["-xc", "-c", "-o", "version.o"]).arg(source);
            command
        });
        [guard].into_iter().chain(version).collect()
    }

    /// Whether a library that the user names is linked anyway. Wheels have no static ones.
    fn supplies(&self, name: &str) -> bool {
        let shared = name.strip_suffix("_static").unwrap_or(name);
        REPLACED.contains(&name)
            || NVIDIAS
                .iter()
                .zip(&self.libraries)
                .any(|(own, file)| *own == shared && file.is_some())
    }

    /// The linker's option for a library that the user names, if it needs one.
    fn library_option(&self, name: &str, searched: &[&Path]) -> Option<String> {
        let is_in = |folder: &&Path| {
            ["so", "a"].iter().any(|kind| folder.join(format!("lib{name}.{kind}")).is_file())
        };
        if OPTIONAL.contains(&name) && !searched.iter().any(is_in) {
            // A driver may have its library only under a name with a version.
            return (name == "cuda" && self.card.is_some()).then(|| "-l:libcuda.so.1".into());
        }
        (!self.supplies(name)).then(|| format!("-l{name}"))
    }

    fn link_command(&self, objects: &[PathBuf]) -> Result<Command> {
        let (mut command, options) = (self.cpp_compiler(), &self.options);
        command.args(["-shared", "-pthread", "-o", "linked", "guard.o"]).args(objects);
        command.args(self.host.version_source().map(|_| "version.o"));
        command.arg("-Wl,--version-script=exports.map,-z,defs,--disable-new-dtags,--as-needed");
        // The guard's own symbols say which calls it watches.
        let guard = fs::read(self.folder.join("guard.o")).map_err(unwritable(self.folder))?;
        let wrapped =
            guard.split(|&byte| byte == 0).filter_map(|name| name.strip_prefix(b"__wrap_"));
        command.args(wrapped.map(|name| format!("-Wl,--wrap={}", String::from_utf8_lossy(name))));

        let found = self.libraries.iter().flatten();
        let shared = options
            .files
            .iter()
            .map(|file| &file.0)
            .filter(|file| file.extension() == Some("so".as_ref()));
        let homes = found.clone().chain(shared).filter_map(|file| file.parent());
        let homes: Vec<&Path> =
            options.library_folders.iter().map(PathBuf::as_path).chain(homes).collect();
        for folder in &homes {
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
        }
        let own = self.toolkit.folders(&["lib64", "lib", "lib*/stubs"]);
        let hosts: Vec<PathBuf> = self.host.libraries().collect();
        let searched =
            options.library_folders.iter().chain(&own).map(PathBuf::as_path).chain(homes);
        let searched: Vec<&Path> =
            searched.chain(hosts.iter().filter_map(|file| file.parent())).collect();
        for folder in &searched {
            command.arg("-L").arg(folder);
        }
        let named =
            options.libraries.iter().filter_map(|name| self.library_option(name, &searched));
        command.args(named).args(&options.link_flags);
        command.arg("-Wl,--as-needed").args(found).args(&hosts);
        command.args(["-lcudadevrt", "-lcudart_static", "-lrt", "-ldl"]);
        Ok(command)
    }

    /// A file that the host has loaded must be replaced, and not written over.
    fn deliver(&self, name: &str, source: &Path, extension: &str) -> Result<PathBuf> {
        let target = self.options.target(source, extension)?;
        let folder = target.parent().unwrap_or(self.folder);
        let copy = || {
            fs::create_dir_all(folder)?;
            let draft = tempfile::NamedTempFile::new_in(folder)?;
            fs::copy(self.folder.join(name), &draft)?;
            Ok(draft.persist(&target)?)
        };
        copy().map_err(unwritable(&target))?;
        Ok(target)
    }

    fn run(&self, log: &mut String) -> Result<Vec<PathBuf>> {
        let (options, run) = (&self.options, tools::run_all);
        SUPPORT
            .iter()
            .chain(self.host.support())
            .try_for_each(|(name, text)| self.write(name, text))?;
        match self.host.headers() {
            #[cfg(unix)]
            Ok(headers) => std::os::unix::fs::symlink(headers, self.folder.join("host"))
                .map_err(unwritable(self.folder))?,
            Err(missing) if options.product != Product::Ptx => return Err(missing),
            _ => {}
        }
        let is_compiled = |file: &&(PathBuf, Language)| match options.product {
            Product::Ptx => file.1 == Language::Cuda,
            _ => file.1 != Language::Built,
        };
        let units: Vec<_> = options
            .files
            .iter()
            .filter(is_compiled)
            .zip((0..).map(|k| format!("unit{k}")))
            .collect();
        let commands = units.iter().map(|(file, unit)| self.compile_command(file, unit));
        let mut commands = commands.collect::<Result<Vec<_>>>()?;
        if options.product != Product::Mex {
            run(commands, self.folder, log)?;
            let extension = if options.product == Product::Ptx { "ptx" } else { "o" };
            return units
                .iter()
                .map(|(file, unit)| self.deliver(&format!("{unit}.o"), &file.0, extension))
                .collect();
        }
        commands.extend(self.guard_commands());
        run(commands, self.folder, log)?;

        let mut objects: Vec<PathBuf> =
            units.iter().map(|(_, unit)| format!("{unit}.o").into()).collect();
        for (k, (file, _)) in options.files.iter().filter(|file| !is_compiled(file)).enumerate() {
            match file.extension().unwrap_or_default().display().to_string().as_str() {
                "so" => objects.push(file.clone()),
                extension => {
                    objects.push(format!("given{k}.{extension}").into());
                    fs::copy(file, self.folder.join(&objects[objects.len() - 1]))
                        .map_err(unwritable(self.folder))?;
                }
            }
        }
        if options.is_relocatable {
            let mut command = self.nvcc();
            command.args(["-dlink", "-Xcompiler=-fPIC", "-o", "device.o"]);
            command.args(objects.iter().filter(|object| object.is_relative()));
            // A wheel's nvcc does not find its own library for launches from kernels.
            if let Some(file) =
                self.toolkit.folders(&["lib/libcudadevrt.a", "lib64/libcudadevrt.a"]).first()
            {
                fs::copy(file, self.folder.join("nested.a")).map_err(unwritable(self.folder))?;
                command.args(["nested.a", "--cudadevrt=none"]);
            }
            run(vec![command], self.folder, log)?;
            objects.insert(0, "device.o".into());
        }
        run(vec![self.link_command(&objects)?], self.folder, log)?;
        Ok(vec![self.deliver("linked", &options.files[0].0, &self.host.extension)?])
    }
}
