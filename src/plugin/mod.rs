//! Write a MEX function in safe Rust. `docs/plugins.md` is the guide, and `examples/plugin` a
//! crate to copy.
//!
//! A plugin links no engine and no host: it finds the loaded warpmex when it is first called, so
//! one build serves Octave and MATLAB, and arrays cross with no copy.

mod device;
mod element;
#[doc(hidden)]
pub mod entry;
mod input;
mod kernel;
mod output;

use std::fmt;

pub use anyhow::{self, Result};
pub use num_complex::{Complex, Complex32, Complex64};

pub use self::device::{DeviceArray, Dimension, Value};
pub use self::element::Element;
pub use self::input::{Fields, FromInput, Input, View};
pub use self::kernel::{Argument, Kernel, KernelInfo, Launch};
pub use self::output::Output;
use crate::abi::c_text;
use crate::abi::shim::wm_request;

/// Makes a `fn(&Call) -> Result<Vec<Output>>` the crate's MEX function.
#[macro_export]
macro_rules! mex_function {
    ($function:path) => {
        const _: () = {
            assert!(
                !$crate::plugin::entry::HAS_ENGINE,
                "a plugin needs `default-features = false` on its warpmex dependency"
            );
            assert!(
                cfg!(panic = "unwind"),
                "with `panic = \"abort\"`, an error would end the host"
            );

            #[unsafe(no_mangle)]
            static __octave_mex_soversion__: i32 = 1;
            #[unsafe(no_mangle)]
            static __mx_has_interleaved_complex__: i32 = 1;

            #[unsafe(no_mangle)]
            extern "C" fn mexfilerequiredapiversion(release: &mut u32, api: &mut u32) {
                (*release, *api) = (0x2018a, 0x0800_0000);
            }

            #[unsafe(no_mangle)]
            unsafe extern "C-unwind" fn mexFunction(
                output_count: ::std::ffi::c_int,
                outputs: *mut *mut ::std::ffi::c_void,
                input_count: ::std::ffi::c_int,
                inputs: *const *mut ::std::ffi::c_void,
            ) {
                // SAFETY: these are the host's own arguments.
                unsafe {
                    $crate::plugin::entry::run(
                        output_count,
                        outputs,
                        input_count,
                        inputs,
                        $function,
                    )
                }
            }
        };
    };
}

/// An error with the identifier that the host will see. Any other error is `warpmex:plugin`.
#[derive(Clone, Debug)]
pub struct Error {
    identifier: String,
    message: String,
}

impl Error {
    /// `identifier` is such as `"mytool:input"`. The host gets 63 bytes of it, and 2,047 of the message.
    pub fn new(identifier: impl Into<String>, message: impl Into<String>) -> Self {
        Self { identifier: identifier.into(), message: message.into() }
    }

    pub fn identifier(&self) -> &str {
        &self.identifier
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

const INTERRUPTED: &str = "warpmex:interrupted";

/// One call from the host.
pub struct Call<'a> {
    inputs: Vec<Input<'a>>,
    output_count: usize,
}

impl<'a> Call<'a> {
    /// # Safety
    /// The request is the shim's.
    unsafe fn new(request: &'a wm_request, output_count: usize) -> Self {
        // SAFETY: promised by the caller.
        let inputs = unsafe { Input::list(request.inputs, request.input_count, request.is_matlab) };
        Self { inputs, output_count }
    }

    /// The argument at a place from 0, as any [`FromInput`] type.
    pub fn input<T: FromInput<'a>>(&self, place: usize) -> Result<T> {
        let context = || format!("argument {}", place + 1);
        let missing = || Error::new("warpmex:argument", format!("{} is missing.", context()));
        anyhow::Context::with_context(self.inputs.get(place).ok_or_else(missing)?.get(), context)
    }

    /// Every argument.
    pub fn inputs(&self) -> &[Input<'a>] {
        &self.inputs
    }

    /// The host's `nargout`.
    pub fn output_count(&self) -> usize {
        self.output_count
    }

    /// Shows text on the host's console when the call ends, even if it fails.
    pub fn print(&self, text: impl fmt::Display) {
        self.warn("", text);
    }

    /// Gives a host warning when the call ends, in order with what was printed.
    pub fn warn(&self, identifier: &str, text: impl fmt::Display) {
        if let Ok(table) = entry::table() {
            // SAFETY: both are C strings.
            unsafe {
                (table.notify)(c_text(identifier).as_ptr(), c_text(&text.to_string()).as_ptr())
            };
        }
    }

    /// Fails if the user has pressed Ctrl-C. Returned with `?`, that is a real interrupt.
    pub fn check_interrupt(&self) -> Result<()> {
        anyhow::ensure!(!(entry::table()?.interrupted)(), Error::new(INTERRUPTED, "interrupted."));
        Ok(())
    }
}
