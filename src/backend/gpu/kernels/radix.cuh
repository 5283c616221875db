// The two steps of one pass of a stable radix sort; a block takes a tile. The words are the values,
// the counts, the shift, what each digit is flipped by, the sorted values, the tags, and the sorted tags.

constexpr u32 WARPS = BLOCK / 32, ROUNDS = TILE / BLOCK;

struct Tile {
  u32 number, tiles, length, shift, flip;
  const Value* values;
  u32* counts;

  DEVICE Tile(const Args& args)
      : number(block_number(args)), tiles((args.count + TILE - 1) / TILE), length(wm_min(args.count - u64(number) * TILE, u64(TILE))),
        shift(args.words[2]), flip(args.words[3]), values((const Value*)args.words[0] + u64(number) * TILE), counts((u32*)args.words[1]) {}

  DEVICE u32 digit(Value value) const {
    if constexpr (sizeof(Value) == 8) return (u32(key_of(value) >> shift) ^ flip) % DIGITS;
    else return (u32(key_of(value)) >> shift ^ flip) % DIGITS;
  }

  // Where a thread's element of some round lies. Each warp has a stretch of the tile.
  static DEVICE u32 place(u32 round) { return threadIdx.x / 32 * (32 * ROUNDS) + threadIdx.x % 32 + 32 * round; }

  template <class T> DEVICE void read(const T* source, T (&own)[ROUNDS]) const {
    UNROLL for (u32 round = 0; round < ROUNDS; round++) {
      own[round] = 0;
      if (place(round) < length) load(u64(source + place(round)), own[round]);
    }
  }
};

#define FOR_BLOCK(index, count) UNROLL for (u32 turn = 0, index = threadIdx.x; turn < (count) / BLOCK; turn++, index += BLOCK)

#if !MOVES

extern "C" __global__ void __launch_bounds__(BLOCK, 4) warpmex_kernel(const Args args) {
  announce(args);
  const Tile tile(args);
  u32* counts = (u32*)shared_memory;
  Value own[ROUNDS];
  tile.read(tile.values, own);
  FOR_BLOCK(digit, DIGITS) counts[digit] = 0;
  __syncthreads();
  UNROLL for (u32 round = 0; round < ROUNDS; round++)
    if (Tile::place(round) < tile.length) atomicAdd(counts + tile.digit(own[round]), 1u);
  __syncthreads();
  FOR_BLOCK(digit, DIGITS) tile.counts[digit * tile.tiles + tile.number] = counts[digit];
}

#else

// The lanes that hold this digit.
DEVICE u32 peers(u32 digit) {
  u32 same = ~0u;
  UNROLL for (u32 bit = 1; bit < DIGITS; bit *= 2) {
    const u32 votes = __ballot_sync(~0u, digit & bit);
    same &= digit & bit ? votes : ~votes;
  }
  return same;
}

// Turns each warp's count of each digit into the first place of those elements in the sorted tile.
DEVICE void add_up(u32* next, u32* warp_totals) {
  constexpr u32 EACH = DIGITS / BLOCK;
  u32 counts[EACH * WARPS], total = 0;
  auto slot = [&](u32 k) -> u32& { return next[k % WARPS * DIGITS + threadIdx.x * EACH + k / WARPS]; };
  UNROLL for (u32 k = 0; k < EACH * WARPS; k++) total += counts[k] = slot(k);
  u32 running = running_count(total, warp_totals) - total;
  UNROLL for (u32 k = 0; k < EACH * WARPS; k++) slot(k) = running, running += counts[k];
}

// The tile is sorted in shared memory first, so that each digit's elements go out side by side.
extern "C" __global__ void __launch_bounds__(BLOCK, TAGS || sizeof(Value) == 8 ? 2 : 3) warpmex_kernel(const Args args) {
  announce(args);
  const Tile tile(args);
  u32 *next = (u32*)shared_memory, *targets = next + WARPS * DIGITS, *warp_totals = targets + DIGITS, *sorted_tags = warp_totals + WARPS;
  u32* own_next = next + threadIdx.x / 32 * DIGITS;
  Value own[ROUNDS], *sorted = (Value*)sorted_tags;
  tile.read(tile.values, own);
  FOR_BLOCK(k, WARPS * DIGITS) next[k] = 0;
  FOR_BLOCK(digit, DIGITS) {
    const u32 at = digit * tile.tiles + tile.number;
    targets[digit] = at ? __ldg(tile.counts + at - 1) : 0;
  }
  __syncthreads();
  // Each has its digit above its place. What lies past the end goes last.
  u32 ranks[ROUNDS];
  UNROLL for (u32 round = 0; round < ROUNDS; round++) {
    const u32 digit = Tile::place(round) < tile.length ? tile.digit(own[round]) : DIGITS - 1, same = peers(digit);
    const u32 earlier = __popc(same & ((1u << threadIdx.x % 32) - 1)), first = own_next[digit];
    __syncwarp();
    if (earlier == 0) own_next[digit] = first + __popc(same);
    __syncwarp();
    ranks[round] = digit << 16 | (first + earlier);
  }
  __syncthreads();
  add_up(next, warp_totals);
  __syncthreads();
  FOR_BLOCK(digit, DIGITS) targets[digit] -= next[digit];
  UNROLL for (u32 round = 0; round < ROUNDS; round++) {
    ranks[round] = own_next[ranks[round] >> 16] + (ranks[round] & 0xffff);
    sorted[ranks[round]] = own[round];
  }
  __syncthreads();
  // The digits that a thread writes are kept beside its ranks, which spares registers.
  FOR_BLOCK(k, TILE) {
    const u32 digit = tile.digit(sorted[k]);
    ranks[turn] = __byte_perm(ranks[turn], digit, 0x5410);
    if (k < tile.length) ((Value*)args.words[4])[targets[digit] + k] = sorted[k];
  }
  if (!TAGS) return;
  u32 tags[ROUNDS];
  if (args.words[5]) tile.read((const u32*)args.words[5] + u64(tile.number) * TILE, tags);
  else {
    UNROLL for (u32 round = 0; round < ROUNDS; round++) tags[round] = tile.number * TILE + Tile::place(round);
  }
  __syncthreads();
  UNROLL for (u32 round = 0; round < ROUNDS; round++) sorted_tags[ranks[round] & 0xffff] = tags[round];
  __syncthreads();
  FOR_BLOCK(k, TILE)
    if (k < tile.length) ((u32*)args.words[6])[targets[ranks[turn] >> 16] + k] = sorted_tags[k];
}

#endif
