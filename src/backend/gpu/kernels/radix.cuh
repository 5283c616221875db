// A stable radix sort. One kernel counts the digits of all passes, and then each pass is one kernel.
//
// A block takes the next tile, and tells later tiles how many of each digit it has. To learn how many come
// before its own, it adds up what earlier tiles told, back to one that knows its whole sum already.
//
// The words are the values, the tags, the progress, the sorted values, the sorted tags, the count, what each
// digit is flipped by, and the bytes of the key: the pass's own, or the first and the end of those to count
// and the number of blocks.

constexpr u32 WARPS = BLOCK / 32, TILE = BLOCK * ROUNDS;
static_assert(BLOCK == DIGITS, "each thread stands for a digit");

// It starts as zeros. A report has a count below a mark, which tells the pass and whether the sum is whole.
struct Progress {
  u32 totals[8][DIGITS];
  u32 taken[DIGITS];
  volatile u64 reports[1];
};

struct Tile {
  u32 number, length, flip;

  DEVICE Tile(const Args& args, u32 number)
      : number(number), length(wm_min(args.words[5] - u64(number) * TILE, u64(TILE))), flip(args.words[6]) {}

  DEVICE u32 digit(Value value, u32 byte) const {
    if constexpr (sizeof(Value) == 8) return (u32(key_of(value) >> 8 * byte) ^ flip) % DIGITS;
    else return (u32(key_of(value)) >> 8 * byte ^ flip) % DIGITS;
  }

  // Where a thread's element of some round lies. Each warp has a stretch of the tile.
  static DEVICE u32 place(u32 round) { return threadIdx.x / 32 * (32 * ROUNDS) + threadIdx.x % 32 + 32 * round; }

  // Past the end it repeats the last. With a branch for each, the loads would wait for one another.
  template <class T> DEVICE void read(u64 address, T (&own)[ROUNDS]) const {
    const T* source = (const T*)address + u64(number) * TILE;
    UNROLL for (u32 round = 0; round < ROUNDS; round++) load(u64(source + wm_min(place(round), length - 1)), own[round]);
  }

  DEVICE u32 if_past_end(u32 round, u32 value) const { return place(round) < length ? 0 : value; }
};

#if !MOVES

extern "C" __global__ void __launch_bounds__(BLOCK, 2) warpmex_kernel(const Args args) {
  announce(args);
  const u32 first = args.words[7], end = args.words[8];
  u32* counts = (u32*)shared_memory;
  for (u32 k = threadIdx.x; k < 2 * sizeof(Value) * DIGITS; k += BLOCK) counts[k] = 0;
  __syncthreads();
  NO_UNROLL for (u64 number = block_number(args); number * TILE < args.words[5]; number += args.words[9]) {
    const Tile tile(args, number);
    Value own[ROUNDS];
    tile.read(args.words[0], own);
    UNROLL for (u32 byte = 0; byte < sizeof(Value); byte++) {
      if (byte < first || byte >= end) continue;
      // What lies past the end goes to spare counts.
      UNROLL for (u32 round = 0; round < ROUNDS; round++)
        atomicAdd(counts + byte * DIGITS + (tile.digit(own[round], byte) | tile.if_past_end(round, sizeof(Value) * DIGITS)), 1u);
    }
  }
  __syncthreads();
  for (u32 k = threadIdx.x; k < end * DIGITS; k += BLOCK)
    if (counts[k]) atomicAdd(&((Progress*)args.words[2])->totals[k / DIGITS][k % DIGITS], counts[k]);
}

#else

// The lanes that hold this digit.
DEVICE u32 peers(u32 digit) {
  u32 same = ~0u;
  UNROLL for (u32 bit = 1; bit < DIGITS; bit *= 2) {
    u32 votes;
#ifdef __CUDA_ARCH__
    // From the line below, the compiler makes twice the instructions.
    asm volatile("{ .reg .pred p; and.b32 %0, %1, %2; setp.ne.u32 p, %0, 0; vote.ballot.sync.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
        : "=&r"(votes) : "r"(digit), "r"(bit));
#else
    votes = __ballot_sync(~0u, digit & bit) ^ (digit & bit ? 0 : ~0u);
#endif
    same &= votes;
  }
  return same;
}

// The count of the thread's digit in earlier tiles. They have all started, so each report will come.
DEVICE u32 count_before(volatile u64* reports, int tile, u32 whole) {
  constexpr int AT_ONCE = 4;
  u32 count = 0;
  while (tile > 0) {
    u64 seen[AT_ONCE];
    UNROLL for (int k = 0; k < AT_ONCE; k++) seen[k] = reports[wm_max(tile - 1 - k, 0) * DIGITS];
    UNROLL for (int k = 0; k < AT_ONCE; k++) {
      const u32 mark = seen[k] >> 32;
      if (tile == 0 || mark < whole - 1) break;
      count += u32(seen[k]);
      tile = mark == whole ? 0 : tile - 1;
    }
  }
  return count;
}

// As many blocks share a multiprocessor as can with no spilled register.
#define RESIDENT ((sizeof(Value) == 4 && __CUDA_ARCH__ >= 700 ? 4 : 3) - TAGS)

// The tile is sorted in shared memory first, so that each digit's elements go out side by side.
extern "C" __global__ void __launch_bounds__(BLOCK, RESIDENT) warpmex_kernel(const Args args) {
  announce(args);
  Progress& progress = *(Progress*)args.words[2];
  const u32 byte = args.words[7], whole = 2 * byte + 2, lane = threadIdx.x % 32;
  u64* warp_totals = (u64*)shared_memory;
  u32 *targets = (u32*)(warp_totals + WARPS), *next = targets + DIGITS, *own_next = next + threadIdx.x / 32 * DIGITS, *sorted_tags = next;
  Value own[ROUNDS], *sorted = (Value*)next;
  if (threadIdx.x == 0) *targets = atomicAdd(progress.taken + byte, 1u);
  UNROLL for (u32 k = 0; k < DIGITS / 32; k++) next[threadIdx.x + k * BLOCK] = 0;
  __syncthreads();
  const Tile tile(args, *targets);
  tile.read(args.words[0], own);
  // First its digit, then its place. What lies past the end goes last.
  u32 ranks[ROUNDS];
  UNROLL for (u32 round = 0; round < ROUNDS; round++) {
    ranks[round] = tile.digit(own[round], byte) | tile.if_past_end(round, DIGITS - 1);
    atomicAdd(own_next + ranks[round], 1u);
  }
  __syncthreads();

  volatile u64* reports = progress.reports + threadIdx.x;
  u32 count = 0;
  UNROLL for (u32 warp = 0; warp < WARPS; warp++) count += next[warp * DIGITS + threadIdx.x];
  reports[tile.number * DIGITS] = u64(whole - 1) << 32 | count;
  // One scan finds where the digit starts in the result, and in the tile.
  const u64 both = u64(progress.totals[byte][threadIdx.x]) << 32 | count, starts = running_count(both, warp_totals) - both;
  u32 place = starts;
  UNROLL for (u32 warp = 0; warp < WARPS; warp++) {
    const u32 of_warp = next[warp * DIGITS + threadIdx.x];
    next[warp * DIGITS + threadIdx.x] = place, place += of_warp;
  }
  targets[threadIdx.x] = u32(starts >> 32) - u32(starts);
  __syncthreads();

  UNROLL for (u32 round = 0; round < ROUNDS; round++) {
    const u32 same = peers(ranks[round]), last = 31 - __clz(same), earlier = __popc(same & ((1u << lane) - 1));
    ranks[round] = shuffle(lane == last ? atomicAdd(own_next + ranks[round], earlier + 1) : 0, last) + earlier;
  }
  __syncthreads();
  UNROLL for (u32 round = 0; round < ROUNDS; round++) sorted[ranks[round]] = own[round];
  const u32 before = count_before(reports, tile.number, whole);
  reports[tile.number * DIGITS] = u64(whole) << 32 | (before + count);
  targets[threadIdx.x] += before;
  __syncthreads();

  // The digits that a thread writes are kept beside its ranks, which spares registers.
  UNROLL for (u32 round = 0, k = threadIdx.x; round < ROUNDS; round++, k += BLOCK) {
    const u32 digit = tile.digit(sorted[k], byte);
    ranks[round] = __byte_perm(ranks[round], digit, 0x5410);
    if (k < tile.length) ((Value*)args.words[3])[targets[digit] + k] = sorted[k];
  }
  if (!TAGS) return;
  u32 tags[ROUNDS];
  if (args.words[1]) tile.read(args.words[1], tags);
  else {
    UNROLL for (u32 round = 0; round < ROUNDS; round++) tags[round] = tile.number * TILE + Tile::place(round);
  }
  __syncthreads();
  UNROLL for (u32 round = 0; round < ROUNDS; round++) sorted_tags[ranks[round] & 0xffff] = tags[round];
  __syncthreads();
  UNROLL for (u32 round = 0, k = threadIdx.x; round < ROUNDS; round++, k += BLOCK)
    if (k < tile.length) ((u32*)args.words[4])[targets[ranks[round] >> 16] + k] = sorted_tags[k];
}

#endif
