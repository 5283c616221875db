//! Linear algebra through cuBLAS and cuSOLVER, each loaded when it is first needed.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::{c_char, c_int, c_void};
use std::sync::Arc;

use super::driver::{Context, Scratch};
use super::launcher::Launcher;
use super::vendor::{self, CUBLAS, CUSOLVER, functions};
use crate::backend::algebra::{Algebra, Factor, Task};
use crate::error::{Result, fail};
use crate::types::{Class, DType, Scalar};

/// A library's handle, as a number that any thread may use.
pub(super) type Handle = usize;

functions!(Blas {
    cublasCreate_v2(*mut Handle);
    cublasDestroy_v2(Handle);
    cublasSetStream_v2(Handle, *mut c_void);
    cublasSetWorkspace_v2(Handle, u64, usize);
    cublasTYPEgemv_v2(Handle, c_int, c_int, c_int, *const u128, u64, c_int, u64, c_int, *const u128, u64, c_int);
    cublasTYPEgemmStridedBatched(Handle, c_int, c_int, c_int, c_int, c_int, *const u128, u64, c_int, i64, u64, c_int, i64, *const u128, u64, c_int, i64, c_int);
});

functions!(Solver {
    cusolverDnCreate(*mut Handle);
    cusolverDnDestroy(Handle);
    cusolverDnSetStream(Handle, *mut c_void);
    cusolverDnTYPEgetrf_bufferSize(Handle, c_int, c_int, u64, c_int, *mut c_int);
    cusolverDnTYPEgetrf(Handle, c_int, c_int, u64, c_int, u64, u64, u64);
    cusolverDnTYPEgetrs(Handle, c_int, c_int, c_int, u64, c_int, u64, u64, c_int, u64);
    cusolverDnTYPEpotrf_bufferSize(Handle, c_int, c_int, u64, c_int, *mut c_int);
    cusolverDnTYPEpotrf(Handle, c_int, c_int, u64, c_int, u64, c_int, u64);
    cusolverDnTYPEgeqrf_bufferSize(Handle, c_int, c_int, u64, c_int, *mut c_int);
    cusolverDnTYPEgeqrf(Handle, c_int, c_int, u64, c_int, u64, u64, c_int, u64);
    cusolverDnTYPEorgqr_bufferSize(Handle, c_int, c_int, c_int, u64, c_int, u64, *mut c_int);
    cusolverDnTYPEorgqr(Handle, c_int, c_int, c_int, u64, c_int, u64, u64, c_int, u64);
    cusolverDnTYPEgesvd_bufferSize(Handle, c_int, c_int, *mut c_int);
    cusolverDnTYPEgesvd(Handle, c_char, c_char, c_int, c_int, u64, c_int, u64, u64, c_int, u64, c_int, u64, c_int, u64, u64);
    cusolverDnTYPEsyevd_bufferSize(Handle, c_int, c_int, c_int, u64, c_int, u64, *mut c_int);
    cusolverDnTYPEsyevd(Handle, c_int, c_int, c_int, u64, c_int, u64, u64, c_int, u64);
});

const UPPER: c_int = 1;
/// What NVIDIA advises for its largest cards.
const WORK_SPACE_BYTES: usize = 32 << 20;

/// Each library's functions for each element type, with a handle.
#[derive(Default)]
pub struct Libraries {
    blas: HashMap<DType, (Blas, Handle)>,
    solvers: HashMap<DType, (Solver, Handle)>,
    /// Both use it. Allocating is slow, and cuBLAS would do so inside each graph.
    work_space: Option<Scratch>,
}

fn letter(dtype: DType) -> &'static str {
    ["D", "Z", "S", "C"][2 * usize::from(dtype.class == Class::Single) + usize::from(dtype.complex)]
}

fn shared_space(slot: &mut Option<Scratch>, context: &Arc<Context>) -> Result<u64> {
    match slot {
        Some(known) => Ok(known.address()),
        None => Ok(slot.insert(Scratch::new(context, WORK_SPACE_BYTES)?).address()),
    }
}

pub(super) fn narrow(size: usize) -> Result<c_int> {
    match c_int::try_from(size) {
        Ok(size) => Ok(size),
        Err(_) => {
            fail!(Limit, "a matrix has at most {} rows, columns or pages, not {size}.", c_int::MAX)
        }
    }
}

impl Libraries {
    fn blas(
        &mut self,
        context: &Arc<Context>,
        launcher: &Launcher,
        dtype: DType,
    ) -> Result<&(Blas, Handle)> {
        let vacant = match self.blas.entry(dtype) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let (api, mut handle) = (
            vendor::find(&CUBLAS, context.driver_version, context.architecture()?, |library| {
                Blas::bind(library, letter(dtype))
            })?,
            0,
        );
        let work_space = shared_space(&mut self.work_space, context)?;
        // SAFETY: the pointer is to a local. The queue and the work space outlive the handle, and all
        // handles use them in turn.
        unsafe {
            CUBLAS.check((api.cublasCreate_v2)(&mut handle))?;
            CUBLAS.check((api.cublasSetStream_v2)(handle, launcher.queue.handle().cast()))?;
            CUBLAS.check((api.cublasSetWorkspace_v2)(handle, work_space, WORK_SPACE_BYTES))?;
        }
        Ok(vacant.insert((api, handle)))
    }

    fn solver(
        &mut self,
        context: &Context,
        launcher: &Launcher,
        dtype: DType,
    ) -> Result<&(Solver, Handle)> {
        let vacant = match self.solvers.entry(dtype) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(vacant) => vacant,
        };
        let (api, mut handle) = (
            vendor::find(&CUSOLVER, context.driver_version, context.architecture()?, |library| {
                Solver::bind(library, letter(dtype))
            })?,
            0,
        );
        // SAFETY: as for cuBLAS.
        unsafe {
            CUSOLVER.check((api.cusolverDnCreate)(&mut handle))?;
            CUSOLVER.check((api.cusolverDnSetStream)(handle, launcher.queue.handle().cast()))?;
        }
        Ok(vacant.insert((api, handle)))
    }

    /// Frees the handles. The context is current and idle.
    pub fn close(&mut self) {
        // SAFETY: each handle is ours, and is not used again.
        unsafe {
            self.blas.values().for_each(|(api, handle)| _ = (api.cublasDestroy_v2)(*handle));
            self.solvers.values().for_each(|(api, handle)| _ = (api.cusolverDnDestroy)(*handle));
        }
        *self = Self::default();
    }

    /// Returns whether it succeeded, which a factorisation may not.
    pub fn run(
        &mut self,
        context: &Arc<Context>,
        launcher: &mut Launcher,
        job: &Algebra,
    ) -> Result<bool> {
        let (size, matrix, sides) = match job.task {
            Task::Multiply { rows, columns, depth, pages, ref left, ref right, ref product } => {
                let (api, handle) = self.blas(context, launcher, job.dtype)?;
                let [m, n, k, batch] =
                    [narrow(rows)?, narrow(columns)?, narrow(depth)?, narrow(pages)?];
                let layout = |factor: &Factor, rows: c_int, columns: c_int| {
                    let stride =
                        if factor.shared { 0 } else { i64::from(rows) * i64::from(columns) };
                    (
                        c_int::from(factor.transposed),
                        factor.address(),
                        if factor.transposed { columns } else { rows },
                        stride,
                    )
                };
                let (a, b, one) = (
                    layout(left, m, k),
                    layout(right, k, n),
                    u128::from(Scalar::from_f64(job.dtype.class, 1.0).bits[0]),
                );
                let (multiply, c, page) =
                    (api.cublasTYPEgemmStridedBatched, product.address(), (rows * columns) as i64);
                // SAFETY: the sizes were checked against the buffers, whose next users come later in the queue.
                let start = || unsafe {
                    // A row times a matrix is that matrix's transpose times a column.
                    let by_vector = match (m, n, batch) {
                        (_, 1, 1) => Some((a.0, a, if a.0 == 0 { k } else { m }, b.1)),
                        (1, _, 1) => Some((1 - b.0, b, if b.0 == 0 { n } else { k }, a.1)),
                        _ => None,
                    };
                    if let Some((turn, (_, matrix, height, _), width, vector)) = by_vector {
                        let gemv = api.cublasTYPEgemv_v2;
                        return gemv(
                            *handle, turn, height, width, &one, matrix, height, vector, 1, &0, c, 1,
                        );
                    }
                    multiply(
                        *handle, a.0, b.0, m, n, k, &one, a.1, a.2, a.3, b.1, b.2, b.3, &0, c, m,
                        page, batch,
                    )
                };
                let traffic =
                    (rows * depth + depth * columns + rows * columns) * 8 * job.dtype.bytes();
                let work = ((rows * columns).saturating_mul(depth * job.dtype.bytes() / 4))
                    .saturating_add(traffic);
                let work = work.saturating_mul(pages);
                return launcher
                    .run_library("cuBLAS", work, || CUBLAS.check(start()))
                    .map(|()| true);
            }
            Task::Solve { size, count, ref matrix, ref sides } => {
                (size, matrix.address(), Some((narrow(count)?, sides.address())))
            }
            Task::Substitute { size, count, ref factors, ref sides, adjoint } => {
                let info = shared_space(&mut self.work_space, context)?;
                let (&(ref api, handle), n) =
                    (self.solver(context, launcher, job.dtype)?, narrow(size)?);
                let turn = c_int::from(adjoint) << u8::from(job.dtype.complex);
                let (count, factors, sides, no_pivots) =
                    (narrow(count)?, factors.address(), sides.address(), 0);
                // SAFETY: the sizes were checked, and the buffers and the scratch memory outlive the wait.
                let start = || unsafe {
                    (api.cusolverDnTYPEgetrs)(
                        handle, turn, n, count, factors, n, no_pivots, sides, n, info,
                    )
                };
                return launcher
                    .finish("running cuSOLVER", |_| CUSOLVER.check(start()))
                    .map(|_| true);
            }
            Task::Cholesky { size, ref matrix } => (size, matrix.address(), None),
            Task::Decompose(ref task) => {
                let space = (shared_space(&mut self.work_space, context)?, WORK_SPACE_BYTES);
                let solver = self.solver(context, launcher, job.dtype)?;
                return super::decompositions::run(
                    solver,
                    (context, launcher),
                    (task, job.dtype),
                    space,
                );
            }
        };
        let space = shared_space(&mut self.work_space, context)?;
        let (&(ref api, handle), n, mut needed) =
            (self.solver(context, launcher, job.dtype)?, narrow(size)?, 0);
        // SAFETY: these only store a size in a local.
        CUSOLVER.check(unsafe {
            match sides {
                Some(_) => {
                    (api.cusolverDnTYPEgetrf_bufferSize)(handle, n, n, matrix, n, &mut needed)
                }
                None => {
                    (api.cusolverDnTYPEpotrf_bufferSize)(handle, UPPER, n, matrix, n, &mut needed)
                }
            }
        })?;
        let Ok(work_elements) = usize::try_from(needed) else {
            fail!(Limit, "cuSOLVER cannot count the work space for a matrix of order {size}.")
        };
        // The work space, then the two results' codes, then the pivots.
        let work_bytes = work_elements * job.dtype.bytes();
        let bytes = work_bytes + (2 + size) * size_of::<c_int>();
        let scratch =
            (bytes > WORK_SPACE_BYTES).then(|| Scratch::new(context, bytes)).transpose()?;
        let work = scratch.as_ref().map_or(space, Scratch::address);
        let info = work + work_bytes as u64;
        // SAFETY: the sizes were checked, and the buffers and the scratch memory outlive the wait.
        let start = || unsafe {
            let Some((count, sides)) = sides else {
                return CUSOLVER.check((api.cusolverDnTYPEpotrf)(
                    handle, UPPER, n, matrix, n, work, needed, info,
                ));
            };
            CUSOLVER.check((api.cusolverDnTYPEgetrf)(
                handle,
                n,
                n,
                matrix,
                n,
                work,
                info + 8,
                info,
            ))?;
            CUSOLVER.check((api.cusolverDnTYPEgetrs)(
                handle,
                0,
                n,
                count,
                matrix,
                n,
                info + 8,
                sides,
                n,
                info + 4,
            ))
        };
        launcher.finish("running cuSOLVER", |_| start())?;
        let mut code: c_int = 0;
        // SAFETY: both are one int.
        unsafe { launcher.queue.download((&raw mut code).cast(), info, size_of::<c_int>()) }?;
        Ok(code == 0)
    }
}
