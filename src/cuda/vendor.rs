//! Finds NVIDIA's run-time libraries, from CUDA 12 or 13, wherever users have them.

use std::env;
use std::path::{Path, PathBuf};

use libloading::Library;

use super::driver::Context;
use crate::error::{Result, fail};

/// Folders to search, separated as in `PATH`. If it is set, no others are.
const SETTING: &str = "WARPMEX_CUDA_LIBS";

/// Declares a struct of a library's functions, each of which returns a status code.
macro_rules! functions {
    ($api:ident { $($name:ident($($parameter:ty),*);)* }) => {
        #[allow(non_snake_case)]
        struct $api {
            _library: libloading::Library,
            $($name: unsafe extern "C" fn($($parameter),*) -> std::ffi::c_int,)*
        }

        impl $api {
            /// `letter` takes the place of TYPE in a name.
            fn bind(library: libloading::Library, letter: &str) -> Option<Self> {
                // SAFETY: the signatures follow NVIDIA's headers, and the library lives beside them.
                unsafe { Some(Self { $($name: *library.get(stringify!($name).replace("TYPE", letter).as_bytes()).ok()?,)* _library: library }) }
            }
        }
    };
}

pub(super) use functions;

/// The folder that `addpath` was given: the MEX file is in its `@warpArray/private`.
fn installation() -> Option<PathBuf> {
    // SAFETY: `dladdr` fills the struct, and its file name lives as long as this library.
    let file = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(installation as *const libc::c_void, &mut info) != 0)
            .then(|| std::ffi::CStr::from_ptr(info.dli_fname))?
    };
    Some(Path::new(file.to_str().ok()?).canonicalize().ok()?.ancestors().nth(3)?.into())
}

fn folders() -> Vec<PathBuf> {
    if let Some(setting) = env::var_os(SETTING) {
        return env::split_paths(&setting).collect();
    }
    let variable = |name| env::var_os(name).map(PathBuf::from);
    let toolkits = [
        variable("CUDA_PATH"),
        variable("CUDA_HOME"),
        variable("CONDA_PREFIX"),
        Some("/usr/local/cuda".into()),
    ];
    let pythons = [
        variable("VIRTUAL_ENV"),
        variable("CONDA_PREFIX"),
        dirs::home_dir().map(|home| home.join(".local")),
    ];
    let searches = (installation().into_iter().map(|root| (root, "nvidia/*/lib")))
        .chain(toolkits.into_iter().flatten().map(|root| (root, "lib*")))
        .chain(
            pythons
                .into_iter()
                .flatten()
                .map(|root| (root, "lib/python3*/site-packages/nvidia/*/lib")),
        );
    let matches = |(root, pattern): (PathBuf, &str)| {
        glob::glob(&format!("{}/{pattern}", glob::Pattern::escape(root.to_str()?))).ok()
    };
    // The empty folder leaves a bare name, for the system's own search.
    searches.filter_map(matches).flatten().flatten().chain([PathBuf::new()]).collect()
}

/// Opens, one at a time, each copy of `lib<stem>.so.<version>` that can be found.
pub fn libraries(stem: &str, versions: &[usize]) -> impl Iterator<Item = Library> {
    let paths = folders().into_iter().flat_map(move |folder| {
        versions.iter().map(move |version| folder.join(format!("lib{stem}.so.{version}")))
    });
    paths.filter_map(|path| open(&path).inspect(|_| open_companions(&path)))
}

fn open(path: &Path) -> Option<Library> {
    // SAFETY: NVIDIA's libraries, from places that the user controls.
    unsafe { Library::new(path) }.ok()
}

/// NVRTC loads `libnvrtc-builtins` by bare name, and some wheels' copies do not look beside
/// themselves. Once it is loaded, the name is enough.
fn open_companions(library: &Path) {
    let pattern =
        glob::Pattern::escape(&library.to_string_lossy()).replace(".so.", "-builtins.so.") + ".*";
    if library.is_absolute() {
        glob::glob(&pattern)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|path| open(&path))
            .for_each(std::mem::forget);
    }
}

/// How to get a library that is missing.
pub fn remedy(package: &str) -> String {
    format!("Run 'pip install --user {package}', or set {SETTING} to its folder.")
}

/// A library's own version numbers under CUDA 12 and 13, newest first, less any too new for the driver.
pub fn versions(context: &Context, [for_12, for_13]: [usize; 2]) -> Vec<usize> {
    if context.driver_version >= 13000 { vec![for_13, for_12] } else { vec![for_12] }
}

pub fn check(library: &str, status: i32, out_of_memory: i32) -> Result<()> {
    match status {
        0 => Ok(()),
        _ if status == out_of_memory => fail!(
            OutOfMemory,
            "{library} found no memory to work in. Clear some arrays and try again."
        ),
        _ => fail!(Device, "{library} failed with status {status}."),
    }
}
