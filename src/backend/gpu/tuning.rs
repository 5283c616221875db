//! Every tuning number of the CUDA back end. The last column of each comment is the card on which
//! `bench/` justified it.

/// The preferred block. | H100
pub const BLOCK: usize = 256;
/// That of a stream's kernel. With 256, a broadcast's short-lived threads run a tenth slower. | H100
pub const STREAM_BLOCK: usize = 128;
/// The threads that keep a large card busy. It is not read from the card, so that a sum has the
/// same bits on all of them. | H100
pub const BUSY_THREADS: usize = 1 << 18;
/// The widest load or store. | every card
pub const WORD_BYTES: usize = 16;
/// The least that memory reads or writes. | every card
pub const SECTOR_BYTES: usize = 32;
/// The adjacent bytes that a lane takes at once; with 64 the rate drops by a fifth. | H100
pub const LANE_BYTES: usize = 32;
/// The vectors that a thread of an elementwise kernel takes, if they are small; 4 is slower. | H100
pub const MAP_ROWS: usize = 2;
/// The most bytes of inputs that a thread keeps in registers. | H100
pub const BATCH_BYTES: usize = 256;
/// The most bytes of items that it keeps there. | H100
pub const ITEM_BYTES: usize = 128;
/// The most results that it keeps there: even a byte takes a whole register. | the register budget
pub const MOST_RESULTS: usize = 128;
/// The most program weight that is unrolled into one thread; past it, compiling gets slow. | H100
pub const UNROLLED_WEIGHT: usize = 800;
/// Up to this weight a program is copied once more, to leave out the tests for a ragged end.
/// The second is for huge arrays. | H100
pub const LIGHT_WEIGHT: [usize; 2] = [20, 64];
/// From this size, an array repays longer or further compilations. | H100
pub const HUGE_ELEMENTS: usize = 1 << 24;
/// What a program weighs less, if its exponents are known to be small. | H100
pub const GENERAL_POWER_WEIGHT: usize = 40;
/// The most elements that a thread of a fold takes at once. | H100
pub const MOST_AT_ONCE: usize = 64;
/// The most vectors, elements and bytes that it loads at once if its rounds are slow. | H200
pub const DEEP_LOADS: [usize; 3] = [4, 16, 128];
/// Its rounds are slow in a chain, or if its item has so many values, as a variance's has. | H200
pub const SLOW_ITEM_VALUES: usize = 4;
/// The warps that share a long segment; 8 gain about 1%. | H100
pub const TEAM: usize = 4;
/// From this weight, a program of one byte is looked up in a table. | H100
pub const TABULATED_WEIGHT: usize = 8;
/// The rounds that a lane takes of a short column before more lanes share it. | H100
pub const LANE_ROUNDS: usize = 4;
/// The least that it takes of a column of bytes that lies in shared memory. | H100
pub const SLAB_BYTES: usize = 64;
/// Columns of 1,000 bytes gain by that, and those of 3,001 lose. | H100
pub const LONGEST_IN_SLAB: usize = 1024;
/// The rows loaded at once along a later dimension: as whole words, and piece by piece. | H100
pub const ACROSS_ROWS: [usize; 2] = [8, 4];
/// With fewer rows than this, vectors run on from one column into the next. | H100
pub const JOINED_BELOW: usize = 256;
/// From this size a kernel is compiled for the exact length of a short dimension. | H100
pub const SPECIALISED_ELEMENTS: usize = 1 << 17;
/// How many partial results a thread folds one after another: fewer waste threads, more lose
/// accuracy. | H100
pub const ROUNDS: std::ops::RangeInclusive<usize> = 4..=16;

/// The most bytes of each row of the tile that a warp transposes; twice this if unaligned. | H100
pub const TURNED_BYTES: usize = 64;
/// The rows that a block of an unaligned transpose writes together. | H100
pub const UNALIGNED_TILE_ROWS: usize = 256;
/// Aligned tiles side by side; with 1 or 8 a large transpose is a tenth slower. | H100
pub const TILES_ABREAST: usize = 2;

/// The results of a block that convolves, and their rows if there are columns enough. | H200
pub const CONVOLVED: usize = 2048;
pub const CONVOLVED_ROWS: usize = 128;
/// The values that it holds in shared memory, and the most rows of taps among them. | H200
pub const CONVOLUTION_ROOM: usize = 5120;
pub const MOST_TAP_ROWS: usize = 64;
/// The most taps whose signal a thread holds instead, in all and along one dimension. | H200
pub const TAPS_IN_REGISTERS: [usize; 2] = [25, 9];
/// The results of such a thread; 8 are no faster, and 16 are slower. | H200
pub const STRIP: usize = 4;
/// The elements of short columns that a block sorts. | H200
pub const SORTED_TOGETHER: usize = 2048;
/// The most blocks that count the digits of a long one. | H100
pub const COUNTING_BLOCKS: usize = 1024;
/// The bytes of results along a line that one thread of a smoothing sums. | H100
pub const SMOOTHED_BYTES: usize = 128;

/// The entries of a sparse matrix that a thread loads at once. | H200
pub const ENTRIES_AT_ONCE: usize = 6;
/// Those of a product's row that it makes before its warp writes them. | H100
pub const MERGED_AT_ONCE: usize = 16;

/// Up to this order one thread builds a whole steering matrix; above it, one column. | H100
pub const WHOLE_MATRIX_ORDER: usize = 8;
/// The entries that a block of steering matrices aims to write. | H100
pub const STEERING_ENTRIES: usize = 8192;

/// Transfers of at least two such pieces go through pinned buffers. | H100, 16-core host
pub const TRANSFER_PIECE: usize = 2 << 20;
/// The most threads that share a transfer. | H100, 16-core host
pub const TRANSFER_THREADS: usize = 16;
/// The most elements that a thread reads at once, if each needs an address of its own.
pub const MOST_SCATTERED: usize = 32;
