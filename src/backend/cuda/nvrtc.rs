//! NVRTC, the compiler that needs no toolkit.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use super::diagnostics;
use super::disk_cache::DiskCache;
use super::driver::version_text;
use super::vendor::{self, functions};
use crate::error::{Result, error};
use crate::ir::fingerprint;
use crate::runtime::console;
use crate::runtime::counters::COMPILATIONS;

type Program = *mut c_void;

functions!(Api {
    nvrtcVersion(*mut c_int, *mut c_int);
    nvrtcGetNumSupportedArchs(*mut c_int);
    nvrtcGetSupportedArchs(*mut c_int);
    nvrtcCreateProgram(*mut Program, *const c_char, *const c_char, c_int, *const *const c_char, *const *const c_char);
    nvrtcCompileProgram(Program, c_int, *const *const c_char);
    nvrtcAddNameExpression(Program, *const c_char);
    nvrtcGetLoweredName(Program, *const c_char, *mut *const c_char);
    nvrtcDestroyProgram(*mut Program);
    nvrtcGetProgramLogSize(Program, *mut usize);
    nvrtcGetProgramLog(Program, *mut c_char);
    nvrtcGetCUBINSize(Program, *mut usize);
    nvrtcGetCUBIN(Program, *mut c_char);
    nvrtcGetPTXSize(Program, *mut usize);
    nvrtcGetPTX(Program, *mut c_char);
});

#[derive(Hash)]
pub struct Job {
    pub source: String,
    /// What diagnostics call the source.
    pub file: String,
    pub empty_headers: &'static [&'static str],
    pub options: Vec<String>,
    /// C++ expressions whose mangled names are wanted.
    pub names: Vec<String>,
    pub cacheable: bool,
}

pub struct Output {
    pub image: Vec<u8>,
    pub names: Vec<String>,
    log: String,
}

impl Output {
    fn to_bytes(&self) -> Vec<u8> {
        [self.names.join("\n").as_bytes(), self.log.as_bytes(), &self.image].join(&0)
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let [names, log, image] = bytes.splitn(3, |&byte| byte == 0).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            image: image.into(),
            names: str::from_utf8(names).ok()?.lines().map(Into::into).collect(),
            log: str::from_utf8(log).ok()?.into(),
        })
    }

    pub fn registers(&self, entry: &str) -> Option<usize> {
        diagnostics::figure(&self.log, entry, " registers")
    }

    pub fn spill_bytes(&self, entry: &str) -> Option<usize> {
        diagnostics::figure(&self.log, entry, " bytes spill stores")
    }
}

pub struct Compiler {
    api: Api,
    /// As the driver counts: 12090 is 12.9.
    pub version: usize,
    options: Vec<String>,
    pub disk_cache: Option<DiskCache>,
    /// PTX is for a card newer than the compiler; the driver finishes the job.
    pub emits_ptx: bool,
}

impl Api {
    fn version_and_architectures(&self) -> (usize, Vec<usize>) {
        let (mut major, mut minor, mut count) = (0, 0, 0);
        // SAFETY: the pointers are to locals, and the list has the length that NVRTC gave.
        unsafe {
            (self.nvrtcVersion)(&mut major, &mut minor);
            (self.nvrtcGetNumSupportedArchs)(&mut count);
            let mut list = vec![0; count as usize];
            (self.nvrtcGetSupportedArchs)(list.as_mut_ptr());
            (
                (1000 * major + 10 * minor) as usize,
                list.into_iter().map(|architecture| architecture as usize).collect(),
            )
        }
    }
}

impl Compiler {
    /// With no GPU, source is still compiled for this card, so that it can be checked anywhere.
    pub const OFFLINE_ARCHITECTURE: usize = 90;

    /// The first NVRTC that suits both the driver and the card.
    pub fn find(driver_version: usize, architecture: usize) -> Result<Self> {
        let (mut through_ptx, mut unsuitable) = (None, None);
        for api in vendor::NVRTC.copies(&[0, 1]).filter_map(|library| Api::bind(library, "")) {
            let (version, known) = api.version_and_architectures();
            match known.into_iter().filter(|&known| known <= architecture).max() {
                _ if version / 1000 > driver_version / 1000 => {
                    unsuitable = Some((version, "is too new for the driver"))
                }
                Some(target) if target == architecture => {
                    return Ok(Self::new(api, version, target, false));
                }
                Some(target) if version <= driver_version => {
                    _ = through_ptx.get_or_insert(Self::new(api, version, target, true))
                }
                _ => unsuitable = Some((version, "does not know this card")),
            }
        }
        let problem = match unsuitable {
            Some((version, problem)) => format!("NVRTC {} {problem}", version_text(version)),
            None => "NVRTC, the CUDA run-time compiler, was not found".into(),
        };
        through_ptx.ok_or_else(|| error!(Device, "{problem}. {}", vendor::remedy("")))
    }

    fn new(api: Api, version: usize, target: usize, emits_ptx: bool) -> Self {
        let target =
            format!("--gpu-architecture={}_{target}", if emits_ptx { "compute" } else { "sm" });
        let mut options = vec![target, "--std=c++17".into(), "--ptxas-options=-v".into()];
        if version >= 12090 {
            // We keep a cache of our own, and a hit in NVRTC's would leave the log empty.
            options.push("--no-cache".into());
        }
        Self { api, version, options, disk_cache: DiskCache::open().ok(), emits_ptx }
    }

    /// The compiler's log goes to `warpmex.lastlog`.
    pub fn compile(&self, job: &Job) -> Result<Output> {
        let key = fingerprint(&(job, &self.options, self.version));
        let cache = self.disk_cache.as_ref().filter(|_| job.cacheable);
        if let Some(output) = cache.and_then(|cache| Output::from_bytes(&cache.read(key)?)) {
            return Ok(output);
        }
        COMPILATIONS.add(1);
        let (status, output) = self.run(job)?;
        console::set_log(output.log.clone());
        if status != 0 || output.image.is_empty() {
            return Err(diagnostics::first_error(&output.log, status));
        }
        _ = cache.map(|cache| cache.write(key, &output.to_bytes()));
        Ok(output)
    }

    fn run(&self, job: &Job) -> Result<(c_int, Output)> {
        fn text(text: &(impl AsRef<str> + ?Sized)) -> Result<CString> {
            CString::new(text.as_ref())
                .map_err(|_| error!(Compile, "an option holds a NUL character."))
        }
        let pointers =
            |texts: &[CString]| texts.iter().map(|text| text.as_ptr()).collect::<Vec<_>>();
        // NVRTC refuses an option that is given twice, and the user's own wins.
        let is_ours = |ours: &&String| {
            !(ours.starts_with("--std")
                && job
                    .options
                    .iter()
                    .any(|option| option.trim_start_matches('-').starts_with("std")))
        };
        let options = self
            .options
            .iter()
            .filter(is_ours)
            .chain(&job.options)
            .map(text)
            .collect::<Result<Vec<_>>>()?;
        let headers = job.empty_headers.iter().map(text).collect::<Result<Vec<_>>>()?;
        let names = job.names.iter().map(text).collect::<Result<Vec<_>>>()?;
        let (api, source, file, mut program) =
            (&self.api, text(&job.source)?, text(&job.file)?, null_mut());
        // SAFETY: the strings outlive the calls, each buffer has the size that NVRTC gave, and
        // the program is destroyed once, last.
        unsafe {
            let empty = vec![c"".as_ptr(); headers.len()];
            let mut status = (api.nvrtcCreateProgram)(
                &mut program,
                source.as_ptr(),
                file.as_ptr(),
                headers.len() as c_int,
                empty.as_ptr(),
                pointers(&headers).as_ptr(),
            );
            for name in &names {
                status = status.max((api.nvrtcAddNameExpression)(program, name.as_ptr()));
            }
            if status == 0 {
                status = (api.nvrtcCompileProgram)(
                    program,
                    options.len() as c_int,
                    pointers(&options).as_ptr(),
                );
            }
            let read =
                |size_of: unsafe extern "C" fn(Program, *mut usize) -> c_int,
                 get: unsafe extern "C" fn(Program, *mut c_char) -> c_int| {
                    let mut size = 0;
                    size_of(program, &mut size);
                    let mut bytes = vec![0u8; size];
                    if size > 0 && get(program, bytes.as_mut_ptr().cast()) == 0 {
                        bytes
                    } else {
                        Vec::new()
                    }
                };
            let mangled = |name: &CString| {
                let mut found = null();
                (api.nvrtcGetLoweredName)(program, name.as_ptr(), &mut found);
                if found.is_null() {
                    String::new()
                } else {
                    CStr::from_ptr(found).to_string_lossy().into()
                }
            };
            let output = Output {
                image: if self.emits_ptx {
                    read(api.nvrtcGetPTXSize, api.nvrtcGetPTX)
                } else {
                    read(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
                },
                names: names.iter().map(mangled).collect(),
                log: String::from_utf8_lossy(&read(
                    api.nvrtcGetProgramLogSize,
                    api.nvrtcGetProgramLog,
                ))
                .replace('\0', ""),
            };
            (api.nvrtcDestroyProgram)(&mut program);
            Ok((status, output))
        }
    }
}
