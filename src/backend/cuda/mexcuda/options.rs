//! The arguments of MATLAB's `mexcuda`.

use std::path::{Path, PathBuf};

use crate::error::{Result, error, fail, quoted};
use crate::runtime::console;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Product {
    #[default]
    Mex,
    Objects,
    Ptx,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Cuda,
    Cpp,
    C,
    /// An object file or a library.
    Built,
}

#[derive(Default)]
pub struct Options {
    pub files: Vec<(PathBuf, Language)>,
    pub product: Product,
    output: Option<PathBuf>,
    folder: PathBuf,
    pub is_verbose: bool,
    pub is_silent: bool,
    pub is_debug: bool,
    pub is_optimised: bool,
    pub is_interleaved: bool,
    pub is_relocatable: bool,
    /// `-I`, `-D` and `-U`.
    pub preprocessor: Vec<String>,
    pub c_flags: Vec<String>,
    pub cpp_flags: Vec<String>,
    pub nvcc_flags: Vec<String>,
    /// The C++ standard, such as `c++11` or `gnu++20`.
    pub standard: Option<String>,
    /// Each of nvcc's options that names cards, with its value.
    pub cards: Vec<String>,
    pub link_flags: Vec<String>,
    pub library_folders: Vec<PathBuf>,
    pub libraries: Vec<String>,
    pub c_compiler: Option<String>,
    pub cpp_compiler: Option<String>,
}

/// MATLAB hands its arguments to a shell, so scripts put quotes in them.
fn unquoted(text: &str) -> &str {
    let inside = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(text)
}

/// The tools run in another folder, so each path is made whole.
fn whole_path(text: &str) -> Result<PathBuf> {
    let path = match (unquoted(text).strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => unquoted(text).into(),
    };
    std::path::absolute(path).map_err(|_| error!(Argument, "{} is not a path.", quoted(text)))
}

/// nvcc starts its own tools through a shell, so it is given nothing that one would act on.
pub fn for_nvcc(word: &str) -> Result<String> {
    if !word.chars().all(|c| c.is_alphanumeric() || " _=,.+/:@%-".contains(c)) {
        fail!(Argument, "nvcc would pass {} to a shell. Give it in CXXFLAGS.", quoted(word));
    }
    Ok(word.into())
}

type Words<'a> = &'a mut dyn Iterator<Item = String>;

fn value_of(option: &str, rest: Words) -> Result<String> {
    rest.next().ok_or_else(|| error!(Argument, "{} needs a value.", quoted(option)))
}

impl Options {
    pub fn read(arguments: Vec<String>) -> Result<Self> {
        let mut options = Self::default();
        let mut rest = arguments.into_iter().filter(|argument| !argument.is_empty());
        while let Some(argument) = rest.next() {
            options.take(&argument, &mut rest)?;
        }
        let has = |language| options.files.iter().any(|file| file.1 == language);
        if options.files.is_empty() || (options.product == Product::Ptx && !has(Language::Cuda)) {
            fail!(Argument, "give a source file, such as 'kernel.cu'.");
        }
        options.is_optimised |= !options.is_debug;
        Ok(options)
    }

    fn take(&mut self, argument: &str, rest: Words) -> Result<()> {
        match argument {
            "-output" => self.output = Some(unquoted(&value_of(argument, rest)?).into()),
            "-outdir" => self.folder = whole_path(&value_of(argument, rest)?)?,
            "-v" => self.is_verbose = true,
            "-silent" => self.is_silent = true,
            "-g" => self.is_debug = true,
            "-G" => self.nvcc_flags.push("-G".into()),
            "-O" => self.is_optimised = true,
            "-largeArrayDims" | "-R2017b" => self.is_interleaved = false,
            "-R2018a" => self.is_interleaved = true,
            "-dynamic" => self.is_relocatable = true,
            "-ptx" => self.product = Product::Ptx,
            "-c" => self.product = Product::Objects,
            // The C++ compiler links every file.
            "-cxx" => {}
            "-f" => {
                let file = quoted(&value_of(argument, rest)?);
                console::print(&format!(
                    "{file} is not read: warpmex finds the compilers itself.\n"
                ));
            }
            "-compatibleArrayDims" => {
                fail!(Unsupported, "'-compatibleArrayDims' is not supported: mwSize has 64 bits.")
            }
            _ if self.take_common(argument, rest)? => {}
            _ if argument.starts_with('-') => {
                fail!(Argument, "{} is not an option. See help warpmex.mexcuda.", quoted(argument))
            }
            _ => match argument.split_once('=') {
                Some((name, value)) if !Path::new(argument).exists() => self.set(name, value)?,
                _ => self.add_files(argument)?,
            },
        }
        Ok(())
    }

    /// Takes an option that every compiler has, and tells whether it was one.
    fn take_common(&mut self, word: &str, rest: Words) -> Result<bool> {
        let Some((letter @ ("-I" | "-D" | "-U" | "-L" | "-l"), value)) = word.split_at_checked(2)
        else {
            return Ok(false);
        };
        let value = if value.is_empty() { value_of(word, rest)? } else { value.into() };
        match letter {
            "-I" => self.preprocessor.push(format!("-I{}", whole_path(&value)?.display())),
            "-L" => self.library_folders.push(whole_path(&value)?),
            "-l" => self.libraries.push(unquoted(&value).into()),
            _ => self.preprocessor.push(format!("{letter}{value}")),
        }
        Ok(true)
    }

    /// `NAME=VALUE`, where `$NAME` stands for the flags that are there anyway.
    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let words = shlex::split(unquoted(value))
            .ok_or_else(|| error!(Argument, "a quote in {} is not closed.", quoted(name)))?;
        let rest = &mut words.into_iter().filter(|word| !word.starts_with('$'));
        match name {
            "CC" => self.c_compiler = Some(unquoted(value).into()),
            "CXX" | "GCC" => self.cpp_compiler = Some(for_nvcc(unquoted(value))?),
            "CFLAGS" | "COPTIMFLAGS" | "CDEBUGFLAGS" => self.c_flags.extend(rest),
            // MATLAB hands these to nvcc, so scripts put its options there.
            "CXXFLAGS" | "CXXOPTIMFLAGS" | "CXXDEBUGFLAGS" => {
                while let Some(word) = rest.next() {
                    if !self.take_nvcc_option(&word, rest)? {
                        self.add_cpp_flag(&word);
                    }
                }
            }
            "NVCCFLAGS" | "NVCC_FLAGS" => {
                while let Some(word) = rest.next() {
                    if !self.take_nvcc_option(&word, rest)? && !self.take_common(&word, rest)? {
                        self.nvcc_flags.push(for_nvcc(&word)?);
                    }
                }
            }
            "LDFLAGS" | "LDOPTIMFLAGS" | "LDDEBUGFLAGS" | "LINKLIBS" | "CXXLIBS" | "DEFINES"
            | "INCLUDE" => {
                while let Some(word) = rest.next() {
                    if !self.take_common(&word, rest)? {
                        self.link_flags.push(word);
                    }
                }
            }
            // They are for Microsoft's compiler, and MATLAB ignores them on Linux too.
            "COMPFLAGS" | "OPTIMFLAGS" | "LINKFLAGS" => {}
            _ => fail!(Argument, "{} is not a variable. See help warpmex.mexcuda.", quoted(name)),
        }
        Ok(())
    }

    fn add_cpp_flag(&mut self, flag: &str) {
        match flag.strip_prefix("-std=").or((flag == "-ansi").then_some("c++98")) {
            Some(standard) => self.standard = Some(standard.into()),
            None => self.cpp_flags.push(flag.into()),
        }
    }

    /// Takes an option that is nvcc's own, and tells whether it was one.
    fn take_nvcc_option(&mut self, word: &str, rest: Words) -> Result<bool> {
        let (name, attached) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        let mut value = || attached.map_or_else(|| value_of(name, rest), |text| Ok(text.into()));
        match name.trim_start_matches('-') {
            "arch" | "gpu-architecture" | "code" | "gpu-code" | "gencode" | "generate-code" => {
                self.cards.push(format!("{name}={}", value()?.replace(r#"\""#, "\"")))
            }
            "Xcompiler" | "compiler-options" => {
                let flags = value()?;
                let flags = flags.split([',', ' ']).filter(|flag| !flag.is_empty());
                flags.for_each(|flag| self.add_cpp_flag(flag));
            }
            "std" => self.standard = Some(value()?),
            "rdc" | "relocatable-device-code" => self.is_relocatable = value()? == "true",
            "lineinfo" | "use_fast_math" | "expt-relaxed-constexpr" | "expt-extended-lambda" => {
                self.nvcc_flags.push(for_nvcc(word)?)
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// nvcc's option for the standard. It keeps its own C++17 in place of an older one, which Thrust refuses.
    pub fn cuda_standard(&self) -> Option<String> {
        let year = self.standard.as_deref()?.split_once("++2")?.1;
        Some(format!("-std=c++2{}", year.replace('a', "0")))
    }

    fn add_files(&mut self, argument: &str) -> Result<()> {
        let path = whole_path(argument)?;
        let pattern = glob::Pattern::escape(&path.to_string_lossy()).replace("[*]", "*");
        let found: Vec<PathBuf> = match path.is_file() {
            true => vec![path],
            false => glob::glob(&pattern).into_iter().flatten().flatten().collect(),
        };
        if found.is_empty() {
            fail!(Argument, "there is no file {}.", quoted(argument));
        }
        for path in found {
            let language = match path.extension().unwrap_or_default().to_str() {
                Some("cu") => Language::Cuda,
                Some("cpp" | "cc" | "cxx" | "C") => Language::Cpp,
                Some("c") => Language::C,
                Some("o" | "a" | "so") => Language::Built,
                _ => fail!(
                    Argument,
                    "{} is not a .cu, .cpp, .c, .o, .a or .so file.",
                    quoted(argument)
                ),
            };
            self.files.push((path, language));
        }
        Ok(())
    }

    /// Where the product of a source goes. `-output` names only a lone product.
    pub fn target(&self, source: &Path, extension: &str) -> Result<PathBuf> {
        let is_lone = self.product == Product::Mex || self.files.len() == 1;
        let stem = Path::new(source.file_stem().unwrap_or_default());
        let name = self.output.as_deref().filter(|_| is_lone).unwrap_or(stem).to_string_lossy();
        let name = name.strip_suffix(&format!(".{extension}")).unwrap_or(&name);
        whole_path(&self.folder.join(format!("{name}.{extension}")).to_string_lossy())
    }
}
