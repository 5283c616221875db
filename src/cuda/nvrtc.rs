//! NVRTC, the compiler that needs no toolkit.

use std::ffi::{CString, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use super::driver::version_text;
use super::vendor::{self, functions};
use crate::error::{Result, error, fail};
use crate::runtime::console;

type Program = *mut c_void;

functions!(Api {
    nvrtcVersion(*mut c_int, *mut c_int);
    nvrtcGetNumSupportedArchs(*mut c_int);
    nvrtcGetSupportedArchs(*mut c_int);
    nvrtcCreateProgram(*mut Program, *const c_char, *const c_char, c_int, *const *const c_char, *const *const c_char);
    nvrtcCompileProgram(Program, c_int, *const *const c_char);
    nvrtcDestroyProgram(*mut Program);
    nvrtcGetProgramLogSize(Program, *mut usize);
    nvrtcGetProgramLog(Program, *mut c_char);
    nvrtcGetCUBINSize(Program, *mut usize);
    nvrtcGetCUBIN(Program, *mut c_char);
    nvrtcGetPTXSize(Program, *mut usize);
    nvrtcGetPTX(Program, *mut c_char);
});

const PACKAGE: &str = "nvidia-cuda-nvrtc-cu12";

pub struct Compiler {
    api: Api,
    /// As the driver counts: 12090 is 12.9.
    pub version: usize,
    pub options: Vec<String>,
    /// PTX is for a card newer than the compiler; the driver finishes the job.
    emits_ptx: bool,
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
    /// The first NVRTC that suits both the driver and the card.
    pub fn find(driver_version: usize, architecture: usize) -> Result<Self> {
        let (mut through_ptx, mut unsuitable) = (None, None);
        for api in
            vendor::libraries("nvrtc", &[12, 13]).filter_map(|library| Api::bind(library, ""))
        {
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
        through_ptx.ok_or_else(|| error!(Device, "{problem}. {}", vendor::remedy(PACKAGE)))
    }

    fn new(api: Api, version: usize, target: usize, emits_ptx: bool) -> Self {
        let target =
            format!("--gpu-architecture={}_{target}", if emits_ptx { "compute" } else { "sm" });
        // With fused multiply-adds, results would depend on where fusion cut the graph.
        let mut options = vec![
            target,
            "--std=c++17".into(),
            "--fmad=false".into(),
            "--ptxas-options=-v".into(),
            "-w".into(),
        ];
        if version >= 12090 {
            // We keep a cache of our own, and a hit in NVRTC's would leave the log empty.
            options.push("--no-cache".into());
        }
        Self { api, version, options, emits_ptx }
    }

    /// Returns the image. The compiler's log goes to `warpmex.lastlog`.
    pub fn compile(&self, source: &str) -> Result<Vec<u8>> {
        let text = |text: &str| {
            CString::new(text).map_err(|_| error!(Compile, "the source holds a NUL character."))
        };
        let options = self.options.iter().map(|option| text(option)).collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        let (api, source, mut program) = (&self.api, text(source)?, null_mut());
        // SAFETY: the strings outlive the calls, each buffer has the size that NVRTC gave, and
        // the program is destroyed once, last.
        let (status, log, image) = unsafe {
            let mut status = (api.nvrtcCreateProgram)(
                &mut program,
                source.as_ptr(),
                c"kernel.cu".as_ptr(),
                0,
                null(),
                null(),
            );
            if status == 0 {
                status =
                    (api.nvrtcCompileProgram)(program, pointers.len() as c_int, pointers.as_ptr());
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
            let log = read(api.nvrtcGetProgramLogSize, api.nvrtcGetProgramLog);
            let image = if self.emits_ptx {
                read(api.nvrtcGetPTXSize, api.nvrtcGetPTX)
            } else {
                read(api.nvrtcGetCUBINSize, api.nvrtcGetCUBIN)
            };
            (api.nvrtcDestroyProgram)(&mut program);
            (status, log, image)
        };
        let log = String::from_utf8_lossy(&log).trim_end_matches('\0').to_owned();
        let first_error: String = log
            .lines()
            .find(|line| line.contains("error"))
            .unwrap_or("")
            .chars()
            .take(200)
            .collect();
        console::set_log(log);
        if status != 0 || image.is_empty() {
            fail!(
                Compile,
                "NVRTC failed with status {status}. {first_error}\nwarpmex.lastlog() has the whole log."
            );
        }
        Ok(image)
    }
}
