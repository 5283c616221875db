// A convolution with so few taps that memory bounds it. A thread has STRIP results of one row, and
// holds the signal under them in registers. It adds its terms in the order of `convolution.cuh`.

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  const Value *signal = (const Value*)args.words[0], *taps = (const Value*)args.words[1];
  const i64 rows = args.words[3], columns = args.words[4], result_rows = args.words[7], result_columns = args.words[8];
  const u32 blocks_down = args.words[9], block = block_number(args);
  const i64 row = i64(block % blocks_down) * blockDim.x + threadIdx.x, column = i64(block / blocks_down) * STRIP;
  if (row >= result_rows) return;
  // Where the first tap meets the signal, for the first result.
  const i64 bottom = row + args.words[5], right = column + args.words[6];
  Value* results = (Value*)args.words[2] + (row + column * result_rows);

  if (bottom < TAP_ROWS - 1 || bottom >= rows || right < TAP_COLUMNS - 1 || right + STRIP > columns || column + STRIP > result_columns) {
    NO_UNROLL for (int k = 0; k < STRIP && column + k < result_columns; k++) {
      Value total = 0;
      UNROLL for (int n = 0; n < TAP_ROWS * TAP_COLUMNS; n++) {
        const i64 i = bottom - n % TAP_ROWS, j = right + k - n / TAP_ROWS;
        const Value tap = __ldg(taps + n);
        if (u64(i) < rows && u64(j) < columns && !(SKIPS_ZEROS && tap == 0)) total = fma(__ldg(signal + (i + j * rows)), tap, total);
      }
      results[k * result_rows] = total;
    }
    return;
  }

  Value held[STRIP + TAP_COLUMNS - 1][TAP_ROWS], totals[STRIP] = {};
  UNROLL for (int j = 0; j < STRIP + TAP_COLUMNS - 1; j++) {
    const Value* lowest = signal + (bottom + (right + j - (TAP_COLUMNS - 1)) * rows);
    UNROLL for (int i = 0; i < TAP_ROWS; i++) held[j][i] = __ldg(lowest - i);
  }
  UNROLL for (int n = 0; n < TAP_ROWS * TAP_COLUMNS; n++) {
    const Value tap = __ldg(taps + n);
    UNROLL for (int k = 0; k < STRIP; k++)
      if (!SKIPS_ZEROS || tap != 0) totals[k] = fma(held[k + TAP_COLUMNS - 1 - n / TAP_ROWS][n % TAP_ROWS], tap, totals[k]);
  }
  UNROLL for (int k = 0; k < STRIP; k++) results[k * result_rows] = totals[k];
}
