//! Users' CUDA kernels.

use std::ffi::c_char;
use std::sync::Arc;

use super::{dtype_of, list, optional_text, required, status, text};
use crate::abi::types::*;
use crate::engine::{Array, Geometry, Recipe, UserKernel};
use crate::error::{Result, fail};
use crate::session::Session;
use crate::types::Scalar;

fn find(session: &Session, kernel: warpmex_kernel) -> Result<Arc<UserKernel>> {
    if kernel == 0 {
        fail!(Argument, "a kernel's handle is 0.");
    }
    session.handles.kernel(session.handles.numbered(kernel))
}

fn geometry(launch: &warpmex_launch) -> Geometry {
    let filled = |[x, y, z]: [usize; 3]| [x, y.max(1), z.max(1)];
    Geometry {
        extent: filled(launch.extent),
        block: (launch.block != [0; 3]).then(|| filled(launch.block)),
        shared_bytes: launch.shared_bytes,
        shared_per_thread: launch.shared_bytes_per_thread,
    }
}

/// Compiles CUDA C++, given as text or as the path of a file. `name` may be a template instance,
/// or null if there is one kernel. The options are NVRTC's, such as "-DTILE=16" and "-Ifolder".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_kernel_compile(
    source: *const c_char,
    name: *const c_char,
    option_count: usize,
    options: *const *const c_char,
    result: Option<&mut warpmex_kernel>,
) -> warpmex_status {
    status(|session| {
        let result = required(result, "result")?;
        // SAFETY: see the parent module's comment.
        let recipe = unsafe {
            Recipe {
                source: text(source, "source")?.into(),
                name: optional_text(name, "name")?.unwrap_or("").into(),
                prototype: None,
                options: list(option_count, options, "options")?
                    .iter()
                    .map(|&option| text(option, "options").map(Into::into))
                    .collect::<Result<_>>()?,
            }
        };
        let kernel = session.engine()?.compile_kernel(recipe)?;
        *result = session.handles.add_kernel(kernel)[2];
        Ok(())
    })
}

/// What a kernel needs, and how `launch` would run; null stands for 2^20 threads.
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_kernel_describe(
    kernel: warpmex_kernel,
    launch: Option<&warpmex_launch>,
    info: Option<&mut warpmex_kernel_info>,
) -> warpmex_status {
    status(|session| {
        let (kernel, info, engine) =
            (find(session, kernel)?, required(info, "info")?, session.engine()?);
        let found = engine.explain_kernel(&kernel, launch.map(geometry))?;
        *info = warpmex_kernel_info {
            registers: found.registers,
            spill_bytes: found.spill_bytes.unwrap_or(0),
            local_bytes: found.local_bytes,
            shared_bytes: found.shared_bytes,
            max_threads_per_block: engine.largest_block(&kernel),
            threads_per_block: found.block,
            blocks: found.grid,
            occupancy: found.occupancy,
        };
        Ok(())
    })
}

/// Checks the arguments, runs a kernel and waits for it. On success, each handle that was passed
/// for a pointer that is not const names what the kernel wrote; no other handle's value changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_kernel_launch(
    kernel: warpmex_kernel,
    launch: Option<&warpmex_launch>,
    count: usize,
    arguments: *const warpmex_argument,
) -> warpmex_status {
    status(|session| {
        let (kernel, geometry) = (find(session, kernel)?, geometry(required(launch, "launch")?));
        // SAFETY: see the parent module's comment.
        let arguments = unsafe { list(count, arguments, "arguments") }?;
        let array = |argument: &warpmex_argument| {
            if argument.array != 0 || argument.value.is_null() {
                return session.array(argument.array);
            }
            let dtype = dtype_of(argument.element)?;
            // SAFETY: as above.
            Ok(Array::scalar(Scalar::read(dtype, unsafe {
                list(dtype.bytes(), argument.value.cast(), "value")
            }?)))
        };
        let arrays = arguments.iter().map(array).collect::<Result<Vec<_>>>()?;
        let outputs = session
            .engine()?
            .launch(&kernel, &geometry, &arrays, true)
            .map_err(|error| error.within(&kernel.name))?;
        let written =
            arguments.iter().zip(&kernel.parameters).filter(|(_, parameter)| parameter.written);
        for ((argument, _), output) in written.zip(outputs) {
            session.handles.replace(session.handles.numbered(argument.array), output);
        }
        Ok(())
    })
}

/// Sets a `__constant__` variable of the kernel's source, converting to the variable's type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn warpmex_kernel_set_constant(
    kernel: warpmex_kernel,
    name: *const c_char,
    values: warpmex_array,
) -> warpmex_status {
    status(|session| {
        let (kernel, values) = (find(session, kernel)?, session.array(values)?);
        // SAFETY: see the parent module's comment.
        session.engine()?.set_constant(&kernel, unsafe { text(name, "name") }?, &values)
    })
}

/// Frees a kernel.
#[unsafe(no_mangle)]
pub extern "C" fn warpmex_kernel_free(kernel: warpmex_kernel) -> warpmex_status {
    status(|session| {
        find(session, kernel).map(|_| session.handles.remove(session.handles.numbered(kernel)))
    })
}
