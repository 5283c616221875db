// A block's own copy of a small table that a map only adds to. Each word is two halves with a carry,
// since shared memory adds only 32 bits at once.

struct Tally {
  u32 count, *lows = (u32*)shared_memory;

  DEVICE void clear() const {
    for (u32 k = threadIdx.x; k < 2 * count; k += blockDim.x) lows[k] = 0;
    __syncthreads();
  }

  DEVICE void add(u32 slot, u64 word) const {
    const u32 low = word, before = atomicAdd(lows + slot, low);
    if (const u32 high = u32(word >> 32) + (before + low < before)) atomicAdd(lows + count + slot, high);
  }

  DEVICE void add_to(u64* table) const {
    __syncthreads();
    for (u32 k = threadIdx.x; k < count; k += blockDim.x)
      if (lows[k] | lows[count + k]) atomicAdd(table + k, u64(lows[count + k]) << 32 | lows[k]);
  }
};

