// A steady scan in one pass. A block takes the next tile, scans it in registers, and reports its total.
//
// Tiles form groups of 32, and so do groups. The last tile of a group reports for all of it. What comes before a
// tile is then, at each level, the reports before its own in its group. They are added in one order whenever they
// arrive, so the bits are the same on every run. The progress is the tiles taken, then each one's report.

constexpr int LEVELS = 5, WARPS = SWEEP_BLOCK / 32, HALVES = sizeof(Item) / 4;
constexpr u64 REPORTED = 1ull << 32;

struct Sweep {
  volatile u64* reports;
  // Within its column.
  u32 tile;

  DEVICE u32 earlier(int level) const { return tile >> 5 * level & 31; }

  DEVICE void report(const Item& total) const {
    u32 halves[HALVES];
    memcpy(halves, &total, sizeof total);
    UNROLL for (int k = 0; k < HALVES; k++) reports[tile * HALVES + k] = REPORTED | halves[k];
  }

  // A warp adds up the earlier reports of a level. Their tiles have all started, so each will come.
  DEVICE Item before(const Args& args, Lane& lane, int level) const {
    const u32 place = threadIdx.x % 32, source = (((tile >> 5 * level & ~31) + place + 1) << 5 * level) - 1;
    u32 halves[HALVES];
    // The lanes leave together. Once they have drifted apart, every shuffle is slow.
    for (bool is_missing = true; __ballot_sync(~0u, is_missing);) {
      u64 marks = REPORTED;
      UNROLL for (int k = 0; k < HALVES; k++) {
        u64 word = REPORTED;
        if (place < earlier(level)) word = reports[source * HALVES + k];
        halves[k] = word, marks &= word;
      }
      is_missing = !marks;
    }
    Item own;
    memcpy(&own, halves, sizeof own);
    Item total = shuffle(own, 0);
    UNROLL for (int k = 1; k < 31; k++) {
      const Item next = shuffle(own, k);
      if (k < earlier(level)) total = combine(args, lane, total, next);
    }
    return total;
  }
};

struct Shared {
  u32 number;
  Item totals[WARPS], before[LEVELS];
};

extern "C" __global__ void warpmex_kernel(const Args args) {
  announce(args);
  Lane lane = tabulate(args);
  Shared& shared = *(Shared*)shared_memory;
  u64* progress = (u64*)args.words[WORDS - 1];
  if (threadIdx.x == 0) shared.number = atomicAdd(progress, 1ull);
  __syncthreads();
  index_t column = shared.number;
  const u32 tile = split_off(column, args.segments), warp = threadIdx.x / 32;
  const Sweep sweep{progress + 1 + u64(shared.number - tile) * HALVES, tile};
  constexpr u32 STEP = 32 * VECTOR, TILE = WARPS * SWEEP_ROUNDS * STEP;
  const u32 length = wm_min(index_t(args.length) - index_t(tile) * TILE, index_t(TILE)), offset = warp * SWEEP_ROUNDS * STEP + threadIdx.x % 32 * VECTOR;
  const index_t first = column * index_t(args.length) + index_t(tile) * TILE + offset;
  auto valid = [&](int round) -> int { return wm_min(wm_subtract(length, offset + round * STEP), u32(VECTOR)); };

  Item items[SWEEP_ROUNDS][VECTOR] = {};
  if (ROWS_AT_ONCE == SWEEP_ROUNDS && length == TILE) produce(args, lane, first, STEP, VECTOR, items);
  else {
    // One copy of the program. Shifting the items keeps their indices constant, and so in registers.
    NO_UNROLL for (int round = 0; round < SWEEP_ROUNDS; round++) {
      Item row[1][VECTOR] = {};
      if (valid(round)) produce(args, lane, first + round * STEP, 0, valid(round), row);
      UNROLL for (int n = 0; n < SWEEP_ROUNDS * VECTOR; n++) {
        const int next = n / VECTOR + 1, k = n % VECTOR;
        items[next - 1][k] = next < SWEEP_ROUNDS ? items[next % SWEEP_ROUNDS][k] : row[0][k];
      }
    }
  }
  Item total = {};
  UNROLL for (int round = 0; round < SWEEP_ROUNDS; round++) total = scan_round(args, lane, 32, round > 0, total, items[round]);
  if (threadIdx.x % 32 == 0) shared.totals[warp] = total;
  __syncthreads();

  auto put_all_after = [&](const Item& left) {
    UNROLL for (int round = 0; round < SWEEP_ROUNDS; round++) put_after(args, lane, left, items[round]);
  };
  total = shared.totals[0];
  NO_UNROLL for (u32 k = 1; k < (warp ? warp : WARPS); k++) total = combine(args, lane, total, shared.totals[k]);
  if (warp == 0) {
    // It waits only for the groups that it closes, so no report waits for a long chain of others.
    NO_UNROLL for (int level = 0; sweep.earlier(level) == 31; level++) total = combine(args, lane, sweep.before(args, lane, level), total);
    if (threadIdx.x == 0) sweep.report(total);
  } else {
    put_all_after(total);
    if (warp <= LEVELS && sweep.earlier(warp - 1)) {
      const Item before = sweep.before(args, lane, warp - 1);
      if (threadIdx.x % 32 == 0) shared.before[warp - 1] = before;
    }
  }
  __syncthreads();
  NO_UNROLL for (int level = 0; level < LEVELS; level++)
    if (sweep.earlier(level)) put_all_after(shared.before[level]);
  UNROLL for (int round = 0; round < SWEEP_ROUNDS; round++)
    if (valid(round)) finish_and_store(args, lane, first + round * STEP, valid(round), items[round]);
}
