// A sparse matrix times one column. A block multiplies the entries of a few rows side by side, as they lie
// in memory, and then each thread adds up one row in order. The buffers are the starts, the columns, the
// values, the full matrix and the product. Then come the two sizes, the rows of a block and the blocks of a column.

extern "C" __global__ void __launch_bounds__(BLOCK) warpmex_kernel(const Args args) {
  announce(args);
  const u32 *starts = (const u32*)args.words[0], height = args.words[5], width = args.words[6], rows = args.words[7];
  const u32 side = u32(block_number(args)) / u32(args.words[8]), top = (u32(block_number(args)) - side * u32(args.words[8])) * rows;
  const u32 own_rows = wm_min(rows, height - top);
  const Value* factors = (const Value*)args.words[3] + u64(side) * width;
  Value *terms = (Value*)shared_memory, sum = 0;
  const u32 first = __ldg(starts + top), count = __ldg(starts + top + own_rows) - first;
  u32 next = __ldg(starts + top + wm_min(threadIdx.x, own_rows)) - first;
  const u32 end = __ldg(starts + top + wm_min(threadIdx.x + 1, own_rows)) - first;
  NO_UNROLL for (u32 done = 0; done < count; done += BLOCK * AT_ONCE) {
    u32 columns[AT_ONCE] = {};
    Value values[AT_ONCE] = {};
    UNROLL for (u32 n = 0; n < AT_ONCE; n++)
      if (const u32 at = done + n * BLOCK + threadIdx.x; at < count)
        columns[n] = __ldg((const u32*)args.words[1] + first + at), values[n] = __ldg((const Value*)args.words[2] + first + at);
    UNROLL for (u32 n = 0; n < AT_ONCE; n++) values[n] *= __ldg(factors + columns[n]);
    if (done) __syncthreads();
    UNROLL for (u32 n = 0; n < AT_ONCE; n++) terms[n * BLOCK + threadIdx.x] = values[n];
    __syncthreads();
    for (const u32 last = wm_min(end, done + BLOCK * AT_ONCE); next < last; next++) sum += terms[next - done];
  }
  if (threadIdx.x < own_rows) ((Value*)args.words[4])[u64(side) * height + top + threadIdx.x] = sum;
}
