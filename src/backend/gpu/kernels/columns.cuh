// Folds columns that each fit one vector. A thread takes ROWS_AT_ONCE of them, since one would
// leave too few bytes in flight.

template <int ROWS> DEVICE void fold_columns(const Args& args, Lane& lane, index_t column, int valid) {
  const index_t length = args.length;
  Item items[ROWS][VECTOR] = {};
  produce(args, lane, column * length, blockDim.x * length, valid, items);
  UNROLL for (int row = 0; row < ROWS; row++) {
    const Item total[1] = {fold_vector(args, lane, valid, items[row])};
    finish_and_store(args, lane, column + row * blockDim.x, 1, total);
  }
}

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  index_t column = index_t(block_number(args)) * blockDim.x * ROWS_AT_ONCE + threadIdx.x;
  Lane lane = tabulate(args);
  if (column + (ROWS_AT_ONCE - 1) * blockDim.x < args.count) return fold_columns<ROWS_AT_ONCE>(args, lane, column, COLUMN_LENGTH);
  NO_UNROLL for (; column < args.count; column += blockDim.x) fold_columns<1>(args, lane, column, COLUMN_LENGTH);
}
