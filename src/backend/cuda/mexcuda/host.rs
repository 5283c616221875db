//! What a MEX file needs of the running Octave or MATLAB.

use std::ffi::CStr;
use std::path::PathBuf;

use crate::error::{Result, fail};

const FORWARDING: &str = "#include \"mex.h\"\n";
/// Headers that only MATLAB has, and a `mex.h` that is more like MATLAB's.
const OCTAVE_SUPPORT: [(&str, &str); 3] = [
    ("include/mex.h", include_str!("../../../../mex/cuda/octave_mex.h")),
    ("include/matrix.h", FORWARDING),
    ("include/tmwtypes.h", FORWARDING),
];

pub struct Host {
    /// `matlabroot()`.
    pub root: PathBuf,
    /// `None` for MATLAB.
    pub octave_version: Option<String>,
    /// `mexext()`.
    pub extension: String,
}

/// The loaded library that defines a function.
#[cfg(unix)]
fn home_of(function: &CStr) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;
    // SAFETY: all zeros is a valid `Dl_info`, and on success its name is a C string.
    unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        (libc::dladdr(crate::abi::symbols::find(function), &mut found) != 0)
            .then(|| std::ffi::OsStr::from_bytes(CStr::from_ptr(found.dli_fname).to_bytes()).into())
    }
}

#[cfg(not(unix))]
fn home_of(_: &CStr) -> Option<PathBuf> {
    None
}

impl Host {
    /// The folder of its `mex.h`. A build knows it as `host`.
    pub(super) fn headers(&self) -> Result<PathBuf> {
        let folder = self.root.join(match &self.octave_version {
            Some(version) => format!("include/octave-{version}/octave"),
            None => "extern/include".into(),
        });
        if !folder.join("mex.h").is_file() {
            fail!(
                Compile,
                "mex.h is not in {}. For Octave, install its headers, such as the package octave-dev.",
                folder.display()
            );
        }
        Ok(folder)
    }

    pub(super) fn support(&self) -> &'static [(&'static str, &'static str)] {
        if self.octave_version.is_some() { &OCTAVE_SUPPORT } else { &[] }
    }

    pub(super) fn flags(&self, is_interleaved: bool) -> Vec<String> {
        let own: &[&str] = match (&self.octave_version, is_interleaved) {
            (Some(_), true) => &["-DMX_HAS_INTERLEAVED_COMPLEX=1"],
            (Some(_), false) => &[],
            (None, true) => &["-Ihost", "-DMATLAB_DEFAULT_RELEASE=R2018a", "-DUSE_MEX_CMD"],
            (None, false) => &["-Ihost", "-DMATLAB_DEFAULT_RELEASE=R2017b", "-DUSE_MEX_CMD"],
        };
        let common = ["-Iinclude", "-DMATLAB_MEX_FILE", "-DMX_COMPAT_64", "-D_GNU_SOURCE"];
        common.iter().chain(own).map(|&flag| flag.into()).collect()
    }

    /// MATLAB's file that tells it which of its interfaces a MEX file uses.
    pub(super) fn version_source(&self) -> Option<PathBuf> {
        Some(self.root.join("extern/version/c_mexapi_version.c")).filter(|file| file.is_file())
    }

    /// With these the linker can tell a missing function, which would else show only at the first call.
    pub(super) fn libraries(&self) -> impl Iterator<Item = PathBuf> {
        let functions =
            [c"mxGetData", c"mexPrintf", c"utIsInterruptPending", c"octave_interrupt_state"];
        functions.into_iter().filter_map(home_of)
    }
}
