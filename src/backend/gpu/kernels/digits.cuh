// The sum of the counts of a block's threads up to this one, with its own. Every thread must call it.
template <class T> DEVICE T running_count(T count, T* warp_totals) {
  UNROLL for (int distance = 1; distance < 32; distance *= 2) {
    const T before = shuffle(count, threadIdx.x - distance);
    if (threadIdx.x % 32 >= distance) count += before;
  }
  if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = count;
  __syncthreads();
  UNROLL for (u32 warp = 0; warp < BLOCK / 32; warp++) count += warp < threadIdx.x / 32 ? warp_totals[warp] : 0;
  return count;
}

