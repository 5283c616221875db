//! Work that has a hand-written kernel. Counting digits, selection, smoothing, merging and solving have one only on
//! a GPU. Totals, recursion, substitution, `SparseRows` and `SparseProduct` have one only on the CPU.
//! Elsewhere the engine has another way.

use super::Buffer;
use crate::types::Class;

/// The longest column that one block sorts. With 8-byte keys, it fits an old card's shared memory.
pub const LONGEST_SORTED: usize = 4096;
/// The largest page, and the most right sides, that are solved for in registers.
pub const LARGEST_SOLVED: usize = 32;
pub const MOST_SIDES: usize = 16;
pub const DIGITS: usize = 256;
/// The values that a block of a radix sort takes. With 8 bytes each, they fit an old card's shared memory.
pub const RADIX_TILE: usize = 4096;
/// The most neighbours on each side of an element that smoothing sums.
pub const LONGEST_REACH: usize = 20;
/// The warps of a block that compacts, each of which has a stretch of the mask.
pub const STRETCHES: usize = 4;

#[derive(Clone)]
pub struct Tuned {
    pub job: Job,
    pub inputs: Vec<Buffer>,
    pub outputs: Vec<Buffer>,
}

#[derive(Clone, Copy)]
pub enum Job {
    /// From a signal and taps to a part of their full convolution. Each size is of rows, columns and pages.
    Convolution {
        class: Class,
        signal: [usize; 3],
        taps: [usize; 3],
        skipped: [usize; 3],
        result: [usize; 3],
        skips_zeros: bool,
    },
    /// From values to each column's in order, and perhaps their rows as `uint16`, from 0.
    Sort { class: Class, length: usize, columns: usize, descending: bool },
    /// From values to the counts of some bytes of their keys, which it adds to a sort's progress.
    Digits { keys: Keys, bytes: [usize; 2] },
    /// One pass of a stable sort. From values and perhaps `uint32` tags, to the progress, the values in the
    /// order of one byte of their keys, and perhaps their tags. With no tags given, they are the positions.
    Radix { keys: Keys, byte: usize },
    /// From volumes that wrap around, and weights from the middle out, to one smoothed volume. Given where two
    /// factors start, it smooths their product along the first two dimensions, and else along the third.
    Smoothing { class: Class, extents: [usize; 3], reach: usize, factors: Option<[usize; 2]> },
    /// From values, and `ranks` of `uint32` from 0 for each column, to the values of those ranks and of the next.
    /// NaN comes last, and the last has no next.
    Selection { class: Class, length: usize, columns: usize, ranks: usize },
    /// From a logical mask to `uint32` counts of its true elements, for each block and for each stretch.
    Count { length: usize },
    /// From the mask, those counts and perhaps a source, to what is kept for each true element.
    Compaction { length: usize, kept: Kept },
    /// From places, and values or one value, to the bins of each piece of the values, and a double for each place.
    /// The places are `uint32` from 0, or `by_index` doubles from 1.
    Totals { class: Class, count: usize, bins: usize, pieces: usize, total: Total, by_index: bool },
    /// From a filter's two lists of coefficients, real columns and their states to the results and last states.
    Recursion { class: Class, order: usize, signal: [usize; 2] },
    /// From matrices and right sides to the solutions, and whether each page may be singular.
    Solve { class: Class, size: usize, sides: usize, pages: usize },
    /// From two sparse matrices' starts, columns and doubles to the length of each row of their product.
    /// Given the product's starts too, to its rows, columns and values.
    SparseProduct { result: [usize; 2] },
    /// The second of those for real values, where no row on the left has more than `width` entries.
    MergedRows { class: Class, height: usize, width: usize },
    /// From the starts, columns and real values of a matrix of this size, and a full one, to their product.
    /// The CPU takes only doubles.
    SparseTimesFull { class: Class, left: [usize; 2], sides: usize },
    /// From the starts, columns and doubles of a matrix to a double for each of some rows.
    SparseRows { wanted: OfRow },
    /// With those of a triangular matrix whose diagonal has no zero, it turns right sides into solutions.
    Substitution { size: usize, is_lower: bool },
}

#[derive(Clone, Copy)]
pub enum Total {
    Sum,
    /// The sum of the values without their signs.
    Magnitudes,
    Count,
    /// The greatest with a sign of 1, and the least with -1. It skips NaN, and gives 0 for no value.
    Extreme {
        sign: f64,
    },
}

impl Total {
    /// The 64-bit words of a bin.
    pub fn words(self) -> usize {
        if matches!(self, Self::Sum | Self::Magnitudes) { 2 } else { 1 }
    }
}

#[derive(Clone, Copy)]
pub enum OfRow {
    Sum,
    Magnitudes,
    /// Its element of the diagonal that starts at this row and column.
    Diagonal {
        top: usize,
        left: usize,
    },
}

/// A value's key is an unsigned number of its size that orders as it does, with NaN last and -0 equal to 0.
#[derive(Clone, Copy)]
pub struct Keys {
    pub class: Class,
    pub count: usize,
    pub descending: bool,
}

impl Keys {
    pub fn tiles(self) -> usize {
        self.count.div_ceil(RADIX_TILE)
    }

    /// What each digit is flipped by.
    pub fn flip(self) -> usize {
        if self.descending { DIGITS - 1 } else { 0 }
    }

    /// The size of `Progress` in `radix.cuh`. The CPU does not use it.
    pub fn progress_bytes(self) -> usize {
        DIGITS * (4 * 9 + 8 * self.tiles())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kept {
    /// The source's elements, of so many bytes.
    Values(usize),
    /// From 0. A job gives them as `uint32`.
    Positions,
    /// As doubles, from 1.
    Indices,
}

/// The blocks that compact a mask, and the length of a stretch.
pub fn stretches(length: usize) -> (usize, usize) {
    const MOST_BLOCKS: usize = 2048;
    const ROUND: usize = 512;
    let stretch = length.div_ceil(MOST_BLOCKS * STRETCHES).next_multiple_of(ROUND);
    (length.div_ceil(stretch * STRETCHES), stretch)
}

impl Tuned {
    pub fn name(&self) -> &'static str {
        match self.job {
            Job::Convolution { .. } => "conv",
            Job::Sort { .. } | Job::Digits { .. } | Job::Radix { .. } | Job::Selection { .. } => {
                "sort"
            }
            Job::Smoothing { .. } => "orient3",
            Job::Count { .. } | Job::Compaction { .. } => "find",
            Job::Totals { .. } => "accumarray",
            Job::Recursion { .. } => "filter",
            Job::Solve { .. } => "mldivide",
            Job::Substitution { .. } => "sparse solve",
            Job::SparseRows { wanted: OfRow::Diagonal { .. } } => "diag",
            Job::SparseRows { .. } => "sum",
            Job::SparseProduct { .. } | Job::MergedRows { .. } | Job::SparseTimesFull { .. } => {
                "sparse product"
            }
        }
    }

    /// The operations, roughly.
    pub fn work(&self) -> usize {
        match self.job {
            Job::Convolution { class, taps, result, .. } => {
                let [results, taps] = [result, taps].map(|size| size.iter().product::<usize>());
                results.saturating_mul(taps * class.bytes() / 2 + 64)
            }
            Job::Sort { length, columns, .. } => length * columns * 1024,
            Job::Digits { keys, .. } | Job::Radix { keys, .. } => keys.count * 128,
            Job::Smoothing { reach, .. } => self.outputs[0].len() * (2 * reach + 16),
            Job::Selection { length, columns, ranks, .. } => length * columns * ranks * 512,
            Job::Count { length } | Job::Compaction { length, .. } => length * 64,
            Job::Totals { count, .. } => count * 128,
            Job::Recursion { order, signal, .. } => signal[0] * signal[1] * order * 64,
            Job::Solve { size, sides, pages, .. } => pages * size * size * (size + sides) * 8,
            Job::SparseProduct { .. } | Job::SparseRows { .. } | Job::Substitution { .. } => {
                self.inputs[2].len() * 64
            }
            Job::MergedRows { width, .. } => self.outputs[2].len() * width * 16,
            Job::SparseTimesFull { sides, .. } => self.inputs[2].len().saturating_mul(16 * sides),
        }
    }

    pub(super) fn assert_in_bounds(&self) {
        let counts = |length| [4 * stretches(length).0, 4 * STRETCHES * stretches(length).0];
        let (inputs, outputs) = match self.job {
            Job::Convolution { class, signal, taps, result, .. } => {
                let bytes = |size: [usize; 3]| size.iter().product::<usize>() * class.bytes();
                (vec![bytes(signal), bytes(taps)], vec![bytes(result)])
            }
            Job::Sort { class, length, columns, .. } => {
                assert!(length <= LONGEST_SORTED);
                let bytes = [class.bytes(), 2].map(|size| size * length * columns);
                (vec![bytes[0]], bytes[..self.outputs.len().max(1)].into())
            }
            Job::Digits { keys, bytes } => {
                assert!(bytes[1] <= keys.class.bytes());
                (vec![keys.count * keys.class.bytes()], vec![keys.progress_bytes()])
            }
            Job::Radix { keys, byte } => {
                assert!(byte < keys.class.bytes() && u32::try_from(keys.count).is_ok());
                let bytes =
                    [keys.progress_bytes(), keys.count * keys.class.bytes(), 4 * keys.count];
                (
                    bytes[1..=self.inputs.len().max(1)].into(),
                    bytes[..self.outputs.len().max(2)].into(),
                )
            }
            Job::Smoothing { class, extents, reach, factors } => {
                let (count, source) = (extents.iter().product::<usize>(), self.inputs[0].len());
                let last = factors.map_or(0, |[a, b]| a.max(b));
                assert!(count < 1 << 31 && (last + count) * class.bytes() <= source);
                assert!(reach % 2 == 0 && extents.iter().all(|&extent| extent >= reach));
                (vec![source, (reach + 1) * class.bytes()], vec![count * class.bytes()])
            }
            Job::Selection { class, length, columns, ranks } => {
                assert!((1..1 << 31).contains(&length));
                let found = class.bytes() * ranks * columns;
                (vec![class.bytes() * length * columns, 4 * ranks * columns], vec![found; 2])
            }
            Job::Count { length } => (vec![length], counts(length).into()),
            Job::Compaction { length, kept } => {
                let source =
                    if let Kept::Values(bytes) = kept { Some(length * bytes) } else { None };
                let inputs = [length].into_iter().chain(counts(length)).chain(source);
                // The kernel is told how much room there is.
                (inputs.collect(), vec![self.outputs[0].len()])
            }
            Job::Totals { class, count, bins, pieces, total, by_index } => {
                let values = if self.inputs[1].len() > class.bytes() { count } else { 1 };
                let inputs = vec![if by_index { 8 } else { 4 } * count, values * class.bytes()];
                (inputs, vec![8 * total.words() * bins * pieces, 8 * bins])
            }
            Job::Recursion { class, order, signal: [length, columns] } => {
                let counts = [order + 1, order + 1, length * columns, order * columns];
                let bytes = counts.map(|count| count * class.bytes());
                (bytes.into(), bytes[2..].into())
            }
            Job::Solve { class, size, sides, pages } => {
                let bytes = |columns| size * columns * pages * class.bytes();
                (vec![bytes(size), bytes(sides)], vec![bytes(sides), pages])
            }
            // The engine checks each start and column when it makes a matrix.
            Job::SparseTimesFull { class, left: [height, width], sides } => {
                let (entries, bytes) = (self.inputs[1].len() / 4, class.bytes());
                let inputs =
                    [4 * (height + 1), 4 * entries, bytes * entries, bytes * width * sides];
                (inputs.into(), vec![bytes * height * sides])
            }
            Job::MergedRows { class, height, .. } => {
                let [left, right, product] =
                    [&self.inputs[1], &self.inputs[4], &self.outputs[1]].map(Buffer::len);
                let (starts, values) = (4 * (height + 1), |bytes| bytes / 4 * class.bytes());
                let inputs = [
                    starts,
                    left,
                    values(left),
                    self.inputs[3].len(),
                    right,
                    values(right),
                    starts,
                ];
                (inputs.into(), vec![product, product, values(product)])
            }
            // They take their bounds from the buffers.
            Job::SparseProduct { .. } | Job::SparseRows { .. } | Job::Substitution { .. } => return,
        };
        assert!(self.inputs.iter().map(Buffer::len).eq(inputs));
        assert!(self.outputs.iter().map(Buffer::len).eq(outputs));
    }
}
