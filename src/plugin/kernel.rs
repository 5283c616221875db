//! CUDA kernels, with planned launches.

use std::ffi::CString;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

use super::device::{DeviceArray, check};
use super::element::Element;
use super::entry::table;
use crate::abi::c_text;
use crate::abi::types::*;

/// A kernel's registers, spills and shared memory, and a launch's block and occupancy.
pub type KernelInfo = warpmex_kernel_info;

/// An argument of a kernel. `into()` makes one from an [`Element`], from a `usize`, from
/// `&DeviceArray`, whose value stays, and from `&mut DeviceArray`, which takes what the kernel writes.
pub struct Argument<'a> {
    source: Source,
    borrowed: PhantomData<&'a DeviceArray>,
}

enum Source {
    Read(warpmex_array),
    Written(warpmex_array),
    Value(warpmex_type, [u64; 2]),
}

impl<'a> From<&'a DeviceArray> for Argument<'a> {
    fn from(array: &'a DeviceArray) -> Self {
        Self { source: Source::Read(array.handle()), borrowed: PhantomData }
    }
}

impl<'a> From<&'a mut DeviceArray> for Argument<'a> {
    fn from(array: &'a mut DeviceArray) -> Self {
        Self { source: Source::Written(array.handle()), borrowed: PhantomData }
    }
}

impl<T: Element> From<T> for Argument<'_> {
    fn from(value: T) -> Self {
        let mut words = [0u64; 2];
        // SAFETY: no element is larger, or more aligned, than the words.
        unsafe { words.as_mut_ptr().cast::<T>().write(value) };
        Self { source: Source::Value(T::CODE, words), borrowed: PhantomData }
    }
}

impl From<usize> for Argument<'_> {
    fn from(count: usize) -> Self {
        (count as u64).into()
    }
}

/// How to launch a kernel. A `usize` converts to a planned launch of so many threads.
#[derive(Clone, Copy, Debug)]
pub struct Launch(warpmex_launch);

impl Launch {
    /// Covers these threads with a planned block.
    pub fn threads(extent: [usize; 3]) -> Self {
        // C reads a 0 after the first place as 1.
        Self(warpmex_launch {
            extent: if extent.contains(&0) { [0; 3] } else { extent },
            ..Default::default()
        })
    }

    pub fn forced(grid: [usize; 3], block: [usize; 3]) -> Self {
        Self(warpmex_launch { block, ..Self::threads(grid).0 })
    }

    /// Dynamic shared memory: some for each block, and more for each of its threads.
    pub fn with_shared(self, shared_bytes: usize, shared_bytes_per_thread: usize) -> Self {
        Self(warpmex_launch { shared_bytes, shared_bytes_per_thread, ..self.0 })
    }
}

impl From<usize> for Launch {
    fn from(threads: usize) -> Self {
        Self::threads([threads, 1, 1])
    }
}

/// A CUDA kernel, meant for a `static`. It is compiled on first use, and again after a change of device.
pub struct Kernel<'a> {
    source: &'a str,
    name: &'a str,
    options: &'a [&'a str],
    handle: AtomicU64,
}

impl<'a> Kernel<'a> {
    pub const fn new(source: &'a str, name: &'a str) -> Self {
        Self::with_options(source, name, &[])
    }

    /// The options are NVRTC's, such as "-DTILE=16".
    pub const fn with_options(source: &'a str, name: &'a str, options: &'a [&'a str]) -> Self {
        Self { source, name, options, handle: AtomicU64::new(0) }
    }

    fn compiled(&self) -> Result<warpmex_kernel> {
        let mut handle = self.handle.load(Relaxed);
        let nothing = Launch::forced([1; 3], [1; 3]).0;
        let probe =
            (table()?.kernel_describe)(handle, Some(&nothing), Some(&mut KernelInfo::default()));
        if handle == 0 || probe == WARPMEX_ERROR_STALE {
            let options: Vec<CString> = self.options.iter().copied().map(c_text).collect();
            let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
            // SAFETY: all are C strings, and the list has that length.
            check(|table| unsafe {
                (table.kernel_compile)(
                    c_text(self.source).as_ptr(),
                    c_text(self.name).as_ptr(),
                    pointers.len(),
                    pointers.as_ptr(),
                    Some(&mut handle),
                )
            })?;
            self.handle.store(handle, Relaxed);
        }
        Ok(handle)
    }

    /// What the kernel needs, and how a launch would run.
    pub fn explain(&self, launch: impl Into<Launch>) -> Result<KernelInfo> {
        let (kernel, mut info) = (self.compiled()?, KernelInfo::default());
        check(|table| (table.kernel_describe)(kernel, Some(&launch.into().0), Some(&mut info)))
            .map(|()| info)
    }

    /// Sets a `__constant__` variable of the source.
    pub fn set_constant(&self, name: &str, values: &DeviceArray) -> Result<()> {
        let kernel = self.compiled()?;
        // SAFETY: the name is a C string.
        check(|table| unsafe {
            (table.kernel_set_constant)(kernel, c_text(name).as_ptr(), values.handle())
        })
    }

    /// As [`Kernel::launch_unchecked`], whose conditions the caller must meet all the same.
    #[deprecated(note = "a kernel can write anywhere, so use the unsafe `launch_unchecked`")]
    pub fn launch(&self, launch: impl Into<Launch>, arguments: &[Argument]) -> Result<()> {
        // SAFETY: unproven. This form stays only so that released plugins still compile.
        unsafe { self.launch_unchecked(launch, arguments) }
    }

    /// Checks the arguments against the signature, runs the kernel and waits for it.
    ///
    /// # Safety
    /// Nothing checks the kernel's own code. With these arguments and this launch, it must stay
    /// inside its arrays, write through no `const` pointer, and store only 0 or 1 in a logical.
    pub unsafe fn launch_unchecked(
        &self,
        launch: impl Into<Launch>,
        arguments: &[Argument],
    ) -> Result<()> {
        let (kernel, mut stand_ins, mut raw) = (self.compiled()?, Vec::new(), Vec::new());
        for argument in arguments {
            let (array, element, value) = match &argument.source {
                // The library gives a written handle its new value, which a shared borrow must not see.
                Source::Read(array) => (
                    stand_ins
                        .push_mut(DeviceArray::made(|table, result| {
                            (table.array_share)(*array, Some(result))
                        })?)
                        .handle(),
                    0,
                    std::ptr::null(),
                ),
                Source::Written(array) => (*array, 0, std::ptr::null()),
                Source::Value(element, words) => (0, *element, words.as_ptr().cast()),
            };
            raw.push(warpmex_argument { array, element, value });
        }
        // SAFETY: the list has that length, and each value outlives the call.
        check(|table| unsafe {
            (table.kernel_launch)(kernel, Some(&launch.into().0), raw.len(), raw.as_ptr())
        })
    }
}

impl Drop for Kernel<'_> {
    fn drop(&mut self) {
        _ = table().map(|table| (table.kernel_free)(*self.handle.get_mut()));
    }
}
