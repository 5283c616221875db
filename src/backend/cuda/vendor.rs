//! Finds NVIDIA's run-time libraries, from CUDA 12 or 13, wherever users have them.

use std::env;
use std::path::{Path, PathBuf};

use libloading::Library;

use crate::error::{Result, error, fail};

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

pub struct Product {
    pub name: &'static str,
    /// Its own version numbers under CUDA 12 and 13.
    versions: [usize; 2],
    out_of_memory: i32,
}

pub const NVRTC: Product = Product { name: "NVRTC", versions: [12, 13], out_of_memory: 1 };
pub const CUBLAS: Product = Product { name: "cuBLAS", versions: [12, 13], out_of_memory: 3 };
pub const CUFFT: Product = Product { name: "cuFFT", versions: [11, 12], out_of_memory: 2 };
pub const CUSOLVER: Product = Product { name: "cuSOLVER", versions: [11, 12], out_of_memory: 2 };

impl Product {
    fn file(&self, version: usize) -> String {
        match self.name.to_lowercase() {
            stem if !cfg!(windows) => format!("lib{stem}.so.{version}"),
            stem if stem == "nvrtc" => format!("nvrtc64_{version}0_0.dll"),
            stem => format!("{stem}64_{version}.dll"),
        }
    }

    /// Opens, one at a time, each copy that can be found, of CUDA 12 (0) or 13 (1) as listed.
    pub fn copies(&self, generations: &[usize]) -> impl Iterator<Item = Library> {
        let paths = folders().into_iter().flat_map(move |folder| {
            generations.iter().map(move |&k| folder.join(self.file(self.versions[k])))
        });
        paths.filter_map(|path| open(&path).inspect(|_| open_builtins(&path)))
    }

    pub fn check(&self, status: i32) -> Result<()> {
        match status {
            0 => Ok(()),
            _ if status == self.out_of_memory => fail!(
                OutOfMemory,
                "{} found no memory to work in. Clear some arrays and try again.",
                self.name
            ),
            _ => fail!(Device, "{} failed with status {status}.", self.name),
        }
    }
}

/// Where `warpmex.fetch` puts the libraries.
pub fn fetched_folder() -> Option<PathBuf> {
    Some(dirs::data_local_dir()?.join("warpmex"))
}

fn folders() -> Vec<PathBuf> {
    if let Some(setting) = env::var_os(SETTING) {
        return env::split_paths(&setting).collect();
    }
    let variable = |name| env::var_os(name).map(PathBuf::from);
    // The MEX file is in @warpArray/private.
    let installation = process_path::get_dylib_path()
        .and_then(|file| Some(file.canonicalize().ok()?.ancestors().nth(3)?.to_owned()));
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
    let searches = [(installation, "nvidia/*/"), (fetched_folder(), "*/nvidia/*/")]
        .into_iter()
        .chain(toolkits.map(|root| (root, "")))
        .chain(pythons.map(|root| (root, "lib/python3*/site-packages/nvidia/*/")));
    let last = if cfg!(windows) { "bin/**" } else { "lib*" };
    let matches = |(root, pattern): (Option<PathBuf>, &str)| {
        let root = glob::Pattern::escape(root?.to_str()?.trim_start_matches(r"\\?\"));
        let own = cfg!(windows).then(|| glob::glob(&format!("{root}/{pattern}bin")).ok()).flatten();
        Some(own.into_iter().chain(glob::glob(&format!("{root}/{pattern}{last}")).ok()).flatten())
    };
    // The empty folder leaves a bare name, for the system's own search.
    searches.filter_map(matches).flatten().flatten().chain([PathBuf::new()]).collect()
}

fn open(path: &Path) -> Option<Library> {
    #[cfg(windows)]
    if path.is_absolute() {
        use libloading::os::windows::{LOAD_WITH_ALTERED_SEARCH_PATH, Library};
        // SAFETY: as below. The flag finds what it depends on beside it.
        return unsafe { Library::load_with_flags(path, LOAD_WITH_ALTERED_SEARCH_PATH) }
            .ok()
            .map(Into::into);
    }
    // SAFETY: NVIDIA's libraries, from places that the user controls.
    unsafe { Library::new(path) }.ok()
}

/// NVRTC loads its builtins by bare name, and some wheels' copies do not look beside themselves.
/// Once they are loaded, the name is enough.
fn open_builtins(library: &Path) {
    let pattern = glob::Pattern::escape(&library.to_string_lossy());
    let pattern = pattern
        .replace("nvrtc.so.", "nvrtc-builtins.so.")
        .replace("nvrtc64_", "nvrtc-builtins64_")
        .replace("0_0.dll", "");
    if library.is_absolute() && pattern.contains("nvrtc-builtins") {
        glob::glob(&(pattern + "*"))
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|path| open(&path))
            .for_each(std::mem::forget);
    }
}

/// How to get a library that is missing.
pub fn remedy(argument: &str) -> String {
    format!("warpmex.fetch({argument}) gets it with pip install; or set {SETTING} to its folder.")
}

/// The newest copy that the driver can run and that `bind` takes.
pub fn find<T>(
    product: &Product,
    driver_version: usize,
    bind: impl FnMut(Library) -> Option<T>,
) -> Result<T> {
    let generations: &[usize] = if driver_version >= 13000 { &[1, 0] } else { &[0] };
    product
        .copies(generations)
        .find_map(bind)
        .ok_or_else(|| error!(Device, "{} was not found. {}", product.name, remedy("'all'")))
}
