//! Linear algebra on the CPU, by faer.

use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::cholesky::llt::factor as llt;
use faer::linalg::lu::partial_pivoting::{factor as lu, solve};
use faer::linalg::matmul::matmul;
use faer::linalg::triangular_solve as triangular;
use faer::traits::ComplexField;
use faer::traits::math_utils::{from_real, mul, one, real, recip, zero};
use faer::{Accum, MatMut, MatRef, Par, c32, c64};

use super::decompositions;
use crate::backend::Buffer;
use crate::backend::algebra::{Algebra, Factor, Task};
use crate::error::{Result, error};
use crate::runtime::threads;
use crate::runtime::watch::Watch;
use crate::types::Class;

/// The side of the block of a product that one task computes.
const BLOCK: usize = 512;
/// A task looks for Ctrl-C after so many terms.
const DEPTH: usize = 4096;
/// The multiplications that make it worth waking one more thread.
const WORK_PER_THREAD: usize = 1 << 20;
/// On a narrower matrix, faer's threads mostly wait for one another.
const COLUMNS_PER_THREAD: usize = 32;

/// Returns whether it succeeded, which a Cholesky factorisation may not.
pub fn run(job: &Algebra, watch: &Watch) -> Result<bool> {
    if let Task::Decompose(task) = &job.task {
        assert_eq!(job.dtype.class, Class::Double);
        let run =
            if job.dtype.complex { decompositions::run::<c64> } else { decompositions::run::<f64> };
        let (task, least) = (task.clone(), task.rows.min(task.columns));
        return factorising(watch, least, task.rows.max(task.columns), move |par| {
            let threads = par.degree().min(least / COLUMNS_PER_THREAD);
            // SAFETY: as below, and the closure keeps the buffers alive.
            unsafe { run(&task, if threads > 1 { Par::rayon(threads) } else { Par::Seq }) }
        });
    }
    let run = match (job.dtype.class, job.dtype.complex) {
        (Class::Single, false) => run_as::<f32>,
        (Class::Single, true) => run_as::<c32>,
        (_, false) => run_as::<f64>,
        (_, true) => run_as::<c64>,
    };
    // SAFETY: `Device::algebra` has checked the sizes, and the buffers that are written are the job's own.
    unsafe { run(job.task.clone(), watch) }
}

/// # Safety
/// The buffers hold their matrices as `T`, and nothing else uses those that are written.
unsafe fn run_as<T: ComplexField + Copy + 'static>(task: Task, watch: &Watch) -> Result<bool> {
    match task {
        Task::Multiply { rows, columns, depth, pages, left, right, product } => {
            let blocks = [rows.div_ceil(BLOCK), columns.div_ceil(BLOCK)];
            let most_threads = 1 + (rows * columns * pages).saturating_mul(depth) / WORK_PER_THREAD;
            threads::share(blocks[0] * blocks[1] * pages, most_threads, |tasks| {
                while let Some(task) = tasks.take() {
                    let page = task / blocks[0] / blocks[1];
                    let top = task % blocks[0] * BLOCK;
                    let side = task / blocks[0] % blocks[1] * BLOCK;
                    let (height, width) = (BLOCK.min(rows - top), BLOCK.min(columns - side));
                    // SAFETY: promised by the caller, and each block of the product is one task's.
                    let (a, b, block) = unsafe {
                        let corner = first::<T>(&product).add((page * columns + side) * rows + top);
                        (
                            page_of::<T>(&left, rows, depth, page).subrows(top, height),
                            page_of::<T>(&right, depth, columns, page).subcols(side, width),
                            MatMut::from_raw_parts_mut(corner, height, width, 1, rows as isize),
                        )
                    };
                    multiply(block, a, b, watch)?;
                }
                Ok(())
            })
            .map(|()| true)
        }
        Task::Solve { size, count, matrix, sides } => {
            factorising(watch, size, size + count, move |par| {
                // SAFETY: promised by the caller; this closure keeps the buffers alive.
                unsafe { solve_in_place::<T>(whole(&matrix, size), whole(&sides, size), par) }
            })
        }
        Task::Substitute { size, factors, sides, adjoint, .. } => {
            // SAFETY: promised by the caller.
            unsafe {
                substitute::<T>(whole(&factors, size).as_ref(), whole(&sides, size), adjoint)
            };
            Ok(true)
        }
        Task::Cholesky { size, matrix } => factorising(watch, size, size, move |par| {
            // SAFETY: as above.
            cholesky_in_place::<T>(unsafe { whole(&matrix, size) }, par)
        }),
        Task::Decompose(_) => unreachable!("it has its own types"),
    }
}

fn first<T>(buffer: &Buffer) -> *mut T {
    buffer.address() as *mut T
}

/// # Safety
/// The buffer holds `T`, and nothing else uses it while the view lives.
#[allow(clippy::mut_from_ref, reason = "a buffer is a shared handle to raw memory")]
pub(super) unsafe fn whole<T>(buffer: &Buffer, rows: usize) -> MatMut<'_, T> {
    let columns = buffer.len() / size_of::<T>() / rows;
    // SAFETY: promised by the caller.
    unsafe { MatMut::from_raw_parts_mut(first(buffer), rows, columns, 1, rows as isize) }
}

/// # Safety
/// The factor holds that page as `T`.
unsafe fn page_of<T>(factor: &Factor, rows: usize, columns: usize, page: usize) -> MatRef<'_, T> {
    let skipped = if factor.shared { 0 } else { page * rows * columns };
    let (down, across) = if factor.transposed { (columns, 1) } else { (1, rows) };
    // SAFETY: promised by the caller.
    unsafe {
        let start = (factor.address() as *const T).add(skipped);
        MatRef::from_raw_parts(start, rows, columns, down as isize, across as isize)
    }
}

fn multiply<T: ComplexField>(
    mut product: MatMut<T>,
    a: MatRef<T>,
    b: MatRef<T>,
    watch: &Watch,
) -> Result<()> {
    for start in (0..a.ncols()).step_by(DEPTH) {
        let terms = DEPTH.min(a.ncols() - start);
        let how = if start == 0 { Accum::Replace } else { Accum::Add };
        let (a, b) = (a.subcols(start, terms), b.subrows(start, terms));
        // With both strides 1, faer would walk the row of a dot product as columns of one element.
        let a = if product.shape() == (1, 1) { a.row(0).as_mat() } else { a };
        matmul(product.as_mut(), how, a, b, one(), Par::Seq);
        watch.check()?;
    }
    Ok(())
}

/// faer cannot be stopped, so a long factorisation runs where Ctrl-C can leave it behind.
fn factorising(
    watch: &Watch,
    size: usize,
    columns: usize,
    work: impl FnOnce(Par) -> Result<bool> + Send + 'static,
) -> Result<bool> {
    watch.beside(8 * size * columns, move |_| {
        if (size * size).saturating_mul(columns) < 16 * WORK_PER_THREAD {
            return work(Par::Seq);
        }
        threads::in_pool(|| work(Par::rayon(threads::count())))?
    })
}

pub(super) fn work_space(need: StackReq) -> Result<MemBuffer> {
    MemBuffer::try_new(need).map_err(|_| {
        error!(OutOfMemory, "the host has no room for {} bytes of work space.", need.size_bytes())
    })
}

/// Whether it is upper triangular with no zero on its diagonal.
pub(super) fn is_own_lu<T: ComplexField>(matrix: MatRef<T>) -> bool {
    let ((rows, columns), zero) = (matrix.shape(), zero::<T>());
    (0..rows.min(columns))
        .all(|k| matrix[(k, k)] != zero && (k + 1..rows).all(|row| matrix[(row, k)] == zero))
}

fn solve_in_place<T: ComplexField>(
    mut matrix: MatMut<T>,
    sides: MatMut<T>,
    par: Par,
) -> Result<bool> {
    let size = matrix.nrows();
    if is_own_lu(matrix.as_ref()) {
        triangular::solve_upper_triangular_in_place(matrix.as_ref(), sides, par);
        return Ok(true);
    } else if is_own_lu(matrix.as_ref().transpose()) {
        triangular::solve_lower_triangular_in_place(matrix.as_ref(), sides, par);
        // The factors: its diagonal is the upper one.
        for k in 0..size {
            let scale = recip(&matrix[(k, k)]);
            (k + 1..size).for_each(|row| matrix[(row, k)] = mul(&matrix[(row, k)], &scale));
        }
        return Ok(true);
    }
    let need = lu::lu_in_place_scratch::<usize, T>(size, size, par, Default::default())
        .or(solve::solve_in_place_scratch::<usize, T>(size, sides.ncols(), par));
    let mut space = work_space(need)?;
    let stack = MemStack::new(&mut space);
    let [mut order, mut inverse] = [vec![0usize; size], vec![0; size]];
    let (_, rows) =
        lu::lu_in_place(matrix.as_mut(), &mut order, &mut inverse, par, stack, Default::default());
    solve::solve_in_place(matrix.as_ref(), matrix.as_ref(), rows, sides, par, stack);
    Ok(true)
}

fn substitute<T: ComplexField>(factors: MatRef<T>, mut sides: MatMut<T>, adjoint: bool) {
    if adjoint {
        triangular::solve_lower_triangular_in_place(factors.adjoint(), sides.as_mut(), Par::Seq);
        triangular::solve_unit_upper_triangular_in_place(factors.adjoint(), sides, Par::Seq);
    } else {
        triangular::solve_unit_lower_triangular_in_place(factors, sides.as_mut(), Par::Seq);
        triangular::solve_upper_triangular_in_place(factors, sides, Par::Seq);
    }
}

/// faer factors a lower triangle. That of the transpose gives the transpose of the upper factor.
fn cholesky_in_place<T: ComplexField>(mut matrix: MatMut<T>, par: Par) -> Result<bool> {
    let size = matrix.nrows();
    // LAPACK reads only the real part of the diagonal.
    (0..size).for_each(|k| matrix[(k, k)] = from_real(&real(&matrix[(k, k)])));
    let mut space = work_space(llt::cholesky_in_place_scratch::<T>(size, par, Default::default()))?;
    let (lower, stack) = (matrix.transpose_mut(), MemStack::new(&mut space));
    Ok(llt::cholesky_in_place(lower, Default::default(), par, stack, Default::default()).is_ok())
}
