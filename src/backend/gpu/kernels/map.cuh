// One result for each position. A thread takes VECTOR adjacent positions in each of ROWS_AT_ONCE
// rows, which keeps enough loads in flight when registers limit the number of threads.

template <int ROWS> DEVICE void map_rows(const Args& args, Lane& lane, index_t first, index_t step, int valid) {
  Item items[ROWS][VECTOR] = {};
  produce(args, lane, first, step, valid, items);
  // The warps of an unaligned transpose share sectors. Halves that arrive apart cost a read of memory.
  if (STORES_TOGETHER && (block_number(args) + 1) * step <= args.length) __syncthreads();
  UNROLL for (int row = 0; row < ROWS; row++) finish_and_store(args, lane, first + row * step, valid, items[row]);
}

DEVICE void map_block(const Args& args, index_t block) {
  const index_t step = blockDim.x * VECTOR, length = args.length;
  index_t first = block * step * ROWS_AT_ONCE + threadIdx.x * VECTOR;
  // A warp that stages its records stays whole: its spare lanes repeat the last element.
  if (STAGE_BYTES && first / 32 * 32 < length) first = wm_min(first, length - 1);
  Lane lane = tabulate(args);
  if (first + (ROWS_AT_ONCE - 1) * step + VECTOR <= length) return map_rows<ROWS_AT_ONCE>(args, lane, first, step, VECTOR);
  // The ragged end goes one element at a time, which adds one copy of the program and not VECTOR.
  NO_UNROLL for (int n = 0; ROWS_AT_ONCE * VECTOR > 1 && n < ROWS_AT_ONCE * VECTOR; n++) {
    const index_t position = first + n / VECTOR * step + n % VECTOR;
    if (position >= length) return;
    Item item[1] = {item_at(args, lane, position)};
    finish_and_store(args, lane, position, 1, item);
  }
}

extern "C" __global__ void warpmex_kernel(const Args args) {
#ifdef TALLIED
  announce(args);
  const Tally tally{u32(args.words[TALLIED + 1])};
  tally.clear();
  NO_UNROLL for (u32 round = 0; round < u32(args.rounds); round++) map_block(args, block_number(args) * args.rounds + round);
  tally.add_to((u64*)args.words[TALLIED]);
#else
  if (ANNOUNCES) announce(args);
  map_block(args, block_number(args));
#endif
}
