// A block computes a tile of the result from shared memory, which holds a chunk of the taps and the
// signal under them. A thread has some runs of four rows, and slides a window down each.

constexpr int RUNS = TILE / BLOCK / 4;
// Twice would take a volume of doubles past the register budget.
constexpr int UNROLLED = HAS_PAGES && sizeof(Value) == 8 ? 1 : 2;

struct Sizes { i64 rows, columns; };

// The places in shared memory that lie on the signal.
struct Inside {
  u32 first, count;

  DEVICE Inside(i64 start, i64 length, int held) : first(wm_min(wm_max(-start, 0ll), i64(held))) {
    count = wm_min(wm_max(length - start, i64(first)), i64(held)) - first;
  }

  DEVICE bool has(u32 place) const { return place - first < count; }
};

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  auto sizes = [&](int k) { return Sizes{i64(args.words[3 + 2 * k]), i64(args.words[4 + 2 * k])}; };
  const Sizes signal = sizes(0), taps = sizes(1), skipped = sizes(2), result = sizes(3), tile = sizes(4), chunk = sizes(5);
  const u32 tiles_down = args.words[15], over_pitch = args.words[16], tiles = args.words[21];
  const i64 signal_pages = args.words[17], tap_pages = args.words[18], skipped_pages = args.words[19];
  const u32 page = HAS_PAGES ? u32(block_number(args)) / tiles : 0, block = block_number(args) - page * tiles;
  // The pages of the taps that meet the signal for this page of the result.
  const i64 deepest = page + skipped_pages, first_page = HAS_PAGES ? wm_max(deepest + 1 - signal_pages, 0ll) : 0;
  const i64 end_page = HAS_PAGES ? wm_min(deepest + 1, tap_pages) : 1;
  const int pitch = tile.rows + chunk.rows, width = tile.columns + chunk.columns - 1, tap_rows = chunk.rows, row_bits = __popc(tile.rows - 1);
  const i64 top = block % tiles_down * tile.rows, left = block / tiles_down * tile.columns;
  Value *held = (Value*)shared_memory, *held_taps = held + pitch * width;
  auto row_of = [&](int run) { return 4 * (threadIdx.x + run * BLOCK) & (u32(tile.rows) - 1); };
  auto column_of = [&](int run) { return 4 * (threadIdx.x + run * BLOCK) >> row_bits; };

  Four totals[RUNS] = {};
  for (i64 tap_page = first_page; tap_page < end_page; tap_page++)
  for (i64 tap_column = 0; tap_column < taps.columns; tap_column += chunk.columns) {
    for (i64 tap_row = 0; tap_row < taps.rows; tap_row += tap_rows) {
      const i64 first_row = top + skipped.rows - tap_row - tap_rows, first_column = left + skipped.columns - tap_column - (chunk.columns - 1);
      const Inside rows(first_row, signal.rows, pitch), columns(first_column, signal.columns, width);
      const int height = wm_min(taps.rows - tap_row, chunk.rows), breadth = wm_min(taps.columns - tap_column, chunk.columns);
      const i64 columns_before = HAS_PAGES ? (deepest - tap_page) * signal.columns : 0;
      const Value* corner = (const Value*)args.words[0] + (first_row + (columns_before + first_column) * signal.rows);
      __syncthreads();
      constexpr int AT_ONCE = 10;
      NO_UNROLL for (u32 start = threadIdx.x; start < pitch * width; start += AT_ONCE * BLOCK) {
        Value values[AT_ONCE];
        UNROLL for (int n = 0; n < AT_ONCE; n++) {
          const u32 column = __umulhi(start + n * BLOCK, over_pitch), row = start + n * BLOCK - column * pitch;
          values[n] = rows.has(row) && columns.has(column) ? __ldg(corner + (row + column * signal.rows)) : 0;
        }
        UNROLL for (int n = 0; n < AT_ONCE; n++)
          if (start + n * BLOCK < pitch * width) held[start + n * BLOCK] = values[n];
      }
      for (int k = threadIdx.x; k < tap_rows * breadth; k += BLOCK) {
        const int row = k % tap_rows;
        held_taps[k] = row < height ? __ldg((const Value*)args.words[1] + (tap_row + row + (tap_page * taps.columns + tap_column + k / tap_rows) * taps.rows)) : 0;
      }
      __syncthreads();

      NO_UNROLL for (int j = 0; j < breadth; j++) {
        const int across = chunk.columns - 1 - j;
        auto four_at = [&](int run, int down) { return *(const Four*)(held + (column_of(run) + across) * pitch + row_of(run) + down); };
        Four lower[RUNS];
        UNROLL for (int run = 0; run < RUNS; run++) lower[run] = four_at(run, tap_rows);
        _Pragma("unroll UNROLLED") for (int i = 0; i < height; i += 4) {
          const Four four_taps = *(const Four*)(held_taps + j * tap_rows + i);
          Four upper[RUNS];
          UNROLL for (int run = 0; run < RUNS; run++) upper[run] = four_at(run, tap_rows - 4 - i);
          UNROLL for (int t = 0; t < 4; t++) {
            const Value tap = four_taps.at[t];
            if (SKIPS_ZEROS ? tap == 0 : i + t >= height) continue;
            auto add = [&](bool is_careful) {
              UNROLL for (int n = 0; n < 4 * RUNS; n++) {
                const int run = n / 4, k = n % 4;
                if (is_careful && !(rows.has(row_of(run) + k + tap_rows - i - t) && columns.has(column_of(run) + across))) continue;
                totals[run].at[k] = fma(k >= t ? lower[run].at[(k - t) & 3] : upper[run].at[(k - t) & 3], tap, totals[run].at[k]);
              }
            };
            // An infinite tap may not meet the zeros beside the signal.
            if (tap - tap == 0) add(false);
            else add(true);
          }
          UNROLL for (int run = 0; run < RUNS; run++) lower[run] = upper[run];
        }
      }
    }
  }
  UNROLL for (int run = 0; run < RUNS; run++) {
    const i64 row = top + row_of(run), column = left + column_of(run);
    const u64 address = args.words[2] + (row + (page * result.columns + column) * result.rows) * sizeof(Value);
    if (column >= result.columns) continue;
    if (row + 4 <= result.rows && address % 16 == 0) store(address, totals[run]);
    else {
      UNROLL for (int k = 0; k < 4; k++)
        if (row + k < result.rows) store(address + k * sizeof(Value), totals[run].at[k]);
    }
  }
}
