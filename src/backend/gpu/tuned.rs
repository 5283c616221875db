//! The launches of the hand-written kernels. Their words are their buffers' addresses, then their numbers.

use super::Kernel;
use super::abi::{self, Header};
use super::codegen::type_name;
use super::planner::{Extent, Request, WARP};
use super::radix;
use super::tuning::*;
use crate::backend::tuned::{DIGITS, Job, Kept, STRETCHES, Tuned, stretches};
use crate::ir::fingerprint;
use crate::types::Class;

struct Launch {
    source: &'static str,
    class: Class,
    settings: Vec<(&'static str, usize)>,
    numbers: Vec<usize>,
    request: Request,
}

fn blocks(count: usize, block: usize, shared_bytes: usize) -> Request {
    Request { shared_bytes, ..Request::new(Extent::Blocks(count), block) }
}

/// The rows and columns of a block's results, and of the taps that it takes at once.
fn convolution_tiles(taps: [usize; 2], result: [usize; 2]) -> [[usize; 2]; 2] {
    let [most_rows, most_columns] = result.map(usize::next_power_of_two);
    let wanted =
        if taps[1] == 1 { CONVOLVED } else { CONVOLVED_ROWS.max(CONVOLVED / most_columns) };
    let rows = wanted.min(most_rows).max(4);
    let columns = CONVOLVED / rows;
    let room = (CONVOLUTION_ROOM - MOST_TAP_ROWS) / columns - rows;
    let tap_rows = taps[0].next_multiple_of(4).min(MOST_TAP_ROWS).min(room / 4 * 4);
    let spare = CONVOLUTION_ROOM - (rows + tap_rows) * (columns - 1);
    [[rows, columns], [tap_rows, taps[1].min(spare / (rows + 2 * tap_rows))]]
}

/// Whether a convolution is of a large matrix, by so few taps that each thread can hold its own signal.
fn suits_registers(signal: [usize; 3], taps: [usize; 3], [rows, columns, _]: [usize; 3]) -> bool {
    let [in_all, along] = TAPS_IN_REGISTERS;
    [signal[2], taps[2]] == [1, 1]
        && taps[0] * taps[1] <= in_all
        && taps[0].max(taps[1]) <= along
        && rows >= 2 * STREAM_BLOCK
        && columns >= 16 * STRIP
        && rows * columns >= SPECIALISED_ELEMENTS
}

fn launch(tuned: &Tuned) -> Launch {
    match tuned.job {
        Job::Convolution { class, signal, taps, skipped, result, skips_zeros }
            if suits_registers(signal, taps, result) =>
        {
            let blocks_down = result[0].div_ceil(STREAM_BLOCK);
            Launch {
                source: include_str!("kernels/few_taps.cuh"),
                class,
                settings: vec![
                    ("SKIPS_ZEROS", skips_zeros.into()),
                    ("TAP_ROWS", taps[0]),
                    ("TAP_COLUMNS", taps[1]),
                    ("STRIP", STRIP),
                ],
                numbers: [&signal[..2], &skipped[..2], &result[..2], &[blocks_down]].concat(),
                request: blocks(blocks_down * result[1].div_ceil(STRIP), STREAM_BLOCK, 0),
            }
        }
        Job::Convolution { class, signal, taps, skipped, result, skips_zeros } => {
            let sizes = [signal, taps, skipped, result];
            let (pages, flat) = (sizes.map(|size| size[2]), sizes.map(|size| [size[0], size[1]]));
            let [tile, chunk] = convolution_tiles(flat[1], flat[3]);
            let (pitch, tiles) = (tile[0] + chunk[0], [0, 1].map(|d| result[d].div_ceil(tile[d])));
            let held = pitch * (tile[1] + chunk[1] - 1) + chunk[0] * chunk[1];
            let walk = [tiles[0], (1usize << 32).div_ceil(pitch)];
            Launch {
                source: include_str!("kernels/convolution.cuh"),
                class,
                settings: vec![
                    ("SKIPS_ZEROS", skips_zeros.into()),
                    ("HAS_PAGES", usize::from(pages != [1, 1, 0, 1])),
                    ("BLOCK", STREAM_BLOCK),
                    ("TILE", CONVOLVED),
                ],
                numbers: [
                    flat.concat(),
                    [tile, chunk, walk].concat(),
                    pages.into(),
                    vec![tiles[0] * tiles[1]],
                ]
                .concat(),
                request: blocks(
                    tiles[0] * tiles[1] * result[2],
                    STREAM_BLOCK,
                    held * class.bytes(),
                ),
            }
        }
        Job::Sort { class, length, columns, descending } => {
            let padded = length.next_power_of_two().max(8);
            let tile = padded.max(SORTED_TOGETHER);
            let item_bytes = if class.bytes() == 8 { 10 } else { 8 };
            Launch {
                source: concat!(include_str!("kernels/keys.cuh"), include_str!("kernels/sort.cuh")),
                class,
                settings: vec![("OUTPUTS", tuned.outputs.len())],
                numbers: vec![length, columns, padded.ilog2() as usize, tile, descending.into()],
                request: blocks(columns.div_ceil(tile / padded), BLOCK, tile * item_bytes),
            }
        }
        Job::Count { length } | Job::Compaction { length, .. } => {
            let kept = if let Job::Compaction { kept, .. } = tuned.job { Some(kept) } else { None };
            let (blocks_needed, stretch) = stretches(length);
            let class = if kept == Some(Kept::Indices) { Class::Double } else { Class::Uint32 };
            let bytes = if let Some(Kept::Values(bytes)) = kept { bytes } else { class.bytes() };
            Launch {
                source: include_str!("kernels/compaction.cuh"),
                class,
                settings: vec![
                    ("BUFFERS", tuned.inputs.len() + tuned.outputs.len()),
                    ("KEPT_BYTES", bytes),
                    ("STRETCHES", STRETCHES),
                ],
                numbers: vec![length, stretch, tuned.outputs[0].len() / bytes],
                request: blocks(blocks_needed, STRETCHES * WARP, 4 * STRETCHES),
            }
        }
        Job::Selection { class, length, columns, ranks } => Launch {
            source: concat!(
                include_str!("kernels/keys.cuh"),
                include_str!("kernels/digits.cuh"),
                include_str!("kernels/select.cuh")
            ),
            class,
            settings: vec![("BLOCK", DIGITS)],
            numbers: vec![length, ranks],
            request: blocks(columns * ranks, DIGITS, 4 * DIGITS + 128),
        },
        Job::Smoothing { class, extents: extents @ [rows, columns, pages], reach, factors } => {
            let (run, held) = (SMOOTHED_BYTES / class.bytes(), STREAM_BLOCK + 2 * reach);
            let (pitch, lines) = (held | 4, |count: usize| count.div_ceil(STREAM_BLOCK));
            let request = match factors {
                None => blocks(lines(rows * columns) * pages.div_ceil(run), STREAM_BLOCK, 0),
                _ => blocks(
                    lines(rows) * columns.div_ceil(run) * pages,
                    held,
                    pitch * SMOOTHED_BYTES,
                ),
            };
            Launch {
                source: include_str!("kernels/smoothing.cuh"),
                class,
                settings: vec![
                    ("DEEP", factors.is_none().into()),
                    ("REACH", reach),
                    ("ROWS", STREAM_BLOCK),
                    ("RUN", run),
                    ("PITCH", pitch),
                ],
                numbers: extents.into_iter().chain(factors.into_iter().flatten()).collect(),
                request,
            }
        }
        Job::Digits { .. } | Job::Radix { .. } => unreachable!("they have words of their own"),
        Job::SparseTimesFull { class, left: [height, width], sides } => {
            let (entries, room) = (tuned.inputs[1].len() / 4, STREAM_BLOCK * ENTRIES_AT_ONCE);
            let rows = (2 * room * height / entries).clamp(1, STREAM_BLOCK);
            Launch {
                source: include_str!("kernels/sparse.cuh"),
                class,
                settings: vec![("BLOCK", STREAM_BLOCK), ("AT_ONCE", ENTRIES_AT_ONCE)],
                numbers: vec![height, width, rows, height.div_ceil(rows)],
                request: blocks(height.div_ceil(rows) * sides, STREAM_BLOCK, room * class.bytes()),
            }
        }
        Job::MergedRows { class, height, width } => Launch {
            source: include_str!("kernels/sparse_pair.cuh"),
            class,
            settings: vec![("BLOCK", STREAM_BLOCK), ("CURSORS", width), ("CHUNK", MERGED_AT_ONCE)],
            numbers: vec![height],
            request: Request {
                shared_per_thread: (MERGED_AT_ONCE + 1) * (4 + class.bytes()),
                ..Request::new(Extent::Threads(height), STREAM_BLOCK)
            },
        },
        Job::SparseProduct { .. }
        | Job::SparseRows { .. }
        | Job::Substitution { .. }
        | Job::Totals { .. }
        | Job::Recursion { .. } => {
            unreachable!("the engine keeps them for the CPU")
        }
        Job::Solve { class, size, sides, pages } => Launch {
            source: include_str!("kernels/solve.cuh"),
            class,
            settings: vec![("SIZE", size), ("SIDES", sides), ("LANES", size.next_power_of_two())],
            numbers: vec![pages, class.epsilon().powf(-0.75) as usize],
            request: Request::new(Extent::Threads(pages * size.next_power_of_two()), STREAM_BLOCK),
        },
    }
}

pub fn kernel(tuned: &Tuned) -> Kernel<'static> {
    let Launch { source, class, settings, numbers, request } = match tuned.job {
        Job::Digits { keys, bytes } => return radix::counting(tuned, keys, bytes),
        Job::Radix { keys, byte } => return radix::moving(tuned, keys, byte),
        _ => launch(tuned),
    };
    let addresses = tuned.inputs.iter().chain(&tuned.outputs).map(|buffer| buffer.address());
    let words = addresses.chain(numbers.into_iter().map(|number| number as u64)).collect();
    handwritten(source, class, settings, words, request)
}

/// The source may use `ports.cuh`, `Value` for the class, and `Four` of those.
pub(super) fn handwritten(
    source: &'static str,
    class: Class,
    mut settings: Vec<(&'static str, usize)>,
    words: Vec<u64>,
    request: Request,
) -> Kernel<'static> {
    let word_count = words.len();
    settings.push(("STAGE_BYTES", 0));
    Kernel {
        key: fingerprint(&(source.as_ptr() as usize, source.len(), class, &settings)),
        source: Box::new(move || {
            let ports = include_str!("kernels/ports.cuh");
            let prelude = abi::prelude(&settings, false, word_count);
            let four = "struct alignas(16) Four { Value at[4]; };";
            format!("{prelude}{ports}typedef {} Value;\n{four}\n\n{source}", type_name(class))
        }),
        header: Header::default(),
        words,
        request,
    }
}
