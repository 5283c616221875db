// Adds values to a few bins in shared memory, as the engine's integers, and then those to the table.
// The buffers are the bins, the values, the units in 1, and the table. A word is two halves with a carry,
// since shared memory adds only 32 bits at once.

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  const u64 count = args.words[4], stretch = args.words[5], start = block_number(args) * stretch, end = wm_min(start + stretch, count);
  const u32 bins = args.words[6], slots = bins * PARTS, step = args.words[7];
  const Value units = from_bits<Value>(args.words[8]), scale = __ldg((const Value*)args.words[2]);
  u32 *lows = (u32*)shared_memory, *highs = lows + slots;
  for (u32 k = threadIdx.x; k < 2 * slots; k += blockDim.x) lows[k] = 0;
  __syncthreads();
  constexpr int AT_ONCE = 8;
  NO_UNROLL for (u64 first = start + threadIdx.x; first < end; first += AT_ONCE * blockDim.x) {
    u16 places[AT_ONCE] = {};
    Value values[AT_ONCE] = {};
    UNROLL for (int n = 0; n < AT_ONCE; n++) {
      const u64 at = first + n * blockDim.x;
      if (at < end) places[n] = __ldg((const u16*)args.words[0] + at), values[n] = __ldg((const Value*)args.words[1] + at * step);
    }
    UNROLL for (int n = 0; n < AT_ONCE; n++) {
      Value rest = values[n] * scale;
      UNROLL for (u32 part = 0; part < PARTS && rest != 0 && places[n] < bins; part++) {
        const Value whole = trunc(rest);
        const u64 word = i64(whole);
        const u32 slot = places[n] + part * bins, low = word, before = atomicAdd(lows + slot, low);
        if (const u32 high = u32(word >> 32) + (before + low < before)) atomicAdd(highs + slot, high);
        rest = (rest - whole) * units;
      }
    }
  }
  __syncthreads();
  for (u32 k = threadIdx.x; k < slots; k += blockDim.x)
    if (lows[k] | highs[k]) atomicAdd((u64*)args.words[3] + k, u64(highs[k]) << 32 | lows[k]);
}
