// The two steps of one pass of a stable radix sort; a block takes a tile. The words are the keys,
// the counts, the shift, the tags, and the sorted keys and tags.

#if KEY_BYTES == 4
typedef u32 Key;
#else
typedef u64 Key;
#endif

struct Tile {
  u32 number, tiles, length, shift;
  const Key* keys;
  u32* counts;

  DEVICE Tile(const Args& args)
      : number(block_number(args)), tiles((args.count + TILE - 1) / TILE), length(wm_min(args.count - u64(number) * TILE, u64(TILE))),
        shift(args.words[2]), keys((const Key*)args.words[0] + u64(number) * TILE), counts((u32*)args.words[1]) {}

  DEVICE u32 digit(Key key) const { return u32(key >> shift) % DIGITS; }
};

#define FOR_BLOCK(index, count) for (u32 index = threadIdx.x; index < (count); index += blockDim.x)

#if !MOVES

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  const Tile tile(args);
  u32* counts = (u32*)shared_memory;
  FOR_BLOCK(digit, DIGITS) counts[digit] = 0;
  __syncthreads();
  _Pragma("unroll 12") FOR_BLOCK(k, tile.length) atomicAdd(counts + tile.digit(__ldg(tile.keys + k)), 1u);
  __syncthreads();
  FOR_BLOCK(digit, DIGITS) tile.counts[digit * tile.tiles + tile.number] = counts[digit];
}

#else

constexpr u32 SHARE = TILE / SHARES, ROUNDS = SHARE / 32;

// The lanes that hold this digit.
DEVICE u32 peers(u32 digit, bool valid) {
  u32 same = __ballot_sync(~0u, valid);
  UNROLL for (u32 bit = 1; bit < DIGITS; bit *= 2) same &= __ballot_sync(~0u, digit & bit) ^ (digit & bit ? 0 : ~0u);
  return same;
}

// Turns counts into starts. One warp does it.
DEVICE void add_up(u32* values) {
  const int lane = threadIdx.x;
  u32 *own = values + lane * (DIGITS / 32), total = 0;
  UNROLL for (int k = 0; k < DIGITS / 32; k++) total += own[k];
  u32 running = total;
  UNROLL for (int distance = 1; distance < 32; distance *= 2) {
    const u32 before = __shfl_sync(~0u, running, lane - distance);
    if (lane >= distance) running += before;
  }
  running -= total;
  UNROLL for (int k = 0; k < DIGITS / 32; k++) {
    const u32 count = own[k];
    own[k] = running;
    running += count;
  }
}

// The tile is sorted in shared memory first, so that each digit's keys go out side by side.
extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  const Tile tile(args);
  Key* keys = (Key*)shared_memory;
  u32 *tags = (u32*)(keys + TILE), *next = tags + TILE, *starts = next + SHARES * DIGITS, *targets = starts + DIGITS;
  FOR_BLOCK(k, SHARES * DIGITS) next[k] = 0;
  FOR_BLOCK(digit, DIGITS) {
    const u32 at = digit * tile.tiles + tile.number;
    targets[digit] = at ? __ldg(tile.counts + at - 1) : 0;
  }
  __syncthreads();
  _Pragma("unroll 12") FOR_BLOCK(k, tile.length) atomicAdd(next + k / SHARE * DIGITS + tile.digit(__ldg(tile.keys + k)), 1u);
  __syncthreads();
  FOR_BLOCK(digit, DIGITS) {
    u32 total = 0;
    UNROLL for (int share = 0; share < SHARES; share++) {
      const u32 count = next[share * DIGITS + digit];
      next[share * DIGITS + digit] = total;
      total += count;
    }
    starts[digit] = total;
  }
  __syncthreads();
  if (threadIdx.x < 32) add_up(starts);
  __syncthreads();

  const u32 lane = threadIdx.x % 32;
  NO_UNROLL for (u32 share = threadIdx.x / 32; share < SHARES; share += blockDim.x / 32) {
    Key own_keys[ROUNDS];
    u32 own_tags[ROUNDS];
    UNROLL for (u32 round = 0; round < ROUNDS; round++) {
      const u32 k = wm_min(share * SHARE + round * 32 + lane, tile.length - 1);
      own_keys[round] = __ldg(tile.keys + k);
      own_tags[round] = __ldg((const u32*)args.words[3] + u64(tile.number) * TILE + k);
    }
    UNROLL for (u32 round = 0; round < ROUNDS; round++) {
      const bool valid = share * SHARE + round * 32 + lane < tile.length;
      const u32 digit = tile.digit(own_keys[round]), same = peers(digit, valid), rank = __popc(same & ((1u << lane) - 1));
      const u32 first = next[share * DIGITS + digit];
      __syncwarp();
      if (valid) {
        if (rank == 0) next[share * DIGITS + digit] = first + __popc(same);
        keys[starts[digit] + first + rank] = own_keys[round];
        tags[starts[digit] + first + rank] = own_tags[round];
      }
      __syncwarp();
    }
  }
  __syncthreads();
  _Pragma("unroll 4") FOR_BLOCK(k, tile.length) {
    const u32 digit = tile.digit(keys[k]), place = targets[digit] + (k - starts[digit]);
    ((Key*)args.words[4])[place] = keys[k];
    ((u32*)args.words[5])[place] = tags[k];
  }
}

#endif
