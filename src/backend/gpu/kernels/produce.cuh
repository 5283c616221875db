// Computes a thread's items from the generated `fetch` and `evaluate`.

// A program of one byte has only 256 results, which each block works out before it starts.
DEVICE Lane tabulate(const Args& args) {
  Lane lane;
#if TABULATED
  Lane trial;
  trial.tabulating = true;
  NO_UNROLL for (u32 byte = threadIdx.x; byte < 256; byte += blockDim.x) table[byte] = entry_for(args, trial, byte);
  // A byte for which it fails may not occur, so then every element is computed by itself.
  lane.tabulated = !(__syncthreads_or(trial.stopped) && TABLE_MAY_FAIL);
#endif
  return lane;
}

DEVICE Item item_at(const Args& args, Lane& lane, index_t position) {
  Batch<1> batch;
  fetch(args, position, 1, batch);
  lane.position = position;
  return evaluate(args, lane, batch, 0);
}

// One copy of a heavy program. Shifting the items keeps their indices constant, and so in registers.
template <int ROWS>
DEVICE void produce_rolled(const Args& args, Lane& lane, index_t first, index_t step, int valid, Item (&items)[ROWS][VECTOR]) {
  NO_UNROLL for (int n = 0; n < ROWS * VECTOR; n++) {
    UNROLL for (int k = 1; k < ROWS * VECTOR; k++) items[(k - 1) / VECTOR][(k - 1) % VECTOR] = items[k / VECTOR][k % VECTOR];
    if (n % VECTOR < valid) items[ROWS - 1][VECTOR - 1] = item_at(args, lane, first + n / VECTOR * step + n % VECTOR);
  }
}

// The items of `valid` adjacent positions, in each of ROWS rows that lie `step` apart.
template <int ROWS>
DEVICE void produce(const Args& args, Lane& lane, index_t first, index_t step, int valid, Item (&items)[ROWS][VECTOR]) {
#if ROLLED
  produce_rolled(args, lane, first, step, valid, items);
#else
  if (TABULATED && !lane.tabulated) return produce_rolled(args, lane, first, step, valid, items);
  // So many calls of the general power would be slow to compile, and no faster to run.
  constexpr bool ROLLS_ANY = HAS_EXPONENTS && ROWS * VECTOR > 16;
  if (ROLLS_ANY && !has_small_powers(args) && !has_fractional_powers(args)) return produce_rolled(args, lane, first, step, valid, items);
  // Every load is under way before the first value is needed.
  Batch<VECTOR> batches[ROWS];
  if (valid == VECTOR) {
    UNROLL for (int row = 0; row < ROWS; row++) fetch(args, first + row * step, VECTOR, batches[row]);
  } else {
    UNROLL for (int row = 0; row < ROWS; row++) fetch(args, first + row * step, valid, batches[row]);
  }
  auto evaluate_all = [&](Exponents exponents) {
    lane.exponents = exponents;
    UNROLL for (int n = 0; n < ROWS * VECTOR; n++) {
      const int row = n / VECTOR, k = n % VECTOR;
      lane.position = first + row * step + k;
      if (k < valid) items[row][k] = evaluate(args, lane, batches[row], k);
    }
    lane.exponents = ANY;
  };
  // One test here spares a branch for each element, and x.^2 and x.^2.5 still share a kernel.
  if (has_small_powers(args)) evaluate_all(SMALL);
  else if (has_fractional_powers(args)) evaluate_all(FRACTIONAL);
  else if constexpr (!ROLLS_ANY) evaluate_all(ANY);
#endif
}

template <int N> DEVICE void finish_and_store(const Args& args, Lane& lane, index_t first, int valid, const Item (&items)[N]) {
  Result results[N] = {};
  lane.position = IN_OPERATOR;
  UNROLL for (int k = 0; k < N; k++)
    if (k < valid) results[k] = finish(args, lane, items[k]);
  put(args, first, valid, results);
}

#if FOLDS
// Folds the first `valid` items as a tree.
DEVICE Item fold_vector(const Args& args, Lane& lane, int valid, Item (&items)[VECTOR]) {
  UNROLL for (int distance = 1; distance < VECTOR; distance *= 2) {
    UNROLL for (int k = 0; k + distance < VECTOR; k += 2 * distance)
      if (k + distance < valid) items[k] = combine(args, lane, items[k], items[k + distance]);
  }
  return items[0];
}

// Folds the totals of a block's first `warps` warps into those of its first.
template <int N> DEVICE void join_team(const Args& args, Lane& lane, int warps, Item (&total)[N]) {
  constexpr int OTHERS = 32 * (TEAM - 1);
  Item* own = (Item*)(shared_memory + 2 * TEAM * STAGE_BYTES) + threadIdx.x;
  if (threadIdx.x >= 32) {
    UNROLL for (int k = 0; k < N; k++) own[k * OTHERS - 32] = total[k];
  }
  __syncthreads();
  NO_UNROLL for (int other = 0; threadIdx.x < 32 && other < warps - 1; other++) {
    UNROLL for (int k = 0; k < N; k++) total[k] = combine(args, lane, total[k], own[k * OTHERS + 32 * other]);
  }
}
#endif

// Calls `work(valid)`, where `valid` is VECTOR or `partial`. A light program gets a second copy
// for whole vectors, with no tests in it.
template <class Work> DEVICE void for_valid(int valid, int partial, Work work) {
  if (LIGHT && valid == VECTOR) work(VECTOR);
  else work(LIGHT ? partial : valid);
}
