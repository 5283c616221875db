// Smooths a volume that wraps around, by weights that are the same on both sides. One kernel takes a
// product of two volumes along the first two dimensions, and the other takes that along the third.
// The words are the source, the weights, the result, the three extents, and where each factor starts.

struct Weights {
  Value at[REACH + 1];

  DEVICE Weights(const Args& args) {
    UNROLL for (int k = 0; k <= REACH; k++) at[k] = __ldg((const Value*)args.words[1] + k);
  }

  // Adds an element to the sums of a run, from whose start less the reach its place is counted.
  template <int N> DEVICE void spread(int place, Value value, Value (&sums)[N]) const {
    UNROLL for (int k = 0; k < N; k++) {
      const int distance = place > k + REACH ? place - k - REACH : k + REACH - place;
      if (distance <= REACH) sums[k] = fma(value, at[distance], sums[k]);
    }
  }

  // Sums a run of a line whose `length` elements lie `step` apart.
  template <class Read> DEVICE void sum_run(u32 first, u32 length, u32 step, Read read, Value (&sums)[RUN]) const {
    u32 offset = (first + length - REACH) % length * step;
    UNROLL for (int place = 0; place < RUN + 2 * REACH; place++) {
      spread(place, read(offset), sums);
      offset = wm_min(offset + step, offset + step - length * step);
    }
  }
};

#if DEEP

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  const u32 page = args.words[3] * args.words[4], pages = args.words[5], runs = (pages + RUN - 1) / RUN, block = block_number(args);
  const u32 first = block % runs * RUN, line = block / runs * ROWS + threadIdx.x;
  if (line >= page) return;
  Value sums[RUN] = {};
  Weights(args).sum_run(first, pages, page, [&](u32 offset) { return __ldg((const Value*)args.words[0] + (line + offset)); }, sums);
  UNROLL for (int k = 0; k < RUN; k++)
    if (first + k < pages) ((Value*)args.words[2])[line + (first + k) * page] = sums[k];
}

#else

// A tile is ROWS by RUN. Its rows and their neighbours are summed into shared memory, and then its columns from there.
extern "C" __global__ void __launch_bounds__(ROWS + 64) warpmex_kernel(const Args args) {
  announce(args);
  const u32 rows = args.words[3], columns = args.words[4], down = (rows + ROWS - 1) / ROWS, across = (columns + RUN - 1) / RUN;
  const u32 block = block_number(args), top = block % down * ROWS, left = block / down % across * RUN, page = block / down / across * rows * columns;
  const Weights weights(args);
  Value* held = (Value*)shared_memory;
  if (const u32 row = threadIdx.x; row < wm_min((rows - top + 7) & ~7u, u32(ROWS)) + 2 * REACH) {
    const Value *line = (const Value*)args.words[0] + (page + (top + row + rows - REACH) % rows), *a = line + args.words[6], *b = line + args.words[7];
    Value sums[RUN] = {};
    weights.sum_run(left, columns, rows, [&](u32 offset) { return __ldg(a + offset) * __ldg(b + offset); }, sums);
    UNROLL for (int k = 0; k < RUN; k++) held[row + k * PITCH] = sums[k];
  }
  __syncthreads();
  // Neighbouring threads take two columns in turn, which spreads their reads over the banks.
  NO_UNROLL for (u32 piece = threadIdx.x; piece < ROWS / 8 * RUN; piece += blockDim.x) {
    const u32 row = piece / 2 % (ROWS / 8) * 8, column = piece % 2 + piece / (ROWS / 4) * 2;
    if (top + row >= rows || left + column >= columns) continue;
    Value sums[8] = {};
    UNROLL for (int place = 0; place < 8 + 2 * REACH; place += 4) {
      const Four four = *(const Four*)(held + row + place + column * PITCH);
      UNROLL for (int k = 0; k < 4; k++) weights.spread(place + k, four.at[k], sums);
    }
    Value* target = (Value*)args.words[2] + (page + top + row + (left + column) * rows);
    if (top + row + 8 <= rows && u64(target) % 16 == 0) store(u64(target), sums);
    else {
      UNROLL for (int k = 0; k < 8; k++)
        if (top + row + k < rows) target[k] = sums[k];
    }
  }
}

#endif
